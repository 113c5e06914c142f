//! A Mario Party ROM and the files in it.

mod background;
mod board;
mod board_drawing;
pub mod edit;
mod files;
mod frames;
mod pictures;
mod rom;
mod self_check;
mod sprite;
mod strings;

pub use background::recognise as recognise_background;
pub use board::recognise as recognise_board;
pub use files::{recognise as recognise_file, recognise_record};
pub use rom::recognise as recognise_rom;
