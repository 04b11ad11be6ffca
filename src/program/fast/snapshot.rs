//! Drives a snapshot server, which runs many cases for each message that it gets.
//!
//! We write a batch of cases to the first part of a shared file. Then we order the server to run
//! from some case on. It writes results to the second part until it has had enough for one turn,
//! and says where it stopped. We hand those results out one at a time, and then order more.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::process::{ServerMode, ServerProcess};
use super::snapshot_result::SnapshotResult;
use super::wire::{self, BLOB_OVERHEAD, WireReader};
use crate::program::build::ServerBuild;
use crate::program::bytes::MIB;
use crate::program::file_names::InputNames;
use crate::program::os::{DialogueSocket, SharedFile};
use crate::program::plan::RunPlan;
use crate::program::run::{Limits, Request};
use crate::program::runtime::protocol::{self, BATCH_BYTES, MAX_GIVEN_FILES, RESULT_BYTES};
use crate::program::scratch::Scratch;
use crate::program::workspace::ObservedRun;

/// A case may write to this much of the memory that the limit leaves after start-up. Such a case
/// cannot reach the limit in a fresh process; a larger one is declined. Tuned by hand.
const BUDGET_QUARTERS: u64 = 3;
const MIN_BUDGET: u64 = MIB;

/// What came of giving one case to the snapshot server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SnapshotAttempt {
    /// `overhead` is the time that it spent on page faults and on restoring memory, and
    /// `skipped_time` is what a process would also have spent.
    Completed { overhead: Duration, skipped_time: Duration },
    /// The case must be run on another executor, after this much time was spent on it here.
    Declined { wasted: Duration },
    /// The request is too large for a batch, and was not sent.
    DoesNotFit,
}

pub struct SnapshotServer {
    process: ServerProcess,
    shared: SharedFile,
    output_limit: u64,
    /// The program may have opened its input, or failed to, before the snapshot was taken.
    input_names: Arc<InputNames>,
    batch: Vec<u8>,
    /// The version of the plan that the batch was written for.
    plan_version: u64,
    /// How many of the batch's cases have not been handed out yet.
    pending_cases: usize,
    /// Where the first case that the server has not run starts in the batch.
    next_case_offset: u64,
    results: Vec<u8>,
    /// Where the first result that has not been handed out starts in `results`.
    next_result_offset: usize,
    /// The size of all the pages that the program has ever written to.
    program_bytes: u64,
}

impl SnapshotServer {
    pub fn start(
        scratch: &Scratch,
        build: &ServerBuild,
        limits: Limits,
        plan: &RunPlan,
        dialogue: Option<&DialogueSocket>,
    ) -> io::Result<SnapshotServer> {
        let memory_budget =
            limits.memory.saturating_sub(build.startup_memory) / 4 * BUDGET_QUARTERS;
        if memory_budget < MIN_BUDGET {
            return Err(io::Error::other("the memory limit is too low"));
        }
        let shared = SharedFile::new(BATCH_BYTES + RESULT_BYTES)?;
        let mut process =
            ServerProcess::start(scratch, build, limits, ServerMode::Snapshot(&shared, dialogue))?;
        process.send(&memory_budget.to_ne_bytes())?;
        process.wait_until_ready()?;
        Ok(SnapshotServer {
            process,
            shared,
            output_limit: limits.output,
            input_names: plan.input_names.clone(),
            batch: Vec::new(),
            plan_version: 0,
            pending_cases: 0,
            next_case_offset: 0,
            results: Vec::new(),
            next_result_offset: 0,
            program_bytes: 0,
        })
    }

    /// The program's memory, our buffers, and their copies in the shared file.
    pub fn resident_bytes(&self) -> u64 {
        let buffers = (self.batch.capacity() + self.results.capacity()) as u64;
        self.process.startup.memory + self.program_bytes + 2 * buffers
    }

    pub fn suits(&self, plan: &RunPlan) -> bool {
        Arc::ptr_eq(&self.input_names, &plan.input_names) || self.input_names == plan.input_names
    }

    /// Drops the cases and results that have not been handed out.
    pub fn forget_batch(&mut self) {
        self.pending_cases = 0;
        self.next_result_offset = self.results.len();
    }

    /// Passes over the case that `run_first` would hand out next.
    pub fn skip_first(&mut self) {
        let mut reader = WireReader::new(&self.results[self.next_result_offset..]);
        if self.pending_cases > 0 && SnapshotResult::read(&mut reader).is_some() {
            self.next_result_offset = self.results.len() - reader.unread().len();
            self.pending_cases -= 1;
        } else {
            self.forget_batch();
        }
    }

