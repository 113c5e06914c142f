//! Walks over any tree. None of them knows a format.
//!
//! A job is a plan of [`Unit`]s and a function that runs one. A face runs the units on as many threads or workers as
//! it likes and joins the results in plan order, so the outcome never depends on how many there were.

pub mod compare;
pub mod extract;
pub mod gather;
pub mod locate;
pub mod search;
pub mod verify;
mod walk;

pub use walk::{Unit, plan};
