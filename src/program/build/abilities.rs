//! What a C or C++ compiler can add to a build. Old ones, and most of those for Windows, lack some of it.

use std::fs;
use std::path::Path;

use super::standard::FlagProbe;
use crate::program::error::{IoContext, ProgramError};

pub const FILLING_FLAG: &str = "-ftrivial-auto-var-init=pattern";
pub const TRACING_FLAG: &str = "-fsanitize-coverage=trace-pc,trace-cmp";
pub const SANITIZING_FLAG: &str = "-fsanitize=address,undefined";

/// A file in the cache's entry for a trial link, if that failed.
const FAILED: &str = "failed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    Filling,
    Sanitizers,
    Coverage,
}

impl FlagProbe<'_> {
    /// Fails, with the reason, if the compiler lacks it.
    pub fn require(&self, ability: Ability) -> Result<(), ProgramError> {
        let has_it = match ability {
            Ability::Filling => self.knows(FILLING_FLAG)?,
            Ability::Coverage => self.knows(TRACING_FLAG)?,
            Ability::Sanitizers => self.links_with(SANITIZING_FLAG)?,
        };
        let reason = match ability {
            Ability::Filling => "the compiler is too old for that (GCC can from version 12)",
            Ability::Coverage => "the compiler is too old for that (GCC can from version 8)",
            Ability::Sanitizers => "the compiler does not have them",
        };
        if has_it { Ok(()) } else { Err(ProgramError::CompilerLacks(reason)) }
    }

    /// Whether this is the first time, since the cache was made, that this is asked of this compiler.
    pub fn is_first_mention(&self, ability: Ability) -> bool {
        let key = self.compiler.cache_key("mention").words([format!("{ability:?}")]);
        let mut is_first = false;
        let marked = self.context.cache.find_or_make(&key, |_| {
            is_first = true;
            Ok(())
        });
        is_first || marked.is_err()
    }

    fn links_with(&self, flag: &str) -> Result<bool, ProgramError> {
        let step = self.compiler.launch.clone().args([flag, "trial.c", "-o", "trial.exe"]);
        let key = self.compiler.cache_key("trial link").words(&step.args);
        let entry = self.context.cache.find_or_make(&key, |folder| {
            let write =
                |name, text| fs::write(folder.join(name), text).path_context("write to", folder);
            write("trial.c", "int main(void) { return 0; }\n".to_owned())?;
            match self.context.compile(step, folder, Path::new(flag)) {
                Err(ProgramError::Compile { message, .. }) => write(FAILED, message),
                result => result,
            }
        })?;
        Ok(!entry.join(FAILED).exists())
    }
}
