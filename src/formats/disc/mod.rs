//! Disc images and their file system. Section numbers in comments are those of `docs/formats/dragon-quest-8.md`.

pub mod chd;
pub mod cso;
pub mod iso9660;

/// The size of a sector's data.
pub const SECTOR: u64 = 2048;
