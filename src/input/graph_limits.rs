//! The rules of a graph that limit which edges can go together: forests, bipartite graphs and a
//! largest degree. Also the order of an edge's ends. Vertices are numbered from 0 here.

use foldhash::HashSet;

use super::edit::{ShouldStop, until_stopped};
use super::graph::{self, Components, Edge, GraphRules};

/// How many of the following vertices are tried in place of an end of an edge that is refused. That
/// keeps more of a proposal's shape than filling its gaps would.
const MOVED_ENDS: u32 = 8;

/// Directions do not matter to any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GraphLimits {
    pub forest: bool,
    pub bipartite: bool,
    /// A loop counts twice.
    pub max_degree: Option<u32>,
    /// Each edge is written with its lower end first.
    pub ordered: bool,
}

impl GraphLimits {
    pub const NONE: Self =
        Self { forest: false, bipartite: false, max_degree: None, ordered: false };

    pub fn most_edges(self, vertices: i128, rules: GraphRules) -> i128 {
        let mut most =
            self.max_degree.map_or(i128::MAX, |degree| vertices * i128::from(degree) / 2);
        if self.forest {
            most = most.min((vertices - 1).max(0));
        }
        if self.bipartite && !rules.parallel {
            most = most.min(vertices * vertices / 4 * rules.edges_per_pair());
        }
        most
    }
}

/// Takes edges one at a time, and refuses the first that breaks a limit.
pub(super) struct LimitChecker {
    limits: GraphLimits,
    degrees: Vec<u32>,
    components: Components,
    sides: Sides,
}

impl LimitChecker {
    pub fn new(limits: GraphLimits, vertices: usize) -> Self {
        let vertices_if = |is_needed| if is_needed { vertices } else { 0 };
        Self {
            limits,
            degrees: vec![0; vertices_if(limits.max_degree.is_some())],
            components: Components::new(vertices_if(limits.forest)),
            sides: Sides::new(vertices_if(limits.bipartite)),
        }
    }

    /// The error completes "edge 1 2 ...".
    pub fn add(&mut self, (u, v): Edge) -> Result<(), &'static str> {
        if self.limits.ordered && u > v {
            return Err("must have its lower end first");
        }
        if self.limits.forest && !self.components.join(u, v) {
            return Err("closes a cycle");
        }
        if self.limits.bipartite && !self.sides.separate(u, v) {
            return Err("closes a cycle of odd length");
        }
        if let Some(max_degree) = self.limits.max_degree {
            self.degrees[u as usize] += 1;
            self.degrees[v as usize] += 1;
            if self.degrees[u as usize].max(self.degrees[v as usize]) > max_degree {
                return Err("gives a vertex too many edges");
            }
        }
        Ok(())
    }
}

/// What edges say about the two sides of a bipartite graph. Element `2v` stands for the side of the
/// vertex `v`, and `2v + 1` for the other.
struct Sides(Components);

impl Sides {
    fn new(vertices: usize) -> Self {
        Self(Components::new(2 * vertices))
    }

    /// Puts two vertices on different sides, unless they must be on the same.
    fn separate(&mut self, u: u32, v: u32) -> bool {
        let is_possible = self.0.root(2 * u) != self.0.root(2 * v);
        if is_possible {
            self.0.join(2 * u, 2 * v + 1);
            self.0.join(2 * u + 1, 2 * v);
        }
        is_possible
    }

    fn side(&mut self, vertex: u32) -> bool {
        self.0.root(2 * vertex) % 2 == 1
    }
}

/// Like [`graph::repair`], but it keeps the limits too. If it finds no such graph, it returns fewer
/// than `count` edges.
pub(super) fn repair(
    rules: GraphRules,
    vertices: usize,
    count: usize,
    mut edges: Vec<Edge>,
    should_stop: ShouldStop<'_>,
) -> Vec<Edge> {
    let limits = rules.limits;
    if count > 0 && (GraphLimits { ordered: false, ..limits }) != GraphLimits::NONE {
        edges.truncate(count);
        edges = GraphBuilder::new(rules, vertices, count, &edges).build(&edges, should_stop);
        if edges.len() < count {
            return edges;
        }
    }
    edges = graph::repair(rules, vertices, count, edges, should_stop);
    if limits.ordered && edges.iter().any(|(u, v)| u > v) {
        if rules.rooted {
            number_from_first(vertices, &mut edges);
        }
        for (u, v) in &mut edges {
            (*u, *v) = (*u.min(v), *u.max(v));
        }
    }
    edges
}

