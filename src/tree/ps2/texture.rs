//! TIM2 files: one picture, several, or a canvas.

use crate::bytes::{Cursor, Data, Error, Result};
use crate::formats::ps2::tim2::{self, CANVAS_SIZE, Header};
use crate::media::{Picture, Shape};
use crate::tree::recognise::{Candidate, Recognised};
use crate::tree::{Child, Details, Node, OptionSpec, Options};

const SWIZZLE: OptionSpec = OptionSpec::choice("swizzle", "Swizzled pixels", &["auto", "on", "off"]);

pub fn recognise(file: &Candidate) -> Recognised {
    file.head.starts_with(tim2::SIGNATURE).then(|| open(file.data, None)).transpose()
}

/// `swizzled` is what the file's bank says, if it is in one.
pub fn open(data: &Data, swizzled: Option<bool>) -> Result<Box<dyn Node>> {
    let (count, start) = tim2::read_file_header(&mut Cursor::new(&data.read_up_to(0, 16)?))?;
    Ok(match count {
        _ if data.len() <= CANVAS_SIZE => Box::new(Canvas(Texture::read(data, 16, swizzled)?)),
        0 => return Err(Error::damaged(6, "expected at least one picture, found none")),
        1 => Box::new(Texture::read(data, start, swizzled)?.checked()?),
        _ => Box::new(Several { data: data.clone(), count, start, swizzled }),
    })
}

struct Texture {
    data: Data,
    /// Where its header lies: 0 if it is one of several, and otherwise after the file's header.
    start: u64,
    header: Header,
    swizzled: Option<bool>,
}

impl Texture {
    fn read(data: &Data, start: u64, swizzled: Option<bool>) -> Result<Self> {
        let header = Header::read(Cursor::new(&data.read_up_to(0, start + 48)?).seek(start as usize))?;
        Ok(Self { data: data.clone(), start, header, swizzled })
    }

    fn checked(self) -> Result<Self> {
        self.header.check(self.data.len() - self.start).map_err(|error| error.within("TIM2", self.start)).map(|()| self)
    }

    fn describe_headers(&self, details: &mut Details) -> Result<()> {
        let head = self.data.read_up_to(0, self.start + 48)?;
        let mut cursor = details.cursor(&head);
        (self.start > 0).then(|| tim2::read_file_header(&mut cursor)).transpose()?;
        Header::read(cursor.seek(self.start as usize)).map(drop)
    }
}

impl Node for Texture {
    fn kind(&self) -> &'static str {
        "texture"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        self.describe_headers(details)?;
        let [pixels, palette, end] = self.header.offsets.map(|offset| self.start + offset);
        details.add("Pixels", format!("{} bytes", palette - pixels)).at(pixels, palette - pixels);
        (end > palette).then(|| details.add("Palette", format!("{} bytes", end - palette)).at(palette, end - palette));
        match self.swizzled.filter(|_| self.header.can_swizzle()) {
            Some(swizzled) => details.fields.push(crate::bytes::Field::new("Swizzled, says its bank", swizzled)),
            None if self.header.can_swizzle() => {
                details.warn("nothing says whether these pixels are swizzled, so the smoother reading is shown")
            }
            None => {}
        }
        Ok(())
    }

    fn options(&self) -> Vec<OptionSpec> {
        vec![SWIZZLE]
    }

    fn shape(&self) -> Option<Shape> {
        Some(Shape::new(self.header.size[0], self.header.size[1], self.header.format()))
    }

    fn picture(&self, options: &Options) -> Result<Picture> {
        let chosen = options.choice(SWIZZLE)?;
        self.header.decode(
            &self.data.read(self.start, self.header.offsets[2])?,
            if chosen == "auto" { self.swizzled } else { Some(chosen == "on") },
        )
    }
}

/// A header alone. The game paints the picture as it runs.
struct Canvas(Texture);

impl Node for Canvas {
    fn kind(&self) -> &'static str {
        "canvas"
    }

    fn label(&self) -> Option<String> {
        Some(format!("Canvas of {} × {}", self.0.header.size[0], self.0.header.size[1]))
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        self.0.describe_headers(details)
    }
}

struct Several {
    data: Data,
    count: u16,
    start: u64,
    swizzled: Option<bool>,
}

impl Node for Several {
    fn kind(&self) -> &'static str {
        "tim2"
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        let (mut children, mut next, swizzled) = (Vec::new(), Some(self.start), self.swizzled);
        while let Some(start) = next.filter(|_| children.len() < self.count.into()) {
            let rest = self.data.clipped(start, u64::MAX);
            let size = Texture::read(&rest, 0, swizzled)
                .and_then(Texture::checked)
                .map(|texture| texture.header.offsets[2])
                .ok();
            let bytes = rest.clipped(0, size.unwrap_or(u64::MAX));
            children.push(
                Child::file(children.len(), Ok(bytes))
                    .opens(move |handle| Texture::read(handle.data()?, 0, swizzled)?.checked()),
            );
            next = size.map(|size| start + size);
        }
        Ok(children)
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        tim2::read_file_header(&mut details.cursor(&self.data.read_up_to(0, 16)?)).map(drop)
    }
}
