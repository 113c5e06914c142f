use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::bytes::{Data, Error, Result};
use crate::cli::output::Output;
use crate::cli::{Done, terminal};
use crate::formats::dq8::mwo3::Overlay;
use crate::tree::path::safe_name;

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("action").required(true).multiple(true))]
pub struct Args {
    /// Overlay files
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The ELF file to write, for one input
    #[arg(long, short, value_name = "FILE", group = "action")]
    output: Option<PathBuf>,
    /// The folder in which to write each overlay's short name plus .elf
    #[arg(long, short = 'd', value_name = "DIR", group = "action")]
    outdir: Option<PathBuf>,
    /// Only print the headers
    #[arg(long, group = "action")]
    info: bool,
    /// Overwrite files that differ
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> Result<Done> {
    if args.output.is_some() && args.inputs.len() > 1 {
        return Err(Error::usage("--output takes one input; use --outdir for several"));
    }
    let mut written = HashSet::new();
    let failures = args.inputs.iter().filter_map(|input| {
        convert(args, input, &mut written).err().map(|error| terminal::complain(Some(input), &error.in_node("")))
    });
    Ok(Done::faulty(failures.count() > 0))
}

fn convert(args: &Args, input: &Path, written: &mut HashSet<PathBuf>) -> Result<()> {
    let file = Data::open(input)?;
    let overlay = Overlay::open(&file)?;
    overlay.warning().iter().for_each(|warning| terminal::say(format_args!("warning: {}: {warning}", input.display())));
    let (Overlay { id, load, sizes, constructors, name }, short) = (&overlay, overlay.short_name());
    let [text, data, bss, end] = overlay.addresses();
    if args.info {
        return terminal::print_lines([
            input.display().to_string(),
            format!("  id           {id} ({short})"),
            format!("  name         {name}"),
            format!("  load         {load:#010x}"),
            format!("  .text        {text:#010x} + {:#08x}", sizes[0]),
            format!("  .data        {data:#010x} + {:#08x}", sizes[1]),
            format!("  .bss         {bss:#010x} + {:#08x}", sizes[2]),
            format!("  arena end    {end:#010x}"),
            format!(
                "  ctors        {:#010x}-{:#010x} ({} entries)",
                constructors.start,
                constructors.end,
                constructors.len() / 4
            ),
        ]);
    }
    let target =
        args.output.clone().unwrap_or_else(|| args.outdir.clone().unwrap_or_default().join(safe_name(&short) + ".elf"));
    // Two inputs with one short name must not replace each other, even with --force.
    Output::new(args.force && written.insert(target.clone()), &args.inputs)
        .save_unless_same(&target, &overlay.to_elf(&file)?.into())?;
    terminal::print_lines([format!(
        "{} -> {}  id={id} {short} .text {text:#010x}+{:#x}",
        input.display(),
        target.display(),
        sizes[0]
    )])
}
