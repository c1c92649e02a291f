//! Candidates by name alone, for when scopes and types give no answer. They are ranked by evidence.

use std::cmp::Reverse;

use super::Resolver;
use super::overloads::{parameters, takes};
use crate::lang::{Kind, Role, split_qualified};
use crate::navigate::catalogue::Listing;
use crate::navigate::{Decl, Entity};
use crate::search::lines::occurrences;

/// The most candidates that are read and listed.
const MOST_GUESSES: usize = 40;

/// What the words around a name say about it.
#[derive(Clone, Default)]
pub struct Clues {
    /// It follows `.` or `->`.
    pub is_member: bool,
    /// It is called in C with no receiver, so it is no member.
    pub is_free: bool,
    /// The name before `::`.
    pub qualifier: Option<String>,
    /// How many arguments it is called with.
    pub arguments: Option<usize>,
}

impl Clues {
    fn allow(&self, kind: Kind, container: &str) -> bool {
        kind.is_listed()
            && !(self.is_free && kind == Kind::Member)
            && (!self.is_member || !container.is_empty() && !kind.is_type() || kind == Kind::Member)
    }

    /// Whether the name could mean this.
    pub fn fit(&self, entity: &Entity) -> bool {
        let Some(decl) = entity.decl() else {
            return !(entity.is_local() || self.is_free && entity.kind() == Kind::Member);
        };
        let is_member = decl.kind == Kind::Member
            || decl.kind.is_callable()
                && decl.holder().is_some_and(|holder| holder.kind.is_class());
        !decl.is_local()
            && self.allow(decl.kind, decl.container())
            && (self.is_member || !is_member || decl.source.is_cpp() || decl.kind == Kind::Member)
            && self.fit_arity(decl)
    }

    fn fit_arity(&self, decl: &Decl) -> bool {
        match self.arguments {
            _ if !decl.kind.is_callable()
                || !decl.source.language.is_c_family()
                || !decl.source.is_cpp() =>
            {
                true
            }
            // A definition does not show the default arguments that its declaration has.
            Some(count) if decl.is(crate::lang::Traits::OUT_OF_LINE) => {
                count <= parameters(decl).len() || takes(&parameters(decl), count)
            }
            Some(count) => takes(&parameters(decl), count),
            None => !self.is_member,
        }
    }
}

impl Resolver<'_> {
    pub(super) fn guesses(&self, name: &str, clues: &Clues, offset: u32) -> Vec<Entity> {
        let (navigator, listings, origin) =
            (self.navigator, self.navigator.listings(name), &self.origin);
        let is_possible = |listing: &&Listing| {
            clues.allow(listing.kind, &listing.container)
                && navigator
                    .corpus
                    .snapshot
                    .file(listing.file)
                    .language()
                    .links_with(origin.language)
        };
        let mut possible: Vec<&Listing> = listings.iter().filter(is_possible).collect();
        let is_qualified =
            |container: &str| clues.qualifier.as_deref() == Some(split_qualified(container).1);
        let is_c_family = origin.language.is_c_family();
        possible.sort_by_cached_key(|listing| {
            let reach = if is_c_family || Some(listing.file) == self.origin_id {
                Some(self.reach(listing.file))
            } else {
                None
            };
            (
                !is_qualified(&listing.container),
                Reverse(reach),
                listing.role == Role::Declaration && listing.kind.is_type(),
                navigator.twin_rank(listing.file, &origin.path),
            )
        });
        let mut found: Vec<(usize, Decl)> = possible
            .into_iter()
            .take(2 * MOST_GUESSES)
            .enumerate()
            .filter_map(|(rank, listing)| Some((rank, navigator.open(name, listing)?)))
            .collect();
        // A class that is named just before is the likeliest owner.
        let distance = |decl: &Decl| {
            let mentions = occurrences(origin, split_qualified(decl.container()).1);
            mentions
                .iter()
                .map(|at| {
                    if at.start <= offset {
                        offset - at.start
                    } else {
                        4 * (at.start - offset).min(1 << 28)
                    }
                })
                .min()
        };
        found.sort_by_cached_key(|(rank, decl)| {
            let is_unseen = is_c_family && !self.can_see(&decl.source);
            (
                !clues.fit_arity(decl),
                !is_qualified(decl.container()),
                is_unseen,
                distance(decl)
                    .filter(|_| clues.is_member)
                    .unwrap_or(u32::MAX),
                *rank,
            )
        });
        let mut definitions: Vec<Decl> = Vec::new();
        for definition in found
            .iter()
            .take(MOST_GUESSES)
            .flat_map(|(_, decl)| navigator.definitions(decl).to_vec())
        {
            if !definitions.contains(&definition) {
                definitions.push(definition);
            }
        }
        definitions.into_iter().map(Entity::Declared).collect()
    }
}
