//! The files of a Mario Party ROM's main filesystem, opened loose.

use romlens::bytes::Cursor;
use romlens::formats::mario_party::compression::Record;
use romlens::{Form, Options, Tree};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::discs::export;
use crate::roms::PARTY;
use crate::support::{each, list, rgba};

pub fn export_json(tree: &Tree, path: &str, options: &Options) -> Value {
    serde_json::from_slice(&tree.get(path).unwrap().export(Form::Json, options).unwrap().all().unwrap()).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn records_decompress_or_are_refused() {
    for case in PARTY.cases("compression") {
        let (stored, tree) = (PARTY.bytes(&case["input"]), PARTY.open(&case["input"]));
        let unpacked = Record::read(&mut Cursor::new(&stored)).and_then(|record| record.decompress(&stored[8..]));
        let expected = (case["expect"] != "error").then(|| PARTY.bytes(&case["output"]));
        assert_eq!(unpacked.ok().map(|(bytes, _)| bytes), expected, "{}", case["input"]);
        let loose = tree.root().node().and_then(|_| export(tree.root(), Form::Raw));
        assert_eq!(loose.ok().map(|data| data.all().unwrap().into_owned()), expected, "{}", case["input"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn every_picture_has_the_expected_pixels() {
    for (list_name, key) in [("image_packs", "frames"), ("forms", "bitmaps"), ("raw_images", "images")] {
        for case in PARTY.cases(list_name) {
            let tree = PARTY.open(&case["input"]);
            let found: Vec<_> = list(&tree, "").into_iter().filter(|entry| entry.picture.is_some()).collect();
            assert_eq!(found.len(), each(&case[key]).count(), "{}", case["input"]);
            assert_eq!(tree.root().has_form(Form::Png), found.len() == 1);
            for (entry, expected) in found.iter().zip(each(&case[key])) {
                assert_eq!(
                    rgba(&tree.get(&entry.path).unwrap()),
                    PARTY.bytes(&expected["rgba8"]),
                    "{}",
                    expected["rgba8"]
                );
                let shape = entry.picture.as_ref().unwrap();
                assert_eq!(json!([shape.width, shape.height]), json!([expected["width"], expected["height"]]));
                assert!(
                    [&expected["format"], &case["format"]]
                        .iter()
                        .all(|format| format.is_null() || **format == shape.format)
                );
                assert!(expected["name"].as_str().is_none_or(|name| entry.label.as_ref().unwrap().starts_with(name)));
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn packs_keep_their_origins_and_steps() {
    for case in PARTY.cases("image_packs") {
        let (tree, options) = (PARTY.open(&case["input"]), Options::default());
        let origins = Value::from_iter(
            each(&export_json(&tree, "", &options)).map(|row| json!([row["origin_x"], row["origin_y"]])),
        );
        assert_eq!(origins, Value::from_iter(each(&case["frames"]).map(|frame| frame["origin"].clone())));
        for (index, expected) in each(&case["animations"]).enumerate() {
            let path = format!("animations/{index}");
            let step = |row: &Value| json!({"frame": row["frame"], "duration": row["duration"], "shift": [row["shift_x"], row["shift_y"]], "flip": row["flip"]});
            assert_eq!(Value::from_iter(each(&export_json(&tree, &path, &options)).map(step)), expected["steps"]);
            assert_eq!(tree.get(&path).unwrap().animation(&options).unwrap().loops, expected["loops"]);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn spaces_fall_where_the_games_camera_puts_them() {
    for case in PARTY.cases("boards") {
        let (tree, expected) = (PARTY.open_with(&case["input"], &case["info"]), PARTY.json(&case["expected"]));
        let found = export_json(&tree, "", &Options::from_iter([("game", expected["game"].to_string())]));
        for key in ["game", "width", "height", "chains"] {
            assert_eq!(found[key], expected[key], "{} {key}", case["input"]);
        }
        assert_eq!(
            each(&found["other_chains"]).collect::<Vec<_>>(),
            each(&expected["other_chains"]).collect::<Vec<_>>()
        );
        assert_eq!(each(&found["spaces"]).count(), each(&expected["spaces"]).count());
        for (found, expected) in each(&found["spaces"]).zip(each(&expected["spaces"])) {
            assert_eq!((&found["type"], &found["flags"]), (&expected["type"], &expected["flags"]));
            let near = |key: &str, n: usize, within| {
                (found[key][n].as_f64().unwrap() - expected[key][n].as_f64().unwrap()).abs() < within
            };
            assert!(
                (0..2).all(|n| near("pixel", n, 0.05)) && (0..3).all(|n| near("position", n, 1e-9)),
                "{found} is not {expected}"
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_boards_layers_can_be_switched_off() {
    let tree = PARTY.open("roms/mp2-usa.z64.gz");
    let (board, background) = (tree.get("boards/64").unwrap(), rgba(&tree.get("backgrounds/2").unwrap()));
    assert_eq!(board.entry().label.as_deref(), Some("Western Land"));
    assert_ne!(rgba(&board), background);
    assert_eq!(board.picture(&Options::from_iter([("spaces", "off"), ("chains", "off")])).unwrap().rgba, background);
    let counted: u64 = board
        .describe()
        .details
        .fields
        .iter()
        .filter(|field| field.colour.is_some())
        .map(|field| field.value.to_string().parse::<u64>().unwrap())
        .sum();
    assert_eq!(counted, 25);
}
