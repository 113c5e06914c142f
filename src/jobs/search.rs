//! Finds names, text and bytes below a node, through containers and compression.

use std::sync::Mutex;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::walk::{CHUNK, Unit, below};
use crate::bytes::{Data, Error, Result, limits, lock};
use crate::tree::{Form, Handle, Options, Tree};

/// The most hits that are listed for one file. A last hit then says that there are more.
const MOST: usize = 1000;

/// What to look for.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Query {
    /// A name or label, where `*` stands for any run and `?` for any character. Case does not count.
    Name(String),
    /// Text, as UTF-8 bytes and in decoded text and tables. Case counts.
    Text(String),
    /// Bytes in hexadecimal, where `?` stands for any digit.
    Hex(String),
}

/// One result, or one node that could not be searched.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Hit {
    /// The node.
    pub path: String,
    /// Where the bytes are in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// The label or the line that matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Why the node was not searched, or not to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

/// A query that is ready to run.
pub struct Search {
    query: Query,
    /// Each byte's value and mask.
    pattern: Vec<(u8, u8)>,
    /// The longest run of whole bytes, and where it starts.
    anchor: (Finder<'static>, usize),
    /// Whether decoding text can only give matches that its bytes have too.
    is_literal: bool,
    /// One for each thread. Making them anew would cost as much as the scan.
    buffers: Mutex<Vec<Vec<u8>>>,
}

fn hex_pattern(text: &str) -> Option<Vec<(u8, u8)>> {
    let digit = |digit: char| if digit == '?' { Some((0, 0)) } else { Some((digit.to_digit(16)? as u8, 15)) };
    let digits: Vec<_> = text
        .to_lowercase()
        .replace("0x", "")
        .chars()
        .filter(|c| !c.is_whitespace() && *c != ',')
        .map(digit)
        .collect::<Option<_>>()?;
    let (pairs, []) = digits.as_chunks() else { return None };
    Some(pairs.iter().map(|[high, low]| (high.0 << 4 | low.0, high.1 << 4 | low.1)).collect())
}

fn glob(pattern: &str, name: &str) -> bool {
    let name: Vec<_> = name.to_lowercase().chars().collect();
    // For each length, whether the pattern so far matches that much of the name.
    let mut reached: Vec<_> = (0..=name.len()).map(|len| len == 0).collect();
    for wanted in pattern.to_lowercase().chars() {
        let first = reached.iter().position(|is| *is).unwrap_or(usize::MAX);
        let matches = |len: usize| len > 0 && reached[len - 1] && (wanted == '?' || wanted == name[len - 1]);
        reached = (0..=name.len()).map(|len| if wanted == '*' { len >= first } else { matches(len) }).collect();
    }
    reached[name.len()]
}

impl Search {
    /// Checks a query.
    pub fn new(query: Query) -> Result<Self> {
        let pattern: Vec<_> = match &query {
            Query::Name(text) | Query::Text(text) => text.bytes().map(|byte| (byte, 255)).collect(),
            Query::Hex(text) => hex_pattern(text).ok_or_else(|| {
                Error::usage(format!("\"{text}\" is not pairs of hexadecimal digits, such as 48 56 ?? 20"))
            })?,
        };
        let run_at = |start: usize| {
            pattern[start..].iter().take_while(|byte| byte.1 == 255).map(|byte| byte.0).collect::<Vec<_>>()
        };
        let start = (0..pattern.len().min(256)).rev().max_by_key(|start| run_at(*start).len());
        let start = start
            .filter(|start| pattern[*start].1 == 255)
            .ok_or_else(|| Error::usage("give at least one whole byte or letter to look for"))?;
        // A table also shows numbers that it stores in binary, with a tab after each.
        let is_literal = !matches!(&query, Query::Text(text)
            if !text.is_ascii() || text.contains('\t') || text.bytes().all(|byte| byte.is_ascii_digit()));
        let anchor = (Finder::new(&run_at(start)).into_owned(), start);
        Ok(Self { anchor, pattern, query, is_literal, buffers: Mutex::default() })
    }

    /// The hits in one unit.
    pub fn run(&self, tree: &Tree, unit: &Unit) -> Result<Vec<Hit>> {
        let mut hits = Vec::new();
        self.visit(&*unit.start(tree)?, unit.deep, &mut Vec::new(), &mut hits);
        tree.root().check_work().map(|()| hits)
    }

    fn scan(&self, data: &Data) -> Result<Vec<u64>> {
        let mut buffer = lock(&self.buffers).pop().unwrap_or_default();
        let needed = data.len().min(CHUNK + self.pattern.len() as u64 - 1) as usize;
        buffer.resize(buffer.len().max(needed), 0);
        let found = self.scan_through(data, &mut buffer);
        lock(&self.buffers).push(buffer);
        found
    }

