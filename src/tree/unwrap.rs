//! Wrappers around a user's file. Each turns one source into another, so nothing above needs to know of it.

use crate::bytes::{Data, Result};
use crate::formats::disc::{chd, cso};
use crate::formats::zip;

const ROM_ENDINGS: [&str; 4] = [".z64", ".v64", ".n64", ".rom"];
const IMAGE_ENDINGS: [&str; 4] = [".iso", ".cso", ".zso", ".chd"];

/// What a file holds, if it is only a wrapper; otherwise the file itself.
pub fn unwrap(mut data: Data) -> Result<Data> {
    if data.read_up_to(0, 4)? == zip::SIGNATURE
        && let Some(member) = wrapped_member(real_members(&data)?)
    {
        data = member.open()?;
    }
    image(data)
}

/// The disc image in a CSO, ZSO or CHD; otherwise the file itself.
pub fn image(data: Data) -> Result<Data> {
    let head = data.read_up_to(0, 8)?.into_owned();
    if cso::is_cso(&head) {
        cso::open(data)
    } else if head == chd::SIGNATURE {
        chd::open(data)
    } else {
        Ok(data)
    }
}

/// The member that an archive exists to hold: its largest disc image, its only ROM, or a file that is nearly all of it.
fn wrapped_member(members: Vec<zip::Member>) -> Option<zip::Member> {
    let ending_in = |endings: [&'static str; 4]| {
        members.iter().filter(move |member| endings.iter().any(|ending| member.name.to_lowercase().ends_with(ending)))
    };
    let total = members.iter().map(|member| member.size).fold(0, u64::saturating_add);
    let is_index = |member: &zip::Member| member.name.to_lowercase().ends_with(".hd6");
    let dominates = |member: &&zip::Member| members.len() == 1 || member.size >= (1 << 20).max(total - total / 50);
    let dominant = || members.iter().find(dominates).filter(|_| !members.iter().any(is_index));
    let rom = || ending_in(ROM_ENDINGS).next().filter(|_| ending_in(ROM_ENDINGS).count() == 1);
    ending_in(IMAGE_ENDINGS).max_by_key(|member| member.size).or_else(rom).or_else(dominant).cloned()
}

/// An archive's files, without the attribute files that macOS adds.
pub fn real_members(data: &Data) -> Result<Vec<zip::Member>> {
    let mut members = zip::members(data)?;
    members.retain(|member| !member.name.starts_with("__MACOSX/"));
    Ok(members)
}
