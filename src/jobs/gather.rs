//! Finds the first node on each branch that has a form. Galleries and extraction are made of these.

use super::walk::{Treatment, Unit, below, plan_with};
use crate::bytes::Result;
use crate::tree::{Entry, Form, Handle, Tree};

/// The units of a search below `start`.
pub fn plan(start: &Handle, form: Form) -> Vec<Unit> {
    // What keeps walks from above out is still part of its own parent, except that bytes are never wanted of it.
    plan_with(start, &|handle| match form {
        Form::Raw if !handle.invites(form) => Treatment::Skip,
        _ if handle.has_form(form) => Treatment::Whole,
        _ if !handle.invites(form) && start.has_form(form) => Treatment::Skip,
        _ => Treatment::Split,
    })
}

/// The units for a selection of nodes, each of which is taken whole if it has the form.
pub fn plan_selection(tree: &Tree, paths: &[String], form: Form) -> Result<Vec<Unit>> {
    let (mut units, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for path in paths {
        let handle = tree.get(path)?;
        let whole = || vec![Unit { path: handle.path().to_owned(), deep: true }];
        units.extend(if handle.has_form(form) { whole() } else { plan(&handle, form) });
    }
    units.retain(|unit| seen.insert(unit.path.clone()));
    Ok(units)
}

/// The nodes of one unit that have the form. Those that cannot be opened are included with their errors, since
/// they might have had it.
pub fn run(tree: &Tree, unit: &Unit, form: Form) -> Result<Vec<Entry>> {
    let mut found = Vec::new();
    visit(&*unit.start(tree)?, unit.deep, form, &mut found);
    tree.root().check_work().map(|()| found)
}

fn visit(handle: &Handle, deep: bool, form: Form, found: &mut Vec<Entry>) {
    if deep && handle.has_form(form) {
        found.push(if form == Form::Raw { handle.outline() } else { handle.entry() });
    } else if let Err(error) = handle.children() {
        found.push(Entry { error: Some(error), ..handle.entry() });
    } else if deep {
        below(handle).filter(|child| child.invites(form)).for_each(|child| visit(&child, true, form, found));
    }
}
