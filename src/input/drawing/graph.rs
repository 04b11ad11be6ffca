//! A graph as an outline, like a listing of folders.
//!
//! A breadth-first forest gives the outline. Each other edge is a leaf that names its vertex again,
//! so every edge has exactly one line.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use crate::text::grouped;

/// More vertices without an edge are only counted.
const MAX_NAMED_VERTICES: i128 = 12;

pub(super) struct DrawnEdge<'a> {
    pub from: i128,
    pub to: i128,
    /// The rest of its line, such as a weight.
    pub label: &'a str,
}

pub(super) struct DrawnGraph<'a> {
    pub vertices: Range<i128>,
    /// The outline starts here, if this has an edge.
    pub root: i128,
    pub edges: Vec<DrawnEdge<'a>>,
    pub is_directed: bool,
}

/// An edge, as it hangs below one of its ends.
struct Branch<'a> {
    edge: &'a DrawnEdge<'a>,
    other_end: i128,
    /// Whether the other end has its own place elsewhere in the outline.
    is_repeat: bool,
}

/// Each vertex that has been reached, with what hangs below it.
type Outline<'a> = BTreeMap<i128, Vec<Branch<'a>>>;

impl DrawnGraph<'_> {
    /// None if it has no edge.
    pub fn lines(&self) -> Vec<String> {
        let ends: BTreeSet<_> = self.edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
        let mut outline = Outline::new();
        let mut unused: Vec<_> = self.edges.iter().collect();
        let mut lines = Vec::new();
        for &root in ends.get(&self.root).into_iter().chain(&ends) {
            if !outline.contains_key(&root) {
                add_component(root, &mut unused, &mut outline);
                lines.push(root.to_string());
                self.write_below(root, "", &outline, &mut lines);
            }
        }
        let alone = self.vertices.end - self.vertices.start - ends.len() as i128;
        if ends.is_empty() || alone == 0 {
            return lines;
        }
        lines.push(if alone <= MAX_NAMED_VERTICES {
            let vertices = self.vertices.clone().filter(|vertex| !ends.contains(vertex));
            vertices.fold("no edge at".to_owned(), |line, vertex| format!("{line} {vertex}"))
        } else {
            format!("no edge at the other {} vertices", grouped(alone as u64))
        });
        lines
    }

    fn write_below(&self, vertex: i128, indent: &str, outline: &Outline, lines: &mut Vec<String>) {
        let branches = &outline[&vertex];
        for (at, Branch { edge, other_end, is_repeat }) in branches.iter().enumerate() {
            let (corner, deeper) =
                if at + 1 < branches.len() { ('|', "|   ") } else { ('`', "    ") };
            let arrow = match (self.is_directed, edge.from == vertex) {
                (false, _) => "--",
                (true, true) => "->",
                (true, false) => "<-",
            };
            let mut line = format!("{indent}{corner}{arrow} {other_end}");
            if !edge.label.is_empty() {
                line += &format!(" [{}]", edge.label);
            }
            if *is_repeat {
                lines.push(line + " (again)");
            } else {
                lines.push(line);
                self.write_below(*other_end, &format!("{indent}{deeper}"), outline, lines);
            }
        }
    }
}

fn add_component<'a>(root: i128, unused: &mut Vec<&'a DrawnEdge<'a>>, outline: &mut Outline<'a>) {
    outline.insert(root, Vec::new());
    let mut queue = VecDeque::from([root]);
    while let Some(vertex) = queue.pop_front() {
        for edge in unused.extract_if(.., |edge| edge.from == vertex || edge.to == vertex) {
            let other_end = if edge.from == vertex { edge.to } else { edge.from };
            let is_repeat = outline.contains_key(&other_end);
            if !is_repeat {
                outline.insert(other_end, Vec::new());
                queue.push_back(other_end);
            }
            outline.entry(vertex).or_default().push(Branch { edge, other_end, is_repeat });
        }
    }
}
