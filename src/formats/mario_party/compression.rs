//! The records of the main filesystem, and their compression (section 5).

use crate::bytes::{Cursor, Data, Error, Result};

/// The largest size that a record can state.
pub const MAX_SIZE: u32 = 16 << 20;

/// The header of a stored file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The size when decompressed.
    pub size: u32,
    /// The compression type, 0 to 5.
    pub method: u32,
}

/// Copies move whole chunks, so the output has this much room past its end for the longest item and its excess.
const SLACK: usize = 32 * 273 + CHUNK;
const CHUNK: usize = 16;
/// Zeros before the output, as far back as a copy can reach.
const HISTORY: usize = 4096;

impl Record {
    /// The header's size.
    pub const SIZE: u64 = 8;

    /// Reads and checks a header.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        let (size, method) = (cursor.big_endian().u32("Decompressed size")?, cursor.u32("Compression type")?);
        if size > MAX_SIZE {
            return Err(Error::damaged(0, format!("expected a size of at most {MAX_SIZE} bytes, found {size}")));
        }
        if method > 5 {
            return Err(Error::damaged(4, format!("expected a compression type from 0 to 5, found {method}")));
        }
        cursor.means(["stored", "LZSS", "LZ", "LZ", "LZ", "run length"][method as usize]);
        Ok(Self { size, method })
    }

    /// More bytes than any sensible stream of this size has. The true length is stored nowhere.
    pub fn stream_bound(self) -> u64 {
        let size = u64::from(self.size);
        match self.method {
            0 => size,
            5 => 3 * size + 1024,
            _ => size + size / 8 + 16,
        }
    }

    /// The header of the record at `offset`.
    pub fn at(image: &Data, offset: u64) -> Result<Self> {
        Self::read(&mut Cursor::new(&image.array::<8>(offset)?)).map_err(|error| error.within("record", offset))
    }

    /// The first `most` bytes of the file in the record at `offset`.
    pub fn unpack(image: &Data, offset: u64, most: u32) -> Result<Vec<u8>> {
        let unpack = || {
            let record = Self::at(image, offset).map(|record| Self { size: record.size.min(most), ..record })?;
            let unpacked = record.decompress(&image.read_up_to(offset + Self::SIZE, record.stream_bound())?);
            unpacked.map(|(bytes, _)| bytes).map_err(|error| error.within("record", offset))
        };
        unpack().map_err(|error| error.elsewhere("ROM"))
    }

    /// Decompresses the stream that follows the header, and also gives how much of it was used.
    /// A last item that passes the size is clipped.
    pub fn decompress(self, stream: &[u8]) -> Result<(Vec<u8>, usize)> {
        let size = self.size as usize;
        // Refuse before allocating if even the longest items could not fill the size.
        let complete = match self.method {
            _ if size / 91 > stream.len() => None,
            0 => stream.get(..size).map(|stored| (stored.to_vec(), stream.len() - size)),
            1 => Lz::new(size).ring(stream),
            5 => run_length(stream, size),
            _ => Lz::new(size).sliding(stream.get(4..).unwrap_or_default()),
        };
        complete.map(|(bytes, left)| (bytes, stream.len() - left)).ok_or_else(|| {
            Error::damaged(
                Self::SIZE + stream.len() as u64,
                format!("the stream ends before it has given {size} bytes"),
            )
        })
    }
}

/// The output, and how much of the stream is left.
type Unpacked = Option<(Vec<u8>, usize)>;

fn run_length(mut stream: &[u8], size: usize) -> Unpacked {
    let mut out = vec![0; size + 128];
    let mut at = 0;
    while at < size {
        let (control, rest) = stream.split_first()?;
        let count = usize::from(control & 0x7F).min(size - at);
        let room = &mut out[at..at + 128];
        let used = match (control & 0x80 == 0, rest.first_chunk::<128>()) {
            (true, _) => {
                let run = [*rest.first()?; 2 * CHUNK];
                room.as_chunks_mut().0.iter_mut().take(count / run.len() + 1).for_each(|chunk| *chunk = run);
                1
            }
            (false, Some(literals)) => {
                let chunks = room.as_chunks_mut::<{ 2 * CHUNK }>().0.iter_mut().zip(literals.as_chunks().0);
                chunks.take(count / (2 * CHUNK) + 1).for_each(|(chunk, literals)| *chunk = *literals);
                count
            }
            (false, None) => {
                room[..count].copy_from_slice(rest.get(..count)?);
                count
            }
        };
        (stream, at) = (&rest[used..], at + count);
    }
    out.truncate(size);
    Some((out, stream.len()))
}

