//! Samples to pixels (section 11). Wrapping 16-bit lanes compute the games' formulas exactly.

use bytemuck::cast;
use wide::{i16x8, u8x16, u16x8, u32x4, u64x2};

use super::blocks::Block;
use super::geometry::Geometry;
use crate::media::Canvas;

/// What chroma adds to luma for red, green and blue.
type Terms = [i16x8; 3];

/// The colour terms of eight chroma samples, each doubled across: for the left luma block, and for the right.
#[inline(always)]
fn terms(cb: i16x8, cr: i16x8) -> [Terms; 2] {
    let halves_together = |samples| -> i16x8 { cast(cast::<_, u32x4>(samples).shuffle_consts::<0, 2, 1, 3>()) };
    let (u, v) = (halves_together(cb) - 128, halves_together(cr) - 128);
    let term = |t: i16x8| -> i16x8 { ((t + 0x4020) >> 6u32) - 256 };
    let [r, g, b] = [term(v * 90), term(u * -22 + v * -46), term(u * 113)];
    [
        [r.interleave_low(r), g.interleave_low(g), b.interleave_low(b)],
        [r.interleave_high(r), g.interleave_high(g), b.interleave_high(b)],
    ]
}

/// Two rows of terms as four, for 4:2:0.
#[inline(always)]
fn doubled_down([r, g, b]: Terms) -> [Terms; 2] {
    let upper = |term| cast(cast::<_, u64x2>(term).interleave_low(cast(term)));
    let lower = |term| cast(cast::<_, u64x2>(term).interleave_high(cast(term)));
    [[upper(r), upper(g), upper(b)], [lower(r), lower(g), lower(b)]]
}

/// Writes one luma block's pixels as RGBA8, from `out[at]` on. An element of `out` is four pixels.
#[inline(always)]
fn paint_block(luma: &Block, [top, bottom]: [Terms; 2], out: &mut [[u8; 16]], at: usize, stride: usize) {
    let wrap10 = |samples: i16x8| -> i16x8 { (samples << 6) >> 6 };
    let (upper, lower) = (wrap10(luma[0]), wrap10(luma[1]));
    let channel = |c: usize| -> u8x16 {
        let clamped: u16x8 = cast(u8x16::narrow_i16x8(upper + top[c], lower + bottom[c]));
        // Keep five bits of each byte, and repeat the top three below them.
        cast(clamped & u16x8::splat(0xF8F8) | (clamped >> 5) & u16x8::splat(0x0707))
    };
    let (r, g, b, a) = (channel(0), channel(1), channel(2), u8x16::splat(0xFF));
    let (rg, ba): (u16x8, u16x8) = (cast(r.interleave_low(g)), cast(b.interleave_low(a)));
    out[at] = cast(rg.interleave_low(ba));
    out[at + stride] = cast(rg.interleave_high(ba));
    let (rg, ba): (u16x8, u16x8) = (cast(r.interleave_high(g)), cast(b.interleave_high(a)));
    out[at + 2 * stride] = cast(rg.interleave_low(ba));
    out[at + 3 * stride] = cast(rg.interleave_high(ba));
}

/// Writes a whole picture, opaque, at the canvas's corner.
pub fn paint(geometry: Geometry, samples: &[Block], canvas: Canvas) {
    let Geometry { across, sampling, .. } = geometry;
    let [luma, cb, cr] = geometry.planes().map(|plane| &samples[plane.blocks]);
    let (out, stride) = (canvas.rgba.as_chunks_mut().0, canvas.stride / 16);
    let luma_rows = luma.as_chunks::<2>().0.chunks_exact(sampling * across);
    for (row, ((luma, cb), cr)) in luma_rows.zip(cb.chunks_exact(across)).zip(cr.chunks_exact(across)).enumerate() {
        let start = row * 4 * sampling * stride;
        if sampling == 1 {
            for (x, ((luma, cb), cr)) in luma.iter().zip(cb).zip(cr).enumerate() {
                let (top, bottom) = (terms(cb[0], cr[0]), terms(cb[1], cr[1]));
                paint_block(&luma[0], [top[0], bottom[0]], out, start + 2 * x, stride);
                paint_block(&luma[1], [top[1], bottom[1]], out, start + 2 * x + 1, stride);
            }
        } else {
            for (half, luma) in luma.chunks_exact(across).enumerate().take(2) {
                for (x, ((luma, cb), cr)) in luma.iter().zip(cb).zip(cr).enumerate() {
                    let ([left, right], at) = (terms(cb[half], cr[half]), start + half * 4 * stride + 2 * x);
                    paint_block(&luma[0], doubled_down(left), out, at, stride);
                    paint_block(&luma[1], doubled_down(right), out, at + 1, stride);
                }
            }
        }
    }
}
