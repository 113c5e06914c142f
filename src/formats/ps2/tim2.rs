//! TIM2 pictures (section 4.2).

use crate::bytes::{Cursor, Error, Result};
use crate::media::Picture;

/// The first bytes of a TIM2 file.
pub const SIGNATURE: &[u8] = b"TIM2";
/// A file of at most this size is a canvas: a header for a picture that the game paints as it runs.
pub const CANVAS_SIZE: u64 = 64;

/// Widens a 16-bit colour of the console.
#[inline(always)]
pub fn rgba16(stored: [u8; 2]) -> [u8; 4] {
    let value = u32::from(u16::from_le_bytes(stored));
    let fives = value & 31 | (value >> 5 & 31) << 8 | (value >> 10 & 31) << 16;
    (fives << 3 | fives >> 2 & 0x07_0707 | ((value >> 15) * 0xFF00_0000)).to_le_bytes()
}

/// The console's alpha is opaque at 0x80.
#[inline(always)]
pub fn rgba32([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    [r, g, b, a.saturating_mul(2)]
}

/// Converts colours of type 1, 2 or 3.
fn convert(kind: u8, stored: &[u8], out: &mut [[u8; 4]]) {
    match kind {
        1 => out.iter_mut().zip(stored.as_chunks().0).for_each(|(out, colour)| *out = rgba16(*colour)),
        2 => out.iter_mut().zip(stored.as_chunks().0).for_each(|(out, &[r, g, b])| *out = [r, g, b, 255]),
        _ => out.iter_mut().zip(stored.as_chunks().0).for_each(|(out, colour)| *out = rgba32(*colour)),
    }
}

/// The header of one picture. Offsets count from its start.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    /// The width and height.
    pub size: [u16; 2],
    pixel_type: u8,
    palette_type: u8,
    colours: u16,
    /// Where the pixels start, where the palette starts, and where it ends.
    pub offsets: [u64; 3],
}

/// Reads a file's header, and gives the number of its pictures and where the first starts.
pub fn read_file_header(cursor: &mut Cursor) -> Result<(u16, u64)> {
    cursor.signature(SIGNATURE)?;
    cursor.u8("Version")?;
    let start = if cursor.u8("Alignment")? == 0 { 16 } else { 128 };
    Ok((cursor.u16("Pictures")?, start))
}

