//! Shapes of trees and graphs. The edges made here are wishes: the caller mends what breaks a rule.

use foldhash::HashSet;

use super::{CaseProfile, Rng, Sampler};
use crate::input::compound::GraphRules;

#[derive(Clone, Copy)]
enum Tree {
    Random,
    Path,
    Star,
    /// Each vertex hangs from one of the last few.
    Deep(u32),
    Balanced(u32),
    /// A path of this length with leaves all along it.
    Caterpillar(u32),
    /// A path of this length with all leaves at its end.
    Broom(u32),
    /// This many paths from one centre.
    Spider(u32),
}

impl Tree {
    fn roll(rng: &mut Rng, vertices: u32) -> Self {
        let few = 2 + rng.below(3) as u32;
        let part = rng.choose(&[vertices / 2, vertices.isqrt()]).max(1);
        rng.choose(&[
            Tree::Random,
            Tree::Random,
            Tree::Random,
            Tree::Path,
            Tree::Star,
            Tree::Deep(few),
            Tree::Balanced(2),
            Tree::Balanced(few),
            Tree::Caterpillar(part),
            Tree::Broom(part),
            Tree::Spider(few),
            Tree::Spider(part),
        ])
    }

    fn parent(self, rng: &mut Rng, vertex: u32) -> u32 {
        match self {
            Tree::Random => rng.below(vertex.into()) as u32,
            Tree::Path => vertex - 1,
            Tree::Star => 0,
            Tree::Deep(window) => vertex - 1 - rng.below(window.min(vertex).into()) as u32,
            Tree::Balanced(children) => (vertex - 1) / children,
            Tree::Caterpillar(spine) if vertex >= spine => vertex % spine,
            Tree::Caterpillar(_) => vertex - 1,
            Tree::Broom(handle) => handle.min(vertex - 1),
            Tree::Spider(legs) => vertex.saturating_sub(legs),
        }
    }
}

/// Where the edges beyond a spanning tree go.
#[derive(Clone, Copy)]
enum Extra {
    Anywhere,
    /// Between vertices this close.
    Local(u32),
    /// Among the first few vertices: dense there, and nothing elsewhere.
    Clique(u32),
    /// Within residue classes, which leaves this many components.
    Islands(u32),
    Bipartite,
    Hub,
    /// Along one cycle through all vertices.
    Ring,
    /// Loops, and copies of earlier edges.
    Repeats,
}

impl Extra {
    fn roll(rng: &mut Rng, vertices: u32, edges: usize) -> Self {
        let few = 2 + rng.below(3) as u32;
        let clique = ((2 * edges).isqrt() as u32 + few).min(vertices);
        rng.choose(&[
            Extra::Anywhere,
            Extra::Anywhere,
            Extra::Anywhere,
            Extra::Local(few),
            Extra::Clique(clique),
            Extra::Islands(few),
            Extra::Bipartite,
            Extra::Hub,
            Extra::Ring,
            Extra::Repeats,
        ])
    }

    fn edge(self, rng: &mut Rng, vertices: u32, earlier: &[(u32, u32)]) -> (u32, u32) {
        let (u, v) = (rng.below(vertices.into()) as u32, rng.below(vertices.into()) as u32);
        match self {
            Extra::Anywhere => (u, v),
            Extra::Local(reach) => (u, u.saturating_add(1 + v % reach).min(vertices - 1)),
            Extra::Clique(size) => (u % size, v % size),
            Extra::Islands(count) => {
                (u, u % count + (v.max(u % count) - u % count) / count * count)
            }
            Extra::Bipartite => (u & !1, (v | 1).min(vertices - 1)),
            Extra::Hub => (u % 2, v),
            Extra::Ring => {
                let from = earlier.len() as u32 % vertices;
                (from, (from + 1) % vertices)
            }
            Extra::Repeats => match rng.below(4) {
                0 => (u, u),
                1 | 2 if !earlier.is_empty() => rng.choose(earlier),
                _ => (u, v),
            },
        }
    }
}

impl Sampler {
    pub(in crate::input) fn edges(
        &mut self,
        rules: GraphRules,
        vertices: u32,
        count: usize,
    ) -> Vec<(u32, u32)> {
        let rng = &mut self.rng;
        let (tree, extra, spanning, tidy) = match self.profile {
            CaseProfile::Plain => (Tree::Random, Extra::Anywhere, rules.connected, false),
            CaseProfile::Highest => (Tree::Path, Extra::Local(2), true, true),
            CaseProfile::Lowest => (Tree::Star, Extra::Hub, true, true),
            _ => {
                let (tree, extra) = (Tree::roll(rng, vertices), Extra::roll(rng, vertices, count));
                (tree, extra, rules.connected || rng.one_in(3), rng.one_in(4))
            }
        };
        let mut edges = Vec::with_capacity(count);
        if spanning {
            edges.extend((1..vertices).take(count).map(|v| (tree.parent(rng, v), v)));
        }
        let check_repeats = !rules.parallel && edges.len() < count;
        let mut used: HashSet<_> =
            if check_repeats { edges.iter().copied().collect() } else { HashSet::default() };
        while edges.len() < count {
            // A shape soon runs out of simple edges; the later tries go anywhere.
            let mut edge = extra.edge(rng, vertices, &edges);
            for _ in 0..4 {
                if (rules.loops || edge.0 != edge.1)
                    && (!check_repeats || used.insert(rules.key(edge)))
                {
                    break;
                }
                edge = Extra::Anywhere.edge(rng, vertices, &edges);
            }
            edges.push(if rules.acyclic { rules.key(edge) } else { edge });
        }
        if !tidy {
            disguise(rng, rules, vertices, &mut edges);
        }
        edges
    }
}

/// Hides how the edges were made, in some of the ways that a program might rely on.
fn disguise(rng: &mut Rng, rules: GraphRules, vertices: u32, edges: &mut [(u32, u32)]) {
    // Renaming takes a table of all vertices, which a very sparse graph is not worth.
    if vertices as usize <= 4 * edges.len() + 64 && !rng.one_in(6) {
        let mut names: Vec<_> = (0..vertices).collect();
        // Vertex 1 is the usual root or source: left in place, it keeps a deep tree deep.
        let fixed = rng.index(2);
        rng.shuffle(&mut names[fixed..]);
        edges.iter_mut().for_each(|(u, v)| (*u, *v) = (names[*u as usize], names[*v as usize]));
    }
    if !rules.acyclic && !rng.one_in(if rules.directed { 2 } else { 6 }) {
        edges.iter_mut().filter(|_| rng.one_in(2)).for_each(|edge| *edge = (edge.1, edge.0));
    }
    if rng.one_in(6) { edges.reverse() } else { rng.shuffle(edges) }
}
