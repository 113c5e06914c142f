//! A Dragon Quest VIII disc and the files on it.

pub mod archive;
pub mod disc;
pub mod overlay;
pub mod overlay_table;
