//! What was added, removed and changed between two trees. A change is reported at the innermost node that has it.

use std::collections::HashMap;

use serde::Serialize;

use super::walk::{CHUNK, below};
use crate::bytes::{Data, Error, Result, limits, sorted_by};
use crate::media::Picture;
use crate::tree::{Form, Handle, Note, Options};

/// The most fields, and the most rows, that are spelled out for one node.
const SPELLED: usize = 20;

/// One node that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Change {
    /// `added`, `removed` or `changed`.
    pub change: &'static str,
    /// The node in the first tree, or in the second if it was added.
    pub path: String,
    /// The node in the second tree, or in the first if it was removed.
    pub other_path: String,
    /// Its bytes, fields, rows and pixels that differ.
    pub details: Vec<String>,
    /// The first byte that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// Whether its picture differs.
    pub picture: bool,
}

/// The outcome of [`compare`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Comparison {
    /// The nodes that differ, in the order of the tree.
    pub changes: Vec<Change>,
    /// Containers that also differ outside their changed nodes: in tables, code or padding.
    pub notes: Vec<Note>,
}

/// Compares two nodes and all below them. Children are paired by name.
pub fn compare(old: &Handle, new: &Handle) -> Result<Comparison> {
    let mut comparison = Comparison::default();
    visit(old, new, true, &mut comparison, &mut Vec::new(), &mut Vec::new())?;
    old.check_work().and(new.check_work()).map(|()| comparison)
}

/// The first offset at which two runs of bytes differ, and how many do, outside the sorted ranges in `skip`.
fn differing(old: &Data, new: &Data, skip: &[(u64, u64)]) -> Result<Option<(u64, u64)>> {
    let (shared, mut first, mut count, mut at) = (old.len().min(new.len()), None, old.len().abs_diff(new.len()), 0);
    let mut buffers = [(); 2].map(|()| vec![0; shared.min(CHUNK) as usize]);
    for (end, len) in skip.iter().chain(&[(shared, 0)]) {
        for start in (at..shared.min(*end)).step_by(CHUNK as usize) {
            let [old_part, new_part] =
                buffers.each_mut().map(|buffer| &mut buffer[..(shared.min(*end) - start).min(CHUNK) as usize]);
            old.read_at(start, old_part).and_then(|()| new.read_at(start, new_part))?;
            let (old, new) = (&*old_part, &*new_part);
            if old != new {
                let differs = || old.iter().zip(new).map(|(old, new)| old != new);
                first = first.or(differs().position(|is| is).map(|n| start + n as u64));
                count += differs().filter(|is| *is).count() as u64;
            }
        }
        at = at.max(end + len);
    }
    Ok((count > 0).then(|| (first.unwrap_or(shared), count)))
}

fn differing_anew((old, new): &(Data, Data), same: &mut Vec<(Data, Data)>) -> Result<Option<(u64, u64)>> {
    let is_within =
        |(before, after): &(Data, Data)| old.place_in(before).is_some_and(|at| new.place_in(after) == Some(at));
    if old.len() == new.len() && same.iter().any(is_within) {
        return Ok(None);
    }
    let difference = differing(old, new, &[])?;
    same.extend((difference.is_none() && old.len() > limits::IN_MEMORY.most).then(|| (old.clone(), new.clone())));
    Ok(difference)
}

/// Lines that are made one at a time, since a capture's frame can have millions.
struct Lines<'a>(usize, Box<dyn Fn(usize) -> String + 'a>);

impl<'a> Lines<'a> {
    fn of(lines: Vec<String>) -> Self {
        Self(lines.len(), Box::new(move |n| lines[n].clone()))
    }

    /// A node's text, or else its table's rows.
    fn content(handle: &'a Handle) -> Self {
        let options = Options::default();
        if let Some(table) = handle.table(&options).ok().filter(|_| handle.forms().first() != Some(&Form::Txt)) {
            return Self(
                table.len,
                Box::new(move |n| table.row(n).map_or_else(|why| why.message.clone(), |row| row.to_line())),
            );
        }
        let text = handle.export(Form::Txt, &options).and_then(|data| Ok(data.all()?.into_owned()));
        Self::of(String::from_utf8_lossy(&text.unwrap_or_default()).lines().map(str::to_owned).collect())
    }
}

/// Pairs lines by position. Those that both end with are left out, so one insertion does not change all after it.
fn spell(what: &str, Lines(old_len, old): Lines, Lines(new_len, new): Lines, details: &mut Vec<String>) {
    let ends_alike = |n: &usize| old_len != new_len && old(old_len - n) == new(new_len - n);
    let tail = (1..=old_len.min(new_len)).take_while(ends_alike).count();
    let pair = |n| (n, (n < old_len - tail).then(|| old(n)), (n < new_len - tail).then(|| new(n)));
    let mut differ = (0..old_len.max(new_len) - tail).map(pair).filter(|(_, old, new)| old != new);
    let shown = |line: Option<String>| {
        line.map_or("(none)".to_owned(), |line| format!("{:.200}", line.replace(['\t', '\n'], " ")))
    };
    details.extend(
        differ.by_ref().take(SPELLED).map(|(n, old, new)| format!("{what} {n}: {} → {}", shown(old), shown(new))),
    );
    details.extend(Some(differ.count()).filter(|more| *more > 0).map(|more| format!("{more} more {what}s differ")));
}

