//! Bases, derived classes and overrides.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::calls::may_be_signal;
use super::groups::Groups;
use super::{Relations, Take};
use crate::evidence::{Confidence, Gap};
use crate::index::Progress;
use crate::index::{RowId, Vocabulary};
use crate::lang::{Kind, Span, Traits};
use crate::resolve::{Decl, Related, Semantics, Symbol, SymbolId};
use crate::search::{FileHits, parallel};
use crate::source::Source;

/// How far a relation is followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Steps {
    One,
    All,
}

/// The classes that are known to be in a hierarchy, each with how surely.
type Known = HashMap<SymbolId, Confidence>;

/// Whether a declaration's `value` is a list of bases.
fn may_have_bases(decl: &Decl) -> bool {
    decl.kind.is_class()
        || matches!(
            decl.kind,
            Kind::Extension | Kind::Def | Kind::Defm | Kind::Multiclass
        )
}

impl Relations<'_> {
    /// The classes and typedefs that are written with one of some names, and lead to a known class.
    fn heirs(&self, names: &HashSet<String>, known: &Known) -> Vec<Related> {
        let resolver = self.resolver;
        let naming = |name: &String| {
            resolver
                .corpus
                .snapshot
                .files_with(Vocabulary::Base, name.as_bytes())
        };
        let mut rows: Vec<RowId> = names.iter().flat_map(naming).collect();
        rows.sort_unstable();
        rows.dedup();

        let work = |(): &mut (), some: &[RowId]| {
            let sources = some
                .iter()
                .filter_map(|&row| resolver.source_among(row, rows.len()));
            sources
                .flat_map(|source| self.heirs_in(&source, names, known))
                .collect::<Vec<_>>()
        };
        let mut found = Vec::new();
        parallel::in_order(
            &rows,
            resolver.cancel,
            || (),
            work,
            |more, _| found.extend(more),
        );
        found
    }

    fn heirs_in(
        &self,
        source: &Arc<Source>,
        names: &HashSet<String>,
        known: &Known,
    ) -> Vec<Related> {
        let semantics = self.resolver.semantics(source);
        let mentions = |span: Span| {
            source
                .identifiers(span)
                .any(|word| names.contains(&*source.string(word)))
        };
        let by_way_of = |base: Related| Some(known.get(&base.symbol.id())?.and(base.confidence));

        self.note_made_heirs(&*semantics, names, known);

        let heir = |decl: Decl| {
            let confidence = if decl.kind == Kind::Typedef && mentions(decl.specifiers) {
                by_way_of(semantics.class_aliased(&decl)?)
            } else if may_have_bases(&decl) && mentions(decl.value) {
                // The surest way to a known class counts.
                semantics
                    .ancestors(&decl)
                    .into_iter()
                    .filter_map(by_way_of)
                    .min()
            } else {
                None
            };
            Some(Related::new(decl, confidence?))
        };
        Decl::all(source).filter_map(heir).collect()
    }

    /// Says which of a file's macros may derive a class from a known one.
    fn note_made_heirs(&self, semantics: &dyn Semantics, names: &HashSet<String>, known: &Known) {
        let source = semantics.source();
        let may_be_known =
            |base: &Symbol| base.kind() == Kind::Typedef || known.contains_key(&base.id());
        let is_base = |word: Span| {
            names.contains(&*source.string(word))
                && semantics
                    .found_at(word)
                    .is_none_or(|found| found.symbols.iter().any(may_be_known))
        };

        for maker in Decl::all(source) {
            if source
                .identifiers(semantics.made_bases(&maker))
                .any(is_base)
            {
                self.resolver.note(Gap::MadeClasses {
                    by: maker.name().to_owned(),
                });
            }
        }
    }

    fn derived(&self, classes: Vec<Related>, steps: Steps) -> Vec<Related> {
        let mut known: Known = classes
            .iter()
            .map(|class| (class.symbol.id(), class.confidence))
            .collect();
        let mut seen: HashSet<SymbolId> = known.keys().copied().collect();
        let mut names: HashSet<String> = classes
            .iter()
            .flat_map(|class| self.names_of(&class.symbol))
            .collect();

        let mut found: Vec<Related> = classes
            .iter()
            .flat_map(|class| self.implementers(class))
            .collect();
        found.retain(|heir| seen.insert(heir.symbol.id()));

        while !names.is_empty() && !self.resolver.cancel.is_cancelled() {
            let heirs = self.heirs(&std::mem::take(&mut names), &known);

            for heir in heirs
                .into_iter()
                .filter(|heir| seen.insert(heir.symbol.id()))
            {
                // A typedef is no step, so it is followed even when only one is taken.
                let is_alias = heir.symbol.kind() == Kind::Typedef;
                let has_name = !heir.symbol.name().is_empty();
                let can_have_heirs = has_name && heir.symbol.kind() != Kind::Extension;
                if can_have_heirs && (is_alias || steps == Steps::All) {
                    names.extend(self.names_of(&heir.symbol));
                }
                if steps == Steps::All {
                    known.insert(heir.symbol.id(), heir.confidence);
                }
                if !is_alias {
                    found.push(heir);
                }
            }
        }
        found
    }

    /// A class's name, and those that imports give it.
    fn names_of(&self, class: &Symbol) -> Vec<String> {
        let mut names = class
            .decl()
            .map(|decl| self.of_decl(decl).aliases(decl))
            .unwrap_or_default();
        names.push(class.name());
        names
    }

    /// The types that implement an interface with no line that says so, as far as they are found.
    fn implementers(&self, interface: &Related) -> Vec<Related> {
        let Some(decl) = interface.symbol.decl() else {
            return Vec::new();
        };
        let semantics = self.of_decl(decl);
        if semantics.has_unnamed_heirs(decl) {
            self.resolver.note(Gap::UnnamedHeirs {
                interface: decl.qualified(),
            });
        }

        let found = semantics.implementers(decl).into_iter();
        found
            .map(|heir| heir.resting_on(interface.confidence))
            .collect()
    }

    /// The classes that name one from outside the checkout as a base.
    fn heirs_of_outside(&self, base: &str) -> Vec<Related> {
        let resolver = self.resolver;
        let rows = resolver
            .corpus
            .snapshot
            .files_with(Vocabulary::Base, base.as_bytes());

        let mut heirs = Vec::new();
        for source in rows
            .iter()
            .filter_map(|&row| resolver.source_among(row, rows.len()))
        {
            let semantics = resolver.semantics(&source);
            let is_heir = |class: &Decl| {
                let names_it = source
                    .identifiers(class.value)
                    .any(|word| source.string(word) == base);
                (class.kind.is_class() || class.kind == Kind::Extension)
                    && names_it
                    && semantics.outside_bases(class).iter().any(|own| own == base)
            };
            heirs.extend(
                Decl::all(&source)
                    .filter(is_heir)
                    .map(|heir| Related::new(heir, Confidence::Proved)),
            );
        }
        heirs
    }

    pub(super) fn derived_hits(&self, symbols: &[Symbol], steps: Steps) -> Vec<FileHits> {
        let is_outside = |symbol: &Symbol| {
            symbol.is_undeclared() || self.resolver.is_system_file(symbol.source().file)
        };
        if let Some(outside) = symbols.first().filter(|first| is_outside(first)) {
            let mut heirs = self.heirs_of_outside(&outside.name());
            if steps == Steps::All {
                heirs.extend(self.derived(heirs.clone(), steps));
            }
            return Groups::sorted(heirs);
        }

        let classes = symbols.iter().filter(|symbol| !symbol.kind().is_callable());
        let classes = classes.filter_map(|symbol| self.of(symbol).class_meant(symbol));
        Groups::sorted(self.derived(classes.collect(), steps))
    }

    pub(super) fn bases(&self, symbols: &[Symbol], steps: Steps) -> Vec<FileHits> {
        let bases_of = |symbol: &Symbol| {
            if let Some(method) = symbol.decl().filter(|decl| decl.kind.is_callable()) {
                return Some(self.overridden(method));
            }

            let class = self.of(symbol).class_meant(symbol)?;
            let decl = class.symbol.decl()?;
            let semantics = self.of_decl(decl);
            let mut bases = if steps == Steps::All {
                semantics.ancestors(decl)
            } else {
                semantics.bases(decl)
            };
            bases.extend(semantics.implemented(decl));
            Some(
                bases
                    .into_iter()
                    .map(|base| base.resting_on(class.confidence))
                    .collect(),
            )
        };
        Groups::in_order(symbols.iter().filter_map(bases_of).flatten())
    }

    /// A method's class, and its declaration there.
    fn in_class(&self, method: &Decl) -> Option<(Decl, Decl)> {
        let class = self.of_decl(method).class_of(method)?;
        if !method.is(Traits::OUT_OF_LINE) {
            return Some((class, method.clone()));
        }

        let declared = self.of_decl(&class).counterpart(&class, method)?;
        Some((class, declared.symbol.decl()?.clone()))
    }

    /// The method of a related class that has another's name and parameters.
    fn counterpart_in(&self, class: &Related, method: &Decl) -> Option<Related> {
        let decl = class.symbol.decl()?;
        Some(
            self.of_decl(decl)
                .counterpart(decl, method)?
                .resting_on(class.confidence),
        )
    }

    fn is_virtual(&self, method: &Symbol) -> bool {
        method
            .decl()
            .is_some_and(|decl| self.of_decl(decl).is_virtual(decl))
    }

    /// Whether a method that is defined outside its class is declared virtual inside it.
    pub(super) fn is_virtual_in_class(&self, method: &Decl) -> bool {
        let is_out_of_line = method.kind.is_callable() && method.is(Traits::OUT_OF_LINE);
        let declared = is_out_of_line.then(|| self.in_class(method)).flatten();
        declared.is_some_and(|(_, declared)| declared.is(Traits::VIRTUAL | Traits::PURE))
    }

    pub(super) fn may_override(&self, decl: &Decl) -> bool {
        decl.kind.is_callable()
            || decl.is_associated()
            || decl.kind == Kind::Member && self.of_decl(decl).has_open_members()
    }

    /// The methods of bases that a method overrides, the nearest first.
    pub fn overridden(&self, method: &Decl) -> Vec<Related> {
        let Some((class, declared)) = self
            .in_class(method)
            .filter(|(_, declared)| !declared.is(Traits::STATIC))
        else {
            return Vec::new();
        };

        let semantics = self.of_decl(&class);
        let ancestors = [semantics.ancestors(&class), semantics.implemented(&class)].concat();
        let mut found: Vec<Related> = ancestors
            .iter()
            .filter_map(|base| self.counterpart_in(base, &declared))
            .collect();

        // Above the furthest virtual one, a method of the same name is only hidden.
        let furthest = found.iter().rposition(|base| self.is_virtual(&base.symbol));
        found.truncate(furthest.map_or(0, |furthest| furthest + 1));
        found
    }

    /// The methods of derived classes that override a method, as their classes declare them.
    pub(super) fn overriding(&self, method: &Decl) -> Vec<Related> {
        let Some((class, declared)) = self.in_class(method) else {
            return Vec::new();
        };
        if !self.is_virtual(&declared.clone().into()) && self.overridden(&declared).is_empty() {
            return Vec::new();
        }

        let heirs = self.all_heirs(&class);
        heirs
            .iter()
            .filter_map(|heir| self.counterpart_in(heir, &declared))
            .collect()
    }

    fn all_heirs(&self, class: &Decl) -> Arc<[Related]> {
        let itself = || vec![Related::new(class.clone(), Confidence::Proved)];
        self.heirs
            .read(class, || self.derived(itself(), Steps::All).into())
    }

    /// The methods of a name in the classes that derive from a method's own.
    pub(super) fn namesakes_in_heirs(&self, method: &Symbol, name: &str) -> Vec<Symbol> {
        let Some(class) = method
            .decl()
            .and_then(|method| self.of_decl(method).class_of(method))
        else {
            return Vec::new();
        };

        let heirs = self.all_heirs(&class);
        let declared = heirs
            .iter()
            .filter_map(|heir| heir.symbol.decl())
            .flat_map(|heir| heir.named_inside(name));
        let methods = declared.filter(|decl| decl.kind.is_callable());
        methods
            .flat_map(|method| self.of_decl(&method).definitions(&method).symbols)
            .collect()
    }

    pub(super) fn overrides(&self, symbols: &[Symbol], take: Take) {
        let decls = || symbols.iter().filter_map(Symbol::decl);
        let methods = decls()
            .filter(|decl| decl.kind.is_callable())
            .flat_map(|method| self.overriding(method));

        take(Groups::sorted(methods.collect()), Progress::default());

        let holders = symbols
            .iter()
            .filter(|symbol| self.holds_function(symbol) || may_be_signal(symbol));
        holders.for_each(|holder| self.list_fillings(holder, take));
    }
}
