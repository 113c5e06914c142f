use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::child::Bytes;
use super::work::Work;
use super::{Child, Input, Inputs, Node, path};
use crate::bytes::{Data, Error, ErrorKind, Result, limits};

/// A node's children, with the path part of each.
#[derive(Default)]
struct Listing {
    children: Vec<Child>,
    parts: Vec<String>,
    by_part: HashMap<String, usize>,
}

impl Listing {
    fn new(children: Vec<Child>) -> Self {
        let (mut parts, mut by_part) = (Vec::with_capacity(children.len()), HashMap::with_capacity(children.len()));
        let mut repeats: HashMap<usize, u32> = HashMap::new();
        for (index, child) in children.iter().enumerate() {
            let mut part = path::escape(&child.name);
            if let Some(first) = by_part.get(&part) {
                part = format!("{part}~{}", repeats.entry(*first).and_modify(|count| *count += 1).or_insert(2));
            }
            by_part.insert(part.clone(), index);
            parts.push(part);
        }
        Self { children, parts, by_part }
    }
}

/// What the user opened, as a wiki should cite it.
#[derive(Clone)]
pub(super) struct Cited {
    pub title: String,
    /// Its bytes, if they are few enough to hash.
    pub bytes: Option<Data>,
    pub sha1: Arc<OnceLock<Option<String>>>,
}

/// A place in the tree. It opens its node on first use, names that node in every error, and is the context that an
/// adapter gets: the bytes, the siblings, and what the user supplied.
pub struct Handle {
    path: String,
    depth: u64,
    /// The length of the path of the user's file that this node lies in.
    file_path_len: usize,
    siblings: Arc<Listing>,
    index: usize,
    inputs: Arc<Inputs>,
    work: Arc<Work>,
    /// The root fills it in before it lists its children.
    source: Arc<OnceLock<Cited>>,
    data: OnceLock<Result<Data>>,
    node: OnceLock<Result<Box<dyn Node>>>,
    listing: OnceLock<Result<Arc<Listing>>>,
}

impl Handle {
    fn new(path: String, parent: Option<&Self>, siblings: Arc<Listing>, index: usize, inputs: Arc<Inputs>) -> Self {
        let (data, node, listing) = Default::default();
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        let file_path_len =
            parent.filter(|_| !siblings.children[index].is_loose).map_or(path.len(), |parent| parent.file_path_len);
        let source = parent.map(|parent| parent.source.clone()).unwrap_or_default();
        let work = parent.map(|parent| parent.work.clone()).unwrap_or_default();
        Self { path, depth, file_path_len, siblings, index, inputs, work, source, data, node, listing }
    }

    /// The path of the user's file that this node lies in.
    pub(super) fn file_path(&self) -> &str {
        &self.path[..self.file_path_len]
    }

    pub(super) fn root(inputs: Inputs) -> Self {
        let root = Self::new(String::new(), None, Arc::new(Listing::new(vec![inputs.root()])), 0, Arc::new(inputs));
        root.inputs.files.iter().chain(&root.inputs.with).for_each(|input| root.grant(input));
        root
    }

    fn grant(&self, input: &Input) {
        self.work.grant((&input.name, input.size), input.size.saturating_mul(limits::WORK_PER_STORED_BYTE));
    }

    /// Counts something that is made of this node against [`limits::WORK`].
    pub(super) fn spend(&self, what: &str, bytes: u64) -> Result<()> {
        self.blame(self.work.spend((&self.path, what), bytes / self.listed().discount))
    }

    /// Fails once the opened file has asked for more than [`limits::WORK`]. A job then ends with this one error.
    pub fn check_work(&self) -> Result<()> {
        self.work.check().map_err(|error| error.in_node(""))
    }

    pub(super) fn source(&self) -> Cited {
        let cite = || Cited {
            title: self.node().ok().and_then(Node::label).unwrap_or_else(|| stem(self.name()).to_owned()),
            bytes: self.bytes().ok().filter(|bytes| bytes.len() <= limits::IN_MEMORY.most),
            sha1: Arc::default(),
        };
        self.source.get_or_init(cite).clone()
    }

    pub(super) fn listed(&self) -> &Child {
        &self.siblings.children[self.index]
    }