/// Renumbers a connected graph so that every vertex but the first has a lower neighbour.
fn number_from_first(vertices: usize, edges: &mut [Edge]) {
    let mut numbers = vec![0; vertices];
    for (number, (_, vertex)) in (1..).zip(breadth_first(vertices, edges, 0)) {
        numbers[vertex as usize] = number;
    }
    for (u, v) in edges {
        (*u, *v) = (numbers[*u as usize], numbers[*v as usize]);
    }
}

/// Each vertex that a search from `root` reaches, after the vertex that it is reached from.
pub(super) fn breadth_first(vertices: usize, edges: &[Edge], root: u32) -> Vec<Edge> {
    let mut arcs: Vec<_> = edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).collect();
    arcs.sort_unstable();
    let mut is_reached = vec![false; vertices];
    is_reached[root as usize] = true;
    let mut reached = vec![(root, root)];
    let mut visited = 0;
    while let Some(&(_, vertex)) = reached.get(visited) {
        visited += 1;
        for neighbour in graph::paired_with(&arcs, vertex) {
            if !std::mem::replace(&mut is_reached[neighbour as usize], true) {
                reached.push((vertex, neighbour));
            }
        }
    }
    reached.split_off(1)
}

/// Builds a spanning forest first, where the rules need one, and then the other edges. In each
/// stage it keeps the proposed edges that it can, and then fills the gaps.
struct GraphBuilder {
    rules: GraphRules,
    /// The edge at each place of the list, with whether it belongs to the spanning forest.
    places: Vec<Option<(Edge, bool)>>,
    used: HashSet<Edge>,
    /// How many more edges each vertex may have.
    spare: Vec<u32>,
    components: Components,
    /// The side of each vertex. Empty if the graph need not be bipartite, or is so as a forest.
    sides: Vec<bool>,
}

impl GraphBuilder {
    fn new(rules: GraphRules, vertices: usize, count: usize, proposed: &[Edge]) -> Self {
        let limits = rules.limits;
        let has_sides = limits.bipartite && !limits.forest;
        Self {
            rules,
            places: vec![None; count],
            used: HashSet::default(),
            spare: vec![limits.max_degree.unwrap_or(u32::MAX); vertices],
            components: Components::new(vertices),
            sides: if has_sides { sides_for(rules, vertices, count, proposed) } else { Vec::new() },
        }
    }

    fn build(mut self, proposed: &[Edge], should_stop: ShouldStop<'_>) -> Vec<Edge> {
        if self.rules.connected || self.rules.limits.forest {
            self.keep(proposed, true, should_stop);
            self.join_components();
        }
        if !self.rules.limits.forest {
            self.keep(proposed, false, should_stop);
            self.fill(should_stop);
        }
        self.places.into_iter().flatten().map(|(edge, _)| edge).collect()
    }

    fn allows(&self, (u, v): Edge) -> bool {
        let has_room = if u == v {
            self.rules.loops && self.spare[u as usize] >= 2
        } else {
            self.spare[u as usize] > 0 && self.spare[v as usize] > 0
        };
        has_room
            && (self.sides.is_empty() || self.sides[u as usize] != self.sides[v as usize])
            && (self.rules.parallel || !self.used.contains(&self.rules.key((u, v))))
    }

    fn put(&mut self, place: usize, (u, v): Edge) {
        self.spare[u as usize] -= 1;
        self.spare[v as usize] -= 1;
        self.used.insert(self.rules.key((u, v)));
        self.places[place] = Some(((u, v), self.components.join(u, v)));
    }

    /// From the last to the first.
    fn gaps(&self) -> Vec<usize> {
        (0..self.places.len()).rev().filter(|&place| self.places[place].is_none()).collect()
    }

    fn keep(&mut self, proposed: &[Edge], must_join: bool, should_stop: ShouldStop<'_>) {
        let vertices = self.spare.len() as u32;
        // An edge that closes a cycle is left for the second stage, if there is one.
        let may_move = !must_join || self.places.len() < self.spare.len();
        for shift in 0..=if may_move { MOVED_ENDS } else { 0 } {
            for (place, &(u, v)) in until_stopped(should_stop, proposed.iter().enumerate()) {
                let moved = |vertex| (vertex + shift) % vertices;
                for (u, v) in [(u, moved(v)), (moved(u), v)] {
                    if self.places[place].is_none()
                        && self.allows((u, v))
                        && (!must_join || self.components.root(u) != self.components.root(v))
                    {
                        self.put(place, (u, v));
                    }
                }
            }
        }
    }

