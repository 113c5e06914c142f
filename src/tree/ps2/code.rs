//! ELF programs, and code as disassembly at its guest addresses.

use crate::bytes::{Data, Link, Result, Value};
use crate::formats::ps2::boot::{ELF_SIGNATURE, Program};
use crate::formats::ps2::{ADDRESS_MASK, r5900};
use crate::media::{Column, Region, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Handle, Node, Options, path};

/// Where an address leads: into one of the module's own regions, or to whatever else is loaded there.
pub fn link_to(regions: &[Region], address: u64) -> Link {
    regions.iter().find_map(|region| region.link(address)).unwrap_or_else(|| Link::to_address(address))
}

/// A stored region of a program.
pub struct Code {
    data: Data,
    region: Region,
    /// All of its program's regions, relative to this node.
    regions: Vec<Region>,
    entry: Option<u32>,
}

impl Code {
    /// A child for each region that names one. The regions' paths are relative to those children.
    pub fn children(file: &Data, regions: &[Region], entry: Option<u32>) -> Vec<Child> {
        let all: std::sync::Arc<[Region]> = regions.into();
        let child = |region: &Region| {
            let (name, data) = (region.child.as_ref()?, file.window(region.offset?, region.size));
            let (region, all) = (region.clone(), all.clone());
            let open = move |handle: &Handle| {
                Ok(Self { data: handle.data()?.clone(), region: region.clone(), regions: all.to_vec(), entry })
            };
            Some(Child::file(name, data).opens(open))
        };
        regions.iter().filter_map(child).collect()
    }
}

impl Node for Code {
    fn kind(&self) -> &'static str {
        "code"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Part of", &*self.region.module).links(Link::to(".."));
        details.add("Address", Value::Hex(self.region.address));
        details.add("End", Value::Hex(self.region.address + self.region.size));
        details.address = Some(self.region.address);
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] =
            &[Column("Address", 9), Column("Word", 9), Column("Instruction", 44), Column("Note", 12)];
        let row = |index: usize| {
            let word = u32::from_le_bytes(self.data.array(4 * index as u64)?);
            let address = (self.region.address + 4 * index as u64) as u32;
            let (text, target) = r5900::disassemble(word, address);
            let note = if self.entry == Some(address) { "entry point" } else { "" };
            let link = target.map(|target| link_to(&self.regions, target.into()));
            Ok(row![format!("{address:08X}"), format!("{word:08X}"), text, note].linking(2, link))
        };
        let entry = self.entry.and_then(|entry| self.region.within(entry.into()));
        Ok(Table::new(COLUMNS, (self.data.len() / 4) as usize, row)
            .each_row_is(4)
            .focused_on(entry.map(|at| at as usize / 4)))
    }
}

fn read_program(data: &Data) -> Result<Program> {
    Program::read(&data.read_up_to(0, 1 << 14)?)
}

fn regions_of(program: &Program, file: &str, name: &str) -> Vec<Region> {
    let mut regions = Vec::new();
    for (n, segment) in
        program.segments.iter().enumerate().filter(|(_, segment)| program.is_fixed && !segment.is_reservation())
    {
        let stored = Region {
            path: file.to_owned(),
            present: true,
            module: name.to_owned(),
            overlay: false,
            section: format!("segment {n}"),
            address: segment.address.into(),
            size: segment.stored.into(),
            offset: Some(segment.offset.into()),
            child: Some(path::escape(&n.to_string())),
            mask: ADDRESS_MASK,
        };
        let (address, size) = (stored.address + stored.size, segment.size.saturating_sub(segment.stored).into());
        let zeros = Region { section: ".bss".to_owned(), address, size, offset: None, child: None, ..stored.clone() };
        regions.extend([stored, zeros].into_iter().filter(|region| region.size > 0));
    }
    regions
}

/// The regions of the program in `data`, if it is one.
pub fn program_regions(data: &Data, file: &str, name: &str) -> Option<Vec<Region>> {
    data.read_up_to(0, 6).ok().filter(|head| *head == ELF_SIGNATURE)?;
    Some(regions_of(&read_program(data).ok()?, file, name))
}

pub fn recognise(file: &Candidate) -> Recognised {
    if !file.head.starts_with(ELF_SIGNATURE) {
        return Ok(None);
    }
    found(Elf { program: read_program(file.data)?, data: file.data.clone(), name: file.handle.name().to_owned() })
}

struct Elf {
    data: Data,
    name: String,
    program: Program,
}

impl Node for Elf {
    fn kind(&self) -> &'static str {
        "elf"
    }

    fn has_children(&self) -> bool {
        self.regions().iter().any(|region| region.child.is_some())
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        Ok(Code::children(&self.data, &regions_of(&self.program, "..", &self.name), Some(self.program.entry)))
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let entry = self.program.entry.into();
        details.add("Entry point", Value::Hex(entry)).at(24, 4).link =
            self.regions().iter().find_map(|region| region.link(entry));
        for (n, segment) in self.program.segments.iter().enumerate() {
            let purpose = if segment.is_reservation() { ", reserved for an overlay" } else { "" };
            let field = details
                .add(format!("Segment {n}"), format!("{:#X} bytes at {:#X}{purpose}", segment.size, segment.address));
            (segment.stored > 0).then(|| field.at(segment.offset.into(), segment.stored.into()));
        }
        Ok(())
    }

    fn regions(&self) -> Vec<Region> {
        regions_of(&self.program, "", &self.name)
    }
}
