use std::io::Read;

use include_dir::{Dir, include_dir};
use romlens::tree::{Entry, Handle};
use romlens::{Data, Input, Inputs, Options, Tree};
use serde_json::Value;

// A browser has no file system, so the vectors travel in the binary.
static VECTORS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/vectors");

/// One folder of vectors.
#[derive(Clone, Copy)]
pub struct Vectors(pub &'static str);

impl Vectors {
    /// A file, unpacked if it is gzipped.
    pub fn bytes(self, name: impl Name) -> Vec<u8> {
        let path = format!("{}/{}", self.0, name.text());
        let stored = VECTORS.get_file(&path).unwrap_or_else(|| panic!("no vector {path}")).contents();
        if !path.ends_with(".gz") {
            return stored.to_vec();
        }
        let mut bytes = Vec::new();
        flate2::read::GzDecoder::new(stored).read_to_end(&mut bytes).unwrap();
        bytes
    }

    pub fn json(self, name: impl Name) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    /// One list of the index, which is never empty.
    pub fn cases(self, list: &str) -> Vec<Value> {
        let cases = self.json("index.json")[list].as_array().unwrap().clone();
        assert!(!cases.is_empty());
        cases
    }

    pub fn input(self, name: impl Name) -> Input {
        Input::new(name.text().rsplit('/').next().unwrap(), self.bytes(name.text()))
    }

    pub fn open(self, name: impl Name) -> Tree {
        Tree::open(self.input(name).into())
    }

    /// Opens a file with a companion, if one is named.
    pub fn open_with(self, name: &Value, companion: &Value) -> Tree {
        let with = companion.as_str().map(|name| self.input(name)).into_iter().collect();
        Tree::open(Inputs { with, ..self.input(name).into() })
    }
}

/// A file name, as a literal or from an index.
pub trait Name {
    fn text(&self) -> &str;
}

impl Name for &str {
    fn text(&self) -> &str {
        self
    }
}

impl Name for &Value {
    fn text(&self) -> &str {
        self.as_str().unwrap()
    }
}

pub fn open(bytes: Vec<u8>) -> Tree {
    Tree::open(Input::new("input", bytes).into())
}

pub fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn sha256(bytes: &[u8]) -> String {
    Data::from(bytes.to_vec()).digest::<sha2::Sha256>().unwrap()
}

pub fn rgba(handle: &Handle) -> Vec<u8> {
    handle.picture(&Options::default()).unwrap().rgba
}

pub fn list(tree: &Tree, path: &str) -> Vec<Entry> {
    tree.get(path).unwrap().children().unwrap().map(|child| child.entry()).collect()
}

pub fn verify(tree: &Tree) -> romlens::jobs::verify::Report {
    let units = romlens::jobs::plan(tree.root());
    romlens::jobs::verify::Report::new(units.iter().map(|unit| romlens::jobs::verify::run(tree, unit).unwrap()))
}
