//! WAVE, VAG and SShd.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::bytes::Cursor;
    use romlens::formats::{dq8::wave::Wave, ps2::sound::Header};
    let sounds = [
        Wave::read(&mut Cursor::new(bytes)).and_then(|wave| wave.decode()),
        Header::read(&mut Cursor::new(bytes)).and_then(|header| header.decode(bytes)),
    ];
    sounds.iter().flatten().for_each(|sound| drop(sound.to_wav()));
});
