//! What the loaders of folders with numbered tests have in common.

use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::evaluation::compare::{Comparison, SpacingRule};
use crate::judge::Protocol;
use crate::model::{JudgingRules, ProgramSource, Remarks, Test, ToolCall};
use crate::text::natural_order;
use crate::{corpus, files};

/// It is written beside the tests that `suite` makes.
pub(super) const MANIFEST_FILE: &str = "duipai-suite.json";
pub(super) const FULL_SCORE: f64 = 100.0;
pub(super) const MAX_POINTS: f64 = 1e9;

/// The inputs directly in `folder`, in the order of their numbers.
pub(super) fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let listed = files::list(folder)?;
    let mut inputs: Vec<_> =
        listed.iter().map(|it| files::join(folder, files::name_of(it))).collect();
    inputs.retain(|path| path.is_file() && corpus::is_input(path));
    inputs.sort_by_cached_key(|path| natural_order(&files::name_of(path)));
    Ok(inputs)
}

/// Those of the inputs in `folder` that have an answer. Each is named after its input's file.
pub(super) fn tests_in(
    folder: &Path,
    rules: &JudgingRules,
    remarks: &mut Remarks,
) -> Result<Vec<Test>, Error> {
    let mut tests = Vec::new();
    for input in inputs_in(folder)? {
        let answer = corpus::answer_file(&input);
        if answer.is_none() {
            remarks.add_skipped(&input, "it has no answer file");
            continue;
        }
        tests.push(Test {
            name: files::name_of(&input),
            input,
            answer,
            rules: rules.clone(),
            ..Test::default()
        });
    }
    Ok(tests)
}

pub(super) fn rules_with(spacing: SpacingRule) -> JudgingRules {
    let comparison = Comparison { spacing, ..Comparison::default() };
    JudgingRules { comparison, ..JudgingRules::default() }
}

pub(super) fn tool(path: &Path, protocol: Protocol) -> ToolCall {
    ToolCall { program: ProgramSource::at(path), protocol, arguments: Vec::new() }
}

/// The given scores, with what is left of `total` shared among those that are missing. The shares are
/// whole numbers, and the last ones get the remainder.
pub(super) fn with_shares(scores: &[Option<f64>], total: f64) -> Vec<f64> {
    let mut left = (total - scores.iter().flatten().sum::<f64>()).max(0.0);
    let mut missing = scores.iter().filter(|score| score.is_none()).count() as f64;
    let mut next_share = || {
        let share = if missing > 1.0 { (left / missing).floor() } else { left };
        left -= share;
        missing -= 1.0;
        share
    };
    scores.iter().map(|score| score.unwrap_or_else(&mut next_share)).collect()
}

/// A file may be a test of several subtasks, and each of those tests needs a name of its own.
pub(super) fn unused_name(file: &str, subtask: &str, tests: &[Test]) -> String {
    let is_unused = |name: &String| tests.iter().all(|test| test.name != *name);
    let others = (2..).map(|number| format!("{file} in {subtask} ({number})"));
    let mut names = [file.to_owned(), format!("{file} in {subtask}")].into_iter().chain(others);
    names.find(is_unused).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remainder_goes_to_the_last() {
        assert_eq!(with_shares(&[None; 6], 100.0), [16.0, 16.0, 17.0, 17.0, 17.0, 17.0]);
        assert_eq!(with_shares(&[None, Some(95.0), None], 100.0), [2.0, 95.0, 3.0]);
        assert_eq!(with_shares(&[Some(150.0), None], 100.0), [150.0, 0.0]);
    }
}
