//! From pixels to each block's DC value and its best one, two, … six vectors.

use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable};

use super::super::nest::{NEST_VALUES, Nest};
use super::super::planes::{Planes, predict};
use super::book::{Book, Samples, dot};
use super::{Encoder, modes};
use crate::media::Picture;

/// Seven vectors take more bits than a raw block.
pub const DEPTH: usize = 6;
/// While every luma sample is in the first range and every chroma sample in the second, no pixel leaves the games' tables.
pub const SAFE: [RangeInclusive<i16>; 2] = [-15..=270, -8..=264];
pub const VECTOR_BITS: f32 = 19.0;

/// The ways in which a block could be coded.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Candidates {
    /// The squared error with each number of vectors. It is infinite for those that were not tried or are not safe.
    pub errors: [f32; DEPTH],
    /// The samples that are wanted, which are also the raw block.
    pub target: [u8; 16],
    /// For one vector, then two, and so on: see [`stored`].
    pub words: [[u8; 2]; DEPTH * (DEPTH + 1) / 2],
    pub scales: [u8; DEPTH * (DEPTH + 1) / 2],
    pub dc: u8,
}

/// Where the words and scales for a number of vectors lie.
pub fn stored(count: usize) -> std::ops::Range<usize> {
    count * (count - 1) / 2..count * (count + 1) / 2
}

/// The prediction of block `n` of a plane (section 6).
pub fn prediction(dc: impl Fn(usize) -> u8, n: usize, across: usize) -> u8 {
    match (n % across, n / across) {
        (0, 0) => 0,
        (_, 0) => dc(n - 1),
        (0, _) => dc(n - across),
        _ => predict(dc(n - 1), dc(n - across)),
    }
}

/// The value to aim for, given that the decoder keeps five bits and the display widens them again.
fn aim([r, g, b, _]: [u8; 4]) -> [f32; 3] {
    [r, g, b].map(|channel| f32::from(channel) * (248.0 / 255.0) + 3.5)
}

fn luma([r, g, b]: [f32; 3]) -> f32 {
    0.299 * r + 0.587 * g + 0.114 * b
}

/// The busiest window of the picture's block means, stretched to 16 levels. A small picture is taken at a finer scale.
pub fn shared_nest(picture: &Picture) -> [u8; NEST_VALUES] {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let step = (width / 70).min(height / 38).clamp(1, 4);
    let (across, down) = (width / step, height / step);
    let sum = |x: usize, y: usize| {
        (0..step * step)
            .map(|n| luma(aim(picture.pixels()[(y * step + n / step) * width + x * step + n % step])) as i32)
            .sum()
    };
    let means: Vec<i32> = (0..across * down).map(|n| sum(n % across, n / across)).collect();
    let window = |(x, y): (usize, usize)| -> [i32; NEST_VALUES] {
        std::array::from_fn(|n| means[(y + n / 70) % down * across + (x + n % 70) % across])
    };
    let corners = (0..=down.saturating_sub(38))
        .step_by(12)
        .flat_map(|y| (0..=across.saturating_sub(70)).step_by(16).map(move |x| (x, y)));
    let busyness =
        |corner: &_| window(*corner).windows(2).map(|pair| (pair[0] - pair[1]).unsigned_abs().isqrt()).sum::<u32>();
    let values = window(corners.max_by_key(busyness).unwrap_or_default());
    let (least, most) = values.iter().fold((i32::MAX, 0), |(least, most), value| (least.min(*value), most.max(*value)));
    values.map(|value| ((value - least) * 16 / (most - least + 1)) as u8 * 16)
}

impl Candidates {
    /// Matching pursuit, in which all the gains are fitted again after each new vector.
    fn search(&mut self, book: &Book, safe: &RangeInclusive<i16>, price: f32) {
        let mut rest: Samples = self.target.map(|sample| f32::from(sample) - f32::from(self.dc));
        let (mut vectors, mut units) = ([(0, 0); DEPTH], [[0.0; 16]; DEPTH]);
        // With a gain of zero, one vector gives the DC value alone.
        self.errors = [f32::INFINITY; DEPTH];
        self.errors[0] = dot(&rest, &rest);
        for count in 1..=DEPTH {
            // A vector cannot pay unless it removes this much error, and one seldom removes more than two thirds.
            if dot(&rest, &rest) < 1.1 * price * VECTOR_BITS {
                break;
            }
            vectors[count - 1].0 = book.nearest(&rest);
            units[count - 1] = book.unit(vectors[count - 1].0);
            for n in (0..count).rev().cycle().take(3 * count - 2) {
                let (unit, gain) = (&units[n], &mut vectors[n].1);
                let along = dot(&rest, unit) / dot(unit, unit).max(1e-6);
                let change = ((along + 0.5_f32.copysign(along)) as i16).clamp(-511 - *gain, 511 - *gain);
                *gain += change;
                rest.iter_mut().zip(unit).for_each(|(rest, unit)| *rest -= f32::from(change) * unit);
            }
            let (words, scales) = (&mut self.words[stored(count)], &mut self.scales[stored(count)]);
            book.store(&vectors[..count], words, scales);
            let samples = book.reconstruct(self.dc, words, scales);
            self.errors[count - 1] = self.error(&samples, safe);
        }
    }

