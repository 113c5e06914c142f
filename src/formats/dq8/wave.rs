//! RIFF WAVE files, with plain PCM or Level-5's own ADPCM (section 5.1).

use crate::bytes::{Cursor, Error, Result, le16, le32};
use crate::media::Sound;

const STEPS: [i64; 32] = [
    4096, 5198, 6597, 8372, 10625, 13484, 17113, 21718, 27563, 34980, 44393, 56339, 71500, 90741, 115160, 146149,
    185478, 235390, 298734, 379123, 481145, 610622, 774940, 983477, 1248130, 1584003, 2010258, 2551218, 3237751,
    4109030, 5214770, 6618065,
];
const FRAME_BYTES: usize = 18;
const FRAME_SAMPLES: usize = 32;

/// The chunks of a WAVE file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wave<'a> {
    format: &'a [u8],
    filters: &'a [u8],
    control: &'a [u8],
    data: Option<&'a [u8]>,
}

impl<'a> Wave<'a> {
    /// Whether a file starts like one.
    pub fn is_one(head: &[u8]) -> bool {
        head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE")
    }

    /// Walks the chunks. The RIFF length is wrong in the game's files, so it is not used.
    pub fn read(cursor: &mut Cursor<'a, '_>) -> Result<Self> {
        cursor.signature(b"RIFF")?;
        cursor.u32("RIFF length (unused)")?;
        cursor.signature(b"WAVE")?;
        let (mut wave, file) = (Self::default(), cursor.bytes());
        while let Some(&[a, b, c, d, ..]) =
            file.get(cursor.position()..).and_then(|rest| rest.get(..8)).filter(|head| head[..4] != [0; 4])
        {
            let (tag, length) = ([a, b, c, d], le32(file, cursor.position() + 4).unwrap_or(0) as usize);
            let length = length.min(file.len() - cursor.position() - 8);
            let body = &cursor.block(&format!("{} chunk", tag.trim_ascii().escape_ascii()), 8 + length)?[8..];
            cursor.skip(length % 2);
            match &tag {
                b"fmt " => wave.format = body,
                b"pflt" => wave.filters = body,
                b"ctrl" => wave.control = body,
                b"data" => wave.data = wave.data.or(Some(body)),
                _ => {}
            }
        }
        Ok(wave)
    }

    /// Decodes the sound.
    pub fn decode(&self) -> Result<Sound> {
        let lacks = |chunk: &str| Error::damaged(12, format!("the WAVE file has no usable {chunk} chunk"));
        let ((format, channels), rate) =
            le16(self.format, 0).zip(le16(self.format, 2)).zip(le32(self.format, 4)).ok_or_else(|| lacks("fmt"))?;
        let data = self.data.ok_or_else(|| lacks("data"))?;
        let silent = |bytes: usize, samples| {
            Sound::silent(rate, channels.into(), data.len() / bytes / usize::from(channels.max(1)) * samples)
        };
        let mut sound = match (format, le16(self.format, 14)) {
            (1, Some(bits @ (8 | 16))) => {
                let mut sound = silent(usize::from(bits / 8), 1)?;
                let widen = |stored: &[u8]| {
                    if let [low, high] = *stored {
                        i16::from_le_bytes([low, high])
                    } else {
                        (i16::from(stored[0]) - 128) << 8
                    }
                };
                sound
                    .samples
                    .iter_mut()
                    .zip(data.chunks_exact(usize::from(bits / 8)))
                    .for_each(|(out, stored)| *out = widen(stored));
                sound
            }
            (0x0555, _) if le32(self.filters, 0) == Some(3) => self.adpcm(data, silent(FRAME_BYTES, FRAME_SAMPLES)?),
            (0x0555, _) => return Err(lacks("pflt")),
            (_, bits) => {
                return Err(Error::unsupported(format!(
                    "WAVE format {format:#X} with {} bits is not decoded",
                    bits.unwrap_or(0)
                )));
            }
        };
        sound.loop_start = le32(self.control, 4)
            .filter(|start| le32(self.control, 0) != Some(0) && (*start as usize) < sound.length());
        Ok(sound)
    }

    fn adpcm(&self, data: &[u8], mut sound: Sound) -> Sound {
        let count = le32(self.filters, 4).unwrap_or(0) as usize;
        let coefficient = |filter: usize, n: usize| {
            le32(self.filters, 8 + 12 * filter + 4 * n)
                .filter(|_| filter < count)
                .map_or(0, |word| i64::from(word as i32))
        };
        let filters: [[i64; 3]; 32] = std::array::from_fn(|filter| [0, 1, 2].map(|n| coefficient(filter, n)));
        let (channels, mut histories) = (sound.channels, [[0i64; 3]; 8]);
        for (out, frames) in sound
            .samples
            .chunks_exact_mut(FRAME_SAMPLES * channels)
            .zip(data.as_chunks::<FRAME_BYTES>().0.chunks(channels))
        {
            for (channel, (frame, history)) in frames.iter().zip(&mut histories).enumerate() {
                let head = usize::from(u16::from_le_bytes([frame[0], frame[1]]));
                let ([c1, c2, c3], steps) = (filters[head >> 10 & 31], [STEPS[head >> 5 & 31], STEPS[head & 31]]);
                for n in 0..FRAME_SAMPLES {
                    let (code, [p1, p2, p3]) = (i64::from((frame[2 + n / 2] << (n % 2 * 4)) as i8 >> 4), *history);
                    let sample = ((code * steps[usize::from(code < 0)] - (c1 * p1 + c2 * p2 + c3 * p3)) >> 12)
                        .clamp(-0x8000, 0x7FFF);
                    (*history, out[n * channels + channel]) = ([sample, p1, p2], sample as i16);
                }
            }
        }
        sound
    }
}
