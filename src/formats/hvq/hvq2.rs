//! HVQ 2.0: each picture has its own trees, and takes its nest from its own DC values.

use wide::i16x8;

use super::blocks::{Block, Vectors};
use super::nest::{Address, Nest};
use super::symbols::{self, Lane, SmallTree, WithRuns};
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
    modes: SmallTree,
    runs: SmallTree,
    steps: SmallTree,
    scales: SmallTree,
    nest: Nest,
}

impl Tables {
    fn new() -> Box<Self> {
        let [modes, runs, steps, scales] = [false, false, true, false].map(SmallTree::new);
        Box::new(Self { modes, runs, steps, scales, nest: Nest::new() })
    }
}

impl Decoder {
    /// Decodes the HVQ 2.0 picture in `file`, whose header has been read. The canvas must have room for it.
    pub fn hvq2(&mut self, header: &Hvq2Header, file: &[u8], canvas: Canvas) -> Result<()> {
        let Self { streams, planes, blocks, hvq2 } = self;
        let Tables { modes, runs, steps, scales, nest } = &mut **hvq2.get_or_insert_with(Tables::new);
        streams.load(file);
        let mut bits = streams.sections::<LITERALS>(file, &header.sections)?;
        modes.read(&mut bits[MODES])?;
        runs.read(&mut bits[MODE_RUNS])?;
        steps.read(&mut bits[STEPS])?;
        scales.read(&mut bits[SCALES])?;

        planes.resize(header.geometry);
        let (modes, steps) = (WithRuns { values: modes, runs }, WithRuns { values: steps, runs });
        let places = [planes.place(0, false), planes.place(1, false), planes.place(2, false), planes.place(0, true)];
        let lane = |n: usize| match n {
            3 => Lane::new(&modes, bits[MODES], bits[MODE_RUNS], places[n].clone()),
            _ => Lane::new(&steps, bits[STEPS + n], bits[STEP_RUNS + n], places[n].clone()),
        };
        planes.clear_symbols();
        symbols::read_all::<_, 4>(lane, &mut planes.symbols)?;
        let chroma = planes.place(1, true);
        if modes.read_exactly(bits[MODES + 1], bits[MODE_RUNS + 1], &mut planes.symbols[chroma])? {
            return Err(bits[MODE_RUNS + 1].fault("a run of chroma modes passes the end of the plane"));
        }
        planes.resolve(header.dc_shift);

        nest.fill_from_dc(planes, header.nest_origin, header.tall)?;
        let places = blocks.list(planes, file, [0, 1, 2].map(|n| header.sections[LITERALS + n]))?;
        let lane = |n: usize| Lane::new(&*scales, bits[SCALES + n], bits[SCALES + n], places[n].clone());
        symbols::read_all::<_, 3>(lane, &mut blocks.scales)?;
        blocks.draw_flat(planes);
        blocks.draw_coded(planes, Rule { nest, tall: header.tall });
        colour::paint(header.geometry, &blocks.samples, canvas);
        Ok(())
    }
}

/// Each vector is rounded by itself (section 10).
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub nest: &'a Nest,
    pub tall: bool,
}

impl Vectors for Rule<'_> {
    fn patterns(self, words: &[[u8; 2]], out: &mut [Block]) {
        let words = words.iter().map(|word| word.map(usize::from));
        let at = |x, y, low: usize| Address { x, y, skip_x: low & 1, skip_y: low >> 1 & 1 };
        match self.tall {
            true => {
                self.nest.patterns(words.map(|[high, low]| at(low >> 2 & 31, (high & 31) << 1 | low >> 7, low)), out)
            }
            false => self.nest.patterns(words.map(|[high, low]| at(low >> 2, high & 31, low)), out),
        }
    }

    #[inline(always)]
    fn block(self, dc: u8, words: &[[u8; 2]], patterns: &[Block], scales: &[u8]) -> Block {
        let mut block = [i16x8::splat(dc.into()); 2];
        for ((word, pattern), scale) in words.iter().zip(patterns).zip(scales) {
            // `(g * R * b + 512) >> 10` is a Q15 rounding multiply by 32 g, and 32 g is the scale above `f`.
            let gain = i16x8::splat(i16::from_be_bytes([*scale, word[0] & 0xE0]));
            block[0] += pattern[0].mul_scale_round(gain);
            block[1] += pattern[1].mul_scale_round(gain);
        }
        block
    }
}
