use std::collections::BTreeMap;
use std::sync::Arc;

use super::{background, board, files, self_check, strings};
use crate::bytes::{Cursor, Data, Error, Link, Result, Value};
use crate::formats::mario_party::names::{self, Named};
use crate::formats::mario_party::{Game, Rom, Section, published};
use crate::formats::n64::{self, ByteOrder, Header};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Findings, Node};

pub fn recognise(file: &Candidate) -> Recognised {
    let Some(order) = ByteOrder::detect(file.head) else { return Ok(None) };
    let image = order.image(file.data.clone());
    let mut head = file.head.to_vec();
    order.convert(&mut head);
    let header = Header::read(&mut Cursor::new(&head)).map_err(|error| error.within("the ROM is cut off", 0))?;
    match Rom::new(image.clone(), header.clone()) {
        Some(rom) => found(RomNode { rom: Arc::new(rom), order }),
        None => found(OtherGame { image, header, order }),
    }
}

fn describe_header(details: &mut Details, image: &Data, order: ByteOrder) -> Result<()> {
    details.add("Byte order", order.to_string());
    Header::read(&mut details.cursor(&image.read(0, Header::SIZE)?)).map(drop)
}

/// The known names of one kind. They belong to the USA release, so another must have as many entries to get them.
pub fn labels(rom: &Rom, named: Named, count: u32) -> BTreeMap<usize, &'static str> {
    let totals = published::totals(rom.game);
    let usa_count = if matches!(named, Named::Background) { totals.backgrounds } else { totals.directories };
    if rom.is_usa() || count as usize >= usa_count { names::names(rom.game, named) } else { BTreeMap::new() }
}

struct RomNode {
    rom: Arc<Rom>,
    order: ByteOrder,
}

impl RomNode {
    fn dump(&self) -> Result<&'static str> {
        Ok(if self.rom.is_unmodified()? {
            "known unmodified dump"
        } else {
            "not a known dump: edited, or dumped badly"
        })
    }
}

impl Node for RomNode {
    fn kind(&self) -> &'static str {
        "rom"
    }

    fn bytes(&self) -> Option<Data> {
        Some(self.rom.image.clone())
    }

    fn label(&self) -> Option<String> {
        Some(format!("{} ({})", self.rom.game, self.rom.release.map_or("unknown region", |release| release.region)))
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        let section = |name, list: fn(&Arc<Rom>) -> Result<Vec<Child>>| {
            let rom = self.rom.clone();
            Child::group(name, move || list(&rom))
        };
        Ok(vec![
            section("backgrounds", background::list),
            section("boards", board::list),
            section("files", files::list),
            section("strings", strings::list),
        ])
    }

    fn home(&self) -> Option<String> {
        Some("backgrounds".to_owned())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let rom = &self.rom;
        details.add("Game", rom.game.to_string());
        details.add("Region", rom.release.map_or("unknown", |release| release.region));
        details.status(self.dump()?);
        describe_header(details, &rom.image, self.order)?;
        let valid = n64::checksum(&rom.image).is_ok_and(|sum| sum == rom.header.checksum);
        details.add("Checksum", if valid { "valid" } else { "not valid" }).at(0x10, 8);
        details.add("Boot code", "4032 bytes").at(Header::SIZE, 0xFC0);
        let animations = (rom.game == Game::Two).then(|| ("Animation filesystem", rom.animations(), "backgrounds"));
        let sections = [("Main filesystem", rom.main(), "files"), ("HVQ filesystem", rom.backgrounds(), "backgrounds")];
        for (name, section, path) in sections.into_iter().chain(animations) {
            match section {
                Ok(Section { offset, count }) => drop(
                    details.add(name, Value::Hex(offset)).at(offset, 4 + 4 * u64::from(count)).links(Link::to(path)),
                ),
                Err(error) => details.warn(error.message.clone()),
            }
        }
        Ok(())
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        let rom = &self.rom;
        findings.pass(format!("{}, {}, {}", self.label().unwrap_or_default(), self.order, self.dump()?));
        let sum = n64::checksum(&rom.image).map_err(|error| error.within("the ROM is cut off", 0))?;
        let [stored, computed] = [rom.header.checksum, sum].map(|[a, b]| format!("{a:08X} {b:08X}"));
        if stored == computed {
            findings.pass(format!("the checksum {stored} is valid"));
        } else if n64::has_common_boot_code(&rom.image)? {
            findings.faults.push(Error::damaged(0x10, format!("expected the checksum {computed}, found {stored}")));
        } else {
            findings.warn("the boot code is not the usual one, so the checksum was not checked");
        }
        if rom.game == Game::Two
            && let Err(error) = rom.animations()
        {
            findings.warn(error.message.clone());
        }
        if rom.is_usa() && rom.is_unmodified()? {
            self_check::run(rom, published::totals(rom.game), &published::tile_hashes(rom.game), findings)?;
        }
        Ok(())
    }
}

/// A Nintendo 64 ROM that is not Mario Party.
struct OtherGame {
    image: Data,
    header: Header,
    order: ByteOrder,
}

impl OtherGame {
    fn refusal(&self) -> Error {
        let (title, code) = (&self.header.title, self.header.code.escape_ascii());
        Error::unsupported(format!(
            "this is a Nintendo 64 ROM of another game (\"{title}\", {code}); romlens reads Mario Party 1, 2 and 3, so it can show only the header and the bytes"
        ))
    }
}

impl Node for OtherGame {
    fn kind(&self) -> &'static str {
        "n64-rom"
    }

    fn bytes(&self) -> Option<Data> {
        Some(self.image.clone())
    }

    fn fault(&self) -> Option<Error> {
        Some(self.refusal())
    }

    fn children(&self) -> Result<Vec<Child>> {
        Err(self.refusal())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        describe_header(details, &self.image, self.order)
    }
}
