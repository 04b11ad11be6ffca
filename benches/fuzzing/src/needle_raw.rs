//! Looks for a needle with libFuzzer's own mutator, on raw bytes or through `arbitrary`.
#![no_main]

mod needles;

use std::sync::LazyLock;

use libfuzzer_sys::arbitrary::Unstructured;

type Finds = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

static FINDS: LazyLock<Finds> = LazyLock::new(|| {
    let name = needles::name();
    match name.as_str() {
        "plus-32" | "minus-32" => {
            let constant = needles::constant_32(&name);
            Box::new(move |bytes| {
                needles::is_equal(Unstructured::new(bytes).arbitrary().unwrap_or(0), constant)
            })
        }
        "plus-64" | "minus-64" => {
            let constant = needles::constant_64(&name);
            Box::new(move |bytes| {
                needles::is_equal(Unstructured::new(bytes).arbitrary().unwrap_or(0), constant)
            })
        }
        "six-bytes" => Box::new(needles::starts_with_six_bytes),
        "none" => Box::new(|_| false),
        _ => panic!("there is no needle {name}"),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert!(!FINDS(bytes), "found"));
