//! HVQ-MPS 1.1: one header file holds the trees and the nest for many pictures.

use bytemuck::cast;
use wide::{i16x8, i32x4, u32x4};

use super::bits::Streams;
use super::blocks::{Block, Vectors};
use super::nest::{Address, NEST_VALUES, Nest, PATTERNS};
use super::symbols::{self, Lane, LargeTree, WideTree};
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
// The first section of each kind after the modes.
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
    patterns: Box<[Block; PATTERNS]>,
}

impl MpsCodebook {
    /// Reads a header file.
    pub fn new(file: &[u8]) -> Result<Self> {
        let header = MpsHeader::read(&mut Cursor::new(file))?;
        let mut streams = Streams::default();
        streams.load(file);
        let read_tree = |n: usize, escapes| {
            let (mut tree, mut bits) = (LargeTree::new(escapes), streams.section(file, header.trees[n])?);
            tree.read(&mut bits).map(|()| (tree, bits))
        };
        let wide = |n, escapes| read_tree(n, escapes).map(|(tree, _)| Box::new(WideTree::new(tree)));
        let (modes, steps, scales) = (wide(0, false)?, wide(1, true)?, wide(2, false)?);

        let (nest_tree, mut bits) = read_tree(3, false)?;
        let (mut values, mut level) = ([0; NEST_VALUES], 0u8);
        for value in &mut values {
            level = level.wrapping_add(nest_tree.symbol(&mut bits)? << 4);
            *value = level;
        }
        let patterns = all_patterns(&Nest::stored(&values, header.tall), header.tall);
        Ok(Self { header, modes, steps, scales, patterns })
    }
}

/// Every pattern, by the low 13 bits of its word (section 10).
pub(super) fn all_patterns(nest: &Nest, tall: bool) -> Box<[Block; PATTERNS]> {
    let address = |word: usize| {
        let (x, y, skip_x, skip_y) = (word & 63, word >> 6 & 31, word >> 11 & 1, word >> 12);
        if tall { Address { x: y, y: x, skip_x: skip_y, skip_y: skip_x } } else { Address { x, y, skip_x, skip_y } }
    };
    let mut patterns: Box<[Block]> = bytemuck::zeroed_slice_box(PATTERNS);
    nest.patterns((0..PATTERNS).map(address), &mut patterns);
    patterns.try_into().unwrap_or_else(|_| unreachable!("the slice has that length"))
}

/// Vectors add up in 32 bits, and are rounded once for the block (section 10).
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub patterns: &'a [Block; PATTERNS],
    pub scale_shift: u8,
}

impl Rule<'_> {
    /// The sums of the patterns, each times 16 bits of its gain: even columns apart from odd ones.
    /// Gains are scaled so that a sample is its sum's high half. Also says whether any gain has more than 16 bits.
    #[inline(always)]
    fn sums(
        self,
        start: i32,
        words: &[[u8; 2]],
        patterns: &[Block],
        scales: &[u8],
        part: impl Fn(i32) -> i32,
    ) -> ([i32x4; 4], bool) {
        let (mut sums, mut level, mut excess, unit) = ([i32x4::splat(start); 4], 0, 0, 16 << (self.scale_shift & 15));
        for ((&[high, _], [top, bottom]), scale) in words.iter().zip(patterns).zip(scales) {
            level += 4 * i32::from(*scale as i8);
            let sign = i32::from(high as i8) >> 7;
            let gain = (level + i32::from(high >> 5 & 3)).wrapping_mul((unit ^ sign) - sign);
            excess |= gain.wrapping_add(0x8000);
            let odd = u32x4::splat((part(gain) as u32) << 16);
            let (even, odd): (i16x8, i16x8) = (cast::<u32x4, _>(odd >> 16), cast(odd));
            sums = [
                sums[0] + top.dot(even),
                sums[1] + top.dot(odd),
                sums[2] + bottom.dot(even),
                sums[3] + bottom.dot(odd),
            ];
        }
        (sums, excess >> 16 != 0)
    }
}

impl Vectors for Rule<'_> {
    /// The table is too large for the nearest cache. In a loop this short, many of its loads wait together.
    #[inline(never)]
    fn patterns(self, words: &[[u8; 2]], out: &mut [Block]) {
        for (out, &[high, low]) in out.iter_mut().zip(words) {
            *out = self.patterns[usize::from(high & 31) << 8 | usize::from(low)];
        }
    }

    #[inline(always)]
    fn block(self, dc: u8, words: &[[u8; 2]], patterns: &[Block], scales: &[u8]) -> Block {
        let (mut sums, has_excess) = self.sums(i32::from(dc) << 16 | 0x8000, words, patterns, scales, |gain| gain);
        // Only a vector that moves a sample by thousands has any.
        if has_excess {
            std::hint::cold_path();
            let (high, _) = self.sums(0, words, patterns, scales, |gain| gain.wrapping_add(0x8000) >> 16);
            sums = [0, 1, 2, 3].map(|n| sums[n] + (high[n] << 16u32));
        }
        let join = |even, odd| -> i16x8 {
            let (even, odd): (u32x4, u32x4) = (cast::<i32x4, _>(even), cast::<i32x4, _>(odd));
            cast::<u32x4, _>(even >> 16 | odd & u32x4::splat(0xFFFF_0000))
        };
        [join(sums[0], sums[1]), join(sums[2], sums[3])]
    }
}

impl Decoder {
    /// Decodes the HVQ-MPS picture in `file`, with or without its tag. The canvas must have room for it.
    pub fn mps(&mut self, codebook: &MpsCodebook, file: &[u8], canvas: Canvas) -> Result<()> {
        let Self { streams, planes, blocks, .. } = self;
        let geometry = codebook.header.geometry;
        let MpsSections(sections) = MpsSections::read(&mut Cursor::new(file))?;
        streams.load(file);
        let bits = streams.sections::<LITERALS>(file, &sections)?;

        planes.resize(geometry);
        let places: [_; SCALES] =
            std::array::from_fn(|n| if n < STEPS { planes.place(n, true) } else { planes.place(n - STEPS, false) });
        let tree = |n| if n < STEPS { &*codebook.modes } else { &*codebook.steps };
        symbols::read_all::<_, SCALES>(
            |n| Lane::new(tree(n), bits[n], bits[n], places[n].clone()),
            &mut planes.symbols,
        )?;
        planes.resolve(codebook.header.dc_shift);

        let places = blocks.list(planes, file, [0, 1, 2].map(|n| sections[LITERALS + n]))?;
        let lane = |n: usize| Lane::new(&*codebook.scales, bits[SCALES + n], bits[SCALES + n], places[n].clone());
        symbols::read_all::<_, 3>(lane, &mut blocks.scales)?;
        blocks.draw_flat(planes);
        blocks.draw_coded(planes, Rule { patterns: &codebook.patterns, scale_shift: codebook.header.scale_shift });
        colour::paint(geometry, &blocks.samples, canvas);
        Ok(())
    }
}
