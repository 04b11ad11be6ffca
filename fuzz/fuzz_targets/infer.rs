#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    duipai::internals::fuzz_infer(bytes);
});
