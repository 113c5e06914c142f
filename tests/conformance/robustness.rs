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

#[wasm_bindgen_test(unsupported = test)]
fn a_rom_that_ends_within_its_boot_code_has_no_sections() {
    let rom = [&[0x80, 0x37, 0x12, 0x40][..], &[0; 0x37], b"CLBE\0"].concat();
    assert!(report("a.z64", rom.into()).contains("this ROM has no main filesystem"));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_repeated_sequence_extension_counts_once() {
    let (sequence, extension) = (b"\0\0\x01\xB3\x01\0\x10\x13\xFF\xFF\xE0\x18", b"\0\0\x01\xB5\x14\x8A\0\x01\0\x7F");
    let stream = [&sequence[..], &extension.repeat(20), b"\0\0\x01\0\0\x0F\xFF\xF8"].concat();
    let movie = romlens::formats::ps2::pss::Movie::read(&stream.into()).unwrap();
    assert_eq!(movie.video.unwrap().sequence().rate, [25 * 4, 32]);
}
