use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::{edit, upstream};
use crate::bytes::{Data, Error, ErrorKind, Result};
use crate::tree::{Form, Input, Inputs, Options, Tree};

#[derive(Parser)]
#[command(name = "romlens", version, about, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

const EXAMPLES: &str = "\
Examples:
  romlens ls party.z64 backgrounds
  romlens get party.z64 backgrounds/2 --as png -o board.png
  romlens extract party.z64 backgrounds --as png --out backgrounds.zip
  romlens extract disc.iso DATA.HD6 --out data --manifest data.json
  romlens locate disc.iso 0x461C80

Exit status: 0 for success; 1 for bad data or a missing companion or key, after doing all that could be done;
2 for bad usage or a path that does not exist.";

#[derive(Subcommand)]
pub enum Command {
    /// List the nodes below a path
    Ls(Ls),
    /// Show a node's fields, forms and options
    Info(Show),
    /// Write one node, as its bytes or in another form
    Get(Get),
    /// Write the first node on each branch below a path that has a form
    Extract(Extract),
    /// Decode everything below a path, and report each fault
    Verify(Show),
    /// List every part of a program or overlay that covers an address
    Locate(Locate),
    /// Find names, text or bytes below a path, through containers and compression
    Search(Search),
    /// List what was added, removed and changed between two files
    Compare(Compare),
    /// Encode a PNG as one background directory
    Encode(edit::Encode),
    /// Write a ROM, or with -o NAME.bps a patch, in which backgrounds or instruction pictures are replaced
    Replace(edit::Replace),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Extract or list an HD6 archive, as DQ8-Recompiled's hd6_extract.py does
    Hd6(upstream::hd6::Args),
    /// Turn MWo3 overlays into ELF files, as DQ8-Recompiled's mwo3_to_elf.py does
    Mwo3(upstream::mwo3::Args),
    /// Turn MVI movies into PSS files with your key, as DQ8-Recompiled's mvi_decrypt.py does
    Mvi(upstream::mvi::Args),
}

impl Command {
    /// The file that errors are about.
    pub fn file(&self) -> Option<&Path> {
        let opened = match self {
            Self::Ls(Ls { show: args, .. }) | Self::Info(args) | Self::Verify(args) => &args.place.opened,
            Self::Get(Get { place, .. }) | Self::Extract(Extract { place, .. }) => &place.opened,
            Self::Locate(args) => &args.opened,
            Self::Search(args) => &args.show.place.opened,
            Self::Compare(args) => &args.opened,
            Self::Encode(args) => return Some(&args.picture),
            Self::Replace(args) => return Some(&args.rom),
            Self::Hd6(args) => return Some(&args.hd6),
            Self::Mwo3(_) | Self::Mvi(_) | Self::Completions { .. } => return None,
        };
        Some(&opened.file)
    }
}

#[derive(Args)]
pub struct Opened {
    /// A ROM, a disc image, a folder, or a file from one of them
    pub file: PathBuf,
    /// A companion that is not beside FILE, such as a DAT or an HVQ-MPS header
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// Your key file, for encrypted movies
    #[arg(long, value_name = "FILE")]
    pub key: Option<PathBuf>,
    /// Set one of a node's options, which `info` lists
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    pub set: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Place {
    #[command(flatten)]
    pub opened: Opened,
    /// A node in FILE, such as backgrounds/2
    #[arg(default_value = "", hide_default_value = true)]
    pub path: String,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub place: Place,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Ls {
    #[command(flatten)]
    pub show: Show,
    /// List everything below, not only the next level
    #[arg(long, short)]
    pub recursive: bool,
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("query").required(true))]
pub struct Search {
    #[command(flatten)]
    pub show: Show,
    /// A name or label, with * and ?; with a slash, a whole path
    #[arg(long, value_name = "GLOB", group = "query")]
    pub name: Option<String>,
    /// Text, in bytes and in decoded text and tables
    #[arg(long, group = "query")]
    pub text: Option<String>,
    /// Bytes such as "48 56 ?? 20"
    #[arg(long, value_name = "BYTES", group = "query")]
    pub hex: Option<String>,
}

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    pub opened: Opened,
    /// The file to compare it with
    pub other: PathBuf,
    /// A node in both files
    #[arg(default_value = "", hide_default_value = true)]
    pub path: String,
    /// The node in OTHER, if it is not PATH
    #[arg(long, value_name = "PATH")]
    pub other_path: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Writing {
    /// The form to write
    #[arg(long = "as", value_name = "FORM", default_value = "raw", ignore_case = true, value_parser = form_parser())]
    pub form: Form,
    /// Overwrite files that exist
    #[arg(long, short)]
    pub force: bool,
}

#[derive(Args)]
pub struct Get {
    #[command(flatten)]
    pub place: Place,
    #[command(flatten)]
    pub writing: Writing,
    /// The file to write, in place of standard output
    #[arg(long, short, visible_alias = "output")]
    pub out: Option<PathBuf>,
}

#[derive(Args)]
pub struct Extract {
    #[command(flatten)]
    pub place: Place,
    #[command(flatten)]
    pub writing: Writing,
    /// A folder, or a name that ends in .zip
    #[arg(long, short, value_name = "DIR|NAME.zip")]
    pub out: PathBuf,
    /// Also write each file's path, size and SHA-1 as JSON
    #[arg(long, value_name = "FILE")]
    pub manifest: Option<PathBuf>,
    /// Take only this node, named from PATH down; repeat it for a selection
    #[arg(long, value_name = "PATH")]
    pub only: Vec<String>,
}

#[derive(Args)]
pub struct Locate {
    #[command(flatten)]
    pub opened: Opened,
    /// An address in the console's memory, such as 0x461C80
    #[arg(value_parser = crate::jobs::locate::parse_address)]
    pub address: u64,
    /// The overlay that is loaded, so that the others are left out
    #[arg(long, value_name = "NAME")]
    pub resident: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn form_parser() -> impl TypedValueParser<Value = Form> {
    PossibleValuesParser::new(Form::all().map(Form::name)).try_map(|name| name.parse::<Form>())
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

/// Tells a mistyped path from a file that cannot be read.
pub fn existing(path: &Path) -> Result<&Path> {
    if path.try_exists().unwrap_or(true) {
        return Ok(path);
    }
    Err(Error::new(ErrorKind::NotFound, format!("{}: no such file or folder", path.display())))
}

pub fn read_key(path: &Path) -> Result<Vec<u8>> {
    Ok(Data::open(existing(path)?)?.all()?.into_owned())
}

impl Opened {
    pub fn tree(&self) -> Result<Tree> {
        self.tree_of(&self.file)
    }

    /// Opens `file` with these companions.
    pub fn tree_of(&self, file: &Path) -> Result<Tree> {
        let with = self.with.iter().map(|path| Input::from_path(existing(path)?)).collect::<Result<_>>()?;
        let key = self.key.as_deref().map(read_key).transpose()?.map(Into::into);
        Ok(Tree::open(Inputs { with, key, ..Inputs::from_path(existing(file)?)? }))
    }

    /// Every file that the user named as an input.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.file].into_iter().chain(&self.with).chain(&self.key)
    }

    pub fn options(&self) -> Options {
        self.set.iter().cloned().collect()
    }
}
