use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::frames;
use super::rom::labels;
use crate::bytes::{Data, Error, Link, Result, be32};
use crate::formats::mario_party::background::{Background, Info, TileKind, Tiles};
use crate::formats::mario_party::names::Named;
use crate::formats::mario_party::{Game, Rom, animated};
use crate::media::{Animation, Mark, Picture, Shape};
use crate::tree::hvq::{self, MpsHeaderFile};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Node, Options};

/// A directory has no signature, but its count word fits its first offset, and an info file lies there.
pub fn recognise(file: &Candidate) -> Recognised {
    let (Some(count), Some(first)) = (be32(file.head, 0), be32(file.head, 4)) else { return Ok(None) };
    let table_fits = first % 4 == 0 && (16..=0x40000).contains(&first) && (1..first / 4).contains(&count);
    if !table_fits {
        return Ok(None);
    }
    match Background::read(file.data, None) {
        Ok(background) => found(BackgroundNode::new(background)?),
        Err(error) if first - 4 * count <= 16 && be32(file.head, 8) == Some(first + Info::SIZE as u32) => Err(error),
        Err(_) => Ok(None),
    }
}

pub fn read(rom: &Rom, index: usize) -> Result<Background> {
    let (section, size) = (rom.backgrounds()?, rom.image.len());
    if index >= section.count as usize {
        return Err(Error::unsupported(format!("this ROM has no background {index}")));
    }
    let start = rom.entry(section, index)?;
    if start >= size {
        let message = format!("expected a directory within the ROM's {size:#X} bytes, found the offset {start:#X}");
        return Err(Error::damaged(section.offset + 4 + 4 * index as u64, message).elsewhere("ROM"));
    }
    Background::read(&rom.image.clipped(start, size), Some(rom.game))
}

pub fn list(rom: &Arc<Rom>) -> Result<Vec<Child>> {
    let count = rom.backgrounds()?.count;
    let labels = labels(rom, Named::Background, count);
    let child = |index| {
        let (for_bytes, rom) = (rom.clone(), rom.clone());
        Child::lazy(index, 0, move || Ok(read(&for_bytes, index)?.data)).label(labels.get(&index)).opens(move |_| {
            Ok(BackgroundNode { place: Some((rom.clone(), index)), ..BackgroundNode::new(read(&rom, index)?)? })
        })
    };
    Ok((0..count as usize).map(child).collect())
}

struct BackgroundNode {
    background: Arc<Background>,
    /// Its ROM and its index there.
    place: Option<(Arc<Rom>, usize)>,
    kinds: BTreeMap<TileKind, usize>,
    /// Tiles that are of no known kind or lie outside the directory.
    bad_tiles: Vec<(usize, Error)>,
}

impl BackgroundNode {
    /// The frames of its animation set, if it has one with any.
    fn frames(&self) -> Option<Result<Vec<Result<Data>>>> {
        let (rom, index) = self.place.as_ref().filter(|(rom, _)| rom.game == Game::Two)?;
        let set = animated::SET_BACKGROUNDS.iter().position(|background| background == index)?;
        let section = rom.animations().ok().filter(|section| set < section.count as usize)?;
        let frames = rom.entry(section, set).and_then(|start| animated::frames(&rom.image.clipped(start, u64::MAX)));
        Some(frames).filter(|frames| !frames.as_ref().is_ok_and(Vec::is_empty))
    }

    fn new(background: Background) -> Result<Self> {
        let mut kinds = BTreeMap::new();
        let bad_tiles = background.each_tile(|_, tile| {
            *kinds.entry(background.tile_kind(tile)?).or_default() += 1;
            Ok(())
        })?;
        Ok(Self { background: Arc::new(background), place: None, kinds, bad_tiles })
    }
}

fn window(background: &Background, span: Result<Range<usize>>) -> Result<Data> {
    let span = span.map_err(|error| error.elsewhere("directory"))?;
    background.loaded()?.window(span.start as u64, span.len() as u64)
}

