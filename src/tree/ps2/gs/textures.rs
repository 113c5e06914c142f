//! Each distinct texture of a capture, as it was at its draw.

use super::Capture;
use super::pictures::{STALE, colours, opaque, picture};
use crate::bytes::{Data, Link, Result, Value, limits};
use crate::formats::ps2::gs::bits;
use crate::formats::ps2::gs::machine::{Machine, texture_layout};
use crate::formats::ps2::gs::memory::{FORMAT_NAMES, Memory};
use crate::formats::ps2::gs::registers::{self, TEX0, TEXA};
use crate::formats::ps2::gs::replay::Event;
use crate::formats::ps2::tim2::rgba32;
use crate::media::Shape;
use crate::tree::still::Still;
use crate::tree::{Child, Details, Node};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

pub(super) struct Textures(pub(super) Arc<Capture>);

fn read_all(mut stream: impl std::io::Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Finds the draws whose texture has not been seen.
#[derive(Default)]
struct Sieve {
    last: Option<(u64, u64, u64)>,
    /// Hashes of the settings and ages of the memory that have been decoded, and of the pictures that came of them.
    seen: HashSet<u64>,
    hasher: RandomState,
    /// The first pages of the frame buffers that have been drawn into.
    targets: HashSet<u32>,
    decoded: u64,
    held: u64,
    found: Vec<Child>,
}

impl Sieve {
    fn is_new(&mut self, key: impl std::hash::Hash) -> bool {
        self.seen.insert(self.hasher.hash_one(key))
    }

    fn take(&mut self, offset: u64, tex0: u64, machine: &Machine, memory: &Memory) -> Result<()> {
        let texa = machine.registers[TEXA];
        if self.last.replace((tex0, texa, memory.writes)) == Some((tex0, texa, memory.writes)) {
            return Ok(());
        }
        let (Ok((buffer, size)), Ok(palette)) = (texture_layout(tex0), machine.palette(memory, tex0)) else {
            return Ok(());
        };
        if !self.is_new((tex0, texa, memory.last_write(buffer, size), palette.as_flattened())) {
            return Ok(());
        }
        self.decoded += u64::from(size[0] * size[1]);
        let (stored, uses_alpha) =
            (picture(size, colours(memory, buffer, [0; 2], size, &palette, texa))?.rgba, bits(tex0, 34, 1) == 1);
        if !self.is_new((size, uses_alpha, &stored)) {
            return Ok(());
        }
        let packed = Arc::new(read_all(DeflateEncoder::new(&stored[..], Compression::fast()))?);
        self.held = limits::IN_MEMORY.check(self.held + packed.len() as u64 + 512)? as u64;
        let unpack = move || read_all(DeflateDecoder::new(&packed[..])).map(Data::from);
        let is_drawn = self.targets.contains(&(buffer.base / 32));
        let child = Child::lazy(self.found.len(), stored.len() as u64, unpack)
            .label(is_drawn.then_some("Drawn by the GS, so it may be stale"));
        self.found.push(child.opens(move |handle| {
            let data = handle.data()?.clone();
            let decode = move || {
                picture(size, data.all()?.as_chunks().0.iter().copied().map(if uses_alpha { rgba32 } else { opaque }))
            };
            let describe = move |details: &mut Details| {
                details.add("First draw", Value::Hex(offset)).links(Link::at("/", offset));
                details.add("TEX0", format!("{tex0:016x}"));
                details.add("TEX0 fields", registers::describe(TEX0, tex0).1);
                details.add("TEXA", format!("{texa:016x}"));
                is_drawn.then(|| details.warn(STALE));
                Ok(())
            };
            Ok(Still {
                kind: "texture",
                shape: Shape::new(size[0], size[1], FORMAT_NAMES[buffer.format]),
                decode,
                describe,
            })
        }));
        Ok(())
    }
}

impl Node for Textures {
    fn kind(&self) -> &'static str {
        "gs-textures"
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        let (mut sieve, mut outcome, mut target) = (Sieve::default(), Ok(()), None);
        self.0.replay(&mut |offset, event, machine| {
            if let (Event::Draw(draw, _), Some(memory), Ok(())) = (event, &machine.memory, &outcome) {
                outcome = draw.tex0.map_or(Ok(()), |tex0| sieve.take(offset, tex0, machine, memory));
                if sieve.decoded > self.0.work.most {
                    outcome = self.0.work.check(sieve.decoded).map(drop);
                }
                if target.replace(draw.frame) != Some(draw.frame) {
                    sieve.targets.insert(bits(draw.frame, 0, 9));
                }
            }
        })?;
        sieve.found.extend(outcome.err().map(|error| Child::file("rest", Err(error))));
        Ok(sieve.found)
    }
}
