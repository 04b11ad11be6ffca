//! A pass that takes vertices out of trees and graphs. Edges alone go by plain deletion.
//!
//! Vertices are numbered from 0 here, whatever the input calls its first one.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::bisect::{Survey, edit_in_halving_runs};
use super::shrinker::Shrinker;
use crate::input::Components;
use crate::input::edit::{Edit, Family, ShouldStop, until_stopped};
use crate::input::record::{Cell, Entry, ItemBounds, ListKind, Record, Role};

/// Only the first graphs of an input are edited.
const MAX_GRAPHS: usize = 40;
/// Tables are made with a row a vertex, so a larger graph first has its count lowered as a number.
const MAX_VERTICES: i128 = 10_000_000;

/// One graph of a record.
struct RecordedGraph {
    record: Rc<Record>,
    /// The family of the vertex count: the arrays that have an item a vertex, and the values that
    /// name one.
    family: Family,
    vertices: u32,
    /// The value that counts the edges, if one seems to, with its position.
    edge_count: Option<(usize, Cell)>,
    edge_items: ItemBounds,
    edges: Vec<(u32, u32)>,
    /// What the input calls vertex 0.
    first_label: i128,
}

/// What an edit does with one vertex.
#[derive(Clone, Copy, PartialEq)]
enum VertexEdit {
    Keep,
    /// Its edges move to this vertex, which is kept.
    MergeInto(u32),
    /// Its edges go with it.
    Remove,
}

/// What an edit does with the edges, besides deleting those that it must.
#[derive(Clone, Copy, PartialEq)]
enum EdgeCleanup {
    None,
    /// Also deletes the loops and repeats that merging made.
    DeleteLoopsAndRepeats,
    /// A tree needs no count of its edges, so the value that looked like one may be something else.
    LeaveEdgeCount,
}

/// For each graph: removes the vertices without edges, contracts runs of edges, removes runs of
/// vertices, and numbers the rest in order.
pub(super) fn remove_vertices(shrinker: &mut Shrinker<'_>) {
    for nth in 0..MAX_GRAPHS {
        if shrinker.is_stopped() || nth_edge_list(&shrinker.best(), nth).is_none() {
            return;
        }
        if let Some(graph) = RecordedGraph::find(shrinker, nth) {
            try_removing_isolated(shrinker, &graph);
        }
        let edges = |shrinker: &mut Shrinker<'_>| {
            let graph = RecordedGraph::find(shrinker, nth)?;
            Some(Survey { units: graph.edges.len(), target: graph })
        };
        edit_in_halving_runs(shrinker, edges, try_contracting);
        let vertices = |shrinker: &mut Shrinker<'_>| {
            let graph = RecordedGraph::find(shrinker, nth)?;
            Some(Survey { units: graph.vertices as usize, target: graph })
        };
        edit_in_halving_runs(shrinker, vertices, try_removing);
        if let Some(graph) = RecordedGraph::find(shrinker, nth)
            && !try_renumbering(shrinker, &graph)
        {
            try_lower_ends_first(shrinker, &graph);
        }
    }
}

fn nth_edge_list(record: &Record, nth: usize) -> Option<usize> {
    if !record.has_role(|role| role == Role::Vertex) {
        return None;
    }
    let mut lists =
        record.entries_from(0).filter(|(_, entry)| *entry == Entry::Open(ListKind::Edges));
    lists.nth(nth).map(|(open, _)| open)
}

impl RecordedGraph {
    /// The `nth` graph of the best input, if it has edges.
    fn find(shrinker: &mut Shrinker<'_>, nth: usize) -> Option<Self> {
        let record = shrinker.best();
        let open = nth_edge_list(&record, nth)?;
        let edge_items = record.items(open);
        let cells = record.entries(open..edge_items.close()).cells().map(|(_, cell)| cell);
        let mut ends = cells.filter(|cell| cell.role == Role::Vertex);
        let any_end = ends.clone().next().filter(|end| end.hi - end.lo < MAX_VERTICES)?;
        let first_label = any_end.lo;
        let vertices = (any_end.hi - first_label + 1) as u32;
        let mut edges = Vec::with_capacity(edge_items.len());
        while let Some(u) = ends.next() {
            let v = ends.next()?;
            edges.push(((u.value - first_label) as u32, (v.value - first_label) as u32));
        }
        drop(ends);

        // A record does not say which counts are the graph's, so the nearest earlier ones with the
        // right values are taken.
        let nearest_count = |value: usize, except: Option<(usize, Cell)>| {
            let counts =
                record.entries(0..open).cells().filter(|(_, cell)| cell.role == Role::Count);
            counts.filter(|&count| count.1.value == value as i128 && Some(count) != except).last()
        };
        let mut edge_count = nearest_count(edges.len(), None);
        // In `tree(n + 1)`, the number of edges is the only count, and sets the vertices too.
        let (vertex_count_at, _) =
            nearest_count(vertices as usize, edge_count).or_else(|| edge_count.take())?;
        let mut family = shrinker.family(vertex_count_at)?;
        family.lists.retain(|list| list.kind != ListKind::Edges);
        Some(Self { record, family, vertices, edge_count, edge_items, edges, first_label })
    }

