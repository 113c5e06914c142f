//! The variable-length codes of annex B, and the scans and matrices of clause 7.

use std::sync::LazyLock;

use super::bits::Bits;

/// A code's bits and its length.
type Code = (u16, u8);

/// A lookup table by the next `BITS` bits. An entry is a value above a length byte, or 0 where there is no code.
pub struct Codes<const BITS: u32>(Box<[u32]>);

impl<const BITS: u32> Codes<BITS> {
    fn new(codes: impl IntoIterator<Item = (Code, u32)>) -> Self {
        let mut table = vec![0; 1 << BITS];
        for ((bits, length), value) in codes {
            let spare = BITS - u32::from(length);
            table[usize::from(bits) << spare..][..1 << spare].fill(value << 8 | u32::from(length));
        }
        Self(table.into())
    }

    fn numbered(codes: &[Code]) -> Self {
        Self::new(codes.iter().copied().zip(0..))
    }

    #[inline(always)]
    pub fn read(&self, bits: &mut Bits) -> Option<u32> {
        let entry = self.0.get(bits.peek(BITS) as usize).copied().filter(|entry| *entry != 0)?;
        bits.skip(entry & 31);
        Some(entry >> 8)
    }
}

/// The codes of coefficients. A value is a run above a level byte, or one of the two marks.
pub struct Coefficients {
    short: Codes<10>,
    /// Those that start with six zeros, by the ten bits after them.
    long: Codes<10>,
}

pub const ESCAPE: u32 = 64 << 8;
pub const END_OF_BLOCK: u32 = 65 << 8;

impl Coefficients {
    fn new(codes: &[Code; 111], end: Code) -> Self {
        let values = LEVELS_BY_RUN
            .iter()
            .zip(0u32..)
            .flat_map(|(levels, run)| (1..=u32::from(*levels)).map(move |level| run << 8 | level));
        let all = codes.iter().copied().zip(values).chain([((1, 6), ESCAPE), (end, END_OF_BLOCK)]);
        let is_long = |((bits, length), _): &(Code, u32)| *length > 6 && bits >> (length - 6) == 0;
        let long = all.clone().filter(is_long).map(|((bits, length), value)| ((bits, length - 6), value));
        Self { short: Codes::new(all.clone().filter(|code| !is_long(code))), long: Codes::new(long) }
    }

    #[inline(always)]
    pub fn read(&self, bits: &mut Bits) -> Option<u32> {
        self.short.read(bits).or_else(|| {
            bits.skip(6);
            self.long.read(bits)
        })
    }
}

// The flags of a macroblock's type.
pub const INTRA: u32 = 1;
pub const PATTERN: u32 = 2;
pub const BACKWARD: u32 = 4;
pub const FORWARD: u32 = 8;
pub const QUANT: u32 = 16;

pub struct Tables {
    /// B.1. The values are the increments less one, and then the escape.
    pub increment: Codes<11>,
    /// B.2 to B.4, for I, P and B pictures.
    pub types: [Codes<6>; 3],
    /// B.9.
    pub pattern: Codes<9>,
    /// B.10, without the sign.
    pub motion: Codes<10>,
    /// B.12 and B.13.
    pub dc_size: [Codes<10>; 2],
    /// B.14 and B.15, without the sign.
    pub coefficients: [Coefficients; 2],
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    increment: Codes::numbered(&INCREMENTS),
    types: [&I_TYPES[..], &P_TYPES, &B_TYPES].map(|types| Codes::new(types.iter().copied())),
    pattern: Codes::numbered(&PATTERNS),
    motion: Codes::numbered(&MOTION),
    dc_size: [Codes::numbered(&LUMA_DC_SIZES), Codes::numbered(&CHROMA_DC_SIZES)],
    coefficients: [Coefficients::new(&TABLE_ZERO, (2, 2)), Coefficients::new(&TABLE_ONE, (6, 4))],
});

#[rustfmt::skip]
const INCREMENTS: [Code; 34] = [
    (1, 1), (3, 3), (2, 3), (3, 4), (2, 4), (3, 5), (2, 5), (7, 7), (6, 7), (11, 8), (10, 8), (9, 8), (8, 8), (7, 8), (6, 8),
    (23, 10), (22, 10), (21, 10), (20, 10), (19, 10), (18, 10), (35, 11), (34, 11), (33, 11), (32, 11), (31, 11), (30, 11),
    (29, 11), (28, 11), (27, 11), (26, 11), (25, 11), (24, 11), (8, 11),
];

