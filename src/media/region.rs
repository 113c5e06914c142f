use serde::Serialize;

use crate::bytes::Link;

/// A range of the console's memory that part of a program occupies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Region {
    /// The program's file. An adapter gives it relative to its own node; the tree resolves it.
    pub path: String,
    /// Whether that file is in the tree. A table of overlays only names it.
    pub present: bool,
    /// The program's short name.
    pub module: String,
    /// Whether the program shares its addresses with others, of which one is resident at a time.
    pub overlay: bool,
    /// The part, such as `.text`.
    pub section: String,
    /// Its first address.
    pub address: u64,
    /// Its number of bytes.
    pub size: u64,
    /// Where it starts in the file, if it is stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// The node below the file that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child: Option<String>,
    /// The bits of an address that count. The others choose a mirror of the same memory.
    #[serde(skip)]
    pub mask: u64,
}

impl Region {
    /// The node and the place in it that show an address, if the region covers it.
    pub fn link(&self, address: u64) -> Option<Link> {
        let within = self.within(address).filter(|_| self.present)?;
        Some(match (&self.child, self.offset) {
            (Some(child), _) => Link::at(format!("{}/{child}", self.path).trim_start_matches('/'), within),
            (None, Some(offset)) => Link::at(&self.path, offset + within),
            (None, None) => Link::to(&self.path),
        })
    }

    /// How far into the region an address lies, if it does.
    pub fn within(&self, address: u64) -> Option<u64> {
        (address & self.mask).checked_sub(self.address & self.mask).filter(|within| *within < self.size)
    }
}