    /// Gives each vertex its number in `new_numbers`, wherever the input names it.
    fn renumber(&self, edit: &mut Edit<'_>, new_numbers: &[u32], should_stop: ShouldStop<'_>) {
        let edge_list = self.edge_items.span(0..self.edges.len());
        for (at, cell) in until_stopped(should_stop, self.record.cells()) {
            let names_a_vertex = if edge_list.contains(&at) {
                cell.role == Role::Vertex
            } else {
                self.family.is_index(at, &cell)
            };
            if names_a_vertex
                && let Ok(vertex) = usize::try_from(cell.value - self.first_label)
                && let Some(&number) = new_numbers.get(vertex)
            {
                edit.set(at, self.first_label + i128::from(number));
            }
        }
    }

    /// The graph after `plan`, which has an entry a vertex, and without the `contracted` edges.
    fn edited(
        &self,
        plan: &[VertexEdit],
        contracted: &Range<usize>,
        cleanup: EdgeCleanup,
        should_stop: ShouldStop<'_>,
    ) -> Edit<'_> {
        let new_numbers = numbers_after(plan);
        let mut kept_edges = HashSet::default();
        if cleanup == EdgeCleanup::DeleteLoopsAndRepeats {
            // A set that grows holds its old table and its new one at once.
            let pairs = plan.len().saturating_pow(2);
            kept_edges.reserve(pairs.min(self.edges.len() - contracted.len()));
        }
        let mut lost_edges = Vec::new();
        for (index, &(u, v)) in until_stopped(should_stop, self.edges.iter().enumerate()) {
            let ends = [u as usize, v as usize];
            let [a, b] = ends.map(|end| new_numbers[end]);
            let is_lost = contracted.contains(&index)
                || ends.iter().any(|&end| plan[end] == VertexEdit::Remove)
                || (cleanup == EdgeCleanup::DeleteLoopsAndRepeats
                    && (a == b || !kept_edges.insert((a.min(b), a.max(b)))));
            if is_lost {
                lost_edges.push(index as u32);
            }
        }
        drop(kept_edges);

        let lost_vertices = (0..plan.len()).filter(|&vertex| plan[vertex] != VertexEdit::Keep);
        let vertex_items = self.family.lists.iter().flat_map(|list| {
            lost_vertices.clone().map(|vertex| list.span(vertex..vertex + 1, plan.len()))
        });
        let edge_items = lost_edges.iter().map(|&index| self.edge_items.item(index as usize));
        let mut edit = Edit::cut(&self.record, vertex_items.chain(edge_items));
        self.renumber(&mut edit, &new_numbers, should_stop);
        self.family.lower_count(&mut edit, lost_vertices.count());
        if let Some((at, count)) = self.edge_count
            && cleanup != EdgeCleanup::LeaveEdgeCount
        {
            edit.set(at, count.value - lost_edges.len() as i128);
        }
        edit
    }
}

/// The number of each vertex once those that are not kept have gone. A removed vertex gets that of
/// the kept one before it, for any value outside the edges that still names it.
fn numbers_after(plan: &[VertexEdit]) -> Vec<u32> {
    let mut numbers = Vec::with_capacity(plan.len());
    let mut kept = 0u32;
    for &vertex_edit in plan {
        kept += u32::from(vertex_edit == VertexEdit::Keep);
        numbers.push(kept.saturating_sub(1));
    }
    for (vertex, &vertex_edit) in plan.iter().enumerate() {
        if let VertexEdit::MergeInto(target) = vertex_edit {
            numbers[vertex] = numbers[target as usize];
        }
    }
    numbers
}