    /// Gives an error this node's path, unless it has one.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.in_node(&self.path))
    }

    /// The path from the root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The name as stored.
    pub fn name(&self) -> &str {
        &self.listed().name
    }

    /// The name's last dot and what follows it, in lower case; empty if it has no dot.
    pub fn ending(&self) -> String {
        self.name().rfind('.').map(|dot| self.name()[dot..].to_lowercase()).unwrap_or_default()
    }

    /// What the user opened and supplied.
    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// Whether this is only a folder of other nodes.
    pub fn is_group(&self) -> bool {
        self.listed().is_group
    }

    /// Whether a job should share out the nodes below this one among its workers.
    pub fn is_worth_splitting(&self) -> bool {
        self.listed().is_group || self.listed().is_archive
    }

    /// Whether a walk that looks for `form` should come in here unasked. A movie's frames are not among a disc's pictures.
    pub fn invites(&self, form: super::Form) -> bool {
        self.listed().only_for.is_none_or(|forms| forms.contains(&form))
    }

    /// Whether the node's bytes only hold a place in an archive.
    pub fn is_dummy(&self) -> Result<bool> {
        self.listed().is_dummy.map_or(Ok(false), |test| self.blame(test(self.data()?)))
    }

    /// Whether the node has bytes of its own.
    pub fn has_bytes(&self) -> bool {
        !matches!(self.listed().bytes, Bytes::None)
    }

    /// The bytes as the parent gives them, whether or not they make sense.
    pub fn data(&self) -> Result<&Data> {
        let none = || Err(Error::unsupported("this has no bytes of its own"));
        let get = || {
            let data = self.work.check().and_then(|()| self.listed().data().unwrap_or_else(none))?;
            if self.depth == 0 {
                self.work.grant((), data.len().saturating_mul(limits::WORK_PER_UNWRAPPED_BYTE));
            }
            self.spend("bytes", data.len()).map(|()| data)
        };
        self.data.get_or_init(|| self.blame(get())).as_ref().map_err(Clone::clone)
    }

    /// The bytes that the node's fields refer to. They differ from the stored ones only for a byte-swapped ROM.
    pub fn bytes(&self) -> Result<Data> {
        self.node().ok().and_then(Node::bytes).map_or_else(|| self.data().cloned(), Ok)
    }

    /// The number of its bytes. Those that opening the node did not need are not made just to be counted.
    pub(super) fn size(&self) -> u64 {
        let is_stated = self.node().is_ok() && self.data.get().is_none() && self.listed().size > 0;
        let counted = (self.has_bytes() && !is_stated).then(|| self.bytes().ok()).flatten();
        counted.map_or(self.listed().size, |bytes| bytes.len())
    }

    /// What the bytes are.
    pub fn node(&self) -> Result<&dyn Node> {
        self.node
            .get_or_init(|| self.blame(self.work.check().and_then(|()| self.listed().open(self))))
            .as_deref()
            .map_err(Clone::clone)
    }

    fn listing(&self) -> Result<&Arc<Listing>> {
        let list = || {
            let children = self.work.check().and_then(|()| self.node()?.children())?;
            (self.depth == 0).then(|| self.source());
            limits::ENTRIES.check(children.len() as u64)?;
            limits::NESTING.check(self.depth + u64::from(!children.is_empty()))?;
            self.spend("listing", children.len() as u64 * (limits::WORK_OF_AN_ENTRY + 16 * self.path.len() as u64))?;
            Ok(Arc::new(Listing::new(children)))
        };
        self.listing.get_or_init(|| self.blame(list())).as_ref().map_err(Clone::clone)
    }

    fn child_at(&self, listing: &Arc<Listing>, index: usize) -> Self {
        let path = path::join(&self.path, &listing.parts[index]);
        Self::new(path, Some(self), listing.clone(), index, self.inputs.clone())
    }

    /// The nodes directly below, in stored order. None of them is opened yet.
    pub fn children(&self) -> Result<impl ExactSizeIterator<Item = Self>> {
        let listing = self.listing()?;
        Ok((0..listing.children.len()).map(|index| self.child_at(listing, index)))
    }

    /// The child with this path part.
    pub fn child(&self, part: &str) -> Result<Self> {
        let listing = self.listing()?;
        if let Some(index) = listing.by_part.get(part) {
            return Ok(self.child_at(listing, *index));
        }
        let folded = part.to_lowercase();
        let alike: Vec<_> = (0..listing.parts.len()).filter(|n| listing.parts[*n].to_lowercase() == folded).collect();
        let names = |indices: &mut dyn Iterator<Item = usize>| {
            indices.map(|n| &*listing.parts[n]).collect::<Vec<_>>().join(", ")
        };
        let message = match (&alike[..], listing.parts.len()) {
            (&[index], _) => return Ok(self.child_at(listing, index)),
            ([], 0) => "no such node: its parent holds nothing".to_owned(),
            ([], count @ ..=6) => format!("no such node: its parent holds {}", names(&mut (0..count))),
            ([], count) => {
                format!("no such node: its parent holds {} … {}", names(&mut (0..3)), listing.parts[count - 1])
            }
            _ => format!("this could be any of {}", names(&mut alike.into_iter())),
        };
        Err(Error::new(ErrorKind::NotFound, message).in_node(&path::join(&self.path, part)))
    }

    /// Whether the parent also lists this name, in its own case or all in the other.
    pub(super) fn has_sibling(&self, name: &str) -> bool {
        let stored = |name: &str| self.siblings.by_part.contains_key(&path::escape(name));
        stored(name) || stored(&name.to_lowercase()) || stored(&name.to_ascii_uppercase())
    }

    fn beside(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, Result<Data>)> {
        let beside = self.inputs.beside.as_ref().filter(|_| self.depth == 0).map(|list| list()).unwrap_or_default();
        let on_disk = beside.iter().filter(|input| input.name != self.name() && wanted(&input.name));
        let listed =
            self.siblings.children.iter().enumerate().filter(|(n, child)| *n != self.index && wanted(&child.name));
        let listed = listed.filter_map(|(_, child)| Some((child.name.clone(), child.data()?)));
        on_disk
            .inspect(|input| self.grant(input))
            .map(|input| (input.name.clone(), input.stored()))
            .chain(listed)
            .collect()
    }

    /// The names and bytes of the readable files beside this one whose names pass `wanted`.
    pub fn neighbours(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, Data)> {
        self.beside(wanted).into_iter().filter_map(|(name, data)| Some((name, data.ok()?))).collect()
    }

    /// The bytes of a file beside this one whose name passes `wanted`, or why it cannot be read.
    pub fn neighbour(&self, wanted: impl Fn(&str) -> bool) -> Option<Result<Data>> {
        self.beside(wanted).into_iter().next().map(|(name, data)| data.map_err(|error| error.elsewhere(name)))
    }

    /// The names and bytes of the companions that the user named.
    pub fn companions(&self) -> Vec<(String, Data)> {
        self.inputs.with.iter().filter_map(|input| Some((input.file_name().to_owned(), input.stored().ok()?))).collect()
    }
}

/// A name without its last dot and what follows it.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
