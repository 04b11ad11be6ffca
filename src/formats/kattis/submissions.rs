//! The programs under `submissions/`, with what their folders and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use super::config::{Config, FormatVersion};
use super::programs::{
    IGNORED_NAME, UNKNOWN_LANGUAGE, is_built_file, is_ignored_name, programs_in, source_at,
};
use crate::error::Error;
use crate::files;
use crate::formats::yaml::{self, YamlNode};
use crate::model::{Expectation, ExpectationRule, ExpectedScore, Glob, Remarks, SolutionProgram};
use crate::program::Toolchain;
use crate::results::{Grade, Points};

/// The format's codes for the built-in languages, with duipai's names for them.
const LANGUAGE_CODES: [(&str, &str); 5] =
    [("c", "c"), ("cpp", "cpp"), ("python3", "python"), ("rust", "rust"), ("java", "java")];
const DOMJUDGE_VERDICTS: [(&str, Grade); 9] = [
    ("CORRECT", Grade::Accepted),
    ("ACCEPTED", Grade::Accepted),
    ("WRONG-ANSWER", Grade::Wrong),
    ("NO-OUTPUT", Grade::Wrong),
    ("OUTPUT-LIMIT", Grade::Wrong),
    ("TIMELIMIT", Grade::Slow),
    ("TIME-LIMIT-EXCEEDED", Grade::Slow),
    ("RUN-ERROR", Grade::Crashed),
    ("RUN-TIME-ERROR", Grade::Crashed),
];
const MAX_SOURCE_BYTES: u64 = 16 << 20;

/// A submission as the package describes it.
#[derive(Default)]
struct SubmissionEntry {
    /// Such as `accepted/a.cpp`.
    label: String,
    path: PathBuf,
    expectation: Expectation,
    is_model: bool,
    language: Option<String>,
    entrypoint: Option<String>,
}

pub(super) fn read(
    root: &Path,
    config: &Config,
    toolchain: &Toolchain,
    remarks: &mut Remarks,
) -> Result<Vec<SolutionProgram>, Error> {
    let version = config.version;
    let folder = root.join("submissions");
    let file = folder.join("submissions.yaml");
    let mut entries = Vec::new();
    for group in files::list(&folder)?.into_iter().filter(|path| *path != file) {
        if !group.is_dir() {
            remarks.add_skipped(&group, "a submission belongs in a folder such as accepted/");
            continue;
        }
        let group_name = files::name_of(&group);
        let of_folder = expectation_of_folder(&group_name, config);
        for path in programs_in(&group, remarks)? {
            let name = files::name_of(&path);
            if version == FormatVersion::Current && is_ignored_name(&name) {
                remarks.add_skipped(&path, IGNORED_NAME);
            } else if is_built_file(&path, toolchain) {
                remarks.add_skipped(&path, "it is no source file in a known language");
            } else {
                let label = format!("{group_name}/{name}");
                let in_source =
                    if of_folder.is_empty() { expectation_in_source(&path) } else { None };
                let expectation = in_source.unwrap_or_else(|| of_folder.clone());
                entries.push(SubmissionEntry { label, path, expectation, ..Default::default() });
            }
        }
    }
    if version != FormatVersion::Legacy {
        apply_file(&file, version, &mut entries, remarks)?;
        if !config.is_scored && entries.iter().any(|entry| !entry.expectation.scores.is_empty()) {
            remarks.add_unsupported(&file, "`score` is only for scoring problems");
        }
    } else if file.exists() {
        remarks.add_unsupported(&file, "the legacy format has no such file");
    }
    let mut solutions = Vec::new();
    for entry in entries {
        let path = entry.path.clone();
        let solution = entry.into_solution(toolchain)?;
        if solution.source.unsupported.as_deref() == Some(UNKNOWN_LANGUAGE) {
            remarks.add_skipped(&path, UNKNOWN_LANGUAGE);
        } else if solution.expectation.is_empty() {
            remarks.add_skipped(&path, "its folder claims no verdict");
        } else {
            solutions.push(solution);
        }
    }
    Ok(solutions)
}

