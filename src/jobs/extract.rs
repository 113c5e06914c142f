//! Writes many nodes as files, in pieces of bounded size.

use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

use crate::bytes::{Data, Error, Origin, Result, hex};
use crate::formats::zip::ZipStream;
use crate::tree::path::FileNames;
use crate::tree::{Entry, Form, Handle, Options, Tree};

/// A node to write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Item {
    /// The node.
    pub path: String,
    /// The file's relative name, which is safe on every file system.
    #[serde(default)]
    pub name: String,
    /// Why it is already known to fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

/// What to write, and in which form.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Plan {
    /// The form of every file.
    pub form: Form,
    /// The files, in order.
    pub items: Vec<Item>,
    /// Names that had to be changed to keep files apart.
    pub warnings: Vec<String>,
}

impl Plan {
    /// Names the files for the nodes that were [gathered](super::gather) below `start`.
    /// If there are none, the plan is to write `start` itself.
    pub fn new(start: &Handle, form: Form, mut items: Vec<Item>) -> Result<Self> {
        if items.iter().all(|item| item.path == start.path()) {
            // A member that is damaged inside is still a file, but the file that the user opened has nothing to give.
            let whole = form == Form::Raw && start.has_bytes() && !start.path().is_empty();
            if let Some(error) = items.pop().and_then(|item| item.error).filter(|_| !whole) {
                return Err(error);
            }
            if !start.has_form(form) {
                return start.blame(Err(Error::unsupported(format!("nothing here has the {form} form"))));
            }
            let item = Item { path: start.path().to_owned(), name: start.file_name(form), error: None };
            return Ok(Self { form, items: vec![item], warnings: Vec::new() });
        }
        let (mut names, mut warnings) = (FileNames::default(), Vec::new());
        for item in &mut items {
            let below = item.path.strip_prefix(&format!("{}/", start.path())).unwrap_or(&item.path);
            let (name, numbered) = names.assign(below, form.ending());
            if numbered {
                warnings.push(format!(
                    "{} is written as {name}, since another file has its name, or one that differs only in case",
                    item.path
                ));
            }
            item.name = name;
        }
        Ok(Self { form, items, warnings })
    }

    /// Gives the files the names that the options ask for.
    pub fn named(mut self, tree: &Tree, options: &Options) -> Result<Self> {
        if tree.root().chosen_name(self.form, options)?.is_some() {
            let mut names = FileNames::default();
            for item in &mut self.items {
                let chosen = tree.get(&item.path)?.chosen_name(self.form, options)?.unwrap_or_default();
                item.name = names.assign(&chosen, "").0;
            }
            self.warnings.clear();
        }
        Ok(self)
    }
}

impl From<Entry> for Item {
    fn from(entry: Entry) -> Self {
        Self { path: entry.path, name: String::new(), error: entry.error }
    }
}

impl Item {
    /// The bytes of the file, or none for a dummy. For most forms this is where the decoding and encoding happen.
    pub fn content(&self, tree: &Tree, form: Form, options: &Options) -> Result<Option<Data>> {
        let handle = self.error.clone().map_or_else(|| tree.get(&self.path), Err)?;
        (!handle.is_dummy()?).then(|| handle.export(form, options)).transpose()
    }
}

/// Where files go.
pub trait Sink {
    /// Starts a file. An error fails this file alone, if [`abandon`](Self::abandon) then succeeds.
    fn begin(&mut self, name: &str) -> Result<()>;
    /// Adds to it. An error ends the job.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;
    /// Completes it. An error ends the job.
    fn end(&mut self) -> Result<()>;
    /// Takes back the file that was begun, and says whether that was possible.
    fn abandon(&mut self) -> bool;
}

impl Sink for ZipStream {
    fn begin(&mut self, name: &str) -> Result<()> {
        Self::begin(self, name)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Self::write(self, bytes)
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }

    fn abandon(&mut self) -> bool {
        false
    }
}

/// What became of one item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Outcome {
    /// The item, with the reason if it was not written.
    #[serde(flatten)]
    pub item: Item,
    /// The file's size.
    pub size: u64,
    /// The file's SHA-1, if it was written and hashes were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sha1: Option<String>,
    /// Whether it was left out because it only holds a place in its archive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dummy: bool,
}

