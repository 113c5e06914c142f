//! Reads whole streams of symbols, with the DC escape and the zero runs that ride on them (sections 5 and 6).
//!
//! A Huffman lookup has to wait for the one before it, so several streams take turns, a burst at a time, and the
//! processor overlaps them. A burst has no branch: it may read on past its stream's last value, and whatever it
//! cannot do is left to [`Lane::read_one`].
//!
//! Where a value belongs depends on the lookups before it, and many processors hold back every load until the
//! address of each earlier store is known. So a round first does all its lookups, and only then places the values.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::bits::Bits;
use super::huffman::{SLOW, Tree};
use crate::bytes::Result;

/// Room after a stream's values for all that one burst can write: six values, each with a run of 255.
pub const SLACK: usize = 2048;

/// What a burst's lookups found, in a form of the reader's choosing.
type Found = [u32; 6];

/// A tree with the tables for bursts.
pub trait Reader {
    /// Does a burst's lookups, and gives the number of values that they cover.
    fn look_up(&self, bits: &mut Bits, runs: &mut Bits, found: &mut Found) -> usize;
    /// Writes those values.
    fn place(found: Found, out: &mut [u8; SLACK]);
    /// Reads one value however it is coded, and gives it with the number of zeros that follow it.
    fn value(&self, bits: &mut Bits, runs: &mut Bits) -> Result<(u8, u8)>;
}

/// One stream being read into its part of a buffer.
pub struct Lane<'a, R> {
    reader: &'a R,
    bits: Bits<'a>,
    runs: Bits<'a>,
    place: Range<usize>,
    found: Found,
    count: usize,
}

impl<'a, R: Reader> Lane<'a, R> {
    /// A stream whose values go to `place`. With a reader that has no runs, `runs` is not used.
    pub fn new(reader: &'a R, bits: Bits<'a>, runs: Bits<'a>, place: Range<usize>) -> Self {
        Self { reader, bits, runs, place, found: Found::default(), count: 0 }
    }

    #[inline(never)]
    fn read_one(&mut self, out: &mut [u8]) -> Result<()> {
        let (value, zeros) = self.reader.value(&mut self.bits, &mut self.runs)?;
        out[self.place.start] = value;
        self.place.start += 1 + usize::from(zeros);
        Ok(())
    }

    /// Reads the stream value by value, and says whether its last run passed the end.
    fn read_exactly(mut self, out: &mut [u8]) -> Result<bool> {
        while !self.place.is_empty() {
            self.read_one(out)?;
        }
        Ok(self.place.start > self.place.end)
    }
}

/// Reads the lanes that `lane` makes. Each needs [`SLACK`] after its place, and with runs its place must hold zeros.
#[inline(always)]
pub fn read_all<'a, R: Reader + 'a, const N: usize>(lane: impl Fn(usize) -> Lane<'a, R>, out: &mut [u8]) -> Result<()> {
    let mut lanes: [_; N] = std::array::from_fn(&lane);
    while take_turns(&mut lanes, out) {
        lanes
            .iter_mut()
            .filter(|lane| lane.count == 0 && !lane.place.is_empty())
            .try_for_each(|lane| lane.read_one(out))?;
    }
    for (n, done) in lanes.iter().enumerate() {
        // Running out may have happened only after the last value.
        if done.bits.has_run_out() || done.runs.has_run_out() {
            lane(n).read_exactly(out)?;
        }
    }
    Ok(())
}

/// Runs rounds until all lanes are done, or until one is stuck, which it says.
#[inline(never)]
fn take_turns<R: Reader, const N: usize>(lanes: &mut [Lane<R>; N], out: &mut [u8]) -> bool {
    loop {
        for lane in lanes.iter_mut().filter(|lane| !lane.place.is_empty()) {
            lane.count = lane.reader.look_up(&mut lane.bits, &mut lane.runs, &mut lane.found);
        }
        let (mut busy, mut stuck) = (false, false);
        for lane in lanes.iter_mut().filter(|lane| !lane.place.is_empty()) {
            let (found, count, start) = (lane.found, lane.count, lane.place.start);
            lane.place.start += count;
            if let Some(room) = out.get_mut(start..).and_then(|rest| rest.first_chunk_mut()) {
                R::place(found, room);
            }
            (busy, stuck) = (true, stuck | (count == 0));
        }
        if stuck || !busy {
            return stuck;
        }
    }
}

/// HVQ 2.0 builds four trees for each tile, so their tables are small.
pub type SmallTree = Tree<9, 528>;

