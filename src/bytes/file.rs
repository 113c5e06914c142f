use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Data, Error, Result, Source};

struct FileSource {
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
            Ok(FileSource { file: File::open(path)?, path: path.to_owned(), size, modified })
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

    fn has_changed(&self) -> bool {
        self.file.metadata().is_ok_and(|now| now.len() != self.size || now.modified().ok() != self.modified)
    }
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        let read = self.fill(offset, out);
        if self.has_changed() {
            return Err(Error::io(self.path.display(), "the file changed while it was open; open it again"));
        }
        read.map_err(|error| Error::io(self.path.display(), error))
    }
}
