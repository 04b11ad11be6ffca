//! An [`Outcome`] as the fields of a message from a child process. They come in pairs, each a name
//! and a value, and hold all that Rust code or a built-in problem's oracle can put in an outcome.

use std::sync::Mutex;

use crate::evaluation::{
    BriefAnswer, Exhibit, ExhibitKind, Failure, Judgement, Measure, Outcome, Signature, Verdict,
};
use crate::sync::lock;

pub(super) fn write(outcome: &Outcome) -> Vec<Vec<u8>> {
    let mut fields = Vec::new();
    let mut add = |name: &str, value: &[u8]| fields.extend([name.into(), value.to_vec()]);
    match &outcome.judgement {
        Judgement::Undecided => {}
        Judgement::Right(None) => add("right", b""),
        Judgement::Right(Some(Measure { value, limit, unit })) => {
            add("measured", format!("{value} {limit} {unit}").as_bytes());
        }
        Judgement::Wrong(failure) => write_failure(failure, &mut add),
    }
    if let Some(answer) = outcome.answer.as_ref().and_then(BriefAnswer::text) {
        add("answer", answer);
    }
    fields
}

fn write_failure(failure: &Failure, add: &mut impl FnMut(&str, &[u8])) {
    add("wrong", failure.message.as_bytes());
    if let Signature::Panic(place) = &failure.signature {
        add("panicked at", place.as_bytes());
    }
    if let Some(expected) = &failure.expected {
        add("expected", expected);
    }
    if let Some(actual) = &failure.actual {
        add("actual", actual);
    }
    if let Some((in_expected, in_actual)) = failure.difference {
        add("difference", format!("{in_expected} {in_actual}").as_bytes());
    }
    for exhibit in &failure.exhibits {
        add(exhibit.kind.title(), &exhibit.text);
    }
}

/// `None` if these are not fields that [`write`] gives.
pub(super) fn read(fields: &[&[u8]]) -> Option<Outcome> {
    let mut outcome = Outcome::undecided();
    for &[name, value] in fields.as_chunks().0 {
        match str::from_utf8(name).ok()? {
            "right" => outcome = Outcome::pass(),
            "measured" => outcome = Outcome::pass_with(read_measure(str::from_utf8(value).ok()?)?),
            "wrong" => outcome = Outcome::fail(str::from_utf8(value).ok()?),
            "answer" => outcome.answer = Some(BriefAnswer::of_output(value)),
            name => read_evidence(outcome.failure_mut()?, name, value)?,
        }
    }
    Some(outcome)
}

fn read_measure(text: &str) -> Option<Measure> {
    let (value, rest) = text.split_once(' ')?;
    let (limit, unit) = rest.split_once(' ')?;
    Some(Measure { value: value.parse().ok()?, limit: limit.parse().ok()?, unit: interned(unit) })
}

fn read_evidence(failure: &mut Failure, name: &str, value: &[u8]) -> Option<()> {
    match name {
        "panicked at" => {
            failure.verdict = Verdict::RuntimeError;
            failure.signature = Signature::Panic(String::from_utf8_lossy(value).into_owned());
        }
        "expected" => failure.expected = Some(value.to_vec()),
        "actual" => failure.actual = Some(value.to_vec()),
        "difference" => {
            let (in_expected, in_actual) = str::from_utf8(value).ok()?.split_once(' ')?;
            failure.difference = Some((in_expected.parse().ok()?, in_actual.parse().ok()?));
        }
        title => failure.exhibits.push(Exhibit { kind: kind_titled(title), text: value.to_vec() }),
    }
    Some(())
}

fn kind_titled(title: &str) -> ExhibitKind {
    let fixed = [ExhibitKind::Stderr, ExhibitKind::Dialogue, ExhibitKind::Value, ExhibitKind::Diff];
    let found = fixed.into_iter().find(|kind| kind.title() == title);
    found.unwrap_or_else(|| ExhibitKind::Picture(interned(title)))
}

/// Units and captions are literals in this executable, so only a few are ever leaked.
fn interned(text: &str) -> &'static str {
    static KNOWN: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut known = lock(&KNOWN);
    if let Some(found) = known.iter().find(|&&known| known == text) {
        return found;
    }
    let leaked: &str = String::from(text).leak();
    known.push(leaked);
    leaked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_outcome_reads_back_whole() {
        let with_evidence = Failure {
            expected: Some(b"1 2\n".to_vec()),
            actual: Some(Vec::new()),
            difference: Some((2, 0)),
            ..Failure::wrong_answer("too short")
        };
        let panic = Failure {
            signature: Signature::Panic("src/lib.rs:3:5".to_owned()),
            ..Failure::new(Verdict::RuntimeError, "panicked")
        };
        for outcome in [
            Outcome::undecided(),
            Outcome::pass(),
            Outcome::compare(&7, &7),
            Outcome::compare(&vec![1; 99], &vec![2; 99]),
            Outcome::pass_with(Measure { value: 7, limit: 20, unit: "long moves" }),
            with_evidence.with_exhibit(ExhibitKind::Picture("the board"), "1 2").into(),
            panic.into(),
        ] {
            let fields = write(&outcome);
            let again = read(&fields.iter().map(Vec::as_slice).collect::<Vec<_>>());
            assert_eq!(format!("{again:?}"), format!("{:?}", Some(outcome)));
        }
    }
}
