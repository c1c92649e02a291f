//! Function-pointer members, which are C's virtual methods: what is put into one, and which ones a function is put into.

use std::sync::Arc;

use super::Groups;
use super::uses::Reference;
use crate::index::RowId;
use crate::lang::cpp::tokens::{Tokens, WORD};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Span};
use crate::navigate::resolver::Shape;
use crate::navigate::{Decl, Entity, Navigator, Resolver};
use crate::search::{FileHits, Hit, parallel};
use crate::source::Source;

/// A function being put into a slot.
pub struct Filling {
    pub source: Arc<Source>,
    /// The function's name, where it is assigned.
    pub at: Span,
    pub function: Entity,
    pub is_certain: bool,
}

/// The words after `=`, up to the end of the value, that could each be the function that is assigned.
fn assigned_words(tokens: Tokens, name: usize) -> Vec<Span> {
    let is_assigned = tokens.tag(name + 1) == b'=' && tokens.tag(name + 2) != b'=';
    let value = tokens.outer(name + 2..tokens.len()).take_while(|&index| {
        is_assigned && !matches!(tokens.tag(index), b',' | b';' | b'}' | b')')
    });
    value
        .filter(|&index| tokens.tag(index) == WORD)
        .map(|index| tokens.at(index))
        .collect()
}

impl Navigator<'_> {
    pub(super) fn is_slot(&self, decl: &Decl) -> bool {
        let holds_function = || {
            Resolver::new(self, &decl.source)
                .type_of_entity(&Entity::Declared(decl.clone()))
                .pointee()
                .is_some_and(|pointee| matches!(pointee.shape, Shape::Function(_)))
        };
        decl.kind == Kind::Member && decl.source.language.is_c_family() && holds_function()
    }

    pub(super) fn fillings(&self, slot: &Decl) -> Vec<Filling> {
        if !self.is_slot(slot) {
            return Vec::new();
        }
        let filling = |resolver: &Resolver, source: &Arc<Source>, at: Span| {
            let (_, is_certain) = resolver
                .slot_filled_at(at)
                .filter(|(filled, _)| filled == slot)?;
            let function = resolver
                .definitions_at(at)
                .entities
                .into_iter()
                .find(|entity| entity.kind().is_callable())?;
            Some(Filling {
                source: source.clone(),
                at,
                function,
                is_certain,
            })
        };
        let by_name = |resolver: &Resolver, source: &Arc<Source>, references: Vec<Reference>| {
            let words = references
                .iter()
                .filter_map(|reference| source.passage_at(reference.at.start))
                .flat_map(|(passage, index)| assigned_words(passage.tokens(source), index));
            words
                .filter_map(|at| filling(resolver, source, at))
                .collect::<Vec<_>>()
        };
        let mut found = Vec::new();
        self.each_referrer(&[Entity::Declared(slot.clone())], by_name, |more, _| {
            found.extend(more.into_iter().flatten())
        });
        // A positional initialiser names the struct, and not the member.
        let holder = crate::lang::split_qualified(slot.container()).1;
        let files = Some(holder)
            .filter(|name| !name.is_empty())
            .and_then(|name| self.corpus.snapshot.files_naming(name.as_bytes()))
            .unwrap_or_default();
        let by_position = |source: Arc<Source>| {
            let resolver = Resolver::new(self, &source);
            let is_positional = |at: &Span| {
                matches!(
                    source.text[..at.start as usize].trim_ascii_end().last(),
                    Some(b'{' | b',' | b'&' | b'/')
                ) && source.is_code(at.start)
            };
            let lists = crate::search::lines::occurrences(&source, holder)
                .into_iter()
                .filter_map(|at| initialiser_after(&source, at));
            let words = lists
                .flat_map(|list| identifiers(&source.text, list, b""))
                .filter(is_positional);
            words
                .filter_map(|at| filling(&resolver, &source, at))
                .collect::<Vec<_>>()
        };
        let is_code = |&&file: &&RowId| self.corpus.snapshot.file(file).language().is_c_family();
        let work = |(): &mut (), some: &[RowId]| {
            some.iter()
                .filter(is_code)
                .filter_map(|&file| self.source_for_one_look(file, files.len()))
                .flat_map(by_position)
                .collect::<Vec<_>>()
        };
        parallel::in_order(
            &files,
            self.cancel,
            || (),
            work,
            |more, _| found.extend(more),
        );
        found.sort_by(|a, b| {
            (!a.is_certain, &a.source.path, a.at).cmp(&(!b.is_certain, &b.source.path, b.at))
        });
        found.dedup_by(|a, b| a.at == b.at && a.source.path == b.source.path);
        found
    }

    pub(super) fn filling_hits(&self, slot: &Decl) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for Filling {
            source,
            at,
            function,
            is_certain,
        } in self.fillings(slot)
        {
            groups.add(
                &source,
                Hit {
                    leads_to: function.lead(),
                    ..Hit::on_name(&source, at)
                },
                is_certain,
            );
        }
        groups.0
    }

    /// The members that some functions are put into.
    pub(super) fn slots_of(&self, functions: &[Entity]) -> Vec<Decl> {
        let filled = |resolver: &Resolver, _: &Arc<Source>, references: Vec<Reference>| {
            references
                .iter()
                .filter_map(|reference| resolver.slot_filled_at(reference.at))
                .collect::<Vec<_>>()
        };
        let mut slots: Vec<Decl> = Vec::new();
        self.each_referrer(functions, filled, |found, _| {
            for (slot, _) in found.into_iter().flatten() {
                if !slots.contains(&slot) {
                    slots.push(slot);
                }
            }
        });
        slots
    }
}

/// For the `T` of `T a[] = { … }`, the braces.
fn initialiser_after(source: &Source, name: Span) -> Option<Span> {
    let rest = &source.text[name.end as usize..];
    let stop = rest
        .iter()
        .take(200)
        .position(|byte| b";{(,".contains(byte))?;
    if rest[stop] != b'{' || !rest[..stop].trim_ascii_end().ends_with(b"=") {
        return None;
    }
    let (passage, open) = source.passage_at(name.end + stop as u32)?;
    let tokens = passage.tokens(source);
    Some(tokens.span(open..tokens.skip(open)))
}
