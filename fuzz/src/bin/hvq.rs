//! HVQ 2.0 pictures, and HVQ-MPS headers with the tile that follows them.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::formats::hvq;
    match bytes.windows(4).position(|tag| tag == hvq::TILE_TAG) {
        Some(tile) => drop(hvq::decode_mps(&bytes[..tile], &bytes[tile..])),
        None => drop(hvq::decode_hvq2(bytes)),
    }
});
