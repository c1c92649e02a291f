//! The small languages, such as Make, TableGen and assembly. A name resolves by the scopes of its
//! own file, and then by its spelling.

mod commands;
mod included;
mod names;

use std::sync::Arc;

use super::semantics::Resolution;
use super::{Answer, Decl, Related, Resolver, Semantics, Symbol};
use crate::evidence::{Confidence, Reason};
use crate::index::RowId;
use crate::lang::{Habits, Include, Kind, Language, Span, Traits};
use crate::source::Source;

pub struct Spelled<'r> {
    resolver: &'r Resolver<'r>,
    source: Arc<Source>,
    habits: &'static Habits,
}

/// Whether a declaration can have members and bases.
fn is_class_like(decl: &Decl) -> bool {
    decl.kind.is_class()
        || matches!(
            decl.kind,
            Kind::Enum | Kind::Multiclass | Kind::Def | Kind::Defm
        )
}

impl<'r> Spelled<'r> {
    pub fn new(resolver: &'r Resolver<'r>, source: &Arc<Source>) -> Spelled<'r> {
        Spelled {
            resolver,
            source: source.clone(),
            habits: source.language.habits(),
        }
    }

    fn definitions_at(&self, at: Span) -> Answer {
        (self as &dyn Semantics).definitions_at(at)
    }

    /// The words of a span that are in no `<…>` or `[…]`.
    fn outer_words(&self, span: Span) -> Vec<Span> {
        let text = &self.source.text;
        let mut depth = 0;
        let mut counted = span.start;

        let is_outer = |word: &Span| {
            for byte in (Span {
                start: counted,
                end: word.start,
            })
            .of(text)
            {
                depth += i32::from(b"<[".contains(byte)) - i32::from(b">]".contains(byte));
            }
            counted = word.start;
            depth <= 0
        };
        self.source.identifiers(span).filter(is_outer).collect()
    }
}

impl Semantics for Spelled<'_> {
    fn resolver(&self) -> &Resolver<'_> {
        self.resolver
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn resolve(&self, at: Span) -> Resolution {
        self.caseless_command(at)
            .unwrap_or_else(|| self.resolve_name(self.whole_name(at)))
    }

    fn places_of(&self, name: &str) -> Vec<Span> {
        let mut places = self.source.occurrences(name);
        places.extend(self.commands_like(name));
        places
    }

    fn filed_under(&self, symbol: &Symbol) -> Option<String> {
        let is_command = self.source.language.has_caseless_commands && symbol.is(Traits::SCOPE);
        is_command.then(|| symbol.name().to_ascii_lowercase())
    }

    /// A function in assembly is declared by a prototype in C.
    fn declarations(&self, definition: &Decl) -> Vec<Decl> {
        let links_with_c = self.source.language.links_with(Language::of(b"a.c", b""));
        if links_with_c {
            self.resolver.as_c(&self.source).declarations(definition)
        } else {
            Vec::new()
        }
    }

    fn types(&self, symbol: &Symbol) -> Vec<Related> {
        let written = symbol
            .decl()
            .map(|decl| self.outer_words(decl.specifiers))
            .unwrap_or_default();
        let is_type = |found: &Related| found.symbol.decl().is_some_and(|decl| decl.kind.is_type());

        let types = |word: &Span| {
            self.definitions_at(*word)
                .related()
                .filter(is_type)
                .collect::<Vec<_>>()
        };
        written
            .iter()
            .rev()
            .map(types)
            .find(|types| !types.is_empty())
            .unwrap_or_default()
    }

    fn class_meant(&self, symbol: &Symbol) -> Option<Related> {
        match symbol.decl() {
            Some(decl) if is_class_like(decl) => {
                Some(Related::new(decl.clone(), Confidence::Proved))
            }
            _ => self.types(symbol).into_iter().next(),
        }
    }

    fn members(&self, class: &Decl) -> Vec<Related> {
        let members = class.children().filter(|member| member.is_listed());
        members
            .map(|member| Related::new(member, Confidence::Proved))
            .collect()
    }

    fn member(&self, class: &Decl, name: &str) -> Option<Answer> {
        self.ancestors(class).into_iter().find_map(|base| {
            let member = base
                .symbol
                .decl()?
                .children()
                .find(|member| member.name() == name)?;
            Some(Answer::new(
                vec![member.into()],
                base.confidence,
                Reason::MemberOf(class.qualified()),
            ))
        })
    }

    fn bases(&self, class: &Decl) -> Vec<Related> {
        let can_be_base = |found: &Related| {
            found.symbol.decl().is_some_and(|decl| {
                (decl.kind.is_class() || decl.kind == Kind::Multiclass) && decl != class
            })
        };
        let base = |word: Span| self.definitions_at(word).related().find(can_be_base);
        self.outer_words(class.value)
            .into_iter()
            .filter_map(base)
            .collect()
    }

    fn ancestors(&self, class: &Decl) -> Vec<Related> {
        let mut found = vec![Related::new(class.clone(), Confidence::Proved)];
        let mut seen: hashbrown::HashSet<_> = [class.id()].into();

        let mut next = 0;
        while let Some(Related {
            symbol: Symbol::Declared(heir),
            confidence,
        }) = found.get(next).cloned()
        {
            let bases = self.resolver.semantics(&heir.source).bases(&heir);
            let new = bases
                .into_iter()
                .filter(|base| seen.insert(base.symbol.id()));
            found
                .extend(new.map(|base| Related::new(base.symbol, base.confidence.and(confidence))));
            next += 1;
        }
        found.split_off(1)
    }

    fn imports(&self, include: &Include) -> (Vec<RowId>, Confidence) {
        self.resolver.as_c(&self.source).imports(include)
    }

    fn has_call_syntax(&self) -> bool {
        !self.habits.bare_calls
    }

    fn is_needed_unnamed(&self, definition: &Decl) -> bool {
        let names = &self.resolver.conventions().entry_points.names;
        let is_entry_point = names.has(definition.name());
        let may_be_computed = self.habits.computed_variables && definition.kind == Kind::Variable;

        is_entry_point
            || definition.is(Traits::TITLE)
            || may_be_computed
            || definition.is_constructor()
            || definition.is(Traits::BY_MACRO)
    }
}
