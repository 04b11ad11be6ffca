//! Layouts: which counts govern which lines. A layout says nothing yet of bounds or names.
//!
//! Each layout has a cost, which grows with the length of its spec. The costs are tuned on real
//! samples, and only their rough sizes matter.

use std::rc::Rc;

/// The tokens of each line that has any.
pub(super) type SampleLines<'s> = Vec<Vec<&'s str>>;

pub(super) type LayoutCost = u32;

const VALUE_COST: LayoutCost = 4;
/// More than two values cost, since any two of them are an array of some count by chance.
const ARRAY_COST: LayoutCost = 9;
/// Added where all rows are equally short, since up to four values are then more likely.
const SHORT_ROWS_COST: LayoutCost = 8;
/// For values on the line of an array, other than its own count just before it.
const BESIDE_ARRAY_COST: LayoutCost = 4;
/// For a place that has numbers in some lines and words in others.
const MIXED_COST: LayoutCost = 6;
const FIXED_LENGTH_COST: LayoutCost = 21;
const UNCOUNTED_COST: LayoutCost = 34;
/// Lines of any length fit everything. The more lines there are, the less likely it is that a layout
/// with counts fits them by chance, so this is added each time their number doubles.
const MANY_UNCOUNTED_COST: LayoutCost = 4;
const FEW_LINES: usize = 32;
const CHOOSE_COST: LayoutCost = 8;
const BRANCH_COST: LayoutCost = 2;

const MAX_VALUES_ON_LINE: usize = 12;
const MAX_BEFORE_ARRAY: usize = 3;
const MAX_AFTER_ARRAY: usize = 2;
const MAX_BRANCHES: usize = 12;

pub(super) fn lines_of(text: &str) -> SampleLines<'_> {
    let tokens = text.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>());
    tokens.filter(|tokens| !tokens.is_empty()).collect()
}

/// A length that follows from single values. Those are numbered in the order they come, and the ones
/// of a block or a row end with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GovernedLength {
    Count(usize),
    OneLess(usize),
    OneMore(usize),
    Twice(usize),
    Product(usize, usize),
}

impl GovernedLength {
    /// All those over this many values, with their costs.
    pub fn all(values: usize) -> impl Iterator<Item = (LayoutCost, Self)> {
        (0..values).flat_map(|count| {
            let single = [
                (0, Self::Count(count)),
                (2, Self::OneLess(count)),
                (5, Self::OneMore(count)),
                (5, Self::Twice(count)),
            ];
            single.into_iter().chain((0..count).map(move |other| (6, Self::Product(other, count))))
        })
    }

    pub fn eval(self, value: impl Fn(usize) -> Option<i64>) -> Option<usize> {
        let count = |index| value(index).filter(|&count| count >= 0);
        let length = match self {
            Self::Count(index) => count(index)?,
            Self::OneLess(index) => count(index)? - 1,
            Self::OneMore(index) => count(index)?.checked_add(1)?,
            Self::Twice(index) => count(index)?.checked_mul(2)?,
            Self::Product(one, other) => count(one)?.checked_mul(count(other)?)?,
        };
        length.try_into().ok()
    }

    pub fn counts(self) -> Vec<usize> {
        match self {
            Self::Count(it) | Self::OneLess(it) | Self::OneMore(it) | Self::Twice(it) => vec![it],
            Self::Product(one, other) => vec![one, other],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArrayLength {
    Governed(GovernedLength),
    Fixed(usize),
    /// Up to the end of the line.
    Any,
}

/// Single values, perhaps with an array among them.
#[derive(Clone, Copy)]
pub(super) struct LineLayout {
    pub before: usize,
    pub array: Option<ArrayLength>,
    pub after: usize,
}

/// The layout of lines that are repeated.
pub(super) enum RowLayout<'s> {
    Same(LineLayout),
    /// That of the rest of the line, for each first token.
    ByFirstToken(Vec<(&'s str, LineLayout)>),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Rounds {
    Governed(GovernedLength),
    UntilEnd,
    /// Up to this line, which is the last of the sample.
    UntilLine(String),
}

#[derive(Clone)]
pub(super) enum LayoutPart {
    Line(LineLayout),
    /// One line in each round. Its layout is worked out from all of them.
    Rows(Rounds),
    /// It holds no other block.
    Block(Rounds, Vec<LayoutPart>),
}

/// A line of a sample, with what was read before it.
#[derive(Clone)]
pub(super) struct SeenLine<'s> {
    pub tokens: &'s [&'s str],
    /// The single values so far, where they are integers.
    pub earlier: Rc<[Option<i64>]>,
    /// For a row: how many come before it in its list.
    pub round: usize,
}

impl<'s> SeenLine<'s> {
    /// A value from before the line, or from its start.
    pub fn value(&self, index: usize) -> Option<i64> {
        match index.checked_sub(self.earlier.len()) {
            None => self.earlier[index],
            Some(own) => self.tokens.get(own)?.parse().ok(),
        }
    }

    pub fn without_first_token(&self) -> Self {
        Self { tokens: &self.tokens[1..], ..self.clone() }
    }
}

impl LineLayout {
    /// How many tokens the line must have. If that is none, it may be missing from the sample.
    pub fn token_count(self, line: &SeenLine<'_>) -> Option<usize> {
        let elements = match self.array {
            None => 0,
            Some(ArrayLength::Governed(length)) => length.eval(|index| line.value(index))?,
            Some(ArrayLength::Fixed(length)) => length,
            Some(ArrayLength::Any) => line.tokens.len().max(1),
        };
        elements.checked_add(self.before + self.after)
    }

    pub fn single_values<'s>(self, tokens: &[&'s str]) -> impl Iterator<Item = &'s str> {
        tokens[..self.before].iter().chain(&tokens[tokens.len() - self.after..]).copied()
    }

    pub fn elements<'t, 's>(self, tokens: &'t [&'s str]) -> &'t [&'s str] {
        &tokens[self.before..tokens.len() - self.after]
    }
}

