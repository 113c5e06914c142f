use std::io::Write;

use rawzip::{DataDescriptorOutput, ZipArchiveWriter, ZipEntryWriter};
use self_cell::{MutBorrow, self_cell};

use crate::bytes::{Error, Result};

type Archive = ZipArchiveWriter<Box<dyn Write>>;
type Entry<'a> = Option<ZipEntryWriter<'a, Box<dyn Write>>>;

self_cell!(
    // An entry borrows its archive. Holding both together lets a caller stop in the middle of a file.
    struct OpenFile {
        owner: MutBorrow<Archive>,
        #[not_covariant]
        dependent: Entry,
    }
);

enum State {
    Between(Archive),
    Within { file: OpenFile, crc: crc32fast::Hasher, size: u64 },
    Failed,
}

/// Writes a ZIP archive front to back, with ZIP64 where it is needed. Files are stored without compression, and
/// carry no date, so the same files always give the same archive.
pub struct ZipStream(State);

fn failed(error: impl std::fmt::Display) -> Error {
    Error::io("cannot write the ZIP archive", error)
}

impl ZipStream {
    /// An empty archive.
    pub fn new(out: impl Write + 'static) -> Self {
        Self(State::Between(ZipArchiveWriter::new(Box::new(out))))
    }

    /// Ends the file being written, if any.
    fn archive(&mut self) -> Result<Archive> {
        match std::mem::replace(&mut self.0, State::Failed) {
            State::Between(archive) => Ok(archive),
            State::Within { mut file, crc, size } => {
                let descriptor = DataDescriptorOutput::new(crc.finalize(), size);
                let ended = file.with_dependent_mut(|_, entry| entry.take().map(|entry| entry.finish(descriptor)));
                ended.transpose().map_err(failed)?;
                Ok(file.into_owner().into_inner())
            }
            State::Failed => Err(failed("an earlier write failed")),
        }
    }

    /// Starts the next file.
    pub fn begin(&mut self, name: &str) -> Result<()> {
        let date = rawzip::time::UtcDateTime::from_unix(315_532_800);
        let file = OpenFile::try_new(MutBorrow::new(self.archive()?), |archive| {
            archive.borrow_mut().new_file(name).last_modified(date).start().map(|(entry, _)| Some(entry))
        });
        self.0 = State::Within { file: file.map_err(failed)?, crc: crc32fast::Hasher::new(), size: 0 };
        Ok(())
    }

    /// Adds to the file that was begun last.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let State::Within { file, crc, size } = &mut self.0 else { return Err(failed("no file was begun")) };
        crc.update(bytes);
        *size += bytes.len() as u64;
        file.with_dependent_mut(|_, entry| entry.as_mut().map_or(Ok(()), |entry| entry.write_all(bytes)))
            .map_err(failed)
    }

    /// Writes the central directory. Until then the output is not an archive.
    pub fn finish(&mut self) -> Result<()> {
        self.archive()?.finish().map_err(failed)?.flush().map_err(failed)
    }
}
