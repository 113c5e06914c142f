//! PSS: an MPEG-2 program stream with the console's own sound tracks (section 8.1).

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bytes::{Data, Error, Result, Source, be16, limits};
use crate::formats::mpeg2::{Indexer, SEQUENCE_START, Video};

/// The first bytes of a PSS.
pub const PACK_START: &[u8] = b"\0\0\x01\xBA";

const CHUNK: u64 = 4 << 20;
/// More than the longest unit.
const UNIT: usize = 0x10100;

/// The payloads of one stream, which read as one run of bytes.
#[derive(Default)]
struct Packets {
    /// Each payload's offset in the joined bytes and in the file.
    starts: Vec<(u64, u64)>,
    size: u64,
    /// The first time stamp, at 90 kHz.
    time: Option<u64>,
}

struct Joined(Data, Packets);

impl Source for Joined {
    fn size(&self) -> u64 {
        self.1.size
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        let Self(file, Packets { starts, size, .. }) = self;
        let end = offset + out.len() as u64;
        let mut next = starts.partition_point(|(start, _)| *start <= offset).saturating_sub(1);
        let piece = |n: usize, offset: u64| {
            (starts[n].1 + offset - starts[n].0, starts.get(n + 1).map_or(*size, |next| next.0).min(end) - offset)
        };
        while !out.is_empty() {
            // One read of the file serves all the payloads that start within a chunk.
            let base = piece(next, offset).0;
            let last = next + starts[next..].partition_point(|(start, at)| *start < end && *at < base + CHUNK) - 1;
            let (at, len) = piece(last, offset.max(starts[last].0));
            let span = file.read(base, at + len - base)?;
            for n in next..=last {
                let (at, len) = piece(n, offset);
                let (now, later) = out.split_at_mut(len as usize);
                now.copy_from_slice(&span[(at - base) as usize..][..now.len()]);
                (offset, out) = (offset + len, later);
            }
            next = last + 1;
        }
        Ok(())
    }
}

/// A private stream.
#[derive(Clone)]
pub struct Track {
    /// The four bytes that name it.
    pub tag: [u8; 4],
    /// Its payloads, joined. For sound that is an SShd file.
    pub data: Data,
    /// How many seconds after the video it starts.
    pub delay: f64,
}

impl Track {
    /// Whether it is PCM or ADPCM sound.
    pub fn is_sound(&self) -> bool {
        matches!(self.tag, [0xFF, 0xA0 | 0xA1, ..])
    }
}

/// The streams of a movie.
pub struct Movie {
    /// The video elementary stream.
    pub stream: Data,
    /// Its frames.
    pub video: Result<Arc<Video>>,
    /// The private streams, by track number.
    pub tracks: Vec<Track>,
    /// The first place where bytes had to be skipped, if there is one.
    pub fault: Option<Error>,
}

#[derive(Default)]
struct Splitter {
    video: Packets,
    video_id: Option<u8>,
    indexer: Indexer,
    tracks: BTreeMap<(u8, [u8; 4]), Packets>,
    packets: u64,
}

