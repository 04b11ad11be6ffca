//! What a `fuzz_target!` does.
//!
//! libFuzzer keeps the corpus and decides what is new. Its entries are inputs as text, and duipai
//! replaces its mutator by the campaign's own edits, so every run is of a legal input.
//!
//! cargo-fuzz instruments duipai as well, and libFuzzer counts all coverage within a run. So the
//! mutator, which runs between runs, also reads its result ahead. The run then only solves and
//! judges.

mod comparisons;
mod entries;
mod fresh;
mod parents;

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use super::environment::Overrides;
use super::{Campaign, console, fuzz};
use crate::campaign::text_of_entry;
use crate::case::Origin;
use crate::corpus;
use crate::error::Error;
use crate::input::Invalid;
use crate::results::Status;
use crate::subject::rust::{AnyProblem, Problem, ReadInput};
use crate::text::printable_path;
use crate::warning::Warning;
pub(crate) use comparisons::ByteMutator;
use entries::EntryMaker;

/// After this many runs without a judged answer, the user is told.
const MAX_UNJUDGED_RUNS: u64 = 10_000;

/// What a target tests: one problem, or all the solvers of a built-in one.
pub struct Fuzzed {
    pub(crate) name: String,
    /// Each with its name. They share one format, and there is at least one.
    pub(crate) solvers: Vec<(String, Arc<dyn AnyProblem>)>,
}

impl<P: Problem> From<P> for Fuzzed {
    fn from(problem: P) -> Self {
        let name = problem.name().to_owned();
        Self { solvers: vec![(name.clone(), Arc::new(problem))], name }
    }
}

struct FuzzTarget {
    fuzzed: &'static Fuzzed,
    entries: EntryMaker,
    /// The entry that was made last, which libFuzzer runs next.
    next: Option<(Vec<u8>, PreparedInput)>,
    /// `None` once an answer has been judged.
    unjudged_runs: Option<u64>,
    has_met_illegal_entry: bool,
}

struct PreparedInput {
    text: Vec<u8>,
    /// For each solver.
    inputs: Vec<ReadInput<'static>>,
}

thread_local! {
    /// libFuzzer makes all its calls on one thread.
    static TARGET: RefCell<Option<FuzzTarget>> = const { RefCell::new(None) };
}

/// To be called once, before libFuzzer starts. It ends the process if there is nothing to fuzz.
pub fn start(fuzzed: impl Into<Fuzzed>, corpus: &Path, byte_mutator: ByteMutator) {
    let fuzzed: &'static Fuzzed = Box::leak(Box::new(fuzzed.into()));
    match FuzzTarget::new(fuzzed, corpus, byte_mutator) {
        Ok(target) => TARGET.set(Some(target)),
        Err(error) => {
            console::print(format_args!("duipai: error: {error}"));
            std::process::exit(2);
        }
    }
}

/// Runs one entry. Returns whether it is worth keeping.
///
/// # Panics
///
/// If the answer is wrong.
pub fn run(entry: &[u8]) -> bool {
    TARGET.with_borrow_mut(|target| target.as_mut().is_some_and(|target| target.run(entry)))
}

/// Writes a new entry to `out`, and returns its length.
pub fn mutate(parent: &[u8], donor: Option<&[u8]>, out: &mut [u8], seed: u32) -> usize {
    TARGET.with_borrow_mut(|target| {
        target.as_mut().map_or(0, |target| target.mutate(parent, donor, out, seed))
    })
}

impl FuzzTarget {
    fn new(
        fuzzed: &'static Fuzzed,
        corpus: &Path,
        byte_mutator: ByteMutator,
    ) -> Result<Self, Error> {
        // A path without `..` reads better in a report.
        let corpus =
            match (corpus.parent().and_then(|it| it.canonicalize().ok()), corpus.file_name()) {
                (Some(parent), Some(name)) => parent.join(name),
                _ => corpus.to_owned(),
            };
        if Overrides::from_environment()?.replay.is_some() {
            std::process::exit(replay(fuzzed, &corpus)?);
        }
        let entries = EntryMaker::new(&fuzzed.name, fuzzed.solvers[0].1.clone(), byte_mutator)?;
        let mut target = Self {
            fuzzed,
            entries,
            next: None,
            unjudged_runs: Some(0),
            has_met_illegal_entry: false,
        };
        let stored = target.test_stored_inputs(&corpus)?;
        target.entries.start_from(stored);
        Ok(target)
    }

