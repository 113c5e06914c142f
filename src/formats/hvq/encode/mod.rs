//! The encoder (section 15). It minimises the error in RGB for a number of bytes, and is deterministic.
//!
//! [`Encoder::analyse`] finds each block's best vectors, and can be shared out by tile. [`Encoder::finish`] then
//! looks for the price of a bit, in squared error, at which the chosen modes just fit.

mod analysis;
mod book;
mod modes;
mod write;

use self::analysis::Candidates;
use self::book::Book;
use super::Geometry;
use super::nest::{NEST_VALUES, Nest};
use crate::bytes::{Error, Result};
use crate::media::Picture;

/// Which of the two formats to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// HVQ 2.0, for Mario Party 1.
    Hvq2,
    /// HVQ-MPS 1.1 with 4:2:2 chroma, for Mario Party 2 and 3.
    Mps,
}

/// What was written. Every file's size is a multiple of 4.
pub struct Encoded {
    /// The header file of HVQ-MPS.
    pub header: Option<Vec<u8>>,
    /// The pictures, bottom row first. Those of HVQ-MPS have no tag.
    pub tiles: Vec<Vec<u8>>,
}

impl Encoded {
    /// The bytes in all the files.
    pub fn size(&self) -> usize {
        self.header.iter().chain(&self.tiles).map(Vec::len).sum()
    }
}

/// A picture that is to be written as a grid of tiles.
pub struct Encoder {
    picture: Picture,
    geometry: Geometry,
    /// The shift of DC steps and, in HVQ-MPS, of scales.
    shift: u8,
    /// The expected price of a bit. The search stops where further vectors could not pay it.
    price: f32,
    /// The nest of HVQ-MPS and its patterns.
    shared: Option<([u8; NEST_VALUES], Book)>,
}

const PRICES: (f32, f32) = (0.25, 65536.0);
/// The tiles that are encoded on trial to learn the price.
const SAMPLES: usize = 12;

/// The lowest price at which `fits` holds, to within a part in `2 ^ steps` of the range's logarithm.
fn lowest_price(steps: u32, mut fits: impl FnMut(f32) -> bool) -> f32 {
    let (mut low, mut high) = PRICES;
    for _ in 0..steps {
        let middle = (low * high).sqrt();
        if fits(middle) { high = middle } else { low = middle }
    }
    high
}

impl Encoder {
    /// Prepares to write an opaque picture in tiles of a size, in about `budget` bytes.
    pub fn new(picture: Picture, variant: Variant, [width, height]: [u16; 2], budget: usize) -> Result<Self> {
        let geometry = Geometry::new(width, height, if variant == Variant::Mps { 1 } else { 2 }, 0)?;
        let size = [picture.width, picture.height];
        if size.contains(&0) || !size[0].is_multiple_of(geometry.width()) || !size[1].is_multiple_of(geometry.height())
        {
            let found = format!("{}×{}", size[0], size[1]);
            return Err(Error::usage(format!(
                "the picture must be made of whole {width}×{height} tiles, but it is {found}"
            )));
        }
        let nest = (variant == Variant::Mps).then(|| analysis::shared_nest(&picture));
        let shared = |shift| nest.map(|nest| (nest, Book::mps(&Nest::stored(&nest, false), shift)));
        let mut encoder = Self { picture, geometry, shift: 2, price: 12.0, shared: shared(2) };
        let count = encoder.tile_count();
        let samples = count.min(SAMPLES);
        // The stride keeps the samples out of one column.
        let sampled: Vec<_> = (0..samples)
            .flat_map(|n| encoder.analyse_tile((n * count + n * 7 % samples * count / samples) / samples))
            .collect();
        encoder.price = lowest_price(7, |price| {
            let Encoded { header, tiles } = encoder.write(&sampled, price);
            header.map_or(0, |header| header.len()) + tiles.concat().len() * count / samples <= budget
        });
        // Doubling a step saves about a bit in each block. These are the prices at which that pays for its error.
        encoder.shift = 1 + [14.0, 90.0, 700.0].iter().filter(|price| encoder.price > **price).count() as u8;
        encoder.shared = shared(encoder.shift);
        Ok(encoder)
    }

    /// The picture that is being encoded.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The number of tiles.
    pub fn tile_count(&self) -> usize {
        (self.picture.width / self.geometry.width() * (self.picture.height / self.geometry.height())) as usize
    }

    /// Analyses one of several equal parts of the tiles. The results, joined in order, go to [`finish`](Self::finish).
    pub fn analyse(&self, part: usize, parts: usize) -> Vec<u8> {
        let tiles = self.tile_count() * part / parts..self.tile_count() * (part + 1) / parts;
        bytemuck::cast_slice(&tiles.flat_map(|tile| self.analyse_tile(tile)).collect::<Vec<_>>()).to_vec()
    }

    fn write(&self, blocks: &[Candidates], price: f32) -> Encoded {
        let tiles = blocks.chunks(self.geometry.block_count());
        write::files(self, &tiles.map(|tile| (tile, modes::for_tile(tile, self.geometry, price))).collect::<Vec<_>>())
    }

    /// The best encoding that `fits` accepts. If it accepts none, the error is the smallest.
    pub fn finish(&self, analysed: &[u8], fits: impl Fn(&Encoded) -> bool) -> Result<Encoded, Encoded> {
        let blocks: Vec<Candidates> = bytemuck::pod_collect_to_vec(analysed);
        let mut best = None;
        lowest_price(10, |price| {
            Some(self.write(&blocks, price)).filter(&fits).map(|encoded| best = Some(encoded)).is_some()
        });
        best.ok_or_else(|| self.write(&blocks, PRICES.1))
    }
}