/// In a legacy scoring problem, a folder claims the verdict of the whole, which its groups work out.
fn expectation_of_folder(name: &str, config: &Config) -> Expectation {
    let is_graded_whole = config.is_scored && config.version == FormatVersion::Legacy;
    let score = match name {
        "partially_accepted" if is_graded_whole => ExpectedScore::Partial,
        "wrong_answer" if is_graded_whole => ExpectedScore::Grade(Grade::Wrong),
        "time_limit_exceeded" if is_graded_whole => ExpectedScore::Grade(Grade::Slow),
        "run_time_error" if is_graded_whole => ExpectedScore::Grade(Grade::Crashed),
        _ => {
            let rules = Vec::from_iter(rule_of_folder(name, config.version));
            return Expectation { rules, scores: Vec::new() };
        }
    };
    Expectation::of_score(score)
}

/// DOMjudge's way to claim verdicts: a comment such as `@EXPECTED_RESULTS@: WRONG-ANSWER, RUN-ERROR`.
fn expectation_in_source(path: &Path) -> Option<Expectation> {
    let text = files::read_text(path, MAX_SOURCE_BYTES).ok()?;
    let text = String::from_utf8_lossy(&text).to_uppercase();
    let line = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.replace('_', "-");
    let named = DOMJUDGE_VERDICTS.iter().filter(|(name, _)| line.contains(name));
    let required: Vec<_> = named.map(|&(_, grade)| grade).collect();
    let permitted = [&required[..], &[Grade::Accepted]].concat();
    match required[..] {
        [] => None,
        [Grade::Accepted] => Some(Expectation::of_grades(&required, &Grade::ALL)),
        _ => {
            let mut expectation = Expectation::of_grades(&permitted, &required);
            expectation.rules[0].sets_time_limit = false;
            Some(expectation)
        }
    }
}

/// What a folder of `submissions/` expects, if it is a standard one.
fn rule_of_folder(name: &str, version: FormatVersion) -> Option<ExpectationRule> {
    use Grade::{Accepted, Crashed, Slow, Wrong};

    let is_legacy = version == FormatVersion::Legacy;
    let (permitted, required): (&[Grade], &[Grade]) = match name {
        "accepted" => (&[Accepted], &Grade::ALL),
        "wrong_answer" => (&[Accepted, Wrong], &[Wrong]),
        "time_limit_exceeded" if is_legacy => (&[Accepted, Wrong, Slow], &[Slow]),
        "time_limit_exceeded" => (&[Accepted, Slow], &[Slow]),
        "run_time_error" if is_legacy => (&Grade::ALL, &[Crashed]),
        "run_time_error" => (&[Accepted, Crashed], &[Crashed]),
        "rejected" => (&Grade::ALL, &[Wrong, Slow, Crashed]),
        "brute_force" => (&[Accepted, Slow, Crashed], &[Slow, Crashed]),
        _ => return None,
    };
    Some(ExpectationRule {
        permitted: permitted.to_vec(),
        required: required.to_vec(),
        sets_time_limit: !is_legacy || name == "accepted",
        ..ExpectationRule::default()
    })
}

fn apply_file(
    file: &Path,
    version: FormatVersion,
    entries: &mut [SubmissionEntry],
    remarks: &mut Remarks,
) -> Result<(), Error> {
    yaml::read(file, |pattern, node| {
        let glob = Glob::new(pattern)?;
        let is_standard_folder = rule_of_folder(pattern, version).is_some();
        if !is_standard_folder && !entries.iter().any(|entry| glob.covers(&entry.label)) {
            remarks.add_skipped(file, format!("`{pattern}` matches no submission"));
        }
        let mut unknown_keys = Vec::new();
        for entry in entries.iter_mut().filter(|entry| glob.covers(&entry.label)) {
            // A standard folder's rule is a submission's first. It is changed, and not added to.
            let target = if is_standard_folder { RuleTarget::First } else { RuleTarget::New };
            entry.apply(node, target, &mut unknown_keys)?;
        }
        for key in unknown_keys {
            remarks.add_unsupported(file, format!("`{key}` is not supported"));
        }
        Ok(())
    })
}

/// The rule that an entry of `submissions.yaml` describes.
#[derive(Clone, Copy)]
enum RuleTarget {
    First,
    New,
}

