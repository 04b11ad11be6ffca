//! Interactive problems: a solution and an interactor, each reading what the other prints.
//!
//! We relay every byte. So the dialogue is recorded, nobody dies of a broken pipe, and a party's
//! end is noted before the other can see it and fail in turn.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::built::Program;
use super::bytes::keep_last;
use super::error::{IoContext, ProgramError, check_interrupt};
use super::file_names::InputNames;
use super::fresh::{FreshProcess, Streams};
use super::hash_seed::{HashSeed, with_hash_seed};
use super::run::{Ending, Limits, Request, Run};
use super::watch::StopReason;
use crate::sync::lock;

/// The dialogue is kept up to this many bytes, and so is each party's `stdout`.
pub(super) const DIALOGUE_BYTES: u64 = 64 << 10;
/// The CPU time that a solution has left once the interactor has rejected it.
const CPU_AFTER_REJECTION: Duration = Duration::from_millis(100);
/// How long one party is waited for before the other is looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Solution,
    Interactor,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub solution: Run,
    pub interactor: Run,
    /// Who first exited, closed its output or exceeded a limit. In a stall it is the party that was
    /// being waited for, which ends with `TimeLimit`; if each waits for the other, the solution.
    pub first_to_end: Party,
    /// The start of what was printed, with one entry for each turn.
    pub dialogue: Vec<(Party, Vec<u8>)>,
}

/// Runs both plain builds in fresh processes. `limits` are the solution's; the interactor gets
/// more, and its request's `stdin` is not used. An interactor that ends in any way but an exit with
/// 0 or `accepting_code` has rejected the solution, which is then stopped soon after.
pub fn converse(
    solution: &Program,
    interactor: &Program,
    interactor_request: &Request,
    limits: Limits,
    accepting_code: i32,
) -> Result<Conversation, ProgramError> {
    let no_request = Request::default();
    let no_names = InputNames::default();
    let interactor_limits = interactor_limits(limits);
    let (mut interactor, interactor_pipes) = DialogueSide::start(
        Party::Interactor,
        interactor,
        interactor.hash_seed(HashSeed::for_dialogue, interactor_request),
        interactor_request,
        &no_names,
        interactor_limits,
    )?;
    let (mut solution, solution_pipes) = DialogueSide::start(
        Party::Solution,
        solution,
        solution.hash_seed(HashSeed::for_dialogue, interactor_request),
        &no_request,
        &no_names,
        limits,
    )?;

    let transcript = Arc::<Mutex<Transcript>>::default();
    let relays = [
        relay(Party::Solution, solution_pipes.stdout, interactor_pipes.stdin, &transcript)?,
        relay(Party::Interactor, interactor_pipes.stdout, solution_pipes.stdin, &transcript)?,
    ];
    let mut printed_before = 0;
    while solution.run.is_none() || interactor.run.is_none() {
        check_interrupt()?;
        let printed = lock(&transcript).total_printed();
        if printed != printed_before {
            // While the dialogue goes on, each party rightly spends most of its time waiting.
            solution.process.watch.forget_sleep();
            interactor.process.watch.forget_sleep();
            printed_before = printed;
        }
        solution.poll(&mut interactor, &transcript)?;
        interactor.poll(&mut solution, &transcript)?;
        let has_rejected = interactor.run.as_ref().is_some_and(|run| {
            !run.ending.is_success() && run.ending != Ending::Exited(accepting_code)
        });
        if has_rejected && lock(&transcript).first_to_end == Some(Party::Interactor) {
            // The verdict is settled, and many solutions loop for ever once their input ends.
            solution.process.watch.limit_remaining_cpu(CPU_AFTER_REJECTION);
        }
    }
    wait_for_relays(&relays);

    let mut transcript = lock(&transcript);
    Ok(Conversation {
        solution: solution.into_run(&transcript, limits),
        interactor: interactor.into_run(&transcript, interactor_limits),
        first_to_end: transcript.first_to_end.unwrap_or(Party::Solution),
        dialogue: std::mem::take(&mut transcript.dialogue),
    })
}

pub(super) fn interactor_limits(solutions: Limits) -> Limits {
    Limits { output: solutions.output.max(Limits::default().output), ..solutions.relaxed() }
}

/// What has happened so far. The two relay threads share it with the one that watches the limits.
#[derive(Default)]
struct Transcript {
    dialogue: Vec<(Party, Vec<u8>)>,
    /// The number of bytes that each party has printed, kept or not.
    printed: [u64; 2],
    first_to_end: Option<Party>,
}

impl Transcript {
    fn append(&mut self, party: Party, bytes: &[u8]) {
        let room = DIALOGUE_BYTES.saturating_sub(self.total_printed()) as usize;
        self.printed[party as usize] += bytes.len() as u64;
        let kept = &bytes[..bytes.len().min(room)];
        if kept.is_empty() {
            return;
        }
        match self.dialogue.last_mut() {
            Some((speaker, turn)) if *speaker == party => turn.extend_from_slice(kept),
            _ => self.dialogue.push((party, kept.to_vec())),
        }
    }

    fn record_end(&mut self, party: Party) {
        self.first_to_end.get_or_insert(party);
    }

    fn printed_by(&self, party: Party) -> u64 {
        self.printed[party as usize]
    }

    fn total_printed(&self) -> u64 {
        self.printed.iter().sum()
    }

