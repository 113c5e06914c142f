//! ISO 9660, from the volume descriptor on.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    romlens_fuzz::walk(&[("a.iso", &[&[0; 32768][..], bytes].concat())]);
});
