//! Trees and graphs, as lists of edges.

use crate::input::drawing::ShapeKind;
use crate::input::drivers::Driver;
use crate::input::edit::until_stopped;
use crate::input::graph::{self, Edge, EdgeChecker, GraphRules};
use crate::input::graph_limits::{self, LimitChecker};
use crate::input::notation::Decimal;
use crate::input::provider::Provider;
use crate::input::record::{ListKind, Role};
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

impl Source<'_> {
    /// `count` edges. `rest_of_line` gets the two ends of each as they are written, and asks for
    /// whatever follows them.
    pub(in crate::input) fn edges(
        &mut self,
        rules: GraphRules,
        vertices: usize,
        count: usize,
        mut rest_of_line: impl FnMut(&mut Self, (i128, i128)) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        if !rules.allow_size(vertices, count) {
            let rule = format!("no such graph has {vertices} vertices and {count} edges");
            return Err(self.invalid(rule));
        }
        self.check_room(if rules.needs_table_of_vertices() { count.max(vertices) } else { count })?;
        let last = rules.first + vertices as i128 - 1;
        let request = ValueRequest::new("a vertex", Role::Vertex, rules.first, last);
        let proposed = self.proposed_edges(&request, rules, count);
        let should_stop = self.should_stop();
        let planned =
            proposed.map(|edges| graph_limits::repair(rules, vertices, count, edges, should_stop));
        self.check_stop()?;
        if planned.as_ref().is_some_and(|edges| edges.len() < count) {
            let rule =
                format!("no such graph with {vertices} vertices and {count} edges was found");
            return Err(self.invalid(rule));
        }
        let mut limits =
            LimitChecker::new(rules.limits, if planned.is_none() { vertices } else { 0 });
        let mut checker = planned.is_none().then(|| EdgeChecker::new(rules, vertices, count));
        // Only kept for the rules that cannot be checked edge by edge.
        let mut read = Vec::new();
        let label = |vertex: u32| rules.first + i128::from(vertex);
        let start = self.written();
        let outer = self.open(ListKind::Edges, count)?;
        for index in 0..count {
            self.item(index as u64)?;
            let planned = planned.as_ref().map(|edges| edges[index]);
            let u = self.planned_value(&request, &Decimal, planned.map(|edge| label(edge.0)))?;
            let v = self.planned_value(&request, &Decimal, planned.map(|edge| label(edge.1)))?;
            if let Some(checker) = &mut checker {
                let edge = ((u - rules.first) as u32, (v - rules.first) as u32);
                checker
                    .add(edge)
                    .and_then(|()| limits.add(edge))
                    .map_err(|fault| self.invalid(format!("edge {u} {v} {fault}")))?;
                if rules.acyclic || rules.rooted {
                    read.push(edge);
                }
            }
            rest_of_line(self, (u, v))?;
        }
        self.close(outer);
        let is_directed = rules.directed;
        self.note_shape(ShapeKind::Edges { first: rules.first, vertices, is_directed }, start);
        drop(checker);
        let fault = graph::whole_graph_fault(rules, vertices, read, should_stop);
        self.check_stop()?;
        match fault {
            Some(fault) => Err(self.invalid(format!("the edges that end here {fault}"))),
            None => Ok(()),
        }
    }

    /// Edges that may break the rules, or `None` if the edges are read.
    fn proposed_edges(
        &mut self,
        vertex: &ValueRequest,
        rules: GraphRules,
        count: usize,
    ) -> Option<Vec<Edge>> {
        let vertices = (vertex.hi - vertex.lo + 1) as usize;
        let should_stop = self.should_stop();
        match &mut self.driver {
            Driver::Text(_) => None,
            _ if count == 0 => Some(Vec::new()),
            Driver::Generate(provider) => Some(provider.edges(rules, vertices, count)),
            Driver::Repair(replay) => {
                let from_zero =
                    |label: i128| (label.clamp(vertex.lo, vertex.hi) - vertex.lo) as u32;
                let mut ends = replay.next_values(vertex.site).map(from_zero);
                let recorded = std::iter::from_fn(|| ends.next().zip(ends.next()));
                let mut edges = Vec::with_capacity(count);
                edges.extend(until_stopped(should_stop, recorded).take(count));
                Some(edges)
            }
        }
    }
}
