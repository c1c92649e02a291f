//! From a declaration to its definition, and which of several definitions is the likeliest.

use std::cmp::Reverse;
use std::sync::Arc;

use super::overloads::difference;
use super::{Candidate, Resolver};
use crate::index::RowId;
use crate::lang::{Kind, Role, Traits};
use crate::navigate::catalogue::{Listing, is_library};
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity, Navigator};
use crate::search::ranking::{is_preferred, nearness};

/// The most definitions of one name that are read and listed.
const MOST_TWINS: usize = 64;

/// A static member's definition is outside its class, if it has one there, even where its value is inside.
fn announces(decl: &Decl) -> bool {
    decl.is(Traits::DECLARATION) || decl.kind == Kind::Member && decl.is(Traits::STATIC)
}

/// Whether a declaration of one kind can announce a definition of the other.
fn can_define(declared: Kind, defined: Kind) -> bool {
    match declared {
        Kind::Prototype => matches!(defined, Kind::Function | Kind::Label),
        Kind::Variable | Kind::Member => matches!(defined, Kind::Variable | Kind::Label),
        kind if kind.is_class() => defined.is_class(),
        kind => kind == defined,
    }
}

/// Under `using namespace a`, the container of a definition of `a::B::f` reads as `B`.
fn can_be_container(full: &str, written: &str) -> bool {
    let mut parts = full.rsplit("::");
    full == written
        || !written.is_empty()
            && written.rsplit("::").next() == full.rsplit("::").next()
            && written
                .rsplit("::")
                .all(|part| parts.any(|own| own == part))
}

impl Navigator<'_> {
    /// Orders files that define the same thing: the preferred one, the project's own, and the nearest come first.
    pub(in crate::navigate) fn twin_rank(&self, file: RowId, asker: &[u8]) -> (bool, i32, &[u8]) {
        let file = self.corpus.snapshot.file(file);
        (
            !is_preferred(file.path(), self.prefer),
            2 * file.provenance().distance() - nearness(asker, file.path()),
            file.path(),
        )
    }

    /// Whether a file is for another system than Linux and the asker's own.
    fn is_for_other_system(&self, path: &[u8], asker: &[u8]) -> bool {
        let conventions = &self.corpus.checkout.conventions;
        conventions
            .other_system(path)
            .is_some_and(|system| conventions.other_system(asker) != Some(system))
    }

    /// The definitions that a declaration announces. A definition, a pure virtual method and a declaration that has
    /// none give themselves.
    pub fn definitions(&self, decl: &Decl) -> Arc<[Decl]> {
        if !announces(decl) || decl.is(Traits::PURE) || is_library(&decl.source) {
            return Arc::new([decl.clone()]);
        }
        self.definitions.get(&decl.key(), || {
            let found = self.find_definitions(decl);
            if found.is_empty() {
                Arc::new([decl.clone()])
            } else {
                found.into()
            }
        })
    }

    fn find_definitions(&self, decl: &Decl) -> Vec<Decl> {
        let (name, snapshot) = (decl.name(), &self.corpus.snapshot);
        let (home, listings) = (self.file_at(&decl.source.path), self.listings(name));
        let is_possible = |listing: &&Listing| {
            let file = snapshot.file(listing.file);
            listing.role == Role::Definition
                && can_define(decl.kind, listing.kind)
                && can_be_container(decl.container(), &listing.container)
                && file.language().links_with(decl.source.language)
                && (Some(listing.file) == home
                    || !listing.is_file_local && !decl.is(Traits::FILE_LOCAL)
                    || (listing.is_file_local
                        || file.language().name() == "header"
                        || decl.source.language.name() == "header")
                        && decl.is(Traits::FILE_LOCAL)
                        && self.are_linked(listing.file, home))
        };
        let mut possible: Vec<&Listing> = listings.iter().filter(is_possible).collect();
        // A definition's file includes the header that declares it. Other copies of a library, and namesakes in other
        // programs, do not.
        if possible
            .iter()
            .any(|listing| listing.file != possible[0].file)
        {
            possible.sort_by_cached_key(|listing| self.twin_rank(listing.file, &decl.source.path));
            possible.truncate(MOST_TWINS);
            let (linked, others): (Vec<_>, Vec<_>) = possible
                .into_iter()
                .partition(|listing| self.are_linked(listing.file, home));
            let is_same_copy = |listing: &&Listing| {
                nearness(&decl.source.path, self.path(listing.file)) / 2
                    >= nearness(&decl.source.path, self.path(others[0].file)) / 2
            };
            possible =
                match linked.is_empty() {
                    true if decl.source.is_cpp() => {
                        others.iter().copied().filter(is_same_copy).collect()
                    }
                    true => others,
                    false => linked
                        .into_iter()
                        .chain(others.into_iter().filter(|listing| {
                            snapshot.file(listing.file).language().name() == "asm"
                        }))
                        .collect(),
                };
        }
        let mut found: Vec<Decl> = possible
            .into_iter()
            .filter_map(|listing| self.open(name, listing))
            .collect();
        if decl.kind == Kind::Prototype && decl.source.is_cpp() {
            self.keep_same_function(decl, &mut found);
        }
        if found.iter().any(|twin| !twin.is(Traits::SPECIALISATION)) {
            found.retain(|twin| !twin.is(Traits::SPECIALISATION));
        }
        if found.len() > 1 {
            found.sort_by_cached_key(|twin| {
                (
                    !is_preferred(&twin.source.path, self.prefer),
                    self.is_for_other_system(&twin.source.path, &decl.source.path),
                    !Resolver::new(self, &twin.source).is_on(&twin.source, twin.at.start),
                )
            });
        }
        found
    }

    fn are_linked(&self, file: RowId, home: Option<RowId>) -> bool {
        let sees = |from: RowId, to: RowId| self.sight(from).reach(to) > Reach::None;
        home.is_some_and(|home| {
            file == home
                || sees(file, home)
                || sees(home, file)
                || self.is_fragment_seeing(file, home)
        })
    }

    /// `Unix/Path.inc` defines what `Path.h` declares, and only `Path.cpp` includes both.
    fn is_fragment_seeing(&self, file: RowId, header: RowId) -> bool {
        self.path(file).ends_with(b".inc")
            && self
                .includers(file)
                .into_iter()
                .take(4)
                .any(|host| self.sight(host).reach(header) > Reach::None)
    }

    /// Keeps the overloads that have the prototype's parameters.
    fn keep_same_function(&self, prototype: &Decl, found: &mut Vec<Decl>) {
        let differs = |twin: &Decl| {
            if twin.source.language.is_c_family() && !twin.is(Traits::BY_MACRO | Traits::OLD_STYLE)
            {
                difference(prototype, twin)
            } else {
                Some(0)
            }
        };
        let least = found.iter().filter_map(differs).min();
        let is_same = |twin: &Decl| {
            differs(twin).is_some()
                && (differs(twin) == Some(0)
                    || least != Some(0)
                        && Resolver::new(self, &twin.source).have_same_parameters(prototype, twin))
        };
        let same: Vec<Decl> = found.iter().filter(|twin| is_same(twin)).cloned().collect();
        // With a single declaration of the name, no other can claim a definition that is written differently.
        let is_alone = prototype
            .source
            .named(prototype.name())
            .iter()
            .filter(|&&index| prototype.source.declaration(index).container == prototype.container)
            .count()
            == 1;
        found.retain(|twin| {
            same.contains(twin)
                || same.is_empty()
                    && is_alone
                    && differs(twin).is_some()
                    && !prototype.container().is_empty()
        });
    }
}

