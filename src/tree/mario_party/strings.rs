//! Each language's text, as one table.

use std::ops::Range;
use std::sync::Arc;

use crate::bytes::{Data, Error, Link, Result, Value, hex, limits};
use crate::formats::mario_party::compression::Record;
use crate::formats::mario_party::names::{Named, names};
use crate::formats::mario_party::{Game, Rom, Text, strings};
use crate::media::{Column, Table, row};
use crate::tree::{Child, Details, Form, Node, Options};

const LANGUAGES: [(&str, &str); 6] =
    [("en", "English"), ("ja", "Japanese"), ("de", "German"), ("fr", "French"), ("it", "Italian"), ("es", "Spanish")];

pub fn list(rom: &Arc<Rom>) -> Result<Vec<Child>> {
    let child = |text: &Text| {
        let (rom, text) = (rom.clone(), *text);
        let label = LANGUAGES.iter().find(|(code, _)| Some(*code) == text.language).map(|(_, name)| name);
        Child::derived(text.language.unwrap_or("unknown")).label(label).opens(move |_| Strings::read(&rom, text))
    };
    Ok(rom.texts()?.iter().map(child).collect())
}

struct Line {
    group: usize,
    index: usize,
    span: Result<Range<u64>>,
}

struct Strings {
    game: Game,
    text: Text,
    /// Whether the English meanings of bytes apply.
    latin: bool,
    /// Each table's bytes and name.
    groups: Vec<(Data, &'static str)>,
    lines: Vec<Line>,
    fault: Option<Error>,
}

impl Strings {
    fn read(rom: &Rom, text: Text) -> Result<Self> {
        let names = if text.language == Some("en") && rom.is_usa() {
            names(rom.game, Named::Strings)
        } else {
            Default::default()
        };
        // A table of unknown language is Japanese if the release can hold any.
        let latin = text.language.map_or(!text.may_be_japanese, |language| language != "ja");
        let mut strings = Self { game: rom.game, text, latin, groups: Vec::new(), lines: Vec::new(), fault: None };
        let mut held = 0;
        for group in 0..if text.is_bank { text.section.count as usize } else { 1 } {
            let table = match text.is_bank {
                true => Record::unpack(&rom.image, rom.entry(text.section, group)?, u32::MAX).map(Data::from),
                false => Ok(rom.image.clipped(text.section.offset, u64::MAX)),
            };
            let spans = table.clone().and_then(|table| strings::spans(&table)).unwrap_or_else(|error| vec![Err(error)]);
            let table = table.unwrap_or_else(|_| Vec::new().into());
            held = limits::IN_MEMORY.check(held as u64 + if text.is_bank { table.len() } else { 0 })?;
            limits::ENTRIES.check((strings.lines.len() + spans.len()) as u64)?;
            strings.lines.extend(spans.into_iter().enumerate().map(|(index, span)| Line { group, index, span }));
            strings.groups.push((table, names.get(&group).copied().unwrap_or_default()));
        }
        let fault = |line: &Line| {
            Some(line.span.clone().err()?.elsewhere(format_args!("group {}, string {}", line.group, line.index)))
        };
        strings.fault = strings.lines.iter().find_map(fault);
        Ok(strings)
    }
}

impl Node for Strings {
    fn kind(&self) -> &'static str {
        "strings"
    }

    fn fault(&self) -> Option<Error> {
        self.fault.clone()
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let offset = self.text.section.offset;
        details.add("Strings", self.lines.len());
        details.add("ROM offset", Value::Hex(offset)).links(Link::at("/", offset));
        if !self.latin {
            details.warn("no character table is known for Japanese text, so every byte is shown as an escape");
        }
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] =
            &[Column("Group", 6), Column("Name", 14), Column("Index", 6), Column("Text", 60), Column("Bytes", 16)];
        let skipped = if self.text.is_bank { 0 } else { 2 };
        Ok(Table::new(&COLUMNS[skipped..], self.lines.len(), move |n| {
            let (line, (table, name)) = (&self.lines[n], &self.groups[self.lines[n].group]);
            let stored = line.span.clone().and_then(|span| table.read(span.start, span.end - span.start));
            let (text, bytes) = stored.map_or_else(
                |_| ("{damaged}".to_owned(), String::new()),
                |stored| (strings::text(self.game, self.latin, &stored), hex(&stored)),
            );
            let mut row = row![line.group, *name, line.index, text, bytes];
            row.cells.drain(..skipped);
            Ok(row)
        }))
    }
}
