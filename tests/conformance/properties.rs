//! Seeded property tests.

use fastrand::Rng;
use romlens::formats::n64::ByteOrder;
use romlens::media::{Effort, Picture};
use romlens::tree::path::{FileNames, escape};
use romlens::{Data, Input, Inputs, Tree};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::hvq::HVQ;
use crate::support::verify;

/// Flips, overwrites or cuts a few bytes, most often near the start, where the headers are.
pub fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    for _ in 0..rng.usize(1..4) {
        let Some(last) = bytes.len().checked_sub(1) else { return };
        let reach = if rng.bool() { last.min(160) } else { last };
        let at = rng.usize(..=reach);
        match rng.u8(..8) {
            0 => bytes.truncate(at),
            1 | 2 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xFF),
            3 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0),
            _ => bytes[at] ^= 1 << rng.u8(..8),
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_damaged_picture_ends_in_a_result_or_an_error() {
    let (mut rng, mut outcomes) = (Rng::with_seed(2), [0, 0]);
    for case in HVQ.cases("cases").iter().cycle().take(3000) {
        let mut files: Vec<_> =
            ["input", "header"].iter().filter_map(|key| case[key].as_str()).map(|name| HVQ.bytes(name)).collect();
        let victim = rng.usize(..files.len());
        damage(&mut rng, &mut files[victim]);
        let mut files = files.into_iter().map(|bytes| Input::new("input", bytes));
        let tree = Tree::open(Inputs {
            files: files.next().into_iter().collect(),
            with: files.collect(),
            ..Inputs::default()
        });
        tree.root().describe();
        outcomes[usize::from(verify(&tree).ok)] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 300), "{outcomes:?}");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_reordered_image_reads_the_same_at_any_offset_and_length() {
    let mut rng = Rng::with_seed(3);
    for order in [ByteOrder::Z64, ByteOrder::V64, ByteOrder::Halves, ByteOrder::N64] {
        let image: Vec<_> = (0..(2 << 20) + rng.usize(..4)).map(|_| rng.u8(..)).collect();
        let mut dump = image.clone();
        order.convert(&mut dump);
        let read = order.image(Data::from(dump));
        for _ in 0..40 {
            let start = rng.usize(..image.len());
            let end = image.len().min(start + (1 << rng.usize(..22)) + rng.usize(..4));
            assert!(read.read(start as u64, (end - start) as u64).unwrap() == &image[start..end]);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_png_holds_exactly_its_pixels() {
    let mut rng = Rng::with_seed(4);
    for colours in [1, 2, 3, 4, 5, 16, 17, 256, 257, 2000] {
        let opaque = rng.bool();
        let palette: Vec<_> = (0..colours)
            .map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), if opaque { 255 } else { rng.u8(..2) }])
            .collect();
        let mut picture = Picture::blank(rng.u32(45..70), 47).unwrap();
        picture.pixels_mut().iter_mut().zip(palette.iter().cycle()).for_each(|(pixel, colour)| *pixel = *colour);
        for effort in [Effort::Fast, Effort::Smallest] {
            let mut decoder = png::Decoder::new(std::io::Cursor::new(picture.to_png(effort).unwrap()));
            decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
            let (mut reader, mut rgba) = (decoder.read_info().unwrap(), vec![0; picture.rgba.len()]);
            assert!(effort == Effort::Smallest || reader.info().palette.is_some() == (colours <= 256));
            reader.next_frame(&mut rgba).unwrap();
            assert!(rgba == picture.rgba, "{colours} colours");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn file_names_stay_inside_and_apart() {
    const PIECES: [&str; 14] = ["..", ".", "/", "\\", "C:", "a", "A", "~2", "%2F", "nul", " ", "\u{1b}", "é", "*"];
    let (mut rng, mut names, mut seen) = (Rng::with_seed(5), FileNames::default(), std::collections::HashSet::new());
    for _ in 0..3000 {
        let depth = rng.usize(1..4);
        let mut part = || escape(&(0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect::<String>());
        let (name, _) = names.assign(&(0..depth).map(|_| part()).collect::<Vec<_>>().join("/"), "");
        let is_safe =
            |part: &str| !part.is_empty() && !part.ends_with(['.', ' ']) && !part.contains(['\\', ':', '*', '\u{1b}']);
        assert!(name.split('/').all(is_safe) && seen.insert(name.to_lowercase()), "{name:?}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_png_of_any_colour_type_and_depth_reads_as_its_pixels() {
    use png::{BitDepth::*, ColorType::*};
    let (white, clear) = ([255; 4], [255, 255, 255, 0]);
    let cases: [(_, _, &[u8], _); 6] = [
        (Grayscale, One, &[0x40], [[0, 0, 0, 255], white]),
        (GrayscaleAlpha, Eight, &[9, 7, 255, 0], [[9, 9, 9, 7], clear]),
        (Indexed, Four, &[0x10], [[4, 5, 6, 255], [1, 2, 3, 8]]),
        (Rgb, Eight, &[1, 2, 3, 255, 255, 255], [[1, 2, 3, 255], white]),
        (Rgb, Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6], [[1, 2, 3, 255], [4, 5, 6, 255]]),
        (GrayscaleAlpha, Sixteen, &[9, 9, 7, 7, 255, 255, 0, 0], [[9, 9, 9, 7], clear]),
    ];
    for (colour, depth, stored, expected) in cases {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 2, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == Indexed {
            encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
            encoder.set_trns(&[8][..]);
        }
        encoder.write_header().unwrap().write_image_data(stored).unwrap();
        assert_eq!(Picture::from_png(&file).unwrap().pixels(), expected, "{colour:?}, {depth:?}");
    }
}
