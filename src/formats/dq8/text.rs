//! Text files, message files and string tables (section 5.4).

use crate::bytes::{Error, Result, le32, limits, text};

/// A file without its padding.
fn trimmed(file: &[u8]) -> &[u8] {
    &file[..file.iter().rposition(|byte| !matches!(byte, 0 | b' ')).map_or(0, |last| last + 1)]
}

/// Whether some bytes hold text, with no control bytes but line ends, tabs and padding.
pub fn is_text(file: &[u8]) -> bool {
    let text = trimmed(file);
    !text.is_empty() && text.iter().all(|byte| *byte >= 0x20 || matches!(byte, b'\t' | b'\r' | b'\n'))
}

/// The text of a file. With no encoding, it is UTF-8 after a byte-order mark and otherwise Shift-JIS.
pub fn decode(file: &[u8], encoding: Option<&str>) -> String {
    text::decode(
        encoding.unwrap_or(if file.starts_with(b"\xEF\xBB\xBF") { "utf-8" } else { "shift_jis" }),
        trimmed(file),
    )
}

/// The id of a line that starts a message: `@`, a decimal number, and perhaps a comment.
pub fn message_id(line: &str) -> Option<u64> {
    let id = line.strip_prefix('@')?.split("//").next()?.trim_end();
    id.parse().ok().filter(|_| !id.starts_with('+'))
}

/// Each message's id and its lines, joined with newlines.
pub fn messages(text: &str) -> Vec<(u64, String)> {
    let mut messages: Vec<(u64, Vec<&str>)> = Vec::new();
    for line in text.lines() {
        match (message_id(line), messages.last_mut()) {
            (Some(id), _) => messages.push((id, Vec::new())),
            (None, Some((_, lines))) => lines.push(line),
            (None, None) => {}
        }
    }
    let joined = |lines: Vec<&str>| {
        lines[..lines.iter().rposition(|line| !line.trim().is_empty()).map_or(0, |last| last + 1)].join("\n")
    };
    messages.into_iter().map(|(id, lines)| (id, joined(lines))).collect()
}

/// Whether a file of `size` bytes that starts with `head` is a binary string table.
pub fn is_string_table(head: &[u8], size: u64) -> bool {
    let Some(table_end) = le32(head, 0).map(|count| 16 + 8 * u64::from(count)).filter(|end| (24..size).contains(end))
    else {
        return false;
    };
    let mut offsets = (20..table_end.min(head.len() as u64) as usize).step_by(8).filter_map(|at| le32(head, at));
    head.get(4..16) == Some(&[0; 12]) && offsets.all(|offset| (table_end..size).contains(&offset.into()))
}

/// Each string's id and bytes.
pub fn string_table(file: &[u8]) -> Result<Vec<(u32, &[u8])>> {
    let (count, mut total) = (limits::ENTRIES.check(le32(file, 0).unwrap_or(0).into())?, 0);
    let string = |at: usize| {
        let found = le32(file, at + 4)
            .and_then(|offset| file.get(offset as usize..))
            .and_then(|rest| Some((le32(file, at)?, &rest[..memchr::memchr(0, rest)?])));
        let (id, bytes) = found.ok_or_else(|| Error::damaged(at, "a string lies outside the file"))?;
        total = limits::IN_MEMORY.check((total + bytes.len()) as u64)?;
        Ok((id, bytes))
    };
    (16..).step_by(8).take(count).map(string).collect()
}
