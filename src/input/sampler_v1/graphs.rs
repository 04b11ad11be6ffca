//! Shapes of trees and graphs. The edges made here are proposals: the caller repairs those that
//! break a rule.

use foldhash::HashSet;

use super::features::CaseProfile;
use super::rng::Rng;
use crate::input::graph::{Edge, GraphRules};

/// One graph in this many gets a spanning tree although it need not be connected.
const SPANNING_ODDS: u64 = 3;
/// One graph in this many is left as it was built.
const AS_BUILT_ODDS: u64 = 4;
/// One graph in this many skips each of the steps that hide how it was built.
const SKIP_ODDS: u64 = 6;
/// How often an edge that is an illegal loop or repeat is redrawn.
const EDGE_RETRIES: usize = 4;

#[derive(Clone, Copy)]
enum TreeShape {
    Random,
    Path,
    Star,
    /// Each vertex hangs from one of this many before it.
    Deep(u32),
    /// Each vertex has this many children.
    Balanced(u32),
    /// A path of this length with leaves all along it.
    Caterpillar(u32),
    /// A path of this length with all leaves at its end.
    Broom(u32),
    /// This many paths from one centre.
    Spider(u32),
}

/// 2, 3 or 4.
fn draw_few(rng: &mut Rng) -> u32 {
    2 + rng.below(3) as u32
}

impl TreeShape {
    fn draw(rng: &mut Rng, vertices: u32) -> Self {
        let few = draw_few(rng);
        let many = rng.choose(&[vertices / 2, vertices.isqrt()]).max(1);
        rng.weighted(&[
            (3, Self::Random),
            (1, Self::Path),
            (1, Self::Star),
            (1, Self::Deep(few)),
            (1, Self::Balanced(2)),
            (1, Self::Balanced(few)),
            (1, Self::Caterpillar(many)),
            (1, Self::Broom(many)),
            (1, Self::Spider(few)),
            (1, Self::Spider(many)),
        ])
    }

    fn parent(self, rng: &mut Rng, vertex: u32) -> u32 {
        match self {
            Self::Random => rng.below(vertex.into()) as u32,
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Deep(window) => vertex - 1 - rng.below(window.min(vertex).into()) as u32,
            Self::Balanced(children) => (vertex - 1) / children,
            Self::Caterpillar(spine) if vertex >= spine => vertex % spine,
            Self::Caterpillar(_) => vertex - 1,
            Self::Broom(handle) => handle.min(vertex - 1),
            Self::Spider(legs) => vertex.saturating_sub(legs),
        }
    }
}

/// Where the edges beyond a spanning tree go.
#[derive(Clone, Copy)]
enum ExtraEdges {
    Anywhere,
    /// Between vertices this close.
    Local(u32),
    /// Among this many first vertices: dense there, and nothing elsewhere.
    Clique(u32),
    /// Within residue classes, which leaves this many components.
    Components(u32),
    Bipartite,
    /// From one of the first two vertices.
    Hub,
    /// Along one cycle through all vertices.
    Ring,
    /// Loops, and copies of earlier edges.
    Repeats,
}

impl ExtraEdges {
    fn draw(rng: &mut Rng, vertices: u32, edges: usize) -> Self {
        let few = draw_few(rng);
        let clique = ((2 * edges).isqrt() as u32 + few).min(vertices);
        rng.weighted(&[
            (3, Self::Anywhere),
            (1, Self::Local(few)),
            (1, Self::Clique(clique)),
            (1, Self::Components(few)),
            (1, Self::Bipartite),
            (1, Self::Hub),
            (1, Self::Ring),
            (1, Self::Repeats),
        ])
    }

    fn edge(self, rng: &mut Rng, vertices: u32, earlier: &[Edge]) -> Edge {
        let u = rng.below(vertices.into()) as u32;
        let v = rng.below(vertices.into()) as u32;
        match self {
            Self::Anywhere => (u, v),
            Self::Local(distance) => (u, u.saturating_add(1 + v % distance).min(vertices - 1)),
            Self::Clique(size) => (u % size, v % size),
            Self::Components(count) => {
                // `v` is rounded down into the residue class of `u`.
                let residue = u % count;
                (u, residue + v.saturating_sub(residue) / count * count)
            }
            Self::Bipartite => (u & !1, (v | 1).min(vertices - 1)),
            Self::Hub => (u % 2, v),
            Self::Ring => {
                let from = earlier.len() as u32 % vertices;
                (from, (from + 1) % vertices)
            }
            // A quarter are loops, half are copies and the rest go anywhere.
            Self::Repeats => match rng.below(4) {
                0 => (u, u),
                1 | 2 if !earlier.is_empty() => rng.choose(earlier),
                _ => (u, v),
            },
        }
    }
}

