//! What the files of a folder are for, as far as their names tell.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::settings_files::SettingsFiles;
use crate::error::Error;
use crate::files;
use crate::program::Languages;

/// What a source file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourcePurpose {
    Solution,
    Reference,
    Generator,
    Checker,
    Interactor,
    Validator,
    /// A template, or a loop of the user's own that compares programs.
    Other,
}

/// A file whose name starts or ends with one of these words has that purpose. The first match counts.
const TELLING_WORDS: [(SourcePurpose, &[&str]); 6] = [
    (
        SourcePurpose::Generator,
        &["gen", "generator", "generate", "rand", "datamaker", "mkdata", "maker"],
    ),
    (SourcePurpose::Checker, &["checker", "chk", "spj"]),
    (SourcePurpose::Interactor, &["interactor", "interact"]),
    (SourcePurpose::Validator, &["validator", "validate", "val"]),
    (
        SourcePurpose::Reference,
        &[
            "brute",
            "bruteforce",
            "force",
            "bf",
            "slow",
            "naive",
            "baoli",
            "暴力",
            "ref",
            "reference",
        ],
    ),
    (SourcePurpose::Other, &["check", "stress", "duipai", "对拍", "compare", "template"]),
];
/// The "standard" solution is the reference for others, and is itself tested against a brute force.
const STANDARD_WORD: &str = "std";

pub(crate) struct FolderContents {
    pub specs: Vec<PathBuf>,
    programs: Vec<(PathBuf, SourcePurpose)>,
}

impl SourcePurpose {
    pub fn of(source: &Path) -> Self {
        // A file is often named after its problem's title, which may have any word in the middle.
        let mut words = words_of(source);
        words.retain(|word| !word.starts_with(char::is_numeric));
        let ends = [words.first(), words.last()];
        let is_told =
            |telling: &[&str]| ends.iter().flatten().any(|it| telling.contains(&it.as_str()));
        let told = TELLING_WORDS.iter().find(|(_, telling)| is_told(telling));
        told.map_or(SourcePurpose::Solution, |&(purpose, _)| purpose)
    }

    /// The flag that names such a program.
    pub fn flag(self) -> &'static str {
        match self {
            SourcePurpose::Solution | SourcePurpose::Other => "-s",
            SourcePurpose::Reference => "-r",
            SourcePurpose::Generator => "--gen",
            SourcePurpose::Checker => "--checker",
            SourcePurpose::Interactor => "--interactor",
            SourcePurpose::Validator => "--validator",
        }
    }

    /// The option that names such a program, if it is a single path.
    pub(super) fn option_in(self, options: &mut Options) -> Option<&mut Option<PathBuf>> {
        match self {
            SourcePurpose::Reference => Some(&mut options.reference),
            SourcePurpose::Checker => Some(&mut options.checker),
            SourcePurpose::Interactor => Some(&mut options.interactor),
            SourcePurpose::Validator => Some(&mut options.validator),
            SourcePurpose::Solution | SourcePurpose::Generator | SourcePurpose::Other => None,
        }
    }
}

impl FolderContents {
    pub fn of(folder: &Path) -> Result<Self, Error> {
        let languages = Languages::new(&SettingsFiles::find(Some(folder))?.languages())?;
        let mut contents = Self { specs: Vec::new(), programs: Vec::new() };
        for path in files::list(folder)?.iter().filter(|path| path.is_file()) {
            let path = files::join(folder, path.file_name().unwrap_or_default());
            if files::has_extension(&path, "spec") {
                contents.specs.push(path);
            } else if languages.is_source(&path) {
                let purpose = SourcePurpose::of(&path);
                contents.programs.push((path, purpose));
            }
        }
        if contents.with(SourcePurpose::Reference).is_empty()
            && contents.with(SourcePurpose::Solution).len() > 1
        {
            for (path, purpose) in &mut contents.programs {
                if *purpose == SourcePurpose::Solution && words_of(path) == [STANDARD_WORD] {
                    *purpose = SourcePurpose::Reference;
                }
            }
        }
        Ok(contents)
    }

    pub fn is_empty(&self) -> bool {
        self.specs.is_empty() && self.programs.is_empty()
    }

    pub fn with(&self, purpose: SourcePurpose) -> Vec<PathBuf> {
        let programs = self.programs.iter().filter(|(_, known)| *known == purpose);
        programs.map(|(path, _)| path.clone()).collect()
    }
}

/// The words of a file's name in lower case: `a`, `brute` and `2` for `A_Brute2.cpp` or `aBrute2.cpp`.
pub(super) fn words_of(path: &Path) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in path.file_stem().unwrap_or_default().to_string_lossy().chars() {
        let starts_word = (previous.is_lowercase() && letter.is_uppercase())
            || previous.is_numeric() != letter.is_numeric()
            || previous.is_ascii() != letter.is_ascii();
        if starts_word {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_words_tell_a_purpose() {
        let names = [
            "B_Generate_Login.cpp",
            "bfs.cpp",
            "a_bf.cpp",
            "aBrute2.py",
            "genes.c",
            "gen2.py",
            "a暴力.cpp",
        ];
        let expected = [
            SourcePurpose::Solution,
            SourcePurpose::Solution,
            SourcePurpose::Reference,
            SourcePurpose::Reference,
            SourcePurpose::Solution,
            SourcePurpose::Generator,
            SourcePurpose::Reference,
        ];
        assert_eq!(names.map(|name| SourcePurpose::of(Path::new(name))), expected);
    }
}
