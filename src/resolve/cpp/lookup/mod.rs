//! Looks a name up through blocks, classes and namespaces, as the language does. It finds
//! declarations, each with whether it is compiled, and does not choose among them.

mod directives;
mod made;
mod made_overloads;
mod members;
mod mixins;
mod namespaces;
mod openings;
mod pasting;
mod paths;
mod pieces;
mod scopes;
mod unreached;

pub use directives::Directive;
pub use made::unwritten;
pub use mixins::members_from_macros;
pub use namespaces::{Declared, Order, STANDARD};
pub use openings::Opening;
pub use pasting::SHORTEST_PASTED;
pub use pieces::pieces_of;
pub use scopes::Scope;

use super::preprocessor::Point;
use super::types::{Bindings, Instance, UNBOUND};
use super::unit::{Site, Unit, point_of};
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::locals::Local;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax;
use crate::lang::words::{ascii_words, may_hold};
use crate::lang::{Kind, Span, Traits};
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Decl, Symbol, memo};

/// What the grammar allows a name to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Want {
    Any,
    Type,
    /// What `::` can follow.
    Scope,
    /// What `struct` can precede.
    Tag,
}

impl Want {
    pub fn accepts(self, kind: Kind) -> bool {
        match self {
            _ if matches!(kind, Kind::Macro | Kind::Label) => false,
            _ if kind == Kind::Import => true,
            Want::Any => true,
            Want::Type => kind.is_type() || kind == Kind::Concept,
            Want::Scope => kind.is_type() || kind == Kind::Namespace,
            Want::Tag => kind.is_class() || kind == Kind::Enum,
        }
    }
}

/// One thing that a lookup found.
#[derive(Clone)]
pub struct Candidate {
    pub symbol: Symbol,
    pub bindings: Bindings,
    /// Whether it is compiled, and hidden by nothing.
    pub presence: Truth,
}

impl Candidate {
    pub fn new(symbol: impl Into<Symbol>, presence: Truth) -> Candidate {
        Candidate {
            symbol: symbol.into(),
            bindings: UNBOUND.clone(),
            presence,
        }
    }

    pub fn with(self, bindings: &Bindings) -> Candidate {
        Candidate {
            bindings: bindings.clone(),
            ..self
        }
    }
}

/// All that a lookup found.
#[derive(Clone)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// How sure it is that one of these is meant.
    pub confidence: Confidence,
    /// Why there are several, if there are.
    pub ambiguity: Doubt,
}

impl Default for Found {
    fn default() -> Found {
        Found::of(Vec::new())
    }
}

impl Found {
    pub fn of(candidates: Vec<Candidate>) -> Found {
        Found {
            candidates,
            confidence: Confidence::Proved,
            ambiguity: Doubt::Condition,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.is_empty()
    }

    pub fn is_in_sight(&self) -> bool {
        !self.is_empty() && self.confidence.doubt() != Some(Doubt::OutOfSight)
    }

    pub fn first(&self) -> Option<&Symbol> {
        self.candidates.first().map(|candidate| &candidate.symbol)
    }

    /// Whether one of them is there.
    pub fn presence(&self) -> Truth {
        let each = self.candidates.iter().map(|candidate| candidate.presence);
        each.max().unwrap_or(Truth::Off)
    }

    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Found {
        Found {
            confidence: self.confidence.and(confidence),
            ..self
        }
    }

    /// Adds what is found beside these.
    pub fn add(&mut self, more: Found) {
        self.add_all([more]);
    }

    pub fn add_all(&mut self, all: impl IntoIterator<Item = Found>) {
        let count = self.candidates.len();
        for more in all.into_iter().filter(|more| !more.is_empty()) {
            self.confidence = self.confidence.and(more.confidence);
            self.ambiguity = self.ambiguity.max(more.ambiguity);
            self.candidates.extend(more.candidates);
        }

        if self.candidates.len() > count {
            keep_distinct(&mut self.candidates, |candidate| &candidate.symbol);
        }
    }

    /// Adds what these hide. It is meant only in a build that has none of them.
    pub fn add_hidden(&mut self, mut hidden: Found) {
        let is_uncovered = !self.presence();
        for candidate in &mut hidden.candidates {
            candidate.presence = candidate.presence.min(is_uncovered);
        }

        hidden
            .candidates
            .retain(|candidate| candidate.presence > Truth::Off);
        self.add(hidden);
    }

    /// Whether the search is over, since no build is without one of these.
    fn is_final(&self) -> bool {
        self.presence() == Truth::On
    }
}

impl Unit<'_> {
    /// Looks up a name that nothing qualifies.
    pub fn lookup(&self, name: &str, want: Want, site: Site) -> Found {
        memo::step(|| {
            let mut found = self.lookup_local(name, want, site);
            if found.is_final() {
                return found;
            }

            let unit = self.reading(site.point());
            found.add_hidden(unit.lookup_in_scopes(name, want, site));
            if found.is_empty() {
                unit.lookup_as_last_resort(name, want, site)
            } else {
                found
            }
        })
    }

