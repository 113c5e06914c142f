//! The nest (section 7) and the patterns that are cut from it (section 10).

use bytemuck::{Pod, cast};
use wide::{f32x4, i16x8, u8x16, u16x8, u32x4, u64x2};

use super::bits::reverse;
use super::blocks::{Block, raw_block};
use super::planes::Planes;
use crate::bytes::{Error, Result};

/// The number of values in a nest of either shape.
pub const NEST_VALUES: usize = 70 * 38;
/// The number of different patterns: those named by a word's low 13 bits.
pub const PATTERNS: usize = 1 << 13;

// A row holds its values, then those of its even columns, then those of its odd columns.
// Every row of every pattern is then four adjacent bytes.
const EVEN: usize = 96;
const ODD: usize = EVEN + 48;
const STRIDE: usize = ODD + 48;

pub struct Nest {
    rows: [[u8; STRIDE]; 72],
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

/// Where in a row a pattern starts, by `x << 2 | skip_x`. Bit 1 is ignored, to suit an HVQ 2.0 word.
static COLUMNS: [u8; 256] = {
    let (mut table, mut n) = ([0; 256], 0);
    while n < 256 {
        let x = n >> 2;
        table[n] = if n & 1 == 0 { x } else { [EVEN, ODD][x & 1] + x / 2 } as u8;
        n += 1;
    }
    table
};

#[inline(always)]
fn four(values: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(values[at..][..4].try_into().unwrap_or_default())
}

/// Fills a row's even and odd columns from its first `width` values.
#[inline(always)]
fn split_columns(row: &mut [u8; STRIDE], width: usize) {
    let evens_first = u8x16::from([0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]);
    for chunk in 0..width.div_ceil(16).min(5) {
        let split = u8x16::from(row.as_chunks::<16>().0[chunk]).shuffle(evens_first).to_array();
        row[EVEN + 8 * chunk..][..8].copy_from_slice(&split[..8]);
        row[ODD + 8 * chunk..][..8].copy_from_slice(&split[8..]);
    }
}

impl Nest {
    pub fn new() -> Self {
        Self { rows: [[0; _]; _], filled: (0, 0, false) }
    }

    /// A nest of HVQ-MPS, whose values are stored in raster order.
    pub fn stored(values: &[u8; NEST_VALUES], tall: bool) -> Self {
        let mut nest = Self::new();
        for (row, values) in nest.rows.iter_mut().zip(values.chunks(nest_size(tall).0)) {
            row[..values.len()].copy_from_slice(values);
            split_columns(row, values.len());
        }
        nest
    }

    /// Makes this the nest of HVQ 2.0: the luma DC values, their mirror images, and then zeros.
    #[inline(never)]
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
        let (direct, mirrored) = (width.min(across), width.min(2 * across));
        for y in 0..height.min(down) {
            let (row, start) = (&mut self.rows[y], planes.margin + (origin[1] + y) * across + origin[0]);
            // Sixteen at a time. Each part overwrites the excess of the one before.
            let mut store = |x: usize, bytes: [u8; 16]| row[x..x + 16].copy_from_slice(&bytes);
            (0..direct.div_ceil(16)).for_each(|n| store(16 * n, load(start + 16 * n)));
            (0..(mirrored - direct).div_ceil(16))
                .for_each(|n| store(direct + 16 * n, reverse(load(start + across - 16 * n - 16))));
            store(mirrored, [0; 16]);
            split_columns(row, mirrored);
            if let Ok([row, mirror]) = self.rows[..height].get_disjoint_mut([y, 2 * down - 1 - y]) {
                let chunks = mirror.as_chunks_mut::<16>().0.iter_mut().zip(row.as_chunks::<16>().0);
                chunks.for_each(|(mirror, chunk)| *mirror = u8x16::from(*chunk).to_array());
            }
        }
        Ok(())
    }

    /// The sixteen values of a pattern, as bytes.
    #[inline(always)]
    fn cut(&self, at: Address) -> i16x8 {
        let start = (at.y & 63) * STRIDE + usize::from(COLUMNS[(at.x << 2 | at.skip_y << 1 | at.skip_x) & 255]);
        let (values, step) = (self.rows.as_flattened(), STRIDE + STRIDE * (at.skip_y & 1));
        cast([
            four(values, start),
            four(values, start + step),
            four(values, start + 2 * step),
            four(values, start + 3 * step),
        ])
    }

