use std::io::{self, BufReader, Read};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};
use std::sync::Arc;

use super::inflate::Inflated;
use crate::bytes::{Cached, Data, Error, ErrorKind, Result, limits};

/// The first bytes of a ZIP archive.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

struct Stored(Data);

impl rawzip::ReaderAt for Stored {
    fn read_at(&self, out: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.clipped(offset, out.len() as u64).reader().read(out)
    }
}

/// One file of an archive.
#[derive(Clone)]
pub struct Member {
    /// Its path as stored.
    pub name: String,
    /// Its size when unpacked.
    pub size: u64,
    archive: Arc<ZipArchive<Stored>>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    encrypted: bool,
    crc: u32,
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Damaged, format!("the ZIP archive is damaged or cut off: {error}"))
}

/// The files of an archive, from its central directory.
pub fn members(data: &Data) -> Result<Vec<Member>> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let located = ZipLocator::new().locate_in_reader(Stored(data.clone()), &mut buffer, data.len());
    let archive = Arc::new(located.map_err(|(_, error)| damaged(error))?);
    let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        limits::ENTRIES.check(members.len() as u64 + 1)?;
        if !entry.is_dir() {
            members.push(Member {
                name: String::from_utf8_lossy(entry.file_path().as_ref()).into_owned(),
                size: entry.uncompressed_size_hint(),
                archive: archive.clone(),
                place: entry.wayfinder(),
                method: entry.compression_method(),
                encrypted: entry.flags().is_encrypted(),
                crc: entry.crc32(),
            });
        }
    }
    Ok(members)
}

impl Member {
    /// The member's bytes. One that fits in memory is unpacked now, and checked against its CRC. A larger one is
    /// read in place; if it is deflated, its CRC is checked when its end is reached.
    pub fn open(&self) -> Result<Data> {
        let name = &self.name;
        if self.encrypted || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&self.method) {
            let cause = if self.encrypted { "a password".to_owned() } else { format!("the method {}", self.method) };
            return Err(Error::unsupported(format!("{name} is zipped with {cause}; unpack this first")));
        }
        let (start, end) = self.archive.get_entry(self.place).map_err(damaged)?.compressed_data_range();
        let stored = self.archive.get_ref().0.window(start, end.saturating_sub(start))?;
        if limits::IMAGE.check(self.size).map(|_| self.size > limits::IN_MEMORY.most)? {
            let inflated =
                || Cached::new(Inflated::new(stored.clone(), self.size, self.crc).into(), 64 << 10, 64).into();
            return Ok(if self.method == CompressionMethod::STORE { stored.clone() } else { inflated() });
        }
        let data = if self.method == CompressionMethod::STORE {
            stored
        } else {
            let mut bytes = vec![0; limits::IN_MEMORY.check(self.size)?];
            let input = BufReader::with_capacity(1 << 20, stored.reader());
            flate2::bufread::DeflateDecoder::new(input).read_exact(&mut bytes).map_err(damaged)?;
            bytes.into()
        };
        let data = data.loaded()?;
        let crc = crc32fast::hash(&data.all()?);
        if crc != self.crc {
            return Err(damaged(format_args!("{name} has the CRC {crc:08X}, but {:08X} is stated", self.crc)));
        }
        Ok(data)
    }
}
