//! The values of a token that has several. The compiler has made sure that each can be read by taking
//! as many bytes as it can have.

use super::{SpecWalker, WalkResult};
use crate::input::Source;
use crate::input::drivers::TextReader;
use crate::input::spec::expr::Slot;
use crate::input::spec::plan::{Domain, Field, LineItem};

/// More bytes than any number has.
const MAX_NUMBER_BYTES: usize = 64;

impl SpecWalker<'_> {
    /// A value that has `&` before it or after it.
    pub(super) fn joined_value(&mut self, item: &LineItem, source: &mut Source<'_>) -> WalkResult {
        if !item.joins_previous {
            source.start_joined_token();
        }
        if item.joins_next {
            self.measure_part(item.slot, source)?;
        } else {
            source.read_next_part(|reader| reader.rest_of_token(usize::MAX).len());
        }
        self.filtered_value(item.slot, source)?;
        if item.joins_next { Ok(()) } else { source.end_joined_token() }
    }

    pub(super) fn start_joined_element(
        &mut self,
        slot: Slot,
        source: &mut Source<'_>,
    ) -> WalkResult {
        if !source.is_in_joined_token {
            source.start_joined_token();
        }
        self.measure_part(slot, source)
    }

    fn measure_part(&self, slot: Slot, source: &mut Source<'_>) -> WalkResult {
        let field = &self.plan.fields[slot];
        let longest = match field.domain {
            Domain::Letters { .. } => self.request(slot, source)?.hi.try_into().unwrap_or(0),
            _ => 0,
        };
        source.read_next_part(|reader| match part_length(field, longest, reader) {
            // An error shows what stands in the value's place.
            0 if !matches!(field.domain, Domain::Letters { .. }) => {
                reader.rest_of_token(usize::MAX).len()
            }
            length => length,
        });
        Ok(())
    }
}

/// `longest` is how many letters it may have, if it is a string.
fn part_length(field: &Field, longest: usize, reader: &TextReader<'_>) -> usize {
    match &field.domain {
        Domain::Words(words) => {
            let is_next = |word: &&String| reader.rest_of_token(word.len()) == word.as_bytes();
            words.iter().filter(is_next).map(String::len).max().unwrap_or(0)
        }
        Domain::Letters { alphabet, .. } => {
            let ahead = reader.rest_of_token(longest.saturating_mul(char::MAX_LEN_UTF8));
            let text = ahead.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let letters = text.chars().take(longest).take_while(|&it| alphabet.index(it).is_some());
            letters.map(char::len_utf8).sum()
        }
        domain => {
            let ahead = reader.rest_of_token(field.digit_count().unwrap_or(MAX_NUMBER_BYTES));
            let sign = usize::from(ahead.starts_with(b"-"));
            let is_real = matches!(domain, Domain::Real { .. });
            let is_in_number = |byte: &&u8| byte.is_ascii_digit() || (is_real && **byte == b'.');
            sign + ahead[sign..].iter().take_while(is_in_number).count()
        }
    }
}
