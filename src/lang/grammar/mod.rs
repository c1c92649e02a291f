//! Languages that a tree-sitter grammar reads, guided by a query in `assets/queries/`. All that is
//! known of a language's syntax is in those two, and none of it is here.

mod captures;
mod nesting;

use std::sync::OnceLock;

use captures::Captures;
use hashbrown::HashSet;
use tree_sitter::{Language, Node, Query, Tree};

use super::{Colour, Depth, Limit, Outline, Reading, Span, parser};

/// Definitions nested deeper than this are left out.
const DEEPEST: usize = 128;
/// Python's scanner keeps a stack of indents. From 383 of them it can overrun its buffer, and
/// tree-sitter then aborts.
const MOST_INDENTS: usize = 350;
/// What that scanner counts a tab as, wherever it stands.
const TAB_WIDTH: usize = 8;

pub struct Grammar {
    language: fn() -> Language,
    source: &'static str,
    /// Compiled when the first file needs it.
    query: OnceLock<Query>,
    stacks_indents: bool,
}

impl Grammar {
    pub const fn new(language: fn() -> Language, source: &'static str) -> Grammar {
        Grammar {
            language,
            source,
            query: OnceLock::new(),
            stacks_indents: false,
        }
    }

    /// Marks a grammar whose scanner is subject to [`MOST_INDENTS`].
    pub const fn stacking_indents(mut self) -> Grammar {
        self.stacks_indents = true;
        self
    }

    /// A text that cannot be parsed within the limits gives nothing but the limit that it met.
    pub fn read(&self, text: &[u8], depth: Depth) -> Reading {
        self.read_within_limits(text, depth)
            .unwrap_or_else(|limit| Reading {
                regions: Vec::new(),
                outline: Outline::limited(limit),
            })
    }

    fn read_within_limits(&self, text: &[u8], depth: Depth) -> Result<Reading, Limit> {
        let tree = self.parse(text)?;
        let mut captures = Captures::find(self.query(), &tree, text)?;
        Ok(Reading {
            regions: captures.take_regions(),
            outline: nesting::outline(text, captures.definitions, &captures.outer_names, depth),
        })
    }

    /// The coloured tokens that touch a span, apart from comments and strings.
    pub fn colours(&self, text: &[u8], span: Span) -> Vec<(Span, Colour)> {
        let Ok(tree) = self.parse(text) else {
            return Vec::new();
        };

        let mut colours = Vec::new();
        parser::walk(&tree, |node| {
            let at = Span::from(node.byte_range());
            let is_shown = at.end > span.start && at.start < span.end;
            if is_shown
                && node.child_count() == 0
                && let Some(colour) = colour_of(node, text)
            {
                colours.push((at, colour));
            }
            is_shown
        });
        colours
    }

    fn parse(&self, text: &[u8]) -> Result<Tree, Limit> {
        if text.len() > parser::LARGEST_PARSE {
            return Err(Limit::Size);
        }
        if self.stacks_indents && distinct_indents(text) > MOST_INDENTS {
            return Err(Limit::Indents);
        }
        parser::parse(&(self.language)(), text).ok_or(Limit::ParseTime)
    }

    fn query(&self) -> &Query {
        self.query.get_or_init(|| {
            Query::new(&(self.language)(), self.source).expect("the built-in queries are valid")
        })
    }
}

/// Goes by how grammars tend to name their tokens: `type_identifier` and `primitive_type` are
/// types, and a word that is neither an `identifier` nor `jsx_text` is a keyword.
fn colour_of(token: Node, text: &[u8]) -> Option<Colour> {
    let kind = token.kind();
    let at = Span::from(token.byte_range());
    let first = at.of(text).first().copied().unwrap_or(0);
    let is_identifier = kind.contains("identifier");

    // The keyword `type` is a token too, but has no name in the grammar.
    if kind.contains("type") && token.is_named() {
        Some(Colour::Type)
    } else if first.is_ascii_digit() {
        Some(Colour::Number)
    } else if first.is_ascii_alphabetic() && !is_identifier && !kind.contains("text") {
        Some(Colour::Keyword)
    } else if is_identifier && text.get(at.end as usize) == Some(&b'(') {
        Some(Colour::Function)
    } else {
        None
    }
}

/// Counts as Python's scanner does: a NUL can end a line, and an indent goes on past a backslash at
/// the end of its line.
fn distinct_indents(text: &[u8]) -> usize {
    let mut widths = HashSet::new();
    // `None` once the line's indent is over.
    let mut indent = Some(0);
    let mut is_joined = false;

    for &byte in text {
        match (byte, indent) {
            (b'\n' | b'\r' | b'\x0c' | 0, _) if !is_joined || indent.is_none() => indent = Some(0),
            (_, None) | (b'\\' | b'\n' | b'\r', _) => {}
            (b' ', Some(width)) => indent = Some(width + 1),
            (b'\t', Some(width)) => indent = Some(width + TAB_WIDTH),
            (_, Some(width)) => {
                widths.insert(width);
                indent = None;
            }
        }
        is_joined = byte == b'\\' || (is_joined && byte == b'\r');
    }
    widths.len()
}
