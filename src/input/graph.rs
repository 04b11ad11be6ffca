//! The rules that a graph can be held to: checking edges against them, and repairing edges that
//! break them. Vertices are numbered from 0 here.

use foldhash::HashSet;

use super::edit::{ShouldStop, sort_until_stopped, until_stopped};
use super::graph_limits::GraphLimits;

pub(super) type Edge = (u32, u32);

/// Stands in a place that has no edge yet.
const NO_EDGE: Edge = (u32::MAX, u32::MAX);
/// A count in a file is only a claim, so room is reserved for no more edges than this.
const MAX_RESERVED_EDGES: usize = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GraphRules {
    /// Whether an edge may join a vertex to itself.
    pub loops: bool,
    /// Whether an edge may repeat an earlier one.
    pub parallel: bool,
    /// With directions ignored.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Every vertex can be reached from the first, along the directions.
    pub rooted: bool,
    /// The number that the first vertex has in the text.
    pub first: i128,
    pub limits: GraphLimits,
}

impl GraphRules {
    pub const ANY: Self = Self {
        loops: true,
        parallel: true,
        connected: false,
        directed: false,
        acyclic: false,
        rooted: false,
        first: 1,
        limits: GraphLimits::NONE,
    };
    /// With one edge fewer than vertices, being connected rules out everything else.
    pub const TREE: Self = Self { connected: true, ..Self::ANY };

    /// Whether any graph with these numbers of vertices and edges obeys the rules.
    pub fn allow_size(self, vertices: usize, edges: usize) -> bool {
        let Ok(vertices) = u32::try_from(vertices) else { return false };
        let fewest = self.fewest_edges(vertices.into());
        let most =
            self.most_edges(vertices.into()).min(self.limits.most_edges(vertices.into(), self));
        fewest >= 0 && (fewest..=most).contains(&(edges as i128))
    }

    /// Whether checking the edges takes memory for each vertex, even one that has none.
    pub fn needs_table_of_vertices(self) -> bool {
        self.acyclic || self.limits != GraphLimits::NONE
    }

    fn fewest_edges(self, vertices: i128) -> i128 {
        if self.connected { vertices - 1 } else { 0 }
    }

    fn most_edges(self, vertices: i128) -> i128 {
        if vertices == 0 || (vertices == 1 && !self.loops) {
            0
        } else if self.parallel {
            i128::MAX
        } else {
            vertices * (vertices - 1) / 2 * self.edges_per_pair()
        }
    }

    /// How many edges two vertices can have between them, if none is parallel to another.
    pub fn edges_per_pair(self) -> i128 {
        if self.directed && !self.acyclic { 2 } else { 1 }
    }

    /// What two edges share if they count as the same.
    pub fn key(self, (u, v): Edge) -> Edge {
        if self.edges_per_pair() == 2 { (u, v) } else { (u.min(v), u.max(v)) }
    }
}

/// Union-find. Each vertex holds its parent plus one, and a root holds zero, so that the memory of
/// a large one costs nothing until it is used.
pub(crate) struct Components(Vec<u32>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self(vec![0; vertices])
    }

    /// The lowest vertex of the component.
    pub fn root(&mut self, mut vertex: u32) -> u32 {
        while let Some(parent) = self.0[vertex as usize].checked_sub(1) {
            // Path halving: hang the vertex from its grandparent.
            if self.0[parent as usize] != 0 {
                self.0[vertex as usize] = self.0[parent as usize];
            }
            vertex = self.0[vertex as usize] - 1;
        }
        vertex
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, u: u32, v: u32) -> bool {
        let u = self.root(u);
        let v = self.root(v);
        if u != v {
            self.0[u.max(v) as usize] = u.min(v) + 1;
        }
        u != v
    }
}

/// Takes edges one at a time and refuses those after which no legal graph is possible. Directed
/// cycles and reachability are left to [`whole_graph_fault`].
pub(super) struct EdgeChecker {
    rules: GraphRules,
    used: HashSet<Edge>,
    components: Components,
    /// How many more edges may fail to join two components.
    spare: usize,
}

impl EdgeChecker {
    /// The rules must [allow this size](GraphRules::allow_size).
    pub fn new(rules: GraphRules, vertices: usize, edges: usize) -> Self {
        let components = Components::new(if rules.connected { vertices } else { 0 });
        let spare = edges - rules.fewest_edges(vertices as i128) as usize;
        let mut used = HashSet::default();
        if !rules.parallel {
            // A set that grows holds its old table and its new one at once.
            used.reserve(edges.min(MAX_RESERVED_EDGES));
        }
        Self { rules, used, components, spare }
    }

    /// The error completes "edge 1 2 ...".
    pub fn add(&mut self, (u, v): Edge) -> Result<(), &'static str> {
        if u == v && !self.rules.loops {
            return Err("is a loop");
        }
        if !self.rules.parallel && self.used.contains(&self.rules.key((u, v))) {
            return Err(if self.rules.acyclic {
                "repeats or reverses an earlier edge"
            } else {
                "repeats an earlier edge"
            });
        }
        if self.rules.connected && !self.components.join(u, v) {
            let reason = "closes a cycle, which leaves too few edges to connect all vertices";
            self.spare = self.spare.checked_sub(1).ok_or(reason)?;
        }
        if !self.rules.parallel {
            self.used.insert(self.rules.key((u, v)));
        }
        Ok(())
    }
}

