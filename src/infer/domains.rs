//! What the values of one column may be: the part of a declaration after its colon.

use std::collections::BTreeSet;

use super::columns::{Column, ColumnId, ValueKind};
use super::statement::{BoundSide, CountedThings, StatedBound, StatedFormula, StatedVariable};
use super::write::{SpecWriter, StatementUse};
use crate::input::spec::compare_integers;

// How much it takes before a pattern in the samples is believed. Tuned by hand and not critical.
const MIN_PERMUTATION: usize = 4;
const MIN_INDICES: usize = 6;
const MIN_ORDERED: usize = 5;
const MAX_TOKENS: usize = 4;
const MIN_LETTERS_OF_CLASS: usize = 5;

/// Each class of letters, with the words by which a statement names it.
const LETTER_CLASSES: [(char, char, &[&str]); 3] = [
    ('a', 'z', &["lowercase", "lower-case", "lower case", "小写"]),
    ('A', 'Z', &["uppercase", "upper-case", "upper case", "大写"]),
    ('0', '9', &["digits", "数字"]),
];

/// What a user is asked to check on one line.
#[derive(Default)]
pub(super) struct LineDoubts {
    /// The names whose bounds are only those of the samples.
    pub seen_bounds: Vec<String>,
    pub others: Vec<String>,
}

impl SpecWriter<'_, '_> {
    pub fn domain(&self, id: ColumnId, doubts: &mut LineDoubts) -> String {
        match self.columns.all[id].kind {
            ValueKind::Integer => self.integers(id, doubts),
            ValueKind::Real(decimals) => self.reals(id, decimals, doubts),
            ValueKind::Text | ValueKind::Sentence => self.texts(id, doubts),
        }
    }

    fn integers(&self, id: ColumnId, doubts: &mut LineDoubts) -> String {
        let column = &self.columns.all[id];
        let name = &self.names[id];
        let stated = self.stated_range(id, "1");
        let is_said = self.statement.says_any(&["permutation", "排列"]);
        if let Some(first) = permutation_start(column, is_said)
            && (is_said || stated[1].is_none())
        {
            doubts.others.push(format!("{name} is a permutation in every sample"));
            return if first == 1 { "perm".to_owned() } else { "perm from 0".to_owned() };
        }
        if let Some(order) = order_of(column) {
            doubts.others.push(format!("add `{order}` if {name} always is"));
        }
        if let [Some(lo), Some(hi)] = stated {
            return format!("{lo}..{hi}");
        }
        let [lo, hi] = match self.index_range(id) {
            Some(range) => {
                doubts.others.push(format!("{name} looks like an index"));
                range
            }
            None => {
                doubts.seen_bounds.push(name.clone());
                let tokens = || column.tokens();
                let by_value = |a: &&str, b: &&str| compare_integers(a, b);
                [tokens().min_by(by_value), tokens().max_by(by_value)]
                    .map(|it| it.unwrap_or("0").to_owned())
            }
        };
        let [stated_lo, stated_hi] = stated;
        format!("{}..{}", stated_lo.unwrap_or(lo), stated_hi.unwrap_or(hi))
    }

    /// `1..n` or `0..n-1`, for a column that stays within that and reaches its end.
    fn index_range(&self, id: ColumnId) -> Option<[String; 2]> {
        let column = &self.columns.all[id];
        if !column.is_in_list || column.is_count || column.tokens().count() < MIN_INDICES {
            return None;
        }
        let mut counts =
            (0..column.known_values()).filter(|&it| self.columns.all[column.earlier[it]].is_count);
        let (count, first) =
            counts.find_map(|count| Some((count, first_index(&[column], count)?)))?;
        let name = &self.names[column.earlier[count]];
        Some(if first == 1 {
            ["1".to_owned(), name.clone()]
        } else {
            ["0".to_owned(), format!("{name}-1")]
        })
    }

    fn reals(&self, id: ColumnId, decimals: usize, doubts: &mut LineDoubts) -> String {
        let column = &self.columns.all[id];
        let name = &self.names[id];
        let [lo, hi] = self.stated_range(id, &format!("0.{:0>decimals$}", 1));
        if lo.is_none() || hi.is_none() {
            doubts.seen_bounds.push(name.clone());
        }
        doubts.others.push(format!("the digits of {name} after the point"));
        let value = |token: &str| token.parse().unwrap_or(0.0);
        let by_value = |a: &&str, b: &&str| f64::total_cmp(&value(a), &value(b));
        let lo = lo.as_deref().or(column.tokens().min_by(by_value)).unwrap_or("0");
        let hi = hi.as_deref().or(column.tokens().max_by(by_value)).unwrap_or("0");
        let is_fixed = column
            .tokens()
            .all(|it| it.split_once('.').is_some_and(|(_, it)| it.len() == decimals));
        format!("real({lo}, {hi}, {decimals}{})", if is_fixed { ", fixed" } else { "" })
    }

