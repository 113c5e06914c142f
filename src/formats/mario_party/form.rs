//! FORM models: their chunks, names and textures (section 11). Geometry is not decoded.

use std::collections::HashMap;
use std::ops::Range;

use crate::bytes::{Cursor, Error, Result, be16, limits};
use crate::formats::n64::{Format, Texels};

/// The first bytes of a model.
pub const SIGNATURE: &[u8] = b"FORM";

/// One chunk.
#[derive(Clone, Debug)]
pub struct Chunk {
    /// Its four letters.
    pub tag: [u8; 4],
    /// Where its body lies.
    pub body: Range<usize>,
}

/// One bitmap of a `BMP1` chunk.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Its stored name, if the names hold it.
    pub name: Option<String>,
    /// 0 for a chunk's first bitmap, and 1 for its second.
    pub layer: u8,
    /// Its pixels, and where its RGBA8 palette lies; or why it cannot be read.
    pub image: Result<(Texels, Range<usize>)>,
}

/// A model's chunks and textures.
#[derive(Clone, Debug)]
pub struct Model {
    /// The chunks, as far as they could be followed.
    pub chunks: Vec<Chunk>,
    /// Why they could not be followed to the end.
    pub fault: Option<Error>,
    /// The textures, in stored order.
    pub textures: Vec<Texture>,
}

impl Model {
    /// Reads a model. Damage after the header keeps what came before it.
    pub fn read(file: &[u8]) -> Result<Self> {
        let mut cursor = Cursor::new(file);
        cursor.big_endian().signature(SIGNATURE)?;
        let end = (cursor.u32("Length")? as usize).saturating_add(8);
        cursor.signature(b"HBIN")?;
        let (mut chunks, mut fault) = (Vec::new(), None);
        while cursor.position() < end && fault.is_none() {
            let mut read = || {
                limits::ENTRIES.check(chunks.len() as u64)?;
                let (tag, len) =
                    (cursor.take("Chunk tag", 4)?.try_into().unwrap_or_default(), cursor.u32("Chunk length")? as usize);
                let start = cursor.position();
                cursor.take("Chunk", len)?;
                cursor.skip(len % 2);
                chunks.push(Chunk { tag, body: start..start + len });
                Ok(())
            };
            fault = read().err();
        }

        let tagged = |tag: &'static [u8; 4]| chunks.iter().filter(move |chunk| chunk.tag == *tag);
        let names = tagged(b"STRG").next().map(|chunk| names(&file[chunk.body.clone()])).unwrap_or_default();
        let mut palettes = HashMap::new();
        for Chunk { body, .. } in tagged(b"PAL1").filter(|chunk| chunk.body.len() >= 4) {
            let colours = be16(file, body.start + 2).map_or(0, usize::from).min(256);
            palettes
                .entry(be16(file, body.start))
                .or_insert(body.start + 4..body.end.min(body.start + 4 + 4 * colours));
        }
        let mut textures = Vec::new();
        for Chunk { body, .. } in tagged(b"BMP1") {
            let mut cursor = Cursor::new(&file[..body.end]);
            let name =
                cursor.big_endian().seek(body.start).u16("Name").ok().and_then(|index| names.get(usize::from(index)));
            let name = name.map(|name| name.escape_ascii().to_string());
            for layer in 0..cursor.u8("Bitmap count").unwrap_or(1) {
                let image = bitmap(&mut cursor, &palettes);
                textures.push(Texture { name: name.clone(), layer, image });
                if cursor.position() >= body.end || layer == 1 {
                    break;
                }
            }
        }
        Ok(Self { chunks, fault, textures })
    }
}

fn names(body: &[u8]) -> Vec<&[u8]> {
    let count = be16(body, 0).map_or(0, usize::from);
    let Some((lengths, mut text)) = body.get(2..).and_then(|rest| rest.split_at_checked(count)) else {
        return Vec::new();
    };
    lengths.iter().map_while(|length| text.split_off(..usize::from(*length))).collect()
}

fn bitmap(cursor: &mut Cursor, palettes: &HashMap<Option<u16>, Range<usize>>) -> Result<(Texels, Range<usize>)> {
    let (at, kind, bits) = (cursor.position(), cursor.u8("Kind")?, cursor.u8("Depth")?);
    let size = [cursor.u16("Width")?, cursor.u16("Height")?];
    let palette_name = (kind == 0x28).then(|| cursor.u32("Palette").map(|word| (word >> 16) as u16)).transpose()?;
    // The game reads only the low half of the length.
    let len = usize::from(cursor.skip(2).u16("Length")?);
    let (offset, pixels) = (cursor.position(), usize::from(size[0]) * usize::from(size[1]));
    cursor.take("Pixels", len)?;
    let format = match kind {
        0x24 => Format::Intensity(bits),
        0x25 => Format::IntensityAlpha(bits),
        0x26 | 0x27 => Format::Direct(bits),
        0x28 => Format::Indexed((8 * len).checked_div(pixels).unwrap_or(0).min(255) as u8),
        _ => return Err(Error::damaged(at, format!("expected a bitmap kind from 0x24 to 0x28, found {kind:#X}"))),
    };
    let texels = Texels { format, size, offset };
    if !format.exists() || pixels == 0 || texels.stored_size() > len as u64 {
        return Err(Error::damaged(at, format!("{len} bytes are not a {}×{} bitmap in {format}", size[0], size[1])));
    }
    let missing = |name| Error::damaged(at, format!("the model has no palette with the name number {name}"));
    let palette =
        palette_name.map(|name| palettes.get(&Some(name)).cloned().ok_or_else(|| missing(name))).transpose()?;
    Ok((texels, palette.unwrap_or_default()))
}
