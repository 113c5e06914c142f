//! Opens game files as a tree of nodes, read lazily by byte range.
//!
//! The crate has five layers. Each uses only those above it, and each is usable alone.
//!
//! | Layer | Holds |
//! |---|---|
//! | [`bytes`] | Random access to inputs, a checked cursor, errors and limits |
//! | [`media`] | Pictures and the other things that a node can show, with their writers |
//! | [`formats`] | One reader for each file format: bytes in, typed values out |
//! | [`tree`] | One interface over all formats, addressed by path |
//! | [`jobs`] | Walks over any tree, such as extracting and verifying |

pub mod bytes;
pub mod formats;
pub mod jobs;
pub mod media;
pub mod tree;

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
#[doc(hidden)]
pub mod cli;
#[cfg(target_arch = "wasm32")]
mod web;

pub use bytes::{Data, Error, ErrorKind, Result};
pub use tree::edit;
pub use tree::{Form, Input, Inputs, Options, Tree};
