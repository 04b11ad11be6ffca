//! Tests that have been chosen for a problem, and are yet to be written.

use super::builder::ProgramSource;
use crate::program::Limits;
use crate::results::TestReason;
use crate::token::Token;

pub(crate) struct TestSet {
    /// By subtask. In each, the samples come first and then the others by their length.
    pub tests: Vec<ChosenTest>,
    /// It has made the answers.
    pub reference: ProgramSource,
    pub limits: Limits,
}

pub(crate) struct ChosenTest {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// Its index among the problem's subtasks, if there are any.
    pub subtask: Option<usize>,
    pub reason: TestReason,
    /// Only if that makes the input again.
    pub token: Option<Token>,
}

/// How to make one test of an earlier set again.
pub(crate) struct RecordedTest {
    pub name: String,
    pub subtask: Option<String>,
    pub reason: TestReason,
    pub input: RecordedInput,
    pub input_hash: String,
    pub answer_hash: String,
}

pub(crate) enum RecordedInput {
    Token(Token),
    Text(String),
}

impl RecordedTest {
    pub fn hash_of(text: &[u8]) -> String {
        blake3::hash(text).to_hex().to_string()
    }
}
