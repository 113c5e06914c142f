use serde::{Deserialize, Serialize};

use crate::tree::Handle;

/// A piece of a walk that one worker does alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Unit {
    /// The node.
    pub path: String,
    /// Whether the piece includes everything below the node. If not, later units cover that.
    pub deep: bool,
}

/// Splits the walk from `start` into units, in the order of the tree. Only folders and archives are opened.
pub fn plan(start: &Handle) -> Vec<Unit> {
    plan_until(start, &|_| false)
}

/// As [`plan`], but it does not split below a node for which `stops` is true.
pub(super) fn plan_until(start: &Handle, stops: &dyn Fn(&Handle) -> bool) -> Vec<Unit> {
    fn split(handle: &Handle, stops: &dyn Fn(&Handle) -> bool, units: &mut Vec<Unit>) {
        units.push(Unit { path: handle.path().to_owned(), deep: false });
        for child in handle.children().into_iter().flatten() {
            if child.is_worth_splitting() && !stops(&child) {
                split(&child, stops, units);
            } else {
                units.push(Unit { path: child.path().to_owned(), deep: true });
            }
        }
    }
    let mut units = Vec::new();
    split(start, stops, &mut units);
    units
}

/// The children that a walk goes on to. A node that cannot list them has none; its visitor reports why.
pub(super) fn below(handle: &Handle) -> impl Iterator<Item = Handle> {
    handle.children().into_iter().flatten()
}
