//! The table of a release's overlays, as `overlays.toml` holds it (section 6.3).

use std::ops::Range;

use serde::Deserialize;

use super::mwo3::{HEADER, Overlay};
use crate::bytes::{Error, Result};

/// The overlays of one release, each with its path on the disc.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OverlayTable {
    /// The boot file's name.
    pub version: String,
    /// The addresses that the overlays share.
    pub arena: Range<u32>,
    /// The overlays.
    pub modules: Vec<(String, Overlay)>,
}

#[derive(Deserialize)]
struct Stored {
    version: String,
    arena_start: u32,
    arena_end: u32,
    #[serde(default)]
    overlay: Vec<StoredOverlay>,
}

#[derive(Deserialize)]
struct StoredOverlay {
    file: String,
    id: u32,
    load_addr: u32,
    text_addr: u32,
    text_size: u32,
    data_size: u32,
    bss_size: u32,
    ctor_begin: u32,
    ctor_end: u32,
    name: String,
}

/// An overlay's numbers under their names in the file.
fn numbers(overlay: &Overlay) -> [(&'static str, u32); 8] {
    let (&Overlay { id, load, sizes: [text, data, bss], .. }, table) = (overlay, &overlay.constructors);
    [
        ("id", id),
        ("load_addr", load),
        ("text_addr", load + HEADER),
        ("text_size", text),
        ("data_size", data),
        ("bss_size", bss),
        ("ctor_begin", table.start),
        ("ctor_end", table.end),
    ]
}

impl OverlayTable {
    /// The table that follows from the overlays' own headers.
    pub fn derive(version: String, mut modules: Vec<(String, Overlay)>) -> Self {
        modules.sort_by_key(|(_, overlay)| overlay.id);
        let start = modules.iter().map(|(_, overlay)| overlay.load).min().unwrap_or(0);
        let end = modules.iter().map(|(_, overlay)| overlay.addresses()[3]).max().unwrap_or(0);
        Self { version, arena: start..end, modules }
    }

    /// Reads an `overlays.toml`.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = crate::bytes::text::decode("utf-8", file);
        let stored: Stored = toml::from_str(&text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
            Error::damaged(at, format!("line {line}: {}", error.message()))
        })?;
        let module = |row: StoredOverlay| {
            let (sizes, constructors) = ([row.text_size, row.data_size, row.bss_size], row.ctor_begin..row.ctor_end);
            let overlay = Overlay { id: row.id, load: row.load_addr, sizes, constructors, name: row.name };
            let fault = |message| Error::new(crate::ErrorKind::Damaged, format!("{}: {message}", row.file));
            overlay.check().map_err(|error| fault(error.message))?;
            if row.text_addr != overlay.addresses()[0] {
                return Err(fault(format!("expected text_addr to be load_addr + 64, found {:#X}", row.text_addr)));
            }
            Ok((row.file.replace('\\', "/"), overlay))
        };
        let modules = stored.overlay.into_iter().map(module).collect::<Result<_>>()?;
        Ok(Self { version: stored.version, arena: stored.arena_start..stored.arena_end, modules })
    }

    /// The table as an `overlays.toml`.
    pub fn to_toml(&self) -> String {
        // A JSON string is also a TOML one, but for this character.
        let quoted = |text: &str| serde_json::Value::from(text).to_string().replace('\x7F', "\\u007F");
        let Range { start, end } = self.arena;
        let mut text =
            format!("version = {}\narena_start = {start:#010X}\narena_end = {end:#010X}\n", quoted(&self.version));
        for (file, overlay) in &self.modules {
            text += &format!("\n[[overlay]]\nfile = {}\nid = {}\n", quoted(file), overlay.id);
            text.extend(numbers(overlay)[1..].iter().map(|(key, value)| format!("{key} = {value:#010X}\n")));
            text += &format!("name = {}\n", quoted(&overlay.name));
        }
        text
    }

    /// Where the table contradicts itself.
    pub fn faults(&self) -> Vec<String> {
        let outside =
            |(_, overlay): &&(_, Overlay)| overlay.load < self.arena.start || overlay.addresses()[3] > self.arena.end;
        self.modules.iter().filter(outside).map(|(file, _)| format!("{file} does not fit the arena")).collect()
    }

    /// Where the table differs from real overlays, which are matched by file name. With `all`, they are the whole set.
    pub fn differences(&self, real: &Self, all: bool) -> Vec<String> {
        let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_uppercase();
        let mut found = Vec::new();
        for (file, overlay) in &real.modules {
            let Some((_, listed)) = self.modules.iter().find(|(listed, _)| name(listed) == name(file)) else {
                found.push(format!("{file} is not in the table"));
                continue;
            };
            let differing = numbers(listed).into_iter().zip(numbers(overlay)).filter(|(a, b)| a != b);
            found.extend(differing.map(|((key, listed), (_, real))| {
                format!("{file}: the table has {key} = {listed:#X}, but the header has {real:#X}")
            }));
            if listed.name != overlay.name {
                found.push(format!(
                    "{file}: the table has the name {:?}, but the header has {:?}",
                    listed.name, overlay.name
                ));
            }
        }
        if all {
            let absent = self
                .modules
                .iter()
                .filter(|(listed, _)| real.modules.iter().all(|(file, _)| name(file) != name(listed)));
            found.extend(absent.map(|(file, _)| format!("{file} is in the table, but is missing or damaged")));
            if self.arena != real.arena {
                let [listed, real] =
                    [&self.arena, &real.arena].map(|arena| format!("{:#X} to {:#X}", arena.start, arena.end));
                found.push(format!("the table's arena is {listed}, but the headers give {real}"));
            }
        }
        found
    }
}
