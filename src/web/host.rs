//! The user's files, as JavaScript holds them, made into sources.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::bytes::{Cached, Data, Error, Origin, Result, Source};
use crate::tree::{Input, Inputs};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface HostFile {
  id: number;
  name: string;
  size: number;
  /** Read with `FileReaderSync` when `read` declines. */
  blob?: Blob;
  /** Fills `out` and gives true, or declines. */
  read(offset: number, out: Uint8Array): boolean;
}
export interface HostInputs {
  files: HostFile[];
  companions: HostFile[];
  folder: string | undefined;
  key: Uint8Array | undefined;
  beside(): HostFile[];
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "HostFile")]
    pub type HostFile;
    #[wasm_bindgen(method, getter)]
    fn id(this: &HostFile) -> u32;
    #[wasm_bindgen(method, getter)]
    fn name(this: &HostFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn size(this: &HostFile) -> f64;
    #[wasm_bindgen(method, getter)]
    fn blob(this: &HostFile) -> Blob;
    #[wasm_bindgen(method, catch)]
    fn read(this: &HostFile, offset: f64, out: &mut [u8]) -> Result<bool, JsValue>;

    #[wasm_bindgen(typescript_type = "HostInputs")]
    pub type HostInputs;
    #[wasm_bindgen(method, getter)]
    fn files(this: &HostInputs) -> Vec<HostFile>;
    #[wasm_bindgen(method, getter)]
    fn companions(this: &HostInputs) -> Vec<HostFile>;
    #[wasm_bindgen(method, getter)]
    fn folder(this: &HostInputs) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn key(this: &HostInputs) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn beside(this: &HostInputs) -> Vec<HostFile>;
}

// JavaScript objects are not `Send`, so sources hold numbers that stand for them.
thread_local! {
    static FILES: RefCell<HashMap<u32, HostFile>> = RefCell::default();
    static INPUTS: RefCell<Vec<HostInputs>> = RefCell::default();
}

struct FileSource {
    id: u32,
    size: u64,
}

fn read(file: &HostFile, offset: f64, out: &mut [u8]) -> Result<(), JsValue> {
    if file.read(offset, out)? {
        return Ok(());
    }
    let slice = file.blob().slice_with_f64_and_f64(offset, offset + out.len() as f64)?;
    let bytes = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into());
    if bytes.length() as usize != out.len() {
        return Err(js_sys::Error::new("it is shorter than it was").into());
    }
    bytes.copy_to(out);
    Ok(())
}

impl Source for FileSource {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        FILES.with_borrow(|files| {
            let file = &files[&self.id];
            read(file, offset as f64, out).map_err(|thrown| {
                let cause = thrown.unchecked_into::<js_sys::Error>().message();
                Error::io(file.name(), format_args!("the file changed or went away; open it again ({cause})"))
            })
        })
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        Some(Origin { file: self.id, offset, verbatim: true })
    }
}

/// A browser read costs about a millisecond however small it is, so small ones are served from blocks.
const BLOCK: u64 = 64 << 10;

fn input(file: HostFile) -> Input {
    let (id, name, size) = (file.id(), file.name(), file.size() as u64);
    FILES.with_borrow_mut(|files| files.insert(id, file));
    Input::lazy(name, size, move || Ok(Data::from(Cached::new(FileSource { id, size }.into(), BLOCK, 64))))
}

impl From<HostInputs> for Inputs {
    fn from(host: HostInputs) -> Self {
        let inputs = |files: Vec<HostFile>| files.into_iter().map(input).collect();
        let (files, with, folder, key) = (inputs(host.files()), inputs(host.companions()), host.folder(), host.key());
        let index = INPUTS.with_borrow_mut(|all| {
            all.push(host);
            all.len() - 1
        });
        let beside = Arc::new(move || inputs(INPUTS.with_borrow(|all| all[index].beside())));
        Self { files, with, folder, key: key.map(Arc::from), beside: Some(beside) }
    }
}
