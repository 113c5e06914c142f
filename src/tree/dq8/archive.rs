//! An HD6 index, which stands for its archive.

use std::sync::Arc;

use crate::bytes::{Cursor, Data, Error, Result, Value};
use crate::formats::disc::SECTOR;
use crate::formats::dq8::hd6::{self, Index, Member};
use crate::formats::dq8::survey::{self, Survey};
use crate::tree::handle::stem;
use crate::tree::recognise::{Candidate, Plain, Recognised, found};
use crate::tree::{Child, Details, Findings, Handle, Node, folder};

/// Whether a file is a DAT beside its index. It starts with its first member, which it must not be taken for.
pub fn is_dat(file: &Handle) -> bool {
    !file.path().is_empty() && file.ending() == ".dat" && file.has_sibling(&format!("{}.HD6", stem(file.name())))
}

pub fn is_named_as_index(file: &Handle) -> bool {
    file.ending() == ".hd6"
}

pub fn recognise(file: &Candidate) -> Recognised {
    if is_dat(file.handle) {
        return found(Plain("file"));
    }
    if !file.head.starts_with(hd6::SIGNATURE) && !is_named_as_index(file.handle) {
        return Ok(None);
    }
    let index = Index::read(&mut Cursor::new(&file.data.all()?))?;
    let dat_name = format!("{}.DAT", stem(file.handle.name()));
    found(Archive { data: file.data.clone(), index, dat: find_dat(file.handle, &dat_name) })
}

/// Any DAT will give bytes, so one of another name is taken only when the user named it for this very index.
fn find_dat(handle: &Handle, name: &str) -> Result<Data> {
    let mut companions = handle.companions();
    let is_named = |other: &str| other.eq_ignore_ascii_case(name);
    if companions.len() > 1 || !handle.path().is_empty() {
        companions.retain(|(other, _)| is_named(other));
    }
    companions.retain(|(other, data)| {
        !super::overlay_table::is_table(other, data) && !other.to_lowercase().ends_with(".hd6")
    });
    let found = companions.pop().map(|(_, data)| Ok(data)).or_else(|| handle.neighbour(is_named));
    found.unwrap_or_else(|| {
        Err(Error::needs(name, format!("the bytes are in {name}, which was not found beside the index")))
    })
}

struct Archive {
    data: Data,
    index: Index,
    dat: Result<Data>,
}

impl Archive {
    fn child(&self, member: &Member, dat: &Arc<Result<Data>>) -> (String, Child) {
        let (folder, child) = match member.path() {
            Ok(path) => {
                let (folder, name) = folder::split(&path);
                let (dat, member) = (dat.clone(), Member { name: String::new(), ..*member });
                (
                    folder,
                    Child::lazy(name, member.size, move || member.open(dat.as_ref().as_ref().map_err(Clone::clone)?)),
                )
            }
            Err(error) => (String::new(), Child::file(&member.name, Err(error)).size(member.size)),
        };
        let (row, offset) = (member.row, member.offset);
        let place = move |details: &mut Details| {
            details.add("Archive row", row);
            details.add("Offset in the DAT", Value::Hex(offset));
        };
        (folder, child.dummy_if(hd6::is_dummy).described(place))
    }

    /// How many members share a path with an earlier one.
    fn duplicates(&self) -> usize {
        let mut seen = std::collections::HashSet::new();
        self.index
            .members
            .iter()
            .filter_map(|member| member.path().ok())
            .filter(|path| !seen.insert(path.clone()))
            .count()
    }
}

impl Node for Archive {
    fn kind(&self) -> &'static str {
        "hd6"
    }

    fn has_children(&self) -> bool {
        !self.index.members.is_empty()
    }

    fn children(&self) -> Result<Vec<Child>> {
        let dat = Arc::new(self.dat.clone());
        Ok(folder::nest(self.index.members.iter().map(|member| self.child(member, &dat)).collect()))
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Files", self.index.members.len());
        details.add("Their bytes", self.index.members.iter().map(|member| member.size).sum::<u64>());
        details.wants = self.dat.as_ref().err().cloned();
        Index::read(&mut details.cursor(&self.data.all()?)).map(drop)
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        let (members, dat) = (&self.index.members, self.dat.as_ref().map_err(Clone::clone)?);
        let Survey { past_end, overlaps, wide_gaps, tail, total } = Survey::new(members, dat.len());
        match past_end {
            0 => findings.pass(format!("all {} files lie within the DAT", members.len())),
            _ => findings.fail(format!("{past_end} of {} files end past the DAT", members.len())),
        }
        // A patched disc can fail any of these and still work.
        let mut expect = |holds: bool, message| if holds { findings.pass(message) } else { findings.warn(message) };
        expect(overlaps == 0, format!("{overlaps} overlaps"));
        expect(wide_gaps == 0, format!("{wide_gaps} gaps of a sector or more"));
        expect(tail <= SECTOR, format!("the last file ends {tail} bytes before the DAT does"));
        let padded = total + members.len() as u64 * SECTOR;
        expect(
            padded >= dat.len() && total <= dat.len(),
            format!("the files cover {:.1}% of the DAT", 100.0 * total as f64 / dat.len().max(1) as f64),
        );
        expect(self.duplicates() == 0, format!("{} duplicate paths", self.duplicates()));
        let (found, expected) = survey::signatures(members, dat)?;
        let message = format!("{found} of {expected} known signatures are at their offsets");
        if expected >= 8 && 2 * found < expected {
            findings.fail(format!(
                "only {message}: this DAT belongs to another index, or the entries' bit layout is wrong"
            ));
        } else {
            expect(found == expected, message);
        }
        Ok(())
    }
}
