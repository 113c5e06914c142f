use romlens::{ErrorKind, Options};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::{Vectors, rgba, sha256};

pub const HVQ: Vectors = Vectors("hvq");

/// The hash of the pixels as the games write them. Narrowing loses nothing, which is checked too.
fn stored_hash(rgba: &[u8], case: &Value) -> String {
    let alpha = u16::from(case["variant"] != "HVQ 2.0");
    let narrow = |pixel: &[u8]| {
        assert!(pixel[3] == 255 && pixel[..3].iter().all(|channel| channel & 7 == channel >> 5));
        let [r, g, b] = [0, 1, 2].map(|c| u16::from(pixel[c] >> 3));
        (r << 11 | g << 6 | b << 1 | alpha).to_be_bytes()
    };
    sha256(&rgba.chunks(4).flat_map(narrow).collect::<Vec<_>>())
}

#[wasm_bindgen_test(unsupported = test)]
fn pictures_are_bit_exact() {
    for case in HVQ.cases("cases") {
        let tree = HVQ.open_with(&case["input"], &case["header"]);
        let picture =
            tree.root().picture(&Options::default()).unwrap_or_else(|error| panic!("{}: {error}", case["name"]));
        assert_eq!((&case["width"], &case["height"]), (&picture.width.into(), &picture.height.into()));
        assert_eq!(stored_hash(&picture.rgba, &case), case["sha256"], "{}", case["name"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn invalid_pictures_are_refused_with_a_place() {
    for case in HVQ.cases("invalid") {
        let error = HVQ.open_with(&case["input"], &case["header"]).root().picture(&Options::default()).unwrap_err();
        assert_eq!(error.kind, ErrorKind::Damaged, "{}: {error}", case["name"]);
        assert!(error.to_string().contains("0x"), "{}: {error}", case["name"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn backgrounds_and_their_tiles_are_bit_exact() {
    for case in HVQ.cases("backgrounds") {
        let tree = HVQ.open(&case["input"]);
        assert_eq!(stored_hash(&rgba(tree.root()), &case), case["sha256"]);
        let hashes = String::from_utf8(HVQ.bytes(&case["tile_sha256"])).unwrap();
        let tiles = tree.get("tiles").unwrap();
        let found: Vec<_> = tiles.children().unwrap().map(|tile| stored_hash(&rgba(&tile), &case)).collect();
        assert_eq!(found, hashes.lines().collect::<Vec<_>>());
    }
}

/// A decoder keeps its working memory, so nothing of one picture may reach the next, whatever their sizes.
#[wasm_bindgen_test(unsupported = test)]
fn one_decoder_serves_any_sequence_of_pictures() {
    use romlens::formats::hvq::{Decoder, Hvq2Header, MpsCodebook};

    let (mut cases, mut decoder) = ([HVQ.cases("cases"), HVQ.cases("invalid")].concat(), Decoder::default());
    fastrand::Rng::with_seed(1).shuffle(&mut cases);
    for case in cases {
        let file = HVQ.bytes(&case["input"]);
        let size = |side: &str| case[side].as_u64().unwrap_or(512) as u32;
        let mut picture = romlens::media::Picture::blank(size("width"), size("height")).unwrap();
        let result = match case["header"].as_str() {
            Some(header) => {
                MpsCodebook::new(&HVQ.bytes(header)).and_then(|book| decoder.mps(&book, &file, picture.canvas(0, 0)))
            }
            None => Hvq2Header::read(&mut romlens::bytes::Cursor::new(&file))
                .and_then(|header| decoder.hvq2(&header, &file, picture.canvas(0, 0))),
        };
        assert_eq!(result.ok().map(|()| stored_hash(&picture.rgba, &case)).as_deref(), case["sha256"].as_str());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tile_without_its_header_asks_for_it() {
    let error = HVQ.open("cases/mps-mixed.hvqs").root().picture(&Options::default()).unwrap_err();
    assert_eq!((error.kind, error.needs.as_deref()), (ErrorKind::Needs, Some("HVQ-MPS header")));
}
