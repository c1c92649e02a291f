//! The fields of a query, and the term that each makes of its value. It never sees the text around
//! a term.

use super::{NamePattern, Past, QueryError, Term, TextPattern, fail};
use crate::checkout::globs;
use crate::lang::{Kind, LANGUAGES, Role};

/// Each field, with what it matches.
pub const FIELDS: &[(&str, &str)] = &[
    ("refs", "the name in code, never in a comment or string"),
    ("defs", "lines that define or declare the name"),
    ("full", "any text; also \"a phrase\" and /regex/"),
    (
        "message",
        "the string literals that can have printed a log line",
    ),
    ("path", "files by part of their path, or by a glob"),
    ("type", "files by language"),
    ("kind", "lines that declare a function, a class and so on"),
    ("role", "definition, declaration, call, write or use"),
    ("in", "lines inside this function or class"),
    (
        "fn",
        "fn:(…) combines its terms in each function, not each file",
    ),
    (
        "changed",
        "lines in definitions that a commit, a range or . touches",
    ),
    ("hist", "files of the commits with this in their messages"),
];

/// Whether the text, whole or half typed, asks for lines and not for symbols.
pub fn has_search_term(text: &str) -> bool {
    const OPENERS: [&str; 7] = ["fn:(", "refs:", "defs:", "full:", "message:", "\"", "/"];

    text.split_whitespace().any(|word| {
        let word = word.trim_start_matches(['(', '-', '+', '!']);
        let is_qualified_name = word.starts_with("full::") || word.starts_with("message::");
        !is_qualified_name && OPENERS.iter().any(|opener| word.starts_with(opener))
    })
}

/// Fails unless there is a field with this name.
pub fn check_name(field: &str) -> Result<(), QueryError> {
    let mut names = FIELDS.iter().map(|&(name, _)| name);
    let known = listed(names.clone());
    if names.any(|name| name == field) {
        return Ok(());
    }
    fail(format!(
        "there is no field `{field}:`; use {known}, or put the text in quotes"
    ))
}

/// The term for any field but `full:`, whose value can be a word, a phrase or a regular expression.
pub fn field_term(field: &str, value: String) -> Result<Term, QueryError> {
    match field {
        "refs" => Ok(Term::Refs(NamePattern::Written(value))),
        "defs" => Ok(Term::Defs(NamePattern::Written(value))),
        "in" => Ok(Term::In(NamePattern::Written(value))),
        "message" => Ok(Term::Message(value)),
        "changed" => Ok(Term::Changed(Past::new(value))),
        "hist" => Ok(Term::History(Past::new(value))),
        "path" => path_term(value),
        "type" => type_term(&value),
        "kind" => kind_term(&value),
        "role" => role_term(&value),
        _ => fail(format!("there is no field `{field}:`")),
    }
}

fn path_term(value: String) -> Result<Term, QueryError> {
    let has_wildcard = value.contains(['*', '?', '[']);
    let is_anchored = value.starts_with('/') || value.starts_with("./");
    if !has_wildcard && !is_anchored {
        return Ok(Term::PathPart(value));
    }

    match globs(&[value]) {
        Ok(glob) => Ok(Term::PathGlob(glob.into())),
        Err(error) => fail(format!("{error:#}")),
    }
}

fn type_term(value: &str) -> Result<Term, QueryError> {
    let name = value.to_lowercase();
    let is_known = LANGUAGES
        .iter()
        .any(|language| language.names.contains(&name.as_str()));
    if !is_known {
        let names = LANGUAGES.iter().map(|language| language.name());
        return unknown("language", value, names);
    }
    Ok(Term::Type(name))
}

fn kind_term(value: &str) -> Result<Term, QueryError> {
    match Kind::named(value) {
        Some(kind) if kind.is_listed() => Ok(Term::Kind(kind)),
        _ => {
            let kinds = Kind::ALL.iter().filter(|kind| kind.is_listed());
            unknown("kind", value, kinds.map(|kind| kind.name()))
        }
    }
}

fn role_term(value: &str) -> Result<Term, QueryError> {
    match Role::named(value) {
        Some(role) => Ok(Term::Role(role)),
        None => unknown("role", value, Role::ALL.iter().map(|role| role.name())),
    }
}

fn unknown<'a>(
    what: &str,
    value: &str,
    known: impl Iterator<Item = &'a str>,
) -> Result<Term, QueryError> {
    fail(format!(
        "there is no {what} `{value}`; use {}",
        listed(known)
    ))
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<&str> = names.collect();
    names.dedup();
    names.join(", ")
}

/// Text in quotes, in which every character stands for itself.
pub fn phrase_term(phrase: &str) -> Result<Term, QueryError> {
    regex_term(None, &regex::escape(phrase))
}

/// Text with no quotes, in which `*` and `?` stand for the letters of a word.
pub fn word_term(word: &str) -> Result<Term, QueryError> {
    let escaped = regex::escape(word);
    regex_term(None, &escaped.replace(r"\*", r"\w*").replace(r"\?", r"\w"))
}

/// In `path:/src/`, the slashes belong to the path.
pub fn takes_regex(field: &str) -> bool {
    matches!(field, "full" | "refs" | "defs" | "in")
}

pub fn regex_term(field: Option<&str>, pattern: &str) -> Result<Term, QueryError> {
    if pattern.is_empty() {
        return fail("the regular expression is empty");
    }

    let term = match field {
        Some("refs") => NamePattern::regex(pattern).map(Term::Refs),
        Some("defs") => NamePattern::regex(pattern).map(Term::Defs),
        Some("in") => NamePattern::regex(pattern).map(Term::In),
        _ => TextPattern::new(pattern).map(Term::Text),
    };

    match term {
        Ok(term) => Ok(term),
        Err(regex::Error::CompiledTooBig(_)) => fail("the regular expression is too large"),
        Err(error) => {
            // The library draws the pattern over several lines, and gives the reason on the last.
            let drawing = error.to_string();
            let last_line = drawing.lines().last().unwrap_or_default();
            let reason = last_line.trim_start_matches("error: ");
            fail(format!("bad regular expression: {reason}"))
        }
    }
}
