//! Interactive problems on the snapshot executor.
//!
//! The two servers talk directly, so nothing records who ended first or what was said in which order.
//! Such a run can therefore only show a pass. Anything else is for [`converse`] to judge.

use super::audit::SearchRun;
use super::built::Program;
use super::converse::{Conversation, DIALOGUE_BYTES, Party, converse, interactor_limits};
use super::error::{ProgramError, check_interrupt};
use super::executor::Executor;
use super::fast::{ServedParty, Servers, SnapshotAttempt};
use super::flavor::Flavor;
use super::hash_seed::HashSeed;
use super::note::StepDownReason;
use super::plan::RunPlan;
use super::run::{Ending, Limits, Request, Run};
use super::scores::SnapshotTally;
use super::workspace::ObservedRun;
use crate::sync::lock;

pub enum ServedConversation {
    /// Both parties have exited. Its `dialogue` is empty, and its `first_to_end` means nothing. So if it
    /// is not a pass, the caller must run the case again with [`converse`].
    OnSnapshot(Conversation),
    /// The case was declined or audited.
    Fresh(Conversation),
}

/// Like [`converse`], but on the snapshot executor where both programs can have it.
pub fn converse_quickly(
    solution: &Program,
    interactor: &Program,
    interactor_request: &Request,
    limits: Limits,
    accepting_code: i32,
) -> Result<ServedConversation, ProgramError> {
    check_interrupt()?;
    let in_fresh_processes =
        || converse(solution, interactor, interactor_request, limits, accepting_code);
    // A solution cannot read this, but it decides what its uninitialised variables hold.
    let input = interactor_request.files.first().map_or(&[][..], |(_, input)| input);
    let request = &Request { stdin: input, ..Request::default() };
    let party =
        |program, request, limits| served_party(program, request, interactor_request, limits);
    let Some(parties) = party(solution, request, limits).and_then(|first| {
        Some([first, party(interactor, interactor_request, interactor_limits(limits))?])
    }) else {
        solution.step_down_as_unsupported(Executor::Fresh, StepDownReason::NothingFaster);
        return in_fresh_processes().map(ServedConversation::Fresh);
    };

    let mut observed = <[ObservedRun; 2]>::default();
    let hash_seed = solution.hash_seed(HashSeed::for_dialogue, interactor_request);
    let mut servers = Servers::new(solution.id, &solution.scratch, limits);
    let attempts = match servers.run_dialogue(&parties, hash_seed, interactor.id, &mut observed) {
        Ok(attempts) => attempts,
        Err(error) => {
            solution.step_down_after(error, Executor::Fresh)?;
            return in_fresh_processes().map(ServedConversation::Fresh);
        }
    };
    drop(servers);
    if attempts.iter().any(|attempt| !matches!(attempt, SnapshotAttempt::Completed { .. })) {
        let fresh = in_fresh_processes()?;
        // A crash or a stall says nothing of how well the snapshot suits the programs.
        if matches!(fresh.solution.ending, Ending::Exited(_)) {
            score(solution, &parties[0], attempts);
        }
        return Ok(ServedConversation::Fresh(fresh));
    }
    score(solution, &parties[0], attempts);

    let search_run = SearchRun {
        program: solution,
        flavor: Flavor::Plain,
        executor: Executor::Snapshot,
        request,
        limits,
    };
    let is_near_limit = search_run.is_near_limit(&observed[0]);
    let [solutions_run, interactors_run] = observed.map(|observed| observed.run);
    let is_due = lock(&solution.audit_schedule).add_run(input.len(), solutions_run.cpu);
    let served = Conversation {
        solution: solutions_run,
        interactor: interactors_run,
        first_to_end: Party::Solution,
        dialogue: Vec::new(),
    };
    if !is_due && !is_near_limit {
        return Ok(ServedConversation::OnSnapshot(served));
    }
    let fresh = in_fresh_processes()?;
    lock(&solution.audit_schedule)
        .add_audit(input.len(), fresh.solution.cpu + fresh.interactor.cpu);
    if !fresh.solution.ending.is_limit() && !agree(&served, &fresh) {
        solution.step_down(StepDownReason::AuditDisagreed);
    }
    Ok(ServedConversation::Fresh(fresh))
}

/// `None` if the program is not on the snapshot executor.
fn served_party<'a>(
    program: &Program,
    request: &'a Request<'a>,
    interactor_request: &Request,
    limits: Limits,
) -> Option<ServedParty<'a>> {
    if program.executor() != Executor::Snapshot {
        return None;
    }
    let server = program.server(Flavor::Plain).filter(|server| server.has_snapshot())?;
    let build =
        server.with_hash_seed(program.hash_seed(HashSeed::for_dialogue, interactor_request));
    // As in fresh processes, the input has no other names.
    let plan = RunPlan {
        flavor: Flavor::Plain,
        input_names: Default::default(),
        ..program.current_plan()
    };
    Some(ServedParty { build, plan, limits, request })
}

/// The solution keeps the score for both.
fn score(solution: &Program, party: &ServedParty, attempts: [SnapshotAttempt; 2]) {
    use SnapshotAttempt::{Completed, Declined};
    let mut tally = SnapshotTally::default();
    match attempts {
        [Completed { overhead: own, skipped_time }, Completed { overhead, .. }] => {
            tally.add_completed(party.build.costs.startup + skipped_time, own + overhead);
        }
        [Declined { wasted }, _] | [_, Declined { wasted }] => tally.add_declined(wasted),
        _ => {}
    }
    solution.score_snapshot(tally);
}

fn agree(served: &Conversation, fresh: &Conversation) -> bool {
    let is_cut_short =
        (fresh.solution.stdout.len() + fresh.interactor.stdout.len()) as u64 == DIALOGUE_BYTES;
    let runs_agree = |served: &Run, fresh: &Run| {
        let has_same_output = if is_cut_short {
            served.stdout.starts_with(&fresh.stdout)
        } else {
            served.stdout == fresh.stdout
        };
        served.ending == fresh.ending && served.collected == fresh.collected && has_same_output
    };
    runs_agree(&served.solution, &fresh.solution)
        && runs_agree(&served.interactor, &fresh.interactor)
}
