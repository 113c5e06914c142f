//! Everything that reaches the terminal. Text from a file never acts as a control sequence there.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::bytes::{Error, ErrorKind, Result};
use crate::tree::path::is_bidi_control;

/// One line's worth of text, with control characters spelled out.
pub fn plain(text: impl Display) -> String {
    let spell = |c: char| if c.is_control() || is_bidi_control(c) { c.escape_default().to_string() } else { c.into() };
    let text = text.to_string();
    if text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) { text } else { text.chars().map(spell).collect() }
}

/// Writes to standard output. A reader that has stopped listening ends the program quietly.
pub fn write(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        result => result.map_err(|error| Error::io("standard output", error)),
    }
}

pub fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    write(lines.into_iter().map(|line| plain(line) + "\n").collect::<String>().as_bytes())
}

/// Prints names that a program may read. They are spelled out only for a terminal.
pub fn list_names(names: impl Iterator<Item = String>) -> Result<()> {
    if io::stdout().is_terminal() {
        print_lines(names)
    } else {
        write(names.map(|name| name + "\n").collect::<String>().as_bytes())
    }
}

/// JSON with those of its characters above `~` that pass `wanted` written as escapes.
pub fn escape_in_json(json: &str, wanted: impl Fn(char) -> bool) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match c > '~' && wanted(c) {
            true => safe.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => safe.push(c),
        }
    }
    safe
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    write(escape_in_json(&crate::media::json(value), |c| c.is_control() || is_bidi_control(c)).as_bytes())
}

/// Prints rows with their columns lined up.
pub fn print_columns(rows: Vec<Vec<String>>) -> Result<()> {
    let rows: Vec<Vec<_>> = rows.into_iter().map(|row| row.into_iter().map(plain).collect()).collect();
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max();
    let widths: Vec<_> = (0..columns).map(|column| width(column).unwrap_or(0).min(60)).collect();
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
    print_lines(rows.iter().map(line).map(|line: String| line.trim_end().to_owned()))
}

/// Prints a remark on standard error.
pub fn say(remark: impl Display) {
    let _ = writeln!(io::stderr(), "romlens: {}", plain(remark));
}

/// Prints an error that is about `file`, with the flag that would mend it.
pub fn complain(file: Option<&Path>, error: &Error) {
    let advice = match error.needs.as_deref() {
        Some("key") => " (give it with --key FILE)",
        Some(_) => " (give it with --with FILE)",
        None => "",
    };
    match file.filter(|_| error.path.is_some() && error.kind != ErrorKind::Io) {
        Some(file) => say(format_args!("{}: {error}{advice}", file.display())),
        None => say(format_args!("{error}{advice}")),
    }
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress(doing: &'static str, total: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
