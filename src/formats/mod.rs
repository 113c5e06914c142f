//! One reader for each file format: bytes in, typed values out. None of them knows the tree.

pub mod bps;
pub mod disc;
pub mod dq8;
pub mod hvq;
pub mod mario_party;
pub mod mpeg2;
pub mod n64;
pub(crate) mod packed;
pub mod ps2;
pub mod zip;
