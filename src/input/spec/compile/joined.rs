//! Checks that the values of one token can be told apart when it is read.

use super::Compiler;
use crate::input::spec::mistake::{Checked, mistake};
use crate::input::spec::plan::{Domain, Field, LineItem};
use crate::input::spec::restrictions::StringForm;
use crate::input::spec::texts::TextExpr;

const HINT: &str = "put a fixed token between them, or give it a `width` or one length";

impl Compiler<'_> {
    pub(super) fn check_joined(&self, items: &[LineItem]) -> Checked<()> {
        for token in items.chunk_by(|_, next| next.joins_previous) {
            if token.len() > 1 || token[0].is_joined {
                self.check_token(token)?;
            }
        }
        Ok(())
    }

    fn check_token(&self, items: &[LineItem]) -> Checked<()> {
        let field_of = |item: &LineItem| &self.plan.fields[item.slot];
        for (at, item) in items.iter().enumerate() {
            let field = field_of(item);
            if let Some(reason) = why_not_joinable(field, item) {
                return mistake(field.span, reason, "give it a token of its own");
            }
            // A value that may be empty lets the one after it follow directly.
            let following = if item.is_joined { items } else { &items[at + 1..] };
            for next in following {
                if may_run_into(field, field_of(next)) {
                    return mistake(
                        field.span,
                        "nothing shows where this value ends and the next starts",
                        HINT,
                    );
                }
                if !self.may_be_empty(next) {
                    break;
                }
            }
        }
        let has_empty_values = |item: &LineItem| {
            matches!(field_of(item).domain, Domain::Letters { .. }) && field_of(item).interval.0 < 1
        };
        if items.iter().all(has_empty_values) {
            return mistake(
                field_of(&items[0]).span,
                "this token may be empty",
                "raise the least length",
            );
        }
        Ok(())
    }
}

fn why_not_joinable(field: &Field, item: &LineItem) -> Option<&'static str> {
    let may_be_negative =
        |bound: &TextExpr| !matches!(bound, TextExpr::Literal(it) if !it.starts_with('-'));
    match (&field.domain, &field.restrictions.string_form) {
        _ if !item.axes.is_empty() && (item.joins_previous || item.joins_next) => {
            Some("an array cannot be joined with `&`")
        }
        _ if item.own_lines => Some("values on lines of their own cannot be joined"),
        _ if item.axes.iter().any(|axis| axis.uncounted.is_some()) => {
            Some("a joined array needs a length")
        }
        (Domain::Letters { alphabet, .. }, _) if alphabet.has_space() => {
            Some("a string that may hold spaces cannot be joined")
        }
        (_, Some(StringForm::Integer { lo, .. })) if may_be_negative(lo) => {
            Some("an integer beyond 64 bits that may be negative cannot be joined")
        }
        _ => None,
    }
}

/// Whether the first letter of `next` could be taken for one more of `field`.
fn may_run_into(field: &Field, next: &Field) -> bool {
    let may_follow = |letter: char| match &next.domain {
        Domain::Words(words) => words.iter().any(|word| word.starts_with(letter)),
        Domain::Letters { alphabet, .. } => alphabet.index(letter).is_some(),
        _ => letter.is_ascii_digit() || (letter == '-' && next.interval.0 < 0),
    };
    match &field.domain {
        Domain::Words(words) => words.iter().any(|longer| {
            let rests = words.iter().filter_map(|shorter| longer.strip_prefix(shorter.as_str()));
            rests.filter_map(|rest| rest.chars().next()).any(may_follow)
        }),
        Domain::Letters { lo, hi, alphabet } => {
            lo != hi && (0..alphabet.len() as u32).any(|index| may_follow(alphabet.letter(index)))
        }
        Domain::Real { .. } => ('0'..='9').chain(['.']).any(may_follow),
        _ => field.digit_count().is_none() && ('0'..='9').any(may_follow),
    }
}
