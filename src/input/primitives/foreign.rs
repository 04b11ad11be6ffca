//! Values that something else describes: an `Arbitrary` type, or a whole other format.

use arbitrary::{Arbitrary, Unstructured};

use crate::input::quoting::Quoting;
use crate::input::record::Role;
use crate::input::request::ValueRequest;
use crate::input::{Format, Invalid, Source};

/// The most bytes that one `Arbitrary` value is made from.
const MAX_ARBITRARY_BYTES: usize = 4096;
/// The sizes of a campaign count values, and a value takes about this many bytes.
const BYTES_PER_VALUE: usize = 8;

/// Replay tokens depend on this list.
const DRAWS: [ByteDraw; 3] = [ByteDraw::Any, ByteDraw::Odd, ByteDraw::MostlyOneByte];

#[derive(Clone, Copy)]
enum ByteDraw {
    Any,
    /// A collection ends at an even byte, so with any bytes most collections are tiny.
    Odd,
    /// That makes equal values likely, while the other bytes still vary the variants of enums.
    MostlyOneByte,
}

impl Source<'_> {
    /// A value of a type that implements [`arbitrary::Arbitrary`]. The input holds the
    /// [`bytes`](Self::bytes) that it is made from, at most 4,096, and those are what is shrunk.
    ///
    /// Bytes stand for another value once the type or the `arbitrary` crate changes, so for a corpus
    /// that lasts, derive [`FromSource`](crate::FromSource) instead.
    pub fn arbitrary<T: for<'a> Arbitrary<'a>>(&mut self, name: &str) -> Result<T, Invalid> {
        let (least, most) = T::try_size_hint(0).unwrap_or((0, None));
        let most = most.map_or(MAX_ARBITRARY_BYTES, |most| most.min(MAX_ARBITRARY_BYTES));
        let bytes = if self.is_sampling() {
            self.draw_arbitrary_bytes(name, least.min(most), most)?
        } else {
            self.bytes(name, 0..=most)?
        };
        T::arbitrary_take_rest(Unstructured::new(&bytes))
            .map_err(|error| self.invalid(format!("{name} cannot be made of its bytes: {error}")))
    }

    /// Writes what [`Self::bytes`] would, but draws bytes that suit `Arbitrary`.
    fn draw_arbitrary_bytes(
        &mut self,
        name: &str,
        least: usize,
        most: usize,
    ) -> Result<Vec<u8>, Invalid> {
        let values = (most - least).div_ceil(BYTES_PER_VALUE);
        let values = self.decide(&ValueRequest::new(name, Role::Count, 0, values as i128));
        let length = most.min(least + values as usize * BYTES_PER_VALUE);
        let byte = ValueRequest::new(name, Role::Letter, 0, u8::MAX.into());
        let draw = DRAWS[self.decide_shape(name, DRAWS.len())];
        let bytes = match draw {
            ByteDraw::Any => self.repeat(length, |source| Ok(source.decide(&byte) as u8))?,
            ByteDraw::Odd => self.repeat(length, |source| Ok(source.decide(&byte) as u8 | 1))?,
            ByteDraw::MostlyOneByte => {
                let usual = self.draw_below(256) as u8 | 1;
                let rarity = 2 + self.draw_below(BYTES_PER_VALUE);
                self.repeat(length, |source| match source.draw_below(rarity) {
                    0 => Ok(source.draw_below(256) as u8),
                    _ => Ok(usual),
                })?
            }
        };
        self.note_count(name, length as u64);
        if let Some(out) = self.begin_token() {
            let letters: String = bytes.iter().copied().map(char::from).collect();
            Quoting::EscapedBytes.write(&letters, out);
        }
        Ok(bytes)
    }

    /// Walks `format` as a part of this input, and returns the text of that part.
    pub(crate) fn text_of(&mut self, format: &dyn Format) -> Result<String, Invalid> {
        self.quote_open_ended_string();
        let format = format.alternate().filter(|_| !self.is_steered()).unwrap_or(format);
        let is_writing = self.out.is_some();
        let start = self.out.get_or_insert_default().len();
        let result = format.walk(self);
        let written = self.out.as_deref().unwrap_or_default();
        let text = String::from_utf8_lossy(&written[start..]).trim_start_matches(' ').to_owned();
        if !is_writing {
            self.out = None;
        }
        result.map(|()| text)
    }
}