    fn scan_through(&self, data: &Data, buffer: &mut [u8]) -> Result<Vec<u64>> {
        let (len, mut found) = (self.pattern.len(), Vec::new());
        for start in (0..data.len()).step_by(CHUNK as usize) {
            let size = (data.len() - start).min(buffer.len() as u64) as usize;
            data.read_at(start, &mut buffer[..size])?;
            let (bytes, mut at) = (&buffer[..size], 0);
            while let Some(skipped) = bytes.get(at + self.anchor.1..).and_then(|rest| self.anchor.0.find(rest)) {
                at += skipped;
                let matches =
                    |part: &[u8]| part.iter().zip(&self.pattern).all(|(byte, (value, mask))| byte & mask == *value);
                found.extend(bytes.get(at..at + len).is_some_and(matches).then_some(start + at as u64));
                if found.len() > MOST {
                    return Ok(found);
                }
                at += 1;
            }
        }
        Ok(found)
    }

    /// The lines of a node's decoded text or table that hold the text. Listings of code are left out.
    fn lines(&self, handle: &Handle) -> Vec<String> {
        let Query::Text(text) = &self.query else { return Vec::new() };
        let is_prose = || handle.table(&Options::default()).ok().is_none_or(|table| table.row_bytes.is_none());
        let decoded = (handle.has_form(Form::Txt) && is_prose()).then(|| handle.export(Form::Txt, &Options::default()));
        let bytes = decoded.and_then(|data| Some(data.ok()?.all().ok()?.into_owned())).unwrap_or_default();
        String::from_utf8_lossy(&bytes)
            .lines()
            .filter(|line| line.contains(text))
            .take(MOST)
            .map(|line| format!("{line:.300}"))
            .collect()
    }

    /// `outer` has the scanned bytes of the nodes above, with the matches in them. A node that is a part of those bytes is
    /// not read again: it takes its matches out of the list, so that each is reported once, in the innermost node.
    fn visit(&self, handle: &Handle, deep: bool, outer: &mut Vec<(Data, Vec<u64>)>, hits: &mut Vec<Hit>) {
        let hit = || Hit { path: handle.path().to_owned(), ..Hit::default() };
        let children = || below(handle).filter(|child| child.invites(Form::Raw));
        if let Query::Name(pattern) = &self.query {
            let label = handle.outline().label;
            let name = if pattern.contains('/') { handle.path() } else { handle.name() };
            hits.extend(
                (glob(pattern, name) || label.iter().any(|label| glob(pattern, label)))
                    .then(|| Hit { text: label, ..hit() }),
            );
            return children().take_while(|_| deep).for_each(|child| self.visit(&child, true, outer, hits));
        }
        if deep && handle.is_listed_elsewhere() {
            return;
        }
        let is_transparent = self.is_literal && handle.is_transparent();
        let above = outer.len();
        // The bytes of a disc or a large archive are searched as its files.
        match handle.has_bytes().then(|| if is_transparent { handle.data().cloned() } else { handle.bytes() }) {
            Some(Ok(data)) if deep || data.len() <= limits::IN_MEMORY.most || children().next().is_none() => {
                let inherited =
                    outer.iter_mut().rev().filter(|(_, found)| found.len() <= MOST).find_map(|(bytes, found)| {
                        let start = data.place_in(bytes)?;
                        let inside =
                            |at: &mut u64| *at >= start && *at + self.pattern.len() as u64 <= start + data.len();
                        Some(found.extract_if(.., inside).map(|at| at - start).collect())
                    });
                match inherited.map_or_else(|| self.scan(&data), Ok) {
                    // Opening all that is in an archive would take several times as long as scanning it.
                    Ok(found) if found.is_empty() && is_transparent => return,
                    Ok(found) => outer.push((data, found)),
                    Err(error) => hits.push(Hit { error: Some(error), ..hit() }),
                }
            }
            Some(Err(error)) => hits.push(Hit { error: Some(error), ..hit() }),
            _ => {}
        }
        let (first, mut elsewhere) = (hits.len(), Vec::new());
        // Later units report what is below a shallow one. It looks there only to give up the matches that are theirs.
        if deep || outer.iter().any(|(_, found)| !found.is_empty()) {
            children().for_each(|child| self.visit(&child, true, outer, if deep { hits } else { &mut elsewhere }));
        }
        let found = outer.drain(above..).next().map(|(_, found)| found).unwrap_or_default();
        let more = (found.len() > MOST)
            .then(|| Error::new(crate::ErrorKind::Limit, format!("only the first {MOST} matches are listed")));
        let lines = (deep && found.is_empty() && hits.len() == first && !is_transparent).then(|| self.lines(handle));
        let decoded = lines.into_iter().flatten().map(|line| Hit { text: Some(line), ..hit() });
        let mine = found.iter().take(MOST).map(|at| Hit { offset: Some(*at), ..hit() }).chain(decoded);
        let mine: Vec<_> = mine.chain(more.map(|error| Hit { error: Some(error), ..hit() })).collect();
        hits.splice(first..first, mine);
    }
}
