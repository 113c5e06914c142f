//! ZIP archives: reading members in place, and writing a stream.

mod inflate;
mod read;
mod write;

pub use read::{Member, SIGNATURE, members};
pub use write::ZipStream;