    fn texts(&self, id: ColumnId, doubts: &mut LineDoubts) -> String {
        let column = &self.columns.all[id];
        let name = &self.names[id];
        let texts: Vec<_> = column.texts().collect();
        let different: BTreeSet<_> = texts.iter().collect();
        let stated = self.stated_range(id, "1");
        let are_repeated = different.len() <= MAX_TOKENS && texts.len() >= 2 * different.len();
        if are_repeated
            && column.kind == ValueKind::Text
            && column.text_length.is_none()
            && stated[1].is_none()
        {
            doubts.others.push(format!("{name} may have other tokens"));
            return different.into_iter().map(|it| in_quotes(it)).collect::<Vec<_>>().join(" | ");
        }
        let length = match (column.text_length, stated) {
            (Some(length), _) => {
                self.length(length, &column.earlier, CountedThings::Values, doubts)
            }
            (None, [lo, Some(hi)]) => format!("{}..{hi}", lo.as_deref().unwrap_or("1")),
            (None, _) => {
                doubts.seen_bounds.push(format!("len({name})"));
                let lengths = || texts.iter().map(|text| text.chars().count());
                format!("{}..{}", lengths().min().unwrap_or(1), lengths().max().unwrap_or(1))
            }
        };
        format!("string({length}, {})", self.alphabet(id, doubts))
    }

    /// In quotes.
    pub fn alphabet(&self, id: ColumnId, doubts: &mut LineDoubts) -> String {
        let column = &self.columns.all[id];
        let mut letters = BTreeSet::new();
        column.texts().for_each(|text| letters.extend(text.chars()));
        let mut alphabet = String::new();
        let mut is_guess = false;
        for (first, last, words) in LETTER_CLASSES {
            let seen = letters.range(first..=last).count();
            let is_said = seen > 0 && self.statement.says_any(words);
            if is_said || seen >= MIN_LETTERS_OF_CLASS {
                alphabet.extend([first, '-', last]);
                letters.retain(|letter| !(first..=last).contains(letter));
                is_guess |= !is_said;
            }
        }
        if is_guess || !letters.is_empty() {
            doubts.others.push(format!("the letters of {}", self.names[id]));
        }
        // A `-` anywhere but last would make a range.
        let has_dash = letters.remove(&'-');
        alphabet.extend(letters.into_iter().chain(has_dash.then_some('-')));
        in_quotes(&alphabet)
    }

    /// The bounds that the statement gives a column. `unit` is the least difference of two values.
    pub fn stated_range(&self, id: ColumnId, unit: &str) -> [Option<String>; 2] {
        let Some(variable) = self.aligned[id] else { return [None, None] };
        let hi = self.stated_bound(id, variable, BoundSide::Upper, unit);
        let is_number =
            matches!(self.columns.all[id].kind, ValueKind::Integer | ValueKind::Real(_));
        if variable.is_measured && is_number {
            let negated = |hi: &String| {
                if hi.contains(['+', '-']) { format!("-({hi})") } else { format!("-{hi}") }
            };
            return [hi.as_ref().map(negated), hi];
        }
        [self.stated_bound(id, variable, BoundSide::Lower, unit), hi]
    }

