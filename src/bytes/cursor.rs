use super::{Error, Field, Result, Span, Value, limits};

macro_rules! peekers {
    ($($name:ident $int:ident $convert:ident $doc:literal;)*) => {$(
        #[doc = concat!("The ", $doc, " at `at`, if it lies within `bytes`.")]
        #[inline]
        pub fn $name(bytes: &[u8], at: usize) -> Option<$int> {
            bytes.get(at..)?.first_chunk().map(|chunk| $int::$convert(*chunk))
        }
    )*};
}
peekers! {
    be16 u16 from_be_bytes "big-endian 16-bit number";
    be32 u32 from_be_bytes "big-endian 32-bit number";
    le16 u16 from_le_bytes "little-endian 16-bit number";
    le32 u32 from_le_bytes "little-endian 32-bit number";
    le64 u64 from_le_bytes "little-endian 64-bit number";
}

/// Reads named values from a slice. The names go into errors and, when recording, into [`Field`]s,
/// so that one function both parses a header and describes it.
///
/// ```
/// use romlens::bytes::Cursor;
///
/// let mut fields = Vec::new();
/// let mut cursor = Cursor::recording(&[0, 64, 0], &mut fields);
/// assert_eq!(cursor.big_endian().u16("Width")?, 64);
/// assert_eq!(cursor.u16("Height").unwrap_err().offset, Some(2));
/// assert_eq!(fields[0].span.map(|span| span.length), Some(2));
/// # Ok::<(), romlens::Error>(())
/// ```
pub struct Cursor<'a, 'f> {
    bytes: &'a [u8],
    at: usize,
    big_endian: bool,
    fields: Option<&'f mut Vec<Field>>,
}

macro_rules! numbers {
    ($($name:ident $number:ident $show:expr, $doc:literal;)*) => {$(
        #[doc = concat!("Reads ", $doc, ".")]
        #[inline]
        pub fn $name(&mut self, name: &str) -> Result<$number> {
            let bytes = self.take(name, size_of::<$number>())?.try_into().unwrap_or_default();
            let value = if self.big_endian { $number::from_be_bytes(bytes) } else { $number::from_le_bytes(bytes) };
            self.record(name, size_of::<$number>(), || $show(value));
            Ok(value)
        }
    )*};
}

impl<'a, 'f> Cursor<'a, 'f> {
    /// A little-endian cursor at the start of `bytes` that records nothing.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0, big_endian: false, fields: None }
    }

    /// As [`new`](Self::new), but every value read is added to `fields`.
    pub fn recording(bytes: &'a [u8], fields: &'f mut Vec<Field>) -> Self {
        Self { fields: Some(fields), ..Self::new(bytes) }
    }

    /// Reads big-endian numbers from here on.
    pub fn big_endian(&mut self) -> &mut Self {
        self.big_endian = true;
        self
    }

    /// All of the bytes, whatever the position.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The offset of the next byte.
    pub fn position(&self) -> usize {
        self.at
    }

    /// Moves to `at`. A position past the end fails the next read.
    pub fn seek(&mut self, at: usize) -> &mut Self {
        self.at = at;
        self
    }

    /// Moves forward over bytes that mean nothing.
    pub fn skip(&mut self, len: usize) -> &mut Self {
        self.seek(self.at.saturating_add(len))
    }

    /// Takes `len` bytes without recording them.
    #[inline]
    pub fn take(&mut self, name: &str, len: usize) -> Result<&'a [u8]> {
        let bytes = self.bytes.get(self.at..).and_then(|rest| rest.get(..len)).ok_or_else(|| self.ended(name, len))?;
        self.at += len;
        Ok(bytes)
    }

    #[cold]
    fn ended(&self, name: &str, len: usize) -> Error {
        let end = self.bytes.len();
        Error::damaged(self.at, format!("expected {len} bytes for \"{name}\", but the data ends at {end:#X}"))
    }

    /// Records the `len` bytes before the position as a field.
    #[inline]
    pub fn record(&mut self, name: &str, len: usize, value: impl FnOnce() -> Value) {
        if let Some(fields) = self.fields.as_mut().filter(|fields| fields.len() < limits::FIELDS) {
            let span = Span { start: (self.at - len) as u64, length: len as u64 };
            fields.push(Field { span: Some(span), ..Field::new(name, value()) });
        }
    }

    /// Adds what the last value means to its field.
    pub fn means(&mut self, meaning: impl std::fmt::Display) {
        if let Some(field) = self.fields.as_mut().and_then(|fields| fields.last_mut()) {
            field.value = format!("{} ({meaning})", field.value).into();
        }
    }

    /// Takes `len` bytes of bulk data.
    pub fn block(&mut self, name: &str, len: usize) -> Result<&'a [u8]> {
        let bytes = self.take(name, len)?;
        self.record(name, len, || format!("{len} bytes").into());
        Ok(bytes)
    }

    /// Takes a text field of `len` bytes, and gives what comes before its first NUL.
    pub fn text(&mut self, name: &str, len: usize) -> Result<&'a [u8]> {
        let field = self.take(name, len)?;
        let text = &field[..memchr::memchr(0, field).unwrap_or(len)];
        self.record(name, len, || text.trim_ascii_end().escape_ascii().to_string().into());
        Ok(text)
    }

    /// Takes a signature, which must match.
    pub fn signature(&mut self, expected: &[u8]) -> Result<()> {
        let at = self.at;
        self.text("Signature", expected.len())?;
        let found = &self.bytes[at..self.at];
        if found == expected {
            return Ok(());
        }
        let (expected, found) = (expected.escape_ascii(), found.escape_ascii());
        Err(Error::damaged(at, format!("expected the signature \"{expected}\", found \"{found}\"")))
    }

    /// Reads `N` single-precision numbers as one field.
    pub fn floats<const N: usize>(&mut self, name: &str) -> Result<[f32; N]> {
        let words = self.take(name, 4 * N)?.as_chunks().0;
        let convert = if self.big_endian { f32::from_be_bytes } else { f32::from_le_bytes };
        let values: [f32; N] = std::array::from_fn(|i| convert(words[i]));
        self.record(name, 4 * N, || values.map(|value| Value::Float(value).to_string()).join(", ").into());
        Ok(values)
    }

    numbers! {
        u8 u8 Value::from, "a byte";
        u16 u16 Value::from, "an unsigned 16-bit number";
        i16 i16 Value::from, "a signed 16-bit number";
        u32 u32 Value::from, "an unsigned 32-bit number";
        i32 i32 Value::from, "a signed 32-bit number";
        u64 u64 Value::from, "an unsigned 64-bit number";
        f32 f32 Value::from, "a single-precision number";
        hex16 u16 |value| Value::Hex(u64::from(value)), "a 16-bit offset or bit pattern";
        hex32 u32 |value| Value::Hex(u64::from(value)), "a 32-bit offset, address or bit pattern";
    }
}