/// Tries the graph after `plan` and without the `contracted` edges, and then with a cleanup.
fn try_plan(
    shrinker: &mut Shrinker<'_>,
    graph: &RecordedGraph,
    plan: &[VertexEdit],
    contracted: Range<usize>,
) -> bool {
    if plan.iter().all(|&vertex_edit| vertex_edit == VertexEdit::Keep) {
        return false;
    }
    let is_tree = graph.edges.len() + 1 == plan.len();
    let cleanup =
        if is_tree { EdgeCleanup::LeaveEdgeCount } else { EdgeCleanup::DeleteLoopsAndRepeats };
    [EdgeCleanup::None, cleanup].into_iter().any(|cleanup| {
        !shrinker.is_stopped()
            && shrinker.try_large_edit(graph.edited(
                plan,
                &contracted,
                cleanup,
                shrinker.should_stop,
            ))
    })
}

/// The first and the last vertex stay, since statements often single them out.
fn try_removing_isolated(shrinker: &mut Shrinker<'_>, graph: &RecordedGraph) -> bool {
    let mut plan = vec![VertexEdit::Remove; graph.vertices as usize];
    let ends = graph.edges.iter().flat_map(|&(u, v)| [u, v]);
    for vertex in ends.chain([0, graph.vertices - 1]) {
        plan[vertex as usize] = VertexEdit::Keep;
    }
    try_plan(shrinker, graph, &plan, 0..0)
}

fn try_removing(shrinker: &mut Shrinker<'_>, graph: &RecordedGraph, run: Range<usize>) -> bool {
    let mut plan = vec![VertexEdit::Keep; graph.vertices as usize];
    plan[run].fill(VertexEdit::Remove);
    try_plan(shrinker, graph, &plan, 0..0)
}

/// Merges the vertices that a run of edges connects: into the lowest of them, or else the highest.
fn try_contracting(shrinker: &mut Shrinker<'_>, graph: &RecordedGraph, run: Range<usize>) -> bool {
    let mut components = Components::new(graph.vertices as usize);
    for &(u, v) in until_stopped(shrinker.should_stop, &graph.edges[run.clone()]) {
        components.join(u, v);
    }
    let mut targets: Vec<_> = (0..graph.vertices).map(|vertex| components.root(vertex)).collect();
    drop(components);
    if try_plan(shrinker, graph, &merging_into(&targets), run.clone()) {
        return true;
    }
    let mut highest_by_root = targets.clone();
    for (vertex, &root) in (0..).zip(&targets) {
        highest_by_root[root as usize] = vertex;
    }
    for target in &mut targets {
        *target = highest_by_root[*target as usize];
    }
    drop(highest_by_root);
    try_plan(shrinker, graph, &merging_into(&targets), run)
}

fn merging_into(targets: &[u32]) -> Vec<VertexEdit> {
    let vertex_edit = |(vertex, &target): (usize, &u32)| {
        if target as usize == vertex { VertexEdit::Keep } else { VertexEdit::MergeInto(target) }
    };
    targets.iter().enumerate().map(vertex_edit).collect()
}

/// Numbers the vertices in the order in which they first appear in the edges.
fn try_renumbering(shrinker: &mut Shrinker<'_>, graph: &RecordedGraph) -> bool {
    const UNNUMBERED: u32 = u32::MAX;
    let mut new_numbers = vec![UNNUMBERED; graph.vertices as usize];
    let mut numbered = 0;
    let ends = graph.edges.iter().flat_map(|&(u, v)| [u, v]);
    for vertex in ends.chain(0..graph.vertices) {
        if new_numbers[vertex as usize] == UNNUMBERED {
            new_numbers[vertex as usize] = numbered;
            numbered += 1;
        }
    }
    let mut edit = Edit::new(&graph.record);
    graph.renumber(&mut edit, &new_numbers, shrinker.should_stop);
    drop(new_numbers);
    shrinker.try_large_edit(edit)
}

fn try_lower_ends_first(shrinker: &mut Shrinker<'_>, graph: &RecordedGraph) -> bool {
    let label = |vertex: u32| graph.first_label + i128::from(vertex);
    shrinker.try_values(graph.edges.iter().enumerate().flat_map(|(index, &(u, v))| {
        // An edge's two ends follow its `Item` entry.
        let item = graph.edge_items.start(index);
        [(item + 1, label(u.min(v))), (item + 2, label(u.max(v)))]
    }))
}
