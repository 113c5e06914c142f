//! A Dragon Quest VIII disc and the files on it.

pub mod archive;
pub mod disc;
pub mod overlay;
pub mod overlay_table;
pub mod pack;
pub mod text;
