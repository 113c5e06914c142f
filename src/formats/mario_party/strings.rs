//! String tables, and their text (section 14).

use std::ops::Range;

use super::Game;
use crate::bytes::{Cursor, Data, Result};

/// Where each string of the table at the start of `data` lies, or why it cannot be read.
pub fn spans(data: &Data) -> Result<Vec<Result<Range<u64>>>> {
    let count = crate::bytes::limits::ENTRIES.check(data.be32(0)?.into())?;
    let span = |offset: &[u8; 4]| {
        let start = u64::from(u32::from_be_bytes(*offset));
        let length = Cursor::new(&data.read(start, 2)?).big_endian().u16("Length")?;
        data.window(start + 2, length.into()).map(|_| start + 2..start + 2 + u64::from(length))
    };
    Ok(data.read(4, 4 * count as u64)?.as_chunks().0.iter().map(span).collect())
}

/// What a byte means in English text.
fn meaning(game: Game, byte: u8) -> Option<&'static str> {
    const RUNS: [(u8, &[&str]); 9] = [
        (
            0x00,
            &[
                "{end}",
                "{black}",
                "{default}",
                "{red}",
                "{purple}",
                "{green}",
                "{blue}",
                "{yellow}",
                "{white}",
                "{flashing}",
                "\n",
                "{box}",
            ],
        ),
        (0x10, &[" ", "{value 0}", "{value 1}", "{value 2}", "{value 3}", "{value 4}", "{value 5}"]),
        (
            0x21,
            &[
                "{A}",
                "{B}",
                "{C-up}",
                "{C-right}",
                "{C-left}",
                "{C-down}",
                "{Z}",
                "{stick}",
                "{coin}",
                "{star}",
                "{Start}",
                "{R}",
            ],
        ),
        (0x3A, &["{hollow coin}", "{hollow star}", "+", "-", "×", "→"]),
        (0x5B, &["\"", "'", "(", ")", "/"]),
        (0x7B, &[":"]),
        (0x80, &["\"", "°", ",", "{low circle}"]),
        (0x85, &["."]),
        (0xC0, &["“", "”", "!", "?"]),
    ];
    match (game, byte) {
        (Game::Three, 0x20) => Some(" "),
        (Game::Three, 0x7E) => Some("&"),
        (_, 0xFF) => Some("{wait}"),
        _ => RUNS.iter().find_map(|(first, run)| run.get(usize::from(byte.checked_sub(*first)?)).copied()),
    }
}

/// A string as readable text, without its closing byte. A byte with no known meaning becomes an escape such as
/// `{9C}`. No table is known for Japanese, so unless `latin` is set every byte does.
///
/// ```
/// use romlens::formats::mario_party::{Game, strings};
///
/// assert_eq!(strings::text(Game::One, true, b"\x0BGet\x10\x2A\x9C\xC2\xFF\0"), "{box}Get {star}{9C}!{wait}");
/// ```
pub fn text(game: Game, latin: bool, stored: &[u8]) -> String {
    let mut text = String::with_capacity(2 * stored.len());
    for &byte in stored.strip_suffix(&[0]).unwrap_or(stored) {
        match meaning(game, byte) {
            _ if latin && byte.is_ascii_alphanumeric() => text.push(byte.into()),
            Some(meaning) if latin => text += meaning,
            _ => text += &format!("{{{byte:02X}}}"),
        }
    }
    text
}
