use std::sync::Arc;

use super::dq8::disc::Disc;
use super::{Child, folder, recognise, unwrap};
use crate::bytes::{Data, Result, sorted_by};

/// One of the user's files. It is opened when it is first read.
#[derive(Clone)]
pub struct Input {
    /// Its name, with `/`-separated folders if it is part of a folder.
    pub name: String,
    pub(super) size: u64,
    open: Arc<dyn Fn() -> Result<Data> + Send + Sync>,
}

impl Input {
    /// A file whose bytes are at hand.
    pub fn new(name: impl Into<String>, data: impl Into<Data>) -> Self {
        let data = data.into();
        Self::lazy(name, data.len(), move || Ok(data.clone()))
    }

    /// A file that `open` will open.
    pub fn lazy(name: impl Into<String>, size: u64, open: impl Fn() -> Result<Data> + Send + Sync + 'static) -> Self {
        Self { name: name.into(), size, open: Arc::new(open) }
    }

    /// Its bytes exactly as stored.
    pub fn stored(&self) -> Result<Data> {
        (self.open)()
    }

    /// Its name without folders.
    pub fn file_name(&self) -> &str {
        folder::split(&self.name).1
    }

    /// The file as a node, with its folder's path.
    pub(super) fn child(&self) -> (String, Child) {
        let (folder, name) = folder::split(&self.name);
        let input = self.clone();
        (folder, Child::lazy(name, self.size, move || unwrap::unwrap(input.stored()?)).loose())
    }
}

/// Lists the files that lie beside an input.
pub type Beside = Arc<dyn Fn() -> Vec<Input> + Send + Sync>;

/// What the user has opened.
#[derive(Clone, Default)]
pub struct Inputs {
    /// One file, which is the root; or several, which are the children of a folder.
    pub files: Vec<Input>,
    /// The name of the folder that the files came from. With it, even one file is a child.
    pub folder: Option<String>,
    /// Companions that the user named, such as an archive's data or a picture's header.
    pub with: Vec<Input>,
    /// The other files in a single input's folder, where companions are looked for by name.
    pub beside: Option<Beside>,
    /// The key to encrypted movies. It is only ever held in memory.
    pub key: Option<Arc<[u8]>>,
}

impl From<Input> for Inputs {
    fn from(file: Input) -> Self {
        Self { files: vec![file], ..Self::default() }
    }
}

impl Inputs {
    pub(super) fn root(&self) -> Child {
        if let ([file], None) = (&self.files[..], &self.folder) {
            return file.child().1.opens_any(recognise::root);
        }
        let name = self.folder.clone().unwrap_or_else(|| format!("{} files", self.files.len()));
        let files = sorted_by(self.files.clone(), |file| file.name.clone());
        let size = files.iter().map(|file| file.size).sum();
        Child::derived(name)
            .size(size)
            .opens(move |handle| Ok(Disc::new(handle, files.iter().map(Input::child).collect())))
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod disk {
    use std::path::Path;

    use super::*;
    use crate::bytes::{Error, limits};

    fn name_of(path: &Path) -> String {
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    impl Input {
        /// A file on disk.
        pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
            Ok(Self::new(name_of(path.as_ref()), Data::open(path)?))
        }
    }

    /// The files in `folder`, down to `depth`. A link to a folder is not followed.
    fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = Result<Input>> {
        walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter().filter_map(move |entry| {
            let path = match entry {
                Ok(entry) => entry.into_path(),
                Err(error) => return Some(Err(Error::io(folder.display(), error))),
            };
            let size = path.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
            let parts: Vec<_> = path.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy()).collect();
            Some(Ok(Input::lazy(parts.join("/"), size, move || Data::open(&path))))
        })
    }

    impl Inputs {
        /// A file or a folder on disk. A file's companions are looked for beside it.
        pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
            let path = path.as_ref();
            if path.is_dir() {
                let files = files_in(path, limits::NESTING.most as usize).take(limits::ENTRIES.most as usize + 1);
                let files: Vec<_> = files.collect::<Result<_>>()?;
                limits::ENTRIES.check(files.len() as u64)?;
                return Ok(Self { files, folder: Some(name_of(path)), ..Self::default() });
            }
            let folder = Path::new(".").join(path.parent().unwrap_or(path));
            let beside: Beside = Arc::new(move || files_in(&folder, 1).flatten().collect());
            Ok(Self { beside: Some(beside), ..Input::from_path(path)?.into() })
        }
    }
}
