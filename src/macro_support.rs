//! `fuzz_target!`, and what its code and that of `#[derive(FromSource)]` call. Only the macro is a
//! promise.

pub use crate::input::from_source::fields::{
    InRange, array, call, derived, letter, list, option, string,
};
pub use crate::library::fuzz_target::{Fuzzed, mutate, run, start};

/// Makes a file of `fuzz/fuzz_targets/` a whole cargo-fuzz target for a [`Problem`](crate::Problem).
///
/// ```ignore
/// #![no_main]
/// duipai::fuzz_target!(my_crate::problem());
/// ```
///
/// The crate must depend on `libfuzzer-sys`, as one made by `cargo fuzz init` does. The fuzzer's
/// corpus and artifacts are inputs as text; one that is longer than `-max_len` is a replay token.
///
/// It starts from the inputs in `../corpus/NAME/`, seen from the fuzz crate's folder. For another
/// place, write `fuzz_target!(problem(), corpus = "../tests/corpus")`.
///
/// With `DUIPAI_REPLAY` set to an artifact, the target does not fuzz. It shrinks that input, and
/// saves it in this corpus.
#[macro_export]
macro_rules! fuzz_target {
    ($problem:expr $(,)?) => {
        $crate::fuzz_target!($problem, corpus = "../corpus");
    };
    ($problem:expr, corpus = $corpus:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(
            init: {
                let corpus = ::std::path::Path::new(::std::env!("CARGO_MANIFEST_DIR")).join($corpus);
                $crate::macro_support::start($problem, &corpus, ::libfuzzer_sys::fuzzer_mutate);
            },
            |entry: &[u8]| -> ::libfuzzer_sys::Corpus {
                if $crate::macro_support::run(entry) {
                    ::libfuzzer_sys::Corpus::Keep
                } else {
                    ::libfuzzer_sys::Corpus::Reject
                }
            }
        );
        ::libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            let parent = data[..size].to_vec();
            $crate::macro_support::mutate(&parent, None, &mut data[..max_size], seed)
        });
        ::libfuzzer_sys::fuzz_crossover!(|parent: &[u8], donor: &[u8], out: &mut [u8], seed: u32| {
            $crate::macro_support::mutate(parent, Some(donor), out, seed)
        });
    };
}