    fn stated_bound(
        &self,
        id: ColumnId,
        variable: &StatedVariable,
        side: BoundSide,
        unit: &str,
    ) -> Option<String> {
        let inclusive = |bound: &StatedBound, formula| {
            if bound.is_strict { moved_inwards(formula, side, unit) } else { formula }
        };
        let earlier_name = |name: &str| {
            let earlier = &self.columns.all[id].earlier;
            let is_named =
                |&&it: &&ColumnId| self.aligned[it].is_some_and(|variable| variable.name == name);
            let found = earlier
                .iter()
                .rfind(is_named)
                .filter(|_| self.statement_use != StatementUse::Constants);
            found
                .filter(|it| !self.hidden.contains(it))
                .map(|&it| StatedFormula::Name(self.names[it].clone()))
        };
        // Each chain gives its nearest term that can be written here.
        let mut relative = Vec::new();
        let mut constants = Vec::new();
        for chain in variable.bounds(side) {
            let nearest = chain
                .iter()
                .find_map(|bound| Some(inclusive(bound, bound.formula.replaced(&earlier_name)?)));
            match nearest {
                Some(formula) if formula.value().is_some() => constants.push(formula),
                Some(formula) if !relative.contains(&formula) => relative.push(formula),
                _ => {}
            }
        }
        let sign = if side == BoundSide::Lower { -1.0 } else { 1.0 };
        let looseness = |formula: &StatedFormula| sign * formula.value().unwrap_or_default();
        let loosest = constants.into_iter().max_by(|a, b| looseness(a).total_cmp(&looseness(b)));
        let bounds: Vec<_> = relative.iter().chain(&loosest).map(StatedFormula::written).collect();
        match (&bounds[..], side) {
            ([], _) => variable.constant_bound(side).map(StatedFormula::written),
            ([only], _) => Some(only.clone()),
            (_, BoundSide::Lower) => Some(format!("max({})", bounds.join(", "))),
            (_, BoundSide::Upper) => Some(format!("min({})", bounds.join(", "))),
        }
    }
}

/// The inclusive bound that a strict one comes to.
fn moved_inwards(bound: StatedFormula, side: BoundSide, unit: &str) -> StatedFormula {
    let (operator, step) = if side == BoundSide::Lower { ('+', 1) } else { ('-', -1) };
    match &bound {
        StatedFormula::Number(digits)
            if unit == "1"
                && let Ok(number) = digits.parse::<i64>() =>
        {
            StatedFormula::Number((i128::from(number) + step).to_string())
        }
        StatedFormula::Number(digits) if digits == "0" && side == BoundSide::Lower => {
            StatedFormula::Number(unit.to_owned())
        }
        _ => StatedFormula::binary(operator, bound, StatedFormula::Number(unit.to_owned())),
    }
}

pub(super) fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn integers_of(tokens: &[&str]) -> Vec<i128> {
    tokens.iter().filter_map(|token| token.parse().ok()).collect()
}

/// 1 or 0, if the columns' values could be indices from there among as many things as the earlier
/// value `count` says, and one is the last.
pub(super) fn first_index(columns: &[&Column<'_>], count: usize) -> Option<i128> {
    let pairs = || {
        let lines = columns.iter().flat_map(|column| column.by_line());
        lines.flat_map(|(line, tokens)| {
            let count = i128::from(line.value(count).unwrap_or(0));
            integers_of(tokens).into_iter().map(move |value| (value, count))
        })
    };
    [1, 0].into_iter().find(|&first| {
        pairs().all(|(value, count)| (first..first + count).contains(&value))
            && pairs().any(|(value, count)| value == first + count - 1 && count > 2)
    })
}

/// Where the values start, if the column is an array that is always a permutation.
fn permutation_start(column: &Column<'_>, is_said: bool) -> Option<i128> {
    column.array_length()?;
    let longest = column.by_line().map(|(_, tokens)| tokens.len()).max()?;
    let is_permutation = |first: i128, tokens: &[&str]| {
        let mut values = integers_of(tokens);
        values.sort_unstable();
        values.into_iter().eq((first..).take(tokens.len()))
    };
    let starts =
        [1, 0].into_iter().find(|&first| column.by_line().all(|(_, it)| is_permutation(first, it)));
    // 1 2 3 4 is what a sample has for any array.
    starts.filter(|_| is_said || (longest >= MIN_PERMUTATION && order_of(column).is_none()))
}

/// The options that describe the order of an array in all samples, if that is unlikely by chance.
fn order_of(column: &Column<'_>) -> Option<&'static str> {
    column.array_length()?;
    let arrays = || column.by_line().map(|(_, tokens)| integers_of(tokens));
    let has_enough =
        arrays().any(|values| values.len() >= MIN_ORDERED && values.first() != values.last());
    let orders = [
        ("sorted distinct", i128::lt as fn(&i128, &i128) -> bool),
        ("sorted", i128::le),
        ("descending", i128::ge),
    ];
    let found = orders
        .into_iter()
        .find(|&(_, is_ordered)| arrays().all(|values| values.is_sorted_by(is_ordered)));
    found.filter(|_| has_enough).map(|(options, _)| options)
}