/// The second picture dimmed, with each pixel that differs from the first in magenta, and the number of those.
pub fn difference(old: &Handle, new: &Handle) -> Result<(Picture, usize)> {
    let (old, mut new) = (old.picture(&Options::default())?, new.picture(&Options::default())?);
    if (old.width, old.height) != (new.width, new.height) {
        return Err(Error::unsupported(format!(
            "the picture was {}×{} and is {}×{}",
            old.width, old.height, new.width, new.height
        )));
    }
    let mut count = 0;
    for (old, new) in old.pixels().iter().zip(new.pixels_mut()) {
        count += usize::from(old != new);
        *new = if old == new { [new[1] / 3, new[1] / 3, new[1] / 3, 255] } else { [255, 0, 255, 255] };
    }
    Ok((new, count))
}

fn describe(old: &Handle, new: &Handle, bytes: Option<(u64, u64)>) -> Option<Change> {
    let mut details: Vec<_> =
        bytes.iter().map(|(first, count)| format!("{count} bytes differ, from {first:#X}")).collect();
    let fields = |handle: &Handle| {
        let description = handle.describe();
        let fields = description.details.fields.iter().map(|field| format!("{} = {}", field.name, field.value));
        Lines::of(fields.chain(description.entry.error.map(|error| error.message.clone())).collect())
    };
    spell("field", fields(old), fields(new), &mut details);
    spell("row", Lines::content(old), Lines::content(new), &mut details);
    let pixels =
        (old.has_form(Form::Png) && new.has_form(Form::Png)).then(|| difference(old, new).map(|(_, count)| count));
    details.extend(match &pixels {
        Some(Ok(count @ 1..)) => Some(format!("{count} pixels differ")),
        Some(Err(error)) if error.path.is_none() => Some(error.message.clone()),
        _ => None,
    });
    let (path, other_path, picture) = (old.path().to_owned(), new.path().to_owned(), matches!(pixels, Some(Ok(1..))));
    (!details.is_empty()).then(|| Change {
        change: "changed",
        path,
        other_path,
        details,
        offset: bytes.map(|bytes| bytes.0),
        picture,
    })
}

/// `explained` gathers the bytes, in the first tree, of the nodes that have been found to differ.
/// `same` has large runs of bytes that have been found equal, so that what lies within them is not read again.
fn visit(
    old: &Handle,
    new: &Handle,
    is_start: bool,
    found: &mut Comparison,
    explained: &mut Vec<Data>,
    same: &mut Vec<(Data, Data)>,
) -> Result<()> {
    let both = old.bytes().ok().zip(new.bytes().ok());
    let bytes = both.as_ref().map(|both| differing_anew(both, same)).transpose()?;
    // An index or a triple stands for other files too, so its own bytes do not settle the matter.
    if bytes == Some(None) && !is_start && !old.is_worth_splitting() {
        return Ok(());
    }
    let (before, mut inner) = (found.changes.len(), Vec::new());
    let part = |handle: &Handle| handle.path().rsplit('/').next().unwrap_or_default().to_owned();
    let lone = |change, handle: &Handle| {
        let path = handle.path().to_owned();
        Change { change, other_path: path.clone(), path, details: Vec::new(), offset: None, picture: false }
    };
    let wanted = |child: &Handle| child.invites(Form::Raw) || child.invites(Form::Csv);
    let mut unpaired: HashMap<_, _> = below(new).filter(wanted).map(|child| (part(&child), child)).collect();
    for child in below(old).filter(wanted) {
        match unpaired.remove(&part(&child)) {
            Some(other) => visit(&child, &other, false, found, &mut inner, same)?,
            None => found.changes.push(lone("removed", &child)),
        }
    }
    found
        .changes
        .extend(below(new).filter(|child| unpaired.contains_key(&part(child))).map(|child| lone("added", &child)));
    if found.changes.len() == before {
        found
            .changes
            .extend((bytes != Some(None) && !old.is_group()).then(|| describe(old, new, bytes.flatten())).flatten());
    } else if let Some((old_bytes, new_bytes)) = both.as_ref().filter(|_| bytes != Some(None)) {
        let skip = inner.iter().filter_map(|data| Some((data.place_in(old_bytes)?, data.len())));
        let skip = sorted_by(skip, |range| *range);
        found.notes.extend(differing(old_bytes, new_bytes, &skip)?.filter(|_| !skip.is_empty()).map(
            |(first, count)| Note {
                path: old.path().to_owned(),
                message: format!("{count} bytes outside its changed nodes also differ, from {first:#X}"),
            },
        ));
    }
    explained.extend(both.map(|both| both.0).into_iter().chain(inner).filter(|_| found.changes.len() > before));
    Ok(())
}
