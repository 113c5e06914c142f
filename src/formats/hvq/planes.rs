//! Every block's mode and DC value (sections 5 and 6).

use std::ops::Range;

use wide::u8x16;

use super::geometry::Geometry;
use super::symbols::SLACK;

/// Modes and DC values for the three planes, joined. Both lists have a margin at each end,
/// so that a SIMD load of a block's neighbours needs no special case at an edge.
#[derive(Default)]
pub struct Planes {
    pub geometry: Geometry,
    pub margin: usize,
    pub padded_modes: Vec<u8>,
    pub padded_dc: Vec<u8>,
    /// The streams' values as they are read: see [`Planes::place`].
    pub symbols: Vec<u8>,
    /// For each 16 blocks, byte masks of those that have a neighbour to the left, right, top and bottom.
    pub neighbours: Vec<[[u8; 16]; 4]>,
}

impl Planes {
    pub fn resize(&mut self, geometry: Geometry) {
        if self.geometry == geometry {
            return;
        }
        let (count, margin) = (geometry.block_count(), 2 * geometry.across + 32);
        let mut neighbours = vec![[[0; 16]; 4]; count.div_ceil(16)];
        for plane in geometry.planes() {
            for (n, block) in plane.blocks.clone().enumerate() {
                let column = n % plane.across;
                let sides =
                    [column > 0, column + 1 < plane.across, n >= plane.across, block + plane.across < plane.blocks.end];
                for (masks, exists) in neighbours[block / 16].iter_mut().zip(sides) {
                    masks[block % 16] = if exists { 0xFF } else { 0 };
                }
            }
        }
        let padded = vec![0; count + 2 * margin];
        let symbols = vec![0; 2 * count + 6 * SLACK];
        *self = Self { geometry, margin, symbols, padded_modes: padded.clone(), padded_dc: padded, neighbours };
    }

    pub fn modes(&self) -> &[u8] {
        &self.padded_modes[self.margin..][..self.geometry.block_count()]
    }

    pub fn dc(&self) -> &[u8] {
        &self.padded_dc[self.margin..][..self.geometry.block_count()]
    }

    /// Where a plane's DC steps go in `symbols`, or its mode symbols. The chroma pairs' modes go in Cb's place.
    pub fn place(&self, plane: usize, modes: bool) -> Range<usize> {
        let blocks = self.geometry.planes()[plane].blocks.clone();
        let start = blocks.start + plane * SLACK + if modes { self.geometry.block_count() + 3 * SLACK } else { 0 };
        start..start + blocks.len()
    }

    /// Readies `symbols` for streams that skip over runs of zeros.
    pub fn clear_symbols(&mut self) {
        for (plane, modes) in [(0, false), (1, false), (2, false), (0, true), (1, true)] {
            let place = self.place(plane, modes);
            self.symbols[place].fill(0);
        }
    }

    /// Turns the symbols into modes and DC values.
    pub fn resolve(&mut self, dc_shift: u8) {
        let planes = self.geometry.planes();
        for (n, plane) in planes.into_iter().enumerate() {
            let (modes, steps) = (self.place(n.min(1), true).start, self.place(n, false));
            let out = self.margin + plane.blocks.start;
            // Sixteen at a time. Each plane overwrites the excess of the one before.
            let chunks = self.padded_modes[out..].as_chunks_mut::<16>().0.iter_mut();
            for (out, symbols) in chunks.zip(self.symbols[modes..].as_chunks().0).take(steps.len().div_ceil(16)) {
                let symbols = u8x16::from(*symbols);
                *out = [symbols, symbols & u8x16::splat(15), symbols >> 4][n].to_array();
            }
            let steps = &mut self.symbols[steps];
            if dc_shift > 0 {
                steps.iter_mut().for_each(|step| *step <<= dc_shift & 7);
            }
            add_predictions(steps, &mut self.padded_dc[out..][..steps.len()], plane.across);
        }
    }
}

#[inline(never)]
fn add_predictions(steps: &[u8], dc: &mut [u8], across: usize) {
    let (mut above, rest) = dc.split_at_mut(across);
    let mut left = 0u8;
    for (value, step) in above.iter_mut().zip(steps) {
        left = left.wrapping_add(*step);
        *value = left;
    }
    for (row, steps) in rest.chunks_exact_mut(across).zip(steps[across..].chunks_exact(across)) {
        let mut left = above[0];
        let mut next = |above: u8, step: u8| {
            left = predict(left, above).wrapping_add(step);
            left
        };
        let (fours, rest) = row.as_chunks_mut::<4>();
        for ((values, above), steps) in fours.iter_mut().zip(above.as_chunks::<4>().0).zip(steps.as_chunks::<4>().0) {
            (0..4).for_each(|n| values[n] = next(above[n], steps[n]));
        }
        for (n, value) in (across & !3..).zip(rest) {
            *value = next(above[n], steps[n]);
        }
        above = row;
    }
}

/// The prediction from two neighbours. At an edge, pass the one neighbour twice.
#[inline(always)]
pub fn predict(left: u8, above: u8) -> u8 {
    ((u32::from(left) + u32::from(above)) >> 1) as u8
}
