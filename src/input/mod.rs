//! Input formats. A format is one function over a [`Source`]; what drives the source decides
//! whether that function generates, parses or repairs an input.

mod compound;
pub(crate) mod decode;
mod drivers;
pub(crate) mod edit;
mod invalid;
mod notation;
mod primitives;
pub(crate) mod record;
pub(crate) mod sampler_v1;
mod size;
mod source;
pub(crate) mod spec;

use drivers::{Bytes, Driver, Reader};

pub(crate) use compound::{Components, Shuffle};
pub use invalid::Invalid;
pub(crate) use notation::push_integer;
pub use primitives::Integer;
pub use size::Size;
pub use source::Source;
pub(crate) use source::{Extent, ValueRequest};

/// The most values that one input may hold.
pub(crate) const MAX_VALUES: u64 = 50_000_000;

/// An input format, with the value that it reads thrown away.
pub(crate) trait Format: Send + Sync {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid>;
}

/// A legal input as clean text.
#[derive(Clone, Default)]
pub(crate) struct Input {
    pub text: Vec<u8>,
    pub extent: Extent,
}

/// An [`Input`] with the answer that was stored beside it.
#[derive(Clone, Default)]
pub(crate) struct Case {
    pub text: Vec<u8>,
    pub extent: Extent,
    pub answer: Option<Vec<u8>>,
}

impl From<Input> for Case {
    fn from(input: Input) -> Self {
        Self { text: input.text, extent: input.extent, answer: None }
    }
}

/// Turns a fuzzer's bytes into an input.
pub(crate) fn from_bytes(format: &dyn Format, bytes: &[u8]) -> Result<Input, Invalid> {
    match Bytes::open(bytes) {
        Ok(bytes) => {
            let mut source = Source::new(Driver::Bytes(bytes)).writing(Vec::new());
            source.whole(|source| format.walk(source))?;
            Ok(source.into_input())
        }
        Err((seed, class, index)) => {
            let mut input = Input::default();
            sampler_v1::generate(format, seed, sampler_v1::CaseId { class, index }, &mut input)?;
            Ok(input)
        }
    }
}

/// Reads `text` as the value that `read` makes of it.
pub(crate) fn read<T>(
    text: &[u8],
    read: impl FnOnce(&mut Source<'_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    Source::new(Driver::Text(Reader::new(text.into()))).whole(read)
}

/// Like [`read`], but takes a line break for any other space, as contest programs do.
pub(crate) fn read_any_layout<T>(
    text: &[u8],
    read: impl FnOnce(&mut Source<'_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    Source::new(Driver::Text(Reader::new(text.into()).ignoring_lines())).whole(read)
}

/// Validates `text` and rewrites it with single spaces and no stray lines.
pub(crate) fn normalize(format: &dyn Format, text: &[u8]) -> Result<Input, Invalid> {
    let mut source = Source::new(Driver::Text(Reader::new(text.into()))).writing(Vec::new());
    source.whole(|source| format.walk(source))?;
    Ok(source.into_input())
}

/// The largest value of each count in `text`, by name.
pub(crate) fn sizes(format: &dyn Format, text: &[u8]) -> Vec<(String, u64)> {
    let mut source = Source::new(Driver::Text(Reader::new(text.into())));
    source.sizes = Some(Vec::new());
    let _ = format.walk(&mut source);
    source.sizes.unwrap_or_default()
}

/// A quick hash of an input, for telling repeats apart within one run.
pub(crate) fn fingerprint(text: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), text)
}
