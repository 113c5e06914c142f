//! The jobs that JavaScript shares out among its workers, a batch of units at a time.

use super::{Document, JsOptions, from_js, to_js};
use crate::bytes::{Origin, Result};
use crate::jobs::extract::{Item, Plan};
use crate::jobs::{self, Unit, gather, verify};
use crate::tree::{Entry, Findings, Tree};
use wasm_bindgen::prelude::*;

/// Some units, and the bytes that are worth reading ahead for them.
#[derive(serde::Serialize)]
struct Stretch {
    count: usize,
    origin: Option<Origin>,
    length: u64,
}

impl Stretch {
    /// Takes in one more unit, if its bytes follow closely or are not to be read ahead.
    fn takes(&mut self, place: Option<(Origin, u64)>, most: u64) -> bool {
        const GAP: u64 = 256 << 10;
        let Some((next, length)) = place else {
            self.count += 1;
            return true;
        };
        let start = self.origin.filter(|own| own.file == next.file).and_then(|own| next.offset.checked_sub(own.offset));
        let Some(start) = start.filter(|start| *start <= self.length + GAP && start + length <= most) else {
            return false;
        };
        (self.count, self.length) = (self.count + 1, self.length.max(start + length));
        true
    }
}

#[wasm_bindgen]
impl Document {
    /// The units of a walk from `path`. With a form, they are those for [`gather`](Self::gather).
    #[wasm_bindgen(unchecked_return_type = "Unit[]")]
    pub fn units(&self, path: &str, form: Option<String>) -> Result<JsValue> {
        let start = self.tree.get(path)?;
        Ok(to_js(
            &form.map_or_else(|| Ok(jobs::plan(&start)), |form| form.parse().map(|form| gather::plan(&start, form)))?,
        ))
    }

    /// The units for a selection of nodes, for [`gather`](Self::gather).
    #[wasm_bindgen(unchecked_return_type = "Unit[]")]
    pub fn selection(&self, paths: Vec<String>, form: &str) -> Result<JsValue> {
        Ok(to_js(&gather::plan_selection(&self.tree, &paths, form.parse()?)?))
    }

    /// Divides units into runs whose bytes lie within `most` of each other in one of the user's files.
    #[wasm_bindgen(unchecked_return_type = "{ count: number; origin: Origin | null; length: number }[]")]
    pub fn stretches(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Unit[]")] units: JsValue,
        most: u32,
    ) -> Result<JsValue> {
        let place = |tree: &Tree, unit: &Unit| {
            let handle = tree.get(&unit.path).ok().filter(|handle| unit.deep && handle.is_transparent())?;
            let data = handle.data().ok().filter(|data| data.len() <= most.into())?;
            Some((data.origin(0).filter(|origin| origin.verbatim)?, data.len()))
        };
        let mut stretches: Vec<Stretch> = Vec::new();
        for place in self.run(units, |tree, unit| Ok(place(tree, unit)))? {
            if !stretches.last_mut().is_some_and(|last| last.takes(place, most.into())) {
                let (origin, length) = place.unzip();
                stretches.push(Stretch { count: 1, origin, length: length.unwrap_or(0) });
            }
        }
        Ok(to_js(&stretches))
    }

    pub(super) fn run<T>(&self, units: JsValue, run: impl Fn(&Tree, &Unit) -> Result<T>) -> Result<Vec<T>> {
        from_js::<Vec<Unit>>(units)?.iter().map(|unit| run(&self.tree, unit)).collect()
    }

    /// The first node on each branch of the units that has a form.
    #[wasm_bindgen(unchecked_return_type = "Entry[]")]
    pub fn gather(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Unit[]")] units: JsValue,
        form: &str,
    ) -> Result<JsValue> {
        let form = form.parse()?;
        Ok(to_js(&self.run(units, |tree, unit| gather::run(tree, unit, form))?.concat::<Entry>()))
    }

    /// Verifies the units.
    #[wasm_bindgen(unchecked_return_type = "Findings")]
    pub fn verify(&self, #[wasm_bindgen(unchecked_param_type = "Unit[]")] units: JsValue) -> Result<JsValue> {
        Ok(to_js(&self.run(units, verify::run)?.into_iter().sum::<Findings>()))
    }

    /// Joins what [`verify`](Self::verify) found.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&self, #[wasm_bindgen(unchecked_param_type = "Findings[]")] parts: JsValue) -> Result<JsValue> {
        Ok(to_js(&verify::Report::new(from_js::<Vec<Findings>>(parts)?)))
    }

    /// Names the files for the nodes that were gathered below `path`.
    #[wasm_bindgen(unchecked_return_type = "Plan")]
    pub fn plan(
        &self,
        path: &str,
        form: &str,
        #[wasm_bindgen(unchecked_param_type = "Entry[]")] found: JsValue,
        set: JsOptions,
    ) -> Result<JsValue> {
        Ok(to_js(
            &Plan::new(&*self.tree.get(path)?, form.parse()?, from_js::<Vec<Item>>(found)?)?
                .named(&self.tree, &from_js(set)?)?,
        ))
    }
}
