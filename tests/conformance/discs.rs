use romlens::bytes::{Cursor, Source};
use romlens::formats::dq8::hd6::{Index, Member};
use romlens::formats::dq8::survey::Survey;
use romlens::jobs::locate::locate;
use romlens::tree::Handle;
use romlens::{Data, ErrorKind, Form, Input, Inputs, Options, Result, Tree};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::{Vectors, each, list, number, verify};

pub const DQ8: Vectors = Vectors("dragon-quest-8");

/// The input and the expectation of each case of one kind.
pub fn cases(kind: &str) -> Vec<(Value, Value)> {
    let all = DQ8.cases("cases").into_iter().filter(|case| case["kind"] == kind);
    let cases: Vec<_> = all.map(|case| (case["input"].clone(), case["expect"].clone())).collect();
    assert!(!cases.is_empty());
    cases
}

/// Zeros, but for a few chunks.
struct Sparse(u64, Vec<(u64, Vec<u8>)>);

impl Source for Sparse {
    fn size(&self) -> u64 {
        self.0
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> Result<()> {
        out.fill(0);
        for (start, bytes) in &self.1 {
            for at in offset.max(*start)..(offset + out.len() as u64).min(start + bytes.len() as u64) {
                out[(at - offset) as usize] = bytes[(at - start) as usize];
            }
        }
        Ok(())
    }
}

fn sparse(recipe: &Value) -> Data {
    let chunk = |chunk: &Value| {
        (
            number(&chunk["offset"]),
            DQ8.bytes(&chunk["from"])[number(&chunk["at"]) as usize..][..number(&chunk["length"]) as usize].to_vec(),
        )
    };
    Sparse(number(&recipe["size"]), each(&recipe["chunks"]).map(chunk).collect()).into()
}

pub fn sha1(data: &Data) -> String {
    data.digest::<sha1::Sha1>().unwrap()
}

pub fn export(handle: &Handle, form: Form) -> Result<Data> {
    handle.export(form, &Options::default())
}

fn index(name: &Value) -> Result<Index> {
    Index::read(&mut Cursor::new(&DQ8.bytes(name)))
}

#[wasm_bindgen_test(unsupported = test)]
fn archives_list_and_read_as_expected() {
    for (input, expect) in cases("hd6").iter().filter(|(input, _)| input["dat_size"].is_null()) {
        let dat = input["dat"].as_str().map_or_else(|| sparse(&input["dat_sparse"]), |name| DQ8.bytes(name).into());
        let tree =
            Tree::open(Inputs { with: vec![Input::new("payload", dat.clone())], ..DQ8.input(&input["hd6"]).into() });
        match expect["error"].as_str() {
            Some("index") => {
                assert_eq!(tree.root().entry().error.map(|error| error.kind), Some(ErrorKind::Damaged), "{input}")
            }
            Some(_) => assert_eq!(
                verify(&tree).findings.faults.iter().filter(|fault| fault.path.as_deref() != Some("")).count(),
                1,
                "{input}"
            ),
            None => {
                let listed = |member: &Member| json!({"name": member.name, "offset": member.offset, "size": member.size, "sha1": sha1(&member.open(&dat).unwrap())});
                assert_eq!(
                    Value::from_iter(index(&input["hd6"]).unwrap().members.iter().map(listed)),
                    DQ8.json(&expect["entries"])
                );
                for (path, hash) in expect["tree"].as_object().into_iter().flatten() {
                    let last = tree.get(&format!("{path}~2")).or_else(|_| tree.get(path)).unwrap();
                    assert_eq!(&sha1(last.data().unwrap()), hash, "{path}");
                }
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn validation_catches_the_wrong_bit_layout() {
    let (input, expect) = cases("hd6").into_iter().find(|(input, _)| !input["dat_size"].is_null()).unwrap();
    let (right, dat_size) = (index(&input["hd6"]).unwrap(), number(&input["dat_size"]));
    let table: String =
        right.members.iter().map(|member| format!("{}\t{}\t{}\n", member.name, member.offset, member.size)).collect();
    assert_eq!(sha1(&table.into_bytes().into()), expect["table_sha1"]);
    let survey = Survey::new(&right.members, dat_size);
    assert_eq!(
        (survey.overlaps, survey.past_end, survey.wide_gaps, survey.total),
        (0, 0, 0, number(&expect["total_bytes"]))
    );

    let bytes = DQ8.bytes(&input["hd6"]);
    let misread = |member: &Member| {
        let row = romlens::bytes::le64(&bytes, right.table + 8 * member.row).unwrap();
        Member { offset: (row >> 17 & 0xF_FFFF) * 2048, size: row >> 37, ..member.clone() }
    };
    let wrong = Survey::new(&right.members.iter().map(misread).collect::<Vec<_>>(), dat_size);
    assert_eq!(json!({"overlaps": wrong.overlaps, "past_end": wrong.past_end}), expect["wrong_layout"]);
    assert!(wrong.total * 100 / dat_size < 51);
}

#[wasm_bindgen_test(unsupported = test)]
fn an_index_lists_without_its_dat_and_asks_for_it() {
    let tree = DQ8.open("hd6/basic.HD6");
    assert_eq!(list(&tree, "menu").len(), 3);
    let error = export(&tree.get("menu/mm49.tm2").unwrap(), Form::Raw).err().unwrap();
    assert_eq!((error.kind, error.needs.as_deref()), (ErrorKind::Needs, Some("basic.DAT")));
}

#[wasm_bindgen_test(unsupported = test)]
fn overlays_become_upstreams_elf() {
    for (input, expect) in cases("mwo3") {
        let tree = DQ8.open(&input["file"]);
        let Ok(elf) = export(tree.root(), Form::Elf) else {
            assert_eq!(expect["error"], true, "{input}");
            continue;
        };
        assert_eq!(elf.all().unwrap(), DQ8.bytes(&expect["elf"]), "{input}");
        let description = tree.root().describe();
        assert_eq!(description.entry.label.unwrap(), expect["slug"]);
        assert_eq!(!description.details.warnings.is_empty(), expect["warning"]);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn addresses_are_found_in_every_module_that_covers_them() {
    for (input, expect) in cases("overlay-table") {
        let mut trees = vec![DQ8.open(&input["file"])];
        trees.extend((input["file"] == "mwo3/synthetic.toml").then(|| DQ8.open("disc/us.iso")));
        for (tree, lookup) in trees.iter().flat_map(|tree| {
            DQ8.json(&expect["lookups"]).as_array().unwrap().clone().into_iter().map(move |lookup| (tree, lookup))
        }) {
            let hits = |resident| {
                let found = locate(tree.root(), number(&lookup["address"]), resident).unwrap().into_iter();
                Value::from_iter(
                    found
                        .filter(|at| at.path.starts_with("BIN/"))
                        .map(|at| (at.module, json!([at.section, at.within, at.offset]))),
                )
            };
            assert_eq!(hits(None), lookup["hits"]);
            assert_eq!(
                hits(Some("Shop")),
                Value::from_iter(lookup["hits"].get("shop").map(|hit| ("shop", hit.clone())))
            );
        }
    }
    let boot = locate(DQ8.open("disc/us.iso").root(), 0x8010_0008, None).unwrap();
    assert_eq!(boot.iter().map(|at| (&*at.path, at.within)).collect::<Vec<_>>(), [("SLUS_212.07", 8)]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_disc_derives_its_overlay_table_and_checks_a_given_one() {
    let stored = String::from_utf8(DQ8.bytes("mwo3/synthetic.toml")).unwrap();
    let derived = export(DQ8.open("disc/us.iso").root(), Form::Toml).unwrap();
    assert_eq!(String::from_utf8_lossy(&derived.all().unwrap()), stored.split_once('\n').unwrap().1);
    let faults = |table: String| {
        let with = vec![Input::new("overlays.toml", table.into_bytes())];
        let report = verify(&Tree::open(Inputs { with, ..DQ8.input("disc/us.iso").into() }));
        report
            .findings
            .faults
            .into_iter()
            .filter(|fault| fault.message.contains("overlays.toml"))
            .map(|fault| fault.message.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        faults(format!("\u{FEFF}{}", stored.replace('\n', "\r\n").replace("BIN/CASINO.BIN", "bin/casino.bin"))),
        [""; 0]
    );
    assert!(
        faults(stored.replacen("0x00000240", "0x00000244", 1))[0]
            .contains("text_size = 0x244, but the header has 0x240")
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn constructors_lead_to_their_code() {
    let (tree, options) = (DQ8.open("disc/us.iso"), Options::default());
    let constructors = tree.get("bin/title.bin/constructors").unwrap();
    let row = constructors.row(&constructors.table(&options).unwrap(), 0).unwrap();
    let link = row.link.unwrap().1;
    assert_eq!(link.path, "BIN/TITLE.BIN/data");
    let code = tree.get(&link.path).unwrap().table(&options).unwrap().row(link.offset.unwrap() as usize / 4).unwrap();
    assert_eq!(code.cells[0].to_string().trim_start_matches('0'), &row.cells[2].to_string()[2..]);
}

#[wasm_bindgen_test(unsupported = test)]
fn movies_need_the_right_key() {
    for (input, expect) in cases("mvi") {
        let tree =
            Tree::open(Inputs { key: Some(DQ8.bytes(&input["key"]).into()), ..DQ8.input(&input["file"]).into() });
        match export(tree.root(), Form::Pss) {
            Ok(stream) => assert_eq!(
                (sha1(&stream), stream.len()),
                (expect["sha1"].as_str().unwrap().into(), number(&expect["size"]))
            ),
            Err(error) => assert_eq!(if error.needs.is_some() { "key" } else { "length" }, expect["error"]),
        }
    }
    assert_eq!(DQ8.open("movie/PCM.MVI").root().entry().error.unwrap().needs.as_deref(), Some("key"));
}

#[wasm_bindgen_test(unsupported = test)]
fn discs_and_their_wrappers_hold_the_expected_files() {
    for (input, expect) in cases("disc") {
        let image = input["file"].as_str().map_or_else(|| sparse(&input["file_sparse"]), |name| DQ8.bytes(name).into());
        let tree = Tree::open(Input::new("disc", image).into());
        let serial = expect["serial"].as_str().unwrap().replace('_', "-").replace('.', "");
        assert!(tree.root().entry().label.unwrap().contains(&serial));
        for (path, file) in
            expect["files"].as_str().map(|name| DQ8.json(name)).iter().flat_map(|files| files.as_object().unwrap())
        {
            assert_eq!(sha1(tree.get(path).unwrap().data().unwrap()), file["sha1"], "{path}");
        }
        for entry in expect["data_entries"].as_str().map(|name| DQ8.json(name)).iter().flat_map(each) {
            let path = format!("DATA.HD6/{}", entry["name"].as_str().unwrap().replace('\\', "/"));
            assert_eq!(sha1(tree.get(&path).unwrap().data().unwrap()), entry["sha1"]);
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for (input, expect) in cases("image") {
        let (tree, iso) = (DQ8.open(&input["file"]), DQ8.bytes(&expect["iso"]));
        let image = tree.root().data().unwrap();
        assert!(image.all().unwrap() == iso, "{input}");
        for start in (0..30).map(|_| rng.usize(..iso.len())).collect::<Vec<_>>() {
            let end = iso.len().min(start + (1 << rng.usize(..18)) + 1);
            assert!(image.read(start as u64, (end - start) as u64).unwrap() == &iso[start..end], "{input}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_cut_off_image_lists_everything_and_marks_what_is_missing() {
    let whole = DQ8.bytes("disc/jp.iso");
    let tree = Tree::open(Input::new("cut.iso", whole[..70_000].to_vec()).into());
    let entries = list(&tree, "");
    assert_eq!(entries.len(), list(&DQ8.open("disc/jp.iso"), "").len());
    assert!(entries.iter().any(|entry| entry.error.as_ref().is_some_and(|error| error.message.contains("cut off"))));
}
