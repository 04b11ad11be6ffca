//! Reads a Kattis / ICPC problem package: <https://www.kattis.com/problem-package-format/>.

mod config;
mod data;
mod programs;
mod scoring;
mod submissions;
mod test_settings;
mod unsupported;
mod validators;

use std::path::Path;

use super::package::Package;
use crate::error::Error;
use crate::model::{Remarks, Suite};
use crate::program::Toolchain;
use config::{Config, PROBLEM_FILE};
use validators::Validators;

pub(super) use data::DATA_FOLDER;
pub(super) use programs::source_at;

pub(super) fn is_package(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).is_file()
}

pub(crate) fn read(root: &Path, toolchain: &Toolchain) -> Result<Package, Error> {
    // Paths in messages then have no `./` in front.
    let root = if root == Path::new(".") { Path::new("") } else { root };
    let mut remarks = Remarks::default();
    let config = Config::read(root, &mut remarks)?;
    unsupported::check_folders(root, &config, &mut remarks)?;
    unsupported::check_constants(root, &config)?;
    let validators = Validators::find(root, &config, toolchain, &mut remarks)?;
    let data = data::read(root, &config, &validators, &mut remarks)?;
    let submissions = submissions::read(root, &config, toolchain, &mut remarks)?;
    let scoring = match config.is_scored {
        true => Some(scoring::read(root, config.version, &data.tests, toolchain, &mut remarks)?),
        false => None,
    };
    let suite = Suite {
        invalid_inputs: data.invalid_inputs,
        output_examples: data.output_examples,
        runs_every_validator: validators.runs_every_input_validator(),
        has_accepted_solution: submissions.iter().any(|it| it.label.starts_with("accepted/")),
        time_policy: config.time_policy,
        scoring,
        ..Suite::new(&config.version_name, data.tests, remarks)
    };
    let includes = programs::includes(root)?;
    Ok(Package { submissions, includes, ..Package::new(suite, config.limits) })
}
