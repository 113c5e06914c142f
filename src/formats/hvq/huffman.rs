//! Huffman trees (section 3) as lookup tables, with the DC escape and the zero runs that ride on them (5, 6).

use std::hint::select_unpredictable;

use super::bits::Bits;
use crate::bytes::Result;

/// Codes up to this long take one lookup. HVQ 2.0 builds four tables for each tile, so they are small.
const BITS: u32 = 9;
const SIZE: usize = 1 << BITS;
/// Entries are filled this many at a time; the next leaf overwrites any excess.
const FILL: usize = 16;

// A table entry has the symbol in its high byte, and in its low byte the code's length and these flags.
/// The symbol is an escape, or the entry is `DEEP` or `ABSENT`.
const SLOW: u16 = 0x80;
/// The code goes on past the table, and the high byte is a branch's number.
const DEEP: u16 = 0x40;
const ABSENT: u16 = 0x20;

/// Marks a child as a branch's number rather than a symbol.
const BRANCH: u16 = 0x100;

pub struct Tree {
    table: [u16; SIZE + FILL],
    /// Only the branches that lie below the table.
    branches: [[u16; 2]; 256],
    escapes: bool,
}

pub fn is_escape(symbol: u8) -> bool {
    matches!(symbol as i8, 127 | -128)
}

impl Tree {
    /// An absent tree. With `escapes`, it is a DC tree, whose values are chains of symbols.
    pub fn new(escapes: bool) -> Self {
        Self { table: [SLOW | ABSENT; SIZE + FILL], branches: [[0; 2]; 256], escapes }
    }

    /// Replaces this tree with the one at the start of a section.
    pub fn read(&mut self, stream: &mut Bits) -> Result<()> {
        if stream.is_empty() {
            self.table.fill(SLOW | ABSENT);
            return Ok(());
        }
        // Leaves come in the order of their codes, so each fills the next run of the table,
        // and where that run ends tells the depth of the next node.
        let mut bits = *stream;
        let (mut at, mut depth, mut branches) = (0, 0, 0);
        while at < SIZE {
            let word = bits.peek();
            let descents = word.leading_ones().min(BITS - depth);
            let node = word << descents;
            depth += descents;
            branches += descents as usize;
            if node >> 63 == 0 {
                let symbol = (node >> 55) as u8;
                let flags = if self.escapes & is_escape(symbol) { SLOW } else { 0 };
                let entries = [u16::from(symbol) << 8 | flags | depth as u16; FILL];
                bits.skip(descents + 9);
                let end = at + (SIZE >> depth);
                while at < end {
                    self.table[at % SIZE..][..FILL].copy_from_slice(&entries);
                    at += FILL;
                }
                at = end;
            } else {
                let (mut deep, mut count) = (bits, branches);
                deep.skip(descents);
                self.table[at] = self.read_deep(&mut deep, &mut count)? << 8 | SLOW | DEEP | BITS as u16;
                (bits, branches) = (deep, count);
                at += 1;
            }
            depth = BITS.wrapping_sub(at.trailing_zeros());
        }
        *stream = bits;
        if branches > 256 { Err(bits.fault(TOO_MANY_BRANCHES)) } else { bits.check() }
    }

    #[cold]
    fn read_deep(&mut self, bits: &mut Bits, branches: &mut usize) -> Result<u16> {
        if bits.take(1)? == 0 {
            return bits.take(8).map(u16::from);
        }
        let number = *branches;
        if number >= 256 {
            return Err(bits.fault(TOO_MANY_BRANCHES));
        }
        *branches += 1;
        self.branches[number] = [self.read_deep(bits, branches)?, self.read_deep(bits, branches)?];
        Ok(BRANCH | number as u16)
    }

    #[inline(always)]
    fn lookup(&self, word: u64) -> u16 {
        self.table[(word >> (64 - BITS)) as usize]
    }

    /// Reads one symbol, however long its code.
    pub fn symbol(&self, bits: &mut Bits) -> Result<u8> {
        let entry = self.lookup(bits.peek());
        if entry & ABSENT != 0 {
            return Err(bits.fault("a symbol is needed from a tree that is absent"));
        }
        bits.skip(u32::from(entry & 15));
        let mut node = entry >> 8 | if entry & DEEP != 0 { BRANCH } else { 0 };
        while node & BRANCH != 0 {
            node = self.branches[usize::from(node as u8)][usize::from(bits.take(1)?)];
        }
        bits.check().map(|()| node as u8)
    }

