//! Bases, derived classes and overrides.

use std::sync::Arc;

use super::Groups;
use crate::index::{RowId, Vocabulary};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Span, Traits};
use crate::navigate::catalogue::is_library;
use crate::navigate::resolver::Instance;
use crate::navigate::{Decl, Entity, Navigator, Resolver};
use crate::search::{FileHits, parallel};
use crate::source::Source;

impl Navigator<'_> {
    /// The classes that name one of `bases` as a base, and the typedefs that name one, each with whether surely.
    fn heirs(&self, bases: &[(Decl, bool)], all: &[(Decl, bool)]) -> Vec<(Decl, bool)> {
        let mut files: Vec<RowId> = bases
            .iter()
            .flat_map(|(base, _)| {
                self.corpus
                    .snapshot
                    .files_with(Vocabulary::Base, base.name().as_bytes())
            })
            .collect();
        files.sort_unstable();
        files.dedup();
        let names: hashbrown::HashSet<&[u8]> = bases
            .iter()
            .map(|(base, _)| base.name().as_bytes())
            .collect();
        let in_file = |source: Arc<Source>| {
            let resolver = Resolver::new(self, &source);
            let mentions = |span: Span| {
                span.len() < 2000
                    && identifiers(&source.text, span, b"")
                        .any(|word| names.contains(word.of(&source.text)))
            };
            let known = |class: &Instance, is_doubtful: bool| {
                all.iter()
                    .find(|(known, _)| *known == class.decl)
                    .map(|(_, is_certain)| *is_certain && !is_doubtful)
            };
            let heir = |decl: Decl| {
                let is_certain = match decl.kind {
                    Kind::Typedef if mentions(decl.specifiers) => resolver
                        .type_of_entity(&Entity::Declared(decl.clone()))
                        .class()
                        .and_then(|class| known(class, false)),
                    Kind::Typedef
                    | Kind::Enum
                    | Kind::Variable
                    | Kind::Member
                    | Kind::Function
                    | Kind::Prototype => None,
                    _ if mentions(decl.value) => resolver
                        .ancestors(&Instance::of(&decl))
                        .iter()
                        .filter_map(|(base, is_doubtful)| known(base, *is_doubtful))
                        .max(),
                    _ => None,
                };
                Some((decl, is_certain?))
            };
            (0..source.outline().declarations.len() as u32)
                .filter_map(|index| heir(Decl::new(&source, index)))
                .collect::<Vec<_>>()
        };
        let work = |(): &mut (), some: &[RowId]| {
            some.iter()
                .filter_map(|&file| self.source_for_one_look(file, files.len()))
                .flat_map(in_file)
                .collect::<Vec<_>>()
        };
        let mut found = Vec::new();
        parallel::in_order(
            &files,
            self.cancel,
            || (),
            work,
            |more, _| found.extend(more),
        );
        found
    }

    pub(super) fn derived(&self, classes: Vec<Decl>, is_transitive: bool) -> Vec<(Decl, bool)> {
        let mut all: Vec<(Decl, bool)> = classes.into_iter().map(|class| (class, true)).collect();
        let (roots, mut next) = (all.len(), 0);
        let mut seen: hashbrown::HashSet<_> = all.iter().map(|(class, _)| class.key()).collect();
        while next < all.len() && !self.cancel.is_cancelled() {
            let is_followed = |(position, (decl, _)): &(usize, &(Decl, bool))| {
                is_transitive || *position < roots || decl.kind == Kind::Typedef
            };
            let level: Vec<(Decl, bool)> = all
                .iter()
                .enumerate()
                .skip(next)
                .filter(is_followed)
                .map(|(_, found)| found.clone())
                .collect();
            next = all.len();
            let heirs = self.heirs(&level, if is_transitive { &all } else { &all[..roots] });
            all.extend(
                heirs
                    .into_iter()
                    .filter(|(heir, _)| seen.insert(heir.key())),
            );
        }
        all.split_off(roots)
            .into_iter()
            .filter(|(decl, _)| decl.kind != Kind::Typedef && !decl.name().is_empty())
            .collect()
    }

    pub(super) fn derived_hits(&self, symbols: &[Entity], is_transitive: bool) -> Vec<FileHits> {
        let classes = symbols
            .iter()
            .filter(|symbol| !symbol.kind().is_callable())
            .filter_map(|symbol| self.class_meant(symbol))
            .map(|class| class.decl)
            .collect();
        Groups::of_sorted(
            self.derived(classes, is_transitive)
                .into_iter()
                .map(|(decl, is_certain)| (Entity::Declared(decl), is_certain))
                .collect(),
        )
    }

    pub(super) fn bases(&self, symbols: &[Entity], is_transitive: bool) -> Vec<FileHits> {
        let mut groups = Groups::default();
        for symbol in symbols {
            let resolver = Resolver::new(self, symbol.source());
            let found: Vec<(Decl, bool)> = match (
                symbol.decl().filter(|decl| decl.kind.is_callable()),
                self.class_meant(symbol),
            ) {
                (Some(method), _) => self.overridden(method),
                (None, Some(class)) if is_transitive => resolver
                    .ancestors(&class)
                    .into_iter()
                    .map(|(base, is_doubtful)| (base.decl, !is_doubtful))
                    .collect(),
                (None, Some(class)) => resolver
                    .bases(&class)
                    .iter()
                    .filter_map(|base| Some((base.class()?.decl.clone(), !base.is_doubtful)))
                    .collect(),
                (None, None) => Vec::new(),
            };
            found
                .into_iter()
                .filter(|(decl, _)| !is_library(&decl.source))
                .for_each(|(decl, is_certain)| {
                    groups.add_entity(&Entity::Declared(decl), is_certain)
                });
        }
        groups.0
    }

    /// A method's declaration in its class, with the class.
    fn in_class(&self, method: &Decl) -> Option<(Decl, Instance)> {
        let class = Resolver::new(self, &method.source).class_of(method)?;
        let declared = match method.is(Traits::OUT_OF_LINE) {
            true => self.counterpart(method, &class.decl)?,
            false => method.clone(),
        };
        Some((declared, class))
    }

    /// The method of a class that has the same name and parameters as another.
    fn counterpart(&self, method: &Decl, class: &Decl) -> Option<Decl> {
        let is_destructor = method.name().starts_with('~');
        let named: Vec<Decl> = class
            .children()
            .filter(|child| {
                child.kind.is_callable()
                    && (child.name() == method.name()
                        || is_destructor && child.name().starts_with('~'))
            })
            .collect();
        let is_same = |other: &&Decl| {
            !class.source.language.is_c_family()
                || Resolver::new(self, &class.source).have_same_parameters(method, other)
        };
        let is_exact =
            |other: &&Decl| crate::navigate::resolver::difference(method, other) == Some(0);
        named
            .iter()
            .find(is_exact)
            .or_else(|| named.iter().find(is_same))
            .cloned()
    }

    /// The methods of bases that a method overrides, the nearest first.
    pub(super) fn overridden(&self, method: &Decl) -> Vec<(Decl, bool)> {
        let Some((declared, class)) = self
            .in_class(method)
            .filter(|(declared, _)| !declared.is(Traits::STATIC))
        else {
            return Vec::new();
        };
        let ancestors = Resolver::new(self, &class.decl.source).ancestors(&class);
        let mut found: Vec<(Decl, bool)> = ancestors
            .iter()
            .filter_map(|(base, is_doubtful)| {
                Some((self.counterpart(&declared, &base.decl)?, !is_doubtful))
            })
            .collect();
        // Above the furthest virtual one, a method of the same name is only hidden.
        found.truncate(
            found
                .iter()
                .rposition(|(base, _)| is_virtual(base))
                .map_or(0, |furthest| furthest + 1),
        );
        found
    }

    /// The methods of derived classes that override a method, as they are declared in their classes.
    pub(super) fn overriding(&self, method: &Decl) -> Vec<(Decl, bool)> {
        let Some((declared, class)) = self
            .in_class(method)
            .filter(|(declared, _)| is_virtual(declared) || !self.overridden(declared).is_empty())
        else {
            return Vec::new();
        };
        let derived = self.derived(vec![class.decl], true);
        derived
            .iter()
            .filter_map(|(heir, is_certain)| {
                Some((self.counterpart(&declared, heir)?, *is_certain))
            })
            .collect()
    }

    pub(super) fn overrides(&self, symbols: &[Entity]) -> Vec<FileHits> {
        let decls = || symbols.iter().filter_map(Entity::decl);
        let methods = decls()
            .filter(|decl| decl.kind.is_callable())
            .flat_map(|method| self.overriding(method));
        let mut groups = Groups::of_sorted(
            methods
                .map(|(decl, is_certain)| (Entity::Declared(decl), is_certain))
                .collect(),
        );
        groups.extend(
            decls()
                .filter(|decl| decl.kind == Kind::Member)
                .flat_map(|slot| self.filling_hits(slot)),
        );
        groups
    }
}

/// In the other languages, every method can be overridden.
fn is_virtual(method: &Decl) -> bool {
    method.is(Traits::VIRTUAL | Traits::PURE) || !method.source.language.is_c_family()
}
