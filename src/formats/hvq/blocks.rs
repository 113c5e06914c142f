//! Block samples: flat blocks (section 8), and the walk over raw and vector blocks (9, 10).
//!
//! Modes are close to random, so nothing here branches on them but for the rare raw block. Every block is first
//! drawn as a flat one, and each plane's vectors then run as one list, whatever blocks they belong to.

use bytemuck::cast;
use wide::{i16x8, u8x16, u32x4, u64x2};

use super::planes::Planes;
use crate::bytes::{Error, Result};

/// Sixteen samples: rows 0 and 1, then rows 2 and 3.
pub type Block = [i16x8; 2];

/// The mode of a block of 16 literal bytes. They take as much of the literal stream as eight vectors would.
pub const RAW: u8 = 8;

#[derive(Default)]
pub struct Blocks {
    /// The three planes' blocks, joined as in [`Planes`].
    pub samples: Vec<Block>,
    /// For each vector of a plane, its block's number in that plane.
    owners: Vec<u16>,
    scales: Vec<u8>,
    /// For each raw block of a plane, how many vectors come before it, and its number.
    raws: Vec<(usize, u16)>,
}

/// A run of whole blocks' vectors, and the plane that they add to.
pub struct Vectors<'a> {
    pub words: &'a [[u8; 2]],
    pub scales: &'a [u8],
    pub owners: &'a [u16],
    pub dc: &'a [u8],
    pub samples: &'a mut [Block],
}

impl Blocks {
    /// Interpolates the flat blocks, and sets every sample of the others to their DC value.
    pub fn draw_flat(&mut self, planes: &Planes) {
        self.samples.resize(16 * planes.neighbours.len(), Block::default());
        let groups = self.samples.as_chunks_mut::<16>().0;
        let load = |list: &[u8], at: usize| u8x16::from(<[u8; 16]>::try_from(&list[at..at + 16]).unwrap_or_default());
        let [luma, chroma, _] = planes.geometry.planes();
        let draw = |group: usize, across: usize, out: &mut [Block; 16]| {
            let at = planes.margin + 16 * group;
            let is_flat = |at| load(&planes.padded_modes, at).simd_eq(u8x16::ZERO);
            let (own, flat) = (load(&planes.padded_dc, at), is_flat(at));
            let side = |n: usize, at| {
                let counts = flat & is_flat(at) & u8x16::from(planes.neighbours[group][n]);
                counts.select(load(&planes.padded_dc, at), own)
            };
            let [l, r, u, d] = [side(0, at - 1), side(1, at + 1), side(2, at - across), side(3, at + across)];
            let [low, high] = out.as_chunks_mut::<8>().0 else { return };
            let (first, second) = (i16x8::from_u8x16_low, i16x8::from_u8x16_high);
            interpolate(first(own), [first(l), first(r), first(u), first(d)], low);
            interpolate(second(own), [second(l), second(r), second(u), second(d)], high);
        };
        let (whole, part) = (luma.blocks.end / 16, luma.blocks.end % 16);
        for (group, out) in groups.iter_mut().enumerate() {
            draw(group, if group < whole { luma.across } else { chroma.across }, out);
        }
        if part > 0 {
            // This group holds both the last luma blocks and the first chroma ones.
            let mut as_luma = [Block::default(); 16];
            draw(whole, luma.across, &mut as_luma);
            groups[whole][..part].copy_from_slice(&as_luma[..part]);
        }
    }

    /// Draws one plane's raw and vector blocks. Its literal stream is the section of `file` at `literals`.
    #[inline(always)]
    pub fn draw_coded(
        &mut self,
        planes: &Planes,
        plane: usize,
        (file, literals): (&[u8], usize),
        read_scales: impl FnOnce(&mut [u8]) -> Result<()>,
        add: impl Fn(Vectors),
    ) -> Result<()> {
        let blocks = planes.geometry.planes()[plane].blocks.clone();
        let (modes, dc) = (&planes.modes()[blocks.clone()], &planes.dc()[blocks.clone()]);
        let word_count = modes.iter().map(|mode| u32::from(*mode)).sum::<u32>() as usize;
        let stream = file.get(literals.saturating_add(4)..).unwrap_or_default();
        let mut words = stream.as_chunks().0.get(..word_count).ok_or_else(|| {
            let (needed, found) = (2 * word_count, stream.len());
            Error::damaged(literals, format!("a literal stream needs {needed} bytes, but the file has {found} more"))
        })?;

        let vector_count = self.list_vectors(modes, &planes.order[blocks.clone()], word_count);
        read_scales(&mut self.scales[..vector_count])?;

        let samples = &mut self.samples[blocks];
        let mut start = 0;
        for n in 0..=self.raws.len() {
            let raw = self.raws.get(n);
            let end = raw.map_or(vector_count, |raw| raw.0);
            let (run, rest) = words.split_at(end - start);
            add(Vectors {
                words: run,
                scales: &self.scales[start..end],
                owners: &self.owners[start..end],
                dc,
                samples,
            });
            if let (Some((_, block)), Some((bytes, rest))) = (raw, rest.split_first_chunk::<8>()) {
                samples[usize::from(*block)] = raw_block(cast(*bytes));
                (words, start) = (rest, end);
            }
        }
        Ok(())
    }

    /// Fills `owners` and `raws`, and gives the number of vectors.
    fn list_vectors(&mut self, modes: &[u8], order: &[u16], most: usize) -> usize {
        if self.owners.len() < most + 8 {
            self.owners.resize(most + 8, 0);
            self.scales.resize(most + 8, 0);
        }
        self.raws.clear();
        let (owners, mut count) = (&mut self.owners[..], 0);
        for &block in order {
            let mode = modes[usize::from(block)];
            owners[count..count + 8].copy_from_slice(&[block; 8]);
            if mode >= RAW {
                if mode == RAW {
                    self.raws.push((count, block));
                    continue;
                }
                owners[count..][..usize::from(mode)].fill(block);
            }
            count += usize::from(mode);
        }
        count
    }
}

#[inline(always)]
pub fn raw_block(bytes: [u8; 16]) -> Block {
    [i16x8::from_u8x16_low(bytes.into()), i16x8::from_u8x16_high(bytes.into())]
}

/// Eight flat blocks at once, from their DC values and their neighbours': left, right, up and down.
/// A neighbour that does not count is given as the block's own value.
#[inline(always)]
pub fn interpolate(own: i16x8, [l, r, u, d]: [i16x8; 4], out: &mut [Block; 8]) {
    let (l, r, u, d) = (l - own, r - own, u - own, d - own);
    let base: i16x8 = (own << 3u32) + 4;
    let terms = [base + l + l - r, base - r, base - l, base + r + r - l, u + u - d, -d, -u, d + d - u];
    for (out, terms) in out.iter_mut().zip(i16x8::transpose(terms)) {
        let columns: i16x8 = cast(cast::<_, u64x2>(terms).interleave_low(cast(terms)));
        let rows: u32x4 = cast(terms.interleave_high(terms));
        let (top, bottom): (i16x8, i16x8) = (cast(rows.interleave_low(rows)), cast(rows.interleave_high(rows)));
        *out = [(columns + top) >> 3, (columns + bottom) >> 3];
    }
}
