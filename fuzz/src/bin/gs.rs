//! GS dumps and traces. Their 4 MiB of video memory are put in here, after a head whose length comes first.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((split, rest)) = bytes.split_first_chunk() else { return };
    let Some((head, tail)) = rest.split_at_checked(u16::from_le_bytes(*split).into()) else { return };
    romlens_fuzz::walk(&[("a.gs", &[head, &vec![0; 4 << 20], tail].concat())]);
});
