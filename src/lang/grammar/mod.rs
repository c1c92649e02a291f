//! Languages that a tree-sitter grammar reads, guided by a query file in `assets/queries/`. That
//! file puts the grammar's nodes into [forms and parts](forms), which are all that the rest knows.

mod bindings;
mod forms;
mod lowering;
mod matching;
mod nesting;
mod outline;
mod query;
pub(super) mod skeleton;
mod syntax;

use std::sync::{Arc, OnceLock};

pub use bindings::{Binder, Way};
pub use forms::{Form, Part};
use hashbrown::HashSet;
use lowering::Lowering;
pub use outline::path_attribute;
use query::Rules;
use skeleton::{Abridged, Skeleton};
pub use syntax::{Holder, Node, Syntax};
use tree_sitter::{Language, Tree};

use super::{Colour, Depth, Habits, Limit, Outline, Reading, Region, Span, parser};

/// Python's scanner keeps a stack of indents. From 383 of them it can overrun its buffer, and
/// tree-sitter then aborts.
const MOST_INDENTS: usize = 350;
/// What that scanner counts a tab as, wherever it stands.
const TAB_WIDTH: usize = 8;

pub struct Grammar {
    language: fn() -> Language,
    source: &'static str,
    /// Read when the first file needs them.
    rules: OnceLock<Rules>,
    skeleton: Option<&'static Skeleton>,
    stacks_indents: bool,
}

/// How much of a text is parsed.
#[derive(Clone, Copy)]
pub enum Extent {
    Whole,
    /// Its skeleton, and all that lies in this span.
    Around(Span),
}

impl Grammar {
    pub const fn new(language: fn() -> Language, source: &'static str) -> Grammar {
        Grammar {
            language,
            source,
            rules: OnceLock::new(),
            skeleton: None,
            stacks_indents: false,
        }
    }

    /// Without one, each file is parsed whole, and its query file marks comments and strings.
    pub const fn with_skeleton(mut self, skeleton: &'static Skeleton) -> Grammar {
        self.skeleton = Some(skeleton);
        self
    }

    /// Marks a grammar whose scanner is subject to [`MOST_INDENTS`].
    pub const fn stacking_indents(mut self) -> Grammar {
        self.stacks_indents = true;
        self
    }

    pub fn quick_regions(&self, text: &[u8]) -> Option<Vec<Region>> {
        self.skeleton.map(|skeleton| (skeleton.regions)(text))
    }

    /// `regions` are the quick ones. A text that cannot be parsed within the limits gives nothing
    /// more than those, and the limit that it met.
    pub fn read(
        &'static self,
        text: &[u8],
        mut regions: Vec<Region>,
        habits: &'static Habits,
        depth: Depth,
    ) -> Reading {
        let abridged = self.abridge(text, &regions, depth, Span::EMPTY);
        let syntax = match self.lower(&abridged, habits) {
            Ok(syntax) => syntax,
            Err(limit) => {
                return Reading {
                    regions,
                    outline: Outline::limited(limit),
                    syntax: None,
                };
            }
        };

        if self.skeleton.is_none() {
            regions = outline::regions(&syntax, text);
        }
        Reading {
            regions,
            outline: outline::outline(&syntax, text),
            syntax: Some(Arc::new(syntax)),
        }
    }

    pub fn syntax(
        &'static self,
        text: &[u8],
        regions: &[Region],
        habits: &'static Habits,
        extent: Extent,
    ) -> Result<Syntax, Limit> {
        let abridged = match extent {
            Extent::Around(focus) => self.abridge(text, regions, Depth::Locals, focus),
            Extent::Whole => Abridged::whole(text),
        };
        self.lower(&abridged, habits)
    }

    fn abridge<'t>(
        &self,
        text: &'t [u8],
        regions: &[Region],
        depth: Depth,
        focus: Span,
    ) -> Abridged<'t> {
        match self.skeleton {
            Some(skeleton) => Abridged::new(skeleton, text, regions, depth, focus),
            None => Abridged::whole(text),
        }
    }

    fn lower(&'static self, abridged: &Abridged, habits: &'static Habits) -> Result<Syntax, Limit> {
        let tree = self.parse(&abridged.text)?;

        // All of a file's fragments share one allowance of time.
        let deadline = parser::Deadline::start();
        let parse = |text: &[u8]| {
            deadline
                .check()
                .is_continue()
                .then(|| self.parse(text).ok())?
        };
        let lowering = Lowering {
            rules: self.rules(),
            habits,
            abridged,
            parse_fragment: &|text, label| (self.skeleton?.fragment)(text, label, &parse),
        };
        Ok(lowering.syntax(&tree))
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

    fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| {
            Rules::read(&(self.language)(), self.source).expect("the built-in queries are valid")
        })
    }
}

/// Goes by how grammars tend to name their tokens: `type_identifier` and `primitive_type` are
/// types, and a word that is neither an `identifier` nor `jsx_text` is a keyword.
fn colour_of(token: tree_sitter::Node, text: &[u8]) -> Option<Colour> {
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
