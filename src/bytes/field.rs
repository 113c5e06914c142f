use std::fmt::{self, Write};

use serde::{Serialize, Serializer};

/// A run of a node's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Span {
    /// The first byte.
    pub start: u64,
    /// The number of bytes.
    pub length: u64,
}

/// A place in the tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Link {
    /// The node. An adapter gives it relative to its own node, with `..` for the parent, or from the
    /// user's file that it lies in with a leading `/`; the tree resolves it.
    pub path: String,
    /// An offset in that node's bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// In place of both: an address in the console's memory, which the `locate` job resolves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<u64>,
}

impl Link {
    /// A link to a whole node.
    pub fn to(path: impl Into<String>) -> Self {
        Self { path: path.into(), offset: None, address: None }
    }

    /// A link to one place in a node.
    pub fn at(path: impl Into<String>, offset: u64) -> Self {
        Self { offset: Some(offset), ..Self::to(path) }
    }

    /// A link to whatever is loaded at an address.
    pub fn to_address(address: u64) -> Self {
        Self { address: Some(address), ..Self::to("") }
    }
}

/// The value of a field or a table cell. In JSON it is a number or a string.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A count or other quantity.
    Int(i64),
    /// An offset, address or bit pattern.
    Hex(u64),
    /// A stored single-precision number.
    Float(f32),
    /// Anything else.
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Hex(value) => write!(f, "{value:#X}"),
            Self::Float(value) if *value == 0.0 || (1e-4..1e9).contains(&value.abs()) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:e}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) if value.unsigned_abs() < 1 << 53 => serializer.serialize_i64(*value),
            // By way of its shortest decimal form, so that 0.1 does not become 0.10000000149.
            Self::Float(value) if value.is_finite() => serializer.serialize_f64(parse_float(&self.to_string())),
            other => serializer.collect_str(other),
        }
    }
}

// In a browser the host's parser does it, because the standard library's tables are 2% of the download.
#[cfg(target_arch = "wasm32")]
use js_sys::parse_float;

#[cfg(not(target_arch = "wasm32"))]
fn parse_float(text: &str) -> f64 {
    text.parse().unwrap_or(f64::NAN)
}

macro_rules! int_values {
    ($($int:ty)*) => {$(
        impl From<$int> for Value {
            fn from(value: $int) -> Self {
                i64::try_from(value).map_or_else(|_| Self::Text(value.to_string()), Self::Int)
            }
        }
    )*};
}
int_values!(u8 i8 u16 i16 u32 i32 u64 i64 usize);

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::from(if value { "yes" } else { "no" })
    }
}

/// A named value, and the bytes that it came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Field {
    /// What the value is.
    pub name: String,
    /// The value.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | string"))]
    pub value: Value,
    /// Its bytes. A value that was worked out has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// The node that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
    /// The colour that stands for it in the node's picture, as `#RRGGBB`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<String>,
}

impl Field {
    /// A field with no bytes and no link.
    pub fn new(name: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into(), span: None, link: None, colour: None }
    }

    /// Sets the field's bytes.
    pub fn at(&mut self, start: u64, length: u64) -> &mut Self {
        self.span = Some(Span { start, length });
        self
    }

    /// Sets the node that the field leads to.
    pub fn links(&mut self, link: Link) -> &mut Self {
        self.link = Some(link);
        self
    }
}

/// Bytes as lower-case hexadecimal.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(2 * bytes.len()), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}
