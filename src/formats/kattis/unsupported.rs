//! Names the parts of a package that duipai does not use, so that none is passed over in silence.

use std::path::Path;

use super::config::Config;
use super::data::DATA_FOLDER;
use crate::error::Error;
use crate::files;
use crate::formats::package_error::PackageError;
use crate::model::Remarks;

/// A larger file is not searched for constants, but refused.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

pub(super) fn check_folders(
    root: &Path,
    config: &Config,
    remarks: &mut Remarks,
) -> Result<(), Error> {
    let is_used = |name: &str| files::list(&root.join(name)).map(|inside| !inside.is_empty());
    if is_used("static_validator")? {
        remarks
            .add_unsupported(&root.join("static_validator"), "static validators are not supported");
    }
    if is_used("graders")? && !config.is_scored {
        remarks.add_unsupported(&root.join("graders"), "a grader is only run in a scoring problem");
    }
    for name in ["answer_validators", "input_visualizer", "output_visualizer", "generators"] {
        if is_used(name)? {
            remarks.add_skipped(&root.join(name), "its programs are not run");
        }
    }
    Ok(())
}

/// Constants are not filled in, so nothing can be judged if a program or a setting uses one.
pub(super) fn check_constants(root: &Path, config: &Config) -> Result<(), Error> {
    if config.constants.is_empty() {
        return Ok(());
    }
    for folder in ["submissions", "input_validators", "output_validator", DATA_FOLDER] {
        for file in files::list_recursively(&root.join(folder))? {
            if folder == DATA_FOLDER && !files::has_extension(&file, "yaml") {
                continue;
            }
            let text = files::read_text(&file, MAX_SOURCE_BYTES)?;
            let text = String::from_utf8_lossy(&text);
            // A constant is written `{{name}}` or `{{name.variant}}`.
            let is_used = |name: &&String| {
                ["}}", "."].iter().any(|end| text.contains(&["{{", name, end].concat()))
            };
            if let Some(name) = config.constants.iter().find(is_used) {
                return Err(PackageError::ConstantUsed { file, name: name.clone() }.into());
            }
        }
    }
    Ok(())
}
