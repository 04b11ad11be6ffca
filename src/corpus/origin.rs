//! Records what a saved input was made for, so that it is not held against the solution of another
//! problem in silence.
//!
//! The record of `corpus/sum/HASH.in` is the file `corpus/.origins/sum/HASH`, with lines such as
//! `generator gen.py@1f0c22ab`. It is apart from the inputs so that their folder can be copied to a
//! judge. An input need not have a record, and lines with unknown keys are ignored.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files;
use crate::token::{HashedPath, ProblemId};

const FOLDER: &str = ".origins";
const MAX_RECORD_BYTES: u64 = 1 << 20;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct OriginRecord {
    pub spec: Option<HashedPath>,
    pub generator: Option<HashedPath>,
    /// The campaign, if one of its shards saved the input.
    pub campaign: Option<String>,
    /// Which shard that was, from 1.
    pub shard: Option<u64>,
    /// The name of the generator's own input that it was shrunk from.
    pub shrunk_from: Option<String>,
}

/// Why a saved input may not be a fair test of the problem at hand.
#[derive(Clone, Debug)]
pub(crate) enum Caveat {
    OtherSpec(HashedPath),
    OtherGenerator(HashedPath),
    /// Nothing can validate it, and it has no record.
    UnknownGenerator,
    ShrunkFromGenerator(PathBuf),
}

impl OriginRecord {
    pub fn of(problem: &ProblemId) -> Self {
        // Only a spec has a hash. A built-in problem never changes.
        let spec = problem.source.hash.is_some().then(|| problem.source.clone());
        Self { spec, generator: problem.generator.clone(), ..Self::default() }
    }

    /// None if the input has no record that can be read.
    pub fn load(input: &Path) -> Option<Self> {
        let text = files::read_text(&path_for(input)?, MAX_RECORD_BYTES).ok()?;
        let mut record = Self::default();
        for line in String::from_utf8_lossy(&text).lines() {
            match line.trim().split_once(' ') {
                Some(("spec", value)) => record.spec = HashedPath::parse(value),
                Some(("generator", value)) => record.generator = HashedPath::parse(value),
                Some(("campaign", value)) => record.campaign = Some(value.to_owned()),
                Some(("shard", value)) => record.shard = value.parse().ok(),
                Some(("shrunk-from", value)) => record.shrunk_from = Some(value.to_owned()),
                _ => {}
            }
        }
        Some(record)
    }

    /// An input that is in the corpus already keeps the record that it has.
    pub(super) fn save_if_new(&self, input: &Path) -> Result<(), Error> {
        let Some(path) = path_for(input).filter(|_| !input.exists()) else { return Ok(()) };
        if *self == Self::default() {
            remove(input);
            return Ok(());
        }
        let fields = [
            ("spec", self.spec.as_ref().map(HashedPath::to_string)),
            ("generator", self.generator.as_ref().map(HashedPath::to_string)),
            ("campaign", self.campaign.clone()),
            ("shard", self.shard.map(|number| number.to_string())),
            ("shrunk-from", self.shrunk_from.clone()),
        ];
        let mut text = String::new();
        for (key, value) in fields {
            if let Some(value) = value {
                text += &format!("{key} {value}\n");
            }
        }
        files::write_atomically(&path, text.as_bytes())
    }
}

/// Removes an input's record, if it has one.
pub(super) fn remove(input: &Path) {
    if let Some(path) = path_for(input) {
        // A record that is left behind does no harm, as the next input of that name replaces it.
        let _ = std::fs::remove_file(path);
    }
}

fn path_for(input: &Path) -> Option<PathBuf> {
    let folder = input.parent()?;
    Some(folder.parent()?.join(FOLDER).join(folder.file_name()?).join(input.file_stem()?))
}

impl Caveat {
    /// The caveat, if any, for an input that duipai saved and that is now run for `problem`.
    pub fn of(input: &Path, problem: &ProblemId) -> Option<Self> {
        let now = OriginRecord::of(problem);
        let Some(then) = OriginRecord::load(input) else {
            let cannot_validate = now.generator.is_some() && now.spec.is_none();
            return cannot_validate.then_some(Caveat::UnknownGenerator);
        };
        let changed = |then: Option<HashedPath>, now: Option<HashedPath>| {
            then.filter(|then| now.is_some_and(|now| now.hash != then.hash))
        };
        changed(then.spec, now.spec)
            .map(Caveat::OtherSpec)
            .or(changed(then.generator, now.generator).map(Caveat::OtherGenerator))
            .or(then
                .shrunk_from
                .map(|name| Caveat::ShrunkFromGenerator(input.with_file_name(name))))
    }
}

/// A sentence about "this input".
impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ADVICE: &str = "if it is not a legal input of this problem, delete its file";
        match self {
            Caveat::OtherSpec(spec) => write!(
                f,
                "this input was saved for another spec ({} as it was then); {ADVICE}",
                spec.path.display()
            ),
            Caveat::OtherGenerator(generator) => write!(
                f,
                "this input was saved from another generator ({} as it was then); {ADVICE}",
                generator.path.display()
            ),
            Caveat::UnknownGenerator => write!(
                f,
                "this input was saved by an earlier run, perhaps from another generator; {ADVICE}"
            ),
            Caveat::ShrunkFromGenerator(original) => write!(
                f,
                "this input was shrunk from the generator's {}, and may break a guarantee that the \
                 spec does not state; {ADVICE}",
                original.display()
            ),
        }
    }
}
