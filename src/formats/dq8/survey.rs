//! Whole-archive validation (section 2.4). A wrong reading of the entries passes a spot check, but not this.

use super::hd6::Member;
use crate::bytes::{Data, Result, sorted_by};
use crate::formats::disc::SECTOR;

/// How the members lie in the DAT.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// Members that end past the DAT.
    pub past_end: usize,
    /// Members that start inside one that starts earlier.
    pub overlaps: usize,
    /// Gaps of a sector or more between members.
    pub wide_gaps: usize,
    /// Bytes after the last member.
    pub tail: u64,
    /// The sum of the sizes.
    pub total: u64,
}

impl Survey {
    /// Surveys members against a DAT of `size` bytes.
    pub fn new(members: &[Member], size: u64) -> Self {
        let stored = members.iter().filter(|member| member.size > 0);
        let ranges = sorted_by(stored.map(|member| (member.offset, member.offset + member.size)), |range| *range);
        let (mut survey, mut reached) = (Self::default(), 0);
        for &(start, end) in &ranges {
            survey.past_end += usize::from(end > size);
            survey.overlaps += usize::from(start < reached);
            survey.wide_gaps += usize::from(start >= reached + SECTOR);
            survey.total += end - start;
            reached = reached.max(end);
        }
        Self { tail: size.saturating_sub(reached), ..survey }
    }
}

/// Of the members whose ending promises a signature, how many have it at their offset, and how many there are.
pub fn signatures(members: &[Member], dat: &Data) -> Result<(usize, usize)> {
    let (mut found, mut expected) = (0, 0);
    for member in members {
        let fits: fn(&[u8]) -> bool = match member.name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "img" => |head| head.starts_with(b"IM3\0"),
            "tm2" => |head| head.starts_with(b"TIM2"),
            "wav" | "mwv" => |head| head.starts_with(b"RIFF"),
            "ico" => |head| head.starts_with(&[0, 0, 1, 0]),
            "txt" | "cfg" | "lst" => {
                |head| head.first().is_some_and(|first| *first >= b' ' || first.is_ascii_whitespace())
            }
            _ => continue,
        };
        if let Some(data) = member.open(dat).ok().filter(|data| !data.is_empty())
            && !super::hd6::is_dummy(&data)?
        {
            expected += 1;
            found += usize::from(fits(&data.read_up_to(0, 4)?));
        }
    }
    Ok((found, expected))
}
