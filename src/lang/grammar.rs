//! Languages that a tree-sitter grammar reads, guided by a query in `assets/queries/`.
//!
//! A query captures a definition as `@KIND` with its name as `@name`, and may add `@container`, `@bases` and `@type`.
//! `@within` is all that can see a local, where that is less than its function. `@outer` is a name that a function says
//! is not its own. `@comment` and `@string` mark text that holds no references, and `@code` a hole in a string that does.

use std::sync::OnceLock;

use tree_sitter::{
    Language, Query, QueryCursor, QueryCursorOptions, QueryCursorState, StreamingIterator, Tree,
};

use super::{
    Colour, Declaration, Depth, Kind, Limit, Outline, Reading, Region, Span, Traits, parser,
};

/// Definitions nested deeper than this are left out.
const DEEPEST: usize = 128;
/// Python's scanner keeps a stack of indents. From 383 of them it can overrun its buffer, and tree-sitter then aborts.
const MOST_INDENTS: usize = 350;

pub struct Grammar {
    language: fn() -> Language,
    source: &'static str,
    query: OnceLock<Query>,
    stacks_indents: bool,
}

struct Definition {
    kind: Kind,
    extent: Span,
    name: Span,
    container: Span,
    bases: Span,
    written_type: Span,
    within: Span,
    pattern: usize,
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

    fn parse(&self, text: &[u8]) -> Result<Tree, Limit> {
        match () {
            () if text.len() > parser::LARGEST_PARSE => Err(Limit::Size),
            () if self.stacks_indents && distinct_indents(text) > MOST_INDENTS => {
                Err(Limit::Nesting)
            }
            () => parser::parse(&(self.language)(), text).ok_or(Limit::ParseTime),
        }
    }

    pub fn read(&self, text: &[u8], depth: Depth) -> Reading {
        let tree = match self.parse(text) {
            Ok(tree) => tree,
            Err(limit) => {
                return Reading {
                    regions: Vec::new(),
                    outline: Outline::limited(limit),
                };
            }
        };
        let query = self.query.get_or_init(|| {
            Query::new(&(self.language)(), self.source).expect("the built-in queries are valid")
        });
        let (mut definitions, mut regions, mut holes, mut outer) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(4 * DEEPEST as u32));
        let deadline = parser::Deadline::start();
        let mut progress = |_: &QueryCursorState| deadline.check();
        let mut matches = cursor.matches_with_options(
            query,
            tree.root_node(),
            text,
            QueryCursorOptions::new().progress_callback(&mut progress),
        );
        while let Some(found) = matches.next() {
            let captures = || {
                found.captures().iter().map(|capture| {
                    (
                        query.capture_names()[capture.index as usize],
                        Span::from(capture.node.byte_range()),
                    )
                })
            };
            let part = |wanted: &str| {
                let spans = captures()
                    .filter(|&(name, _)| name == wanted)
                    .map(|(_, span)| span);
                spans
                    .reduce(|first, last| Span {
                        end: last.end,
                        ..first
                    })
                    .unwrap_or_default()
            };
            for (name, span) in captures() {
                match (name, Kind::named(name)) {
                    ("comment" | "string", _) => regions.push(Region {
                        span,
                        is_comment: name == "comment",
                    }),
                    ("code", _) => holes.push(span),
                    ("outer", _) => outer.push(span),
                    (_, Some(kind)) => definitions.push(Definition {
                        kind,
                        extent: span,
                        name: part("name"),
                        container: part("container"),
                        bases: part("bases"),
                        written_type: part("type"),
                        within: part("within"),
                        pattern: found.pattern_index,
                    }),
                    _ => {}
                }
            }
        }
        if deadline.check().is_break() {
            return Reading {
                regions: Vec::new(),
                outline: Outline::limited(Limit::ParseTime),
            };
        }
        Reading {
            regions: without_holes(regions, holes),
            outline: outline(text, definitions, &outer, depth),
        }
    }

    pub fn colours(&self, text: &[u8], span: Span) -> Vec<(Span, Colour)> {
        let mut colours = Vec::new();
        let Ok(tree) = self.parse(text) else {
            return colours;
        };
        parser::walk(&tree, |node| {
            let at = Span::from(node.byte_range());
            let (kind, first) = (node.kind(), at.of(text).first().copied().unwrap_or(0));
            let is_shown = at.end > span.start && at.start < span.end;
            let colour = match () {
                () if node.child_count() > 0 || !is_shown => None,
                () if kind.contains("type") && node.is_named() => Some(Colour::Type),
                () if first.is_ascii_digit() => Some(Colour::Number),
                () if first.is_ascii_alphabetic()
                    && !kind.contains("identifier")
                    && !kind.contains("text") =>
                {
                    Some(Colour::Keyword)
                }
                () if kind.contains("identifier") && text.get(at.end as usize) == Some(&b'(') => {
                    Some(Colour::Function)
                }
                () => None,
            };
            colours.extend(colour.map(|colour| (at, colour)));
            is_shown
        });
        colours
    }
}

