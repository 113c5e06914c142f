//! Opens and decodes everything, and reports each fault by path.

use std::fmt::Write;

use serde::Serialize;

use super::walk::{Unit, below};
use crate::bytes::{ErrorKind, Result, sorted_by};
use crate::tree::{Findings, Form, Handle, Note, Options, Tree};

/// Verifies one unit.
pub fn run(tree: &Tree, unit: &Unit) -> Result<Findings> {
    let findings = visit(&*unit.start(tree)?, unit.deep);
    tree.root().check_work().map(|()| findings)
}

fn visit(handle: &Handle, deep: bool) -> Findings {
    let mut findings = Findings { checked: 1, ..Findings::default() };
    let outcome = handle.node().and_then(|node| node.verify(&mut findings)).and(handle.children().map(drop));
    findings.faults.extend(outcome.err());
    if let Ok(node) = handle.node() {
        findings.faults.extend(decode(handle).err().or_else(|| node.fault()));
    }
    findings.faults = findings.faults.drain(..).map(|fault| fault.in_node(handle.path())).collect();
    findings.faults.dedup();
    findings.warnings.iter_mut().chain(&mut findings.passed).for_each(|note| note.path = handle.path().to_owned());
    if deep {
        below(handle).for_each(|child| findings.extend(visit(&child, true)));
    }
    findings
}

fn decode(handle: &Handle) -> Result<()> {
    let options = Options::default();
    if handle.has_form(Form::Png) {
        handle.picture(&options)?;
    }
    if handle.has_form(Form::Wav) {
        handle.sound()?;
    }
    if handle.has_form(Form::Csv) {
        handle.table(&options)?;
    }
    Ok(())
}

/// The outcome of verifying.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Report {
    /// Whether there were no faults.
    pub ok: bool,
    /// What was found.
    #[serde(flatten)]
    pub findings: Findings,
    /// The same as text, for a bug report.
    pub text: String,
}

impl Report {
    /// Joins the units' findings. A missing file or key is reported once, however many nodes need it.
    pub fn new(parts: impl IntoIterator<Item = Findings>) -> Self {
        let mut findings: Findings = parts.into_iter().sum();
        let wanting = findings.faults.extract_if(.., |fault| fault.kind == ErrorKind::Needs);
        let wanting = sorted_by(wanting, |fault| fault.needs.clone());
        for same in wanting.chunk_by(|a, b| a.needs == b.needs) {
            let others = if same.len() > 1 { format!(", like {} more", same.len() - 1) } else { String::new() };
            let message = format!("not checked{others}: {}", same[0].message);
            findings.faults.push(crate::bytes::Fault { message, ..(*same[0]).clone() }.into());
        }
        Self { ok: findings.faults.is_empty(), text: text(&findings), findings }
    }
}

fn text(findings: &Findings) -> String {
    let mut text = format!("romlens {}\n", env!("CARGO_PKG_VERSION"));
    let mut notes = |word: &str, notes: &[Note]| {
        for Note { path, message } in notes {
            let _ = writeln!(text, "{word:8}{path}{}{message}", if path.is_empty() { "" } else { ": " });
        }
    };
    notes("ok", &findings.passed);
    notes("warning", &findings.warnings);
    text.extend(findings.faults.iter().map(|fault| format!("fault   {fault}\n")));
    let faults = match findings.faults.len() {
        0 => "no faults".to_owned(),
        1 => "1 fault".to_owned(),
        count => format!("{count} faults"),
    };
    text + &format!("{} checked, {faults}\n", findings.checked)
}
