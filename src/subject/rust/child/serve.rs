//! The child's side: evaluates the inputs that its parent sends.

use std::io;
use std::sync::Arc;

use super::wire::{ChildReply, ChildRequest};
use crate::evaluation::Evaluation;
use crate::input::{Format, Invalid, Source};
use crate::subject::rust::problem::{AnyProblem, ReadInput};
use crate::subject::rust::worker::{BatchEnd, WorkOrder, Worker};
use crate::subject::rust::{crash_note, panics};

/// Serves the parent until that has gone, and then ends the process.
pub(crate) fn serve(problem: Arc<dyn AnyProblem>, stack_bytes: usize) -> ! {
    panics::print_with(|panic| eprintln!("{panic}"));
    crash_note::disable_core_dumps();
    let problem = Arc::new(Announcing(problem));
    let mut worker = Worker::start(problem.clone(), stack_bytes, None);
    reply(&ChildReply::Ready);
    while let Some(request) = ChildRequest::receive(&mut io::stdin().lock()) {
        let mut order = WorkOrder::default();
        order.push(&request.input, request.should_judge);
        let (mut evaluations, end) = match &worker {
            Ok(worker) => worker.run(order, request.time_limit),
            Err(error) => (Vec::new(), BatchEnd::Failed(error.clone())),
        };
        reply(&match (evaluations.pop(), &end) {
            (Some(evaluation), _) => ChildReply::Evaluated(Box::new(evaluation)),
            (None, BatchEnd::Failed(error)) => ChildReply::Failed(error.message()),
            (None, BatchEnd::JudgeHung) => ChildReply::JudgeHung,
            (None, _) => ChildReply::SolverHung,
        });
        if matches!(end, BatchEnd::WorkerEnded) {
            worker = Worker::start(problem.clone(), stack_bytes, None);
        }
    }
    std::process::exit(0)
}

fn reply(reply: &ChildReply) {
    // If this fails the parent has gone, which the next request finds out.
    let _ = reply.send(&mut io::stdout().lock());
}

/// A problem that tells the parent when its solver has returned.
struct Announcing(Arc<dyn AnyProblem>);

impl Format for Announcing {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid> {
        self.0.walk(source)
    }
}

impl AnyProblem for Announcing {
    fn evaluate(
        &self,
        text: &[u8],
        should_judge: &dyn Fn() -> bool,
    ) -> Result<Evaluation, Invalid> {
        self.0.evaluate(text, &|| {
            reply(&ChildReply::Judging);
            should_judge()
        })
    }

    fn read_ahead(&self, text: &[u8]) -> Result<ReadInput<'_>, Invalid> {
        self.0.read_ahead(text)
    }

    fn describe_input(&self, text: &[u8]) -> Option<String> {
        self.0.describe_input(text)
    }
}
