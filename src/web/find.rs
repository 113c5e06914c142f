//! Searching, comparing and hashing.

use sha1::Digest;
use wasm_bindgen::prelude::*;

use super::{Document, from_js, picture_to_js, to_js};
use crate::bytes::{Result, hex};
use crate::jobs::compare;
use crate::jobs::search::Search;

#[wasm_bindgen]
impl Document {
    /// The hits in some units.
    #[wasm_bindgen(unchecked_return_type = "Hit[]")]
    pub fn search(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Unit[]")] units: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Query")] query: JsValue,
    ) -> Result<JsValue> {
        let search = Search::new(from_js(query)?)?;
        Ok(to_js(&self.run(units, |tree, unit| search.run(tree, unit))?.concat()))
    }

    /// What differs between a node and one of another document.
    #[wasm_bindgen(unchecked_return_type = "Comparison")]
    pub fn compare(&self, path: &str, other: &Document, other_path: &str) -> Result<JsValue> {
        Ok(to_js(&compare::compare(&*self.tree.get(path)?, &*other.tree.get(other_path)?)?))
    }

    /// A picture of the pixels that differ between those.
    #[wasm_bindgen(unchecked_return_type = "Picture")]
    pub fn difference(&self, path: &str, other: &Document, other_path: &str) -> Result<JsValue> {
        Ok(picture_to_js(&compare::difference(&*self.tree.get(path)?, &*other.tree.get(other_path)?)?.0))
    }

    /// The hashes of a range of a node's bytes.
    #[wasm_bindgen(unchecked_return_type = "[name: string, digest: string][]")]
    pub fn hashes(&self, path: &str, offset: f64, length: f64) -> Result<JsValue> {
        let (mut crc, mut md5, mut sha1, mut sha256) =
            (crc32fast::Hasher::new(), md5::Md5::new(), sha1::Sha1::new(), sha2::Sha256::new());
        self.tree.get(path)?.bytes()?.clipped(offset as u64, length as u64).for_each_chunk(|chunk| {
            crc.update(chunk);
            md5.update(chunk);
            sha1.update(chunk);
            sha256.update(chunk);
            Ok(())
        })?;
        Ok(to_js(&[
            ("CRC-32", hex(&crc.finalize().to_be_bytes())),
            ("MD5", hex(&md5.finalize())),
            ("SHA-1", hex(&sha1.finalize())),
            ("SHA-256", hex(&sha256.finalize())),
        ]))
    }
}
