//! A file made ready to be looked at. All that [`Document`] offers is worked out before it is
//! handed over, so the thread that draws never parses.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, ByteSlice};

use super::Engine;
use crate::checkout::is_outside;
use crate::lang::{Colour, Kind, Role, Span, regions};
use crate::relations::Relations;
use crate::resolve::Decl;
use crate::resolve::{Closeness, Semantics};
use crate::search::Cancel;
use crate::source::Source;

/// The most text that is coloured at once.
const LARGEST_WINDOW: u32 = 128 << 10;
/// The most definitions that are checked for references at once.
const MOST_CHECKED: usize = 60;
/// The most names on one line that the cursor can stand on.
const MOST_NAMES: usize = 512;

#[derive(Clone)]
pub struct Document(pub(super) Arc<Source>);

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
    /// No more is to come.
    pub is_whole: bool,
}

impl Document {
    pub fn path(&self) -> &BStr {
        self.0.path.as_bstr()
    }

    pub fn is_outside(&self) -> bool {
        is_outside(&self.0.path)
    }

    pub fn text(&self) -> &[u8] {
        &self.0.text
    }

    pub fn line_count(&self) -> u32 {
        self.0.line_count()
    }

    pub fn line(&self, number: u32) -> Span {
        self.0.line(number).unwrap_or_default()
    }

    /// Where a line has moved to: the nearest that has this text, or else the same number.
    pub fn line_like(&self, number: u32, text: &[u8]) -> u32 {
        self.0.line_like(number, text).clamp(1, self.line_count())
    }

    /// The names on a line that the cursor can stand on.
    pub fn names_on(&self, number: u32) -> Vec<Span> {
        let source = &self.0;
        let line = self.line(number);

        // On an `#include` line, the words of the file's name lead to the file.
        let is_include = source
            .outline()
            .includes
            .iter()
            .any(|include| line.contains(include.at.start));
        let is_name = |word: &Span| {
            source.is_code(word.start)
                && !source
                    .language
                    .is_reserved(word.of(&source.text), source.outline())
        };

        let words = source.identifiers(line).take(MOST_NAMES);
        words.filter(|word| is_include || is_name(word)).collect()
    }

    /// The function or class around a line: its qualified name, and the line that names it.
    pub fn enclosing(&self, number: u32) -> Option<(String, u32)> {
        let source = &self.0;
        let line = self.line(number);
        let holds_lines =
            |decl: &Decl| decl.is_scope() || decl.kind.is_type() || decl.kind == Kind::Extension;

        let mut around = Decl::around(source, line.end.saturating_sub(1).max(line.start));
        let found = around.find(|decl| holds_lines(decl) && !decl.name().is_empty())?;
        Some((found.qualified(), source.line_of(found.at.start)))
    }

    pub fn is_same_text(&self, other: &Document) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.file == other.0.file && self.0.text == other.0.text
    }

    /// The text of some lines, or as much of it as is coloured at once.
    fn window(&self, lines: Range<u32>) -> Span {
        let start = self.line(lines.start.clamp(1, self.line_count())).start;
        let last = lines.end.min(self.line_count() + 1).saturating_sub(1);
        Span {
            start,
            end: self.line(last).end.min(start + LARGEST_WINDOW),
        }
    }
}

impl Engine {
    pub(super) fn document(&self, path: &[u8]) -> Result<Document> {
        let source = self.resolver(None, &Cancel::default()).read(path)?;

        // These are worked out on first use, which must not be on the thread that draws.
        source.line_count();
        source.around(0).count();
        Ok(Document(source))
    }

    /// Reports the colours and definitions of some lines, and then again with what takes longer.
    pub(super) fn decorate(
        &self,
        document: &Document,
        lines: Range<u32>,
        cancel: &Cancel,
        report: &mut dyn FnMut(Decoration),
    ) {
        let source = &document.0;
        let window = document.window(lines);

        let mut decoration = Decoration {
            colours: colours(source, window),
            emphases: definitions(source, window, cancel),
            ..Decoration::default()
        };
        report(decoration.clone());

        let resolver = self.resolver(None, cancel);
        decoration.off = resolver.semantics(source).left_out();
        decoration.stops = stops(&*resolver.semantics(source), window);
        report(decoration.clone());

        mark_unreferenced(&Relations::new(&resolver), source, window, &mut decoration);
        decoration.is_whole = true;
        report(decoration);
    }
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
        .unnamed_calls(window, None, Closeness::Signs)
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
