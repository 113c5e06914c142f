use romlens::bytes::Cursor;
use romlens::formats::mario_party::{Game, Rom};
use romlens::formats::n64::{self, Header};
use romlens::{ErrorKind, Form, Options, Tree};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::{Vectors, each, list, number, open, rgba, sha256, verify};

pub const PARTY: Vectors = Vectors("mario-party");

#[wasm_bindgen_test(unsupported = test)]
fn every_rom_matches_its_listing() {
    for case in PARTY.cases("roms") {
        let (tree, listing) = (PARTY.open(&case["input"]), PARTY.json(&case["listing"]));
        check_identity(&tree, &case);
        check_backgrounds(&tree, &listing, &case["input"]);
        check_files(&tree, &listing, &case["input"]);
        check_strings(&tree, &listing, &case);
        let report = verify(&tree);
        assert_eq!(report.ok, case["checksum_valid"], "{}: {}", case["input"], report.text);
    }
}

fn check_identity(tree: &Tree, case: &Value) {
    let (image, name) = (tree.root().bytes().unwrap(), &case["input"]);
    assert_eq!(image.digest::<sha2::Sha256>().unwrap(), case["big_endian_sha256"], "{name}");
    let header = Header::read(&mut Cursor::new(&image.read(0, 64).unwrap())).unwrap();
    assert_eq!(n64::checksum(&image).unwrap() == header.checksum, case["checksum_valid"], "{name}");
    let (rom, sections) = (Rom::new(image, header).unwrap(), &case["sections"]);
    assert_eq!(
        (u64::from(rom.game.number()), rom.release.unwrap().code),
        (number(&case["game"]), case["code"].as_str().unwrap())
    );
    assert_eq!(rom.is_unmodified(), Ok(false));
    assert_eq!(rom.main().unwrap().offset, sections["main"], "{name}");
    assert_eq!(rom.backgrounds().unwrap().offset, sections["hvq"], "{name}");
    assert_eq!(
        Value::from((rom.game == Game::Two).then(|| rom.animations().unwrap().offset)),
        sections["anim"],
        "{name}"
    );
    assert_eq!(
        Value::from_iter(rom.texts().unwrap().iter().map(|text| text.section.offset)),
        sections["strings"],
        "{name}"
    );
    assert_eq!(
        Value::from_iter(rom.texts().unwrap().iter().map(|text| text.language)),
        case["string_languages"],
        "{name}"
    );
    let references = rom.references().unwrap().get(&(number(&sections["hvq"]) as u32));
    assert_eq!(references.copied().unwrap_or(0), sections["hvq_references"], "{name}");
}

fn check_files(tree: &Tree, listing: &Value, name: &Value) {
    assert_eq!(list(tree, "files").len(), each(&listing["main"]).count(), "{name}");
    for (directory, files) in each(&listing["main"]).enumerate() {
        let found = list(tree, &format!("files/{directory}")).into_iter().map(|entry| {
            match tree.get(&entry.path).unwrap().data() {
                Ok(data) => serde_json::json!([
                    data.len(),
                    entry.kind.replace("file", "other"),
                    sha256(&data.all().unwrap())[..16]
                ]),
                Err(_) => "error".into(),
            }
        });
        let expected = each(files)
            .map(|file| if file[2] == "error" { "error".into() } else { Value::from(&file.as_array().unwrap()[1..]) });
        assert_eq!(Value::from_iter(found), Value::from_iter(expected), "{name} directory {directory}");
    }
    let matches = |path: String, expected: &Value| {
        assert_eq!(sha256(&rgba(&tree.get(&path).unwrap())), expected["rgba8_sha256"], "{name} {path}")
    };
    each(&listing["stills"]).for_each(|still| matches(format!("files/{}/{}", still["dir"], still["file"]), still));
    for set in each(&listing["animation"]).filter(|set| !set["background"].is_null()) {
        each(&set["frames"])
            .zip(1..)
            .for_each(|(frame, number)| matches(format!("backgrounds/{}/frames/{number}", set["background"]), frame));
    }
}

