use std::collections::HashMap;

use super::{Child, Details, Node};
use crate::bytes::{Result, limits};

/// A node that is nothing but its children.
pub struct Folder(pub Vec<Child>);

impl Node for Folder {
    fn kind(&self) -> &'static str {
        "folder"
    }

    fn has_children(&self) -> bool {
        !self.0.is_empty()
    }

    fn children(&self) -> Result<Vec<Child>> {
        Ok(self.0.clone())
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        details.add("Entries", self.0.len());
        Ok(())
    }
}

/// Sorts children into folders. Each comes with the `/`-separated path of its folder. Stored order is kept.
pub fn nest(members: Vec<(String, Child)>) -> Vec<Child> {
    nest_from(members, 0)
}

fn nest_from(members: Vec<(String, Child)>, depth: u64) -> Vec<Child> {
    let mut children = Vec::new();
    let mut folders: HashMap<String, (usize, Vec<(String, Child)>)> = HashMap::new();
    for (mut folder, child) in members {
        if folder.is_empty() {
            children.push(child);
            continue;
        }
        let rest = folder.find('/').map(|at| folder.split_off(at)[1..].to_owned()).unwrap_or_default();
        let (_, inside) = folders.entry(folder).or_insert_with(|| {
            children.push(Child::derived(""));
            (children.len() - 1, Vec::new())
        });
        inside.push((rest, child));
    }
    for (name, (at, inside)) in folders {
        let size = inside.iter().map(|(_, child)| child.size).fold(0, u64::saturating_add);
        let inside = limits::NESTING.check(depth + 1).map(|_| nest_from(inside, depth + 1));
        children[at] = Child::group(name, move || inside.clone()).size(size);
    }
    children
}

/// Splits a path into its folder and its name, for [`nest`].
pub fn split(path: &str) -> (String, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder.trim_start_matches('/').to_owned(), name)
}
