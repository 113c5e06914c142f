//! PNG input, and the encoder: whatever it writes must decode.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::edit::{Job, Variant};
    use romlens::media::{Effort, Picture};
    if bytes.starts_with(b"\x89PNG") {
        return drop(Picture::from_png(bytes));
    }
    let [kind, budget, period, pixels @ ..] = bytes else { return };
    let mut picture = Picture::blank(64, 48).unwrap();
    let stretched = pixels.as_chunks().0.iter().flat_map(|pixel| std::iter::repeat_n(*pixel, usize::from(*period) + 1));
    picture.pixels_mut().iter_mut().zip(stretched.cycle()).for_each(|(out, pixel)| *out = pixel);
    let variant = if kind % 2 == 0 { Variant::Hvq2 } else { Variant::Mps };
    let job = Job::loose(&picture.to_png(Effort::Fast).unwrap(), variant, Some(32 * usize::from(*budget))).unwrap();
    match job.directory(&job.analyse(0, 1)) {
        Ok((directory, outcome)) => assert!(directory.len() <= outcome.budget),
        Err(error) => assert!(error.message.contains("does not fit"), "{error}"),
    }
});
