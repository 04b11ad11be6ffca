//! Which modules import which.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::source::{Crate, Segments};

/// Ends the search for an import that names itself, as in `use itoa;`.
const MAX_IMPORTS_FOLLOWED: usize = 16;

/// For each module, the modules that it imports, each with an example of where.
pub type ImportGraph = BTreeMap<String, BTreeMap<String, String>>;

/// Where a path leads.
pub struct Route {
    /// Every module of the crate that it passes through, following re-exports.
    pub modules: Vec<Segments>,
    /// Whether the whole path names a module.
    pub ends_at_a_module: bool,
}

/// Follows `path` as it is written in the module `from`.
pub fn follow(krate: &Crate, from: &Segments, path: &Segments) -> Route {
    let mut modules = Vec::new();
    let mut current = from.clone();
    let mut rest = VecDeque::from(path.clone());
    let mut imports_followed = 0;
    while let Some(segment) = rest.pop_front() {
        let child = [current.as_slice(), std::slice::from_ref(&segment)].concat();
        match segment.as_str() {
            "crate" => current.clear(),
            "super" => current.truncate(current.len().saturating_sub(1)),
            "self" => {}
            _ if krate.modules.contains_key(&child) => current = child,
            _ => match krate.modules[&current].imports.get(&segment) {
                Some(target) if imports_followed < MAX_IMPORTS_FOLLOWED => {
                    imports_followed += 1;
                    rest = target.iter().cloned().chain(rest).collect();
                }
                _ => return Route { modules, ends_at_a_module: false },
            },
        }
        modules.push(current.clone());
    }
    Route { modules, ends_at_a_module: true }
}

/// The imports between the children of `parent`. A name that `parent` re-exports counts as an
/// import of the child that it comes from.
pub fn among_children(krate: &Crate, parent: &[&str]) -> ImportGraph {
    let child_holding = |module: &Segments| {
        let is_inside = module.iter().take(parent.len()).eq(parent);
        if is_inside { module.get(parent.len()).cloned() } else { None }
    };
    let mut graph = ImportGraph::new();
    for (name, module) in &krate.modules {
        let Some(importer) = child_holding(name) else { continue };
        let imported = graph.entry(importer.clone()).or_default();
        for path in &module.paths {
            let route = follow(krate, name, path);
            let mut children = route.modules.iter().filter_map(child_holding);
            if let Some(other) = children.find(|child| *child != importer) {
                let example = format!("{} uses {}", module.file, path.join("::"));
                imported.entry(other).or_insert(example);
            }
        }
    }
    graph
}

/// The modules of the shortest cycle through `start`, beginning and ending with it.
pub fn shortest_cycle<'g>(graph: &'g ImportGraph, start: &'g str) -> Option<Vec<&'g str>> {
    let mut reached = BTreeSet::new();
    let mut chains = VecDeque::from([vec![start]]);
    while let Some(chain) = chains.pop_front() {
        for next in graph[chain[chain.len() - 1]].keys() {
            let longer = [chain.as_slice(), &[next.as_str()]].concat();
            if next == start {
                return Some(longer);
            }
            if reached.insert(next) {
                chains.push_back(longer);
            }
        }
    }
    None
}
