//! HVQ 2.0: each picture has its own trees, and takes its nest from its own DC values.

use wide::i16x8;

use super::blocks::{Block, Vectors};
use super::huffman::Tree;
use super::nest::{Address, Nest};
use super::{Decoder, Geometry, colour};
use crate::bytes::{Cursor, Error, Result};
use crate::media::Canvas;

const SECTION_NAMES: [&str; 16] = [
    "Mode tree and luma modes",
    "Chroma modes",
    "Run tree and luma mode runs",
    "Chroma mode runs",
    "DC tree and Y steps",
    "Cb steps",
    "Cr steps",
    "Y DC runs",
    "Cb DC runs",
    "Cr DC runs",
    "Scale tree and Y scales",
    "Cb scales",
    "Cr scales",
    "Y literals",
    "Cb literals",
    "Cr literals",
];
// The first section of each kind.
const MODES: usize = 0;
const MODE_RUNS: usize = 2;
const STEPS: usize = 4;
const STEP_RUNS: usize = 7;
const SCALES: usize = 10;
const LITERALS: usize = 13;

/// The header of an HVQ 2.0 picture (section 4.1).
#[derive(Clone, Debug)]
pub struct Hvq2Header {
    /// The picture's size.
    pub geometry: Geometry,
    nest_origin: [usize; 2],
    tall: bool,
    dc_shift: u8,
    sections: [usize; 16],
}

impl Hvq2Header {
    /// Reads and checks a header.
    #[inline]
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.big_endian().text("Signature", 16)?;
        let geometry = Geometry::new(cursor.u16("Width")?, cursor.u16("Height")?, 2, 0x10)?;
        let nest_origin = [cursor.u16("Nest origin x")?.into(), cursor.u16("Nest origin y")?.into()];
        cursor.block("Literal word count (unused)", 4)?;
        let tall = cursor.u8("Nest shape")? != 8;
        cursor.means(if tall { "tall" } else { "wide" });
        let dc_shift = cursor.u8("DC shift")?;
        if dc_shift > 7 {
            return Err(Error::damaged(0x1D, format!("expected a DC shift of at most 7, found {dc_shift}")));
        }
        cursor.block("Chroma sampling (unused)", 2)?;
        let mut sections = [0; 16];
        for (offset, name) in sections.iter_mut().zip(SECTION_NAMES) {
            *offset = cursor.hex32(name)? as usize;
        }
        Ok(Self { geometry, nest_origin, tall, dc_shift, sections })
    }

    /// Each section's name and offset.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, usize)> {
        SECTION_NAMES.into_iter().zip(self.sections)
    }
}

/// What each picture builds anew.
pub(super) struct Tables {
    modes: Tree,
    runs: Tree,
    steps: Tree,
    scales: Tree,
    nest: Nest,
}

impl Tables {
    fn new() -> Box<Self> {
        let [modes, runs, steps, scales] = [false, false, true, false].map(Tree::new);
        Box::new(Self { modes, runs, steps, scales, nest: Nest::new() })
    }
}

impl Decoder {
    /// Decodes the HVQ 2.0 picture in `file`, whose header has been read. The canvas must have room for it.
    pub fn hvq2(&mut self, header: &Hvq2Header, file: &[u8], canvas: Canvas) -> Result<()> {
        let Self { streams, planes, blocks, hvq2 } = self;
        let Tables { modes, runs, steps, scales, nest } = &mut **hvq2.get_or_insert_with(Tables::new);
        streams.load(file);
        let mut bits = [streams.section(file, header.sections[0])?; LITERALS];
        for (bits, offset) in bits.iter_mut().zip(header.sections).skip(1) {
            *bits = streams.section(file, offset)?;
        }
        modes.read(&mut bits[MODES])?;
        runs.read(&mut bits[MODE_RUNS])?;
        steps.read(&mut bits[STEPS])?;
        scales.read(&mut bits[SCALES])?;

        planes.resize(header.geometry);
        let (mode_symbols, step_symbols) = planes.symbols();
        mode_symbols.fill(0);
        step_symbols.fill(0);
        for (n, plane) in header.geometry.planes().into_iter().enumerate() {
            if n < 2 {
                let out = &mut mode_symbols[plane.blocks.clone()];
                let count = modes.values_with_runs(bits[MODES + n], runs, bits[MODE_RUNS + n], out)?;
                if n == 1 && count > out.len() {
                    return Err(bits[MODE_RUNS + n].fault("a run of chroma modes passes the end of the plane"));
                }
            }
            steps.values_with_runs(bits[STEPS + n], runs, bits[STEP_RUNS + n], &mut step_symbols[plane.blocks])?;
        }
        planes.resolve(header.dc_shift);

        nest.fill_from_dc(planes, header.nest_origin, header.tall)?;
        blocks.draw_flat(planes);
        for n in 0..3 {
            let read_scales = |out: &mut [u8]| scales.values(bits[SCALES + n], out);
            let add = if header.tall { add_vectors::<true> } else { add_vectors::<false> };
            blocks.draw_coded(planes, n, (file, header.sections[LITERALS + n]), read_scales, |run| add(nest, run))?;
        }
        colour::paint(header.geometry, &blocks.samples, canvas);
        Ok(())
    }
}

/// The pattern that a word names (section 10).
#[inline(always)]
pub(super) fn address(word: u16, tall: bool) -> Address {
    let word = usize::from(word);
    let (x, y) = if tall { (word >> 2 & 31, word >> 7 & 63) } else { (word >> 2 & 63, word >> 8 & 31) };
    Address { x, y, skip_x: word & 1, skip_y: word >> 1 & 1 }
}

/// Adds `(gain * R * b + 512) >> 10`, which is a Q15 rounding multiply of the pattern by 32 times the gain.
#[inline(always)]
pub(super) fn add_vector(block: &mut Block, pattern: Block, gain: i16) {
    let gain = i16x8::splat(gain << 5);
    block[0] += pattern[0].mul_scale_round(gain);
    block[1] += pattern[1].mul_scale_round(gain);
}

fn add_vectors<const TALL: bool>(nest: &Nest, run: Vectors) {
    for ((word, scale), owner) in run.words.iter().zip(run.scales).zip(run.owners) {
        let word = u16::from_be_bytes(*word);
        let gain = 8 * i16::from(*scale as i8) + (word >> 13) as i16;
        add_vector(&mut run.samples[usize::from(*owner)], nest.pattern(address(word, TALL)), gain);
    }
}