    /// Fills `out`, whose length is a multiple of 8, with `R * b` for each address: the pattern less its mean, scaled
    /// so that its largest magnitude is just under 4096.
    #[inline(never)]
    pub fn patterns(&self, addresses: impl Iterator<Item = Address>, out: &mut [Block]) {
        out.iter_mut().zip(addresses).for_each(|(out, at)| out[0] = self.cut(at));
        normalise(out.as_chunks_mut().0);
    }
}

/// Turns patterns' bytes into `R * b`, eight at once, with one in each lane while their means and scales are found.
#[inline(never)]
fn normalise(groups: &mut [[Block; 8]]) {
    for patterns in groups {
        let two = |n: usize| {
            let (a, b): (u16x8, u16x8) = (cast(patterns[n][0]), cast(patterns[n + 1][0]));
            let (low, high) = (a.interleave_low(b), a.interleave_high(b));
            // Until the end, a sum also holds 255 times that of the odd bytes.
            Summary {
                sum: low + high,
                odd_sum: (low >> 8u32) + (high >> 8u32),
                most: larger(low, high),
                least: smaller(low, high),
            }
        };
        let four = |n| two(n).merge::<u32x4>(two(n + 2), u32x4::interleave_low, u32x4::interleave_high);
        let all = four(0).merge::<u64x2>(four(4), u64x2::interleave_low, u64x2::interleave_high);
        let sum: i16x8 = cast(all.sum + all.odd_sum - (all.odd_sum << 8u32));
        let most: i16x8 = cast(larger(all.most, all.most << 8u32) >> 8u32);
        let least: i16x8 = cast(smaller(all.least, all.least << 8u32) >> 8u32);

        // An HVQ-MPS sum is a multiple of 16, so HVQ 2.0's rounding suits both.
        let mean = (sum + 8) >> 4u32;
        // With a largest magnitude of 0, every `b` is 0 and any scale will do. Single precision is exact here.
        let largest: u32x4 = cast((most - mean).max(mean - least).max(i16x8::splat(1)));
        let scale = |m: u32x4| -> u32x4 { cast((f32x4::splat(4096.0) / f32x4::from_i32x4(cast(m))).fast_trunc_int()) };
        let scales: i16x8 = cast(scale(largest & u32x4::splat(0xFFFF)) | scale(largest >> 16u32) << 16u32);
        // Through memory, where a broadcast is one load.
        let both = [mean.to_array(), scales.to_array()];
        let ([means, scales], patterns) = std::hint::black_box((&both, patterns));
        let mut finish = |n: usize| {
            let [top, bottom] = raw_block(cast(patterns[n][0]));
            patterns[n] = [(top - means[n]) * scales[n], (bottom - means[n]) * scales[n]];
        };
        unrolled!(finish for 0 1 2 3 4 5 6 7);
    }
}

/// Several patterns' bytes, partly combined. A lane holds two bytes of one pattern.
#[derive(Clone, Copy)]
struct Summary {
    sum: u16x8,
    odd_sum: u16x8,
    most: u16x8,
    least: u16x8,
}

impl Summary {
    /// Halves the lanes of each, and puts the halves side by side.
    #[inline(always)]
    fn merge<V: Pod>(self, other: Self, low: impl Fn(V, V) -> V, high: impl Fn(V, V) -> V) -> Self {
        let fold = |a: u16x8, b: u16x8, combine: fn(u16x8, u16x8) -> u16x8| {
            combine(cast(low(cast(a), cast(b))), cast(high(cast(a), cast(b))))
        };
        Self {
            sum: fold(self.sum, other.sum, |a, b| a + b),
            odd_sum: fold(self.odd_sum, other.odd_sum, |a, b| a + b),
            most: fold(self.most, other.most, larger),
            least: fold(self.least, other.least, smaller),
        }
    }
}

#[inline(always)]
fn larger(a: u16x8, b: u16x8) -> u16x8 {
    cast(cast::<_, u8x16>(a).max(cast(b)))
}

#[inline(always)]
fn smaller(a: u16x8, b: u16x8) -> u16x8 {
    cast(cast::<_, u8x16>(a).min(cast(b)))
}
