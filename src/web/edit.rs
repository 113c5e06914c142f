//! Encoding and replacing. Each worker makes the same job and analyses a part; one of them ends it.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::{Document, object, picture_to_js, to_js, with};
use crate::bytes::Result;
use crate::edit::{Editor, Job, Variant};

/// One picture that is being encoded.
#[wasm_bindgen]
pub struct Encoding {
    job: Job,
    path: String,
    may_strain: bool,
}

#[wasm_bindgen]
impl Encoding {
    /// A job for a loose background directory.
    pub fn loose(png: &[u8], is_mps: bool, bytes_per_tile: Option<usize>) -> Result<Self> {
        let job = Job::loose(png, if is_mps { Variant::Mps } else { Variant::Hvq2 }, bytes_per_tile)?;
        Ok(Self { job, path: String::new(), may_strain: false })
    }

    /// A job that replaces a node of a ROM.
    pub fn replacing(document: &Document, path: &str, png: &[u8], bytes_per_tile: Option<usize>) -> Result<Self> {
        let node = document.tree.get(path)?;
        let job = node.blame(Editor::new(document.tree.root())?.job(&node, png, bytes_per_tile))?;
        Ok(Self { job, path: node.path().to_owned(), may_strain: bytes_per_tile.is_some() })
    }

    /// One part of the slow work.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn analyse(&self, part: usize, parts: usize) -> Uint8Array {
        Uint8Array::new_from_slice(&self.job.analyse(part, parts))
    }

    /// Ends a loose job.
    #[wasm_bindgen(unchecked_return_type = "Outcome & { bytes: Uint8Array<ArrayBuffer> }")]
    pub fn directory(&self, analysed: &[u8]) -> Result<JsValue> {
        let (bytes, outcome) = self.job.directory(analysed)?;
        Ok(with(to_js(&outcome), object([("bytes", Uint8Array::new_from_slice(&bytes).into())])))
    }
}

#[wasm_bindgen]
impl Document {
    /// Whether a node is a picture that can be replaced.
    pub fn replaceable(&self, path: &str) -> bool {
        Editor::new(self.tree.root()).is_ok_and(|editor| editor.can_replace(path))
    }
}

/// A copy of a ROM that takes replacements.
#[wasm_bindgen]
pub struct Edited(Editor);

#[wasm_bindgen]
impl Edited {
    /// Starts from a document's ROM.
    #[wasm_bindgen(constructor)]
    pub fn new(document: &Document) -> Result<Self> {
        Editor::new(document.tree.root()).map(Self)
    }

    /// Ends a job, and puts its picture in.
    #[wasm_bindgen(unchecked_return_type = "Outcome & { path: string; source: Picture; result: Picture }")]
    pub fn apply(&mut self, encoding: &Encoding, analysed: &[u8]) -> Result<JsValue> {
        let Encoding { job, path, may_strain } = encoding;
        let (outcome, result) = self.0.apply(path, job, analysed, *may_strain).map_err(|error| error.in_node(path))?;
        let more = [("path", path.into()), ("source", picture_to_js(job.source())), ("result", picture_to_js(&result))];
        Ok(with(to_js(&outcome), object(more)))
    }

    /// The new ROM, and the patch that makes it.
    #[wasm_bindgen(
        unchecked_return_type = "{ rom: Uint8Array<ArrayBuffer>; patch: Uint8Array<ArrayBuffer>; ending: string }"
    )]
    pub fn files(&self) -> Result<JsValue> {
        let file = |bytes: Vec<u8>| Uint8Array::new_from_slice(&bytes).into();
        Ok(object([("rom", file(self.0.rom())), ("patch", file(self.0.patch()?)), ("ending", self.0.ending().into())]))
    }
}
