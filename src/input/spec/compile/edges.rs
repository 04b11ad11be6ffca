//! The lines `tree(...)` and `graph(...)`.

use super::Compiler;
use super::items::LineStart;
use super::options::OptionList;
use crate::input::GraphOptions;
use crate::input::graph::GraphRules;
use crate::input::spec::expr::{Expr, Operator};
use crate::input::spec::mistake::{Checked, Span, mistake};
use crate::input::spec::plan::Step;
use crate::input::spec::syntax::{Declaration, Term, Word};

const GRAPH_OPTIONS: [&str; 7] =
    ["simple", "noloops", "connected", "directed", "dag", "reachable", "from"];
const MAX_FIRST_VERTEX: i128 = 1_000_000_000;
/// More edges than any input holds.
const UNLIMITED_EDGES: i128 = 1 << 40;

impl Compiler<'_> {
    /// `kind` is the word `tree` or `graph`, and `rest` is what follows on the same line.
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
                options = OptionList::new(more, &["from"])?;
                rules = GraphRules::TREE;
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
        if rules.acyclic
            && let Some(reachable) = options.get("reachable")
        {
            let hint = "use `dag, connected`, and a validator for the rest";
            return mistake(reachable.span, "`reachable` cannot be combined with `dag`", hint);
        }
        if let Some(from) = options.get("from") {
            rules.first = self.constant(from, 0, MAX_FIRST_VERTEX)?;
        }
        self.demand_possible_size(rules, &vertices, &count, span)?;
        self.mark_counts(&vertices);
        self.mark_counts(&count);
        // The values after each edge are a block of their own, repeated once for each edge.
        let visible = self.visible.len();
        self.open_block(Some(count.clone()));
        let rest = self.items(rest, LineStart::Edge)?;
        self.path.pop();
        self.visible.truncate(visible);
        Ok(Step::Edges { rules, vertices, count, rest, span })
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
        } else if rules.directed && !rules.acyclic {
            (ordered_pairs, "a simple directed graph on n vertices has at most n*(n-1) edges")
        } else {
            let pairs = ordered_pairs.join(Operator::Divide, Expr::Number(2));
            (pairs, "a simple graph on n vertices has at most n*(n-1)/2 edges")
        };
        self.demand(count.clone().at_most(most), span, message, hint)
    }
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
