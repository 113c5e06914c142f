//! `get` and `extract`.

use std::io::{BufWriter, IsTerminal};
use std::path::Path;

use rayon::prelude::*;

use super::args::{Extract, Get};
use super::output::{Folder, Output};
use super::{Done, run_units, terminal};
use crate::bytes::{Data, Error, ErrorKind, Result};
use crate::formats::zip::ZipStream;
use crate::jobs::extract::{self, Item, Outcome, Plan, Transfer};
use crate::jobs::gather;

/// Small enough that a piece is still in the processor's cache when it is hashed and written.
const BUFFER: usize = 256 << 10;

pub fn get(Get { place, writing, out }: &Get) -> Result<Done> {
    let (tree, options) = (place.opened.tree()?, place.opened.options());
    tree.root().node()?;
    let handle = tree.get(&place.path)?;
    if !options.0.is_empty() {
        options.check(&handle.options())?;
    }
    let out = out.as_deref().filter(|out| *out != "-");
    if out.is_none() && std::io::stdout().is_terminal() && !writing.form.is_text() {
        return Err(Error::usage("this would print binary data to the terminal; add -o FILE, or pipe it"));
    }
    let data = handle.export(writing.form, &options)?;
    handle.blame(match out {
        Some(out) => Output::new(writing.force, place.opened.paths()).save(out, &data),
        None if std::io::stdout().is_terminal() => terminal::print_lines(String::from_utf8_lossy(&data.all()?).lines()),
        None => data.for_each_chunk(terminal::write),
    })?;
    Ok(Done::Clean)
}

pub fn extract(Extract { place, writing, out, manifest, only }: &Extract) -> Result<Done> {
    let (tree, options, form) = (place.opened.tree()?, place.opened.options(), writing.form);
    let start = tree.get(&place.path)?;
    let only: Vec<_> = only.iter().map(|below| crate::tree::path::join(start.path(), below)).collect();
    let units = if only.is_empty() { gather::plan(&start, form) } else { gather::plan_selection(&tree, &only, form)? };
    let found = run_units(&units, "Listing", |unit| gather::run(&tree, unit, form))?;
    let plan =
        Plan::new(&start, form, found.into_iter().flatten().map(Item::from).collect())?.named(&tree, &options)?;
    plan.warnings.iter().for_each(terminal::say);

    let output = Output::new(writing.force, place.opened.paths());
    manifest.iter().try_for_each(|path| output.check(path))?;
    let transfer = |item: &Item| Transfer::new(item.clone(), item.content(&tree, form, &options), manifest.is_some());
    let outcomes = if out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
        into_zip(&plan, &output, out, transfer)?
    } else {
        plan.items.iter().try_for_each(|item| output.check(&out.join(&item.name)))?;
        into_folder(&plan.items, out, transfer)?
    };
    if let Some(path) = manifest {
        output.save(path, &Data::from(extract::manifest(form, &outcomes).into_bytes()))?;
    }
    Ok(summarise(&place.opened.file, out, &outcomes))
}

pub fn summarise(file: &Path, out: &Path, outcomes: &[Outcome]) -> Done {
    let faults: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.item.error.as_ref()).collect();
    for same in faults.chunk_by(|a, b| [ErrorKind::Needs, ErrorKind::Limit].contains(&a.kind) && a.message == b.message)
    {
        terminal::complain(Some(file), same[0]);
    }
    let dummies = outcomes.iter().filter(|outcome| outcome.dummy).count();
    let (written, bytes) = (outcomes.len() - faults.len() - dummies, outcomes.iter().map(|outcome| outcome.size).sum());
    let failed = if faults.is_empty() { String::new() } else { format!("; {} not written", faults.len()) };
    let skipped = if dummies == 0 { String::new() } else { format!("; {dummies} dummies left out") };
    let (files, size) = (if written == 1 { "file" } else { "files" }, indicatif::DecimalBytes(bytes));
    terminal::say(format_args!("wrote {written} {files} ({size}) to {}{skipped}{failed}", out.display()));
    Done::faulty(!faults.is_empty())
}

/// Files in a folder do not depend on each other, so each thread writes its own.
pub fn into_folder<I: Sync>(items: &[I], out: &Path, transfer: impl Fn(&I) -> Transfer + Sync) -> Result<Vec<Outcome>> {
    let (folder, progress) = (Folder::new(out), terminal::progress("Writing", items.len()));
    let write =
        |buffer: &mut Vec<u8>, item| transfer(item).finish(&mut folder.sink(), buffer).inspect(|_| progress.inc(1));
    items.par_iter().with_max_len(64).map_init(|| vec![0; BUFFER], write).collect()
}

/// A few files at a time are made on every core, and then written in order.
fn into_zip(
    plan: &Plan,
    output: &Output,
    out: &Path,
    transfer: impl Fn(&Item) -> Transfer + Sync,
) -> Result<Vec<Outcome>> {
    let (pending, progress) = (output.create(out)?, terminal::progress("Writing", plan.items.len()));
    let mut zip = ZipStream::new(BufWriter::with_capacity(BUFFER, pending.file.try_clone()?));
    let (mut buffer, mut outcomes) = (vec![0; 16 * BUFFER], Vec::new());
    for batch in plan.items.chunks(8 * rayon::current_num_threads()) {
        for transfer in batch.par_iter().with_max_len(1).map(&transfer).collect::<Vec<_>>() {
            outcomes.push(transfer.finish(&mut zip, &mut buffer)?);
            progress.inc(1);
        }
    }
    extract::add_reports(&mut zip, plan.form, &outcomes, false)?;
    zip.finish()?;
    pending.complete().map(|()| outcomes)
}
