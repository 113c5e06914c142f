//! One block: its coefficients (7.2), their inverse quantisation (7.4) and the inverse transform (7.5).

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::bits::Bits;
use super::tables::{Coefficients, END_OF_BLOCK, ESCAPE, SCANS};

/// For each place in a scan: where its coefficient goes, and its weight.
pub struct Scan([(u8, u8); 64]);

impl Scan {
    /// Coefficients are stored by column, which saves the transform one of its two transpositions.
    pub fn new(alternate: bool, matrix: &[u8; 64]) -> Self {
        Self(
            SCANS[usize::from(alternate)]
                .map(|position| (position >> 3 | (position & 7) << 3, matrix[usize::from(position)])),
        )
    }
}

/// Reads a block's coefficients after `dc`, which only an intra block has, and gives its rows of samples.
#[inline(always)]
pub fn read(bits: &mut Bits, codes: &Coefficients, scan: &Scan, scale: i32, dc: Option<i32>) -> Option<[i16x8; 8]> {
    let mut block = [i16x8::ZERO; 8];
    let coefficients: &mut [i16; 64] = bytemuck::cast_mut(&mut block);
    let (mut next, mut parity, rounding) = (usize::from(dc.is_some()), dc.unwrap_or(0), i32::from(dc.is_none()));
    coefficients[0] = parity as i16;
    // The first coefficient of another block cannot be the end, so it has a shorter code for a level of 1.
    let mut code = if dc.is_none() && bits.peek(1) == 1 { bits.take(1) } else { codes.read(bits)? };
    while code != END_OF_BLOCK {
        let (run, level, sign) = if code == ESCAPE {
            let (run, level) = (bits.take(6), (bits.take(12) as i32) << 20 >> 20);
            (run, level.abs(), level >> 31)
        } else {
            (code >> 8, (code & 0xFF) as i32, -(bits.take(1) as i32))
        };
        next += run as usize;
        let &(place, weight) = scan.0.get(next)?;
        let value = (((2 * level + rounding) * i32::from(weight) * scale) >> 5).min(2047 - sign);
        coefficients[usize::from(place & 63)] = ((value ^ sign) - sign) as i16;
        (next, parity, code) = (next + 1, parity ^ value, codes.read(bits)?);
    }
    // Mismatch control.
    coefficients[63] ^= (!parity & 1) as i16;
    Some(transform::<20>(i16x8::transpose(transform::<11>(block))))
}

/// The one-dimensional inverse DCT down each of eight columns, divided by `2^SHIFT`.
#[inline(always)]
fn transform<const SHIFT: u32>(rows: [i16x8; 8]) -> [i16x8; 8] {
    // cos(n π / 16) √2, in 14 bits.
    const C: [i16; 8] = [0, 22725, 21407, 19266, 16383, 12873, 8867, 4520];
    let half = |interleave: fn(i16x8, i16x8) -> i16x8| {
        let pair = |a: usize, b: usize| interleave(rows[a], rows[b]);
        let (p04, p26, p13, p57) = (pair(0, 4), pair(2, 6), pair(1, 3), pair(5, 7));
        let mix = |pair: i16x8, a: i16, b: i16| pair.dot(i16x8::from([a, b, a, b, a, b, a, b]));
        let round = i32x4::splat(1 << (SHIFT - 1));
        let (sum, difference) = (mix(p04, C[4], C[4]) + round, mix(p04, C[4], -C[4]) + round);
        let (outer, inner) = (mix(p26, C[2], C[6]), mix(p26, C[6], -C[2]));
        let even = [sum + outer, difference + inner, difference - inner, sum - outer];
        let odd = [
            mix(p13, C[1], C[3]) + mix(p57, C[5], C[7]),
            mix(p13, C[3], -C[7]) + mix(p57, -C[1], -C[5]),
            mix(p13, C[5], -C[1]) + mix(p57, C[7], C[3]),
            mix(p13, C[7], -C[5]) + mix(p57, C[3], -C[1]),
        ];
        let (plus, minus) = (|n: usize| (even[n] + odd[n]) >> SHIFT, |n: usize| (even[n] - odd[n]) >> SHIFT);
        [plus(0), plus(1), plus(2), plus(3), minus(3), minus(2), minus(1), minus(0)]
    };
    let (low, high) = (half(i16x8::interleave_low), half(i16x8::interleave_high));
    let row = |n: usize| i16x8::from_i32x8_saturate(cast([low[n], high[n]]));
    [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)]
}
