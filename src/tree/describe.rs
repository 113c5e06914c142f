//! What a node says about itself.

use serde::Serialize;

use super::{Form, Handle, OptionSpec, path};
use crate::bytes::{Cursor, Error, ErrorKind, Field, Link, Value};
use crate::media::{Region, Shape};

/// A node in a listing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Entry {
    /// The path from the root.
    pub path: String,
    /// The name as stored.
    pub name: String,
    /// What it is. A file that is not recognised, or has not been looked into, is a `file`.
    pub kind: &'static str,
    /// The number of its bytes, or of those of a folder's files; 0 if it has none.
    pub size: u64,
    /// A title for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What is wrong with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    /// Whether there are nodes below it.
    pub container: bool,
    /// Its picture's size and format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<Shape>,
}

/// The fields and warnings that an adapter gives.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Details {
    /// Named values, with the bytes that they came from.
    pub fields: Vec<Field>,
    /// Oddities that break no rule.
    pub warnings: Vec<String>,
    /// Whether a whole game is a known dump, in a few words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// A file that the node works without, but that its children need.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wants: Option<Error>,
    /// The address of the node's first byte in the console's memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<u64>,
}

impl Details {
    /// Adds a field, and gives it back for a span or a link.
    pub fn add(&mut self, name: impl Into<String>, value: impl Into<Value>) -> &mut Field {
        self.fields.push_mut(Field::new(name, value))
    }

    /// Sets the status.
    pub fn status(&mut self, status: impl Into<String>) {
        self.status = Some(status.into());
    }

    /// Adds a warning.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// A cursor over the node's first bytes that adds every value it reads as a field.
    pub fn cursor<'a>(&mut self, bytes: &'a [u8]) -> Cursor<'a, '_> {
        Cursor::recording(bytes, &mut self.fields)
    }
}

/// All that is known of a node short of its content.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Description {
    /// The node as listed.
    #[serde(flatten)]
    pub entry: Entry,
    /// Its fields and warnings.
    #[serde(flatten)]
    pub details: Details,
    /// The forms that it can be exported in.
    pub forms: Vec<Form>,
    /// Whether there may be pictures below it.
    pub gallery: bool,
    /// The options that it takes.
    pub options: Vec<OptionSpec>,
    /// The ranges of the console's memory that it, or the programs in it, occupy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
}

impl Handle {
    /// The node as its parent lists it. Nothing is read, so a file's kind is not yet known.
    pub fn outline(&self) -> Entry {
        let child = self.listed();
        Entry {
            path: self.path().to_owned(),
            name: child.name.clone(),
            kind: if child.is_group { "folder" } else { "file" },
            size: child.size,
            label: child.label.clone(),
            error: None,
            container: child.is_group,
            picture: None,
        }
    }

    /// The node as listed, after opening it.
    pub fn entry(&self) -> Entry {
        let mut entry = self.outline();
        entry.size = self.size();
        match self.node() {
            Ok(node) => {
                entry.kind = node.kind();
                entry.label = entry.label.or_else(|| node.label());
                entry.error = node.fault().map(|fault| fault.in_node(self.path()));
                entry.container = node.has_children();
                entry.picture = node.shape();
            }
            Err(error) => (entry.error, entry.container) = (Some(error), false),
        }
        entry
    }

    /// The node's fields, forms and options. A node that fails part of the way keeps what it had read.
    pub fn describe(&self) -> Description {
        let (mut entry, mut details) = (self.entry(), Details::default());
        if let Ok(node) = self.node() {
            let failure = self.blame(node.describe(&mut details)).err();
            entry.error = entry.error.or(failure);
        }
        self.listed().described.iter().for_each(|add| add(&mut details));
        details.fields.iter_mut().filter_map(|field| field.link.as_mut()).for_each(|link| self.resolve(link));
        Description {
            entry,
            details,
            forms: self.forms(),
            gallery: self.has_gallery(),
            options: self.options(),
            regions: self.regions(),
        }
    }

    /// Makes an adapter's relative link a path from the root.
    pub(super) fn resolve(&self, link: &mut Link) {
        link.path = path::resolve(if link.path.starts_with('/') { self.file_path() } else { self.path() }, &link.path);
    }

    /// The path of the node that a person who opens this one most likely came for.
    pub fn home(&self) -> String {
        path::resolve(self.path(), &self.node().ok().and_then(|node| node.home()).unwrap_or_default())
    }
}

impl Entry {
    /// Its error, unless that only asks for another file.
    pub fn fault(&self) -> Option<&Error> {
        self.error.as_ref().filter(|error| error.kind != ErrorKind::Needs)
    }
}
