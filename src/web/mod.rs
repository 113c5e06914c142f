//! The WebAssembly face. A worker holds one [`Document`], and calls it for the JavaScript API.

mod edit;
mod extraction;
mod find;
mod host;
mod walks;

use std::rc::Rc;

use js_sys::{Object, Reflect, Uint8Array, Uint8ClampedArray};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::bytes::{Error, Recent, Result};
use crate::jobs::{self, Unit, locate};
use crate::media::Picture;
use crate::tree::{Form, Options, Tree};

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_else(JsValue::from)
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Options")]
    pub type JsOptions;
}

fn from_js<T: DeserializeOwned>(value: impl Into<JsValue>) -> Result<T> {
    serde_wasm_bindgen::from_value(value.into()).map_err(|error| Error::usage(error.to_string()))
}

fn object<const N: usize>(properties: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    properties.iter().for_each(|(name, value)| drop(Reflect::set(&object, &(*name).into(), value)));
    object.into()
}

/// An object with more properties.
fn with(value: JsValue, more: JsValue) -> JsValue {
    Object::assign(value.unchecked_ref::<Object>(), more.unchecked_ref::<Object>()).into()
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
type Error = Fault;
/** RGBA8 pixels, top row first. They fit the `ImageData` constructor. */
export interface Picture { width: number; height: number; data: Uint8ClampedArray<ArrayBuffer> }
/** A picture in which the parts that could not be decoded are hatched. */
export interface Preview extends Picture { faults: Fault[] }
/** When each frame starts, in seconds, and then when the last ends. `stretch` is a pixel's width over its height. */
export interface Timeline { times: number[]; loops: boolean; stretch: number; sound: [path: string, delay: number] | null }
/** Samples from -1 to 1, and for each of 1,024 stretches of time the largest magnitude. */
export interface Samples { rate: number; channels: Float32Array<ArrayBuffer>[]; peaks: number[]; loopStart: number | undefined }
/** Some rows of a table, with their indices in the unfiltered table. `rowBytes` is set when rows follow the bytes, and `focus` is a row to open on. */
export interface TablePage { columns: Column[]; total: number; rows: Row[]; indices: number[]; rowBytes: number | undefined; focus: number | undefined }
/** One exported file. A small one comes as `bytes`; one that is a plain run of an input has its `origin`. */
export interface Exported {
  name: string; type: string; size: number; bytes?: Uint8Array<ArrayBuffer>; origin?: Origin;
}
"#;

fn picture_to_js(picture: &Picture) -> JsValue {
    let data = Uint8ClampedArray::new_from_slice(&picture.rgba);
    object([("width", picture.width.into()), ("height", picture.height.into()), ("data", data.into())])
}

fn preview_to_js(picture: &Picture) -> JsValue {
    with(picture_to_js(picture), object([("faults", to_js(&picture.faults))]))
}

/// An opened file or folder.
#[wasm_bindgen]
pub struct Document {
    tree: Rc<Tree>,
    /// The rows that match a filter, so that paging through them does not search again.
    filtered: Recent<(String, String, Options), Rc<[usize]>>,
}

#[wasm_bindgen]
impl Document {
    /// Opens the inputs, reading nothing yet.
    #[wasm_bindgen(constructor)]
    pub fn new(inputs: host::HostInputs) -> Self {
        console_error_panic_hook::set_once();
        Self { tree: Tree::open(inputs.into()).into(), filtered: Recent::new(1) }
    }

    /// The root, where to start, and whether more than one worker should read the file.
    #[wasm_bindgen(
        unchecked_return_type = "{ root: Entry; home: string; opened: boolean; sequential: boolean; alone: boolean }"
    )]
    pub fn overview(&self) -> JsValue {
        let root = self.tree.root();
        let (opened, sequential) = (root.node().is_ok(), root.data().is_ok_and(|data| data.is_sequential()));
        object([
            ("root", to_js(&root.entry())),
            ("home", root.home().into()),
            ("opened", opened.into()),
            ("sequential", sequential.into()),
            ("alone", (sequential || root.node().is_ok_and(|node| node.wants_one_reader())).into()),
        ])
    }

    /// Some of a node's children. A quick listing does not look into them.
    #[wasm_bindgen(unchecked_return_type = "Entry[]")]
    pub fn list(&self, path: &str, start: u32, count: u32, quick: bool) -> Result<JsValue> {
        let handle = self.tree.get(path)?;
        let children = handle.children()?.skip(start as usize).take(count as usize);
        Ok(to_js(&children.map(|child| if quick { child.outline() } else { child.entry() }).collect::<Vec<_>>()))
    }

    /// Nodes as they are listed.
    #[wasm_bindgen(unchecked_return_type = "Entry[]")]
    pub fn entries(&self, paths: Vec<String>) -> Result<JsValue> {
        Ok(to_js(&paths.iter().map(|path| Ok(self.tree.get(path)?.entry())).collect::<Result<Vec<_>>>()?))
    }

    /// A node's fields, forms and options.
    #[wasm_bindgen(unchecked_return_type = "Description")]
    pub fn describe(&self, path: &str) -> Result<JsValue> {
        Ok(to_js(&self.tree.get(path)?.describe()))
    }

    /// At most `length` of a node's bytes.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn read(&self, path: &str, offset: f64, length: f64) -> Result<Uint8Array> {
        let handle = self.tree.get(path)?;
        Ok(Uint8Array::new_from_slice(&handle.blame(handle.bytes()?.read_up_to(offset as u64, length as u64))?))
    }

    /// A node's picture, if all of it decodes.
    #[wasm_bindgen(unchecked_return_type = "Picture")]
    pub fn picture(&self, path: &str, set: JsOptions) -> Result<JsValue> {
        Ok(picture_to_js(&self.tree.get(path)?.picture(&from_js(set)?)?))
    }

    /// As much of a node's picture as decodes, shrunk until neither side is over `side`.
    #[wasm_bindgen(unchecked_return_type = "Preview")]
    pub fn preview(&self, path: &str, side: u32, set: JsOptions) -> Result<JsValue> {
        Ok(preview_to_js(&self.tree.get(path)?.preview(&from_js(set)?)?.thumbnail(side)))
    }

    /// The timing of a node's animation or movie.
    #[wasm_bindgen(unchecked_return_type = "Timeline")]
    pub fn timeline(&self, path: &str, set: JsOptions) -> Result<JsValue> {
        let handle = self.tree.get(path)?;
        let animation = handle.animation(&from_js(set)?)?;
        let (times, sound) = (to_js(&animation.times()), to_js(&animation.sound));
        Ok(object([
            ("times", times),
            ("loops", animation.loops.into()),
            ("stretch", animation.stretch.into()),
            ("sound", sound),
        ]))
    }

    /// As much of one frame of that as decodes.
    #[wasm_bindgen(unchecked_return_type = "Preview")]
    pub fn frame(&self, path: &str, index: usize, set: JsOptions) -> Result<JsValue> {
        let handle = self.tree.get(path)?;
        Ok(preview_to_js(&handle.blame(handle.animation(&from_js(set)?)?.frame(index))?))
    }

    /// A node's sound, ready for the Web Audio API.
    #[wasm_bindgen(unchecked_return_type = "Samples")]
    pub fn sound(&self, path: &str) -> Result<JsValue> {
        let sound = self.tree.get(path)?.sound()?;
        let channel = |n| {
            sound
                .samples
                .iter()
                .skip(n)
                .step_by(sound.channels)
                .map(|sample| f32::from(*sample) / 32768.0)
                .collect::<Vec<_>>()
        };
        let channels: js_sys::Array =
            (0..sound.channels).map(|n| js_sys::Float32Array::new_from_slice(&channel(n))).collect();
        let peak = |stretch: &[i16]| {
            f32::from(stretch.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0)) / 32768.0
        };
        let peaks: Vec<_> = sound.samples.chunks(sound.samples.len().div_ceil(1024).max(1)).map(peak).collect();
        Ok(object([
            ("rate", sound.rate.into()),
            ("channels", channels.into()),
            ("peaks", to_js(&peaks)),
            ("loopStart", sound.loop_start.into()),
        ]))
    }

    /// The areas of a node's picture that lead somewhere.
    #[wasm_bindgen(unchecked_return_type = "Mark[]")]
    pub fn marks(&self, path: &str, set: JsOptions) -> Result<JsValue> {
        Ok(to_js(&self.tree.get(path)?.marks(&from_js(set)?)?))
    }

    /// Some rows of a node's table. With a filter, only those that hold its text count.
    #[wasm_bindgen(unchecked_return_type = "TablePage")]
    pub fn table(&self, path: &str, start: usize, count: usize, filter: &str, set: JsOptions) -> Result<JsValue> {
        let (handle, options) = (self.tree.get(path)?, from_js(set)?);
        let (table, key) = (handle.table(&options)?, (path.to_owned(), filter.to_owned(), options.clone()));
        let matches = (!filter.is_empty())
            .then(|| self.filtered.get_or_make(key, || Ok(table.matching(filter)?.into())))
            .transpose()?;
        let total = matches.as_ref().map_or(table.len, |matches| matches.len());
        let indices: Vec<_> =
            (start..total).take(count).map(|n| matches.as_ref().map_or(n, |matches| matches[n])).collect();
        let rows = indices.iter().map(|index| handle.row(&table, *index)).collect::<Result<Vec<_>>>()?;
        let (columns, row_bytes) = (to_js(&table.columns), table.row_bytes.map(|bytes| bytes as f64).into());
        Ok(object([
            ("columns", columns),
            ("total", total.into()),
            ("rows", to_js(&rows)),
            ("indices", to_js(&indices)),
            ("rowBytes", row_bytes),
            ("focus", table.focus.into()),
        ]))
    }

    /// Every part of a program or overlay that covers an address.
    #[wasm_bindgen(unchecked_return_type = "Location[]")]
    pub fn locate(&self, path: &str, address: &str, resident: Option<String>) -> Result<JsValue> {
        Ok(to_js(&locate::locate(&*self.tree.get(path)?, locate::parse_address(address)?, resident.as_deref())?))
    }

    /// The paths and labels of all the nodes that can be listed without looking into files.
    #[wasm_bindgen(unchecked_return_type = "string")]
    pub fn catalogue(&self) -> Result<String> {
        let line = |unit: &Unit| {
            Ok(format!("{}\t{}\n", unit.path, self.tree.get(&unit.path)?.outline().label.unwrap_or_default()))
        };
        jobs::plan(self.tree.root()).iter().skip(1).map(line).collect()
    }

    /// A node in one of its forms. The bytes are included if there are at most `most`.
    #[wasm_bindgen(unchecked_return_type = "Exported")]
    pub fn export(&self, path: &str, form: &str, most: f64, set: JsOptions) -> Result<JsValue> {
        let (handle, form, options): (_, Form, Options) = (self.tree.get(path)?, form.parse()?, from_js(set)?);
        let data = handle.export(form, &options)?;
        let content = match data.len() <= most as u64 {
            true => ("bytes", Uint8Array::new_from_slice(&handle.blame(data.all())?).into()),
            false => (
                "origin",
                data.origin(0).filter(|origin| origin.verbatim).map_or(JsValue::UNDEFINED, |origin| to_js(&origin)),
            ),
        };
        let (name, size) =
            (handle.chosen_name(form, &options)?.unwrap_or_else(|| handle.download_name(form)), data.len() as f64);
        Ok(object([("name", name.into()), ("type", form.media_type().into()), ("size", size.into()), content]))
    }
}
