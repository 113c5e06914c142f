//! Block samples: flat blocks (section 8), and the walk over raw and vector blocks (9, 10).
//!
//! Modes are close to random, so nothing here branches on one block's mode. Every block is first drawn as a flat
//! one. The others are then listed by mode, and each list is drawn in a loop whose count of vectors never changes.

use std::ops::Range;

use bytemuck::cast;
use wide::{i16x8, u8x16, u32x4, u64x2};

use super::geometry::Plane;
use super::planes::Planes;
use super::symbols::SLACK;
use crate::bytes::{Error, Result, limits};

/// Sixteen samples: rows 0 and 1, then rows 2 and 3.
pub type Block = [i16x8; 2];

/// The mode of a block of 16 literal bytes. They take as much of the literal stream as eight vectors would.
pub const RAW: u8 = 8;

#[derive(Default)]
pub struct Blocks {
    /// The three planes' blocks, joined as in [`Planes`].
    pub samples: Vec<Block>,
    /// The three planes' literal streams, joined.
    words: Vec<[u8; 2]>,
    /// The pattern of each of those words. Those of a raw block's bytes go unused.
    patterns: Vec<Block>,
    /// The three planes' scale symbols, each followed by [`SLACK`].
    pub scales: Vec<u8>,
    listed: Vec<Listed>,
    /// For each mode, the last block of its list.
    heads: Vec<u32>,
}

/// Where a block's data starts, and the block before it in its mode's list.
#[derive(Clone, Copy, Default)]
struct Listed {
    /// The index in `words`, and in the high half that in `scales`.
    offsets: u64,
    next: u32,
}

/// What a block of each mode adds to [`Listed::offsets`].
static ADVANCES: [u64; 256] = {
    let (mut table, mut mode) = ([0; 256], 0);
    while mode < 256 {
        table[mode] = mode as u64 | if mode == RAW as usize { 0 } else { (mode as u64) << 32 };
        mode += 1;
    }
    table
};

/// A format's rule for vector blocks (section 10).
pub trait Vectors: Copy {
    /// Fills `out` with the words' patterns. Its length is that of `words`, rounded up to a multiple of 8.
    fn patterns(self, words: &[[u8; 2]], out: &mut [Block]);
    /// A block's samples from its DC value and its vectors.
    fn block(self, dc: u8, words: &[[u8; 2]], patterns: &[Block], scales: &[u8]) -> Block;
}

const END: u32 = u32::MAX;

impl Blocks {
    /// Interpolates the flat blocks, and sets every sample of the others to their DC value.
    pub fn draw_flat(&mut self, planes: &Planes) {
        self.samples.resize(16 * planes.neighbours.len(), Block::default());
        let groups = self.samples.as_chunks_mut::<16>().0;
        let [luma, chroma, _] = planes.geometry.planes();
        let (whole, part) = (luma.blocks.end / 16, luma.blocks.end % 16);
        draw_flat_groups(planes, 0, luma.across, &mut groups[..whole]);
        draw_flat_groups(planes, whole, chroma.across, &mut groups[whole..]);
        if part > 0 {
            // This group holds both the last luma blocks and the first chroma ones.
            let mut as_luma = [[Block::default(); 16]];
            draw_flat_groups(planes, whole, luma.across, &mut as_luma);
            groups[whole][..part].copy_from_slice(&as_luma[0][..part]);
        }
    }

    /// Lists the blocks by mode, given the offsets of the file's literal sections.
    /// Gives the place in `scales` that each plane's scale symbols must be read into.
    pub fn list(&mut self, planes: &Planes, file: &[u8], literals: [usize; 3]) -> Result<[Range<usize>; 3]> {
        self.listed.resize(planes.geometry.block_count(), Listed::default());
        self.heads.clear();
        self.heads.resize(256, END);
        self.words.clear();
        let (mut places, mut start) = ([0..0, 0..0, 0..0], 0);
        for (n, plane) in planes.geometry.planes().into_iter().enumerate() {
            let paired = n == 0 && planes.geometry.sampling == 2;
            let ends = self.list_plane(planes, plane, paired, (start as u64) << 32 | self.words.len() as u64);
            let (count, stream) = (
                ends as u32 as usize - self.words.len(),
                file.get(literals[n].saturating_add(4)..).unwrap_or_default(),
            );
            let Some(words) = stream.as_chunks().0.get(..count) else {
                let message =
                    format!("a literal stream needs {} bytes, but the file has {} more", 2 * count, stream.len());
                return Err(Error::damaged(literals[n], message));
            };
            limits::IN_MEMORY.check(u64::from(ends as u32) * size_of::<Block>() as u64)?;
            self.words.extend_from_slice(words);
            places[n] = start..(ends >> 32) as usize;
            start = places[n].end + SLACK;
        }
        if self.scales.len() < start {
            self.scales.resize(start, 0);
        }
        Ok(places)
    }