/// What is wrong with edges that an [`EdgeChecker`] has accepted. It completes "the edges ...".
pub(super) fn whole_graph_fault(
    rules: GraphRules,
    vertices: usize,
    mut edges: Vec<Edge>,
    should_stop: ShouldStop<'_>,
) -> Option<&'static str> {
    if edges.is_empty() {
        None
    } else if rules.rooted && direct_from_first(vertices, &mut edges, should_stop) {
        Some("do not lead from the first vertex to all others")
    } else if rules.acyclic && topological_ranks(vertices, edges, should_stop).is_none() {
        Some("form a cycle")
    } else {
        None
    }
}

/// A legal graph of `count` edges. It keeps every proposed edge that is legal in its place, and
/// fills the gaps with the simplest edges that are. After a stop, its result means nothing.
///
/// Sampler 1 relies on this, so its results for given arguments must not change.
pub(super) fn repair(
    rules: GraphRules,
    vertices: usize,
    count: usize,
    mut edges: Vec<Edge>,
    should_stop: ShouldStop<'_>,
) -> Vec<Edge> {
    let mut checker = EdgeChecker::new(rules, vertices, count);
    edges.truncate(count);
    for edge in until_stopped(should_stop, &mut edges) {
        if checker.add(*edge).is_err() {
            *edge = NO_EDGE;
        }
    }
    edges.resize(count, NO_EDGE);
    // An order for all edges to follow: one that the kept edges already do, if there is one.
    let ranks = rules.acyclic.then(|| {
        let kept = edges.iter().copied().filter(|&edge| edge != NO_EDGE).collect();
        topological_ranks(vertices, kept, should_stop)
            .unwrap_or_else(|| (0..vertices as u32).collect())
    });

    let last = vertices.saturating_sub(1) as u32;
    let mut maybe_unconnected = 1..=last;
    let mut pairs = (0..=last).flat_map(|v| (0..v).flat_map(move |u| [(u, v), (v, u)]));
    let mut simplest_edge = || {
        if rules.connected
            && let Some(vertex) = maybe_unconnected.find(|&v| checker.components.root(v) != 0)
        {
            checker.add((0, vertex)).is_ok().then_some((0, vertex))
        } else if rules.parallel {
            Some((0, last.min(1)))
        } else {
            pairs.find(|&pair| checker.add(pair).is_ok())
        }
    };
    for gap in until_stopped(should_stop, edges.iter_mut().filter(|edge| **edge == NO_EDGE)) {
        *gap = simplest_edge().unwrap_or(NO_EDGE);
    }
    edges.retain(|&edge| edge != NO_EDGE);
    drop(checker);

    if let Some(ranks) = ranks {
        for (u, v) in until_stopped(should_stop, &mut edges) {
            if ranks[*u as usize] > ranks[*v as usize] {
                std::mem::swap(u, v);
            }
        }
    }
    if rules.rooted {
        direct_from_first(vertices, &mut edges, should_stop);
    }
    edges
}

/// Each vertex's rank in a topological order, if there is one.
fn topological_ranks(
    vertices: usize,
    mut edges: Vec<Edge>,
    should_stop: ShouldStop<'_>,
) -> Option<Vec<u32>> {
    sort_until_stopped(should_stop, &mut edges);
    let mut in_degrees = vec![0u32; vertices];
    for &(_, v) in until_stopped(should_stop, &edges) {
        in_degrees[v as usize] += 1;
    }
    let mut order: Vec<_> = (0..vertices as u32).filter(|&v| in_degrees[v as usize] == 0).collect();
    let mut ranks = vec![0; vertices];
    let mut placed = 0;
    for _ in until_stopped(should_stop, 0..vertices) {
        let &u = order.get(placed)?;
        ranks[u as usize] = placed as u32;
        placed += 1;
        for v in paired_with(&edges, u) {
            in_degrees[v as usize] -= 1;
            if in_degrees[v as usize] == 0 {
                order.push(v);
            }
        }
    }
    (placed == vertices).then_some(ranks)
}

/// Reverses edges of a connected graph until every vertex can be reached from the first. Returns
/// whether it reversed any.
fn direct_from_first(vertices: usize, edges: &mut [Edge], should_stop: ShouldStop<'_>) -> bool {
    // Each vertex with the index of each edge that it is an end of.
    let mut incident = Vec::with_capacity(2 * edges.len());
    for (at, &(u, v)) in edges.iter().enumerate() {
        incident.extend([(u, at as u32), (v, at as u32)]);
    }
    sort_until_stopped(should_stop, &mut incident);
    let mut reached = vec![false; vertices];
    let mut frontier = vec![0];
    // Edges that lead into a reached vertex. One is reversed whenever the search gets stuck.
    let mut incoming = Vec::new();
    let mut has_reversed = false;
    for () in until_stopped(should_stop, std::iter::repeat(())) {
        if let Some(u) = frontier.pop() {
            if std::mem::replace(&mut reached[u as usize], true) {
                continue;
            }
            for at in paired_with(&incident, u) {
                let (from, to) = edges[at as usize];
                if from == u {
                    frontier.push(to);
                } else {
                    incoming.push(at);
                }
            }
        } else if let Some(at) = incoming.pop() {
            let (from, to) = edges[at as usize];
            if !reached[from as usize] {
                edges[at as usize] = (to, from);
                has_reversed = true;
                frontier.push(from);
            }
        } else {
            break;
        }
    }
    has_reversed
}

/// The second halves of the `sorted` pairs that start with `first`.
pub(super) fn paired_with(sorted: &[(u32, u32)], first: u32) -> impl Iterator<Item = u32> {
    let start = sorted.partition_point(|pair| pair.0 < first);
    sorted[start..].iter().take_while(move |pair| pair.0 == first).map(|pair| pair.1)
}
