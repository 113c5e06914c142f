//! Known names of assets, by their indices in the USA releases.

use std::collections::BTreeMap;

use super::Game;
use crate::bytes::map_of;

const TABLE: &str = include_str!("names.tsv");

/// What a name belongs to.
#[derive(Clone, Copy, Debug)]
pub enum Named {
    /// A directory of the HVQ filesystem.
    Background,
    /// A directory of the main filesystem.
    Directory,
    /// A file of the boards' directory.
    Board,
    /// A table in Mario Party 3's English string bank.
    Strings,
}

/// The index and the remaining columns of each row of one kind.
pub(super) fn rows(game: Game, named: Named) -> impl Iterator<Item = (usize, &'static str)> {
    let kind = ["background", "directory", "board", "strings"][named as usize];
    let prefix = format!("{}\t{kind}\t", game.number());
    TABLE.lines().filter_map(move |line| {
        let (index, rest) = line.strip_prefix(&prefix)?.split_once('\t')?;
        Some((index.parse().ok()?, rest))
    })
}

/// The known names of one kind, by index.
pub fn names(game: Game, named: Named) -> BTreeMap<usize, &'static str> {
    map_of(rows(game, named).map(|(index, rest)| (index, rest.split('\t').next().unwrap_or(rest))))
}
