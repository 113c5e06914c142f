//! A Mario Party ROM and the files in it.

mod background;
mod rom;
mod self_check;

pub use background::recognise as recognise_background;
pub use rom::recognise as recognise_rom;
