//! Draws the trees, graphs and grids of a small input, in ASCII.
//!
//! While a format reads the input, the source notes where each of those stands in the clean text.
//! They are then drawn from that text.

mod graph;

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::drivers::{Driver, TextReader};
use super::{Format, Source};
use graph::{DrawnEdge, DrawnGraph};

// A larger input or drawing is no help at a glance.
const MAX_INPUT_BYTES: usize = 2000;
const MAX_LINES: usize = 20;
const MAX_WIDTH: usize = 80;

#[derive(Clone, Copy)]
pub(super) enum ShapeKind {
    /// A line for each edge: its two ends, and whatever else.
    Edges { first: i128, vertices: usize, is_directed: bool },
    /// The parent of each vertex, from `first_child` on.
    Parents { first: i128, first_child: i128 },
    /// A string for each row.
    Letters,
    /// A line of tokens for each row.
    Table,
}

pub(super) struct NotedShape {
    kind: ShapeKind,
    /// In the text that the source writes.
    pub span: Range<usize>,
}

impl Source<'_> {
    /// Where the next value will stand in the text.
    #[inline]
    pub(super) fn written(&self) -> usize {
        self.out.as_ref().map_or(0, Vec::len)
    }

    /// Notes that what has been written since `start` is such a shape.
    pub(super) fn note_shape(&mut self, kind: ShapeKind, start: usize) {
        let span = start..self.written();
        if let Some(shapes) = &mut self.shapes {
            shapes.push(NotedShape { kind, span });
        }
    }
}

/// `None` if the input has nothing to draw, or too much.
pub(crate) fn draw(format: &dyn Format, text: &[u8]) -> Option<String> {
    if text.len() > MAX_INPUT_BYTES {
        return None;
    }
    let mut source = Source::new(Driver::Text(TextReader::new(text.into()))).writing(Vec::new());
    source.shapes = Some(Vec::new());
    source.whole(|source| format.walk(source)).ok()?;
    let shapes = source.shapes.take()?;
    let clean = source.into_input().text;

    let mut lines = Vec::new();
    for NotedShape { kind, span } in shapes {
        let drawn = draw_shape(kind, &String::from_utf8_lossy(clean.get(span)?))?;
        if !lines.is_empty() && !drawn.is_empty() {
            lines.push(String::new());
        }
        lines.extend(drawn);
    }
    let fits = lines.len() <= MAX_LINES && lines.iter().all(|line| line.width() <= MAX_WIDTH);
    (fits && !lines.is_empty()).then(|| lines.join("\n") + "\n")
}

fn draw_shape(kind: ShapeKind, text: &str) -> Option<Vec<String>> {
    let rows = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let cells_of: fn(&str) -> Vec<String> = match kind {
        ShapeKind::Edges { first, vertices, is_directed } => {
            let edges = rows.map(edge_on_line).collect::<Option<_>>()?;
            let vertices = first..first + vertices as i128;
            return Some(DrawnGraph { vertices, root: first, edges, is_directed }.lines());
        }
        ShapeKind::Parents { first, first_child } => {
            return Some(tree_of_parents(first, first_child, text)?.lines());
        }
        ShapeKind::Letters => |row| row.chars().map(String::from).collect(),
        ShapeKind::Table => |row| row.split(' ').map(String::from).collect(),
    };
    Some(grid(rows.map(cells_of).collect()))
}

fn edge_on_line(line: &str) -> Option<DrawnEdge<'_>> {
    let mut parts = line.splitn(3, ' ');
    let from = parts.next()?.parse().ok()?;
    let to = parts.next()?.parse().ok()?;
    Some(DrawnEdge { from, to, label: parts.next().unwrap_or_default() })
}

fn tree_of_parents(first: i128, first_child: i128, text: &str) -> Option<DrawnGraph<'static>> {
    let mut tree = DrawnGraph {
        vertices: first..first_child,
        root: first,
        edges: Vec::new(),
        is_directed: false,
    };
    for (child, parent) in (first_child..).zip(text.split_whitespace()) {
        tree.vertices.end = child + 1;
        match parent.parse().ok()? {
            parent if parent < first => tree.root = child,
            parent => tree.edges.push(DrawnEdge { from: parent, to: child, label: "" }),
        }
    }
    Some(tree)
}

/// In columns, with the rows and the columns numbered from 1.
fn grid(rows: Vec<Vec<String>>) -> Vec<String> {
    let Some(columns) = rows.iter().map(Vec::len).max() else { return Vec::new() };
    let numbers: Vec<_> = (1..=columns).map(|number| number.to_string()).collect();
    let width = rows.iter().flatten().chain(&numbers).map(|cell| cell.width()).max().unwrap_or(1);
    let aligned = |cells: &[String]| -> String {
        cells.iter().map(|cell| " ".repeat(1 + width - cell.width()) + cell).collect()
    };
    let margin = rows.len().to_string().len();
    let mut lines = vec![format!("{:margin$}  {}", "", aligned(&numbers))];
    for (number, row) in (1..).zip(&rows) {
        lines.push(format!("{number:margin$} |{}", aligned(row)));
    }
    lines
}

#[cfg(all(test, feature = "spec"))]
mod tests {
    use super::*;
    use crate::input::spec::Spec;

    fn drawn(spec: &str, input: &str) -> Option<String> {
        draw(&Spec::new("test", spec.as_bytes()).unwrap(), input.as_bytes())
    }

    #[test]
    fn a_tree_is_drawn_from_its_root_with_its_weights() {
        let weighted = drawn("n: 1..9\ntree(n), w: 0..9", "4\n1 2 5\n3 2 0\n4 1 7\n");
        assert_eq!(weighted.unwrap(), "1\n|-- 2 [5]\n|   `-- 3 [0]\n`-- 4 [7]\n");
        let by_parents = drawn("n: 1..9\np[n]: parents", "3\n2 0 2\n");
        assert_eq!(by_parents.unwrap(), "2\n|-- 1\n`-- 3\n");
    }

    #[test]
    fn every_edge_of_a_graph_is_drawn_once() {
        let spec = "n: 1..1e9, m: 0..99\ngraph(n, m, directed)";
        let expected = "1\n|-> 2\n|   |-> 3 (again)\n|   `-> 2 (again)\n`<- 3\nno edge at 4 5\n";
        assert_eq!(drawn(spec, "5 4\n1 2\n2 3\n3 1\n2 2\n").unwrap(), expected);
        let sparse = drawn(spec, "1000000000 1\n7 8\n").unwrap();
        assert_eq!(sparse, "7\n`-> 8\nno edge at the other 999,999,998 vertices\n");
        assert_eq!(drawn(spec, &format!("2 30\n{}", "1 2\n".repeat(30))), None);
    }

    #[test]
    fn a_grid_gets_the_numbers_of_its_rows_and_columns() {
        let letters = drawn("g: grid(2, 3, \".#\")", ".#.\n##.\n");
        assert_eq!(letters.unwrap(), "    1 2 3\n1 | . # .\n2 | # # .\n");
        let numbers = drawn("a[2][2]: -99..99", "1 -20\n3 4\n");
        assert_eq!(numbers.unwrap(), "      1   2\n1 |   1 -20\n2 |   3   4\n");
        assert_eq!(drawn("a[2]: 1..9", "1 2\n"), None);
    }
}
