//! Writes the draft, line by line. Nothing is guessed without a comment that starts with `check:`.

use super::columns::{Column, ColumnId, ColumnPart, Columns, Repetition, ValueKind};
use super::domains::{LineDoubts, first_index, in_quotes};
use super::layout::{ArrayLength, GovernedLength, Rounds};
use super::statement::{BoundSide, CountedThings, ProblemStatement, StatedFormula, StatedVariable};
use super::{SpecDraft, naming};
use crate::input::Components;
use crate::warning::GUESS_MARK;

const GRAPH_WORDS: [&str; 9] =
    ["edge", "graph", "tree", "road", "bridge", "connect", "边", "图", "树"];
/// Fewer lines than this are not taken for the edges of a graph.
const MIN_EDGES: usize = 3;
/// Nor are they if a sample would then have far more vertices than edges.
const MAX_VERTICES_PER_EDGE: i64 = 5;
/// What a count is held to if the statement allows more than an input can hold.
const ASSUMED_MAX_COUNT: f64 = 1e7;
/// Comments start in this column where the line leaves room.
const COMMENT_COLUMN: usize = 36;

/// How much of what a statement seems to say goes into the draft.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StatementUse {
    All,
    /// With limits on counts and their sums, for a statement whose largest input would be too large.
    WithAssumedLimits,
    /// No bound in terms of another value, and none on a sum.
    Constants,
    Nothing,
}

impl StatementUse {
    pub const ALL: [Self; 4] = [Self::All, Self::WithAssumedLimits, Self::Constants, Self::Nothing];
}

pub(super) struct SpecWriter<'w, 's> {
    pub columns: &'w Columns<'s>,
    pub statement: &'w ProblemStatement,
    pub statement_use: StatementUse,
    /// By column.
    pub aligned: Vec<Option<&'w StatedVariable>>,
    pub names: Vec<String>,
    /// The ends of edges, which have no names in a spec.
    pub hidden: Vec<ColumnId>,
    text: String,
    depth: usize,
    lines_to_check: usize,
}

/// `aligned` has the statement's variable for each column.
pub(super) fn spec(
    columns: &Columns<'_>,
    statement: &ProblemStatement,
    aligned: &[Option<&StatedVariable>],
    statement_use: StatementUse,
) -> SpecDraft {
    let mut aligned = aligned.to_vec();
    if statement_use == StatementUse::Nothing {
        aligned.fill(None);
    }
    let has_stated_bounds = aligned.iter().flatten().any(|variable| variable.is_bounded());
    let heading = if has_stated_bounds {
        "# A draft from the samples and the statement. Read it beside the statement, and add its guarantees.\n"
    } else {
        "# A draft from the samples alone. Put in the statement's bounds and guarantees.\n"
    };
    let mut writer = SpecWriter {
        columns,
        statement,
        statement_use,
        names: naming::names(columns, &aligned),
        aligned,
        hidden: Vec::new(),
        text: heading.to_owned(),
        depth: 0,
        lines_to_check: 0,
    };
    writer.parts(&columns.parts);
    writer.sums();
    let SpecWriter { text, lines_to_check, .. } = writer;
    SpecDraft { text, lines_to_check, has_stated_bounds, doubts: Vec::new() }
}

impl SpecWriter<'_, '_> {
    fn write(&mut self, line: &str, doubts: LineDoubts) {
        let mut remarks = doubts.others;
        if !doubts.seen_bounds.is_empty() {
            remarks.insert(
                0,
                format!("bounds of {} as in the samples", doubts.seen_bounds.join(", ")),
            );
        }
        let line = "  ".repeat(self.depth) + line;
        if remarks.is_empty() {
            self.text += &format!("{line}\n");
        } else {
            self.text += &format!("{line:COMMENT_COLUMN$}  {GUESS_MARK} {}\n", remarks.join("; "));
            self.lines_to_check += 1;
        }
    }

    fn block(&mut self, heading: &str, doubts: LineDoubts, body: impl FnOnce(&mut Self)) {
        self.write(&format!("{heading} {{"), doubts);
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.write("}", LineDoubts::default());
    }

