//! Words and numbers that may mean something to a program: the literals of its source, and the
//! tokens of its samples. It needs no knowledge of any one language.

use std::collections::BTreeSet;

use super::sampler_v1::Rng;

// These keep a program with a large table, or a long sample, from drowning out all else. They are
// tuned by hand and not critical.
const MAX_SCANNED_BYTES: usize = 256 << 10;
const MAX_FROM_A_SOURCE: usize = 300;
const MAX_FROM_A_SAMPLE: usize = 40;
const MAX_WORD_BYTES: usize = 64;
/// No value of an input is larger, and sums and products of such numbers are checked anyway.
const MAX_NUMBER: i128 = 1 << 64;
/// Every generator draws the numbers up to this one often enough.
const COMMON_NUMBER: i128 = 2;

#[derive(Clone, Default)]
pub(crate) struct Dictionary {
    /// Both are sorted, with no repeats. The numbers are positive.
    words: Vec<String>,
    numbers: Vec<i128>,
}

impl Dictionary {
    pub fn of(words: Vec<&str>, numbers: Vec<i128>) -> Self {
        let mut dictionary = Self::default();
        dictionary.add(words, numbers, usize::MAX);
        dictionary
    }

    /// Adds the quoted texts and the numbers of a program's source.
    pub fn add_source(&mut self, source: &[u8]) {
        let source = String::from_utf8_lossy(&source[..source.len().min(MAX_SCANNED_BYTES)]);
        let mut words = Vec::new();
        let mut numbers = Vec::new();
        for line in source.lines().filter(|line| !line.trim_start().starts_with("#include")) {
            for literal in quoted_texts(line) {
                words.push(literal);
                words.extend(literal.split_whitespace());
            }
            numbers.extend(numbers_in(line));
        }
        self.add(words, numbers, MAX_FROM_A_SOURCE);
    }

    /// Adds the tokens of an input or an answer.
    pub fn add_sample(&mut self, text: &[u8]) {
        let text = String::from_utf8_lossy(&text[..text.len().min(MAX_SCANNED_BYTES)]);
        let tokens = text.split_whitespace();
        let numbers = tokens.clone().filter_map(|token| token.parse().ok()).collect();
        let words = tokens.filter(|token| token.parse::<f64>().is_err()).collect();
        self.add(words, numbers, MAX_FROM_A_SAMPLE);
    }

    /// Adds at most `most` different ones of each.
    fn add(&mut self, words: Vec<&str>, numbers: Vec<i128>, most: usize) {
        let words = words.into_iter().filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len()));
        add_first(&mut self.words, words.map(str::to_owned), most);
        let numbers = numbers.into_iter().map(i128::saturating_abs);
        let uncommon = numbers.filter(|&number| COMMON_NUMBER < number && number <= MAX_NUMBER);
        add_first(&mut self.numbers, uncommon, most);
    }

    pub(super) fn word(&self, rng: &mut Rng) -> Option<&str> {
        (!self.words.is_empty()).then(|| self.words[rng.index(self.words.len())].as_str())
    }

    /// One of the numbers up to `most`.
    pub(super) fn number_up_to(&self, most: i128, rng: &mut Rng) -> Option<i128> {
        let fitting = &self.numbers[..self.numbers.partition_point(|&number| number <= most)];
        (!fitting.is_empty()).then(|| rng.choose(fitting))
    }
}

fn add_first<T: Ord>(sorted: &mut Vec<T>, more: impl Iterator<Item = T>, most: usize) {
    let mut new = BTreeSet::new();
    for item in more {
        if new.len() == most {
            break;
        }
        new.insert(item);
    }
    sorted.extend(new);
    sorted.sort();
    sorted.dedup();
}

/// What stands between a pair of quotes of either kind. Escapes are left as they are written.
fn quoted_texts(line: &str) -> Vec<&str> {
    let mut texts = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find(['"', '\'']) {
        let quote = &rest[start..=start];
        rest = &rest[start + 1..];
        if let Some((text, after)) = rest.split_once(quote) {
            texts.push(text);
            rest = after;
        }
    }
    texts
}

/// Each number of a line, and the running value of a chain such as `10**9 + 7` or `(1 << 30) - 1`.
fn numbers_in(line: &str) -> Vec<i128> {
    let mut numbers = Vec::new();
    let mut chain: Option<i128> = None;
    let mut operator = String::new();
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.'".contains(letter);
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        if !is_in_word(first) {
            if !" \t()".contains(first) {
                operator.push(first);
            }
            rest = &rest[first.len_utf8()..];
            continue;
        }
        let (word, after) = rest.split_at(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
        rest = after;
        let number = literal_value(word);
        let combined = chain.zip(number).and_then(|(left, right)| apply(left, &operator, right));
        numbers.extend(number.into_iter().chain(combined));
        chain = combined.or(number);
        operator.clear();
    }
    numbers
}

/// The value of a literal such as `0x3f`, `1'000LL` or `2e5`, without any fraction.
fn literal_value(word: &str) -> Option<i128> {
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let word = word.replace(['_', '\''], "").to_ascii_lowercase();
    let word = word.trim_end_matches(['u', 'l']);
    match word.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => word.parse().ok().or_else(|| word.parse::<f64>().ok().map(|real| real as i128)),
    }
}

fn apply(left: i128, operator: &str, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "**" => left.checked_pow(right.try_into().ok()?),
        "<<" => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_source(source: &str) -> Dictionary {
        let mut dictionary = Dictionary::default();
        dictionary.add_source(source.as_bytes());
        dictionary
    }

    #[test]
    fn numbers_are_read_as_programs_write_them() {
        for (source, number) in [
            ("const int MOD = 1e9 + 7;", 1_000_000_007),
            ("MOD = 10**9+7", 1_000_000_007),
            ("x = (1LL << 40) - 1;", (1 << 40) - 1),
            ("inf = 0x3f3f3f3f;", 0x3f3f_3f3f),
            ("long n = 998_244_353L;", 998_244_353),
            ("if (a == -1'000'003)", 1_000_003),
        ] {
            assert!(of_source(source).numbers.contains(&number), "{source}");
        }
        assert_eq!(of_source("int a55 = 9e999 * 9 ** 999; // 题").numbers, [9, 999]);
    }

    #[test]
    fn quoted_texts_are_words_whole_and_in_parts() {
        let dictionary = of_source("#include \"x.h\"\nif s == 'END' or t == \"no way\": # it's");
        assert_eq!(dictionary.words, ["END", "no", "no way", "way"]);
    }

    #[test]
    fn a_sample_gives_its_tokens() {
        let mut dictionary = Dictionary::default();
        dictionary.add_sample(b"2\nalice -17\nbob 0.5\n");
        assert_eq!(dictionary.words, ["alice", "bob"]);
        assert_eq!(dictionary.numbers, [17]);
    }
}
