//! CHD version 5, in the shapes that `chdman createdvd` and `createcd` give an ISO (section 1.4).

use std::io::BufReader;
use std::sync::{Arc, Mutex};

use chd::Chd;
use chd::map::{CompressionTypeV5, MapEntry};

use super::SECTOR;
use crate::bytes::{Cursor, Data, Error, ErrorKind, Origin, Reader, Recent, Result, Source, limits, lock};

/// The first bytes of a CHD.
pub const SIGNATURE: &[u8] = b"MComprHD";

/// The size of a CD frame with its subcode.
const CD_UNIT: u64 = 2448;

fn damaged(error: chd::Error) -> Error {
    Error::new(ErrorKind::Damaged, format!("the CHD is damaged or cut off: {error}"))
}

/// The image that a CHD holds.
pub fn open(file: Data) -> Result<Data> {
    // The library allocates whatever the header asks for, so the header is checked first.
    let head = file.read_up_to(0, 124)?;
    let mut cursor = Cursor::new(&head);
    let version = cursor.big_endian().seek(12).u32("Version")?;
    if version != 5 {
        return Err(Error::unsupported(format!(
            "this CHD has version {version}; convert it to version 5 with `chdman copy`"
        )));
    }
    let is_compressed = cursor.u32("First codec")? != 0;
    let (logical, map) = (cursor.seek(0x20).u64("Logical length")?, cursor.u64("Map position")?);
    let (hunk, unit) = (u64::from(cursor.seek(0x38).u32("Hunk bytes")?), u64::from(cursor.u32("Unit bytes")?));
    if cursor.seek(0x68).take("Parent's SHA-1", 20)?.iter().any(|byte| *byte != 0) {
        return Err(Error::unsupported(
            "this CHD holds only its differences from a parent; merge them with `chdman copy`",
        ));
    }
    if unit == 0 || !(SECTOR..=4 << 20).contains(&hunk) || hunk % unit != 0 {
        return Err(Error::damaged(0x38, format!("expected hunks of whole units, found {hunk} and {unit} bytes")));
    }
    limits::IMAGE.check(logical)?;
    let map_size = if is_compressed { 16 + u64::from(file.be32(map)?) } else { 4 * logical.div_ceil(hunk) };
    limits::IN_MEMORY.check(file.window(map, map_size).map_err(|error| error.within("the hunk map", 0))?.len())?;

    let mut chd = Chd::open(BufReader::with_capacity(4096, file.reader()), None).map_err(damaged)?;
    let size = if unit == CD_UNIT { cd_sectors(&mut chd)?.min(logical / unit) * SECTOR } else { logical };
    let (stride, hunks) = (if unit == CD_UNIT { unit } else { SECTOR }, Recent::new(8));
    Ok(Image { chd: Mutex::new(chd), file, size, hunk, stride, hunks }.into())
}

fn cd_sectors(chd: &mut Chd<BufReader<Reader>>) -> Result<u64> {
    for reference in chd.metadata_refs().take(8).collect::<Vec<_>>() {
        let text =
            String::from_utf8_lossy(&reference.and_then(|found| found.read(chd.inner())).map_err(damaged)?.value)
                .into_owned();
        let value = |key| text.split([' ', '\0']).find_map(|pair| pair.strip_prefix(key));
        match (value("TYPE:"), value("FRAMES:").and_then(|frames| frames.parse().ok())) {
            (Some("MODE1" | "MODE2_FORM1"), Some(frames)) => return Ok(frames),
            (Some(kind), _) => {
                return Err(Error::unsupported(format!("this CHD holds a CD track of type {kind}, not a DVD image")));
            }
            _ => {}
        }
    }
    Err(Error::damaged(0x30, "expected a track in the CHD's metadata, found none"))
}

struct Image {
    chd: Mutex<Chd<BufReader<Reader>>>,
    file: Data,
    size: u64,
    hunk: u64,
    /// The bytes from one sector to the next in the hunks.
    stride: u64,
    hunks: Recent<u64, Arc<Vec<u8>>>,
}

impl Image {
    fn logical(&self, offset: u64) -> u64 {
        offset / SECTOR * self.stride + offset % SECTOR
    }

    fn decode(&self, mut number: u64) -> Result<Arc<Vec<u8>>> {
        let chd = &mut *lock(&self.chd);
        // The library follows copies of other hunks by recursion, so a loop of them must not reach it.
        for _ in 0..64 {
            match chd.map().get_entry(number as usize) {
                Some(MapEntry::V5Compressed(entry))
                    if matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf)) =>
                {
                    number = entry.block_offset();
                }
                _ => {
                    let mut bytes = chd.get_hunksized_buffer();
                    let read =
                        chd.hunk(number as u32).and_then(|mut hunk| hunk.read_hunk_in(&mut Vec::new(), &mut bytes));
                    return read
                        .map(|_| Arc::new(bytes))
                        .map_err(|error| damaged(error).elsewhere(format_args!("hunk {number}")));
                }
            }
        }
        Err(damaged(chd::Error::InvalidData))
    }
}

impl Source for Image {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> Result<()> {
        while !out.is_empty() {
            let (number, start) = (self.logical(offset) / self.hunk, self.logical(offset) % self.hunk);
            let hunk = self.hunks.get_or_make(number, || self.decode(number))?;
            let len = (SECTOR - offset % SECTOR).min(self.hunk - start).min(out.len() as u64);
            let (now, later) = out.split_at_mut(len as usize);
            now.copy_from_slice(&hunk[start as usize..][..now.len()]);
            (offset, out) = (offset + len, later);
        }
        Ok(())
    }

    fn origin(&self, offset: u64) -> Option<Origin> {
        let stored = match lock(&self.chd).map().get_entry((self.logical(offset) / self.hunk) as usize)? {
            MapEntry::V5Compressed(entry) if entry.block_size() > 0 => entry.block_offset(),
            _ => return None,
        };
        self.file.origin(stored).map(Origin::wrapped)
    }
}
