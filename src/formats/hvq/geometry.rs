//! The picture model (section 1).

use std::ops::Range;

use crate::bytes::{Error, Result};

/// A legal picture size with its chroma sampling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Geometry {
    /// Macroblocks across and down, which is also the size of a chroma plane in blocks.
    pub(super) across: usize,
    pub(super) down: usize,
    /// Luma rows to a chroma row: 2 for 4:2:0 and 1 for 4:2:2.
    pub(super) sampling: usize,
}

/// Where one plane's blocks lie in the list of all blocks, which is Y, Cb and Cr, each in raster order.
#[derive(Clone)]
pub(super) struct Plane {
    pub blocks: Range<usize>,
    pub across: usize,
}

impl Geometry {
    /// Checks a size that a header states at `offset`.
    pub(super) fn new(width: u16, height: u16, sampling: usize, offset: usize) -> Result<Self> {
        let (width, height, rows) = (usize::from(width), usize::from(height), 4 * sampling);
        let rule = if width == 0 || width % 8 != 0 || height % rows != 0 {
            format!("a multiple of 8×{rows}")
        } else if height < 2 * rows {
            format!("at least {} high", 2 * rows)
        } else if (width / 4) * (height / 4) > 0xFFFF {
            "at most 65,535 blocks of 4×4".to_owned()
        } else {
            return Ok(Self { across: width / 8, down: height / rows, sampling });
        };
        Err(Error::damaged(offset, format!("expected a picture size that is {rule}, found {width}×{height}")))
    }

    /// The width in pixels.
    pub fn width(self) -> u32 {
        8 * self.across as u32
    }

    /// The height in pixels.
    pub fn height(self) -> u32 {
        (4 * self.sampling * self.down) as u32
    }

    pub(super) fn planes(self) -> [Plane; 3] {
        let chroma = self.across * self.down;
        let luma = 2 * self.sampling * chroma;
        [
            Plane { blocks: 0..luma, across: 2 * self.across },
            Plane { blocks: luma..luma + chroma, across: self.across },
            Plane { blocks: luma + chroma..luma + 2 * chroma, across: self.across },
        ]
    }

    pub(super) fn block_count(self) -> usize {
        (2 * self.sampling + 2) * self.across * self.down
    }
}
