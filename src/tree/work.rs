//! A bound on all that one opened file can ask for. Entries can overlap, nest and unpack, so no other limit gives one.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::bytes::{Error, ErrorKind, Result, limits, lock};

/// Each piece of work counts once, however often it is done, so that looking at a file for long never uses it up.
#[derive(Default)]
pub struct Work {
    granted: AtomicU64,
    spent: AtomicU64,
    counted: Mutex<HashSet<u64>>,
    hasher: RandomState,
}

impl Work {
    fn count(&self, total: &AtomicU64, what: impl Hash, amount: u64) {
        let key = self.hasher.hash_one(what);
        if lock(&self.counted).insert(key) {
            total.fetch_add(amount.min(1 << 50), Relaxed);
        }
    }

    /// Allows more, on account of one of the user's files.
    pub fn grant(&self, file: impl Hash, amount: u64) {
        self.count(&self.granted, file, amount);
    }

    pub fn spend(&self, what: impl Hash, bytes: u64) -> Result<()> {
        // Less than this was paid for when the node was listed.
        if bytes >= limits::WORK_OF_AN_ENTRY {
            self.count(&self.spent, what, bytes);
        }
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        let most = limits::WORK.most + self.granted.load(Relaxed);
        if self.spent.load(Relaxed) <= most {
            return Ok(());
        }
        let message = format!(
            "the entries of this file overlap or unpack to over {most} bytes, the limit for its size; \
             open it again to look at single parts"
        );
        Err(Error::new(ErrorKind::Limit, message))
    }
}
