//! Simple and convex polygons with integer vertices: checking them, and building them.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::number_theory::gcd;
use super::request::Interval;
use super::sampler_v1::Rng;

pub(super) type Point = (i128, i128);

/// With no coordinate further from zero than this, a cross product does not overflow.
pub(super) const MAX_COORDINATE: i128 = 1_000_000_000_000_000_000;
/// How often random points are added to those that were proposed, each time twice as many.
const ADDING_ROUNDS: u32 = 4;

#[derive(Clone, Copy)]
pub(super) struct PolygonRules {
    pub convex: bool,
    /// Whether no vertex lies on the line between its neighbours.
    pub strict: bool,
    /// `Greater` for counterclockwise, `Less` for clockwise, `None` for either.
    pub orientation: Option<Ordering>,
}

/// `Greater` if the path from `a` through `b` to `c` turns left.
fn turn(a: Point, b: Point, c: Point) -> Ordering {
    ((b.0 - a.0) * (c.1 - a.1)).cmp(&((b.1 - a.1) * (c.0 - a.0)))
}

impl PolygonRules {
    /// It completes "the polygon ...".
    pub fn fault(self, vertices: &[Point]) -> Option<&'static str> {
        let count = vertices.len();
        if count < 3 {
            return Some("has fewer than 3 vertices");
        }
        if !is_simple(vertices) {
            return Some("touches or crosses itself");
        }
        let turn_at = |at: usize| {
            turn(vertices[(at + count - 1) % count], vertices[at], vertices[(at + 1) % count])
        };
        // A simple polygon turns its own way at its leftmost vertex.
        let orientation = turn_at((0..count).min_by_key(|&at| vertices[at])?);
        if self.convex && (0..count).any(|at| turn_at(at) == orientation.reverse()) {
            Some("is not convex")
        } else if self.strict && (0..count).any(|at| turn_at(at).is_eq()) {
            Some("has a vertex on the line between its neighbours")
        } else if self.orientation == Some(orientation.reverse()) {
            Some(if orientation.is_gt() { "must go clockwise" } else { "must go counterclockwise" })
        } else {
            None
        }
    }

    /// A legal polygon with as many vertices as were proposed, and with those very ones if it can.
    /// The same proposal always gives the same polygon.
    pub fn repair(self, proposed: &[Point], bounds: [Interval; 2]) -> Option<Vec<Point>> {
        let count = proposed.len();
        if count < 3 {
            return None;
        }
        let rng = &mut Rng::new(FixedState::default().hash_one(proposed), 0, 0);
        let near = surroundings(proposed, bounds);
        let mut vertices = self
            .through_points(proposed.to_vec(), near, rng)
            .or_else(|| round_polygon(count, near, rng))
            .or_else(|| self.through_points(proposed.to_vec(), bounds, rng))
            .or_else(|| round_polygon(count, bounds, rng))?;
        vertices.rotate_left(rng.index(count));
        if self.orientation.map_or_else(|| rng.one_in(2), Ordering::is_lt) {
            vertices.reverse();
        }
        Some(vertices)
    }

    /// A counterclockwise polygon through some of these points and of random ones within `bounds`.
    fn through_points(
        self,
        mut points: Vec<Point>,
        bounds: [Interval; 2],
        rng: &mut Rng,
    ) -> Option<Vec<Point>> {
        let count = points.len();
        for round in 0..=ADDING_ROUNDS {
            points.sort_unstable();
            points.dedup();
            if self.convex {
                let hull = convex_hull(&points);
                if hull.len() >= count {
                    return Some(any_subsequence(&hull, count, rng));
                }
                // The hull of many random points has few vertices.
                if count > hull.len() * 4 + 8 {
                    return None;
                }
            } else if let Some(vertices) = fan(&points, count) {
                return Some(vertices);
            }
            let [(left, right), (bottom, top)] = bounds;
            let added = (count << round).div_ceil(2);
            points.extend((0..added).map(|_| (rng.between(left, right), rng.between(bottom, top))));
        }
        None
    }
}