const I_TYPES: [(Code, u32); 2] = [((1, 1), INTRA), ((1, 2), INTRA | QUANT)];
#[rustfmt::skip]
const P_TYPES: [(Code, u32); 7] = [
    ((1, 1), FORWARD | PATTERN), ((1, 2), PATTERN), ((1, 3), FORWARD), ((3, 5), INTRA),
    ((2, 5), QUANT | FORWARD | PATTERN), ((1, 5), QUANT | PATTERN), ((1, 6), QUANT | INTRA),
];
#[rustfmt::skip]
const B_TYPES: [(Code, u32); 11] = [
    ((2, 2), FORWARD | BACKWARD), ((3, 2), FORWARD | BACKWARD | PATTERN), ((2, 3), BACKWARD), ((3, 3), BACKWARD | PATTERN),
    ((2, 4), FORWARD), ((3, 4), FORWARD | PATTERN), ((3, 5), INTRA), ((2, 5), QUANT | FORWARD | BACKWARD | PATTERN),
    ((3, 6), QUANT | FORWARD | PATTERN), ((2, 6), QUANT | BACKWARD | PATTERN), ((1, 6), QUANT | INTRA),
];

#[rustfmt::skip]
const PATTERNS: [Code; 64] = [
    (1, 9), (11, 5), (9, 5), (13, 6), (13, 4), (23, 7), (19, 7), (31, 8), (12, 4), (22, 7), (18, 7), (30, 8), (19, 5), (27, 8), (23, 8), (19, 8),
    (11, 4), (21, 7), (17, 7), (29, 8), (17, 5), (25, 8), (21, 8), (17, 8), (15, 6), (15, 8), (13, 8), (3, 9), (15, 5), (11, 8), (7, 8), (7, 9),
    (10, 4), (20, 7), (16, 7), (28, 8), (14, 6), (14, 8), (12, 8), (2, 9), (16, 5), (24, 8), (20, 8), (16, 8), (14, 5), (10, 8), (6, 8), (6, 9),
    (18, 5), (26, 8), (22, 8), (18, 8), (13, 5), (9, 8), (5, 8), (5, 9), (12, 5), (8, 8), (4, 8), (4, 9), (7, 3), (10, 5), (8, 5), (12, 6),
];

#[rustfmt::skip]
const MOTION: [Code; 17] = [
    (1, 1), (1, 2), (1, 3), (1, 4), (3, 6), (5, 7), (4, 7), (3, 7), (11, 9), (10, 9), (9, 9), (17, 10), (16, 10), (15, 10), (14, 10), (13, 10), (12, 10),
];

#[rustfmt::skip]
const LUMA_DC_SIZES: [Code; 12] = [(4, 3), (0, 2), (1, 2), (5, 3), (6, 3), (14, 4), (30, 5), (62, 6), (126, 7), (254, 8), (510, 9), (511, 9)];
#[rustfmt::skip]
const CHROMA_DC_SIZES: [Code; 12] = [(0, 2), (1, 2), (2, 2), (6, 3), (14, 4), (30, 5), (62, 6), (126, 7), (254, 8), (510, 9), (1022, 10), (1023, 10)];

/// How many levels have a code, for each run. The two tables that follow go through them in this order.
const LEVELS_BY_RUN: [u8; 32] =
    [40, 18, 5, 4, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1];

