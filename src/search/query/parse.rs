//! Reads the text of a query. What a field makes of its value is not decided here.
//!
//! ```text
//! any     = all { "OR" all }
//! all     = operand { ["AND"] operand }
//! operand = ("NOT" | "-") operand | "(" any ")" | term
//! term    = [field ":"] (word | "a phrase" | /regex/) | "fn:(" any ")"
//! ```

use super::{Node, Query, QueryError, Term, fail, fields};

const LONGEST_QUERY: usize = 4096;
const DEEPEST: usize = 32;
/// After a regular expression, a few of these letters are taken for flags that were put outside.
const REGEX_FLAGS: &str = "gimsux";
const MOST_REGEX_FLAGS: usize = 3;

/// What a word with no field means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bare {
    Text,
    Symbol,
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
            advice: None,
        };
        let root = parser.any()?;
        if !parser.rest.is_empty() {
            return fail("this `)` closes nothing; put it in quotes to search for it");
        }

        let Parser { terms, advice, .. } = parser;
        let query = Query {
            root,
            terms,
            advice,
        };
        if query.message().is_some() && !query.has_one_source_of_lines() {
            return fail("`message:` stands alone, or with `path:` and `type:`");
        }
        Ok(query)
    }

    /// Whether just one term finds lines, and it is not negated.
    fn has_one_source_of_lines(&self) -> bool {
        let finders = self.terms.iter().filter(|term| term.finds_lines());
        finders.count() == 1 && self.listing_terms().count() == 1
    }
}

struct Parser<'a> {
    rest: &'a str,
    bare: Bare,
    terms: Vec<Term>,
    /// How many operands the place is inside.
    depth: usize,
    advice: Option<&'static str>,
}

impl<'a> Parser<'a> {
    fn any(&mut self) -> Result<Node, QueryError> {
        let mut parts = vec![self.all()?];
        while self.eat("OR") {
            parts.push(self.all()?);
        }
        Ok(joined(parts, Node::Any))
    }

    fn all(&mut self) -> Result<Node, QueryError> {
        let mut parts = vec![self.operand()?];
        while self.eat("AND") || !self.is_at_end_of_all() {
            parts.push(self.operand()?);
        }
        Ok(joined(parts, Node::All))
    }

    fn operand(&mut self) -> Result<Node, QueryError> {
        if self.is_at_end_of_all() || self.eat("AND") {
            let is_empty = self.terms.is_empty() && self.rest.is_empty() && self.depth == 0;
            if is_empty {
                return fail("the query is empty");
            }
            return fail("a term is missing beside `AND`, `OR`, `NOT` or a parenthesis");
        }
        if self.depth >= DEEPEST {
            return fail(format!(
                "the query is nested too deeply: the limit is {DEEPEST}"
            ));
        }

        self.depth += 1;
        let node = if self.eat_negation() {
            Node::Not(self.operand()?.into())
        } else if self.eat("(") {
            self.rest_of_group()?
        } else {
            let term = self.term()?;
            self.terms.push(term);
            Node::Term(self.terms.len() - 1)
        };
        self.depth -= 1;
        Ok(node)
    }

    fn rest_of_group(&mut self) -> Result<Node, QueryError> {
        let node = self.any()?;
        if !self.eat(")") {
            return fail("a `(` is not closed");
        }
        Ok(node)
    }

    fn term(&mut self) -> Result<Term, QueryError> {
        let field = self.field();
        if field == Some("fn") {
            return self.function();
        }
        if field.is_none_or(fields::takes_regex) && self.rest.starts_with('/') {
            return self.regex(field);
        }

        let is_quoted = self.rest.starts_with('"');
        let value = if is_quoted {
            self.delimited('"', "a phrase")?
        } else {
            self.word().to_owned()
        };
        if let Some(field) = field {
            fields::check_name(field)?;
        } else if !is_quoted {
            self.advice = self.advice.or(our_spelling(&value));
        }

        match field {
            None if value.is_empty() => fail("the phrase is empty"),
            Some(field) if value.is_empty() => fail(format!("`{field}:` needs a value")),
            None | Some("full") if is_quoted => fields::phrase_term(&value),
            None if self.bare == Bare::Symbol => Ok(Term::Fuzzy(value)),
            None | Some("full") => fields::word_term(&value),
            Some(field) => fields::field_term(field, value),
        }
    }

