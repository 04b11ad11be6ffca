//! Alphabets, and the rules that tie a string's letters together.

use crate::input::quoting::Quoting;

const MAX_LETTERS: usize = 1 << 16;
/// The code points that are no characters.
const SURROGATES: std::ops::Range<u32> = 0xd800..0xe000;
const ALL_CHARS: usize = (char::MAX as u32 + 1 - (SURROGATES.end - SURROGATES.start)) as usize;

/// Letters in the order they were written; earlier ones are simpler.
#[derive(Clone, Debug)]
pub(in crate::input) struct Alphabet {
    /// As the user wrote it, for messages.
    pub written: String,
    letters: Vec<char>,
    /// Each letter with its index, sorted for look-up.
    sorted: Vec<(char, u32)>,
    /// The index of each ASCII character that is a letter, which spares most look-ups a search.
    ascii: Vec<Option<u32>>,
    /// The index of the space, if it is a letter.
    space: Option<u32>,
    /// Whether all characters, in their own order, follow the listed letters.
    has_all_chars: bool,
    pub rule: StringRule,
    pub quoting: Quoting,
}

/// A rule that ties a string's letters together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::input) enum StringRule {
    Free,
    /// No leading zero.
    Number,
    /// Every letter equally often.
    Even,
    /// The first letter opens and the second closes.
    Balanced,
}

/// Follows a string from left to right, and keeps it within its rule.
///
/// Sampler 1 relies on this, so its results for given arguments must not change.
pub(super) struct RuleFollower<'a> {
    alphabet: &'a Alphabet,
    length: usize,
    /// The letter that may not be the first or the last.
    inner_letter: Option<u32>,
    /// How often each letter was used, if the rule cares.
    used: Vec<usize>,
}

impl<'a> RuleFollower<'a> {
    /// `None` if no string of this length obeys the rule.
    pub fn new(alphabet: &'a Alphabet, length: usize) -> Option<Self> {
        let is_counted = matches!(alphabet.rule, StringRule::Even | StringRule::Balanced);
        let used = vec![0; if is_counted { alphabet.len() } else { 0 }];
        length.is_multiple_of(used.len().max(1)).then_some(Self {
            alphabet,
            length,
            inner_letter: alphabet.space,
            used,
        })
    }

    /// Lets the string start or end with a space, which only a string in quotes can.
    pub fn allow_outer_spaces(&mut self) {
        self.inner_letter = None;
    }

    /// `proposed` if it can stand at `at`, or else a letter that can.
    #[inline]
    pub fn next(&mut self, at: usize, proposed: u32) -> u32 {
        let used = &self.used;
        let letter = match self.alphabet.rule {
            StringRule::Number if at == 0 && self.length > 1 => proposed.max(1),
            StringRule::Balanced if used[0] == used[1] => 0,
            StringRule::Even | StringRule::Balanced => {
                let is_left = |&letter: &usize| used[letter] * used.len() < self.length;
                let mut from_proposed = (proposed as usize..used.len()).chain(0..);
                from_proposed.find(is_left).unwrap_or(0) as u32
            }
            // Spaces at the ends of a line would not survive being read.
            _ if self.inner_letter == Some(proposed) && (at == 0 || at + 1 == self.length) => {
                if proposed == 0 {
                    1
                } else {
                    0
                }
            }
            // A listed letter has a second index among all characters.
            _ if self.alphabet.has_all_chars => {
                self.alphabet.index(self.alphabet.letter(proposed)).unwrap_or(proposed)
            }
            _ => proposed,
        };
        if let Some(used) = self.used.get_mut(letter as usize) {
            *used += 1;
        }
        letter
    }
}

impl StringRule {
    /// The message for a string that breaks it.
    pub fn describe(self, name: &str) -> String {
        match self {
            StringRule::Free => format!("{name} must not start or end with a space"),
            StringRule::Number => format!("{name} must not have a leading zero"),
            StringRule::Even => format!("{name} must have each letter equally often"),
            StringRule::Balanced => format!("{name} must be balanced"),
        }
    }
}

impl Alphabet {
    /// `a-z` is a range; a `-` that is first or last is itself.
    pub fn new(written: &str) -> Result<Self, String> {
        Self::with_more(written, "")
    }

    pub fn obeying(self, rule: StringRule) -> Self {
        Self { rule, ..self }
    }

    /// With the letters of `more`, taken literally, at the end.
    pub fn with_more(written: &str, more: &str) -> Result<Self, String> {
        let mut letters = expand_ranges(written)?;
        letters.extend(more.chars());
        if letters.iter().all(|&letter| letter == ' ') {
            return Err("an alphabet needs a letter that is not a space".to_owned());
        }
        if letters.iter().any(|letter| letter.is_control()) {
            return Err("an alphabet cannot hold tabs or other control characters".to_owned());
        }
        Ok(Self::of_letters(format!("{written}{more}"), letters))
    }

