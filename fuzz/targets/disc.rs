//! Disc images, their wrappers, and every file on them. An index is its own DAT.
#![no_main]

use romlens::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let name = ["DATA.HD6", "a.chr", "a.img", "a.snd", "a.txt", "overlays.toml", "a.PSS"][bytes.len() % 7];
    romlens_fuzz::walk([name, "DATA.DAT"].map(|name| Input::new(name, bytes.to_vec())).into());
});
