//! A file made ready to be looked at. All that [`Document`] offers is worked out before it is handed over, so the thread
//! that draws never parses.

use std::sync::Arc;

use anyhow::Result;
use bstr::{BStr, ByteSlice};

use super::Engine;
use crate::lang::cpp::keywords;
use crate::lang::words::{condensed, identifiers};
use crate::lang::{Colour, Kind, Role, Span, regions};
use crate::navigate::{Decl, Entity, Resolver};
use crate::search::{Cancel, Place};
use crate::source::Source;

/// The most text that is coloured at once, and the most definitions that are checked for references.
const LARGEST_WINDOW: usize = 128 << 10;
const MOST_CHECKED: usize = 60;
const LONGEST_HOVER: usize = 400;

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
    /// The `#if` arms that are off.
    pub off: Vec<Span>,
}

/// What the name under the cursor is.
#[derive(Clone, Debug, Default)]
pub struct Hover {
    pub signature: String,
    pub comment: String,
    pub is_certain: bool,
}

impl Document {
    pub fn path(&self) -> &BStr {
        self.0.path.as_bstr()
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
        let (source, line) = (&self.0, self.line(number));
        let is_reserved = |word: &[u8]| {
            source.language.is_c_family() && keywords::is_reserved(word, source.is_cpp())
        };
        let is_include = source
            .outline()
            .includes
            .iter()
            .any(|include| line.contains(include.at.start));
        let words = identifiers(&source.text, line, source.language.joiners).take(512);
        words
            .filter(|at| {
                is_include || source.is_code(at.start) && !is_reserved(at.of(&source.text))
            })
            .collect()
    }

    /// The function or class around a line: its qualified name, and the line that names it.
    pub fn enclosing(&self, number: u32) -> Option<(String, u32)> {
        let (source, line) = (&self.0, self.line(number));
        let (_, found) = source
            .around(line.end.saturating_sub(1).max(line.start))
            .find(|(_, found)| {
                (found.is_scope() || found.kind.is_type() || found.kind == Kind::Extension)
                    && !found.name.is_empty()
            })?;
        Some((
            source.outline().qualified(found),
            source.line_of(found.at.start),
        ))
    }

    pub fn is_same_text(&self, other: &Document) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.path == other.0.path && self.0.text == other.0.text
    }
}

impl Engine {
    pub(super) fn document(&self, path: &[u8]) -> Result<Document> {
        let source = self.navigator(None, &Cancel::default()).read(path)?;
        source.line_count();
        source.around(0).count();
        Ok(Document(source))
    }

    /// Reports the colours and definitions of some lines, and then again with what takes longer.
    pub(super) fn decorate(
        &self,
        document: &Document,
        lines: std::ops::Range<u32>,
        cancel: &Cancel,
        report: &mut dyn FnMut(Decoration),
    ) {
        let source = &document.0;
        let lines =
            lines.start.clamp(1, source.line_count())..lines.end.min(source.line_count() + 1);
        let mut span = Span {
            start: document.line(lines.start).start,
            end: document.line(lines.end.saturating_sub(1)).end,
        };
        span.end = span.end.min(span.start + LARGEST_WINDOW as u32);
        // A parse that starts inside a function goes astray, so it starts at the function's head if that is near.
        let head = source
            .scope_at(span.start)
            .map(|(_, function)| function.extent.start)
            .filter(|&head| (span.start - head) as usize <= LARGEST_WINDOW / 4);
        let colours = source.colours(Span {
            start: head.unwrap_or(span.start),
            ..span
        });
        let names = regions::code_spans(source.regions(), span)
            .flat_map(|code| identifiers(&source.text, code, source.language.joiners));
        let defined = names.take_while(|_| !cancel.is_cancelled()).filter(|&at| {
            !source.language.is_plain() && source.kind_and_role(at).1 == Role::Definition
        });
        let mut decoration = Decoration {
            colours,
            emphases: defined.map(|at| (at, Emphasis::Definition)).collect(),
            off: Vec::new(),
        };
        report(decoration.clone());
        let navigator = self.navigator(None, cancel);
        decoration.off = Resolver::new(&navigator, source).arms_that_are_off();
        let middle = span.start + span.len() as u32 / 2;
        let mut declared: Vec<_> = decoration
            .emphases
            .iter_mut()
            .filter_map(|(at, emphasis)| {
                Some((Decl::new(source, source.declared_at(at.start)?), emphasis))
            })
            .collect();
        declared.sort_by_key(|(decl, _)| decl.at.start.abs_diff(middle));
        for (decl, emphasis) in declared
            .into_iter()
            .take(MOST_CHECKED)
            .take_while(|_| !cancel.is_cancelled())
        {
            if navigator.is_unreferenced(&decl) {
                *emphasis = Emphasis::Unreferenced;
            }
        }
        report(decoration);
    }

