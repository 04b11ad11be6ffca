//! Reads a problem from Hydro: an export with `testdata/`, or that folder alone.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;

use super::choices::CheckerStyle;
use super::data_folder::{self, FULL_SCORE, MAX_POINTS, rules_with, tool, with_shares};
use super::includes::Includes;
use super::package::Package;
use super::package_error::{PackageError, bad_setting};
use super::units;
use super::yaml::{self, YamlNode};
use crate::case::StreamFiles;
use crate::error::Error;
use crate::evaluation::compare::{Comparison, SpacingRule};
use crate::files;
use crate::judge::Protocol;
use crate::model::{
    GroupMember, JudgingRules, Remarks, ScoreGroup, ScoreRule, Scoring, Suite, Test,
};
use crate::program::Limits;

pub(super) const CONFIG_FILE: &str = "config.yaml";
const DATA_FOLDER: &str = "testdata";
const DEFAULT_TIME: Duration = Duration::from_secs(1);
const DEFAULT_MEMORY: u64 = 256 << 20;
const USED_KEYS: [&str; 11] = [
    "type",
    "time",
    "memory",
    "filename",
    "checker_type",
    "checker",
    "interactor",
    "validator",
    "user_extra_files",
    "cases",
    "subtasks",
];
/// No verdict here depends on these. Headers beside a checker are found without being named.
const SKIPPED_KEYS: [&str; 5] =
    ["detail", "langs", "judge_extra_files", "time_limit_rate", "memory_limit_rate"];

/// A subtask as the configuration or the names of the files give it.
#[derive(Default)]
struct HydroSubtask {
    id: String,
    score: Option<f64>,
    rule: ScoreRule,
    dependencies: Vec<String>,
    time: Option<Duration>,
    memory: Option<u64>,
    /// Each with its score.
    tests: Vec<(Test, Option<f64>)>,
}

pub(super) fn is_package(folder: &Path) -> bool {
    let has_tests = |folder: &Path| data_folder::inputs_in(folder).is_ok_and(|it| !it.is_empty());
    let data = folder.join(DATA_FOLDER);
    // A Kattis package has a `problem.yaml` too.
    let is_export = folder.join("problem.yaml").is_file() || data.join(CONFIG_FILE).is_file();
    let lists_tests =
        || yaml::load(&folder.join(CONFIG_FILE)).is_ok_and(|it| it.get("subtasks").is_some());
    (is_export && data.is_dir() && !folder.join("data").exists())
        || (folder.join(CONFIG_FILE).is_file() && (has_tests(folder) || lists_tests()))
}

pub(super) fn read(root: &Path) -> Result<Package, Error> {
    let folder = match root.join(DATA_FOLDER).is_dir() {
        true => files::join(root, DATA_FOLDER),
        false => root.to_owned(),
    };
    let path = files::join(&folder, CONFIG_FILE);
    if !path.exists() {
        super::package::refuse_unsupported_layout(&folder)?;
    }
    let config = yaml::load(&path)?;
    let reader = HydroReader { folder: &folder, config: &config };
    let mut remarks = Remarks::default();
    reader.check_keys(&path, &mut remarks).map_err(bad_setting(&path))?;
    let rules = reader.rules().map_err(bad_setting(&path))?;
    let mut subtasks = reader.listed_subtasks(&rules).map_err(bad_setting(&path))?;
    if subtasks.iter().all(|subtask| subtask.tests.is_empty()) {
        for test in data_folder::tests_in(&folder, &rules, &mut remarks)? {
            add_by_name(test, &mut subtasks);
        }
    } else {
        let listed = Vec::from_iter(subtasks.iter().flat_map(|it| &it.tests).map(|it| &it.0.input));
        for input in data_folder::inputs_in(&folder)?.iter().filter(|it| !listed.contains(it)) {
            remarks.add_skipped(input, format!("{CONFIG_FILE} does not list it"));
        }
    }
    if config.get("checker").is_some() && reader.has_default_checker() {
        remarks.add_skipped(&path, "`checker` is not used, as there is no `checker_type` for it");
    }
    if subtasks.is_empty() {
        return Err(PackageError::NoTest(folder).into());
    }
    reader.package(subtasks, remarks).map_err(bad_setting(&path))
}

struct HydroReader<'a> {
    folder: &'a Path,
    config: &'a YamlNode,
}

