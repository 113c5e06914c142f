//! Pictures that the user brings.

use png::{Decoder, Transformations};

use super::Picture;
use crate::bytes::{Error, ErrorKind, Result};

impl Picture {
    /// Reads a PNG of any colour type and depth.
    pub fn from_png(file: &[u8]) -> Result<Self> {
        let unreadable = |why: png::DecodingError| {
            Error::new(ErrorKind::Damaged, format!("the picture is not a readable PNG ({why})"))
        };
        let mut decoder = Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut picture = Self::blank(reader.info().width, reader.info().height)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let channels = reader.next_frame(&mut samples).map_err(unreadable)?.color_type.samples();
        for (out, pixel) in picture.pixels_mut().iter_mut().zip(samples.chunks(channels)) {
            *out = if let [grey, alpha] = *pixel {
                [grey, grey, grey, alpha]
            } else {
                pixel.try_into().unwrap_or_default()
            };
        }
        Ok(picture)
    }

    /// The picture laid over black, and whether that changed it.
    pub fn over_black(mut self) -> (Self, bool) {
        let mut changed = false;
        for pixel in self.pixels_mut().iter_mut().filter(|pixel| pixel[3] < 255) {
            let [r, g, b, _] = pixel.map(|channel| ((u16::from(channel) * u16::from(pixel[3]) + 127) / 255) as u8);
            (*pixel, changed) = ([r, g, b, 255], true);
        }
        (self, changed)
    }

    /// The peak signal-to-noise ratio of red, green and blue against an opaque picture of the same size, up to 99 dB.
    pub fn psnr(&self, other: &Self) -> f64 {
        let error: u64 = self.rgba.iter().zip(&other.rgba).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum();
        (10.0 * (255.0 * 255.0 * 3.0 * self.pixels().len() as f64 / error as f64).log10()).min(99.0)
    }
}
