//! Encoding a PNG as a background, and replacing a ROM's HVQ pictures. The opened file is never changed.

mod job;

pub use job::{Job, Outcome};

use self::job::budget_for;

use super::background;
use crate::bytes::{Cursor, Data, Error, Result};
use crate::formats::hvq::Encoded;
pub use crate::formats::hvq::Variant;
use crate::formats::mario_party::background::{Background, Info};
use crate::formats::mario_party::compression::Record;
use crate::formats::mario_party::{Game, Rom, animated, writing};
use crate::formats::n64::{self, ByteOrder, Header};
use crate::formats::{bps, hvq};
use crate::media::Picture;
use crate::tree::{Handle, Input, Options, Tree};

/// Where a picture is stored: the word that points to it, what that counts from, its offset and the room there.
struct Slot {
    pointer: u64,
    base: u64,
    offset: u64,
    room: usize,
}

enum Target {
    Background(usize, Box<Background>),
    /// A picture's record, and for HVQ-MPS also its header's.
    File,
}

/// A copy of a ROM, with the replacements so far.
///
/// ```no_run
/// use romlens::{Input, Tree, edit::Editor};
///
/// let tree = Tree::open(Input::new("party.z64", std::fs::read("party.z64")?).into());
/// let mut editor = Editor::new(tree.root())?;
/// let job = editor.job(&*tree.get("backgrounds/2")?, &std::fs::read("board.png")?, None)?;
/// editor.apply("backgrounds/2", &job, &job.analyse(0, 1), false)?;
/// std::fs::write("edited.z64", editor.rom())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Editor {
    dump: Data,
    order: ByteOrder,
    original: Rom,
    /// The big-endian image, once it has been changed.
    image: Vec<u8>,
    replaced: Vec<String>,
}

impl Editor {
    /// Starts from the root of an opened ROM.
    pub fn new(root: &Handle) -> Result<Self> {
        let refusal = || Error::usage("pictures can be replaced only in a Mario Party ROM");
        let (dump, image) = (root.data().map_err(|_| refusal())?.clone(), root.bytes()?);
        let order = ByteOrder::detect(&dump.read_up_to(0, 4)?).ok_or_else(refusal)?;
        let header = Header::read(&mut Cursor::new(&image.read(0, Header::SIZE)?))?;
        Ok(Self {
            dump,
            order,
            original: Rom::new(image, header).ok_or_else(refusal)?,
            image: Vec::new(),
            replaced: Vec::new(),
        })
    }

    fn variant(&self) -> Variant {
        if self.original.game == Game::One { Variant::Hvq2 } else { Variant::Mps }
    }

    fn find(&self, path: &str) -> Result<(Target, Vec<Slot>)> {
        let (rom, parts) =
            (&self.original, path.split('/').map(|part| part.parse().map_err(|_| part)).collect::<Vec<_>>());
        let refusal =
            || Error::usage("only a background or an HVQ picture among the files can be replaced").in_node(path);
        // Data that two entries share is left for the other one.
        let slot = |base: u64, offsets: &[u64], index: usize, room: usize| Slot {
            pointer: base + 4 + 4 * index as u64,
            base,
            offset: offsets[index],
            room: if offsets.iter().filter(|other| **other == offsets[index]).count() == 1 { room } else { 0 },
        };
        match parts[..] {
            [Err("backgrounds"), Ok(index)] => {
                let (section, old) = (rom.backgrounds()?, background::read(rom, index)?);
                let offsets = (0..section.count as usize).map(|n| rom.entry(section, n)).collect::<Result<Vec<_>>>()?;
                let next = offsets.iter().filter_map(|other| other.checked_sub(offsets[index] + 1)).min();
                let room = old.data.len().min(next.map_or(u64::MAX, |gap| gap + 1)) as usize;
                Ok((Target::Background(index, Box::new(old)), vec![slot(section.offset, &offsets, index, room)]))
            }
            [Err("files"), Ok(directory), Ok(file)] => {
                let (base, offsets) = (rom.entry(rom.main()?, directory)?, rom.directory(directory)?);
                let is_mps = self.variant() == Variant::Mps;
                let (last, signature) =
                    if is_mps { (file + 1, hvq::MPS_SIGNATURE) } else { (file, hvq::HVQ2_SIGNATURE) };
                if Record::unpack(&rom.image, *offsets.get(last).ok_or_else(refusal)?, 7)? != signature {
                    return Err(refusal());
                }
                let record = |index: usize| {
                    let record = Record::at(&rom.image, offsets[index])?;
                    let stream = rom.image.read_up_to(offsets[index] + Record::SIZE, record.stream_bound())?;
                    Ok(slot(base, &offsets, index, Record::SIZE as usize + record.decompress(&stream)?.1))
                };
                Ok((Target::File, (file..=last).map(record).collect::<Result<_>>()?))
            }
            _ => Err(refusal()),
        }
    }

    /// Whether the node at `path` is a picture that can be replaced.
    pub fn can_replace(&self, path: &str) -> bool {
        self.find(path).is_ok()
    }

