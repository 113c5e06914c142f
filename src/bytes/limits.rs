//! Every limit on what an input may ask for. Each lies well above anything that the games hold.

use super::{Error, ErrorKind, Result};

/// An upper bound, and what it counts.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest amount that is accepted.
    pub most: u64,
    what: &'static str,
}

impl Limit {
    /// The same limit with a higher amount.
    pub fn raised_to(self, most: u64) -> Self {
        Self { most, ..self }
    }

    /// Passes `amount` through, or refuses it. Call this before allocating.
    pub fn check(self, amount: u64) -> Result<usize> {
        if amount <= self.most { Ok(amount as usize) } else { Err(self.refuse(amount)) }
    }

    #[cold]
    fn refuse(self, amount: u64) -> Error {
        Error::new(ErrorKind::Limit, format!("{amount} {} is over the limit of {}", self.what, self.most))
    }
}

/// Pixels in one picture. The largest retail background has under a million.
pub const PIXELS: Limit = Limit { most: 1 << 25, what: "pixels in one picture" };
/// Bytes of one file that are read or unpacked into memory at once. Larger files are only ever streamed.
pub const IN_MEMORY: Limit = Limit { most: 128 << 20, what: "bytes held in memory for one file" };
/// Bytes of a disc image that a wrapper may claim to hold. A two-layer DVD has 8.5 GB.
pub const IMAGE: Limit = Limit { most: 10 << 30, what: "bytes in one image" };
/// Containers inside containers. Retail discs reach six.
pub const NESTING: Limit = Limit { most: 24, what: "levels of containers" };
/// Entries of one container. The largest retail archive has 10,632.
pub const ENTRIES: Limit = Limit { most: 1 << 19, what: "entries in one container" };
/// Words examined while looking for one section of a ROM. An edited retail ROM needs some thousands.
pub const PROBES: Limit = Limit { most: 1 << 25, what: "probes in the search for a section" };
/// The content of an xz or Zstandard stream, which is held in memory.
pub const UNPACKED: Limit = Limit { most: 768 << 20, what: "bytes in a compressed capture (unpack it first)" };
/// The work that a capture can ask for, for each MiB of its file, beyond two pixels for each byte that it holds.
pub const REPLAYED_PIXELS: Limit = Limit { most: 1 << 25, what: "pixels replayed for a capture of this size" };

/// The greatest length that the lines on one picture could have. A retail board comes to under half a million.
pub const DRAWN: Limit = Limit { most: 1 << 23, what: "pixels of lines on one picture" };

/// The bytes, unpacked or decoded, of all the nodes of one opened file. Its size adds to this by the next two.
pub const WORK: Limit = Limit { most: 1 << 30, what: "bytes in all nodes" };

/// What each byte of the user's files adds to [`WORK`]. Games need some tens.
pub const WORK_PER_STORED_BYTE: u64 = 1024;

/// What each byte of an image in a wrapper adds to [`WORK`].
pub const WORK_PER_UNWRAPPED_BYTE: u64 = 4;

/// What listing one entry counts as in [`WORK`]. A long path adds to it.
pub const WORK_OF_AN_ENTRY: u64 = 4096;

/// Fields that a cursor records for one node. Those past it are read, but not listed.
pub const FIELDS: usize = 10_000;