pub(super) fn is_number(token: &str) -> bool {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    let mut parts = unsigned.splitn(2, '.');
    parts.all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_mixed<'s>(tokens: impl Iterator<Item = &'s str>) -> bool {
    let mut kinds = tokens.map(is_number);
    kinds.next().is_some_and(|first| kinds.any(|kind| kind != first))
}

/// Whether a line must be in the sample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineKind {
    Single,
    Row,
}

/// Every layout that fits all these lines, which come after equally many values.
pub(super) fn line_layouts(
    lines: &[SeenLine<'_>],
    kind: LineKind,
) -> Vec<(LayoutCost, LineLayout)> {
    let Some(first) = lines.first() else { return Vec::new() };
    let mut layouts = Vec::new();
    let length = first.tokens.len();
    let is_same_length = lines.iter().all(|line| line.tokens.len() == length);
    if is_same_length && length <= MAX_VALUES_ON_LINE && (length > 0 || kind == LineKind::Row) {
        let mixed =
            (0..length).filter(|&at| is_mixed(lines.iter().map(|line| line.tokens[at]))).count();
        let cost = VALUE_COST * length as LayoutCost + MIXED_COST * mixed as LayoutCost;
        layouts.push((cost, LineLayout { before: length, array: None, after: 0 }));
    }
    for before in 0..=MAX_BEFORE_ARRAY {
        for after in 0..=MAX_AFTER_ARRAY {
            for (length_cost, governed) in GovernedLength::all(first.earlier.len() + before) {
                let layout =
                    LineLayout { before, array: Some(ArrayLength::Governed(governed)), after };
                if !fits_with_array(layout, lines, kind) {
                    continue;
                }
                let has_own_count =
                    before > 0 && governed.counts() == [first.earlier.len() + before - 1];
                let has_others = after > 0 || (before > 0 && !has_own_count);
                let has_short_rows = kind == LineKind::Row && is_same_length && length <= 4;
                let cost = ARRAY_COST + length_cost + VALUE_COST * (before + after) as LayoutCost;
                let cost = cost + BESIDE_ARRAY_COST * LayoutCost::from(has_others);
                layouts.push((cost + SHORT_ROWS_COST * LayoutCost::from(has_short_rows), layout));
            }
        }
    }
    let whole_line = |length| LineLayout { before: 0, array: Some(length), after: 0 };
    let has_only_numbers = lines.iter().flat_map(|line| line.tokens).all(|token| is_number(token));
    if is_same_length && length > 0 && has_only_numbers {
        layouts.push((FIXED_LENGTH_COST, whole_line(ArrayLength::Fixed(length))));
    }
    if lines.iter().all(|line| !line.tokens.is_empty()) {
        let doublings = (lines.len() / FEW_LINES + 1).ilog2();
        let cost = UNCOUNTED_COST + MANY_UNCOUNTED_COST * doublings;
        layouts.push((cost, whole_line(ArrayLength::Any)));
    }
    layouts
}

fn fits_with_array(layout: LineLayout, lines: &[SeenLine<'_>], kind: LineKind) -> bool {
    let is_present =
        |line: &&SeenLine<'_>| kind == LineKind::Row || layout.token_count(line) != Some(0);
    let present = || lines.iter().filter(is_present);
    let elements = || present().flat_map(|line| layout.elements(line.tokens)).copied();
    present().all(|line| layout.token_count(line) == Some(line.tokens.len()))
        && elements().next().is_some()
        && !is_mixed(elements())
}

fn cheapest_row(rows: &[SeenLine<'_>]) -> Option<(LayoutCost, LineLayout)> {
    line_layouts(rows, LineKind::Row).into_iter().min_by_key(|&(cost, _)| cost)
}

/// The cheapest layout of some rows.
pub(super) fn row_layout<'s>(rows: &[SeenLine<'s>]) -> Option<(LayoutCost, RowLayout<'s>)> {
    let same = cheapest_row(rows).map(|(cost, layout)| (cost, RowLayout::Same(layout)));
    same.into_iter().chain(by_first_token(rows)).min_by_key(|&(cost, _)| cost)
}

/// For kinds of query, which start with a word or a digit.
fn by_first_token<'s>(rows: &[SeenLine<'s>]) -> Option<(LayoutCost, RowLayout<'s>)> {
    let mut kinds: Vec<_> = rows.iter().map(|row| row.tokens[0]).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let are_words = !kinds.iter().any(|kind| is_number(kind));
    let are_digits = kinds.iter().all(|kind| kind.len() == 1 && is_number(kind));
    // With a kind for each row, any lines at all would fit.
    let has_repeats = rows.len() > kinds.len();
    if !(2..=MAX_BRANCHES).contains(&kinds.len()) || !(are_words || are_digits) || !has_repeats {
        return None;
    }
    let mut branches = Vec::new();
    let mut dearest = 0;
    for kind in kinds {
        let (cost, layout) = cheapest_row(&rows_of_kind(rows, kind))?;
        dearest = dearest.max(cost);
        branches.push((kind, layout));
    }
    Some((
        CHOOSE_COST + BRANCH_COST * branches.len() as LayoutCost + dearest,
        RowLayout::ByFirstToken(branches),
    ))
}

