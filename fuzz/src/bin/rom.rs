//! The search for the sections of a ROM, and their tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if romlens::formats::n64::ByteOrder::detect(bytes).is_some() {
        romlens_fuzz::walk(&[("a", bytes)]);
    }
});
