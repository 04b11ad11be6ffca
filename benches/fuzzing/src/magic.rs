//! Looks for a magic value with `fuzz_target!`.
#![no_main]

mod magic_values;

use duipai::macro_support::Fuzzed;
use duipai::{Invalid, Source, property};

fn bytes(source: &mut Source<'_>) -> Result<Vec<u8>, Invalid> {
    source.list("n", 0..=1000, |source| source.int("a", 0..=u8::MAX))
}

fn problem(name: &str) -> Fuzzed {
    match name {
        "plus-32" | "minus-32" => {
            let constant = magic_values::constant_32(name);
            let read = |source: &mut Source<'_>| source.int("x", -1_000_000_000..=1_000_000_000);
            property(name, read, move |&x| !magic_values::is_equal(x, constant)).into()
        }
        "plus-64" | "minus-64" => {
            let constant = magic_values::constant_64(name);
            let read = |source: &mut Source<'_>| source.int("x", i64::MIN..=i64::MAX);
            property(name, read, move |&x| !magic_values::is_equal(x, constant)).into()
        }
        "six-bytes" => {
            property(name, bytes, |bytes| !magic_values::starts_with_six_bytes(bytes)).into()
        }
        "none" => property(name, bytes, |_| true).into(),
        _ => panic!("there is no magic value {name}"),
    }
}

duipai::fuzz_target!(problem(&magic_values::name()));