impl Reader for SmallTree {
    #[inline(always)]
    fn look_up(&self, bits: &mut Bits, _: &mut Bits, found: &mut Found) -> usize {
        let (mut word, mut sum) = (bits.peek(), 0);
        for symbol in &mut bytemuck::cast_mut::<_, [u8; 24]>(found)[..6] {
            let entry = self.lookup(word);
            *symbol = (entry >> 8) as u8;
            word <<= entry & 63;
            sum += u32::from(entry as u8);
        }
        // A slow entry consumes nothing, so it repeats to the end of the burst.
        bits.skip(sum % u32::from(SLOW));
        6 - (sum / u32::from(SLOW)) as usize
    }

    #[inline(always)]
    fn place(found: Found, out: &mut [u8; SLACK]) {
        out[..8].copy_from_slice(bytemuck::cast_slice(&found[..2]));
    }

    fn value(&self, bits: &mut Bits, _: &mut Bits) -> Result<(u8, u8)> {
        Ok((self.step(bits)?.1, 0))
    }
}

/// A tree in whose streams a first symbol of 0 is followed by a count of further zeros, from a stream of runs.
pub struct WithRuns<'a> {
    pub values: &'a SmallTree,
    pub runs: &'a SmallTree,
}

impl WithRuns<'_> {
    /// Reads one stream by itself, and says whether its last run passed the end of `out`, which holds zeros.
    pub fn read_exactly(&self, bits: Bits, runs: Bits, out: &mut [u8]) -> Result<bool> {
        Lane::new(self, bits, runs, 0..out.len()).read_exactly(out)
    }
}

impl Reader for WithRuns<'_> {
    /// Each step that it finds is a value in the high half, and the value's place in the low half.
    #[inline(always)]
    fn look_up(&self, bits: &mut Bits, runs: &mut Bits, found: &mut Found) -> usize {
        let (mut word, mut run_word) = (bits.peek(), runs.peek());
        let (mut used, mut run_sum, mut count) = (0, 0, 0);
        for (step, n) in found.iter_mut().zip(0..) {
            let entry = u32::from(self.values.lookup(word));
            let run = select_unpredictable(entry < SLOW.into(), u32::from(self.runs.lookup(run_word)), 0);
            *step = entry << 16 | (n + count);
            (word, run_word) = (word << (entry & 63), run_word << (run & 63));
            (used, run_sum, count) = (used + (entry & 0xFF), run_sum + (run & 0xFF), count + (run >> 8));
        }
        // A slow run is rare enough to give up the whole burst for.
        if run_sum >= SLOW.into() {
            *found = Found::default();
            return 0;
        }
        bits.skip(used % u32::from(SLOW));
        runs.skip(run_sum);
        (6 + count - used / u32::from(SLOW)) as usize
    }

    #[inline(always)]
    fn place(found: Found, out: &mut [u8; SLACK]) {
        found.iter().for_each(|step| out[*step as usize % SLACK] = (step >> 24) as u8);
    }

    #[inline(always)]
    fn value(&self, bits: &mut Bits, runs: &mut Bits) -> Result<(u8, u8)> {
        let (first, value) = self.values.step(bits)?;
        Ok((value, if first == 0 { self.runs.symbol(runs)? } else { 0 }))
    }
}

const WIDE_BITS: u32 = 11;
pub type LargeTree = Tree<WIDE_BITS, 2064>;

/// A tree with a second table that gives up to three symbols a lookup. It repays its cost when many pictures share it.
pub struct WideTree {
    tree: LargeTree,
    /// Three symbols in the high bytes; in the low byte, their count times 64 plus their total length.
    table: [u32; 1 << WIDE_BITS],
}

impl WideTree {
    pub fn new(tree: LargeTree) -> Self {
        let table = std::array::from_fn(|code| {
            let (mut symbols, mut count, mut length) = (0, 0, 0);
            while count < 3 {
                let entry = tree.lookup((code as u64) << (64 - WIDE_BITS) << length);
                if entry == SLOW || length + u32::from(entry as u8) > WIDE_BITS {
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
}

impl Reader for WideTree {
    #[inline(always)]
    fn look_up(&self, bits: &mut Bits, _: &mut Bits, found: &mut Found) -> usize {
        let (mut word, mut sum) = (bits.peek(), 0);
        for entry in &mut found[..5] {
            *entry = self.table[(word >> (64 - WIDE_BITS)) as usize];
            word <<= *entry & 63;
            sum += *entry & 0xFF;
        }
        bits.skip(sum % 64);
        sum as usize / 64
    }

    #[inline(always)]
    fn place(found: Found, out: &mut [u8; SLACK]) {
        let mut at = 0;
        for entry in &found[..5] {
            out[at..at + 4].copy_from_slice(&(entry >> 8).to_le_bytes());
            at += (entry >> 6 & 3) as usize;
        }
    }

    fn value(&self, bits: &mut Bits, _: &mut Bits) -> Result<(u8, u8)> {
        Ok((self.tree.step(bits)?.1, 0))
    }
}
