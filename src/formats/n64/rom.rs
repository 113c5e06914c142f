use std::fmt;

use crate::bytes::{Cached, Cursor, Data, Origin, Result, Source};

const MAGIC: [u8; 4] = [0x80, 0x37, 0x12, 0x40];

/// The order in which a dump holds each four bytes. Its number, XORed with an offset, gives the stored offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// Big-endian, as the console reads it.
    Z64 = 0,
    /// The bytes of each 16-bit unit swapped.
    V64 = 1,
    /// The halves of each 32-bit unit swapped.
    Halves = 2,
    /// Each 32-bit unit reversed.
    N64 = 3,
}

impl fmt::Display for ByteOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Z64 => "big-endian (.z64)",
            Self::V64 => "byte-swapped (.v64)",
            Self::Halves => "word-swapped",
            Self::N64 => "little-endian (.n64)",
        })
    }
}

impl ByteOrder {
    /// The order of a ROM that starts with `head`, or `None` if it is not a ROM.
    pub fn detect(head: &[u8]) -> Option<Self> {
        [Self::Z64, Self::V64, Self::Halves, Self::N64].into_iter().find(|order| {
            let mut magic = MAGIC;
            order.convert(&mut magic);
            head.starts_with(&magic)
        })
    }

    /// The usual ending of a dump in this order, with its dot.
    pub fn ending(self) -> &'static str {
        [".z64", ".v64", ".rom", ".n64"][self as usize]
    }

    /// Converts to or from big-endian. `bytes` starts on a multiple of four; an incomplete last unit is left alone.
    pub fn convert(self, bytes: &mut [u8]) {
        let each_word = |bytes: &mut [u8], turn: fn(u32) -> u32| {
            bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = turn(u32::from_le_bytes(*word)).to_le_bytes());
        };
        match self {
            Self::Z64 => {}
            Self::V64 => bytes.as_chunks_mut().0.iter_mut().for_each(|unit: &mut [u8; 2]| *unit = [unit[1], unit[0]]),
            Self::Halves => each_word(bytes, |word| word.rotate_left(16)),
            Self::N64 => each_word(bytes, u32::swap_bytes),
        }
    }

    /// The big-endian image of a dump in this order. Its pages are read when first touched, and kept.
    pub fn image(self, dump: Data) -> Data {
        Cached::new(Reordered { dump, order: self }.into(), 512 << 10, 128).into()
    }
}

struct Reordered {
    dump: Data,
    order: ByteOrder,
}

impl Source for Reordered {
    fn size(&self) -> u64 {
        self.dump.len()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let skip = offset % 4;
        if self.order == ByteOrder::Z64 || skip == 0 && out.len().is_multiple_of(4) {
            self.dump.read_at(offset, out)?;
            self.order.convert(out);
        } else {
            let mut units = self.dump.read_up_to(offset - skip, (skip + out.len() as u64).next_multiple_of(4))?;
            self.order.convert(units.to_mut());
            out.copy_from_slice(&units[skip as usize..][..out.len()]);
        }
        Ok(())
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        self.dump.origin(offset).map(Origin::wrapped)
    }
}

/// The first 64 bytes of a big-endian image.
#[derive(Clone, Debug)]
pub struct Header {
    /// The two stored checksum words.
    pub checksum: [u32; 2],
    /// The title. Editors change it, so it identifies nothing.
    pub title: String,
    /// The medium, two letters for the game, and the region.
    pub code: [u8; 4],
}

impl Header {
    /// The header's size.
    pub const SIZE: u64 = 0x40;

    /// Reads a header.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.big_endian().hex32("Bus settings")?;
        cursor.hex32("Clock rate")?;
        cursor.hex32("Entry point")?;
        cursor.hex32("Library version")?;
        let checksum = [cursor.hex32("CRC1")?, cursor.hex32("CRC2")?];
        let title = cursor.seek(0x20).text("Title", 20)?.trim_ascii().escape_ascii().to_string();
        let code = cursor.seek(0x3B).text("Game code", 4)?.try_into().unwrap_or_default();
        cursor.u8("Revision")?;
        Ok(Self { checksum, title, code })
    }
}

/// Whether the boot code is that of the CIC-6102, whose rule [`checksum`] follows.
pub fn has_common_boot_code(image: &Data) -> Result<bool> {
    Ok(crc32fast::hash(&image.read(Header::SIZE, 0xFC0)?) == 0x90BB_6CB5)
}

/// The two checksum words that the CIC-6102 boot code expects of a big-endian image.
pub fn checksum(image: &Data) -> Result<[u32; 2]> {
    let [mut sum, mut carries, mut parity, mut rotations, mut mix, mut tail] = [0xF8CA_4DDC_u32; 6];
    for word in image.read(0x1000, 0x10_0000)?.as_chunks().0 {
        let word = u32::from_be_bytes(*word);
        let (rotated, carried) = (word.rotate_left(word & 31), sum.checked_add(word).is_none());
        sum = sum.wrapping_add(word);
        carries = carries.wrapping_add(carried.into());
        parity ^= word;
        rotations = rotations.wrapping_add(rotated);
        mix ^= if mix > word { rotated } else { sum ^ word };
        tail = tail.wrapping_add(rotations ^ word);
    }
    Ok([sum ^ carries ^ parity, rotations ^ mix ^ tail])
}
