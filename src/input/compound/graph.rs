//! Trees and graphs, as lists of edges.

use foldhash::HashSet;

use crate::input::drivers::Driver;
use crate::input::notation::Decimal;
use crate::input::record::{ListKind, Role};
use crate::input::{Invalid, Source, ValueRequest};

type Edge = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GraphRules {
    pub loops: bool,
    pub parallel: bool,
    /// With directions ignored.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Every vertex can be reached from the first, along the directions.
    pub rooted: bool,
    /// The lowest vertex number.
    pub first: i128,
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
    };
    /// With one edge fewer than vertices, being connected rules out everything else.
    pub const TREE: Self = Self { connected: true, ..Self::ANY };

    pub fn fewest_edges(self, vertices: i128) -> i128 {
        if self.connected { vertices - 1 } else { 0 }
    }

    pub fn most_edges(self, vertices: i128) -> i128 {
        let pairs = vertices.saturating_mul(vertices - 1);
        match self {
            _ if vertices < 1 || (vertices == 1 && !self.loops) => 0,
            Self { parallel: true, .. } => i128::MAX,
            Self { directed: true, acyclic: false, .. } => pairs,
            _ => pairs / 2,
        }
    }

    /// What two edges share if they count as the same.
    pub fn key(self, (u, v): Edge) -> Edge {
        if self.directed && !self.acyclic { (u, v) } else { (u.min(v), u.max(v)) }
    }
}

/// Union-find. Zero marks a root, so that a large one costs nothing until it is used.
pub(crate) struct Components(Vec<u32>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self(vec![0; vertices])
    }

    /// The lowest vertex of the component.
    pub fn root(&mut self, mut vertex: u32) -> u32 {
        while let Some(parent) = self.0[vertex as usize].checked_sub(1) {
            if self.0[parent as usize] != 0 {
                self.0[vertex as usize] = self.0[parent as usize];
            }
            vertex = self.0[vertex as usize] - 1;
        }
        vertex
    }

    /// Returns whether the two were apart.
    pub fn join(&mut self, u: u32, v: u32) -> bool {
        let (u, v) = (self.root(u), self.root(v));
        if u != v {
            self.0[u.max(v) as usize] = u.min(v) + 1;
        }
        u != v
    }
}

/// Takes edges one at a time and refuses those after which no legal graph is possible.
struct Builder {
    rules: GraphRules,
    used: HashSet<Edge>,
    components: Components,
    /// How many edges may still be spent without joining components.
    spare: usize,
}

impl Builder {
    fn new(rules: GraphRules, vertices: usize, edges: usize) -> Self {
        let components = Components::new(if rules.connected { vertices } else { 0 });
        let spare = edges - rules.fewest_edges(vertices as i128) as usize;
        Self { rules, used: HashSet::default(), components, spare }
    }

