use super::{Details, Node, Options};
use crate::bytes::{Field, Result};
use crate::media::{Picture, Shape};

/// A picture that is one of several in its parent's file.
pub struct Still<D, F> {
    pub kind: &'static str,
    pub shape: Shape,
    pub decode: D,
    pub describe: F,
}

impl<D, F> Node for Still<D, F>
where
    D: Fn() -> Result<Picture> + Send + Sync,
    F: Fn(&mut Details) -> Result<()> + Send + Sync,
{
    fn kind(&self) -> &'static str {
        self.kind
    }

    fn describe(&self, details: &mut Details) -> Result<()> {
        (self.describe)(details)
    }

    fn shape(&self) -> Option<Shape> {
        Some(self.shape.clone())
    }

    fn picture(&self, _: &Options) -> Result<Picture> {
        (self.decode)()
    }
}

/// A field for a colour key.
pub fn legend(name: &str, count: usize, [r, g, b]: [u8; 3]) -> Field {
    Field { colour: Some(format!("#{r:02X}{g:02X}{b:02X}")), ..Field::new(name, count) }
}
