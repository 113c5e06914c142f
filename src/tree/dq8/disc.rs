//! A set of files that may be a disc: an ISO 9660 image, an extracted folder, or files that were chosen together.

use std::sync::OnceLock;

use super::overlay_table;
use crate::bytes::{Cursor, Data, Error, Link, Result};
use crate::formats::disc::SECTOR;
use crate::formats::disc::iso9660::{self, Content, Member, Volume};
use crate::formats::dq8::mwo3::{self, Overlay};
use crate::formats::dq8::overlay_table::OverlayTable;
use crate::formats::dq8::release::{self, Release};
use crate::formats::ps2::boot::boot_file;
use crate::media::{Region, Table};
use crate::tree::ps2::code;
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Findings, Form, Handle, Node, Options, folder, path};

/// A file up to this size is hashed to tell the release's status. Larger ones wait for `verify`.
const QUICK_HASH: u64 = 8 << 20;

pub fn recognise(file: &Candidate) -> Recognised {
    if !iso9660::is_iso(file.data)? {
        return Ok(None);
    }
    let volume = Volume::read(&mut Cursor::new(&file.data.read_up_to(0, iso9660::DESCRIPTOR + SECTOR)?))?;
    let child = |Member { folder, name, content }| match content {
        Content::File(extent) => (folder, Child::file(name, extent.open(file.data)).size(extent.size)),
        Content::Bare(outcome) => (folder, Child::group(name, move || outcome.clone().map(|()| Vec::new()))),
    };
    let members = volume.members(file.data)?.into_iter().map(child).collect();
    found(Disc { image: Some((file.data.clone(), volume)), ..Disc::new(file.handle, members) })
}

pub struct Disc {
    /// Each with its folder's path.
    members: Vec<(String, Child)>,
    image: Option<(Data, Volume)>,
    /// The folder that holds `SYSTEM.CNF`, and the boot file that it names.
    boot: Option<(String, String)>,
    companions: Vec<(String, Data)>,
    overlays: OnceLock<OverlayTable>,
}

fn has_ending(child: &Child, ending: &str) -> bool {
    child.name.to_lowercase().ends_with(ending)
}

fn tree_path((folder, child): &(String, Child)) -> String {
    folder
        .split('/')
        .filter(|part| !part.is_empty())
        .chain([&*child.name])
        .map(path::escape)
        .collect::<Vec<_>>()
        .join("/")
}

impl Disc {
    pub fn new(handle: &Handle, mut members: Vec<(String, Child)>) -> Self {
        members.iter_mut().for_each(|(_, child)| child.is_archive = has_ending(child, ".hd6"));
        let configs = members.iter().filter(|(_, child)| child.name.eq_ignore_ascii_case("SYSTEM.CNF"));
        let boot = configs.min_by_key(|(folder, _)| folder.len()).and_then(|(folder, child)| {
            Some((folder.clone(), boot_file(&child.data()?.ok()?.read_up_to(0, 4096).ok()?)?))
        });
        Self { members, image: None, boot, companions: handle.companions(), overlays: OnceLock::new() }
    }

    fn release(&self) -> Option<&'static Release> {
        Release::find(&self.boot.as_ref()?.1)
    }

    /// The member at a path from the disc's root, in any letter case.
    fn member(&self, on_disc: &str) -> Option<&(String, Child)> {
        let wanted = path::join(self.boot.as_ref().map_or("", |(root, _)| root), on_disc);
        let (folder, name) = folder::split(&wanted);
        self.members
            .iter()
            .find(|member| member.1.name.eq_ignore_ascii_case(name) && member.0.eq_ignore_ascii_case(&folder))
    }

    /// The table that the overlays' headers give. Its paths are those of the tree.
    fn overlays(&self) -> &OverlayTable {
        self.overlays.get_or_init(|| {
            let is_likely = |(folder, child): &&(String, Child)| {
                has_ending(child, ".bin")
                    && (self.members.len() < 500 || folder::split(folder).1.eq_ignore_ascii_case("BIN"))
            };
            let read = |member: &(String, Child)| {
                let data = member
                    .1
                    .data()?
                    .ok()
                    .filter(|data| data.array(0).is_ok_and(|head: [u8; 4]| head == mwo3::SIGNATURE))?;
                Some((tree_path(member), Overlay::open(&data).ok()?))
            };
            let version = self.boot.as_ref().map(|(_, file)| file.clone()).unwrap_or_default();
            OverlayTable::derive(version, self.members.iter().filter(is_likely).filter_map(read).collect())
        })
    }

    /// The known files of the release that are absent or differ, of those that are at most `most` bytes.
    fn changed_files(&self, release: &Release, most: u64) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();
        for (path, hash) in release.files {
            match self.member(path).and_then(|(_, child)| child.data()?.ok()) {
                Some(data) if data.len() > most || data.digest::<sha2::Sha256>()? == *hash => {}
                _ => changed.push(*path),
            }
        }
        Ok(changed)
    }

    fn cut_off(&self) -> Option<String> {
        let (size, stated) = self.image.as_ref().map(|(image, volume)| (image.len(), volume.size))?;
        (size < stated).then(|| format!("the image is cut off: it has {size} of its {stated} bytes"))
    }

    /// The tables that were supplied or lie among the files.
    fn given_tables(&self) -> Vec<(String, Result<OverlayTable>)> {
        let among = self.members.iter().filter(|(_, child)| child.name.eq_ignore_ascii_case("overlays.toml"));
        let among = among.filter_map(|member| Some((tree_path(member), member.1.data()?.ok()?)));
        let given =
            self.companions.iter().filter(|(name, data)| overlay_table::is_table(name, data)).cloned().chain(among);
        given.map(|(name, data)| (name, data.all().and_then(|bytes| OverlayTable::read(&bytes)))).collect()
    }
}

