//! Running a capture from any saved position.

use super::gif::Path;
use super::machine::{Draw, Machine};
use crate::bytes::{Data, Error, Result};

/// One row of a frame.
pub enum Event<'a> {
    /// A dump's packet or a trace's record: its name, and a function that spells out its content.
    Packet(&'static str, &'a dyn Fn() -> String),
    Tag(u128),
    Write(usize, u64),
    /// This many bytes of an upload.
    Pixels(usize),
    /// With a trace's vertex structures.
    Draw(Draw, &'a [[u8; 40]]),
}

/// Takes an event, its offset in the file, and the machine as it is then.
pub type Emit<'a> = dyn FnMut(u64, Event, &Machine) + 'a;

#[derive(Clone, Copy)]
pub enum Framing {
    Dump,
    /// With the sizes of its four structures.
    Trace([u32; 4]),
}

/// A position in a capture, with all that is needed to go on from it.
#[derive(Clone)]
pub struct Replay {
    pub offset: u64,
    pub machine: Machine,
    framing: Framing,
    pub(super) paths: [Path; 4],
    /// The path and the remaining bytes of a dump's transfer packet, which is taken in slices.
    pub(super) transfer: (usize, u64),
}

impl Replay {
    pub fn new(framing: Framing, offset: u64) -> Self {
        Self { offset, machine: Machine::new(), framing, paths: Default::default(), transfer: (0, 0) }
    }

    /// Runs the next packet, record or slice, and says whether it ended a frame.
    pub fn step(&mut self, file: &mut Window, emit: &mut Emit) -> Result<bool> {
        match self.framing {
            Framing::Dump => super::dump::step(self, file, emit),
            Framing::Trace(sizes) => super::trace::step(self, sizes, file, emit),
        }
    }
}

/// Reads a file forwards in large pieces.
pub struct Window<'a> {
    pub data: &'a Data,
    start: u64,
    bytes: std::borrow::Cow<'a, [u8]>,
}

impl<'a> Window<'a> {
    pub fn new(data: &'a Data) -> Self {
        Self { data, start: 0, bytes: Default::default() }
    }

    /// Fails unless the packet or record at `offset` has all its bytes.
    pub(super) fn expect(&self, offset: u64, len: u64) -> Result<()> {
        let cut =
            || Error::damaged(offset, "the capture is cut off in the packet that starts here; all before it is kept");
        (offset + len <= self.data.len()).then_some(()).ok_or_else(cut)
    }

    pub(super) fn get(&mut self, offset: u64, len: u64) -> Result<&[u8]> {
        if offset < self.start || offset + len > self.start + self.bytes.len() as u64 {
            self.expect(offset, len)?;
            // A long pass takes ever larger pieces, since each read has a high fixed cost in a browser.
            let piece = (2 * self.bytes.len() as u64).clamp(1 << 19, 16 << 20);
            (self.start, self.bytes) = (offset, self.data.read_up_to(offset, len.max(piece))?);
        }
        Ok(&self.bytes[(offset - self.start) as usize..][..len as usize])
    }
}
