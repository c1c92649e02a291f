//! A symbol's definitions, declarations, type and members.

use super::Groups;
use crate::lang::cpp::conditions;
use crate::lang::{Kind, Role, Traits};
use crate::navigate::catalogue::is_library;
use crate::navigate::resolver::{Instance, Shape};
use crate::navigate::{Decl, Entity, Navigator, Resolver, Subject};
use crate::search::FileHits;

/// The most declarations of one name that are read.
const MOST_DECLARATIONS: usize = 2000;

impl Navigator<'_> {
    pub(super) fn definition_hits(&self, subject: &Subject) -> Vec<FileHits> {
        let (answer, mut groups) = (&subject.answer, Groups::default());
        for entity in &answer.entities {
            let (source, mut hit) = (entity.source(), entity.hit());
            let condition = (answer.entities.len() > 1)
                .then(|| conditions::describe(&source.text, source.outline(), entity.at().start))
                .flatten();
            hit.reason = hit
                .reason
                .or_else(|| Some(condition.as_deref().unwrap_or(&answer.reason).into()));
            groups.add(source, hit, answer.is_certain);
        }
        groups.0
    }

    /// The declarations that announce these definitions.
    pub fn declarations_of(&self, definition: &Decl) -> Vec<Decl> {
        let listings = self.listings(definition.name());
        let last = |container: &str| crate::lang::split_qualified(container).1.to_owned();
        let is_possible = |listing: &&crate::navigate::catalogue::Listing| {
            listing.role == Role::Declaration
                && listing.kind.is_listed()
                && last(&listing.container) == last(definition.container())
        };
        let decls = listings
            .iter()
            .filter(is_possible)
            .take(MOST_DECLARATIONS)
            .filter_map(|listing| self.open(definition.name(), listing));
        decls
            .filter(|decl| {
                self.definitions(decl)
                    .iter()
                    .any(|found| is_same_symbol(found, definition))
            })
            .collect()
    }

    pub(super) fn declarations(&self, symbols: &[Entity]) -> Vec<FileHits> {
        let declarations = symbols
            .iter()
            .filter_map(Entity::decl)
            .flat_map(|decl| self.declarations_of(decl));
        Groups::of_sorted(
            declarations
                .map(|decl| (Entity::Declared(decl), true))
                .collect(),
        )
    }

    pub(super) fn types(&self, symbols: &[Entity]) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for symbol in symbols {
            let resolver = Resolver::new(self, symbol.source());
            let written = resolver
                .written_type_name(symbol)
                .map(|name| resolver.definitions_at(name))
                .unwrap_or_default();
            written.entities.iter().for_each(|entity| {
                groups.add_entity(entity, written.is_certain && symbols.len() == 1)
            });
            // Past a typedef or a standard wrapper, and for `auto`, the class itself is the answer.
            let resolved = Some(symbol)
                .filter(|symbol| symbol.source().language.is_c_family())
                .map(|symbol| resolver.contents_of(resolver.type_of_entity(symbol)))
                .unwrap_or_default();
            if let Shape::Class(Instance { decl, .. }) | Shape::Enum(decl) = &resolved.core().shape
                && !is_library(&decl.source)
                && written
                    .entities
                    .iter()
                    .all(|entity| entity.key() != decl.key())
            {
                groups.add_entity(
                    &Entity::Declared(decl.clone()),
                    !resolved.core().is_doubtful && symbols.len() == 1,
                );
            }
        }
        groups.0
    }

    /// The class that a symbol is, or else the class of its type.
    pub(super) fn class_meant(&self, symbol: &Entity) -> Option<Instance> {
        match symbol.decl() {
            Some(decl)
                if decl.kind.is_class()
                    || matches!(
                        decl.kind,
                        Kind::Enum | Kind::Multiclass | Kind::Def | Kind::Defm
                    ) =>
            {
                Some(Instance::of(decl))
            }
            _ => {
                let resolver = Resolver::new(self, symbol.source());
                resolver
                    .contents_of(resolver.type_of_entity(symbol))
                    .core()
                    .class()
                    .cloned()
            }
        }
    }

    pub(super) fn members(&self, symbols: &[Entity]) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for class in symbols.iter().filter_map(|symbol| self.class_meant(symbol)) {
            let resolver = Resolver::new(self, &class.decl.source);
            let ancestors = resolver.ancestors(&class);
            for (position, (holder, is_doubtful)) in std::iter::once((class, false))
                .chain(ancestors)
                .enumerate()
                .filter(|(_, (holder, _))| !is_library(&holder.decl.source))
            {
                let is_inherited = |member: &Decl| {
                    position == 0 || !member.is_constructor() && !member.name().starts_with('~')
                };
                let members = own_members(&holder.decl)
                    .into_iter()
                    .chain(self.members_written_elsewhere(&holder.decl));
                members
                    .filter(is_inherited)
                    .for_each(|member| groups.add_entity(&Entity::Declared(member), !is_doubtful));
                for member in resolver.mixed_in(&holder.decl).iter() {
                    groups.add_entity(
                        member,
                        !is_doubtful && matches!(member, Entity::Made(made) if made.is_sure),
                    );
                }
            }
        }
        groups.0
    }

    /// Rust's and Go's methods stand outside their type, though nearly always in its folder.
    fn members_written_elsewhere(&self, class: &Decl) -> Vec<Decl> {
        if !matches!(class.source.language.name(), "rust" | "go") {
            return Vec::new();
        }
        let files = self
            .corpus
            .snapshot
            .files_naming(class.name().as_bytes())
            .unwrap_or_default();
        let near = files.into_iter().filter(|&file| {
            crate::checkout::is_within(
                self.path(file),
                crate::checkout::folder_of(&class.source.path),
            )
        });
        let methods = |source: std::sync::Arc<crate::source::Source>| {
            let decls = source
                .in_order()
                .iter()
                .map(|&index| Decl::new(&source, index));
            decls
                .filter(|decl| {
                    decl.is_listed()
                        && decl.container() == class.name()
                        && decl
                            .parent()
                            .is_none_or(|parent| parent.kind == Kind::Extension)
                })
                .collect::<Vec<_>>()
        };
        near.filter_map(|file| self.source(file))
            .flat_map(methods)
            .collect()
    }
}

fn own_members(holder: &Decl) -> Vec<Decl> {
    let with_inner = |child: Decl| {
        let inner = if child.is(Traits::TRANSPARENT) {
            own_members(&child)
        } else {
            Vec::new()
        };
        std::iter::once(child).chain(inner)
    };
    holder
        .children()
        .filter(|child| !child.is(Traits::FRIEND))
        .flat_map(with_inner)
        .filter(|member| member.is_listed())
        .collect()
}

/// Whether two definitions are one. So are two openings of a namespace, and two declarations of something that the
/// checkout does not define.
pub fn is_same_symbol(a: &Decl, b: &Decl) -> bool {
    let is_repeatable = |decl: &Decl| {
        decl.kind == Kind::Namespace
            || decl.is(Traits::DECLARATION)
                && !decl.is(Traits::FILE_LOCAL)
                && decl.holder().is_none_or(|holder| !holder.kind.is_class())
    };
    a == b
        || is_repeatable(a)
            && a.kind == b.kind
            && is_repeatable(b)
            && a.qualified() == b.qualified()
            && (!a.source.is_cpp() || a.parameters.len() == b.parameters.len())
}
