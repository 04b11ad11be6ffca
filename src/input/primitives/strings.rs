//! Strings, characters, bytes and grids.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::input::compound::Alphabet;
use crate::input::quoting::{OpenEndedString, Quoting};
use crate::input::record::Role;
use crate::input::request::{Interval, ValueRequest};
use crate::input::{Invalid, Source};

/// Characters that code often gets wrong. Replay tokens depend on this list.
const AWKWARD_CHARS: [char; 24] = [
    // Of two, three and four bytes.
    'é',
    '对',
    '😀',
    // Their other case is longer, shorter, or depends on the place in the word.
    'ß',
    'İ',
    'ſ',
    'Σ',
    'ǅ',
    '\u{212a}',
    // Digits and spaces that are not ASCII.
    '٣',
    '½',
    '\u{a0}',
    '\u{3000}',
    '\u{85}',
    '\u{2028}',
    // A combining accent, a joiner, a byte-order mark and a change of direction.
    '\u{301}',
    '\u{200d}',
    '\u{feff}',
    '\u{202e}',
    // At the ends of the ranges of encodings.
    '\u{7ff}',
    '\u{d7ff}',
    '\u{fffd}',
    '\u{ffff}',
    char::MAX,
];

/// All characters: a to z, the rest of printable ASCII, control characters, the awkward ones, and
/// then the others.
static ALL_CHARS: LazyLock<Alphabet> = LazyLock::new(|| {
    let printable = ('a'..='z').chain('0'..='9').chain(' '..='~');
    let control = ['\n', '\t', '\r'].into_iter().chain('\0'..='\x7f');
    Alphabet::of_all_chars(printable.chain(control).chain(AWKWARD_CHARS))
});
static ALL_BYTES: LazyLock<Alphabet> = LazyLock::new(Alphabet::of_bytes);

/// The parts of [`ALL_CHARS`] that one generated text draws from. Most characters are unassigned
/// and alike, so a uniform draw would test little.
const REPERTOIRES: [Interval; 8] = {
    // These are positions in that alphabet, and not code points.
    const LAST_LOWERCASE: i128 = 25;
    const LAST_PRINTABLE: i128 = 94;
    const LAST_ASCII: i128 = 127;
    const LAST_AWKWARD: i128 = LAST_ASCII + AWKWARD_CHARS.len() as i128;
    // About where the alphabets and symbols end, and the Chinese characters start.
    const LAST_ALPHABETIC: i128 = 0x3000;
    const CHARACTER_COUNT: i128 = 0x10_f800;
    [
        (0, LAST_LOWERCASE),
        (0, LAST_PRINTABLE),
        (0, LAST_ASCII),
        (0, LAST_AWKWARD),
        (LAST_LOWERCASE + 1, LAST_AWKWARD),
        (LAST_ASCII + 1, LAST_AWKWARD),
        (0, LAST_ALPHABETIC),
        (0, CHARACTER_COUNT),
    ]
};

/// How many alphabets a thread remembers, since building one costs more than drawing a string.
const MAX_KNOWN_ALPHABETS: usize = 16;

thread_local! {
    static KNOWN_ALPHABETS: RefCell<Vec<Rc<Alphabet>>> = RefCell::default();
}

