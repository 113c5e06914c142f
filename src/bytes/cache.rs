use std::sync::{Arc, Mutex};

use super::{Data, Origin, Result, Source, lock};

/// The few most recently used values. It is searched linearly, most recent first.
pub struct Recent<K, V> {
    entries: Mutex<Vec<(K, V)>>,
    capacity: usize,
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    /// Keeps at most `capacity` values.
    pub fn new(capacity: usize) -> Self {
        Self { entries: Mutex::default(), capacity }
    }

    /// The value kept for `key`.
    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = lock(&self.entries);
        let at = entries.iter().rposition(|(kept, _)| kept == key)?;
        entries[at..].rotate_left(1);
        entries.last().map(|(_, value)| value.clone())
    }

    /// The value kept for `key`, or else the one that `make` gives. No lock is held while `make` runs.
    pub fn get_or_make(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = make()?;
        let mut entries = lock(&self.entries);
        if entries.len() == self.capacity {
            entries.remove(0);
        }
        entries.push((key, value.clone()));
        Ok(value)
    }
}

/// Serves small reads of a slow source from a few whole blocks. Reads longer than a block go straight through.
pub struct Cached {
    inner: Data,
    block: u64,
    blocks: Recent<u64, Arc<Vec<u8>>>,
}

impl Cached {
    /// Keeps `count` blocks of `block` bytes.
    pub fn new(inner: Data, block: u64, count: usize) -> Self {
        Self { inner, block, blocks: Recent::new(count) }
    }
}

impl Source for Cached {
    fn size(&self) -> u64 {
        self.inner.len()
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        if out.len() as u64 >= self.block {
            return self.inner.read_at(offset, out);
        }
        while !out.is_empty() {
            let start = offset - offset % self.block;
            let load = || Ok(Arc::new(self.inner.read_up_to(start, self.block)?.into_owned()));
            // Damage elsewhere in the block must not fail this read.
            let Ok(block) = self.blocks.get_or_make(start, load) else { return self.inner.read_at(offset, out) };
            let rest = &block[(offset - start) as usize..];
            let (now, later) = out.split_at_mut(rest.len().min(out.len()));
            now.copy_from_slice(&rest[..now.len()]);
            offset += now.len() as u64;
            out = later;
        }
        Ok(())
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        self.inner.origin(offset)
    }

    fn is_sequential(&self) -> bool {
        self.inner.is_sequential()
    }
}
