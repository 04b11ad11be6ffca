//! Pins the inputs that replay tokens of sampler 1 stand for.
//!
//! Users keep tokens in bug reports and scripts, so **a recorded hash never changes**. If one of
//! these tests fails, undo the change, or make it in a new source of cases beside sampler 1.
//!
//! The `.hashes` files were recorded from release 1 (commit 0fef625), by running these tests on a
//! checkout of it to which only this folder and `internals::TokenInputs` were added. A spread of
//! the lines was then worked out again from what that release's binary prints for `duipai gen` and
//! gives a program under `duipai replay`. Record any new line from that commit too: a failing test
//! leaves the lines that it computed in `target/tmp`.
//!
//! Release 1 has no extreme cases, so `extreme.hashes` was recorded by the code that added them.
//! The same goes for `later_values.hashes`.

mod later_values;
mod library;
mod pinned;

use std::collections::BTreeSet;
use std::path::Path;

use duipai::internals::{TokenInputs, spec_digest};

use pinned::{Indices, Pinned, hash};

/// Asserts that `computed` are the lines of the file `NAME.hashes` in this folder.
fn assert_recorded(name: &str, computed: &[String]) {
    let file = format!("{name}.hashes");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/golden");
    let recorded = std::fs::read_to_string(folder.join(&file)).unwrap();
    let recorded: BTreeSet<&str> = recorded.lines().collect();
    let lines: BTreeSet<&str> = computed.iter().map(String::as_str).collect();
    let without_hash = |line: &&str| line.rsplit_once(' ').unwrap().0.to_owned();
    let changed: BTreeSet<_> = recorded.symmetric_difference(&lines).map(without_hash).collect();
    if !changed.is_empty() {
        let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&file);
        std::fs::write(copy, computed.join("\n") + "\n").unwrap();
        panic!("{} of the {} hashes in {file} differ: {changed:#?}", changed.len(), recorded.len());
    }
}

/// One entry of `formats.txt`.
struct NamedSpec {
    name: &'static str,
    indices: Indices,
    text: &'static str,
}

fn specs() -> impl Iterator<Item = NamedSpec> {
    include_str!("formats.txt").split("\n=== ").skip(1).map(|entry| {
        let (header, text) = entry.split_once('\n').unwrap();
        let header: Vec<_> = header.split_whitespace().collect();
        let small = header[1].parse().unwrap();
        let large = header[2].parse().unwrap();
        NamedSpec { name: header[0], indices: Indices { small, large }, text }
    })
}

#[test]
fn the_cases_of_specs_never_change() {
    let mut lines = Vec::new();
    for NamedSpec { name, indices, text } in specs() {
        lines.push(format!("{name} digest {}", &spec_digest(text)[..16]));
        lines.extend(Pinned::new(name, TokenInputs::of_spec(text), indices).lines());
    }
    assert_recorded("specs", &lines);
}

#[test]
fn the_cases_of_rust_formats_never_change() {
    let lines: Vec<_> = library::formats().iter().flat_map(Pinned::lines).collect();
    assert_recorded("library", &lines);
}

#[test]
fn the_cases_of_later_kinds_of_values_never_change() {
    let formats = later_values::formats();
    let lines = formats.iter().flat_map(|format| [format.lines(), format.extreme_lines()]);
    assert_recorded("later_values", &lines.flatten().collect::<Vec<_>>());
}

#[test]
fn the_cases_of_builtin_problems_never_change() {
    let builtins = [
        ("2048", Indices { small: 100, large: 7 }),
        ("2048-lenient", Indices { small: 10, large: 1 }),
        ("sliding", Indices { small: 100, large: 100 }),
        ("sliding-grid", Indices { small: 60, large: 9 }),
        ("ball", Indices { small: 40, large: 24 }),
    ];
    let mut lines = Vec::new();
    for (name, indices) in builtins {
        lines.extend(Pinned::new(name, TokenInputs::of_builtin(name), indices).lines());
    }
    assert_recorded("builtins", &lines);
}

