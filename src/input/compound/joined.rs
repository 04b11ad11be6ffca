//! Tokens that are made of several values, such as `07:45`.

use crate::input::drivers::TextReader;
use crate::input::{Invalid, Source};

impl Source<'_> {
    /// Starts a token. Until it is ended, values have no spaces between them, and a text's reader
    /// must be told the length of each.
    pub(in crate::input) fn start_joined_token(&mut self) {
        if let Some(reader) = self.reader() {
            reader.take_token(0);
        }
        self.begin_token();
        self.is_in_joined_token = true;
    }

    /// If a text is read, says how many bytes the next value of the token has.
    pub(in crate::input) fn read_next_part(
        &mut self,
        length: impl FnOnce(&TextReader<'_>) -> usize,
    ) {
        if let Some(reader) = self.reader() {
            reader.part_length = Some(length(reader));
        }
    }

    pub(in crate::input) fn end_joined_token(&mut self) -> Result<(), Invalid> {
        self.is_in_joined_token = false;
        let Some(reader) = self.reader() else { return Ok(()) };
        reader.part_length = None;
        if reader.rest_of_token(1).is_empty() {
            Ok(())
        } else {
            Err(self.expected_end("the token"))
        }
    }
}
