//! VU-BLOCKS profiles: runs of instruction pairs, one on each line.

use crate::bytes::{Error, Result, limits};

pub const SIGNATURE: &str = "VU-BLOCKS";

pub struct Block {
    pub line: usize,
    pub unit: usize,
    pub pairs: Vec<u64>,
}

pub struct Profile {
    pub version: u8,
    /// Each line that is not blank: its block, or what is wrong with it.
    pub blocks: Vec<Result<Block>>,
    /// Whether DQ8-Recompiled's reader would refuse its spacing or letter case.
    pub is_untidy: bool,
}

fn block(line: usize, text: &str, version: u8) -> Result<Block, String> {
    let mut words = text.split_whitespace();
    let unit = match words.next() {
        Some("0") => 0,
        Some("1") => 1,
        other => return Err(format!("expected unit 0 or 1, found \"{:.24}\"", other.unwrap_or_default())),
    };
    let pair = |word: &str| {
        let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
        u64::from_str_radix(digits, 16)
            .map_err(|_| format!("the word \"{word:.24}\" is not a hexadecimal number of at most 64 bits"))
    };
    let pairs = words.map(pair).collect::<Result<Vec<_>, _>>()?;
    match (version, pairs.len()) {
        (1, 4) | (2, 4 | 8 | 12 | 16) | (3, 4..=32) => Ok(Block { line, unit, pairs }),
        (_, found) => {
            let allowed = ["4", "4, 8, 12 or 16", "4 to 32"][usize::from(version) - 1];
            Err(format!("a block's length in version {version} is {allowed} pairs, not {found}"))
        }
    }
}

pub fn read(saved: &str) -> Result<Profile> {
    let text = &*if saved.contains('\n') { saved.to_owned() } else { saved.replace('\r', "\n") };
    let fault = |line: usize, part: &str, message: String| {
        Error::damaged(part.as_ptr().addr() - text.as_ptr().addr(), format!("line {line}: {message}"))
    };
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let (line, header) = lines.next().unwrap_or((1, text));
    let version = match header.trim().to_ascii_uppercase().strip_prefix(SIGNATURE).map(str::trim) {
        Some("1") => 1,
        Some("2") => 2,
        Some("3") => 3,
        _ => return Err(fault(line, header, format!("the header must be {SIGNATURE} and a version from 1 to 3"))),
    };
    limits::ENTRIES.check(lines.clone().count() as u64)?;
    let blocks: Vec<_> =
        lines.map(|(line, part)| block(line, part, version).map_err(|why| fault(line, part, why))).collect();
    let is_untidy = !saved.starts_with(&format!("{SIGNATURE} {version}\n")) || text.lines().count() != blocks.len() + 1;
    Ok(Profile { version, blocks, is_untidy })
}
