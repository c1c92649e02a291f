//! The query language: its terms, and how they combine. Nothing here reads a file or the index.

mod fields;
mod name;
mod needs;
mod parse;
mod past;
mod terms;
mod text;

pub use fields::{FIELDS, has_search_term};
pub use name::NamePattern;
pub use parse::Bare;
pub use past::{Passing, Past};
pub use terms::{Term, contains_smart_case};
pub use text::TextPattern;

#[derive(Clone, Debug)]
pub struct Query {
    pub root: Node,
    pub terms: Vec<Term>,
    /// If a word looks like another tool's operator, how that is spelled here.
    pub advice: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// An index into the query's terms.
    Term(usize),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

/// Says whether the term with an index holds. `None` is "not known yet".
type Judge<'a> = dyn FnMut(usize) -> Option<bool> + 'a;

/// What is wrong with the text of a query, and what would be right.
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

impl Default for Query {
    /// The query that lets everything through.
    fn default() -> Query {
        Query {
            root: Node::All(Vec::new()),
            terms: Vec::new(),
            advice: None,
        }
    }
}

impl Node {
    /// Whether the node holds. `None` if that depends on a term that is not known yet.
    pub fn holds(&self, judge: &mut Judge) -> Option<bool> {
        // One part that fails settles `All`, and one that holds settles `Any`.
        let (parts, decisive) = match self {
            Node::Term(index) => return judge(*index),
            Node::Not(node) => return node.holds(judge).map(|holds| !holds),
            Node::All(parts) => (parts, false),
            Node::Any(parts) => (parts, true),
        };

        let mut verdict = Some(!decisive);
        for part in parts {
            match part.holds(judge) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    /// Whether a line that the `wanted` term matches is listed: the term must not be negated, nor
    /// in a branch that fails.
    ///
    /// `(a b) OR c` does not list the lines with `a` in a file that has no `b`.
    pub fn lists(&self, wanted: usize, judge: &mut Judge) -> bool {
        match self {
            Node::Term(index) => *index == wanted,
            Node::Not(negated) => match &**negated {
                Node::Not(negated_twice) => negated_twice.lists(wanted, judge),
                _ => false,
            },
            Node::All(parts) | Node::Any(parts) => {
                let is_listed_by_part = parts.iter().any(|part| part.lists(wanted, judge));
                is_listed_by_part && self.holds(judge) != Some(false)
            }
        }
    }
}

impl Query {
    /// Whether the text index can rule out files for it.
    pub fn has_fixed_text(&self) -> bool {
        self.terms.iter().any(|term| match term {
            Term::Text(pattern) => pattern.needs != crate::index::Needs::Nothing,
            Term::Function(inner) => inner.has_fixed_text(),
            _ => false,
        })
    }

    /// The terms whose matches can be listed, with their indices.
    pub fn listing_terms(&self) -> impl Iterator<Item = (usize, &Term)> {
        self.terms
            .iter()
            .enumerate()
            .filter(|&(index, term)| term.finds_lines() && self.root.lists(index, &mut |_| None))
    }

    /// Whether the query can hold, going by the terms that `judge` has an opinion on.
    pub fn allows(&self, judge: impl Fn(&Term) -> Option<bool>) -> bool {
        self.root.holds(&mut |index| judge(&self.terms[index])) != Some(false)
    }

    pub fn and(mut self, term: Term) -> Query {
        self.root = Node::All(vec![self.root, Node::Term(self.terms.len())]);
        self.terms.push(term);
        self
    }

    /// The same, in one folder. The root leaves it as it is.
    #[must_use]
    pub fn within(self, folder: &[u8]) -> Query {
        if folder.is_empty() {
            self
        } else {
            self.and(Term::Within(folder.into()))
        }
    }

    pub fn is_by_function(&self) -> bool {
        self.has(&|term| matches!(term, Term::Function(_)))
    }

    pub fn has_name(&self) -> bool {
        self.has(&|term| matches!(term, Term::Refs(_) | Term::Defs(_)))
    }

    /// Whether any term passes a test, those inside `fn:(…)` too.
    pub fn has(&self, is_it: &dyn Fn(&Term) -> bool) -> bool {
        let is_inside = |term: &Term| matches!(term, Term::Function(inner) if inner.has(is_it));
        self.terms.iter().any(|term| is_it(term) || is_inside(term))
    }

    /// The log line, if the query asks what printed one.
    pub fn message(&self) -> Option<&str> {
        self.terms.iter().find_map(|term| match term {
            Term::Message(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// The bare words, where they were read as fuzzy names.
    pub fn fuzzy_words(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| match term {
            Term::Fuzzy(word) => Some(word.as_str()),
            _ => None,
        })
    }
}
