//! Every line that a rename must change.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;

use super::groups::Groups;
use super::uses::Reference;
use super::{Relations, Take};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::index::Provenance;
use crate::lang::Span;
use crate::resolve::{Decl, Related, Semantics, Symbol, SymbolId};
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// One place that has the name.
struct Entry {
    source: Arc<Source>,
    at: Span,
    hit: Hit,
    confidence: Confidence,
}

impl Entry {
    fn of(member: &Related) -> Entry {
        Entry {
            source: member.symbol.source().clone(),
            at: member.symbol.at(),
            hit: member.symbol.hit(),
            confidence: member.confidence,
        }
    }
}

fn sure(decls: impl IntoIterator<Item = Decl>) -> impl Iterator<Item = Related> {
    decls
        .into_iter()
        .map(|decl| Related::new(decl, Confidence::Proved))
}

impl Relations<'_> {
    pub(super) fn family(&self, symbols: &[Symbol], take: Take) {
        let members = self.members_of_family(symbols);
        let mut entries: Vec<Entry> = members.iter().map(Entry::of).collect();

        // A constructor is used by its class's name, or by none.
        let is_named_after_class = |symbol: &Symbol| {
            symbol
                .decl()
                .is_some_and(|decl| self.class_naming(decl).is_some())
        };
        let named: Vec<Symbol> = members
            .iter()
            .map(|member| member.symbol.clone())
            .filter(|symbol| !is_named_after_class(symbol))
            .collect();
        let ids: HashSet<SymbolId> = members.iter().map(|member| member.symbol.id()).collect();

        let digest = |semantics: &dyn Semantics, references: Vec<Reference>| {
            let entry = |reference: &Reference| Entry {
                source: semantics.source().clone(),
                at: reference.at,
                hit: reference.hit(semantics.source()),
                confidence: confidence_in_family(semantics, reference, &ids),
            };
            references.iter().map(entry).collect::<Vec<_>>()
        };
        self.each_referrer(&self.sought(&named), digest, |found, progress| {
            entries.extend(found.into_iter().flatten());
            take(Vec::new(), progress);
        });

        self.note_quoted_members(symbols);
        entries.extend(self.pasted_entries(&named));
        take(lines_of(entries), Default::default());
    }

    /// `options["size"]` and `getattr(shape, "size")` would have to change too.
    fn note_quoted_members(&self, symbols: &[Symbol]) {
        let is_quoted = |member: &Decl| {
            let semantics = self.of_decl(member);
            member.parent().is_some_and(|holder| holder.kind.is_type())
                && semantics.has_open_members()
                && self.is_in_strings(member, semantics.is_confined(&member.clone().into()))
        };
        if symbols.iter().filter_map(Symbol::decl).any(is_quoted) {
            self.resolver.note(Gap::QuotedMember);
        }
    }

    /// The definitions and declarations that must keep one name.
    fn members_of_family(&self, symbols: &[Symbol]) -> Vec<Related> {
        let mut members: Vec<Related> = symbols
            .iter()
            .map(|symbol| Related::new(symbol.clone(), Confidence::Proved))
            .collect();
        let mut seen: HashSet<SymbolId> = symbols.iter().map(Symbol::id).collect();

        let mut next = 0;
        while let Some(member) = members
            .get(next)
            .cloned()
            .filter(|_| !self.resolver.cancel.is_cancelled())
        {
            let kin = member
                .symbol
                .decl()
                .map(|decl| self.next_of_kin(decl))
                .unwrap_or_default();
            let new = kin
                .into_iter()
                .filter(|other| seen.insert(other.symbol.id()));
            members.extend(new.map(|other| other.resting_on(member.confidence)));
            next += 1;
        }
        members
    }

    fn next_of_kin(&self, decl: &Decl) -> Vec<Related> {
        let semantics = self.of_decl(decl);
        let definitions = semantics.definitions(decl);

        // That a prototype has several definitions is no doubt here, since they are all renamed.
        let is_one_of_twins = definitions.symbols.len() > 1
            && definitions.confidence().doubt() == Some(Doubt::Condition);
        let confidence = if is_one_of_twins {
            Confidence::Proved
        } else {
            definitions.confidence()
        };
        let mut kin: Vec<Related> = definitions
            .symbols
            .into_iter()
            .map(|symbol| Related::new(symbol, confidence))
            .collect();

        kin.extend(sure(self.resolver.declarations_of(decl).to_vec()));
        kin.extend(sure(semantics.twins(decl)));

        if let Some(class) = self.class_naming(decl) {
            kin.extend(sure([class]));
        } else if self.may_override(decl) {
            kin.extend(self.overridden(decl));
            kin.extend(self.overriding(decl));
        } else if decl.kind.is_class() {
            kin.extend(sure(
                decl.children()
                    .filter(|child| self.class_naming(child).is_some()),
            ));
        }
        kin
    }

    /// The class that a constructor or a destructor takes its name from.
    fn class_naming(&self, function: &Decl) -> Option<Decl> {
        let is_named_after_it = function.container().ends_with(function.name());
        let is_special = function.is_constructor() && is_named_after_it
            || function.kind.is_callable() && function.name().starts_with('~');
        is_special
            .then(|| self.of_decl(function).class_of(function))
            .flatten()
    }

    /// Where the name is only a piece, a rename takes more than replacing a word.
    fn pasted_entries(&self, symbols: &[Symbol]) -> Vec<Entry> {
        let Some(decl) = symbols
            .iter()
            .filter_map(Symbol::decl)
            .find(|decl| !decl.is_local())
        else {
            return Vec::new();
        };

        let entry = |(source, at): (Arc<Source>, Span)| Entry {
            hit: Hit {
                reason: Some(Arc::new(Reason::PastedHere)),
                ..Hit::on_name(&source, at)
            },
            source,
            at,
            confidence: Confidence::Doubted(Doubt::Made),
        };
        let entries: Vec<Entry> = self.pasted_from(decl).into_iter().map(entry).collect();

        if let Some(how) = self.of_decl(decl).runs_unnamed(decl) {
            self.resolver.note(Gap::UnnamedUses(how));
        }
        entries
    }
}

