//! What the name under the cursor is: its signature, and the comment that goes with it.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Engine;
use crate::evidence::Reason;
use crate::lang::words::{condensed, starts_line};
use crate::lang::{Kind, Span, regions};
use crate::resolve::{Decl, Resolver, Symbol};
use crate::search::{Cancel, Place};
use crate::source::Source;

/// The most bytes of a signature, and the most comments and lines of comment, that are read.
const LONGEST_SIGNATURE: u32 = 400;
const MOST_COMMENTS: usize = 40;
const MOST_COMMENT_LINES: usize = 60;
/// How many of those lines are run together into one.
const MOST_LINES_IN_BRIEF: usize = 12;
const MOST_MEANINGS: usize = 5;
/// A definition that is shorter than this is shown whole.
const SHORT_DEFINITION: usize = 80;

/// How many signs make a line a ruler, and how many of them must stand together. `///` is none.
const SHORTEST_RULER: usize = 8;
const SHORTEST_RUN: usize = 4;
const LICENCE_MARKS: [&str; 2] = ["Copyright", "SPDX-License-Identifier"];

#[derive(Clone, Debug, Default)]
pub struct Hover {
    pub signature: String,
    pub comment: String,
    pub is_certain: bool,
}

/// As [`Hover`], where there is room for more.
pub struct Description {
    /// The likeliest first. A name from outside has none.
    pub meanings: Vec<Meant>,
    /// How many more there are.
    pub unlisted: usize,
    /// The lines of the likeliest one's comment.
    pub comment: Vec<String>,
    pub is_certain: bool,
    pub reason: Option<Reason>,
}

/// One thing that a name can mean.
pub struct Meant {
    pub signature: String,
    pub language: &'static str,
    pub place: Place,
    /// The `#if` that it stands under.
    pub condition: Option<Reason>,
}

impl Engine {
    pub(super) fn hover(
        &self,
        place: &Place,
        prefer: Option<&str>,
        cancel: &Cancel,
    ) -> Option<Hover> {
        let resolver = self.resolver(prefer, cancel);
        let (source, at) = resolver.name_at(place).ok()?;
        let answer = resolver.semantics(&source).called_at(at);
        let symbol = answer.symbols.first()?;

        let mut lines = comment(&resolver, symbol);
        lines.truncate(MOST_LINES_IN_BRIEF);
        Some(Hover {
            signature: signature(&resolver, symbol),
            comment: condensed(lines.join(" ").as_bytes()),
            is_certain: answer.confidence().is_proved(),
        })
    }
}

impl Description {
    /// Of the name at a span. Prose and the language's own words have none.
    pub(super) fn of<'a>(
        resolver: &'a Resolver<'a>,
        source: &Arc<Source>,
        at: Span,
    ) -> Option<Description> {
        let answer = resolver.semantics(source).called_at(at);
        let reason = answer.explanation();

        let is_name = source.is_code(at.start)
            && source.identifier_at(at.start).is_some()
            && !source.language.is_plain()
            && reason != Some(Reason::Keyword);
        if answer.symbols.is_empty() && !is_name {
            return None;
        }

        let meant = |symbol: &Symbol| Meant {
            signature: signature(resolver, symbol),
            language: fence_name(symbol.source()),
            place: symbol.place(),
            condition: symbol.condition(),
        };
        let first = answer.symbols.first();
        Some(Description {
            meanings: answer
                .symbols
                .iter()
                .take(MOST_MEANINGS)
                .map(meant)
                .collect(),
            unlisted: answer.symbols.len().saturating_sub(MOST_MEANINGS),
            comment: first
                .map(|first| comment(resolver, first))
                .unwrap_or_default(),
            is_certain: answer.confidence().is_proved(),
            reason,
        })
    }
}

/// What editors call a file's language.
fn fence_name(source: &Source) -> &'static str {
    match source.language {
        language if !language.is_c_family() => language.name(),
        _ if source.is_cpp() => "cpp",
        _ => "c",
    }
}

fn signature(resolver: &Resolver, symbol: &Symbol) -> String {
    let source = symbol.source();
    let is_shown_whole = |decl: &Decl| {
        let is_short = decl.body == decl.extent && decl.extent.len() < SHORT_DEFINITION;
        decl.kind == Kind::Macro || decl.body.is_empty() || is_short
    };

    match symbol.decl() {
        Some(decl) if is_shown_whole(decl) => start_of(source, decl.extent),
        Some(decl) if decl.body.start > decl.at.start => start_of(
            source,
            Span {
                end: decl.body.start,
                ..decl.extent
            },
        ),
        _ => {
            let of_local = resolver.semantics(source).describe_local(symbol);
            of_local.unwrap_or_else(|| start_of(source, source.line_around(symbol.at().start)))
        }
    }
}

