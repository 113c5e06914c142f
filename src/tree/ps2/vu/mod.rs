//! Captures of the vector units, and the listing that they share.

mod profile;
mod triple;

pub use profile::recognise_profile;
pub use triple::recognise_triple;

use crate::bytes::Link;
use crate::formats::ps2::vu::code;
use crate::media::{Column, Row, row};

const LISTING: &[Column] = &[
    Column("Address", 7),
    Column("Pair", 17),
    Column("Flags", 5),
    Column("Upper", 32),
    Column("Lower", 28),
    Column("Note", 18),
];

fn pair_row(address: u32, pair: u64, size: Option<u32>, note: &str) -> Row {
    let text = code::disassemble(pair, size.map(|size| (address, size)));
    let link = text.target.map(|target| Link::at("", target.into()));
    row![format!("{address:04x}"), format!("{pair:016x}"), text.flags, text.upper, text.lower, note].linking(4, link)
}
