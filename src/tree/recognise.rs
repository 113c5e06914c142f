//! Deciding what a file is by its content.

use super::{Child, Handle, Node, dq8, folder, hvq, mario_party, ps2, unwrap};
use crate::bytes::{Data, Error, Result};
use crate::formats::zip;

/// A file whose kind is being decided.
pub struct Candidate<'a> {
    pub handle: &'a Handle,
    pub data: &'a Data,
    /// Its first [`HEAD`] bytes, or all if it has fewer.
    pub head: &'a [u8],
}

const HEAD: u64 = 512;

/// `None` if the file is not of this format, and an error if it is but cannot be opened.
pub type Recognised = Result<Option<Box<dyn Node>>>;

pub type Format = fn(&Candidate) -> Recognised;

/// The formats that a game's archives hold, those with the surest signatures first. One that unpacks its
/// children must be told apart in [`Handle::is_transparent`].
const MEMBERS: &[Format] = &[
    dq8::archive::recognise,
    dq8::overlay::recognise,
    ps2::code::recognise,
    ps2::texture::recognise,
    ps2::sound::recognise,
    ps2::movie::recognise,
    dq8::pack::recognise,
];

/// The formats that are tried only on the user's own files, before and after the others.
const LOOSE_FIRST: &[Format] = &[
    mario_party::recognise_rom,
    hvq::recognise,
    ps2::gs::recognise,
    ps2::vu::recognise_profile,
    ps2::vu::recognise_triple,
    zip_archive,
    packed,
    dq8::disc::recognise,
];
const LOOSE_LAST: &[Format] = &[
    mario_party::recognise_file,
    mario_party::recognise_background,
    mario_party::recognise_board,
    mario_party::recognise_record,
    hvq::recognise_bare,
    dq8::overlay_table::recognise,
];

/// Text has no signature, so it comes last of all.
const TEXT: &[Format] = &[dq8::text::recognise];

pub fn found(node: impl Node + 'static) -> Recognised {
    Ok(Some(Box::new(node)))
}

/// Tries some formats on a node's bytes.
pub fn among<'a>(handle: &Handle, formats: impl IntoIterator<Item = &'a Format>) -> Recognised {
    let data = handle.data()?;
    let candidate = Candidate { handle, data, head: &data.read_up_to(0, HEAD)? };
    formats.into_iter().find_map(|recognise| recognise(&candidate).transpose()).transpose()
}

fn by_content(handle: &Handle) -> Recognised {
    let formats: &[_] =
        if handle.listed().is_loose { &[LOOSE_FIRST, MEMBERS, LOOSE_LAST, TEXT] } else { &[MEMBERS, TEXT] };
    among(handle, formats.iter().copied().flatten())
}

impl Handle {
    /// Whether its bytes are the members of another node, so that a search from above need not read them twice.
    pub fn is_listed_elsewhere(&self) -> bool {
        dq8::archive::is_dat(self)
    }

    /// Whether it is known, without opening it, that all below it are runs of its stored bytes, and that ASCII text in
    /// them decodes to itself. That holds for every format in an archive but an index.
    pub fn is_transparent(&self) -> bool {
        self.listed().open.is_none() && !self.listed().is_loose && !dq8::archive::is_named_as_index(self)
    }
}

/// Opens a file inside a container. One that is not recognised is still a file.
pub fn member(handle: &Handle) -> Result<Box<dyn Node>> {
    if handle.is_dummy()? {
        return Ok(Box::new(Plain("dummy")));
    }
    Ok(by_content(handle)?.unwrap_or_else(|| Box::new(Plain("file"))))
}

/// Opens the file that the user chose. One that is not recognised is an error.
pub fn root(handle: &Handle) -> Result<Box<dyn Node>> {
    if let Some(node) = by_content(handle)? {
        return Ok(node);
    }
    let head = handle.data()?.read_up_to(0, 8)?;
    if head.is_empty() {
        return Err(Error::unsupported("the file is empty"));
    }
    let start = crate::bytes::hex(&head);
    Err(Error::unsupported(format!(
        "this is not a Mario Party ROM, a Dragon Quest VIII disc or another file that romlens reads (it starts with 0x{start})"
    )))
}

/// Bytes of a kind that has a name and nothing more.
pub struct Plain(pub &'static str);

impl Node for Plain {
    fn kind(&self) -> &'static str {
        self.0
    }
}

fn zip_archive(file: &Candidate) -> Recognised {
    if !file.head.starts_with(zip::SIGNATURE) {
        return Ok(None);
    }
    let child = |member: zip::Member| {
        let path = member.name.replace('\\', "/");
        let (folder, name) = folder::split(&path);
        (folder, Child::lazy(name, member.size, move || member.open().and_then(unwrap::image)).loose())
    };
    found(dq8::disc::Disc::new(file.handle, unwrap::real_members(file.data)?.into_iter().map(child).collect()))
}

/// Archives that cannot be read in place.
fn packed(file: &Candidate) -> Recognised {
    const PACKERS: [(&[u8], &str); 3] =
        [(b"7z\xBC\xAF\x27\x1C", "7z"), (b"Rar!\x1A\x07", "RAR"), (b"\x1F\x8B\x08", "gzip")];
    match PACKERS.iter().find(|(signature, _)| file.head.starts_with(signature)) {
        Some((_, packer)) if file.handle.path().is_empty() => {
            Err(Error::unsupported(format!("this is a {packer} archive; unpack this first, then open the file inside")))
        }
        _ => Ok(None),
    }
}