    fn repeat(&mut self, repetition: &Repetition, body: impl FnOnce(&mut Self)) {
        let mut doubts = LineDoubts::default();
        let end = match &repetition.rounds {
            Rounds::Governed(length) => {
                let rounds =
                    self.length(*length, &repetition.earlier, CountedThings::Lines, &mut doubts);
                return self.block(&format!("repeat {rounds}"), doubts, body);
            }
            Rounds::UntilEnd => "eof".to_owned(),
            Rounds::UntilLine(line) => in_quotes(line),
        };
        doubts.others.push("no count was found; how many there can be".to_owned());
        self.block(&format!("repeat 0..{} until {end}", repetition.most), doubts, body);
    }

    pub fn length(
        &self,
        length: GovernedLength,
        earlier: &[ColumnId],
        things: CountedThings,
        doubts: &mut LineDoubts,
    ) -> String {
        let mut name = |count: usize| self.count_name(earlier[count], earlier, things, doubts);
        match length {
            GovernedLength::Count(count) => name(count),
            GovernedLength::OneLess(count) => format!("{}-1", name(count)),
            GovernedLength::OneMore(count) => format!("{}+1", name(count)),
            GovernedLength::Twice(count) => format!("2*{}", name(count)),
            GovernedLength::Product(one, other) => {
                format!("{}*{}", self.names[earlier[one]], self.names[earlier[other]])
            }
        }
    }

    /// The samples cannot tell a count from a value that is equal to it in all of them, but the
    /// statement may.
    fn count_name(
        &self,
        count: ColumnId,
        earlier: &[ColumnId],
        things: CountedThings,
        doubts: &mut LineDoubts,
    ) -> String {
        let is_equal = |&id: &ColumnId| {
            !self.hidden.contains(&id)
                && self.columns.all[id].tokens().eq(self.columns.all[count].tokens())
        };
        let equal: Vec<_> = earlier.iter().copied().filter(is_equal).collect();
        let is_stated =
            |id: &ColumnId| self.aligned[*id].is_some_and(|it| it.counts.contains(&things));
        let stated: Vec<_> = equal.iter().copied().filter(is_stated).collect();
        if let [only] = stated[..] {
            return self.names[only].clone();
        }
        if equal.len() > 1 {
            let names: Vec<_> = equal.iter().map(|&id| self.names[id].as_str()).collect();
            let doubt = format!("the count, as {} in every sample", names.join(" = "));
            if !doubts.others.contains(&doubt) {
                doubts.others.push(doubt);
            }
        }
        self.names[count].clone()
    }

