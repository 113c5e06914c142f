use std::sync::Arc;

use super::{Details, Form, Handle, Node, recognise};
use crate::bytes::{Data, Result};

type Describe = dyn Fn(&mut Details) + Send + Sync;
type Open = dyn Fn(&Handle) -> Result<Box<dyn Node>> + Send + Sync;

/// Where a child's bytes come from.
#[derive(Clone)]
pub(super) enum Bytes {
    /// It is a group, or is worked out from other nodes.
    None,
    Ready(Result<Data>),
    Lazy(Arc<dyn Fn() -> Result<Data> + Send + Sync>),
}

/// A node as its parent lists it: a name, its bytes, and how to open it. Listing one reads nothing.
///
/// The bytes stand apart from their meaning, so a damaged node can still be viewed and saved raw.
#[derive(Clone)]
pub struct Child {
    pub(super) name: String,
    pub(super) label: Option<String>,
    pub(super) size: u64,
    pub(super) bytes: Bytes,
    /// With none, the bytes are recognised by content.
    pub(super) open: Option<Arc<Open>>,
    pub(super) is_group: bool,
    /// Whether it holds so much that a job should share out what is below it.
    pub(super) is_archive: bool,
    /// Whether the user supplied it, so that it may be of any format.
    pub(super) is_loose: bool,
    /// What its bytes and pixels are divided by in the limit on work.
    pub(super) discount: u64,
    pub(super) only_for: Option<&'static [Form]>,
    pub(super) is_dummy: Option<fn(&Data) -> Result<bool>>,
    pub(super) described: Option<Arc<Describe>>,
}

impl Child {
    fn new(name: impl ToString, size: u64, bytes: Bytes) -> Self {
        let (is_group, is_archive, is_loose, only_for, is_dummy, described) = Default::default();
        Self {
            name: name.to_string(),
            label: None,
            size,
            bytes,
            open: None,
            is_group,
            is_archive,
            is_loose,
            discount: 1,
            only_for,
            is_dummy,
            described,
        }
    }

    /// A child with these bytes, or with the reason why it has none.
    pub fn file(name: impl ToString, data: Result<Data>) -> Self {
        Self::new(name, data.as_ref().map_or(0, Data::len), Bytes::Ready(data))
    }

    /// A child whose bytes cost something to get. `size` is its size if that is known, and otherwise 0.
    pub fn lazy(name: impl ToString, size: u64, get: impl Fn() -> Result<Data> + Send + Sync + 'static) -> Self {
        Self::new(name, size, Bytes::Lazy(Arc::new(get)))
    }

    /// A child with no bytes of its own. Follow it with [`opens`](Self::opens).
    pub fn derived(name: impl ToString) -> Self {
        Self::new(name, 0, Bytes::None)
    }

    /// A folder of the children that `list` gives.
    pub fn group(name: impl ToString, list: impl Fn() -> Result<Vec<Child>> + Send + Sync + 'static) -> Self {
        Self { is_group: true, ..Self::derived(name).opens(move |_| list().map(super::folder::Folder)) }
    }

    /// Says how to open the child, in place of recognising it by content.
    pub fn opens<N: Node + 'static>(self, open: impl Fn(&Handle) -> Result<N> + Send + Sync + 'static) -> Self {
        self.opens_any(move |handle| Ok(Box::new(open(handle)?)))
    }

    /// As [`opens`](Self::opens), for a child that may be any of several kinds.
    pub fn opens_any(self, open: impl Fn(&Handle) -> Result<Box<dyn Node>> + Send + Sync + 'static) -> Self {
        Self { open: Some(Arc::new(open)), ..self }
    }

    /// Gives the child a title.
    pub fn label(self, label: Option<impl ToString>) -> Self {
        Self { label: label.map(|label| label.to_string()), ..self }
    }

    /// States the size of a child whose bytes are absent.
    pub fn size(self, size: u64) -> Self {
        Self { size, ..self }
    }

    /// Says how to tell that the bytes only hold a place. Such a child is listed, but not extracted.
    pub fn dummy_if(self, test: fn(&Data) -> Result<bool>) -> Self {
        Self { is_dummy: Some(test), ..self }
    }

    /// Keeps walks from above out of a group that is costly to list, unless they look for one of these forms.
    pub fn only_for(self, forms: &'static [Form]) -> Self {
        Self { only_for: Some(forms), ..self }
    }

    /// Adds what the parent knows of the child to its description.
    pub fn described(self, add: impl Fn(&mut Details) + Send + Sync + 'static) -> Self {
        Self { described: Some(Arc::new(add)), ..self }
    }

    /// Marks a frame of video, which may rightly be thousands of times its stored size.
    pub(super) fn video_frame(self) -> Self {
        Self { discount: 16, ..self }
    }

    pub(super) fn loose(self) -> Self {
        Self { is_loose: true, ..self }
    }

    pub(super) fn data(&self) -> Option<Result<Data>> {
        match &self.bytes {
            Bytes::None => None,
            Bytes::Ready(data) => Some(data.clone()),
            Bytes::Lazy(get) => Some(get()),
        }
    }

    pub(super) fn open(&self, handle: &Handle) -> Result<Box<dyn Node>> {
        self.open.as_ref().map_or_else(|| recognise::member(handle), |open| open(handle))
    }
}
