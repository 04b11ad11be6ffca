//! The values that the code under test has compared, as libFuzzer traces them.
//!
//! libFuzzer keeps the operands of recent comparisons in small tables, and only its byte mutator
//! reads those. Given no bytes to mutate, that mutator can only insert some: one random byte, a run
//! of one byte, or a word from the tables or from a `-dict` file. So the words are read that way.
//!
//! A word is an operand in either byte order, and perhaps off by one.

use std::collections::VecDeque;
use std::hint::black_box;

use crate::input::sampler_v1::Rng;
use crate::input::{Decimal, Dictionary, Notation};

/// `libfuzzer_sys::fuzzer_mutate`. Only the user's crate depends on that one.
pub(crate) type ByteMutator = fn(data: &mut [u8], size: usize, max_size: usize) -> usize;

/// How often the byte mutator is called for each run. libFuzzer prints the name of every call before
/// a crash, so more would drown the report.
const PROBES: usize = 24;
const MAX_WORD_BYTES: usize = 64;
/// How many of the latest words are kept. Tuned by hand and not critical.
const KEPT_WORDS: usize = 24;
/// libFuzzer's tables have this many slots, and a comparison's slot is the xor of its operands.
const SLOTS: u32 = 32;

pub(super) struct ComparedWords {
    byte_mutator: ByteMutator,
    words: VecDeque<Vec<u8>>,
}

impl ComparedWords {
    pub fn new(byte_mutator: ByteMutator) -> Self {
        Self { byte_mutator, words: VecDeque::new() }
    }

    /// Reads some words. It must come straight after a run, since duipai's own comparisons are
    /// traced too, and soon overwrite those of the run.
    pub fn read(&mut self) {
        let mut probes = [([0; MAX_WORD_BYTES], 0); PROBES];
        for (bytes, length) in &mut probes {
            *length = (self.byte_mutator)(bytes, 0, MAX_WORD_BYTES);
        }
        for (bytes, length) in &probes {
            let word = &bytes[..*length];
            if is_from_run(word) && !self.words.iter().any(|known| known == word) {
                self.words.truncate(KEPT_WORDS - 1);
                self.words.push_front(word.to_vec());
            }
        }
    }

    /// The numbers that one of the words may stand for.
    pub fn any_numbers(&self, rng: &mut Rng) -> Vec<i128> {
        if self.words.is_empty() {
            return Vec::new();
        }
        numbers_of(&self.words[rng.index(self.words.len())])
    }

    /// One of the words, as numbers and as text.
    pub fn any_dictionary(&self, rng: &mut Rng) -> Dictionary {
        if self.words.is_empty() {
            return Dictionary::default();
        }
        let word = &self.words[rng.index(self.words.len())];
        let mut texts = vec![word.iter().copied().map(char::from).collect::<String>()];
        texts.push(texts[0].chars().rev().collect());
        texts.extend(String::from_utf8(word.clone()));
        Dictionary::of(texts.iter().map(String::as_str).collect(), numbers_of(word))
    }
}

/// Overwrites the tables with comparisons of tiny numbers. It must come just before a run, so that
/// all other words are that run's.
pub(super) fn forget() {
    for slot in 0..SLOTS {
        black_box(black_box(slot) == 0);
        black_box(black_box(u64::from(slot)) == 0);
    }
}

/// Whether it is neither what the byte mutator makes up, nor left by [`forget`].
fn is_from_run(word: &[u8]) -> bool {
    let is_run = word.iter().all(|&byte| byte == word[0]);
    !is_run && binary_numbers_of(word).iter().all(|number| number.abs() > SLOTS.into())
}

/// The number that it spells, as a word of a `-dict` file may. Also its value in each byte order,
/// with a sign and without, if it is as wide as an integer type.
fn numbers_of(word: &[u8]) -> Vec<i128> {
    let mut numbers = binary_numbers_of(word);
    numbers.extend(Decimal.parse(word));
    numbers
}

fn binary_numbers_of(word: &[u8]) -> Vec<i128> {
    if ![2, 4, 8].contains(&word.len()) {
        return Vec::new();
    }
    let append = |number: i128, &byte: &u8| number << 8 | i128::from(byte);
    let mut numbers = vec![word.iter().fold(0, append), word.iter().rev().fold(0, append)];
    let modulus = 1 << (8 * word.len());
    for unsigned in numbers.clone() {
        if unsigned >= modulus / 2 {
            numbers.push(unsigned - modulus);
        }
    }
    numbers
}
