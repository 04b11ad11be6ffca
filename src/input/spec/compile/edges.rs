//! The lines `tree(...)`, `graph(...)` and `tournament(...)`.

use super::Compiler;
use super::options::OptionList;
use crate::input::GraphOptions;
use crate::input::graph::GraphRules;
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::Step;
use crate::input::spec::syntax::{Declaration, Term, Word};

const TREE_OPTIONS: [&str; 4] = ["rooted", "ordered", "degree", "from"];
const GRAPH_OPTIONS: [&str; 11] = [
    "simple",
    "noloops",
    "connected",
    "directed",
    "dag",
    "reachable",
    "forest",
    "bipartite",
    "ordered",
    "degree",
    "from",
];
const MAX_FIRST_VERTEX: i128 = 1_000_000_000;
/// More edges than any input holds.
const UNLIMITED_EDGES: i128 = 1 << 40;

impl Compiler<'_> {
    /// `kind` is the word before the brackets, and `rest` is what follows on the same line.
    pub(super) fn edges(
        &mut self,
        kind: &Word,
        arguments: &[Term],
        rest: &[Declaration],
        span: Span,
    ) -> Checked<Step> {
        let (vertices, count, options, mut rules);
        match (kind.text.as_str(), arguments) {
            ("tree", [n, more @ ..]) => {
                vertices = self.length(n)?;
                count = vertices.clone().plus(-1);
                options = OptionList::new(more, &TREE_OPTIONS)?;
                let rooted = options.has("rooted");
                rules = GraphRules { rooted, directed: rooted, ..GraphRules::TREE };
            }
            ("tournament", [n, more @ ..]) => {
                vertices = self.length(n)?;
                count = pair_count(&vertices);
                options = OptionList::new(more, &["from"])?;
                // One edge for each pair, whichever way it goes.
                rules = GraphOptions::new().simple().0;
                self.mark_counts(&count);
            }
            (_, [n, m, more @ ..]) => {
                options = OptionList::new(more, &GRAPH_OPTIONS)?;
                vertices = self.length(n)?;
                count = self.length(m)?;
                rules = graph_rules(&options);
            }
            _ => {
                let message = "a graph needs its numbers of vertices and edges";
                return mistake(span, message, "write `graph(n, m)`");
            }
        }
        if options.has("dag")
            && let Some(reachable) = options.get("reachable")
        {
            let hint = "use `reachable, ordered` if each edge goes to a higher vertex, or else a validator";
            return mistake(reachable.span, "`reachable` cannot be combined with `dag`", hint);
        }
        if let Some(from) = options.get("from") {
            rules.first = self.constant(from, 0, MAX_FIRST_VERTEX)?;
        }
        let max_degree = options.get("degree").map(|degree| self.length(degree)).transpose()?;
        add_limits(&mut rules, &options)?;
        self.demand_possible_size(rules, &vertices, &count, span)?;
        self.demand_size_within_limits(rules, max_degree.as_ref(), &vertices, &count, span)?;
        self.mark_counts(&vertices);
        let rest = self.rest_of_lines(&count, rest)?;
        Ok(Step::Edges { rules, vertices, count, max_degree, rest, span })
    }

    fn demand_size_within_limits(
        &mut self,
        rules: GraphRules,
        max_degree: Option<&Expr>,
        vertices: &Expr,
        count: &Expr,
        span: Span,
    ) -> Checked<()> {
        let times_vertices =
            |factor: &Expr| vertices.clone().join(Operator::Multiply, factor.clone());
        let mut limits = Vec::new();
        if rules.limits.forest {
            let most = vertices.clone().plus(-1).join(Operator::Max, Expr::Number(0));
            limits.push((most, "a forest on n vertices has at most n-1 edges"));
        }
        if rules.limits.bipartite && !rules.parallel {
            let ways = Expr::Number(rules.edges_per_pair());
            let most = times_vertices(vertices).join(Operator::Divide, Expr::Number(4));
            limits.push((
                most.join(Operator::Multiply, ways),
                "a simple bipartite graph on n vertices has at most n*n/4 edges",
            ));
        }
        if let Some(degree) = max_degree {
            let most = times_vertices(degree).join(Operator::Divide, Expr::Number(2));
            limits.push((most, "n vertices of degree d have at most n*d/2 edges"));
        }
        for (most, hint) in limits {
            self.demand(count.clone().at_most(most), span, "no such graph exists", hint)?;
        }
        Ok(())
    }

    fn demand_possible_size(
        &mut self,
        rules: GraphRules,
        vertices: &Expr,
        count: &Expr,
        span: Span,
    ) -> Checked<()> {
        let message = "no such graph exists";
        let one_fewer = vertices.clone().plus(-1);
        if rules.connected {
            let has_vertex = Expr::Number(1).at_most(vertices.clone());
            self.demand(has_vertex, span, message, "it needs a vertex")?;
            let hint = "a connected graph on n vertices has at least n-1 edges";
            self.demand(one_fewer.clone().at_most(count.clone()), span, message, hint)?;
        }
        let ordered_pairs = vertices.clone().join(Operator::Multiply, one_fewer.clone());
        let (most, hint) = if rules.parallel {
            // Zero if not even one edge is possible; otherwise there is no limit.
            let any_edge = if rules.loops {
                vertices.clone()
            } else {
                one_fewer.join(Operator::Max, Expr::Number(0))
            };
            let most = any_edge.join(Operator::Multiply, Expr::Number(UNLIMITED_EDGES));
            (most, "there are too few vertices for any edge")
        } else if rules.edges_per_pair() == 2 {
            (ordered_pairs, "a simple directed graph on n vertices has at most n*(n-1) edges")
        } else {
            (pair_count(vertices), "a simple graph on n vertices has at most n*(n-1)/2 edges")
        };
        self.demand(count.clone().at_most(most), span, message, hint)
    }
}

fn pair_count(vertices: &Expr) -> Expr {
    let ordered_pairs = vertices.clone().join(Operator::Multiply, vertices.clone().plus(-1));
    ordered_pairs.join(Operator::Divide, Expr::Number(2))
}

/// All but the degree, which may depend on the input.
fn add_limits(rules: &mut GraphRules, options: &OptionList) -> Checked<()> {
    let limits = &mut rules.limits;
    limits.forest = options.has("forest");
    limits.bipartite = options.has("bipartite") && !limits.forest;
    limits.ordered = options.has("ordered");
    if limits.bipartite
        && let Some(degree) = options.get("degree")
    {
        return mistake(
            degree.span,
            "`degree` cannot be combined with `bipartite`",
            "use a validator for one of them",
        );
    }
    rules.loops &= !(limits.forest || limits.bipartite || limits.ordered);
    // Edges that all lead upwards form no cycle, and two between the same vertices are the same.
    rules.acyclic |= limits.ordered && rules.directed;
    Ok(())
}

fn graph_rules(options: &OptionList) -> GraphRules {
    type AddRule = fn(GraphOptions) -> GraphOptions;
    let named: [(&str, AddRule); 6] = [
        ("simple", GraphOptions::simple),
        ("noloops", GraphOptions::no_loops),
        ("connected", GraphOptions::connected),
        ("directed", GraphOptions::directed),
        ("dag", GraphOptions::dag),
        ("reachable", GraphOptions::reachable),
    ];
    let mut graph = GraphOptions::new();
    for (name, add) in named {
        if options.has(name) {
            graph = add(graph);
        }
    }
    graph.0
}
