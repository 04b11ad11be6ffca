//! The bugs of `bugs.toml`, and the programs that they are planted in.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Result;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalog {
    bug: Vec<Bug>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bug {
    pub problem: String,
    pub name: String,
    pub kind: String,
    /// Whether it was kept out of sight while the search was tuned.
    #[serde(default)]
    pub held_out: bool,
    edits: Vec<(String, String)>,
    minimum: Option<String>,
}

impl Bug {
    pub fn title(&self) -> String {
        let remark = if self.held_out { " (held out)" } else { "" };
        format!("{}/{}{remark}", self.problem, self.name)
    }

    /// The size of the smallest failing input, where that is known.
    pub fn minimum_size(&self) -> Option<u64> {
        self.minimum.as_deref().map(size)
    }

    /// Writes the problem's correct program, with this bug in it, into `folder`.
    pub fn plant(&self, folder: &Path) -> Result<PathBuf> {
        let mut source = read(&correct_program(&self.problem))?;
        for (text, replacement) in &self.edits {
            let count = source.matches(text).count();
            if count != 1 {
                let title = self.title();
                return Err(format!("{title}: {text:?} occurs {count} times, not once").into());
            }
            source = source.replace(text, replacement);
        }
        let path = folder.join(format!("{}-{}.cpp", self.problem, self.name));
        fs::write(&path, source)?;
        Ok(path)
    }
}

pub fn load() -> Result<Vec<Bug>> {
    let text = read(&root().join("benches/zoo/bugs.toml"))?;
    let catalog: Catalog = toml::from_str(&text).map_err(|error| format!("bugs.toml: {error}"))?;
    Ok(catalog.bug)
}

pub fn correct_program(problem: &str) -> PathBuf {
    root().join(format!("benches/zoo/correct/{problem}.cpp"))
}

/// How the command line names a problem: an example by its folder, a built-in one by its name, and
/// one of the zoo's own by its spec, with its correct program as the reference.
pub fn problem_arguments(problem: &str) -> Vec<PathBuf> {
    let folder = root().join("examples").join(problem);
    let spec = root().join(format!("benches/zoo/specs/{problem}.spec"));
    if spec.is_file() {
        vec![spec, "-r".into(), correct_program(problem), "--memory-limit=256M".into()]
    } else if folder.is_dir() {
        vec![folder]
    } else {
        vec![problem.into()]
    }
}

/// The tokens of an input. A number is one; a string is one for each character.
pub fn size(input: &str) -> u64 {
    let weight = |token: &str| if token.parse::<i64>().is_ok() { 1 } else { token.len() as u64 };
    input.split_whitespace().map(weight).sum()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    // The edits span lines, and a checkout may have turned their ends into CRLF.
    Ok(text.replace("\r\n", "\n"))
}