/// One item on its way to a sink.
pub struct Transfer {
    item: Item,
    content: Result<Option<Data>>,
    done: u64,
    hasher: Option<Sha1>,
    writes: bool,
}

impl Transfer {
    /// A transfer of an item's [content](Item::content).
    pub fn new(item: Item, content: Result<Option<Data>>, hash: bool) -> Self {
        Self { item, content, done: 0, hasher: hash.then(Sha1::new), writes: true }
    }

    /// The same, but nothing reaches the sink.
    pub fn only_hashing(self) -> Self {
        Self { writes: false, ..self }
    }

    fn data(&self) -> Option<&Data> {
        self.content.as_ref().ok()?.as_ref()
    }

    /// The bytes moved so far, and in all.
    pub fn progress(&self) -> (u64, u64) {
        (self.done, self.data().map_or(0, Data::len))
    }

    /// Where in the user's files the next step will read.
    pub fn origin(&self) -> Option<Origin> {
        self.data()?.origin(self.done)
    }

    /// Moves at most one buffer of bytes, and gives the outcome after the last. An error ends the whole job.
    pub fn step(&mut self, sink: &mut dyn Sink, buffer: &mut [u8]) -> Result<Option<Outcome>> {
        let data = match &self.content {
            Ok(Some(data)) => data,
            Ok(None) => return Ok(Some(Outcome { dummy: true, ..self.outcome(None) })),
            Err(error) => return self.fail(error.clone(), true),
        };
        let (is_first, chunk_len) = (self.done == 0, (data.len() - self.done).min(buffer.len() as u64) as usize);
        let (chunk, is_last) = (&mut buffer[..chunk_len], self.done + chunk_len as u64 == data.len());
        // Reading comes first, so that a file which fails at once leaves no trace in a sink that cannot take it back.
        if let Err(error) = data.read_at(self.done, chunk) {
            return self.fail(error, is_first || sink.abandon());
        }
        if self.writes {
            if is_first && let Err(error) = sink.begin(&self.item.name) {
                return self.fail(error, sink.abandon());
            }
            sink.write(chunk)?;
            is_last.then(|| sink.end()).transpose()?;
        }
        self.hasher.iter_mut().for_each(|hasher| hasher.update(&*chunk));
        self.done += chunk_len as u64;
        let sha1 = self.hasher.take_if(|_| is_last).map(|hasher| hex(&hasher.finalize()));
        Ok(is_last.then(|| Outcome { size: self.done, sha1, ..self.outcome(None) }))
    }

    fn outcome(&self, error: Option<Error>) -> Outcome {
        Outcome { item: Item { error, ..self.item.clone() }, size: 0, sha1: None, dummy: false }
    }

    fn fail(&self, error: Error, alone: bool) -> Result<Option<Outcome>> {
        let error = error.in_node(&self.item.path);
        if alone { Ok(Some(self.outcome(Some(error)))) } else { Err(error) }
    }

    /// Runs every step.
    pub fn finish(mut self, sink: &mut dyn Sink, buffer: &mut [u8]) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.step(sink, buffer)? {
                return Ok(outcome);
            }
        }
    }
}

/// The outcomes as a JSON manifest.
pub fn manifest(form: Form, outcomes: &[Outcome]) -> String {
    #[derive(Serialize)]
    struct Manifest<'a> {
        form: Form,
        files: &'a [Outcome],
    }
    crate::media::json(&Manifest { form, files: outcomes })
}

/// Adds the files that end an archive: the manifest if one is wanted, and a list of what failed if anything did,
/// so that an archive with files missing says so itself.
pub fn add_reports(sink: &mut dyn Sink, form: Form, outcomes: &[Outcome], with_manifest: bool) -> Result<()> {
    let faults: String =
        outcomes.iter().filter_map(|outcome| Some(format!("{}\n", outcome.item.error.as_ref()?))).collect();
    let manifest = if with_manifest { manifest(form, outcomes) } else { String::new() };
    for (name, text) in [("romlens-manifest.json", manifest), ("romlens-not-written.txt", faults)] {
        let mut name = name.to_owned();
        while outcomes.iter().any(|outcome| outcome.item.name.eq_ignore_ascii_case(&name)) {
            name.insert(0, '_');
        }
        if !text.is_empty() {
            sink.begin(&name)?;
            sink.write(text.as_bytes())?;
            sink.end()?;
        }
    }
    Ok(())
}
