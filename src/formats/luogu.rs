//! Reads test data for Luogu: pairs of files, with an optional `config.yml` and `checker.cpp`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::data_folder::{self, FULL_SCORE, MAX_POINTS, rules_with, tool, with_shares};
use super::package::Package;
use super::package_error::{PackageError, bad_setting};
use super::yaml::{self, YamlNode};
use crate::error::Error;
use crate::evaluation::compare::SpacingRule;
use crate::files;
use crate::judge::Protocol;
use crate::model::{GroupMember, Remarks, ScoreGroup, ScoreRule, Scoring, Suite, Test};
use crate::program::{Languages, Limits};

pub(super) const CONFIG_FILE: &str = "config.yml";
pub(super) const CHECKER_FILE: &str = "checker.cpp";
/// It is compiled with each solution. In a problem that is a dialogue, it is empty.
pub(super) const LIBRARY_FILE: &str = "interactive_lib.cpp";
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Any later subtask is taken to be scored as the last of these is.
const MAX_GUESSED_SUBTASKS: usize = 12;

/// What `config.yml` says of a test, beside its limits.
#[derive(Clone, Copy, Default)]
struct TestScoring {
    score: Option<f64>,
    subtask: u64,
}

/// Without a configuration, it takes a checker and no other program to tell it from plain tests.
pub(super) fn is_package(folder: &Path) -> bool {
    if !data_folder::inputs_in(folder).is_ok_and(|inputs| !inputs.is_empty()) {
        return false;
    }
    if folder.join(CONFIG_FILE).is_file() {
        return true;
    }
    let is_own = |path: &PathBuf| path.ends_with(CHECKER_FILE) || path.ends_with(LIBRARY_FILE);
    let (own, others): (Vec<_>, Vec<_>) =
        files::list(folder).unwrap_or_default().into_iter().partition(is_own);
    let has_no_source = |languages: Languages| others.iter().all(|it| !languages.is_source(it));
    !own.is_empty() && Languages::new(&Default::default()).is_ok_and(has_no_source)
}

pub(super) fn read(root: &Path) -> Result<Package, Error> {
    let [config, checker, library] =
        [CONFIG_FILE, CHECKER_FILE, LIBRARY_FILE].map(|name| files::join(root, name));
    let mut rules = rules_with(SpacingRule::Lines);
    match (checker.is_file(), library.is_file()) {
        (true, true) => rules.interactor = Some(tool(&checker, Protocol::TESTLIB)),
        (true, false) => rules.checkers.push(tool(&checker, Protocol::TESTLIB)),
        (false, _) => {}
    }
    let mut remarks = Remarks::default();
    let mut tests = data_folder::tests_in(root, &rules, &mut remarks)?;
    if tests.is_empty() {
        return Err(PackageError::NoTest(root.to_owned()).into());
    }
    let mut scorings = vec![TestScoring::default(); tests.len()];
    yaml::read(&config, |file, settings| {
        let has_file = |test: &Test| {
            test.name == file || test.answer.as_ref().is_some_and(|it| it.ends_with(file))
        };
        let at = tests.iter().position(has_file).ok_or("there is no such test")?;
        settings.each(|key, value| set(&mut tests[at], &mut scorings[at], key, value))
    })?;

    if scorings.iter().any(|it| it.score.is_some()) {
        for (test, _) in tests.iter().zip(&scorings).filter(|(_, it)| it.score.is_none()) {
            let assumed = format!("{} has no score, so it shares what is left of 100", test.name);
            remarks.add_assumption(&config, assumed);
        }
    }
    let scoring =
        scoring_of(&tests, &scorings, &config, &mut remarks).map_err(bad_setting(&config))?;
    let suite = Suite { scoring: Some(scoring), ..Suite::new("Luogu", tests, remarks) };
    let mut package = Package::new(suite, Limits { time: DEFAULT_TIME, ..Limits::default() });
    if library.metadata().is_ok_and(|file| file.len() > 0) {
        package.includes.add_file(Some("cpp"), library);
    }
    Ok(package)
}

