//! Reads a query. An error says what is wrong, and what would be right.

use super::{NamePattern, Node, Query, Term, TextPattern};
use crate::checkout::globs;
use crate::lang::{Kind, LANGUAGES, Role};

pub const LONGEST_QUERY: usize = 4096;
const DEEPEST: usize = 32;

/// Each field, with what it matches. [`field_term`] gives them their meaning.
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
    ("kind", "lines that declare a function, class, member…"),
    ("role", "definition, declaration, call, write or use"),
    ("in", "lines inside this function or class"),
];

/// What a word with no field means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bare {
    Text,
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QueryError(pub String);

impl std::fmt::Display for QueryError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for QueryError {}

fn fail<T>(message: impl Into<String>) -> Result<T, QueryError> {
    Err(QueryError(message.into()))
}

/// Whether the text, whole or half typed, asks for lines and not for symbols.
pub fn has_search_term(text: &str) -> bool {
    let opens_search = |word: &str| {
        ["refs:", "defs:", "full:", "message:", "\"", "/"]
            .iter()
            .any(|opener| {
                word.starts_with(opener)
                    && !word.starts_with("full::")
                    && !word.starts_with("message::")
            })
    };
    text.split_whitespace()
        .any(|word| opens_search(word.trim_start_matches(['(', '-'])))
}

impl Query {
    pub fn parse(text: &str, bare: Bare) -> Result<Query, QueryError> {
        if text.len() > LONGEST_QUERY {
            return fail(format!(
                "the query is too long: the limit is {LONGEST_QUERY} bytes"
            ));
        }
        let mut parser = Parser {
            rest: text,
            bare,
            terms: Vec::new(),
            depth: 0,
        };
        let root = parser.any()?;
        if !parser.rest.is_empty() {
            return fail("this `)` closes nothing; put it in quotes to search for it");
        }
        let query = Query {
            root,
            terms: parser.terms,
        };
        let finders = query.terms.iter().filter(|term| term.finds_lines()).count();
        if query.message().is_some() && (finders > 1 || query.listing_terms().count() != 1) {
            return fail("`message:` stands alone, or with `path:` and `type:`");
        }
        Ok(query)
    }
}

struct Parser<'a> {
    rest: &'a str,
    bare: Bare,
    terms: Vec<Term>,
    depth: usize,
}

