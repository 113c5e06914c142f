//! The table of a release's overlays, as `overlays.toml` holds it (section 6.3).

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::mwo3::{HEADER, Overlay};
use crate::bytes::{Error, Result, sorted_by};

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

/// A table in the text of an `overlays.toml`.
struct Stored<'a> {
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

fn fault(text: &str, at: usize, message: &str) -> Error {
    let line = 1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count();
    Error::damaged(at, format!("line {line}: {message}"))
}

impl<'a> Stored<'a> {
    fn get<T>(&self, key: &str, what: &str, read: fn(&'a DeValue<'a>) -> Option<T>) -> Result<T> {
        let value = self.value.get_ref().get(key);
        let at = value.unwrap_or(self.value).span().start;
        let found = value.map_or("none", |value| value.get_ref().type_str());
        let wrong = || fault(self.text, at, &format!("expected {key} to be {what}, found {found}"));
        value.and_then(|value| read(value.get_ref())).ok_or_else(wrong)
    }

    fn number(&self, key: &str) -> Result<u32> {
        self.get(key, "a number of 32 bits", |value| {
            value.as_integer().and_then(|number| u32::from_str_radix(number.as_str(), number.radix()).ok())
        })
    }

    fn string(&self, key: &str) -> Result<String> {
        self.get(key, "text in quotes", DeValue::as_str).map(str::to_owned)
    }

    fn module(&self) -> Result<(String, Overlay)> {
        let (file, text_address) = (self.string("file")?, self.number("text_addr")?);
        let overlay = Overlay {
            id: self.number("id")?,
            load: self.number("load_addr")?,
            sizes: [self.number("text_size")?, self.number("data_size")?, self.number("bss_size")?],
            constructors: self.number("ctor_begin")?..self.number("ctor_end")?,
            name: self.string("name")?,
        };
        let wrong = |message| fault(self.text, self.value.span().start, &format!("{file}: {message}"));
        overlay.check().map_err(|error| wrong(error.message.clone()))?;
        if text_address != overlay.addresses()[0] {
            return Err(wrong(format!("expected text_addr to be load_addr + 64, found {text_address:#X}")));
        }
        Ok((file.replace('\\', "/"), overlay))
    }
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
    pub fn derive(version: String, modules: Vec<(String, Overlay)>) -> Self {
        let modules = sorted_by(modules, |(_, overlay)| overlay.id);
        let start = modules.iter().map(|(_, overlay)| overlay.load).min().unwrap_or(0);
        let end = modules.iter().map(|(_, overlay)| overlay.addresses()[3]).max().unwrap_or(0);
        Self { version, arena: start..end, modules }
    }

    /// Reads an `overlays.toml`.
    pub fn read(file: &[u8]) -> Result<Self> {
        let text = &crate::bytes::text::decode("utf-8", file);
        let table = DeTable::parse(text)
            .map_err(|error| fault(text, error.span().map_or(0, |span| span.start), error.message()))?;
        let root = Stored { text, value: &Spanned::new(table.span(), DeValue::Table(table.into_inner())) };
        let rows = match root.value.get_ref().get("overlay") {
            Some(_) => &root.get("overlay", "a list of tables", DeValue::as_array)?[..],
            None => &[],
        };
        Ok(Self {
            version: root.string("version")?,
            arena: root.number("arena_start")?..root.number("arena_end")?,
            modules: rows.iter().map(|value| Stored { text, value }.module()).collect::<Result<_>>()?,
        })
    }

    /// The table as an `overlays.toml`.
    pub fn to_toml(&self) -> String {
        // A JSON string is also a TOML one, but for this character.
        let quoted = |text: &str| crate::media::json(&text).trim_end().replace('\x7F', "\\u007F");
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
        let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_ascii_uppercase();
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
