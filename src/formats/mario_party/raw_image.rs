//! The small picture formats of the main filesystem: raw images and fonts (section 12.1).

use std::ops::Range;

use crate::bytes::be32;
use crate::formats::n64::{Format, Texels};

/// A file of pictures with nothing but a short header.
#[derive(Clone, Debug)]
pub struct RawImages {
    /// `raw32`, `raw-ci8` or `font`.
    pub kind: &'static str,
    /// The names of the header's words.
    pub header: &'static [&'static str],
    /// Where its RGBA5551 palette lies.
    pub palette: Range<usize>,
    /// Runs of pictures that follow each other: the first of each, and how many there are.
    runs: [(Texels, usize); 2],
}

impl RawImages {
    /// Reads a file of `size` bytes that starts with `head`, if its header and its exact length fit.
    pub fn read(head: &[u8], size: u64) -> Option<Self> {
        let [kind, second, third] = [be32(head, 0)?, be32(head, 4)?, be32(head, 8)?].map(|word| word as usize);
        if kind == 12 {
            return Self::font(second, third, size.try_into().ok()?);
        }
        let (name, header, format, offset): (_, &[_], _, _) = match (kind, second) {
            (4, 32) => ("raw32", &["Kind", "Depth", "Width", "Height"], Format::Direct(32), 16),
            (5, 1..=256) => ("raw-ci8", &["Kind", "Colours", "Width", "Height"], Format::Indexed(8), 16 + 2 * second),
            _ => return None,
        };
        let texels = Texels { format, size: [third.try_into().ok()?, be32(head, 12)?.try_into().ok()?], offset };
        let fits = texels.count() > 0 && offset as u64 + texels.stored_size() == size;
        fits.then_some(Self { kind: name, header, palette: 16..offset, runs: [(texels, 1), (texels, 0)] })
    }

    fn font(icons: usize, glyphs: usize, end: usize) -> Option<Self> {
        let (icon_bytes, glyph_bytes) =
            (glyphs.checked_sub(icons)?, end.checked_sub(glyphs).filter(|bytes| *bytes > 0)?);
        let fits = |&(_, cell): &(_, usize)| {
            icons > 12 && icons.is_multiple_of(2) && icon_bytes % cell == 0 && glyph_bytes % (cell / 2) == 0
        };
        let (size, cell) = [([10, 12], 120), ([8, 8], 64)].into_iter().find(fits)?;
        let runs = [
            (Texels { format: Format::Indexed(8), size, offset: icons }, icon_bytes / cell),
            (Texels { format: Format::Intensity(4), size, offset: glyphs }, glyph_bytes / (cell / 2)),
        ];
        Some(Self {
            kind: "font",
            header: &["Palette offset", "Icon offset", "Glyph offset"],
            palette: 12..icons,
            runs,
        })
    }

    /// Every picture. A font has its icons, then its glyphs.
    pub fn images(&self) -> impl Iterator<Item = Texels> + use<> {
        self.runs.into_iter().flat_map(|(first, count)| {
            (0..count).map(move |n| Texels { offset: first.offset + n * first.stored_size() as usize, ..first })
        })
    }
}
