//! The tests under `data/`, and the examples there that test the validators.

use std::path::{Path, PathBuf};

use super::config::{Config, FormatVersion};
use super::programs::{IGNORED_NAME, is_ignored_name};
use super::test_settings::TestSettings;
use super::validators::Validators;
use crate::error::Error;
use crate::files::{self, FileError, MAX_FOLDER_DEPTH};
use crate::formats::package_error::{PackageError, bad_setting};
use crate::model::{OutputExample, Remarks, Test};
use crate::warning::Warning;

pub(in crate::formats) const DATA_FOLDER: &str = "data";
/// The file of a group's settings, in the legacy format and in the current one.
pub(super) const LEGACY_GROUP_FILE: &str = "testdata.yaml";
pub(super) const CURRENT_GROUP_FILE: &str = "test_group.yaml";

#[derive(Default)]
pub(super) struct PackageData {
    /// The samples, then the secret tests.
    pub tests: Vec<Test>,
    pub invalid_inputs: Vec<Test>,
    pub output_examples: Vec<OutputExample>,
}

pub(super) fn read(
    root: &Path,
    config: &Config,
    validators: &Validators,
    remarks: &mut Remarks,
) -> Result<PackageData, Error> {
    let folder = root.join(DATA_FOLDER);
    let mut reader = DataReader { config, validators, remarks, has_unknown_validator: false };
    let settings = reader.settings_in(&folder, &TestSettings::default())?;
    let mut data = PackageData::default();
    for path in files::list(&folder)? {
        let name = files::name_of(&path);
        let mut tests = || reader.tests_in(&path, &name, &settings);
        match name.as_str() {
            "sample" | "secret" => data.tests.extend(tests()?),
            "invalid_input" | "invalid_inputs" => data.invalid_inputs.extend(tests()?),
            "valid_output" | "valid_outputs" => {
                data.output_examples.extend(tests()?.into_iter().map(valid_example));
            }
            "invalid_output" | "invalid_outputs" => {
                let invalid = |test| OutputExample { is_valid: false, ..valid_example(test) };
                data.output_examples.extend(tests()?.into_iter().map(invalid));
            }
            LEGACY_GROUP_FILE | CURRENT_GROUP_FILE => {}
            _ => reader.remarks.add_skipped(&path, "tests belong in sample/ or secret/"),
        }
    }
    for test in &data.tests {
        if config.is_interactive && !test.has_only_stdin() {
            return Err(PackageError::InteractiveAttachments(test.input.clone()).into());
        }
        if !config.is_interactive && test.answer.is_none() {
            return Err(PackageError::NoAnswer(test.input.clone()).into());
        }
        // A test's `.out` file is what the statement shows as its output.
        if config.version != FormatVersion::Legacy && test.input.with_extension("out").is_file() {
            data.output_examples.push(valid_example(test.clone()));
        }
    }
    let last = data.tests.last().ok_or(PackageError::NoTest(folder))?;
    if !last.name.starts_with("secret/") {
        remarks.warnings.push(Warning::NoSecretTest);
    }
    Ok(data)
}

fn valid_example(test: Test) -> OutputExample {
    OutputExample { output: test.input.with_extension("out"), test, is_valid: true }
}

struct DataReader<'a> {
    config: &'a Config,
    validators: &'a Validators,
    remarks: &'a mut Remarks,
    /// Such a mistake is usually in every test, and is only named once.
    has_unknown_validator: bool,
}

impl DataReader<'_> {
    fn settings_in(
        &mut self,
        folder: &Path,
        inherited: &TestSettings,
    ) -> Result<TestSettings, Error> {
        let mut settings = inherited.clone();
        let files = [
            (LEGACY_GROUP_FILE, self.config.version != FormatVersion::Current),
            (CURRENT_GROUP_FILE, self.config.version != FormatVersion::Legacy),
        ];
        for (name, is_read_by_judges) in files {
            let path = folder.join(name);
            let mut changed = settings.clone();
            changed.apply(&path, self.config, self.remarks)?;
            let why = "this version of the format does not read a file of that name";
            if is_read_by_judges {
                settings = changed;
            } else if changed != settings {
                self.remarks.add_unsupported(&path, why);
            } else if path.exists() {
                self.remarks.add_skipped(&path, why);
            }
        }
        Ok(settings)
    }

    /// The tests of the group in `folder`, which is called `group`, and of the groups below it.
    fn tests_in(
        &mut self,
        folder: &Path,
        group: &str,
        inherited: &TestSettings,
    ) -> Result<Vec<Test>, Error> {
        if group.matches('/').count() > MAX_FOLDER_DEPTH {
            return Err(FileError::TooDeep(folder.to_owned()).into());
        }
        let settings = self.settings_in(folder, inherited)?;
        let mut entries = files::list(folder)?;
        entries.sort_by_cached_key(|path| files::name_of(path).trim_end_matches(".in").to_owned());
        let mut tests = Vec::new();
        for path in entries {
            let name = files::name_of(&path);
            if is_ignored_name(&name) {
                self.remarks.add_skipped(&path, IGNORED_NAME);
            } else if path.is_dir() {
                if !name.ends_with(".files") {
                    tests.extend(self.tests_in(&path, &format!("{group}/{name}"), &settings)?);
                }
            } else if let Some(stem) = name.strip_suffix(".in") {
                tests.push(self.test(format!("{group}/{stem}"), path, settings.clone())?);
            } else if name.ends_with(".ans") && !path.with_extension("in").exists() {
                self.remarks.add_skipped(&path, "it has no .in file");
            }
        }
        Ok(tests)
    }

    fn test(
        &mut self,
        name: String,
        input: PathBuf,
        mut settings: TestSettings,
    ) -> Result<Test, Error> {
        if self.config.version != FormatVersion::Legacy {
            settings.apply(&input.with_extension("yaml"), self.config, self.remarks)?;
        }
        if !self.has_unknown_validator
            && let Some(unknown) = settings.unknown_validator(self.validators)
        {
            self.has_unknown_validator = true;
            let why = format!("it has flags for `{unknown}`, which is no validator");
            self.remarks.add_unsupported(&input, why);
        }
        Ok(Test {
            is_sample: name.starts_with("sample/"),
            name,
            answer: Some(input.with_extension("ans")).filter(|path| path.is_file()),
            files: Some(input.with_extension("files")).filter(|path| path.exists()),
            rules: settings.rules(self.config, self.validators).map_err(bad_setting(&input))?,
            arguments: settings.arguments,
            input,
            ..Test::default()
        })
    }
}
