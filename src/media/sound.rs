use crate::bytes::{Error, Result, limits};

/// Decoded sound.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    /// The number of channels.
    pub channels: usize,
    /// The samples, with the channels taking turns.
    pub samples: Vec<i16>,
    /// The first sample of a loop that runs to the end.
    pub loop_start: Option<u32>,
}

impl Sound {
    /// Silence of `length` samples in each channel, within [`limits::IN_MEMORY`].
    pub fn silent(rate: u32, channels: u32, length: usize) -> Result<Self> {
        if !(1..=8).contains(&channels) || !(1..=384_000).contains(&rate) {
            return Err(Error::new(
                crate::ErrorKind::Damaged,
                format!("expected 1 to 8 channels at an audible rate, found {channels} at {rate} Hz"),
            ));
        }
        let count = limits::IN_MEMORY.check(2 * u64::from(channels) * length as u64)? / 2;
        Ok(Self { rate, channels: channels as usize, samples: vec![0; count], loop_start: None })
    }

    /// The number of samples in each channel.
    pub fn length(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// The sound as a 16-bit PCM WAV file. A loop goes in a `smpl` chunk, which samplers and editors read.
    pub fn to_wav(&self) -> Vec<u8> {
        let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let (channels, size) = (self.channels as u32, 2 * self.samples.len() as u32);
        let format = words(&[16, 1 | channels << 16, self.rate, 2 * channels * self.rate, (2 * channels) | 16 << 16]);
        let looped = self.loop_start.map(|start| {
            let fields =
                [60, 0, 0, 1_000_000_000 / self.rate, 60, 0, 0, 0, 1, 0, 0, 0, start, self.length() as u32 - 1, 0, 0];
            [&b"smpl"[..], &words(&fields)].concat()
        });
        let tail = looped.unwrap_or_default();
        let mut out =
            [&b"RIFF"[..], &words(&[36 + size + tail.len() as u32]), b"WAVEfmt ", &format, b"data", &words(&[size])]
                .concat();
        out.reserve(size as usize + tail.len());
        out.extend(self.samples.iter().flat_map(|sample| sample.to_le_bytes()));
        out.extend(tail);
        out
    }
}
