//! ROMs and every loose file of Mario Party, HVQ among them. A tile may follow an HVQ-MPS header.
#![no_main]

use romlens::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    romlens_fuzz::walk(vec![Input::new("file", bytes.to_vec())]);
    if let Some(body) = bytes.starts_with(b"HVQ-MPS").then(|| find_tile(bytes)).flatten() {
        drop(romlens::formats::hvq::decode_mps(&bytes[..body], &bytes[body..]));
    }
});

fn find_tile(bytes: &[u8]) -> Option<usize> {
    bytes.windows(4).position(|tag| tag == b"HVQS")
}
