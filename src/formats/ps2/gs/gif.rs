//! GIF streams: tags, and the register writes and pixels that follow them.

use super::bits;
use super::machine::Machine;
use super::replay::{Emit, Event};

const ONE: u32 = 0x3F80_0000;

/// How far one path has come through its current tag.
#[derive(Clone, Copy, Default)]
pub struct Path {
    tag: u128,
    /// Registers still to come, or quadwords of pixels.
    left: u32,
    index: u32,
    q: u32,
}

impl Path {
    /// A path within `tag`, whose next descriptor is number `index`.
    pub fn new(tag: u128, index: u32) -> Self {
        let mut path = Self { tag, left: bits(tag as u64, 0, 15), index: 0, q: ONE };
        if path.mode() < 2 {
            path.index = index % path.descriptors();
            path.left = (path.left * path.descriptors()).saturating_sub(path.index);
        }
        path
    }

    fn mode(&self) -> u32 {
        bits(self.tag as u64, 58, 2)
    }

    fn descriptors(&self) -> u32 {
        (bits(self.tag as u64, 60, 4) + 15) % 16 + 1
    }

    fn next_descriptor(&mut self) -> usize {
        let descriptor = (self.tag >> (64 + 4 * self.index)) as usize & 15;
        self.left -= 1;
        self.index = if self.index + 1 == self.descriptors() { 0 } else { self.index + 1 };
        descriptor
    }

    /// The write that a quadword stands for in PACKED mode.
    fn unpack(&mut self, quadword: u128) -> Option<(usize, u64)> {
        let field = |low: u32, count: u32, to: u32| ((quadword >> low) as u64 & ((1 << count) - 1)) << to;
        let (descriptor, xy) = (self.next_descriptor(), field(0, 16, 0) | field(32, 16, 16));
        let kicked = descriptor | field(111, 1, 3) as usize;
        Some(match descriptor {
            0 => (0, field(0, 11, 0)),
            1 => (1, field(0, 8, 0) | field(32, 8, 8) | field(64, 8, 16) | field(96, 8, 24) | u64::from(self.q) << 32),
            2 => {
                self.q = (quadword >> 64) as u32;
                (2, quadword as u64)
            }
            3 => (3, field(0, 14, 0) | field(32, 14, 16)),
            4 | 0xC => (kicked, xy | field(68, 24, 32) | field(100, 8, 56)),
            5 | 0xD => (kicked, xy | field(64, 32, 32)),
            6..=9 => (descriptor, quadword as u64),
            0xA => (0xA, field(100, 8, 56)),
            0xE => (field(64, 7, 0) as usize, quadword as u64),
            _ => return None,
        })
    }

    /// Runs quadwords that lie at `offset` in the file.
    pub fn feed(&mut self, mut quadwords: &[[u8; 16]], mut offset: u64, machine: &mut Machine, emit: &mut Emit) {
        while let Some(first) = quadwords.first() {
            let (quadword, mut used) = (u128::from_le_bytes(*first), 1);
            let mut writes = [None; 2];
            match self.mode() {
                _ if self.left == 0 => {
                    *self = Self::new(quadword, 0);
                    emit(offset, Event::Tag(quadword), machine);
                    let tag = quadword as u64;
                    writes[0] = (self.left > 0 && self.mode() == 0 && bits(tag, 46, 1) == 1)
                        .then(|| (0, bits(tag, 47, 11).into()));
                }
                0 => writes[0] = self.unpack(quadword),
                1 => {
                    writes = [0, 64].map(|low| {
                        (self.left > 0)
                            .then(|| (self.next_descriptor(), (quadword >> low) as u64))
                            .filter(|write| write.0 < 0xE)
                    });
                }
                _ => {
                    used = quadwords.len().min(self.left as usize);
                    self.left -= used as u32;
                    machine.upload(quadwords[..used].as_flattened());
                    emit(offset, Event::Pixels(16 * used), machine);
                }
            }
            for (address, value) in writes.into_iter().flatten() {
                let draw = machine.write(address, value);
                emit(offset, Event::Write(address, value), machine);
                draw.into_iter().for_each(|draw| emit(offset, Event::Draw(draw, &[]), machine));
            }
            (quadwords, offset) = (&quadwords[used..], offset + 16 * used as u64);
        }
    }
}