/// Counts as Python's scanner does: a tab is 8, a NUL can end a line, and an indent goes on past a backslash at the end of its line.
fn distinct_indents(text: &[u8]) -> usize {
    let (mut widths, mut width, mut is_joined) = (hashbrown::HashSet::new(), Some(0), false);
    for &byte in text {
        match byte {
            b'\n' | b'\r' | b'\x0c' | 0 if !is_joined || width.is_none() => width = Some(0),
            b' ' | b'\t' => {
                width = width.map(|width: usize| width + if byte == b' ' { 1 } else { 8 })
            }
            b'\\' | b'\n' | b'\r' => {}
            _ => widths.extend(width.take()),
        }
        is_joined = byte == b'\\' || is_joined && byte == b'\r';
    }
    widths.len()
}

/// Cuts the holes out of the regions, and leaves them in order with no overlap.
fn without_holes(mut regions: Vec<Region>, mut holes: Vec<Span>) -> Vec<Region> {
    regions.sort_by_key(|region| region.span);
    holes.sort();
    let mut pieces = Vec::new();
    for region in regions {
        let mut start = region.span.start;
        let later = &holes[holes.partition_point(|hole| hole.start < region.span.start)..];
        for hole in later.iter().take_while(|hole| hole.start < region.span.end) {
            pieces.push(Region {
                span: Span {
                    start,
                    end: hole.start,
                },
                ..region
            });
            start = start.max(hole.end);
        }
        pieces.push(Region {
            span: Span {
                start,
                end: region.span.end,
            },
            ..region
        });
    }
    pieces.retain(|piece| !piece.span.is_empty());
    pieces.sort_by_key(|piece| piece.span);
    pieces.dedup_by(|next, kept| next.span.start < kept.span.end);
    pieces
}

fn outline(text: &[u8], mut definitions: Vec<Definition>, outer: &[Span], depth: Depth) -> Outline {
    // Where two patterns capture one name, the earlier pattern wins.
    definitions.sort_by_key(|found| (found.name.start, found.pattern));
    definitions.dedup_by_key(|found| found.name.start);
    definitions.sort_by_key(|found| {
        (
            found.extent.start,
            std::cmp::Reverse(found.extent.end),
            found.name.start,
        )
    });
    let mut outline = Outline::default();
    let mut open: Vec<u32> = Vec::new();
    let mut assigned = hashbrown::HashSet::new();
    for found in definitions {
        while open.last().is_some_and(|&last| {
            outline.declarations[last as usize].extent.end < found.extent.end.max(found.name.end)
        }) {
            open.pop();
        }
        if open.len() >= DEEPEST {
            outline.limit = Some(Limit::Nesting);
            continue;
        }
        let kind_of = |index: &u32| outline.declarations[*index as usize].kind;
        let is_in_function = open.last().map(kind_of) == Some(Kind::Function);
        // A member that a method assigns, like Python's `self.x`, belongs to the class.
        let parent = open
            .iter()
            .rev()
            .find(|index| found.kind != Kind::Member || kind_of(index) != Kind::Function)
            .copied();
        let kind = match found.kind {
            Kind::Variable | Kind::Constant if is_in_function => Kind::Local,
            Kind::Variable if parent.is_some_and(|parent| kind_of(&parent).is_class()) => {
                Kind::Member
            }
            kind => kind,
        };
        let is_repeat = kind == Kind::Member && !assigned.insert((parent, found.name.of(text)));
        let is_disowned = |name: &Span| {
            name.of(text) == found.name.of(text)
                && parent.is_some_and(|parent| {
                    outline.declarations[parent as usize]
                        .extent
                        .contains(name.start)
                })
        };
        if is_repeat
            || kind == Kind::Local && outer.iter().any(is_disowned)
            || matches!(kind, Kind::Local | Kind::Argument) && depth == Depth::Symbols
        {
            continue;
        }
        let index = outline.declare(text, found.name, kind, parent);
        let own_container = outline.spell(found.container.of(text));
        let container = outline.nest(
            outline.declarations[index as usize].container,
            own_container,
        );
        let traits = if kind == Kind::Prototype {
            Traits::DECLARATION
        } else {
            Traits::empty()
        };
        let added = &mut outline.declarations[index as usize];
        *added = Declaration {
            container,
            traits,
            extent: found.extent,
            body: found.extent,
            value: found.bases,
            specifiers: found.written_type,
            declarator: found.within,
            ..added.clone()
        };
        if kind.is_class()
            || kind.is_callable()
            || matches!(
                kind,
                Kind::Enum | Kind::Module | Kind::Namespace | Kind::Extension
            )
        {
            open.push(index);
        }
    }
    outline
}