    /// Returns those that are legal. They are tested before libFuzzer starts, so that neither
    /// `-max_len` nor `-runs` can leave one out.
    fn test_stored_inputs(&self, corpus: &Path) -> Result<Vec<Vec<u8>>, Error> {
        let mut legal = Vec::new();
        for path in corpus::inputs_for(corpus, &self.fuzzed.name)? {
            let file = printable_path(&path).to_string();
            let text = corpus::load_input(&path)?;
            match self.entries.inputs().admit(&file, &text, Origin::Given)?.into_case() {
                Ok(case) => {
                    let prepared = self.prepare(case.input.text);
                    self.test(&prepared, &format!("It is stored in {file}."));
                    legal.push(prepared.text);
                }
                Err(illegal) => console::warn(Warning::IllegalStoredInput(illegal)),
            }
        }
        Ok(legal)
    }

    fn mutate(&mut self, parent: &[u8], donor: Option<&[u8]>, out: &mut [u8], seed: u32) -> usize {
        self.entries.read_comparisons();
        // libFuzzer mutates its own last result up to five times in a row. The edits here come
        // several at a time already, and more would mostly undo what made the parent worth keeping.
        if self.next.as_ref().is_none_or(|(last, _)| last != parent) {
            self.entries.offer_parent(parent, seed);
        }
        let made = self.entries.next(donor, out.len(), seed);
        if let Some(fault) = self.entries.format_fault() {
            panic!("{fault}");
        }
        let Some((entry, text)) = made else { return parent.len().min(out.len()) };
        let length = entry.len();
        out[..length].copy_from_slice(&entry);
        self.next = Some((entry, self.prepare(text)));
        comparisons::forget();
        length
    }

    fn prepare(&self, text: Vec<u8>) -> PreparedInput {
        let read = |(name, problem): &'static (String, Arc<dyn AnyProblem>)| {
            problem
                .read_ahead(&text)
                .unwrap_or_else(|invalid| fuzz::fail_to_read(name, &text, &invalid))
        };
        let inputs = self.fuzzed.solvers.iter().map(read).collect();
        PreparedInput { text, inputs }
    }

    fn run(&mut self, entry: &[u8]) -> bool {
        if self.next.as_ref().is_none_or(|(next, _)| next != entry) {
            match text_of_entry(self.entries.inputs(), entry) {
                Ok(text) => self.next = Some((entry.to_vec(), self.prepare(text))),
                // libFuzzer starts with a blank entry of its own, and warns if that is refused.
                Err(_) if entry.trim_ascii().is_empty() => return true,
                Err(invalid) => {
                    self.note_illegal(&invalid);
                    return false;
                }
            }
        }
        let Some((_, next)) = &self.next else { return false };
        let is_judged = self.test(next, SHRINK_ADVICE);
        self.unjudged_runs = self.unjudged_runs.filter(|_| !is_judged).map(|runs| runs + 1);
        if self.unjudged_runs == Some(MAX_UNJUDGED_RUNS) {
            console::warn("no answer has been judged so far, so only crashes can be found");
        }
        true
    }

    /// Returns whether any answer was judged. `advice` ends the message of a failure.
    fn test(&self, prepared: &PreparedInput, advice: &str) -> bool {
        let mut is_judged = false;
        for ((name, problem), input) in self.fuzzed.solvers.iter().zip(&prepared.inputs) {
            is_judged |= fuzz::test(name, &**problem, &prepared.text, input, advice);
        }
        is_judged
    }

    fn note_illegal(&mut self, invalid: &Invalid) {
        if std::mem::replace(&mut self.has_met_illegal_entry, true) {
            return;
        }
        // Whoever names a file wants to know whether it still fails, and 0 would say that it does not.
        if runs_named_files() {
            console::print(format_args!("duipai: error: the file is no legal input: {invalid}"));
            std::process::exit(2);
        }
        console::warn(format_args!(
            "files that are no legal input are not run; in the first, {invalid}"
        ));
    }
}

/// libFuzzer runs the files among its arguments in place of fuzzing, and does not tell a target so.
fn runs_named_files() -> bool {
    std::env::args_os().skip(1).any(|argument| Path::new(&argument).is_file())
}

const SHRINK_ADVICE: &str = "To shrink it into the corpus, run this target again with DUIPAI_REPLAY set to the artifact's path.";

/// Shrinks what `DUIPAI_REPLAY` names. Returns the exit code.
fn replay(fuzzed: &Fuzzed, corpus: &Path) -> Result<i32, Error> {
    for (_, problem) in &fuzzed.solvers {
        let report = Campaign::of(fuzzed.name.clone(), problem.clone()).corpus(corpus).run()?;
        console::print(&report);
        if report.status() != Status::Passed {
            return Ok(1);
        }
    }
    Ok(0)
}
