//! `problem.yaml`, and the files in which DOMjudge keeps a time limit.

use std::path::Path;
use std::time::Duration;

use crate::error::Error;
use crate::files;
use crate::formats::package_error::{bad_setting, unreadable};
use crate::formats::yaml::{self, YamlNode};
use crate::model::{Remarks, TimePolicy};
use crate::program::Limits;

pub(super) const PROBLEM_FILE: &str = "problem.yaml";

/// Keys that only describe a problem.
const DESCRIPTIVE: [&str; 12] = [
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "keywords",
    "problem_format_version",
];
const MAX_SECONDS: f64 = 86_400.0;
const MAX_MIB: f64 = 1_048_576.0;
const MAX_TIME_FACTOR: f64 = 1000.0;
const MAX_FILE_BYTES: u64 = 1 << 20;
// The limits that the format calls typical.
const DEFAULT_MEMORY: u64 = 2048 << 20;
const DEFAULT_OUTPUT: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FormatVersion {
    /// `legacy`, or its subset `legacy-icpc`.
    Legacy,
    /// A draft of 2025-09: its rules, with the older names of files still allowed.
    Draft,
    Current,
}

pub(super) struct Config {
    pub version: FormatVersion,
    pub version_name: String,
    pub is_interactive: bool,
    pub is_scored: bool,
    /// Whether a legacy package asks for its own output validators.
    pub is_custom: bool,
    /// A legacy package's flags for the output validators, which come before those of a group.
    pub validator_flags: Vec<String>,
    /// The names of its constants.
    pub constants: Vec<String>,
    pub limits: Limits,
    pub time_policy: TimePolicy,
}

fn seconds(node: &YamlNode) -> Result<Duration, String> {
    node.number(0.001, MAX_SECONDS).map(Duration::from_secs_f64)
}

fn mebibytes(node: &YamlNode) -> Result<u64, String> {
    Ok((node.number(0.001, MAX_MIB)? * f64::from(1 << 20)) as u64)
}

impl Config {
    pub fn read(root: &Path, remarks: &mut Remarks) -> Result<Self, Error> {
        let path = root.join(PROBLEM_FILE);
        let tree = yaml::load(&path)?;
        let version_name = tree.get("problem_format_version").map_or(Ok("legacy"), YamlNode::text);
        let mut config = version_name.and_then(Self::defaults).map_err(bad_setting(&path))?;
        // Other keys depend on this one, wherever it stands.
        let words = tree.get("type").and_then(|node| node.words().ok()).unwrap_or_default();
        config.is_scored = words.iter().any(|word| word == "scoring");
        tree.each(|key, value| config.set(key, value, &path, remarks))
            .map_err(bad_setting(&path))?;
        if config.time_policy.derives_limit
            && let Some(limit) = domjudge_time_limit(root)?
        {
            config.set_time_limit(limit);
        }
        let steps = config.limits.time.as_secs_f64() / config.time_policy.resolution.as_secs_f64();
        let is_given =
            !config.time_policy.derives_limit && config.version == FormatVersion::Current;
        if is_given && (steps - steps.round()).abs() > 1e-6 {
            remarks.add_assumption(&path, "the format wants `time_limit` to be a multiple of `time_resolution`; it is used as it is");
        }
        Ok(config)
    }

    fn defaults(version_name: &str) -> Result<Self, String> {
        let version = match version_name {
            "legacy" | "legacy-icpc" => FormatVersion::Legacy,
            "2023-07" | "2023-07-draft" | "2025-09-draft" | "draft" => FormatVersion::Draft,
            "2025-09" => FormatVersion::Current,
            other => return Err(format!("format version `{other}` is not supported")),
        };
        let is_legacy = version == FormatVersion::Legacy;
        let time_policy = TimePolicy {
            derives_limit: true,
            multiplier: if is_legacy { 5.0 } else { 2.0 },
            checks_multiplier: !is_legacy,
            margin: if is_legacy { 2.0 } else { 1.5 },
            resolution: Duration::from_secs(1),
        };
        Ok(Self {
            version,
            version_name: version_name.to_owned(),
            is_interactive: false,
            is_scored: false,
            is_custom: false,
            validator_flags: Vec::new(),
            constants: Vec::new(),
            limits: Limits { memory: DEFAULT_MEMORY, output: DEFAULT_OUTPUT, ..Limits::default() },
            time_policy,
        })
    }

