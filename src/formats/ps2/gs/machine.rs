//! What register writes do: they queue vertices, load palettes, and move pixels.

use super::bits;
use super::memory::{Buffer, Memory, colour};
use super::registers::*;
use crate::bytes::Result;

/// A primitive that is complete.
#[derive(Clone, Copy)]
pub struct Draw {
    /// An index into [`PRIMITIVES`].
    pub primitive: usize,
    pub frame: u64,
    pub tex0: Option<u64>,
}

#[derive(Clone)]
struct Upload {
    to: Buffer,
    corner: [u32; 2],
    size: [u32; 2],
    /// The next pixel, from the corner.
    at: [u32; 2],
    /// The start of a pixel that straddles two packets, and its number of bits.
    held: (u64, u32),
}

#[derive(Clone)]
pub struct Machine {
    pub registers: [u64; 128],
    /// Without it, transfers are passed over and the machine is cheap to copy.
    pub memory: Option<Memory>,
    vertices: u32,
    upload: Option<Upload>,
    /// The on-chip palette, which no capture saves: an entry is unknown until it is loaded.
    palette: Vec<Option<u32>>,
    remembered: [Option<u32>; 2],
}

/// The buffer and the size that a TEX0 value names.
pub fn texture_layout(tex0: u64) -> Result<(Buffer, [u32; 2])> {
    let buffer = Buffer::new(bits(tex0, 0, 14), bits(tex0, 14, 6), bits(tex0, 20, 6))?;
    Ok((buffer, [26, 30].map(|low| 1 << bits(tex0, low, 4).min(10))))
}

/// Where in the on-chip palette an indexed texture's entries are.
fn palette_slots(tex0: u64) -> Option<impl ExactSizeIterator<Item = usize>> {
    let size = texture_layout(tex0).ok().map(|(buffer, _)| buffer.pixel_bits()).filter(|size| *size <= 8)?;
    let room = if bits(tex0, 51, 4) == 0 { 256 } else { 512 };
    Some((0..1 << size).map(move |index| (16 * bits(tex0, 56, 5) as usize + index) % room))
}

impl Machine {
    pub fn new() -> Self {
        let mut registers = [0; 128];
        registers[PRMODECONT] = 1;
        Self { registers, memory: None, vertices: 0, upload: None, palette: Vec::new(), remembered: [None; 2] }
    }

    pub fn write(&mut self, address: usize, value: u64) -> Option<Draw> {
        self.registers[address] = value;
        match address {
            PRIM => self.vertices = 0,
            0x04 | 0x05 | 0x0C | 0x0D => return self.vertex().filter(|_| address < 0x0C),
            0x06 | 0x07 => self.load_palette(value),
            0x16 | 0x17 => {
                let replaced = 0x3F << 20 | u64::MAX << 37;
                self.write(address - 0x10, self.registers[address - 0x10] & !replaced | value & replaced);
            }
            TRXDIR => self.begin_transfer(),
            0x54 => self.upload(&value.to_le_bytes()),
            _ => {}
        }
        None
    }

    fn vertex(&mut self) -> Option<Draw> {
        let primitive = bits(self.registers[PRIM], 0, 3) as usize;
        let (needed, kept) = *[(1, 0), (2, 0), (2, 1), (3, 0), (3, 2), (3, 2), (2, 0)].get(primitive)?;
        self.vertices += 1;
        (self.vertices >= needed).then(|| {
            self.vertices = kept;
            let mode = self.registers[if self.registers[PRMODECONT] & 1 == 1 { PRIM } else { PRMODE }];
            let context = bits(mode, 9, 1) as usize;
            let tex0 = (bits(mode, 4, 1) == 1).then(|| self.registers[TEX0 + context]);
            Draw { primitive, frame: self.registers[FRAME + context], tex0 }
        })
    }

