//! A user's program that talks to an interactor.

use std::sync::Arc;

use super::{Subject, SubjectKind, Traits};
use crate::case::Case;
use crate::error::Error;
use crate::evaluation::{Evaluation, RunMode};
use crate::judge::DialogueJudge;
use crate::program::{Executor, Limits};
use crate::user_program::UserProgram;
use crate::warning::Warning;

pub(super) struct InteractiveProgram {
    pub program: UserProgram,
    pub judge: Arc<DialogueJudge>,
    pub limits: Limits,
}

impl Subject for InteractiveProgram {
    fn traits(&self) -> Traits {
        Traits {
            kind: SubjectKind::InteractiveProgram,
            time_limit: self.limits.time,
            memory_limit: Some(self.limits.memory),
            judges_new_inputs: true,
            is_cheap_to_run: false,
        }
    }

    /// The program cannot run without the interactor, so its answers are judged in every mode.
    fn evaluate(&self, cases: &[Case], mode: RunMode) -> Result<Vec<Evaluation>, Error> {
        let limits = Limits { time: mode.time_limit(self.limits.time), ..self.limits };
        let mut evaluation = match mode {
            RunMode::Search { .. } | RunMode::Quick | RunMode::CrashOnly => {
                self.judge.screen(&self.program, &cases[0], limits)?
            }
            RunMode::Careful | RunMode::LimitsOnly { .. } => {
                self.judge.evaluate(&self.program, &cases[0], limits)?
            }
        };
        if let Some(failure) = evaluation.outcome.failure_mut() {
            failure.add_stderr(&evaluation.stderr);
        }
        Ok(vec![evaluation])
    }

    /// The interactor is given an empty answer file for a new input.
    fn expected_answer(&self, _case: &Case) -> Option<Vec<u8>> {
        Some(Vec::new())
    }

    fn sources(&self) -> Vec<&[u8]> {
        vec![self.program.program.source()]
    }

    fn executor(&self) -> Option<String> {
        // A dialogue has no executor between these two.
        let is_served = self.program.program.executor() == Executor::Snapshot;
        Some(if is_served { Executor::Snapshot } else { Executor::Fresh }.to_string())
    }

    fn doubt(&self) -> Option<Error> {
        self.judge.doubt()
    }

    fn warnings(&self) -> Vec<Warning> {
        self.program.warnings().chain(self.judge.warnings()).collect()
    }
}