    fn set_time_limit(&mut self, limit: Duration) {
        self.limits.time = limit;
        self.time_policy.derives_limit = false;
    }

    fn set(
        &mut self,
        key: &str,
        value: &YamlNode,
        path: &Path,
        remarks: &mut Remarks,
    ) -> Result<(), String> {
        let is_legacy = self.version == FormatVersion::Legacy;
        match key {
            "type" | "validation" if is_legacy || key == "type" => {
                for word in value.words()? {
                    match &*word {
                        "pass-fail" | "default" => {}
                        "custom" => self.is_custom = true,
                        "interactive" => self.is_interactive = true,
                        "scoring" | "score" => self.is_scored = true,
                        other => return Err(format!("`{other}` problems are not supported")),
                    }
                }
            }
            "validator_flags" if is_legacy => self.validator_flags = value.words()?,
            "limits" => value.each(|key, value| self.set_limit(key, value, path, remarks))?,
            "constants" if !is_legacy => {
                remarks.add_skipped(path, "`constants` are not filled in");
                value.each(|name, _| {
                    self.constants.push(name.to_owned());
                    Ok(())
                })?;
            }
            "grading" | "scoring" => value.each(|key, value| {
                let is_default = key == "objective" && value.text()? == "max";
                if !is_default && key != "show_test_data_groups" {
                    let why = format!("`{key}` is not supported here");
                    match self.is_scored {
                        true => remarks.add_unsupported(path, why),
                        false => remarks.add_skipped(path, why),
                    }
                }
                Ok(())
            })?,
            "languages" | "allow_file_writing" => {
                remarks.add_skipped(path, format!("`{key}` is not enforced"));
            }
            _ if DESCRIPTIVE.contains(&key) => {}
            _ => remarks
                .add_unsupported(path, format!("format {} has no key `{key}`", self.version_name)),
        }
        Ok(())
    }

    fn set_limit(
        &mut self,
        key: &str,
        value: &YamlNode,
        path: &Path,
        remarks: &mut Remarks,
    ) -> Result<(), String> {
        let factor = || value.number(1.0, MAX_TIME_FACTOR);
        match key {
            "time_limit" => self.set_time_limit(seconds(value)?),
            "time_resolution" => self.time_policy.resolution = seconds(value)?,
            "time_multiplier" | "ac_to_time_limit" => self.time_policy.multiplier = factor()?,
            "time_safety_margin" | "time_limit_to_tle" => self.time_policy.margin = factor()?,
            "time_multipliers" => {
                value.each(|key, value| self.set_limit(key, value, path, remarks))?;
            }
            "memory" => self.limits.memory = mebibytes(value)?,
            "output" => self.limits.output = mebibytes(value)?,
            "code" | "compilation_time" | "compilation_memory" | "validation_time"
            | "validation_memory" | "validation_output" | "validation_passes" => {
                remarks.add_skipped(path, format!("the limit `{key}` is not applied"));
            }
            _ => remarks.add_unsupported(path, format!("there is no limit `{key}`")),
        }
        Ok(())
    }
}

fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>, Error> {
    for name in [".timelimit", "domjudge-problem.ini"] {
        let path = root.join(name);
        if !path.is_file() {
            continue;
        }
        let text = files::read_text(&path, MAX_FILE_BYTES)?;
        let text = String::from_utf8_lossy(&text);
        let mut settings = text.lines().filter_map(|line| line.split_once('='));
        let value = match name {
            ".timelimit" => Some(&*text),
            _ => settings.find(|(key, _)| key.trim() == "timelimit").map(|(_, value)| value),
        };
        if let Some(value) = value {
            let value = YamlNode::Text(value.trim().trim_matches(['\'', '"']).to_owned());
            return seconds(&value).map(Some).map_err(unreadable(&path));
        }
    }
    Ok(None)
}
