//! What a job found.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::tally::Tally;
use super::token::Token;
use crate::Error;
use crate::input::sampler_v1::Exhausted;
use crate::judge::{Failure, Verdict};

/// An input on which a solution fails, shrunk as far as possible.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) failure: Failure,
    pub(crate) input: Vec<u8>,
    /// The input before it was shrunk.
    pub(crate) original: Vec<u8>,
    pub(crate) shrinking: Shrinking,
    /// The generated case that showed it, and where that came in the schedule.
    pub(crate) token: Option<Token>,
    pub(crate) position: Option<u64>,
    /// The stored input that showed it.
    pub(crate) source: Option<PathBuf>,
    pub(crate) file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shrinking {
    NotTried,
    NeedsSpec,
    Shrunk { evaluations: u64, finished: bool },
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

    /// The token for [`Campaign::replay`](crate::Campaign::replay), if a generated case showed it.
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
}

/// How one solution fared on one problem.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    pub problem: String,
    pub solution: String,
    /// Whether anything judges its answers.
    pub has_judge: bool,
    pub executor: Option<String>,
    /// Stored or given inputs that it ran on, and those whose answer was judged too.
    pub replayed: u64,
    pub replayed_compared: u64,
    pub tally: Tally,
    /// The counts of the largest input run and of the largest compared, such as `n = 200000`.
    pub largest: Option<String>,
    pub largest_compared: Option<String>,
    pub exhausted: Option<Exhausted>,
    /// Whether the user's own generator made its cases.
    pub own_generator: bool,
    pub finding: Option<Finding>,
    pub error: Option<Error>,
}

/// The result of a campaign. Its [`Display`](std::fmt::Display) is the report that a person reads.
#[derive(Clone, Default)]
pub struct Report {
    /// Only a search has one.
    pub(crate) seed: Option<u64>,
    /// The seed of a replayed token.
    pub(crate) replayed_seed: Option<u64>,
    pub(crate) standings: Vec<Standing>,
    /// Errors that belong to no one solution.
    pub(crate) errors: Vec<Error>,
    pub(crate) warnings: Vec<String>,
    pub(crate) interrupted: bool,
    pub(crate) search_time: Duration,
}

impl Report {
    /// What failed. A solution has at most one finding.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.standings.iter().filter_map(|standing| standing.finding.as_ref())
    }

    /// How many generated cases were run.
    pub fn cases(&self) -> u64 {
        self.total(|standing| standing.tally.cases)
    }

    /// How many of those had their answer judged, not only their running.
    pub fn compared(&self) -> u64 {
        self.total(|standing| standing.tally.compared)
    }

    /// How many stored inputs were run.
    pub fn replayed(&self) -> u64 {
        self.total(|standing| standing.replayed)
    }

    /// The solutions of one problem run the same cases, so the furthest counts for all.
    pub(crate) fn total(&self, count: impl Fn(&Standing) -> u64) -> u64 {
        let problems = self.standings.chunk_by(|a, b| a.problem == b.problem);
        problems.map(|solutions| solutions.iter().map(&count).max().unwrap_or(0)).sum()
    }

    /// Each distinct error once: a broken reference breaks every solution's trial alike.
    pub(crate) fn all_errors(&self) -> Vec<&Error> {
        let mut errors: Vec<&Error> = Vec::new();
        for error in self
            .errors
            .iter()
            .chain(self.standings.iter().filter_map(|standing| standing.error.as_ref()))
        {
            if !errors.iter().any(|known| known.message == error.message) {
                errors.push(error);
            }
        }
        errors
    }

    pub(crate) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