impl SubmissionEntry {
    fn apply(
        &mut self,
        node: &YamlNode,
        target: RuleTarget,
        unknown_keys: &mut Vec<String>,
    ) -> Result<(), String> {
        let Expectation { rules, scores } = &mut self.expectation;
        let mut rule = match target {
            RuleTarget::First => rules.first().cloned().unwrap_or_default(),
            RuleTarget::New => ExpectationRule::default(),
        };
        let mut sets_rule = false;
        node.each(|key, value| {
            match (key, value) {
                ("authors", _) => {}
                ("language", _) => self.language = Some(value.text()?.to_owned()),
                ("entrypoint", _) => self.entrypoint = Some(value.text()?.to_owned()),
                ("model_solution", _) => self.is_model = value.text()?.eq_ignore_ascii_case("true"),
                ("score", _) => scores.push(expected_score(None, value)?),
                // A key with keys below it is a pattern of tests.
                (_, YamlNode::Map(_)) => {
                    let tests = Some(Glob::new(key)?);
                    let mut rule =
                        ExpectationRule { tests: tests.clone(), ..ExpectationRule::default() };
                    value.each(|key, value| {
                        if key != "score" {
                            return set(&mut rule, key, value, unknown_keys);
                        }
                        scores.push(expected_score(tests.clone(), value)?);
                        Ok(())
                    })?;
                    rules.push(rule);
                }
                _ => {
                    set(&mut rule, key, value, unknown_keys)?;
                    sets_rule = true;
                }
            }
            Ok(())
        })?;
        match (target, rules.first_mut()) {
            (RuleTarget::First, Some(first)) => *first = rule,
            _ if sets_rule => rules.push(rule),
            _ => {}
        }
        Ok(())
    }

    fn into_solution(self, toolchain: &Toolchain) -> Result<SolutionProgram, Error> {
        let entrypoint = if self.path.is_dir() { self.entrypoint.as_deref() } else { None };
        let start = entrypoint.map_or_else(|| self.path.clone(), |file| self.path.join(file));
        let mut source = source_at(&start, toolchain)?;
        source.name = self.path.display().to_string();
        if entrypoint.is_some_and(|file| !file.ends_with(".py")) {
            source.unsupported = Some("`entrypoint` is supported only for Python".into());
        } else if let Some(code) = &self.language
            && !is_written_in(code, &start, toolchain)?
        {
            source.unsupported =
                Some(format!("`language: {code}` is not supported for these files"));
        }
        Ok(SolutionProgram {
            source,
            label: self.label,
            expectation: self.expectation,
            is_from_suite: true,
            is_model: self.is_model,
            is_under_test: true,
        })
    }
}

/// duipai goes by file endings. They must show the language `code`, and no other built-in one.
fn is_written_in(code: &str, program: &Path, toolchain: &Toolchain) -> Result<bool, Error> {
    let files =
        if program.is_dir() { files::list_recursively(program)? } else { vec![program.to_owned()] };
    let has_files_in =
        |name| files.iter().any(|file| toolchain.languages().name_of(file) == Some(name));
    Ok(LANGUAGE_CODES.iter().all(|&(known_code, name)| (known_code == code) == has_files_in(name)))
}

fn set(
    rule: &mut ExpectationRule,
    key: &str,
    value: &YamlNode,
    unknown_keys: &mut Vec<String>,
) -> Result<(), String> {
    let grades = || value.words()?.iter().map(|code| parse_grade(code)).collect::<Result<_, _>>();
    match key {
        "permitted" => rule.permitted = grades()?,
        "required" => rule.required = grades()?,
        "message" => rule.message = Some(value.text()?.to_owned()),
        "use_for_time_limit" => match value.text()?.to_lowercase().as_str() {
            "true" => {}
            "false" => rule.sets_time_limit = false,
            "lower" => rule.permitted.retain(|&grade| grade != Grade::Slow),
            "upper" => rule.required = vec![Grade::Slow],
            other => return Err(format!("`{other}` is not true, false, lower or upper")),
        },
        _ => unknown_keys.push(key.to_owned()),
    }
    Ok(())
}

/// A number, or a list of the least and the most.
fn expected_score(groups: Option<Glob>, value: &YamlNode) -> Result<ExpectedScore, String> {
    let points = |node: &YamlNode| node.number(0.0, f64::MAX).map(Points);
    let (least, most) = match value.items() {
        Ok([least, most]) => (points(least)?, points(most)?),
        _ => (points(value)?, points(value)?),
    };
    Ok(ExpectedScore::Between { groups, least, most })
}

fn parse_grade(code: &str) -> Result<Grade, String> {
    Grade::named(code).ok_or_else(|| format!("`{code}` is not AC, WA, TLE or RTE"))
}