    /// Tries the first request. Unless the batch was forgotten, the requests must be those that
    /// followed the previous call's first.
    pub fn run_first(
        &mut self,
        plan: &RunPlan,
        requests: &[Request],
        observed: &mut ObservedRun,
    ) -> io::Result<SnapshotAttempt> {
        if !self.order_first(plan, requests)? {
            return Ok(SnapshotAttempt::DoesNotFit);
        }
        self.take_first(&requests[0], observed)
    }

    /// The first half of [`Self::run_first`], which does not wait. False if the request does not fit.
    pub fn order_first(&mut self, plan: &RunPlan, requests: &[Request]) -> io::Result<bool> {
        if self.pending_cases == 0 || self.plan_version != plan.version {
            self.write_batch(plan, requests)?;
        }
        if self.pending_cases > 0 && self.next_result_offset == self.results.len() {
            let mut order = [0; protocol::ORDER_WORDS];
            order[protocol::ORDER_CASE_OFFSET] = self.next_case_offset;
            order[protocol::ORDER_CASE_COUNT] = self.pending_cases as u64;
            self.process.send(order.map(u64::to_ne_bytes).as_flattened())?;
        }
        Ok(self.pending_cases > 0)
    }

    pub fn take_first(
        &mut self,
        request: &Request,
        observed: &mut ObservedRun,
    ) -> io::Result<SnapshotAttempt> {
        if self.next_result_offset == self.results.len() {
            self.receive_results()?;
        }
        let mut reader = WireReader::new(&self.results[self.next_result_offset..]);
        let result = SnapshotResult::read(&mut reader).ok_or_else(damaged_results)?;
        self.next_result_offset = self.results.len() - reader.unread().len();
        self.pending_cases -= 1;

        observed.snapshot_written_bytes = result.written_bytes;
        observed.skipped = self.process.startup;
        observed.skipped.cpu += result.skipped_time;
        let run = &mut observed.run;
        if result.copy_if_usable(request, &self.input_names, self.output_limit, run) {
            Ok(SnapshotAttempt::Completed {
                overhead: result.overhead,
                skipped_time: result.skipped_time,
            })
        } else {
            if let Some(call) = result.declined_call {
                tracing::debug!("the snapshot declined a case at system call number {call}");
            }
            Ok(SnapshotAttempt::Declined { wasted: result.overhead + result.elapsed })
        }
    }

    /// Writes as many requests as fit, which may be none.
    fn write_batch(&mut self, plan: &RunPlan, requests: &[Request]) -> io::Result<()> {
        self.forget_batch();
        self.plan_version = plan.version;
        let batch = &mut self.batch;
        batch.clear();
        wire::put_word(batch, plan.input_names.iter().len());
        for name in plan.input_names.iter() {
            wire::put_blob(batch, name.as_bytes());
        }
        self.next_case_offset = batch.len() as u64;
        for request in requests {
            let room = BATCH_BYTES.saturating_sub(batch.len());
            if request.input_size() > plan.max_snapshot_input || !fits(request, room) {
                break;
            }
            wire::put_arguments(batch, request);
            // With a zero after them, the arguments are a blob.
            batch.push(0);
            wire::put_blob(batch, request.stdin);
            wire::put_word(batch, request.files.len());
            for (name, contents) in request.files {
                wire::put_blob(batch, name.as_bytes());
                wire::put_blob(batch, contents);
            }
            self.pending_cases += 1;
        }
        self.shared.write_at(0, batch)
    }

    /// Those of at least one case.
    fn receive_results(&mut self) -> io::Result<()> {
        let reply: [u64; protocol::REPLY_WORDS] = self.process.receive_words()?;
        let results_size = reply[protocol::REPLY_RESULTS_SIZE];
        if results_size > RESULT_BYTES as u64 {
            return Err(damaged_results());
        }
        self.next_case_offset = reply[protocol::REPLY_NEXT_CASE_OFFSET];
        self.program_bytes = reply[protocol::REPLY_RESIDENT_BYTES];
        self.next_result_offset = 0;
        self.results.resize(results_size as usize, 0);
        self.shared.read_at(BATCH_BYTES, &mut self.results)
    }
}

fn fits(request: &Request, room: usize) -> bool {
    let names: usize = request.files.iter().map(|(name, _)| name.len()).sum();
    // The arguments, stdin and the count of files, and then each file's name and contents.
    let parts = 3 + 2 * request.files.len();
    let size = wire::arguments_size(request) + request.input_size() + names + parts * BLOB_OVERHEAD;
    size <= room && request.files.len() <= MAX_GIVEN_FILES && wire::arguments_fit(request)
}

/// The results are mapped in the program's own process, so a stray write of its own can reach them.
fn damaged_results() -> io::Error {
    io::Error::other("its results were overwritten")
}
