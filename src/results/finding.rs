//! An input on which a solution fails.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::recipe::RecipeNote;
use crate::case::Case;
use crate::corpus::Caveat;
use crate::evaluation::{Failure, Verdict};
use crate::token::Token;

/// An input on which a solution fails, shrunk as far as possible.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) failure: Failure,
    pub(crate) input: Vec<u8>,
    /// Its trees, graphs and grids, if they are small.
    pub(crate) drawing: Option<String>,
    /// The input before it was shrunk.
    pub(crate) original: Vec<u8>,
    pub(crate) shrinking: Shrinking,
    /// Names the generated case that showed it.
    pub(crate) token: Option<Token>,
    /// The recipe that `original` was built from.
    pub(crate) recipe: Option<RecipeNote>,
    /// Where that case came in the search, from 1.
    pub(crate) position: Option<u64>,
    /// The stored input that showed it.
    pub(crate) original_file: Option<PathBuf>,
    /// The file that holds `input`.
    pub(crate) file: Option<PathBuf>,
    /// The file that holds `original`, if the user's generator made that and it was then shrunk.
    pub(crate) generators_file: Option<PathBuf>,
    /// Why the stored input that showed it may not be a fair test.
    pub(crate) caveat: Option<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shrinking {
    NotTried,
    /// Without a format, an input cannot be edited.
    NeedsSpec,
    /// It is `finished` if it ended for lack of ideas, and not of time.
    Shrunk {
        evaluations: u64,
        finished: bool,
    },
}

impl Finding {
    /// How the solution failed.
    pub fn verdict(&self) -> Verdict {
        self.failure.verdict
    }

    /// The reason for the verdict.
    pub fn message(&self) -> &str {
        &self.failure.message
    }

    /// The shrunk input, as text.
    pub fn input(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.input)
    }

    /// The token for [`Campaign::replay`](crate::Campaign::replay), if the sampler's case showed it.
    /// An input that the guided search made has none: [`Self::input`] reproduces it.
    pub fn replay_token(&self) -> Option<String> {
        self.token.as_ref().map(Token::to_string)
    }

    /// Where the shrunk input is saved, if there is a corpus.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// How many candidates were run to shrink it.
    pub fn evaluations(&self) -> u64 {
        match self.shrinking {
            Shrinking::Shrunk { evaluations, .. } => evaluations,
            Shrinking::NotTried | Shrinking::NeedsSpec => 0,
        }
    }

    /// The finding that `case` is as it stands.
    pub(crate) fn unshrunk(case: &Case, failure: Failure) -> Self {
        let file = case.origin.file().map(Path::to_owned);
        Self {
            failure,
            input: case.text().to_vec(),
            drawing: None,
            original: case.text().to_vec(),
            shrinking: Shrinking::NotTried,
            token: None,
            recipe: None,
            position: None,
            original_file: file.clone(),
            file,
            generators_file: None,
            caveat: None,
        }
    }

    pub(crate) fn was_shrunk(&self) -> bool {
        self.input != self.original
    }
}
