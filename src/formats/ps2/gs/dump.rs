//! PCSX2's GS dumps: the header, the frozen state and the packets.

use super::gif::Path;
use super::registers::{self, PRIVILEGED};
use super::replay::{Emit, Event, Framing, Replay, Window};
use super::{memory, number};
use crate::bytes::{Cursor, Data, Error, Result};

pub const PRIVILEGED_SIZE: u64 = 8192;
/// Each state version, its size, and where video memory lies in it.
const VERSIONS: [(u32, u64, u64); 5] =
    [(5, 4_194_756, 388), (6, 4_194_776, 388), (7, 4_194_752, 364), (8, 4_194_752, 364), (9, 4_194_813, 425)];

pub fn is_dump(head: &[u8]) -> bool {
    let [first, second, third] = [0, 4, 8].map(|at| number(head, at, 4));
    let is_new = first == 0xFFFF_FFFF && (20..1 << 26).contains(&second) && third < 1 << 16;
    is_new || VERSIONS.iter().any(|(version, size, _)| (*size, u64::from(*version)) == (second, third))
}

#[derive(Clone, Default)]
pub struct Header {
    pub version: u32,
    pub state: u64,
    pub state_size: u64,
    /// An offset and a size.
    pub serial: (u64, u64),
    /// A width, a height and an offset.
    pub screenshot: Option<(u32, u32, u64)>,
}

impl Header {
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        if number(cursor.bytes(), 0, 4) != 0xFFFF_FFFF {
            cursor.u32("Game CRC")?;
            let state_size = cursor.u32("State size")?.into();
            return Ok(Self { state_size, version: cursor.u32("State version")?, state: 8, ..Self::default() });
        }
        let size = u64::from(cursor.skip(4).u32("Header size")?);
        let (version, state_size) = (cursor.u32("State version")?, cursor.u32("State size")?.into());
        let serial: (u64, u64) = (cursor.u32("Serial offset")?.into(), cursor.u32("Serial size")?.into());
        if serial.0 + serial.1 > size {
            return Err(Error::damaged(16, "the serial lies outside the header"));
        }
        cursor.u32("Game CRC")?;
        let mut screenshot = None;
        if size >= 36 && serial.0 >= 36 {
            let (width, height) = (cursor.u32("Screenshot width")?, cursor.u32("Screenshot height")?);
            let (offset, len) =
                (u64::from(cursor.u32("Screenshot offset")?), u64::from(cursor.u32("Screenshot size")?));
            let fits = (1..=len / 4).contains(&(u64::from(width) * u64::from(height))) && offset + len <= size;
            screenshot = fits.then_some((width, height, 8 + offset));
        }
        Ok(Self { version, state: 8 + size, state_size, serial: (8 + serial.0, serial.1), screenshot })
    }

    pub fn privileged(&self) -> u64 {
        self.state + self.state_size
    }

    /// Where video memory lies in the file, if the state is understood.
    pub fn memory(&self) -> Option<u64> {
        VERSIONS.iter().find(|row| (row.0, row.1) == (self.version, self.state_size)).map(|row| self.state + row.2)
    }

    /// The address, the offset in the file and the value of each frozen register.
    pub fn frozen(&self, data: &Data) -> Result<Vec<(usize, u64, u64)>> {
        const GLOBAL: [usize; 16] =
            [0, 0x1B, 0x1A, 0x1C, 0x22, 0x3B, 0x3D, 0x44, 0x45, 0x46, 0x49, 0x50, 0x53, 0x51, 0x52, 0x52];
        const CONTEXT: [usize; 13] = [0x18, 0x06, 0x14, 0x16, 0x08, 0x34, 0x36, 0x40, 0x42, 0x47, 0x4A, 0x4C, 0x4E];
        if self.memory().is_none() {
            return Ok(Vec::new());
        }
        let state = data.read(self.state, 364)?;
        let order = GLOBAL.into_iter().chain(CONTEXT).chain(CONTEXT.map(|address| address + 1)).chain([1, 2]);
        let stored =
            order.filter(|address| self.version < 7 || ![0x1B, 0x16, 0x17].contains(address)).zip((4..).step_by(8));
        let mut all: Vec<_> =
            stored.map(|(address, at)| (address, self.state + at as u64, number(&state, at, 8))).collect();
        all.dedup_by_key(|register| register.0);
        Ok(all)
    }

    /// The position before the first packet.
    pub fn start(&self, data: &Data) -> Result<Replay> {
        let mut replay = Replay::new(Framing::Dump, self.privileged() + PRIVILEGED_SIZE);
        if replay.offset > data.len() {
            return Err(Error::damaged(data.len(), "the file ends before the packets begin"));
        }
        let Some(memory) = self.memory() else { return Ok(replay) };
        self.frozen(data)?.into_iter().for_each(|(address, _, value)| replay.machine.registers[address] = value);
        if self.version >= 7 {
            let position = data.read(self.state + 356, 8)?;
            replay.machine.resume_upload([0, 4].map(|at| number(&position, at, 4) as u32));
        }
        for (path, n) in replay.paths.iter_mut().zip(0..if self.version == 5 { 3 } else { 4 }) {
            let at = memory + memory::SIZE as u64 + 20 * n;
            *path = Path::new(u128::from_le_bytes(data.array(at)?), u32::from_le_bytes(data.array(at + 16)?));
        }
        Ok(replay)
    }
}

/// Each privileged register's offset, name, value and fields.
pub fn privileged(block: &[u8]) -> impl Iterator<Item = (u64, &'static str, u64, String)> {
    PRIVILEGED.iter().map(|(at, name, fields)| {
        (*at as u64, *name, number(block, *at, 8), registers::spell(fields, number(block, *at, 8)))
    })
}

pub(super) fn step(replay: &mut Replay, file: &mut Window, emit: &mut Emit) -> Result<bool> {
    let Replay { offset, machine, paths, transfer: (path, left), .. } = replay;
    if *left > 0 {
        let len = (*left).min(1 << 16);
        paths[*path].feed(file.get(*offset, len)?.as_chunks().0, *offset, machine, emit);
        (*offset, *left) = (*offset + len, *left - len);
        // On the first path, a packet's unfinished data is abandoned.
        if (*path, *left) == (0, 0) {
            paths[0] = Path::default();
        }
        return Ok(false);
    }
    let kind = file.get(*offset, 1)?[0];
    let unknown = || Error::damaged(*offset, format!("{kind} is not a kind of packet; all before it is kept"));
    let &(name, len) = [("transfer", 6), ("vsync", 2), ("read FIFO", 5), ("registers", 1 + PRIVILEGED_SIZE)]
        .get(usize::from(kind))
        .ok_or_else(unknown)?;
    if kind == 0 {
        let head = file.get(*offset, len)?;
        let (through, size) = (usize::from(head[1]), number(head, 2, 4));
        if through > 3 {
            return Err(Error::damaged(*offset, format!("{through} is not a path; all before this packet is kept")));
        }
        file.expect(*offset, len + size)?;
        (*path, *left) = (through, size);
    }
    let body = &file.get(*offset, len)?[1..];
    let spell = || match kind {
        0 => format!("path {path}, {left} bytes"),
        1 => format!("field {}", body[0]),
        2 => format!("{} quadwords", number(body, 0, 4)),
        _ => privileged(body)
            .filter(|register| register.2 != 0)
            .map(|(_, name, value, _)| format!("{name}={value:#X} "))
            .collect(),
    };
    emit(*offset, Event::Packet(name, &spell), machine);
    *offset += len;
    Ok(kind == 1)
}
