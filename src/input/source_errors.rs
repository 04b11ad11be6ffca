//! The errors of a [`Source`], with their places in the text.

use super::drivers::Driver;
use super::request::ValueRequest;
use super::{Invalid, Source};
use crate::text::{decode, quoted};

impl Source<'_> {
    /// The error for a broken rule, placed at the last token if a text is being read.
    #[cold]
    pub(super) fn invalid(&self, rule: String) -> Invalid {
        match &self.driver {
            Driver::Text(reader) if !self.is_trying_branches => {
                Invalid::new(rule, Some(reader.place()))
            }
            _ => Invalid::new(rule, None),
        }
    }

    #[cold]
    pub(super) fn empty_range(&self, request: &ValueRequest) -> Invalid {
        let ValueRequest { name, lo, hi, .. } = request;
        self.invalid(format!("{name} has no legal value: its range is {lo}..{hi}"))
    }

    /// The error for a token where `what` should have ended.
    #[cold]
    pub(super) fn expected_end(&mut self, what: &str) -> Invalid {
        let token = self.reader().map(|reader| quoted(reader.token_on_any_line()));
        let token = token.unwrap_or_default();
        self.invalid(format!("{what} should end here, but goes on with {token}"))
    }

    /// The error for a token that is not `wanted`. An empty token is a missing one.
    #[cold]
    pub(super) fn unexpected(&mut self, name: &str, wanted: &str, token: &[u8]) -> Invalid {
        let found = if !token.is_empty() {
            format!("not {}{}", quoted(token), spelling_hint(&String::from_utf8_lossy(token)))
        } else if self.reader().is_some_and(|reader| reader.at_end()) {
            "but the input ends".to_owned()
        } else {
            "but the line ends".to_owned()
        };
        self.invalid(format!("{name} must be {wanted}, {found}"))
    }
}

/// A clause to end a message with, if `token` looks right to a person.
fn spelling_hint(token: &str) -> String {
    let unsigned = token.trim_start_matches(['-', '+']);
    let is_padded = token.starts_with('+') || (unsigned.starts_with('0') && token.len() > 1);
    if is_padded && unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        " (write integers without a plus sign or leading zeros)".to_owned()
    } else {
        decode::look_alike_hint(token)
    }
}
