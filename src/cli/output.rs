//! Files on disk. A file gets its name only when it is complete, and nothing is written through a link.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};

use sha1::Sha1;
use tempfile::TempPath;

use crate::bytes::{Data, Error, Result, lock};
use crate::jobs::extract::Sink;

/// The rules for writing: what may be replaced, and what never is.
pub struct Output {
    force: bool,
    inputs: Vec<PathBuf>,
}

/// A file under a temporary name. Dropping it deletes it.
pub struct Pending {
    pub file: File,
    /// `None` for a device or a pipe, which is written in place.
    temporary: Option<TempPath>,
    path: PathBuf,
}

impl Output {
    pub fn new(force: bool, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { force, inputs: inputs.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect() }
    }

    /// Fails if `path` exists and may not be replaced.
    pub fn check(&self, path: &Path) -> Result<()> {
        if path.symlink_metadata().is_err() {
            Ok(())
        } else if path.canonicalize().is_ok_and(|path| self.inputs.iter().any(|input| path.starts_with(input))) {
            Err(Error::io(path.display(), "this is an input, and inputs are never overwritten"))
        } else if self.force || is_stream(path) {
            Ok(())
        } else {
            Err(Error::io(path.display(), "this exists already; add --force to overwrite it"))
        }
    }

    /// Starts a file that the user named.
    pub fn create(&self, path: &Path) -> Result<Pending> {
        self.check(path)?;
        let start = || {
            if is_stream(path) {
                return Ok(Pending {
                    file: File::options().write(true).open(path)?,
                    temporary: None,
                    path: path.into(),
                });
            }
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            Pending::new(path)
        };
        start().map_err(|error| Error::io(path.display(), error))
    }

    /// Writes a whole file that the user named.
    pub fn save(&self, path: &Path, data: &Data) -> Result<()> {
        self.create(path)?.fill(data)
    }

    /// As [`check`](Self::check), but a file that already holds `data` may be written again.
    pub fn check_unless_same(&self, path: &Path, data: &Data) -> Result<()> {
        self.check(path).or_else(|refusal| {
            let is_input = Self { force: true, inputs: self.inputs.clone() }.check(path).is_err();
            let is_same = |old: Data| {
                old.len() == data.len() && old.digest::<Sha1>().is_ok_and(|hash| data.digest::<Sha1>() == Ok(hash))
            };
            if !is_input && Data::open(path).is_ok_and(is_same) { Ok(()) } else { Err(refusal) }
        })
    }

    pub fn save_unless_same(&self, path: &Path, data: &Data) -> Result<()> {
        self.check_unless_same(path, data)?;
        Self { force: true, inputs: Vec::new() }.save(path, data)
    }
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

impl Pending {
    fn new(path: &Path) -> io::Result<Self> {
        let create = |name: &Path| File::options().write(true).create_new(true).open(name);
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let (file, temporary) =
            tempfile::Builder::new().prefix(".romlens-").suffix(".partial").make_in(folder, create)?.into_parts();
        Ok(Self { file, temporary: Some(temporary), path: path.to_owned() })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| Error::io(self.path.display(), error))
    }

    /// Writes all of `data` and completes the file. Another thread reads the next piece meanwhile.
    pub fn fill(mut self, data: &Data) -> Result<()> {
        const PIECE: u64 = 512 << 10;
        std::thread::scope(|scope| {
            let ((full, to_write), (empty, to_fill)) = (mpsc::channel(), mpsc::channel());
            scope.spawn(move || {
                let buffers = std::iter::repeat_with(Vec::new).take(4).chain(to_fill);
                for (offset, mut piece) in (0..data.len()).step_by(PIECE as usize).zip(buffers) {
                    piece.resize(PIECE.min(data.len() - offset) as usize, 0);
                    if full.send(data.read_at(offset, &mut piece).map(|()| piece)).is_err() {
                        break;
                    }
                }
            });
            to_write
                .iter()
                .try_for_each(|piece| piece.and_then(|piece| self.write(&piece).map(|()| drop(empty.send(piece)))))
        })?;
        self.complete()
    }

    /// Gives the file its name. A link of that name is replaced, not followed.
    pub fn complete(self) -> Result<()> {
        drop(self.file);
        self.temporary
            .map_or(Ok(()), |name| name.persist(&self.path))
            .map_err(|error| Error::io(self.path.display(), error.error))
    }
}

/// The folder that an extraction fills.
pub struct Folder<'a> {
    root: &'a Path,
    made: Mutex<HashSet<PathBuf>>,
}

impl<'a> Folder<'a> {
    /// The folder is made when its first file is.
    pub fn new(root: &'a Path) -> Self {
        Self { root, made: Mutex::default() }
    }

    /// Starts the file with this relative name.
    pub fn start(&self, name: &str) -> Result<Pending> {
        let path = self.root.join(name);
        let start = || {
            if !Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_))) {
                return Err(io::Error::other("this name leaves the output folder"));
            }
            self.make(path.parent().unwrap_or(&path))?;
            match path.symlink_metadata() {
                Ok(found) if found.is_dir() => Err(io::Error::other("a folder has this name")),
                Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
                _ => Pending::new(&path),
            }
        };
        start().map_err(|error| Error::io(path.display(), error))
    }

    /// A sink for one thread.
    pub fn sink(&self) -> FolderSink<'_> {
        FolderSink { folder: self, pending: None }
    }

    fn make(&self, folder: &Path) -> io::Result<()> {
        if lock(&self.made).contains(folder) {
            return Ok(());
        }
        if folder == self.root {
            fs::create_dir_all(folder)?;
        } else if let Err(error) =
            self.make(folder.parent().ok_or(io::ErrorKind::InvalidInput)?).map(|()| fs::create_dir(folder))?
        {
            let found = folder.symlink_metadata().map_err(|_| error)?;
            if !found.is_dir() {
                let what = if found.is_symlink() { "a link" } else { "a file" };
                return Err(io::Error::other(format!("{} is {what}, not a folder", folder.display())));
            }
        }
        lock(&self.made).insert(folder.to_owned());
        Ok(())
    }
}

pub struct FolderSink<'a> {
    folder: &'a Folder<'a>,
    pending: Option<Pending>,
}

impl Sink for FolderSink<'_> {
    fn begin(&mut self, name: &str) -> Result<()> {
        self.pending = Some(self.folder.start(name)?);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.pending.as_mut().map_or(Ok(()), |pending| pending.write(bytes))
    }

    fn end(&mut self) -> Result<()> {
        self.pending.take().map_or(Ok(()), Pending::complete)
    }

    fn abandon(&mut self) -> bool {
        self.pending = None;
        true
    }
}