/// A use that may mean any of several twins surely means the family.
fn confidence_in_family(
    semantics: &dyn Semantics,
    reference: &Reference,
    family: &HashSet<SymbolId>,
) -> Confidence {
    let is_among_twins = reference.confidence.doubt() == Some(Doubt::Condition)
        && semantics.found_at(reference.at).is_some_and(|answer| {
            answer.symbols.len() > 1
                && answer
                    .symbols
                    .iter()
                    .all(|symbol| family.contains(&symbol.id()))
        });
    if is_among_twins {
        Confidence::Proved
    } else {
        reference.confidence
    }
}

/// The certain lines first, and then by path and line. A line has all of its places marked.
fn lines_of(mut entries: Vec<Entry>) -> Vec<FileHits> {
    let line = |entry: &Entry| (entry.source.file.path(), entry.hit.line);
    let mut surest: BTreeMap<(&bstr::BStr, u32), Confidence> = BTreeMap::new();
    for entry in &entries {
        let known = surest.entry(line(entry)).or_insert(entry.confidence);
        *known = entry.confidence.min(*known);
    }

    entries.sort_by_cached_key(|entry| {
        let (path, _) = line(entry);
        let confidence = surest[&line(entry)];
        (
            !confidence.is_proved(),
            confidence.is_guess(),
            Provenance::of(path, b"").distance(),
            path,
            entry.at,
        )
    });

    let mut groups = Groups::default();
    let mut last: Option<(_, Option<Arc<str>>)> = None;
    for mut entry in entries {
        // `Box::~Box` has two names, and is one line.
        let place = (entry.source.file, entry.hit.line);
        match &last {
            Some((own, name)) if *own == place => entry.hit.name = name.clone(),
            _ => last = Some((place, entry.hit.name.clone())),
        }
        groups.add(&entry.source, entry.hit, entry.confidence);
    }
    groups.0
}
