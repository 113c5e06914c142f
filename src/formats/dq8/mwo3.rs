//! MWo3 code overlays, and the ELF file that a recompiler takes in their place (section 6).

use std::ops::Range;

use crate::bytes::{Cursor, Data, Error, Result};
use crate::formats::ps2::ADDRESS_MASK;
use crate::media::Region;

/// The first bytes of an overlay.
pub const SIGNATURE: &[u8] = b"MWo3";
/// The header's size. It is loaded with the rest.
pub const HEADER: u32 = 64;

/// What an overlay's header says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overlay {
    /// Its number.
    pub id: u32,
    /// The address of the header.
    pub load: u32,
    /// The lengths of text, data and bss.
    pub sizes: [u32; 3],
    /// The addresses of the constructor table.
    pub constructors: Range<u32>,
    /// The stored name, such as `title.bin`.
    pub name: String,
}

impl Overlay {
    /// Reads and checks the header of a file of `size` bytes.
    pub fn read(cursor: &mut Cursor, size: u64) -> Result<Self> {
        cursor.signature(SIGNATURE)?;
        let (id, load) = (cursor.u32("Overlay id")?, cursor.hex32("Load address")?);
        let sizes = [cursor.hex32("Text length")?, cursor.hex32("Data length")?, cursor.hex32("Bss length")?];
        let constructors = cursor.hex32("Constructors start")?..cursor.hex32("Constructors end")?;
        let overlay = Self {
            id,
            load,
            sizes,
            constructors,
            name: String::from_utf8_lossy(cursor.text("Name", 32)?).into_owned(),
        };
        let expected = u64::from(HEADER) + u64::from(sizes[0]) + u64::from(sizes[1]);
        if size != expected {
            return Err(Error::damaged(
                0x0C,
                format!("the header, text and data make {expected} bytes, but the file has {size}"),
            ));
        }
        overlay.check().map(|()| overlay)
    }

    /// Reads and checks a file's header.
    pub fn open(file: &Data) -> Result<Self> {
        Self::read(&mut Cursor::new(&file.read_up_to(0, HEADER.into())?), file.len())
    }

    pub(super) fn check(&self) -> Result<()> {
        let (offset, message) = if !self.sizes[0].is_multiple_of(4) {
            (0x0C, format!("expected a text length that is a multiple of 4, found {}", self.sizes[0]))
        } else if self.constructors.end < self.constructors.start {
            (0x1C, "the constructor table ends before it starts".to_owned())
        } else if self.sizes.iter().chain([&HEADER]).try_fold(self.load, |end, size| end.checked_add(*size)).is_none() {
            (0x08, "the overlay runs past the end of the address space".to_owned())
        } else {
            return Ok(());
        };
        Err(Error::damaged(offset, message))
    }

    /// The addresses of text, data and bss, and of the end of bss.
    pub fn addresses(&self) -> [u32; 4] {
        let (text, [text_size, data_size, bss_size]) = (self.load + HEADER, self.sizes);
        [text, text + text_size, text + text_size + data_size, text + text_size + data_size + bss_size]
    }

    /// The name up to its first dot, in lower case; or else one that follows from the id.
    pub fn short_name(&self) -> String {
        let known = ["casino", "viewer", "shop", "menu", "battle", "title"].get((self.id as usize).wrapping_sub(1));
        match (self.name.split('.').next().unwrap_or_default().trim(), known) {
            ("", Some(name)) => (*name).to_owned(),
            ("", None) => format!("ovl{}", self.id),
            (name, _) => name.to_lowercase(),
        }
    }

    /// What is odd about the header, if anything.
    pub fn warning(&self) -> Option<String> {
        let ([_, data, bss, _], Range { start, end }) = (self.addresses(), self.constructors.clone());
        (start != 0 && (start < data || end > bss))
            .then(|| format!("the constructor table at {start:#X} is not within .data"))
    }

    /// Its parts in memory, for a file at `path`.
    pub fn regions(&self, path: &str) -> Vec<Region> {
        let [text, data, bss, end] = self.addresses();
        let parts = [
            ("header", self.load..text, None),
            (".text", text..data, Some("text")),
            (".data", data..bss, Some("data")),
            (".bss", bss..end, None),
        ];
        let region = |(section, range, child): (&str, Range<u32>, Option<&str>)| Region {
            path: path.to_owned(),
            present: true,
            module: self.short_name(),
            overlay: true,
            section: section.to_owned(),
            address: range.start.into(),
            size: (range.end - range.start).into(),
            offset: (section != ".bss").then(|| (range.start - self.load).into()),
            child: child.map(str::to_owned),
            mask: ADDRESS_MASK,
        };
        parts.into_iter().map(region).collect()
    }

    /// The overlay in `file` as an ELF file, byte for byte as DQ8-Recompiled makes it (section 6.2).
    /// Data is executable, because the constructors' code lies there.
    pub fn to_elf(&self, file: &Data) -> Result<Vec<u8>> {
        let stored = file.read(HEADER.into(), file.len().saturating_sub(HEADER.into()))?;
        let ([text, data, bss, _], [text_size, data_size, bss_size]) = (self.addresses(), self.sizes);
        let names: &[u8] =
            if bss_size > 0 { b"\0.text\0.data\0.bss\0.shstrtab\0" } else { b"\0.text\0.data\0.shstrtab\0" };
        let count = 2 + u32::from(bss_size > 0);
        let text_at = (52 + 32 * count).next_multiple_of(16);
        let (data_at, names_at) = (text_at + text_size, text_at + text_size + data_size);
        let sections_at = (names_at + names.len() as u32).next_multiple_of(4);

        // Each part's segment, and its section: name, type, flags.
        let parts = [
            ([1, text_at, text, text, text_size, text_size, 5, 16], [1, 1, 6]),
            ([1, data_at, data, data, data_size, data_size, 7, 16], [7, 1, 7]),
            ([1, names_at, bss, bss, 0, bss_size, 6, 16], [13, 8, 3]),
        ];
        let parts = &parts[..count as usize];
        let put = |out: &mut Vec<u8>, words: &[u32]| out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        let halves = |low: u32, high: u32| low | high << 16;
        let mut out = b"\x7FELF\x01\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
        put(&mut out, &[halves(2, 8), 1, text, 52, sections_at, 0x2092_4001]);
        put(&mut out, &[halves(52, 32), halves(count, 40), halves(count + 2, count + 1)]);
        parts.iter().for_each(|(segment, _)| put(&mut out, segment));
        out.resize(text_at as usize, 0);
        out.extend_from_slice(&stored);
        out.extend(names);
        out.resize(sections_at as usize + 40, 0);
        for &([_, offset, address, _, _, size, ..], [name, kind, flags]) in parts {
            put(&mut out, &[name, kind, flags, address, offset, size, 0, 0, 16, 0]);
        }
        put(&mut out, &[names.len() as u32 - 10, 3, 0, 0, names_at, names.len() as u32, 0, 0, 1, 0]);
        Ok(out)
    }
}
