//! The query language: its terms, and how they combine.

mod parse;
mod terms;
mod text;

pub use parse::{Bare, FIELDS, has_search_term};
pub use terms::{NamePattern, Term, contains_smart_case};
pub use text::TextPattern;

#[derive(Clone, Debug)]
pub struct Query {
    pub root: Node,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// An index into the query's terms.
    Term(usize),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

impl Default for Query {
    /// The query that lets everything through.
    fn default() -> Query {
        Query {
            root: Node::All(Vec::new()),
            terms: Vec::new(),
        }
    }
}

impl Node {
    /// Whether the node holds, given whether each term does. `None` is "not known yet".
    pub fn holds(&self, term: &mut dyn FnMut(usize) -> Option<bool>) -> Option<bool> {
        let (nodes, decisive) = match self {
            Node::Term(index) => return term(*index),
            Node::Not(node) => return node.holds(term).map(|holds| !holds),
            Node::All(nodes) => (nodes, false),
            Node::Any(nodes) => (nodes, true),
        };
        let mut verdict = Some(!decisive);
        for node in nodes {
            match node.holds(term) {
                Some(holds) if holds == decisive => return Some(decisive),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    /// Whether a line that `wanted` matches is listed: the term must not be negated, nor in a branch that fails.
    pub fn lists(&self, wanted: usize, term: &mut dyn FnMut(usize) -> Option<bool>) -> bool {
        match self {
            Node::Term(index) => *index == wanted,
            Node::Not(node) => matches!(&**node, Node::Not(twice) if twice.lists(wanted, term)),
            Node::All(nodes) | Node::Any(nodes) => {
                nodes.iter().any(|node| node.lists(wanted, term)) && self.holds(term) != Some(false)
            }
        }
    }
}

impl Query {
    /// The terms whose matches can be listed.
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

    /// The log line, if the query asks what printed one.
    pub fn message(&self) -> Option<&str> {
        self.terms.iter().find_map(|term| {
            if let Term::Message(text) = term {
                Some(text.as_str())
            } else {
                None
            }
        })
    }

    /// The bare words, where they were read as fuzzy names.
    pub fn fuzzy_words(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter_map(|term| {
            if let Term::Fuzzy(word) = term {
                Some(word.as_str())
            } else {
                None
            }
        })
    }
}
