//! Every block's mode and DC value (sections 5 and 6).

use super::geometry::Geometry;

/// Modes and DC values for the three planes, joined. Both lists have a margin at each end,
/// so that a SIMD load of a block's neighbours needs no special case at an edge.
#[derive(Default)]
pub struct Planes {
    pub geometry: Geometry,
    pub margin: usize,
    pub padded_modes: Vec<u8>,
    pub padded_dc: Vec<u8>,
    /// See [`Geometry::coding_order`].
    pub order: Vec<u16>,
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
        let order = geometry.coding_order();
        *self = Self { geometry, margin, padded_modes: padded.clone(), padded_dc: padded, order, neighbours };
    }

    pub fn modes(&self) -> &[u8] {
        &self.padded_modes[self.margin..][..self.order.len()]
    }

    pub fn dc(&self) -> &[u8] {
        &self.padded_dc[self.margin..][..self.order.len()]
    }

    /// Where the readers put the mode symbols and the DC steps. A chroma pair's symbol goes in Cb's place.
    pub fn symbols(&mut self) -> (&mut [u8], &mut [u8]) {
        let blocks = self.margin..self.margin + self.order.len();
        (&mut self.padded_modes[blocks.clone()], &mut self.padded_dc[blocks])
    }

    /// Turns the symbols into modes and DC values.
    pub fn resolve(&mut self, dc_shift: u8) {
        let planes = self.geometry.planes();
        let (modes, dc) = self.symbols();
        let (cb, cr) = modes[planes[1].blocks.start..].split_at_mut(planes[1].blocks.len());
        for (cb, cr) in cb.iter_mut().zip(cr) {
            (*cb, *cr) = (*cb & 15, *cb >> 4);
        }
        if dc_shift > 0 {
            dc.iter_mut().for_each(|step| *step <<= dc_shift & 7);
        }
        for plane in planes {
            add_predictions(&mut dc[plane.blocks], plane.across);
        }
    }
}

fn add_predictions(steps: &mut [u8], across: usize) {
    let (mut above, rest) = steps.split_at_mut(across);
    let mut left = 0u8;
    for value in above.iter_mut() {
        left = left.wrapping_add(*value);
        *value = left;
    }
    for row in rest.chunks_exact_mut(across) {
        let mut left = above[0];
        for (value, above) in row.iter_mut().zip(above.iter()) {
            left = predict(left, *above).wrapping_add(*value);
            *value = left;
        }
        above = row;
    }
}

/// The prediction from two neighbours. At an edge, pass the one neighbour twice.
#[inline(always)]
pub fn predict(left: u8, above: u8) -> u8 {
    ((u32::from(left) + u32::from(above)) >> 1) as u8
}
