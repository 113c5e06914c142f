//! HD6 indexes. Each is its own DAT, and is given the length that it has.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut index = bytes.to_vec();
    if let Some(stated) = index.get_mut(0x30..0x34) {
        stated.copy_from_slice(&(bytes.len() as u32).to_le_bytes());
    }
    romlens_fuzz::walk(&[("DATA.HD6", &index), ("DATA.DAT", bytes)]);
});
