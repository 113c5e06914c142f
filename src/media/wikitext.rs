//! Text and file names that MediaWiki takes as they are.

use std::fmt::Write;

use super::Table;
use crate::bytes::Result;

/// Text that stays text anywhere in wikitext, and on one line.
pub fn escape(text: &str) -> String {
    let mut out = String::new();
    for (at, letter) in text.char_indices() {
        // The parser links these words when a number follows, with no markup at all.
        let is_magic = ["RFC", "PMID", "ISBN"].iter().any(|word| text[at..].starts_with(word));
        let is_plain = letter.is_alphanumeric() || ",.()/?".contains(letter) || (at > 0 && " -".contains(letter));
        let _ = match letter {
            '\n' => write!(out, "<br>"),
            _ if letter.is_control() => write!(out, " "),
            _ if is_plain && !is_magic => write!(out, "{letter}"),
            _ => write!(out, "&#{};", u32::from(letter)),
        };
    }
    out
}

/// The words that are safe in a file's title.
pub fn tidy(words: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || "-,()".contains(letter);
    words.split(|letter| !is_safe(letter)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A file's title without its ending. Where words had to change or be cut, a checksum keeps it apart from others.
pub fn file_stem(words: &str) -> String {
    let mut stem = tidy(words);
    stem.truncate(stem.floor_char_boundary(200));
    if stem != words {
        let _ = write!(stem, " {:08x}", crc32fast::hash(words.as_bytes()));
    }
    stem.trim().to_owned()
}

impl Table<'_> {
    /// A sortable MediaWiki table.
    pub fn to_wikitext(&self) -> Result<Vec<u8>> {
        let headings: Vec<_> = self.columns.iter().map(|column| escape(column.0)).collect();
        let mut out = format!("{{| class=\"wikitable sortable\"\n! {}\n", headings.join(" !! ")).into_bytes();
        self.write_rows(&mut out, |out, row| {
            let cells: Vec<_> = row.cells.iter().map(|cell| escape(&cell.to_string())).collect();
            out.extend(format!("|-\n| {}\n", cells.join(" || ")).bytes());
            Ok(())
        })?;
        out.extend(b"|}\n");
        Ok(out)
    }
}