impl Source<'_> {
    /// A string of the characters in `alphabet`, where `a-z` stands for a range. It shrinks towards
    /// the alphabet's first letter. An alphabet has at most 65,536 letters.
    ///
    /// It is written bare where that reads back, and otherwise in quotes.
    pub fn string(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        alphabet: &str,
    ) -> Result<String, Invalid> {
        let alphabet = known_alphabet(alphabet)
            .map_err(|fault| Invalid::mistake(format!("the alphabet of {name}: {fault}")))?;
        self.quotable_string(name, length, &alphabet, (0, alphabet.len() as i128 - 1))
    }

    /// Any string with this many characters. It is written as a Rust literal, and shrinks towards
    /// `a`.
    pub fn text(&mut self, name: &str, length: RangeInclusive<usize>) -> Result<String, Invalid> {
        let mut repertoire = (0, ALL_CHARS.len() as i128 - 1);
        if self.is_sampling() {
            repertoire = REPERTOIRES[self.decide_shape(name, REPERTOIRES.len())];
        }
        self.quotable_string(name, length, &ALL_CHARS, repertoire)
    }

    /// Any character. It is written as a [`text`](Self::text) of length 1.
    pub fn char(&mut self, name: &str) -> Result<char, Invalid> {
        Ok(self.text(name, 1..=1)?.chars().next().unwrap_or_default())
    }

    /// Any bytes. They are written as in `"GIF\x00"`, and shrink towards zeros.
    pub fn bytes(&mut self, name: &str, length: RangeInclusive<usize>) -> Result<Vec<u8>, Invalid> {
        let string = self.quotable_string(name, length, &ALL_BYTES, (0, u8::MAX.into()))?;
        Ok(string.chars().map(|letter| letter as u8).collect())
    }

    /// A grid of the characters in `alphabet`, with each row on a line of its own.
    pub fn grid(
        &mut self,
        name: &str,
        rows: usize,
        columns: usize,
        alphabet: &str,
    ) -> Result<Vec<Vec<char>>, Invalid> {
        self.check_room(rows.saturating_mul(columns))?;
        self.repeat(rows, |source| {
            let row = source.string(name, columns..=columns, alphabet)?;
            source.end_line()?;
            Ok(row.chars().collect())
        })
    }

    fn quotable_string(
        &mut self,
        name: &str,
        length: RangeInclusive<usize>,
        alphabet: &Alphabet,
        preferred_letters: Interval,
    ) -> Result<String, Invalid> {
        let request =
            ValueRequest::new(name, Role::Count, *length.start() as i128, *length.end() as i128);
        let mut string = String::new();
        // How the string is written depends on all of it, so it is not written letter by letter.
        let out = self.out.take();
        let result = self.letters_among(&request, alphabet, preferred_letters, |letter| {
            string.push(alphabet.letter(letter));
        });
        self.out = out;
        result?;
        if request.hi > 0 || alphabet.quoting.is_always() {
            self.write_string(&string, alphabet);
        }
        Ok(string)
    }

    fn write_string(&mut self, string: &str, alphabet: &Alphabet) {
        let has_outer_space = string.starts_with(' ') || string.ends_with(' ');
        let quotes = match alphabet.quoting {
            Quoting::WhenNeeded(quotes) if !has_outer_space => quotes,
            quoting => {
                if let Some(out) = self.begin_token() {
                    quoting.write(string, out);
                }
                return;
            }
        };
        self.quote_open_ended_string();
        let out = if string.is_empty() { self.out.as_mut() } else { self.begin_token() };
        let Some(out) = out else { return };
        let start = out.len();
        out.extend_from_slice(string.as_bytes());
        if string.is_empty() || alphabet.has_space() {
            self.open_ended = Some(OpenEndedString { start, quotes });
        }
    }

    /// To be called when more is about to follow on the line.
    pub(super) fn quote_open_ended_string(&mut self) {
        if let Some(out) = &mut self.out {
            OpenEndedString::quote(self.open_ended.take(), out);
        }
    }
}

fn known_alphabet(written: &str) -> Result<Rc<Alphabet>, String> {
    KNOWN_ALPHABETS.with_borrow_mut(|known| {
        if let Some(alphabet) = known.iter().find(|alphabet| alphabet.written == written) {
            return Ok(alphabet.clone());
        }
        let alphabet = Rc::new(Alphabet::quotable(written)?);
        if known.len() == MAX_KNOWN_ALPHABETS {
            known.remove(0);
        }
        known.push(alphabet.clone());
        Ok(alphabet)
    })
}
