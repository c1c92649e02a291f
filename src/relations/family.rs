//! Every line that a rename must change.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashSet;

use super::groups::Groups;
use super::uses::Reference;
use super::{Relations, Take, inherited_doubt};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::index::{Progress, Provenance};
use crate::lang::{Kind, Span};
use crate::resolve::{Decl, Related, Semantics, Subject, Symbol, SymbolId};
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// One place that has the name.
pub struct Naming {
    pub source: Arc<Source>,
    pub at: Span,
    pub hit: Hit,
    pub confidence: Confidence,
}

impl Naming {
    fn of(member: &Related) -> Naming {
        Naming {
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
        let report = &mut |progress| take(Vec::new(), progress);
        let namings = self.each_naming(symbols, |_, naming| naming, report);
        take(lines_of(namings), Progress::default());
    }

    /// What `keep` makes of each place of a family, in no order. A place can come more than once. Each
    /// has its own confidence, where a line has that of its surest.
    pub fn namings<R: Send>(
        &self,
        subject: &Subject,
        keep: impl Fn(&dyn Semantics, Naming) -> R + Sync,
    ) -> Vec<R> {
        self.note_ignored_origin(subject);
        let doubt = inherited_doubt(subject);
        let keep = |semantics: &dyn Semantics, mut naming: Naming| {
            if let Some(doubt) = doubt {
                naming.confidence = naming.confidence.doubting(doubt);
            }
            keep(semantics, naming)
        };
        self.each_naming(&self.resolver.followed(subject), keep, &mut |_| {})
    }

    fn each_naming<R: Send>(
        &self,
        symbols: &[Symbol],
        keep: impl Fn(&dyn Semantics, Naming) -> R + Sync,
        report: &mut dyn FnMut(Progress),
    ) -> Vec<R> {
        let keep_alone = |naming: Naming| keep(&*self.resolver.semantics(&naming.source), naming);
        let members = self.members_of_family(symbols);
        let mut namings: Vec<R> = members.iter().map(Naming::of).map(keep_alone).collect();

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
            let naming = |reference: &Reference| Naming {
                source: semantics.source().clone(),
                at: reference.at,
                hit: reference.hit(semantics.source()),
                confidence: confidence_in_family(semantics, reference, &ids),
            };
            references
                .iter()
                .map(|reference| keep(semantics, naming(reference)))
                .collect::<Vec<_>>()
        };
        self.each_referrer(&self.sought(&named), digest, |found, progress| {
            namings.extend(found.into_iter().flatten());
            report(progress);
        });

        self.note_unlisted(symbols, &members);
        namings.extend(self.pasted_namings(&named).into_iter().map(keep_alone));
        namings
    }

    /// The definitions and declarations that must keep one name.
    fn members_of_family(&self, symbols: &[Symbol]) -> Vec<Related> {
        let mut members: Vec<Related> = symbols
            .iter()
            .map(|symbol| Related::new(symbol.clone(), Confidence::Proved))
            .collect();
        let mut seen: HashSet<SymbolId> = symbols.iter().map(Symbol::id).collect();

        let namespace = symbols
            .first()
            .and_then(Symbol::decl)
            .filter(|first| first.kind == Kind::Namespace);
        if let Some(namespace) = namespace {
            let openings = sure(self.resolver.openings_of(namespace));
            members.extend(openings.filter(|opening| seen.insert(opening.symbol.id())));
            return members;
        }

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
    fn pasted_namings(&self, symbols: &[Symbol]) -> Vec<Naming> {
        let Some(decl) = symbols
            .iter()
            .filter_map(Symbol::decl)
            .find(|decl| !decl.is_local())
        else {
            return Vec::new();
        };

        let naming = |(source, at): (Arc<Source>, Span)| Naming {
            hit: Hit {
                reason: Some(Arc::new(Reason::PastedHere)),
                ..Hit::on_name(&source, at)
            },
            source,
            at,
            confidence: Confidence::Doubted(Doubt::Made),
        };
        let namings: Vec<Naming> = self.pasted_from(decl).into_iter().map(naming).collect();

        if let Some(how) = self.of_decl(decl).runs_unnamed(decl) {
            self.resolver.note(Gap::UnnamedUses(how));
        }
        namings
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
fn lines_of(mut namings: Vec<Naming>) -> Vec<FileHits> {
    let line = |naming: &Naming| (naming.source.file.path(), naming.hit.line);
    let mut surest: BTreeMap<(&bstr::BStr, u32), Confidence> = BTreeMap::new();
    for naming in &namings {
        let known = surest.entry(line(naming)).or_insert(naming.confidence);
        *known = naming.confidence.min(*known);
    }

    namings.sort_by_cached_key(|naming| {
        let (path, _) = line(naming);
        let confidence = surest[&line(naming)];
        (
            !confidence.is_proved(),
            confidence.is_guess(),
            Provenance::of(path, b"").distance(),
            path,
            naming.at,
        )
    });

    let mut groups = Groups::default();
    let mut last: Option<(_, Option<Arc<str>>)> = None;
    for mut naming in namings {
        // `Box::~Box` has two names, and is one line.
        let place = (naming.source.file, naming.hit.line);
        match &last {
            Some((own, name)) if *own == place => naming.hit.name = name.clone(),
            _ => last = Some((place, naming.hit.name.clone())),
        }
        groups.add(&naming.source, naming.hit, naming.confidence);
    }
    groups.0
}