/// The box around the points, widened within `bounds` so that a polygon with as many vertices fits.
fn surroundings(points: &[Point], bounds: [Interval; 2]) -> [Interval; 2] {
    let margin = points.len() as i128 / 2;
    let around = |coordinate: fn(&Point) -> i128, (lo, hi): Interval| {
        let least = points.iter().map(coordinate).min().unwrap_or(lo);
        let most = points.iter().map(coordinate).max().unwrap_or(hi);
        (lo.max(least - margin), hi.min(most + margin))
    };
    [around(|point| point.0, bounds[0]), around(|point| point.1, bounds[1])]
}

fn any_subsequence(points: &[Point], count: usize, rng: &mut Rng) -> Vec<Point> {
    let mut kept = rng.permutation(points.len());
    kept.truncate(count);
    kept.sort_unstable();
    kept.into_iter().map(|at| points[at as usize]).collect()
}

/// Andrew's algorithm, for points that are sorted and distinct.
fn convex_hull(points: &[Point]) -> Vec<Point> {
    let chain = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain = Vec::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|&[a, b]| turn(a, b, point).is_le()) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// `count` of the points, which are sorted and distinct, in the order of their angles around the
/// first. With one point in each direction, that is a simple polygon.
fn fan(points: &[Point], count: usize) -> Option<Vec<Point>> {
    let (&centre, others) = points.split_first()?;
    let mut others = others.to_vec();
    others.sort_by(|&a, &b| turn(centre, b, a));
    others.dedup_by(|a, b| turn(centre, *a, *b).is_eq());
    let mut vertices = vec![centre];
    for point in others {
        if vertices.last_chunk().is_some_and(|&[a, b]| turn(a, b, point).is_eq()) {
            vertices.pop();
        }
        vertices.push(point);
        if vertices.len() == count {
            return Some(vertices);
        }
    }
    None
}

/// A convex polygon that fills `bounds`. Its edges are short vectors of different directions, each
/// also taken backwards; that fits nearly as many vertices in a box as any polygon can have there.
fn round_polygon(count: usize, bounds: [Interval; 2], rng: &mut Rng) -> Option<Vec<Point>> {
    let [(left, right), (bottom, top)] = bounds;
    let shortest = shortest_directions(4 * count);
    // Where there is room, it takes some vertices of a larger polygon, which is then not symmetric.
    for (among, taken) in
        [(4 * count, count), (count, count), (count.div_ceil(2), count.div_ceil(2))]
    {
        let mut edges = any_subsequence(&shortest[..among], taken, rng);
        let width: i128 = edges.iter().map(|edge| edge.0.abs()).sum();
        let height: i128 = edges.iter().map(|edge| edge.1).sum();
        if width > right - left || height > top - bottom {
            continue;
        }
        edges.sort_by(|&a, &b| turn((0, 0), b, a));
        let backwards = edges.iter().map(|&(x, y)| (-x, -y));
        let mut at = (edges.iter().map(|edge| (-edge.0).max(0)).sum::<i128>(), 0);
        let mut vertices = Vec::new();
        for edge in edges.iter().copied().chain(backwards) {
            at = (at.0 + edge.0, at.1 + edge.1);
            vertices.push((
                left + at.0 * ((right - left) / width),
                bottom + at.1 * ((top - bottom) / height),
            ));
        }
        return Some(any_subsequence(&vertices, count, rng));
    }
    None
}

/// The shortest integer vector in each direction from 0 up to 180 degrees, for this many directions.
fn shortest_directions(count: usize) -> Vec<Point> {
    let of_length = |length: i128| (1 - length..=length).map(move |x| (x, length - x.abs()));
    let is_shortest = |&(x, y): &Point| gcd(x.unsigned_abs(), y.unsigned_abs()) == 1;
    (1..).flat_map(of_length).filter(is_shortest).take(count).collect()
}

/// An edge of a polygon, from its lesser end to its greater.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Segment(Point, Point);

/// From bottom to top, for segments that one sweep line meets and that have not crossed yet.
impl Ord for Segment {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 < other.0 {
            return other.cmp(self).reverse();
        }
        turn(other.0, other.1, self.0).then_with(|| turn(other.0, other.1, self.1))
    }
}

