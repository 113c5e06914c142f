use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use crate::bytes::{Cursor, Data, Error, Result};
use crate::cli::args::existing;
use crate::cli::extract::into_folder;
use crate::cli::output::Output;
use crate::cli::{Done, terminal};
use crate::formats::dq8::hd6::{Index, Member, is_dummy};
use crate::jobs::extract::{Item, Outcome, Transfer};

#[derive(clap::Args)]
pub struct Args {
    /// The index
    #[arg(long, value_name = "INDEX")]
    pub hd6: PathBuf,
    /// Its archive
    #[arg(long, required_unless_present = "list_only")]
    dat: Option<PathBuf>,
    /// The folder to fill
    #[arg(long, value_name = "DIR", required_unless_present = "list_only")]
    out: Option<PathBuf>,
    /// The JSON manifest to write
    #[arg(long, value_name = "FILE", required_unless_present = "list_only")]
    manifest: Option<PathBuf>,
    /// Only print the names
    #[arg(long)]
    list_only: bool,
    /// Overwrite files that differ
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Manifest<'a> {
    hd6: String,
    dat: String,
    format: &'a str,
    entry_count: usize,
    sentinel_count: usize,
    written: usize,
    dummies: usize,
    total_bytes: u64,
    entries: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    index: usize,
    name: &'a str,
    sector: u64,
    offset_bytes: u64,
    size: u64,
    dummy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha1: Option<&'a str>,
}

pub fn run(args: &Args) -> Result<Done> {
    let index =
        Index::read(&mut Cursor::new(&Data::open(existing(&args.hd6)?)?.all()?)).map_err(|error| error.in_node(""))?;
    let (false, Some(dat), Some(out), Some(manifest_path)) = (args.list_only, &args.dat, &args.out, &args.manifest)
    else {
        terminal::list_names(index.members.iter().map(|member| member.name.replace('\\', "/")))?;
        return Ok(Done::Clean);
    };
    let (output, data) = (Output::new(args.force, [&args.hd6, dat]), Data::open(existing(dat)?)?);
    let content = |member: &Member| {
        let (path, bytes) = (member.path()?, member.open(&data)?);
        Ok((path, (!is_dummy(&bytes)?).then_some(bytes)))
    };
    let contents: Vec<Result<_>> = index.members.par_iter().map(content).collect();

    // Of rows with one path, the last is written and the others are only hashed.
    let mut last = HashMap::new();
    contents.iter().enumerate().for_each(|(n, content)| {
        if let Ok((path, Some(_))) = content {
            last.insert(path, n);
        }
    });
    last.par_iter().try_for_each(|(path, n)| match &contents[*n] {
        Ok((_, Some(bytes))) => output.check_unless_same(&out.join(path), bytes),
        _ => Ok(()),
    })?;
    let transfer = |n: &usize| {
        let path = contents[*n].as_ref().map_or(&index.members[*n].name, |(path, _)| path);
        let transfer = Transfer::new(
            Item { path: path.clone(), name: path.clone(), error: None },
            contents[*n].clone().map(|(_, bytes)| bytes),
            true,
        );
        if last.get(path) == Some(n) { transfer } else { transfer.only_hashing() }
    };
    let outcomes = into_folder(&(0..contents.len()).collect::<Vec<_>>(), out, transfer)?;
    warn_of_clashes(&outcomes);

    let manifest = manifest(&args.hd6, dat, &index, &outcomes);
    output.save_unless_same(manifest_path, &python_json(&manifest)?.into())?;
    let Manifest { hd6, entry_count, written, total_bytes, dummies, sentinel_count, .. } = manifest;
    let summary = format!(
        "{hd6}: {entry_count} entries -> wrote {written} files ({total_bytes} bytes), {dummies} dummies, {sentinel_count} sentinel"
    );
    terminal::print_lines([summary])?;
    let faults = outcomes.iter().filter_map(|outcome| outcome.item.error.as_ref());
    Ok(Done::faulty(faults.inspect(|fault| terminal::complain(Some(&args.hd6), fault)).count() > 0))
}

fn warn_of_clashes(outcomes: &[Outcome]) {
    let (mut exact, mut folded) = (HashMap::new(), HashMap::new());
    for (name, hash) in outcomes.iter().filter_map(|outcome| Some((&outcome.item.name, outcome.sha1.as_ref()?))) {
        if let Some(earlier) = exact.insert(name, hash) {
            let content = if earlier == hash { "identical" } else { "DIFFERENT CONTENT" };
            terminal::say(format_args!("warning: duplicate name '{name}' ({content}); keeping last"));
        } else if let Some(other) = folded.insert(name.to_lowercase(), name) {
            terminal::say(format_args!(
                "warning: '{name}' and '{other}' differ only in case; some file systems keep just one"
            ));
        }
    }
}

fn manifest<'a>(hd6: &Path, dat: &Path, index: &Index, outcomes: &'a [Outcome]) -> Manifest<'a> {
    let good = index.members.iter().zip(outcomes).filter(|(_, outcome)| outcome.item.error.is_none());
    let entry = |(member, outcome): (&Member, &'a Outcome)| Entry {
        index: member.row,
        name: &outcome.item.name,
        sector: member.offset / 2048,
        offset_bytes: member.offset,
        size: member.size,
        dummy: outcome.dummy,
        sha1: outcome.sha1.as_deref(),
    };
    let entries: Vec<_> = good.map(entry).collect();
    let (name, written) = (
        |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        entries.iter().filter(|entry| !entry.dummy),
    );
    Manifest {
        hd6: name(hd6),
        dat: name(dat),
        format: "name:17 bits | offset:21 bits x1024 | size:26 bits x4",
        entry_count: index.rows,
        sentinel_count: index.rows - index.members.len(),
        written: written.clone().count(),
        dummies: entries.iter().filter(|entry| entry.dummy).count(),
        total_bytes: written.map(|entry| entry.size).sum(),
        entries,
    }
}

/// As Python writes JSON with `indent=1`: ASCII only.
fn python_json(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut serializer =
        serde_json::Serializer::with_formatter(Vec::new(), serde_json::ser::PrettyFormatter::with_indent(b" "));
    value.serialize(&mut serializer).map_err(|error| Error::io("the manifest", error))?;
    Ok((terminal::escape_in_json(&String::from_utf8_lossy(&serializer.into_inner()), |_| true) + "\n").into_bytes())
}
