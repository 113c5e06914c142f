//! `SYSTEM.CNF`, and the ELF program that it names (section 1.2).

use object::LittleEndian as Le;
use object::elf::{self, FileHeader32};
use object::read::elf::{FileHeader, ProgramHeader};

use crate::bytes::{Error, Result};

/// The path of the boot file that a `SYSTEM.CNF` names. A PlayStation 1 disc has none.
pub fn boot_file(system_cnf: &[u8]) -> Option<String> {
    let text = crate::bytes::text::decode("utf-8", system_cnf);
    let (_, value) = text
        .lines()
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim().eq_ignore_ascii_case("BOOT2"))?;
    let path = value.split_once(':').map_or(value, |(_, path)| path).split(';').next()?;
    Some(path.trim().trim_start_matches(['\\', '/']).replace('\\', "/"))
}

/// The first bytes of a 32-bit little-endian ELF file.
pub const ELF_SIGNATURE: &[u8] = b"\x7FELF\x01\x01";

/// A part of a program that is loaded into memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Where it starts in the file.
    pub offset: u32,
    /// Where it goes.
    pub address: u32,
    /// The bytes that the file holds.
    pub stored: u32,
    /// The bytes in memory. Those past the stored ones are zeros.
    pub size: u32,
    /// Whether it may hold code.
    pub executable: bool,
}

impl Segment {
    /// Whether it only reserves room for an overlay (section 6.4).
    pub fn is_reservation(&self) -> bool {
        self.stored == 0 && self.executable
    }
}

/// What an ELF file loads.
#[derive(Clone, Debug)]
pub struct Program {
    /// Whether it is a MIPS program at fixed addresses. I/O processor modules are not.
    pub is_fixed: bool,
    /// The first instruction's address.
    pub entry: u32,
    /// Its load segments.
    pub segments: Vec<Segment>,
}

impl Program {
    /// Reads the headers from the start of a file.
    pub fn read(head: &[u8]) -> Result<Self> {
        let damaged = |error| Error::damaged(0, format!("the ELF headers are damaged: {error}"));
        let header = FileHeader32::<Le>::parse(head).map_err(damaged)?;
        let loaded = header
            .program_headers(Le, head)
            .map_err(damaged)?
            .iter()
            .filter(|segment| segment.p_type(Le) == elf::PT_LOAD);
        let segments = loaded.map(|segment| Segment {
            offset: segment.p_offset(Le),
            address: segment.p_vaddr(Le),
            stored: segment.p_filesz(Le),
            size: segment.p_memsz(Le),
            executable: segment.p_flags(Le).contains(elf::PF_X),
        });
        let is_fixed = header.e_type(Le) == elf::ET_EXEC && header.e_machine(Le) == elf::EM_MIPS;
        Ok(Self { is_fixed, entry: header.e_entry(Le), segments: segments.collect() })
    }
}