    fn kept_output_of(&self, party: Party) -> Vec<u8> {
        let turns = self.dialogue.iter().filter(|(speaker, _)| *speaker == party);
        turns.flat_map(|(_, turn)| turn).copied().collect()
    }
}

/// Our ends of a party's standard streams.
struct PartyPipes {
    stdin: PipeWriter,
    stdout: PipeReader,
}

struct DialogueSide<'a> {
    party: Party,
    process: FreshProcess<'a>,
    /// `None` while it is running.
    run: Option<Run>,
}

impl<'a> DialogueSide<'a> {
    fn start(
        party: Party,
        program: &Program,
        hash_seed: Option<HashSeed>,
        request: &'a Request<'a>,
        input_names: &'a InputNames,
        limits: Limits,
    ) -> Result<(DialogueSide<'a>, PartyPipes), ProgramError> {
        let (stdin, to_stdin) = io::pipe().context("make a pipe")?;
        let (from_stdout, stdout) = io::pipe().context("make a pipe")?;
        let streams = Streams::Pipes { stdin, stdout };
        let scratch = &program.scratch;
        let plain = &with_hash_seed(&program.plain, hash_seed);
        let process = FreshProcess::start(scratch, plain, request, input_names, limits, streams)?;
        let pipes = PartyPipes { stdin: to_stdin, stdout: from_stdout };
        Ok((DialogueSide { party, process, run: None }, pipes))
    }

    /// Waits a moment, and finishes this party's run if it has exited or must be stopped.
    fn poll(
        &mut self,
        other: &mut DialogueSide,
        transcript: &Mutex<Transcript>,
    ) -> Result<(), ProgramError> {
        if self.run.is_some() {
            return Ok(());
        }
        let printed = lock(transcript).printed_by(self.party);
        let FreshProcess { child, workspace, watch, .. } = &mut self.process;
        let has_exited = child.wait(&mut workspace.stderr, POLL_INTERVAL);
        if has_exited {
            return self.finish(None, transcript);
        }
        if !watch.is_check_due() {
            return Ok(());
        }
        match watch.check(child.usage(), printed) {
            None => Ok(()),
            Some(StopReason::Stalled) if other.run.is_none() => {
                self.resolve_stall(other, transcript)
            }
            Some(reason) => {
                other.process.watch.forget_sleep();
                self.finish(Some(reason), transcript)
            }
        }
    }

    /// This party has waited too long. That is the solution's fault, unless it is reading and the
    /// interactor is not.
    fn resolve_stall(
        &mut self,
        other: &mut DialogueSide,
        transcript: &Mutex<Transcript>,
    ) -> Result<(), ProgramError> {
        let (solution, interactor) = match self.party {
            Party::Solution => (&self.process.child, &other.process.child),
            Party::Interactor => (&other.process.child, &self.process.child),
        };
        let is_interactor_at_fault = solution.is_reading_stdin() == Some(true)
            && interactor.is_reading_stdin() == Some(false);
        let at_fault = if is_interactor_at_fault { Party::Interactor } else { Party::Solution };
        other.process.watch.forget_sleep();
        if at_fault == self.party {
            return self.finish(Some(StopReason::Stalled), transcript);
        }
        self.process.watch.forget_sleep();
        // If the other is computing, it is left to run into its own CPU limit.
        if other.process.child.usage().is_runnable {
            return Ok(());
        }
        other.finish(Some(StopReason::Stalled), transcript)
    }

    fn finish(
        &mut self,
        stop_reason: Option<StopReason>,
        transcript: &Mutex<Transcript>,
    ) -> Result<(), ProgramError> {
        lock(transcript).record_end(self.party);
        self.run = Some(self.process.finish(stop_reason)?.run);
        Ok(())
    }

    fn into_run(self, transcript: &Transcript, limits: Limits) -> Run {
        let mut run = self.run.unwrap_or_default();
        run.stdout = transcript.kept_output_of(self.party);
        keep_last(&mut run.stderr, Run::STDERR_BYTES);
        if transcript.printed_by(self.party) > limits.output {
            run.ending = Ending::OutputLimit;
        }
        run
    }
}

/// Starts a thread that passes on what `party` prints. Once the other party has closed its input,
/// the rest is only recorded.
fn relay(
    party: Party,
    mut from: PipeReader,
    mut to: PipeWriter,
    transcript: &Arc<Mutex<Transcript>>,
) -> Result<JoinHandle<()>, ProgramError> {
    const PIPE_CAPACITY: usize = 64 << 10;
    let transcript = transcript.clone();
    let pass_on = move || {
        let mut buffer = vec![0; PIPE_CAPACITY];
        let mut is_other_reading = true;
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            lock(&transcript).append(party, &buffer[..count]);
            if is_other_reading {
                is_other_reading = to.write_all(&buffer[..count]).is_ok();
            }
        }
        lock(&transcript).record_end(party);
    };
    std::thread::Builder::new().spawn(pass_on).context("start a thread")
}

/// Lets the relays record what is still in the pipes. They are not joined, because a process that
/// has left its group may hold a pipe open for ever.
fn wait_for_relays(relays: &[JoinHandle<()>]) {
    const TIMEOUT: Duration = Duration::from_secs(1);
    const PAUSE: Duration = Duration::from_micros(100);
    let deadline = Instant::now() + TIMEOUT;
    while !relays.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
        std::thread::sleep(PAUSE);
    }
}
