//! How the lines of a document look: their colours, what they define, and what is not committed.

use std::ops::Range;
use std::sync::Arc;

use super::document::moved;
use super::{Document, Engine};
use crate::checkout::is_outside;
use crate::files::FileId;
use crate::lang::diff::{Diff, Side};
use crate::lang::{Colour, Role, Span, regions};
use crate::relations::Relations;
use crate::resolve::{Closeness, Decl, Semantics};
use crate::search::Cancel;
use crate::source::Source;

/// The most text that is coloured at once.
const LARGEST_WINDOW: u32 = 128 << 10;

/// The most definitions that are checked for references at once.
const MOST_CHECKED: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Emphasis {
    Definition,
    Unreferenced,
}

/// How a run of lines looks.
#[derive(Clone, Debug, Default)]
pub struct Decoration {
    pub colours: Vec<(Span, Colour)>,
    pub emphases: Vec<(Span, Emphasis)>,
    /// The `#if` arms that are known to be off.
    pub off: Vec<Span>,
    /// What is no name, and leads somewhere all the same: an overloaded operator, `delete`, `auto`.
    pub stops: Vec<Span>,
    /// How the whole file differs from its committed version.
    pub uncommitted: Arc<Diff>,
    /// No more is to come.
    pub is_whole: bool,
}

impl Engine {
    /// Reports the colours and definitions of some lines, and then again with what takes longer.
    /// This engine is the disk's, and `own` that of the document's revision, if there is one yet.
    pub(super) fn decorate(
        &self,
        own: Option<&Engine>,
        document: &Document,
        lines: Range<u32>,
        cancel: &Cancel,
        report: &mut dyn FnMut(Decoration),
    ) {
        let lines =
            lines.start.clamp(1, document.line_count())..lines.end.min(document.line_count() + 1);
        if document.is_woven() {
            return report(of_both_sides(own, document, lines, cancel));
        }

        let source = &document.source;
        let window = window(source, lines);
        let mut decoration = Decoration::of_text(source, window, cancel);
        if document.vantage.revision.is_working() {
            decoration.uncommitted = self.uncommitted(source).into();
        }

        if let Some(engine) = own.filter(|_| !document.is_prose()) {
            report(decoration.clone());

            let resolver = engine.resolver(None, cancel);
            decoration.off = resolver.semantics(source).left_out();
            decoration.stops = stops(&*resolver.semantics(source), window);
            report(decoration.clone());

            mark_unreferenced(&Relations::new(&resolver), source, window, &mut decoration);
        }
        decoration.is_whole = true;
        report(decoration);
    }

    /// All of a new file is uncommitted, and none of one that is ignored or lies outside.
    fn uncommitted(&self, source: &Source) -> Diff {
        let is_new = || {
            let cancel = Cancel::default();
            let resolver = self.resolver(None, &cancel);
            let is_listed = resolver
                .row_of(FileId::in_checkout(&source.path))
                .is_some_and(|row| !row.is_annexed());
            let is_built = self
                .corpus
                .configuration
                .within_build(&source.path)
                .is_some();
            self.past.head().is_some() && is_listed && !is_built && !is_outside(&source.path)
        };

        let committed = (!source.path.is_empty() && !is_outside(&source.path))
            .then(|| self.past.uncommitted(source));
        committed
            .flatten()
            .or_else(|| is_new().then(|| Diff::of(b"", &source.text)))
            .unwrap_or_default()
    }
}

impl Decoration {
    /// What a file's own text tells.
    fn of_text(source: &Source, window: Span, cancel: &Cancel) -> Decoration {
        Decoration {
            colours: colours(source, window),
            emphases: definitions(source, window, cancel),
            ..Decoration::default()
        }
    }
}

/// The text of some lines, or as much of it as is coloured at once.
fn window(source: &Source, lines: Range<u32>) -> Span {
    let line = |number: u32| source.line(number).unwrap_or_default();
    let start = line(lines.start).start;
    Span {
        start,
        end: line(lines.end.saturating_sub(1))
            .end
            .min(start + LARGEST_WINDOW),
    }
}

