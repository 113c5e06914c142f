use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::bytes::{Error, Result};

/// An option that a node declares, for the faces to offer.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OptionSpec {
    /// The name to set it by.
    pub name: &'static str,
    /// What it does, in a few words.
    pub label: &'static str,
    /// Its value when it is not set.
    pub default: &'static str,
    /// The values that it takes. With none, it takes a number.
    pub choices: &'static [&'static str],
}

impl OptionSpec {
    /// An option whose first choice is its default.
    pub const fn choice(name: &'static str, label: &'static str, choices: &'static [&'static str]) -> Self {
        Self { name, label, default: choices[0], choices }
    }

    /// An option that takes a whole number.
    pub const fn number(name: &'static str, label: &'static str, default: &'static str) -> Self {
        Self { name, label, default, choices: &[] }
    }
}

/// The options that the user has set, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(transparent)]
pub struct Options(
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))] pub BTreeMap<String, String>,
);

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Options {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Options {
    /// The chosen one of an option's choices.
    pub fn choice(&self, spec: OptionSpec) -> Result<&'static str> {
        let Some(value) = self.0.get(spec.name) else { return Ok(spec.default) };
        spec.choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(value.trim())).ok_or_else(|| {
            Error::usage(format!("the option {} takes {}, not \"{value}\"", spec.name, spec.choices.join(", ")))
        })
    }

    /// An option's number, in decimal or after `0x`.
    pub fn number(&self, spec: OptionSpec, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
        let text = self.0.get(spec.name).map_or(spec.default, |value| value.trim()).to_lowercase();
        let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
        number.ok().filter(|number| range.contains(number)).ok_or_else(|| {
            Error::usage(format!(
                "the option {} takes a number from {} to {}, not \"{text}\"",
                spec.name,
                range.start(),
                range.end()
            ))
        })
    }

    /// Refuses an option that is not among `declared`.
    pub fn check(&self, declared: &[OptionSpec]) -> Result<()> {
        let Some(unknown) = self.0.keys().find(|name| declared.iter().all(|spec| spec.name != *name)) else {
            return Ok(());
        };
        let names: Vec<_> = declared.iter().map(|spec| spec.name).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Err(Error::usage(format!("there is no option \"{unknown}\" here; this node has {known}")))
    }
}
