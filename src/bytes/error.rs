use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, sorted by who can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// The bytes break their format's rules.
    Damaged,
    /// The bytes may be valid, but romlens cannot do this with them.
    Unsupported,
    /// Another file or a key must be supplied first.
    Needs,
    /// The input asks for more than [`limits`](super::limits) allows.
    Limit,
    /// No node has this path.
    NotFound,
    /// The caller asked for something that makes no sense, such as an unknown option value.
    Usage,
    /// A file could not be read or written.
    Io,
}

/// A fault, with the node and the place that it belongs to. It dereferences to its [`Fault`].
///
/// It is one pointer, which keeps every `Result` small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(transparent)]
pub struct Error(Box<Fault>);

impl std::ops::Deref for Error {
    type Target = Fault;
    fn deref(&self) -> &Fault {
        &self.0
    }
}
impl std::ops::DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Fault {
        &mut self.0
    }
}
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self(Box::new(fault))
    }
}

/// The parts of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Fault {
    /// Who can act on it.
    pub kind: ErrorKind,
    /// What was expected and what was found.
    pub message: String,
    /// The node at fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The place in that node's bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// For [`ErrorKind::Needs`]: the missing file's name or description, or `key`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub needs: Option<String>,
}

impl Error {
    /// An error with no place yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Fault { kind, message: message.into(), path: None, offset: None, needs: None }.into()
    }

    /// The bytes at `offset` break their format's rules.
    #[cold]
    pub fn damaged(offset: impl TryInto<u64>, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Damaged, message);
        error.offset = offset.try_into().ok();
        error
    }

    /// See [`ErrorKind::Unsupported`].
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// See [`ErrorKind::Usage`].
    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// The user has to supply `what` first.
    pub fn needs(what: impl Into<String>, message: impl Into<String>) -> Self {
        let mut error = Self::new(ErrorKind::Needs, message);
        error.needs = Some(what.into());
        error
    }

    /// A failed read or write of the file called `name`.
    pub fn io(name: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Io, format!("{name}: {cause}"))
    }

    /// Names the node at fault, unless one is named already.
    pub fn in_node(mut self, path: &str) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// Rebases the offset of an error from a part that starts at `start`, and says which part it was.
    pub fn within(mut self, part: impl fmt::Display, start: u64) -> Self {
        self.message = format!("{part}: {}", self.message);
        self.offset = self.offset.map(|offset| offset + start);
        self
    }

    /// Says which other file's bytes are at fault. Their offset moves into the message.
    pub fn elsewhere(mut self, place: impl fmt::Display) -> Self {
        self.message = match self.offset.take() {
            Some(offset) => format!("{place}, at {offset:#X}: {}", self.message),
            None => format!("{place}: {}", self.message),
        };
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(path) = self.path.as_deref().filter(|path| !path.is_empty()) {
            write!(f, "{path}: ")?;
        }
        f.write_str(&self.message)?;
        self.offset.map_or(Ok(()), |offset| write!(f, " (at offset {offset:#X})"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|other| Self::new(ErrorKind::Io, other.to_string()))
    }
}

impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}
