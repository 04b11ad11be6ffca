//! Gives each column a name: the statement's where one fits, and else the customary one.

use std::borrow::Cow;

use super::columns::{Column, ColumnId, ColumnPart, Columns, ValueKind};
use super::statement::{BoundSide, ProblemStatement, StatedVariable, UNNAMED};

// How well a variable of the statement suits a column. Tuned on real statements; not critical.
const BOUNDED_SCORE: i32 = 6;
const UNBOUNDED_SCORE: i32 = 2;
const INDEXED_LIST_SCORE: i32 = 1;
const INDEXED_SINGLE_SCORE: i32 = -4;

/// The words that cannot start a line of a spec or stand in an expression as a name.
const RESERVED: [&str; 4] = ["and", "or", "perm", "parents"];

/// For each column, the variable that it is. Both come in the same order, so this is the alignment
/// of two sequences with the best score.
pub(super) fn align<'t>(
    columns: &Columns<'_>,
    statement: &'t ProblemStatement,
) -> Vec<Option<&'t StatedVariable>> {
    let mentions: Vec<_> = statement.mentions.iter().map(|&it| &statement.variables[it]).collect();
    let seen: Vec<_> = columns.all.iter().map(seen_range).collect();
    let score = |column: usize, mention: usize| {
        suitability(&columns.all[column], seen[column], mentions[mention])
    };
    // The best score for the columns from each on, with the mentions from each on.
    let mut best = vec![vec![0; mentions.len() + 1]; columns.all.len() + 1];
    for column in (0..columns.all.len()).rev() {
        for mention in (0..mentions.len()).rev() {
            let paired =
                score(column, mention).map_or(0, |score| score + best[column + 1][mention + 1]);
            best[column][mention] =
                paired.max(best[column + 1][mention]).max(best[column][mention + 1]);
        }
    }
    let mut aligned = vec![None; columns.all.len()];
    let mut column = 0;
    let mut mention = 0;
    while column < aligned.len() && mention < mentions.len() {
        if score(column, mention)
            .is_some_and(|it| it > 0 && it + best[column + 1][mention + 1] == best[column][mention])
        {
            aligned[column] = Some(mentions[mention]);
            column += 1;
            mention += 1;
        } else if best[column][mention + 1] == best[column][mention] {
            mention += 1;
        } else {
            column += 1;
        }
    }
    aligned
}

/// The least and the greatest of a column's numbers, or of the lengths of its texts.
fn seen_range(column: &Column<'_>) -> (f64, f64) {
    let measure = |text: Cow<'_, str>| match column.kind {
        ValueKind::Text | ValueKind::Sentence => text.chars().count() as f64,
        ValueKind::Integer | ValueKind::Real(_) => text.parse().unwrap_or(0.0),
    };
    let measures = column.texts().map(measure);
    measures.fold((f64::INFINITY, f64::NEG_INFINITY), |(lo, hi), it| (lo.min(it), hi.max(it)))
}

/// `None` if the samples contradict the variable's bounds.
fn suitability(
    column: &Column<'_>,
    (least, most): (f64, f64),
    variable: &StatedVariable,
) -> Option<i32> {
    let is_text = matches!(column.kind, ValueKind::Text | ValueKind::Sentence);
    let bound = |side| variable.constant_bound(side)?.value();
    let hi = bound(BoundSide::Upper).unwrap_or(f64::INFINITY);
    let lo = if variable.is_measured && !is_text {
        -hi
    } else {
        bound(BoundSide::Lower).unwrap_or(f64::NEG_INFINITY)
    };
    if least < lo || most > hi || (is_text && variable.is_bounded() && !variable.is_measured) {
        return None;
    }
    let by_index = match (variable.is_indexed, column.is_in_list) {
        (true, true) => INDEXED_LIST_SCORE,
        (true, false) if !is_text && !column.is_in_block => INDEXED_SINGLE_SCORE,
        _ => 0,
    };
    Some(by_index + if variable.is_bounded() { BOUNDED_SCORE } else { UNBOUNDED_SCORE })
}

/// A name for each column. No two are the same.
pub(super) fn names(columns: &Columns<'_>, aligned: &[Option<&StatedVariable>]) -> Vec<String> {
    let mut names = vec![String::new(); aligned.len()];
    for (id, variable) in aligned.iter().enumerate() {
        if let Some(variable) = variable.filter(|it| !it.name.starts_with(UNNAMED)) {
            names[id] = unused(&[&variable.name], &names);
        }
    }
    for id in 0..names.len() {
        if names[id].is_empty() {
            names[id] = unused(customary(columns, id), &names);
        }
    }
    names
}

fn customary(columns: &Columns<'_>, id: ColumnId) -> &'static [&'static str] {
    let column = &columns.all[id];
    let counts_tests = id == 0 && matches!(columns.parts.get(1), Some(ColumnPart::Block(..)));
    match column.kind {
        ValueKind::Text | ValueKind::Sentence => &["s"],
        _ if counts_tests && column.is_count => &["t"],
        _ if column.is_count => &["n", "m", "k", "q"],
        _ if column.array_length().is_some() => &["a", "b", "c", "d"],
        _ if id == 0 && !column.is_in_list => &["n"],
        _ => &["x", "y", "z", "w"],
    }
}

/// The first of `wanted` that is free, or else the first with a number.
fn unused(wanted: &[&str], taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{}{number}", wanted[0]));
    let mut names = wanted.iter().map(|&name| name.to_owned()).chain(numbered);
    names
        .find(|name| !taken.contains(name) && !RESERVED.contains(&name.as_str()))
        .unwrap_or_default()
}
