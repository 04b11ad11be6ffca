//! From the name of a case to its input.

use arbitrary::Unstructured;

use super::rng::Rng;
use super::sampler::CaseSampler;
use crate::input::class::{CaseId, Class};
use crate::input::drivers::{AnyProvider, Driver};
use crate::input::provider::{Retries, RetryScope};
use crate::input::{Format, Input, Invalid, Size, Source};

/// Generates the case that `seed` and `id` name into `input`, reusing its buffer. Returns how many
/// drafts broke a rule before it.
pub(crate) fn generate(
    format: &dyn Format,
    seed: u64,
    id: CaseId,
    input: &mut Input,
) -> Result<u32, Invalid> {
    generate_within(format, seed, id, u64::MAX, input)
}

/// Like [`generate`], but gives up once it has thrown away `max_waste` items. If it does not, the
/// input is the same.
pub(crate) fn generate_within(
    format: &dyn Format,
    seed: u64,
    id: CaseId,
    max_waste: u64,
    input: &mut Input,
) -> Result<u32, Invalid> {
    let mut sampler = CaseSampler::new(seed, id);
    sampler.limit_waste(max_waste);
    let driver = Driver::Generate(AnyProvider::SamplerV1(sampler));
    let mut source = Source::new(driver).writing(std::mem::take(&mut input.text));
    let mut retries = Retries::new(RetryScope::Input);
    let draft = |source: &mut Source<'_>| source.whole(|source| format.walk(source));
    let result = source.retry(&mut retries, draft, Result::is_err);
    *input = source.into_input();
    result.map(|()| retries.total as u32)
}

/// The seed that a user's generator is given: distinct for the cases of one campaign, positive,
/// and fit for a C `int`.
pub(crate) fn generator_seed(seed: u64, index: u64) -> u32 {
    const SEEDS: u64 = i32::MAX as u64;
    let start = Rng::new(seed, Class::Generator.id(), 0).below(SEEDS);
    ((start + index % SEEDS) % SEEDS + 1) as u32
}

/// One random byte in eight is at least this.
const RARE_BYTE: u8 = 224;
/// Enough indices to include the scripted first cases of the largest classes.
const NAMED_INDICES: u8 = 32;

/// The seed and case that a fuzzer's bytes name, if their first byte is a rare one.
///
/// Most byte strings spell an input out value by value, but a few thousand bytes cannot spell a
/// large one. Large cases are slow, so the larger the case, the rarer the bytes that name it.
pub(in crate::input) fn case_named_by_bytes(bytes: &[u8]) -> Option<(u64, CaseId)> {
    let (&first, rest) = bytes.split_first()?;
    if first < RARE_BYTE {
        return None;
    }
    let (rarity, class, index, seed): (u8, u8, u8, u64) =
        Unstructured::new(rest).arbitrary().unwrap_or_default();
    let largest = if first < u8::MAX || rarity < RARE_BYTE {
        Size::Modest
    } else if rarity < u8::MAX || index < RARE_BYTE {
        Size::Medium
    } else {
        Size::Max
    };
    let classes: Vec<_> = Class::sampled().filter(|class| class.size() <= largest).collect();
    let class = classes[usize::from(class) % classes.len()];
    Some((seed, CaseId { class, index: u64::from(index % NAMED_INDICES) }))
}
