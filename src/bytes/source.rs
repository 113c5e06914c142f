use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::{Error, Result, limits};

/// Bytes that can be read at any 64-bit offset.
pub trait Source: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `out` from `offset`. [`Data`] has checked that the range lies within [`size`](Self::size).
    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()>;

    /// All the bytes, if they are in memory.
    fn as_slice(&self) -> Option<&[u8]> {
        None
    }

    /// Where a read at `offset` will start in the user's file. It is only a hint for reading ahead.
    fn origin(&self, _offset: u64) -> Option<Origin> {
        None
    }

    /// Whether a far read costs a pass over all that comes before it, so that readers should share one copy.
    fn is_sequential(&self) -> bool {
        false
    }
}

/// A place in one of the user's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Origin {
    /// The number that the face gave the file.
    pub file: u32,
    /// The offset in it.
    pub offset: u64,
    /// Whether the bytes there are the very ones that are read, with no wrapper between.
    pub verbatim: bool,
}

impl Origin {
    /// The same place, seen through a wrapper that changes the bytes.
    pub fn wrapped(self) -> Self {
        Self { verbatim: false, ..self }
    }
}

impl Source for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        out.copy_from_slice(&self[offset as usize..][..out.len()]);
        Ok(())
    }

    fn as_slice(&self) -> Option<&[u8]> {
        Some(self)
    }
}

/// A window onto a [`Source`]. Cloning it or narrowing it copies no bytes.
///
/// ```
/// let data = romlens::Data::from(b"HVQ 2.0".to_vec());
/// assert_eq!(&*data.window(4, 3)?.all()?, b"2.0");
/// assert!(data.window(4, 4).is_err());
/// # Ok::<(), romlens::Error>(())
/// ```
#[derive(Clone)]
pub struct Data {
    source: Arc<dyn Source>,
    start: u64,
    len: u64,
}

impl<S: Source + 'static> From<S> for Data {
    fn from(source: S) -> Self {
        Self::shared(Arc::new(source))
    }
}

impl Data {
    /// The whole of a source that has other owners too.
    pub fn shared(source: Arc<dyn Source>) -> Self {
        Self { start: 0, len: source.size(), source }
    }

    /// The number of bytes.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Where these bytes start in `outer`, if they are a window onto it.
    pub fn place_in(&self, outer: &Self) -> Option<u64> {
        let start = self.start.checked_sub(outer.start)?;
        (Arc::ptr_eq(&self.source, &outer.source) && start + self.len <= outer.len).then_some(start)
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn check(&self, offset: u64, len: u64) -> Result<()> {
        if offset.checked_add(len).is_some_and(|end| end <= self.len) {
            return Ok(());
        }
        Err(Error::damaged(offset, format!("expected {len} bytes here, but the data ends at {:#X}", self.len)))
    }

    /// Exactly `len` bytes from `offset`.
    pub fn window(&self, offset: u64, len: u64) -> Result<Self> {
        self.check(offset, len)?;
        Ok(self.clipped(offset, len))
    }

    /// At most `len` bytes from `offset`: as many as there are.
    pub fn clipped(&self, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self { source: self.source.clone(), start: self.start + offset, len: len.min(self.len - offset) }
    }

    /// Fills `out` from `offset`.
    pub fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        self.check(offset, out.len() as u64)?;
        self.source.read_at(self.start + offset, out)
    }

    /// Exactly `len` bytes from `offset`, borrowed if they are in memory.
    pub fn read(&self, offset: u64, len: u64) -> Result<Cow<'_, [u8]>> {
        self.check(offset, len)?;
        if let Some(bytes) = self.source.as_slice() {
            return Ok(Cow::Borrowed(&bytes[(self.start + offset) as usize..][..len as usize]));
        }
        let mut bytes = vec![0; limits::IN_MEMORY.check(len)?];
        self.source.read_at(self.start + offset, &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    /// At most `len` bytes from `offset`.
    pub fn read_up_to(&self, offset: u64, len: u64) -> Result<Cow<'_, [u8]>> {
        let offset = offset.min(self.len);
        self.read(offset, len.min(self.len - offset))
    }

    /// Every byte, within [`limits::IN_MEMORY`].
    pub fn all(&self) -> Result<Cow<'_, [u8]>> {
        self.read(0, self.len)
    }

    /// The same bytes, held in memory.
    pub fn loaded(&self) -> Result<Self> {
        Ok(match self.all()? {
            Cow::Borrowed(_) => self.clone(),
            Cow::Owned(bytes) => bytes.into(),
        })
    }

    /// `N` bytes from `offset`.
    pub fn array<const N: usize>(&self, offset: u64) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.read_at(offset, &mut bytes)?;
        Ok(bytes)
    }

    /// The big-endian word at `offset`.
    pub fn be32(&self, offset: u64) -> Result<u32> {
        self.array(offset).map(u32::from_be_bytes)
    }

    /// Passes every byte to `take`, in order and in pieces of bounded size.
    pub fn for_each_chunk(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        const CHUNK: u64 = 1 << 20;
        let mut buffer = vec![0; self.len.min(CHUNK) as usize];
        for offset in (0..self.len).step_by(CHUNK as usize) {
            let chunk = &mut buffer[..(self.len - offset).min(CHUNK) as usize];
            self.read_at(offset, chunk)?;
            take(chunk)?;
        }
        Ok(())
    }

    /// The hash of every byte, in lower-case hexadecimal.
    pub fn digest<D: sha1::Digest>(&self) -> Result<String> {
        let mut hasher = D::new();
        self.for_each_chunk(|chunk| {
            hasher.update(chunk);
            Ok(())
        })?;
        Ok(super::hex(&hasher.finalize()))
    }

    /// See [`Source::origin`].
    pub fn origin(&self, offset: u64) -> Option<Origin> {
        (offset < self.len).then(|| self.source.origin(self.start + offset))?
    }

    /// See [`Source::is_sequential`].
    pub fn is_sequential(&self) -> bool {
        self.source.is_sequential()
    }

    /// The bytes as a standard stream.
    pub fn reader(&self) -> Reader {
        Reader { data: self.clone(), at: 0 }
    }
}

/// [`Data`] as a stream, for libraries that want [`io::Read`] and [`io::Seek`].
#[derive(Clone)]
pub struct Reader {
    data: Data,
    at: u64,
}

impl io::Read for Reader {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.data.len.saturating_sub(self.at).min(out.len() as u64) as usize;
        if len > 0 {
            self.data.read_at(self.at, &mut out[..len])?;
        }
        self.at += len as u64;
        Ok(len)
    }
}

impl io::Seek for Reader {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        let at = match to {
            io::SeekFrom::Start(at) => Some(at),
            io::SeekFrom::End(by) => self.data.len.checked_add_signed(by),
            io::SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
