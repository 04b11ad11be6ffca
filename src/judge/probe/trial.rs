//! Tries a checker on the right output and on wrong ones for one input, and explains the result.

use std::time::Duration;

use super::wrong_outputs::{Kind, WrongOutput, wrong_outputs};
use crate::error::Error;
use crate::judge::checker::{CheckVerdict, Checker};
use crate::judge::error::Misuse;
use crate::judge::protocol::{Protocol, Submission};
use crate::program::Limits;
use crate::text::quoted;
use crate::user_program::TOOL_LIMITS;

/// A checker may loop for ever on an output that it did not expect. It gets this long, or this many
/// times what it took on the right output. Both are tuned by hand and not critical.
const MIN_TIME: Duration = Duration::from_secs(1);
const TIME_FACTOR: u32 = 5;
/// A checker's message that starts with one of these words is a rejection in all but its exit code.
const WORDS_OF_REJECTION: [&str; 3] = ["wa", "wrong", "incorrect"];

pub(super) struct Trial {
    pub input: Vec<u8>,
    answer: Option<Vec<u8>>,
    /// The answer, or where there is none, the solution's output.
    right: Vec<u8>,
    limits: Limits,
    pub accepts_right: bool,
    said_of_right: String,
    results: Vec<TriedOutput>,
}

struct TriedOutput {
    output: WrongOutput,
    verdict: CheckVerdict,
    said: String,
}

impl TriedOutput {
    fn is_accepted(&self) -> bool {
        matches!(self.verdict, CheckVerdict::Accepted)
    }

    fn is_rejected(&self) -> bool {
        matches!(self.verdict, CheckVerdict::Rejected | CheckVerdict::Partial(_))
    }

    fn is_altered(&self) -> bool {
        self.output.kind == Kind::Altered
    }

    fn is_rejected_in_words_only(&self) -> bool {
        self.is_accepted() && WORDS_OF_REJECTION.contains(&first_word(&self.said).as_str())
    }
}

/// The output that is taken to be right for a submission's input.
pub(super) fn right_output<'a>(submission: Submission<'a>) -> &'a [u8] {
    submission.answer.unwrap_or(submission.output)
}

impl Trial {
    pub fn run(checker: &Checker, submission: Submission) -> Result<Self, Error> {
        let mut trial = Self::of_right_output(checker, submission)?;
        for output in wrong_outputs(&trial.right) {
            let wrong = Submission { output: &output.text, ..submission };
            let check = checker.check_fresh(wrong, trial.limits)?;
            trial.results.push(TriedOutput {
                output,
                verdict: check.verdict,
                said: check.explanation,
            });
        }
        Ok(trial)
    }

    /// A trial in which no wrong output has been tried.
    pub fn of_right_output(checker: &Checker, submission: Submission) -> Result<Self, Error> {
        let right = right_output(submission);
        let check = checker.check_fresh(Submission { output: right, ..submission }, TOOL_LIMITS)?;
        let usual_time = if check.run.ending.is_limit() { Duration::ZERO } else { check.run.cpu };
        Ok(Self {
            input: submission.input.to_vec(),
            answer: submission.answer.map(<[u8]>::to_vec),
            right: right.to_vec(),
            limits: Limits { time: MIN_TIME.max(usual_time * TIME_FACTOR), ..TOOL_LIMITS },
            accepts_right: matches!(check.verdict, CheckVerdict::Accepted),
            said_of_right: check.explanation,
            results: Vec::new(),
        })
    }

    /// Whether the checker has told a wrong output from the right one by its content. One that
    /// rejects by a failed assertion shows that by letting no altered output through.
    pub fn proves_checker(&self) -> bool {
        let altered: Vec<_> = self.results.iter().filter(|tried| tried.is_altered()).collect();
        let accepts_none = !altered.is_empty() && !altered.iter().any(|tried| tried.is_accepted());
        accepts_none || altered.iter().any(|tried| tried.is_rejected())
    }

