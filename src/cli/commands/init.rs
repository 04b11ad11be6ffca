//! `init`: a problem folder that runs as it is. No existing file is ever changed.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::cli::error::CliError;
use crate::cli::output;
use crate::error::Error;
use crate::files;
use crate::formats::CONFIG_FILE;
use crate::results::Status;
use crate::text::printable_path;

const FILES: [(&str, &str); 4] = [
    ("input.spec", include_str!("template/input.spec")),
    ("solution.cpp", include_str!("template/solution.cpp")),
    ("brute.cpp", include_str!("template/brute.cpp")),
    (CONFIG_FILE, include_str!("template/duipai.toml")),
];

pub(in crate::cli) fn init(folder: &Path) -> Result<Status, Error> {
    let config = files::join(folder, CONFIG_FILE);
    if config.exists() {
        return Err(CliError::AlreadyExists(config).into());
    }
    fs::create_dir_all(folder).map_err(files::cannot("create", folder))?;
    for (name, content) in FILES {
        let path = files::join(folder, name);
        if path.exists() {
            output::print(format!("kept  {}\n", printable_path(&path)))?;
            continue;
        }
        let written =
            fs::File::create_new(&path).and_then(|mut file| file.write_all(content.as_bytes()));
        written.map_err(files::cannot("write", &path))?;
        output::print(format!("wrote {}\n", printable_path(&path)))?;
    }
    output::print("Describe your input in input.spec, put in your programs, then: duipai run\n")?;
    Ok(Status::Passed)
}