fn start_of(source: &Source, span: Span) -> String {
    let end = span.end.min(span.start + LONGEST_SIGNATURE);
    condensed(Span { end, ..span }.of(&source.text))
}

/// A function's comment is more often above its declaration than above its definition.
fn comment(resolver: &Resolver, symbol: &Symbol) -> Vec<String> {
    let Some(decl) = symbol.decl() else {
        return Vec::new();
    };

    let of_declarations = || resolver.declarations_of(decl).iter().find_map(own_comment);
    let found =
        own_comment(decl).or_else(|| (decl.kind == Kind::Function).then(of_declarations)?);
    found.unwrap_or_default()
}

/// The comments directly above a declaration, and after it on its line, without their markers.
fn own_comment(decl: &Decl) -> Option<Vec<String>> {
    let source = &decl.source;
    let rest_of_line = Span {
        start: decl.at.end,
        end: source.line_around(decl.at.start).end,
    };
    let after = regions::within(source.regions(), rest_of_line)
        .iter()
        .filter(|region| region.is_comment);

    let lines_of = |comment: Span| comment.of(&source.text).lines();
    let above: Vec<&[u8]> = comments_above(decl)
        .into_iter()
        .flat_map(lines_of)
        .collect();
    let lines = without_banner(&above, decl.name()).iter().copied();
    let lines = lines.chain(after.flat_map(|region| lines_of(region.span)));
    let lines = lines.filter(|line| !is_ruler(line)).map(without_markers);

    let lines: Vec<String> = lines.take(MOST_COMMENT_LINES).map(condensed).collect();
    lines.iter().any(|line| !line.is_empty()).then_some(lines)
}

fn without_markers(line: &[u8]) -> &[u8] {
    line.trim_with(|letter| "/*#!<; \t".contains(letter))
}

/// `//=======`, and `// ---- Accessors ----` too.
fn is_ruler(line: &[u8]) -> bool {
    let runs = line
        .chunk_by(|a, b| a == b)
        .filter(|run| b"-=*#/~_+".contains(&run[0]));
    let long_runs = runs
        .map(<[u8]>::len)
        .filter(|&length| length >= SHORTEST_RUN);
    long_runs.sum::<usize>() >= SHORTEST_RULER
}

/// Drops the title of a section, or a file's licence, from the lines above a declaration.
///
/// Some projects draw a box round each function's own comment, so a box stays if it names the
/// function or has a sentence.
fn without_banner<'l, 't>(lines: &'l [&'t [u8]], name: &str) -> &'l [&'t [u8]] {
    let has_words = |line: &&[u8]| !is_ruler(line) && line.iter().any(u8::is_ascii_alphabetic);
    let mut parts = lines.rsplit(|line| is_ruler(line));
    let below_rulers = parts.next().unwrap_or_default();

    let own = if below_rulers.iter().any(has_words) {
        below_rulers
    } else {
        let is_telling =
            |line: &&[u8]| line.contains_str(name) || without_markers(line).ends_with(b".");
        parts
            .next()
            .filter(|boxed| boxed.iter().any(is_telling))
            .unwrap_or_default()
    };

    let is_licence = |line: &&[u8]| LICENCE_MARKS.iter().any(|mark| line.contains_str(mark));
    if own.iter().any(is_licence) { &[] } else { own }
}

/// The comments that each start a line, with no blank line between them and a declaration.
fn comments_above(decl: &Decl) -> Vec<Span> {
    let source = &decl.source;
    let mut start = decl.extent.start;
    let mut comments = Vec::new();

    let before = regions::within(
        source.regions(),
        Span {
            start: 0,
            end: start,
        },
    );
    for region in before.iter().rev().take(MOST_COMMENTS) {
        let gap = Span {
            start: region.span.end,
            end: start,
        }
        .of(&source.text);
        let is_adjacent = gap.trim_ascii().is_empty() && gap.find_iter("\n").count() <= 1;
        if !region.is_comment
            || !is_adjacent
            || !starts_line(&source.text, region.span.start as usize)
        {
            break;
        }

        comments.insert(0, region.span);
        start = region.span.start;
    }
    comments
}
