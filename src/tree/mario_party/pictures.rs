//! Files that are a list of pictures: FORM models, raw images and fonts.

use std::sync::Arc;

use crate::bytes::{Data, Error, Link, Result, limits};
use crate::formats::mario_party::form::{self, Model};
use crate::formats::mario_party::raw_image::RawImages;
use crate::formats::n64::{Texels, palette16};
use crate::media::{Picture, Shape};
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::still::Still;
use crate::tree::{Child, Details, Node, Options};

/// One picture of a file that is in memory.
#[derive(Clone)]
pub struct Image {
    pub file: Data,
    pub texels: Texels,
    pub palette: Arc<[[u8; 4]]>,
    pub origin: Option<[i16; 2]>,
}

impl Image {
    pub fn shape(&self) -> Shape {
        Shape::new(self.texels.size[0], self.texels.size[1], self.texels.format)
    }

    pub fn decode(&self) -> Result<Picture> {
        self.texels.decode(&self.file.all()?, &self.palette)
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let offset = self.texels.offset as u64;
        details
            .add("Pixels", format!("from {offset:#X} in the file"))
            .at(0, self.texels.stored_size())
            .links(Link::at("..", offset));
        if let Some([x, y]) = self.origin {
            details.add("Origin", format!("{x}, {y}"));
        }
        if self.texels.passes_palette(&self.file.all()?, self.palette.len()) {
            details.warn(format!(
                "some pixels lie past the palette's {} colours, and are transparent",
                self.palette.len()
            ));
        }
        Ok(())
    }

    pub fn child(image: Result<Self>, name: usize, kind: &'static str) -> Child {
        let bytes =
            image.clone().and_then(|image| image.file.window(image.texels.offset as u64, image.texels.stored_size()));
        Child::file(name, bytes.map_err(|error| error.elsewhere("its file"))).opens(move |handle| {
            handle.data()?;
            let (image, described) = (image.clone()?, image.clone()?);
            Ok(Still {
                kind,
                shape: image.shape(),
                decode: move || image.decode(),
                describe: move |details: &mut Details| described.describe(details),
            })
        })
    }
}

pub fn recognise(file: &Candidate) -> Recognised {
    if file.head.starts_with(form::SIGNATURE) && file.head.get(8..12) == Some(b"HBIN") {
        let data = file.data.loaded()?;
        let (bytes, model) = (data.all()?, Model::read(&data.all()?)?);
        let image = |texture: &form::Texture| {
            let palette = |range| bytes.get(range).map_or(&[][..], |colours: &[u8]| colours.as_chunks().0).into();
            let image = texture.image.clone().map(|(texels, colours)| Image {
                file: data.clone(),
                texels,
                palette: palette(colours),
                origin: None,
            });
            (
                texture
                    .name
                    .as_ref()
                    .map(|name| if texture.layer > 0 { format!("{name} (second bitmap)") } else { name.clone() }),
                image,
            )
        };
        found(Pictures {
            images: model.textures.iter().map(image).collect(),
            layout: Layout::Model(model),
            data: data.clone(),
        })
    } else if let Some(raw) = RawImages::read(file.head, file.data.len()) {
        let data = file.data.loaded()?;
        limits::ENTRIES.check(data.len() / 32)?;
        let palette: Arc<[_]> = palette16(&data.all()?[raw.palette.clone()]).into();
        let images = raw
            .images()
            .map(|texels| (None, Ok(Image { file: data.clone(), texels, palette: palette.clone(), origin: None })));
        found(Pictures { images: images.collect(), layout: Layout::Raw(raw), data: data.clone() })
    } else {
        Ok(None)
    }
}

enum Layout {
    Model(Model),
    Raw(RawImages),
}

struct Pictures {
    data: Data,
    layout: Layout,
    /// Each with its stored name.
    images: Vec<(Option<String>, Result<Image>)>,
}

impl Pictures {
    fn only(&self) -> Option<&Image> {
        if let [(_, Ok(image))] = &self.images[..] { Some(image) } else { None }
    }
}

impl Node for Pictures {
    fn kind(&self) -> &'static str {
        if let Layout::Raw(raw) = &self.layout { raw.kind } else { "form" }
    }

    fn label(&self) -> Option<String> {
        self.only().and_then(|_| self.images[0].0.clone())
    }

    fn fault(&self) -> Option<Error> {
        if let Layout::Model(model) = &self.layout { model.fault.clone() } else { None }
    }

    fn has_children(&self) -> bool {
        !self.images.is_empty()
    }

    fn children(&self) -> Result<Vec<Child>> {
        let kind = if matches!(self.layout, Layout::Model(_)) { "texture" } else { "picture" };
        Ok(self
            .images
            .iter()
            .enumerate()
            .map(|(n, (name, image))| Image::child(image.clone(), n, kind).label(name.as_ref()))
            .collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let bytes = self.data.all()?;
        let mut cursor = details.cursor(&bytes);
        match &self.layout {
            Layout::Raw(raw) => {
                raw.header.iter().try_for_each(|name| cursor.big_endian().u32(name).map(drop))?;
                (!raw.palette.is_empty()).then(|| cursor.block("Palette", raw.palette.len())).transpose()?;
                cursor.block("Pixels", bytes.len() - raw.palette.end).map(drop)
            }
            Layout::Model(model) => {
                cursor.big_endian().signature(form::SIGNATURE)?;
                cursor.u32("Length")?;
                cursor.text("Type", 4)?;
                let chunk = |chunk: &form::Chunk| {
                    cursor
                        .seek(chunk.body.start - 8)
                        .block(&format!("{} chunk", chunk.tag.escape_ascii()), 8 + chunk.body.len())
                        .map(drop)
                };
                model.chunks.iter().take(500).try_for_each(chunk)
            }
        }
    }

    fn shape(&self) -> Option<Shape> {
        self.only().map(Image::shape)
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        self.only()
            .ok_or_else(|| Error::unsupported(format!("this holds {} pictures, not one", self.images.len())))?
            .decode()
    }
}
