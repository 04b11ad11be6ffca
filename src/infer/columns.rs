//! The places of a layout, each with the values that the samples have there. A column becomes one
//! name of the spec.

use std::borrow::Cow;
use std::rc::Rc;

use super::layout::{
    ArrayLength, GovernedLength, LayoutPart, LayoutReader, LineLayout, Rounds, RowLayout,
    SampleLines, SeenLine, is_number, line_parts, row_layout, rows_of_kind,
};
use crate::input::{Decimal, Notation};

pub(super) type ColumnId = usize;

/// A shorter string of digits that is as long as some count is more likely a number.
const MIN_DIGIT_STRING: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueKind {
    Integer,
    /// With the most digits that one has after its point.
    Real(usize),
    Text,
    /// The rest of a line, spaces included.
    Sentence,
}

pub(super) struct Column<'s> {
    lines: Rc<[SeenLine<'s>]>,
    layout: LineLayout,
    /// Its index among the single values of its line, or `None` for the array.
    index: Option<usize>,
    /// The columns of the single values before it, by the numbers that layouts give those.
    pub earlier: Vec<ColumnId>,
    /// Whether it is an array, or in a row.
    pub is_in_list: bool,
    pub is_in_block: bool,
    /// Whether the length of something follows from it.
    pub is_count: bool,
    pub kind: ValueKind,
    /// For a text: what the length of each follows from, if anything.
    pub text_length: Option<GovernedLength>,
}

impl<'s> Column<'s> {
    pub fn array_length(&self) -> Option<ArrayLength> {
        self.layout.array.filter(|_| self.index.is_none() && self.kind != ValueKind::Sentence)
    }

    /// Each line that has the column, with the column's tokens in it.
    pub fn by_line(&self) -> impl Iterator<Item = (&SeenLine<'s>, &'s [&'s str])> {
        self.lines.iter().map(|line| {
            let LineLayout { before, after, .. } = self.layout;
            let at = match self.index {
                None => return (line, self.layout.elements(line.tokens)),
                Some(index) if index < before => index,
                Some(index) => line.tokens.len() - after + index - before,
            };
            (line, &line.tokens[at..=at])
        })
    }

    pub fn tokens(&self) -> impl Iterator<Item = &'s str> {
        self.by_line().flat_map(|(_, tokens)| tokens).copied()
    }

    /// Its values as texts. Those of a sentence are whole lines.
    pub fn texts(&self) -> Box<dyn Iterator<Item = Cow<'s, str>> + '_> {
        match self.kind {
            ValueKind::Sentence => {
                Box::new(self.by_line().map(|(_, tokens)| tokens.join(" ").into()))
            }
            _ => Box::new(self.tokens().map(Cow::Borrowed)),
        }
    }

    /// How many of the [`earlier`](Self::earlier) values a [`SeenLine`] can tell.
    pub fn known_values(&self) -> usize {
        let outside = self.lines.first().map_or(0, |line| line.earlier.len());
        self.earlier.len().min(outside + self.layout.before)
    }

    fn find_text_length(&self) -> Option<GovernedLength> {
        let fits = |length: GovernedLength| {
            self.by_line().all(|(line, tokens)| {
                let wanted = length.eval(|index| line.value(index));
                tokens.iter().all(|token| wanted == Some(token.chars().count()))
            })
        };
        let has_several_letters = self.tokens().any(|token| token.chars().count() > 1);
        let lengths = GovernedLength::all(self.known_values())
            .filter(|&(_, length)| has_several_letters && fits(length));
        // Of a grid's two counts, the later one is its width.
        lengths
            .min_by_key(|&(cost, length)| (cost, std::cmp::Reverse(length.counts())))
            .map(|(_, length)| length)
    }

    fn find_kind(&self) -> ValueKind {
        let is_integer = |token: &str| {
            let digits = token.strip_prefix('-').unwrap_or(token);
            Decimal.parse(token.as_bytes()).is_some()
                || (!digits.starts_with('0') && !token.contains('.'))
        };
        let is_digit_string =
            self.text_length.is_some() && self.tokens().any(|it| it.len() >= MIN_DIGIT_STRING);
        let decimals = self.tokens().filter_map(|token| Some(token.split_once('.')?.1.len())).max();
        if !self.tokens().all(is_number) {
            let is_rest_of_line = self.layout.array == Some(ArrayLength::Any);
            if is_rest_of_line { ValueKind::Sentence } else { ValueKind::Text }
        } else if let Some(decimals) = decimals {
            ValueKind::Real(decimals)
        } else if is_digit_string || !self.tokens().all(is_integer) {
            ValueKind::Text
        } else {
            ValueKind::Integer
        }
    }
}

/// How often something is repeated, with the columns that the numbers in that stand for.
pub(super) struct Repetition {
    pub rounds: Rounds,
    pub earlier: Vec<ColumnId>,
    /// No sample has more rounds than this.
    pub most: usize,
}