    fn add(&mut self, (u, v): Edge) -> Result<(), &'static str> {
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

/// Each vertex's rank in a topological order, if there is one.
fn topological_ranks(vertices: usize, edges: &[Edge]) -> Option<Vec<u32>> {
    let mut sorted = edges.to_vec();
    sorted.sort_unstable();
    let mut waiting = vec![0u32; vertices];
    edges.iter().for_each(|&(_, v)| waiting[v as usize] += 1);
    let mut ready: Vec<_> = (0..vertices as u32).filter(|&v| waiting[v as usize] == 0).collect();
    let (mut ranks, mut placed) = (vec![0; vertices], 0);
    while let Some(&u) = ready.get(placed) {
        ranks[u as usize] = placed as u32;
        placed += 1;
        let outgoing = &sorted[sorted.partition_point(|edge| edge.0 < u)..];
        for &(_, v) in outgoing.iter().take_while(|edge| edge.0 == u) {
            waiting[v as usize] -= 1;
            if waiting[v as usize] == 0 {
                ready.push(v);
            }
        }
    }
    (placed == vertices).then_some(ranks)
}

/// Turns edges of a connected graph round until every vertex can be reached from the first.
/// Returns whether it turned any.
fn turn_outwards(vertices: usize, edges: &mut [Edge]) -> bool {
    let ends = |(at, &(u, v)): (usize, &Edge)| [(u, at as u32), (v, at as u32)];
    let mut incident: Vec<_> = edges.iter().enumerate().flat_map(ends).collect();
    incident.sort_unstable();
    let mut reached = vec![false; vertices];
    let (mut frontier, mut inwards, mut turned) = (vec![0], Vec::new(), false);
    loop {
        while let Some(u) = frontier.pop() {
            if !std::mem::replace(&mut reached[u as usize], true) {
                let here = &incident[incident.partition_point(|&(vertex, _)| vertex < u)..];
                for &(_, at) in here.iter().take_while(|&&(vertex, _)| vertex == u) {
                    let (from, to) = edges[at as usize];
                    if from == u { frontier.push(to) } else { inwards.push(at as usize) }
                }
            }
        }
        let Some(at) = inwards.pop() else { return turned };
        let (from, to) = edges[at];
        if !reached[from as usize] {
            (edges[at], turned) = ((to, from), true);
            frontier.push(from);
        }
    }
}

/// Keeps every wished edge that is legal in its place, and fills the gaps with simple ones.
fn mend(rules: GraphRules, vertices: usize, count: usize, wishes: &[Edge]) -> Vec<Edge> {
    let mut builder = Builder::new(rules, vertices, count);
    let mut kept: Vec<_> =
        wishes.iter().take(count).map(|&edge| builder.add(edge).ok().map(|()| edge)).collect();
    kept.resize(count, None);
    let ranks = rules.acyclic.then(|| {
        let edges: Vec<_> = kept.iter().flatten().copied().collect();
        topological_ranks(vertices, &edges).unwrap_or_else(|| (0..vertices as u32).collect())
    });
    let last = vertices.saturating_sub(1) as u32;
    let mut strays = 1..=last;
    let mut pairs = (0..=last).flat_map(|v| (0..v).flat_map(move |u| [(u, v), (v, u)]));
    let mut filler = || {
        let stray = rules.connected.then(|| strays.find(|&v| builder.components.root(v) != 0));
        match stray.flatten() {
            Some(stray) => builder.add((0, stray)).ok().map(|()| (0, stray)),
            None if rules.parallel => Some((0, last.min(1))),
            None => pairs.find(|&pair| builder.add(pair).is_ok()),
        }
    };
    let oriented = |(u, v): Edge| match &ranks {
        Some(ranks) if ranks[u as usize] > ranks[v as usize] => (v, u),
        _ => (u, v),
    };
    let mut edges: Vec<_> =
        kept.into_iter().filter_map(|edge| edge.or_else(&mut filler)).map(oriented).collect();
    if rules.rooted {
        turn_outwards(vertices, &mut edges);
    }
    edges
}

impl Source<'_> {
    /// `count` edges, each followed by whatever `rest_of_line` asks for.
    pub(in crate::input) fn edges(
        &mut self,
        rules: GraphRules,
        vertices: usize,
        count: usize,
        mut rest_of_line: impl FnMut(&mut Self, (i128, i128)) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let possible = rules.fewest_edges(vertices as i128)..=rules.most_edges(vertices as i128);
        if !possible.contains(&(count as i128)) || *possible.start() < 0 || vertices >= 1 << 32 {
            return Err(
                self.broken(format!("no such graph has {vertices} vertices and {count} edges"))
            );
        }
        self.make_room(if rules.acyclic { count.max(vertices) } else { count })?;
        let ask = ValueRequest::new(
            "a vertex",
            Role::Vertex,
            rules.first,
            rules.first + vertices as i128 - 1,
        );
        let planned = self.wished_edges(&ask, rules, count);
        let planned = planned.map(|wishes| mend(rules, vertices, count, &wishes));
        let mut checker = planned.is_none().then(|| Builder::new(rules, vertices, count));
        let mut read = Vec::new();
        let outer = self.open(ListKind::Edges, count)?;
        for index in 0..count {
            self.item(index as u64)?;
            let plan = planned.as_ref().map(|edges| edges[index]);
            let label = |vertex: u32| rules.first + i128::from(vertex);
            let u = self.ask_planned(&ask, &Decimal, plan.map(|edge| label(edge.0)))?;
            let v = self.ask_planned(&ask, &Decimal, plan.map(|edge| label(edge.1)))?;
            if let Some(checker) = &mut checker {
                let edge = ((u - rules.first) as u32, (v - rules.first) as u32);
                checker.add(edge).map_err(|fault| self.broken(format!("edge {u} {v} {fault}")))?;
                read.extend((rules.acyclic || rules.rooted).then_some(edge));
            }
            rest_of_line(self, (u, v))?;
        }
        self.close(outer);
        let (holds, rule) = match rules {
            _ if read.is_empty() => return Ok(()),
            GraphRules { rooted: true, .. } => (
                !turn_outwards(vertices, &mut read),
                "do not lead from the first vertex to all others",
            ),
            _ => (topological_ranks(vertices, &read).is_some(), "form a cycle"),
        };
        self.require(holds, &format!("the edges that end here {rule}"))
    }

    fn wished_edges(
        &mut self,
        ask: &ValueRequest,
        rules: GraphRules,
        count: usize,
    ) -> Option<Vec<Edge>> {
        let vertices = (ask.hi - ask.lo + 1) as usize;
        Some(match &mut self.driver {
            Driver::Text(_) => return None,
            _ if count == 0 => Vec::new(),
            Driver::Sample(sampler) => sampler.edges(rules, vertices as u32, count),
            Driver::Repair(replay) => {
                let vertex = |label: i128| (label.clamp(ask.lo, ask.hi) - ask.lo) as u32;
                let mut ends = replay.next_values(ask.site).map(vertex);
                std::iter::from_fn(|| ends.next().zip(ends.next())).collect()
            }
            Driver::Bytes(_) | Driver::Tiny(_) => (0..count)
                .map(|_| (self.pick(vertices) as u32, self.pick(vertices) as u32))
                .collect(),
        })
    }
}
