//! Lossless PNG, in the narrowest colour type that holds the pixels exactly.

use png::{BitDepth, ColorType, DeflateCompression, Encoder, Filter};

use super::Picture;
use crate::bytes::{Error, Result};

/// How hard to compress.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// One quick pass.
    #[default]
    Fast,
    /// The smallest of several slow passes.
    Smallest,
}

impl From<png::EncodingError> for Error {
    fn from(error: png::EncodingError) -> Self {
        Self::unsupported(format!("cannot be written as a PNG: {error}"))
    }
}

/// Up to 256 colours, each with its index.
pub(super) struct Palette {
    pub colours: Vec<[u8; 4]>,
    /// Open addressing: a slot holds an index plus one.
    slots: [u16; 1024],
}

impl Palette {
    pub fn new() -> Self {
        Self { colours: Vec::new(), slots: [0; _] }
    }

    /// The colour's index, adding it if it is new. `None` when it would be the 257th.
    #[inline]
    pub fn index(&mut self, colour: [u8; 4]) -> Option<u8> {
        let mut slot = (u32::from_le_bytes(colour).wrapping_mul(0x9E37_79B1) >> 22) as usize;
        loop {
            match self.slots[slot].checked_sub(1) {
                Some(index) if self.colours[usize::from(index)] == colour => return Some(index as u8),
                Some(_) => slot = (slot + 1) % self.slots.len(),
                None => {
                    let index = u8::try_from(self.colours.len()).ok()?;
                    self.colours.push(colour);
                    self.slots[slot] = u16::from(index) + 1;
                    return Some(index);
                }
            }
        }
    }
}

/// The rows of one or more pictures of one size, in a form that they can share.
pub(super) struct Packed {
    size: [u32; 2],
    colour: ColorType,
    depth: BitDepth,
    palette: Vec<[u8; 4]>,
    pub images: Vec<Vec<u8>>,
}

impl Packed {
    pub fn new(pictures: &[&Picture]) -> Self {
        Self::indexed(pictures).unwrap_or_else(|| Self::direct(pictures))
    }

    fn indexed(pictures: &[&Picture]) -> Option<Self> {
        let mut palette = Palette::new();
        let index = |picture: &&Picture| picture.pixels().iter().map(|pixel| palette.index(*pixel)).collect();
        let mut images = pictures.iter().map(index).collect::<Option<Vec<Vec<u8>>>>()?;
        let depth = match palette.colours.len() {
            0..=2 => BitDepth::One,
            3..=4 => BitDepth::Two,
            5..=16 => BitDepth::Four,
            _ => BitDepth::Eight,
        };
        let (size, bits) = ([pictures[0].width, pictures[0].height], depth as usize);
        if bits < 8 {
            let pack = |group: &[u8]| group.iter().zip(1..).map(|(index, n)| index << (8 - n * bits)).sum();
            for image in &mut images {
                *image = image.chunks(size[0].max(1) as usize).flat_map(|row| row.chunks(8 / bits).map(pack)).collect();
            }
        }
        Some(Self { size, colour: ColorType::Indexed, depth, palette: palette.colours, images })
    }

    fn direct(pictures: &[&Picture]) -> Self {
        let opaque =
            pictures.iter().all(|picture| picture.pixels().iter().fold(255, |all, pixel| all & pixel[3]) == 255);
        let rows = |picture: &&Picture| match opaque {
            true => picture.pixels().iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened(),
            false => picture.rgba.clone(),
        };
        Self {
            size: [pictures[0].width, pictures[0].height],
            colour: if opaque { ColorType::Rgb } else { ColorType::Rgba },
            depth: BitDepth::Eight,
            palette: Vec::new(),
            images: pictures.iter().map(rows).collect(),
        }
    }

    pub fn encoder<'a>(&self, out: &'a mut Vec<u8>, level: u8, filter: Filter) -> Encoder<'static, &'a mut Vec<u8>> {
        let mut encoder = Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(self.colour);
        encoder.set_depth(self.depth);
        encoder.set_deflate_compression(DeflateCompression::Level(level));
        encoder.set_filter(filter);
        if !self.palette.is_empty() {
            encoder.set_palette(self.palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
        }
        if let Some(last) = self.palette.iter().rposition(|colour| colour[3] < 255) {
            encoder.set_trns(self.palette[..=last].iter().map(|colour| colour[3]).collect::<Vec<_>>());
        }
        encoder
    }

    fn write(&self, level: u8, filter: Filter) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        let mut writer = self.encoder(&mut out, level, filter).write_header()?;
        writer.write_image_data(&self.images[0])?;
        writer.finish()?;
        Ok(out)
    }
}

/// Game pictures have few distinct colours, so they compress best unfiltered.
pub(super) const FAST: (u8, Filter) = (2, Filter::NoFilter);

impl Picture {
    /// The picture as a PNG file with exactly these pixels, including the colour of transparent ones.
    pub fn to_png(&self, effort: Effort) -> Result<Vec<u8>> {
        let packed = Packed::new(&[self]);
        let mut best = packed.write(FAST.0, FAST.1)?;
        if effort == Effort::Smallest {
            // A palette can cost more than it saves in a small picture.
            let direct = (packed.colour == ColorType::Indexed).then(|| Packed::direct(&[self]));
            for packed in std::iter::once(&packed).chain(&direct) {
                for filter in [Filter::NoFilter, Filter::Sub, Filter::Up, Filter::Paeth, Filter::Adaptive] {
                    best = std::cmp::min_by_key(best, packed.write(9, filter)?, Vec::len);
                }
            }
        }
        Ok(best)
    }
}
