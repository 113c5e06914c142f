//! MPEG-2 video (ITU-T H.262): Main Profile 4:2:0 frame pictures, progressive or interlaced.
//! Clause numbers in comments are the standard's. `docs/formats/mpeg2.md` lists what is not decoded.

mod bits;
mod block;
mod frame;
mod headers;
mod index;
mod motion;
mod slice;
mod tables;
mod video;

pub use frame::Frame;
pub use headers::{Coding, Sequence};
pub use index::Indexer;
pub use video::Video;

/// The first bytes of an elementary stream.
pub const SEQUENCE_START: &[u8] = b"\0\0\x01\xB3";
