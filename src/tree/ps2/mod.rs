//! Files that any PlayStation 2 game may have.

pub mod code;
pub mod gs;
pub mod movie;
pub mod sound;
pub mod texture;
pub mod vu;
