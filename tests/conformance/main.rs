//! The readers against the conformance vectors. The same tests run natively and, under `wasm-pack test`, in a browser.

mod assets;
mod disc_assets;
mod discs;
mod hvq;
mod properties;
mod robustness;
mod roms;
mod support;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_dedicated_worker);
