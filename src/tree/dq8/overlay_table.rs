//! An `overlays.toml`, and what it shares with a disc's own table of overlays.

use crate::bytes::{Data, Link, Result, Value};
use crate::formats::dq8::mwo3::Overlay;
use crate::formats::dq8::overlay_table::OverlayTable;
use crate::media::{Column, Region, Row, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Details, Findings, Form, Node, Options};

pub fn is_table(name: &str, data: &Data) -> bool {
    let mentions_arena = |head: &[u8]| String::from_utf8_lossy(head).to_lowercase().contains("arena_start");
    name.eq_ignore_ascii_case("overlays.toml")
        || data.len() < 1 << 16 && data.all().is_ok_and(|text| mentions_arena(&text))
}

pub fn recognise(file: &Candidate) -> Recognised {
    if !is_table(file.handle.name(), file.data) {
        return Ok(None);
    }
    let given =
        file.handle.companions().into_iter().filter_map(|(name, data)| Some((name, Overlay::open(&data).ok()?)));
    found(TableNode {
        table: OverlayTable::read(&file.data.all()?)?,
        given: OverlayTable::derive(String::new(), given.collect()),
    })
}

pub fn describe_arena(details: &mut Details, table: &OverlayTable) {
    if !table.modules.is_empty() {
        details.add("Overlays", table.modules.len());
        details.add("Overlay arena", format!("{:#X} to {:#X}", table.arena.start, table.arena.end));
    }
}

/// Checks a stored table against real overlays. With `all`, they are the whole set.
pub fn check(findings: &mut Findings, name: &str, table: &OverlayTable, real: &OverlayTable, all: bool) {
    let faults = [table.faults(), table.differences(real, all)].concat();
    if faults.is_empty() && !real.modules.is_empty() {
        findings.pass(format!("{name} agrees with the headers of {} overlays", real.modules.len()));
    }
    faults.into_iter().for_each(|fault| findings.fail(format!("{name}: {fault}")));
}

const COLUMNS: &[Column] = &[
    Column("Id", 3),
    Column("File", 16),
    Column("Name", 8),
    Column("Load", 9),
    Column("Text", 8),
    Column("Data", 8),
    Column("Bss", 8),
    Column("Constructors", 12),
];

fn module_row((file, overlay): &(String, Overlay)) -> Row {
    let [load, text, data, bss] =
        [overlay.load, overlay.sizes[0], overlay.sizes[1], overlay.sizes[2]].map(|number| Value::Hex(number.into()));
    row![overlay.id, &**file, overlay.short_name(), load, text, data, bss, overlay.constructors.len() / 4]
}

/// The table of overlays whose paths are nodes.
pub fn table(table: &OverlayTable) -> Table<'static> {
    Table::of(COLUMNS, table.modules.iter().map(|module| module_row(module).linking(1, Link::to(&module.0))).collect())
}

struct TableNode {
    table: OverlayTable,
    /// The overlays that were supplied as companions.
    given: OverlayTable,
}

impl Node for TableNode {
    fn kind(&self) -> &'static str {
        "overlay-table"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Version", &*self.table.version);
        describe_arena(details, &self.table);
        details.warnings.extend([self.table.faults(), self.table.differences(&self.given, false)].concat());
        Ok(())
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        check(findings, "the table", &self.table, &self.given, false);
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        Ok(Table::of(COLUMNS, self.table.modules.iter().map(module_row).collect()))
    }

    fn regions(&self) -> Vec<Region> {
        let regions = self.table.modules.iter().flat_map(|(file, overlay)| overlay.regions(file));
        regions.map(|region| Region { present: false, ..region }).collect()
    }
}
