//! `encode` and `replace`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::output::Output;
use super::{Done, terminal};
use crate::bytes::{Error, Result};
use crate::edit::{Editor, Job, Outcome, Variant};
use crate::tree::{Inputs, Tree};

#[derive(clap::Args)]
pub struct Common {
    /// The mean size of a 64×48 tile. By default, that of what is replaced, or 1300
    #[arg(long, value_name = "N")]
    bytes_per_tile: Option<usize>,
    /// The file to write
    #[arg(long, short, visible_alias = "output")]
    out: PathBuf,
    /// Overwrite it if it exists
    #[arg(long, short)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Encode {
    /// A PNG that is made of whole 64×48 tiles
    pub picture: PathBuf,
    /// hvq2 for Mario Party 1, hvq-mps for 2 and 3
    #[arg(long = "as", value_name = "FORMAT", value_parser = ["hvq2", "hvq-mps"])]
    format: String,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
pub struct Replace {
    /// A Mario Party ROM. It is not changed
    pub rom: PathBuf,
    /// A node such as backgrounds/2 and the PNG to put there; give several pairs for several pictures
    #[arg(required = true, num_args = 2.., value_name = "PATH PICTURE")]
    pairs: Vec<String>,
    #[command(flatten)]
    common: Common,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::io(path.display(), error))
}

fn analyse(job: &Job) -> Vec<u8> {
    (0..64).into_par_iter().map(|part| job.analyse(part, 64)).collect::<Vec<_>>().concat()
}

fn report(what: impl std::fmt::Display, Outcome { size, budget, psnr, notes }: &Outcome) {
    terminal::say(format_args!("{what}: {size} of {budget} bytes, PSNR {psnr:.2} dB"));
    notes.iter().for_each(|note| terminal::say(format_args!("{what}: {note}")));
}

pub fn encode(Encode { picture, format, common }: &Encode) -> Result<Done> {
    let output = Output::new(common.force, [picture]);
    output.check(&common.out)?;
    let job = Job::loose(
        &read(picture)?,
        if format == "hvq2" { Variant::Hvq2 } else { Variant::Mps },
        common.bytes_per_tile,
    )?;
    let (directory, outcome) = job.directory(&analyse(&job))?;
    output.save(&common.out, &directory.into())?;
    report(common.out.display(), &outcome);
    Ok(Done::Clean)
}

pub fn replace(Replace { rom, pairs, common }: &Replace) -> Result<Done> {
    let (pairs, []) = pairs.as_chunks() else { return Err(Error::usage("give a PNG after each path")) };
    let output = Output::new(common.force, pairs.iter().map(|[_, png]| Path::new(png)).chain([&**rom]));
    output.check(&common.out)?;
    let tree = Tree::open(Inputs::from_path(rom)?);
    let mut editor = Editor::new(tree.root())?;
    for [path, png] in pairs {
        let node = tree.get(path)?;
        let job = node.blame(editor.job(&node, &read(png.as_ref())?, common.bytes_per_tile))?;
        report(
            node.path(),
            &node.blame(editor.apply(node.path(), &job, &analyse(&job), common.bytes_per_tile.is_some()))?.0,
        );
    }
    let is_patch = common.out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("bps"));
    output.save(&common.out, &if is_patch { editor.patch()? } else { editor.rom() }.into())?;
    Ok(Done::Clean)
}
