//! Mario Party 1, 2 and 3 on the Nintendo 64. Section numbers in comments are those of `docs/formats/mario-party.md`.

pub mod background;
pub mod compression;
pub mod names;
pub mod published;
mod references;
mod release;
mod rom;
mod structure;

pub use release::{Game, Release};
pub use rom::{Rom, Section};
