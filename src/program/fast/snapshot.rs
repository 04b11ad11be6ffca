//! Drives a snapshot server: writes batches to a shared file, and reads the results from it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use super::server::{Server, build_of};
use super::wire::{self, BLOB_OVERHEAD, Cursor};
use crate::program::built::{Plan, Program};
use crate::program::file_names::{Answer, InputNames};
use crate::program::os::linux::sys;
use crate::program::run::{Ending, Limits, MIB, Request, Run};
use crate::program::scores::{FORK_COST, Tally};
use crate::program::workspace::Observed;

// From `runtime/snapshot.c` and `runtime/state.c`.
const BATCH_BYTES: usize = 4 << 20;
const RESULT_BYTES: usize = 32 << 20;
const MAX_GIVEN_FILES: usize = 8;

pub struct SnapshotServer {
    server: Server,
    shared: File,
    output_limit: u64,
    batch: Vec<u8>,
    /// The version of the plan that the batch was written for.
    plan_version: u64,
    /// How many of the batch's cases we have yet to deliver, and where the next to run is.
    pending: usize,
    next_case: u64,
    results: Vec<u8>,
    next_result: usize,
    program_bytes: u64,
}

/// One case, as the server reports it.
struct CaseResult<'a> {
    /// `None` if it was declined.
    exit_code: Option<u8>,
    /// A bound on the bytes that it wrote to.
    memory: u64,
    elapsed: Duration,
    /// The time spent on faults and restoring.
    overhead: Duration,
    stdout: &'a [u8],
    stderr_start: &'a [u8],
    stderr: &'a [u8],
    written: Cursor<'a>,
}

impl SnapshotServer {
    pub fn start(program: &Program, plan: &Plan, limits: Limits) -> io::Result<SnapshotServer> {
        let build = build_of(program, plan)?;
        // A case that writes no more than this cannot reach the limit in a fresh process.
        let budget = limits.memory.saturating_sub(build.startup_memory) / 4 * 3;
        if budget < MIB {
            return Err(io::Error::other("the memory limit is too low"));
        }
        let shared = sys::memory_file()?;
        shared.set_len((BATCH_BYTES + RESULT_BYTES) as u64)?;
        let mut server = Server::start(program, build, limits, Some(&shared))?;
        server.send(&budget.to_ne_bytes())?;
        server.await_greeting()?;
        Ok(SnapshotServer {
            server,
            shared,
            output_limit: limits.output,
            batch: Vec::new(),
            plan_version: plan.version,
            pending: 0,
            next_case: 0,
            results: Vec::new(),
            next_result: 0,
            program_bytes: 0,
        })
    }

    /// The program's memory, our buffers, and their copies in the shared file.
    pub fn resident_bytes(&self) -> u64 {
        MIB + self.program_bytes + 2 * (self.batch.capacity() + self.results.capacity()) as u64
    }

    pub fn forget_batch(&mut self) {
        self.pending = 0;
        self.next_result = self.results.len();
    }

    /// See `Servers::snapshot`.
    pub fn run_first(
        &mut self,
        plan: &Plan,
        requests: &[Request],
        observed: &mut Observed,
        tally: &mut Tally,
    ) -> io::Result<bool> {
        if self.pending == 0 || self.plan_version != plan.version {
            self.write_batch(plan, requests)?;
        }
        if self.pending == 0 {
            return Ok(false);
        }
        if self.next_result == self.results.len() {
            self.fetch_results()?;
        }
        let mut cursor = Cursor(&self.results[self.next_result..]);
        let result = CaseResult::read(&mut cursor).ok_or_else(garbled)?;
        self.next_result = self.results.len() - cursor.0.len();
        self.pending -= 1;

        observed.snapshot_written_bytes = result.memory;
        let run = &mut observed.run;
        let is_done = result.deliver(&requests[0], &plan.input_names, self.output_limit, run);
        let CaseResult { elapsed, overhead: lost, .. } = result;
        *tally = if is_done {
            Tally { completed: 1, declined: 0, gained: FORK_COST, lost }
        } else {
            Tally { declined: 1, lost: lost + elapsed + FORK_COST, ..Tally::default() }
        };
        Ok(is_done)
    }

    /// Writes as many requests as fit, which may be none.
    fn write_batch(&mut self, plan: &Plan, requests: &[Request]) -> io::Result<()> {
        self.forget_batch();
        self.plan_version = plan.version;
        let batch = &mut self.batch;
        batch.clear();
        wire::put_word(batch, plan.input_names.iter().count());
        plan.input_names.iter().for_each(|name| wire::put_blob(batch, name.as_bytes()));
        self.next_case = batch.len() as u64;
        for request in requests {
            if !fits(request, BATCH_BYTES - batch.len()) {
                break;
            }
            wire::put_arguments(batch, request);
            batch.push(0);
            wire::put_blob(batch, request.stdin);
            wire::put_word(batch, request.files.len());
            for (name, contents) in request.files {
                wire::put_blob(batch, name.as_bytes());
                wire::put_blob(batch, contents);
            }
            self.pending += 1;
        }
        self.shared.write_all_at(batch, 0)
    }

