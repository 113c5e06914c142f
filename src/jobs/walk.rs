use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bytes::Result;
use crate::tree::{Handle, Tree};

/// How much a scan reads at once: natively what stays in the processor's cache, and more where each read is costly.
pub(super) const CHUNK: u64 = if cfg!(target_arch = "wasm32") { 4 << 20 } else { 256 << 10 };

/// A piece of a walk that one worker does alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Unit {
    /// The node.
    pub path: String,
    /// Whether the piece includes everything below the node. If not, later units cover that.
    pub deep: bool,
}

impl Unit {
    pub(super) fn start(&self, tree: &Tree) -> Result<Arc<Handle>> {
        tree.root().check_work().and_then(|()| tree.get(&self.path))
    }
}

/// What a plan does with a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    /// If it is a folder or an archive, its children become units of their own.
    Split,
    Whole,
    Skip,
}

/// Splits the walk from `start` into units, in the order of the tree. Only folders and archives are opened.
pub fn plan(start: &Handle) -> Vec<Unit> {
    plan_with(start, &|_| Treatment::Split)
}

pub(super) fn plan_with(start: &Handle, treat: &dyn Fn(&Handle) -> Treatment) -> Vec<Unit> {
    fn split(handle: &Handle, treat: &dyn Fn(&Handle) -> Treatment, units: &mut Vec<Unit>) {
        units.push(Unit { path: handle.path().to_owned(), deep: false });
        for child in below(handle) {
            match if child.is_worth_splitting() { treat(&child) } else { Treatment::Whole } {
                Treatment::Split => split(&child, treat, units),
                Treatment::Whole => units.push(Unit { path: child.path().to_owned(), deep: true }),
                Treatment::Skip => {}
            }
        }
    }
    let mut units = Vec::new();
    split(start, treat, &mut units);
    units
}

/// The children that a walk goes on to. A node that cannot list them has none; its visitor reports why.
pub(super) fn below(handle: &Handle) -> impl Iterator<Item = Handle> {
    handle.children().into_iter().flatten().take_while(|child| child.check_work().is_ok())
}
