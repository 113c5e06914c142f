//! Text, messages and string tables.

use crate::bytes::{Data, Result};
use crate::formats::dq8::text;
use crate::media::{Column, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Form, Node, OptionSpec, Options};

const ENCODING: OptionSpec =
    OptionSpec::choice("encoding", "Encoding", &["auto", "shift_jis", "utf-8", "iso-8859-15", "euc-kr"]);
const ENDINGS: [&str; 7] = [".txt", ".cfg", ".lst", ".map", ".str", ".cnf", ".toml"];
const COLUMNS: &[Column] = &[Column("Id", 8), Column("Text", 60)];
/// Anything longer is not read through to find out whether it is text.
const LONGEST: u64 = 16 << 20;

pub fn recognise(file: &Candidate) -> Recognised {
    if text::is_string_table(file.head, file.data.len()) {
        return found(StringTable(file.data.clone()));
    }
    if !text::is_text(file.head) || file.data.len() > LONGEST || !text::is_text(&file.data.all()?) {
        return Ok(None);
    }
    // Any text at all would open otherwise, such as a web page saved under a ROM's name.
    let node = Text::open(file.data)?;
    if node.has_messages || !file.handle.path().is_empty() || ENDINGS.contains(&&*file.handle.ending()) {
        found(node)
    } else {
        Ok(None)
    }
}

fn decode(bytes: &[u8], options: &Options) -> Result<String> {
    Ok(text::decode(bytes, Some(options.choice(ENCODING)?).filter(|encoding| *encoding != "auto")))
}

pub struct Text {
    data: Data,
    has_messages: bool,
}

impl Text {
    pub fn open(data: &Data) -> Result<Self> {
        let head = String::from_utf8_lossy(&data.read_up_to(0, 4096)?).into_owned();
        Ok(Self {
            data: data.clone(),
            has_messages: head.trim_start_matches('\u{FEFF}').lines().any(|line| text::message_id(line).is_some()),
        })
    }
}

impl Node for Text {
    fn kind(&self) -> &'static str {
        if self.has_messages { "messages" } else { "text" }
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![ENCODING]
    }

    fn forms(&self) -> Vec<Form> {
        if self.has_messages { vec![Form::Txt, Form::Csv, Form::Json] } else { vec![Form::Txt] }
    }

    fn export(&self, form: Form, options: &Options) -> Option<Result<Data>> {
        (form == Form::Txt).then(|| Ok(decode(&self.data.all()?, options)?.into_bytes().into()))
    }

    fn table(&self, options: &Options) -> Result<Table<'_>> {
        let messages = text::messages(&decode(&self.data.all()?, options)?);
        Ok(Table::new(COLUMNS, messages.len(), move |n| Ok(row![messages[n].0, &*messages[n].1])))
    }
}

struct StringTable(Data);

impl Node for StringTable {
    fn kind(&self) -> &'static str {
        "strings"
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![ENCODING]
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn table(&self, options: &Options) -> Result<Table<'_>> {
        let encoding = Some(options.choice(ENCODING)?).filter(|encoding| *encoding != "auto").unwrap_or("shift_jis");
        let rows = text::string_table(&self.0.all()?)?
            .into_iter()
            .map(|(id, bytes)| row![id, crate::bytes::text::decode(encoding, bytes)])
            .collect();
        Ok(Table::of(COLUMNS, rows))
    }
}
