//! Replay tokens: `PROBLEM:vSAMPLER:SEED:CLASS:INDEX`, one word of a command.
//!
//! `PROBLEM` is a built-in name, or `PATH@HASH` for a spec or folder. A generator is added as
//! `+PATH@HASH`. Paths are percent-encoded, on Windows with `#` for the percent sign. Any system reads both.
//! Users keep tokens, so this form must never change.

use std::fmt::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use crate::error::Cause;
use crate::input::sampler_v1::{self, CaseId, Class};

/// How many hexadecimal digits of a hash a token holds.
const HASH_DIGITS: usize = 8;

/// Names one generated case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub problem: ProblemId,
    pub seed: u64,
    pub case: CaseId,
}

/// What a problem's inputs are made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ProblemId {
    /// A built-in name, a spec or a folder. Its path is empty if there is only a generator.
    pub source: HashedPath,
    /// Its path is the generator's whole command.
    pub generator: Option<HashedPath>,
}

/// A path with a hash of what it held, or a bare name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct HashedPath {
    pub path: PathBuf,
    pub hash: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TokenError {
    #[error("{0:?} is not a replay token; one looks like PROBLEM:v1:42:small:7")]
    Malformed(String),
    #[error("this token needs sampler version {0}; upgrade duipai")]
    UnknownSampler(u32),
    #[error("the token is for {}, not {}", then.display(), now.display())]
    OtherProblem { then: PathBuf, now: PathBuf },
    #[error("the spec ({}) has changed since this token was made; {STILL_SAVED}", .0.display())]
    SpecChanged(PathBuf),
    #[error("the generator ({}) has changed since this token was made; {STILL_SAVED}", .0.display())]
    GeneratorChanged(PathBuf),
}

const STILL_SAVED: &str = "the saved input still works with `duipai check`";

impl Cause for TokenError {}

impl HashedPath {
    pub fn new(path: impl Into<PathBuf>, hash: blake3::Hash) -> Self {
        Self { path: path.into(), hash: Some(hash.to_hex()[..HASH_DIGITS].to_owned()) }
    }

    pub fn without_hash(name: impl Into<PathBuf>) -> Self {
        Self { path: name.into(), hash: None }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (encoded, hash) = match text.split_once('@') {
            Some((encoded, hash)) => (encoded, Some(hash.to_owned())),
            None => (text, None),
        };
        let mut pieces = encoded.split(['%', '#']);
        let mut path = pieces.next()?.as_bytes().to_vec();
        for piece in pieces {
            let (code, rest) = piece.split_at_checked(2)?;
            path.push(u8::from_str_radix(code, 16).ok()?);
            path.extend(rest.bytes());
        }
        Some(Self { path: path_of_bytes(path)?, hash })
    }
}

/// A file's name need not be UTF-8: one from a Chinese Windows machine is often GBK.
#[cfg(unix)]
fn path_of_bytes(bytes: Vec<u8>) -> Option<PathBuf> {
    Some(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into())
}

#[cfg(not(unix))]
fn path_of_bytes(bytes: Vec<u8>) -> Option<PathBuf> {
    String::from_utf8(bytes).ok().map(PathBuf::from)
}

impl ProblemId {
    /// A problem that is written in Rust.
    pub fn named(name: &str) -> Self {
        Self { source: HashedPath::without_hash(name), generator: None }
    }

    fn parse(text: &str) -> Option<Self> {
        let (source, generator) = match text.split_once('+') {
            Some((source, generator)) => (source, Some(HashedPath::parse(generator)?)),
            None => (text, None),
        };
        Some(Self { source: HashedPath::parse(source)?, generator })
    }
}

