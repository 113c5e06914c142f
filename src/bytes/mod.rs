//! Random access to inputs, a cursor that remembers what it read, errors and limits.

mod cache;
mod cursor;
mod error;
mod field;
#[cfg(not(target_arch = "wasm32"))]
mod file;
pub mod limits;
mod order;
mod source;
pub mod text;

pub use cache::{Cached, Recent};
pub use cursor::{Cursor, be16, be32, le16, le32, le64};
pub use error::{Error, ErrorKind, Fault, Result};
pub use field::{Field, Link, Span, Value, hex};
pub(crate) use order::{map_of, sorted_by};
pub use source::{Data, Origin, Reader, Source};

/// Locks a mutex whose contents stay valid even if a holder panicked.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
