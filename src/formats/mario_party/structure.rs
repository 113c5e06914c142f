//! Tests of whether a section lies at some offset (section 3.3). Each gives the section's entry count.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;

use super::compression::{self, Record};
use crate::bytes::{Data, Error, ErrorKind, Result, limits};

/// Reads words of an image. A read outside it fails the test; a failed read of the file, or too much work, is kept
/// for [`Probe::finish`].
pub struct Probe<'a> {
    image: &'a Data,
    probes: Cell<u64>,
    failure: RefCell<Option<Error>>,
    /// Accept a filesystem whose first entry is damaged or whose later entries lie past the end of the image.
    pub lenient: bool,
}

/// One of the tests.
pub type Test<'a> = fn(&Probe<'a>, u64) -> Option<u32>;

impl<'a> Probe<'a> {
    pub fn new(image: &'a Data) -> Self {
        Self { image, probes: Cell::new(0), failure: RefCell::new(None), lenient: false }
    }

    /// Fails if the answers so far cannot be trusted.
    pub fn finish(&self) -> Result<()> {
        limits::PROBES.check(self.probes.get())?;
        self.failure.take().map_or(Ok(()), Err)
    }

    fn spend(&self, probes: u64) -> Option<()> {
        self.probes.set(self.probes.get() + probes);
        (self.probes.get() <= limits::PROBES.most).then_some(())
    }

    fn read<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| (error.kind == ErrorKind::Io).then(|| self.failure.replace(Some(error)))).ok()
    }

    fn word(&self, at: u64) -> Option<u32> {
        self.spend(1).filter(|()| at + 4 <= self.image.len())?;
        self.read(self.image.be32(at))
    }

    fn entry(&self, table: u64, index: u32) -> Option<u64> {
        Some(table + u64::from(self.word(table + 4 + 4 * u64::from(index))?))
    }

    /// The count of a table whose first entry follows it by at most `slack` bytes.
    fn count(&self, at: u64, counts: RangeInclusive<u32>, slack: u32) -> Option<u32> {
        let count = self.word(at).filter(|count| counts.contains(count))?;
        (self.word(at + 4)?.checked_sub(4 + 4 * count)? <= slack).then_some(count)
    }

    fn tight(&self, at: u64, counts: RangeInclusive<u32>) -> Option<u32> {
        self.count(at, counts, 16)
    }

    fn all(&self, table: u64, count: u32, mut passes: impl FnMut(u64) -> bool) -> bool {
        (0..count).all(|index| self.entry(table, index).is_some_and(&mut passes))
    }

    fn rising(&self, table: u64, count: u32) -> bool {
        let mut last = 0;
        self.all(table, count, |at| std::mem::replace(&mut last, at) < at) && last <= self.image.len()
    }

    /// Whether at least three quarters of the entries pass.
    fn most(&self, table: u64, count: u32, passes: impl Fn(u64) -> bool) -> bool {
        let mut failures = 0;
        self.all(table, count, |at| {
            failures += u32::from(!passes(at));
            4 * failures <= count
        })
    }

    /// The rule for a filesystem's directories.
    fn directories(&self, table: u64, count: u32, passes: impl Fn(u64) -> bool) -> bool {
        if !self.lenient {
            return self.all(table, 1, &passes) && self.most(table, count, passes);
        }
        let inside: Vec<_> =
            (0..count).filter_map(|n| self.entry(table, n)).filter(|at| *at < self.image.len()).collect();
        let good = inside.iter().filter(|at| passes(**at)).count();
        good > 0 && 2 * good >= inside.len()
    }

    fn is_record(&self, at: u64) -> bool {
        let within = |at, most| self.word(at).is_some_and(|word| word <= most);
        within(at, compression::MAX_SIZE) && within(at + 4, 5)
    }

    pub fn main_filesystem(&self, at: u64) -> Option<u32> {
        let is_directory = |at| {
            self.tight(at, 1..=0xFFFF).is_some_and(|n| self.rising(at, n) && self.most(at, n, |at| self.is_record(at)))
        };
        self.count(at, 8..=1024, u32::MAX).filter(|count| self.directories(at, *count, is_directory))
    }

    pub fn is_background(&self, at: u64) -> bool {
        let passes = || {
            let first = self.word(at + 4).filter(|first| first % 4 == 0 && (16..=0x40000).contains(first))?;
            let info = |n: u64| self.word(at + u64::from(first) + 4 * n).map(u64::from);
            (info(0)? == 64 && info(1)? == 48).then_some(())?;
            let (slots, tiles) = (u64::from(first / 4 - 1), info(2)? * info(3)?);
            Some(tiles >= 1 && tiles <= slots - 2 && (tiles..=slots).contains(&self.word(at)?.into()))
        };
        passes() == Some(true)
    }

    /// Gives the number of backgrounds under either reading of the count word (section 6.2).
    pub fn hvq_filesystem(&self, at: u64) -> Option<u32> {
        let stored = self.count(at, 2..=4096, u32::MAX)?;
        let literal = self.word(at + 4)? == 8 + 4 * stored && self.is_background(self.entry(at, stored - 1)?);
        let count = if literal { stored } else { stored - 1 };
        self.directories(at, count, |at| self.is_background(at)).then_some(count)
    }

    pub fn animation_filesystem(&self, at: u64) -> Option<u32> {
        let (sets, mut tiles) = (self.tight(at, 2..=256)? - 1, 0);
        let mut is_tile = |at| {
            let passes = self.word(at) >= Some(1) && self.word(at + 4) == Some(3) && self.word(at + 8) == Some(0x1800);
            tiles += u32::from(passes);
            passes || self.lenient
        };
        let mut is_frame =
            |at| self.tight(at, 1..=4096).map_or(self.lenient, |count| self.all(at, count - 1, &mut is_tile));
        let is_set = |at| {
            self.word(at) == Some(0) || self.tight(at, 1..=256).is_some_and(|count| self.all(at, count, &mut is_frame))
        };
        (self.all(at, sets, is_set) && tiles > 0).then_some(sets)
    }

    fn strings(&self, at: u64, least: u32) -> Option<u32> {
        let count = self.tight(at, least..=0xFFFF).filter(|count| self.rising(at, *count))?;
        let follows = |index| {
            let (start, next) = (self.entry(at, index)?, self.entry(at, index + 1)?);
            let length = u16::from_be_bytes(self.read(self.image.array(start))?);
            next.checked_sub(start + 2 + u64::from(length)).filter(|gap| *gap <= 3)
        };
        (0..count - 1).all(|index| follows(index).is_some()).then_some(count)
    }

    pub fn string_table(&self, at: u64) -> Option<u32> {
        self.strings(at, 16)
    }

    pub fn string_bank(&self, at: u64) -> Option<u32> {
        let holds_table = |at| {
            let size = self.word(at).filter(|size| *size <= 0x40000)?;
            self.spend(u64::from(size) / 4)?;
            Probe::new(&self.read(Record::unpack(self.image, at, size))?.into()).strings(0, 1)
        };
        let count = self
            .tight(at, 8..=1024)
            .filter(|count| self.rising(at, *count) && self.all(at, *count, |at| self.is_record(at)))?;
        self.most(at, count, |at| holds_table(at).is_some()).then_some(count)
    }
}
