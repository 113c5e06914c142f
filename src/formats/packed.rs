//! xz and Zstandard streams. They cannot seek, so they are unpacked once, under a limit.

use std::io::{BufReader, Read};

use crate::bytes::{Data, Error, Result, Source, limits};

const PIECE: usize = 4 << 20;

struct Unpacked(Vec<Vec<u8>>);

impl Source for Unpacked {
    fn size(&self) -> u64 {
        self.0.iter().map(|piece| piece.len() as u64).sum()
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            let piece = &self.0[(offset / PIECE as u64) as usize][(offset % PIECE as u64) as usize..];
            let (filled, rest) = out.split_at_mut(piece.len().min(out.len()));
            filled.copy_from_slice(&piece[..filled.len()]);
            (offset, out) = (offset + filled.len() as u64, rest);
        }
        Ok(())
    }
}

/// What a stream holds, and its damage if it ends early; `None` if the data is not such a stream.
pub fn unpack(data: &Data) -> Result<Option<(Data, Option<Error>)>> {
    let input = || BufReader::with_capacity(1 << 18, data.reader());
    let mut stream: Box<dyn Read> = match *data.read_up_to(0, 6)? {
        [0xFD, b'7', b'z', b'X', b'Z', 0] => Box::new(lzma_rust2::XzReader::new_mem_limit(input(), true, 128 << 10)),
        [0x28, 0xB5, 0x2F, 0xFD, ..] => Box::new(zrip::FrameDecoder::with_limit(input(), usize::MAX)),
        _ => return Ok(None),
    };
    let (mut pieces, mut size) = (Vec::new(), 0);
    loop {
        let mut piece = Vec::with_capacity(PIECE);
        let failure = stream.by_ref().take(PIECE as u64).read_to_end(&mut piece).err();
        let is_last = failure.is_some() || piece.len() < PIECE;
        size = limits::UNPACKED.check((size + piece.len()) as u64)?;
        pieces.push(piece);
        if is_last {
            let damage =
                failure.map(|why| Error::damaged(size, format!("the compressed stream is damaged or cut off ({why})")));
            return Ok(Some((Unpacked(pieces).into(), damage)));
        }
    }
}
