//! A node's content, and the forms that it is written in.

use super::handle::stem;
use super::{Form, Handle, OptionSpec, Options, path, wiki};
use crate::bytes::{Data, Error, Result};
use crate::media::{Animation, Effort, Mark, Picture, Region, Row, Sound, Table};

const PNG_EFFORT: OptionSpec = OptionSpec::choice("png", "PNG compression", &["fast", "smallest"]);

impl Handle {
    /// The forms that the node can be exported in.
    pub fn forms(&self) -> Vec<Form> {
        let mut forms = Vec::new();
        if let Ok(node) = self.node() {
            forms.extend(node.shape().iter().flat_map(|_| [Form::Png, Form::Rgba]));
            forms.extend(node.forms());
        }
        let is_for_wikis = forms.contains(&Form::Png) || forms.contains(&Form::Csv) || self.has_gallery();
        forms.extend(self.has_bytes().then_some(Form::Raw));
        forms.extend(is_for_wikis.then_some(Form::Wikitext));
        forms
    }

    /// Whether there may be pictures below the node.
    pub fn has_gallery(&self) -> bool {
        self.node().is_ok_and(|node| node.has_gallery())
    }

    /// Whether the node has a form. Asking for `raw` does not open it.
    pub fn has_form(&self, form: Form) -> bool {
        match form {
            Form::Raw => self.has_bytes(),
            Form::Png | Form::Rgba => self.node().is_ok_and(|node| node.shape().is_some()),
            _ => self.forms().contains(&form),
        }
    }

    /// The options that the node takes.
    pub fn options(&self) -> Vec<OptionSpec> {
        let mut options = self.node().map(|node| node.options()).unwrap_or_default();
        if self.has_gallery() || [Form::Png, Form::Sheet, Form::Apng].iter().any(|form| self.has_form(*form)) {
            options.extend([PNG_EFFORT, wiki::NAMES]);
        }
        options.extend((self.has_form(Form::Png) && self.has_form(Form::Csv)).then_some(wiki::CONTENT));
        options
    }

    /// Decodes the node's picture as far as it can be. Parts that failed are hatched, and listed in its faults.
    pub fn preview(&self, options: &Options) -> Result<Picture> {
        self.check_work()?;
        let mut picture = self.blame(self.node()?.picture(options))?;
        self.spend("picture", picture.rgba.len() as u64)?;
        picture.faults = picture.faults.into_iter().map(|fault| fault.in_node(self.path())).collect();
        Ok(picture)
    }

    /// Decodes the node's picture, and fails unless all of it is right.
    pub fn picture(&self, options: &Options) -> Result<Picture> {
        self.preview(options)?.whole()
    }

    /// The areas of the node's picture that lead somewhere.
    pub fn marks(&self, options: &Options) -> Result<Vec<Mark>> {
        let mut marks = self.blame(self.node()?.marks(options))?;
        marks.iter_mut().for_each(|mark| self.resolve(&mut mark.link));
        Ok(marks)
    }

    /// The node's animation or movie.
    pub fn animation(&self, options: &Options) -> Result<Animation<'_>> {
        let mut animation = self.blame(self.node()?.animation(options))?;
        animation.sound = animation.sound.map(|(sound, delay)| (path::resolve(self.path(), &sound), delay));
        Ok(animation)
    }

    /// Decodes the node's sound.
    pub fn sound(&self) -> Result<Sound> {
        self.blame(self.node()?.sound())
    }

    /// The node's table. The links in its rows are relative; [`Handle::row`] resolves them.
    pub fn table(&self, options: &Options) -> Result<Table<'_>> {
        self.blame(self.node()?.table(options))
    }

    /// One row of the node's table.
    pub fn row(&self, table: &Table, index: usize) -> Result<Row> {
        let mut row = self.blame(table.row(index))?;
        row.link.iter_mut().for_each(|(_, link)| self.resolve(link));
        Ok(row)
    }

    /// The ranges of the console's memory that the node, or the programs in it, occupy.
    pub fn regions(&self) -> Vec<Region> {
        let mut regions = self.node().map(|node| node.regions()).unwrap_or_default();
        regions
            .iter_mut()
            .filter(|region| region.present)
            .for_each(|region| region.path = path::resolve(self.path(), &region.path));
        regions
    }

    /// The node in one of its forms. Large results are read lazily, like any other [`Data`].
    pub fn export(&self, form: Form, options: &Options) -> Result<Data> {
        if form != Form::Raw {
            self.node()?;
        }
        if !self.has_form(form) {
            let forms: Vec<_> = self.forms().into_iter().map(Form::name).collect();
            let instead = match (self.entry().container, forms.is_empty()) {
                (true, _) => "extract it to get what it holds".to_owned(),
                (false, true) => "it has none".to_owned(),
                (false, false) => format!("its forms are {}", forms.join(", ")),
            };
            return self.blame(Err(Error::unsupported(format!("this has no {form} form; {instead}"))));
        }
        self.check_work()?;
        self.blame(self.write(form, options))
    }

    /// A safe name for the node's file in a form.
    pub fn file_name(&self, form: Form) -> String {
        let name = if self.path().is_empty() && form != Form::Raw { stem(self.name()) } else { self.name() };
        path::safe_name(name) + form.ending()
    }

    /// A name for the node's file that makes sense away from the tree.
    pub fn download_name(&self, form: Form) -> String {
        let numbered = self.name().bytes().all(|byte| byte.is_ascii_digit());
        if numbered { path::safe_name(&self.path().replace('/', "-")) + form.ending() } else { self.file_name(form) }
    }

    fn write(&self, form: Form, options: &Options) -> Result<Data> {
        if let Some(own) = (form != Form::Raw).then(|| self.node().ok()?.export(form, options)).flatten() {
            return own;
        }
        if let Some(fault) = self.node().ok().filter(|_| Form::TABLE.contains(&form)).and_then(|node| node.fault()) {
            return Err(fault);
        }
        let effort = if options.choice(PNG_EFFORT)? == "smallest" { Effort::Smallest } else { Effort::Fast };
        let bytes = match form {
            Form::Raw if self.path().is_empty() => return self.bytes(),
            Form::Raw => return self.data().cloned(),
            Form::Png => self.picture(options)?.to_png(effort)?,
            Form::Rgba => self.picture(options)?.rgba,
            Form::Apng | Form::Gif => {
                let animation = self.animation(options)?;
                let bytes = if form == Form::Gif { animation.to_gif() } else { animation.to_apng() }?;
                let [width, height] = animation.size.map(u64::from);
                self.spend("animation", 4 * width * height * animation.ticks.len() as u64).map(|()| bytes)?
            }
            Form::Sheet => {
                let sheet = self.node()?.sheet()?;
                self.spend("sheet", sheet.rgba.len() as u64).and_then(|()| sheet.to_png(effort))?
            }
            Form::Wav => self.sound()?.to_wav(),
            Form::Wikitext => self.wikitext(options)?,
            Form::Txt => self.table(options)?.to_text()?,
            Form::Csv => self.table(options)?.to_csv()?,
            Form::Json => self.table(options)?.to_json()?,
            Form::Elf | Form::Pss | Form::M2v | Form::Toml => {
                return Err(Error::unsupported(format!("this has no {form} form")));
            }
        };
        Ok(bytes.into())
    }
}
