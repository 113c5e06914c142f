//! Packs and IM3 banks: the two containers inside an archive (sections 3 and 4.1).

use crate::bytes::{Cursor, Data, Error, Result, le32, limits};
use crate::formats::ps2::shift_jis;

const HEADER: u64 = 80;
const ENDINGS: [&str; 10] = [".pak", ".pac", ".chr", ".mpk", ".pcp", ".ipk", ".sky", ".nav", ".snd", ".tm2pak"];

/// The first bytes of a bank.
pub const BANK_SIGNATURE: &[u8] = b"IM3\0";

/// One member of a pack or a bank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name as stored.
    pub name: String,
    /// Where its header or record lies.
    pub record: u64,
    /// Where its bytes start.
    pub offset: u64,
    /// How many there are.
    pub size: u64,
    /// In a bank: whether 8-bit pixels are swizzled.
    pub swizzled: bool,
}

/// A pack header's distance to the data, length and distance to the next, unless it ends the chain.
fn link(header: &[u8]) -> Option<[u64; 3]> {
    let [data, length, next] =
        [0x40, 0x44, 0x48].map(|at| le32(header, at).filter(|word| *word < 1 << 31).map(u64::from));
    (header.len() as u64 >= HEADER && header[0] != 0 && next? > 0).then_some([
        data.unwrap_or(u64::from(u32::MAX)),
        length?,
        next?,
    ])
}

/// Whether a file of `size` bytes that starts with `head` is a pack. An empty pack is known only by its `ending`.
pub fn is_pack(head: &[u8], size: u64, ending: &str) -> bool {
    match link(head) {
        Some([data, length, next]) => {
            head[0] >= 0x20 && head[..64].contains(&0) && data == HEADER && HEADER + length <= size.min(next)
        }
        None => {
            ENDINGS.contains(&ending)
                && head.len() as u64 >= HEADER
                && (head[0] == 0 || le32(head, 0x44) == Some(u32::MAX))
        }
    }
}

/// A pack's members, and why the chain broke off if it did.
pub fn pack_members(pack: &Data) -> Result<(Vec<Member>, Option<Error>)> {
    let (mut members, mut record) = (Vec::new(), 0);
    loop {
        let header = pack.read_up_to(record, HEADER)?;
        let Some([data, size, next]) = link(&header) else { return Ok((members, None)) };
        let member = Member { name: shift_jis(&header[..64]), record, offset: record + data, size, swizzled: false };
        // Members that overlap could make a small pack hold any amount.
        if member.offset + size > pack.len() || next < data + size || data < HEADER {
            return Ok((
                members,
                Some(Error::damaged(
                    record,
                    format!("the member \"{}\" does not fit, so it and any after it are left out", member.name),
                )),
            ));
        }
        limits::ENTRIES.check(members.len() as u64 + 1)?;
        members.push(member);
        record += next;
    }
}

/// Reads a bank's header, and gives the number of its members.
pub fn read_bank_header(cursor: &mut Cursor) -> Result<u64> {
    cursor.signature(BANK_SIGNATURE)?;
    cursor.u32("Header length")?;
    cursor.u32("Members").map(u64::from)
}

/// A bank's members.
pub fn bank_members(bank: &Data) -> Result<Vec<Member>> {
    let count = read_bank_header(&mut Cursor::new(&bank.read_up_to(0, 16)?))?;
    let records = bank.read(16, 64 * count).map_err(|error| error.within("the bank's records", 0))?;
    limits::ENTRIES.check(count)?;
    let member = |(stored, record): (&[u8; 64], u64)| {
        let [offset, swizzle, size] = [0x24, 0x28, 0x34].map(|at| u64::from(le32(stored, at).unwrap_or(0)));
        Member { name: shift_jis(&stored[..32]), record, offset, size, swizzled: swizzle != 0 }
    };
    Ok(records.as_chunks().0.iter().zip((16..).step_by(64)).map(member).collect())
}
