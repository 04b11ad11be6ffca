//! Runs some requested cases on one solution, until one fails. Every case of a campaign, stored or
//! generated, is run here.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::error::IllegalInput;
use super::inputs::{GeneratedCases, Inputs};
use super::problem::Target;
use super::sources::CaseRequest;
use crate::case::{Case, Origin};
use crate::error::Error;
use crate::evaluation::{Cost, Evaluation, Failure, RunMode};
use crate::results::Coverage;
use crate::{corpus, interrupt};

/// A failure as it was first seen.
#[derive(Clone)]
pub(super) struct FailedCase {
    /// It may be very large, so it is shared and not copied.
    pub case: Arc<Case>,
    pub failure: Failure,
    /// Its place in the search, if the search found it.
    pub position: Option<u64>,
}

/// What ends the testing of a solution.
pub(super) enum Stop {
    Failure(Box<FailedCase>),
    Error(Error),
}

/// What a caller needs to know, and to decide, while a batch runs.
pub(super) trait BatchObserver {
    fn observe(&mut self, cases: &[Case], evaluations: &[Evaluation]);
    /// Whether to leave the rest of the batch. Its first case is run whatever this says.
    fn should_stop(&self) -> bool;
}

/// For a caller that learns nothing from the runs.
pub(super) struct UntilInterrupted;

impl BatchObserver for UntilInterrupted {
    fn observe(&mut self, _: &[Case], _: &[Evaluation]) {}

    fn should_stop(&self) -> bool {
        interrupt::is_requested()
    }
}

pub(super) struct BatchRunner<'a> {
    pub target: Target<'a>,
    pub seed: u64,
    pub mode: RunMode,
    pub coverage: &'a mut Coverage,
    pub observer: &'a mut dyn BatchObserver,
}

/// How far some cases got.
enum Progression {
    AllRan,
    Left,
    /// At the case with this index.
    Stopped(usize, Stop),
}

impl BatchRunner<'_> {
    /// Returns what stopped the batch, if anything did, with the index of its request.
    pub fn run(
        &mut self,
        requests: &[CaseRequest],
        generated: &mut GeneratedCases,
    ) -> Option<(usize, Stop)> {
        let started = Instant::now();
        let stop = self.run_requests(requests, generated);
        self.coverage.elapsed += started.elapsed();
        stop
    }

    fn run_requests(
        &mut self,
        requests: &[CaseRequest],
        generated: &mut GeneratedCases,
    ) -> Option<(usize, Stop)> {
        let mut done = 0;
        while done < requests.len() {
            if done > 0 && self.observer.should_stop() {
                break;
            }
            let mut consumed = 1;
            let progression = match &requests[done] {
                CaseRequest::Generate(_) | CaseRequest::Derive(..) => {
                    let progression = self.generate_and_run(&requests[done..], generated);
                    consumed = generated.consumed;
                    progression
                }
                CaseRequest::Load(path) => self.load_and_run(path),
                CaseRequest::Ready(case) => self.run_ready(case),
            };
            match progression {
                Progression::AllRan => done += consumed,
                Progression::Left => break,
                Progression::Stopped(at, stop) => return Some((done + at, stop)),
            }
        }
        None
    }

    /// Generates and runs the first of `requests`, as many as `generated.consumed` then says.
    fn generate_and_run(
        &mut self,
        requests: &[CaseRequest],
        generated: &mut GeneratedCases,
    ) -> Progression {
        let inputs = &self.target.problem.inputs;
        let mut mode = self.mode;
        let result = if let CaseRequest::Derive(_, wanted) = requests[0] {
            if let RunMode::Search { reference_time, .. } = mode {
                mode = RunMode::Search { reference_time, wanted };
            }
            let alike: Vec<_> = requests.iter().map_while(|it| it.derivation_for(wanted)).collect();
            inputs.derive(&alike, generated)
        } else {
            let ids: Vec<_> = requests.iter().map_while(CaseRequest::case_id).collect();
            inputs.generate(self.seed, &ids, generated)
        };
        if let Err(error) = result {
            return Progression::Stopped(0, Stop::Error(error));
        }
        self.coverage.discards.merge(std::mem::take(&mut generated.discards));
        match self.run_cases(generated.cases(), mode) {
            Progression::Stopped(at, stop) => Progression::Stopped(generated.indices[at], stop),
            other => other,
        }
    }

    fn run_ready(&mut self, case: &Arc<Case>) -> Progression {
        let mut progression = self.run_cases(std::slice::from_ref(case), self.mode);
        if let Progression::Stopped(_, Stop::Failure(failed)) = &mut progression {
            failed.case = case.clone();
        }
        progression
    }

    fn load_and_run(&mut self, path: &Arc<Path>) -> Progression {
        let inputs = &self.target.problem.inputs;
        match load(inputs, path) {
            Ok(case) => match self.run_cases(std::slice::from_ref(&case), self.mode) {
                Progression::Stopped(at, Stop::Error(error)) => {
                    let error = match corpus::caveat(path, case.text(), inputs.id()) {
                        Some(caveat) => error.at(format!("{} ({caveat})", path.display())),
                        None => error.at(path.display()),
                    };
                    Progression::Stopped(at, Stop::Error(error))
                }
                other => other,
            },
            Err(_) if corpus::has_vanished(path) => Progression::AllRan,
            Err(error) => Progression::Stopped(0, Stop::Error(error)),
        }
    }

    fn run_cases(&mut self, cases: &[Case], mode: RunMode) -> Progression {
        let mut done = 0;
        while done < cases.len() {
            if done > 0 && self.observer.should_stop() {
                return Progression::Left;
            }
            let mut evaluations = match self.target.subject.evaluate(&cases[done..], mode) {
                Ok(evaluations) => evaluations,
                Err(error) => return Progression::Stopped(done, Stop::Error(error)),
            };
            let evaluated = &cases[done..done + evaluations.len()];
            for (case, evaluation) in evaluated.iter().zip(&evaluations) {
                self.coverage.add(case, evaluation);
                self.coverage.only_timed +=
                    u64::from(!mode.judges_answers() && evaluation.outcome.is_undecided());
                if let Some(file) = case.origin.file() {
                    let Cost { time, memory } = evaluation.cost;
                    tracing::debug!(solution = self.target.name, ?file, ?time, memory, "ran");
                }
            }
            self.observer.observe(evaluated, &evaluations);
            done += evaluations.len();
            if let Some(failure) = evaluations.pop().and_then(|last| last.outcome.into_failure()) {
                let failed =
                    FailedCase { case: Arc::new(cases[done - 1].clone()), failure, position: None };
                return Progression::Stopped(done - 1, Stop::Failure(Box::new(failed)));
            }
        }
        Progression::AllRan
    }
}

fn load(inputs: &Inputs, path: &Arc<Path>) -> Result<Case, Error> {
    let input = inputs.tidy(&corpus::load_input(path)?).map_err(|invalid| {
        IllegalInput::BreaksFormat { file: path.display().to_string(), invalid }
    })?;
    let answer = corpus::load_answer(path)?;
    Ok(Case { answer, ..Case::new(input, Origin::Stored(path.clone())) })
}
