//! Packs and texture banks.

use std::sync::OnceLock;

use super::text::Text;
use crate::bytes::{Data, Error, Link, Result, Value};
use crate::formats::dq8::pack::{self, BANK_SIGNATURE, Member};
use crate::formats::ps2::tim2::CANVAS_SIZE;
use crate::media::{Picture, Shape};
use crate::tree::ps2::texture;
use crate::tree::recognise::{Candidate, Recognised, found};
use crate::tree::{Child, Details, Findings, Node, OptionSpec, Options};

pub fn recognise(file: &Candidate) -> Recognised {
    if file.head.starts_with(BANK_SIGNATURE) {
        let members = pack::bank_members(file.data)?;
        let only = match &members.iter().filter(|member| is_picture(member)).collect::<Vec<_>>()[..] {
            [member] => bytes(file.data, member)
                .and_then(|data| texture::open(&data, Some(member.swizzled)))
                .ok()
                .map(|node| (member.name.clone(), node)),
            _ => None,
        };
        found(Bank { data: file.data.clone(), members, only })
    } else if pack::is_pack(file.head, file.data.len(), &file.handle.ending()) {
        found(Pack { data: file.data.clone(), chain: OnceLock::new() })
    } else {
        Ok(None)
    }
}

fn is_picture(member: &Member) -> bool {
    !member.name.starts_with('#') && member.size > CANVAS_SIZE
}

fn bytes(container: &Data, member: &Member) -> Result<Data> {
    container.window(member.offset, member.size).map_err(|error| error.elsewhere("its container"))
}

fn child(container: &Data, member: &Member) -> Child {
    let offset = member.offset;
    Child::file(&member.name, bytes(container, member)).described(move |details| {
        details.add("Offset in its container", Value::Hex(offset));
    })
}

/// Adds the first members' headers and bytes as fields.
fn describe_members(details: &mut Details, members: &[Member], record_size: u64) {
    details.add("Entries", members.len());
    for member in members.iter().take(200) {
        details.add(format!("{}: header", member.name), Value::Hex(member.record)).at(member.record, record_size);
        let is_unique = members.iter().take(200).filter(|other| other.name == member.name).count() == 1;
        let link = is_unique.then(|| Link::to(crate::tree::path::escape(&member.name)));
        details.add(&member.name, format!("{} bytes", member.size)).at(member.offset, member.size).link = link;
    }
}

type Chain = (Vec<Member>, Option<Error>);

struct Pack {
    data: Data,
    /// Following the chain reads all through the pack, so a listing of packs does not.
    chain: OnceLock<Result<Chain>>,
}

impl Pack {
    fn chain(&self) -> Result<&Chain> {
        self.chain.get_or_init(|| pack::pack_members(&self.data)).as_ref().map_err(Clone::clone)
    }
}

impl Node for Pack {
    fn kind(&self) -> &'static str {
        "pack"
    }

    fn has_children(&self) -> bool {
        true
    }

    fn children(&self) -> Result<Vec<Child>> {
        Ok(self.chain()?.0.iter().map(|member| child(&self.data, member)).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        let (members, broken) = self.chain()?;
        describe_members(details, members, 80);
        details.warnings.extend(broken.iter().map(Error::to_string));
        Ok(())
    }

    fn verify(&self, findings: &mut Findings) -> Result<()> {
        self.chain()?.1.iter().for_each(|broken| findings.warn(broken.to_string()));
        Ok(())
    }
}

struct Bank {
    data: Data,
    members: Vec<Member>,
    /// Its picture and that picture's name, if it has exactly one.
    only: Option<(String, Box<dyn Node>)>,
}

impl Node for Bank {
    fn kind(&self) -> &'static str {
        "im3"
    }

    fn label(&self) -> Option<String> {
        self.only.as_ref().map(|(name, _)| name.clone())
    }

    fn has_children(&self) -> bool {
        !self.members.is_empty()
    }

    fn children(&self) -> Result<Vec<Child>> {
        let open = |member: &Member| match (member.name.starts_with('#'), member.swizzled) {
            (true, _) => child(&self.data, member).opens(|handle| Text::open(handle.data()?)),
            (false, swizzled) => {
                child(&self.data, member).opens_any(move |handle| texture::open(handle.data()?, Some(swizzled)))
            }
        };
        Ok(self.members.iter().map(open).collect())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        pack::read_bank_header(&mut details.cursor(&self.data.read_up_to(0, 16)?))?;
        describe_members(details, &self.members, 64);
        Ok(())
    }

    fn options(&self) -> Vec<OptionSpec> {
        self.only.iter().flat_map(|(_, node)| node.options()).collect()
    }

    fn shape(&self) -> Option<Shape> {
        self.only.as_ref()?.1.shape()
    }

    fn picture(&self, options: &Options) -> Result<Picture> {
        self.only
            .as_ref()
            .ok_or_else(|| Error::unsupported("this bank does not hold exactly one picture"))?
            .1
            .picture(options)
    }
}
