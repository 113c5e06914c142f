//! Chooses each block's mode by its squared error plus the price of its bits.

use std::ops::RangeInclusive;

use super::super::Geometry;
use super::super::blocks::{Block, RAW, interpolate};
use super::analysis::{Candidates, SAFE, VECTOR_BITS};

/// How much more an error in a chroma sample shows in RGB than one in luma.
pub fn chroma_weight(geometry: Geometry) -> f32 {
    0.9 * 2.0 * geometry.sampling as f32
}

/// What each block would look like if it were flat, beside neighbours with these modes.
pub fn flat_samples(blocks: &[Candidates], across: usize, modes: &[u8]) -> Vec<[i16; 16]> {
    let mut samples = vec![[Block::default(); 8]; blocks.len().div_ceil(8)];
    let mut column = 0;
    for (group, out) in samples.iter_mut().enumerate() {
        let mut values = [[0_i16; 8]; 5];
        for n in 8 * group..blocks.len().min(8 * group + 8) {
            let (left, right) = (if column > 0 { n - 1 } else { n }, if column + 1 < across { n + 1 } else { n });
            for (values, other) in values.iter_mut().zip([n, left, right, n.wrapping_sub(across), n + across]) {
                values[n % 8] = blocks[if modes.get(other) == Some(&0) { other } else { n }].dc.into();
            }
            column = if column + 1 == across { 0 } else { column + 1 };
        }
        let [own, sides @ ..] = values.map(Into::into);
        interpolate(own, sides, out);
    }
    bytemuck::cast_slice(&samples.as_flattened()[..blocks.len()]).to_vec()
}

pub fn for_plane(blocks: &[Candidates], across: usize, safe: &RangeInclusive<i16>, price: f32) -> Vec<u8> {
    let best_coded = |block: &Candidates| {
        let vectors = block
            .errors
            .iter()
            .zip(1..)
            .map(|(error, count)| (error + price * (1.5 + VECTOR_BITS * f32::from(count)), count));
        vectors.fold((price * 134.0, RAW), |best, other| if other.0 < best.0 { other } else { best })
    };
    let (coded, mut modes) = (blocks.iter().map(best_coded).collect::<Vec<_>>(), vec![0; blocks.len()]);
    // A flat block's look depends on which of its neighbours are flat. After two free rounds, a block changes only
    // to stop being an unsafe flat one, so the rounds end.
    for round in 0.. {
        let (flat, mut changed) = (flat_samples(blocks, across, &modes), false);
        for (((mode, block), flat), (cost, coded)) in modes.iter_mut().zip(blocks).zip(&flat).zip(&coded) {
            let error = block.error(flat, safe);
            let is_flat = if round < 2 { error <= *cost } else { *mode == 0 && error.is_finite() };
            changed |= is_flat != (*mode == 0);
            *mode = if is_flat { 0 } else { *coded };
        }
        if !changed {
            break;
        }
    }
    modes
}

/// The modes of the three planes, joined.
pub fn for_tile(blocks: &[Candidates], geometry: Geometry, price: f32) -> Vec<u8> {
    let planes = geometry.planes().into_iter().zip([0, 1, 1]);
    let prices = [price, price / chroma_weight(geometry)];
    planes.flat_map(|(plane, kind)| for_plane(&blocks[plane.blocks], plane.across, &SAFE[kind], prices[kind])).collect()
}