impl HydroReader<'_> {
    fn check_keys(&self, path: &Path, remarks: &mut Remarks) -> Result<(), String> {
        self.config.each(|key, value| {
            if key == "type" && !["default", "interactive"].contains(&value.text()?) {
                return Err(format!("`{}` problems are not supported", value.text()?));
            } else if SKIPPED_KEYS.contains(&key) {
                remarks.add_skipped(path, format!("`{key}` is not applied"));
            } else if !USED_KEYS.contains(&key) {
                remarks.add_unsupported(path, format!("`{key}` is not supported"));
            }
            Ok(())
        })
    }

    /// The value of a key that holds a file's name, alone or as `file` beside its language.
    fn name_in(&self, key: &str) -> Result<Option<&str>, String> {
        optional(self.config, key, |node| node.get("file").unwrap_or(node).text())
            .map(|name| name.filter(|name| !name.is_empty()))
    }

    fn has_default_checker(&self) -> bool {
        matches!(self.name_in("checker_type"), Ok(None | Some("default" | "strict")))
    }

    fn file(&self, name: &str) -> Result<PathBuf, String> {
        Some(files::join(self.folder, name))
            .filter(|path| path.is_file())
            .ok_or(format!("there is no file {name}"))
    }

    fn rules(&self) -> Result<JudgingRules, String> {
        let mut rules = rules_with(SpacingRule::Lines);
        if let Some(validator) = self.name_in("validator")? {
            rules.validators.push(tool(&self.file(validator)?, Protocol::TESTLIB));
        }
        if self.name_in("type")? == Some("interactive") {
            let interactor = self.name_in("interactor")?.ok_or("it names no `interactor`")?;
            rules.interactor = Some(tool(&self.file(interactor)?, Protocol::TESTLIB));
            return Ok(rules);
        }
        match (self.name_in("checker_type")?.unwrap_or("default"), self.name_in("checker")?) {
            ("default", _) => {}
            ("strict", _) => rules.comparison.spacing = SpacingRule::Exact,
            (_, None) => return Err("it has a `checker_type`, but no `checker`".into()),
            (_, Some(stock)) if !stock.contains('.') => rules.comparison = stock_checker(stock)?,
            (style, Some(checker)) => {
                let style = CheckerStyle::from_str(style, false)
                    .map_err(|_| format!("checker_type: `{style}` is not supported"))?;
                rules.checkers.push(tool(&self.file(checker)?, style.protocol()));
            }
        }
        Ok(rules)
    }

    fn listed_subtasks(&self, rules: &JudgingRules) -> Result<Vec<HydroSubtask>, String> {
        let tests = self.listed_tests(self.config, rules)?;
        if !tests.is_empty() {
            return Ok(vec![HydroSubtask { id: "1".to_owned(), tests, ..HydroSubtask::default() }]);
        }
        let mut subtasks = Vec::new();
        for (number, node) in
            (1..).zip(optional(self.config, "subtasks", YamlNode::items)?.unwrap_or_default())
        {
            subtasks.push(
                self.subtask(number, node, rules)
                    .map_err(|why| format!("subtask {number}: {why}"))?,
            );
        }
        Ok(subtasks)
    }

    fn subtask(
        &self,
        number: u32,
        node: &YamlNode,
        rules: &JudgingRules,
    ) -> Result<HydroSubtask, String> {
        refuse_other_keys(node, &["id", "score", "type", "if", "time", "memory", "cases"])?;
        let rule = match optional(node, "type", YamlNode::text)? {
            None | Some("min") => ScoreRule::Min,
            Some("max") => ScoreRule::Max,
            Some("sum") => ScoreRule::Sum,
            Some(other) => return Err(format!("type: `{other}` is not min, max or sum")),
        };
        Ok(HydroSubtask {
            id: optional(node, "id", YamlNode::text)?.map_or(number.to_string(), str::to_owned),
            score: score_in(node)?,
            rule,
            dependencies: optional(node, "if", YamlNode::words)?.unwrap_or_default(),
            time: optional(node, "time", time)?,
            memory: optional(node, "memory", memory)?,
            tests: self.listed_tests(node, rules)?,
        })
    }

    fn listed_tests(
        &self,
        parent: &YamlNode,
        rules: &JudgingRules,
    ) -> Result<Vec<(Test, Option<f64>)>, String> {
        let mut tests = Vec::new();
        for node in optional(parent, "cases", YamlNode::items)?.unwrap_or_default() {
            refuse_other_keys(node, &["id", "input", "output", "score", "time", "memory"])?;
            let name = optional(node, "input", YamlNode::text)?.ok_or("a case has no `input`")?;
            let answer =
                optional(node, "output", YamlNode::text)?.filter(|&name| name != "/dev/null");
            let test = Test {
                name: name.to_owned(),
                input: self.file(name)?,
                answer: answer.map(|name| self.file(name)).transpose()?,
                time_limit: optional(node, "time", time)?,
                memory_limit: optional(node, "memory", memory)?,
                rules: rules.clone(),
                ..Test::default()
            };
            tests.push((test, score_in(node)?));
        }
        Ok(tests)
    }

    fn package(&self, subtasks: Vec<HydroSubtask>, remarks: Remarks) -> Result<Package, String> {
        let streams = self.name_in("filename")?.map_or_else(StreamFiles::default, |name| {
            StreamFiles { input: Some(format!("{name}.in")), output: Some(format!("{name}.out")) }
        });
        streams.check_names()?;
        let scores = with_shares(&Vec::from_iter(subtasks.iter().map(|it| it.score)), FULL_SCORE);
        let mut tests = Vec::new();
        let mut groups = Vec::new();
        for (subtask, score) in subtasks.into_iter().zip(scores) {
            if subtask.tests.is_empty() {
                return Err(format!("subtask {} has no test", subtask.id));
            }
            let given: Vec<_> = subtask.tests.iter().map(|&(_, score)| score).collect();
            let (test_scores, full) = if subtask.rule == ScoreRule::Sum {
                let shares = with_shares(&given, score);
                let sum = shares.iter().sum();
                (shares, sum)
            } else {
                (given.iter().map(|given| given.unwrap_or(score)).collect(), score)
            };
            let mut members = Vec::new();
            for ((mut test, _), points) in subtask.tests.into_iter().zip(test_scores) {
                test.name = data_folder::unused_name(&test.name, &subtask.id, &tests);
                test.time_limit = test.time_limit.or(subtask.time);
                test.memory_limit = test.memory_limit.or(subtask.memory);
                test.streams = streams.clone();
                members.push(GroupMember::test(&test.name, points));
                tests.push(test);
            }
            let group = ScoreGroup::subtask(&subtask.id, full, subtask.rule, members);
            groups.push(ScoreGroup { dependencies: subtask.dependencies, ..group });
        }
        let scoring = Scoring { rounds_down: true, ..Scoring::of_subtasks(groups)? };
        let suite = Suite { scoring: Some(scoring), ..Suite::new("Hydro", tests, remarks) };
        let limits = Limits {
            time: optional(self.config, "time", time)?.unwrap_or(DEFAULT_TIME),
            memory: optional(self.config, "memory", memory)?.unwrap_or(DEFAULT_MEMORY),
            ..Limits::default()
        };
        Ok(Package { includes: self.includes()?, ..Package::new(suite, limits) })
    }

    fn includes(&self) -> Result<Includes, String> {
        let mut includes = Includes::default();
        for name in optional(self.config, "user_extra_files", YamlNode::words)?.unwrap_or_default()
        {
            if name.ends_with(".sh") {
                return Err(format!("user_extra_files: a script such as {name} is not supported"));
            }
            includes.add_file(Some("cpp"), self.file(&name)?);
        }
        Ok(includes)
    }
}

