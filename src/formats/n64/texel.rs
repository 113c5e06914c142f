//! The console's pixel formats (section 9 of `docs/formats/mario-party.md`).

use std::fmt;

use crate::bytes::{Error, Result};
use crate::media::Picture;

/// How pixels are stored. The number is the bits in a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Colour, and at 16 and 32 bits alpha.
    Direct(u8),
    /// An index into a palette.
    Indexed(u8),
    /// One value for all four channels.
    Intensity(u8),
    /// A grey and an alpha.
    IntensityAlpha(u8),
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self {
            Self::Direct(24) => "rgb",
            Self::Direct(_) => "rgba",
            Self::Indexed(_) => "ci",
            Self::Intensity(_) => "i",
            Self::IntensityAlpha(_) => "ia",
        };
        write!(f, "{name}{}", self.bits())
    }
}

/// Widens a big-endian RGBA5551 pixel.
#[inline(always)]
pub fn rgba16(stored: [u8; 2]) -> [u8; 4] {
    let value = u32::from(u16::from_be_bytes(stored));
    let fives = (value >> 11) | (value >> 6 & 31) << 8 | (value >> 1 & 31) << 16;
    (fives << 3 | fives >> 2 & 0x07_0707 | ((value & 1) * 0xFF00_0000)).to_le_bytes()
}

impl Format {
    /// The bits in a pixel.
    pub fn bits(self) -> u8 {
        let (Self::Direct(bits) | Self::Indexed(bits) | Self::Intensity(bits) | Self::IntensityAlpha(bits)) = self;
        bits
    }

    /// Whether the console has this format.
    pub fn exists(self) -> bool {
        matches!(
            self,
            Self::Direct(16 | 24 | 32)
                | Self::Indexed(1 | 2 | 4 | 8)
                | Self::Intensity(4 | 8)
                | Self::IntensityAlpha(4 | 8 | 16)
        )
    }

    /// The colour of a value of at most 8 bits.
    fn colour(self, value: u8, palette: &[[u8; 4]]) -> [u8; 4] {
        let grey = |grey, alpha| [grey, grey, grey, alpha];
        match self {
            Self::Intensity(4) => [value * 17; 4],
            Self::Intensity(_) => [value; 4],
            Self::IntensityAlpha(4) => grey((value >> 1) << 5 | (value >> 1) << 2 | value >> 2, (value & 1) * 255),
            Self::IntensityAlpha(_) => grey((value >> 4) * 17, (value & 15) * 17),
            _ => palette.get(usize::from(value)).copied().unwrap_or_default(),
        }
    }
}

/// Where a picture's pixels lie in a file, and how they are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texels {
    /// The format, which must [exist](Format::exists).
    pub format: Format,
    /// The width and height.
    pub size: [u16; 2],
    /// The offset of the first pixel.
    pub offset: usize,
}

impl Texels {
    /// The number of pixels.
    pub fn count(self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The number of bytes that they take.
    pub fn stored_size(self) -> u64 {
        (self.count() * u64::from(self.format.bits())).div_ceil(8)
    }

    /// The stored pixels.
    pub fn bytes(self, file: &[u8]) -> Result<&[u8]> {
        let (rest, len) = (file.get(self.offset..).unwrap_or_default(), self.stored_size());
        usize::try_from(len)
            .ok()
            .and_then(|len| rest.get(..len))
            .ok_or_else(|| Error::damaged(self.offset, format!("expected {len} bytes of pixels, found {}", rest.len())))
    }

    /// Whether any index lies past the end of a palette of `colours`. Such a pixel is transparent.
    pub fn passes_palette(self, file: &[u8], colours: usize) -> bool {
        let Format::Indexed(bits) = self.format else { return false };
        let indices = self
            .bytes(file)
            .unwrap_or_default()
            .iter()
            .flat_map(|byte| (0..8 / bits).map(move |n| byte << (n * bits) >> (8 - bits)));
        indices.take(self.count() as usize).any(|index| usize::from(index) >= colours)
    }

    /// Decodes the pixels. Only an indexed format uses the palette.
    pub fn decode(self, file: &[u8], palette: &[[u8; 4]]) -> Result<Picture> {
        let (stored, format) = (self.bytes(file)?, self.format);
        let mut picture = Picture::blank(self.size[0].into(), self.size[1].into())?;
        let out = picture.pixels_mut();
        let mut colours = [[0; 4]; 256];
        if format.bits() <= 8 {
            colours
                .iter_mut()
                .zip(0..=u8::MAX >> (8 - format.bits()))
                .for_each(|(colour, value)| *colour = format.colour(value, palette));
        }
        match (format, format.bits()) {
            (_, 1) => unpack::<8>(stored, &colours, out),
            (_, 2) => unpack::<4>(stored, &colours, out),
            (_, 4) => unpack::<2>(stored, &colours, out),
            (_, 8) => unpack::<1>(stored, &colours, out),
            (Format::Direct(_), 16) => convert(stored, out, rgba16),
            (_, 16) => convert(stored, out, |[grey, alpha]| [grey, grey, grey, alpha]),
            (_, 24) => convert(stored, out, |[r, g, b]| [r, g, b, 255]),
            _ => out.as_flattened_mut().copy_from_slice(stored),
        }
        Ok(picture)
    }
}

#[inline(always)]
fn convert<const N: usize>(stored: &[u8], out: &mut [[u8; 4]], widen: impl Fn([u8; N]) -> [u8; 4]) {
    out.iter_mut().zip(stored.as_chunks().0).for_each(|(pixel, stored)| *pixel = widen(*stored));
}

/// `N` pixels to a byte, the first in the high bits.
fn unpack<const N: usize>(stored: &[u8], colours: &[[u8; 4]; 256], out: &mut [[u8; 4]]) {
    let pixels =
        |byte: u8| -> [_; N] { std::array::from_fn(|n| colours[usize::from(byte << (n * 8 / N) >> (8 - 8 / N))]) };
    let (whole, rest) = out.as_chunks_mut::<N>();
    whole.iter_mut().zip(stored).for_each(|(out, byte)| *out = pixels(*byte));
    rest.copy_from_slice(&pixels(stored.last().copied().unwrap_or(0))[..rest.len()]);
}

/// A palette of RGBA5551 entries. No index reaches past the first 256.
pub fn palette16(stored: &[u8]) -> Vec<[u8; 4]> {
    stored.as_chunks().0.iter().take(256).copied().map(rgba16).collect()
}
