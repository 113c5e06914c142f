use bytemuck::cast;
use wide::{i16x8, u8x16, u16x8, u64x2};

use crate::bytes::Result;
use crate::media::Picture;

/// A decoded picture as Y, Cb and Cr planes, each a whole number of macroblocks.
pub struct Frame {
    pub(super) planes: [Vec<u8>; 3],
    /// The luma plane's width and height.
    pub(super) coded: [usize; 2],
    /// The part that is shown.
    size: [u32; 2],
}

/// After each plane, so that a load of 16 bytes may start at any sample.
const SLACK: usize = 32;

/// The first eight of sixteen bytes, widened.
#[inline(always)]
pub(super) fn widen(bytes: [u8; 8]) -> i16x8 {
    cast(cast::<_, u8x16>(u64x2::from([u64::from_le_bytes(bytes), 0])).interleave_low(u8x16::ZERO))
}

impl Frame {
    pub(super) fn new(size: [u32; 2], macroblocks: [usize; 2]) -> Self {
        let count = macroblocks[0] * macroblocks[1];
        Self {
            planes: [256, 64, 64].map(|samples| vec![0; samples * count + SLACK]),
            coded: macroblocks.map(|count| 16 * count),
            size,
        }
    }

    /// The number of bytes of [`to_planar`](Self::to_planar) for a picture of this size.
    pub fn planar_size([width, height]: [u32; 2]) -> u64 {
        u64::from(width * height + 2 * width.div_ceil(2) * height.div_ceil(2))
    }

    /// The shown part of the three planes, one after another.
    pub fn to_planar(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(Self::planar_size(self.size) as usize);
        for (plane, shrink) in self.planes.iter().zip([1, 2, 2]) {
            let [width, height] = self.size.map(|side| (side as usize).div_ceil(shrink));
            plane.chunks(self.coded[0] / shrink).take(height).for_each(|row| out.extend(&row[..width]));
        }
        out
    }

    /// The picture in colour, by limited-range BT.601, with each chroma sample repeated.
    pub fn to_picture(&self) -> Result<Picture> {
        let mut picture = Picture::blank(self.size[0], self.size[1])?;
        let [luma, cb, cr] = &self.planes;
        for (y, row) in picture.rgba.chunks_exact_mut(4 * self.size[0] as usize).enumerate() {
            let chroma = y / 2 * (self.coded[0] / 2);
            let mut samples = luma[y * self.coded[0]..]
                .as_chunks()
                .0
                .iter()
                .zip(cb[chroma..].as_chunks().0)
                .zip(cr[chroma..].as_chunks().0);
            let (whole, rest) = row.as_chunks_mut::<64>();
            whole.iter_mut().zip(&mut samples).for_each(|(out, ((luma, cb), cr))| *out = colour(*luma, *cb, *cr));
            if let (false, Some(((luma, cb), cr))) = (rest.is_empty(), samples.next()) {
                rest.copy_from_slice(&colour(*luma, *cb, *cr)[..rest.len()]);
            }
        }
        Ok(picture)
    }
}

/// Sixteen pixels. Samples are raised by 7 bits and multiplied by a quarter of each factor, so terms have 5 bits of fraction.
#[inline(always)]
fn colour(luma: [u8; 16], cb: [u8; 8], cr: [u8; 8]) -> [u8; 64] {
    let scaled = |samples: i16x8, zero: i16, factor: f32| {
        ((samples - zero) << 7u32).mul_scale_round(i16x8::splat((factor * 8192.0).round() as i16))
    };
    let [left, right] = cast::<_, [[u8; 8]; 2]>(luma).map(|half| scaled(widen(half), 16, 255.0 / 219.0) + 16);
    let (cb, cr) = (widen(cb), widen(cr));
    let channel = |term: i16x8| {
        u8x16::narrow_i16x8((left + term.interleave_low(term)) >> 5u32, (right + term.interleave_high(term)) >> 5u32)
    };
    let (r, b) = (channel(scaled(cr, 128, 1.596_027)), channel(scaled(cb, 128, 2.017_232)));
    let (g, a) = (channel(scaled(cb, 128, -0.391_762) + scaled(cr, 128, -0.812_968)), u8x16::splat(255));
    let pixels = |rg: u8x16, ba: u8x16| {
        [cast::<_, u16x8>(rg).interleave_low(cast(ba)), cast::<_, u16x8>(rg).interleave_high(cast(ba))]
    };
    cast([pixels(r.interleave_low(g), b.interleave_low(a)), pixels(r.interleave_high(g), b.interleave_high(a))])
}
