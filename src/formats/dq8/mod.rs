//! Dragon Quest VIII on the PlayStation 2. Section numbers in comments are those of `docs/formats/dragon-quest-8.md`.

pub mod hd6;
pub mod mvi;
pub mod mwo3;
pub mod overlay_table;
pub mod pack;
pub mod release;
pub mod survey;
pub mod text;
pub mod wave;
