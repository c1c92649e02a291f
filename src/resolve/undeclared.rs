//! Names from outside the checkout. With no header for one, it is still a symbol, known by its name
//! and its class alone.

use std::sync::Arc;

use super::guesses::Position;
use super::named::among_namesakes;
use super::semantics::Resolution;
use super::symbol::Made;
use super::{Answer, Decl, Resolver, Semantics, Symbol};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::index::Vocabulary;
use crate::lang::{Kind, Role, Span, split_qualified};
use crate::source::Source;

/// How many files, and places in each, are tried for a use of a name.
const MOST_FILES: usize = 24;
const MOST_PLACES: usize = 24;

/// What a place says of the owner of a name that nothing declares.
enum Owner {
    /// A class or a namespace. It is empty for a name that stands alone.
    Named(String),
    /// It is a member of something whose type is not known.
    Unknown,
}

impl dyn Semantics + '_ {
    fn owner_at(&self, at: Span, own: &Resolution) -> Option<Owner> {
        match own {
            Resolution::Outside(Reason::OutsideMember(class)) => Some(Owner::Named(class.clone())),
            Resolution::Outside(Reason::StandardLibrary) => Some(Owner::Named("std".to_owned())),
            Resolution::Outside(Reason::GivenByCommand(_)) => Some(Owner::Named(String::new())),
            Resolution::Open(clues) if clues.position == Position::Member => Some(Owner::Unknown),
            Resolution::Open(clues) => {
                let has_candidates = !self
                    .answer_for(at, Resolution::Open(clues.clone()))
                    .symbols
                    .is_empty();
                match &clues.qualifier {
                    Some(qualifier) => Some(Owner::Named(qualifier.clone())),
                    None if has_candidates => Some(Owner::Unknown),
                    None => Some(Owner::Named(String::new())),
                }
            }
            _ => None,
        }
    }

    /// The symbol that the name at a span stands for, if nothing declares it.
    pub fn undeclared_at(&self, at: Span) -> Option<Symbol> {
        let source = self.source();
        let is_name = source.language.is_c_family()
            && source.is_code(at.start)
            && source.identifier_at(at.start) == Some(at);
        if !is_name {
            return None;
        }
        let Owner::Named(container) = self.owner_at(at, &self.resolve(at))? else {
            return None;
        };

        let name = source.string(at).into_owned();
        let is_base = !self
            .resolver()
            .files_with(Vocabulary::Base, name.as_bytes())
            .is_empty();
        let kind = match source.kind_and_role(at).1 {
            _ if is_base => Kind::Class,
            Role::Call => Kind::Prototype,
            _ => Kind::Variable,
        };

        Some(Symbol::Made(Arc::new(Made {
            source: source.clone(),
            at,
            name,
            container,
            kind,
            role: Role::Use,
            how: Reason::NotInCheckout,
            expanded: None,
        })))
    }

    /// How surely the name at a span, which resolves to `own`, is a symbol that nothing declares.
    pub(super) fn means_undeclared(
        &self,
        at: Span,
        own: &Resolution,
        wanted: &Symbol,
    ) -> Option<Confidence> {
        let qualified = wanted.qualified();
        let (container, _) = split_qualified(&qualified);

        match self.owner_at(at, own)? {
            Owner::Named(owner) if owner == container => Some(Confidence::Proved),
            // A bare `start()` may be the base's, and `sort()` one that a `using` brings.
            Owner::Named(owner) => owner
                .is_empty()
                .then_some(Confidence::Doubted(Doubt::ByName)),
            Owner::Unknown => (!container.is_empty()).then_some(Confidence::Doubted(Doubt::ByName)),
        }
    }
}

impl<'a> Resolver<'a> {
    /// The first thing that `find` makes of a place where the checkout's C or C++ has a name.
    fn at_first_use<T>(
        &'a self,
        qualified: &str,
        find: impl Fn(&dyn Semantics, Span) -> Option<T>,
    ) -> Option<T> {
        let (scope, name) = split_qualified(qualified);
        let with_scope = self.files_with(Vocabulary::Code, split_qualified(scope).1.as_bytes());

        let mut rows = self.files_with(Vocabulary::Code, name.as_bytes()).to_vec();
        rows.retain(|&row| self.indexed(row).language().is_c_family());
        rows.sort_by_cached_key(|&row| {
            (with_scope.binary_search(&row).is_err(), self.rank(row, b""))
        });

        let in_file = |source: Arc<Source>| {
            let semantics = self.semantics(&source);
            source
                .occurrences(name)
                .into_iter()
                .take(MOST_PLACES)
                .find_map(|at| find(&*semantics, at))
        };
        rows.into_iter()
            .take(MOST_FILES)
            .filter_map(|row| self.source(row))
            .find_map(in_file)
    }

    /// What a name that the checkout only uses means in this machine's headers, with its overloads.
    pub(super) fn outside_named(&'a self, qualified: &str) -> Option<Answer> {
        let found = self.at_first_use(qualified, |semantics, at| {
            let answer = semantics.resolve_outside(at, &semantics.resolve(at))?;
            let first = answer.symbols.first()?.decl()?.clone();
            (self.is_system_file(first.source.file) && is_spelled(&first.qualified(), qualified))
                .then_some((first, answer))
        });

        let (first, mut answer) = found?;
        let is_overload = |other: &Decl| {
            other.kind.is_callable()
                && other.source.is_cpp()
                && other.container() == first.container()
        };
        let overloads: Vec<Symbol> = Decl::named(&first.source, first.name())
            .filter(is_overload)
            .map(Symbol::from)
            .collect();
        if overloads.len() > 1 && first.kind.is_callable() {
            answer = among_namesakes(overloads);
        }
        Some(answer)
    }

    pub(super) fn undeclared_named(&'a self, qualified: &str) -> Option<Symbol> {
        self.at_first_use(qualified, |semantics, at| {
            semantics
                .undeclared_at(at)
                .filter(|symbol| is_spelled(&symbol.qualified(), qualified))
        })
    }
}

/// Whether a name is as it was typed, as far as both say: `vector::size` is `std::vector::size`.
fn is_spelled(own: &str, typed: &str) -> bool {
    own.rsplit("::")
        .zip(typed.trim_start_matches("::").rsplit("::"))
        .all(|(own, typed)| own == typed || own.strip_prefix("basic_") == Some(typed))
        && (own.contains("::") || !typed.trim_start_matches("::").contains("::"))
}
