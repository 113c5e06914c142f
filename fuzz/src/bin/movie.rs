//! Program streams and MPEG-2 video.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(movie) = romlens::formats::ps2::pss::Movie::read(&bytes.to_vec().into()) else { return };
    movie.tracks.iter().for_each(|track| drop(track.data.all()));
    if let Some(video) = movie.video.ok().filter(|video| video.sequence().size.iter().all(|side| *side <= 256)) {
        (0..video.frames().len().min(6))
            .for_each(|frame| drop(video.frame(frame).and_then(|frame| frame.to_picture())));
    }
});
