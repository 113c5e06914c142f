use serde::{Deserialize, Serialize};

use crate::bytes::{Error, Link, Result, limits};

/// Pixels as RGBA8: top row first, alpha not premultiplied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes for each pixel.
    pub rgba: Vec<u8>,
    /// Why parts could not be decoded. Those parts are hatched, and such a picture is never exported.
    pub faults: Vec<Error>,
}

/// A place to draw in a picture.
pub struct Canvas<'a> {
    /// The pixels from the place's top left corner to the end of the picture.
    pub rgba: &'a mut [u8],
    /// The bytes from one row to the next.
    pub stride: usize,
}

/// What is known of a picture without decoding it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Shape {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// How the pixels are stored, such as `HVQ 2.0` or `ci4`.
    pub format: String,
}

impl Shape {
    /// A shape from its parts.
    pub fn new(width: impl Into<u32>, height: impl Into<u32>, format: impl ToString) -> Self {
        Self { width: width.into(), height: height.into(), format: format.to_string() }
    }
}

/// An area of a picture that leads to a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Mark {
    /// Left, top, width and height in pixels.
    pub area: [f32; 4],
    /// What is there.
    pub label: String,
    /// The node.
    pub link: Link,
    /// The grid that this is a cell of. A mark with none is always live, and is drawn only when pointed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grid: Option<String>,
}

impl Picture {
    /// A transparent picture, within [`limits::PIXELS`].
    pub fn blank(width: u32, height: u32) -> Result<Self> {
        let pixels = limits::PIXELS.check(u64::from(width) * u64::from(height))?;
        Ok(Self { width, height, rgba: vec![0; 4 * pixels], faults: Vec::new() })
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// The pixels, row by row.
    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.rgba.as_chunks_mut().0
    }

    /// The place whose top left corner is at `x`, `y`.
    pub fn canvas(&mut self, x: u32, y: u32) -> Canvas<'_> {
        let stride = 4 * self.width as usize;
        Canvas { rgba: &mut self.rgba[y as usize * stride + 4 * x as usize..], stride }
    }

    /// This picture if every part of it decoded, and otherwise its first fault.
    pub fn whole(mut self) -> Result<Self> {
        if self.faults.is_empty() { Ok(self) } else { Err(self.faults.swap_remove(0)) }
    }

    /// The picture shrunk by a whole factor, by averaging, until neither side is over `side`.
    pub fn thumbnail(self, side: u32) -> Self {
        let factor = self.width.max(self.height).div_ceil(side.max(1)) as usize;
        if factor <= 1 || self.rgba.is_empty() {
            return self;
        }
        let (width, row_bytes) = (self.width as usize, 4 * self.width as usize);
        // At most 257 rows fit a 16-bit sum, so a taller band is sampled.
        let row_step = factor.div_ceil(256);
        let mut sums = vec![0u16; row_bytes];
        let mut rgba = Vec::with_capacity(self.rgba.len() / factor / factor + row_bytes);
        for band in self.rgba.chunks(row_bytes * factor) {
            sums.fill(0);
            let rows = band.chunks_exact(row_bytes).step_by(row_step);
            let row_count = rows.len();
            for row in rows {
                add_row(&mut sums, row);
            }
            for cell in sums.as_chunks::<4>().0.chunks(factor) {
                let total =
                    cell.iter().fold([0.0; 4], |total, pixel| [0, 1, 2, 3].map(|c| total[c] + f32::from(pixel[c])));
                let share = 1.0 / (cell.len() * row_count) as f32;
                rgba.extend(total.map(|sum: f32| (sum * share + 0.5) as u8));
            }
        }
        Self { width: width.div_ceil(factor) as u32, height: self.height.div_ceil(factor as u32), rgba, ..self }
    }
}

/// As a function of its own, the slices are known to be apart, so the loop is vectorised without a test.
#[inline(never)]
fn add_row(sums: &mut [u16], row: &[u8]) {
    sums.iter_mut().zip(row).for_each(|(sum, byte)| *sum += u16::from(*byte));
}

impl Canvas<'_> {
    /// The first `height` rows of `width` pixels.
    pub fn rows(&mut self, width: u32, height: u32) -> impl Iterator<Item = &mut [[u8; 4]]> {
        let rows = self.rgba.chunks_mut(self.stride).take(height as usize);
        rows.map(move |row| &mut row.as_chunks_mut().0[..width as usize])
    }

    /// Covers an area with stripes that nobody could take for a decoded picture.
    pub fn hatch(&mut self, width: u32, height: u32) {
        for (y, row) in self.rows(width, height).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                *pixel = if (x + y) / 6 % 2 == 0 { [255, 0, 140, 255] } else { [255, 235, 245, 255] };
            }
        }
    }
}
