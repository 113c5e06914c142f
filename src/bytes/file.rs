use std::cell::RefCell;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use super::{Data, Error, Result, Source};

/// A small read fetches this much. Opening a node takes several reads of its first bytes, and each costs two system calls.
const AHEAD: usize = 4096;

static OPENED: AtomicU64 = AtomicU64::new(1);

thread_local! {
    /// The file, the offset and the bytes of this thread's last small read. Threads that shared them would wait for each other.
    static LAST: RefCell<(u64, u64, Vec<u8>)> = RefCell::default();
}

struct FileSource {
    id: u64,
    file: File,
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

impl Data {
    /// The bytes of a file on disk, read on demand. The file is never written to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || {
            let metadata = path.metadata()?;
            if !metadata.is_file() {
                return Err(io::Error::other("not an ordinary file"));
            }
            let (size, modified) = (metadata.len(), metadata.modified().ok());
            Ok(FileSource {
                id: OPENED.fetch_add(1, Ordering::Relaxed),
                file: File::open(path)?,
                path: path.to_owned(),
                size,
                modified,
            })
        };
        open().map(Self::from).map_err(|error| Error::io(path.display(), error))
    }
}

impl FileSource {
    #[cfg(unix)]
    fn fill(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(&self.file, out, offset)
    }

    #[cfg(windows)]
    fn fill(&self, offset: u64, out: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < out.len() {
            match std::os::windows::fs::FileExt::seek_read(&self.file, &mut out[done..], offset + done as u64)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => done += read,
            }
        }
        Ok(())
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let read = self.fill(offset, out);
        if self.file.metadata().is_ok_and(|now| now.len() != self.size || now.modified().ok() != self.modified) {
            return Err(Error::io(self.path.display(), "the file changed while it was open; open it again"));
        }
        read.map_err(|error| Error::io(self.path.display(), error))
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        if out.len() > AHEAD / 2 {
            return self.read(offset, out);
        }
        LAST.with_borrow_mut(|(file, start, bytes)| {
            if *file != self.id || offset < *start || offset + out.len() as u64 > *start + bytes.len() as u64 {
                bytes.resize((self.size - offset).min(AHEAD as u64) as usize, 0);
                *file = 0;
                self.read(offset, bytes)?;
                (*file, *start) = (self.id, offset);
            }
            out.copy_from_slice(&bytes[(offset - *start) as usize..][..out.len()]);
            Ok(())
        })
    }
}