impl Node for BackgroundNode {
    fn kind(&self) -> &'static str {
        "background"
    }

    fn fault(&self) -> Option<Error> {
        self.bad_tiles.first().map(|(_, fault)| fault.clone())
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        let background = self.background.clone();
        let header = background.has_header.then(|| {
            // Editors leave a mere stub here when no tile needs it.
            let in_use = self.kinds.contains_key(&TileKind::Mps);
            Child::file("header", window(&background, background.span(1)))
                .opens(move |handle| Ok(MpsHeaderFile { data: handle.data()?.clone(), in_use }))
        });
        let tiles = Child::group("tiles", move || {
            let shared = Arc::new(Tiles::default());
            let tile = |number| {
                let (background, shared) = (background.clone(), shared.clone());
                Child::file(number, window(&background, background.tile_span(number))).opens(move |handle| {
                    let data = handle.data()?.clone();
                    let kind = background.tile_kind(&data.all()?)?;
                    Ok(Tile { background: background.clone(), shared: shared.clone(), number, kind, data })
                })
            };
            Ok((1..=background.info.tile_count()).map(tile).collect())
        });
        let frames = self.frames().map(|frames| frames::group(&self.background, frames));
        Ok(frames.into_iter().chain([tiles]).chain(header).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let (background, bytes) = (&self.background, self.background.loaded()?.all()?);
        if let Some((rom, index)) = &self.place {
            let offset = rom.entry(rom.backgrounds()?, *index)?;
            details.add("ROM offset", crate::bytes::Value::Hex(offset)).links(Link::at("/", offset));
        }
        let first = be32(&bytes, 4).unwrap_or_default() as usize;
        let mut cursor = details.cursor(&bytes);
        cursor.big_endian().u32("Count word")?;
        cursor.block("Offset table", first - 4)?;
        Info::read(&mut cursor)?;
        if let (true, Ok(span)) = (background.has_header, background.span(1)) {
            let field = details.add("HVQ-MPS header", format!("{} bytes", span.len()));
            field.at(span.start as u64, span.len() as u64).links(Link::to("header"));
        }
        let kinds = self.kinds.iter().map(|(kind, count)| format!("{count} {kind}"));
        let bad = (!self.bad_tiles.is_empty()).then(|| format!("{} bad", self.bad_tiles.len()));
        let field = details.add("Tiles", kinds.chain(bad).collect::<Vec<_>>().join(", ")).links(Link::to("tiles"));
        if let Ok(span) = background.tile_span(1) {
            field.at(span.start as u64, (bytes.len() - span.start) as u64);
        }
        Ok(())
    }

    fn shape(&self) -> Option<Shape> {
        let ([width, height], kinds) = (self.background.info.size(), self.kinds.keys().map(TileKind::to_string));
        Some(Shape::new(width, height, kinds.collect::<Vec<_>>().join(" + ")))
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        self.background.picture()
    }

    fn forms(&self) -> Vec<Form> {
        self.frames().map(|_| Form::ANIMATION.to_vec()).unwrap_or_default()
    }

    fn animation(&self, _: &Options) -> Result<Animation<'_>> {
        let frames = self.frames().ok_or_else(|| Error::unsupported("this background is not animated"))?;
        Ok(frames::animation(&self.background, frames?))
    }

    fn marks(&self, _: &Options) -> Result<Vec<Mark>> {
        let info = &self.background.info;
        let mark = |number| {
            let ([x, y], [width, height]) = (info.corner(number), info.tile);
            let (label, link) = (format!("Tile {number}"), Link::to(format!("tiles/{number}")));
            Mark {
                area: [x, y, width, height].map(|side| side as f32),
                label,
                link,
                grid: Some("Tile grid".to_owned()),
            }
        };
        Ok((1..=info.tile_count()).map(mark).collect())
    }
}

struct Tile {
    background: Arc<Background>,
    shared: Arc<Tiles>,
    number: usize,
    kind: TileKind,
    data: Data,
}

impl Node for Tile {
    fn kind(&self) -> &'static str {
        "tile"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let ([x, y], bytes) = (self.background.info.corner(self.number), self.data.all()?);
        details.add("Position", format!("{x}, {y}")).links(Link::to("../.."));
        match self.kind {
            TileKind::Hvq2 => hvq::describe_hvq2(details, &bytes),
            TileKind::Mps => hvq::describe_mps(details, &bytes),
            TileKind::Lz => {
                let mut cursor = details.cursor(&bytes);
                cursor.big_endian().u32("Compression type")?;
                cursor.u32("Decompressed size")?;
                cursor.block("Stream", bytes.len() - 8).map(drop)
            }
            TileKind::Raw => {
                let [width, height] = self.background.info.tile;
                details.cursor(&bytes).block("Pixels", (2 * width * height) as usize).map(drop)
            }
        }
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::new(self.background.info.tile[0], self.background.info.tile[1], self.kind))
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        self.shared.picture(&self.background, &self.data.all()?)
    }
}
