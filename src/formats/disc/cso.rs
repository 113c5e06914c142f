//! CSO and ZSO: an image as separately compressed blocks (section 1.4).

use flate2::{Decompress, FlushDecompress};

use super::SECTOR;
use crate::bytes::{Cached, Cursor, Data, Error, Origin, Result, Source, limits};

const HEADER: u64 = 24;

/// Whether a file starts like a CSO or a ZSO.
pub fn is_cso(head: &[u8]) -> bool {
    head.starts_with(b"CISO") || head.starts_with(b"ZISO")
}

/// The image that a CSO or ZSO holds.
pub fn open(file: Data) -> Result<Data> {
    let head = file.read_up_to(0, HEADER)?;
    let mut cursor = Cursor::new(&head);
    let is_zso = cursor.take("Signature", 4)? == b"ZISO";
    let (size, block) = (cursor.skip(4).u64("Image length")?, u64::from(cursor.u32("Block size")?));
    let (version, shift) = (cursor.u8("Version")?, cursor.u8("Index shift")?);
    if block == 0 || block % SECTOR != 0 || block > 4 << 20 {
        return Err(Error::damaged(16, format!("expected a block size that is a multiple of 2048, found {block}")));
    }
    if version > 2 || shift > 16 {
        return Err(Error::unsupported(format!(
            "this CSO has version {version} and shift {shift}; at most 2 and 16 are known"
        )));
    }
    limits::IMAGE.check(size)?;
    let index =
        file.window(HEADER, 4 * (size.div_ceil(block) + 1)).map_err(|error| error.within("the block index", 0))?;
    Ok(Cached::new(Cso { file, index, size, block, shift, is_zso, version }.into(), block.max(32 << 10), 8).into())
}

struct Cso {
    file: Data,
    index: Data,
    size: u64,
    block: u64,
    shift: u8,
    is_zso: bool,
    version: u8,
}

impl Cso {
    fn start(&self, word: [u8; 4]) -> u64 {
        u64::from(u32::from_le_bytes(word) & 0x7FFF_FFFF) << self.shift
    }

    /// Fills `out` from one block's span, which may end in padding.
    fn decode(&self, flagged: bool, span: &[u8], out: &mut [u8], inflater: &mut Decompress) -> Option<()> {
        let is_version_2 = self.version == 2 && !self.is_zso;
        if if is_version_2 { span.len() as u64 >= self.block } else { flagged } {
            out.copy_from_slice(span.get(..out.len())?);
            return Some(());
        }
        if self.is_zso || flagged {
            return lz4_block(span, out);
        }
        inflater.reset(false);
        inflater.decompress(span, out, FlushDecompress::None).ok()?;
        (inflater.total_out() == out.len() as u64).then_some(())
    }
}

impl Source for Cso {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let (first, end) = (offset / self.block, offset + out.len() as u64);
        let index = self.index.read(4 * first, 4 * (end.div_ceil(self.block) - first + 1))?;
        let words = index.as_chunks::<4>().0;
        // One read serves every block. No block is much longer stored than whole.
        let (base, most) = (self.start(words[0]), words.len() as u64 * (2 * self.block + (1 << self.shift)));
        let stored = self.file.read_up_to(base, self.start(words[words.len() - 1]).saturating_sub(base).min(most))?;
        let (mut inflater, mut whole) = (Decompress::new(false), Vec::new());
        for (pair, number) in words.windows(2).zip(first..) {
            let (start, stop) = (number * self.block, self.size.min((number + 1) * self.block));
            whole.resize((stop - start) as usize, 0);
            let place = |word| usize::try_from(self.start(word).checked_sub(base)?).ok();
            let span = place(pair[0]).zip(place(pair[1])).and_then(|(from, to)| stored.get(from..to.min(stored.len())));
            span.and_then(|span| self.decode(pair[0][3] >= 0x80, span, &mut whole, &mut inflater)).ok_or_else(
                || {
                    Error::damaged(self.start(pair[0]), format!("block {number} is damaged or cut off"))
                        .elsewhere("compressed image")
                },
            )?;
            let (from, to) = (offset.max(start), end.min(stop));
            out[(from - offset) as usize..(to - offset) as usize]
                .copy_from_slice(&whole[(from - start) as usize..(to - start) as usize]);
        }
        Ok(())
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        self.file.origin(self.start(self.index.array(4 * (offset / self.block)).ok()?)).map(Origin::wrapped)
    }
}

/// Decodes an LZ4 block until `out` is full. Libraries read to the end of their input, and so fail on the padding.
fn lz4_block(mut input: &[u8], out: &mut [u8]) -> Option<()> {
    fn length(input: &mut &[u8], nibble: u8) -> Option<usize> {
        let (mut length, mut more) = (usize::from(nibble), nibble == 15);
        while more {
            let byte = *input.split_off_first()?;
            (length, more) = (length + usize::from(byte), byte == 255);
        }
        Some(length)
    }
    let mut at = 0;
    while at < out.len() {
        let token = *input.split_off_first()?;
        let count = length(&mut input, token >> 4)?.min(out.len() - at);
        out[at..at + count].copy_from_slice(input.split_off(..count)?);
        at += count;
        if at < out.len() {
            let distance = usize::from(u16::from_le_bytes(input.split_off(..2)?.try_into().ok()?));
            let (from, end) =
                (at.checked_sub(distance).filter(|_| distance > 0)?, at + length(&mut input, token & 15)? + 4);
            while at < end.min(out.len()) {
                let count = (at - from).min(end.min(out.len()) - at);
                out.copy_within(from..from + count, at);
                at += count;
            }
        }
    }
    Some(())
}
