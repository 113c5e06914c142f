use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::bytes::Error;

/// A way to export a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// The node's bytes, decompressed.
    Raw,
    /// A picture as a lossless PNG.
    Png,
    /// A picture as bare RGBA8.
    Rgba,
    /// An animation as a lossless animated PNG.
    Apng,
    /// An animation as a GIF.
    Gif,
    /// A sprite's animations as rows of one PNG.
    Sheet,
    /// Sound as 16-bit PCM.
    Wav,
    /// An overlay as an ELF file.
    Elf,
    /// A movie as an MPEG-2 program stream.
    Pss,
    /// A movie's video elementary stream.
    M2v,
    /// Text or a table as UTF-8 text.
    Txt,
    /// A table as CSV.
    Csv,
    /// Content, such as a table, as JSON.
    Json,
    /// A disc's overlays as an `overlays.toml`.
    Toml,
    /// MediaWiki markup: a table, a picture's file description, or a gallery.
    Wikitext,
}

/// Each form's name, file ending and media type, in the order of [`Form`].
const FORMS: &[(Form, &str, &str, &str)] = &[
    (Form::Raw, "raw", "", "application/octet-stream"),
    (Form::Png, "png", ".png", "image/png"),
    (Form::Rgba, "rgba", ".rgba", "application/octet-stream"),
    (Form::Apng, "apng", ".apng", "image/apng"),
    (Form::Gif, "gif", ".gif", "image/gif"),
    (Form::Sheet, "sheet", ".sheet.png", "image/png"),
    (Form::Wav, "wav", ".wav", "audio/wav"),
    (Form::Elf, "elf", ".elf", "application/octet-stream"),
    (Form::Pss, "pss", ".pss", "video/mpeg"),
    (Form::M2v, "m2v", ".m2v", "video/mpeg"),
    (Form::Txt, "txt", ".txt", "text/plain"),
    (Form::Csv, "csv", ".csv", "text/csv"),
    (Form::Json, "json", ".json", "application/json"),
    (Form::Toml, "toml", ".toml", "text/plain"),
    (Form::Wikitext, "wikitext", ".wikitext", "text/plain"),
];

impl Form {
    /// The forms of a node that has an animation.
    pub const ANIMATION: &[Self] = &[Self::Apng, Self::Gif];
    /// The forms of a node that has a table.
    pub const TABLE: &[Self] = &[Self::Csv, Self::Json, Self::Txt];

    /// Every form.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMS.iter().map(|row| row.0)
    }

    /// The name by which users ask for it.
    pub fn name(self) -> &'static str {
        FORMS[self as usize].1
    }

    /// What is added to a file's name, with its dot.
    pub fn ending(self) -> &'static str {
        FORMS[self as usize].2
    }

    /// Whether it is UTF-8 text.
    pub fn is_text(self) -> bool {
        self.media_type().starts_with("text/") || self.media_type().ends_with("json")
    }

    /// Its media type.
    pub fn media_type(self) -> &'static str {
        FORMS[self as usize].3
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|form| form.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = Self::all().map(Self::name).collect();
            Error::usage(format!("\"{name}\" is not a form; the forms are {}", known.join(", ")))
        })
    }
}
