use serde::{Deserialize, Serialize};

use super::{Child, Details, Form, OptionSpec, Options};
use crate::bytes::{Data, Error, Result};
use crate::media::{Animation, Mark, Picture, Region, Shape, Sound, Table};

fn lacks<T>(what: &str) -> Result<T> {
    Err(Error::unsupported(format!("this is not {what}")))
}

/// What a format adapter implements. Only [`kind`](Self::kind) is required.
///
/// Opening a node must be cheap, since a listing opens every child. Links are relative to the node.
pub trait Node: Send + Sync {
    /// What this is, such as `background`.
    fn kind(&self) -> &'static str;

    /// A title for people.
    fn label(&self) -> Option<String> {
        None
    }

    /// The bytes that its fields refer to, if they are not the stored ones.
    fn bytes(&self) -> Option<Data> {
        None
    }

    /// Damage that is plain without decoding, and that leaves the node partly usable.
    fn fault(&self) -> Option<Error> {
        None
    }

    /// Whether using it takes passes over a large file, which each further worker would have to repeat.
    fn wants_one_reader(&self) -> bool {
        false
    }

    /// Whether [`children`](Self::children) is worth calling.
    fn has_children(&self) -> bool {
        false
    }

    /// Whether there may be pictures below it.
    fn has_gallery(&self) -> bool {
        self.has_children()
    }

    /// The nodes directly below, in stored order.
    fn children(&self) -> Result<Vec<Child>> {
        Ok(Vec::new())
    }

    /// The node below that a person most likely came for.
    fn home(&self) -> Option<String> {
        None
    }

    /// Adds fields and warnings. What was added before an error is kept.
    fn describe(&self, _details: &mut Details) -> Result<()> {
        Ok(())
    }

    /// Makes the checks that opening the node and decoding its content do not.
    fn verify(&self, _findings: &mut Findings) -> Result<()> {
        Ok(())
    }

    /// The options that change its content.
    fn options(&self) -> Vec<OptionSpec> {
        Vec::new()
    }

    /// Its forms, apart from `raw` and those of a picture.
    fn forms(&self) -> Vec<Form> {
        Vec::new()
    }

    /// One of its forms, if the node writes that itself rather than leaving it to its content's writer.
    fn export(&self, _form: Form, _options: &Options) -> Option<Result<Data>> {
        None
    }

    /// The size and format of its picture, if it is one.
    fn shape(&self) -> Option<Shape> {
        None
    }

    /// Decodes its picture.
    fn picture(&self, _options: &Options) -> Result<Picture> {
        lacks("a picture")
    }

    /// The areas of its picture that lead somewhere.
    fn marks(&self, _options: &Options) -> Result<Vec<Mark>> {
        Ok(Vec::new())
    }

    /// Its animation, if it has the `apng` or the `m2v` form.
    fn animation(&self, _options: &Options) -> Result<Animation<'_>> {
        lacks("an animation")
    }

    /// Its sound, if it has the `wav` form.
    fn sound(&self) -> Result<Sound> {
        lacks("a sound")
    }

    /// Its sprite sheet, if it has the `sheet` form.
    fn sheet(&self) -> Result<Picture> {
        lacks("a sprite")
    }

    /// Its table, if it has the `csv` form.
    fn table(&self, _options: &Options) -> Result<Table<'_>> {
        lacks("a table")
    }

    /// The ranges of the console's memory that it, or the programs in it, occupy.
    fn regions(&self) -> Vec<Region> {
        Vec::new()
    }
}

/// A remark about a node that is not a fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Note {
    /// The node.
    pub path: String,
    /// The remark.
    pub message: String,
}

/// What verifying has found. It holds paths, offsets and counts, and no game data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Findings {
    /// The number of nodes that were opened and decoded.
    pub checked: u64,
    /// Faults, each with its node's path.
    pub faults: Vec<Error>,
    /// Oddities that break no rule.
    pub warnings: Vec<Note>,
    /// Checks of a whole file that passed, and what they measured.
    pub passed: Vec<Note>,
}

impl Findings {
    /// Adds a warning about the node being verified.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.warnings.push(Note { path: String::new(), message: message.into() });
    }

    /// Adds a check that the node being verified has passed.
    pub fn pass(&mut self, message: impl Into<String>) {
        self.passed.push(Note { path: String::new(), message: message.into() });
    }

    /// Adds a fault of the node being verified.
    pub fn fail(&mut self, message: impl Into<String>) {
        self.faults.push(Error::new(crate::ErrorKind::Damaged, message));
    }

    /// Adds what was found elsewhere.
    pub fn extend(&mut self, other: Self) {
        self.checked += other.checked;
        self.faults.extend(other.faults);
        self.warnings.extend(other.warnings);
        self.passed.extend(other.passed);
    }
}

impl std::iter::Sum for Findings {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        parts.for_each(|part| all.extend(part));
        all
    }
}
