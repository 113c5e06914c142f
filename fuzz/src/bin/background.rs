//! Background directories, and the same bytes as an animation set over one.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::formats::mario_party::{animated, background::Background};
    let data = romlens::Data::from(bytes.to_vec());
    let Ok(background) = Background::read(&data, None) else { return };
    if background.info.size().iter().all(|side| *side <= 512) {
        romlens_fuzz::walk(&[("a", bytes)]);
        let set = data.clipped(background.data.len(), u64::MAX);
        for frame in animated::frames(&set).into_iter().flatten().flatten().take(2) {
            drop(animated::picture(&background, &frame.all().unwrap()));
        }
    }
});
