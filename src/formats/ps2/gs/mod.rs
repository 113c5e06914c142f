//! The Graphics Synthesizer, and the two kinds of capture of it. Transfers are replayed; nothing is rasterised.
//! See `docs/formats/ps2-captures.md`.

pub mod dump;
mod gif;
pub mod machine;
pub mod memory;
pub mod registers;
pub mod replay;
pub mod trace;

use super::number;

/// A field of a register.
#[inline]
pub fn bits(value: u64, low: u32, count: u32) -> u32 {
    (value >> low & ((1 << count) - 1)) as u32
}

#[cfg(test)]
mod tests {
    use sha2::Digest;

    use super::machine::texture_layout;
    use super::memory::{Buffer, Memory, colour};
    use super::replay::Window;
    use super::{dump, registers};
    use crate::bytes::{Cursor, hex};

    macro_rules! vector {
        ($name:literal) => {
            include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/ps2-captures/", $name))
        };
    }

    #[test]
    fn every_format_reads_as_the_vectors_say() {
        let index: serde_json::Value = serde_json::from_slice(vector!("index.json")).unwrap();
        let expected = &index["files"]["dumps/v9-every-format.gs.zst"]["expected"];
        let data = crate::formats::packed::unpack(&vector!("dumps/v9-every-format.gs.zst").to_vec().into())
            .unwrap()
            .unwrap()
            .0;
        let header = dump::Header::read(&mut Cursor::new(&data.read(0, 44).unwrap())).unwrap();
        let (mut replay, mut file) = (header.start(&data).unwrap(), Window::new(&data));
        replay.machine.memory = Some(Memory::new(&data.read(header.memory().unwrap(), 4 << 20).unwrap()));
        while replay.offset < data.len() {
            replay.step(&mut file, &mut |_, _, _| {}).unwrap();
        }
        let (memory, mut machine) = (replay.machine.memory.clone().unwrap(), replay.machine);
        let digest = |pixels: Vec<[u8; 4]>| hex(&sha2::Sha256::digest(pixels.as_flattened()));
        for surface in expected["surfaces"].as_array().unwrap().iter().chain([&expected["display"]]) {
            let n = |key: &str| surface[key].as_u64().unwrap() as u32;
            let buffer = Buffer::new(n("base"), n("buffer_width"), n("psm")).unwrap();
            let values = memory.pixels(buffer, [0; 2], [n("width"), n("height")]).map(u32::to_le_bytes);
            assert_eq!(surface["values_sha256"], digest(values.collect()), "{surface}");
        }
        for texture in expected["textures"].as_array().unwrap() {
            let [tex0, texa] =
                ["tex0", "texa"].map(|key| u64::from_str_radix(texture[key].as_str().unwrap(), 16).unwrap());
            machine.write(registers::TEXA, texa);
            machine.write(registers::TEX0, tex0);
            let ((buffer, size), palette) = (texture_layout(tex0).unwrap(), machine.palette(&memory, tex0).unwrap());
            let shade =
                |value: u32| palette.get(value as usize).copied().unwrap_or(colour(value, buffer.pixel_bits(), texa));
            assert_eq!(
                texture["rgba_sha256"],
                digest(memory.pixels(buffer, [0; 2], size).map(shade).collect()),
                "{texture}"
            );
        }
    }
}
