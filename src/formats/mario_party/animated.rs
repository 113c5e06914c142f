//! Mario Party 2's animated backgrounds: frames that replace a few tiles (section 7).

use super::background::{Background, Tiles};
use crate::bytes::{Data, Error, Result, be32};
use crate::formats::hvq::Decoder;
use crate::media::Picture;

/// The background that each set belongs to. Only the game's code says so.
pub const SET_BACKGROUNDS: [usize; 5] = [2, 10, 21, 24, 37];
/// How long each frame is shown.
pub const TICKS: u32 = 16;

/// The bytes of each frame of the set at the start of `set`.
pub fn frames(set: &Data) -> Result<Vec<Result<Data>>> {
    let count = set.be32(0)?;
    if count > 256 {
        return Err(Error::damaged(0, format!("expected at most 256 frames, found {count}")).elsewhere("animation set"));
    }
    let frame = |index: u32| {
        let rest = set.clipped(set.be32(4 + 4 * u64::from(index))?.into(), u64::MAX);
        rest.window(0, rest.be32(4 * u64::from(rest.be32(0)?))?.into())
    };
    Ok((0..count).map(frame).collect())
}

/// A frame's tile numbers, and where each tile's bytes start and end.
pub fn tiles(frame: &[u8]) -> Result<Vec<(usize, std::ops::Range<usize>)>> {
    let tile = |index: usize| {
        let (start, end) = (be32(frame, 4 + 4 * index)? as usize, be32(frame, 8 + 4 * index)? as usize);
        Some((be32(frame.get(start..end)?, 0)? as usize, start + 4..end))
    };
    let count = be32(frame, 0)
        .filter(|count| (1..=4096).contains(count))
        .ok_or_else(|| Error::damaged(0, "expected a count of tiles"))?;
    (0..count as usize - 1)
        .map(|index| tile(index).ok_or_else(|| Error::damaged(4 + 4 * index, "a tile lies outside its frame")))
        .collect()
}

/// The background with a frame's tiles in place of its own.
pub fn picture(background: &Background, frame: &[u8]) -> Result<Picture> {
    let (mut picture, mut decoder, shared) = (background.picture()?, Decoder::default(), Tiles::default());
    picture.faults = picture.faults.into_iter().map(|fault| fault.elsewhere("background")).collect();
    for (number, span) in
        tiles(frame)?.into_iter().filter(|(number, _)| (1..=background.info.tile_count()).contains(number))
    {
        let ([x, y], start) = (background.info.corner(number), span.start as u64);
        if let Err(fault) = shared.draw(background, &mut decoder, &frame[span], picture.canvas(x, y)) {
            background.mark_bad(&mut picture, number, fault.within(format_args!("tile {number}"), start));
        }
    }
    Ok(picture)
}
