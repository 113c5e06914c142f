//! An extraction that JavaScript drives one step at a time, so that it can wait, show progress and cancel.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{Document, from_js, object, to_js};
use crate::bytes::{Data, Result};
use crate::formats::zip::ZipStream;
use crate::jobs::extract::{self, Outcome, Plan, Sink, Transfer};
use crate::tree::{Options, Tree};

/// The most that one step reads.
const STEP: usize = 1 << 20;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A ZIP archive is only `bytes`. Separate files also have a `begin` before their bytes and an `end` after. */
export type Piece = { begin: string } | { bytes: Uint8Array<ArrayBuffer> } | { end: "complete" | "abandon" };
"#;

/// Output that has not been taken yet.
#[derive(Clone, Default)]
struct Pieces {
    ready: Array,
    bytes: Rc<RefCell<Vec<u8>>>,
}

impl Pieces {
    fn flush_bytes(&self) {
        let mut bytes = self.bytes.borrow_mut();
        if !bytes.is_empty() {
            self.ready.push(&object([("bytes", Uint8Array::new_from_slice(&bytes).into())]));
            bytes.clear();
        }
    }

    fn mark(&self, name: &str, value: &str) {
        self.flush_bytes();
        self.ready.push(&object([(name, value.into())]));
    }
}

impl io::Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for Pieces {
    fn begin(&mut self, name: &str) -> Result<()> {
        self.mark("begin", name);
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(io::Write::write_all(self, bytes)?)
    }

    fn end(&mut self) -> Result<()> {
        self.mark("end", "complete");
        Ok(())
    }

    fn abandon(&mut self) -> bool {
        self.mark("end", "abandon");
        true
    }
}

/// A plan being written.
#[wasm_bindgen]
pub struct Extraction {
    tree: Rc<Tree>,
    plan: Plan,
    options: Options,
    manifest: bool,
    pieces: Pieces,
    zip: Option<ZipStream>,
    current: Option<Transfer>,
    outcomes: Vec<Outcome>,
    buffer: Vec<u8>,
}

#[wasm_bindgen]
impl Extraction {
    /// Starts on a plan, as a ZIP archive or as separate files.
    #[wasm_bindgen(constructor)]
    pub fn new(
        document: &Document,
        #[wasm_bindgen(unchecked_param_type = "Plan")] plan: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Options")] set: JsValue,
        zip: bool,
        manifest: bool,
    ) -> Result<Self> {
        let pieces = Pieces::default();
        Ok(Self {
            tree: document.tree.clone(),
            plan: from_js(plan)?,
            options: from_js(set)?,
            manifest,
            zip: zip.then(|| ZipStream::new(pieces.clone())),
            pieces,
            current: None,
            outcomes: Vec::new(),
            buffer: vec![0; STEP],
        })
    }

    /// The number of items that are finished.
    pub fn done(&self) -> usize {
        self.outcomes.len()
    }

    /// How much of the next item is written, from 0 to 1.
    pub fn share(&self) -> f64 {
        self.current.as_ref().map(Transfer::progress).map_or(0.0, |(done, size)| done as f64 / size.max(1) as f64)
    }

    /// Gives the next item the content that another worker made for it, or the fault that it met.
    pub fn supply(
        &mut self,
        bytes: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_param_type = "Fault | undefined")] fault: JsValue,
    ) -> Result<()> {
        let content = match bytes {
            Some(bytes) => Ok(Some(Data::from(bytes))),
            None => Err(from_js(fault)?),
        };
        self.current = self.plan.items.get(self.done()).map(|item| Transfer::new(item.clone(), content, self.manifest));
        Ok(())
    }

    /// Readies the next step, and says where it will read.
    #[wasm_bindgen(unchecked_return_type = "Origin | null")]
    pub fn prepare(&mut self) -> JsValue {
        if let (None, Some(item)) = (&self.current, self.plan.items.get(self.done())) {
            let content = item.content(&self.tree, self.plan.form, &self.options);
            self.current = Some(Transfer::new(item.clone(), content, self.manifest));
        }
        to_js(&self.current.as_ref().and_then(Transfer::origin))
    }

    /// Takes the step that was readied, and gives the number of bytes that it moved.
    pub fn step(&mut self) -> Result<f64> {
        let Some(transfer) = &mut self.current else { return Ok(0.0) };
        let before = transfer.progress().0;
        let outcome = transfer.step(sink(&mut self.zip, &mut self.pieces), &mut self.buffer)?;
        let moved = transfer.progress().0 - before;
        if let Some(outcome) = outcome {
            self.outcomes.push(outcome);
            self.current = None;
        }
        Ok(moved as f64)
    }

    /// Writes what ends the output, and gives the faults of the items that were not written.
    #[wasm_bindgen(unchecked_return_type = "Fault[]")]
    pub fn finish(&mut self, reports: bool) -> Result<JsValue> {
        if reports {
            extract::add_reports(sink(&mut self.zip, &mut self.pieces), self.plan.form, &self.outcomes, self.manifest)?;
        }
        self.zip.as_mut().map_or(Ok(()), ZipStream::finish)?;
        Ok(to_js(&self.outcomes.iter().filter_map(|outcome| outcome.item.error.as_ref()).collect::<Vec<_>>()))
    }

    /// The output since the last call.
    #[wasm_bindgen(unchecked_return_type = "Piece[]")]
    pub fn take(&mut self) -> Array {
        self.pieces.flush_bytes();
        let pieces = self.pieces.ready.slice(0, u32::MAX >> 1);
        self.pieces.ready.set_length(0);
        pieces
    }
}

fn sink<'a>(zip: &'a mut Option<ZipStream>, pieces: &'a mut Pieces) -> &'a mut dyn Sink {
    match zip {
        Some(zip) => zip,
        None => pieces,
    }
}
