//! `search` and `compare`.

use super::args;
use super::{Done, run_units, terminal};
use crate::bytes::Result;
use crate::jobs::search::{Hit, Query, Search};
use crate::jobs::{self, compare};

pub fn search(args::Search { show, name, text, hex }: &args::Search) -> Result<Done> {
    let query = name.clone().map(Query::Name).or(text.clone().map(Query::Text));
    let search = Search::new(query.unwrap_or_else(|| Query::Hex(hex.clone().unwrap_or_default())))?;
    let tree = show.place.opened.tree()?;
    let start = tree.get(&show.place.path)?;
    tree.root().node()?;
    let (mut hits, mut faulty) = (Vec::new(), false);
    for units in jobs::plan(&start).chunks(2048) {
        let (faults, found): (Vec<_>, Vec<_>) = run_units(units, "Searching", |unit| search.run(&tree, unit))?
            .concat()
            .into_iter()
            .partition(|hit| hit.error.is_some());
        faulty |= !faults.is_empty();
        for Hit { path, error, .. } in faults {
            error
                .into_iter()
                .for_each(|error| terminal::complain(Some(&show.place.opened.file), &error.in_node(&path)));
        }
        let line = |hit: &Hit| {
            let path = if hit.path.is_empty() { tree.root().name() } else { &hit.path };
            let rest = hit.offset.map(|offset| format!("{offset:#X}")).or(hit.text.clone());
            rest.map_or(path.to_owned(), |rest| format!("{path}  {}", rest.replace('\t', " ")))
        };
        if show.json { hits.extend(found) } else { terminal::print_lines(found.iter().map(line))? }
    }
    show.json.then(|| terminal::print_json(&hits)).transpose()?;
    Ok(Done::faulty(faulty))
}

pub fn compare(args::Compare { opened, other, path, other_path, json }: &args::Compare) -> Result<Done> {
    let (old, new) = (opened.tree()?, opened.tree_of(other)?);
    old.root().node()?;
    let other_node = new.root().node().and_then(|_| new.get(other_path.as_ref().unwrap_or(path)));
    let found = compare::compare(&*old.get(path)?, &*other_node.map_err(|error| error.elsewhere(other.display()))?)?;
    let named = |path: &str| if path.is_empty() { old.root().name().to_owned() } else { path.to_owned() };
    let changes = found.changes.iter().flat_map(|change| {
        let details = change.details.iter().map(|detail| format!("    {detail}"));
        std::iter::once(format!("{} {}", change.change, named(&change.path))).chain(details)
    });
    let notes = found.notes.iter().map(|note| format!("note: {}: {}", named(&note.path), note.message));
    let none = found.changes.is_empty().then(|| "No differences.".to_owned());
    if *json { terminal::print_json(&found) } else { terminal::print_lines(changes.chain(notes).chain(none)) }?;
    Ok(Done::Clean)
}
