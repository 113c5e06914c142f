//! The console's own sound files: VAG and SShd (sections 5.2 and 5.3).

use crate::bytes::{Cursor, Error, Result};
use crate::media::Sound;

/// How the samples are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Coding {
    BigEndian,
    LittleEndian,
    Adpcm,
}

/// The header of a VAG or SShd file.
#[derive(Clone, Debug)]
pub struct Header {
    rate: u32,
    channels: u32,
    coding: Coding,
    /// The bytes of one channel before the next takes its turn.
    interleave: usize,
    body: std::ops::Range<usize>,
}

impl Header {
    /// Whether a file starts like one.
    pub fn is_one(head: &[u8]) -> bool {
        head.starts_with(b"VAGp") || head.starts_with(b"SShd")
    }

    /// Reads either header.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        if cursor.text("Signature", 4)? == b"VAGp" {
            let (length, rate) =
                (cursor.big_endian().seek(0x0C).u32("Data length")? as usize, cursor.u32("Sample rate")?);
            cursor.seek(0x20).text("Name", 16)?;
            return Ok(Self {
                rate,
                channels: 1,
                coding: Coding::Adpcm,
                interleave: 16,
                body: 0x30..length.saturating_add(0x30),
            });
        }
        let (coding, name, unit) = match cursor.skip(4).u32("Coding")? {
            0 => (Coding::BigEndian, "big-endian PCM", 2),
            1 => (Coding::LittleEndian, "PCM", 2),
            0x10 => (Coding::Adpcm, "ADPCM", 16),
            other => return Err(Error::unsupported(format!("the SShd coding {other:#X} is not known"))),
        };
        cursor.means(name);
        let (rate, channels, interleave) =
            (cursor.u32("Sample rate")?, cursor.u32("Channels")?, cursor.u32("Interleave")? as usize);
        if channels > 1 && (!(1..=1 << 24).contains(&interleave) || interleave % unit != 0) {
            return Err(Error::damaged(
                0x14,
                format!("expected an interleave that is a multiple of {unit}, found {interleave}"),
            ));
        }
        cursor.hex32("Loop start")?;
        cursor.hex32("Loop end")?;
        cursor.signature(b"SSbd")?;
        let body = 0x28..(cursor.u32("Body length")? as usize).saturating_add(0x28);
        Ok(Self { rate, channels, coding, interleave: if channels > 1 { interleave } else { unit }, body })
    }

    /// Decodes as much of the body as the file holds. The channels share a last, short turn equally.
    pub fn decode(&self, file: &[u8]) -> Result<Sound> {
        let body = file.get(self.body.start..self.body.end.min(file.len())).unwrap_or_default();
        let (channels, (unit, samples)) = (
            Sound::silent(self.rate, self.channels, 0)?.channels,
            if self.coding == Coding::Adpcm { (16, 28) } else { (2, 1) },
        );
        let turn = self.interleave * channels;
        // A body that is cut off in mid-turn has only some of its channels there.
        let body = if self.body.end > file.len() { &body[..body.len() - body.len() % turn] } else { body };
        let mut sound = Sound::silent(self.rate, self.channels, body.len() / channels / unit * samples)?;
        for channel in 0..channels {
            let blocks = body
                .chunks(turn)
                .map(|turn| (turn, turn.len() / channels))
                .map(|(turn, share)| &turn[channel * share..][..share]);
            let (mut out, mut history) = (sound.samples.iter_mut().skip(channel).step_by(channels), [0; 2]);
            for block in blocks {
                let pcm = block.as_chunks::<2>().0.iter().copied();
                match self.coding {
                    Coding::BigEndian => pcm.zip(&mut out).for_each(|(stored, out)| *out = i16::from_be_bytes(stored)),
                    Coding::LittleEndian => {
                        pcm.zip(&mut out).for_each(|(stored, out)| *out = i16::from_le_bytes(stored))
                    }
                    Coding::Adpcm => block
                        .as_chunks()
                        .0
                        .iter()
                        .flat_map(|frame| adpcm_frame(frame, &mut history))
                        .zip(&mut out)
                        .for_each(|(sample, out)| *out = sample),
                }
            }
        }
        Ok(sound)
    }
}

/// The history keeps unclamped values, newest first.
fn adpcm_frame(frame: &[u8; 16], history: &mut [i32; 2]) -> [i16; 28] {
    let [a, b] = [[0, 0], [60, 0], [115, -52], [98, -55], [122, -60]]
        .get(usize::from(frame[0] >> 4))
        .copied()
        .unwrap_or([0i32; 2]);
    let shift = if frame[0] & 15 > 12 { 9 } else { frame[0] & 15 };
    std::array::from_fn(|n| {
        let code = i32::from((frame[2 + n / 2] << (4 - n % 2 * 4)) as i8 >> 4);
        let predicted = a.wrapping_mul(history[0]).wrapping_add(b.wrapping_mul(history[1])) / 64;
        let value = if frame[1] == 7 { 0 } else { ((code << 12) >> shift) + predicted };
        *history = [value, history[0]];
        value.clamp(-0x8000, 0x7FFF) as i16
    })
}
