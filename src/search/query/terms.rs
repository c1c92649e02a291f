//! The terms of a query, and what each says of a file or a line. It is handed the facts, and looks
//! none up.

use bstr::{BString, ByteSlice};
use ignore::gitignore::Gitignore;

use super::{NamePattern, Past, Query, TextPattern};
use crate::checkout::is_within;
use crate::lang::{Kind, Language, Role, qualify, split_qualified};
use crate::platform;
use crate::search::Hit;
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
    /// The folder that an explorer limits its search to.
    Within(BString),
    Type(String),
    Kind(Kind),
    Role(Role),
    In(NamePattern),
    /// Its terms combine in each function, as a query's do in each file.
    Function(Box<Query>),
    /// The lines of the definitions that a change touches.
    Changed(Past),
    /// The files of the commits with a text in their messages.
    History(Past),
}

impl Term {
    pub fn finds_lines(&self) -> bool {
        matches!(
            self,
            Term::Refs(_) | Term::Defs(_) | Term::Text(_) | Term::Message(_) | Term::Function(_)
        )
    }

    pub fn filters_lines(&self) -> bool {
        matches!(
            self,
            Term::Kind(_) | Term::Role(_) | Term::In(_) | Term::Changed(_)
        )
    }

    /// The one name that the term can match, without its qualifiers: `get` for `defs:Map::get`.
    pub fn exact_name(&self) -> Option<&str> {
        let (Term::Refs(pattern) | Term::Defs(pattern)) = self else {
            return None;
        };
        let (_, name) = split_qualified(pattern.exact()?);
        Some(name)
    }

    /// Whether a file passes. `None` for a term that is not about files.
    pub fn of_file(&self, path: &[u8], language: &Language) -> Option<bool> {
        match self {
            Term::PathPart(part) => Some(contains_smart_case(path, part)),
            Term::PathGlob(glob) => {
                let is_folder = false;
                let found = glob.matched_path_or_any_parents(platform::path_of(path), is_folder);
                Some(found.is_ignore())
            }
            Term::Within(folder) => Some(is_within(path, folder)),
            Term::Type(name) => Some(language.names.contains(&name.as_str())),
            Term::History(past) => Some(past.has_file(path)),
            Term::Changed(past) => (!past.has_file(path)).then_some(false),
            _ => None,
        }
    }

    /// Whether a line passes by where it is. `None` for a term that is not about that.
    pub fn of_place(&self, path: &[u8], line: u32) -> Option<bool> {
        match self {
            Term::Changed(past) => Some(past.has_line(path, line)),
            _ => None,
        }
    }

    /// Whether a line passes. `None` for a term that is not about lines.
    pub fn of_line(&self, meaning: &Meaning) -> Option<bool> {
        let container = meaning.container.as_deref().unwrap_or_default();
        if self.of_symbol(meaning.kind, meaning.role, container)? {
            return Some(true);
        }

        // A line is in its function too, which is no part of its container.
        match (self, meaning.scope.as_deref()) {
            (Term::In(name), Some(scope)) => Some(name.matches_within(&qualify(container, scope))),
            _ => Some(false),
        }
    }

    /// Whether a hit passes, as far as it tells that itself.
    pub fn of_hit(&self, path: &[u8], language: &Language, hit: &Hit) -> Option<bool> {
        match self {
            Term::Text(text) => Some(text.regex.is_match(&hit.text)),
            Term::Refs(name) | Term::Defs(name) => Some(
                hit.name
                    .as_ref()
                    .is_some_and(|own| name.matches(own.as_bytes())),
            ),
            _ => self
                .of_file(path, language)
                .or_else(|| self.of_place(path, hit.line))
                .or_else(|| self.of_line(hit.meaning.as_deref()?)),
        }
    }

    /// Whether a symbol passes. `None` for a term that is not about lines.
    pub fn of_symbol(&self, kind: Option<Kind>, role: Role, container: &str) -> Option<bool> {
        match self {
            Term::Kind(wanted) => Some(kind == Some(*wanted)),
            Term::Role(wanted) => Some(role == *wanted),
            Term::In(name) => Some(name.matches_within(container)),
            _ => None,
        }
    }
}

/// Case matters only if the part has a capital.
pub fn contains_smart_case(text: &[u8], part: &str) -> bool {
    if part.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return text.contains_str(part);
    }
    text.windows(part.len().max(1))
        .any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}