    fn lookup_in_scopes(&self, name: &str, want: Want, site: Site) -> Found {
        let mut found = self.enumerators_in_use(name, want, site);
        let mut from_dependent_bases = Found::default();
        let mut passed_outside_base = false;
        let mut confidence = Confidence::Proved;

        for scope in self.scopes_at(site.point()).iter() {
            if found.is_final() {
                break;
            }

            let here = match scope {
                Scope::Template(source, parameters) => {
                    let named = parameters
                        .iter()
                        .filter(|at| at.of(&source.text) == name.as_bytes());
                    let parameter = |&at: &Span| {
                        Candidate::new(Symbol::Parameter(source.clone(), at), Truth::On)
                    };
                    Found::of(named.map(parameter).collect())
                }
                Scope::RestingOn(owner) => {
                    confidence = confidence.and(*owner);
                    continue;
                }
                Scope::Inside(holder) => self.own_members(holder, site.bindings, name, want),
                Scope::Class(class) => {
                    let body = Instance::body(class, site.bindings);
                    let members = self.unqualified_member(&body, name, want);
                    from_dependent_bases.add_hidden(members.from_dependent_bases);
                    passed_outside_base |= members.found.is_empty() && self.has_outside_part(&body);
                    members.found
                }
                Scope::Namespace(innermost) => {
                    let mut outer =
                        self.lookup_outwards(innermost, name, want, Order::Earlier, site);

                    // In a class that derives from `QWidget`, `close()` may be the base's.
                    let is_value = outer.first().is_some_and(|first| first.kind().is_linked());
                    if passed_outside_base && is_value {
                        outer.confidence = outer.confidence.doubting(Doubt::OutsideType);
                    }
                    outer
                }
            };
            // A global that is in sight is the same from whichever class.
            let is_global =
                |first: &Symbol| first.decl().is_some_and(|decl| decl.container().is_empty());
            if here.first().is_some_and(is_global) {
                found.add_hidden(here);
            } else {
                found.add_hidden(here.resting_on(confidence));
            }
        }

        // The language does not look into these, though some compilers do.
        if found.is_empty() {
            from_dependent_bases
        } else {
            found
        }
    }

    /// What a name can mean when nothing before it declares it.
    fn lookup_as_last_resort(&self, name: &str, want: Want, site: Site) -> Found {
        let innermost = self.innermost_namespace(site);
        let later = self.lookup_outwards(&innermost, name, want, Order::Any, site);
        if !later.is_empty() {
            return later;
        }
        self.unreached(
            &self.searched_namespaces(&innermost, site),
            name,
            want,
            site,
        )
    }

