//! Tables whose rows are made on demand, and their writers.

use serde::{Serialize, Serializer};

use super::json::append_line;
use crate::bytes::{Error, Link, Result, Value, limits};

/// A column's heading, and its usual width in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Column(pub &'static str, pub u16);

/// One row of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Row {
    /// One value for each column.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "(number | string)[]"))]
    pub cells: Vec<Value>,
    /// A column, and where its cell leads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<(usize, Link)>,
}

/// Makes a [`Row`] from anything that converts to values.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { $crate::media::Row { cells: vec![$($cell.into()),*], link: None } };
}
pub(crate) use row;

impl Row {
    /// Makes one cell a link, if there is one.
    pub fn linking(self, column: usize, link: impl Into<Option<Link>>) -> Self {
        Self { link: link.into().map(|link| (column, link)), ..self }
    }
}

/// Rows that are made when they are asked for, so a table of any length costs nothing to open.
pub struct Table<'a> {
    /// The headings.
    pub columns: &'static [Column],
    /// The number of rows.
    pub len: usize,
    /// The number of the node's bytes that each row stands for, if the rows follow the bytes.
    pub row_bytes: Option<u64>,
    /// The row that a viewer should open on, such as an entry point.
    pub focus: Option<usize>,
    row: Box<dyn Fn(usize) -> Result<Row> + 'a>,
}

impl<'a> Table<'a> {
    /// A table whose rows `row` makes.
    pub fn new(columns: &'static [Column], len: usize, row: impl Fn(usize) -> Result<Row> + 'a) -> Self {
        Self { columns, len, row_bytes: None, focus: None, row: Box::new(row) }
    }

    /// A table of rows that are at hand.
    pub fn of(columns: &'static [Column], rows: Vec<Row>) -> Self {
        Self::new(columns, rows.len(), move |index| Ok(rows[index].clone()))
    }

    /// Says that each row stands for this many bytes.
    pub fn each_row_is(self, bytes: u64) -> Self {
        Self { row_bytes: Some(bytes), ..self }
    }

    /// Says which row a viewer should open on.
    pub fn focused_on(self, row: Option<usize>) -> Self {
        Self { focus: row.filter(|row| *row < self.len), ..self }
    }

    /// One row. `index` must be less than `len`.
    pub fn row(&self, index: usize) -> Result<Row> {
        (self.row)(index)
    }

    /// Every row.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        (0..self.len).map(|index| self.row(index))
    }

    /// The indices of the rows in which some cell holds `text`, without regard to case.
    pub fn matching(&self, text: &str) -> Result<Vec<usize>> {
        let (text, mut found) = (text.to_lowercase(), Vec::new());
        for (index, row) in self.rows().enumerate() {
            found.extend(row?.to_line().to_lowercase().contains(&text).then_some(index));
        }
        Ok(found)
    }

    /// Adds each row to `out` with `write`, within the limit on memory.
    pub(super) fn write_rows(
        &self,
        out: &mut Vec<u8>,
        mut write: impl FnMut(&mut Vec<u8>, Row) -> Result<()>,
    ) -> Result<()> {
        self.rows()
            .try_for_each(|row| write(out, row?).and_then(|()| limits::IN_MEMORY.check(out.len() as u64).map(drop)))
    }

    /// One line for each row, with tabs between its cells.
    pub fn to_text(&self) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        self.write_rows(&mut out, |out, row| {
            out.extend(row.to_line().replace('\n', "\\n").bytes().chain(*b"\n"));
            Ok(())
        })?;
        Ok(out)
    }

    /// CSV in UTF-8. Text that a spreadsheet would take for a formula gets an apostrophe before it.
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let inert = |cell: &Value| match cell {
            Value::Text(text) if text.trim_start_matches([' ', '\n']).starts_with(['=', '+', '-', '@', '\t', '\r']) => {
                format!("'{text}")
            }
            other => other.to_string(),
        };
        let line = |out: &mut Vec<u8>, cells: Vec<String>| {
            csv::WriterBuilder::new()
                .buffer_capacity(256)
                .from_writer(out)
                .write_record(cells)
                .map_err(|error| Error::io("CSV", error))
        };
        let mut out = Vec::new();
        line(&mut out, self.columns.iter().map(|column| column.0.to_owned()).collect())?;
        self.write_rows(&mut out, |out, row| line(out, row.cells.iter().map(inert).collect()))?;
        Ok(out)
    }

    /// A JSON list with one object for each row. Its keys are the headings in snake case.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        let keys: Vec<_> = self.columns.iter().map(|column| column.0.to_lowercase().replace(' ', "_")).collect();
        let mut out = b"[".to_vec();
        self.write_rows(&mut out, |out, row| {
            out.extend(if out.len() > 1 { &b",\n  "[..] } else { b"\n  " });
            append_line(out, &Object(&keys, &row.cells));
            Ok(())
        })?;
        out.extend(b"\n]\n");
        Ok(out)
    }
}

/// Keys and their values.
struct Object<'a>(&'a [String], &'a [Value]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

impl Row {
    /// The cells with tabs between them.
    pub fn to_line(&self) -> String {
        self.cells.iter().map(Value::to_string).collect::<Vec<_>>().join("\t").trim_end_matches('\t').to_owned()
    }
}