#[rustfmt::skip]
const TABLE_ZERO: [Code; 111] = [
    (3, 2), (4, 4), (5, 5), (6, 7), (38, 8), (33, 8), (10, 10), (29, 12), (24, 12), (19, 12), (16, 12), (26, 13), (25, 13), (24, 13), (23, 13),
    (31, 14), (30, 14), (29, 14), (28, 14), (27, 14), (26, 14), (25, 14), (24, 14), (23, 14), (22, 14), (21, 14), (20, 14), (19, 14), (18, 14), (17, 14), (16, 14),
    (24, 15), (23, 15), (22, 15), (21, 15), (20, 15), (19, 15), (18, 15), (17, 15), (16, 15),
    (3, 3), (6, 6), (37, 8), (12, 10), (27, 12), (22, 13), (21, 13), (31, 15), (30, 15), (29, 15), (28, 15), (27, 15), (26, 15), (25, 15), (19, 16), (18, 16), (17, 16), (16, 16),
    (5, 4), (4, 7), (11, 10), (20, 12), (20, 13), (7, 5), (36, 8), (28, 12), (19, 13), (6, 5), (15, 10), (18, 12), (7, 6), (9, 10), (18, 13), (5, 6), (30, 12), (20, 16),
    (4, 6), (21, 12), (7, 7), (17, 12), (5, 7), (17, 13), (39, 8), (16, 13), (35, 8), (26, 16), (34, 8), (25, 16), (32, 8), (24, 16), (14, 10), (23, 16), (13, 10), (22, 16), (8, 10), (21, 16),
    (31, 12), (26, 12), (25, 12), (23, 12), (22, 12), (31, 13), (30, 13), (29, 13), (28, 13), (27, 13), (31, 16), (30, 16), (29, 16), (28, 16), (27, 16),
];

#[rustfmt::skip]
const TABLE_ONE: [Code; 111] = [
    (2, 2), (6, 3), (7, 4), (28, 5), (29, 5), (5, 6), (4, 6), (123, 7), (124, 7), (35, 8), (34, 8), (250, 8), (251, 8), (254, 8), (255, 8),
    (31, 14), (30, 14), (29, 14), (28, 14), (27, 14), (26, 14), (25, 14), (24, 14), (23, 14), (22, 14), (21, 14), (20, 14), (19, 14), (18, 14), (17, 14), (16, 14),
    (24, 15), (23, 15), (22, 15), (21, 15), (20, 15), (19, 15), (18, 15), (17, 15), (16, 15),
    (2, 3), (6, 5), (121, 7), (39, 8), (32, 8), (22, 13), (21, 13), (31, 15), (30, 15), (29, 15), (28, 15), (27, 15), (26, 15), (25, 15), (19, 16), (18, 16), (17, 16), (16, 16),
    (5, 5), (7, 7), (252, 8), (12, 10), (20, 13), (7, 5), (38, 8), (28, 12), (19, 13), (6, 6), (253, 8), (18, 12), (7, 6), (4, 9), (18, 13), (6, 7), (30, 12), (20, 16),
    (4, 7), (21, 12), (5, 7), (17, 12), (120, 7), (17, 13), (122, 7), (16, 13), (33, 8), (26, 16), (37, 8), (25, 16), (36, 8), (24, 16), (5, 9), (23, 16), (7, 9), (22, 16), (13, 10), (21, 16),
    (31, 12), (26, 12), (25, 12), (23, 12), (22, 12), (31, 13), (30, 13), (29, 13), (28, 13), (27, 13), (31, 16), (30, 16), (29, 16), (28, 16), (27, 16),
];

/// The zigzag scan and the alternate scan: for each coefficient in turn, its row times 8 plus its column.
#[rustfmt::skip]
pub const SCANS: [[u8; 64]; 2] = [
    [
        0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6, 7, 14, 21, 28,
        35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
    ],
    [
        0, 8, 16, 24, 1, 9, 2, 10, 17, 25, 32, 40, 48, 56, 57, 49, 41, 33, 26, 18, 3, 11, 4, 12, 19, 27, 34, 42, 50, 58, 35, 43,
        51, 59, 20, 28, 5, 13, 6, 14, 21, 29, 36, 44, 52, 60, 37, 45, 53, 61, 22, 30, 7, 15, 23, 31, 38, 46, 54, 62, 39, 47, 55, 63,
    ],
];

#[rustfmt::skip]
pub const DEFAULT_INTRA_MATRIX: [u8; 64] = [
    8, 16, 19, 22, 26, 27, 29, 34, 16, 16, 22, 24, 27, 29, 34, 37, 19, 22, 26, 27, 29, 34, 34, 38, 22, 22, 26, 27, 29, 34, 37, 40,
    22, 26, 27, 29, 32, 35, 40, 48, 26, 27, 29, 32, 35, 40, 48, 58, 26, 27, 29, 34, 38, 46, 56, 69, 27, 29, 35, 38, 46, 56, 69, 83,
];

#[rustfmt::skip]
pub const NON_LINEAR_SCALES: [u8; 32] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 22, 24, 28, 32, 36, 40, 44, 48, 52, 56, 64, 72, 80, 88, 96, 104, 112,
];
