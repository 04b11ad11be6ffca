//! Regular expressions, as automata over the letters that a token can have.
//!
//! A string of a given length is built from left to right. A table tells from which states a match
//! can be finished in exactly the letters that are left, so no choice leads to a dead end.

use foldhash::HashMap;
use indexmap::IndexSet;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

const MAX_STATES: usize = 2000;
const MAX_TABLE_ROWS: usize = 10_000;
const MAX_AUTOMATON_BYTES: usize = 4 << 20;
const TOO_LARGE: &str = "this regular expression has too many states";
const START: usize = 0;

pub(super) struct TokenPattern {
    pub written: String,
    /// Those that some match has, simplest first.
    pub letters: Vec<char>,
    /// By state and letter, the state that follows.
    next: Vec<Vec<Option<u16>>>,
    /// Row k tells for each state whether exactly k more letters can finish a match.
    can_finish: Vec<Vec<bool>>,
    /// After the last row, the rows from this one on come again for ever.
    cycle_start: usize,
}

/// Spaces at the ends of a line are not read, so a match neither starts nor ends with one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LastLetter {
    None,
    Space,
    Other,
}

impl TokenPattern {
    /// The error says what is wrong with the expression.
    pub fn new(written: &str) -> Result<Self, String> {
        let letters = candidate_letters(written);
        let (next, is_match) = explore(&automaton(written)?, &letters)?;
        let (can_finish, cycle_start) = finishing_table(&next, is_match)?;
        let mut pattern =
            Self { written: written.to_owned(), letters, next, can_finish, cycle_start };
        pattern.drop_unused_letters();
        if pattern.letters.is_empty() {
            return Err("no token matches this regular expression".to_owned());
        }
        Ok(pattern)
    }

    fn drop_unused_letters(&mut self) {
        let is_live: Vec<_> = (0..self.next.len())
            .map(|state| self.can_finish.iter().any(|row| row[state]))
            .collect();
        let leads_on = |state: Option<u16>| state.is_some_and(|state| is_live[usize::from(state)]);
        let used: Vec<_> = (0..self.letters.len())
            .filter(|&letter| self.next.iter().any(|row| leads_on(row[letter])))
            .collect();
        self.letters = used.iter().map(|&letter| self.letters[letter]).collect();
        for row in &mut self.next {
            *row = used.iter().map(|&letter| row[letter]).collect();
        }
    }

    fn row(&self, letters_left: usize) -> &[bool] {
        let period = self.can_finish.len() - self.cycle_start;
        match letters_left.checked_sub(self.cycle_start) {
            Some(in_cycle) => &self.can_finish[self.cycle_start + in_cycle % period],
            None => &self.can_finish[letters_left],
        }
    }

    pub fn has_length(&self, length: usize) -> bool {
        self.row(length)[START]
    }

    /// The length of the shortest match, and of the longest if there is one.
    pub fn lengths(&self) -> (usize, Option<usize>) {
        let rows = 0..self.can_finish.len();
        let shortest = rows.clone().find(|&length| self.has_length(length)).unwrap_or(0);
        let longest = rows.rev().find(|&length| self.has_length(length));
        (shortest, longest.filter(|&length| length < self.cycle_start))
    }

    /// Changes the letters that no match of this length has in their place, after those before
    /// them. There must be a match of this length.
    pub fn fit(&self, string: &mut [u32]) {
        let mut state = START;
        let mut allowed = Vec::new();
        for (letters_left, letter) in (0..string.len()).rev().zip(string) {
            let can_finish = self.row(letters_left);
            let follow = |letter: usize| {
                self.next[state][letter].map(usize::from).filter(|&next| can_finish[next])
            };
            if follow(*letter as usize).is_none() {
                allowed.clear();
                allowed.extend((0..self.letters.len()).filter(|&other| follow(other).is_some()));
                // Taking the next allowed letter would favour the first of each class.
                *letter = allowed[*letter as usize % allowed.len()] as u32;
            }
            state = follow(*letter as usize).unwrap_or(START);
        }
    }