impl Header {
    /// Reads the header at the cursor.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.u32("Total length")?;
        let (palette, pixels, header) =
            (cursor.u32("Palette length")?, cursor.u32("Pixel length")?, cursor.u16("Header length")?);
        let colours = cursor.u16("Palette colours")?;
        cursor.skip(1).u8("Mip levels")?;
        let (palette_type, pixel_type) = (cursor.u8("Palette type")?, cursor.u8("Pixel type")?);
        let size = [cursor.u16("Width")?, cursor.u16("Height")?];
        cursor.block("GS registers", 24)?;
        let [header, pixels, palette] = [header.into(), pixels, palette].map(u64::from);
        Ok(Self {
            size,
            pixel_type,
            palette_type,
            colours,
            offsets: [header, header + pixels, header + pixels + palette],
        })
    }

    /// The name of its pixel format.
    pub fn format(&self) -> &'static str {
        ["rgba16", "rgb24", "rgba32", "ci4", "ci8"]
            .get(usize::from(self.pixel_type).wrapping_sub(1))
            .unwrap_or(&"unknown")
    }

    /// Checks that the picture lies within `available` bytes from its header.
    pub fn check(&self, available: u64) -> Result<()> {
        let ([width, height], [pixels, palette, end]) = (self.size.map(u64::from), self.offsets);
        let Some(bits) = [16, 24, 32, 4, 8]
            .get(usize::from(self.pixel_type).wrapping_sub(1))
            .filter(|_| self.palette_type & 63 <= 3)
        else {
            return Err(Error::damaged(
                0x12,
                format!(
                    "expected known types, found palette type {:#X} and pixel type {}",
                    self.palette_type, self.pixel_type
                ),
            ));
        };
        let needed = (width * height * bits).div_ceil(8);
        if needed == 0 || needed > palette - pixels || pixels < 48 {
            return Err(Error::damaged(
                8,
                format!("{width}×{height} pixels need {needed} bytes, but there are {}", palette - pixels),
            ));
        }
        if end > available {
            return Err(Error::damaged(
                available,
                format!("the picture needs {end} bytes, but the file ends after {available}"),
            ));
        }
        Ok(())
    }

    /// Whether its pixels can be swizzled: they have 8 bits, and the size fits the pattern.
    pub fn can_swizzle(&self) -> bool {
        self.pixel_type == 5 && self.size[0].is_multiple_of(16) && self.size[1].is_multiple_of(4)
    }

    fn palette(&self, stored: &[u8]) -> [[u8; 4]; 256] {
        let kind = self.palette_type & 63;
        if kind == 0 || self.colours == 0 || stored.is_empty() {
            return std::array::from_fn(|index| (index * if self.pixel_type == 4 { 17 } else { 1 }) as u8)
                .map(|grey| [grey, grey, grey, 255]);
        }
        let mut entries = [[0; 4]; 256];
        convert(kind, stored, &mut entries[..usize::from(self.colours).min(256)]);
        let is_exchanged = self.palette_type & 0x80 == 0 && (self.pixel_type == 5 || self.palette_type & 0x40 != 0);
        std::array::from_fn(|index| {
            entries[if is_exchanged { index & 0xE7 | (index & 8) << 1 | (index & 16) >> 1 } else { index }]
        })
    }

    /// Decodes the first level of the picture that `bytes` starts with. If it is not known whether the pixels are
    /// swizzled, the smoother reading wins.
    pub fn decode(&self, bytes: &[u8], swizzled: Option<bool>) -> Result<Picture> {
        self.check(bytes.len() as u64)?;
        if swizzled.is_none() && self.can_swizzle() {
            let [plain, unswizzled] = [false, true].map(|swizzled| self.decode(bytes, Some(swizzled)));
            return Ok([plain?, unswizzled?].into_iter().min_by_key(roughness).unwrap_or_default());
        }
        let [pixels, palette, end] = self.offsets.map(|offset| offset as usize);
        let (stored, mut picture) =
            (&bytes[pixels..palette], Picture::blank(self.size[0].into(), self.size[1].into())?);
        let (out, width, colours) =
            (picture.pixels_mut(), usize::from(self.size[0]), self.palette(&bytes[palette..end]));
        match self.pixel_type {
            4 => out
                .iter_mut()
                .zip(stored.iter().flat_map(|byte| [byte & 15, byte >> 4]))
                .for_each(|(out, index)| *out = colours[usize::from(index)]),
            5 if swizzled == Some(true) && self.can_swizzle() => {
                for (y, row) in out.chunks_exact_mut(width).enumerate() {
                    let (groups, turn) = (
                        stored[(2 * (y >> 2) + (y & 1)) * 2 * width..].as_chunks::<32>().0,
                        4 * ((y >> 1 ^ y >> 2) & 1),
                    );
                    for (out, group) in row.as_chunks_mut::<16>().0.iter_mut().zip(groups) {
                        *out = std::array::from_fn(|x| {
                            colours[usize::from(group[4 * (x & 7 ^ turn) + 2 * (x >> 3) + (y >> 1 & 1)])]
                        });
                    }
                }
            }
            5 => out.iter_mut().zip(stored).for_each(|(out, index)| *out = colours[usize::from(*index)]),
            kind => convert(kind, stored, out),
        }
        Ok(picture)
    }
}

/// The sum of the colour differences between neighbours across and down.
fn roughness(picture: &Picture) -> u64 {
    let (pixels, width) = (picture.pixels(), picture.width as usize);
    let differ = |a: &[[u8; 4]], b: &[[u8; 4]]| {
        a.iter().zip(b).map(|(a, b)| (0..3).map(|c| u64::from(a[c].abs_diff(b[c]))).sum::<u64>()).sum::<u64>()
    };
    differ(pixels, &pixels[width..]) + pixels.chunks(width).map(|row| differ(row, &row[1..])).sum::<u64>()
}