    /// Goes through a plane's blocks in macroblock order (section 9): with `paired` rows, two from each in turn.
    #[inline(never)]
    fn list_plane(&mut self, planes: &Planes, plane: Plane, paired: bool, mut offsets: u64) -> u64 {
        let Some(heads) = self.heads.first_chunk_mut::<256>() else { return offsets };
        let (listed, modes) = (&mut self.listed[plane.blocks.clone()], &planes.modes()[plane.blocks.clone()]);
        let mut add = |listed: &mut Listed, block: usize, mode: u8| {
            *listed = Listed { offsets, next: std::mem::replace(&mut heads[usize::from(mode)], block as u32) };
            offsets += ADVANCES[usize::from(mode)];
        };
        // Four modes are loaded before the stores that depend on them, for the reason given in `symbols.rs`.
        let (mut block, across) = (plane.blocks.start, plane.across);
        if paired {
            for (listed, modes) in listed.chunks_exact_mut(2 * across).zip(modes.chunks_exact(2 * across)) {
                let ((upper, lower), (above, below)) = (listed.split_at_mut(across), modes.split_at(across));
                let listed = upper.as_chunks_mut::<2>().0.iter_mut().zip(lower.as_chunks_mut::<2>().0);
                for ((upper, lower), (&[a, b], &[c, d])) in
                    listed.zip(above.as_chunks().0.iter().zip(below.as_chunks().0))
                {
                    add(&mut upper[0], block, a);
                    add(&mut upper[1], block + 1, b);
                    add(&mut lower[0], block + across, c);
                    add(&mut lower[1], block + across + 1, d);
                    block += 2;
                }
                block += across;
            }
        } else {
            let ((fours, rest), (modes, last)) = (listed.as_chunks_mut::<4>(), modes.as_chunks::<4>());
            for (listed, &modes) in fours.iter_mut().zip(modes) {
                (0..4).for_each(|n| add(&mut listed[n], block + n, modes[n]));
                block += 4;
            }
            rest.iter_mut().zip(last).zip(block..).for_each(|((listed, mode), block)| add(listed, block, *mode));
        }
        offsets
    }

    /// Draws the listed blocks.
    #[inline(always)]
    pub fn draw_coded(&mut self, planes: &Planes, vectors: impl Vectors) {
        let count = self.words.len().next_multiple_of(8);
        if self.patterns.len() < count {
            self.patterns.resize(count, Block::default());
        }
        vectors.patterns(&self.words, &mut self.patterns[..count]);
        for mode in 1..=planes.modes().iter().fold(0, |most, mode| most.max(*mode)) {
            // The commonest counts get loops of their own, unrolled.
            match mode {
                1 => self.draw_list::<1>(mode, planes.dc(), vectors),
                2 => self.draw_list::<2>(mode, planes.dc(), vectors),
                3 => self.draw_list::<3>(mode, planes.dc(), vectors),
                RAW => self.draw_list::<RAW>(mode, planes.dc(), vectors),
                _ => self.draw_list::<0>(mode, planes.dc(), vectors),
            };
        }
    }

    /// `MODE` is the mode, or 0 for any. [`Blocks::list`] has checked every range, so this never gives up early.
    #[inline(never)]
    fn draw_list<const MODE: u8>(&mut self, mode: u8, dc: &[u8], vectors: impl Vectors) -> Option<()> {
        let count = usize::from(if MODE == 0 { mode } else { MODE });
        let (listed, samples) = (self.listed.get(..dc.len())?, self.samples.get_mut(..dc.len())?);
        let (words, patterns, scales) = (&self.words[..], self.patterns.get(..self.words.len())?, &self.scales[..]);
        let mut block = *self.heads.get(count)? as usize;
        while let Some(&Listed { offsets, next }) = listed.get(block) {
            // No offset has its top bit set. Saying so spares a test for overflow.
            let [word, scale] = [offsets, offsets >> 32].map(|offset| offset as usize & 0x7FFF_FFFF);
            let (words, patterns) = (words.get(word..word + count)?, patterns.get(word..word + count)?);
            samples[block] = match MODE {
                RAW => raw_block(*words.as_flattened().first_chunk()?),
                _ => vectors.block(dc[block], words, patterns, scales.get(scale..scale + count)?),
            };
            block = next as usize;
        }
        Some(())
    }
}

