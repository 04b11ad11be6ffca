//! Which standards of C and C++ to compile in, given that an old compiler knows fewer.

use std::fs;
use std::path::Path;

use super::context::{BuildContext, InstalledTool};
use super::language::LanguageKind;
use crate::program::error::{IoContext, ProgramError};

pub const OPTIMIZATION_FLAG: &str = "-O2";

// Each list starts with the newest. A compiler from before a standard knows it by a draft's name.
pub const C_STANDARDS: &[&str] = &["-std=gnu17", "-std=gnu11", "-std=gnu99"];
pub const CPP_STANDARDS: &[&str] = &[
    "-std=gnu++20",
    "-std=gnu++2a",
    "-std=gnu++17",
    "-std=gnu++1z",
    "-std=gnu++14",
    "-std=gnu++1y",
    "-std=gnu++11",
];
/// For older code, such as `cin >> s + 1` or a global called `size`.
pub const OLD_CPP_STANDARDS: &[&str] = &["-std=gnu++14", "-std=gnu++11"];

/// A file in the cache's entry for a flag, if the compiler refused it.
const REFUSED: &str = "refused";

/// Asks a compiler about flags. The cache keeps its answers.
pub struct FlagProbe<'a> {
    pub context: &'a BuildContext,
    pub compiler: &'a InstalledTool,
    pub language: LanguageKind,
}

impl FlagProbe<'_> {
    /// The first flag that the compiler knows, or else the last, so that its error is seen.
    pub fn first_known(&self, flags: &[&'static str]) -> Result<&'static str, ProgramError> {
        for flag in flags {
            if self.knows(flag)? {
                return Ok(flag);
            }
        }
        Ok(flags[flags.len() - 1])
    }

    pub fn knows(&self, flag: &str) -> Result<bool, ProgramError> {
        let language = if self.language == LanguageKind::C { "c" } else { "c++" };
        let step = self.compiler.launch.clone().args([flag, "-x", language, "-E", "-"]);
        let key = self.compiler.cache_key("flag").words(&step.args);
        let entry = self.context.cache.find_or_make(&key, |folder| {
            match self.context.compile(step, folder, Path::new(flag)) {
                Err(ProgramError::Compile { message, .. }) if message.contains(flag) => {
                    fs::write(folder.join(REFUSED), message).path_context("write to", folder)
                }
                result => result,
            }
        });
        match entry {
            Ok(entry) => Ok(!entry.join(REFUSED).exists()),
            // It failed for another reason, which the real build will show.
            Err(ProgramError::Compile { .. }) => Ok(true),
            Err(error) => Err(error),
        }
    }
}
