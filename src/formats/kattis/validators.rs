//! Finds a package's validators. An *output validator* is what duipai calls a checker, or in an
//! interactive problem, an interactor.

use std::path::{Path, PathBuf};

use super::config::{Config, FormatVersion};
use super::programs::{is_runnable, programs_in};
use crate::error::Error;
use crate::files;
use crate::formats::package_error::PackageError;
use crate::judge::Protocol;
use crate::model::{ProgramSource, Remarks, ToolCall};
use crate::program::Toolchain;
use crate::warning::Warning;

pub(super) struct Validators {
    pub input: Vec<PathBuf>,
    /// Those of `input` that can be run.
    pub runnable_input: Vec<PathBuf>,
    /// The others of `input` that can: scripts for checktestdata.
    pub scripts: Vec<ToolCall>,
    /// With none, the default comparison decides.
    pub output: Vec<PathBuf>,
}

impl Validators {
    pub fn find(
        root: &Path,
        config: &Config,
        toolchain: &Toolchain,
        remarks: &mut Remarks,
    ) -> Result<Self, Error> {
        let mut input = programs_in(&root.join("input_validators"), remarks)?;
        input.extend(programs_in(&root.join("input_format_validators"), remarks)?);
        let mut runnable_input = Vec::new();
        let mut scripts = Vec::new();
        for path in &input {
            if files::has_extension(path, "ctd") {
                match checktestdata(path) {
                    Some(call) => scripts.push(call),
                    None => remarks
                        .add_skipped(path, "it needs checktestdata: `pip install checktestdata`"),
                }
            } else if is_runnable(path, toolchain) {
                runnable_input.push(path.clone());
            } else {
                remarks.add_skipped(path, "input validators in this language are not supported");
            }
        }
        if runnable_input.is_empty() && scripts.is_empty() {
            remarks.warnings.push(Warning::NoInputValidator);
        }
        Ok(Self {
            input,
            runnable_input,
            scripts,
            output: output_validators(root, config, remarks)?,
        })
    }

    pub fn runs_every_input_validator(&self) -> bool {
        !self.input.is_empty() && self.runnable_input.len() + self.scripts.len() == self.input.len()
    }
}

/// Runs `script` with the program in C++, or else with the one in Python. Both exit with 0 on a legal input.
fn checktestdata(script: &Path) -> Option<ToolCall> {
    let path = ["checktestdata", "pyctd"].into_iter().find_map(|name| which::which(name).ok())?;
    let arguments = vec![std::path::absolute(script).ok()?.display().to_string()];
    let program = ProgramSource { path, ..ProgramSource::at(script) };
    Some(ToolCall { program, protocol: Protocol::TESTLIB, arguments })
}

fn output_validators(
    root: &Path,
    config: &Config,
    remarks: &mut Remarks,
) -> Result<Vec<PathBuf>, Error> {
    // The current format has one program in `output_validator/`. The legacy format has any number
    // of them in `output_validators/`.
    let current_folder = root.join("output_validator");
    let legacy_folder = root.join("output_validators");
    let in_current = files::list(&current_folder)?;
    let in_legacy = programs_in(&legacy_folder, remarks)?;
    let found = match config.version {
        FormatVersion::Legacy => {
            if !in_current.is_empty() {
                remarks.add_unsupported(
                    &current_folder,
                    "in the legacy format this is output_validators/",
                );
            }
            if !config.is_custom && !in_legacy.is_empty() {
                remarks.add_unsupported(
                    &legacy_folder,
                    "problem.yaml does not say `validation: custom`",
                );
            }
            if config.is_custom { in_legacy } else { Vec::new() }
        }
        FormatVersion::Draft if in_current.is_empty() => in_legacy,
        FormatVersion::Draft | FormatVersion::Current => {
            if !in_legacy.is_empty() {
                remarks.add_unsupported(&legacy_folder, "since 2025-09 this is output_validator/");
            }
            match &in_current[..] {
                [] => Vec::new(),
                [only] if only.is_dir() => in_current,
                _ => vec![current_folder.clone()],
            }
        }
    };
    if found.is_empty() && (config.is_custom || config.is_interactive) {
        let is_legacy = config.version == FormatVersion::Legacy;
        let folder = if is_legacy { legacy_folder } else { current_folder };
        return Err(PackageError::NoOutputValidator(folder).into());
    }
    if found.len() > 1 && config.is_interactive {
        return Err(PackageError::SeveralInteractors.into());
    }
    Ok(found)
}
