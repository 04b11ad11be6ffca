//! Edits of strings, which put words and pieces of other strings into them.

use std::ops::Range;

use super::Mutator;
use super::mutant::{Mutant, any_of, any_run};
use crate::input::record::{Cell, Entry, ListKind, Role};
use crate::input::sampler_v1::Rng;

/// A word may not fit the alphabet, so this many are tried.
const WORDS_TRIED: usize = 8;

#[derive(Clone, Copy)]
enum Placement {
    Whole,
    Inserted,
    /// In place of as many letters.
    Over,
    Prefix,
    Suffix,
}

const PLACEMENTS: [(u64, Placement); 5] = [
    (4, Placement::Whole),
    (2, Placement::Inserted),
    (2, Placement::Over),
    (1, Placement::Prefix),
    (1, Placement::Suffix),
];

impl Mutator<'_> {
    /// `string` is the entries of a string that has letters.
    pub(super) fn edit_string(
        &self,
        mutant: &mut Mutant,
        string: Range<usize>,
        rng: &mut Rng,
    ) -> Option<()> {
        let letter = mutant.entries[string.clone()].iter().find_map(|entry| entry.cell())?;
        let word = if rng.one_in(2) { self.any_word(mutant, letter, rng) } else { None };
        let mut piece = word.or_else(|| piece_of_any_string(mutant, letter, rng))?;
        if rng.one_in(4) {
            mistype(&mut piece, letter, rng);
        }

        let mut letters = letters_of(mutant, string.clone());
        let old_length = letters.len();
        let at = rng.index(old_length + 1);
        let replaced = match rng.weighted(&PLACEMENTS) {
            Placement::Whole => 0..old_length,
            Placement::Inserted => at..at,
            Placement::Over => at.saturating_sub(piece.len())..at,
            Placement::Prefix => 0..0,
            Placement::Suffix => old_length..old_length,
        };
        letters.splice(replaced, piece);

        if mutant.entries[string.start - 1] == Entry::Open(ListKind::Counted) {
            // The last count that equals its length is most likely the one that decides it.
            let counts = mutant.cells().take_while(|&(at, _)| at < string.start);
            let is_length =
                |cell: &Cell| cell.role == Role::Count && cell.value == old_length as i128;
            if let Some((at, _)) = counts.filter(|(_, cell)| is_length(cell)).last() {
                mutant.set(at, letters.len() as i128);
            }
        }
        let item = |value| [Entry::Item, Entry::Value(Cell { value, ..letter })];
        mutant.entries.splice(string, letters.into_iter().flat_map(item));
        Some(())
    }

    /// A word of the dictionary in the alphabet of `letter`, in another case if it must be.
    fn any_word(&self, mutant: &Mutant, letter: Cell, rng: &mut Rng) -> Option<Vec<i128>> {
        let alphabet = mutant.spellings.alphabet(letter.site)?;
        let index_of = |it: char| {
            let spellings = [it, it.to_ascii_lowercase(), it.to_ascii_uppercase()];
            spellings.into_iter().find_map(|it| alphabet.index(it)).map(i128::from)
        };
        (0..WORDS_TRIED).find_map(|_| self.dictionary.word(rng)?.chars().map(index_of).collect())
    }
}

fn letters_of(mutant: &Mutant, string: Range<usize>) -> Vec<i128> {
    mutant.entries[string].iter().filter_map(|entry| Some(entry.cell()?.value)).collect()
}

/// All or part of a string with as many kinds of letter as `letter` has, perhaps reversed or doubled.
fn piece_of_any_string(mutant: &Mutant, letter: Cell, rng: &mut Rng) -> Option<Vec<i128>> {
    let alike = mutant.cells().filter(|(_, it)| it.role == Role::Letter && it.hi == letter.hi);
    let alike: Vec<_> = alike.map(|(at, _)| at).collect();
    let mut piece = letters_of(mutant, mutant.string_around(any_of(&alike, rng)?)?);
    if rng.one_in(2) {
        piece = piece[any_run(piece.len(), rng)].to_vec();
    }
    match rng.below(6) {
        0 => piece.reverse(),
        1 => piece = piece.repeat(2),
        _ => {}
    }
    Some(piece)
}

/// Changes, adds, drops or swaps one letter of `word`, which is not empty.
fn mistype(word: &mut Vec<i128>, letter: Cell, rng: &mut Rng) {
    let at = rng.index(word.len());
    let any_letter = rng.between(letter.lo, letter.hi);
    match rng.below(4) {
        0 => word[at] = any_letter,
        1 => word.insert(rng.index(word.len() + 1), any_letter),
        2 => _ = word.remove(at),
        _ => word.swap(at, at.saturating_sub(1)),
    }
}