#[test]
fn the_extreme_cases_never_change() {
    let of_spec =
        |spec: NamedSpec| Pinned::new(spec.name, TokenInputs::of_spec(spec.text), spec.indices);
    let mut formats: Vec<_> = specs().map(of_spec).collect();
    // Those with no small indices are costly, and only there for sampler 1's limits.
    formats.extend(library::formats().into_iter().filter(|format| !format.is_only_large()));
    for (name, large) in [("2048", 1), ("sliding", 8), ("sliding-grid", 1), ("ball", 8)] {
        formats.push(Pinned::new(name, TokenInputs::of_builtin(name), Indices { small: 0, large }));
    }
    for (name, text) in LIMITED_COUNTS {
        formats.push(Pinned::new(name, TokenInputs::of_spec(text), Indices { small: 0, large: 8 }));
    }
    let lines: Vec<_> = formats.iter().flat_map(Pinned::extreme_lines).collect();
    assert_recorded("extreme", &lines);
}

/// Specs whose largest counts must be searched for.
const LIMITED_COUNTS: [(&str, &str); 6] = [
    ("limited-by-long-list", "q: 1..9999\nrepeat q distinct { u: 1..46, v: 1..46 }"),
    ("limited-by-distinct", "k: 1..3000, n: 2..3000\na[k]: 2..n distinct"),
    ("limited-by-step", "n: 1..90, k: 1..90\na[n]: 1..k step 3 distinct"),
    ("limited-by-graph", "n: 2..3000, m: 1..700\ngraph(n, m, connected)"),
    ("limited-by-items", "q: 1..90, n: 1..3\na[n]: 0..9\nrepeat q distinct { u: 1..n, v: 1..n }"),
    ("limited-by-total", "t: 1..99\nrepeat t { n: 1..70, a[n]: 1..9 }\nrequire sum(n) <= 500"),
];

/// Large cases of the built-in problems are too slow to hash by the hundred, so these were picked:
/// each changes if some odds or a threshold of its problem's proposals moves by one. Their hashes
/// are of what release 1 prints for `duipai gen`.
#[test]
fn the_cases_that_depend_on_rare_draws_never_change() {
    let tokens = [
        "2048:v1:1:huge:0",
        "2048:v1:1:huge:7",
        "sliding-grid:v1:1:large:39",
        "sliding-grid:v1:1:large:71",
        "sliding-grid:v1:1:large:22280",
    ];
    let line = |token: &str| {
        let (problem, _) = token.split_once(':').unwrap();
        let input = TokenInputs::of_builtin(problem).of_token(token);
        format!("{token} {}", hash([input].into_iter()))
    };
    assert_recorded("rare", &tokens.map(line));
}

#[test]
fn the_seeds_given_to_generators_never_change() {
    let inputs = TokenInputs::of_generator_seeds();
    // Generator seeds wrap around after 2^31 - 1 cases.
    let indices = (0..100).chain((1 << 31) - 3..(1 << 31) + 3).chain([1 << 32, u64::MAX]);
    let line = |seed: u64| {
        let tokens = indices.clone().map(|index| format!("+gen:v1:{seed}:own:{index}"));
        format!("seed-{seed} own {}", hash(tokens.map(|token| inputs.of_token(&token))))
    };
    assert_recorded("generator", &[0, 1, 2020, 1 << 40, u64::MAX].map(line));
}

/// From a certain first byte on, a fuzzer's bytes do not spell out an input but name a case of the
/// sampler: by a byte that allows larger sizes, a class, an index and a seed.
#[test]
fn the_cases_that_a_fuzzer_can_name_never_change() {
    let inputs = TokenInputs::of_spec("n: 0..1e9\na[n % 2 + 3]: -1e9..1e9");
    let line = |first: u8| {
        let mut cases = vec![inputs.of_fuzzer_bytes(&[first])];
        for rarity in [0, 223, 224, 254, 255] {
            for class in 0..20 {
                for index in [0, 31, 32, 223, 224, 255] {
                    cases.push(inputs.of_fuzzer_bytes(&[first, rarity, class, index, 1, 2, 3]));
                }
            }
        }
        format!("first-byte-{first} bytes {}", hash(cases.into_iter()))
    };
    assert_recorded("fuzzer", &[223, 224, 254, 255].map(line));
}
