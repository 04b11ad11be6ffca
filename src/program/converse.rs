//! Interactive problems: a solution and an interactor, each reading what the other prints.
//!
//! We relay every byte. So the dialogue is recorded, nobody dies of a broken pipe, and a party's
//! end is noted before the other can see it and fail in turn.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::built::Program;
use super::error::{Context, ProgramError};
use super::file_names::InputNames;
use super::fresh::Process;
use super::run::{Ending, Limits, Request, Run, keep_last};
use super::scratch::{check_interrupt, lock};
use super::watch::Breach;

/// The dialogue is kept up to this many bytes, and so is each party's `stdout`.
const DIALOGUE_BYTES: usize = 64 << 10;
/// The CPU time that a solution has left once the interactor has objected.
const LAST_WORDS: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Solution,
    Interactor,
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub solution: Run,
    pub interactor: Run,
    /// Who first exited, closed its output or passed a limit. In a stall it is the party that was
    /// being waited for, which ends with `TimeLimit`; if each waits for the other, the solution.
    pub first_to_end: Party,
    /// The start of what was said, a turn an entry.
    pub dialogue: Vec<(Party, Vec<u8>)>,
}

#[derive(Default)]
struct Record {
    dialogue: Vec<(Party, Vec<u8>)>,
    printed: [u64; 2],
    first_to_end: Option<Party>,
}

impl Record {
    fn hear(&mut self, party: Party, bytes: &[u8]) {
        let room = (DIALOGUE_BYTES as u64).saturating_sub(self.printed.iter().sum());
        self.printed[party as usize] += bytes.len() as u64;
        let kept = &bytes[..bytes.len().min(room as usize)];
        match self.dialogue.last_mut() {
            _ if kept.is_empty() => {}
            Some((last, turn)) if *last == party => turn.extend_from_slice(kept),
            _ => self.dialogue.push((party, kept.to_vec())),
        }
    }

    fn said_by(&self, party: Party) -> Vec<u8> {
        let turns = self.dialogue.iter().filter(|(speaker, _)| *speaker == party);
        turns.flat_map(|(_, turn)| turn).copied().collect()
    }
}

struct Side<'a> {
    party: Party,
    process: Process<'a>,
    run: Option<Run>,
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
    let (no_request, no_names) = (Request::default(), InputNames::default());
    let start = |party, program: &Program, request, limits| {
        let (stdin, to) = io::pipe().to("make a pipe")?;
        let (from, stdout) = io::pipe().to("make a pipe")?;
        let given = (request, &no_names);
        let process = Process::start(&program.scratch, &program.plain, given, limits, |command| {
            command.stdin(stdin).stdout(stdout);
        })?;
        Ok::<_, ProgramError>((Side { party, process, run: None }, to, from))
    };
    let generous =
        Limits { output: limits.output.max(Limits::default().output), ..limits.relaxed() };
    let (mut judge, to_judge, from_judge) =
        start(Party::Interactor, interactor, interactor_request, generous)?;
    let (mut player, to_player, from_player) =
        start(Party::Solution, solution, &no_request, limits)?;

    let record = Arc::<Mutex<Record>>::default();
    let relays = [
        relay(Party::Solution, from_player, to_judge, record.clone())?,
        relay(Party::Interactor, from_judge, to_player, record.clone())?,
    ];
    let mut printed = [0; 2];
    while player.run.is_none() || judge.run.is_none() {
        check_interrupt()?;
        let printed_before = std::mem::replace(&mut printed, lock(&record).printed);
        if printed != printed_before {
            // In a lively dialogue each party mostly waits.
            player.process.watch.excuse_sleep();
            judge.process.watch.excuse_sleep();
        }
        player.step(&mut judge, &record)?;
        judge.step(&mut player, &record)?;
        if judge.has_objected(accepting_code)
            && lock(&record).first_to_end == Some(Party::Interactor)
        {
            // The verdict is in, and many solutions loop for ever once their input ends.
            player.process.watch.cut_short(LAST_WORDS);
        }
    }
    await_last_words(&relays);

    let mut record = lock(&record);
    Ok(Conversation {
        solution: player.into_run(&record, limits),
        interactor: judge.into_run(&record, generous),
        first_to_end: record.first_to_end.unwrap_or(Party::Solution),
        dialogue: std::mem::take(&mut record.dialogue),
    })
}