impl Parser<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        let is_word = sign.starts_with(char::is_alphabetic);
        let rest = self
            .rest
            .strip_prefix(sign)
            .filter(|rest| !is_word || rest.is_empty() || rest.starts_with([' ', '\t', '(']));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn is_at_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
            || self.rest.starts_with(')')
            || self.rest == "OR"
            || self.rest.starts_with("OR ")
            || self.rest.starts_with("OR(")
    }

    fn any(&mut self) -> Result<Node, QueryError> {
        let mut nodes = vec![self.all()?];
        while self.eat("OR") {
            nodes.push(self.all()?);
        }
        Ok(if nodes.len() == 1 {
            nodes.remove(0)
        } else {
            Node::Any(nodes)
        })
    }

    fn all(&mut self) -> Result<Node, QueryError> {
        let mut nodes = vec![self.operand()?];
        while self.eat("AND") || !self.is_at_end() {
            nodes.push(self.operand()?);
        }
        Ok(if nodes.len() == 1 {
            nodes.remove(0)
        } else {
            Node::All(nodes)
        })
    }

    fn operand(&mut self) -> Result<Node, QueryError> {
        if self.is_at_end() || self.eat("AND") {
            return fail(
                if self.terms.is_empty() && self.rest.is_empty() && self.depth == 0 {
                    "the query is empty"
                } else {
                    "a term is missing beside `AND`, `OR`, `NOT` or a parenthesis"
                },
            );
        }
        if self.depth >= DEEPEST {
            return fail(format!(
                "the query is nested too deeply: the limit is {DEEPEST}"
            ));
        }
        self.depth += 1;
        let node = if self.eat("NOT") || !self.rest.starts_with("->") && self.eat("-") {
            Node::Not(self.operand()?.into())
        } else if self.eat("(") {
            let node = self.any()?;
            if !self.eat(")") {
                return fail("a `(` is not closed");
            }
            node
        } else {
            let term = self.term()?;
            self.terms.push(term);
            Node::Term(self.terms.len() - 1)
        };
        self.depth -= 1;
        Ok(node)
    }

    fn term(&mut self) -> Result<Term, QueryError> {
        let is_field = |(name, value): &(&str, &str)| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_lowercase())
                && !value.starts_with(':')
                && !value.starts_with("//")
        };
        let field = self
            .rest
            .split_once(':')
            .filter(is_field)
            .map(|(name, value)| {
                self.rest = value;
                name
            });
        if matches!(field, None | Some("full")) && self.rest.starts_with('/') {
            let pattern = self.delimited('/', "a regular expression")?;
            let flags = self.rest.split([' ', '\t', ')']).next().unwrap_or_default();
            if !flags.is_empty()
                && flags.len() <= 3
                && flags.chars().all(|flag| "gimsux".contains(flag))
            {
                return fail(
                    "flags go inside a regular expression, as in `/(?i)Name/`; case matters only with a capital",
                );
            }
            return text_term(&pattern, true);
        }
        let is_quoted = self.rest.starts_with('"');
        let value = if is_quoted {
            self.delimited('"', "a phrase")?
        } else {
            self.word()
        };
        match field {
            Some(field) if !FIELDS.iter().any(|&(known, _)| known == field) => fail(format!(
                "there is no field `{field}:`; use {}, or put the text in quotes",
                listed(FIELDS.iter().map(|&(name, _)| name))
            )),
            _ if value.is_empty() => {
                fail(field.map_or("the phrase is empty".to_owned(), |field| {
                    format!("`{field}:` needs a value")
                }))
            }
            None if !is_quoted && self.bare == Bare::Symbol => Ok(Term::Fuzzy(value)),
            None | Some("full") if is_quoted => text_term(&regex::escape(&value), false),
            None | Some("full") => text_term(
                &regex::escape(&value)
                    .replace(r"\*", r"\w*")
                    .replace(r"\?", r"\w"),
                false,
            ),
            Some(field) => field_term(field, value),
        }
    }

    /// Up to a blank, or to a `)` that the word did not open, so that `operator()` is one word.
    fn word(&mut self) -> String {
        let mut depth = 0;
        let mut ends = |letter: char| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter.is_whitespace() || depth < 0
        };
        let (word, rest) = self
            .rest
            .split_at(self.rest.find(&mut ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        word.to_owned()
    }

    /// Reads up to the next `mark` that no backslash precedes.
    fn delimited(&mut self, mark: char, what: &str) -> Result<String, QueryError> {
        let (mut value, mut letters) = (String::new(), self.rest[1..].chars());
        while let Some(letter) = letters.next() {
            match (letter, letters.clone().next()) {
                _ if letter == mark => {
                    self.rest = letters.as_str();
                    return Ok(value);
                }
                ('\\', Some(next)) if next == mark || next == '\\' => {
                    value.extend((next == '\\' && mark == '/').then_some('\\'));
                    value.extend(letters.next());
                }
                _ => value.push(letter),
            }
        }
        fail(format!("{what} needs a closing {mark}"))
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<&str> = names.collect();
    names.dedup();
    names.join(", ")
}

fn field_term(field: &str, value: String) -> Result<Term, QueryError> {
    let unknown = |what: &str, names: String| {
        QueryError(format!("there is no {what} `{value}`; use {names}"))
    };
    Ok(match field {
        "refs" => Term::Refs(NamePattern(value)),
        "defs" => Term::Defs(NamePattern(value)),
        "in" => Term::In(NamePattern(value)),
        "message" => Term::Message(value),
        "path"
            if value.contains(['*', '?', '['])
                || value.starts_with('/')
                || value.starts_with("./") =>
        {
            Term::PathGlob(
                globs(&[value])
                    .map_err(|error| QueryError(format!("{error:#}")))?
                    .into(),
            )
        }
        "path" => Term::PathPart(value),
        "type"
            if LANGUAGES
                .iter()
                .any(|language| language.names.contains(&&*value.to_lowercase())) =>
        {
            Term::Type(value.to_lowercase())
        }
        "type" => {
            return Err(unknown(
                "language",
                listed(LANGUAGES.iter().map(|language| language.name())),
            ));
        }
        "kind" => {
            let kinds = Kind::ALL
                .iter()
                .filter(|kind| kind.is_listed())
                .map(|kind| kind.name());
            Term::Kind(
                Kind::named(&value)
                    .filter(|kind| kind.is_listed())
                    .ok_or_else(|| unknown("kind", listed(kinds)))?,
            )
        }
        _ => Term::Role(
            Role::named(&value)
                .ok_or_else(|| unknown("role", listed(Role::ALL.iter().map(|role| role.name()))))?,
        ),
    })
}

/// Case matters only if the pattern has a capital that is not part of an escape.
fn text_term(pattern: &str, is_users_own: bool) -> Result<Term, QueryError> {
    let mut is_escaped = false;
    let has_capital = pattern.chars().any(|letter| {
        let counts = letter.is_uppercase() && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        counts
    });
    if pattern.is_empty() && is_users_own {
        return fail("the regular expression is empty");
    }
    TextPattern::new(pattern, !has_capital)
        .map(Term::Text)
        .map_err(|error| match error {
            regex::Error::CompiledTooBig(_) => {
                QueryError("the regular expression is too large".to_owned())
            }
            other => QueryError(format!(
                "bad regular expression: {}",
                other
                    .to_string()
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
            )),
        })
}