/// Each version is coloured as the file that it is, and each row takes its own line's share.
fn of_both_sides(
    own: Option<&Engine>,
    document: &Document,
    rows: Range<u32>,
    cancel: &Cancel,
) -> Decoration {
    let [before, after] = Side::BOTH.map(|side| {
        let origins = rows.clone().map(|row| document.origin(row));
        let lines: Vec<u32> = origins
            .filter(|origin| origin.side == side)
            .map(|origin| origin.line)
            .collect();
        let (Some(&first), Some(&last)) = (lines.first(), lines.last()) else {
            return Decoration::default();
        };

        let source = document.version(side);
        let window = window(source, first..last + 1);
        let mut decoration = Decoration::of_text(source, window, cancel);
        if let Some(engine) = own.filter(|_| side == Side::After) {
            decoration.stops = stops(&*engine.resolver(None, cancel).semantics(source), window);
        }
        decoration
    });

    let mut woven = Decoration {
        is_whole: true,
        ..Decoration::default()
    };
    for row in rows {
        let origin = document.origin(row);
        let of_side = if origin.side == Side::Before {
            &before
        } else {
            &after
        };
        let line = origin.source.line(origin.line).unwrap_or_default();
        let copy = document.line(row);

        woven.colours.extend(on_copy(&of_side.colours, line, copy));
        woven
            .emphases
            .extend(on_copy(&of_side.emphases, line, copy));
        let stops = of_side
            .stops
            .iter()
            .filter(|stop| line.contains(stop.start));
        woven
            .stops
            .extend(stops.map(|&stop| moved(stop, line, copy)));
    }
    woven
}

/// Those of some spans, which are in order, that touch a line, as spans of a copy of it.
fn on_copy<T: Copy>(
    spans: &[(Span, T)],
    line: Span,
    copy: Span,
) -> impl Iterator<Item = (Span, T)> {
    let rest = &spans[spans.partition_point(|(span, _)| span.end <= line.start)..];
    let touching = rest
        .iter()
        .take_while(move |(span, _)| span.start < line.end);
    touching.map(move |&(span, value)| (moved(span, line, copy), value))
}

fn colours(source: &Source, window: Span) -> Vec<(Span, Colour)> {
    // A parse that starts inside a function goes astray, so it starts at the head if that is near.
    let head = source
        .scope_at(window.start)
        .map(|(_, function)| function.extent.start);
    let head = head.filter(|&head| window.start - head <= LARGEST_WINDOW / 4);
    source.colours(Span {
        start: head.unwrap_or(window.start),
        ..window
    })
}

fn stops(semantics: &dyn Semantics, window: Span) -> Vec<Span> {
    let source = semantics.source();
    let calls = semantics
        .unnamed_calls(window, &[], Closeness::Signs)
        .into_iter()
        .map(|call| call.at);

    let is_keyword = |word: &Span| {
        source.is_code(word.start)
            && source
                .language
                .is_reserved(word.of(&source.text), source.outline())
    };
    let keywords = source
        .identifiers(window)
        .filter(|word| word.of(&source.text).ends_with(b"auto") && is_keyword(word));
    calls
        .chain(keywords.filter(|&word| semantics.found_at(word).is_some()))
        .collect()
}

fn definitions(source: &Source, window: Span, cancel: &Cancel) -> Vec<(Span, Emphasis)> {
    if source.language.is_plain() {
        return Vec::new();
    }

    let code = regions::code_spans(source.regions(), window);
    let names = code.flat_map(|code| source.identifiers(code));
    let defined = names
        .take_while(|_| !cancel.is_cancelled())
        .filter(|&at| source.kind_and_role(at).1 == Role::Definition);
    defined.map(|at| (at, Emphasis::Definition)).collect()
}

/// Checks the definitions that are nearest to the middle of the window.
fn mark_unreferenced(
    relations: &Relations,
    source: &Arc<Source>,
    window: Span,
    decoration: &mut Decoration,
) {
    let middle = window.start + window.len() as u32 / 2;
    let emphases = decoration.emphases.iter_mut();
    let mut declared: Vec<_> = emphases
        .filter_map(|(at, emphasis)| Some((Decl::written_at(source, at.start)?, emphasis)))
        .collect();
    declared.sort_by_key(|(decl, _)| decl.at.start.abs_diff(middle));

    for (decl, emphasis) in declared.into_iter().take(MOST_CHECKED) {
        if relations.is_unused(&decl) {
            *emphasis = Emphasis::Unreferenced;
        }
    }
}