impl Movie {
    /// Reads through a PSS, or a bare elementary stream, once. After damage it goes on from the next pack header.
    pub fn read(file: &Data) -> Result<Self> {
        let (mut splitter, mut fault) = (Splitter::default(), None);
        if file.read_up_to(0, 4)? == SEQUENCE_START {
            file.for_each_chunk(|chunk| splitter.indexer.push(chunk))?;
            return Ok(Self {
                stream: file.clone(),
                video: Video::new(file.clone(), splitter.indexer).map(Arc::new),
                tracks: Vec::new(),
                fault,
            });
        }
        if file.array::<5>(0)?[4] >> 6 != 1 {
            return Err(Error::unsupported("this is an MPEG-1 system stream, not an MPEG-2 program stream"));
        }
        let (mut start, mut buffer, mut is_lost) = (0, vec![0; CHUNK.min(file.len()) as usize], false);
        while start < file.len() {
            let chunk = &mut buffer[..CHUNK.min(file.len() - start) as usize];
            file.read_at(start, chunk)?;
            let (mut at, safe) = (0, if start + CHUNK >= file.len() { chunk.len() } else { chunk.len() - UNIT });
            while at < safe {
                let rest = &chunk[at..];
                // Zeros between units are padding.
                let zeros = rest.iter().position(|byte| *byte != 0).map_or(rest.len(), |count| count.saturating_sub(2));
                let used = if is_lost {
                    None
                } else if zeros > 0 {
                    Some(zeros)
                } else {
                    splitter.unit(rest, start + at as u64)?
                };
                at += used.unwrap_or_else(|| {
                    fault.get_or_insert_with(|| Error::damaged(start + at as u64, "a packet is damaged or cut off"));
                    splitter.indexer.gap();
                    let skip = usize::from(!is_lost);
                    let next = memchr::memmem::find(&rest[skip..], PACK_START);
                    is_lost = next.is_none();
                    next.map_or(safe - at, |next| skip + next)
                });
            }
            start += at as u64;
        }
        let video_time = splitter.video.time;
        let track = |((_, tag), packets): (_, Packets)| {
            let delay =
                packets.time.zip(video_time).map_or(0.0, |(sound, video)| (sound as f64 - video as f64) / 90_000.0);
            Track { tag, data: Joined(file.clone(), packets).into(), delay }
        };
        let stream = Data::from(Joined(file.clone(), splitter.video));
        Ok(Self {
            video: Video::new(stream.clone(), splitter.indexer).map(Arc::new),
            stream,
            tracks: splitter.tracks.into_iter().map(track).collect(),
            fault,
        })
    }
}

impl Splitter {
    /// Takes the unit at the start of `bytes`, and gives its length; or `None` if it is damaged.
    fn unit(&mut self, bytes: &[u8], offset: u64) -> Result<Option<usize>> {
        let length = match *bytes {
            [0, 0, 1, 0xB9, ..] => return Ok(Some(4)),
            [0, 0, 1, 0xBA, 0x40..=0x7F, ..] => {
                return Ok(bytes.get(13).map(|stuffing| 14 + usize::from(stuffing & 7)));
            }
            [0, 0, 1, 0xBB..=0xFF, high, low, ..] => 6 + usize::from(u16::from_be_bytes([high, low])),
            _ => return Ok(None),
        };
        let id = bytes[3];
        let is_video = matches!(id, 0xE0..=0xEF) && *self.video_id.get_or_insert(id) == id;
        let Some(unit) = bytes.get(..length) else { return Ok(None) };
        if !is_video && id != 0xBD {
            return Ok(Some(length));
        }
        let Some((fields, mut payload)) =
            unit.get(8).filter(|_| unit[6] >> 6 == 2).and_then(|len| unit[9..].split_at_checked(usize::from(*len)))
        else {
            return Ok(None);
        };
        let packets = if is_video {
            self.indexer.push(payload)?;
            &mut self.video
        } else {
            let Some((tag, rest)) = payload.split_first_chunk::<4>().filter(|(tag, _)| tag[0] == 0xFF) else {
                return Ok(Some(length));
            };
            payload = rest;
            self.tracks.entry((tag[3], *tag)).or_default()
        };
        let stamp = || {
            Some(
                u64::from(fields.first()? >> 1 & 7) << 30
                    | u64::from(be16(fields, 1)? >> 1) << 15
                    | u64::from(be16(fields, 3)? >> 1),
            )
        };
        if packets.starts.is_empty() && unit[7] & 0x80 != 0 {
            packets.time = stamp();
        }
        self.packets += 1;
        limits::IN_MEMORY.check(32 * self.packets)?;
        packets.starts.push((packets.size, offset + (length - payload.len()) as u64));
        packets.size += payload.len() as u64;
        Ok(Some(length))
    }
}
