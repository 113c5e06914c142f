//! GS dumps and traces, whose 4 MiB of state are supplied here, and the VU formats.
#![no_main]

use romlens::Input;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let after = |words: &[u32], size: usize| {
        let mut file: Vec<_> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        file.resize(size, 0);
        file.extend(bytes);
        file
    };
    let padded = |size: usize| bytes.iter().copied().cycle().take(size).collect::<Vec<_>>();
    romlens_fuzz::walk(match bytes.first() {
        Some(0 | 2 | 3) => vec![Input::new("a.gs", after(&[0, 4_194_752, 8], 8 + 4_194_752 + 8192))],
        Some(1..=11) => {
            vec![Input::new("a.trace", after(&[0x4753_5452, 1, 312, 36, 120, 112, 1 << 22], 28 + (1 << 22)))]
        }
        Some(b'V' | 0xFF) => vec![Input::new("a", bytes.to_vec()), Input::new("a.code", padded(4096))],
        _ => vec![
            Input::new("a.code", padded(4096)),
            Input::new("a.data", padded(4096)),
            Input::new("a.state", padded(664)),
        ],
    });
});