/// Draws groups of 16 blocks from group `first` on, in a plane that is `across` blocks wide.
#[inline(never)]
fn draw_flat_groups(planes: &Planes, first: usize, across: usize, groups: &mut [[Block; 16]]) {
    let (start, count) = (planes.margin + 16 * first, groups.len());
    let from = |at: usize| [groups_from(&planes.padded_modes, at, count), groups_from(&planes.padded_dc, at, count)];
    let (own, sides) = (from(start), [from(start - 1), from(start + 1), from(start - across), from(start + across)]);
    for (n, (out, exist)) in groups.iter_mut().zip(&planes.neighbours[first..]).enumerate() {
        let (mode, dc) = (u8x16::from(own[0][n]), u8x16::from(own[1][n]));
        let side = |s: usize| neighbour(mode, dc, [sides[s][0][n], sides[s][1][n], exist[s]]);
        let (l, r, u, d) = (side(0), side(1), side(2), side(3));
        let [low, high] = out.as_chunks_mut::<8>().0 else { return };
        let (first, second) = (|bytes: u8x16| raw_block(bytes.into())[0], |bytes: u8x16| raw_block(bytes.into())[1]);
        interpolate(first(dc), [first(l), first(r), first(u), first(d)], low);
        interpolate(second(dc), [second(l), second(r), second(u), second(d)], high);
    }
}

#[inline(always)]
fn groups_from(list: &[u8], at: usize, count: usize) -> &[[u8; 16]] {
    &list[at..].as_chunks().0[..count]
}

/// The neighbours' DC values where they count, and otherwise the blocks' own.
#[inline(always)]
fn neighbour(mode: u8x16, dc: u8x16, [its_mode, its_dc, exists]: [[u8; 16]; 3]) -> u8x16 {
    let both_flat = (mode | u8x16::from(its_mode)).simd_eq(u8x16::ZERO);
    (both_flat & u8x16::from(exists)).select(u8x16::from(its_dc), dc)
}

#[inline(always)]
pub fn raw_block(bytes: [u8; 16]) -> Block {
    cast([u8x16::from(bytes).interleave_low(u8x16::ZERO), u8x16::from(bytes).interleave_high(u8x16::ZERO)])
}

/// Eight flat blocks at once, from their DC values and their neighbours': left, right, up and down.
/// A neighbour that does not count is given as the block's own value.
#[inline(always)]
pub fn interpolate(own: i16x8, [l, r, u, d]: [i16x8; 4], out: &mut [Block; 8]) {
    let (l, r, u, d) = (l - own, r - own, u - own, d - own);
    let base: i16x8 = (own << 3u32) + 4;
    // Two blocks' four terms to a vector.
    let gather = |[a, b, c, d]: [i16x8; 4]| {
        let pairs: [u32x4; 4] =
            cast([a.interleave_low(b), c.interleave_low(d), a.interleave_high(b), c.interleave_high(d)]);
        [
            pairs[0].interleave_low(pairs[1]),
            pairs[0].interleave_high(pairs[1]),
            pairs[2].interleave_low(pairs[3]),
            pairs[2].interleave_high(pairs[3]),
        ]
    };
    let columns = gather([base + l + l - r, base - r, base - l, base + r + r - l]);
    let rows = gather([u + u - d, -d, -u, d + d - u]);
    let block = |columns: u64x2, rows: i16x8| -> Block {
        let (columns, rows): (i16x8, u32x4) = (cast(columns), cast(rows));
        let (top, bottom): (i16x8, i16x8) = (cast(rows.interleave_low(rows)), cast(rows.interleave_high(rows)));
        [(columns + top) >> 3u32, (columns + bottom) >> 3u32]
    };
    let mut pair = |n: usize| {
        let (columns, rows): (u64x2, i16x8) = (cast(columns[n]), cast(rows[n]));
        out[2 * n] = block(columns.interleave_low(columns), rows.interleave_low(rows));
        out[2 * n + 1] = block(columns.interleave_high(columns), rows.interleave_high(rows));
    };
    unrolled!(pair for 0 1 2 3);
}
