//! Hudson's HVQ still pictures: HVQ 2.0 (Mario Party 1) and HVQ-MPS 1.1 (Mario Party 2 and 3).
//!
//! Section numbers in comments are those of `docs/formats/hvq.md`. Both formats run the same stages:
//!
//! | Stage | Sections | File |
//! |---|---|---|
//! | Streams, trees and symbols | 2, 3 | `bits.rs`, `huffman.rs`, `symbols.rs` |
//! | Modes and DC values | 5, 6 | `planes.rs` |
//! | Patterns | 7, 10 | `nest.rs` |
//! | Flat, raw and vector blocks | 8 to 10 | `blocks.rs` |
//! | Colour | 11 | `colour.rs` |
//!
//! `hvq2.rs` and `mps.rs` hold what differs: the headers, the nest's source and the rounding of vectors.

/// Calls a closure with each number. LLVM unrolls little for WebAssembly, and keeps a loop's arrays in memory.
macro_rules! unrolled {
    ($step:ident for $($n:literal)*) => {$($step($n);)*};
}

mod bits;
mod blocks;
mod colour;
mod encode;
mod geometry;
mod huffman;
mod hvq2;
mod mps;
mod nest;
mod planes;
mod symbols;

pub use encode::{Encoded, Encoder, Variant};
pub use geometry::Geometry;
pub use hvq2::Hvq2Header;
pub use mps::{MpsCodebook, MpsHeader, MpsSections};

use crate::bytes::{Cursor, Result};
use crate::media::{Canvas, Picture};

/// The first bytes of an HVQ 2.0 picture.
pub const HVQ2_SIGNATURE: &[u8] = b"HVQ 2.0";
/// The first bytes of an HVQ-MPS header file.
pub const MPS_SIGNATURE: &[u8] = b"HVQ-MPS";
/// The first bytes of an HVQ-MPS background tile. Other HVQ-MPS pictures have no tag.
pub const TILE_TAG: &[u8] = b"HVQS";

/// The working memory for decoding. Use one for all the tiles of a background.
#[derive(Default)]
pub struct Decoder {
    streams: bits::Streams,
    planes: planes::Planes,
    blocks: blocks::Blocks,
    hvq2: Option<Box<hvq2::Tables>>,
}

/// Decodes an HVQ 2.0 picture. It is opaque.
pub fn decode_hvq2(file: &[u8]) -> Result<Picture> {
    let header = Hvq2Header::read(&mut Cursor::new(file))?;
    header.geometry.paint(|canvas| Decoder::default().hvq2(&header, file, canvas))
}

/// Decodes an HVQ-MPS picture, with or without its tag, given its header file. It is opaque.
pub fn decode_mps(header: &[u8], file: &[u8]) -> Result<Picture> {
    let codebook = MpsCodebook::new(header).map_err(|error| error.elsewhere("HVQ-MPS header"))?;
    codebook.header.geometry.paint(|canvas| Decoder::default().mps(&codebook, file, canvas))
}

impl Geometry {
    fn paint(self, decode: impl FnOnce(Canvas) -> Result<()>) -> Result<Picture> {
        let mut picture = Picture::blank(self.width(), self.height())?;
        decode(picture.canvas(0, 0))?;
        Ok(picture)
    }
}
