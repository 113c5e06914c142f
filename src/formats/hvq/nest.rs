//! The nest (section 7) and the patterns that are cut from it (section 10).

use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16, u32x4, u64x2};

use super::bits::reverse;
use super::blocks::Block;
use super::planes::Planes;
use crate::bytes::{Error, Result};

/// The number of values in a nest of either shape.
pub const NEST_VALUES: usize = 70 * 38;
/// The number of different patterns: those named by a word's low 13 bits.
pub const PATTERNS: usize = 1 << 13;

/// Rows lie this far apart whatever the shape, which makes a pattern's address two bit fields.
const STRIDE: usize = 128;

pub struct Nest {
    values: [u8; PATTERNS + 8 * STRIDE],
    /// What the last [`Nest::fill_from_dc`] left non-zero, in blocks across and down, and its shape.
    filled: (usize, usize, bool),
}

/// Which pattern a word names.
#[derive(Clone, Copy)]
pub struct Address {
    pub x: usize,
    pub y: usize,
    /// 1 to take every second column, else 0.
    pub skip_x: usize,
    pub skip_y: usize,
}

/// The nest's width and height.
pub fn nest_size(tall: bool) -> (usize, usize) {
    if tall { (38, 70) } else { (70, 38) }
}

/// `4096 / m` for every possible largest magnitude `m`, and 0 for 0.
static RECIPROCALS: [i16; 256] = {
    let (mut table, mut m) = ([0; 256], 1);
    while m < 256 {
        table[m] = (4096 / m) as i16;
        m += 1;
    }
    table
};

/// Shuffles that widen four bytes of each half to 16 bits: adjacent ones, or every second one.
static COLUMNS: [[u8; 16]; 2] = {
    const Z: u8 = 0x80;
    [[0, Z, 1, Z, 2, Z, 3, Z, 8, Z, 9, Z, 10, Z, 11, Z], [0, Z, 2, Z, 4, Z, 6, Z, 8, Z, 10, Z, 12, Z, 14, Z]]
};

impl Nest {
    pub fn new() -> Self {
        Self { values: [0; _], filled: (0, 0, false) }
    }

    /// A nest of HVQ-MPS, whose values are stored in raster order.
    pub fn stored(values: &[u8; NEST_VALUES], tall: bool) -> Self {
        let mut nest = Self::new();
        for (row, values) in nest.values.chunks_mut(STRIDE).zip(values.chunks(nest_size(tall).0)) {
            row[..values.len()].copy_from_slice(values);
        }
        nest
    }

    /// Makes this the nest of HVQ 2.0: the luma DC values, their mirror images, and then zeros.
    pub fn fill_from_dc(&mut self, planes: &Planes, origin: [usize; 2], tall: bool) -> Result<()> {
        let [luma, ..] = planes.geometry.planes();
        let (across, down) = (luma.across, luma.blocks.len() / luma.across);
        let (width, height) = nest_size(tall);
        if (origin[1] + down.min(height) - 1) * across + origin[0] + across.min(width) > planes.dc().len() {
            return Err(Error::damaged(0x14, "the nest's window lies beyond the picture's DC values"));
        }
        if self.filled != (across, down, tall) {
            *self = Self { filled: (across, down, tall), ..Self::new() };
        }
        let load = |at: usize| -> [u8; 16] { planes.padded_dc[at..at + 16].try_into().unwrap_or_default() };
        for (y, row) in self.values.as_chunks_mut::<STRIDE>().0.iter_mut().take(height.min(2 * down)).enumerate() {
            let folded = if y < down { y } else { 2 * down - 1 - y };
            let start = planes.margin + (origin[1] + folded) * across + origin[0];
            // Sixteen at a time. Each part overwrites the excess of the one before.
            let mut store = |x: usize, bytes: [u8; 16]| row[x..x + 16].copy_from_slice(&bytes);
            for x in (0..across.min(width)).step_by(16) {
                store(x, load(start + x));
            }
            for x in (across..width.min(2 * across)).step_by(16) {
                store(x, reverse(load(start + 2 * across - x - 16)));
            }
            store(width.min(2 * across), [0; 16]);
        }
        Ok(())
    }

    /// `R * b`: the pattern less its mean, scaled so that its largest magnitude is just under 4096.
    #[inline(always)]
    pub fn pattern(&self, at: Address) -> Block {
        let (start, step) = ((at.y * STRIDE + at.x) % PATTERNS, STRIDE << (at.skip_y & 1));
        let row = |n: usize| u64::from_le_bytes(self.values[start + n * step..][..8].try_into().unwrap_or_default());
        let columns = u8x16::from(COLUMNS[at.skip_x & 1]);
        let rows = |n| -> i16x8 { cast(cast::<_, u8x16>(u64x2::from([row(n), row(n + 1)])).shuffle_zeroing(columns)) };
        let (top, bottom) = (rows(0), rows(2));

        // An HVQ-MPS sum is a multiple of 16, so HVQ 2.0's rounding suits both.
        let mean = (across_lanes(top + bottom, |a, b| a + b) + 8) >> 4u32;
        let (top, bottom): (i16x8, i16x8) = (top - mean, bottom - mean);
        let largest = across_lanes(top.abs().max(bottom.abs()), i16x8::max);
        let scale = i16x8::splat(RECIPROCALS[usize::from(cast::<_, i32x4>(largest).to_array()[0] as u8)]);
        [top * scale, bottom * scale]
    }
}

/// Combines all eight lanes, leaving the result in each.
#[inline(always)]
fn across_lanes(lanes: i16x8, combine: impl Fn(i16x8, i16x8) -> i16x8) -> i16x8 {
    let lanes = combine(lanes, cast(cast::<_, u32x4>(lanes).shuffle_consts::<2, 3, 0, 1>()));
    let lanes = combine(lanes, cast(cast::<_, u32x4>(lanes).shuffle_consts::<1, 0, 3, 2>()));
    let pairs: u32x4 = cast(lanes.interleave_low(lanes));
    combine(cast(pairs), cast(pairs.shuffle_consts::<1, 0, 3, 2>()))
}