fn check_strings(tree: &Tree, listing: &Value, case: &Value) {
    let languages = list(tree, "strings");
    assert_eq!(languages.len(), each(&listing["strings"]).count());
    for (entry, expected) in languages.iter().zip(each(&listing["strings"])) {
        let json = tree.get(&entry.path).unwrap().export(Form::Json, &Options::default()).unwrap();
        let rows: Value = serde_json::from_slice(&json.all().unwrap()).unwrap();
        let expected: Vec<_> =
            if case["game"] == 3 { each(expected).flat_map(each).collect() } else { each(expected).collect() };
        assert_eq!(each(&rows).map(|row| &row["bytes"]).collect::<Vec<_>>(), expected, "{}", case["input"]);
        assert_eq!(
            rows[0]["text"].as_str().unwrap().starts_with("{0B}"),
            entry.name == "ja" || entry.name.starts_with("unknown") && case["code"] == "NMVE"
        );
    }
}

fn check_backgrounds(tree: &Tree, listing: &Value, name: &Value) {
    let entries = list(tree, "backgrounds");
    assert_eq!(entries.len(), each(&listing["backgrounds"]).count(), "{name}");
    for (entry, expected) in entries.iter().zip(each(&listing["backgrounds"])) {
        let handle = tree.get(&entry.path).unwrap();
        let Some(hash) = expected["rgba8_sha256"].as_str() else {
            assert_eq!(entry.error.as_ref().map(|error| error.kind), Some(ErrorKind::Damaged));
            assert!(handle.export(Form::Png, &Options::default()).is_err());
            continue;
        };
        assert_eq!((sha256(&rgba(&handle)).as_str(), &entry.error), (hash, &None), "{name} {}", entry.path);
        let fields = serde_json::to_value(handle.describe().details.fields).unwrap();
        let fov = each(&fields).find(|field| field["name"] == "Field of view").unwrap();
        assert_eq!(fov["value"].as_f64(), expected["camera"]["fov"].as_f64());
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn damage_is_named_and_stays_local() {
    let tree = PARTY.open("roms/mp2-damaged.z64.gz");
    let report = verify(&tree);
    let paths: Vec<_> = report.findings.faults.iter().filter_map(|fault| fault.path.as_deref()).collect();
    assert!(paths.starts_with(&["", "backgrounds/1", "backgrounds/1/tiles/3", "backgrounds/3"]), "{paths:?}");
    assert!(paths.len() == 5 && paths[4].starts_with("files/"), "{paths:?}");

    let marked = tree.get("backgrounds/1").unwrap().preview(&Options::default()).unwrap();
    assert!(marked.faults.len() == 1 && marked.faults[0].message.starts_with("tile 3:"));
    let pixel = |x: usize, y: usize| marked.pixels()[y * 192 + x];
    assert_eq!(pixel(0, 48), rgba(&tree.get("backgrounds/1/tiles/1").unwrap())[..4]);
    assert_ne!(pixel(128, 48), pixel(134, 48), "the bad tile is striped");
}

#[wasm_bindgen_test(unsupported = test)]
fn known_names_are_labels_only_where_the_indices_are_known_to_fit() {
    let label = |rom| list(&PARTY.open(rom), "backgrounds")[0].label.clone();
    assert_eq!(label("roms/mp1-usa.z64.gz").as_deref(), Some("DK's Jungle Adventure: board"));
    assert_eq!(label("roms/mp1-jpn.z64.gz"), None);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_cut_off_rom_keeps_the_backgrounds_that_it_has() {
    let whole = PARTY.bytes("roms/mp3-usa.z64.gz");
    let expected = rgba(&open(whole.clone()).get("backgrounds/0").unwrap());
    let tree = open(whole[..0x128_CC60 + 20_000].to_vec());
    assert_eq!(rgba(&tree.get("backgrounds/0").unwrap()), expected);
    assert!(list(&tree, "backgrounds")[34].error.is_some());

    let error = open(whole[..1 << 21].to_vec()).get("backgrounds/0").err().unwrap();
    assert!(error.message.contains("cut off"), "{error}");
}

#[wasm_bindgen_test(unsupported = test)]
fn other_files_get_a_plain_message() {
    let mut other = PARTY.bytes("roms/mp2-damaged.z64.gz");
    other[0x3B..0x3F].copy_from_slice(b"NZZE");
    let cases = [
        (other, "another game"),
        (vec![], "empty"),
        (b"hello, world".to_vec(), "is not a"),
        (vec![0x80, 0x37, 0x12, 0x40, 0], "cut off"),
    ];
    for (bytes, words) in cases {
        let tree = open(bytes.clone());
        assert!(tree.root().entry().error.unwrap().message.contains(words));
        assert_eq!(tree.root().bytes().unwrap().all().unwrap(), bytes);
    }
}
