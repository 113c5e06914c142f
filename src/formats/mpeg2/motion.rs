//! Motion-compensated prediction in frame pictures (7.6).

use wide::u8x16;

use super::frame::Frame;

/// One direction's prediction for a macroblock. Vectors are in half samples.
#[derive(Clone, Copy)]
pub enum Motion {
    Frame([i32; 2]),
    /// For the top field and the bottom field: whether it comes from a bottom field, and its vector in field lines.
    Fields([(bool, [i32; 2]); 2]),
}

/// The rounded mean of each pair of bytes.
#[inline(always)]
fn mean(a: u8x16, b: u8x16) -> u8x16 {
    (a | b) - ((a ^ b) >> 1u32)
}

/// Rows of a plane: where the first starts, and how far apart they are.
#[derive(Clone, Copy)]
struct Rows {
    start: usize,
    stride: usize,
}

/// Predicts `count` rows of `WIDTH` samples. With `BLEND`, the prediction is averaged with what is there.
#[inline(always)]
fn rows<const WIDTH: usize, const BLEND: bool>(
    out: &mut [u8],
    to: Rows,
    source: &[u8],
    from: usize,
    count: usize,
    half: [bool; 2],
) -> Option<()> {
    let load = |plane: &[u8], at: usize| Some(u8x16::from(*plane.get(at..)?.first_chunk::<16>()?));
    macro_rules! each {
        (|$at:ident| $predict:expr) => {
            for row in 0..count {
                let (at, $at) = (to.start + row * to.stride, from + row * to.stride);
                let samples = if BLEND { mean($predict, load(out, at)?) } else { $predict };
                out.get_mut(at..at + WIDTH)?.copy_from_slice(&samples.to_array()[..WIDTH]);
            }
        };
    }
    match half {
        [false, false] => each!(|at| load(source, at)?),
        [true, true] => each!(|at| {
            let (a, b) = (load(source, at)?, load(source, at + 1)?);
            let (c, d) = (load(source, at + to.stride)?, load(source, at + to.stride + 1)?);
            // Two rounds of means are one too high exactly when these low bits say so.
            let (upper, lower) = (mean(a, b), mean(c, d));
            mean(upper, lower) - (((a ^ b) | (c ^ d)) & (upper ^ lower) & u8x16::splat(1))
        }),
        [across, _] => each!(|at| mean(load(source, at)?, load(source, at + if across { 1 } else { to.stride })?)),
    }
    Some(())
}

impl Frame {
    /// Predicts the macroblock at `place` from `reference`. `None` if a vector points outside the picture.
    pub(super) fn predict<const BLEND: bool>(
        &mut self,
        reference: &Self,
        place: [usize; 2],
        motion: Motion,
    ) -> Option<()> {
        match motion {
            Motion::Frame(vector) => self.predict_part::<BLEND>(reference, place, vector, 0, [0, 0]),
            Motion::Fields(fields) => (0..2).try_for_each(|field| {
                self.predict_part::<BLEND>(reference, place, fields[field].1, 1, [field, fields[field].0.into()])
            }),
        }
    }

    /// With `interlace` 1, only every second line, starting at the first of `lines` here and the second in the reference.
    #[inline(never)]
    fn predict_part<const BLEND: bool>(
        &mut self,
        reference: &Self,
        place: [usize; 2],
        vector: [i32; 2],
        interlace: usize,
        lines: [usize; 2],
    ) -> Option<()> {
        for (n, (out, source)) in self.planes.iter_mut().zip(&reference.planes).enumerate() {
            let (side, [dx, dy]) = if n == 0 { (16, vector) } else { (8, vector.map(|part| part / 2)) };
            let ([width, height], count) = (self.coded.map(|length| length * side / 16), side >> interlace);
            let x = (place[0] * side)
                .checked_add_signed(dx as isize >> 1)
                .filter(|x| x + side + (dx & 1) as usize <= width)?;
            let y = (place[1] * count)
                .checked_add_signed(dy as isize >> 1)
                .filter(|y| y + count + (dy & 1) as usize <= height >> interlace)?;
            let to = Rows { start: (place[1] * side + lines[0]) * width + place[0] * side, stride: width << interlace };
            let (from, half) = (y * to.stride + lines[1] * width + x, [dx & 1 == 1, dy & 1 == 1]);
            if n == 0 {
                rows::<16, BLEND>(out, to, source, from, count, half)
            } else {
                rows::<8, BLEND>(out, to, source, from, count, half)
            }?;
        }
        Some(())
    }
}