/// The rest of each row that starts with `kind`.
pub(super) fn rows_of_kind<'s>(rows: &[SeenLine<'s>], kind: &str) -> Vec<SeenLine<'s>> {
    rows.iter().filter(|row| row.tokens[0] == kind).map(SeenLine::without_first_token).collect()
}

/// Reads one sample by a layout. Each method returns `None` where the sample does not fit.
#[derive(Clone)]
pub(super) struct LayoutReader<'s> {
    lines: &'s [Vec<&'s str>],
    /// How many lines have been read.
    pub at: usize,
    pub values: Rc<[Option<i64>]>,
}

impl<'s> LayoutReader<'s> {
    pub fn new(lines: &'s SampleLines<'s>) -> Self {
        Self { lines, at: 0, values: Rc::new([]) }
    }

    pub fn lines_left(&self) -> usize {
        self.lines.len() - self.at
    }

    pub fn is_at_end(&self) -> bool {
        self.lines_left() == 0
    }

    pub fn last_line(&self) -> Option<String> {
        Some(self.lines.last()?.join(" "))
    }

    /// It has no tokens at the end of the sample.
    pub fn next_line(&self) -> SeenLine<'s> {
        let tokens = self.lines.get(self.at).map_or(&[][..], Vec::as_slice);
        SeenLine { tokens, earlier: self.values.clone(), round: 0 }
    }

    pub fn line(&mut self, layout: LineLayout) -> Option<SeenLine<'s>> {
        let line = self.next_line();
        if layout.token_count(&line)? == 0 {
            return Some(SeenLine { tokens: &[], ..line });
        }
        (layout.token_count(&line)? == line.tokens.len()).then_some(())?;
        let values = layout.single_values(line.tokens).map(|token| token.parse().ok());
        self.values = self.values.iter().copied().chain(values).collect();
        self.at += 1;
        Some(line)
    }

    /// Whether another round follows, after `done` of them. It reads a closing line.
    pub fn has_round(&mut self, rounds: &Rounds, done: usize) -> Option<bool> {
        let has_round = match rounds {
            Rounds::Governed(length) => done < length.eval(|index| self.values[index])?,
            Rounds::UntilEnd => !self.is_at_end(),
            Rounds::UntilLine(closing) => {
                let is_closed = self.lines.get(self.at)?.join(" ") == *closing;
                self.at += usize::from(is_closed);
                !is_closed
            }
        };
        // Each round has a line, so a count that is far too large ends here.
        (!has_round || !self.is_at_end()).then_some(has_round)
    }

    pub fn rows(&mut self, rounds: &Rounds, rows: &mut Vec<SeenLine<'s>>) -> Option<()> {
        let mut round = 0;
        while self.has_round(rounds, round)? {
            rows.push(SeenLine { round, ..self.next_line() });
            self.at += 1;
            round += 1;
        }
        Some(())
    }

    /// Adds the lines of each part to `seen`, which has a list for each part that is no block.
    pub fn parts(
        &mut self,
        parts: &[LayoutPart],
        mut seen: &mut [Vec<SeenLine<'s>>],
    ) -> Option<()> {
        for part in parts {
            let own = seen.split_off_mut(..line_parts(std::slice::from_ref(part)))?;
            match part {
                LayoutPart::Line(layout) => own[0].push(self.line(*layout)?),
                LayoutPart::Rows(rounds) => self.rows(rounds, &mut own[0])?,
                LayoutPart::Block(rounds, body) => {
                    let mut round = 0;
                    while self.has_round(rounds, round)? {
                        let before = self.clone();
                        self.parts(body, own)?;
                        (self.at > before.at).then_some(())?;
                        self.values = before.values;
                        round += 1;
                    }
                }
            }
        }
        Some(())
    }
}

/// How many of the parts, and of those in their blocks, are no blocks.
pub(super) fn line_parts(parts: &[LayoutPart]) -> usize {
    let count =
        |part: &LayoutPart| if let LayoutPart::Block(_, body) = part { body.len() } else { 1 };
    parts.iter().map(count).sum()
}
