//! The preprocessor's side: which macros are in force, and what a call expands to.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::types::UNBOUND;
use super::{Candidate, Resolver};
use crate::lang::cpp::conditions;
use crate::lang::cpp::expand::{self, ALL_LEVELS, Macro, Piece};
use crate::lang::{Arm, Kind, Span};
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};
use crate::source::Source;

/// The most definitions of one macro that are read.
const MOST_DEFINITIONS: usize = 64;

/// A file's definitions of a macro that come before an offset and are not undone, the latest first.
pub(super) fn defined_before(source: &Arc<Source>, name: &str, offset: u32) -> Vec<Decl> {
    let is_undone = |decl: &Decl| {
        let between = Span {
            start: decl.extent.end,
            end: source.line_around(offset).start,
        }
        .of(&source.text);
        // An `#undef` under an `#if` of its own may not be read, unless that only asks whether there is such a macro.
        let is_read = |arm: &Arm| {
            arm.body.contains(decl.at.start)
                || arm.body.contains(offset)
                || arm.directive.of(&source.text).contains_str(name)
        };
        between.find_iter("undef").any(|at| {
            between[at + 5..].fields().next() == Some(name.as_bytes())
                && between[..at].trim_ascii_end().ends_with(b"#")
                && source
                    .outline()
                    .arm_at(decl.extent.end + at as u32)
                    .is_none_or(is_read)
        })
    };
    let decls = source
        .named(name)
        .iter()
        .rev()
        .map(|&index| Decl::new(source, index));
    decls
        .filter(|decl| decl.kind == Kind::Macro && decl.at.start < offset)
        .take(MOST_DEFINITIONS)
        .filter(|decl| !is_undone(decl))
        .collect()
}

