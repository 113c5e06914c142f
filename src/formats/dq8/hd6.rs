//! The HD6 index of a DAT archive (section 2).

use crate::bytes::{Cursor, Data, Error, ErrorKind, Result, limits};
use crate::formats::ps2::shift_jis;

/// The first bytes of an index.
pub const SIGNATURE: &[u8] = b"HD6\0";

/// Longer than any path that a file system takes.
const LONGEST_NAME: usize = 4096;

/// One file of the archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its row in the entry table.
    pub row: usize,
    /// Its name as stored, with backslashes.
    pub name: String,
    /// Where it starts in the DAT.
    pub offset: u64,
    /// Its length, with padding.
    pub size: u64,
}

/// A parsed index.
#[derive(Clone, Debug)]
pub struct Index {
    /// The number of rows, sentinels included.
    pub rows: usize,
    /// Where the entry table starts.
    pub table: usize,
    /// The files, in table order.
    pub members: Vec<Member>,
}

impl Index {
    /// Reads and checks a whole index.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        cursor.signature(SIGNATURE)?;
        let (pool_at, pool_len) = (cursor.hex32("Pool offset")? as usize, cursor.u32("Pool length")? as usize);
        let token_count = cursor.u32("Tokens")? as usize;
        let (names_at, names_len) =
            (cursor.skip(4).hex32("Name table offset")? as usize, cursor.u32("Name table length")? as usize);
        let (rows, table) = (cursor.skip(8).u32("Rows")?, cursor.hex32("Entry table offset")? as usize);
        let (stated, actual) = (cursor.skip(4).u32("File length")?, cursor.bytes().len());
        if stated as usize != actual {
            return Err(Error::damaged(0x30, format!("the index states a length of {stated} bytes, but has {actual}")));
        }
        if pool_at.checked_add(pool_len) != Some(names_at) {
            return Err(Error::damaged(
                0x14,
                format!("expected the name table at the end of the pool, found it at {names_at:#X}"),
            ));
        }
        let pool = cursor.seek(pool_at).block("Token pool", pool_len)?;
        let names = cursor.block("Name table", names_len)?;
        let entries = cursor.seek(table).block("Entry table", (rows as usize).saturating_mul(8))?.as_chunks::<8>().0;
        limits::ENTRIES.check(rows.into())?;

        let found = memchr::memchr_iter(0, pool).count();
        if found < token_count || pool.first() != Some(&0) {
            let message = format!("expected {token_count} tokens of which the first is empty, found {found}");
            return Err(Error::damaged(pool_at, message));
        }
        limits::IN_MEMORY.check(16 * token_count as u64)?;
        let tokens: Vec<_> = pool.split(|byte| *byte == 0).take(token_count).collect();

        let (mut members, mut name, mut work) = (Vec::with_capacity(entries.len()), Vec::new(), 0);
        for (row, entry) in entries.iter().enumerate() {
            let entry = u64::from_le_bytes(*entry);
            let (name_at, offset, size) =
                ((entry & 0x1_FFFF) as usize, (entry >> 17 & 0x1F_FFFF) * 1024, (entry >> 38) * 4);
            let record = names.get(name_at..).unwrap_or_default();
            let used = join_tokens(record, &tokens, &mut name)
                .map_err(|cause| Error::damaged(table + 8 * row, format!("the name of row {row} {cause}")))?;
            work = limits::IN_MEMORY.check((work + used + name.len()) as u64)?;
            if offset != 0 || size != 0 || !name.is_empty() {
                members.push(Member { row, name: shift_jis(&name), offset, size });
            }
        }
        Ok(Self { rows: entries.len(), table, members })
    }
}

/// Replaces `name` with the tokens that a record lists in LEB128, and gives the record's length.
fn join_tokens(record: &[u8], tokens: &[&[u8]], name: &mut Vec<u8>) -> Result<usize, String> {
    let (mut number, mut shift) = (0u64, 0);
    name.clear();
    for (used, byte) in record.iter().enumerate() {
        if (*byte, shift) == (0, 0) {
            return Ok(used);
        }
        number |= u64::from(byte & 0x7F) << shift;
        shift += 7;
        if *byte < 0x80 || shift == 35 {
            let token = usize::try_from(number).ok().and_then(|number| tokens.get(number)).filter(|_| *byte < 0x80);
            name.extend(*token.ok_or_else(|| format!("uses token {number}, but there are {}", tokens.len()))?);
            (number, shift) = (0, 0);
        }
        if name.len() > LONGEST_NAME {
            return Err(format!("is over {LONGEST_NAME} bytes long"));
        }
    }
    Err("lies outside the name table or runs off its end".to_owned())
}

impl Member {
    /// The name as a relative path with `/`, or why it is not safe to use (section 2.3).
    pub fn path(&self) -> Result<String> {
        let name = self.name.replace('\\', "/");
        let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let cause = if name.starts_with('/') || name.chars().nth(1) == Some(':') {
            "is an absolute path"
        } else if parts.is_empty() {
            "is empty"
        } else if parts.contains(&"..") {
            "leaves its folder"
        } else if name.contains(|c: char| c.is_ascii_control()) {
            "holds a control character"
        } else {
            return Ok(parts.join("/"));
        };
        Err(Error::new(ErrorKind::Damaged, format!("row {} is refused: its name {cause}", self.row)))
    }

    /// Its bytes.
    pub fn open(&self, dat: &Data) -> Result<Data> {
        dat.window(self.offset, self.size).map_err(|_| {
            let (row, end, size) = (self.row, self.offset + self.size, dat.len());
            Error::new(ErrorKind::Damaged, format!("row {row} ends at {end:#X}, past the end of the DAT at {size:#X}"))
        })
    }
}

/// Whether a member only holds a place in the archive.
pub fn is_dummy(member: &Data) -> Result<bool> {
    Ok(!member.is_empty() && member.read_up_to(0, 64)?.iter().all(|byte| *byte == 0xFD))
}
