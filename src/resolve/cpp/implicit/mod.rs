//! Calls that are not written as a name: operators, literals, `delete`, conversions and copies.

mod conversions;
mod search;
mod signs;

pub use search::files_to_search;
pub use signs::sign_covering;

use std::sync::Arc;

use super::unit::{Site, Unit};
use super::unnamed::runs_unnamed;
use crate::evidence::Unnamed;
use crate::lang::cpp::demands::demanded_at;
use crate::lang::cpp::operations;
use crate::lang::cpp::tokens::{NUMBER, Tokens, WORD};
use crate::lang::{Kind, Span};
use crate::resolve::semantics::{Closeness, Resolution, UnnamedCall};
use crate::resolve::{Decl, Resolver};
use crate::source::Source;

/// An operand of unknown type fits any function. An operator that may be more than so many says
/// nothing of any one of them.
const MOST_RIVALS: usize = 4;

/// The parts of a declaration that hold expressions.
fn code_of(decl: &Decl) -> Span {
    match decl.kind {
        Kind::Function if !decl.body.is_empty() => Span {
            start: decl
                .declarator
                .end
                .max(decl.parameters.end)
                .min(decl.body.start),
            end: decl.extent.end,
        },
        // The `=` before the value says what it is converted to.
        Kind::Variable | Kind::Member if !decl.value.is_empty() => Span {
            start: decl.at.end,
            end: decl.value.end,
        },
        _ => Span::EMPTY,
    }
}

/// Whether an offset lies where an expression can.
fn is_in_code(source: &Arc<Source>, offset: u32) -> bool {
    match Decl::around(source, offset).next() {
        Some(decl) if decl.kind == Kind::Macro => decl.body.contains(offset),
        Some(decl) if code_of(&decl).contains(offset) => true,
        _ => source.row_at(offset).is_some(),
    }
}

/// Bytes of which a text must have one for a function to be called in it unnamed.
fn mark_of(function: &Decl) -> &str {
    match function.name().strip_prefix("operator").unwrap_or("delete") {
        _ if !matches!(
            runs_unnamed(function),
            Some(Unnamed::Operator | Unnamed::Destructor)
        ) =>
        {
            ""
        }
        "==" => "=",
        "<=>" => "",
        "()" => "(",
        "[]" => "[",
        rest => rest.trim_start_matches(['"', ' ']).trim_end_matches("[]"),
    }
}

/// One search through a part of a file.
pub struct Search<'s> {
    pub resolver: &'s Resolver<'s>,
    pub source: &'s Arc<Source>,
    /// Functions of one name. If there are any, the places that cannot call them are passed over.
    pub sought: &'s [&'s Decl],
    pub closeness: Closeness,
}

impl Search<'_> {
    pub fn calls_within(&self, within: Span) -> Vec<UnnamedCall> {
        let mark = memchr::memmem::Finder::new(self.model().map_or("", mark_of));
        let mut calls = Vec::new();

        for decl in Decl::all(self.source).take_while(|_| !self.resolver.cancel.is_cancelled()) {
            let code = code_of(&decl);
            let code = Span {
                start: code.start.max(within.start),
                end: code.end.min(within.end),
            };
            if code.start >= code.end || mark.find(decl.text(code)).is_none() {
                continue;
            }

            let passage = self.source.passage(decl.extent);
            let tokens = passage.tokens(self.source);
            for index in tokens.range_of(code) {
                calls.extend(self.by_sign(tokens, index));
                calls.extend(self.by_conversion(tokens, index));
            }
        }

        // A local class's methods were read with the function around them too.
        calls.sort_by_key(|call| call.at);
        calls.dedup_by_key(|call| (call.at, call.answer.symbols.first().map(|first| first.id())));
        calls
    }

    /// What is sought has one name, so any of it tells which signs can call it.
    fn model(&self) -> Option<&Decl> {
        self.sought.first().copied()
    }

    fn ask<T: Default>(&self, offset: u32, question: impl FnOnce(&Unit, Site) -> T) -> T {
        let unit = Unit::at(self.resolver, self.source, offset);
        let answer = self
            .resolver
            .ask(|| question(&unit, Site::new(self.source, offset)));
        answer.unwrap_or_default()
    }

    /// Whether the sign or the keyword at a token may call what is sought.
    fn is_worth_asking(&self, name: &str) -> bool {
        let Some(sought) = self.model().map(Decl::name) else {
            return true;
        };
        match sought {
            "operator==" => matches!(name, "operator==" | "operator!="),
            "operator<=>" => matches!(
                name,
                "operator<=>" | "operator<" | "operator>" | "operator<=" | "operator>="
            ),
            _ if sought.starts_with('~') => name == "operator delete",
            _ if sought.starts_with("operator\"") => name == "operator\"\"",
            _ => sought == name || sought.strip_suffix("[]") == Some(name),
        }
    }

    fn by_sign(&self, tokens: Tokens, index: usize) -> Option<UnnamedCall> {
        let (range, name) = match (tokens.tag(index), tokens.word(index)) {
            (WORD, b"new") => (index..index + 1, "operator new".to_owned()),
            (WORD, b"delete") => (index..index + 1, "operator delete".to_owned()),
            (WORD | NUMBER, _) if operations::suffixed_literal(tokens, index).is_some() => {
                (index..index + 1, "operator\"\"".to_owned())
            }
            _ => {
                let sign =
                    operations::sign_at(tokens, index).filter(|sign| sign.tokens.start == index)?;
                (sign.tokens.clone(), sign.name(tokens))
            }
        };
        if !self.is_worth_asking(&name) {
            return None;
        }

        let at = tokens.span(range);
        let frees = self
            .model()
            .is_some_and(|sought| sought.name().starts_with("operator delete"));
        let resolution = self.ask(at.start, |unit, site| {
            if frees {
                unit.resolve_allocator(tokens, index, site)
            } else {
                unit.resolve_unnamed(tokens, index, site)
            }
        });
        match resolution? {
            Resolution::Found(answer) if answer.symbols.len() <= MOST_RIVALS => {
                Some(UnnamedCall { at, answer })
            }
            _ => None,
        }
    }

    fn by_conversion(&self, tokens: Tokens, index: usize) -> Vec<UnnamedCall> {
        let wants_conversions = match self.model().and_then(runs_unnamed) {
            Some(how) => matches!(how, Unnamed::Conversion | Unnamed::Constructor),
            None => self.closeness == Closeness::EveryValue,
        };
        if !wants_conversions {
            return Vec::new();
        }

        let mut values = demanded_at(tokens, index);
        values.retain(|demanded| {
            self.closeness == Closeness::EveryValue || conversions::is_written(&demanded.demand)
        });

        let call = |demanded| {
            let at = conversions::place_of(&demanded, tokens);
            let answer = self.ask(at.start, |unit, site| {
                unit.converted_in(&demanded, tokens, site, self.sought)
            })?;
            Some(UnnamedCall { at, answer })
        };
        values.into_iter().filter_map(call).collect()
    }
}
