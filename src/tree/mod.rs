//! One interface over every format: whatever is opened is a tree of nodes, addressed by path and read lazily.
//!
//! ```
//! use romlens::{Form, Input, Options, Tree};
//!
//! # let file = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/hvq/background-mps.hvqdir"));
//! let tree = Tree::open(Input::new("island.hvqdir", file.to_vec()).into());
//! let tile = tree.get("tiles/1")?;
//! assert_eq!(tile.picture(&Options::default())?.width, 64);
//! assert!(tile.export(Form::Png, &Options::default())?.all()?.starts_with(b"\x89PNG"));
//! # Ok::<(), romlens::Error>(())
//! ```

mod child;
mod describe;
mod dq8;
mod export;
mod folder;
mod form;
mod handle;
mod hvq;
mod inputs;
mod mario_party;
mod node;
mod options;
pub mod path;
mod ps2;
mod recognise;
mod still;
mod unwrap;
mod wiki;
mod work;

use std::sync::Arc;

pub use child::Child;
pub use describe::{Description, Details, Entry};
pub use form::Form;
pub use handle::Handle;
pub use inputs::{Input, Inputs};
pub use mario_party::edit;
pub use node::{Findings, Node, Note};
pub use options::{OptionSpec, Options};

use crate::bytes::{Recent, Result};

/// An opened file or folder.
pub struct Tree {
    root: Arc<Handle>,
    /// Nodes keep what they have parsed or unpacked, so only the few most recently used stay open.
    recent: Recent<String, Arc<Handle>>,
}

impl Tree {
    /// Opens the inputs. Nothing is read yet: a file that cannot be read fails at [`Handle::node`].
    pub fn open(inputs: Inputs) -> Self {
        Self { root: Arc::new(Handle::root(inputs)), recent: Recent::new(32) }
    }

    /// The node with the empty path.
    pub fn root(&self) -> &Arc<Handle> {
        &self.root
    }

    /// The node at `path`. Each part is matched exactly, or else uniquely without regard to case.
    pub fn get(&self, path: &str) -> Result<Arc<Handle>> {
        let mut handle = self.root.clone();
        for part in path.split('/').filter(|part| !part.is_empty()) {
            handle = self.recent.get_or_make(path::join(handle.path(), part), || handle.child(part).map(Arc::new))?;
        }
        Ok(handle)
    }
}
