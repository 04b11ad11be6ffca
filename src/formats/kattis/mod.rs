//! Reads a Kattis / ICPC problem package: <https://www.kattis.com/problem-package-format/>.

mod config;
mod data;
mod error;
mod programs;
mod submissions;
mod test_settings;
mod unsupported;
mod validators;
mod yaml;

use std::path::Path;

use crate::error::Error;
use crate::model::{Remarks, SolutionProgram, Suite};
use crate::program::{Limits, Toolchain};
use config::{Config, PROBLEM_FILE};
use validators::Validators;

pub(super) use data::DATA_FOLDER;
pub(super) use programs::source_at;
pub(super) use submissions::named_by_user;

pub(crate) struct Package {
    pub suite: Suite,
    pub submissions: Vec<SolutionProgram>,
    /// If the suite derives its time limit, the one here means nothing.
    pub limits: Limits,
}

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).is_file()
}

pub(crate) fn read(root: &Path, toolchain: &Toolchain) -> Result<Package, Error> {
    // Paths in messages then have no `./` in front.
    let root = if root == Path::new(".") { Path::new("") } else { root };
    let mut remarks = Remarks::default();
    let config = Config::read(root, &mut remarks)?;
    unsupported::check_folders(root, &mut remarks)?;
    unsupported::check_constants(root, &config)?;
    let validators = Validators::find(root, &config, toolchain, &mut remarks)?;
    let data = data::read(root, &config, &validators, &mut remarks)?;
    let submissions = submissions::read(root, config.version, toolchain, &mut remarks)?;
    let suite = Suite {
        version: config.version_name.clone(),
        tests: data.tests,
        invalid_inputs: data.invalid_inputs,
        output_examples: data.output_examples,
        runs_every_validator: validators.runs_every_input_validator(),
        has_accepted_solution: submissions.iter().any(|it| it.label.starts_with("accepted/")),
        has_other_tests: false,
        time_policy: config.time_policy,
        remarks,
    };
    Ok(Package { suite, submissions, limits: config.limits })
}
