//! Board definitions (section 13), and where their spaces fall on a background (section 8).

use std::collections::BTreeMap;

use super::Game;
use super::background::Info;
use super::names::{Named, rows};
use crate::bytes::{Cursor, Error, Result, limits, map_of};

/// A space's size in the file.
pub const SPACE_SIZE: usize = 16;

/// One space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// Of unknown use.
    pub flags: u16,
    /// Its type, which [`space_type`] names.
    pub kind: u8,
    /// Where it is, with y up.
    pub position: [f32; 3],
}

impl Space {
    /// Reads a space at the cursor.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        Ok(Self {
            flags: cursor.big_endian().hex16("Flags")?,
            kind: cursor.u16("Type")? as u8,
            position: cursor.floats("Position")?,
        })
    }
}

/// A board file.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// The spaces.
    pub spaces: Vec<Space>,
    /// Where the first lies in the file.
    pub spaces_offset: usize,
    /// Space numbers in walking order. Forks between chains are in the game's code, not here.
    pub chains: Vec<Vec<u16>>,
    /// Mario Party 1's other list of chains, whose use is unknown.
    pub other_chains: Vec<Vec<u16>>,
    /// The end of the last byte that was used.
    pub end: usize,
}

impl Board {
    /// Reads a board. Mario Party 1's have two lists of chains.
    pub fn read(cursor: &mut Cursor, two_lists: bool) -> Result<Self> {
        let count = cursor.big_endian().u16("Spaces")?;
        let other_count = if two_lists { cursor.u16("Other chains")? } else { 0 };
        let (chain_count, spaces_offset) = (cursor.u16("Chains")?, cursor.hex16("Spaces offset")?.into());
        let other_offset = if two_lists { cursor.hex16("Other chains offset")? } else { 0 };
        let chains_offset = cursor.hex16("Chains offset")?;
        let mut table = Cursor::new(cursor.seek(spaces_offset).block("Space table", SPACE_SIZE * usize::from(count))?);
        let spaces = (0..count).map(|_| Space::read(&mut table)).collect::<Result<_>>()?;

        let (mut end, mut total, mut cursor) = (cursor.position(), 0, Cursor::new(cursor.bytes()));
        let mut chain = |list: u16, index: u16| {
            let start = usize::from(list)
                + usize::from(
                    cursor.big_endian().seek(usize::from(list) + 2 * usize::from(index)).u16("Chain offset")?,
                );
            let length = cursor.seek(start).u16("Chain length")?;
            total = limits::ENTRIES.check(total as u64 + u64::from(length))?;
            let chain: Vec<_> = (0..length).map(|_| cursor.u16("Space number")).collect::<Result<_>>()?;
            end = end.max(cursor.position());
            match chain.iter().find(|space| **space >= count) {
                Some(space) => {
                    Err(Error::damaged(start, format!("chain {index} has space {space}, but there are {count}")))
                }
                None => Ok(chain),
            }
        };
        let chains = (0..chain_count).map(|index| chain(chains_offset, index)).collect::<Result<_>>()?;
        let other_chains = (0..other_count).map(|index| chain(other_offset, index)).collect::<Result<_>>()?;
        Ok(Self { spaces, spaces_offset, chains, other_chains, end })
    }
}

/// Where a board position falls on a background, in pixels from its top left corner. `None` behind the camera.
pub fn project(game: Game, info: &Info, position: [f32; 3]) -> Option<[f64; 2]> {
    type Vector = [f64; 3];
    let dot = |a: Vector, b: Vector| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let unit = |a: Vector| a.map(|part| part / dot(a, a).sqrt());
    let cross = |a: Vector, b: Vector| [(1, 2), (2, 0), (0, 1)].map(|(m, n)| a[m] * b[n] - a[n] * b[m]);

    let shrink = if game == Game::Two && info.eye[1] >= 1000.0 { 1.2 } else { 1.0 };
    let (eye, scale) = (
        info.eye.map(|part| f64::from(part) / shrink),
        if game == Game::One { 1.0 } else { f64::from(info.scale) / shrink },
    );
    let forward = unit([0, 1, 2].map(|n| f64::from(info.target[n]) - eye[n]));
    let right = unit(cross(forward, info.up.map(f64::from)));
    let (away, [width, height]) =
        ([0, 1, 2].map(|n| scale * f64::from(position[n]) - eye[n]), info.size().map(f64::from));
    let span = if game == Game::Three { height.max(0.75 * width) } else { height };
    let focal = span / 2.0 / (f64::from(info.fov).to_radians() / 2.0).tan() / dot(away, forward);
    let pixel = [width / 2.0 + focal * dot(away, right), height / 2.0 - focal * dot(away, cross(right, forward))];
    (dot(away, forward) > 0.0 && pixel.iter().all(|part| part.is_finite())).then_some(pixel)
}

/// The name of a type of space, or `None` if it is invisible.
pub fn space_type(game: Game, duel: bool, kind: u8) -> Option<&'static str> {
    let names: &[&str] = match (game, duel) {
        (Game::One, _) => {
            &["", "Blue", "Red", "Mini-game", "Happening", "Star", "Chance", "Start", "Mushroom", "Bowser"]
        }
        (Game::Three, true) => &[
            "",
            "",
            "Happening",
            "Game Guy",
            "",
            "Reverse",
            "Basic",
            "Red start",
            "Mini-game",
            "Blue start",
            "Power-up",
        ],
        (Game::Three, false) if kind >= 15 => return (kind == 15).then_some("Game Guy"),
        _ => &[
            "",
            "Blue",
            "Red",
            "",
            "Happening",
            "Chance",
            "Item",
            "Bank",
            "",
            "Battle",
            "",
            "",
            "Bowser",
            "Arrow",
            "Star",
            "Black star",
            "Toad",
            "Baby Bowser",
        ],
    };
    names.get(usize::from(kind)).copied().filter(|name| !name.is_empty())
}

/// The main directory that holds a game's boards, and their file numbers in it.
pub fn files(game: Game) -> (usize, Vec<usize>) {
    match game {
        Game::One => (10, (69..=78).chain([83]).collect()),
        Game::Two => (10, (64..=80).collect()),
        Game::Three => (19, (570..=583).collect()),
    }
}

/// What is known of a board: the indices of its `background`, `overview` and `night` pictures, and the marks
/// `duel` and `uncertain`.
pub fn facts(game: Game, file: usize) -> BTreeMap<&'static str, usize> {
    let listed = rows(game, Named::Board).find(|(index, _)| *index == file).and_then(|(_, rest)| rest.split_once('\t'));
    let pairs = listed.into_iter().flat_map(|(_, facts)| facts.split(' '));
    map_of(pairs.filter_map(|pair| pair.split_once('=').and_then(|(key, value)| Some((key, value.parse().ok()?)))))
}
