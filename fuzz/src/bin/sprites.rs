//! Image packs, FORM models, raw images, fonts and boards.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    romlens_fuzz::walk(&[("a", bytes), ("camera", &romlens::formats::mario_party::writing::plain_info([5, 5]))]);
});
