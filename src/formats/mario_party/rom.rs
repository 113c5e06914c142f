//! Finding the sections of any ROM, edited or not (section 3.4).

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::references::{count_references, signed_pair};
use super::release::{Language, Offset};
use super::structure::{Probe, Test};
use super::{Game, Release};
use crate::bytes::{Data, Error, ErrorKind, Result, limits, sorted_by};
use crate::formats::n64::{self, Header};

/// Where a section starts, and how many entries it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// The offset in the big-endian image.
    pub offset: u64,
    /// The number of directories, backgrounds, sets, strings or tables.
    pub count: u32,
}

/// One language's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text {
    /// Its table or bank.
    pub section: Section,
    /// Whether it is a bank of compressed tables.
    pub is_bank: bool,
    /// Its two-letter code, if that is known.
    pub language: Option<&'static str>,
    /// Whether the release holds Japanese text.
    pub may_be_japanese: bool,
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
    animations: OnceLock<Result<Section>>,
    texts: OnceLock<Result<Vec<Text>>>,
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
            animations: OnceLock::new(),
            texts: OnceLock::new(),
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

    /// Mario Party 2's animation filesystem.
    pub fn animations(&self) -> Result<Section> {
        let retail = self.release.map_or(Offset::Unknown, |release| release.animations);
        self.animations.get_or_init(|| self.find("animation filesystem", retail, Probe::animation_filesystem)).clone()
    }

    /// The text of each language, in order of offset.
    pub fn texts(&self) -> Result<&[Text]> {
        self.texts.get_or_init(|| self.find_texts()).as_deref().map_err(Clone::clone)
    }

    /// Where each record of a main directory starts.
    pub fn directory(&self, index: usize) -> Result<Vec<u64>> {
        let start = self.entry(self.main()?, index)?;
        let read = || match self.image.be32(start)? {
            count @ ..=0xFFFF => self.image.read(start + 4, 4 * u64::from(count)),
            count => Err(Error::damaged(start, format!("expected at most 65,535 files, found {count}"))),
        };
        let table = read().map_err(|error| error.elsewhere("ROM"))?;
        Ok(table.as_chunks().0.iter().map(|offset| start + u64::from(u32::from_be_bytes(*offset))).collect())
    }

    fn find_texts(&self) -> Result<Vec<Text>> {
        let (probe, languages) = (Probe::new(&self.image), self.release.map_or(&[][..], |release| release.languages));
        let mut is_bank = self.game == Game::Three;
        let mut sections =
            self.all_passing(&probe, languages, if is_bank { Probe::string_bank } else { Probe::string_table })?;
        if sections.is_empty() && languages.is_empty() && !is_bank {
            (is_bank, sections) = (true, self.all_passing(&probe, languages, Probe::string_bank)?);
        }
        probe.finish()?;
        if sections.is_empty() {
            return Err(Error::new(ErrorKind::Damaged, "this ROM has no strings: it is damaged or cut off"));
        }
        // Editors reorder the banks, so a language goes by the code that refers to it, and only then by its offset.
        let half = |at: u32| self.image.array(at.into()).map(u16::from_be_bytes).ok();
        let held = |sites: Option<[u32; 2]>| Some(signed_pair(half(sites?[0])?, half(sites?[1])?));
        let may_be_japanese = self.header.code[3] == b'J' || languages.iter().any(|language| language.0 == "ja");
        let text = |section: Section| {
            let offset = Some(section.offset as u32);
            let by_site = languages.iter().find(|language| held(language.2) == offset);
            let language = by_site.or_else(|| languages.iter().find(|language| language.1.value() == offset));
            Text { section, is_bank, language: language.map(|language| language.0), may_be_japanese }
        };
        Ok(sections.into_iter().map(text).collect())
    }

    fn all_passing<'a>(&self, probe: &Probe<'a>, languages: &[Language], test: Test<'a>) -> Result<Vec<Section>> {
        let section = |offset: u32| Some(Section { offset: offset.into(), count: test(probe, offset.into())? });
        let sure = |language: &Language| if let Offset::Sure(offset) = language.1 { section(offset) } else { None };
        if !languages.is_empty()
            && self.has_retail_code()
            && let Some(all) = languages.iter().map(sure).collect()
        {
            return Ok(all);
        }
        let mut found: Vec<_> = self.references()?.keys().copied().filter_map(section).collect();
        if found.is_empty() {
            found = self.scan(probe, 0x1000..self.image.len(), test)?;
        }
        // Further languages may have no reference. They lie between the first and the backgrounds.
        if let (Some(first), Ok(end)) = (found.first().map(|first| first.offset), self.backgrounds())
            && (first..=first + (2 << 20)).contains(&end.offset)
        {
            found.extend(self.scan(probe, first..end.offset, test)?);
        }
        found = sorted_by(found, |section| section.offset);
        found.dedup();
        Ok(found)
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
        let referenced = self.references()?.iter().map(|(at, count)| (*count, u64::from(*at)));
        let referenced = sorted_by(referenced, |(count, _)| Reverse(*count));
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
        let bytes = self.image.read_up_to(range.start, range.end.saturating_sub(range.start))?;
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
