//! DQ8-Recompiled's traces of the calls to its rasteriser. Each record is turned into the registers that it stands for.

use super::machine::{Draw, Machine};
use super::memory::{self, Buffer};
use super::number;
use super::registers::{self, BITBLTBUF, TEX0, TEXA, TEXCLUT, TRXDIR, TRXPOS, TRXREG};
use super::replay::{Emit, Event, Framing, Replay, Window};
use crate::bytes::{Cursor, Error, Result};

pub const SIGNATURE: &[u8] = b"RTSG";
pub const MEMORY: u64 = 28;
pub const KNOWN_SIZES: [u32; 4] = [312, 36, 120, 112];
const NAMES: [&str; 12] = [
    "submit",
    "transfer",
    "upload",
    "flush",
    "texture flush",
    "sync",
    "present",
    "clear",
    "write",
    "read",
    "consume",
    "reset",
];

/// Reads the header, and gives the sizes of the four structures and the position before the first record.
pub fn start(cursor: &mut Cursor) -> Result<([u32; 4], Replay)> {
    cursor.signature(SIGNATURE)?;
    let version = cursor.u32("Version")?;
    if version != 1 {
        return Err(Error::unsupported(format!("this trace has version {version}; only version 1 is known")));
    }
    let mut size = |name| cursor.u32(name);
    let sizes = [size("Primitive size")?, size("Transfer size")?, size("Presentation size")?, size("Context size")?];
    match size("Memory size")? as usize {
        memory::SIZE => Ok((sizes, Replay::new(Framing::Trace(sizes), MEMORY + memory::SIZE as u64))),
        other => Err(Error::damaged(24, format!("expected {} bytes of video memory, found {other}", memory::SIZE))),
    }
}

/// Packs members, each an offset, a size and the bit that it goes to, into a register.
fn pack(body: &[u8], members: &[(usize, usize, u32)]) -> u64 {
    members.iter().fold(0, |value, (at, len, low)| value | number(body, *at, *len) << low)
}

fn draw(body: &[u8], machine: &mut Machine) -> Draw {
    let tex0 = (body[242] != 0).then(|| {
        pack(&body[128..], &[(24, 2, 0), (28, 1, 14), (29, 1, 20), (30, 1, 26), (31, 1, 30), (32, 1, 34), (33, 1, 35)])
            | pack(&body[128..], &[(36, 2, 37), (40, 1, 51), (41, 1, 55), (42, 1, 56), (43, 1, 61)])
    });
    machine.registers[TEXA] = pack(body, &[(249, 1, 0), (250, 1, 15), (251, 1, 32)]);
    machine.registers[TEXCLUT] = pack(body, &[(252, 1, 0), (253, 1, 6), (254, 2, 12)]);
    // A trace has no writes to TEX0. One is assumed when its value changes, and after every change to memory.
    if let Some(tex0) = tex0.filter(|tex0| *tex0 != machine.registers[TEX0]) {
        machine.write(TEX0, tex0);
    }
    Draw {
        primitive: usize::from(body[240] & 7),
        frame: pack(body, &[(128, 2, 0), (132, 1, 16), (136, 1, 24), (140, 4, 32)]),
        tex0,
    }
}

fn transfer(body: &[u8]) -> [(usize, u64); 4] {
    [
        (BITBLTBUF, pack(body, &[(0, 2, 0), (4, 1, 16), (5, 1, 24), (8, 2, 32), (12, 1, 48), (13, 1, 56)])),
        (TRXPOS, pack(body, &[(16, 8, 0), (24, 1, 59)])),
        (TRXREG, pack(body, &[(26, 2, 0), (28, 2, 32)])),
        (TRXDIR, number(body, 32, 4)),
    ]
}

/// A vertex structure as text.
pub fn vertex(bytes: &[u8; 40]) -> String {
    let float = |at| crate::bytes::Value::Float(f32::from_bits(number(bytes, at, 4) as u32));
    let (z, [r, g, b, a]) = (f64::from_bits(number(bytes, 8, 8)), [16, 17, 18, 19].map(|at| bytes[at]));
    let ([x, y, q, s, t], [u, v]) = ([0, 4, 20, 24, 28].map(float), [32, 34].map(|at| number(bytes, at, 2)));
    format!("[xyz {x} {y} {z} rgba {r} {g} {b} {a} qst {q} {s} {t} uv {u} {v} fog {}]", bytes[36])
}

pub(super) fn step(replay: &mut Replay, sizes: [u32; 4], file: &mut Window, emit: &mut Emit) -> Result<bool> {
    let (at, machine) = (replay.offset, &mut replay.machine);
    let head = file.get(at, 8)?;
    let (kind, len) = (number(head, 0, 4) as usize, number(head, 4, 4));
    let name = NAMES.get(kind).filter(|_| len <= 16 << 20).ok_or_else(|| {
        Error::damaged(at, format!("no record has kind {kind} and {len} bytes; all before it is kept"))
    })?;
    // The length of a clear leaves out its colour.
    let body = &file.get(at, 8 + len + if kind == 7 { 4 } else { 0 })?[8..];
    let known = |n: usize| sizes[n] == KNOWN_SIZES[n] && len == u64::from(sizes[n]);
    let word = |n: usize| number(body, 4 * n, 4) as u32;
    let spell = || match kind {
        1 if known(1) => transfer(body).map(|(address, value)| registers::describe(address, value).1).join(" "),
        5 if len == 1 => ["finish", "read back", "presentation", "debug read", "reset"]
            .get(word(0) as usize)
            .map_or("unknown", |why| why)
            .into(),
        6 if known(2) => {
            let names = ["PMODE", "SMODE2", "DISPFB1", "DISPLAY1", "DISPFB2", "DISPLAY2", "BGCOLOR", "vsync"]
                .iter()
                .enumerate();
            names.map(|(n, name)| format!("{name}={:#X} ", number(body, 8 * n, 8))).collect()
        }
        7 if known(3) => format!("FBP={} FBW={} PSM={} RGBA={:#010X}", word(0), word(1), body[8], word(28)),
        8 | 9 => ["PSM", "base", "width", "x", "y", "value"]
            .iter()
            .take(body.len() / 4)
            .enumerate()
            .map(|(n, name)| format!("{name}={} ", word(n)))
            .collect(),
        10 => format!("{} bytes asked for", word(0)),
        _ => format!("{len} bytes"),
    };
    match kind {
        1 if known(1) => transfer(body).into_iter().for_each(|(address, value)| _ = machine.write(address, value)),
        2 => machine.upload(body),
        8 if len == 24 => {
            if let (Some(memory), Ok(buffer)) = (&mut machine.memory, Buffer::new(word(1), word(2) % 64, word(0))) {
                memory.write(buffer, word(3) % 2048, word(4) % 2048, word(5));
            }
        }
        _ => {}
    }
    if kind == 0 && known(0) {
        let draw = draw(body, machine);
        emit(at, Event::Draw(draw, &body.as_chunks().0[..usize::from(body[120].min(3))]), machine);
    } else {
        machine.registers[TEX0] = u64::MAX;
        emit(at, Event::Packet(name, &spell), machine);
    }
    replay.offset += 8 + body.len() as u64;
    Ok(kind == 6)
}
