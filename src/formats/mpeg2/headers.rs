//! The headers above the slices (6.2.2 and 6.2.3).

use super::bits::Bits;
use super::tables::{DEFAULT_INTRA_MATRIX, SCANS};

/// What a sequence uses until its extension has been read.
const NOT_EXTENDED: &str = "MPEG-1 coding";

/// What a sequence header and its extension say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Frames a second, as a fraction.
    pub rate: [u32; 2],
    /// Whether every frame is progressive.
    pub progressive: bool,
    aspect: u32,
    /// For intra blocks and for others, by position.
    pub(super) matrices: [[u8; 64]; 2],
    /// The first coding tool in use that is not decoded.
    pub(super) unsupported: Option<&'static str>,
}

impl Sequence {
    /// `None` if the header is damaged.
    pub(super) fn read(bits: &mut Bits) -> Option<Self> {
        const RATES: [[u32; 2]; 8] =
            [[24000, 1001], [24, 1], [25, 1], [30000, 1001], [30, 1], [50, 1], [60000, 1001], [60, 1]];
        let (size, aspect) = ([bits.take(12), bits.take(12)], bits.take(4));
        let rate = *RATES.get((bits.take(4) as usize).checked_sub(1)?)?;
        bits.skip(18);
        let has_marker = bits.flag();
        bits.skip(11);
        let (matrices, unsupported) = ([DEFAULT_INTRA_MATRIX, [16; 64]], Some(NOT_EXTENDED));
        let mut sequence = Self { size, rate, progressive: true, aspect, matrices, unsupported };
        sequence.load_matrices(bits);
        (has_marker && !size.contains(&0)).then_some(sequence)
    }

    pub(super) fn load_matrices(&mut self, bits: &mut Bits) {
        for matrix in &mut self.matrices {
            if bits.flag() {
                SCANS[0].iter().for_each(|position| matrix[usize::from(*position)] = bits.take(8) as u8);
            }
        }
    }

    pub(super) fn extend(&mut self, bits: &mut Bits) {
        if self.unsupported != Some(NOT_EXTENDED) {
            return;
        }
        bits.skip(8);
        self.progressive = bits.flag();
        let (chroma, size_extension) = (bits.take(2), bits.take(4));
        bits.skip(22);
        self.rate = [self.rate[0] * (bits.take(2) + 1), self.rate[1] * (bits.take(5) + 1)];
        let is_huge = size_extension != 0 || self.size[0] > 1920 || self.size[1] > 1152;
        self.unsupported =
            (chroma != 1).then_some("4:2:2 or 4:4:4 chroma").or(is_huge.then_some("a picture over 1920×1152"));
    }

    /// A pixel's width over its height when displayed.
    pub fn stretch(&self) -> f32 {
        let shape = [4.0 / 3.0, 16.0 / 9.0, 2.21].get((self.aspect as usize).wrapping_sub(2)).copied();
        shape.map_or(1.0, |shape: f32| shape * self.size[1] as f32 / self.size[0] as f32)
    }

    /// Macroblocks across and down. An interlaced frame has a whole number in each field.
    pub(super) fn macroblocks(&self) -> [usize; 2] {
        [
            self.size[0].div_ceil(16),
            if self.progressive { self.size[1].div_ceil(16) } else { 2 * self.size[1].div_ceil(32) },
        ]
        .map(|count| count as usize)
    }
}

/// How a picture is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coding {
    /// From nothing.
    I,
    /// From the I or P picture before it.
    P,
    /// From those before and after it.
    B,
}

/// What a picture coding extension says.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tools {
    /// Forward and backward, across and down.
    pub f_codes: [[u8; 2]; 2],
    pub dc_precision: u8,
    pub is_frame: bool,
    /// Whether every macroblock uses frame prediction and frame DCT.
    pub frame_only: bool,
    pub concealment_vectors: bool,
    pub non_linear_scale: bool,
    pub intra_table: bool,
    pub alternate_scan: bool,
    /// How many fields' time it is shown for.
    pub fields: u8,
}

impl Tools {
    pub fn read(bits: &mut Bits, progressive_sequence: bool) -> Self {
        let f_codes = [[(); 2]; 2].map(|pair| pair.map(|()| bits.take(4) as u8));
        let (dc_precision, is_frame) = (bits.take(2) as u8, bits.take(2) == 3);
        let [top_first, frame_only, concealment_vectors, non_linear_scale, intra_table, alternate_scan, repeats] =
            [(); 7].map(|()| bits.flag());
        let fields = match (is_frame, repeats, progressive_sequence) {
            (false, ..) => 1,
            (_, false, _) => 2,
            (_, true, false) => 3,
            (_, true, true) => 4 + 2 * u8::from(top_first),
        };
        Self {
            f_codes,
            dc_precision,
            is_frame,
            frame_only,
            concealment_vectors,
            non_linear_scale,
            intra_table,
            alternate_scan,
            fields,
        }
    }
}
