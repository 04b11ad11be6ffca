//! What goes into one run of a program, and what comes out.

use std::time::Duration;

use super::bytes::MIB;
use super::out_of_memory::reports_out_of_memory_or_stack;

/// Only Windows tells this crash from others.
pub(super) const STACK_OVERFLOW: &str = "a stack overflow (0xC00000FD)";

/// What a program may use in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time, of all threads and child processes.
    pub time: Duration,
    /// Peak resident bytes. The stack may use all of it.
    pub memory: u64,
    /// Bytes on stdout, or in any one file.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { time: Duration::from_secs(2), memory: 512 * MIB, output: 64 * MIB }
    }
}

impl Limits {
    /// Wider limits on time and memory, for a program that is not being held to the problem's own:
    /// a build with the sanitizers, or an interactor.
    pub(super) fn relaxed(self) -> Limits {
        // Tuned by hand to cover what AddressSanitizer adds; not critical.
        const FACTOR: u32 = 3;
        const EXTRA_TIME: Duration = Duration::from_secs(1);
        const EXTRA_MEMORY: u64 = 512 * MIB;
        Limits {
            time: self.time.saturating_mul(FACTOR).saturating_add(EXTRA_TIME),
            memory: self.memory.saturating_mul(FACTOR.into()).saturating_add(EXTRA_MEMORY),
            output: self.output,
        }
    }
}

/// What a program is given for one run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    pub stdin: &'a [u8],
    pub args: &'a [String],
    /// Made in the working folder under these relative names. A name ending in `/` is a folder.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Files to read back from the working folder.
    pub collect: &'a [&'a str],
}

impl<'a> Request<'a> {
    /// The contents of the file that the program is given under this name, if there is one.
    pub(super) fn file(&self, name: &str) -> Option<&'a [u8]> {
        self.files.iter().find(|(given, _)| *given == name).map(|(_, contents)| *contents)
    }

    /// The bytes in stdin and in the given files.
    pub(super) fn input_size(&self) -> usize {
        self.stdin.len() + self.files.iter().map(|(_, contents)| contents.len()).sum::<usize>()
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// Killed by the named signal, such as `SIGSEGV`, or on Windows by the named exception.
    Signalled(String),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl Default for Ending {
    fn default() -> Self {
        Ending::Exited(0)
    }
}

impl Ending {
    pub fn is_success(&self) -> bool {
        *self == Ending::Exited(0)
    }

    pub fn is_limit(&self) -> bool {
        matches!(self, Ending::TimeLimit | Ending::MemoryLimit | Ending::OutputLimit)
    }

    /// Whether it failed within the limits, by a signal or with an exit code other than 0.
    pub(super) fn is_crash(&self) -> bool {
        !self.is_success() && !self.is_limit()
    }
}

/// What a program did in one run.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub ending: Ending,
    /// Its stdout, or the `NAME.out` or `output.txt` that it wrote.
    pub stdout: Vec<u8>,
    /// The last 4 KiB of stderr.
    pub stderr: Vec<u8>,
    /// The first 256 bytes of stderr, however long it was.
    pub stderr_start: Vec<u8>,
    pub cpu: Duration,
    /// Peak resident bytes, or 0 if that is unknown, as on the snapshot executor. A fresh process
    /// that used less than duipai's own heap plus 2 MiB is only sampled: this is then its peak so
    /// far at the last sample, or 0 if it ended within 3 ms.
    pub memory: u64,
    /// One for each name in `Request::collect`; empty if there was no such file.
    pub collected: Vec<Vec<u8>>,
    /// A likely cause of failure: a missing or mistyped file, sleeping, a sanitizer's diagnostic.
    pub hint: Option<String>,
    /// Set by `run_batch` on a run of the plain build in a fresh process, which needs no repeating.
    pub is_as_on_a_judge: bool,
    /// Set by `run_batch` when it ran both builds and they differed. This run is then the plain
    /// build's, and this field is the search build's. Either may be the wrong one, so judge both.
    pub search_build_run: Option<Box<Run>>,
}

impl Run {
    /// How much of stderr a caller gets.
    pub(super) const STDERR_BYTES: usize = 4096;
    pub(super) const STDERR_START_BYTES: usize = 256;

    /// Whether it exceeded the memory limit, or its runtime said that memory or stack ran out.
    /// Ask this of a run that failed, as a program may also catch such an error and print it.
    pub fn ran_out_of_memory_or_stack(&self) -> bool {
        self.ending == Ending::MemoryLimit
            || matches!(&self.ending, Ending::Signalled(name) if name == STACK_OVERFLOW)
            || reports_out_of_memory_or_stack(&self.stderr)
    }
}
