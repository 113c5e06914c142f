//! An image pack: its frames, its animations, and the sheet of them all.

use std::sync::Arc;

use super::pictures::Image;
use crate::bytes::{Cursor, Data, Error, Link, Result};
use crate::formats::mario_party::image_pack::{ImagePack, Sequence};
use crate::media::{Animation, Column, Picture, Shape, Table, row};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Form, Node, OptionSpec, Options};

/// A pack with no animation table has no timing of its own.
const TICKS: OptionSpec =
    OptionSpec::choice("ticks", "Ticks for each frame (none are stored)", &["4", "1", "2", "3", "6", "8", "15", "30"]);

pub fn recognise(file: &Candidate) -> Recognised {
    if !ImagePack::is_one(file.head, file.data.len()) {
        return Ok(None);
    }
    let data = file.data.loaded()?;
    let pack = ImagePack::read(&mut Cursor::new(&data.all()?))?;
    found(Sprite { palette: pack.palette.clone().into(), pack: Arc::new(pack), data })
}

#[derive(Clone)]
struct Sprite {
    data: Data,
    pack: Arc<ImagePack>,
    palette: Arc<[[u8; 4]]>,
}

impl Sprite {
    /// The frames that have an area, with their numbers.
    fn images(&self) -> impl Iterator<Item = (usize, Image)> {
        let shown = self.pack.frames.iter().enumerate().filter(|(_, frame)| frame.texels.count() > 0);
        shown.map(|(n, frame)| {
            (
                n,
                Image {
                    file: self.data.clone(),
                    texels: frame.texels,
                    palette: self.palette.clone(),
                    origin: Some(frame.origin),
                },
            )
        })
    }

    fn only(&self) -> Option<Image> {
        self.images().next().filter(|_| self.images().nth(1).is_none()).map(|(_, image)| image)
    }

    /// Whether the frames can only be played in their own order.
    fn is_untimed(&self) -> bool {
        self.pack.animations == 0 && self.images().nth(1).is_some()
    }
}

impl Node for Sprite {
    fn kind(&self) -> &'static str {
        "image-pack"
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        let sprite = self.clone();
        let animations = Child::group("animations", move || {
            let child = |index: usize| {
                let sprite = sprite.clone();
                Child::derived(index).opens(move |_| {
                    let sequence = sprite
                        .pack
                        .sequence(&sprite.data.all()?, index)
                        .map_err(|error| error.elsewhere("its file"))?;
                    Ok(Timed { sprite: sprite.clone(), sequence })
                })
            };
            Ok((0..sprite.pack.animations).map(child).collect())
        });
        let frames = self.images().map(|(n, image)| Image::child(Ok(image), n, "frame"));
        Ok(frames.chain((self.pack.animations > 0).then_some(animations)).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        if let Some([x, y]) = self.only().and_then(|image| image.origin) {
            details.add("Origin", format!("{x}, {y}"));
        }
        ImagePack::read(&mut details.cursor(&self.data.all()?)).map(drop)
    }

    fn options(&self) -> Vec<OptionSpec> {
        self.is_untimed().then_some(TICKS).into_iter().collect()
    }

    fn forms(&self) -> Vec<Form> {
        let sheet: &[_] = if self.images().nth(1).is_some() || self.pack.animations > 0 { &[Form::Sheet] } else { &[] };
        [sheet, if self.is_untimed() { Form::ANIMATION } else { &[] }, Form::TABLE].concat()
    }

    fn shape(&self) -> Option<Shape> {
        self.only().map(|image| image.shape())
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        self.only().ok_or_else(|| Error::unsupported("this holds several pictures, not one"))?.decode()
    }

    fn sheet(&self) -> Result<Picture> {
        self.pack.sheet(&self.data.all()?)
    }

    fn animation(&self, options: &Options) -> Result<Animation<'_>> {
        let ticks: u16 = options.choice(TICKS)?.parse().unwrap_or(1);
        Ok(self.pack.animation(self.data.all()?, self.pack.in_order(ticks - 1, |_| true)))
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] = &[
            Column("Frame", 6),
            Column("Width", 6),
            Column("Height", 7),
            Column("Origin x", 9),
            Column("Origin y", 9),
        ];
        Ok(Table::new(COLUMNS, self.pack.frames.len(), |n| {
            let frame = self.pack.frames[n];
            let link = (frame.texels.count() > 0).then(|| Link::to(n.to_string()));
            Ok(row![n, frame.texels.size[0], frame.texels.size[1], frame.origin[0], frame.origin[1]].linking(0, link))
        }))
    }
}

/// One animation of a pack's table.
struct Timed {
    sprite: Sprite,
    sequence: Sequence,
}

impl Node for Timed {
    fn kind(&self) -> &'static str {
        "animation"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Steps", self.sequence.steps.len());
        details.add("Loops", self.sequence.loops);
        details.add(
            "Ticks, at 30 a second",
            self.sequence.steps.iter().map(|step| u64::from(step.duration) + 1).sum::<u64>(),
        );
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        let shows =
            self.sequence.steps.iter().any(|step| self.sprite.pack.frames[usize::from(step.frame)].texels.count() > 0);
        [if shows { Form::ANIMATION } else { &[] }, Form::TABLE].concat()
    }

    fn animation(&self, _: &Options) -> Result<Animation<'_>> {
        Ok(self.sprite.pack.animation(self.sprite.data.all()?, self.sequence.clone()))
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        const COLUMNS: &[Column] = &[
            Column("Step", 5),
            Column("Frame", 6),
            Column("Duration", 9),
            Column("Shift x", 8),
            Column("Shift y", 8),
            Column("Flip", 5),
        ];
        Ok(Table::new(COLUMNS, self.sequence.steps.len(), |n| {
            let step = self.sequence.steps[n];
            let flip = u8::from(step.flip[0]) | u8::from(step.flip[1]) << 1;
            Ok(row![n, step.frame, step.duration, step.shift[0], step.shift[1], flip]
                .linking(1, Link::to(format!("../../{}", step.frame))))
        }))
    }
}
