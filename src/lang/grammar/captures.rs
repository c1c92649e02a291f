//! Runs a language's query over a tree, and sorts what it captures by name. It does not work out
//! what lies inside what.
//!
//! | capture | what it marks |
//! | --- | --- |
//! | `@function`, or any other kind | a whole definition |
//! | `@name` | its name |
//! | `@container`, `@bases`, `@type` | what it is written to belong to, derive from and be |
//! | `@within` | all that can see a local, where that is less than its function |
//! | `@outer` | a name that a function says is not its own |
//! | `@comment`, `@string` | text that holds no references |
//! | `@code` | a hole in a string that does |

use tree_sitter::{
    Query, QueryCursor, QueryCursorOptions, QueryCursorState, QueryMatch, StreamingIterator, Tree,
};

use super::DEEPEST;
use crate::lang::parser::Deadline;
use crate::lang::{Kind, Limit, Region, Span};

/// About how many levels of a tree lie between a definition and one inside it.
const LEVELS_PER_DEFINITION: usize = 4;

/// A definition as a query captures it. A part that was not captured is empty.
pub struct Definition {
    pub kind: Kind,
    pub extent: Span,
    pub name: Span,
    pub container: Span,
    pub bases: Span,
    pub written_type: Span,
    pub within: Span,
    /// The index in the query of the pattern that matched.
    pub pattern: usize,
}

#[derive(Default)]
pub struct Captures {
    pub definitions: Vec<Definition>,
    pub outer_names: Vec<Span>,
    regions: Vec<Region>,
    holes: Vec<Span>,
}

impl Captures {
    pub fn find(query: &Query, tree: &Tree, text: &[u8]) -> Result<Captures, Limit> {
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some((LEVELS_PER_DEFINITION * DEEPEST) as u32));

        let deadline = Deadline::start();
        let mut progress = |_: &QueryCursorState| deadline.check();
        let options = QueryCursorOptions::new().progress_callback(&mut progress);

        let mut captures = Captures::default();
        let mut matches = cursor.matches_with_options(query, tree.root_node(), text, options);
        while let Some(found) = matches.next() {
            captures.add(query, found);
        }

        // A cursor that runs out of time just stops, as if there were no more matches.
        if deadline.check().is_break() {
            return Err(Limit::ParseTime);
        }
        Ok(captures)
    }

    fn add(&mut self, query: &Query, found: &QueryMatch) {
        for (name, span) in named_spans(query, found) {
            match name {
                "comment" | "string" => self.regions.push(Region {
                    span,
                    is_comment: name == "comment",
                }),
                "code" => self.holes.push(span),
                "outer" => self.outer_names.push(span),
                _ => {
                    if let Some(kind) = Kind::named(name) {
                        self.definitions.push(definition(query, found, kind, span));
                    }
                }
            }
        }
    }

    /// The comments and strings with their holes cut out, in order and with no overlap.
    pub fn take_regions(&mut self) -> Vec<Region> {
        self.regions.sort_by_key(|region| region.span);
        self.holes.sort();

        let mut pieces = Vec::new();
        for region in self.regions.drain(..) {
            cut_holes(region, &self.holes, &mut pieces);
        }

        // A string can stand in the hole of another, and a region can lie inside another.
        pieces.sort_by_key(|piece| piece.span);
        pieces.dedup_by(|next, kept| next.span.start < kept.span.end);
        pieces
    }
}

/// The captures of one match.
fn named_spans<'a>(
    query: &'a Query,
    found: &'a QueryMatch,
) -> impl Iterator<Item = (&'a str, Span)> {
    found.captures().iter().map(|capture| {
        let name = query.capture_names()[capture.index as usize];
        (name, Span::from(capture.node.byte_range()))
    })
}

fn definition(query: &Query, found: &QueryMatch, kind: Kind, extent: Span) -> Definition {
    // A part that is captured several times, as bases are, runs from the first to the last.
    let part = |wanted: &str| {
        named_spans(query, found)
            .filter_map(|(name, span)| (name == wanted).then_some(span))
            .reduce(|first, last| Span {
                start: first.start,
                end: last.end,
            })
            .unwrap_or_default()
    };
    Definition {
        kind,
        extent,
        name: part("name"),
        container: part("container"),
        bases: part("bases"),
        written_type: part("type"),
        within: part("within"),
        pattern: found.pattern_index,
    }
}

/// Adds the pieces of a region that lie between its holes. `holes` are the file's, in order.
fn cut_holes(region: Region, holes: &[Span], pieces: &mut Vec<Region>) {
    let mut add_piece = |start: u32, end: u32| {
        if start < end {
            let span = Span { start, end };
            pieces.push(Region { span, ..region });
        }
    };

    let Span { mut start, end } = region.span;
    let later = &holes[holes.partition_point(|hole| hole.start < start)..];
    for hole in later.iter().take_while(|hole| hole.start < end) {
        add_piece(start, hole.start);
        start = start.max(hole.end);
    }
    add_piece(start, end);
}