impl Side<'_> {
    /// Whether it ended in a way that is acceptance by no convention.
    fn has_objected(&self, accepting_code: i32) -> bool {
        self.run.as_ref().is_some_and(|run| {
            !run.ending.is_success() && run.ending != Ending::Exited(accepting_code)
        })
    }

    /// Waits a moment, and ends this side if it has exited or must be stopped.
    fn step(&mut self, other: &mut Side, record: &Mutex<Record>) -> Result<(), ProgramError> {
        if self.run.is_some() {
            return Ok(());
        }
        let printed = lock(record).printed[self.party as usize];
        let Process { child, workspace, watch, .. } = &mut self.process;
        if child.wait(&mut workspace.stderr, Duration::from_millis(1)) {
            return self.end(None, record);
        }
        match watch.is_due().then(|| watch.look(child.usage(), printed)).flatten() {
            None => Ok(()),
            Some(Breach::Stall) if other.run.is_none() => self.break_stall(other, record),
            breach => {
                other.process.watch.excuse_sleep();
                self.end(breach, record)
            }
        }
    }

    /// This side has waited too long. Finds out whose fault that is.
    fn break_stall(
        &mut self,
        other: &mut Side,
        record: &Mutex<Record>,
    ) -> Result<(), ProgramError> {
        let (player, judge) = match self.party {
            Party::Solution => (&self.process.child, &other.process.child),
            Party::Interactor => (&other.process.child, &self.process.child),
        };
        let judge_is_late =
            player.awaits_input() == Some(true) && judge.awaits_input() == Some(false);
        let late = if judge_is_late { Party::Interactor } else { Party::Solution };
        let other_is_working = other.process.child.usage().runnable;
        other.process.watch.excuse_sleep();
        if late == self.party {
            return self.end(Some(Breach::Stall), record);
        }
        self.process.watch.excuse_sleep();
        // One that computes is held to its own CPU limit.
        if other_is_working { Ok(()) } else { other.end(Some(Breach::Stall), record) }
    }

    fn end(&mut self, breach: Option<Breach>, record: &Mutex<Record>) -> Result<(), ProgramError> {
        lock(record).first_to_end.get_or_insert(self.party);
        self.run = Some(self.process.finish(breach, 0)?.run);
        Ok(())
    }

    fn into_run(self, record: &Record, limits: Limits) -> Run {
        let mut run = self.run.unwrap_or_default();
        run.stdout = record.said_by(self.party);
        keep_last(&mut run.stderr, Run::STDERR_BYTES);
        if record.printed[self.party as usize] > limits.output {
            run.ending = Ending::OutputLimit;
        }
        run
    }
}

/// Passes on what `party` prints. Once the listener is gone the rest is only counted.
fn relay(
    party: Party,
    mut from: PipeReader,
    mut to: PipeWriter,
    record: Arc<Mutex<Record>>,
) -> Result<JoinHandle<()>, ProgramError> {
    let pass_on = move || {
        let mut buffer = vec![0; 64 << 10];
        let mut is_heard = true;
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            lock(&record).hear(party, &buffer[..count]);
            is_heard = is_heard && to.write_all(&buffer[..count]).is_ok();
        }
        lock(&record).first_to_end.get_or_insert(party);
    };
    std::thread::Builder::new().spawn(pass_on).to("start a thread")
}

/// Not a join, because a process that has left its group may hold a pipe open.
fn await_last_words(relays: &[JoinHandle<()>]) {
    let deadline = Instant::now() + Duration::from_secs(1);
    while !relays.iter().all(JoinHandle::is_finished) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(100));
    }
}