    /// Has the server run at least one more case.
    fn fetch_results(&mut self) -> io::Result<()> {
        let order = [self.next_case, self.pending as u64].map(u64::to_ne_bytes);
        self.server.send(order.as_flattened())?;
        let [next_case, size, program_bytes] = self.server.receive()?;
        if size > RESULT_BYTES as u64 {
            return Err(garbled());
        }
        (self.next_case, self.program_bytes, self.next_result) = (next_case, program_bytes, 0);
        self.results.resize(size as usize, 0);
        self.shared.read_exact_at(&mut self.results, BATCH_BYTES as u64)
    }
}

fn fits(request: &Request, room: usize) -> bool {
    let files = request.files.iter().map(|(name, it)| name.len() + it.len() + 2 * BLOB_OVERHEAD);
    let fixed = 3 * BLOB_OVERHEAD + wire::arguments_size(request) + request.stdin.len();
    fixed + files.sum::<usize>() <= room
        && request.files.len() <= MAX_GIVEN_FILES
        && wire::arguments_fit(request)
}

fn garbled() -> io::Error {
    io::Error::other("its results were overwritten")
}

impl<'a> CaseResult<'a> {
    fn read(cursor: &mut Cursor<'a>) -> Option<CaseResult<'a>> {
        let exit_code = u8::try_from(cursor.word()?).ok();
        let memory = cursor.word()?;
        let elapsed = Duration::from_nanos(cursor.word()?);
        let overhead = Duration::from_nanos(cursor.word()?);
        let stdout = cursor.blob()?;
        let stderr_start = cursor.blob()?;
        let stderr = cursor.blob()?;
        let count = cursor.word()?;
        let start = cursor.0;
        (0..count).try_for_each(|_| cursor.named_blob().map(drop))?;
        let written = Cursor(&start[..start.len() - cursor.0.len()]);
        Some(CaseResult {
            exit_code,
            memory,
            elapsed,
            overhead,
            stdout,
            stderr_start,
            stderr,
            written,
        })
    }

    fn files(&self) -> impl Iterator<Item = (&'a str, &'a [u8])> + Clone {
        let mut cursor = self.written.clone();
        std::iter::from_fn(move || cursor.named_blob())
    }

    fn file(&self, name: &str) -> Option<&'a [u8]> {
        self.files().find(|&(ours, _)| ours == name).map(|(_, contents)| contents)
    }

    /// Fills in `run`, unless the case is anything but ordinary.
    fn deliver(&self, request: &Request, names: &InputNames, limit: u64, run: &mut Run) -> bool {
        let mut outputs = self.files().map(|(_, contents)| contents).chain([self.stdout]);
        let is_within_limit = outputs.all(|bytes| bytes.len() as u64 <= limit);
        let (Some(code), true) = (self.exit_code, is_within_limit) else { return false };
        let Some(answer) = self.answer(request, names) else { return false };
        let copy = |to: &mut Vec<u8>, from: &[u8]| from.clone_into(to);
        copy(&mut run.stdout, answer);
        copy(&mut run.stderr_start, self.stderr_start);
        copy(&mut run.stderr, self.stderr);
        run.memory = 0;
        run.collected.resize(request.collect.len(), Vec::new());
        for (to, name) in run.collected.iter_mut().zip(request.collect) {
            let given = || request.files.iter().find(|(ours, _)| ours == name).map(|it| it.1);
            copy(to, self.file(name).or_else(given).unwrap_or_default());
        }
        (run.ending, run.cpu) = (Ending::Exited(code.into()), self.elapsed);
        (run.hint, run.search_build_run) = (None, None);
        true
    }

    /// `None` if the files written call for a hint, or may tell of an input name that we lack.
    fn answer(&self, request: &Request, names: &InputNames) -> Option<&'a [u8]> {
        let is_own = |name: &str| !name.contains('/') && !request.collect.contains(&name);
        let own = self.files().filter(|(name, _)| is_own(name));
        let printed = !self.stdout.is_empty();
        match names.answer(printed, own.clone().filter(|it| !it.1.is_empty()).map(|it| it.0)) {
            Answer::File(name) if !names.is_empty() => self.file(name),
            Answer::Stdout if printed || !names.is_empty() || own.count() == 0 => Some(self.stdout),
            _ => None,
        }
    }
}