    /// What follows `fn:`. Its terms are a query of their own.
    fn function(&mut self) -> Result<Term, QueryError> {
        let Some(rest) = self.rest.strip_prefix('(') else {
            return fail(
                "`fn:` takes terms in parentheses, as in `fn:(refs:a -refs:b)`; for one function's lines, use `in:`",
            );
        };

        let mut inner = Parser {
            rest,
            bare: Bare::Text,
            terms: Vec::new(),
            depth: self.depth,
            advice: None,
        };
        let root = inner.rest_of_group()?;
        self.rest = inner.rest;
        self.advice = self.advice.or(inner.advice);

        let query = Query {
            root,
            terms: inner.terms,
            advice: None,
        };
        if query.message().is_some() {
            return fail("`message:` stands alone, or with `path:` and `type:`");
        }
        Ok(Term::Function(Box::new(query)))
    }

    /// Moves past `name:`, if that is next. There is none in `std::sort` or `file://a`.
    fn field(&mut self) -> Option<&'a str> {
        let (name, value) = self.rest.split_once(':')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
        if !is_name || value.starts_with(':') || value.starts_with("//") {
            return None;
        }
        self.rest = value;
        Some(name)
    }

    fn regex(&mut self, field: Option<&str>) -> Result<Term, QueryError> {
        let pattern = self.delimited('/', "a regular expression")?;

        let after = self.rest.split([' ', '\t', ')']).next().unwrap_or_default();
        let has_flags = (1..=MOST_REGEX_FLAGS).contains(&after.len())
            && after.chars().all(|flag| REGEX_FLAGS.contains(flag));
        if has_flags {
            return fail(
                "flags go inside a regular expression, as in `/(?i)Name/`; \
                 case matters only with a capital",
            );
        }
        fields::regex_term(field, &pattern)
    }

    /// Up to a blank, or to a `)` that the word did not open, so that `operator()` is one word.
    fn word(&mut self) -> &'a str {
        let mut depth = 0;
        let end = self.rest.find(|letter: char| {
            match letter {
                '(' => depth += 1,
                ')' => depth -= 1,
                _ => {}
            }
            letter.is_whitespace() || depth < 0
        });

        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    /// Reads from the `mark` that is next up to another that no backslash precedes.
    fn delimited(&mut self, mark: char, what: &str) -> Result<String, QueryError> {
        let mut value = String::new();
        let mut letters = self.rest[mark.len_utf8()..].chars();
        while let Some(letter) = letters.next() {
            if letter == mark {
                self.rest = letters.as_str();
                return Ok(value);
            }

            let is_escape = letter == '\\' && letters.as_str().starts_with([mark, '\\']);
            match if is_escape { letters.next() } else { None } {
                // A regular expression reads `\\` for itself, so it gets both.
                Some('\\') if mark == '/' => value.push_str(r"\\"),
                Some(escaped) => value.push(escaped),
                None => value.push(letter),
            }
        }
        fail(format!("{what} needs a closing {mark}"))
    }

    /// Moves past any blanks, and past `sign` if it is next. `ORDER` does not start with `OR`.
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(after) = self.rest.strip_prefix(sign) else {
            return false;
        };

        let is_word = sign.starts_with(char::is_alphabetic);
        let ends_word = after.is_empty() || after.starts_with([' ', '\t', '(']);
        if is_word && !ends_word {
            return false;
        }
        self.rest = after;
        true
    }

    /// `->next` is text to search for, and no negation of `>next`.
    fn eat_negation(&mut self) -> bool {
        self.eat("NOT") || (!self.rest.starts_with("->") && self.eat("-"))
    }

    /// Moves past any blanks, and says whether a run of operands ends there.
    fn is_at_end_of_all(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty()
            || self.rest.starts_with(')')
            || self.rest == "OR"
            || self.rest.starts_with("OR ")
            || self.rest.starts_with("OR(")
    }
}

/// One part needs no node around it.
fn joined(mut parts: Vec<Node>, join: fn(Vec<Node>) -> Node) -> Node {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}

/// OpenGrok's and Lucene's operators are text here, since code is full of them.
fn our_spelling(word: &str) -> Option<&'static str> {
    let is_before_term = |sign: char| {
        let rest = word.strip_prefix(sign).unwrap_or_default();
        rest.starts_with(|first: char| first.is_alphabetic() || "_\"(".contains(first))
    };

    match word {
        "&&" => Some("`&&` is searched for as text; for both terms, write `a b` or `a AND b`"),
        "||" => Some("`||` is searched for as text; for either term, write `a OR b`"),
        _ if is_before_term('+') => Some(
            "`+` is searched for as text; leave it out, as terms side by side are all required (AND)",
        ),
        _ if is_before_term('!') => {
            Some("`!` is searched for as text; to leave a term out, write `-term` or `NOT term`")
        }
        _ => None,
    }
}