    pub(super) fn hover(
        &self,
        place: &Place,
        prefer: Option<&str>,
        cancel: &Cancel,
    ) -> Option<Hover> {
        let navigator = self.navigator(prefer, cancel);
        let (source, at) = navigator.name_at(place).ok()?;
        let resolver = Resolver::new(&navigator, &source);
        let answer = resolver.definitions_at(at);
        let entity = answer.entities.first()?;
        let own = entity.source();
        let signature = match entity {
            Entity::Declared(decl)
                if decl.kind == Kind::Macro
                    || decl.body.is_empty()
                    || decl.body == decl.extent && decl.extent.len() < 80 =>
            {
                head(own, decl.extent)
            }
            Entity::Declared(decl) if decl.body.start > decl.at.start => head(
                own,
                Span {
                    end: decl.body.start,
                    ..decl.extent
                },
            ),
            Entity::Local(_, local) if local.specifiers.of(&own.text).contains_str("auto") => {
                format!("{} {}", resolver.type_of_entity(entity), entity.name())
            }
            Entity::Local(_, local) if !local.specifiers.is_empty() => {
                format!(
                    "{} {}",
                    head(own, local.specifiers),
                    head(own, local.declarator)
                )
            }
            _ => head(own, own.line_around(entity.at().start)),
        };
        // A function's comment is more often above its declaration.
        let declarations = || {
            entity
                .decl()
                .filter(|decl| decl.kind == Kind::Function)
                .map(|decl| navigator.declarations_of(decl))
                .unwrap_or_default()
        };
        let comment = entity
            .decl()
            .and_then(comment_above)
            .or_else(|| declarations().iter().find_map(comment_above));
        Some(Hover {
            signature,
            comment: comment.unwrap_or_default(),
            is_certain: answer.is_certain,
        })
    }
}

fn head(source: &Source, span: Span) -> String {
    condensed(
        Span {
            end: span.end.min(span.start + LONGEST_HOVER as u32),
            ..span
        }
        .of(&source.text),
    )
}

/// The comments that stand directly above a declaration, or after it on its line, without their markers.
fn comment_above(decl: &Decl) -> Option<String> {
    let (source, mut start) = (&decl.source, decl.extent.start);
    let mut comments = Vec::new();
    for region in regions::within(
        source.regions(),
        Span {
            start: 0,
            end: start,
        },
    )
    .iter()
    .rev()
    .take(40)
    {
        let gap = Span {
            start: region.span.end,
            end: start,
        }
        .of(&source.text);
        if !region.is_comment
            || !gap.trim_ascii().is_empty()
            || gap.find_iter("\n").count() > 1
            || !crate::lang::words::starts_line(&source.text, region.span.start as usize)
        {
            break;
        }
        comments.insert(0, region.span);
        start = region.span.start;
    }
    let rest_of_line = Span {
        start: decl.at.end,
        end: source.line_around(decl.at.start).end,
    };
    comments.extend(
        regions::within(source.regions(), rest_of_line)
            .iter()
            .filter(|region| region.is_comment)
            .map(|region| region.span),
    );
    let lines = comments
        .iter()
        .flat_map(|comment| comment.of(&source.text).lines())
        .map(|line| line.trim_with(|letter| "/*#!<; \t".contains(letter)));
    Some(condensed(&bstr::join(" ", lines.take(12)))).filter(|comment| !comment.is_empty())
}
