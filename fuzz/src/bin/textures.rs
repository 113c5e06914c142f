//! Packs, IM3 banks and TIM2.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    romlens_fuzz::walk(&[("a.chr", bytes)]);
});