    /// The ending that suits [`rom`](Self::rom), with its dot.
    pub fn ending(&self) -> &'static str {
        self.order.ending()
    }

    /// Prepares to replace a node. The budget is the size of what is there, unless `bytes_per_tile` sets one.
    pub fn job(&self, node: &Handle, png: &[u8], bytes_per_tile: Option<usize>) -> Result<Job> {
        let ((target, slots), picture) = (self.find(node.path())?, Picture::from_png(png)?);
        let shape = node.node()?.shape().ok_or_else(|| Error::usage("this is not a picture").in_node(node.path()))?;
        if (picture.width, picture.height) != (shape.width, shape.height) {
            let (needed, found) =
                (format!("{}×{}", shape.width, shape.height), format!("{}×{}", picture.width, picture.height));
            return node.blame(Err(Error::usage(format!("the picture must be {needed}, but the PNG is {found}"))));
        }
        let tiles = (shape.width * shape.height).div_ceil(64 * 48) as usize;
        let asked = bytes_per_tile.map(|bytes| budget_for(tiles, self.variant(), bytes).0);
        let (tile, old, overhead) = match target {
            Target::Background(_, old) => {
                let overhead = writing::overhead(old.info.tile_count(), old.has_header);
                (old.info.tile, old.data.len() as usize, overhead)
            }
            Target::File => {
                let sizes = slots.iter().map(|slot| Ok(Record::at(&self.original.image, slot.offset)?.size as usize));
                ([shape.width, shape.height], sizes.sum::<Result<_>>()?, 0)
            }
        };
        Job::new(picture, self.variant(), tile.map(|side| side as u16), asked.unwrap_or(old), overhead)
    }

    fn set_word(&mut self, at: u64, value: u32) {
        self.image[at as usize..][..4].copy_from_slice(&value.to_be_bytes());
    }

    /// Encodes a background. Unless it `may_strain` memory, no screenful takes more than one of the ROM's own does.
    fn background(
        &self,
        old: &Background,
        job: &Job,
        analysed: &[u8],
        may_strain: bool,
        notes: &mut Vec<String>,
    ) -> Result<Vec<u8>> {
        let (rom, heap) = (&self.original, writing::heap(self.original.game));
        let all = (0..rom.backgrounds()?.count as usize).filter_map(|index| background::read(rom, index).ok());
        let proven = all.map(|other| writing::busiest_screen_of(&other)).max().unwrap_or(0).min(heap);
        let screen =
            |encoded: &Encoded| writing::busiest_screen(&writing::tile_sizes(encoded), old.info.grid[0] as usize);
        let encoded = job.finish(analysed, |encoded| screen(encoded) <= if may_strain { heap } else { proven })?;
        if screen(&encoded) > proven {
            let (needed, rest) = (screen(&encoded), "so the game may run out of memory");
            notes.push(format!(
                "one screenful takes {needed} bytes, and none of the ROM's own takes more than {proven}, {rest}"
            ));
        }
        Ok(writing::directory(&old.data.read(old.span(0)?.start as u64, Info::SIZE)?, &encoded))
    }

    /// Ends a job, puts its picture at `path`, and gives that as it reads back from the new ROM.
    /// With `may_strain`, tiles may take more memory than the ROM's own, though never more than the game's heap.
    pub fn apply(&mut self, path: &str, job: &Job, analysed: &[u8], may_strain: bool) -> Result<(Outcome, Picture)> {
        if self.replaced.iter().any(|other| other == path) {
            return Err(Error::usage("this is replaced twice").in_node(path));
        }
        let ((target, slots), mut notes) = (self.find(path)?, Vec::new());
        let files = match &target {
            Target::Background(_, old) => vec![self.background(old, job, analysed, may_strain, &mut notes)?],
            Target::File => {
                let Encoded { header, tiles } = job.finish(analysed, |_| true)?;
                let record = |file: Vec<u8>| [&(file.len() as u32).to_be_bytes()[..], &[0; 4], &file].concat();
                tiles.into_iter().chain(header).map(record).collect()
            }
        };
        if self.image.is_empty() {
            self.image = self.original.image.all()?.into_owned();
        }
        for (slot, file) in slots.iter().zip(&files) {
            let offset = writing::place(&mut self.image, (slot.offset as usize, slot.room), file)?;
            self.set_word(slot.pointer, (offset as u64 - slot.base) as u32);
        }
        if let (Target::Background(index, _), Game::Two) = (&target, self.original.game)
            && let Some(set) = animated::SET_BACKGROUNDS.iter().position(|other| other == index)
            && let Some(section) = Some(self.original.animations()?).filter(|section| set < section.count as usize)
        {
            let count = self.original.entry(section, set)?;
            if self.original.image.be32(count)? > 0 {
                self.set_word(count, 0);
                notes
                    .push("its animation set was emptied, since the old tiles would flash over the new picture".into());
            }
        }
        if n64::checksum(&self.original.image).is_ok_and(|sum| sum == self.original.header.checksum) {
            let [first, second] = n64::checksum(&self.image[..self.image.len().min(2 << 20)].to_vec().into())?;
            self.set_word(0x10, first);
            self.set_word(0x14, second);
        }
        self.replaced.push(path.to_owned());
        let result =
            Tree::open(Input::new("edited.z64", self.image.clone()).into()).get(path)?.picture(&Options::default())?;
        let mut outcome = job.outcome(
            files.iter().map(Vec::len).sum::<usize>()
                - if matches!(target, Target::File) { 8 * files.len() } else { 0 },
            &result,
        );
        outcome.notes.extend(notes);
        Ok((outcome, result))
    }

    /// The new ROM, in the byte order of the original. It is empty until a job has been applied.
    pub fn rom(&self) -> Vec<u8> {
        let mut rom = self.image.clone();
        self.order.convert(&mut rom);
        rom
    }

    /// The BPS patch from the original to [`rom`](Self::rom).
    pub fn patch(&self) -> Result<Vec<u8>> {
        Ok(bps::patch(&self.dump.all()?, &self.rom()))
    }
}