    /// An alphabet whose strings are put in quotes where they would not read back without.
    pub fn quotable(written: &str) -> Result<Self, String> {
        let letters = expand_ranges(written)?;
        if letters.is_empty() {
            return Err("an alphabet needs a letter".to_owned());
        }
        let is_blank = letters.iter().all(|&letter| letter == ' ');
        let needs_escapes = is_blank || letters.iter().any(|letter| letter.is_control());
        let alphabet = Self::of_letters(written.to_owned(), letters);
        let quoting = if needs_escapes {
            Quoting::Escaped
        } else {
            Quoting::when_needed(|quote| alphabet.index(quote).is_some())
        };
        Ok(Self { quoting, ..alphabet })
    }

    /// Every character, with those of `first` as the simplest.
    pub fn of_all_chars(first: impl Iterator<Item = char>) -> Self {
        let listed = Self::of_letters(String::new(), first.collect());
        Self { has_all_chars: true, quoting: Quoting::Escaped, ..listed }
    }

    /// Every byte, as the character with the same number.
    pub fn of_bytes() -> Self {
        let letters = (0..=u8::MAX).map(char::from).collect();
        Self { quoting: Quoting::EscapedBytes, ..Self::of_letters("\0-\u{ff}".to_owned(), letters) }
    }

    pub fn of_letters(written: String, mut letters: Vec<char>) -> Self {
        let mut seen = foldhash::HashSet::default();
        letters.retain(|&letter| seen.insert(letter));
        let mut sorted: Vec<_> = letters.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let mut ascii = vec![None; 128];
        for &(letter, index) in sorted.iter().take_while(|(letter, _)| letter.is_ascii()) {
            ascii[letter as usize] = Some(index);
        }
        let space = letters.iter().position(|&letter| letter == ' ').map(|at| at as u32);
        Self {
            written,
            letters,
            sorted,
            ascii,
            space,
            has_all_chars: false,
            rule: StringRule::Free,
            quoting: Quoting::Never,
        }
    }

    #[inline]
    pub fn letter(&self, index: u32) -> char {
        if let Some(&listed) = self.letters.get(index as usize) {
            return listed;
        }
        let rank = index - self.letters.len() as u32;
        let skipped = if rank < SURROGATES.start { 0 } else { SURROGATES.len() as u32 };
        char::from_u32(rank + skipped).unwrap_or(char::MAX)
    }

    /// Appends a letter as UTF-8.
    #[inline]
    pub fn write(&self, index: u32, out: &mut Vec<u8>) {
        match self.letter(index) {
            ascii if ascii.is_ascii() => out.push(ascii as u8),
            other => out.extend_from_slice(other.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    pub fn len(&self) -> usize {
        self.letters.len() + if self.has_all_chars { ALL_CHARS } else { 0 }
    }

    /// Changes the letters that break the alphabet's rule. Returns false if no string of this length
    /// keeps it.
    pub fn fit(&self, string: &mut [u32]) -> bool {
        let Some(mut follower) = RuleFollower::new(self, string.len()) else { return false };
        for (at, letter) in string.iter_mut().enumerate() {
            *letter = follower.next(at, *letter);
        }
        true
    }

    pub fn spell(&self, string: &[u32]) -> String {
        string.iter().map(|&index| self.letter(index)).collect()
    }

    /// The index of each letter of `text`, if it has no others.
    pub fn indices(&self, text: &str) -> Option<Vec<u32>> {
        text.chars().map(|letter| self.index(letter)).collect()
    }

    pub fn has_space(&self) -> bool {
        self.space.is_some()
    }

    #[inline]
    pub fn index(&self, letter: char) -> Option<u32> {
        if let Some(&index) = self.ascii.get(letter as usize) {
            return index;
        }
        match self.sorted.binary_search_by_key(&letter, |&(letter, _)| letter) {
            Ok(at) => Some(self.sorted[at].1),
            Err(_) if self.has_all_chars => {
                let code = u32::from(letter);
                let skipped = if code < SURROGATES.start { 0 } else { SURROGATES.len() as u32 };
                Some(self.letters.len() as u32 + code - skipped)
            }
            Err(_) => None,
        }
    }
}

/// The letters of an alphabet as it is written, with any repeats.
fn expand_ranges(written: &str) -> Result<Vec<char>, String> {
    let chars: Vec<_> = written.chars().collect();
    let mut letters = Vec::new();
    let mut rest = chars.as_slice();
    while let [first, after @ ..] = rest {
        rest = match after {
            ['-', last, ..] if last < first => {
                return Err(format!("the range {first}-{last} is empty; put a plain - last"));
            }
            ['-', last, after @ ..] => {
                letters.extend((*first..=*last).take(MAX_LETTERS + 1));
                after
            }
            _ => {
                letters.push(*first);
                after
            }
        };
        if letters.len() > MAX_LETTERS {
            return Err(format!("an alphabet has at most {MAX_LETTERS} letters"));
        }
    }
    Ok(letters)
}
