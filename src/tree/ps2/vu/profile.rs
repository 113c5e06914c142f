//! VU-BLOCKS profiles.

use super::{LISTING, pair_row};
use crate::bytes::{Data, Error, Result, Value, text};
use crate::formats::ps2::vu::MEMORY;
use crate::formats::ps2::vu::profile::{self, Block};
use crate::media::{Row, Table};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Node, Options};
use std::collections::HashSet;
use std::sync::Arc;

pub fn recognise_profile(file: &Candidate) -> Recognised {
    let start = String::from_utf8_lossy(file.head).to_ascii_uppercase();
    if !start.trim_start_matches('\u{FEFF}').trim_start().starts_with(profile::SIGNATURE) {
        return Ok(None);
    }
    let is_code = |name: &str| name.to_lowercase().ends_with(".code");
    let mut images = file.handle.companions();
    // Among several, none is more likely than the others to be the one that was profiled.
    let beside = file.handle.neighbours(is_code);
    images.extend(beside.iter().filter(|_| beside.len() == 1 && !file.handle.path().is_empty()).cloned());
    let code =
        images.into_iter().find(|(_, data)| MEMORY.contains(&data.len())).map(|(_, data)| data.loaded()).transpose()?;
    found(Profile { read: Arc::new(profile::read(&text::decode("utf-8", &file.data.all()?))?), code })
}

struct Profile {
    read: Arc<profile::Profile>,
    code: Option<Data>,
}

impl Node for Profile {
    fn kind(&self) -> &'static str {
        "vu-profile"
    }

    fn fault(&self) -> Option<Error> {
        self.read.blocks.iter().find_map(|block| block.as_ref().err().cloned())
    }

    fn has_children(&self) -> bool {
        true
    }

    fn home(&self) -> Option<String> {
        Some("blocks".into())
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        let (read, code) = (self.read.clone(), self.code.clone());
        let block = move |index: usize| {
            let (read, code) = (read.clone(), code.clone());
            Child::derived(index)
                .opens(move |_| Placed::new(read.blocks[index].as_ref().map_err(Clone::clone)?, code.as_ref()))
        };
        let count = self.read.blocks.len();
        Ok(vec![Child::group("blocks", move || Ok((0..count).map(&block).collect()))])
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let blocks = || self.read.blocks.iter().flatten();
        details.add("Version", self.read.version);
        details.add("Records", self.read.blocks.len());
        details.add("Distinct blocks", blocks().map(|block| (block.unit, &block.pairs)).collect::<HashSet<_>>().len());
        details.add(
            "Distinct pairs",
            blocks().flat_map(|block| block.pairs.iter().map(|pair| (block.unit, pair))).collect::<HashSet<_>>().len(),
        );
        if self.read.is_untidy {
            details.warn(
                "DQ8-Recompiled's reader refuses blank lines, CR LF and a header that is spaced or cased differently",
            );
        }
        Ok(())
    }
}

/// A block, and each address at which the user's code has it.
struct Placed {
    line: usize,
    unit: usize,
    pairs: Vec<u64>,
    addresses: Option<Vec<u32>>,
}

impl Placed {
    fn new(Block { line, unit, pairs }: &Block, code: Option<&Data>) -> Result<Self> {
        let wanted: Vec<_> = pairs.iter().flat_map(|pair| pair.to_le_bytes()).collect();
        let code = code.filter(|code| code.len() == MEMORY[*unit]).map(Data::all).transpose()?;
        let addresses = code.map(|code| {
            (0..code.len()).step_by(8).filter(|at| code[*at..].starts_with(&wanted)).map(|at| at as u32).collect()
        });
        Ok(Self { line: *line, unit: *unit, pairs: pairs.clone(), addresses })
    }

    fn address(&self) -> Option<u32> {
        self.addresses.as_ref()?.first().copied()
    }
}

impl Node for Placed {
    fn kind(&self) -> &'static str {
        "vu-block"
    }

    fn label(&self) -> Option<String> {
        let place = self.address().map(|address| format!(" at {address:#06x}")).unwrap_or_default();
        Some(format!("VU{}, {} pairs{place}", self.unit, self.pairs.len()))
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.into()
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.wants = self.addresses.is_none().then(|| {
            Error::needs(".code file", format!("a .code file of VU{} would show where this block lies", self.unit))
        });
        details.add("Line", self.line);
        details.add("Unit", self.unit);
        self.addresses.iter().flatten().for_each(|address| _ = details.add("Found at", Value::Hex((*address).into())));
        self.addresses
            .iter()
            .filter(|found| found.is_empty())
            .for_each(|_| details.warn("the .code file does not hold this block"));
        Ok(())
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        let (start, size) = (self.address().unwrap_or(0), self.address().map(|_| MEMORY[self.unit] as u32));
        Ok(Table::new(LISTING, self.pairs.len(), move |n| {
            Ok(Row { link: None, ..pair_row(start + 8 * n as u32, self.pairs[n], size, "") })
        }))
    }
}
