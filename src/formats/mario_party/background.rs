//! One directory of the HVQ filesystem: a camera and a grid of tiles (section 6).

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::Game;
use super::compression::Record;
use crate::bytes::{Cursor, Data, Error, Result, be32, limits};
use crate::formats::hvq::{self, Decoder, Geometry, Hvq2Header, MpsCodebook};
use crate::formats::n64;
use crate::media::{Canvas, Picture};

/// The info file (section 6.3).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Info {
    /// A tile's width and height in pixels.
    pub tile: [u32; 2],
    /// Tiles across and down.
    pub grid: [u32; 2],
    /// The vertical field of view in degrees.
    pub fov: f32,
    /// What board positions are multiplied by, in Mario Party 2 and 3.
    pub scale: f32,
    /// The camera's position.
    pub eye: [f32; 3],
    /// The point that it looks at.
    pub target: [f32; 3],
    /// Its up vector.
    pub up: [f32; 3],
}

impl Info {
    /// The file's size.
    pub const SIZE: u64 = 60;

    /// Reads and checks an info file at the cursor.
    pub fn read(cursor: &mut Cursor) -> Result<Self> {
        let at = cursor.big_endian().position();
        let tile = [cursor.u32("Tile width")?, cursor.u32("Tile height")?];
        if !tile.iter().all(|side| (8..=256).contains(side)) || tile[0] % 8 != 0 || tile[1] % 4 != 0 {
            return Err(Error::damaged(at, format!("expected tiles of 64×48, found {}×{}", tile[0], tile[1])));
        }
        let grid = [cursor.u32("Tiles across")?, cursor.u32("Tiles down")?];
        if !grid.iter().all(|count| (1..=0xFFFF).contains(count)) {
            return Err(Error::damaged(at + 8, format!("expected a grid of tiles, found {}×{}", grid[0], grid[1])));
        }
        let (fov, scale) = (cursor.f32("Field of view")?, cursor.f32("Scale")?);
        let (eye, target) = (cursor.floats("Camera position")?, cursor.floats("Camera target")?);
        Ok(Self { tile, grid, fov, scale, eye, target, up: cursor.floats("Camera up")? })
    }

    /// The picture's width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.tile[0] * self.grid[0], self.tile[1] * self.grid[1]]
    }

    /// The number of tiles.
    pub fn tile_count(&self) -> usize {
        self.grid[0] as usize * self.grid[1] as usize
    }

    /// The top left pixel of the tile numbered `number`, from 1. The bottom row comes first (section 6.4).
    pub fn corner(&self, number: usize) -> [u32; 2] {
        let (row, column) = ((number as u32 - 1) / self.grid[0], (number as u32 - 1) % self.grid[0]);
        [column * self.tile[0], (self.grid[1] - 1 - row) * self.tile[1]]
    }
}

/// How a tile is stored (section 6.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TileKind {
    /// A complete HVQ 2.0 picture.
    Hvq2,
    /// An HVQ-MPS picture that uses the directory's header.
    Mps,
    /// RGBA5551, compressed as type 3.
    Lz,
    /// Bare RGBA5551.
    Raw,
}

impl fmt::Display for TileKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["HVQ 2.0", "HVQ-MPS", "LZ", "raw"][*self as usize])
    }
}

/// A background. Its bytes are read when a tile is first wanted.
pub struct Background {
    /// The directory, from its count word to the end of its last tile.
    pub data: Data,
    /// Its info file.
    pub info: Info,
    /// Whether file 1 is an HVQ-MPS header, as in Mario Party 2 and 3.
    pub has_header: bool,
    offsets: Vec<u32>,
    loaded: OnceLock<Result<Data>>,
}

