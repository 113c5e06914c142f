//! Huffman trees (section 3) as lookup tables.

use bytemuck::cast;
use wide::u16x8;

use super::bits::Bits;
use crate::bytes::Result;

/// Entries are filled this many at a time; the next leaf overwrites any excess.
const FILL: usize = 16;

/// The table entry of a code that is too long, of an escape, and of an absent tree. Any other entry has the symbol
/// in its high byte and the code's length in its low byte.
pub const SLOW: u16 = 0x80;

/// Marks a node as a branch's number rather than a symbol.
const BRANCH: u16 = 0x100;

const TOO_MANY_BRANCHES: &str = "a Huffman tree has more than 256 branches";

/// A tree whose codes of up to `BITS` bits take one lookup. `LEN` is `2^BITS + FILL`.
pub struct Tree<const BITS: u32, const LEN: usize> {
    table: [u16; LEN],
    /// For each [`SLOW`] entry, the node that its code leads to and the code's length, in the high bits.
    slow: [u16; LEN],
    /// Only the branches that lie below the table.
    branches: [[u16; 2]; 256],
    present: bool,
    escapes: bool,
}

pub fn is_escape(symbol: u8) -> bool {
    matches!(symbol as i8, 127 | -128)
}

impl<const BITS: u32, const LEN: usize> Tree<BITS, LEN> {
    const SIZE: usize = 1 << BITS;

    /// An absent tree. With `escapes`, it is a DC tree, whose values are chains of symbols.
    pub fn new(escapes: bool) -> Self {
        const { assert!(LEN == Self::SIZE + FILL) };
        Self { table: [SLOW; LEN], slow: [0; LEN], branches: [[0; 2]; 256], present: false, escapes }
    }

    /// Replaces this tree with the one at the start of a section.
    pub fn read(&mut self, bits: &mut Bits) -> Result<()> {
        self.present = !bits.is_empty();
        if !self.present {
            self.table.fill(SLOW);
            return Ok(());
        }
        let (mut at, mut branches) = (0, 0);
        while let Some(depth) = self.read_plain_leaves(bits, &mut at, &mut branches) {
            let (node, span) = (self.read_node(bits, &mut branches)?, Self::SIZE >> depth);
            self.table[at..at + span].fill(SLOW);
            self.slow[at..at + span].fill((depth as u16) << 12 | node);
            at += span;
        }
        if branches > 256 { Err(bits.fault(TOO_MANY_BRANCHES)) } else { bits.check() }
    }

    /// Leaves come in the order of their codes, so each fills the next run of the table, and where that run ends
    /// tells the depth of the next node. This stops at a node that needs a slow entry, and gives its depth.
    #[inline(never)]
    fn read_plain_leaves(&mut self, stream: &mut Bits, filled: &mut usize, branch_count: &mut usize) -> Option<u32> {
        let (mut bits, mut at, mut branches, mut stopped) = (*stream, *filled, *branch_count, None);
        let escape = if self.escapes { 127 } else { 512 };
        while at < Self::SIZE {
            let (word, above) = (bits.peek(), BITS - (at | Self::SIZE).trailing_zeros());
            let descents = word.leading_ones().min(BITS - above);
            let (leaf, depth) = ((word << descents >> 55) as u32, above + descents);
            branches += descents as usize;
            bits.skip(descents);
            if leaf > 255 || leaf.wrapping_sub(escape) < 2 {
                stopped = Some(depth);
                break;
            }
            bits.skip(9);
            let (entries, end) = (u16x8::splat((leaf << 8 | depth) as u16), at + (Self::SIZE >> depth));
            while at < end {
                let run: &mut [u8] = bytemuck::cast_slice_mut(&mut self.table[at % Self::SIZE..][..FILL]);
                run.as_chunks_mut::<16>().0.fill(cast(entries));
                at += FILL;
            }
            at = end;
        }
        (*stream, *filled, *branch_count) = (bits, at, branches);
        stopped
    }

    fn read_node(&mut self, bits: &mut Bits, branches: &mut usize) -> Result<u16> {
        if bits.take(1)? == 0 {
            return bits.take(8).map(u16::from);
        }
        let number = *branches;
        if number >= 256 {
            return Err(bits.fault(TOO_MANY_BRANCHES));
        }
        *branches += 1;
        self.branches[number] = [self.read_node(bits, branches)?, self.read_node(bits, branches)?];
        Ok(BRANCH | number as u16)
    }

    /// The entry for the code at the top of `word`.
    #[inline(always)]
    pub fn lookup(&self, word: u64) -> u16 {
        self.table[(word >> (64 - BITS)) as usize]
    }

    /// Reads one symbol, however long its code.
    #[inline(always)]
    pub fn symbol(&self, bits: &mut Bits) -> Result<u8> {
        let word = bits.peek();
        let (mut node, length) = match (self.lookup(word), self.slow[(word >> (64 - BITS)) as usize]) {
            (SLOW, _) if !self.present => return Err(bits.fault("a symbol is needed from a tree that is absent")),
            (SLOW, slow) => (slow & 0xFFF, slow >> 12),
            (entry, _) => (entry >> 8, entry & 0xFF),
        };
        bits.skip(length.into());
        while node & BRANCH != 0 {
            node = self.branches[usize::from(node as u8)][(bits.peek() >> 63) as usize];
            bits.skip(1);
        }
        bits.check().map(|()| node as u8)
    }

    /// Reads one value, following escapes (section 6). Gives its first symbol and its sum.
    #[inline(always)]
    pub fn step(&self, bits: &mut Bits) -> Result<(u8, u8)> {
        let first = self.symbol(bits)?;
        let (mut last, mut sum) = (first, first);
        while self.escapes && is_escape(last) {
            if self.table[0] == SLOW && self.slow[0] >> 12 == 0 {
                return Err(bits.fault("the DC tree holds only an escape, so a step never ends"));
            }
            last = self.symbol(bits)?;
            sum = sum.wrapping_add(last);
        }
        Ok((first, sum))
    }
}
