//! Wrappers around a user's file. Each turns one source into another, so nothing above needs to know of it.

use crate::bytes::{Data, Result};
use crate::formats::zip;

/// The endings of the files that make a ZIP archive a mere wrapper.
const WRAPPED_ENDINGS: [&str; 4] = [".z64", ".v64", ".n64", ".rom"];

/// What a file holds, if it is only a wrapper; otherwise the file itself.
pub fn unwrap(data: Data) -> Result<Data> {
    if !data.read_up_to(0, 8)?.starts_with(zip::SIGNATURE) {
        return Ok(data);
    }
    let members = real_members(&data)?;
    let is_wrapped =
        |member: &&zip::Member| WRAPPED_ENDINGS.iter().any(|ending| member.name.to_lowercase().ends_with(ending));
    let wrapped: Vec<_> = members.iter().filter(is_wrapped).collect();
    // Whatever it is called, a member that is nearly all of the archive is what the archive is for.
    let total = members.iter().map(|member| member.size).fold(0, u64::saturating_add);
    let dominant = members.iter().find(|member| members.len() == 1 || member.size >= (1 << 20).max(total - total / 50));
    match (&wrapped[..], dominant) {
        (&[only], _) | ([], Some(only)) => only.open(),
        _ => Ok(data),
    }
}

/// An archive's files, without the attribute files that macOS adds.
pub fn real_members(data: &Data) -> Result<Vec<zip::Member>> {
    let mut members = zip::members(data)?;
    members.retain(|member| !member.name.starts_with("__MACOSX/"));
    Ok(members)
}
