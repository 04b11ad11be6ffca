//! Access to the `fixtures` folder, whose README says what is in it.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::Sandbox;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility/fixtures").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn read_json(name: &str) -> Value {
    serde_json::from_str(&read(name)).unwrap()
}

/// A new copy of the folder in which release 1 was run. Each command needs its own, because a
/// command that saves a finding changes what the next one does.
pub fn user_folder() -> Sandbox {
    let sandbox = Sandbox::empty();
    copy_folder(&path("files"), &sandbox.path(""));
    sandbox
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}
