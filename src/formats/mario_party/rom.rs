//! Finding the sections of any ROM, edited or not (section 3.4).

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::references::count_references;
use super::release::Offset;
use super::structure::{Probe, Test};
use super::{Game, Release};
use crate::bytes::{Data, Error, ErrorKind, Result, limits};
use crate::formats::n64::{self, Header};

/// Where a section starts, and how many entries it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// The offset in the big-endian image.
    pub offset: u64,
    /// The number of directories, backgrounds, sets, strings or tables.
    pub count: u32,
}

/// A Mario Party ROM. Each section is looked for when it is first asked for.
pub struct Rom {
    /// The big-endian image.
    pub image: Data,
    /// Its header.
    pub header: Header,
    /// The game.
    pub game: Game,
    /// The retail release with the same game code.
    pub release: Option<&'static Release>,
    retail_code: OnceLock<bool>,
    unmodified: OnceLock<Result<bool>>,
    references: OnceLock<Result<BTreeMap<u32, usize>>>,
    main: OnceLock<Result<Section>>,
    backgrounds: OnceLock<Result<Section>>,
}

impl Rom {
    /// `None` if the header is another game's.
    pub fn new(image: Data, header: Header) -> Option<Self> {
        Some(Self {
            game: Game::from_code(header.code)?,
            release: Release::from_code(header.code),
            image,
            header,
            retail_code: OnceLock::new(),
            unmodified: OnceLock::new(),
            references: OnceLock::new(),
            main: OnceLock::new(),
            backgrounds: OnceLock::new(),
        })
    }

    /// Whether this is a USA ROM, to which the known names and totals belong.
    pub fn is_usa(&self) -> bool {
        self.release.is_some_and(|release| release.region == "USA")
    }

    /// Whether the checksummed first megabyte is a retail one, so that the code's offsets are the retail ones.
    fn has_retail_code(&self) -> bool {
        *self.retail_code.get_or_init(|| {
            self.release.is_some_and(|release| release.checksum == self.header.checksum)
                && n64::checksum(&self.image) == Ok(self.header.checksum)
        })
    }

    /// Whether the whole image is a verified dump. This reads all of it, unless the header already says no.
    pub fn is_unmodified(&self) -> Result<bool> {
        let matches = || match self.release {
            Some(release) if self.has_retail_code() && self.image.len() <= limits::IN_MEMORY.most => {
                Ok(self.image.digest::<md5::Md5>()? == release.md5)
            }
            _ => Ok(false),
        };
        self.unmodified.get_or_init(matches).clone()
    }

    /// How many instruction pairs hold each offset.
    pub fn references(&self) -> Result<&BTreeMap<u32, usize>> {
        self.references.get_or_init(|| count_references(&self.image)).as_ref().map_err(Clone::clone)
    }

    /// The main filesystem.
    pub fn main(&self) -> Result<Section> {
        let retail = self.release.map_or(Offset::Unknown, |release| release.main);
        self.main.get_or_init(|| self.find("main filesystem", retail, Probe::main_filesystem)).clone()
    }

    /// The HVQ filesystem.
    pub fn backgrounds(&self) -> Result<Section> {
        let retail = self.release.map_or(Offset::Unknown, |release| release.backgrounds);
        self.backgrounds.get_or_init(|| self.find("HVQ filesystem", retail, Probe::hvq_filesystem)).clone()
    }

    /// Where entry `index` of a section starts.
    pub fn entry(&self, section: Section, index: usize) -> Result<u64> {
        Ok(section.offset + u64::from(self.image.be32(section.offset + 4 + 4 * index as u64)?))
    }

    fn find<'a>(&'a self, name: &str, retail: Offset, test: Test<'a>) -> Result<Section> {
        let mut probe = Probe::new(&self.image);
        let found = self.search(&mut probe, retail, test)?;
        probe.finish()?;
        found.ok_or_else(|| {
            let size = self.image.len();
            let cause = match retail.value() {
                Some(offset) if u64::from(offset) >= size => {
                    format!("it ends at {size:#X}, and the retail one starts at {offset:#X}, so it may be cut off")
                }
                _ => "it is damaged or cut off".to_owned(),
            };
            Error::new(ErrorKind::Damaged, format!("this ROM has no {name}: {cause}"))
        })
    }

    fn search<'a>(&self, probe: &mut Probe<'a>, retail: Offset, test: Test<'a>) -> Result<Option<Section>> {
        let section = |probe: &Probe<'a>, offset: u64| Some(Section { offset, count: test(probe, offset)? });
        if let Offset::Sure(offset) = retail
            && self.has_retail_code()
        {
            // The count word alone would do, but it has two readings; and a patch may have moved only data.
            probe.lenient = true;
            if let Some(found) = section(probe, offset.into()) {
                return Ok(Some(found));
            }
            probe.lenient = false;
        }
        let retail = retail.value().map(u64::from);
        let rank = |found: &Section| (Some(found.offset) == retail, found.count, Reverse(found.offset));

        // Testing an offset costs a read, so stop at the highest number of references that has a winner.
        let mut referenced: Vec<_> = self.references()?.iter().map(|(at, count)| (*count, u64::from(*at))).collect();
        referenced.sort_by_key(|(count, _)| Reverse(*count));
        let by_references = |probe: &Probe<'a>| {
            referenced.chunk_by(|a, b| a.0 == b.0).find_map(|tier| {
                let at_retail = tier.iter().find(|(_, at)| Some(*at) == retail).and_then(|(_, at)| section(probe, *at));
                at_retail.or_else(|| tier.iter().filter_map(|(_, at)| section(probe, *at)).max_by_key(rank))
            })
        };
        if let Some(found) = by_references(probe) {
            return Ok(Some(found));
        }
        if let Some(found) = self.scan(probe, 0x1000..self.image.len(), test)?.into_iter().max_by_key(rank) {
            return Ok(Some(found));
        }
        probe.lenient = true;
        Ok(by_references(probe).or_else(|| section(probe, retail?)))
    }

    /// Tests every multiple of 4 in `range`.
    fn scan<'a>(&self, probe: &Probe<'a>, range: Range<u64>, test: Test<'a>) -> Result<Vec<Section>> {
        let mut found = Vec::new();
        let bytes = self.image.read_up_to(range.start, range.end - range.start)?;
        for (n, words) in bytes.as_chunks::<4>().0.windows(2).enumerate() {
            // Every section starts with a 16-bit count, and then an offset that clears its table.
            if let [[0, 0, high, low], first] = *words {
                let (count, offset) = (u32::from(u16::from_be_bytes([high, low])), range.start + 4 * n as u64);
                if count >= 2 && (4 + 4 * count..1 << 27).contains(&u32::from_be_bytes(first)) {
                    found.extend(test(probe, offset).map(|count| Section { offset, count }));
                }
            }
        }
        Ok(found)
    }
}
