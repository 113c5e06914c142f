//! Finds what the console holds at an address.

use serde::Serialize;

use crate::bytes::{Error, Link, Result};
use crate::tree::Handle;

/// A part of a program that covers an address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Location {
    /// The program's file.
    pub path: String,
    /// Its short name.
    pub module: String,
    /// The part, such as `.text`.
    pub section: String,
    /// How far into that part the address lies.
    pub within: u64,
    /// The offset in the file. What is not stored, such as `.bss`, has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// The node that shows it, if the file is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
}

/// Every part that covers `address`. With a `resident` overlay, given by short name or by path, no other overlay counts.
pub fn locate(start: &Handle, address: u64, resident: Option<&str>) -> Result<Vec<Location>> {
    start.node()?;
    let mut regions = start.regions();
    if regions.is_empty() {
        return start.blame(Err(Error::unsupported("there is no program or overlay here, so nothing has an address")));
    }
    if let Some(resident) = resident {
        let mut names: Vec<_> =
            regions.iter().filter(|region| region.overlay).map(|region| region.module.clone()).collect();
        let is_named = |name: &str| name.eq_ignore_ascii_case(resident);
        regions.retain(|region| {
            !region.overlay
                || is_named(&region.module)
                || is_named(&region.path)
                || region.path.rsplit('/').take(1).any(is_named)
        });
        if !regions.iter().any(|region| region.overlay) {
            names.dedup();
            return Err(Error::usage(format!("no overlay is called \"{resident}\"; there are: {}", names.join(", "))));
        }
    }
    let location = |region: crate::media::Region| {
        let (within, link) = (region.within(address)?, region.link(address));
        let offset = region.offset.map(|start| start + within);
        Some(Location { path: region.path, module: region.module, section: region.section, within, offset, link })
    };
    Ok(regions.into_iter().filter_map(location).collect())
}

/// Reads an address as people write it: hexadecimal with `0x` or `$`, a leading zero or a letter, and otherwise decimal.
///
/// ```
/// use romlens::jobs::locate::parse_address;
///
/// for text in ["0x461C80", "00461c80", "461C80", "4594816"] {
///     assert_eq!(parse_address(text), Ok(0x46_1C80));
/// }
/// ```
pub fn parse_address(text: &str) -> Result<u64> {
    let digits = text.trim().to_lowercase().replace('_', "");
    let marked = digits.strip_prefix("0x").or_else(|| digits.strip_prefix('$')).or_else(|| digits.strip_suffix('h'));
    let is_hex = marked.is_some() || digits.starts_with('0') || !digits.bytes().all(|digit| digit.is_ascii_digit());
    u64::from_str_radix(marked.unwrap_or(&digits), if is_hex { 16 } else { 10 })
        .map_err(|_| Error::usage(format!("\"{text}\" is not a number; write one like 0x461C80")))
}
