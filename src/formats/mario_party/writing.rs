//! Building a background directory, and finding room for it in a ROM without patching code (section 16).

use super::Game;
use super::background::{Background, Info};
use crate::bytes::{Error, Result};
use crate::formats::hvq::{Encoded, TILE_TAG};

/// The size of every retail tile.
pub const TILE: [u16; 2] = [64, 48];
/// The most that flash cartridges and emulators take.
const LARGEST_ROM: usize = 64 << 20;

/// An info file with a camera that looks down at the origin, for a directory that replaces none.
pub fn plain_info([across, down]: [u32; 2]) -> Vec<u8> {
    let camera = [17.0, 0.1, 0.0, 1000.0, 1000.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_bits);
    [TILE[0].into(), TILE[1].into(), across, down].into_iter().chain(camera).flat_map(u32::to_be_bytes).collect()
}

fn tag(encoded: &Encoded) -> &'static [u8] {
    if encoded.header.is_some() { TILE_TAG } else { &[] }
}

/// The stored size of each tile.
pub fn tile_sizes(encoded: &Encoded) -> Vec<usize> {
    encoded.tiles.iter().map(|tile| tag(encoded).len() + tile.len()).collect()
}

/// The bytes of a directory that are not in the encoder's files.
pub fn overhead(tiles: usize, has_header: bool) -> usize {
    12 + Info::SIZE as usize + 4 * tiles + if has_header { 4 + TILE_TAG.len() * tiles } else { 0 }
}

/// A directory with a closed table.
pub fn directory(info: &[u8], encoded: &Encoded) -> Vec<u8> {
    let tiles = encoded.tiles.iter().map(|tile| [tag(encoded), tile].concat());
    let files: Vec<_> = [info.to_vec()].into_iter().chain(encoded.header.clone()).chain(tiles).collect();
    let mut table = vec![files.len() + 1, 4 * (files.len() + 2)];
    files.iter().for_each(|file| table.push(table[table.len() - 1] + file.len()));
    table.into_iter().flat_map(|word| (word as u32).to_be_bytes()).chain(files.concat()).collect()
}

/// The size of the heap that holds stored tiles until they are decoded.
pub fn heap(game: Game) -> usize {
    [0x2_0000, 0x1_8000, 0x1A_0000][game as usize]
}

/// The most stored bytes in any 6 × 6 tiles, which the game can ask for at once.
pub fn busiest_screen(sizes: &[usize], across: usize) -> usize {
    let total = |corner: usize| {
        let (rows, left) = (sizes.chunks(across).skip(corner / across).take(6), corner % across);
        rows.flat_map(|row| row.iter().skip(left).take(6)).sum()
    };
    (0..sizes.len()).map(total).max().unwrap_or(0)
}

/// The same for a background as it is stored.
pub fn busiest_screen_of(background: &Background) -> usize {
    let sizes: Vec<_> =
        (1..=background.info.tile_count()).map(|n| background.tile_span(n).map_or(0, |span| span.len())).collect();
    busiest_screen(&sizes, background.info.grid[0] as usize)
}

/// Writes `bytes` over the `room` bytes at `old` if they fit, and otherwise in the padding or past the end. Gives their offset.
pub fn place(image: &mut Vec<u8>, (old, room): (usize, usize), bytes: &[u8]) -> Result<usize> {
    if bytes.len() <= room {
        image[old..][..bytes.len()].copy_from_slice(bytes);
        return Ok(old);
    }
    let start = (image.iter().rposition(|byte| *byte != 0xFF).unwrap_or(0) + 17).next_multiple_of(16);
    // The zeros after them keep a last run of 0xFF from being taken for padding later.
    let end = start + bytes.len() + 4;
    if end > LARGEST_ROM {
        return Err(Error::new(crate::ErrorKind::Limit, "there is no room: the ROM would pass 64 MiB"));
    }
    if end > image.len() {
        image.resize(end.next_multiple_of(16), 0xFF);
    }
    image[start..end].copy_from_slice(&[bytes, &[0; 4]].concat());
    Ok(start)
}
