//! Damaged files of every kind.

use fastrand::Rng;
use include_dir::{Dir, DirEntry, include_dir};
use romlens::bytes::Source;
use romlens::{Input, Inputs, Tree};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::properties::damage;
use crate::support::verify;

static VECTORS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/vectors");

fn small_files(folder: &'static Dir, found: &mut Vec<(&'static str, &'static [u8])>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => small_files(inner, found),
            DirEntry::File(file) if file.contents().len() < 40_000 => {
                found.push((file.path().file_name().unwrap().to_str().unwrap(), file.contents()));
            }
            DirEntry::File(_) => {}
        }
    }
}

/// Bytes that cannot be borrowed, so that every reader takes its copying path.
struct Copied(Vec<u8>);

impl Source for Copied {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read_at(&self, offset: u64, out: &mut [u8]) -> romlens::Result<()> {
        self.0.read_at(offset, out)
    }
}

fn report(name: &str, data: romlens::Data) -> String {
    let with = vec![Input::new("DATA.DAT", data.clone())];
    let tree = Tree::open(Inputs { files: vec![Input::new(name, data)], with, ..Inputs::default() });
    tree.root().describe();
    verify(&tree).text
}

#[wasm_bindgen_test(unsupported = test)]
fn any_damaged_file_gives_the_same_report_for_any_read_size() {
    let (mut rng, mut files) = (Rng::with_seed(9), Vec::new());
    small_files(&VECTORS, &mut files);
    assert!(files.len() > 150);
    for (name, bytes) in files.iter().cycle().take(2 * files.len()) {
        let mut bytes = bytes.to_vec();
        damage(&mut rng, &mut bytes);
        let blocks = romlens::bytes::Cached::new(Copied(bytes.clone()).into(), 1 << rng.u32(4..14), 4);
        assert_eq!(report(name, bytes.into()), report(name, blocks.into()), "{name}");
    }
}
