use crate::bytes::{Data, Link, Result, Value};
use crate::formats::dq8::mwo3::{self, HEADER, Overlay};
use crate::media::{Column, Region, Table, row};
use crate::tree::ps2::code::{self, Code};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Findings, Form, Node, Options};

pub fn recognise(file: &Candidate) -> Recognised {
    if !file.head.starts_with(mwo3::SIGNATURE) {
        return Ok(None);
    }
    found(OverlayNode { overlay: Overlay::open(file.data)?, data: file.data.clone() })
}

struct OverlayNode {
    data: Data,
    overlay: Overlay,
}

impl Node for OverlayNode {
    fn kind(&self) -> &'static str {
        "overlay"
    }

    fn label(&self) -> Option<String> {
        Some(self.overlay.short_name())
    }

    fn has_children(&self) -> bool {
        true
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        let (regions, table) = (self.overlay.regions(".."), self.overlay.constructors.clone());
        let mut children = Code::children(&self.data, &regions, None);
        let start = u64::from(table.start.wrapping_sub(self.overlay.load));
        let bytes = self.data.window(if table.is_empty() { 0 } else { start }, table.len() as u64);
        // A table that is not in the file is only a warning, so it is left out.
        children.extend(bytes.ok().map(|bytes| {
            let open = move |handle: &crate::tree::Handle| {
                Ok(Constructors { data: handle.data()?.clone(), address: table.start, regions: regions.clone() })
            };
            Child::file("constructors", Ok(bytes)).opens(open)
        }));
        Ok(children)
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        Overlay::read(&mut details.cursor(&self.data.read(0, HEADER.into())?), self.data.len())?;
        for region in self.regions().into_iter().skip(1) {
            let field =
                details.add(region.section, format!("{:#X} to {:#X}", region.address, region.address + region.size));
            field.link = region.child.map(Link::to);
            region.offset.map(|offset| field.at(offset, region.size));
        }
        details.warnings.extend(self.overlay.warning());
        Ok(())
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        self.overlay.warning().into_iter().for_each(|warning| findings.warn(warning));
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        vec![Form::Elf]
    }

    fn export(&self, form: Form, _: &Options) -> Option<Result<Data>> {
        (form == Form::Elf).then(|| self.overlay.to_elf(&self.data).map(Data::from))
    }

    fn regions(&self) -> Vec<Region> {
        self.overlay.regions("")
    }
}

struct Constructors {
    data: Data,
    address: u32,
    regions: Vec<Region>,
}

impl Node for Constructors {
    fn kind(&self) -> &'static str {
        "constructors"
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        let row = |index: usize| {
            let routine = u64::from(u32::from_le_bytes(self.data.array(4 * index as u64)?));
            let slot = u64::from(self.address) + 4 * index as u64;
            Ok(row![index, Value::Hex(slot), Value::Hex(routine)].linking(2, code::link_to(&self.regions, routine)))
        };
        Ok(Table::new(
            &[Column("Index", 6), Column("Address", 11), Column("Routine", 11)],
            self.data.len() as usize / 4,
            row,
        )
        .each_row_is(4))
    }
}
