//! bolero properties: the bodies of the fuzz targets, under `cargo test`.
//!
//! They run from a fixed seed. Set `BOLERO_RANDOM_ITERATIONS` to have bolero draw fresh cases.

mod seeded;

use std::sync::atomic::{AtomicUsize, Ordering};

use duipai::internals::{
    fuzz_builtin, fuzz_infer, fuzz_literals, fuzz_parsers, fuzz_reports, fuzz_spec, fuzz_yaml,
};

const CASES: usize = 2000;
/// Finding that a damaged sample has no structure takes a long search.
const DRAFT_CASES: usize = 200;

/// `$body` returns whether it judged anything; at least `$percent` of the cases must.
macro_rules! property {
    ($name:ident, $percent:expr, $body:expr) => {
        property!($name, $percent, $body, CASES);
    };
    ($name:ident, $percent:expr, $body:expr, $cases:expr) => {
        #[test]
        fn $name() {
            let (run, judged) = (AtomicUsize::new(0), AtomicUsize::new(0));
            let property = |bytes: &[u8]| {
                run.fetch_add(1, Ordering::Relaxed);
                judged.fetch_add(usize::from($body(bytes)), Ordering::Relaxed);
            };
            if std::env::vars_os().any(|(name, _)| name.to_string_lossy().contains("BOLERO_")) {
                bolero::check!().with_max_len(256).for_each(property);
            } else {
                assert_eq!(
                    seeded::target($cases).for_each(property),
                    None,
                    "it fails on these bytes"
                );
            }
            let (run, judged) = (run.into_inner(), judged.into_inner());
            assert!(
                run > 0 && judged * 100 >= run * $percent,
                "only {judged} of {run} were judged"
            );
        }
    };
}

property!(game2048, 99, |bytes| fuzz_builtin("2048", bytes));
property!(game2048_lenient, 99, |bytes| fuzz_builtin("2048-lenient", bytes));
property!(sliding, 99, |bytes| fuzz_builtin("sliding", bytes));
property!(sliding_grid, 95, |bytes| fuzz_builtin("sliding-grid", bytes));
property!(ball, 99, |bytes| fuzz_builtin("ball", bytes));
property!(parsers, 2, |bytes| fuzz_parsers(&damaged(INPUTS, bytes)));
property!(specs, 5, |bytes| fuzz_spec(&damaged(SPECS, bytes)));
property!(literals, 5, |bytes| fuzz_literals(&damaged(LITERALS, bytes)));
property!(infer, 50, |bytes| fuzz_infer(&damaged(DRAFTED, bytes)), DRAFT_CASES);
property!(yaml, 5, |bytes| fuzz_yaml(&damaged(YAML, bytes)));
property!(reports, 5, |bytes| fuzz_reports(&damaged(REPORT, bytes)));

const LITERALS: &str = include_str!("../../fuzz/seeds/literals/all");
const DRAFTED: &str = include_str!("../../fuzz/seeds/infer/queries");
const YAML: &str = include_str!("../../fuzz/seeds/yaml/current");
const REPORT: &str = include_str!("../compatibility/fixtures/files/shards/sum-1.json");
const INPUTS: &str =
    "2 3\n1 1 2\n2 1 2\n#1\n1 3\n---\n2\n1 3 4 L\n2 3 2 U\n#Game over!\n---\n2 2\n1 2\n0 3\n#YES";
const SPECS: &str = include_str!("../engine/forms.specs");

/// One of `samples` with a few bytes changed: random bytes alone would never get far into a parser.
fn damaged(samples: &str, bytes: &[u8]) -> Vec<u8> {
    let samples: Vec<_> = samples.split("\n---\n").collect();
    let [which, edits, rest @ ..] = bytes else { return bytes.to_vec() };
    let mut text = samples[usize::from(*which) % samples.len()].as_bytes().to_vec();
    for edit in rest.chunks_exact(3).take(usize::from(edits % 3) + 1) {
        let (at, donor) =
            (usize::from(edit[0]) % text.len(), text[usize::from(edit[1]) % text.len()]);
        match edit[2] % 8 {
            0 => text[at] = edit[1],
            1 | 2 => _ = text.remove(at),
            3 => text.insert(at, donor),
            4 | 5 => text[at] = donor,
            _ => text[at] = b'0' + edit[1] % 10,
        }
    }
    text
}
