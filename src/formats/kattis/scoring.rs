//! The groups of a scoring problem. Each folder under `data/` is one, and its YAML file says how it is
//! scored. The legacy format and the current one have nothing in common here.

use std::path::{Path, PathBuf};

use super::config::FormatVersion;
use super::data::{CURRENT_GROUP_FILE, DATA_FOLDER, LEGACY_GROUP_FILE};
use super::programs::programs_in;
use crate::error::Error;
use crate::formats::data_folder::{FULL_SCORE, MAX_POINTS, tool};
use crate::formats::package_error::bad_setting;
use crate::formats::yaml::{self, YamlNode};
use crate::judge::Protocol;
use crate::model::{
    GradeRule, GroupMember, Remarks, ScoreGroup, ScoreRule, Scoring, Test, ToolCall,
};
use crate::program::Toolchain;

const SAMPLE_GROUP: &str = "sample";
const SECRET_GROUP: &str = "secret";

pub(super) fn read(
    root: &Path,
    version: FormatVersion,
    tests: &[Test],
    toolchain: &Toolchain,
    remarks: &mut Remarks,
) -> Result<Scoring, Error> {
    let data = root.join(DATA_FOLDER);
    let names: Vec<_> = tests.iter().map(|test| test.name.as_str()).collect();
    let has_legacy_files =
        [&data, &data.join(SECRET_GROUP)].iter().any(|it| it.join(LEGACY_GROUP_FILE).exists());
    if version == FormatVersion::Current || (version == FormatVersion::Draft && !has_legacy_files) {
        let group = current_group(&data, "", &names)?;
        check_dependencies(&group).map_err(bad_setting(&data))?;
        return Ok(Scoring::new(group));
    }
    let mut graders = programs_in(&root.join("graders"), remarks)?;
    graders.retain(|path| toolchain.is_program(path));
    let reader = LegacyReader { data, grader: graders.pop() };
    Ok(Scoring::new(reader.group("", &names, &LegacySettings::default(), remarks)?))
}

