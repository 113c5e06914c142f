//! The patterns of a nest, laid out so that a search weighs four at once.

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::super::blocks::{Block, Vectors};
use super::super::nest::{Nest, PATTERNS};
use super::super::{hvq2, mps};

pub type Samples = [f32; 16];

pub fn dot(a: &Samples, b: &Samples) -> f32 {
    let (a, b): ([wide::f32x4; 4], [wide::f32x4; 4]) = (cast(*a), cast(*b));
    // The order of the sums is fixed, so that every platform chooses the same vectors.
    let [w, x, y, z] = ((a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])).to_array();
    (w + x) + (y + z)
}

pub struct Book {
    /// By the low 13 bits of a word.
    patterns: Box<[Block; PATTERNS]>,
    /// The scale shift of HVQ-MPS.
    scale_shift: Option<u8>,
    /// The words whose patterns are not all zero.
    words: Vec<u16>,
    /// Those patterns at one length, four to a group. Each vector has two samples of each of the four.
    groups: Vec<[i16x8; 8]>,
}

impl Book {
    pub fn mps(nest: &Nest, scale_shift: u8) -> Self {
        Self::new(mps::all_patterns(nest, false), Some(scale_shift))
    }

    pub fn hvq2(nest: &Nest) -> Self {
        let words: Vec<_> = (0..PATTERNS as u16).map(u16::to_be_bytes).collect();
        let mut patterns: Box<[Block; PATTERNS]> = bytemuck::zeroed_box();
        hvq2::Rule { nest, tall: false }.patterns(&words, &mut patterns[..]);
        Self::new(patterns, None)
    }

    fn new(patterns: Box<[Block; PATTERNS]>, scale_shift: Option<u8>) -> Self {
        let words: Vec<_> =
            (0..PATTERNS as u16).filter(|word| patterns[usize::from(*word)] != Block::default()).collect();
        let mut groups = vec![[[0_i16; 8]; 8]; words.len().div_ceil(4)];
        for (n, word) in words.iter().enumerate() {
            let pattern = cast::<_, [i16; 16]>(patterns[usize::from(*word)]).map(f32::from);
            let scale = 32000.0 / dot(&pattern, &pattern).sqrt();
            (0..16).for_each(|at| groups[n / 4][at / 2][n % 4 * 2 + at % 2] = (pattern[at] * scale) as i16);
        }
        Self { patterns, scale_shift, words, groups: groups.into_iter().map(cast).collect() }
    }

    /// What one step of a word's gain adds to a block.
    pub fn unit(&self, word: u16) -> Samples {
        let scale = 1.0 / self.scale_shift.map_or(1024.0, |shift| f32::from(4096_u16 >> shift));
        cast::<_, [i16; 16]>(self.patterns[usize::from(word)]).map(|sample| f32::from(sample) * scale)
    }

    /// The word whose pattern lies most nearly along `rest`, in either direction.
    pub fn nearest(&self, rest: &Samples) -> u16 {
        let pairs: [i32; 8] = cast(rest.map(|sample| (8.0 * sample.clamp(-511.0, 511.0)) as i16));
        let r: [i16x8; 8] = pairs.map(|pair| cast(i32x4::splat(pair)));
        let (high, one) = std::hint::black_box((i32x4::splat(!2047), i32x4::splat(1)));
        let (mut best, mut index) = (i32x4::ZERO, i32x4::ZERO);
        for g in &self.groups {
            let first = g[0].dot(r[0]) + g[1].dot(r[1]) + g[2].dot(r[2]) + g[3].dot(r[3]);
            let second = g[4].dot(r[4]) + g[5].dot(r[5]) + g[6].dot(r[6]) + g[7].dot(r[7]);
            // The group's number rides in the score's low bits.
            best = best.max((first + second).abs() & high | index);
            index += one;
        }
        let (score, lane) = best.to_array().into_iter().zip(0..).max().unwrap_or_default();
        self.words.get((score & 2047) as usize * 4 + lane).copied().unwrap_or(0)
    }

    /// The samples that the decoder makes of some stored vectors.
    pub fn reconstruct(&self, dc: u8, words: &[[u8; 2]], scales: &[u8]) -> [i16; 16] {
        static NO_NEST: std::sync::LazyLock<Nest> = std::sync::LazyLock::new(Nest::new);
        let patterns: Vec<_> =
            words.iter().map(|word| self.patterns[usize::from(u16::from_be_bytes(*word)) % PATTERNS]).collect();
        cast(match self.scale_shift {
            Some(scale_shift) => {
                mps::Rule { patterns: &self.patterns, scale_shift }.block(dc, words, &patterns, scales)
            }
            None => hvq2::Rule { nest: &NO_NEST, tall: false }.block(dc, words, &patterns, scales),
        })
    }

    /// Writes words with their gains as the format stores them.
    pub fn store(&self, vectors: &[(u16, i16)], words: &mut [[u8; 2]], scales: &mut [u8]) {
        let (mut vectors, mut level) = (vectors.to_vec(), 0);
        // In rising order, the scale symbols of HVQ-MPS are small and not negative.
        (1..vectors.len()).for_each(|end| {
            (0..end).rev().for_each(|n| {
                if vectors[n].1.abs() > vectors[n + 1].1.abs() {
                    vectors.swap(n, n + 1)
                }
            })
        });
        for (((word, gain), out), scale) in vectors.into_iter().zip(words).zip(scales) {
            let (top, symbol) = match self.scale_shift {
                Some(_) => (
                    gain.abs() & 3 | i16::from(gain < 0) << 2,
                    (gain.abs() >> 2) - std::mem::replace(&mut level, gain.abs() >> 2),
                ),
                None => (gain & 7, gain >> 3),
            };
            (*out, *scale) = ((word | (top as u16) << 13).to_be_bytes(), symbol as u8);
        }
    }
}
