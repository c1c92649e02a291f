//! Members that hold a function, which are C's virtual methods: what is put into one. Such a member
//! is called a slot here.

use std::sync::Arc;

use super::Relations;
use super::groups::Groups;
use super::uses::Reference;
use crate::evidence::{Doubt, Gap};
use crate::index::RowId;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Span, split_qualified};
use crate::resolve::{Decl, Filler, Related, Semantics};
use crate::search::{FileHits, Hit, parallel};
use crate::source::Source;

/// A function being put into a slot.
pub struct Filling {
    source: Arc<Source>,
    /// The function's name, where it is assigned.
    at: Span,
    /// It is as sure as both that this is the slot and that the name means this function.
    pub function: Related,
}

#[derive(Default)]
pub struct Fillings {
    pub found: Vec<Filling>,
    /// Something is put there that is no function's name, as a parameter is.
    has_others: bool,
}

impl Fillings {
    fn add(&mut self, more: Fillings) {
        self.found.extend(more.found);
        self.has_others |= more.has_others;
    }

    /// Adds what the name at a span means, if it is put into the slot.
    fn add_name(&mut self, semantics: &dyn Semantics, at: Span, slot: &Decl) {
        let Some(filled) = semantics
            .slot_filled_at(at)
            .filter(|filled| filled.symbol.decl() == Some(slot))
        else {
            return;
        };
        let meant: Vec<Related> = semantics.definitions_at(at).related().collect();
        let is_function = |one: &Related| one.symbol.kind().is_callable();

        if !meant.iter().any(is_function) {
            let is_null =
                |one: &Related| one.symbol.kind() == Kind::Macro && one.symbol.name() == "NULL";
            self.has_others |= meant.first().is_some_and(|first| !is_null(first));
        }
        for function in meant.into_iter().filter(is_function) {
            self.found.push(Filling {
                source: semantics.source().clone(),
                at,
                function: Related::new(function.symbol, function.confidence.and(filled.confidence)),
            });
        }
    }
}

impl Relations<'_> {
    pub(super) fn fillings(&self, slot: &Decl) -> Fillings {
        let mut all = Fillings::default();
        if !self.of_decl(slot).is_slot(slot) {
            return all;
        }

        self.add_assigned(slot, &mut all);
        for class in self.names_of_class(slot) {
            self.add_positional(slot, &class, &mut all);
        }

        let place = |filling: &Filling| (filling.source.file.path(), filling.at);
        all.found
            .sort_by_key(|filling| (!filling.function.confidence.is_proved(), place(filling)));
        let mut seen = hashbrown::HashSet::new();
        all.found
            .retain(|filling| seen.insert((place(filling), filling.function.symbol.id())));
        all
    }

    /// `.read = disk_read` and `ops->read = disk_read`.
    fn add_assigned(&self, slot: &Decl, all: &mut Fillings) {
        let digest = |semantics: &dyn Semantics, references: Vec<Reference>| {
            let mut fillings = Fillings::default();
            for reference in references {
                let is_by_name = reference.confidence.doubt() == Some(Doubt::ByName);
                for filler in semantics.assigned_at(reference.at) {
                    match filler {
                        Filler::Name(at) if !is_by_name => fillings.add_name(semantics, at, slot),
                        _ => fillings.has_others = true,
                    }
                }
            }
            fillings
        };
        self.each_referrer(&[slot.clone().into()], digest, |found, _| {
            found.into_iter().for_each(|more| all.add(more))
        });
    }

    /// The name of a slot's class, and those of its typedefs.
    fn names_of_class(&self, slot: &Decl) -> Vec<String> {
        let resolver = self.resolver;
        let (_, class) = split_qualified(slot.container());
        let is_alias = |decl: &Decl| {
            decl.kind == Kind::Typedef
                && ascii_words(decl.text(decl.specifiers)).any(|word| word == class.as_bytes())
        };

        let mut rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        rows.retain(|&row| resolver.indexed(row).language().is_header());
        let headers = rows.iter().filter_map(|&row| resolver.source(row));

        let mut names = vec![class.to_owned()];
        for source in headers.chain([slot.source.clone()]) {
            names.extend(
                Decl::all(&source)
                    .filter(is_alias)
                    .map(|alias| alias.name().to_owned()),
            );
        }
        names.sort();
        names.dedup();
        names
    }

    /// `struct ops disk = { 1, disk_read }` names the struct, and not the member.
    fn add_positional(&self, slot: &Decl, class: &str, all: &mut Fillings) {
        let resolver = self.resolver;
        let mut rows = resolver
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        rows.retain(|&row| {
            resolver
                .indexed(row)
                .language()
                .links_with(slot.source.language)
        });

        let work = |(): &mut (), some: &[RowId]| {
            let mut fillings = Fillings::default();
            for source in some
                .iter()
                .filter_map(|&row| resolver.source_among(row, rows.len()))
            {
                let semantics = resolver.semantics(&source);
                for item in semantics.listed_items(class) {
                    fillings.add_name(&*semantics, item, slot);
                }
            }
            fillings
        };
        parallel::in_order(&rows, resolver.cancel, || (), work, |more, _| all.add(more));
    }

    pub(super) fn filling_hits(&self, slot: &Decl) -> Vec<FileHits> {
        let fillings = self.fillings(slot);
        if fillings.has_others {
            self.resolver.note(Gap::FilledIndirectly {
                member: slot.qualified(),
            });
        }

        let mut groups = Groups::default();
        for Filling {
            source,
            at,
            function,
        } in fillings.found
        {
            let hit = Hit {
                leads_to: Some(function.symbol.lead()),
                ..Hit::on_name(&source, at)
            };
            groups.add(&source, hit, function.confidence);
        }
        groups.0
    }
}