    fn parts(&mut self, parts: &[ColumnPart<'_>]) {
        for part in parts {
            match part {
                ColumnPart::Line(ids) => self.line(None, ids, LineDoubts::default()),
                ColumnPart::Rows(repetition, ids) => self.rows(repetition, ids),
                ColumnPart::Queries(repetition, branches) => self.repeat(repetition, |writer| {
                    let doubts = LineDoubts {
                        others: vec!["there may be other kinds".to_owned()],
                        ..LineDoubts::default()
                    };
                    writer.block("choose", doubts, |writer| {
                        for (kind, ids) in branches {
                            writer.line(Some(in_quotes(kind)), ids, LineDoubts::default());
                        }
                    });
                }),
                ColumnPart::Block(repetition, body) => {
                    self.repeat(repetition, |writer| writer.parts(body))
                }
            }
        }
    }

    /// `start` comes before the columns.
    fn line(&mut self, start: Option<String>, ids: &[ColumnId], mut doubts: LineDoubts) {
        let declarations = ids.iter().map(|&id| self.declaration(id, "", &mut doubts));
        let line = start.into_iter().chain(declarations).collect::<Vec<_>>().join(", ");
        self.write(&line, doubts);
    }

    /// `rows` is any dimension before the column's own.
    fn declaration(&self, id: ColumnId, rows: &str, doubts: &mut LineDoubts) -> String {
        let column = &self.columns.all[id];
        let name = &self.names[id];
        let dimension = match column.array_length() {
            None => String::new(),
            Some(ArrayLength::Governed(length)) => {
                format!("[{}]", self.length(length, &column.earlier, CountedThings::Values, doubts))
            }
            Some(ArrayLength::Fixed(_) | ArrayLength::Any) => {
                doubts.seen_bounds.push(format!("len({name})"));
                let lengths = || column.by_line().map(|(_, tokens)| tokens.len());
                match (lengths().min().unwrap_or(1), lengths().max().unwrap_or(1)) {
                    (fewest, most) if fewest == most => format!("[{most}]"),
                    (fewest, most) => format!("[{fewest}..{most}]"),
                }
            }
        };
        format!("{name}{rows}{dimension}: {}", self.domain(id, doubts))
    }

    fn rows(&mut self, repetition: &Repetition, ids: &[ColumnId]) {
        let mut doubts = LineDoubts::default();
        if let Rounds::Governed(length) = repetition.rounds {
            if let [u, v, rest @ ..] = ids
                && let Some(edges) = self.edges([*u, *v], length, &repetition.earlier, &mut doubts)
            {
                self.hidden.extend([*u, *v]);
                return self.line(Some(edges), rest, doubts);
            }
            if let [id] = *ids {
                let mut doubts = LineDoubts::default();
                let rows =
                    self.length(length, &repetition.earlier, CountedThings::Lines, &mut doubts);
                if let Some(line) = self.whole_lines(id, &rows, &mut doubts) {
                    return self.write(&line, doubts);
                }
            }
        }
        self.repeat(repetition, |writer| writer.line(None, ids, doubts));
    }

    /// A grid, a matrix or an array with a line for each value, if the rows of one column are that.
    fn whole_lines(&self, id: ColumnId, rows: &str, doubts: &mut LineDoubts) -> Option<String> {
        let column = &self.columns.all[id];
        match (column.text_length, column.array_length()) {
            (Some(width), None) => {
                let width = self.length(width, &column.earlier, CountedThings::Values, doubts);
                Some(format!(
                    "{}: grid({rows}, {width}, {})",
                    self.names[id],
                    self.alphabet(id, doubts)
                ))
            }
            (None, None) => Some(self.declaration(id, &format!("[{rows}]"), doubts) + " lines"),
            (_, Some(ArrayLength::Governed(_))) => {
                let matrix = self.declaration(id, &format!("[{rows}]"), doubts);
                // As a matrix, all the rows together would be the permutation.
                (!matrix.contains(": perm")).then_some(matrix)
            }
            _ => None,
        }
    }

    /// `tree(n)` or `graph(n, m)`, if two columns look like the ends of edges.
    fn edges(
        &self,
        ends: [ColumnId; 2],
        length: GovernedLength,
        earlier: &[ColumnId],
        doubts: &mut LineDoubts,
    ) -> Option<String> {
        let columns = ends.map(|id| &self.columns.all[id]);
        let is_plain = |column: &&Column<'_>| {
            column.kind == ValueKind::Integer && !column.is_count && column.array_length().is_none()
        };
        if !columns.iter().all(is_plain) || columns[0].tokens().count() < MIN_EDGES {
            return None;
        }
        let from = |first| if first == 0 { ", from 0" } else { "" };
        if let GovernedLength::OneLess(vertices) = length
            && let Some(first) = first_index(&columns, vertices)
            && are_trees(columns, first, vertices)
        {
            doubts.others.push("these lines are a tree in every sample".to_owned());
            return Some(format!("tree({}{})", self.names[earlier[vertices]], from(first)));
        }
        let mut others = (0..earlier.len()).filter(|count| !length.counts().contains(count));
        let (vertices, first) =
            others.find_map(|count| Some((count, first_index(&columns, count)?)))?;
        let name = &self.names[earlier[vertices]];
        let most_vertices =
            columns[0].by_line().filter_map(|(line, _)| line.value(vertices)).max()?;
        if most_vertices > MAX_VERTICES_PER_EDGE * columns[0].tokens().count() as i64 {
            return None;
        }
        let is_stated_otherwise = |id| {
            self.stated_range(id, "1")[1].as_ref().is_some_and(|hi| !hi.starts_with(name.as_str()))
        };
        let has_statement = self.aligned.iter().any(Option::is_some);
        // Ranges `l r` of an array are never reversed.
        let are_ranges = columns[0]
            .tokens()
            .zip(columns[1].tokens())
            .all(|(l, r)| l.parse::<i64>().ok() <= r.parse().ok())
            && self.columns.all[earlier[vertices]].is_count;
        let is_graph = if has_statement {
            self.statement.says_any(&GRAPH_WORDS) && !ends.into_iter().any(is_stated_otherwise)
        } else {
            !are_ranges
        };
        is_graph.then(|| {
            doubts.others.push(
                "taken for edges; add `simple`, `connected` or `directed` as the statement says"
                    .to_owned(),
            );
            let edges = self.length(length, earlier, CountedThings::Lines, doubts);
            format!("graph({name}, {edges}{})", from(first))
        })
    }

