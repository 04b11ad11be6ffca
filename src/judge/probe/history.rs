//! What is known so far of whether a checker can reject a wrong output.

use foldhash::HashSet;

use super::trial::{Trial, right_output};
use crate::error::Error;
use crate::judge::checker::Checker;
use crate::judge::error::{JudgeError, Misuse};
use crate::judge::protocol::Submission;
use crate::text::excerpt;

/// The checker is tried on the accepted inputs with these numbers. They thin out because a search
/// starts with the tiniest inputs, on which any output may be right. Tuned by hand; not critical.
const TRIED_INPUTS: [usize; 12] = [1, 2, 3, 4, 5, 6, 8, 16, 32, 64, 128, 256];

#[derive(Default)]
pub(super) struct ProbeHistory {
    /// The hashes of the inputs on which it has accepted an output.
    inputs: HashSet<blake3::Hash>,
    latest: Option<Trial>,
    /// Whether it has rejected anything, even if only an output that it could not parse.
    pub has_rejected: bool,
    pub accepts_empty_output: bool,
    pub result: Option<ProbeResult>,
}

pub(super) enum ProbeResult {
    Trusted,
    Distrusted(Error),
}

impl ProbeHistory {
    /// Takes note that the checker has accepted `submission`, and tries it if a trial is due.
    pub fn add(&mut self, checker: &Checker, submission: Submission) -> Result<(), Error> {
        // Where nothing is to be printed, a checker need not read the output at all.
        let adds_nothing =
            self.latest.is_some() && right_output(submission).trim_ascii().is_empty();
        if self.result.is_some() || adds_nothing {
            return Ok(());
        }
        let is_new = self.inputs.insert(blake3::hash(submission.input));
        if !is_new || !TRIED_INPUTS.contains(&self.inputs.len()) {
            return Ok(());
        }
        let trial = Trial::run(checker, submission)?;
        self.has_rejected |= trial.has_stopped_an_output();
        self.accepts_empty_output |= trial.has_stopped_an_output() && trial.accepts_empty_output();
        let is_misused = trial.rejects_in_words_only();
        if trial.proves_checker() && !is_misused {
            self.result = Some(ProbeResult::Trusted);
            return Ok(());
        }
        self.latest = Some(trial);
        if is_misused || TRIED_INPUTS.last() == Some(&self.inputs.len()) {
            self.conclude(checker)?;
        }
        Ok(())
    }

    /// Decides on the trials so far. A checker that has rejected something may only be lenient, so
    /// it is trusted unless there is a better way to call it.
    pub fn conclude(&mut self, checker: &Checker) -> Result<(), Error> {
        if self.result.is_some() {
            return Ok(());
        }
        let Some(trial) = &self.latest else { return Ok(()) };
        let misuse = match trial.diagnose(checker)? {
            Some(misuse) => misuse,
            None if self.has_rejected => {
                self.result = Some(ProbeResult::Trusted);
                return Ok(());
            }
            None => Misuse::Unknown { how_to_reject: checker.protocol.how_to_reject() },
        };
        let cause = JudgeError::CheckerAcceptsWrongOutput {
            checker: checker.program.name.clone(),
            misuse,
            example: trial.accepted_example().map(|text| excerpt::around_difference(text, None)),
        };
        self.result = Some(ProbeResult::Distrusted(Error::on_input(cause, &trial.input)));
        Ok(())
    }

    pub fn distrust(&self) -> Option<Error> {
        match &self.result {
            Some(ProbeResult::Distrusted(error)) => Some(error.clone()),
            Some(ProbeResult::Trusted) | None => None,
        }
    }
}
