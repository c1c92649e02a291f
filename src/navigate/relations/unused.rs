//! Definitions that nothing refers to.

use std::sync::Arc;

use bstr::ByteSlice;

use super::{Groups, Take};
use crate::checkout::is_within;
use crate::index::{Progress, RowId};
use crate::lang::cpp::conditions;
use crate::lang::{Kind, Role, Traits};
use crate::navigate::{Decl, Entity, Navigator, Resolver};
use crate::search::parallel;
use crate::source::Source;

impl Navigator<'_> {
    /// Whether no line can refer to a definition. What runs without being named, as `main`, a destructor or an
    /// override does, counts as used.
    pub fn is_unreferenced(&self, decl: &Decl) -> bool {
        let name = decl.name();
        let head = crate::lang::Span {
            end: decl.at.start,
            ..decl.extent
        }
        .of(&decl.source.text);
        let has_rows = decl.kind == Kind::Enum
            && decl
                .source
                .outline()
                .rows
                .iter()
                .any(|row| decl.body.contains(row.name.start));
        let is_kept_by_attribute = ["(constructor", "(destructor", "(used"]
            .iter()
            .any(|attribute| head.contains_str(attribute));
        let is_run_unnamed = has_rows
            || is_kept_by_attribute
            || decl.is_constructor()
            || name.starts_with('~')
            || name.starts_with("operator")
            || name == "main"
            || name.starts_with("__") && name.ends_with("__");
        let is_guard = decl.kind == Kind::Macro
            && decl
                .source
                .outline()
                .arm_at(decl.at.start)
                .is_some_and(|arm| {
                    conditions::is_include_guard(&decl.source.text, arm) && decl.body.is_empty()
                });
        let is_judged = decl.is_listed()
            && decl.role() == Role::Definition
            && !matches!(decl.kind, Kind::Namespace | Kind::Module | Kind::Target)
            && !decl.is(Traits::BY_MACRO | Traits::SPECIALISATION | Traits::VIRTUAL);
        if !is_judged
            || is_run_unnamed
            || is_guard
            || decl.kind == Kind::Enum
                && decl.is(Traits::TRANSPARENT)
                && decl.children().any(|child| !self.is_unreferenced(&child))
        {
            return false;
        }
        let symbols = [Entity::Declared(decl.clone())];
        let sought = self.sought(&symbols);
        let refers = |source: Arc<Source>| {
            let references = self.references_in(&Resolver::new(self, &source), &source, &sought);
            references.iter().any(|reference| {
                source.path != decl.source.path || !decl.extent.contains(reference.at.start)
            })
        };
        let mut files = self
            .files_to_read(&sought)
            .into_iter()
            .take_while(|_| !self.cancel.is_cancelled());
        !files.any(|file| self.source(file).is_some_and(refers))
            && !self.cancel.is_cancelled()
            && (!decl.kind.is_callable() || self.overridden(decl).is_empty())
    }

    /// The unreferenced definitions in a file or a folder.
    pub fn unused(&self, within: &[u8], take: Take) {
        let files = self
            .corpus
            .snapshot
            .files()
            .filter(|file| is_within(file.path(), within) && !file.language().is_plain());
        let mut files: Vec<RowId> = files.map(|file| file.id).collect();
        files.sort_by_key(|&file| self.path(file));
        let work = |(): &mut (), files: &[RowId]| {
            let mut groups = Groups::default();
            for source in files.iter().filter_map(|&file| self.source(file)) {
                let decls = source
                    .in_order()
                    .iter()
                    .map(|&index| Decl::new(&source, index));
                decls
                    .filter(|decl| self.is_unreferenced(decl))
                    .for_each(|decl| groups.add_entity(&Entity::Declared(decl), true));
            }
            groups.0
        };
        parallel::in_order(
            &files,
            self.cancel,
            || (),
            work,
            |found, done| {
                take(
                    found,
                    Progress {
                        done,
                        total: files.len(),
                    },
                )
            },
        );
    }
}