    /// Reads one value the slow way, following escapes. Gives its first symbol, its sum, and the new position.
    #[cold]
    fn value<'a>(&self, mut bits: Bits<'a>) -> Result<(u8, u8, Bits<'a>)> {
        let first = self.symbol(&mut bits)?;
        let (mut last, mut sum) = (first, first);
        while self.escapes && is_escape(last) {
            if self.table[0] & 15 == 0 {
                return Err(bits.fault("the DC tree holds only an escape, so a step never ends"));
            }
            last = self.symbol(&mut bits)?;
            sum = sum.wrapping_add(last);
        }
        Ok((first, sum, bits))
    }

    /// Fills `out` with values.
    pub fn values(&self, mut bits: Bits, out: &mut [u8]) -> Result<()> {
        let mut at = 0;
        while at < out.len() {
            let mut word = bits.peek();
            for _ in 0..Bits::PEEK / BITS {
                let Some(value) = out.get_mut(at) else { break };
                let entry = self.lookup(word);
                at += 1;
                if entry & SLOW != 0 {
                    (_, *value, bits) = self.value(bits)?;
                    break;
                }
                *value = (entry >> 8) as u8;
                word <<= entry & 63;
                bits.skip(u32::from(entry as u8));
            }
        }
        bits.check()
    }

    /// Reads values into `out`, which is all zeros. A first symbol of 0 is followed by a count of further
    /// zeros from `runs`. Gives the number of values, which passes the end of `out` if the last run does.
    pub fn values_with_runs(&self, mut bits: Bits, run_tree: &Tree, mut runs: Bits, out: &mut [u8]) -> Result<usize> {
        let mut at = 0;
        while at < out.len() {
            let (mut word, mut run_word) = (bits.peek(), runs.peek());
            for _ in 0..Bits::PEEK / BITS {
                let Some(value) = out.get_mut(at) else { break };
                let entry = self.lookup(word);
                let run = select_unpredictable(entry < 0x100, run_tree.lookup(run_word), 0);
                at += 1;
                if (entry | run) & SLOW != 0 {
                    let (first, count);
                    (first, *value, bits) = self.value(bits)?;
                    if first == 0 {
                        (count, _, runs) = run_tree.value(runs)?;
                        at += usize::from(count);
                    }
                    break;
                }
                *value = (entry >> 8) as u8;
                at += usize::from(run >> 8);
                word <<= entry & 63;
                run_word <<= run & 63;
                bits.skip(u32::from(entry as u8));
                runs.skip(u32::from(run as u8));
            }
        }
        bits.check().and(runs.check()).map(|()| at)
    }
}

const TOO_MANY_BRANCHES: &str = "a Huffman tree has more than 256 branches";

const WIDE_BITS: u32 = 11;

/// A tree with a second table that gives up to three symbols a lookup. It repays its cost when many pictures share it.
pub struct WideTree {
    tree: Tree,
    /// Three symbols in the high bytes; in the low byte, their count times 64 plus their total length.
    table: [u32; 1 << WIDE_BITS],
}

impl WideTree {
    pub fn new(tree: Tree) -> Self {
        let table = std::array::from_fn(|code| {
            let (mut symbols, mut count, mut length) = (0, 0, 0);
            while count < 3 {
                let entry = tree.lookup((code as u64) << (64 - WIDE_BITS) << length);
                if entry & SLOW != 0 || length + u32::from(entry as u8) > WIDE_BITS {
                    break;
                }
                length += u32::from(entry as u8);
                count += 1;
                symbols |= u32::from(entry >> 8) << (8 * count);
            }
            symbols | count << 6 | length
        });
        Self { tree, table }
    }

    /// Fills `out` with values.
    pub fn values(&self, mut bits: Bits, out: &mut [u8]) -> Result<()> {
        let mut at = 0;
        'bulk: loop {
            let mut word = bits.peek();
            for _ in 0..Bits::PEEK / WIDE_BITS {
                let Some(values) = out.get_mut(at..at + 4) else { break 'bulk };
                let entry = self.table[(word >> (64 - WIDE_BITS)) as usize];
                if entry == 0 {
                    (_, values[0], bits) = self.tree.value(bits)?;
                    at += 1;
                    break;
                }
                values.copy_from_slice(&(entry >> 8).to_le_bytes());
                at += (entry >> 6 & 3) as usize;
                word <<= entry & 63;
                bits.skip(entry & 63);
            }
        }
        self.tree.values(bits, &mut out[at..])
    }
}
