//! Sections and bit streams (section 2).

use wide::u8x16;

use crate::bytes::{Error, Result, be32};

/// Zero bytes that stand for whatever lies past the end of the file.
const PADDING: usize = 8;

/// A copy of a file, last byte first. WebAssembly has no byte-swapping load, but on this copy one
/// little-endian load gives the next bits of a stream, most significant first.
#[derive(Default)]
pub struct Streams {
    reversed: Vec<u8>,
    len: usize,
}

/// Sixteen bytes in the opposite order.
#[inline(always)]
pub fn reverse(bytes: [u8; 16]) -> [u8; 16] {
    u8x16::from(bytes).shuffle(u8x16::from([15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0])).to_array()
}

impl Streams {
    pub fn load(&mut self, file: &[u8]) {
        self.len = file.len();
        if self.reversed.len() < PADDING + file.len() {
            self.reversed.resize(PADDING + file.len(), 0);
        }
        let (head, chunks) = file.as_rchunks();
        let (out, tail) = self.reversed[PADDING..][..file.len()].as_chunks_mut();
        for (out, chunk) in out.iter_mut().zip(chunks.iter().rev()) {
            *out = reverse(*chunk);
        }
        for (out, byte) in tail.iter_mut().zip(head.iter().rev()) {
            *out = *byte;
        }
    }

    /// The bit streams of the first `N` of these sections.
    #[inline(always)]
    pub fn sections<const N: usize>(&self, file: &[u8], offsets: &[usize]) -> Result<[Bits<'_>; N]> {
        let mut all = [self.section(file, offsets[0])?; N];
        for (bits, offset) in all.iter_mut().zip(offsets).skip(1) {
            *bits = self.section(file, *offset)?;
        }
        Ok(all)
    }

    /// The bit stream of the section at `offset` in the file that was loaded.
    #[inline]
    pub fn section(&self, file: &[u8], offset: usize) -> Result<Bits<'_>> {
        let length = be32(file, offset).ok_or_else(|| {
            Error::damaged(offset, format!("a section starts outside the file, which ends at {:#X}", file.len()))
        })?;
        // The length is only tested for zero: a stream may run on to the end of the file.
        let left = if length == 0 { 0 } else { 8 * (self.len - offset - 4) as isize };
        Ok(Bits { reversed: &self.reversed, left, offset, empty: length == 0 })
    }
}

/// A position in a bit stream. Reading never fails, so that the hot loops need no test:
/// past the end it gives zeros, and [`Bits::check`] reports that afterwards.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    reversed: &'a [u8],
    left: isize,
    offset: usize,
    empty: bool,
}

impl Bits<'_> {
    pub fn is_empty(&self) -> bool {
        self.empty
    }

    /// At least the next 57 bits, from the top bit down.
    #[inline(always)]
    pub fn peek(&self) -> u64 {
        // Past the end, the index wraps around to one that is out of range.
        let at = (self.left + 7) as usize >> 3;
        let word = self.reversed.get(at..at + 8).and_then(|bytes| bytes.try_into().ok()).unwrap_or_default();
        u64::from_le_bytes(word) << (self.left.wrapping_neg() & 7)
    }

    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        self.left -= count as isize;
    }

    /// Reads 1 to 8 bits.
    pub fn take(&mut self, count: u32) -> Result<u8> {
        let value = (self.peek() >> (64 - count)) as u8;
        self.skip(count);
        self.check().map(|()| value)
    }

    pub fn has_run_out(&self) -> bool {
        self.left < 0
    }

    /// Fails if more bits were consumed than there are.
    #[inline(always)]
    pub fn check(self) -> Result<()> {
        match (self.left >= 0, self.empty) {
            (true, _) => Ok(()),
            (false, true) => Err(self.fault("bits are needed from an empty section")),
            (false, false) => Err(self.fault("a bit stream runs past the end of the file")),
        }
    }

    /// An error that points at this stream's section.
    #[inline(always)]
    pub fn fault(self, message: &str) -> Error {
        Error::damaged(self.offset, message)
    }
}