    pub fn is_match(&self, string: &[u32]) -> bool {
        let follow =
            |state: usize, &letter: &u32| self.next[state][letter as usize].map(usize::from);
        string.iter().try_fold(START, follow).is_some_and(|state| self.can_finish[0][state])
    }
}

/// Visible ASCII, and any other visible letter or space that the expression itself has.
fn candidate_letters(written: &str) -> Vec<char> {
    let ascii = ('a'..='z').chain('A'..='Z').chain('0'..='9').chain('!'..='~');
    let is_visible =
        |letter: &char| *letter == ' ' || !(letter.is_whitespace() || letter.is_control());
    let letters: IndexSet<_> = ascii.chain(written.chars().filter(is_visible)).collect();
    letters.into_iter().collect()
}

fn automaton(written: &str) -> Result<dense::DFA<Vec<u32>>, String> {
    // Without Unicode, `\d` and `\w` mean what they do in a problem statement.
    let syntax = syntax::Config::new().unicode(false).utf8(false);
    if let Err(error) = syntax::parse_with(written, &syntax) {
        let message = error.to_string();
        let cause = message.lines().last().unwrap_or_default().trim_start_matches("error: ");
        return Err(format!("this is no regular expression: {cause}"));
    }
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .dfa_size_limit(Some(MAX_AUTOMATON_BYTES))
        .determinize_size_limit(Some(MAX_AUTOMATON_BYTES));
    dense::Builder::new()
        .configure(config)
        .syntax(syntax)
        .thompson(thompson::Config::new().utf8(false).nfa_size_limit(Some(MAX_AUTOMATON_BYTES)))
        .build(written)
        .map_err(|_| TOO_LARGE.to_owned())
}

type Transitions = Vec<Vec<Option<u16>>>;

/// Numbers the states that whole letters lead to. Returns their transitions, and which are matches.
fn explore(dfa: &impl Automaton, letters: &[char]) -> Result<(Transitions, Vec<bool>), String> {
    let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes));
    let start = start.map_err(|error| error.to_string())?;
    let mut states = IndexSet::<(StateID, LastLetter)>::from([(start, LastLetter::None)]);
    let mut next = Vec::new();
    let mut is_match = Vec::new();
    while let Some(&(state, last)) = states.get_index(next.len()) {
        if states.len() > MAX_STATES {
            return Err(TOO_LARGE.to_owned());
        }
        is_match.push(last != LastLetter::Space && dfa.is_match_state(dfa.next_eoi_state(state)));
        let mut row = Vec::with_capacity(letters.len());
        for &letter in letters {
            let bytes = letter.encode_utf8(&mut [0; 4]).as_bytes().to_vec();
            let after = bytes.into_iter().fold(state, |state, byte| dfa.next_state(state, byte));
            let kind = if letter == ' ' { LastLetter::Space } else { LastLetter::Other };
            let is_dead = dfa.is_dead_state(after) || (letter == ' ' && last == LastLetter::None);
            row.push((!is_dead).then(|| states.insert_full((after, kind)).0 as u16));
        }
        next.push(row);
    }
    Ok((next, is_match))
}

/// The rows of [`TokenPattern::can_finish`] up to the first that comes again, and the index of that one.
fn finishing_table(
    next: &Transitions,
    is_match: Vec<bool>,
) -> Result<(Vec<Vec<bool>>, usize), String> {
    let successors: Vec<IndexSet<u16>> =
        next.iter().map(|row| row.iter().flatten().copied().collect()).collect();
    let mut rows = Vec::new();
    let mut known = HashMap::default();
    let mut row = is_match;
    while rows.len() < MAX_TABLE_ROWS {
        if let Some(cycle_start) = known.insert(row.clone(), rows.len()) {
            return Ok((rows, cycle_start));
        }
        let reaches_row = |states: &IndexSet<u16>| states.iter().any(|&it| row[usize::from(it)]);
        let following = successors.iter().map(reaches_row).collect();
        rows.push(std::mem::replace(&mut row, following));
    }
    Err(TOO_LARGE.to_owned())
}
