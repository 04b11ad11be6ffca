//! Solutions that read `NAME.in` and write `NAME.out`, or `input.txt` and `output.txt`.
//!
//! The input is offered under every name that the program may open. The names come from its text,
//! and from what a run leaves behind, so this works the same in every language. The `NAME` part of
//! such a name is called its stem.

// These bound the work for a text that is full of things that look like names.
const MAX_NAMES: usize = 64;
const MAX_STEM_BYTES: usize = 64;

/// The file names under which a program is given its input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputNames(Vec<String>);

/// Where a run's answer is.
#[derive(Debug, PartialEq)]
pub enum AnswerLocation<'a> {
    Stdout,
    File(&'a str),
    /// Nothing was printed, and a judge would not read the file that was written.
    WrongFile(&'a str),
}

impl InputNames {
    /// Finds the names in source code, an executable or an error message.
    pub fn scan(text: &[u8]) -> InputNames {
        let mut names = InputNames::default();
        let mut has_bare_suffix = false;
        for word in words_that_end_strings(text) {
            has_bare_suffix |= word == ".in";
            if word == "input.txt" || word.strip_suffix(".in").is_some_and(is_stem) {
                names.add(word);
            }
        }
        // As in `freopen((name + ".in").c_str(), ...)`: any quoted word may be the name.
        if has_bare_suffix {
            let quoted = text.split(|byte| b"\"'".contains(byte)).flat_map(str::from_utf8);
            for stem in quoted.filter(|word| is_stem(word) && word.bytes().all(is_name_byte)) {
                names.add(&format!("{stem}.in"));
            }
        }
        names
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|known| known == name)
    }

    /// Adds the names that a run seems to have looked for, given the files that it wrote and its
    /// error message. Says whether any was new.
    pub fn learn(&mut self, written_files: &[String], error_message: &[u8]) -> bool {
        let count_before = self.0.len();
        // Once an input name is known, an output name that does not match it is a typing error.
        if self.stems().next().is_none() {
            for name in written_files {
                match name.strip_suffix(".out") {
                    Some(stem) => self.add(&format!("{stem}.in")),
                    None if name == "output.txt" => self.add("input.txt"),
                    None => {}
                }
            }
        }
        for name in InputNames::scan(error_message).iter() {
            self.add(name);
        }
        self.0.len() > count_before
    }

    /// Picks the answer from what a run printed and the names of the non-empty files it wrote.
    pub fn locate_answer<'a>(
        &self,
        stdout: &[u8],
        written_files: impl Iterator<Item = &'a str> + Clone,
    ) -> AnswerLocation<'a> {
        let has_printed = !stdout.is_empty();
        // `debug.out` beside a printed answer is a log, unless the source names `debug.in` too.
        let is_answer_file = |name: &&str| match name.strip_suffix(".out") {
            Some(stem) => self.stems().any(|known| known == stem),
            None => *name == "output.txt" && (!has_printed || self.contains("input.txt")),
        };
        if let Some(name) = written_files.clone().filter(is_answer_file).min() {
            return AnswerLocation::File(name);
        }
        if has_printed {
            return AnswerLocation::Stdout;
        }
        written_files.min().map_or(AnswerLocation::Stdout, AnswerLocation::WrongFile)
    }

    /// What to tell the user about an `AnswerLocation::WrongFile`.
    pub fn wrong_file_hint(&self, written: &str) -> String {
        let nearest = self.stems().min_by_key(|stem| strsim::levenshtein(stem, written));
        let expected = match nearest {
            Some(stem) => format!("{stem}.out"),
            None if self.is_empty() => "stdout".to_owned(),
            None => "output.txt".to_owned(),
        };
        format!("it printed nothing but wrote the file {written:?}; did it mean {expected}?")
    }

    fn stems(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|name| name.strip_suffix(".in"))
    }

    fn add(&mut self, name: &str) {
        if self.0.len() < MAX_NAMES && !self.contains(name) {
            self.0.push(name.to_owned());
        }
    }
}

/// The runs of file-name characters that end a string: in source, at a quote; in an executable,
/// at a zero byte; in Java's error message, at ` (`. That leaves out Java's `System.in`.
fn words_that_end_strings(text: &[u8]) -> impl Iterator<Item = &str> {
    let mut word_start = 0;
    text.split(|&byte| !is_name_byte(byte)).filter_map(move |word| {
        let after_word = &text[word_start + word.len()..];
        word_start += word.len() + 1;
        let ends_string = matches!(after_word, [b'"' | b'\'' | 0, ..] | [b' ', b'(', ..]);
        if ends_string { str::from_utf8(word).ok() } else { None }
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-+".contains(&byte) || !byte.is_ascii()
}

fn is_stem(word: &str) -> bool {
    (1..=MAX_STEM_BYTES).contains(&word.len()) && !word.starts_with(['.', '+'])
}