/// The output of either LZ method, between zeroed history and slack.
struct Lz {
    out: Vec<u8>,
    end: usize,
}

/// The most input that one flag word and its items take, with room for a last chunk of literals.
const GROUP: usize = 4 + 32 * 3 + 2 * CHUNK;

impl Lz {
    fn new(size: usize) -> Self {
        Self { out: vec![0; HISTORY + size + SLACK], end: HISTORY + size }
    }

    /// Runs `group` on each flag word and its items. It gives the input that it used, and stops at the end of the output.
    #[inline(always)]
    fn run(
        mut self,
        mut stream: &[u8],
        group: impl Fn(&[u8; GROUP], &mut [u8], &mut usize, usize) -> usize,
    ) -> Unpacked {
        let (mut at, mut padded) = (HISTORY, [0; GROUP]);
        while at < self.end {
            let input = stream.first_chunk().unwrap_or_else(|| {
                padded[..stream.len()].copy_from_slice(stream);
                &padded
            });
            stream = stream.get(group(input, &mut self.out, &mut at, self.end)..)?;
        }
        self.out.truncate(self.end);
        self.out.drain(..HISTORY);
        Some((self.out, stream.len()))
    }

    /// Type 1: flags from the lowest bit up, and copies by position in a ring of 1,024 bytes.
    fn ring(self, stream: &[u8]) -> Unpacked {
        self.run(stream, |input, out, at, end| {
            let (mut flags, mut left, mut used) = (u32::from(input[0]), 8, 1);
            loop {
                let literals = (flags.trailing_ones() as usize).min(end - *at);
                out[*at..*at + 8].copy_from_slice(&input[used & 31..][..8]);
                (*at, used, left) = (*at + literals, used + literals, left - literals);
                if left == 0 || *at >= end {
                    return used;
                }
                let (low, high) = (usize::from(input[used & 31]), usize::from(input[(used & 31) + 1]));
                let distance = ((958 + *at - 1 - (low | (high >> 6) << 8)) & 1023) + 1;
                copy(out, *at, distance, (high & 63) + 3);
                (*at, used, left, flags) = (*at + (high & 63) + 3, used + 2, left - 1, flags >> (literals + 1));
                if left == 0 || *at >= end {
                    return used;
                }
            }
        })
    }

    /// Types 2 to 4: flags from the highest bit down, and copies by distance.
    fn sliding(self, stream: &[u8]) -> Unpacked {
        self.run(stream, |input, out, at, end| {
            let mut flags = u64::from(u32::from_be_bytes([input[0], input[1], input[2], input[3]])) << 32;
            let (mut left, mut used) = (32, 4);
            loop {
                let literals = (flags.leading_ones() as usize).min(end - *at);
                out[*at..*at + 2 * CHUNK].copy_from_slice(&input[used..used + 2 * CHUNK]);
                (*at, used, left) = (*at + literals, used + literals, left - literals);
                if left == 0 || *at >= end {
                    return used;
                }
                let [a, b, c] = [0, 1, 2].map(|n| usize::from(input[used..used + 3][n]));
                let (length, bytes) = if a >> 4 == 0 { (c + 18, 3) } else { ((a >> 4) + 2, 2) };
                copy(out, *at, ((a & 15) << 8 | b) + 1, length);
                (*at, used, left, flags) = (*at + length, used + bytes, left - 1, flags << (literals + 1));
                if left == 0 || *at >= end {
                    return used;
                }
            }
        })
    }
}

/// Copies as if byte by byte, but may write up to a chunk more.
#[inline(always)]
fn copy(out: &mut [u8], at: usize, distance: usize, length: usize) {
    let (from, end) = (at - distance, at + length);
    let mut to = at;
    // While the source is nearer than a chunk, each pass doubles how much of it is good.
    let mut gap = distance;
    loop {
        let chunk: [u8; CHUNK] = out[to - gap..][..CHUNK].try_into().unwrap_or_default();
        out[to..to + CHUNK].copy_from_slice(&chunk);
        to += gap.min(CHUNK);
        if to >= end {
            return;
        }
        if gap < CHUNK {
            gap = to - from;
        }
    }
}
