//! Where a name is put together by a macro, and so is used without being written.

use std::sync::Arc;

use bstr::ByteSlice;

use crate::lang::cpp::expand::pasted_words;
use crate::lang::{Kind, Span};
use crate::resolve::cpp::fragments::units_reading;
use crate::resolve::cpp::semantics::Cpp;
use crate::resolve::{Decl, Semantics};
use crate::source::Source;

impl Cpp<'_> {
    pub(super) fn words_pasted_into(&self, definition: &Decl) -> Vec<(Arc<Source>, Span)> {
        let resolver = self.resolver;
        let name = definition.name();

        let mut sources = vec![self.source.clone()];
        if !self.is_confined(&definition.clone().into()) || self.includes_fragments() {
            let rows = self.ask(0, |unit| unit.files_that_may_paste(name));
            let others = rows.into_iter().filter_map(|row| resolver.source(row));
            sources.extend(others.filter(|other| other.file != self.source.file));
        }

        let mut found = Vec::new();
        for source in sources
            .iter()
            .take_while(|_| !resolver.cancel.is_cancelled())
        {
            let units = units_reading(resolver, source, 0);
            let each = units
                .iter()
                .filter_map(|unit| resolver.ask(|| unit.words_pasted_into(name)));

            let mut words: Vec<Span> = each.flatten().collect();
            words.sort();
            words.dedup();
            found.extend(words.into_iter().map(|word| (source.clone(), word)));
        }
        found
    }

    fn includes_fragments(&self) -> bool {
        let conventions = self.resolver.conventions();
        let mut includes = self.source.outline().includes.iter();
        includes.any(|include| {
            crate::resolve::cpp::preprocessor::includes::is_fragment(
                conventions,
                include.at.of(&self.source.text),
            )
        })
    }

    /// A visitor's `derived().Visit##NAME(node)` calls `VisitCall`, if there is a type `Call`.
    pub(super) fn pasted_dispatch(&self, method: &Decl) -> Vec<(Arc<Source>, Span)> {
        let Some(class) = self.class_of(method) else {
            return Vec::new();
        };
        let names_type = |rest: &str| {
            self.resolver
                .listings(rest)
                .iter()
                .any(|listing| listing.kind.is_type())
        };

        let bases = self.resolver.semantics(&class.source).ancestors(&class);
        let mut files: Vec<Arc<Source>> = bases
            .iter()
            .map(|base| base.symbol.source().clone())
            .collect();
        files.dedup_by_key(|source| source.file);

        let mut found = Vec::new();
        for source in files {
            for paster in Decl::all(&source).filter(|decl| decl.kind == Kind::Macro) {
                let fixed = pasted_words(&source.text, &paster);
                let is_dispatch = |word: &Span| {
                    let before = source.text[..word.start as usize].trim_end();
                    fixed.contains(&word.of(&source.text))
                        && (before.ends_with(b".") || before.ends_with(b"->"))
                        && method
                            .name()
                            .strip_prefix(&*source.string(*word))
                            .is_some_and(names_type)
                };
                let first = source.identifiers(paster.body).find(is_dispatch);
                found.extend(first.map(|word| (source.clone(), word)));
            }
        }
        found
    }
}
