//! Compressed records and string tables.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use romlens::formats::mario_party::{Game, compression::Record, strings};
    let data = romlens::Data::from(bytes.to_vec());
    if let Ok(whole) = Record::unpack(&data, 0, 1 << 16) {
        let half = Record::unpack(&data, 0, whole.len() as u32 / 2);
        assert!(half.is_ok_and(|half| whole.starts_with(&half)), "a prefix unpacks to other bytes");
    }
    for span in strings::spans(&data).into_iter().flatten().flatten().take(20) {
        strings::text(Game::Three, true, &bytes[span.start as usize..span.end as usize]);
    }
});