    pub fn error(&self, samples: &[i16; 16], safe: &RangeInclusive<i16>) -> f32 {
        let (mut sum, mut least, mut most) = (0_i32, 0, 0);
        for (sample, target) in samples.iter().zip(self.target) {
            let miss = i32::from(sample.wrapping_sub(target.into()));
            (sum, least, most) = (sum.wrapping_add(miss * miss), least.min(*sample), most.max(*sample));
        }
        if safe.contains(&least) && safe.contains(&most) { sum as f32 } else { f32::INFINITY }
    }
}

impl Encoder {
    /// Sets a plane's targets, and its DC values in a closed loop.
    fn set_plane(&self, blocks: &mut [Candidates], across: usize, sample: impl Fn(usize, usize) -> f32) {
        for n in 0..blocks.len() {
            let target: [u8; 16] =
                std::array::from_fn(|at| (sample(n % across * 4 + at % 4, n / across * 4 + at / 4) + 0.5) as u8);
            let (predicted, step) = (i32::from(prediction(|n| blocks[n].dc, n, across)), 1 << self.shift);
            let miss = target.iter().map(|sample| i32::from(*sample)).sum::<i32>() - 16 * predicted;
            // Rounding leans towards the smaller step, which costs fewer bits.
            let dc = predicted + miss.signum() * ((miss.abs() + 7 * step) / (16 * step)) * step;
            (blocks[n].target, blocks[n].dc) = (target, (dc + step * (i32::from(dc < 0) - i32::from(dc > 255))) as u8);
        }
    }

    pub(super) fn analyse_tile(&self, tile: usize) -> Vec<Candidates> {
        let (geometry, stride) = (self.geometry, self.picture.width as usize);
        let ([width, height], rows) =
            ([geometry.width(), geometry.height()].map(|side| side as usize), geometry.sampling);
        let (left, top) =
            (tile % (stride / width) * width, self.picture.height as usize - (tile / (stride / width) + 1) * height);
        let pixel = |x: usize, y: usize| aim(self.picture.pixels()[(top + y) * stride + left + x]);
        let (mut blocks, planes) = (vec![Candidates::zeroed(); geometry.block_count()], geometry.planes());

        for (plane, channel, factor) in [(&planes[1], 2, 64.0 / 113.0), (&planes[2], 0, 64.0 / 90.0)] {
            self.set_plane(&mut blocks[plane.blocks.clone()], plane.across, |x, y| {
                let pixels = (0..2 * rows).map(|n| pixel(2 * x + n % 2, rows * y + n / 2));
                128.0 + factor * pixels.map(|rgb| rgb[channel] - luma(rgb)).sum::<f32>() / (2 * rows) as f32
            });
        }
        // Luma makes up for what chroma gets wrong, so chroma is coded first. The nest of HVQ 2.0 comes from luma,
        // though, so luma's DC values are fixed before that, from exact chroma.
        let set_luma = |blocks: &mut [Candidates], chroma: &[Vec<[i16; 16]>; 2]| {
            self.set_plane(&mut blocks[planes[0].blocks.clone()], planes[0].across, |x, y| {
                let (column, row) = (x / 2, y / rows);
                let [u, v] = [0, 1].map(|n| {
                    f32::from(chroma[n][row / 4 * geometry.across + column / 4][row % 4 * 4 + column % 4] - 128)
                });
                (pixel(x, y).iter().sum::<f32>() - ((113.0 - 22.0) * u + (90.0 - 46.0) * v) / 64.0) / 3.0
            });
        };
        let exact = |block: &Candidates| block.target.map(i16::from);
        let ideal = [1, 2].map(|n| blocks[planes[n].blocks.clone()].iter().map(exact).collect());
        set_luma(&mut blocks, &ideal);
        let fixed: Vec<_> = blocks.iter().map(|block| block.dc).collect();
        let own;
        let book = match &self.shared {
            Some((_, book)) => book,
            None => {
                let (mut nest, mut values) = (Nest::new(), Planes::default());
                values.resize(geometry);
                values.padded_dc[values.margin..][..fixed.len()].copy_from_slice(&fixed);
                // A window at the origin always fits.
                let _ = nest.fill_from_dc(&values, [0, 0], false);
                own = Book::hvq2(&nest);
                &own
            }
        };
        let chroma = [1, 2].map(|n| {
            let (blocks, price) = (&mut blocks[planes[n].blocks.clone()], self.price / modes::chroma_weight(geometry));
            blocks.iter_mut().for_each(|block| block.search(book, &SAFE[1], price));
            let chosen = modes::for_plane(blocks, geometry.across, &SAFE[1], price);
            let flat = modes::flat_samples(blocks, geometry.across, &chosen).into_iter().zip(chosen).zip(&*blocks);
            flat.map(|((flat, mode), block)| match usize::from(mode) {
                0 => flat,
                count @ ..=DEPTH => {
                    book.reconstruct(block.dc, &block.words[stored(count)], &block.scales[stored(count)])
                }
                _ => block.target.map(i16::from),
            })
            .collect()
        });
        set_luma(&mut blocks, &chroma);
        for (block, dc) in blocks[planes[0].blocks.clone()].iter_mut().zip(fixed) {
            block.dc = if self.shared.is_some() { block.dc } else { dc };
            block.search(book, &SAFE[0], self.price);
        }
        blocks
    }
}
