//! Random access to a deflate stream that is too large to hold.

use std::sync::Mutex;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

use crate::bytes::{Data, Error, Result, Source, lock};

/// A checkpoint takes about 45 kB, so this many take 45 MB.
const CHECKPOINTS: u64 = 1024;
/// Readers that go on where they stopped need no checkpoint. This many of them can be served at once.
const CURSORS: usize = 16;
const INPUT: u64 = 256 << 10;

#[derive(Clone)]
struct Position {
    state: Box<InflateState>,
    input: u64,
    output: u64,
    crc: crc32fast::Hasher,
}

#[derive(Default)]
struct Known {
    /// One for each multiple of the spacing that has been passed.
    checkpoints: Vec<Position>,
    cursors: Vec<Position>,
}

/// The stream is inflated as far as it is read, and can be resumed from evenly spaced checkpoints.
pub struct Inflated {
    stored: Data,
    size: u64,
    crc: u32,
    spacing: u64,
    known: Mutex<Known>,
}

impl Inflated {
    pub fn new(stored: Data, size: u64, crc: u32) -> Self {
        let start =
            Position { state: InflateState::new_boxed(DataFormat::Raw), input: 0, output: 0, crc: Default::default() };
        let known = Mutex::new(Known { checkpoints: vec![start], cursors: Vec::new() });
        Self { stored, size, crc, spacing: size.div_ceil(CHECKPOINTS).max(1 << 20), known }
    }

    fn nearest(&self, offset: u64) -> Position {
        let Known { checkpoints, cursors } = &mut *lock(&self.known);
        let checkpoint = &checkpoints[((offset / self.spacing) as usize).min(checkpoints.len() - 1)];
        let usable = (0..cursors.len()).filter(|n| (checkpoint.output..=offset).contains(&cursors[*n].output));
        usable.max_by_key(|n| cursors[*n].output).map_or_else(|| checkpoint.clone(), |n| cursors.remove(n))
    }

    fn fill(&self, at: &mut Position, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            let room = (self.spacing - at.output % self.spacing).min(out.len() as u64);
            let input = self.stored.read_up_to(at.input, INPUT.min(room + 64))?;
            let step = inflate(&mut at.state, &input, &mut out[..room as usize], MZFlush::None);
            if step.status.is_err() || step.bytes_consumed + step.bytes_written == 0 {
                return Err(Error::damaged(at.output, "the ZIP archive's deflate stream is damaged or cut off"));
            }
            let (written, rest) = out.split_at_mut(step.bytes_written);
            at.crc.update(written);
            (at.input, at.output, out) =
                (at.input + step.bytes_consumed as u64, at.output + written.len() as u64, rest);
            let checkpoints = &mut lock(&self.known).checkpoints;
            if at.output == checkpoints.len() as u64 * self.spacing {
                checkpoints.push(at.clone());
            }
        }
        if at.output == self.size && at.crc.clone().finalize() != self.crc {
            return Err(Error::damaged(0, "the ZIP archive's member does not match its CRC"));
        }
        Ok(())
    }
}

impl Source for Inflated {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let mut at = self.nearest(offset);
        let mut skipped = vec![0; (offset - at.output).min(INPUT) as usize];
        while at.output < offset {
            let len = (offset - at.output).min(INPUT) as usize;
            self.fill(&mut at, &mut skipped[..len])?;
        }
        self.fill(&mut at, out)?;
        let cursors = &mut lock(&self.known).cursors;
        cursors.drain(..cursors.len().saturating_sub(CURSORS - 1));
        cursors.push(at);
        Ok(())
    }

    fn is_sequential(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_reads_as_it_was_stored_in_any_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let plain: Vec<_> = (0..3_500_000).map(|n| if n % 70_000 < 30_000 { 0 } else { rng.u8(..7) }).collect();
        let stored = Data::from(miniz_oxide::deflate::compress_to_vec(&plain, 1));
        let open = |crc| Data::from(Inflated::new(stored.clone(), plain.len() as u64, crc));
        let data = open(crc32fast::hash(&plain));
        for _ in 0..60 {
            let start = rng.usize(..plain.len());
            let end = plain.len().min(start + (1 << rng.usize(..22)));
            assert!(data.read(start as u64, (end - start) as u64).unwrap() == &plain[start..end]);
        }
        assert!(open(0).all().unwrap_err().message.contains("CRC"));
    }
}