    /// A crash on an output that cannot be parsed says nothing of how the checker judges.
    pub fn has_stopped_an_output(&self) -> bool {
        let is_stopped = |tried: &TriedOutput| {
            tried.is_rejected() || (tried.is_altered() && !tried.is_accepted())
        };
        self.results.iter().any(is_stopped)
    }

    pub fn rejects_in_words_only(&self) -> bool {
        self.results.iter().any(TriedOutput::is_rejected_in_words_only)
    }

    pub fn accepts_empty_output(&self) -> bool {
        self.accepted().any(|tried| tried.output.kind == Kind::Empty)
    }

    /// The wrong output that best shows what the checker lets through.
    pub fn accepted_example(&self) -> Option<&[u8]> {
        let example = self.accepted().find(|tried| tried.is_altered()).or(self.accepted().next());
        example.map(|tried| tried.output.text.as_slice())
    }

    /// Why the checker accepted the wrong outputs that it did, if that can be found out.
    pub fn diagnose(&self, checker: &Checker) -> Result<Option<Misuse>, Error> {
        let accepted = || self.accepted().map(|tried| &tried.output);
        // Any way of calling a checker may make it stumble over junk, so that is the last resort.
        let mut wrong: Vec<_> = accepted().filter(|it| it.kind == Kind::Altered).collect();
        if wrong.is_empty() && !self.has_stopped_an_output() {
            wrong = accepted().collect();
        }
        if self.answer.is_none() && self.tells_apart(checker, &wrong)? {
            return Ok(Some(Misuse::NeedsAnswer));
        }
        if let Some(protocol) = self.other_protocol_that_tells_apart(checker, &wrong)? {
            return Ok(Some(Misuse::OtherStyle(protocol.name())));
        }
        let says_otherwise = |tried: &&TriedOutput| {
            let word = first_word(&tried.said);
            let differs = !word.is_empty() && word != first_word(&self.said_of_right);
            tried.is_rejected_in_words_only() || (differs && !self.has_stopped_an_output())
        };
        Ok(self.accepted().find(says_otherwise).map(|tried| Misuse::PrintsVerdict {
            said: quoted(tried.said.lines().next().unwrap_or_default().as_bytes()),
            how_to_reject: checker.protocol.how_to_reject(),
        }))
    }

    /// For a checker that does not accept the right output, the protocol under which it works.
    pub fn fitting_protocol(&self, checker: &Checker) -> Result<Option<Protocol>, Error> {
        let outputs = wrong_outputs(&self.right);
        let wrong: Vec<_> = outputs.iter().collect();
        // Then all that it lacks is an answer.
        if self.answer.is_none() && self.tells_apart(checker, &wrong)? {
            return Ok(None);
        }
        self.other_protocol_that_tells_apart(checker, &wrong)
    }

    fn other_protocol_that_tells_apart(
        &self,
        checker: &Checker,
        wrong: &[&WrongOutput],
    ) -> Result<Option<Protocol>, Error> {
        for protocol in Protocol::ALL {
            let is_other = protocol.name() != checker.protocol.name();
            if is_other && self.tells_apart(&Checker { protocol, ..checker.clone() }, wrong)? {
                return Ok(Some(protocol));
            }
        }
        Ok(None)
    }

    /// Whether, with the right output as the answer, it accepts that and rejects one of `wrong`.
    fn tells_apart(&self, checker: &Checker, wrong: &[&WrongOutput]) -> Result<bool, Error> {
        let verdict_on = |output| {
            let submission = Submission { input: &self.input, output, answer: Some(&self.right) };
            checker.check_fresh(submission, self.limits).map(|check| check.verdict)
        };
        if wrong.is_empty() || !matches!(verdict_on(&self.right)?, CheckVerdict::Accepted) {
            return Ok(false);
        }
        for output in wrong {
            if matches!(
                verdict_on(&output.text)?,
                CheckVerdict::Rejected | CheckVerdict::Partial(_)
            ) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn accepted(&self) -> impl Iterator<Item = &TriedOutput> {
        self.results.iter().filter(|tried| tried.is_accepted())
    }
}

fn first_word(text: &str) -> String {
    text.chars().take_while(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect()
}
