//! `ls`, `info`, `verify` and `locate`.

use super::args::{Locate, Ls, Show};
use super::{Done, run_units, terminal};
use crate::bytes::{Field, Result};
use crate::jobs::{self, verify};
use crate::tree::{Description, Entry, Form, Handle};

fn list(handle: &Handle, recursive: bool, entries: &mut Vec<Entry>) -> Result<()> {
    for child in handle.children()? {
        let (at, entry) = (entries.len(), child.entry());
        let descend = recursive && entry.container;
        entries.push(entry);
        if descend && let Err(error) = list(&child, true, entries) {
            entries[at].error = Some(error);
        }
        handle.check_work()?;
    }
    Ok(())
}

pub fn ls(Ls { show, recursive }: &Ls) -> Result<Done> {
    let start = show.place.opened.tree()?.get(&show.place.path)?;
    let mut entries = Vec::new();
    list(&start, *recursive, &mut entries)?;
    if show.json {
        terminal::print_json(&entries)?;
    } else {
        let row = |entry: &Entry| {
            let size = if entry.size == 0 && entry.container { String::new() } else { entry.size.to_string() };
            let shape = entry.picture.iter().map(|shape| format!("{}×{}", shape.width, shape.height));
            let fault = entry.fault().map(|_| "[fault]".to_owned());
            let remarks = shape.chain(entry.label.clone()).chain(fault).collect::<Vec<_>>().join("  ");
            vec![entry.path.clone(), entry.kind.to_owned(), format!("{size:>10}"), remarks]
        };
        let itself = (entries.is_empty() && !start.is_group()).then(|| start.entry());
        terminal::print_columns(entries.iter().chain(&itself).map(row).collect())?;
    }
    let faults: Vec<_> = entries.iter().filter_map(Entry::fault).collect();
    faults.iter().for_each(|fault| terminal::complain(Some(&show.place.opened.file), fault));
    Ok(Done::faulty(!faults.is_empty()))
}

fn print_description(Description { entry, details, forms, options, .. }: &Description) -> Result<()> {
    let forms: Vec<_> = forms.iter().copied().map(Form::name).collect();
    let summary = [
        ("name", Some(entry.name.clone())),
        ("kind", Some(entry.kind.to_owned())),
        ("label", entry.label.clone()),
        ("status", details.status.clone()),
        ("needs", details.wants.as_ref().map(|wanted| wanted.message.clone())),
        ("size", Some(format!("{} bytes", entry.size))),
        ("picture", entry.picture.as_ref().map(|shape| format!("{}×{}, {}", shape.width, shape.height, shape.format))),
        ("forms", (!forms.is_empty()).then(|| forms.join(", "))),
    ];
    let options = options.iter().map(|option| {
        let values = if option.choices.is_empty() { option.default.to_owned() } else { option.choices.join("|") };
        ("option", Some(format!("{}={values}  {}", option.name, option.label)))
    });
    let warnings = details.warnings.iter().map(|warning| ("warning", Some(warning.clone())));
    let lines = summary.into_iter().chain(options).chain(warnings);
    terminal::print_columns(lines.filter_map(|(name, value)| Some(vec![name.to_owned(), value?])).collect())?;
    let row = |field: &Field| {
        let place = field.span.map(|span| format!("{:#06X}+{}", span.start, span.length));
        vec![place.unwrap_or_default(), field.name.clone(), field.value.to_string()]
    };
    terminal::print_columns(
        details.fields.first().map(|_| Vec::new()).into_iter().chain(details.fields.iter().map(row)).collect(),
    )
}

pub fn info(Show { place, json }: &Show) -> Result<Done> {
    let description = place.opened.tree()?.get(&place.path)?.describe();
    if *json { terminal::print_json(&description) } else { print_description(&description) }?;
    description.entry.error.map_or(Ok(Done::Clean), Err)
}

pub fn verify(Show { place, json }: &Show) -> Result<Done> {
    let tree = place.opened.tree()?;
    let units = jobs::plan(&*tree.get(&place.path)?);
    let report = verify::Report::new(run_units(&units, "Verifying", |unit| verify::run(&tree, unit))?);
    if *json { terminal::print_json(&report) } else { terminal::print_lines(report.text.lines()) }?;
    Ok(Done::faulty(!report.ok))
}

pub fn locate(Locate { opened, address, resident, json }: &Locate) -> Result<Done> {
    let resident = resident.clone().or_else(|| opened.options().0.remove("resident"));
    let found = jobs::locate::locate(opened.tree()?.root(), *address, resident.as_deref())?;
    if found.is_empty() {
        terminal::say(format_args!(
            "nothing{} covers {address:#X}",
            if resident.is_some() { " that is loaded" } else { "" }
        ));
    }
    let row = |at: &jobs::locate::Location| {
        let offset = at.offset.map_or("not stored".to_owned(), |offset| format!("file offset {offset:#X}"));
        vec![at.module.clone(), at.path.clone(), format!("{}+{:#X}", at.section, at.within), offset]
    };
    if *json { terminal::print_json(&found) } else { terminal::print_columns(found.iter().map(row).collect()) }?;
    Ok(Done::Clean)
}
