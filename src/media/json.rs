//! JSON with numbers written by the standard library, whose float printer is in the download anyway.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{CompactFormatter, Formatter, PrettyFormatter};

/// A layout, or with none everything on one line.
struct Layout(Option<PrettyFormatter<'static>>);

macro_rules! forward {
    ($($name:ident($($flag:ident)?))*) => {$(
        fn $name<W: Write + ?Sized>(&mut self, out: &mut W $(, $flag: bool)?) -> io::Result<()> {
            match &mut self.0 {
                Some(pretty) => pretty.$name(out $(, $flag)?),
                None => CompactFormatter.$name(out $(, $flag)?),
            }
        }
    )*};
}

impl Formatter for Layout {
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        write!(out, "{value:?}")
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value:?}")
    }

    forward! {
        begin_array() end_array() begin_array_value(first) end_array_value()
        begin_object() end_object() begin_object_key(first) begin_object_value() end_object_value()
    }
}

fn append(out: &mut Vec<u8>, value: &impl Serialize, layout: Layout) {
    // Only a map with keys that are not strings can fail, and the crate has none.
    let _ = value.serialize(&mut Serializer::with_formatter(out, layout));
}

/// Adds a value to `out`, on one line.
pub(super) fn append_line(out: &mut Vec<u8>, value: &impl Serialize) {
    append(out, value, Layout(None));
}

/// A value as indented JSON with a final newline.
pub fn json(value: &impl Serialize) -> String {
    let mut out = Vec::new();
    append(&mut out, value, Layout(Some(PrettyFormatter::new())));
    String::from_utf8(out).unwrap_or_default() + "\n"
}
