//! Looks for a magic value with libFuzzer's own mutator, on raw bytes or through `arbitrary`.
#![no_main]

mod magic_values;

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::Unstructured;

type Finds = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

static FINDS: LazyLock<Finds> = LazyLock::new(|| {
    let name = magic_values::name();
    match name.as_str() {
        "plus-32" | "minus-32" => {
            let constant = magic_values::constant_32(&name);
            Box::new(move |bytes| {
                magic_values::is_equal(Unstructured::new(bytes).arbitrary().unwrap_or(0), constant)
            })
        }
        "plus-64" | "minus-64" => {
            let constant = magic_values::constant_64(&name);
            Box::new(move |bytes| {
                magic_values::is_equal(Unstructured::new(bytes).arbitrary().unwrap_or(0), constant)
            })
        }
        "six-bytes" => Box::new(magic_values::starts_with_six_bytes),
        "none" => Box::new(|_| false),
        _ => panic!("there is no magic value {name}"),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert!(!FINDS(bytes), "found"));
