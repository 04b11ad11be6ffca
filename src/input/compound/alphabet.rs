//! Alphabets, and the rules that tie a string's letters together.

const MAX_LETTERS: usize = 1 << 16;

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
    pub rule: StringRule,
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
    /// How often each letter was used, if the rule cares.
    used: Vec<usize>,
}

impl<'a> RuleFollower<'a> {
    /// `None` if no string of this length obeys the rule.
    pub fn new(alphabet: &'a Alphabet, length: usize) -> Option<Self> {
        let is_counted = matches!(alphabet.rule, StringRule::Even | StringRule::Balanced);
        let used = vec![0; if is_counted { alphabet.len() } else { 0 }];
        length.is_multiple_of(used.len().max(1)).then_some(Self { alphabet, length, used })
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
            _ if self.alphabet.space == Some(proposed) && (at == 0 || at + 1 == self.length) => {
                if proposed == 0 {
                    1
                } else {
                    0
                }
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
        let chars: Vec<_> = written.chars().collect();
        let mut letters = Vec::new();
        let mut rest = chars.as_slice();
        while let [first, after @ ..] = rest {
            rest = match after {
                ['-', last, ..] if last < first => {
                    return Err(format!("the range {first}-{last} is empty; put a plain - last"));
                }
                ['-', last, after @ ..] => {
                    letters.extend(*first..=*last);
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
        letters.extend(more.chars());
        let mut seen = foldhash::HashSet::default();
        letters.retain(|&letter| seen.insert(letter));
        if letters.iter().all(|&letter| letter == ' ') {
            return Err("an alphabet needs a letter that is not a space".to_owned());
        }
        if letters.iter().any(|letter| letter.is_control()) {
            return Err("an alphabet cannot hold tabs or other control characters".to_owned());
        }
        let mut sorted: Vec<_> = letters.iter().copied().zip(0..).collect();
        sorted.sort_unstable();
        let mut ascii = vec![None; 128];
        for &(letter, index) in sorted.iter().take_while(|(letter, _)| letter.is_ascii()) {
            ascii[letter as usize] = Some(index);
        }
        let space = letters.iter().position(|&letter| letter == ' ').map(|at| at as u32);
        Ok(Self {
            written: format!("{written}{more}"),
            letters,
            sorted,
            ascii,
            space,
            rule: StringRule::Free,
        })
    }

    pub fn letter(&self, index: u32) -> char {
        self.letters[index as usize]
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
        self.letters.len()
    }

    pub fn has_space(&self) -> bool {
        self.space.is_some()
    }

    #[inline]
    pub fn index(&self, letter: char) -> Option<u32> {
        if let Some(&index) = self.ascii.get(letter as usize) {
            return index;
        }
        let at = self.sorted.binary_search_by_key(&letter, |&(letter, _)| letter).ok()?;
        Some(self.sorted[at].1)
    }
}
