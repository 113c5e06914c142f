//! The things that a node can show, whatever format they came from, and their writers.

mod animation;
mod draw;
mod import;
mod json;
mod picture;
mod png;
mod region;
mod sound;
mod table;
pub mod wikitext;

pub use animation::Animation;
pub use json::json;
pub use picture::{Canvas, Mark, Picture, Shape};
pub use png::Effort;
pub use region::Region;
pub use sound::Sound;
pub(crate) use table::row;
pub use table::{Column, Row, Table};