/// A layout with columns in its places.
pub(super) enum ColumnPart<'s> {
    Line(Vec<ColumnId>),
    Rows(Repetition, Vec<ColumnId>),
    Queries(Repetition, Vec<(&'s str, Vec<ColumnId>)>),
    Block(Repetition, Vec<ColumnPart<'s>>),
}

pub(super) struct Columns<'s> {
    /// In the order of the input.
    pub all: Vec<Column<'s>>,
    pub parts: Vec<ColumnPart<'s>>,
}

impl<'s> Columns<'s> {
    /// `None` if some sample does not fit the layout.
    pub fn new(parts: &[LayoutPart], samples: &'s [SampleLines<'s>]) -> Option<Self> {
        let mut seen = vec![Vec::new(); line_parts(parts)];
        let mut most_rounds = 0;
        for lines in samples {
            let mut reader = LayoutReader::new(lines);
            reader.parts(parts, &mut seen)?;
            reader.is_at_end().then_some(())?;
            most_rounds = most_rounds.max(lines.len());
        }
        let mut builder = ColumnBuilder {
            all: Vec::new(),
            seen: seen.into_iter(),
            is_in_block: false,
            most_rounds,
        };
        let parts = builder.parts(parts, Vec::new())?;
        Some(Self { all: builder.all, parts })
    }

    /// Whether nothing is known but that there are lines with tokens.
    pub fn has_no_structure(&self) -> bool {
        let has_any_length = |column: &Column<'_>| column.layout.array == Some(ArrayLength::Any);
        matches!(self.parts[..], [ColumnPart::Rows(Repetition { rounds: Rounds::UntilEnd, .. }, _)])
            && self.all.iter().all(has_any_length)
    }
}

struct ColumnBuilder<'s> {
    all: Vec<Column<'s>>,
    /// The lines of each part that is still to come.
    seen: std::vec::IntoIter<Vec<SeenLine<'s>>>,
    is_in_block: bool,
    /// The most lines that a sample has.
    most_rounds: usize,
}

impl<'s> ColumnBuilder<'s> {
    fn parts(
        &mut self,
        parts: &[LayoutPart],
        mut earlier: Vec<ColumnId>,
    ) -> Option<Vec<ColumnPart<'s>>> {
        let mut built = Vec::new();
        for part in parts {
            built.push(match part {
                LayoutPart::Line(layout) => {
                    let lines = self.seen.next()?;
                    ColumnPart::Line(self.line(*layout, lines, &mut earlier, false))
                }
                LayoutPart::Rows(rounds) => self.rows(rounds, &earlier)?,
                LayoutPart::Block(rounds, body) => {
                    let repetition = self.repetition(rounds, &earlier, self.most_rounds);
                    self.is_in_block = true;
                    let body = self.parts(body, earlier.clone())?;
                    self.is_in_block = false;
                    ColumnPart::Block(repetition, body)
                }
            });
        }
        Some(built)
    }

    fn repetition(&mut self, rounds: &Rounds, earlier: &[ColumnId], most: usize) -> Repetition {
        if let Rounds::Governed(length) = rounds {
            self.mark_counts(*length, earlier);
        }
        Repetition { rounds: rounds.clone(), earlier: earlier.to_vec(), most }
    }

    fn mark_counts(&mut self, length: GovernedLength, earlier: &[ColumnId]) {
        for count in length.counts() {
            self.all[earlier[count]].is_count = true;
        }
    }

    fn rows(&mut self, rounds: &Rounds, earlier: &[ColumnId]) -> Option<ColumnPart<'s>> {
        let rows = self.seen.next()?;
        let most = rows.iter().map(|row| row.round + 1).max().unwrap_or(0);
        let repetition = self.repetition(rounds, earlier, most);
        if rows.is_empty() {
            return Some(ColumnPart::Rows(repetition, Vec::new()));
        }
        Some(match row_layout(&rows)?.1 {
            RowLayout::Same(layout) => {
                ColumnPart::Rows(repetition, self.line(layout, rows, &mut earlier.to_vec(), true))
            }
            RowLayout::ByFirstToken(branches) => {
                let branch = |(kind, layout)| {
                    (
                        kind,
                        self.line(layout, rows_of_kind(&rows, kind), &mut earlier.to_vec(), true),
                    )
                };
                ColumnPart::Queries(repetition, branches.into_iter().map(branch).collect())
            }
        })
    }

    /// Adds its single values to `earlier`.
    fn line(
        &mut self,
        layout: LineLayout,
        lines: Vec<SeenLine<'s>>,
        earlier: &mut Vec<ColumnId>,
        is_row: bool,
    ) -> Vec<ColumnId> {
        let lines = Rc::<[_]>::from(lines);
        let before = (0..layout.before).map(Some);
        let after = (layout.before..layout.before + layout.after).map(Some);
        let first = self.all.len();
        for index in before.chain(layout.array.map(|_| None)).chain(after) {
            let mut column = Column {
                lines: lines.clone(),
                layout,
                index,
                earlier: earlier.clone(),
                is_in_list: is_row || index.is_none(),
                is_in_block: self.is_in_block,
                is_count: false,
                kind: ValueKind::Text,
                text_length: None,
            };
            column.text_length = column.find_text_length();
            column.kind = column.find_kind();
            column.text_length.take_if(|_| column.kind != ValueKind::Text);
            if let Some(ArrayLength::Governed(length)) = column.array_length() {
                self.mark_counts(length, earlier);
            }
            if let Some(length) = column.text_length {
                self.mark_counts(length, earlier);
            }
            earlier.extend(index.map(|_| self.all.len()));
            self.all.push(column);
        }
        (first..self.all.len()).collect()
    }
}
