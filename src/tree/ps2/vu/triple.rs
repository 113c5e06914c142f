//! VU replay triples: code, data and state.

use super::{LISTING, pair_row};
use crate::bytes::{Data, Error, Link, Result, Value};
use crate::formats::ps2::vu::{self, MEMORY, state};
use crate::media::{Column, Table, row};
use crate::tree::handle::stem;
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Node, Options};

/// A triple has no signature, so it is known by its names and the size of its code.
pub fn recognise_triple(file: &Candidate) -> Recognised {
    let own = file.handle.ending();
    if ![".code", ".data", ".state"].contains(&&*own) {
        return Ok(None);
    }
    let stem = stem(file.handle.name());
    // In a folder, the code stands for the capture, and the other two are just themselves.
    if own != ".code" && !file.handle.path().is_empty() && file.handle.has_sibling(&format!("{stem}.code")) {
        return match (&*own, file.data.len()) {
            (".state", _) => found(Part::State(file.data.clone())),
            (_, size) if MEMORY.contains(&size) => found(Part::Data(file.data.loaded()?)),
            _ => Ok(None),
        };
    }
    let part = |ending: &str| {
        let name = format!("{stem}{ending}");
        let supplied = || file.handle.companions().into_iter().find(|(name, _)| name.to_lowercase().ends_with(ending));
        (own == ending)
            .then(|| Ok(file.data.clone()))
            .or_else(|| file.handle.neighbour(|other| other.eq_ignore_ascii_case(&name)))
            .or_else(|| supplied().map(|(_, data)| Ok(data)))
            .unwrap_or_else(|| Err(Error::needs(&name, format!("this capture needs {name}"))))
    };
    let code = match part(".code") {
        Err(_) if ![MEMORY[0], MEMORY[1], state::SIZE].contains(&file.data.len()) => return Ok(None),
        code => code?,
    };
    if !MEMORY.contains(&code.len()) {
        return Err(Error::damaged(0, format!("VU code takes 4096 or 16384 bytes, not {}", code.len())));
    }
    let data = part(".data").and_then(|data| match data.len() {
        size if size == code.len() => Ok(data),
        size => Err(Error::damaged(0, format!("the data has {size} bytes, but the code has {}", code.len()))),
    });
    found(Triple { stem: stem.to_owned(), code: code.loaded()?, data, state: part(".state") })
}

struct Triple {
    stem: String,
    code: Data,
    data: Result<Data>,
    state: Result<Data>,
}

impl Triple {
    fn pc(&self) -> Option<u32> {
        let state = self.state.as_ref().ok().filter(|state| state.len() == state::SIZE)?;
        state.array(state::PC as u64).ok().map(u32::from_le_bytes)
    }
}

impl Node for Triple {
    fn kind(&self) -> &'static str {
        "vu-capture"
    }

    fn fault(&self) -> Option<Error> {
        let outside = self.pc().filter(|pc| u64::from(*pc) + 8 > self.code.len());
        let outside = outside.map(|pc| Error::damaged(0, format!("the state's pc, {pc:#X}, lies outside the code")));
        self.data.clone().err().filter(|error| error.needs.is_none()).or(outside)
    }

    fn has_children(&self) -> bool {
        true
    }

    fn home(&self) -> Option<String> {
        Some("code".into())
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        let entry = self.pc();
        Ok(vec![
            Child::file("code", Ok(self.code.clone()))
                .opens(move |handle| Ok(Part::Code(handle.data()?.clone(), entry))),
            Child::file("data", self.data.clone()).opens(|handle| handle.data()?.loaded().map(Part::Data)),
            Child::file("state", self.state.clone()).opens(|handle| handle.data().cloned().map(Part::State)),
        ])
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let hash = vu::fnv1a(&self.code.all()?).to_string();
        details.add("Unit", u8::from(self.code.len() == MEMORY[1]));
        details.add("FNV-1a of the code", &*hash);
        self.pc().map(|pc| details.add("Entry point", Value::Hex(pc.into())).links(Link::at("code", pc.into())));
        if self.stem.rsplit_once("-code").is_some_and(|(_, named)| named != hash) {
            details.warn("the hash in the file's name is not that of the code");
        }
        self.state.iter().filter(|state| state.len() != state::SIZE).for_each(|state| details.warn(other_build(state)));
        Ok(())
    }
}

fn other_build(state: &Data) -> String {
    format!("the state has {} bytes, not {}, so it is from another build and is not decoded", state.len(), state::SIZE)
}

enum Part {
    /// With the entry point.
    Code(Data, Option<u32>),
    Data(Data),
    State(Data),
}

impl Node for Part {
    fn kind(&self) -> &'static str {
        match self {
            Self::Code(..) => "vu-code",
            Self::Data(_) => "vu-data",
            Self::State(_) => "vu-state",
        }
    }

    fn label(&self) -> Option<String> {
        matches!(self, Self::State(state) if state.len() == state::SIZE).then(|| "Registers (assumed layout)".into())
    }

    fn forms(&self) -> Vec<Form> {
        if matches!(self, Self::State(state) if state.len() != state::SIZE) { Vec::new() } else { Form::TABLE.into() }
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        match self {
            Self::Code(_, Some(pc)) => {
                _ = details.add("Entry point", Value::Hex((*pc).into())).links(Link::at("", (*pc).into()))
            }
            Self::State(state) if state.len() != state::SIZE => details.warn(other_build(state)),
            Self::State(state) => {
                details.fields.extend(state::registers(&state.array(0)?).into_iter().map(|(field, _)| field))
            }
            _ => {}
        }
        Ok(())
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const DATA: &[Column] = &[
            Column("Quadword", 9),
            Column("x", 14),
            Column("y", 14),
            Column("z", 14),
            Column("w", 14),
            Column("Bits", 36),
        ];
        const STATE: &[Column] = &[Column("Register", 22), Column("Value", 48), Column("Bits", 36)];
        Ok(match self {
            Self::Code(code, entry) => Table::new(LISTING, code.len() as usize / 8, move |index| {
                let (address, pair) = (8 * index as u32, u64::from_le_bytes(code.array(8 * index as u64)?));
                let note = if *entry == Some(address) { "entry point" } else { "" };
                // Zeroed memory would read as instructions.
                let zero = || row![format!("{address:04x}"), format!("{pair:016x}"), "", "", "", note];
                Ok(if pair == 0 { zero() } else { pair_row(address, pair, Some(code.len() as u32), note) })
            })
            .each_row_is(8)
            .focused_on(entry.map(|pc| pc as usize / 8)),
            Self::Data(data) => Table::new(DATA, data.len() as usize / 16, |index| {
                let (lanes, bits) = state::lanes(&data.read(16 * index as u64, 16)?);
                Ok(row![index, &*lanes[0], &*lanes[1], &*lanes[2], &*lanes[3], bits])
            })
            .each_row_is(16),
            Self::State(state) => {
                let registers = state::registers(&state.array(0)?).into_iter();
                Table::of(STATE, registers.map(|(field, bits)| row![field.name, field.value, bits]).collect())
            }
        })
    }
}
