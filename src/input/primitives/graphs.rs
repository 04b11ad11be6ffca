//! Trees and graphs.

use crate::input::graph::GraphRules;
use crate::input::{Invalid, Source};

/// The rules of a [`Source::graph`]. By default a graph is undirected, may have loops and parallel
/// edges, and has its vertices numbered from 1.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct GraphOptions(pub(in crate::input) GraphRules);

impl Default for GraphOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl GraphOptions {
    /// Any graph.
    pub fn new() -> Self {
        Self(GraphRules::ANY)
    }

    /// No loops and no parallel edges.
    pub fn simple(self) -> Self {
        Self(GraphRules { loops: false, parallel: false, ..self.0 })
    }

    /// No edge joins a vertex to itself.
    pub fn no_loops(self) -> Self {
        Self(GraphRules { loops: false, ..self.0 })
    }

    /// Connected, with directions ignored.
    pub fn connected(self) -> Self {
        Self(GraphRules { connected: true, ..self.0 })
    }

    /// `u v` and `v u` are different edges.
    pub fn directed(self) -> Self {
        Self(GraphRules { directed: true, ..self.0 })
    }

    /// Directed, with no cycle.
    pub fn dag(self) -> Self {
        Self(GraphRules { directed: true, acyclic: true, loops: false, ..self.0 })
    }

    /// Directed, with a path from the first vertex to every other. It cannot be combined with
    /// [`dag`](Self::dag).
    pub fn reachable(self) -> Self {
        Self(GraphRules { directed: true, connected: true, rooted: true, ..self.0 })
    }

    /// Numbers the vertices from 0.
    pub fn zero_based(self) -> Self {
        Self(GraphRules { first: 0, ..self.0 })
    }
}

impl Source<'_> {
    /// The edges of a tree on `1..=vertices`, a line each.
    pub fn tree(&mut self, vertices: usize) -> Result<Vec<(usize, usize)>, Invalid> {
        let options = GraphOptions(GraphRules::TREE);
        self.graph(options, vertices, vertices.saturating_sub(1), |_, u, v| Ok((u, v)))
    }

    /// The edges of a graph, a line each. `edge` is given the two ends of each, and may ask for more
    /// values, such as a weight. The input is illegal if no such graph has that many edges.
    ///
    /// ```
    /// # use duipai::{GraphOptions, Invalid, Source};
    /// fn roads(source: &mut Source<'_>) -> Result<Vec<(usize, usize, u32)>, Invalid> {
    ///     let n = source.count("n", 1..=100)?;
    ///     let m = source.count("m", n - 1..=n * (n - 1) / 2)?;
    ///     source.end_line()?;
    ///     let options = GraphOptions::new().simple().connected();
    ///     source.graph(options, n, m, |source, u, v| Ok((u, v, source.int("length", 1..=1000)?)))
    /// }
    /// ```
    pub fn graph<T>(
        &mut self,
        options: GraphOptions,
        vertices: usize,
        edges: usize,
        mut edge: impl FnMut(&mut Self, usize, usize) -> Result<T, Invalid>,
    ) -> Result<Vec<T>, Invalid> {
        let rules = options.0;
        if rules.acyclic && rules.rooted {
            return Err(Invalid::mistake("`reachable` cannot be combined with `dag`".to_owned()));
        }
        let mut items = Vec::new();
        self.edges(rules, vertices, edges, |source, (u, v)| {
            items.push(edge(source, u as usize, v as usize)?);
            source.end_line()
        })?;
        Ok(items)
    }
}