struct GraphShape {
    /// The spanning tree that the first edges form, if they form one.
    tree: Option<TreeShape>,
    extra: ExtraEdges,
    /// Whether the vertices and edges stay in the order in which they were made.
    is_left_as_built: bool,
}

impl GraphShape {
    fn draw(
        rng: &mut Rng,
        profile: CaseProfile,
        rules: GraphRules,
        vertices: u32,
        count: usize,
    ) -> Self {
        match profile {
            CaseProfile::Plain => Self {
                tree: rules.connected.then_some(TreeShape::Random),
                extra: ExtraEdges::Anywhere,
                is_left_as_built: false,
            },
            CaseProfile::Highest => Self {
                tree: Some(TreeShape::Path),
                extra: ExtraEdges::Local(2),
                is_left_as_built: true,
            },
            CaseProfile::Lowest => {
                Self { tree: Some(TreeShape::Star), extra: ExtraEdges::Hub, is_left_as_built: true }
            }
            _ => {
                let tree = TreeShape::draw(rng, vertices);
                let extra = ExtraEdges::draw(rng, vertices, count);
                let has_tree = rules.connected || rng.one_in(SPANNING_ODDS);
                let is_left_as_built = rng.one_in(AS_BUILT_ODDS);
                Self { tree: has_tree.then_some(tree), extra, is_left_as_built }
            }
        }
    }
}

/// `count` edges between the vertices `0..vertices`.
pub(in crate::input) fn edges(
    rng: &mut Rng,
    profile: CaseProfile,
    rules: GraphRules,
    vertices: u32,
    count: usize,
) -> Vec<Edge> {
    let shape = GraphShape::draw(rng, profile, rules, vertices, count);
    let mut edges = Vec::with_capacity(count);
    if let Some(tree) = shape.tree {
        edges.extend((1..vertices).take(count).map(|vertex| (tree.parent(rng, vertex), vertex)));
    }
    let avoids_repeats = !rules.parallel && edges.len() < count;
    let mut used: HashSet<_> =
        if avoids_repeats { edges.iter().copied().collect() } else { HashSet::default() };
    while edges.len() < count {
        let mut edge = shape.extra.edge(rng, vertices, &edges);
        for _ in 0..EDGE_RETRIES {
            let is_illegal_loop = !rules.loops && edge.0 == edge.1;
            if !is_illegal_loop && (!avoids_repeats || used.insert(rules.key(edge))) {
                break;
            }
            // A shape soon runs out of simple edges, so the later tries go anywhere.
            edge = ExtraEdges::Anywhere.edge(rng, vertices, &edges);
        }
        edges.push(if rules.acyclic { rules.key(edge) } else { edge });
    }
    if !shape.is_left_as_built {
        scramble(rng, rules, vertices, &mut edges);
    }
    edges
}

/// Renames vertices and reorders edges, so that a program cannot rely on how they were made.
fn scramble(rng: &mut Rng, rules: GraphRules, vertices: u32, edges: &mut [Edge]) {
    // Renaming takes a table of all vertices, which a very sparse graph is not worth.
    let is_very_sparse = vertices as usize > 4 * edges.len() + 64;
    if !is_very_sparse && !rng.one_in(SKIP_ODDS) {
        let mut names: Vec<_> = (0..vertices).collect();
        // The first vertex is the usual root or source: left in place, it keeps a deep tree deep.
        let fixed = rng.index(2);
        rng.shuffle(&mut names[fixed..]);
        for edge in edges.iter_mut() {
            *edge = (names[edge.0 as usize], names[edge.1 as usize]);
        }
    }
    // Directions are part of a directed graph's shape, so they are kept more often.
    let keeping_odds = if rules.directed { 2 } else { SKIP_ODDS };
    if !rules.acyclic && !rng.one_in(keeping_odds) {
        for edge in edges.iter_mut() {
            if rng.one_in(2) {
                *edge = (edge.1, edge.0);
            }
        }
    }
    if rng.one_in(SKIP_ODDS) {
        edges.reverse();
    } else {
        rng.shuffle(edges);
    }
}
