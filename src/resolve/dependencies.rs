//! The one file that an include or an import most likely means, in any language. It is for counting
//! all those of a checkout.

use super::Resolver;
use crate::index::{Link, RowId};
use crate::lang::{Include, IncludeForm, Language};
use crate::source::Source;

pub struct Likeliest {
    pub file: RowId,
    pub is_certain: bool,
}

impl Resolver<'_> {
    /// For each include that the index has for a file, unless it leads outside.
    pub fn likeliest_includes(&self, row: RowId) -> Vec<Likeliest> {
        let file = self.indexed(row);
        let mut found: Vec<Likeliest> = Vec::new();
        let mut last = None;

        file.each_link(|link| {
            let Link::Include { name, form, line } = link else {
                return;
            };
            // `from shapes import Circle, Square` is one line to one file.
            let meant = self.likeliest(file.language(), file.path(), name, form);
            found.extend(
                meant.filter(|meant| last.replace((line, meant.file)) != Some((line, meant.file))),
            );
        });
        found
    }

    pub fn likeliest_include(&self, source: &Source, include: &Include) -> Option<Likeliest> {
        let name = include.name(&source.text, source.outline());
        self.likeliest(source.language, &source.path, name, include.form)
    }

    fn likeliest(
        &self,
        language: &'static Language,
        from: &[u8],
        name: &[u8],
        form: IncludeForm,
    ) -> Option<Likeliest> {
        if form != IncludeForm::Import {
            return self.likeliest_header(from, name, form);
        }

        let (files, confidence) = self.imported(language, from, name);
        Some(Likeliest {
            file: *files.first().filter(|&&file| self.path(file) != from)?,
            is_certain: confidence.is_proved(),
        })
    }
}