impl fmt::Display for HashedPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut at = 0;
        for chunk in self.path.as_os_str().as_encoded_bytes().utf8_chunks() {
            for letter in chunk.valid().chars() {
                match plain_form(letter, at) {
                    Some(plain) => f.write_char(plain)?,
                    None => write_encoded(f, letter.to_string().as_bytes())?,
                }
                at += 1;
            }
            write_encoded(f, chunk.invalid())?;
            at += chunk.invalid().len();
        }
        match &self.hash {
            Some(hash) => write!(f, "@{hash}"),
            None => Ok(()),
        }
    }
}

/// How the letter at this place of a path is written, unless it is encoded.
fn plain_form(letter: char, at: usize) -> Option<char> {
    match letter {
        '.' | '_' | '/' => Some(letter),
        // At the start it would make the token look like a flag.
        '-' if at > 0 => Some(letter),
        '\\' if cfg!(windows) => Some('/'),
        ':' | ' ' | '(' | ')' if cfg!(windows) => Some(letter),
        _ if cfg!(windows) && !letter.is_ascii() && letter.is_alphanumeric() => Some(letter),
        _ => letter.is_ascii_alphanumeric().then_some(letter),
    }
}

fn write_encoded(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    // cmd takes a percent sign for the start of a variable, even in quotes.
    let mark = if cfg!(windows) { '#' } else { '%' };
    bytes.iter().try_for_each(|byte| write!(f, "{mark}{byte:02X}"))
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.problem.source)?;
        if let Some(generator) = &self.problem.generator {
            write!(f, "+{generator}")?;
        }
        write!(f, ":v{}:{}:{}:{}", sampler_v1::VERSION, self.seed, self.case.class, self.case.index)
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let malformed = || TokenError::Malformed(text.to_owned());
        let fields: Vec<_> = text.trim().rsplitn(5, ':').collect();
        let [index, class, seed, version, problem] = fields[..] else {
            return Err(malformed());
        };
        let version = version.strip_prefix('v').and_then(|number| number.parse().ok());
        let version = version.ok_or_else(malformed)?;
        if version != sampler_v1::VERSION {
            return Err(TokenError::UnknownSampler(version));
        }
        let problem = ProblemId::parse(problem).ok_or_else(malformed)?;
        let seed = seed.parse().map_err(|_| malformed())?;
        let class = Class::from_name(class).ok_or_else(malformed)?;
        let index = index.parse().map_err(|_| malformed())?;
        if (class == Class::Generator) != problem.generator.is_some() {
            return Err(malformed());
        }
        Ok(Token { problem, seed, case: CaseId { class, index } })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_survives_as_one_plain_word() {
        let part = |path: &str| HashedPath::new(path.to_owned(), blake3::hash(b""));
        let problem =
            ProblemId { source: part("-C:\\题 1+$(x)@.spec"), generator: Some(part("a/gen%.py")) };
        let token =
            Token { problem, seed: u64::MAX, case: CaseId { class: Class::Generator, index: 7 } };
        let text = token.to_string();
        assert!(
            text.bytes().all(|b| b.is_ascii_alphanumeric() || b"%./:@+_".contains(&b)),
            "{text}"
        );
        assert_eq!(text.parse(), Ok(token));
    }

    #[test]
    fn a_token_that_was_written_on_windows_is_read() {
        let parse = |text: &str| text.parse::<Token>().unwrap();
        assert_eq!(
            parse("C:/题 (1)#26/a.spec@f8b866af:v1:1:max:0"),
            parse("C%3A/%E9%A2%98%20%281%29%26/a.spec@f8b866af:v1:1:max:0")
        );
    }

    #[test]
    fn broken_tokens_are_refused() {
        for text in [
            "",
            "ball",
            "ball:v1:1:nope:1",
            "ball:v1:-1:max:1",
            "b%f:v1:1:max:1",
            "ball:v1:1:own:1",
        ] {
            assert!(
                text.parse::<Token>().unwrap_err().to_string().contains("not a replay token"),
                "{text}"
            );
        }
        assert!("ball:v2:1:max:1".parse::<Token>().unwrap_err().to_string().contains("upgrade"));
    }
}
