//! Published facts about the unmodified USA ROMs (section 15), with which a reader can check itself.

use super::Game;

/// Entry counts.
#[derive(Clone, Copy, Debug)]
pub struct Totals {
    /// Directories of the HVQ filesystem.
    pub backgrounds: usize,
    /// Tiles in all of them.
    pub tiles: usize,
    /// Directories of the main filesystem.
    pub directories: usize,
    /// Files in all of them.
    pub files: usize,
}

/// The counts of a game's USA release.
pub fn totals(game: Game) -> Totals {
    match game {
        Game::One => Totals { backgrounds: 105, tiles: 4875, directories: 73, files: 3302 },
        Game::Two => Totals { backgrounds: 67, tiles: 4141, directories: 77, files: 4484 },
        Game::Three => Totals { backgrounds: 35, tiles: 4037, directories: 104, files: 4767 },
    }
}

/// The SHA-1 of one stored tile and of its pixels as big-endian RGBA5551 with the alpha bit set.
#[derive(Clone, Copy, Debug)]
pub struct TileHash<'a> {
    /// The background's index.
    pub background: usize,
    /// The tile's number, from 1.
    pub tile: usize,
    /// The hash of the stored bytes.
    pub stored: &'a str,
    /// The hash of the pixels.
    pub pixels: &'a str,
}

/// The published hashes of a game's tiles. Those published for Mario Party 1 come from a faulty decoder.
pub fn tile_hashes(game: Game) -> Vec<TileHash<'static>> {
    let rows: &[_] = match game {
        Game::One => &[],
        Game::Two => &[
            (1, "1ff08093b6353e24f79f588fe5de8d4d82afab5f", "c26516fe2044869b00f936297b3fb05cbb335d17"),
            (2, "a71c50f986b5f985137b1defd03e67b91357c70a", "fc66a286666f935c8a4b0be9aa96280f3d564f3b"),
            (8, "c6b24841aefc68934fb064ea482b67f6075f8411", "9b147a3bb302aaa5010933c444fb30d717badb92"),
        ],
        Game::Three => &[
            (1, "b9c2efe89ee9ea2cab18ab89fc23d3a3885468a6", "24f79ed8e30201843516da57ae10d213f817be98"),
            (2, "035aa963a730ba95da192985f33028da0c863b4b", "f05930a611f21aceccd4d23af5385cd189a14af8"),
            (8, "6850e37e437a604cd67814da396b855b11aecb60", "8db29428a2fb6670f9e80dd131f71a42985489dd"),
        ],
    };
    rows.iter().map(|&(tile, stored, pixels)| TileHash { background: 3, tile, stored, pixels }).collect()
}