    /// Joins each tree to that of the first vertex, until there is one tree or no gap is left.
    fn join_components(&mut self) {
        let mut gaps = self.gaps();
        let roots: Vec<_> =
            (0..self.spare.len() as u32).map(|it| self.components.root(it)).collect();
        let mut vertices: Vec<_> = (0..self.spare.len() as u32).collect();
        vertices.sort_by_key(|&vertex| roots[vertex as usize]);
        let trees: Vec<_> =
            vertices.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]).collect();
        // The vertices that are joined so far, by their side.
        let mut joined = [Vec::new(), Vec::new()];
        self.add_by_side(trees[0], &mut joined);
        // A lone vertex may have to wait for the first on the other side, so there are two rounds.
        for &tree in trees[1..].iter().chain(&trees[1..]) {
            let Some(&gap) = gaps.last() else { return };
            if self.components.root(tree[0]) == 0 {
                continue;
            }
            for side in &mut joined {
                while side.pop_if(|vertex| self.spare[*vertex as usize] == 0).is_some() {}
            }
            let ends = joined.iter().filter_map(|side| side.last().copied());
            let mut edges = ends.flat_map(|u| tree.iter().map(move |&v| (u, v)));
            if let Some(edge) = edges.find(|&edge| self.allows(edge)) {
                self.put(gap, edge);
                gaps.pop();
                self.add_by_side(tree, &mut joined);
            }
        }
    }

    fn add_by_side(&self, vertices: &[u32], by_side: &mut [Vec<u32>; 2]) {
        for &vertex in vertices {
            by_side[usize::from(self.sides.get(vertex as usize) == Some(&true))].push(vertex);
        }
    }

    fn fill(&mut self, should_stop: ShouldStop<'_>) {
        let mut gaps = self.gaps();
        let mut by_side = [Vec::new(), Vec::new()];
        self.add_by_side(&Vec::from_iter((0..self.spare.len() as u32).rev()), &mut by_side);
        let [starts, other_side] = by_side;
        let mut ends = if self.sides.is_empty() { starts.clone() } else { other_side };
        for &u in until_stopped(should_stop, starts.iter().rev()) {
            let mut at = ends.len();
            while at > 0 && self.spare[u as usize] > 0 && !gaps.is_empty() {
                at -= 1;
                let v = ends[at];
                while let Some(edge) = [(u, v), (v, u)].into_iter().find(|&edge| self.allows(edge))
                    && let Some(gap) = gaps.pop()
                {
                    self.put(gap, edge);
                }
                if self.spare[v as usize] == 0 {
                    ends.remove(at);
                }
            }
        }
        if self.rules.limits.max_degree.is_some() {
            gaps.into_iter().for_each(|gap| self.fill_by_switching(gap));
        }
    }

    /// The last vertices with room may be neighbours already. Then an edge `a b` elsewhere becomes
    /// `u a` and `v b`, which leaves the degrees of `a` and `b` as they are.
    fn fill_by_switching(&mut self, gap: usize) {
        let with_room =
            (0..).zip(&self.spare).flat_map(|(vertex, &spare)| (0..spare).map(move |_| vertex));
        let &[u, v] = &Vec::from_iter(with_room.take(2))[..] else { return };
        for place in 0..self.places.len() {
            let Some(((first, second), false)) = self.places[place] else { continue };
            let is_new = |edge: Edge| {
                edge.0 != edge.1
                    && (self.rules.parallel || !self.used.contains(&self.rules.key(edge)))
            };
            let mut ways = [(first, second), (second, first)].into_iter();
            let Some((a, b)) = ways.find(|&(a, b)| is_new((u, a)) && is_new((v, b)) && a != v)
            else {
                continue;
            };
            self.used.remove(&self.rules.key((first, second)));
            self.spare[a as usize] += 1;
            self.spare[b as usize] += 1;
            self.put(place, (u, a));
            self.put(gap, (v, b));
            return;
        }
    }
}

/// Sides that suit as many proposed edges as is easy, and are even enough for `count` edges.
fn sides_for(rules: GraphRules, vertices: usize, count: usize, proposed: &[Edge]) -> Vec<bool> {
    let mut known = Sides::new(vertices);
    for &(u, v) in proposed {
        known.separate(u, v);
    }
    let mut sides: Vec<_> = (0..vertices as u32).map(|vertex| known.side(vertex)).collect();
    let needed_pairs =
        if rules.parallel { 1 } else { count.div_ceil(rules.edges_per_pair() as usize) };
    let on_second = sides.iter().filter(|&&side| side).count();
    let larger_side = 2 * on_second > vertices;
    let smaller = on_second.min(vertices - on_second);
    let moved =
        (smaller..vertices / 2).take_while(|size| size * (vertices - size) < needed_pairs).count();
    for side in sides.iter_mut().rev().filter(|side| **side == larger_side).take(moved) {
        *side = !larger_side;
    }
    sides
}
