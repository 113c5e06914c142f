//! Video memory: where a pixel lies, and what colour it is.

use super::bits;
use crate::bytes::{Error, Result};

pub const SIZE: usize = 4 << 20;
const PAGES: usize = 512;

pub const FORMAT_NAMES: &[&str] = &[
    "PSMCT32", "PSMCT24", "PSMCT16", "PSMCT16S", "PSMT8", "PSMT4", "PSMT8H", "PSMT4HL", "PSMT4HH", "PSMZ32", "PSMZ24",
    "PSMZ16", "PSMZ16S",
];
/// For each name: its code, the bits of its element, and the lowest bit and the size of the pixel in the element.
const FORMATS: [[u32; 4]; 13] = [
    [0x00, 32, 0, 32],
    [0x01, 32, 0, 24],
    [0x02, 16, 0, 16],
    [0x0A, 16, 0, 16],
    [0x13, 8, 0, 8],
    [0x14, 4, 0, 4],
    [0x1B, 32, 24, 8],
    [0x24, 32, 24, 4],
    [0x2C, 32, 28, 4],
    [0x30, 32, 0, 32],
    [0x31, 32, 0, 24],
    [0x32, 16, 0, 16],
    [0x3A, 16, 0, 16],
];

/// An arrangement of pixels in memory.
#[derive(Clone, Copy)]
pub struct Buffer {
    /// In blocks of 256 bytes.
    pub base: u32,
    /// In units of 64 pixels.
    pub width: u32,
    /// An index into [`FORMAT_NAMES`].
    pub format: usize,
}

impl Buffer {
    pub fn new(base: u32, width: u32, psm: u32) -> Result<Self> {
        let format = FORMATS.iter().position(|format| format[0] == psm);
        format
            .map(|format| Self { base, width, format })
            .ok_or_else(|| Error::unsupported(format!("{psm:#04X} is not a pixel format")))
    }

    pub fn pixel_bits(self) -> u32 {
        FORMATS[self.format][3]
    }

    /// The number, counted through all of memory, of a pixel's lowest bit.
    #[inline]
    pub fn bit(self, x: u32, y: u32) -> usize {
        let [psm, element_bits, shift, _] = FORMATS[self.format];
        // Moves bit `from` of a coordinate to bit `to`.
        let (bx, by) = (|from: u32, to: u32| (x >> from & 1) << to, |from: u32, to: u32| (y >> from & 1) << to);
        let swap = |to: u32| bx(2, to) ^ by(1, to) ^ by(2, to);
        let (page, block, element) = match element_bits {
            32 => (
                y / 32 * self.width + x / 64,
                bx(3, 0) | by(3, 1) | bx(4, 2) | by(4, 3) | bx(5, 4),
                bx(0, 0) | by(0, 1) | bx(1, 2) | bx(2, 3) | by(1, 4) | by(2, 5),
            ),
            16 => (
                y / 64 * self.width + x / 64,
                by(3, 0)
                    | bx(4, 1)
                    | if psm & 8 == 0 { by(4, 2) | bx(5, 3) | by(5, 4) } else { by(5, 2) | by(4, 3) | bx(5, 4) },
                bx(3, 0) | bx(0, 1) | by(0, 2) | bx(1, 3) | bx(2, 4) | by(1, 5) | by(2, 6),
            ),
            8 => (
                y / 64 * (self.width / 2) + x / 128,
                bx(4, 0) | by(4, 1) | bx(5, 2) | by(5, 3) | bx(6, 4),
                by(1, 0) | bx(3, 1) | bx(0, 2) | by(0, 3) | bx(1, 4) | swap(5) | by(2, 6) | by(3, 7),
            ),
            _ => (
                y / 128 * (self.width / 2) + x / 128,
                by(4, 0) | bx(5, 1) | by(5, 2) | bx(6, 3) | by(6, 4),
                by(1, 0) | bx(3, 1) | bx(4, 2) | bx(0, 3) | by(0, 4) | bx(1, 5) | swap(6) | by(2, 7) | by(3, 8),
            ),
        };
        let block = (self.base.wrapping_add(32 * page + block) ^ if psm >= 0x30 { 24 } else { 0 }) % 16384;
        (block * 2048 + element * element_bits + shift) as usize
    }
}