enum GroupEntry<'a> {
    Test(&'a str),
    /// With the names of all the tests below it.
    Folder(&'a str, &'a [&'a str]),
}

/// What is directly in `group`. `tests` are all those below it, in order.
fn entries_of<'a>(group: &str, tests: &'a [&'a str]) -> Vec<GroupEntry<'a>> {
    let start = if group.is_empty() { 0 } else { group.len() + 1 };
    let folder_of = |test: &'a str| test[start..].find('/').map(|end| &test[..start + end]);
    let runs = tests.chunk_by(|a, b| folder_of(a).is_some() && folder_of(a) == folder_of(b));
    runs.map(|run| {
        folder_of(run[0]).map_or(GroupEntry::Test(run[0]), |name| GroupEntry::Folder(name, run))
    })
    .collect()
}

/// A group inherits each of these from its parent.
#[derive(Clone)]
struct LegacySettings {
    stops_at_failure: bool,
    is_custom: bool,
    flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    full_score: Option<f64>,
}

impl Default for LegacySettings {
    fn default() -> Self {
        Self {
            stops_at_failure: true,
            is_custom: false,
            flags: Vec::new(),
            accept_score: 1.0,
            reject_score: 0.0,
            full_score: None,
        }
    }
}

impl LegacySettings {
    fn set(&mut self, key: &str, value: &YamlNode) -> Result<(), String> {
        let is = |yes: &str, no: &str| match value.text()? {
            word if word == yes || word == no => Ok(word == yes),
            word => Err(format!("`{word}` is not {yes} or {no}")),
        };
        match key {
            "on_reject" => self.stops_at_failure = is("break", "continue")?,
            "grading" => self.is_custom = is("custom", "default")?,
            "grader_flags" => self.flags = value.words()?,
            "accept_score" => self.accept_score = value.number(-MAX_POINTS, MAX_POINTS)?,
            "reject_score" => self.reject_score = value.number(-MAX_POINTS, MAX_POINTS)?,
            "range" => match &value.words()?.iter().map(|it| it.parse::<f64>()).collect::<Vec<_>>()
                [..]
            {
                [Ok(_), Ok(most)] => self.full_score = Some(*most).filter(|most| most.is_finite()),
                _ => return Err("expected two numbers".into()),
            },
            "max_score" | "score_aggregation" | "require_pass" => {
                return Err("it belongs in test_group.yaml, since 2025-09".into());
            }
            _ => {}
        }
        Ok(())
    }
}

struct LegacyReader {
    data: PathBuf,
    grader: Option<PathBuf>,
}

impl LegacyReader {
    fn group(
        &self,
        name: &str,
        tests: &[&str],
        inherited: &LegacySettings,
        remarks: &mut Remarks,
    ) -> Result<ScoreGroup, Error> {
        let file = self.data.join(name).join(LEGACY_GROUP_FILE);
        let mut settings = inherited.clone();
        yaml::read(&file, |key, value| settings.set(key, value))?;
        let mut group = ScoreGroup {
            name: name.to_owned(),
            full_score: settings.full_score,
            stops_at_failure: settings.stops_at_failure,
            grade_rule: GradeRule::WorstFailure,
            ..ScoreGroup::default()
        };
        let mut ignores_sample = false;
        if settings.is_custom {
            let missing =
                || bad_setting(&file)("`grading` is custom, but graders/ has no program".into());
            let grader = tool(self.grader.as_ref().ok_or_else(missing)?, Protocol::Kattis);
            group.grader = Some(ToolCall { arguments: settings.flags.clone(), ..grader });
        } else {
            for flag in &settings.flags {
                if !apply_flag(flag, &mut group) {
                    let why =
                        format!("the default grader has no flag `{flag}`, and passes over it");
                    remarks.add_skipped(&file, why);
                }
            }
            ignores_sample = settings.flags.iter().any(|flag| flag == "ignore_sample");
        }
        for entry in entries_of(name, tests) {
            group.members.push(match entry {
                GroupEntry::Test(test) => GroupMember::Test {
                    name: test.to_owned(),
                    points: settings.accept_score,
                    points_if_rejected: settings.reject_score,
                },
                GroupEntry::Folder(SAMPLE_GROUP, _) if ignores_sample => continue,
                GroupEntry::Folder(inner, tests) => {
                    GroupMember::Group(self.group(inner, tests, &settings, remarks)?)
                }
            });
        }
        Ok(group)
    }
}

/// As in the default grader, the last flag of a kind wins. Returns whether it is known.
fn apply_flag(flag: &str, group: &mut ScoreGroup) -> bool {
    match flag {
        "sum" => group.rule = ScoreRule::Sum,
        "avg" => group.rule = ScoreRule::Average,
        "min" => group.rule = ScoreRule::Min,
        "max" => group.rule = ScoreRule::Max,
        "worst_error" | "no_errors" => group.grade_rule = GradeRule::WorstFailure,
        "first_error" => group.grade_rule = GradeRule::FirstFailure,
        "always_accept" => group.grade_rule = GradeRule::AlwaysAccepted,
        "accept_if_any_accepted" => group.accepts_if_any_is = true,
        "ignore_sample" => {}
        _ => return false,
    }
    true
}

/// Nothing is inherited. The samples are a group that is worth nothing, which others may depend on.
fn current_group(data: &Path, name: &str, tests: &[&str]) -> Result<ScoreGroup, Error> {
    let (rule, full_score) = match name {
        "" => (ScoreRule::Sum, None),
        SECRET_GROUP => (ScoreRule::Sum, Some(FULL_SCORE)),
        _ if name.starts_with(SAMPLE_GROUP) => (ScoreRule::PassFail, Some(0.0)),
        _ => (ScoreRule::PassFail, None),
    };
    let mut group = ScoreGroup { name: name.to_owned(), rule, full_score, ..ScoreGroup::default() };
    let file = data.join(name).join(CURRENT_GROUP_FILE);
    yaml::read(&file, |key, value| set_current(&mut group, key, value))?;
    if group.rule == ScoreRule::PassFail && group.full_score.is_none() {
        return Err(bad_setting(&file)("a pass-fail group needs a `max_score`".into()));
    }
    let full = group.full_score.unwrap_or(0.0);
    let each = if group.rule == ScoreRule::Sum { full / tests.len() as f64 } else { full };
    for entry in entries_of(name, tests) {
        match entry {
            GroupEntry::Test(test) => group.members.push(GroupMember::test(test, each)),
            // A folder without a file of its own only sorts the tests of its group.
            GroupEntry::Folder(inner, tests)
                if !name.is_empty() && !data.join(inner).join(CURRENT_GROUP_FILE).exists() =>
            {
                group.members.extend(tests.iter().map(|test| GroupMember::test(test, each)));
            }
            GroupEntry::Folder(inner, tests) => {
                let inner = current_group(data, inner, tests)?;
                if inner.name == SECRET_GROUP {
                    group.full_score = inner.full_score;
                }
                group.members.push(GroupMember::Group(inner));
            }
        }
    }
    Ok(group)
}

fn set_current(group: &mut ScoreGroup, key: &str, value: &YamlNode) -> Result<(), String> {
    match key {
        "max_score" if value.text()? == "unbounded" => group.full_score = None,
        "max_score" => group.full_score = Some(value.number(0.0, MAX_POINTS)?),
        "require_pass" => group.dependencies = value.words()?,
        "score_aggregation" => {
            group.rule = match value.text()? {
                "pass-fail" => ScoreRule::PassFail,
                "sum" => ScoreRule::Sum,
                "min" => ScoreRule::Min,
                other => return Err(format!("`{other}` is not pass-fail, sum or min")),
            }
        }
        "grading" | "grader_flags" | "accept_score" | "reject_score" | "range" => {
            return Err("it belongs to the legacy format".into());
        }
        _ => {}
    }
    Ok(())
}

fn check_dependencies(root: &ScoreGroup) -> Result<(), String> {
    let groups = root.all_groups();
    for (at, group) in groups.iter().enumerate() {
        let is_finished = |name: &String| {
            groups[..at].iter().any(|it| it.name == *name)
                && !group.name.starts_with(&format!("{name}/"))
        };
        if let Some(name) = group.dependencies.iter().find(|name| !is_finished(name)) {
            return Err(format!("{} requires `{name}`, which is no earlier group", group.name));
        }
    }
    Ok(())
}
