//! Strings that are proposed whole, so that the format can change them before they are written.

use super::alphabet::Alphabet;
use crate::input::drivers::Driver;
use crate::input::provider::Provider;
use crate::input::record::{ListKind, Role};
use crate::input::request::ValueRequest;
use crate::input::{Invalid, Source};

fn letter_request<'n>(length: &ValueRequest<'n>, alphabet: &Alphabet) -> ValueRequest<'n> {
    ValueRequest::new(length.name, Role::Letter, 0, alphabet.len() as i128 - 1)
}

impl Source<'_> {
    /// Reads or decides a string, without writing or recording it. It may break the alphabet's rule.
    /// `fit_length` may change a length that is decided.
    pub(in crate::input) fn proposed_string(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        fit_length: impl Fn(usize) -> usize,
    ) -> Result<Vec<u32>, Invalid> {
        let Some(count) = self.free_length(length)?.map(fit_length) else {
            let read = self.read_letters(length, alphabet)?;
            return Ok(alphabet.indices(&read).unwrap_or_default());
        };
        self.check_room(count)?;
        let request = letter_request(length, alphabet);
        if let Driver::Repair(replay) = &self.driver {
            let recorded =
                replay.next_values(request.site).map(|it| it.clamp(0, request.hi) as u32);
            return Ok(recorded.chain(std::iter::repeat(0)).take(count).collect());
        }
        if let Some(provided) =
            self.provider().and_then(|it| it.string(count, alphabet.len() as u32))
        {
            return Ok(provided);
        }
        Ok(self.decide_ahead(count, |source| source.decide(&request) as u32))
    }

    /// Writes and records a string, whose length is within the range of `length`.
    pub(in crate::input) fn put_string(
        &mut self,
        length: &ValueRequest,
        alphabet: &Alphabet,
        string: &[u32],
    ) -> Result<(), Invalid> {
        let request = letter_request(length, alphabet);
        self.note_alphabet(request.site, alphabet);
        let kind = if length.lo == length.hi { ListKind::Counted } else { ListKind::Free };
        if kind == ListKind::Free {
            self.note_count(length.name, string.len() as u64);
        }
        let outer = self.open(kind, string.len())?;
        if !string.is_empty() {
            self.begin_token();
        }
        for (at, &letter) in (0..).zip(string) {
            self.item(at)?;
            self.record_value(&request, letter.into());
            if let Some(out) = &mut self.out {
                alphabet.write(letter, out);
            }
        }
        self.close(outer);
        if let Some(provider) = self.provider() {
            provider.string_finished(string);
        }
        Ok(())
    }
}
