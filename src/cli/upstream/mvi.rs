use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::bytes::{Error, ErrorKind, Result};
use crate::cli::Done;
use crate::cli::args::{existing, read_key};
use crate::cli::extract::summarise;
use crate::cli::output::{Folder, Output};
use crate::formats::dq8::mvi;
use crate::jobs::extract::{Item, Outcome};
use crate::tree::{Input, Inputs};

#[derive(clap::Args)]
pub struct Args {
    /// The folder in which to look for .MVI files, at any depth
    #[arg(long = "in", value_name = "DIR")]
    pub input: PathBuf,
    /// The folder in which to write the .pss files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Your key file. romlens has no key, and never stores one
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// Overwrite files that differ
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Done> {
    let (key, mut movies) = (read_key(&args.key)?, Inputs::from_path(existing(&args.input)?)?.files);
    movies.retain(|file| mvi::is_named_so(&file.name));
    movies.sort_by(|a, b| a.name.cmp(&b.name));
    if movies.is_empty() {
        return Err(Error::new(
            ErrorKind::Unsupported,
            format!("there is no .MVI file under {}", args.input.display()),
        ));
    }
    let (output, folder) = (Output::new(args.force, [&args.key]), Folder::new(&args.out));
    let convert = |movie: &Input| {
        let name = Path::new(&movie.name).with_extension("pss").to_string_lossy().into_owned();
        let write = || {
            let stream = mvi::open(&movie.stored()?, Some(&key))?;
            output.check_unless_same(&args.out.join(&name), &stream)?;
            folder.start(&name)?.fill(&stream).map(|()| stream.len())
        };
        let written = write().map_err(|error| error.in_node(&movie.name));
        let size = *written.as_ref().unwrap_or(&0);
        Outcome { item: Item { path: movie.name.clone(), name, error: written.err() }, size, sha1: None, dummy: false }
    };
    Ok(summarise(&args.input, &args.out, &movies.par_iter().map(convert).collect::<Vec<_>>()))
}
