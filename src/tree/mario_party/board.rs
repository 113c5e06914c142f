//! A board: its spaces as a table, and projected onto its background.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::board_drawing::{self, CHAINS, INVISIBLE, SPACES, Spot};
use super::rom::labels;
use super::{background, files};
use crate::bytes::{Cursor, Data, Error, Link, Result, Value, be16};
use crate::formats::mario_party::background::{Background, Info};
use crate::formats::mario_party::board::{self, Board, SPACE_SIZE, Space};
use crate::formats::mario_party::names::Named;
use crate::formats::mario_party::{Game, Rom};
use crate::media::{Column, Mark, Picture, Shape, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::still::legend;
use crate::tree::{Child, Details, Form, Node, OptionSpec, Options};

/// Mario Party 2's and 3's files look alike, but their types and cameras differ.
const GAME: OptionSpec = OptionSpec::choice("game", "Mario Party", &["unknown", "2", "3"]);

pub fn list(rom: &Arc<Rom>) -> Result<Vec<Child>> {
    let ((directory, numbers), count) = (board::files(rom.game), rom.main()?.count);
    let records = if directory < count as usize { rom.directory(directory)? } else { Vec::new() };
    let labels = labels(rom, Named::Board, count);
    let child = |number: usize| {
        let (rom, offset) = (rom.clone(), *records.get(number)?);
        let is_empty = rom.image.be32(offset) == Ok(0);
        let child = files::record(&rom.image, number, offset).label(labels.get(&number)).opens(move |handle| {
            let facts = board::facts(rom.game, number);
            let scene = |name| {
                Some((
                    name,
                    Scene::Picture(background::read(&rom, *facts.get(name)?).ok()?.into(), facts.get(name).copied()),
                ))
            };
            let scenes = ["background", "overview", "night"].into_iter().filter_map(scene).collect();
            let (duel, uncertain) = (facts.contains_key("duel"), facts.contains_key("uncertain"));
            Ok(BoardNode { duel, uncertain, ..BoardNode::new(handle.data()?, Some(rom.game), scenes)? })
        });
        (!is_empty).then_some(child)
    };
    Ok(numbers.into_iter().filter_map(child).collect())
}

/// A loose board has no signature, but its tables follow its header and fill the file. Its camera comes from a
/// companion: a background, or only that background's info file.
pub fn recognise(file: &Candidate) -> Recognised {
    let follows =
        |at, header| be16(file.head, at) == Some(header) && be16(file.head, 0) > Some(0) && file.data.len() < 1 << 17;
    let game = match (follows(6, 12), follows(4, 8)) {
        (true, _) => Some(Game::One),
        (false, true) => None,
        (false, false) => return Ok(None),
    };
    let scene = |(_, data): (_, Data)| match Background::read(&data, None) {
        Ok(background) => Some(("background", Scene::Picture(background.into(), None))),
        Err(_) => Some((
            "background",
            Scene::Camera(Info::read(&mut Cursor::new(&data.read_up_to(0, Info::SIZE).ok()?)).ok()?),
        )),
    };
    match BoardNode::new(file.data, game, file.handle.companions().into_iter().find_map(scene).into_iter().collect()) {
        Ok(node) if file.data.len() < node.board.end as u64 + 16 => found(node),
        _ => Ok(None),
    }
}

enum Scene {
    /// With its index, if it is in the ROM.
    Picture(Arc<Background>, Option<usize>),
    Camera(Info),
}

impl Scene {
    fn info(&self) -> &Info {
        match self {
            Self::Picture(background, _) => &background.info,
            Self::Camera(info) => info,
        }
    }
}

struct BoardNode {
    data: Data,
    board: Board,
    game: Option<Game>,
    duel: bool,
    uncertain: bool,
    scenes: Vec<(&'static str, Scene)>,
}

impl BoardNode {
    fn new(data: &Data, game: Option<Game>, scenes: Vec<(&'static str, Scene)>) -> Result<Self> {
        let board = Board::read(&mut Cursor::new(&data.all()?), game == Some(Game::One))?;
        Ok(Self { data: data.clone(), board, game, duel: false, uncertain: false, scenes })
    }

    fn view_option(&self) -> OptionSpec {
        const VIEWS: &[&str] = &["background", "overview", "night"];
        OptionSpec::choice(
            "view",
            "Drawn on",
            &VIEWS[..self.scenes.iter().zip(VIEWS).take_while(|(scene, view)| scene.0 == **view).count().max(1)],
        )
    }

    fn scene(&self, options: &Options) -> Result<Option<&Scene>> {
        let view = options.choice(self.view_option())?;
        Ok(self.scenes.iter().find(|(name, _)| *name == view).map(|(_, scene)| scene))
    }

    fn game(&self, options: &Options) -> Result<Option<Game>> {
        Ok(self.game.or([("2", Game::Two), ("3", Game::Three)]
            .into_iter()
            .find(|(name, _)| Ok(*name) == options.choice(GAME))
            .map(|(_, game)| game)))
    }

    fn spots(&self, options: &Options) -> Result<Vec<Spot>> {
        let (game, scene) = (self.game(options)?, self.scene(options)?);
        let spot = |space: &Space| Spot {
            centre: game
                .zip(scene)
                .and_then(|(game, scene)| board::project(game, scene.info(), space.position))
                .map(|pixel| pixel.map(|part| part as f32)),
            name: game.and_then(|game| board::space_type(game, self.duel, space.kind)),
        };
        Ok(self.board.spaces.iter().map(spot).collect())
    }

    fn to_json(&self, options: &Options) -> Result<Data> {
        #[derive(Serialize)]
        struct JsonSpace {
            index: usize,
            flags: u16,
            r#type: u8,
            name: Option<&'static str>,
            position: [f64; 3],
            pixel: Option<[f32; 2]>,
        }
        #[derive(Serialize)]
        struct JsonBoard<'a> {
            game: Option<u8>,
            width: Option<u32>,
            height: Option<u32>,
            spaces: Vec<JsonSpace>,
            chains: &'a [Vec<u16>],
            other_chains: &'a [Vec<u16>],
        }
        let space = |((index, &Space { flags, kind, position }), Spot { centre, name })| JsonSpace {
            index,
            flags,
            r#type: kind,
            name,
            position: position.map(f64::from),
            pixel: centre,
        };
        let size = self.scene(options)?.map(|scene| scene.info().size());
        let board = JsonBoard {
            game: self.game(options)?.map(Game::number),
            width: size.map(|size| size[0]),
            height: size.map(|size| size[1]),
            spaces: self.board.spaces.iter().enumerate().zip(self.spots(options)?).map(space).collect(),
            chains: &self.board.chains,
            other_chains: &self.board.other_chains,
        };
        Ok(crate::media::json(&board).into_bytes().into())
    }
}

impl Node for BoardNode {
    fn kind(&self) -> &'static str {
        "board"
    }

    fn has_children(&self) -> bool {
        !self.board.spaces.is_empty()
    }

    fn has_gallery(&self) -> bool {
        false
    }

    fn children(&self) -> Result<Vec<Child>> {
        let space = |(index, spot): (usize, Spot)| {
            let (bytes, centre) = (
                self.data.window((self.board.spaces_offset + SPACE_SIZE * index) as u64, SPACE_SIZE as u64),
                spot.centre,
            );
            Child::file(index, bytes)
                .label(spot.name)
                .opens(move |handle| Ok(SpaceNode { data: handle.data()?.clone(), centre }))
        };
        let spaces: Vec<_> = self.spots(&Options::default())?.into_iter().enumerate().map(space).collect();
        Ok(vec![Child::group("spaces", move || Ok(spaces.clone()))])
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let mut counts = BTreeMap::new();
        let names = self.spots(&Options::default())?.into_iter().map(|spot| spot.name).filter(|_| self.game.is_some());
        names
            .zip(&self.board.spaces)
            .for_each(|(name, space)| *counts.entry((name.map_or(u8::MAX, |_| space.kind), name)).or_default() += 1);
        details.fields.extend(
            counts
                .iter()
                .map(|((_, name), count)| legend(name.unwrap_or("Invisible"), *count, board_drawing::colour(*name))),
        );
        for (name, scene) in &self.scenes {
            if let Scene::Picture(_, Some(index)) = scene {
                details.add(format!("Its {name}"), *index).links(Link::to(format!("/backgrounds/{index}")));
            }
        }
        if self.scenes.is_empty() {
            details.warn("it is not known which background this board lies on, so it is not drawn");
        } else if self.uncertain {
            details.warn("the sources are not sure that this board lies on this background");
        }
        Board::read(&mut details.cursor(&self.data.all()?), self.game == Some(Game::One)).map(drop)
    }

    fn options(&self) -> Vec<OptionSpec> {
        let layers = self.shape().into_iter().flat_map(|_| [SPACES, INVISIBLE, CHAINS]);
        layers
            .chain((self.scenes.len() > 1).then(|| self.view_option()))
            .chain(self.game.is_none().then_some(GAME))
            .collect()
    }

    fn forms(&self) -> Vec<Form> {
        Form::TABLE.to_vec()
    }

    fn export(&self, form: Form, options: &Options) -> Option<Result<Data>> {
        (form == Form::Json).then(|| self.to_json(options))
    }

    fn shape(&self) -> Option<Shape> {
        let Some((_, Scene::Picture(background, _))) = self.scenes.first() else { return None };
        Some(Shape::new(background.info.size()[0], background.info.size()[1], "board"))
    }

    fn picture(&self, options: &Options) -> Result<Picture> {
        let Some(Scene::Picture(background, _)) = self.scene(options)? else {
            return Err(Error::unsupported("this board has no background"));
        };
        if self.game(options)?.is_none() {
            return Err(Error::usage("this board may be Mario Party 2's or 3's; set the option \"game\""));
        }
        let mut picture = background.picture()?;
        picture.faults = picture.faults.into_iter().map(|fault| fault.elsewhere("background")).collect();
        board_drawing::draw(&mut picture, &self.board, &self.spots(options)?, options).map(|()| picture)
    }

    fn marks(&self, options: &Options) -> Result<Vec<Mark>> {
        let (mut marks, width) = (Vec::new(), self.scene(options)?.map_or(0, |scene| scene.info().size()[0]));
        for (index, spot) in self.spots(options)?.iter().enumerate() {
            if let (Some([x, y]), Some(reach)) = (spot.centre, spot.radius(width, options)?.map(|radius| radius + 4.0))
            {
                let (label, link) = (
                    format!("Space {index}: {}", spot.name.unwrap_or("invisible")),
                    Link::to(format!("spaces/{index}")),
                );
                marks.push(Mark { area: [x - reach, y - reach, 2.0 * reach, 2.0 * reach], label, link, grid: None });
            }
        }
        Ok(marks)
    }

    fn table(&self, options: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] = &[
            Column("Index", 6),
            Column("Type", 5),
            Column("Name", 11),
            Column("Flags", 6),
            Column("X", 11),
            Column("Y", 11),
            Column("Z", 11),
            Column("Pixel x", 10),
            Column("Pixel y", 10),
            Column("Chains", 8),
        ];
        let (spots, mut chains) = (self.spots(options)?, vec![Vec::new(); self.board.spaces.len()]);
        for (number, chain) in self.board.chains.iter().enumerate() {
            chain.iter().for_each(|space| chains[usize::from(*space)].push(number.to_string()));
        }
        Ok(Table::new(COLUMNS, spots.len(), move |n| {
            let (Space { flags, kind, position: [x, y, z] }, spot) = (self.board.spaces[n], &spots[n]);
            let [left, top] = spot.centre.map_or(["".into(), "".into()], |centre| centre.map(Value::Float));
            Ok(row![n, kind, spot.name.unwrap_or_default(), flags, x, y, z, left, top, chains[n].join(" ")]
                .linking(0, Link::to(format!("spaces/{n}"))))
        }))
    }
}

struct SpaceNode {
    data: Data,
    centre: Option<[f32; 2]>,
}

impl Node for SpaceNode {
    fn kind(&self) -> &'static str {
        "space"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        Space::read(&mut details.cursor(&self.data.all()?))?;
        details.fields.extend(self.centre.map(|[x, y]| crate::bytes::Field::new("Pixel", format!("{x:.1}, {y:.1}"))));
        Ok(())
    }
}
