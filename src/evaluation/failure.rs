//! How a solution failed on one input, with the evidence.

use std::fmt;

/// How a solution failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Its answer is wrong.
    WrongAnswer,
    /// It crashed, panicked or exited with a code other than 0.
    RuntimeError,
    /// It used too much CPU time, or slept far beyond it.
    TimeLimit,
    /// It used too much memory.
    MemoryLimit,
    /// It printed too much.
    OutputLimit,
    /// It passes as a judge builds it, but not with memory filled or under the sanitizers.
    UndefinedBehaviour,
    /// With no judge at hand, its answer differs from that of other solutions.
    Disagreement,
}

/// The name used in JSON, such as `wrong-answer`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::WrongAnswer => "wrong-answer",
            Verdict::RuntimeError => "runtime-error",
            Verdict::TimeLimit => "time-limit",
            Verdict::MemoryLimit => "memory-limit",
            Verdict::OutputLimit => "output-limit",
            Verdict::UndefinedBehaviour => "undefined-behaviour",
            Verdict::Disagreement => "disagreement",
        })
    }
}

impl Verdict {
    pub(crate) fn is_limit(self) -> bool {
        matches!(self, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub verdict: Verdict,
    pub message: String,
    pub signature: Signature,
    /// A right answer, in the form of an answer file.
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
    /// The byte offsets of the first difference in `expected` and in `actual`.
    pub difference: Option<(usize, usize)>,
    pub exhibits: Vec<Exhibit>,
    /// What the sanitizers say of it.
    pub diagnosis: Option<String>,
    /// Whether the solution also passed this input.
    pub flaky: bool,
}

/// Tells failures with one verdict apart, so that shrinking stays on the same bug.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Signature {
    None,
    ExitCode(i32),
    Signal(String),
    /// The file, line and column of a panic.
    Panic(String),
}

/// A block of text that helps to understand a failure.
#[derive(Clone, Debug)]
pub(crate) struct Exhibit {
    pub kind: ExhibitKind,
    pub text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExhibitKind {
    Stderr,
    Dialogue,
    /// The input as the Rust value that it is read into.
    Value,
    /// Where two Rust values differ.
    Diff,
    /// A drawing by a built-in problem's oracle, with its caption.
    Picture(&'static str),
}

impl ExhibitKind {
    pub fn title(self) -> &'static str {
        match self {
            ExhibitKind::Stderr => "end of stderr",
            ExhibitKind::Dialogue => "dialogue (< read, > printed)",
            ExhibitKind::Value => "value",
            ExhibitKind::Diff => "diff (- expected, + actual)",
            ExhibitKind::Picture(caption) => caption,
        }
    }
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            signature: Signature::None,
            expected: None,
            actual: None,
            difference: None,
            exhibits: Vec::new(),
            diagnosis: None,
            flaky: false,
        }
    }

    pub fn wrong_answer(message: impl Into<String>) -> Self {
        Self::new(Verdict::WrongAnswer, message)
    }

    /// Adds an exhibit, unless it is blank.
    pub fn with_exhibit(mut self, kind: ExhibitKind, text: impl Into<Vec<u8>>) -> Self {
        let text = text.into();
        if !text.trim_ascii().is_empty() {
            self.exhibits.push(Exhibit { kind, text });
        }
        self
    }

    pub fn exhibit(&self, kind: ExhibitKind) -> Option<&[u8]> {
        let exhibit = self.exhibits.iter().find(|exhibit| exhibit.kind == kind)?;
        Some(&exhibit.text)
    }

    /// Adds the end of the solution's stderr, unless that is there already.
    pub fn add_stderr(&mut self, stderr: &[u8]) {
        if self.exhibit(ExhibitKind::Stderr).is_none() && !stderr.trim_ascii().is_empty() {
            self.exhibits.push(Exhibit { kind: ExhibitKind::Stderr, text: stderr.to_vec() });
        }
    }

    /// Whether the two are probably the same bug.
    pub fn is_like(&self, other: &Failure) -> bool {
        self.verdict == other.verdict && self.signature == other.signature
    }
}
