//! Replay tokens: `PROBLEM:vSAMPLER:SEED:CLASS:INDEX`, one word that is safe in any shell.
//!
//! `PROBLEM` is a built-in name, or `PATH@HASH` for a spec or folder. A generator is added as
//! `+PATH@HASH`. Paths are percent-encoded.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::CaseId;
use crate::input::sampler_v1::{self, Class};

/// A name or a path, with a hash of what it held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Part {
    pub path: String,
    pub hash: Option<String>,
}

impl Part {
    pub fn named(name: &str) -> Self {
        Self { path: name.to_owned(), hash: None }
    }

    pub fn hashed(path: String, hash: blake3::Hash) -> Self {
        Self { path, hash: Some(hash.to_hex()[..8].to_owned()) }
    }
}

/// What a token's inputs come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Origin {
    /// Its path is empty if there is only a generator.
    pub problem: Part,
    pub generator: Option<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub origin: Origin,
    pub seed: u64,
    pub case: CaseId,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, byte) in self.path.bytes().enumerate() {
            match byte {
                b'-' if at > 0 => f.write_char('-')?,
                b'.' | b'_' | b'/' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                    f.write_char(byte.into())?
                }
                _ => write!(f, "%{byte:02X}")?,
            }
        }
        self.hash.iter().try_for_each(|hash| write!(f, "@{hash}"))
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.origin.problem)?;
        self.origin.generator.iter().try_for_each(|generator| write!(f, "+{generator}"))?;
        write!(f, ":v{}:{}:{}:{}", sampler_v1::VERSION, self.seed, self.case.class, self.case.index)
    }
}

fn part(text: &str) -> Option<Part> {
    let (path, hash) =
        text.split_once('@').map_or((text, None), |(path, hash)| (path, Some(hash.to_owned())));
    let mut pieces = path.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(Part { path: String::from_utf8(bytes).ok()?, hash })
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed =
            || format!("{text:?} is not a replay token; one looks like ball:v1:42:small:7");
        let [origin, version, seed, class, index] = text.trim().split(':').collect::<Vec<_>>()[..]
        else {
            return Err(malformed());
        };
        match version.strip_prefix('v').and_then(|number| number.parse::<u32>().ok()) {
            Some(sampler_v1::VERSION) => {}
            Some(other) => {
                return Err(format!("this token needs sampler version {other}; upgrade duipai"));
            }
            None => return Err(malformed()),
        }
        let parse = || {
            let origin = match origin.split_once('+') {
                Some((problem, generator)) => {
                    Origin { problem: part(problem)?, generator: Some(part(generator)?) }
                }
                None => Origin { problem: part(origin)?, generator: None },
            };
            let case = CaseId { class: Class::from_name(class)?, index: index.parse().ok()? };
            let is_consistent = (case.class == Class::Generator) == origin.generator.is_some();
            is_consistent.then_some(Token { origin, seed: seed.parse().ok()?, case })
        };
        parse().ok_or_else(malformed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_survives_as_one_plain_word() {
        let part = |path: &str| Part::hashed(path.to_owned(), blake3::hash(b""));
        let origin =
            Origin { problem: part("-C:\\题 1+$(x)@.spec"), generator: Some(part("a/gen%.py")) };
        let token =
            Token { origin, seed: u64::MAX, case: CaseId { class: Class::Generator, index: 7 } };
        let text = token.to_string();
        assert!(
            text.bytes().all(|b| b.is_ascii_alphanumeric() || b"%./:@+_".contains(&b)),
            "{text}"
        );
        assert_eq!(text.parse(), Ok(token));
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
            assert!(text.parse::<Token>().unwrap_err().contains("not a replay token"), "{text}");
        }
        assert!("ball:v2:1:max:1".parse::<Token>().unwrap_err().contains("upgrade"));
    }
}
