//! CSO, ZSO, CHD, ZIP, xz and Zstandard.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::formats::{disc, zip};
    let data = romlens::Data::from(bytes.to_vec());
    let inside = match bytes.first() {
        Some(b'C' | b'Z') => vec![disc::cso::open(data)],
        Some(b'M') => vec![disc::chd::open(data)],
        Some(b'P') => zip::members(&data).iter().flatten().take(3).map(zip::Member::open).collect(),
        _ => return drop(romlens::Tree::open(romlens::Input::new("a", data.clipped(0, 3000)).into()).root().entry()),
    };
    for image in inside.into_iter().flatten() {
        for start in [0, 32768, image.len() / 2, image.len().saturating_sub(100)] {
            drop(image.read_up_to(start, 5000));
        }
    }
});