impl Resolver<'_> {
    /// Turns what a lookup found into definitions, the likeliest first. Returns whether there is only one, surely seen.
    pub(super) fn settle(&self, found: &[Candidate]) -> (Vec<Candidate>, bool) {
        let decl_is = |candidate: &Candidate, traits: Traits| {
            candidate.entity.decl().is_some_and(|decl| decl.is(traits))
        };
        let has_primary = found
            .iter()
            .any(|candidate| !decl_is(candidate, Traits::SPECIALISATION | Traits::DECLARATION));
        let surely_defined = found.iter().any(|candidate| {
            !decl_is(candidate, Traits::DECLARATION | Traits::SPECIALISATION)
                && candidate.reach == Reach::Sure
        });
        let mut settled: Vec<Candidate> = Vec::new();
        for candidate in found {
            let is_announcement = decl_is(candidate, Traits::DECLARATION);
            let is_same_thing = |other: &Candidate| {
                other.entity.qualified() == candidate.entity.qualified()
                    && (!candidate.entity.kind().is_callable()
                        || !candidate.entity.source().is_cpp())
            };
            if has_primary && decl_is(candidate, Traits::SPECIALISATION)
                || is_announcement
                    && surely_defined
                    && found.iter().any(|other| {
                        !decl_is(other, Traits::DECLARATION)
                            && other.reach == Reach::Sure
                            && is_same_thing(other)
                    })
            {
                continue;
            }
            let definitions: Vec<Entity> = match &candidate.entity {
                Entity::Declared(decl) if announces(decl) => self
                    .navigator
                    .definitions(decl)
                    .iter()
                    .cloned()
                    .map(Entity::Declared)
                    .collect(),
                other => vec![other.clone()],
            };
            for entity in definitions {
                if settled
                    .iter()
                    .all(|known| known.entity.key() != entity.key())
                {
                    settled.push(Candidate {
                        entity,
                        ..candidate.clone()
                    });
                }
            }
        }
        if settled
            .iter()
            .any(|candidate| !decl_is(candidate, Traits::DECLARATION))
        {
            settled.retain(|candidate| {
                !decl_is(candidate, Traits::DECLARATION)
                    || decl_is(candidate, Traits::PURE)
                    || candidate.entity.kind().is_callable() && candidate.entity.source().is_cpp()
            });
        } else if settled.iter().all(|candidate| {
            candidate.entity.qualified() == settled[0].entity.qualified()
                && !(candidate.entity.kind().is_callable() && candidate.entity.source().is_cpp())
        }) {
            settled.truncate(1);
        }
        if settled.len() > 1 {
            self.order_twins(&mut settled);
        }
        let is_sure = matches!(&settled[..], [only] if only.reach == Reach::Sure);
        (settled, is_sure)
    }

    /// Keeps the order of those that are alike in all of this.
    pub(super) fn order_twins(&self, twins: &mut [Candidate]) {
        twins.sort_by_cached_key(|twin| {
            let (source, offset) = (twin.entity.source(), twin.entity.at().start);
            let is_elsewhere = source.path != self.origin.path
                && twin
                    .entity
                    .decl()
                    .is_some_and(|decl| !decl.kind.is_callable())
                && !self.can_see(source);
            let is_ours = is_preferred(&source.path, self.navigator.prefer);
            let shared = if twin.entity.kind().is_callable() && source.is_cpp() {
                0
            } else {
                nearness(&self.origin.path, &source.path) / 4
            };
            // Between files that are all read, `#if` decides. Between others, nearness does.
            let is_off = !self.is_on(source, offset);
            let is_left_out = is_off && twin.reach == Reach::Sure && self.can_see(source);
            let is_foreign = self
                .navigator
                .is_for_other_system(&source.path, &self.origin.path);
            (
                Reverse(twin.reach),
                is_elsewhere,
                !is_ours,
                is_foreign,
                is_left_out,
                Reverse(shared),
                is_off,
            )
        });
    }
}