/// The 4 MiB, and when each page was last written.
#[derive(Clone)]
pub struct Memory {
    /// With spare bytes at the end, so that any pixel can be reached as four.
    bytes: Vec<u8>,
    written: Vec<u64>,
    /// The number of writes so far.
    pub writes: u64,
    /// After this many, copies within memory are no longer made. A few bytes can ask for millions of writes.
    pub most_writes: u64,
}

impl Memory {
    pub fn new(bytes: &[u8]) -> Self {
        let mut bytes = bytes.to_vec();
        bytes.resize(SIZE + 4, 0);
        Self { bytes, written: vec![0; PAGES], writes: 0, most_writes: u64::MAX }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..SIZE]
    }

    fn word(&self, bit: usize) -> u32 {
        bytemuck::pod_read_unaligned::<u32>(&self.bytes[bit / 8..][..4]).to_le()
    }

    pub fn read(&self, buffer: Buffer, x: u32, y: u32) -> u32 {
        let bit = buffer.bit(x, y);
        bits(self.word(bit).into(), bit as u32 % 8, buffer.pixel_bits())
    }

    pub fn write(&mut self, buffer: Buffer, x: u32, y: u32, value: u32) {
        let bit = buffer.bit(x, y);
        let mask = u32::MAX >> (32 - buffer.pixel_bits()) << (bit % 8);
        let word = self.word(bit) & !mask | value << (bit % 8) & mask;
        self.bytes[bit / 8..][..4].copy_from_slice(&word.to_le_bytes());
        self.writes += 1;
        self.written[bit >> 16] = self.writes;
    }

    /// When any page that a picture of this size may touch was last written.
    pub fn last_write(&self, buffer: Buffer, [width, height]: [u32; 2]) -> u64 {
        let (first, count) = (buffer.base / 32, height.div_ceil(32) * buffer.width + width.div_ceil(64) + 1);
        (first..=first + count).map(|page| self.written[page as usize % PAGES]).max().unwrap_or(0)
    }

    /// The values of a rectangle's pixels, row by row.
    pub fn pixels(
        &self,
        buffer: Buffer,
        [left, top]: [u32; 2],
        [width, height]: [u32; 2],
    ) -> impl Iterator<Item = u32> {
        (0..height).flat_map(move |y| (0..width).map(move |x| self.read(buffer, left + x, top + y)))
    }

    /// The entries of the palette that a TEX0 value names.
    pub fn palette(&self, tex0: u64, texclut: u64, count: u32) -> Result<Vec<u32>> {
        let in_a_row = bits(tex0, 55, 1) == 1;
        let buffer =
            Buffer::new(bits(tex0, 37, 14), if in_a_row { bits(texclut, 0, 6) } else { 1 }, bits(tex0, 51, 4))?;
        let entry = |i: u32| match in_a_row {
            true => self.read(buffer, 16 * bits(texclut, 6, 6) + i, bits(texclut, 12, 10)),
            false => self.read(buffer, i & 7 | i >> 1 & 8, i >> 5 << 1 | i >> 3 & 1),
        };
        Ok((0..count).map(entry).collect())
    }
}

/// A pixel of 16, 24 or 32 bits as RGBA, where alpha 128 is opaque.
pub fn colour(value: u32, size: u32, texa: u64) -> [u8; 4] {
    let [r, g, b, a] = value.to_le_bytes();
    let alpha = |low| if value == 0 && bits(texa, 15, 1) == 1 { 0 } else { bits(texa, low, 8) as u8 };
    match size {
        32 => [r, g, b, a],
        24 => [r, g, b, alpha(0)],
        _ => [r << 3, (value >> 5 << 3) as u8, g >> 2 << 3, alpha(if g >= 128 { 32 } else { 0 })],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pixels_lie_where_the_vectors_say() {
        let lines =
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/ps2-captures/addresses.tsv")).lines();
        for line in lines.skip(1) {
            let n: Vec<u32> = line.split('\t').map(|cell| cell.parse().unwrap()).collect();
            assert_eq!(Buffer::new(n[1], n[2], n[0]).unwrap().bit(n[3], n[4]) as u32, n[5] * 8 + n[6], "{line}");
        }
    }
}