impl Node for Disc {
    fn kind(&self) -> &'static str {
        if self.image.is_some() || self.boot.is_some() { "disc" } else { "folder" }
    }

    fn label(&self) -> Option<String> {
        let serial = release::serial(&self.boot.as_ref()?.1);
        Some(match self.release() {
            Some(release) => format!("Dragon Quest VIII ({}, {serial})", release.edition),
            None => format!("PlayStation 2 disc ({serial})"),
        })
    }

    fn has_children(&self) -> bool {
        !self.members.is_empty()
    }

    fn children(&self) -> Result<Vec<Child>> {
        Ok(folder::nest(self.members.clone()))
    }

    fn home(&self) -> Option<String> {
        let archive = self.member("DATA.HD6").or_else(|| self.members.iter().find(|(_, child)| child.is_archive));
        let capture = || self.members.iter().find(|(_, child)| self.members.len() <= 3 && has_ending(child, ".code"));
        archive.map(tree_path).or_else(|| capture().map(|member| tree_path(member) + "/code"))
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Files", self.members.len());
        if let Some((_, boot)) = &self.boot {
            details.add("Serial", release::serial(boot));
            details.add("Boot file", &**boot).link = self.member(boot).map(|member| Link::to(tree_path(member)));
        }
        if let Some(release) = self.release().filter(|release| !release.files.is_empty()) {
            let is_known = self.changed_files(release, QUICK_HASH)?.is_empty();
            details.status(if is_known {
                "code and indexes match the known dump"
            } else {
                "not a known dump: edited, or dumped badly"
            });
        }
        overlay_table::describe_arena(details, self.overlays());
        details.warnings.extend(self.cut_off());
        for (name, table) in self.given_tables() {
            let differences = table.map_or_else(
                |error| vec![error.to_string()],
                |table| table.differences(self.overlays(), self.boot.is_some()),
            );
            details.add(
                &name,
                if differences.is_empty() { "agrees with the overlays" } else { "does not agree with the overlays" },
            );
            details.warnings.extend(differences.iter().map(|difference| format!("{name}: {difference}")));
        }
        let Some((image, _)) = &self.image else { return Ok(()) };
        Volume::read(&mut details.cursor(&image.read_up_to(0, iso9660::DESCRIPTOR + SECTOR)?)).map(drop)
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        self.label().into_iter().for_each(|label| findings.pass(label));
        self.cut_off().into_iter().for_each(|fault| findings.fail(fault));
        if let Some(release) = self.release().filter(|release| !release.files.is_empty()) {
            let changed = self.changed_files(release, QUICK_HASH)?;
            match if changed.is_empty() { self.changed_files(release, u64::MAX)? } else { changed }.join(", ").as_str()
            {
                "" => findings.pass("the program, overlays and archives match the known dump"),
                changed => findings.warn(format!("these differ from the known dump, or are absent: {changed}")),
            }
        }
        for (name, table) in self.given_tables() {
            let table = table.map_err(|error| error.elsewhere(&name))?;
            overlay_table::check(findings, &name, &table, self.overlays(), self.boot.is_some());
        }
        Ok(())
    }

    fn forms(&self) -> Vec<Form> {
        if self.overlays().modules.is_empty() { Vec::new() } else { [&[Form::Toml], Form::TABLE].concat() }
    }

    fn export(&self, form: Form, _: &Options) -> Option<Result<Data>> {
        (form == Form::Toml).then(|| Ok(self.overlays().to_toml().into_bytes().into()))
    }

    fn table(&self, _: &Options) -> Result<Table<'_>> {
        Some(overlay_table::table(self.overlays()))
            .filter(|table| table.len > 0)
            .ok_or_else(|| Error::unsupported("there are no overlays here"))
    }

    fn regions(&self) -> Vec<Region> {
        // Among a few loose files, any program is the one that is meant.
        let loose = self.members.iter().filter(|_| self.boot.is_none() && self.members.len() < 50);
        let programs = self.boot.iter().filter_map(|(_, boot)| self.member(boot)).chain(loose);
        let fixed = programs
            .filter_map(|member| code::program_regions(&member.1.data()?.ok()?, &tree_path(member), &member.1.name));
        fixed
            .flatten()
            .chain(self.overlays().modules.iter().flat_map(|(path, overlay)| overlay.regions(path)))
            .collect()
    }
}