    fn assumed_limit(&self, id: ColumnId) -> Option<String> {
        let column = Some(&self.columns.all[id]).filter(|column| column.is_count)?;
        let limit = self.aligned[id]?.constant_bound(BoundSide::Upper)?;
        let name = &self.names[id];
        if column.is_in_block || column.is_in_list {
            return Some(format!("require sum({name}) <= {}", limit.written()));
        }
        (limit.value()? > ASSUMED_MAX_COUNT)
            .then(|| format!("require {name} <= {ASSUMED_MAX_COUNT:e}"))
    }

    fn sums(&mut self) {
        if !matches!(self.statement_use, StatementUse::All | StatementUse::WithAssumedLimits) {
            return;
        }
        let summed_column = |name: &str| {
            let is_repeated =
                |id: usize| self.columns.all[id].is_in_list || self.columns.all[id].is_in_block;
            let is_named =
                |id: usize| self.aligned[id].is_some_and(|variable| variable.name == name);
            (0..self.names.len())
                .find(|&id| is_repeated(id) && is_named(id) && !self.hidden.contains(&id))
        };
        let mut rules = Vec::new();
        let mut summed = Vec::new();
        for sum in &self.statement.sums {
            let ids: Vec<_> = sum.term.names().into_iter().filter_map(summed_column).collect();
            // Of a list inside a test, the statement may mean the sum in each test.
            let is_unclear = ids
                .iter()
                .any(|&id| self.columns.all[id].is_in_list && self.columns.all[id].is_in_block);
            let term = sum.term.replaced(&|name| {
                Some(StatedFormula::Name(self.names[summed_column(name)?].clone()))
            });
            if let Some(term) = term {
                let doubt = is_unclear
                    .then(|| "move this into the block if it is for each test".to_owned());
                rules.push((
                    format!("require sum({}) <= {}", term.written(), sum.limit.written()),
                    doubt,
                ));
                summed.extend(ids);
            }
        }
        if self.statement_use == StatementUse::WithAssumedLimits {
            let unsummed = (0..self.names.len()).filter(|id| !summed.contains(id));
            let doubt = "assumed, as the largest input would be too large otherwise";
            rules.extend(
                unsummed.filter_map(|id| Some((self.assumed_limit(id)?, Some(doubt.to_owned())))),
            );
        }
        rules.dedup();
        for (rule, doubt) in rules {
            self.write(
                &rule,
                LineDoubts { others: Vec::from_iter(doubt), ..LineDoubts::default() },
            );
        }
    }
}

/// Whether no list of these edges has a cycle. Their ends are vertices, of which the earlier value
/// `vertices` says how many there are.
fn are_trees([starts, ends]: [&Column<'_>; 2], first: i128, vertices: usize) -> bool {
    let mut components = Components::new(0);
    let vertex = |token: &str| (token.parse().unwrap_or(first) - first) as u32;
    starts.by_line().zip(ends.tokens()).all(|((line, start), end)| {
        if line.round == 0 {
            components = Components::new(line.value(vertices).unwrap_or(0) as usize);
        }
        components.join(vertex(start[0]), vertex(end))
    })
}