fn set(
    test: &mut Test,
    scoring: &mut TestScoring,
    key: &str,
    value: &YamlNode,
) -> Result<(), String> {
    match key {
        "timeLimit" => {
            test.time_limit = Some(Duration::from_millis(value.number(1.0, 1e8)? as u64))
        }
        "memoryLimit" => test.memory_limit = Some((value.number(1.0, 1e9)? as u64) << 10),
        "score" => scoring.score = Some(value.number(0.0, MAX_POINTS)?),
        "subtaskId" => scoring.subtask = value.number(0.0, 1e6)? as u64,
        "isPretest" => {}
        _ => return Err("there is no such key".into()),
    }
    Ok(())
}

/// The names and the scores of a subtask's tests.
type ScoredTests<'a> = Vec<(&'a str, f64)>;

fn scoring_of(
    tests: &[Test],
    scorings: &[TestScoring],
    config: &Path,
    remarks: &mut Remarks,
) -> Result<Scoring, String> {
    let scores = with_shares(&Vec::from_iter(scorings.iter().map(|it| it.score)), FULL_SCORE);
    let mut subtasks = BTreeMap::<u64, ScoredTests>::new();
    for ((test, scoring), &score) in tests.iter().zip(scorings).zip(&scores) {
        subtasks.entry(scoring.subtask).or_default().push((&test.name, score));
    }
    let (ids, subtasks): (Vec<_>, Vec<_>) = subtasks.into_iter().unzip();
    let rules = guess_rules(&subtasks);
    if rules != [ScoreRule::Sum] {
        let word = |rule: &ScoreRule| if *rule == ScoreRule::Min { "least" } else { "sum" };
        let words = Vec::from_iter(rules.iter().map(word)).join(", ");
        let total = total_worth(&subtasks, &rules);
        let assumed = format!(
            "it cannot say how a subtask is scored; {words} is taken, which makes {total} points"
        );
        remarks.add_assumption(config, assumed);
    }
    let groups = ids.iter().zip(&subtasks).zip(rules).map(|((id, tests), rule)| {
        let members = tests.iter().map(|&(name, score)| GroupMember::test(name, score));
        ScoreGroup::subtask(&id.to_string(), worth(tests, rule), rule, members.collect())
    });
    Ok(Scoring { rounds_down: true, ..Scoring::of_subtasks(groups.collect())? })
}

/// How a subtask combines its tests is chosen on the site, and is in no file. Each is taken to be the
/// sum or the least of them, so that the whole is worth 100. If no choice does that, all are summed.
fn guess_rules(subtasks: &[ScoredTests]) -> Vec<ScoreRule> {
    // A choice has a bit for each subtask, which is set for the least of its tests.
    let rules_of = |choice: u32| -> Vec<_> {
        let is_least = |at: usize| choice >> at.min(MAX_GUESSED_SUBTASKS - 1) & 1 == 1;
        let rule = |at| if is_least(at) { ScoreRule::Min } else { ScoreRule::Sum };
        (0..subtasks.len()).map(rule).collect()
    };
    let (all_summed, none_summed) = (0, u32::MAX);
    let mixed = 1..1 << subtasks.len().min(MAX_GUESSED_SUBTASKS);
    let mut choices = [all_summed, none_summed].into_iter().chain(mixed).map(rules_of);
    let fitting = choices.find(|rules| total_worth(subtasks, rules) == FULL_SCORE);
    fitting.unwrap_or_else(|| rules_of(all_summed))
}

fn total_worth(subtasks: &[ScoredTests], rules: &[ScoreRule]) -> f64 {
    subtasks.iter().zip(rules).map(|(tests, &rule)| worth(tests, rule)).sum()
}

fn worth(tests: &ScoredTests, rule: ScoreRule) -> f64 {
    let scores = tests.iter().map(|&(_, score)| score);
    if rule == ScoreRule::Min { scores.fold(MAX_POINTS, f64::min) } else { scores.sum() }
}
