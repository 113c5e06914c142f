//! The main filesystem. A file is decompressed only when it is looked at.

use std::sync::Arc;

use super::rom::labels;
use super::{pictures, sprite};
use crate::bytes::{Cursor, Data, Link, Result, Value};
use crate::formats::hvq::MPS_SIGNATURE;
use crate::formats::mario_party::Rom;
use crate::formats::mario_party::compression::Record;
use crate::formats::mario_party::names::Named;
use crate::tree::hvq::{self, MpsPicture};
use crate::tree::recognise::{self, Candidate, Plain, Recognised, found};
use crate::tree::{Child, Details, Handle, Node};

/// The kinds that a file's content tells, in the order of section 4.
pub fn recognise(file: &Candidate) -> Recognised {
    match file.head.first_chunk() {
        Some(b"MTNX") => found(Plain("motion")),
        Some(b"MTSK") => found(Plain("skin")),
        _ => [pictures::recognise, sprite::recognise]
            .iter()
            .find_map(|recognise| recognise(file).transpose())
            .transpose(),
    }
}

pub fn list(rom: &Arc<Rom>) -> Result<Vec<Child>> {
    let count = rom.main()?.count;
    let labels = labels(rom, Named::Directory, count);
    let directory = |index: usize| {
        let rom = rom.clone();
        Child::group(index, move || {
            let records = rom.directory(index)?;
            Ok(records
                .iter()
                .enumerate()
                .map(|(n, at)| file(&rom.image, n, *at, records.get(n + 1).copied()))
                .collect())
        })
        .label(labels.get(&index))
    };
    Ok((0..count as usize).map(directory).collect())
}

/// A child whose bytes are those of the record at `offset`, decompressed.
pub fn record(image: &Data, name: usize, offset: u64) -> Child {
    let (image, for_fields) = (image.clone(), image.clone());
    let describe = move |details: &mut Details| {
        details.add("ROM offset", Value::Hex(offset)).links(Link::at("/", offset));
        if let Ok(record) = Record::at(&for_fields, offset) {
            details.add("Compression type", record.method);
        }
    };
    Child::lazy(name, 0, move || Record::unpack(&image, offset, u32::MAX).map(Data::from)).described(describe)
}

fn file(image: &Data, name: usize, offset: u64, next: Option<u64>) -> Child {
    let (child, image) = (record(image, name, offset), image.clone());
    child.opens_any(move |handle: &Handle| {
        if handle.data()?.is_empty() {
            return Ok(Box::new(Plain("empty")));
        }
        if let Some(node) = recognise::among(handle, &[hvq::recognise_signed as recognise::Format, recognise])? {
            return Ok(node);
        }
        // A picture has no mark of its own but the header that follows it.
        match next.filter(|next| Record::unpack(&image, *next, 7).is_ok_and(|head| head == MPS_SIGNATURE)) {
            Some(header) => Ok(Box::new(MpsPicture::new(
                handle.data()?.clone(),
                Record::unpack(&image, header, u32::MAX).map(Data::from),
            )?)),
            None => Ok(Box::new(Plain("file"))),
        }
    })
}

/// A record cut from a ROM has no signature, but its stream gives the stated size and ends where the file does.
pub fn recognise_record(file: &Candidate) -> Recognised {
    let Ok(record) = Record::read(&mut Cursor::new(file.head)) else { return Ok(None) };
    let stream = file.data.clipped(Record::SIZE, u64::MAX);
    if stream.len() > record.stream_bound() + 16 {
        return Ok(None);
    }
    let slack = if record.method == 5 { 128 } else { 16 };
    match record.decompress(&stream.all()?) {
        Ok((bytes, used)) if stream.len().saturating_sub(used as u64) < slack => {
            found(LooseRecord(record, bytes.into()))
        }
        _ => Ok(None),
    }
}

struct LooseRecord(Record, Data);

impl Node for LooseRecord {
    fn kind(&self) -> &'static str {
        "record"
    }

    fn bytes(&self) -> Option<Data> {
        Some(self.1.clone())
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        Ok(vec![Child::file("file", Ok(self.1.clone())).loose()])
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Compression type", self.0.method);
        Ok(())
    }
}
