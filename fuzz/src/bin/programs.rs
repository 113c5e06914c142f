//! Overlays, ELF, `overlays.toml`, `SYSTEM.CNF`, text, VU triples and profiles.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let filled = |size: usize| bytes.iter().copied().cycle().take(size).collect::<Vec<_>>();
    romlens::formats::ps2::boot::boot_file(bytes);
    match bytes.first() {
        Some(0x80..) => {
            romlens_fuzz::walk(&[("a.code", &filled(4096)), ("a.data", &filled(4096)), ("a.state", &filled(664))])
        }
        _ => romlens_fuzz::walk(&[("a.txt", bytes), ("a.code", &filled(4096))]),
    }
});
