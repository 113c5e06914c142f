//! The `wikitext` form, and the file names that it refers to.

use super::{Form, Handle, OptionSpec, Options};
use crate::bytes::{Result, limits};
use crate::media::wikitext::{escape, file_stem, tidy};

/// Whether files are named by their paths, or for upload to a wiki.
pub const NAMES: OptionSpec = OptionSpec::choice("names", "File names", &["path", "wiki"]);

/// What a node that is both a table and a picture, such as a board, writes.
pub const CONTENT: OptionSpec = OptionSpec::choice("wikitext", "Wikitext", &["table", "description"]);

impl Handle {
    /// The name that the options ask for in place of the usual one, if they do.
    pub fn chosen_name(&self, form: Form, options: &Options) -> Result<Option<String>> {
        Ok((options.choice(NAMES)? == "wiki").then(|| self.wiki_name(form)))
    }

    /// A MediaWiki-safe name such as `Mario Party 2 (USA) - Western Land (backgrounds 2).png`.
    fn wiki_name(&self, form: Form) -> String {
        let (title, place) = (tidy(&self.source().title), self.path().replace('/', " "));
        let words = match self.entry().label.map(|label| tidy(&label)) {
            _ if place.is_empty() => title,
            Some(label) => format!("{title} - {label} ({place})"),
            None => format!("{title} - {place}"),
        };
        // MediaWiki checks every dotted part of a name against its forbidden endings, and knows an APNG as a PNG.
        let ending = match form {
            Form::Sheet => " sheet.png",
            Form::Apng => " animated.png",
            Form::Raw => ".bin",
            other => other.ending(),
        };
        file_stem(&words) + ending
    }

    fn caption(&self) -> String {
        escape(
            &self
                .entry()
                .label
                .unwrap_or_else(|| if self.path().is_empty() { self.name() } else { self.path() }.to_owned()),
        )
    }

    fn add_to_gallery(&self, out: &mut String) -> Result<()> {
        for child in self.children()?.filter(|child| child.invites(Form::Png)) {
            if child.has_form(Form::Png) {
                *out += &format!("File:{}|{}\n", child.wiki_name(Form::Png), child.caption());
            } else if child.has_gallery() && child.children().is_ok() {
                child.add_to_gallery(out)?;
            }
            self.check_work()?;
        }
        limits::IN_MEMORY.check(out.len() as u64).map(drop)
    }

    /// A table, a picture's file description, or a gallery of the pictures below.
    pub(super) fn wikitext(&self, options: &Options) -> Result<Vec<u8>> {
        if self.has_form(Form::Csv) && (options.choice(CONTENT)? == "table" || !self.has_form(Form::Png)) {
            return self.table(options)?.to_wikitext();
        }
        let Some(shape) = self.node()?.shape() else {
            let mut out = "<gallery>\n".to_owned();
            self.add_to_gallery(&mut out)?;
            return Ok((out + "</gallery>\n").into_bytes());
        };
        let source = self.source();
        let mut text = format!("== Summary ==\n{}\n* Source: {}\n", self.caption(), escape(&source.title));
        text.extend(
            source
                .sha1
                .get_or_init(|| source.bytes.as_ref()?.digest::<sha1::Sha1>().ok())
                .iter()
                .map(|hash| format!("* SHA-1 of the source: <code>{hash}</code>\n")),
        );
        text.extend(
            (!self.path().is_empty()).then(|| format!("* Path in romlens: <code>{}</code>\n", escape(self.path()))),
        );
        text += &format!("* Stored as: {} × {}, {}\n", shape.width, shape.height, escape(&shape.format));
        Ok(text.into_bytes())
    }
}
