//! The programs under `submissions/`, with what their folders and `submissions.yaml` expect of them.

use std::path::{Path, PathBuf};

use super::config::FormatVersion;
use super::programs::{programs_in, source_at};
use super::yaml::{self, YamlNode};
use crate::error::Error;
use crate::files;
use crate::model::{Expectation, ExpectationRule, Glob, ProgramSource, Remarks, SolutionProgram};
use crate::program::Toolchain;
use crate::results::Grade;

/// The format's codes for the built-in languages, with duipai's names for them.
const LANGUAGE_CODES: [(&str, &str); 5] =
    [("c", "c"), ("cpp", "cpp"), ("python3", "python"), ("rust", "rust"), ("java", "java")];
const NO_EXPECTATION: &str = "its folder claims no verdict that is supported";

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
    version: FormatVersion,
    toolchain: &Toolchain,
    remarks: &mut Remarks,
) -> Result<Vec<SolutionProgram>, Error> {
    let folder = root.join("submissions");
    let file = folder.join("submissions.yaml");
    let mut entries = Vec::new();
    for group in files::list(&folder)?.into_iter().filter(|path| *path != file) {
        if !group.is_dir() {
            remarks.add_skipped(&group, "a submission belongs in a folder such as accepted/");
            continue;
        }
        let group_name = files::name_of(&group);
        let expectation =
            Expectation { rules: Vec::from_iter(rule_of_folder(&group_name, version)) };
        for path in programs_in(&group, remarks)? {
            let label = format!("{group_name}/{}", files::name_of(&path));
            let expectation = expectation.clone();
            entries.push(SubmissionEntry { label, path, expectation, ..Default::default() });
        }
    }
    if version != FormatVersion::Legacy {
        apply_file(&file, version, &mut entries, remarks)?;
    } else if file.exists() {
        remarks.add_unsupported(&file, "the legacy format has no such file");
    }
    entries.into_iter().map(|entry| entry.into_solution(toolchain)).collect()
}

/// A submission that the user names as `path`. It is then expected to pass, whatever its folder.
pub(in crate::formats) fn named_by_user(source: &ProgramSource, path: &Path) -> ProgramSource {
    ProgramSource {
        name: path.display().to_string(),
        path: source.path.clone(),
        unsupported: source.unsupported.clone().filter(|reason| reason != NO_EXPECTATION),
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
        let rules = &mut self.expectation.rules;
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
                // A key with keys below it is a pattern of tests.
                (_, YamlNode::Map(_)) => {
                    let tests = Some(Glob::new(key)?);
                    let mut rule = ExpectationRule { tests, ..ExpectationRule::default() };
                    value.each(|key, value| set(&mut rule, key, value, unknown_keys))?;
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
        let mut source = source_at(&start, toolchain);
        source.name = self.path.display().to_string();
        if entrypoint.is_some_and(|file| !file.ends_with(".py")) {
            source.unsupported = Some("`entrypoint` is supported only for Python".into());
        } else if let Some(code) = &self.language
            && !is_written_in(code, &start, toolchain)?
        {
            source.unsupported =
                Some(format!("`language: {code}` is not supported for these files"));
        } else if self.expectation.rules.is_empty() && source.unsupported.is_none() {
            source.unsupported = Some(NO_EXPECTATION.into());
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

fn parse_grade(code: &str) -> Result<Grade, String> {
    let grade = Grade::ALL.into_iter().find(|grade| grade.to_string() == code);
    grade.ok_or_else(|| format!("`{code}` is not AC, WA, TLE or RTE"))
}