impl PartialOrd for Segment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Segment {
    /// Whether they have a point in common other than an end of both.
    fn meets(self, other: Self) -> bool {
        let sides = |line: Self, of: Self| [of.0, of.1].map(|point| turn(line.0, line.1, point));
        let [first, second] = sides(self, other);
        if first.is_eq() && second.is_eq() {
            return self.0.max(other.0) < self.1.min(other.1);
        }
        let [third, fourth] = sides(other, self);
        let share_end = [self.0, self.1].iter().any(|end| [other.0, other.1].contains(end));
        first != second && third != fourth && !share_end
    }
}

/// The sweep of Shamos and Hoey: the first two edges that meet are neighbours before they do.
fn is_simple(vertices: &[Point]) -> bool {
    let count = vertices.len();
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by_key(|&at| vertices[at]);
    if order.array_windows().any(|&[a, b]| vertices[a] == vertices[b]) {
        return false;
    }
    let mut crossed = BTreeSet::<Segment>::new();
    for at in order {
        let vertex = vertices[at];
        let neighbours = [vertices[(at + 1) % count], vertices[(at + count - 1) % count]];
        for &start in neighbours.iter().filter(|&&other| other < vertex) {
            let ended = Segment(start, vertex);
            crossed.remove(&ended);
            let below = crossed.range(..ended).next_back();
            if below.zip(crossed.range(ended..).next()).is_some_and(|(a, b)| a.meets(*b)) {
                return false;
            }
        }
        for &end in neighbours.iter().filter(|&&other| other > vertex) {
            let started = Segment(vertex, end);
            let beside = [crossed.range(..started).next_back(), crossed.range(started..).next()];
            if beside.into_iter().flatten().any(|other| other.meets(started)) {
                return false;
            }
            crossed.insert(started);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_simple_by_pairs(vertices: &[Point]) -> bool {
        let count = vertices.len();
        let edge = |at: usize| (vertices[at], vertices[(at + 1) % count]);
        let is_on = |point: Point, (a, b): (Point, Point)| {
            turn(a, b, point).is_eq() && a.min(b) <= point && point <= a.max(b)
        };
        let crosses = |(a, b), (c, d)| {
            let separates =
                |a, b, c, d| turn(a, b, c).is_ne() && turn(a, b, c) == turn(a, b, d).reverse();
            separates(a, b, c, d) && separates(c, d, a, b)
        };
        (0..count).all(|i| {
            (0..count).all(|j| {
                let is_own_edge = j == i || (j + 1) % count == i;
                !crosses(edge(i), edge(j)) && (is_own_edge || !is_on(vertices[i], edge(j)))
            })
        })
    }

    #[test]
    fn the_sweep_agrees_with_a_test_of_all_pairs() {
        let rng = &mut Rng::new(1, 0, 0);
        let mut simple = 0;
        for round in 0..60_000 {
            let vertices: Vec<_> =
                (0..3 + round % 5).map(|_| (rng.between(0, 4), rng.between(0, 4))).collect();
            assert_eq!(is_simple(&vertices), is_simple_by_pairs(&vertices), "{vertices:?}");
            simple += usize::from(is_simple(&vertices));
        }
        assert!(simple > 10_000);
    }

    #[test]
    fn any_proposal_is_repaired() {
        let rng = &mut Rng::new(1, 0, 0);
        for round in 0..2000 {
            let orientation = Some(rng.choose(&[Ordering::Less, Ordering::Greater]));
            let rules = PolygonRules { convex: round % 2 == 0, strict: true, orientation };
            let spread = rng.choose(&[0, 3, 100]);
            let proposed: Vec<_> = (0..3 + rng.index(40))
                .map(|_| (rng.between(0, spread), rng.between(0, spread)))
                .collect();
            let vertices = rules.repair(&proposed, [(0, 100); 2]).unwrap();
            assert_eq!(
                (rules.fault(&vertices), vertices.len()),
                (None, proposed.len()),
                "{vertices:?}"
            );
            assert!(vertices.iter().all(|&(x, y)| x.min(y) >= 0 && x.max(y) <= 100));
        }
    }
}
