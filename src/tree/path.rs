//! Paths in the tree, and the file names that they become.

use std::collections::{HashMap, HashSet};

/// A stored name as a path part: `%`, `/`, `~`, control characters and names of only dots are percent-escaped.
pub fn escape(name: &str) -> String {
    let only_dots = name.bytes().all(|byte| byte == b'.');
    let mut part = String::with_capacity(name.len());
    for c in name.chars() {
        if only_dots || matches!(c, '%' | '/' | '~') || c.is_control() {
            part.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encoding::percent_encode_byte));
        } else {
            part.push(c);
        }
    }
    if part.is_empty() { "%00".to_owned() } else { part }
}

fn unescape(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
}

/// The path of a child.
pub fn join(parent: &str, part: &str) -> String {
    if parent.is_empty() { part.to_owned() } else { format!("{parent}/{part}") }
}

/// Follows a relative path, in which `..` is the parent.
pub fn resolve(from: &str, relative: &str) -> String {
    let mut parts: Vec<_> = from.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split('/') {
        match part {
            "" => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// One name that every file system accepts and that cannot leave its folder. Of a whole path, the last part is kept.
///
/// ```
/// use romlens::tree::path::safe_name;
///
/// assert_eq!(safe_name("d:\\work\\what?.cfg"), "what_.cfg");
/// assert_eq!(safe_name(".."), "__");
/// assert_eq!(safe_name("aux.txt"), "_aux.txt");
/// ```
pub fn safe_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or("_");
    let last = &last[..last.floor_char_boundary(200)];
    let kept = last.trim_end_matches(['.', ' ']);
    let refused = |c: char| c.is_control() || "<>:\"|?*".contains(c) || is_bidi_control(c);
    let mut safe = kept.replace(refused, "_") + &"_".repeat(last.len() - kept.len());
    let stem = safe.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    if matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    ) {
        safe.insert(0, '_');
    }
    safe
}

/// Whether a character reorders the text around it, which can disguise a name.
pub fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Gives out safe relative file names that differ even on a file system that ignores case.
#[derive(Default)]
pub struct FileNames {
    folders: HashMap<String, String>,
    taken: HashSet<String>,
    /// The next number to try for a name that has clashed.
    clashes: HashMap<String, u32>,
}

impl FileNames {
    /// The file name for a relative path and an ending. The flag says that it had to be numbered.
    pub fn assign(&mut self, path: &str, ending: &str) -> (String, bool) {
        let (folder, part) = path.rsplit_once('/').unwrap_or(("", path));
        let folder = self.folder(folder);
        self.claim(&folder, part, ending)
    }

    fn folder(&mut self, path: &str) -> String {
        if path.is_empty() {
            return String::new();
        }
        if let Some(name) = self.folders.get(path) {
            return name.clone();
        }
        let name = self.assign(path, "").0;
        self.folders.insert(path.to_owned(), name.clone());
        name
    }

    fn claim(&mut self, folder: &str, part: &str, ending: &str) -> (String, bool) {
        let stem = join(folder, &safe_name(&unescape(part)));
        let plain = format!("{stem}{ending}");
        let mut name = plain.clone();
        while !self.taken.insert(name.to_lowercase()) {
            let number = self.clashes.entry(plain.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem}~{number}{ending}");
        }
        let numbered = name != plain;
        (name, numbered)
    }
}
