//! A tree as the parent of each vertex. A parent may come before its child or after it.

use crate::input::drivers::Driver;
use crate::input::graph::{self, Components, Edge, GraphRules};
use crate::input::graph_limits::breadth_first;
use crate::input::notation::Decimal;
use crate::input::provider::Provider;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

/// Hands out the parents in turn. They must all be taken within the next list. The parent of the root
/// is written as one less than the first vertex.
pub(in crate::input) struct Parents<'n> {
    request: ValueRequest<'n>,
    first: i128,
    /// The vertex whose parent is next, counted from 0.
    vertex: u32,
    /// By vertex. Empty if they are read.
    planned: Vec<Option<u32>>,
    components: Components,
    has_root: bool,
}

impl<'n> Parents<'n> {
    /// With `skips_root`, the first vertex is the root, and the list starts with the second.
    pub fn new(
        source: &mut Source<'_>,
        name: &'n str,
        first: i128,
        skips_root: bool,
        length: usize,
    ) -> Result<Self, Invalid> {
        source.check_room(length)?;
        let vertices = length + usize::from(skips_root);
        let lowest = if skips_root { first } else { first - 1 };
        let request = ValueRequest::new(name, Role::Number, lowest, first + vertices as i128 - 1);
        let planned = match &mut source.driver {
            Driver::Generate(provider) if length > 0 => drawn(provider, vertices, skips_root),
            Driver::Repair(replay) if length > 0 => {
                let recorded = replay.next_values(request.site);
                let as_vertex =
                    |value: i128| u32::try_from(value.clamp(lowest, request.hi) - first).ok();
                let mut proposed = vec![None; usize::from(skips_root)];
                proposed.extend(recorded.map(as_vertex).take(length));
                proposed.resize(vertices, Some(0));
                repaired(proposed)
            }
            _ => Vec::new(),
        };
        let components = Components::new(vertices);
        Ok(Self {
            request,
            first,
            vertex: skips_root.into(),
            planned,
            components,
            has_root: skips_root,
        })
    }

    pub fn next(&mut self, source: &mut Source<'_>) -> Result<i128, Invalid> {
        let label = |parent: &Option<u32>| self.first + parent.map_or(-1, i128::from);
        let planned = self.planned.get(self.vertex as usize).map(label);
        let value = source.planned_value(&self.request, &Decimal, planned)?;
        // With no cycle and no second root, the last vertex completes a tree.
        let fault = match u32::try_from(value - self.first) {
            Ok(parent) => (!self.components.join(self.vertex, parent)).then_some("closes a cycle"),
            Err(_) => std::mem::replace(&mut self.has_root, true).then_some("makes a second root"),
        };
        self.vertex += 1;
        match fault {
            Some(fault) => {
                Err(source.invalid(format!("this value of {} {fault}", self.request.name)))
            }
            None => Ok(value),
        }
    }
}

fn drawn(provider: &mut impl Provider, vertices: usize, skips_root: bool) -> Vec<Option<u32>> {
    let mut edges: Vec<Edge> = Vec::new();
    if vertices > 1 {
        let proposed = provider.edges(GraphRules::TREE, vertices, vertices - 1);
        edges = graph::repair(GraphRules::TREE, vertices, vertices - 1, proposed, &|| false);
    }
    let root = if skips_root { 0 } else { provider.index(vertices) as u32 };
    let mut parents = vec![None; vertices];
    for (parent, child) in breadth_first(vertices, &edges, root) {
        parents[child as usize] = Some(parent);
    }
    parents
}

/// Keeps the first root, and each parent that closes no cycle. The other vertices hang from the root.
fn repaired(mut parents: Vec<Option<u32>>) -> Vec<Option<u32>> {
    let mut components = Components::new(parents.len());
    let mut root = parents.iter().position(Option::is_none).map(|vertex| vertex as u32);
    for (vertex, parent) in (0..).zip(&mut parents) {
        if !parent.is_some_and(|parent| components.join(vertex, parent)) {
            let root = *root.get_or_insert(vertex);
            *parent = (vertex != root).then_some(root);
            components.join(vertex, root);
        }
    }
    parents
}