impl Background {
    /// Reads the directory at the start of `data`, which may go on past it. With no game, file 1 tells the kind.
    pub fn read(data: &Data, game: Option<Game>) -> Result<Self> {
        let first = data.be32(4)?;
        if first % 4 != 0 || !(16..=0x40000).contains(&first) {
            return Err(Error::damaged(4, format!("expected the offset of an info file, found {first:#X}")));
        }
        let head = data.read(0, u64::from(first) + Info::SIZE)?;
        let info = Info::read(Cursor::new(&head).seek(first as usize))?;
        let mut offsets: Vec<_> =
            head[4..first as usize].as_chunks().0.iter().map(|word| u32::from_be_bytes(*word)).collect();
        let has_header = match game {
            Some(game) => game != Game::One,
            None => data.read_up_to(offsets[1].into(), 7)? == hvq::MPS_SIGNATURE,
        };
        // The count word has two readings, so the info file decides (section 6.2).
        let needed = info.tile_count() as u64 + 2 + u64::from(has_header);
        if needed > offsets.len() as u64 {
            let (tiles, room) = (info.tile_count(), offsets.len());
            return Err(Error::damaged(0, format!("{tiles} tiles need {needed} offsets, but the table has {room}")));
        }
        offsets.truncate(needed as usize);
        // A damaged offset must not lengthen the directory; a cut-off one keeps all there is.
        let last = u64::from(offsets[offsets.len() - 1]);
        let inside = || offsets.iter().map(|offset| u64::from(*offset)).filter(|offset| *offset <= data.len()).max();
        let end =
            if last >= u64::from(offsets[offsets.len() - 2]).max(head.len() as u64) { Some(last) } else { inside() };
        let data = data.clipped(0, end.unwrap_or_default().clamp(head.len() as u64, limits::IN_MEMORY.most));
        Ok(Self { data, info, has_header, offsets, loaded: OnceLock::new() })
    }

    /// Where file `index` lies in the directory: 0 is the info file.
    pub fn span(&self, index: usize) -> Result<Range<usize>> {
        let (start, end) = (self.offsets[index], self.offsets[index + 1]);
        if start > end || u64::from(end) > self.data.len() {
            let found = format!("found {start:#X} to {end:#X}");
            let message = format!("expected a span within the directory's {:#X} bytes, {found}", self.data.len());
            return Err(Error::damaged(4 + 4 * index, message));
        }
        Ok(start as usize..end as usize)
    }

    /// Where the tile numbered `number`, from 1, lies in the directory.
    pub fn tile_span(&self, number: usize) -> Result<Range<usize>> {
        self.span(number + usize::from(self.has_header))
    }

    /// The directory's bytes, in memory.
    pub fn loaded(&self) -> Result<&Data> {
        self.loaded.get_or_init(|| self.data.loaded()).as_ref().map_err(Clone::clone)
    }

    /// The kind of a tile of this directory.
    pub fn tile_kind(&self, tile: &[u8]) -> Result<TileKind> {
        let raw_size = 2 * self.info.tile[0] as usize * self.info.tile[1] as usize;
        let expected = match self.has_header {
            true if tile.starts_with(hvq::TILE_TAG) => return Ok(TileKind::Mps),
            true if matches!(be32(tile, 0), Some(2..=4)) => return Ok(TileKind::Lz),
            true => "\"HVQS\" or compression type 3".to_owned(),
            false if tile.starts_with(b"HVQ ") => return Ok(TileKind::Hvq2),
            false if tile.len() >= raw_size => return Ok(TileKind::Raw),
            false => format!("\"HVQ 2.0\" or {raw_size} bytes of pixels"),
        };
        let (size, start) = (tile.len(), crate::bytes::hex(&tile[..tile.len().min(4)]));
        Err(Error::damaged(0, format!("expected {expected}, found {size} bytes that start with 0x{start}")))
    }

