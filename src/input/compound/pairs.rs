//! Lists of pairs of numbers that are only legal together: disjoint intervals, and polygons.

use crate::input::drivers::Driver;
use crate::input::notation::Decimal;
use crate::input::polygon::{Point, PolygonRules};
use crate::input::record::{ListKind, Role};
use crate::input::request::{Interval, ValueRequest};
use crate::input::{Invalid, Source};

#[derive(Clone, Copy)]
pub(in crate::input) enum PairShape {
    Intervals(IntervalRules),
    Polygon(PolygonRules),
}

#[derive(Clone, Copy)]
pub(in crate::input) struct IntervalRules {
    /// Whether they come from left to right.
    pub sorted: bool,
    /// The least that an interval's end is above its start.
    pub min_length: i128,
    /// The least that an interval's start is above the end of one to its left.
    pub min_gap: i128,
}

impl PairShape {
    fn names(self) -> [&'static str; 2] {
        match self {
            PairShape::Intervals(_) => ["the start of an interval", "the end of an interval"],
            PairShape::Polygon(_) => ["the x of a vertex", "the y of a vertex"],
        }
    }

    fn fault(self, pairs: &[Point]) -> Option<String> {
        match self {
            PairShape::Intervals(rules) => rules.fault(pairs),
            PairShape::Polygon(rules) => {
                rules.fault(pairs).map(|fault| format!("the polygon that ends here {fault}"))
            }
        }
    }

    /// Pairs like these that keep the rules, if it finds any within the bounds.
    fn repair(self, pairs: Vec<Point>, bounds: [Interval; 2]) -> Option<Vec<Point>> {
        match self {
            _ if self.fault(&pairs).is_none() => Some(pairs),
            PairShape::Intervals(rules) => rules.repair(pairs, bounds[0]),
            PairShape::Polygon(rules) => rules.repair(&pairs, bounds),
        }
    }
}

impl IntervalRules {
    fn fault(self, intervals: &[Point]) -> Option<String> {
        if let Some((start, end)) =
            intervals.iter().find(|(start, end)| end - start < self.min_length)
        {
            let order = if self.min_length > 0 { "after" } else { "at or after" };
            return Some(format!("the interval {start} {end} must end {order} its start"));
        }
        let mut sorted = intervals.to_vec();
        sorted.sort_unstable();
        if self.sorted && sorted != intervals {
            return Some("the intervals that end here must be sorted".to_owned());
        }
        let &[(a, b), (c, d)] =
            sorted.array_windows().find(|[left, right]| right.0 - left.1 < self.min_gap)?;
        Some(format!("the intervals {a} {b} and {c} {d} must not overlap"))
    }

    /// Sorts all the ends, moves them apart, and pairs them up. The intervals keep the order of
    /// their starts.
    fn repair(self, mut intervals: Vec<Point>, (lo, hi): Interval) -> Option<Vec<Point>> {
        let mut ends: Vec<_> = intervals.iter().flat_map(|&(start, end)| [start, end]).collect();
        ends.sort_unstable();
        let room_after =
            |at: usize| if at.is_multiple_of(2) { self.min_length } else { self.min_gap };
        for at in 1..ends.len() {
            ends[at] = ends[at].max(ends[at - 1] + room_after(at - 1));
        }
        let mut ceiling = hi;
        for at in (0..ends.len()).rev() {
            ends[at] = ends[at].min(ceiling);
            ceiling = ends[at] - room_after(at + 1);
        }
        if *ends.first()? < lo {
            return None;
        }
        let mut places: Vec<_> = (0..intervals.len()).collect();
        if !self.sorted {
            places.sort_by_key(|&place| intervals[place].0);
        }
        for (place, &[start, end]) in places.into_iter().zip(ends.as_chunks().0) {
            intervals[place] = (start, end);
        }
        Some(intervals)
    }
}

impl Source<'_> {
    /// `count` pairs. `rest_of_line` gets each, and asks for whatever follows it.
    pub(in crate::input) fn pairs(
        &mut self,
        shape: PairShape,
        count: usize,
        bounds: [Interval; 2],
        mut rest_of_line: impl FnMut(&mut Self, Point) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        self.check_room(count)?;
        let names = shape.names();
        let requests =
            [0, 1].map(|at| ValueRequest::new(names[at], Role::Number, bounds[at].0, bounds[at].1));
        if let Some(empty) = requests.iter().find(|request| count > 0 && request.lo > request.hi) {
            return Err(self.empty_range(empty));
        }
        let mut planned = None;
        if let Some(proposed) = self.proposed_pairs(&requests, count) {
            let rule = "the range is too narrow for this many intervals or vertices";
            planned =
                Some(shape.repair(proposed, bounds).ok_or_else(|| self.invalid(rule.to_owned()))?);
        }
        self.check_stop()?;
        let mut read = Vec::new();
        let outer = self.open(ListKind::Counted, count)?;
        for index in 0..count {
            self.item(index as u64)?;
            let planned = planned.as_ref().map(|pairs| pairs[index]);
            let first = self.planned_value(&requests[0], &Decimal, planned.map(|pair| pair.0))?;
            let second = self.planned_value(&requests[1], &Decimal, planned.map(|pair| pair.1))?;
            if planned.is_none() {
                read.push((first, second));
            }
            rest_of_line(self, (first, second))?;
        }
        self.close(outer);
        match planned.is_none().then(|| shape.fault(&read)).flatten() {
            Some(fault) => Err(self.invalid(fault)),
            None => Ok(()),
        }
    }

    /// Pairs that may break the rules, or `None` if they are read.
    fn proposed_pairs(&mut self, requests: &[ValueRequest; 2], count: usize) -> Option<Vec<Point>> {
        match &self.driver {
            Driver::Text(_) => None,
            Driver::Generate(_) => Some(self.decide_ahead(count, |source| {
                (source.decide(&requests[0]), source.decide(&requests[1]))
            })),
            Driver::Repair(replay) => {
                let [firsts, seconds] = requests.map(|ValueRequest { site, lo, hi, .. }| {
                    let padded = replay.next_values(site).chain(std::iter::repeat(0));
                    padded.map(move |value| value.clamp(lo, hi))
                });
                Some(firsts.zip(seconds).take(count).collect())
            }
        }
    }
}
