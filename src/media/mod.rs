//! The things that a node can show, whatever format they came from, and their writers.

mod animation;
mod draw;
mod import;
mod picture;
mod png;
mod region;
mod sound;
mod table;
pub mod wikitext;

pub use animation::Animation;
pub use picture::{Canvas, Mark, Picture, Shape};
pub use png::Effort;
pub use region::Region;
pub use sound::Sound;
pub(crate) use table::row;
pub use table::{Column, Row, Table};

/// A value as indented JSON with a final newline.
pub fn json(value: &impl serde::Serialize) -> String {
    // Only a map with keys that are not strings can fail, and the crate has none.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
