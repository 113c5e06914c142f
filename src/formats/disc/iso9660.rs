//! The ISO 9660 file system (section 1.3).

use std::collections::HashSet;

use super::SECTOR;
use crate::bytes::{Cursor, Data, Error, Result, le32, limits};

/// Where the primary volume descriptor lies.
pub const DESCRIPTOR: u64 = 16 * SECTOR;

/// Whether an image has a primary volume descriptor.
pub fn is_iso(image: &Data) -> Result<bool> {
    Ok(*image.read_up_to(DESCRIPTOR, 6)? == *b"\x01CD001")
}

/// Where a file or directory lies in the image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Its first byte.
    pub offset: u64,
    /// Its number of bytes.
    pub size: u64,
}

impl Extent {
    fn of_record(record: &[u8]) -> Option<Self> {
        let sector = u64::from(le32(record, 2)?) + u64::from(record[1]);
        Some(Self { offset: sector * SECTOR, size: le32(record, 10)?.into() })
    }

    /// Its bytes. An empty file may state any sector.
    pub fn open(self, image: &Data) -> Result<Data> {
        image.window(if self.size == 0 { 0 } else { self.offset }, self.size).map_err(|_| {
            let (end, size) = (self.offset + self.size, image.len());
            Error::new(
                crate::ErrorKind::Damaged,
                format!("this ends at {end:#X}, but the image is cut off at {size:#X}"),
            )
        })
    }
}

/// The primary volume descriptor.
#[derive(Clone, Debug)]
pub struct Volume {
    /// The size that the image should have.
    pub size: u64,
    root: Extent,
}

/// What a directory record stands for.
#[derive(Clone, Debug)]
pub enum Content {
    /// A file.
    File(Extent),
    /// A directory with no entries, or one that cannot be read.
    Bare(Result<()>),
}

/// One file of the volume, or a directory with nothing to list.
#[derive(Clone, Debug)]
pub struct Member {
    /// The `/`-separated path of its directory.
    pub folder: String,
    /// Its name, without a version.
    pub name: String,
    /// What it is.
    pub content: Content,
}

impl Volume {
    /// Reads the descriptor, given a cursor over the start of the image.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.seek(DESCRIPTOR as usize).signature(b"\x01CD001")?;
        cursor.skip(2).text("System name", 32)?;
        cursor.text("Volume name", 32)?;
        let sectors = cursor.skip(8).u32("Sectors")?;
        let sector = cursor.skip(44).u16("Sector size")?;
        if u64::from(sector) != SECTOR {
            return Err(Error::damaged(DESCRIPTOR + 128, format!("expected sectors of 2048 bytes, found {sector}")));
        }
        let root = Extent::of_record(cursor.skip(26).block("Root directory record", 34)?);
        Ok(Self { size: u64::from(sectors) * SECTOR, root: root.unwrap_or(Extent { offset: 0, size: 0 }) })
    }

    /// Every file, in stored order. A directory that cannot be read is a member with its error.
    pub fn members(&self, image: &Data) -> Result<Vec<Member>> {
        let mut walk = Walk { image, members: Vec::new(), seen: HashSet::new(), bytes: 0 };
        walk.directory("", self.root, 0).map_err(|error| error.within("the root directory", 0))?;
        Ok(walk.members)
    }
}

struct Walk<'a> {
    image: &'a Data,
    members: Vec<Member>,
    seen: HashSet<u64>,
    bytes: u64,
}

impl Walk<'_> {
    fn directory(&mut self, folder: &str, extent: Extent, depth: u64) -> Result<()> {
        limits::NESTING.check(depth)?;
        if !self.seen.insert(extent.offset) {
            return Err(Error::damaged(extent.offset, "this directory is also listed elsewhere, or holds itself")
                .elsewhere("image"));
        }
        let data = extent.open(self.image)?;
        limits::IN_MEMORY.check(self.bytes + extent.size)?;
        self.bytes += extent.size;
        for (sector, start) in data.all()?.chunks(SECTOR as usize).zip((extent.offset..).step_by(SECTOR as usize)) {
            let mut at = 0;
            while let Some(&len @ 1..) = sector.get(at) {
                let record = sector.get(at..at + usize::from(len));
                let parsed = record.and_then(|record| {
                    let name = record.get(33..33 + usize::from(*record.get(32)?))?;
                    Some((Extent::of_record(record)?, record[25] & 2 != 0, name))
                });
                let Some((extent, is_directory, name)) = parsed else {
                    let error = Error::damaged(start + at as u64, "a directory record does not fit").elsewhere("image");
                    self.members.push(Member {
                        folder: folder.to_owned(),
                        name: "(damaged)".to_owned(),
                        content: Content::Bare(Err(error)),
                    });
                    break;
                };
                at += usize::from(len);
                if !matches!(name, [0] | [1]) {
                    self.record(folder, name, extent, is_directory.then_some(depth + 1))?;
                }
            }
        }
        Ok(())
    }

    fn record(&mut self, folder: &str, name: &[u8], extent: Extent, depth: Option<u64>) -> Result<()> {
        let before = limits::ENTRIES.check(self.members.len() as u64)?;
        self.bytes = limits::IN_MEMORY.check(self.bytes + folder.len() as u64)? as u64;
        let name = String::from_utf8_lossy(name.split(|byte| *byte == b';').next().unwrap_or(name));
        let name = name.strip_suffix('.').unwrap_or(&name).to_owned();
        let content = match depth {
            None => Content::File(extent),
            Some(depth) => match self.directory(format!("{folder}/{name}").trim_start_matches('/'), extent, depth) {
                Ok(()) if self.members.len() > before => return Ok(()),
                outcome => Content::Bare(outcome),
            },
        };
        self.members.push(Member { folder: folder.to_owned(), name, content });
        Ok(())
    }
}
