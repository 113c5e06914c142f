//! Samples to pixels (section 11). Wrapping 16-bit lanes compute the games' formulas exactly.

use bytemuck::cast;
use wide::{i8x16, i16x8, u8x16, u16x8, u32x4};

use super::blocks::Block;
use super::geometry::Geometry;
use crate::media::Canvas;

/// What chroma adds to luma for red, green and blue, less 128 so that a signed saturation clamps the sum.
type Terms = [i16x8; 3];

/// Four rows of the eight pixels above two luma blocks.
type Strip<'a> = [&'a mut [[[u8; 16]; 2]]; 4];

/// V8 builds a SIMD constant anew, in three instructions, wherever it is used. One that it must load costs one.
struct Constants {
    factors: [i16x8; 4],
    biases: [i16x8; 3],
    floor: i16x8,
    masks: [u16x8; 3],
}

const CONSTANTS: Constants = {
    const fn bias(factors: i16) -> i16x8 {
        i16x8::splat(0x4020_i16.wrapping_sub(factors.wrapping_mul(128)))
    }
    Constants {
        factors: [i16x8::splat(90), i16x8::splat(-22), i16x8::splat(-46), i16x8::splat(113)],
        biases: [bias(90), bias(-22 - 46), bias(113)],
        floor: i16x8::splat(256 + 128),
        masks: [u16x8::splat(0x8080), u16x8::splat(0xF8F8), u16x8::splat(0x0707)],
    }
};

impl Constants {
    /// The terms of two rows of chroma, the samples for the left luma block first.
    #[inline(always)]
    fn terms(&self, cb: i16x8, cr: i16x8) -> Terms {
        let regroup = |samples| -> i16x8 { cast(cast::<_, u32x4>(samples).shuffle_consts::<0, 2, 1, 3>()) };
        let (cb, cr, [r, g_cb, g_cr, b]) = (regroup(cb), regroup(cr), self.factors);
        let term = |product: i16x8, c: usize| ((product + self.biases[c]) >> 6u32) - self.floor;
        [term(cr * r, 0), term(cb * g_cb + cr * g_cr, 1), term(cb * b, 2)]
    }

    /// One luma block's four rows of RGBA8.
    #[inline(always)]
    fn pixels(&self, luma: &Block, top: Terms, bottom: Terms) -> [[u8; 16]; 4] {
        let wrap10 = |samples: i16x8| (samples << 6u32) >> 6u32;
        let (upper, lower, [sign, five, three]) = (wrap10(luma[0]), wrap10(luma[1]), self.masks);
        let channel = |c: usize| -> u8x16 {
            let clamped =
                cast::<_, u16x8>(i8x16::from_i16x16_saturate(cast([upper + top[c], lower + bottom[c]]))) ^ sign;
            // Keep five bits of each byte, and repeat the top three below them.
            cast(clamped & five | (clamped >> 5u32) & three)
        };
        let (r, g, b, a) = (channel(0), channel(1), channel(2), u8x16::splat(0xFF));
        let rows = |rg: u8x16, ba: u8x16| {
            let (rg, ba): (u16x8, u16x8) = (cast(rg), cast(ba));
            [rg.interleave_low(ba), rg.interleave_high(ba)]
        };
        cast([rows(r.interleave_low(g), b.interleave_low(a)), rows(r.interleave_high(g), b.interleave_high(a))])
    }

    /// One row of luma blocks. For 4:2:0, `half` says which two of the chroma blocks' rows lie under it.
    #[inline(never)]
    fn strip<const DOUBLED: bool>(
        &self,
        luma: &[[Block; 2]],
        [cb, cr]: [&[Block]; 2],
        half: usize,
        [a, b, c, d]: Strip,
    ) {
        let rows = a.iter_mut().zip(b).zip(c).zip(d);
        for (((luma, cb), cr), (((a, b), c), d)) in luma.iter().zip(cb).zip(cr).zip(rows) {
            let left = |[r, g, b]: Terms| [r.interleave_low(r), g.interleave_low(g), b.interleave_low(b)];
            let right = |[r, g, b]: Terms| [r.interleave_high(r), g.interleave_high(g), b.interleave_high(b)];
            let (top, bottom) = if DOUBLED {
                let [r, g, b] = self.terms(cb[half & 1], cr[half & 1]).map(cast::<_, u32x4>);
                let upper = |term: u32x4| cast(term.shuffle_consts::<0, 0, 2, 2>());
                let lower = |term: u32x4| cast(term.shuffle_consts::<1, 1, 3, 3>());
                ([upper(r), upper(g), upper(b)], [lower(r), lower(g), lower(b)])
            } else {
                (self.terms(cb[0], cr[0]), self.terms(cb[1], cr[1]))
            };
            [a[0], b[0], c[0], d[0]] = self.pixels(&luma[0], left(top), left(bottom));
            [a[1], b[1], c[1], d[1]] = self.pixels(&luma[1], right(top), right(bottom));
        }
    }
}

/// Writes a whole picture, opaque, at the canvas's corner.
pub fn paint(geometry: Geometry, samples: &[Block], canvas: Canvas) {
    let (Geometry { across, sampling, .. }, constants) = (geometry, std::hint::black_box(&CONSTANTS));
    let [luma, cb, cr] = geometry.planes().map(|plane| &samples[plane.blocks]);
    let mut rows = canvas.rgba.chunks_mut(canvas.stride).map(|row| row.as_chunks_mut::<16>().0.as_chunks_mut().0);
    for (y, luma) in luma.as_chunks::<2>().0.chunks_exact(across).enumerate() {
        let mut row = || rows.next().unwrap_or_default();
        let (start, strip) = ((y >> (sampling - 1)) * across, [row(), row(), row(), row()]);
        match sampling {
            1 => constants.strip::<false>(luma, [&cb[start..], &cr[start..]], 0, strip),
            _ => constants.strip::<true>(luma, [&cb[start..], &cr[start..]], y, strip),
        }
    }
}