    fn load_palette(&mut self, tex0: u64) {
        let (Some(memory), Some(slots)) = (&self.memory, palette_slots(tex0)) else { return };
        let (base, control) = (Some(bits(tex0, 37, 14)), bits(tex0, 61, 3) as usize);
        match control {
            1 => {}
            2..=5 if control < 4 || self.remembered[control % 2] != base => self.remembered[control % 2] = base,
            _ => return,
        }
        self.palette.resize(512, None);
        let entries = memory.palette(tex0, self.registers[TEXCLUT], slots.len() as u32).unwrap_or_default();
        slots.zip(entries).for_each(|(slot, entry)| self.palette[slot] = Some(entry));
    }

    /// The colours of an indexed texture's palette. Entries that were never seen to load are read from memory.
    pub fn palette(&self, memory: &Memory, tex0: u64) -> Result<Vec<[u8; 4]>> {
        let Some(slots) = palette_slots(tex0) else { return Ok(Vec::new()) };
        let stored = memory.palette(tex0, self.registers[TEXCLUT], slots.len() as u32)?;
        let size = Buffer::new(0, 0, bits(tex0, 51, 4))?.pixel_bits();
        let entry = |(slot, stored)| self.palette.get(slot).copied().flatten().unwrap_or(stored);
        Ok(slots.zip(stored).map(|pair: (usize, u32)| colour(entry(pair), size, self.registers[TEXA])).collect())
    }

    fn begin_transfer(&mut self) {
        let [buffers, corners, size, direction] = [BITBLTBUF, TRXPOS, TRXREG, TRXDIR].map(|at| self.registers[at]);
        let buffer = |low| Buffer::new(bits(buffers, low, 14), bits(buffers, low + 16, 6), bits(buffers, low + 24, 6));
        let corner = |low| [bits(corners, low, 11), bits(corners, low + 16, 11)];
        let size @ [width, height] = [bits(size, 0, 12), bits(size, 32, 12)];
        self.upload = None;
        match (direction & 3, buffer(0), buffer(32), &mut self.memory) {
            (0, _, Ok(to), _) if width > 0 => {
                self.upload = Some(Upload { to, corner: corner(32), size, at: [0; 2], held: (0, 0) })
            }
            (2, Ok(from), Ok(to), Some(memory)) if memory.writes <= memory.most_writes => {
                let ordered = |count: u32, flag| {
                    (0..count).map(move |n| if bits(corners, flag, 1) == 1 { count - 1 - n } else { n })
                };
                let ([from_x, from_y], [to_x, to_y]) = (corner(0), corner(32));
                for (x, y) in ordered(height, 59).flat_map(|y| ordered(width, 60).map(move |x| (x, y))) {
                    let value = memory.read(from, (from_x + x) % 2048, (from_y + y) % 2048);
                    memory.write(to, (to_x + x) % 2048, (to_y + y) % 2048, value);
                }
            }
            _ => {}
        }
    }

    /// Goes on with the upload that the registers describe, which had reached a pixel when the state was frozen.
    pub fn resume_upload(&mut self, [x, y]: [u32; 2]) {
        self.begin_transfer();
        self.upload = self.upload.take().and_then(|upload| {
            let at = [x.checked_sub(upload.corner[0])?, y.checked_sub(upload.corner[1])?];
            (at[0] < upload.size[0]).then_some(Upload { at, ..upload })
        });
    }

    pub fn upload(&mut self, bytes: &[u8]) {
        let (Some(Upload { to, corner, size, at, held }), Some(memory)) = (&mut self.upload, &mut self.memory) else {
            return;
        };
        let pixel = to.pixel_bits();
        for byte in bytes {
            *held = (held.0 | u64::from(*byte) << held.1, held.1 + 8);
            while held.1 >= pixel {
                if at[1] < size[1] {
                    memory.write(*to, (corner[0] + at[0]) % 2048, (corner[1] + at[1]) % 2048, held.0 as u32);
                    *at = if at[0] + 1 == size[0] { [0, at[1] + 1] } else { [at[0] + 1, at[1]] };
                }
                *held = (held.0 >> pixel, held.1 - pixel);
            }
        }
    }
}
