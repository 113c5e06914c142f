//! HVQ pictures and header files that stand alone.

use super::handle::stem;
use super::recognise::{Candidate, Recognised, found};
use super::{Details, Findings, Node, Options};
use crate::bytes::{Cursor, Data, Error, Result, be32};
use crate::formats::hvq::{self, Geometry, Hvq2Header, MpsCodebook, MpsHeader, MpsSections};
use crate::media::{Picture, Shape};

pub fn recognise(file: &Candidate) -> Recognised {
    if file.head.starts_with(hvq::TILE_TAG) {
        found(MpsPicture::new(file.data.clone(), header_for(file))?)
    } else {
        recognise_signed(file)
    }
}

/// The two kinds of file that need no other.
pub fn recognise_signed(file: &Candidate) -> Recognised {
    let data = file.data.clone();
    if file.head.starts_with(hvq::HVQ2_SIGNATURE) {
        found(Hvq2Picture { geometry: Hvq2Header::read(&mut Cursor::new(file.head))?.geometry, data })
    } else if file.head.starts_with(hvq::MPS_SIGNATURE) {
        MpsHeader::read(&mut Cursor::new(file.head))?;
        found(MpsHeaderFile { data, in_use: true })
    } else {
        Ok(None)
    }
}

/// An HVQ-MPS picture with no tag is known only by having a header and a table of sections that fit it.
pub fn recognise_bare(file: &Candidate) -> Recognised {
    let fits = |(_, offset): (_, usize)| (0x30..=file.data.len()).contains(&(offset as u64));
    if !MpsSections::read(&mut Cursor::new(file.head)).is_ok_and(|table| table.sections().all(fits)) {
        return Ok(None);
    }
    match header_for(file) {
        Err(_) if !(file.handle.path().is_empty() && be32(file.head, 4) == Some(0x30)) => Ok(None),
        header => found(MpsPicture::new(file.data.clone(), header)?),
    }
}

/// A wrong header decodes to a wrong picture, so only a header that the user or its name ties to the picture is used.
fn header_for(file: &Candidate) -> Result<Data> {
    let handle = file.handle;
    let same_stem = |name: &str| stem(name).eq_ignore_ascii_case(stem(handle.name()));
    let chosen_together = handle.inputs().folder.is_none() && handle.inputs().files.len() > 1;
    let searches: [&dyn Fn() -> _; 3] =
        [&|| handle.companions(), &|| handle.neighbours(same_stem), &|| handle.neighbours(|_| chosen_together)];
    for search in searches {
        let mut headers = search();
        headers.retain(|(_, data)| data.read_up_to(0, 7).is_ok_and(|head| head == hvq::MPS_SIGNATURE));
        if headers.len() > 1 {
            headers.retain(|(name, _)| same_stem(name));
        }
        if let [(_, header)] = &headers[..] {
            return Ok(header.clone());
        }
    }
    Err(Error::needs(
        "HVQ-MPS header",
        "an HVQ-MPS picture needs its header file, the one that starts with \"HVQ-MPS\"",
    ))
}

fn shape(geometry: Geometry, format: &str) -> Shape {
    Shape::new(geometry.width(), geometry.height(), format)
}

/// Adds each section's data as a field.
fn describe_sections(details: &mut Details, file: &[u8], sections: impl Iterator<Item = (&'static str, usize)>) {
    for (name, offset) in sections {
        if let Some(length) = be32(file, offset) {
            let span = (4 + u64::from(length)).min((file.len() - offset) as u64);
            details.add(format!("{name}: data"), format!("{length} bytes")).at(offset as u64, span);
        }
    }
}

pub fn describe_hvq2(details: &mut Details, file: &[u8]) -> Result<()> {
    let header = Hvq2Header::read(&mut details.cursor(file))?;
    describe_sections(details, file, header.sections());
    Ok(())
}

pub fn describe_mps(details: &mut Details, file: &[u8]) -> Result<()> {
    let table = MpsSections::read(&mut details.cursor(file))?;
    describe_sections(details, file, table.sections());
    Ok(())
}

struct Hvq2Picture {
    data: Data,
    geometry: Geometry,
}

impl Node for Hvq2Picture {
    fn kind(&self) -> &'static str {
        "hvq2"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        describe_hvq2(details, &self.data.all()?)
    }

    fn shape(&self) -> Option<Shape> {
        Some(shape(self.geometry, "HVQ 2.0"))
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        hvq::decode_hvq2(&self.data.all()?)
    }
}

pub struct MpsHeaderFile {
    pub data: Data,
    /// False if no picture needs it, so that its faults harm nothing.
    pub in_use: bool,
}

impl Node for MpsHeaderFile {
    fn kind(&self) -> &'static str {
        "hvq-mps-header"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let file = self.data.all()?;
        match MpsHeader::read(&mut details.cursor(&file)) {
            Ok(header) => describe_sections(details, &file, header.sections()),
            Err(error) if self.in_use => return Err(error),
            Err(error) => details.warn(format!("No tile uses this header, and none could: {error}")),
        }
        Ok(())
    }

    fn verify(&self, _: &mut Findings) -> Result<()> {
        if self.in_use { MpsCodebook::new(&self.data.all()?).map(drop) } else { Ok(()) }
    }
}

pub struct MpsPicture {
    data: Data,
    header: Data,
    geometry: Geometry,
}

impl MpsPicture {
    pub fn new(data: Data, header: Result<Data>) -> Result<Self> {
        let header = header?;
        let fixed = MpsHeader::read(&mut Cursor::new(&header.read_up_to(0, 0x40)?));
        Ok(Self { data, geometry: fixed.map_err(|error| error.elsewhere("HVQ-MPS header"))?.geometry, header })
    }
}

impl Node for MpsPicture {
    fn kind(&self) -> &'static str {
        "hvq-mps-picture"
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        describe_mps(details, &self.data.all()?)
    }

    fn shape(&self) -> Option<Shape> {
        Some(shape(self.geometry, "HVQ-MPS"))
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        hvq::decode_mps(&self.header.all()?, &self.data.all()?)
    }
}