impl Resolver<'_> {
    /// The definitions of a macro in the headers that the asking file can see.
    pub(super) fn included_macros(&self, name: &str) -> Vec<Candidate> {
        if let Some(known) = self.macros.borrow().get(name) {
            return known.clone();
        }
        let listings = self.navigator.listings(name);
        let mut seen: Vec<_> = listings
            .iter()
            .filter(|listing| {
                listing.kind == Kind::Macro
                    && Some(listing.file) != self.origin_id
                    && self.may_reach(listing.file)
            })
            .collect();
        seen.sort_by_cached_key(|listing| {
            (
                std::cmp::Reverse(self.reach(listing.file)),
                self.navigator.twin_rank(listing.file, &self.origin.path),
            )
        });
        let opened = seen
            .into_iter()
            .take(MOST_DEFINITIONS)
            .filter_map(|listing| {
                Some((
                    self.navigator.open(name, listing)?,
                    self.reach(listing.file),
                ))
            });
        // One that its header undefines again is of no use to an includer.
        let lasts = |(decl, _): &(Decl, Reach)| {
            defined_before(&decl.source, name, decl.source.text.len() as u32).contains(decl)
        };
        let found: Vec<Candidate> = opened
            .filter(lasts)
            .map(|(decl, reach)| Candidate::seen(decl, reach))
            .collect();
        if !self.is_spent() {
            self.macros
                .borrow_mut()
                .insert(name.to_owned(), found.clone());
        }
        found
    }

    /// The definitions of a macro that can be in force at an offset of the asking file, the likeliest first.
    pub(super) fn macros_named(&self, name: &str, offset: u32) -> Vec<Candidate> {
        // A macro's body is expanded later, when macros further down are in force too.
        let is_in_macro = self
            .origin
            .around(offset)
            .any(|(_, found)| found.kind == Kind::Macro);
        let mut own = defined_before(&self.origin, name, offset);
        if own.is_empty() && is_in_macro {
            own = self
                .origin
                .named(name)
                .iter()
                .map(|&index| Decl::new(&self.origin, index))
                .filter(|decl| decl.kind == Kind::Macro)
                .collect();
        }
        own.retain(|decl| {
            !conditions::exclude_each_other(self.origin.outline(), decl.at.start, offset)
        });
        let is_unconditional = own
            .first()
            .is_some_and(|latest| self.origin.outline().is_kept_with(latest.at.start, offset));
        own.truncate(if is_unconditional { 1 } else { own.len() });
        let mut found: Vec<Candidate> = own
            .into_iter()
            .map(|decl| Candidate::sure(Entity::Declared(decl), &UNBOUND))
            .collect();
        if !is_unconditional {
            found.extend(self.included_macros(name));
        }
        if found.len() > 1 {
            self.order_twins(&mut found);
        }
        found
    }

    /// Whether another arm of a macro's `#if` declares its name as something else, as a function beside its stub.
    pub(super) fn has_rival(&self, defined: &Entity) -> bool {
        let source = defined.source();
        source
            .named(&defined.name())
            .iter()
            .map(|&index| source.declaration(index))
            .any(|other| {
                other.kind != Kind::Macro
                    && conditions::exclude_each_other(
                        source.outline(),
                        defined.at().start,
                        other.at.start,
                    )
            })
    }

    /// Whether a macro only gives a definition another name, as `#define open lib_open` does for a build that asks for
    /// prefixes. Such a macro is no rival to that definition.
    pub(super) fn only_renames(&self, renaming: &Entity, definition: &Entity) -> bool {
        let navigator = self.navigator;
        let is_seen = |from: &Entity| {
            let files = navigator
                .file_at(&from.source().path)
                .zip(navigator.file_at(&renaming.source().path));
            files.is_some_and(|(from, to)| navigator.sight(from).reach(to) > Reach::None)
        };
        renaming.decl().is_some_and(|decl| {
            let body = decl.source.string(decl.body);
            decl.parameters.is_empty()
                && body != decl.name()
                && body.contains(decl.name())
                && decl.source.identifier_at(decl.body.start) == Some(decl.body)
                && navigator.listings(&body).is_empty()
                && is_seen(definition)
        })
    }

    /// The definition of a macro that applies. `places` are where to look first: each a file, and an offset in it.
    pub(super) fn macro_in_force(
        &self,
        name: &str,
        places: &[(&Arc<Source>, u32)],
    ) -> Option<Decl> {
        let on_first = |decls: Vec<Decl>| {
            decls
                .iter()
                .find(|decl| self.is_on(&decl.source, decl.at.start))
                .or(decls.first())
                .cloned()
        };
        let own = places
            .iter()
            .find_map(|(source, offset)| on_first(defined_before(source, name, *offset)));
        own.or_else(|| {
            on_first(
                self.included_macros(name)
                    .iter()
                    .filter_map(|found| found.entity.decl().cloned())
                    .collect(),
            )
        })
    }

    pub(super) fn expand(
        &self,
        text: &[u8],
        places: &[(&Arc<Source>, u32)],
        levels: usize,
    ) -> Vec<Piece> {
        let known: RefCell<HashMap<String, Option<Rc<Macro>>>> = RefCell::default();
        let macros = |name: &str| {
            let read = || {
                self.macro_in_force(name, places).map(|decl| {
                    Rc::new(Macro::new(
                        decl.parameters.of(&decl.source.text),
                        decl.body.of(&decl.source.text),
                    ))
                })
            };
            known
                .borrow_mut()
                .entry_ref(name)
                .or_insert_with(read)
                .clone()
        };
        expand::expand(expand::pieces(text), &macros, levels)
    }

    /// What a macro, or a call of one, becomes at an offset of the asking file, and whether that macro is surely the one
    /// in force. `None` if it is no macro.
    pub(super) fn expansion_of(&self, text: &str, offset: u32) -> Option<(String, bool)> {
        let name = text.split('(').next()?;
        let (all, used) = (
            self.macros_named(name, offset),
            self.macro_in_force(name, &[(&self.origin, offset)]),
        );
        let is_sure = all
            .iter()
            .find(|found| found.entity.decl() == used.as_ref())?
            .reach
            > Reach::Possible;
        let expansion = expand::render(&self.expand(text.as_bytes(), &[(&self.origin, offset)], 1));
        (expansion != text).then_some((expansion, is_sure))
    }

    /// What the macro call at an offset becomes after so many levels, and whether more levels would change it.
    pub fn expansion_at(&self, offset: u32, levels: usize) -> Option<(String, bool)> {
        let (source, name) = (&self.origin, self.origin.identifier_at(offset)?);
        let (passage, index) = source.passage_at(name.start)?;
        let tokens = passage.tokens(source);
        let places = [(source, name.start)];
        let takes_arguments = !self
            .macro_in_force(&source.string(name), &places)?
            .parameters
            .is_empty();
        let call = tokens
            .span(
                index..if takes_arguments {
                    tokens.skip(index + 1)
                } else {
                    index + 1
                },
            )
            .of(&source.text);
        let after = |levels: usize| expand::render(&self.expand(call, &places, levels));
        let text = after(levels);
        let has_more = levels < ALL_LEVELS && after(levels + 1) != text;
        Some((text, has_more))
    }
}
