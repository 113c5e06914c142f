//! HVQ-MPS 1.1: one header file holds the trees and the nest for many pictures.

use bytemuck::cast;
use wide::{i16x8, i32x4, u32x4};

use super::bits::Streams;
use super::blocks::{Block, Vectors};
use super::huffman::{Tree, WideTree};
use super::nest::{Address, NEST_VALUES, Nest, PATTERNS};
use super::{Decoder, Geometry, TILE_TAG, colour};
use crate::bytes::{Cursor, Error, Result};
use crate::media::Canvas;

const TREE_NAMES: [&str; 4] = ["Mode tree", "DC tree", "Scale tree", "Nest tree and nest"];
const SECTION_NAMES: [&str; 11] = [
    "Luma modes",
    "Chroma modes",
    "Y steps",
    "Cb steps",
    "Cr steps",
    "Y scales",
    "Cb scales",
    "Cr scales",
    "Y literals",
    "Cb literals",
    "Cr literals",
];
// The first section of each kind.
const MODES: usize = 0;
const STEPS: usize = 2;
const SCALES: usize = 5;
const LITERALS: usize = 8;

/// The fixed part of an HVQ-MPS header file (section 4.2).
#[derive(Clone, Debug)]
pub struct MpsHeader {
    /// The size of every picture that uses this header.
    pub geometry: Geometry,
    dc_shift: u8,
    scale_shift: u8,
    tall: bool,
    trees: [usize; 4],
}

impl MpsHeader {
    /// Reads and checks a header.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.big_endian().signature(b"HVQ-MPS 1.1\0")?;
        cursor.skip(4).u32("File size (unused)")?;
        let (width, height) = (cursor.u16("Width")?, cursor.u16("Height")?);
        let (across, down) = (cursor.u8("Chroma sampling across")?, cursor.u8("Chroma sampling down")?);
        if across != 2 || !matches!(down, 1 | 2) {
            return Err(Error::damaged(0x18, format!("expected sampling 2×1 or 2×2, found {across}×{down}")));
        }
        let geometry = Geometry::new(width, height, down.into(), 0x14)?;
        let shifts = cursor.u8("Shifts")?;
        let (dc_shift, scale_shift) = (shifts >> 4, shifts & 15);
        cursor.means(format_args!("DC {dc_shift}, scale {scale_shift}"));
        if dc_shift > 7 || scale_shift > 11 {
            let found = format!("found {dc_shift} and {scale_shift}");
            return Err(Error::damaged(0x1A, format!("expected DC and scale shifts of at most 7 and 11, {found}")));
        }
        let tall = cursor.u8("Nest shape")? != 0;
        cursor.means(if tall { "tall" } else { "wide" });
        let mut trees = [0; 4];
        for (offset, name) in trees.iter_mut().zip(TREE_NAMES) {
            *offset = cursor.hex32(name)? as usize;
        }
        Ok(Self { geometry, dc_shift, scale_shift, tall, trees })
    }

    /// Each section's name and offset.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, usize)> {
        TREE_NAMES.into_iter().zip(self.trees)
    }
}

/// The section table of an HVQ-MPS picture (section 4.3), as offsets from the start of its file.
#[derive(Clone, Debug)]
pub struct MpsSections([usize; 11]);

impl MpsSections {
    /// Reads the table, after the tag if there is one.
    #[inline]
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        if cursor.bytes().starts_with(TILE_TAG) {
            cursor.signature(TILE_TAG)?;
        }
        let body = cursor.position();
        cursor.big_endian().u32("Size (unused)")?;
        let mut sections = [0; 11];
        for (offset, name) in sections.iter_mut().zip(SECTION_NAMES) {
            *offset = body.saturating_add(cursor.hex32(name)? as usize);
        }
        Ok(Self(sections))
    }

    /// Each section's name and offset.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, usize)> {
        SECTION_NAMES.into_iter().zip(self.0)
    }
}

/// A header file made ready for decoding: its trees as tables, and every pattern of its nest.
pub struct MpsCodebook {
    /// The fixed part.
    pub header: MpsHeader,
    modes: Box<WideTree>,
    steps: Box<WideTree>,
    scales: Box<WideTree>,
    patterns: Vec<Block>,
}

impl MpsCodebook {
    /// Reads a header file.
    pub fn new(file: &[u8]) -> Result<Self> {
        let header = MpsHeader::read(&mut Cursor::new(file))?;
        let mut streams = Streams::default();
        streams.load(file);
        let read_tree = |n: usize, escapes| {
            let (mut tree, mut bits) = (Tree::new(escapes), streams.section(file, header.trees[n])?);
            tree.read(&mut bits).map(|()| (tree, bits))
        };
        let wide = |n, escapes| read_tree(n, escapes).map(|(tree, _)| Box::new(WideTree::new(tree)));
        let (modes, steps, scales) = (wide(0, false)?, wide(1, true)?, wide(2, false)?);

        let (nest_tree, bits) = read_tree(3, false)?;
        let (mut values, mut level) = ([0; NEST_VALUES], 0u8);
        nest_tree.values(bits, &mut values)?;
        for value in &mut values {
            level = level.wrapping_add(*value << 4);
            *value = level;
        }
        let patterns = all_patterns(&Nest::stored(&values, header.tall), header.tall);
        Ok(Self { header, modes, steps, scales, patterns })
    }

