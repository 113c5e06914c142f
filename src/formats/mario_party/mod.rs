//! Mario Party 1, 2 and 3 on the Nintendo 64. Section numbers in comments are those of `docs/formats/mario-party.md`.

pub mod animated;
pub mod background;
pub mod board;
pub mod compression;
pub mod form;
pub mod image_pack;
pub mod names;
pub mod published;
pub mod raw_image;
mod references;
mod release;
mod rom;
pub mod strings;
mod structure;

pub use release::{Game, Release};
pub use rom::{Rom, Section, Text};
pub mod writing;
