//! One pass over a stream that finds its pictures, so that any of them can be decoded later.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;

use super::bits::Bits;
use super::headers::{Coding, Sequence, Tools};
use crate::bytes::{Result, limits};

/// The longest header: a start code, and two matrices after the fixed part.
const LONGEST_HEADER: usize = 4 + 8 + 128;

/// One picture of the stream.
pub(super) struct Coded {
    /// Its slices.
    pub bytes: Range<u64>,
    /// `None` if its header is lost or damaged.
    pub coding: Option<Coding>,
    pub tools: Option<Tools>,
    pub sequence: Arc<Sequence>,
    /// Whether it starts a group whose first B pictures refer to nothing before it.
    pub starts_closed_group: bool,
    /// Whether it starts a group whose first B pictures have lost what they refer to.
    pub has_broken_link: bool,
    /// Whether bytes were lost after its start, and perhaps whole pictures with them.
    pub precedes_gap: bool,
}

/// Takes an elementary stream in pieces of any size.
#[derive(Default)]
pub struct Indexer {
    pending: Vec<u8>,
    /// The stream offset of `pending`.
    offset: u64,
    sequence: Option<Arc<Sequence>>,
    /// The closed and broken flags of a group header that has not met its picture yet.
    group: (bool, bool),
    /// The row of the last slice, while the last picture can still take more.
    row: Option<u8>,
    pub(super) pictures: Vec<Coded>,
}

impl Indexer {
    /// Takes the next bytes.
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= 1 << 16 {
            self.scan(self.pending.len() - LONGEST_HEADER);
        }
        limits::ENTRIES.check(self.pictures.len() as u64).map(drop)
    }

    /// Says that bytes are missing here.
    pub fn gap(&mut self) {
        self.flush();
        self.pictures.last_mut().into_iter().for_each(|last| last.precedes_gap = true);
    }

    /// Ends the last picture.
    pub(super) fn flush(&mut self) {
        self.scan(self.pending.len());
        self.end_picture(self.offset);
    }

    fn scan(&mut self, until: usize) {
        let mut pending = std::mem::take(&mut self.pending);
        for at in Finder::new(b"\0\0\x01").find_iter(&pending).take_while(|at| *at < until) {
            if let [code, rest @ ..] = &pending[at + 3..] {
                self.start_code(*code, &mut Bits::new(rest), self.offset + at as u64);
            }
        }
        pending.drain(..until);
        (self.pending, self.offset) = (pending, self.offset + until as u64);
    }

    fn end_picture(&mut self, at: u64) {
        if let (Some(_), Some(last)) = (self.row.take(), self.pictures.last_mut()) {
            last.bytes.end = at;
        }
    }

    fn begin_picture(&mut self, coding: Option<Coding>, at: u64) {
        self.end_picture(at);
        let (Some(sequence), (starts_closed_group, has_broken_link)) =
            (self.sequence.clone(), std::mem::take(&mut self.group))
        else {
            return;
        };
        self.pictures.push(Coded {
            bytes: at..at,
            coding,
            tools: None,
            sequence,
            starts_closed_group,
            has_broken_link,
            precedes_gap: false,
        });
        self.row = Some(0);
    }

    fn start_code(&mut self, code: u8, bits: &mut Bits, at: u64) {
        match code {
            0x00 => self.begin_picture(
                [None, Some(Coding::I), Some(Coding::P), Some(Coding::B)]
                    .get((bits.take(13) & 7) as usize)
                    .copied()
                    .flatten(),
                at,
            ),
            0x01..=0xAF => {
                // Slices that start again from the top belong to a picture whose header is gone.
                if self.row.is_none() && self.pictures.last().is_some_and(|last| !last.precedes_gap)
                    || code == 1 && self.row > Some(1)
                {
                    self.begin_picture(None, at);
                }
                self.row = self.row.and(Some(code));
            }
            0xB3 => {
                self.end_picture(at);
                self.sequence = Sequence::read(bits).map(Arc::new).or(self.sequence.take());
            }
            0xB5 => self.extension(bits),
            0xB7 => self.end_picture(at),
            0xB8 => {
                self.end_picture(at);
                bits.skip(25);
                self.group = (bits.flag(), bits.flag());
            }
            _ => {}
        }
    }

    fn extension(&mut self, bits: &mut Bits) {
        let (Some(sequence), picture) = (&mut self.sequence, self.pictures.last_mut().filter(|_| self.row == Some(0)))
        else {
            return;
        };
        match (bits.take(4), picture) {
            (1, None) if Arc::strong_count(sequence) == 1 => Arc::make_mut(sequence).extend(bits),
            (5, None) => Arc::make_mut(sequence).unsupported = Some("scalable coding"),
            (3, Some(picture)) => {
                Arc::make_mut(sequence).load_matrices(bits);
                picture.sequence = sequence.clone();
            }
            (8, Some(picture)) => picture.tools = Some(Tools::read(bits, sequence.progressive)),
            _ => {}
        }
    }
}