/// `x2-3.in` and `x2_3.in` belong to subtask 2, which is scored by its least test. Any other name is
/// one of the summed tests of subtask 1.
fn add_by_name(test: Test, subtasks: &mut Vec<HydroSubtask>) {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let stem = test.name.rsplit_once('.').map_or("", |(stem, _)| stem);
    let start = stem.trim_end_matches(is_digit);
    let start = start.strip_suffix(['-', '_']).filter(|_| start != stem).unwrap_or_default();
    let (id, rule) = match start[start.trim_end_matches(is_digit).len()..].parse::<u64>() {
        Ok(number) => (number.to_string(), ScoreRule::Min),
        Err(_) => ("1".to_owned(), ScoreRule::Sum),
    };
    match subtasks.iter_mut().find(|subtask| subtask.id == id) {
        Some(subtask) => subtask.tests.push((test, None)),
        None => subtasks.push(HydroSubtask {
            id,
            rule,
            tests: vec![(test, None)],
            ..HydroSubtask::default()
        }),
    }
}

/// Hydro has testlib's own checkers. These comparisons do what the usual ones do.
fn stock_checker(name: &str) -> Result<Comparison, String> {
    let tokens = Comparison::default();
    let within = |tolerance| Comparison {
        absolute_tolerance: Some(tolerance),
        relative_tolerance: Some(tolerance),
        ..tokens
    };
    Ok(match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => tokens,
        "lcmp" => Comparison { spacing: SpacingRule::LineBreaks, ..tokens },
        "yesno" | "nyesno" => Comparison { ignore_case: true, ..tokens },
        "rcmp4" => within(1e-4),
        "rcmp6" => within(1e-6),
        "rcmp9" => within(1e-9),
        _ => {
            return Err(format!(
                "checker: put testlib's {name}.cpp beside the tests, and name that file"
            ));
        }
    })
}

fn optional<'a, T>(
    parent: &'a YamlNode,
    key: &str,
    read: impl FnOnce(&'a YamlNode) -> Result<T, String>,
) -> Result<Option<T>, String> {
    parent.get(key).map(read).transpose().map_err(|why| format!("{key}: {why}"))
}

fn refuse_other_keys(node: &YamlNode, known: &[&str]) -> Result<(), String> {
    node.each(
        |key, _| if known.contains(&key) { Ok(()) } else { Err("there is no such key".into()) },
    )
}

/// Hydro takes a score of 0 for a missing one.
fn score_in(node: &YamlNode) -> Result<Option<f64>, String> {
    Ok(optional(node, "score", |it| it.number(0.0, MAX_POINTS))?.filter(|&score| score > 0.0))
}

/// A whole number with no unit is milliseconds.
fn time(node: &YamlNode) -> Result<Duration, String> {
    let text = node.text()?;
    let unit = if text.parse::<u64>().is_ok() { "ms" } else { "" };
    units::time_limit(&format!("{text}{unit}"))
}

fn memory(node: &YamlNode) -> Result<u64, String> {
    units::bytes(node.text()?)
}
