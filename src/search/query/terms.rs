//! The terms of a query, and what each says of a file or a line.

use bstr::ByteSlice;
use ignore::gitignore::Gitignore;

use super::TextPattern;
use crate::lang::words::wildcard_match;
use crate::lang::{Kind, Language, Role};
use crate::platform;
use crate::source::Meaning;

#[derive(Clone, Debug)]
pub enum Term {
    Refs(NamePattern),
    Defs(NamePattern),
    Text(TextPattern),
    Message(String),
    /// A bare word that names a symbol loosely.
    Fuzzy(String),
    PathPart(String),
    PathGlob(Box<Gitignore>),
    Type(String),
    Kind(Kind),
    Role(Role),
    In(NamePattern),
}

/// A name, which may hold `*` and `?`.
#[derive(Clone, Debug)]
pub struct NamePattern(pub String);

impl NamePattern {
    /// The name, if it has no wildcards.
    pub fn exact(&self) -> Option<&str> {
        let is_operator = self
            .0
            .strip_prefix("operator")
            .is_some_and(|sign| matches!(sign, "*=" | "->*"));
        (is_operator || !self.0.contains(['*', '?'])).then_some(&self.0)
    }

    /// The longest run of it that has no wildcard.
    pub fn fixed_part(&self) -> &str {
        self.exact()
            .or_else(|| self.0.split(['*', '?']).max_by_key(|part| part.len()))
            .unwrap_or_default()
    }

    pub fn matches(&self, name: &[u8]) -> bool {
        wildcard_match(self.0.as_bytes(), name)
    }

    /// Whether it matches a run of the parts of `a::b::c`.
    fn matches_within(&self, qualified: &str) -> bool {
        let seams = || qualified.match_indices("::").map(|(at, _)| at);
        let ends_after = |start: usize| {
            seams()
                .chain([qualified.len()])
                .filter(move |&end| end > start)
        };
        [0].into_iter()
            .chain(seams().map(|at| at + 2))
            .any(|start| {
                ends_after(start).any(|end| self.matches(&qualified.as_bytes()[start..end]))
            })
    }
}

impl Term {
    pub fn finds_lines(&self) -> bool {
        matches!(
            self,
            Term::Refs(_) | Term::Defs(_) | Term::Text(_) | Term::Message(_)
        )
    }

    pub fn filters_lines(&self) -> bool {
        matches!(self, Term::Kind(_) | Term::Role(_) | Term::In(_))
    }

    /// `None` for a term that is not about files.
    pub fn of_file(&self, path: &[u8], language: &Language) -> Option<bool> {
        Some(match self {
            Term::PathPart(part) => contains_smart_case(path, part),
            Term::PathGlob(glob) => glob
                .matched_path_or_any_parents(platform::path_of(path), false)
                .is_ignore(),
            Term::Type(name) => language.names.contains(&name.as_str()),
            _ => return None,
        })
    }

    /// `None` for a term that is not about lines.
    pub fn of_line(&self, meaning: &Meaning) -> Option<bool> {
        let (scope, container) = (meaning.scope.as_deref(), meaning.container.as_deref());
        self.of_symbol(meaning.kind, meaning.role, container.unwrap_or_default()).map(|holds| {
            holds || matches!(self, Term::In(name) if scope.is_some_and(|scope| name.matches_within(&crate::lang::qualify(container.unwrap_or_default(), scope))))
        })
    }

    pub fn of_symbol(&self, kind: Option<Kind>, role: Role, container: &str) -> Option<bool> {
        Some(match self {
            Term::Kind(wanted) => kind == Some(*wanted),
            Term::Role(wanted) => role == *wanted,
            Term::In(name) => name.matches_within(container),
            _ => return None,
        })
    }
}

/// Case matters only if the part has a capital.
pub fn contains_smart_case(text: &[u8], part: &str) -> bool {
    if part.bytes().any(|byte| byte.is_ascii_uppercase()) {
        text.contains_str(part)
    } else {
        text.windows(part.len().max(1))
            .any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
    }
}
