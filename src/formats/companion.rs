//! A problem as the Competitive Companion browser extension sends it, and the folder made of it.
//!
//! All of it comes from a web page. So no text of it is ever a path or a setting as it stands.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::options::CONFIG_FILE;
use super::units;
use crate::error::{Cause, Error};
use crate::files::{self, MAX_FILE_BYTES};
use crate::text::{decode, printable};

const MAX_TESTS: usize = 1000;
const MAX_NAME_LETTERS: usize = 60;
const MAX_COMMENT_LETTERS: usize = 500;
/// How many folders may have the same name but for a number.
const MAX_NAMESAKES: usize = 1000;
const SAMPLES_FOLDER: &str = "samples";
/// The samples of an interactive problem are dialogues, which cannot be run as tests.
const DIALOGUES_FOLDER: &str = "dialogues";
/// Windows takes these for devices, as it does COM1 and LPT1.
const DEVICE_NAMES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

#[derive(Debug, thiserror::Error)]
enum CompanionError {
    #[error("it is not a problem from Competitive Companion: {0}")]
    Json(serde_json::Error),
    #[error("it has more than {MAX_TESTS} samples")]
    TooManyTests,
    #[error("there are {MAX_NAMESAKES} folders like {} already", .0.display())]
    NoFreeName(PathBuf),
}

impl Cause for CompanionError {}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CompanionProblem {
    name: String,
    /// The judge, and then the contest.
    #[serde(default)]
    group: String,
    #[serde(default)]
    url: String,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<CompanionTest>,
    batch: Option<CompanionBatch>,
}

#[derive(Deserialize)]
struct CompanionTest {
    input: String,
    output: String,
}

/// The problems of a contest come one to a request.
#[derive(Deserialize)]
struct CompanionBatch {
    size: u64,
}

pub(crate) enum FolderClaim {
    /// It has just been made, and is empty.
    New(PathBuf),
    /// The same problem was sent before.
    Existing(PathBuf),
}

impl CompanionProblem {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        let problem: Self = serde_json::from_slice(json).map_err(CompanionError::Json)?;
        if problem.tests.len() > MAX_TESTS {
            return Err(CompanionError::TooManyTests.into());
        }
        Ok(problem)
    }

    pub fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// A problem that is sent alone gets a folder in `root`, and a contest gets a folder of them.
    pub fn claim_folder(&self, root: &Path) -> Result<FolderClaim, Error> {
        let mut parent = root.to_owned();
        if self.batch.as_ref().is_some_and(|batch| batch.size > 1) {
            let (FolderClaim::New(contest) | FolderClaim::Existing(contest)) =
                claim(root, &folder_name(&self.group, "contest"), |_| true)?;
            parent = contest;
        }
        claim(&parent, &folder_name(&self.name, "problem"), |folder| {
            let config = files::read_text(&folder.join(CONFIG_FILE), MAX_FILE_BYTES);
            config.is_ok_and(|config| config.starts_with(self.heading().as_bytes()))
        })
    }

    /// Writes them in its new folder, and returns the inputs that can be run.
    pub fn write_samples(&self, folder: &Path) -> Result<Vec<PathBuf>, Error> {
        let mut inputs = Vec::new();
        for (number, test) in (1..).zip(&self.tests) {
            let [input, answer] = if self.is_interactive() {
                ["read.txt", "printed.txt"].map(|end| format!("{DIALOGUES_FOLDER}/{number}-{end}"))
            } else {
                ["in", "ans"].map(|end| format!("{SAMPLES_FOLDER}/{number}.{end}"))
            };
            for (name, text) in [(&input, &test.input), (&answer, &test.output)] {
                // Pages often hold a no-break space where the judge's file has a plain one.
                let text = decode::clean(text.replace('\u{a0}', " ").into_bytes());
                files::write_atomically(&folder.join(name), &text)?;
            }
            inputs.extend((!self.is_interactive()).then(|| folder.join(input)));
        }
        Ok(inputs)
    }

    /// Its `duipai.toml`. It names no solution, so that the one in the folder is chosen.
    pub fn config(&self, spec: &str) -> String {
        let mut config = format!("{}spec = \"{spec}\"\n", self.heading());
        if self.is_interactive() {
            config +=
                "# It is interactive. `duipai init --with interactor` writes one to start from.\n";
            config += "interactor = \"interactor.cpp\"\n";
        } else if !self.tests.is_empty() {
            config += &format!("tests = [\"{SAMPLES_FOLDER}\"]\n");
        }
        let time = self.time_limit.map(|milliseconds| format!("{}s", milliseconds / 1000.0));
        let memory = self.memory_limit.map(|megabytes| format!("{megabytes}M"));
        let limits = [
            ("time-limit", time.filter(|it| units::time_limit(it).is_ok())),
            ("memory-limit", memory.filter(|it| units::bytes(it).is_ok())),
        ];
        for (key, limit) in limits {
            config += &match limit {
                Some(limit) => format!("{key} = \"{limit}\"\n"),
                None => format!("# The page gave no {key}, so the default holds.\n"),
            };
        }
        config
    }

    fn heading(&self) -> String {
        let comment = |text: &str| {
            let is_shown = |letter: &char| !letter.is_control();
            let line: String = text.chars().filter(is_shown).take(MAX_COMMENT_LETTERS).collect();
            format!("# {}\n", printable(line.as_bytes()))
        };
        comment(&self.name) + &comment(&self.url)
    }
}

/// Makes the folder `name`, or `name-2` and so on, unless one of those `is_wanted`. A link is passed
/// over, since it may lead out of `parent`.
fn claim(
    parent: &Path,
    name: &str,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<FolderClaim, Error> {
    for number in 1..=MAX_NAMESAKES {
        let numbered = if number == 1 { name.to_owned() } else { format!("{name}-{number}") };
        let folder = files::join(parent, numbered);
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(FolderClaim::New(folder)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                if folder.symlink_metadata().is_ok_and(|it| it.is_dir()) && is_wanted(&folder) {
                    return Ok(FolderClaim::Existing(folder));
                }
            }
            Err(error) => return Err(files::cannot("create", &folder)(error)),
        }
    }
    Err(CompanionError::NoFreeName(files::join(parent, name)).into())
}

/// The letters and digits of `title`, with a dash for whatever is between them.
fn folder_name(title: &str, kind: &str) -> String {
    let words: Vec<_> =
        title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_LETTERS).collect();
    let name = name.trim_end_matches('-');
    let letters = name.trim_end_matches(char::is_numeric).to_lowercase();
    if name.is_empty() {
        kind.to_owned()
    } else if DEVICE_NAMES.contains(&letters.as_str()) {
        format!("{name}-{kind}")
    } else {
        name.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_is_one_plain_component() {
        let names = [
            ("A. Theatre Square", "A-Theatre-Square"),
            ("P1001 两数之和", "P1001-两数之和"),
            ("../../.ssh/x", "ssh-x"),
            ("C:\\x\0\n$(y)", "C-x-y"),
            ("..", "problem"),
            ("COM1", "COM1-problem"),
        ];
        for (title, name) in names {
            assert_eq!(folder_name(title, "problem"), name);
        }
        assert!(folder_name(&"𠀀".repeat(1000), "problem").len() < 250);
    }
}