    /// Runs `each` on every tile's number and bytes, and gives the faults by tile number.
    pub fn each_tile(&self, mut each: impl FnMut(usize, &[u8]) -> Result<()>) -> Result<Vec<(usize, Error)>> {
        let bytes = self.loaded()?.all()?;
        // Tiles that do not overlap add up to the directory. This bounds the work that overlapping ones can ask for.
        let mut budget = 4 * bytes.len();
        let mut run = |number| {
            let span = self.tile_span(number).map_err(|error| error.within(format_args!("tile {number}"), 0))?;
            let start = span.start;
            let result = match budget.checked_sub(span.len()) {
                Some(left) => {
                    budget = left;
                    each(number, &bytes[span])
                }
                None => Err(Error::damaged(0, "it overlaps other tiles")),
            };
            result.map_err(|error| error.within(format_args!("tile {number}"), start as u64))
        };
        Ok((1..=self.info.tile_count()).filter_map(|number| Some((number, run(number).err()?))).collect())
    }

    /// Decodes the whole picture, opaque. A bad tile is hatched and listed in [`Picture::faults`].
    pub fn picture(&self) -> Result<Picture> {
        let ([width, height], info) = (self.info.size(), &self.info);
        let (mut picture, mut decoder, tiles) = (Picture::blank(width, height)?, Decoder::default(), Tiles::default());
        let faults = self.each_tile(|number, tile| {
            let [x, y] = info.corner(number);
            tiles.draw(self, &mut decoder, tile, picture.canvas(x, y))
        })?;
        for (number, fault) in faults {
            self.mark_bad(&mut picture, number, fault);
        }
        Ok(picture)
    }

    pub(super) fn mark_bad(&self, picture: &mut Picture, number: usize, fault: Error) {
        let [x, y] = self.info.corner(number);
        picture.canvas(x, y).hatch(self.info.tile[0], self.info.tile[1]);
        picture.faults.push(fault);
    }
}

/// What the tiles of one background share. It is built when the first HVQ-MPS tile needs it.
#[derive(Default)]
pub struct Tiles(OnceLock<Result<MpsCodebook>>);

impl Tiles {
    /// Decodes one tile of `background` by itself.
    pub fn picture(&self, background: &Background, tile: &[u8]) -> Result<Picture> {
        let mut picture = Picture::blank(background.info.tile[0], background.info.tile[1])?;
        self.draw(background, &mut Decoder::default(), tile, picture.canvas(0, 0))?;
        Ok(picture)
    }

    pub(super) fn draw(
        &self,
        background: &Background,
        decoder: &mut Decoder,
        tile: &[u8],
        mut canvas: Canvas,
    ) -> Result<()> {
        let [width, height] = background.info.tile;
        let check_size = |geometry: Geometry| match [geometry.width(), geometry.height()] {
            size if size == [width, height] => Ok(()),
            [w, h] => Err(Error::damaged(0, format!("expected a tile of {width}×{height}, found {w}×{h}"))),
        };
        let unpacked;
        let pixels = match background.tile_kind(tile)? {
            TileKind::Hvq2 => {
                let header = Hvq2Header::read(&mut Cursor::new(tile))?;
                check_size(header.geometry)?;
                return decoder.hvq2(&header, tile, canvas);
            }
            TileKind::Mps => {
                let read = || MpsCodebook::new(&background.loaded()?.all()?[background.span(1)?]);
                let codebook = self.0.get_or_init(read).as_ref().map_err(|error| error.clone().elsewhere("header"))?;
                check_size(codebook.header.geometry)?;
                return decoder.mps(codebook, tile, canvas);
            }
            TileKind::Lz => {
                // The size that follows the type stands where a record's stream repeats its own.
                unpacked = Record { size: 2 * width * height, method: 3 }.decompress(&tile[4..])?.0;
                &unpacked
            }
            TileKind::Raw => tile,
        };
        for (row, stored) in canvas.rows(width, height).zip(pixels.as_chunks::<2>().0.chunks(width as usize)) {
            row.iter_mut().zip(stored).for_each(|(pixel, [high, low])| *pixel = n64::rgba16([*high, low | 1]));
        }
        Ok(())
    }
}
