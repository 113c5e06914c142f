//! The retail releases (sections 1.3 and 2).

use std::fmt;

/// One of the three games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    /// Mario Party.
    One,
    /// Mario Party 2.
    Two,
    /// Mario Party 3.
    Three,
}

impl Game {
    /// The game of a header's code, whatever its region.
    pub fn from_code(code: [u8; 4]) -> Option<Self> {
        match &code[1..3] {
            b"LB" => Some(Self::One),
            b"MW" => Some(Self::Two),
            b"MV" => Some(Self::Three),
            _ => None,
        }
    }

    /// 1, 2 or 3.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["Mario Party", "Mario Party 2", "Mario Party 3"][*self as usize])
    }
}

/// Where a retail ROM keeps a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Offset {
    /// Relied on by tools that are run on real ROMs.
    Sure(u32),
    /// Recorded or inferred, but not exercised.
    Likely(u32),
    Unknown,
}
use Offset::{Likely, Sure, Unknown};

impl Offset {
    pub fn value(self) -> Option<u32> {
        match self {
            Sure(offset) | Likely(offset) => Some(offset),
            Unknown => None,
        }
    }
}

/// A language's code, its strings' retail offset, and where the code holds the two halves of that offset.
pub(super) type Language = (&'static str, Offset, Option<[u32; 2]>);

/// A verified dump.
#[derive(Debug)]
pub struct Release {
    /// The header's game code.
    pub code: &'static str,
    /// `USA`, `Japan` or `PAL`.
    pub region: &'static str,
    /// The header's checksum words.
    pub checksum: [u32; 2],
    /// The MD5 of the big-endian image.
    pub md5: &'static str,
    pub(super) main: Offset,
    pub(super) backgrounds: Offset,
    pub(super) animations: Offset,
    pub(super) languages: &'static [Language],
}

impl Release {
    /// The release with this game code.
    pub fn from_code(code: [u8; 4]) -> Option<&'static Self> {
        RELEASES.iter().find(|release| release.code.as_bytes()[1..] == code[1..])
    }
}

static RELEASES: [Release; 9] = [
    Release {
        code: "CLBE",
        region: "USA",
        checksum: [0x2829657E, 0xA0621877],
        md5: "8bc2712139fbf0c56c8ea835802c52dc",
        main: Sure(0x31C7E0),
        backgrounds: Sure(0xFE2310),
        animations: Unknown,
        languages: &[("en", Sure(0xFCB860), Some([0x1AE6E, 0x1AE76]))],
    },
    Release {
        code: "CLBJ",
        region: "Japan",
        checksum: [0xADA815BE, 0x6028622F],
        md5: "3f556cc3b3a996cd2f471fa0d992d529",
        main: Sure(0x31BA80),
        backgrounds: Likely(0xFC4930),
        animations: Unknown,
        languages: &[("ja", Sure(0xFB47A0), Some([0x1AD9E, 0x1ADA6]))],
    },
    Release {
        code: "NLBP",
        region: "PAL",
        checksum: [0x9C663069, 0x80F24A80],
        md5: "9773150709bd804b8e57e35f1d6b0eed",
        main: Sure(0x3373C0),
        backgrounds: Likely(0x10357D0),
        animations: Unknown,
        languages: &[
            ("en", Sure(0xFF0850), Some([0x1BA32, 0x1BA36])),
            ("de", Sure(0x1007310), None),
            ("fr", Sure(0x101F110), None),
        ],
    },
    Release {
        code: "NMWE",
        region: "USA",
        checksum: [0x9EA95858, 0xAF72B618],
        md5: "04840612a35ece222afdb2dfbf926409",
        main: Sure(0x41DD30),
        backgrounds: Sure(0x1164160),
        animations: Sure(0x16EC470),
        languages: &[("en", Sure(0x1142DD0), Some([0x1D22A, 0x1D232]))],
    },
    Release {
        code: "NMWJ",
        region: "Japan",
        checksum: [0xED567D0F, 0x38B08915],
        md5: "f23e4cd437465f3e725262253cf3ea59",
        main: Likely(0x417540),
        backgrounds: Likely(0x1156170),
        animations: Unknown,
        languages: &[("ja", Likely(0x113E720), None)],
    },
    Release {
        code: "NMWP",
        region: "PAL",
        checksum: [0x82380387, 0xDFC744D9],
        md5: "f70112b652b0ee4856af83f4e8005c31",
        main: Unknown,
        backgrounds: Unknown,
        animations: Unknown,
        languages: &[],
    },
    Release {
        code: "NMVE",
        region: "USA",
        checksum: [0x7C3829D9, 0x6E8247CE],
        md5: "76a8bbc81bc2060ec99c9645867237cc",
        main: Sure(0x557E20),
        backgrounds: Sure(0x128CC60),
        animations: Unknown,
        languages: &[
            ("ja", Sure(0x1209850), Some([0xF142, 0xF14A])),
            ("en", Sure(0x121CAA0), Some([0x5B412, 0x5B41A])),
            ("de", Sure(0x12355C0), Some([0x5B42A, 0x5B432])),
            ("fr", Sure(0x124D440), Some([0x5B41E, 0x5B426])),
            ("it", Sure(0x1261F90), Some([0x5B442, 0x5B446])),
            ("es", Sure(0x12765F0), Some([0x5B436, 0x5B43E])),
        ],
    },
    Release {
        code: "NMVJ",
        region: "Japan",
        checksum: [0x0B0AB4CD, 0x7B158937],
        md5: "ed99f330ce7a2638ab13351012eeb86b",
        main: Likely(0x5517F0),
        backgrounds: Likely(0x1287380),
        animations: Unknown,
        languages: &[
            ("ja", Likely(0x1206E00), Some([0xF142, 0xF14A])),
            ("en", Likely(0x121A050), None),
            ("de", Likely(0x122FCE0), None),
            ("fr", Likely(0x1247B60), None),
            ("it", Likely(0x125C6B0), None),
            ("es", Likely(0x1270D10), None),
        ],
    },
    Release {
        code: "NMVP",
        region: "PAL",
        checksum: [0xC5674160, 0x0F5F453C],
        md5: "8e62ec6fbe3cc9ff6284191c9c88e68f",
        main: Unknown,
        backgrounds: Unknown,
        animations: Unknown,
        languages: &[],
    },
];
