//! Input formats. A format is one function over a [`Source`]; what drives the source decides
//! whether that function generates, parses or repairs an input.
//!
//! | Part | Job |
//! |---|---|
//! | `primitives`, `compound`, `available` | what a format can ask for |
//! | `from_source` | the formats of Rust types |
//! | `notation`, `quoting` | how values are spelled |
//! | `source`, `drivers` | answering it, from a provider, a text or an edited record |
//! | `provider` | the interface of whatever makes values up |
//! | `sampler_v1` | the frozen providers that replay tokens name |
//! | `extreme` | cases with the largest counts that a size allows; frozen too |
//! | `mutation`, `recipe`, `tiny_sets`, `dictionary` | the inputs of the guided search, which no token names |
//! | `spec`, `search_budget` | the format that a spec file describes, and how long it may search for values |
//! | `record`, `edit` | the structure of one input, and changes to it |

mod available;
mod class;
mod compound;
mod dictionary;
mod drawing;
mod drivers;
pub(crate) mod edit;
mod extent;
pub(crate) mod extreme;
pub(crate) mod from_source;
mod graph;
mod graph_limits;
mod invalid;
pub(crate) mod mutation;
mod notation;
mod number_theory;
#[cfg(feature = "spec")]
mod polygon;
mod primitives;
mod provider;
mod quoting;
pub(crate) mod recipe;
pub(crate) mod record;
mod request;
pub(crate) mod sampler_v1;
mod search_budget;
mod size;
mod source;
mod source_errors;
#[cfg(feature = "spec")]
pub(crate) mod spec;
mod spelling;
pub(crate) mod tiny_sets;
mod unsteered;

use drivers::{AnyProvider, Bytes, Driver, TextReader};

pub(crate) use available::OptionNotation;
pub(crate) use class::{CaseId, Class, Magnitude};
pub(crate) use compound::Shuffle;
pub(crate) use dictionary::Dictionary;
pub(crate) use drawing::draw;
pub(crate) use extent::Extent;
pub use from_source::FromSource;
pub(crate) use graph::Components;
pub use invalid::Invalid;
pub(crate) use notation::{Decimal, Notation, push_integer};
pub use primitives::{Float, GraphOptions, Integer};
pub use size::Size;
pub use source::Source;
pub(crate) use unsteered::Unsteered;

/// The most values that one input may hold.
pub(crate) const MAX_VALUES: u64 = 50_000_000;

/// An input format, with the value that it reads thrown away.
pub(crate) trait Format: Send + Sync {
    fn walk(&self, source: &mut Source<'_>) -> Result<(), Invalid>;

    /// The same format, steered in a way that reaches legal inputs which sampler 1 does not. Sampler 1
    /// keeps to some rules even in inputs for which they do not hold, and ignores others. `None` if
    /// that makes no difference to this format.
    fn alternate(&self) -> Option<&dyn Format> {
        None
    }
}

/// A legal input as clean text.
#[derive(Clone, Default)]
pub(crate) struct Input {
    pub text: Vec<u8>,
    pub extent: Extent,
}

/// Turns a fuzzer's bytes into an input. The first byte says whether the others name a case of
/// sampler 1 or spell out the values.
pub(crate) fn from_bytes(format: &dyn Format, bytes: &[u8]) -> Result<Input, Invalid> {
    if let Some((seed, id)) = sampler_v1::case_named_by_bytes(bytes) {
        let mut input = Input::default();
        sampler_v1::generate(format, seed, id, &mut input)?;
        return Ok(input);
    }
    let values = Bytes::new(bytes.get(1..).unwrap_or_default());
    let mut source = Source::new(Driver::Generate(AnyProvider::Bytes(values))).writing(Vec::new());
    source.whole(|source| format.walk(source))?;
    Ok(source.into_input())
}

/// Reads `text` as the value that `read` makes of it.
pub(crate) fn read<T>(
    text: &[u8],
    read: impl FnOnce(&mut Source<'_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    Source::new(Driver::Text(TextReader::new(text.into()))).whole(read)
}

/// Like [`read`], but takes a line break for any other space, as contest programs do.
pub(crate) fn read_any_layout<T>(
    text: &[u8],
    read: impl FnOnce(&mut Source<'_>) -> Result<T, Invalid>,
) -> Result<T, Invalid> {
    Source::new(Driver::Text(TextReader::new(text.into()).ignoring_lines())).whole(read)
}

/// Validates `text` and rewrites it with single spaces and no stray lines.
pub(crate) fn normalize(format: &dyn Format, text: &[u8]) -> Result<Input, Invalid> {
    let buffer = Vec::with_capacity(text.len() + 1);
    let mut source = Source::new(Driver::Text(TextReader::new(text.into()))).writing(buffer);
    source.whole(|source| format.walk(source))?;
    Ok(source.into_input())
}

/// Validates `text`, which is spaced as the format writes it, without copying it.
pub(crate) fn validate(format: &dyn Format, text: Vec<u8>) -> Result<Input, Invalid> {
    let mut source = Source::new(Driver::Text(TextReader::new(text.as_slice().into())));
    source.whole(|source| format.walk(source))?;
    let extent = source.into_input().extent;
    Ok(Input { text, extent })
}

/// The largest value of each count in `text`, by name.
pub(crate) fn sizes(format: &dyn Format, text: &[u8]) -> Vec<(String, u64)> {
    let mut source = Source::new(Driver::Text(TextReader::new(text.into())));
    source.sizes = Some(Vec::new());
    // An illegal text still has the counts that come before its fault.
    let _ = format.walk(&mut source);
    source.sizes.unwrap_or_default()
}

/// A quick hash of an input, for telling repeats apart within one run.
pub(crate) fn fingerprint(text: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), text)
}
