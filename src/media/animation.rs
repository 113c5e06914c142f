//! Pictures in time, and their writers: APNG and GIF.

use std::borrow::Cow;
use std::collections::HashMap;

use super::Picture;
use super::png::{FAST, Packed, Palette};
use crate::bytes::{Error, Result, limits};

/// A sequence of pictures of one size, each decoded when it is asked for. A movie is one too.
pub struct Animation<'a> {
    /// The width and height of every frame.
    pub size: [u32; 2],
    /// How many ticks each frame is shown for.
    pub ticks: Vec<u32>,
    /// The length of a tick in seconds, as a fraction.
    pub tick: [u32; 2],
    /// Whether it starts again after the last frame.
    pub loops: bool,
    /// A pixel's width over its height when displayed.
    pub stretch: f32,
    /// The relative path of the sound that goes with it, and how many seconds after the first frame that starts.
    pub sound: Option<(String, f64)>,
    frame: Box<dyn Fn(usize) -> Result<Picture> + 'a>,
}

impl<'a> Animation<'a> {
    /// A silent animation with square pixels, in ticks of a thirtieth of a second.
    pub fn new(size: [u32; 2], ticks: Vec<u32>, loops: bool, frame: impl Fn(usize) -> Result<Picture> + 'a) -> Self {
        Self { size, ticks, tick: [1, 30], loops, stretch: 1.0, sound: None, frame: Box::new(frame) }
    }

    /// One frame, as far as it decodes.
    pub fn frame(&self, index: usize) -> Result<Picture> {
        if index >= self.ticks.len() {
            return Err(Error::usage(format!("there is no frame {index}; there are {}", self.ticks.len())));
        }
        (self.frame)(index)
    }

    /// When each frame starts, in seconds, and then when the last ends.
    pub fn times(&self) -> Vec<f64> {
        let ends = self.ticks.iter().scan(0.0, |sum, ticks| {
            *sum += f64::from(*ticks);
            Some(*sum * f64::from(self.tick[0]) / f64::from(self.tick[1]))
        });
        [0.0].into_iter().chain(ends).collect()
    }

    /// Every frame, if all of them are whole.
    pub fn frames(&self) -> Result<Vec<Picture>> {
        limits::PIXELS
            .check((u64::from(self.size[0]) * u64::from(self.size[1])).saturating_mul(self.ticks.len() as u64))?;
        if self.ticks.is_empty() || self.size.contains(&0) {
            return Err(Error::unsupported("this animation shows nothing"));
        }
        (0..self.ticks.len()).map(|index| self.frame(index)?.whole()).collect()
    }

    /// A lossless animated PNG with exact delays.
    pub fn to_apng(&self) -> Result<Vec<u8>> {
        let (frames, mut out) = (self.frames()?, Vec::new());
        let packed = Packed::new(&frames.iter().collect::<Vec<_>>());
        let mut encoder = packed.encoder(&mut out, FAST.0, FAST.1);
        encoder.set_animated(frames.len() as u32, u32::from(!self.loops))?;
        let mut writer = encoder.write_header()?;
        for (image, ticks) in packed.images.iter().zip(&self.ticks) {
            writer.set_frame_delay((ticks * self.tick[0]).min(0xFFFF) as u16, self.tick[1] as u16)?;
            writer.write_image_data(image)?;
        }
        writer.finish()?;
        Ok(out)
    }

    /// A GIF. It has 256 colours, one level of transparency, and delays in hundredths of a second, whose rounding
    /// does not add up. Frames that fit those limits are exact.
    pub fn to_gif(&self) -> Result<Vec<u8>> {
        let failed = |cause: &dyn std::fmt::Display| Error::unsupported(format!("cannot be written as a GIF: {cause}"));
        let [width, height] =
            [u16::try_from(self.size[0]), u16::try_from(self.size[1])].map(|side| side.map_err(|error| failed(&error)));
        let (width, height, (colours, images)) = (width?, height?, gif_indices(&self.frames()?));
        let transparent = colours.iter().position(|colour| colour[3] == 0).map(|index| index as u8);
        let write = || {
            let palette: Vec<_> = colours.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
            let mut encoder = gif::Encoder::new(Vec::new(), width, height, &palette)?;
            self.loops.then(|| encoder.set_repeat(gif::Repeat::Infinite)).transpose()?;
            for (image, span) in images.iter().zip(self.times().windows(2)) {
                let delay = ((span[1] * 100.0).round() - (span[0] * 100.0).round()) as u16;
                let (buffer, dispose) = (Cow::from(image), gif::DisposalMethod::Background);
                encoder.write_frame(&gif::Frame {
                    width,
                    height,
                    delay,
                    dispose,
                    transparent,
                    buffer,
                    ..Default::default()
                })?;
            }
            encoder.into_inner()
        };
        write().map_err(|error| failed(&error))
    }
}

/// One palette for all frames, so that what stands still does not flicker, and each frame's indices.
fn gif_indices(frames: &[Picture]) -> (Vec<[u8; 4]>, Vec<Vec<u8>>) {
    let binary = |&[r, g, b, a]: &[u8; 4]| if a < 128 { [0; 4] } else { [r, g, b, 255] };
    let pixels = || frames.iter().map(|frame| frame.pixels().iter().map(binary));
    let mut palette = Palette::new();
    if let Some(images) = pixels().map(|frame| frame.map(|pixel| palette.index(pixel)).collect()).collect() {
        return (palette.colours, images);
    }
    let opaque: Vec<_> = pixels().flatten().filter(|pixel| pixel[3] > 0).flatten().collect();
    let network = color_quant::NeuQuant::new((opaque.len() >> 19).clamp(1, 30) as i32, 255, &opaque);
    let (mut nearest, mut colours) = (
        HashMap::from([([0; 4], 255)]),
        network.color_map_rgb().as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect::<Vec<_>>(),
    );
    colours.push([0; 4]);
    let mut index = |pixel: [u8; 4]| *nearest.entry(pixel).or_insert_with(|| network.index_of(&pixel) as u8);
    (colours, pixels().map(|frame| frame.map(&mut index).collect()).collect())
}
