//! The settings that a test inherits from the YAML files of its groups, and the rules they make.

use std::path::{Path, PathBuf};

use super::config::{Config, FormatVersion};
use super::validators::Validators;
use crate::error::Error;
use crate::evaluation::compare::{Comparison, SpacingRule};
use crate::formats::yaml::{self, YamlNode};
use crate::judge::{CheckerTrust, Protocol};
use crate::model::{JudgingRules, ProgramSource, Remarks, ToolCall};

/// These are read in `scoring.rs`.
const SCORING_KEYS: [&str; 8] = [
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
    "max_score",
    "score_aggregation",
    "require_pass",
];
/// Keys that change what is shown, or how soon a judge stops, but no test's verdict.
const HARMLESS_KEYS: [&str; 6] = [
    "on_reject",
    "full_feedback",
    "hint",
    "description",
    "input_visualizer_args",
    "output_visualizer_args",
];

#[derive(Clone, Default, PartialEq)]
pub(super) struct TestSettings {
    /// The submission's own arguments.
    pub arguments: Vec<String>,
    input_validators: ValidatorArguments,
    output_validators: ValidatorArguments,
}

/// Arguments for every validator, or for each by its name.
#[derive(Clone, Default, PartialEq)]
struct ValidatorArguments {
    shared: Vec<String>,
    named: Vec<(String, Vec<String>)>,
}

impl ValidatorArguments {
    /// They are words, a map from names to words, or `{name: NAME, flags: WORDS}`.
    fn parse(node: &YamlNode) -> Result<Self, String> {
        let mut arguments = Self::default();
        if let Some(name) = node.get("name") {
            let flags = node.get("flags").map_or(Ok(Vec::new()), YamlNode::words)?;
            arguments.named.push((name.text()?.to_owned(), flags));
        } else if matches!(node, YamlNode::Map(_)) {
            node.each(|name, words| {
                arguments.named.push((name.to_owned(), words.words()?));
                Ok(())
            })?;
        } else {
            arguments.shared = node.words()?;
        }
        Ok(arguments)
    }

    fn of(&self, validator: &Path) -> &[String] {
        let own = self.named.iter().find(|(name, _)| is_named(validator, name));
        own.map_or(&self.shared, |(_, words)| words)
    }

    fn unknown_name(&self, validators: &[PathBuf]) -> Option<&str> {
        let mut names = self.named.iter().map(|(name, _)| name.as_str());
        names.find(|name| !validators.iter().any(|path| is_named(path, name)))
    }
}

fn is_named(program: &Path, name: &str) -> bool {
    [program.file_name(), program.file_stem()].contains(&Some(name.as_ref()))
}

impl TestSettings {
    /// Changes the settings that the file at `path` has, if there is such a file.
    pub fn apply(
        &mut self,
        path: &Path,
        config: &Config,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        yaml::read(path, |key, value| {
            match key {
                "args" => self.arguments = value.words()?,
                "input_validator_args" | "input_validator_flags" => {
                    self.input_validators = ValidatorArguments::parse(value)?;
                }
                "output_validator_args" | "output_validator_flags" => {
                    self.output_validators = ValidatorArguments::parse(value)?;
                }
                _ if config.is_scored && SCORING_KEYS.contains(&key) => {}
                "grading" if value.text()? == "default" => {}
                // These flags only choose which failing test's verdict is shown.
                "grader_flags" if value.words()?.iter().all(|flag| flag.ends_with("_error")) => {}
                _ if SCORING_KEYS.contains(&key) => {
                    remarks.add_unsupported(path, format!("`{key}` is only for scoring problems"));
                }
                "scoring" | "static_validation_score" | "static_validator_args" => {
                    remarks.add_unsupported(path, format!("`{key}` is not supported"));
                }
                _ if HARMLESS_KEYS.contains(&key) => {}
                _ => remarks.add_unsupported(path, format!("there is no key `{key}`")),
            }
            Ok(())
        })
    }

    /// A name that has arguments here, but is no validator's.
    pub fn unknown_validator(&self, validators: &Validators) -> Option<&str> {
        let of_input = self.input_validators.unknown_name(&validators.input);
        of_input.or(self.output_validators.unknown_name(&validators.output))
    }

    /// Fails if the default output validator is given a flag that it does not have.
    pub fn rules(&self, config: &Config, validators: &Validators) -> Result<JudgingRules, String> {
        let call = |path: &Path, arguments: [&[String]; 2]| ToolCall {
            program: ProgramSource::at(path),
            protocol: Protocol::Kattis,
            arguments: arguments.concat(),
        };
        let mut rules =
            JudgingRules { checker_trust: CheckerTrust::InPackage, ..JudgingRules::default() };
        for path in &validators.runnable_input {
            rules.validators.push(call(path, [self.input_validators.of(path), &self.arguments]));
        }
        rules.validators.extend_from_slice(&validators.scripts);
        for path in &validators.output {
            rules
                .checkers
                .push(call(path, [&config.validator_flags, self.output_validators.of(path)]));
        }
        if config.is_interactive {
            rules.interactor = rules.checkers.pop();
        } else if rules.checkers.is_empty() {
            let flags = [&config.validator_flags[..], &self.output_validators.shared].concat();
            if config.version == FormatVersion::Current {
                refuse_repeated_tolerance(&flags)?;
            }
            rules.comparison = default_validator(&flags)?;
        }
        Ok(rules)
    }
}

/// The comparison that the default output validator makes with these flags.
fn default_validator(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, as_kattis: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut tolerance = || match flags.next().map(|word| word.parse::<f64>()) {
            Some(Ok(number)) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
            _ => Err(format!("`{flag}` needs a number after it")),
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.spacing = SpacingRule::Exact,
            "float_absolute_tolerance" => comparison.absolute_tolerance = tolerance()?,
            "float_relative_tolerance" => comparison.relative_tolerance = tolerance()?,
            "float_tolerance" => {
                comparison.absolute_tolerance = tolerance()?;
                comparison.relative_tolerance = comparison.absolute_tolerance;
            }
            _ => return Err(format!("the default validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}

fn refuse_repeated_tolerance(flags: &[String]) -> Result<(), String> {
    for own in ["float_absolute_tolerance", "float_relative_tolerance"] {
        if flags.iter().filter(|&flag| flag == own || flag == "float_tolerance").count() > 1 {
            return Err("the default validator is given a tolerance twice".into());
        }
    }
    Ok(())
}