    /// The innermost local of a name. If an `#if` can leave it out, also those that it hides.
    fn lookup_local(&self, name: &str, want: Want, site: Site) -> Found {
        let mut found = Found::default();
        if !may_be_local(name, want, site) {
            return found;
        }

        let mut meant: Vec<Local> = Vec::new();
        site.source.find_in_locals(site.offset, |locals| {
            let visible = locals.visible_at(site.offset, name.as_bytes(), &site.source.text);
            meant.extend(visible.filter(|local| want.accepts(local.kind)).cloned());
            None::<()>
        });

        for local in &meant {
            let presence = self.preprocessor().keeps(
                Point {
                    offset: local.at.start,
                    ..site.point()
                },
                site.point(),
            );
            let symbol = Symbol::Local(site.source.clone(), local.at, local.kind);
            let candidate = Candidate::new(symbol, presence).with(site.bindings);

            if local.kind == Kind::Import {
                // `using std::swap;` and `using other::swap;` add up.
                found.add(self.imported(&candidate, local.specifiers, want));
            } else if found.is_final() {
                break;
            } else {
                found.add_hidden(Found::of(vec![candidate]));
            }
        }
        found
    }

    /// Replaces each `using a::b` by what it names.
    fn through_imports(&self, candidates: Vec<Candidate>, want: Want) -> Found {
        let (imports, own): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| candidate.symbol.kind() == Kind::Import);

        let mut found = Found::of(own);
        for import in &imports {
            let written = import
                .symbol
                .decl()
                .map_or(Span::EMPTY, |decl| decl.specifiers);
            let imported = self.imported(import, written, want);

            // What comes from outside is a rival that cannot be listed.
            if imported.is_empty()
                && !import
                    .symbol
                    .decl()
                    .is_some_and(|decl| decl.imports_constructors())
            {
                found.confidence = found.confidence.doubting(Doubt::OutsideType);
            }
            found.add(imported);
        }
        found
    }

    fn imported(&self, import: &Candidate, written: Span, want: Want) -> Found {
        let source = point_of(&import.symbol).source;
        let passage = source.passage(written);
        let tokens = passage.tokens(source);

        let start = usize::from(tokens.is(0, "typename"));
        let (mut path, _) = type_syntax::path(tokens, start, Tokens::after_angles);
        if let Some(last) = path.parts.last_mut() {
            last.name = import.symbol.name();
        }

        let site = Site::new(source, written.start).with(&import.bindings);
        let look = || {
            Some(
                self.unsieved()
                    .lookup_path(&path, want, site)
                    .unwrap_or_default(),
            )
        };
        let key = (import.symbol.id(), import.bindings.clone(), want);
        let found = if self.shows(&import.symbol.name()) {
            memo::step_once(&key, || self.lookup_path(&path, want, site).ok())
        } else {
            self.memos.imports.get(&key, look)
        };

        let mut found = found.unwrap_or_default();

        for candidate in &mut found.candidates {
            candidate.presence = candidate.presence.min(import.presence);
        }
        found
    }
}

/// Whether a function could declare the name at all. This spares reading most headers' functions.
fn may_be_local(name: &str, want: Want, site: Site) -> bool {
    let Some((_, around)) = site
        .source
        .around(site.offset)
        .find(|(_, found)| !found.kind.is_type())
    else {
        return false;
    };

    let before = Span {
        start: around.at.end,
        end: site.offset + 1,
    }
    .of(&site.source.text);
    let has = |word: &str| may_hold(before, word);
    let may_declare_type = || has("typedef") || has("using") || has("namespace") || has("]<");

    around.kind != Kind::Namespace
        && (want == Want::Any || may_declare_type())
        && (has(name) || around.parent.is_some() || around.is(Traits::BY_MACRO))
}

impl Decl {
    /// Whether it is `using Base::Base;`.
    pub(in crate::resolve::cpp) fn imports_constructors(&self) -> bool {
        let mut words = ascii_words(self.text(self.specifiers));
        self.kind == Kind::Import
            && words
                .by_ref()
                .filter(|word| *word == self.name().as_bytes())
                .count()
                > 1
    }
}
