//! Slices and macroblocks (6.2.4, 6.2.5 and 7.6.3).

use memchr::memmem;
use wide::u8x16;

use super::bits::Bits;
use super::block::{self, Scan};
use super::frame::{Frame, widen};
use super::headers::{Coding, Sequence, Tools};
use super::motion::Motion;
use super::tables::{BACKWARD, FORWARD, INTRA, NON_LINEAR_SCALES, PATTERN, QUANT, TABLES, Tables};

/// Why a picture cannot be decoded.
pub enum Failure {
    /// With the offset in the picture's bytes.
    Damaged(usize, &'static str),
    Unsupported(&'static str),
    /// It uses the forward (0) or backward (1) reference, which is not there.
    NoReference(usize),
}

const BAD_CODE: Failure = Failure::Damaged(0, "a slice holds an invalid code");

/// Decodes the slices in `bytes`. Every macroblock must be there, in order.
pub fn decode(
    bytes: &[u8],
    sequence: &Sequence,
    coding: Coding,
    tools: Tools,
    references: [Option<&Frame>; 2],
) -> Result<Frame, Failure> {
    let [across, down] = sequence.macroblocks();
    let is_slice = |at: &usize| matches!(bytes.get(at + 3), Some(0x01..=0xAF));
    let starts: Vec<_> = memmem::find_iter(bytes, b"\0\0\x01").filter(is_slice).collect();
    if starts.len() < down {
        return Err(Failure::Damaged(bytes.len(), "slices are missing"));
    }
    let scans = sequence.matrices.each_ref().map(|matrix| Scan::new(tools.alternate_scan, matrix));
    let frame = Frame::new(sequence.size, [across, down]);
    let mut picture = Picture {
        tables: &TABLES,
        coding,
        tools,
        references,
        scans,
        frame,
        across,
        next: 0,
        scale: 0,
        dc: [0; 3],
        vectors: Default::default(),
    };
    for start in starts {
        let row = usize::from(bytes[start + 3]) - 1;
        let outcome = if row < down { picture.slice(&mut Bits::new(&bytes[start + 4..]), row) } else { Err(BAD_CODE) };
        outcome.map_err(|failure| {
            if let Failure::Damaged(_, cause) = failure { Failure::Damaged(start, cause) } else { failure }
        })?;
    }
    if picture.next == across * down {
        Ok(picture.frame)
    } else {
        Err(Failure::Damaged(bytes.len(), "the last slice is cut short"))
    }
}

struct Picture<'a> {
    tables: &'a Tables,
    coding: Coding,
    tools: Tools,
    references: [Option<&'a Frame>; 2],
    /// For intra blocks and for others.
    scans: [Scan; 2],
    frame: Frame,
    across: usize,
    /// The address of the next macroblock.
    next: usize,
    scale: i32,
    dc: [i32; 3],
    /// The predictors: forward and backward, first and second, across and down.
    vectors: [[[i32; 2]; 2]; 2],
}

impl Picture<'_> {
    fn slice(&mut self, bits: &mut Bits, row: usize) -> Result<(), Failure> {
        self.read_scale(bits)?;
        while bits.flag() {
            bits.skip(8);
        }
        self.reset_dc();
        self.vectors = Default::default();
        let (mut column, mut previous) = (0, None);
        loop {
            let mut skipped = 0;
            loop {
                // The escape adds 33 and is followed by another code.
                let increment = self.tables.increment.read(bits).ok_or(BAD_CODE)?;
                skipped += increment as usize;
                if increment < 33 || skipped >= self.across {
                    break;
                }
            }
            if column + skipped >= self.across || previous.is_none() && row * self.across + skipped != self.next {
                return Err(Failure::Damaged(0, "a macroblock is out of place"));
            }
            if let Some(previous) = previous {
                (column..column + skipped).try_for_each(|column| self.skip([column, row], previous))?;
            }
            column += skipped;
            previous = Some(self.macroblock(bits, [column, row])?);
            column += 1;
            self.next = row * self.across + column;
            if bits.peek(23) == 0 {
                return Ok(());
            }
        }
    }

    fn read_scale(&mut self, bits: &mut Bits) -> Result<(), Failure> {
        let code = bits.take(5) as usize;
        self.scale = if self.tools.non_linear_scale { NON_LINEAR_SCALES[code].into() } else { 2 * code as i32 };
        if code == 0 { Err(BAD_CODE) } else { Ok(()) }
    }

    fn reset_dc(&mut self) {
        self.dc = [128 << self.tools.dc_precision; 3];
    }

    /// A skipped macroblock stands still in a P picture, and in a B picture moves as the one before did.
    fn skip(&mut self, place: [usize; 2], previous: u32) -> Result<(), Failure> {
        self.reset_dc();
        let kind = match self.coding {
            Coding::P => FORWARD,
            Coding::B if previous & INTRA == 0 => previous,
            _ => return Err(Failure::Damaged(0, "a macroblock is skipped that cannot be")),
        };
        if self.coding == Coding::P {
            self.vectors = Default::default();
        }
        self.predict(
            place,
            [(FORWARD, 0), (BACKWARD, 1)]
                .map(|(flag, n)| (kind & flag != 0).then_some(Motion::Frame(self.vectors[n][0]))),
        )
    }

    fn predict(&mut self, place: [usize; 2], motions: [Option<Motion>; 2]) -> Result<(), Failure> {
        for (direction, motion) in motions.into_iter().enumerate() {
            let Some(motion) = motion else { continue };
            let reference = self.references[direction]
                .filter(|frame| frame.coded == self.frame.coded)
                .ok_or(Failure::NoReference(direction))?;
            let predict =
                if direction == 1 && motions[0].is_some() { Frame::predict::<true> } else { Frame::predict::<false> };
            predict(&mut self.frame, reference, place, motion)
                .ok_or(Failure::Damaged(0, "a motion vector points outside the picture"))?;
        }
        Ok(())
    }

    /// Gives the macroblock's type.
    fn macroblock(&mut self, bits: &mut Bits, place: [usize; 2]) -> Result<u32, Failure> {
        let kind = self.tables.types[self.coding as usize].read(bits).ok_or(BAD_CODE)?;
        let by_field = match if kind & (FORWARD | BACKWARD) != 0 && !self.tools.frame_only { bits.take(2) } else { 2 } {
            0 => return Err(BAD_CODE),
            3 if self.coding == Coding::P => return Err(Failure::Unsupported("dual-prime prediction")),
            motion_type => motion_type == 1,
        };
        let field_dct = !self.tools.frame_only && kind & (INTRA | PATTERN) != 0 && bits.flag();
        if kind & QUANT != 0 {
            self.read_scale(bits)?;
        }
        if kind & INTRA == 0 {
            self.reset_dc();
            let mut motions = [None; 2];
            for (direction, flag) in [FORWARD, BACKWARD].into_iter().enumerate().filter(|(_, flag)| kind & flag != 0) {
                motions[direction] = Some(self.motion(bits, usize::from(flag == BACKWARD), by_field).ok_or(BAD_CODE)?);
            }
            if kind & (FORWARD | BACKWARD) == 0 {
                (self.vectors, motions[0]) = (Default::default(), Some(Motion::Frame([0, 0])));
            }
            self.predict(place, motions)?;
        } else if self.tools.concealment_vectors {
            self.motion(bits, 0, false).filter(|_| bits.flag()).ok_or(BAD_CODE)?;
        } else {
            self.vectors = Default::default();
        }
        match kind & (INTRA | PATTERN) {
            INTRA => self.blocks::<true>(bits, place, 63, field_dct),
            PATTERN => {
                self.tables.pattern.read(bits).and_then(|pattern| self.blocks::<false>(bits, place, pattern, field_dct))
            }
            _ => Some(()),
        }
        .ok_or(BAD_CODE)?;
        Ok(kind)
    }

    fn motion(&mut self, bits: &mut Bits, direction: usize, by_field: bool) -> Option<Motion> {
        let (f_codes, codes) = (self.tools.f_codes[direction], &self.tables.motion);
        let component = |bits: &mut Bits, axis: usize, predictor: i32| {
            let (extra, code) =
                (u32::from(f_codes[axis]).checked_sub(1).filter(|extra| *extra < 9)?, codes.read(bits)? as i32);
            let (negative, size) =
                if code == 0 { (false, 0) } else { (bits.flag(), ((code - 1) << extra) + bits.take(extra) as i32 + 1) };
            Some((predictor + if negative { -size } else { size }) << (27 - extra) >> (27 - extra))
        };
        let predictors = &mut self.vectors[direction];
        if !by_field {
            *predictors = [[component(bits, 0, predictors[0][0])?, component(bits, 1, predictors[0][1])?]; 2];
            return Some(Motion::Frame(predictors[0]));
        }
        let mut field = |predictor: &mut [i32; 2]| {
            let (from_bottom, vector) =
                (bits.flag(), [component(bits, 0, predictor[0])?, component(bits, 1, predictor[1] >> 1)?]);
            *predictor = [vector[0], 2 * vector[1]];
            Some((from_bottom, vector))
        };
        Some(Motion::Fields([field(&mut predictors[0])?, field(&mut predictors[1])?]))
    }

    #[inline(never)]
    fn blocks<const IS_INTRA: bool>(
        &mut self,
        bits: &mut Bits,
        [column, row]: [usize; 2],
        pattern: u32,
        field_dct: bool,
    ) -> Option<()> {
        let (codes, width) =
            (&self.tables.coefficients[usize::from(IS_INTRA && self.tools.intra_table)], self.frame.coded[0]);
        for n in (0..6).filter(|n| pattern & 32 >> n != 0) {
            let plane = n.max(3) - 3;
            let dc = if IS_INTRA { Some(self.read_dc(bits, plane)?) } else { None };
            let samples = block::read(bits, codes, &self.scans[usize::from(!IS_INTRA)], self.scale, dc)?;
            let (start, stride) = match (plane, field_dct) {
                (0, false) => ((16 * row + 8 * (n / 2)) * width + 16 * column + 8 * (n % 2), width),
                (0, true) => ((16 * row + n / 2) * width + 16 * column + 8 * (n % 2), 2 * width),
                _ => (4 * row * width + 8 * column, width / 2),
            };
            for (y, samples) in samples.into_iter().enumerate() {
                let out = self.frame.planes[plane].get_mut(start + y * stride..)?.first_chunk_mut::<8>()?;
                let sum = if IS_INTRA { samples } else { samples + widen(*out) };
                out.copy_from_slice(&u8x16::narrow_i16x8(sum, sum).to_array()[..8]);
            }
        }
        Some(())
    }

    fn read_dc(&mut self, bits: &mut Bits, plane: usize) -> Option<i32> {
        let size = self.tables.dc_size[plane.min(1)].read(bits)?;
        let stored = bits.take(size) as i32;
        self.dc[plane] += if 2 * stored < 1 << size { stored + 1 - (1 << size) } else { stored };
        Some(self.dc[plane] << (3 - self.tools.dc_precision)).filter(|dc| (0..2048).contains(dc))
    }
}
