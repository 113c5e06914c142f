//! What PlayStation 2 games share. Section numbers in comments are those of `docs/formats/dragon-quest-8.md`.

pub mod boot;
pub(crate) mod gs;
pub mod pss;
pub mod r5900;
pub mod sound;
pub mod tim2;
pub(crate) mod vu;

use crate::bytes::le64;

/// A little-endian number of up to eight bytes. Bytes past the end count as zero.
#[inline]
fn number(bytes: &[u8], at: usize, len: usize) -> u64 {
    match le64(bytes, at) {
        Some(word) => word & u64::MAX >> (64 - 8 * len),
        None => bytes.iter().skip(at).take(len).rev().fold(0, |sum, byte| sum << 8 | u64::from(*byte)),
    }
}

/// The bits of an address that choose a byte of main memory. The top four choose one of its mirrors.
pub const ADDRESS_MASK: u64 = 0x0FFF_FFFF;

/// Shift-JIS (code page 932) as text, up to the first NUL.
pub fn shift_jis(bytes: &[u8]) -> String {
    let text = &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())];
    // Nearly every name is ASCII, and in a browser a decoder costs a call out of WebAssembly.
    if text.is_ascii() {
        String::from_utf8_lossy(text).into_owned()
    } else {
        crate::bytes::text::decode("shift_jis", text)
    }
}