    fn add_vectors(&self, run: Vectors) {
        let Some(patterns) = self.patterns.first_chunk::<PATTERNS>() else { return };
        let shift = self.header.scale_shift;
        let (mut sums, mut level, mut previous) = (Sums::default(), 0, usize::MAX);
        for ((word, scale), owner) in run.words.iter().zip(run.scales).zip(run.owners) {
            let (word, owner) = (i32::from(i16::from_be_bytes(*word)), usize::from(*owner));
            // All ones while the block goes on, so that a new block starts from zero with no branch.
            let keep = -i32::from(owner == previous);
            previous = owner;
            level = (level & keep) + 4 * i32::from(*scale as i8);
            let negate = word >> 15;
            let gain = ((level + (word >> 13 & 3)) ^ negate) - negate;
            sums.keep(keep);
            sums.add(patterns[word as usize % PATTERNS], gain, shift);
            run.samples[owner] = sums.samples(run.dc[owner]);
        }
    }
}

/// Every pattern, by the low 13 bits of its word (section 10).
pub(super) fn all_patterns(nest: &Nest, tall: bool) -> Vec<Block> {
    let pattern = |word: usize| {
        let (x, y, skip_x, skip_y) = (word & 63, word >> 6 & 31, word >> 11 & 1, word >> 12);
        let turned = Address { x: y, y: x, skip_x: skip_y, skip_y: skip_x };
        nest.pattern(if tall { turned } else { Address { x, y, skip_x, skip_y } })
    };
    (0..PATTERNS).map(pattern).collect()
}

/// A block's 32-bit sums, even columns apart from odd ones. They are scaled so that a sample is a sum's
/// high half: `wrap16(sum >> F)` is then free, and wrapping at 32 bits changes nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums([i32x4; 4]);

impl Sums {
    #[inline(always)]
    fn keep(&mut self, mask: i32) {
        self.0.iter_mut().for_each(|sum| *sum &= i32x4::splat(mask));
    }

    #[inline(always)]
    pub fn add(&mut self, [top, bottom]: Block, gain: i32, scale_shift: u8) {
        let products = |factor: i32| {
            let odd = u32x4::splat((factor as u32) << 16);
            let (even, odd): (i16x8, i16x8) = (cast::<u32x4, _>(odd >> 16), cast(odd));
            [top.dot(even), top.dot(odd), bottom.dot(even), bottom.dot(odd)]
        };
        let gain = gain << (4 + scale_shift);
        self.0.iter_mut().zip(products(gain)).for_each(|(sum, product)| *sum += product);
        // Only a vector that moves a sample by thousands has a high half.
        let high = gain.wrapping_add(0x8000) >> 16;
        if high != 0 {
            std::hint::cold_path();
            self.0.iter_mut().zip(products(high)).for_each(|(sum, product)| *sum += product << 16);
        }
    }

    #[inline(always)]
    pub fn samples(self, dc: u8) -> Block {
        let start = i32x4::splat(i32::from(dc) << 16 | 0x8000);
        let join = |even: i32x4, odd: i32x4| -> i16x8 {
            let (even, odd): (u32x4, u32x4) = (cast(even + start), cast(odd + start));
            cast::<u32x4, _>(even >> 16 | odd & u32x4::splat(0xFFFF_0000))
        };
        [join(self.0[0], self.0[1]), join(self.0[2], self.0[3])]
    }
}

impl Decoder {
    /// Decodes the HVQ-MPS picture in `file`, with or without its tag. The canvas must have room for it.
    pub fn mps(&mut self, codebook: &MpsCodebook, file: &[u8], canvas: Canvas) -> Result<()> {
        let Self { streams, planes, blocks, .. } = self;
        let geometry = codebook.header.geometry;
        let MpsSections(sections) = MpsSections::read(&mut Cursor::new(file))?;
        streams.load(file);
        let bits = |n: usize| streams.section(file, sections[n]);

        planes.resize(geometry);
        let (mode_symbols, step_symbols) = planes.symbols();
        for (n, plane) in geometry.planes().into_iter().enumerate() {
            if n < 2 {
                codebook.modes.values(bits(MODES + n)?, &mut mode_symbols[plane.blocks.clone()])?;
            }
            codebook.steps.values(bits(STEPS + n)?, &mut step_symbols[plane.blocks])?;
        }
        planes.resolve(codebook.header.dc_shift);

        blocks.draw_flat(planes);
        for n in 0..3 {
            let read_scales = |out: &mut [u8]| codebook.scales.values(bits(SCALES + n)?, out);
            blocks
                .draw_coded(planes, n, (file, sections[LITERALS + n]), read_scales, |run| codebook.add_vectors(run))?;
        }
        colour::paint(geometry, &blocks.samples, canvas);
        Ok(())
    }
}
