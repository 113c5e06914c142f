//! What a Dragon Quest VIII archive holds, and its movies.

use romlens::media::Sound;
use romlens::tree::Handle;
use romlens::{Data, Form, Options};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::assets::export_json;
use crate::discs::{DQ8, cases, export, sha1};
use crate::support::{each, list, number, rgba};

fn text(handle: &Handle) -> String {
    String::from_utf8(export(handle, Form::Txt).unwrap().all().unwrap().into_owned()).unwrap()
}

#[wasm_bindgen_test(unsupported = test)]
fn textures_have_the_expected_pixels_and_their_swizzle_is_guessed_right() {
    for (input, expect) in cases("tim2") {
        let tree = DQ8.open(&input["file"]);
        assert_eq!(tree.root().node().is_err(), expect["error"] == true, "{input}");
        for (index, expected) in each(&expect["pictures"]).enumerate() {
            let handle =
                tree.get(&if expect["pictures"][1].is_null() { String::new() } else { index.to_string() }).unwrap();
            let told = Options::from_iter([("swizzle", if input["swizzled"] == true { "on" } else { "off" })]);
            let (found, within) =
                (handle.picture(&told).unwrap().rgba, expect["tolerance"].as_u64().unwrap_or(0) as u8);
            let expected = DQ8.bytes(&expected["rgba"]);
            assert!(
                found.len() == expected.len() && found.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= within),
                "{input}"
            );
            assert!(rgba(&handle) == found, "{input}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn banks_hold_pictures_scripts_and_canvases() {
    for (input, expect) in cases("im3") {
        let tree = DQ8.open(&input["file"]);
        assert_eq!(list(&tree, "").len(), each(&expect["members"]).count());
        for (entry, expected) in list(&tree, "").iter().zip(each(&expect["members"])) {
            let handle = tree.get(&entry.path).unwrap();
            assert_eq!((expected["name"].as_str(), &entry.error), (Some(&*entry.name), &None));
            match expected["type"].as_str().unwrap() {
                "picture" => assert_eq!(rgba(&handle), DQ8.bytes(&expected["rgba"])),
                "text" => assert_eq!(text(&handle), expected["text"]),
                _ => assert_eq!(entry.label, Some(format!("Canvas of {} × {}", expected["width"], expected["height"]))),
            }
        }
    }
}

fn check_pack(pack: &Handle, expected: &Value) {
    assert_eq!(pack.children().unwrap().len(), each(expected).count(), "{}", pack.name());
    for (child, expected) in pack.children().unwrap().zip(each(expected)) {
        assert_eq!(json!([child.name(), sha1(child.data().unwrap())]), json!([expected["name"], expected["sha1"]]));
        expected.get("members").into_iter().for_each(|members| check_pack(&child, members));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn packs_nest_and_keep_what_comes_before_damage() {
    for (input, expect) in cases("pack") {
        let tree = DQ8.open(&input["file"]);
        check_pack(tree.root(), &expect["members"]);
        assert_eq!(!tree.root().describe().details.warnings.is_empty(), expect["warning"] == true);
    }
}

fn pcm(sound: &Sound, expected: &Value) -> Vec<u8> {
    assert_eq!(
        json!([sound.rate, sound.channels, sound.length()]),
        json!([expected["rate"], expected["channels"], expected["samples"]])
    );
    sound.samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn sounds_are_sample_exact() {
    for (input, expect) in cases("audio") {
        let sound = DQ8.open(&input["file"]).root().sound().unwrap();
        assert!(pcm(&sound, &expect) == DQ8.bytes(&expect["pcm"]), "{input}");
        assert_eq!(json!(sound.loop_start), expect["loop_start"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn text_is_decoded_and_split_into_messages() {
    for (input, expect) in cases("text") {
        let tree = DQ8.open(&input["file"]);
        let rows = export_json(&tree, "", &Options::default());
        if expect["text"].is_null() {
            assert_eq!(Value::from_iter(each(&rows).map(|row| json!([row["id"], row["text"]]))), expect["strings"]);
            continue;
        }
        assert_eq!(text(tree.root()), expect["text"]);
        let lines = |row: &Value| (row["id"].to_string(), Value::from_iter(row["text"].as_str().unwrap().lines()));
        assert_eq!(Value::from_iter(each(&rows).map(lines)), expect["messages"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn movies_split_and_decode() {
    for (input, expect) in cases("pss") {
        let tree = DQ8.open(&input["file"]);
        assert_eq!(sha1(&export(tree.root(), Form::M2v).unwrap()), expect["video_sha1"]);
        let kind = |entry: &romlens::tree::Entry| {
            tree.get(&entry.path).unwrap().describe().details.fields[0].value.to_string()
        };
        assert_eq!(list(&tree, "frames").iter().map(kind).collect::<String>(), expect["picture_types"]);
        assert_eq!(list(&tree, "sound").len(), each(&expect["tracks"]).count());
        for (index, expected) in each(&expect["tracks"]).enumerate() {
            let track = tree.get(&format!("sound/{index}")).unwrap();
            assert_eq!(sha1(track.data().unwrap()), expected["sshd_sha1"]);
            assert_eq!(sha1(&Data::from(pcm(&track.sound().unwrap(), expected))), expected["pcm_sha1"]);
        }
        let (planes, frames) = (DQ8.bytes(&expect["yuv420p"]["file"]), &expect["yuv420p"]["frames"]);
        for (frame, expected) in each(frames).zip(planes.chunks(planes.len() / each(frames).count())) {
            let found = tree.get(&format!("frames/{frame}")).unwrap().data().unwrap().all().unwrap().into_owned();
            let error: f64 = found.iter().zip(expected).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
            let psnr = 10.0 * (255.0 * 255.0 * expected.len() as f64 / error).log10();
            assert!(
                found.len() == expected.len() && psnr >= number(&expect["yuv420p"]["min_psnr_db"]) as f64,
                "{input} frame {frame}: {psnr} dB"
            );
        }
    }
}
