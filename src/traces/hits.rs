//! The hit of a frame whose function or line has been found.

use std::sync::Arc;

use super::finding::Found;
use super::frame::{Frame, Function, Sort};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::{Role, Span};
use crate::relations::Towards;
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// `callee` is the function of the frame before it, and `call` its own call towards that.
pub fn hit_of(
    frame: &Frame,
    found: &Found,
    call: Option<Towards>,
    callee: Option<&Function>,
) -> Option<FileHits> {
    let doubt = match found {
        Found::Outside => return None,
        Found::Line { doubt, .. } | Found::Function { doubt, .. } => doubt.clone(),
    };
    let doubt = doubt.or((frame.sort == Sort::Unreliable).then_some(Reason::UnreliableFrame));

    let finish = |source: &Source, mut hit: Hit, confidence: Confidence| {
        hit.confidence =
            Some(confidence.and(Confidence::proved_if(doubt.is_none(), Doubt::ByName)));
        hit.reason = doubt.clone().map(Arc::new).or(hit.reason);
        Some(FileHits::new(source, vec![hit]))
    };

    match (found, call) {
        (Found::Outside, _) => None,
        (Found::Line { source, line, .. }, _) => {
            let column = frame.place.as_ref().map_or(0, |place| place.column);
            finish(
                source,
                hit_on_line(source, *line, column, callee),
                Confidence::Proved,
            )
        }
        (Found::Function { confidence, .. }, Some(call)) => {
            let source = call.caller.source();
            let hit = Hit {
                reason: Some(Arc::new(call.reason)),
                ..Hit::on_name(source, call.at)
            };
            finish(source, hit, confidence.and(call.confidence))
        }
        (
            Found::Function {
                candidates,
                confidence,
                ..
            },
            None,
        ) => {
            let first = candidates.first()?;
            let reason = (frame.sort != Sort::Message).then(|| Arc::new(Reason::NoLine));
            finish(
                first.source(),
                Hit {
                    reason,
                    ..first.hit()
                },
                *confidence,
            )
        }
    }
}

/// It is on the name of the frame before it, else on the trace's column, else on the line's first call.
fn hit_on_line(source: &Source, line: u32, column: u32, callee: Option<&Function>) -> Hit {
    let code = source.code_on(line);
    let words = || {
        source
            .identifiers(code)
            .filter(|word| source.is_code(word.start))
    };
    let line_start = source.line_around(code.start).start;

    let of_callee = || {
        words().find(|word| {
            callee.is_some_and(|callee| word.of(&source.text) == callee.name().as_bytes())
        })
    };
    let offset = column
        .checked_sub(1)
        .map(|column| line_start.saturating_add(column))
        .filter(|&offset| code.contains(offset));
    let name = match offset {
        Some(offset) => source.identifier_at(offset),
        None => {
            of_callee().or_else(|| words().find(|&word| source.kind_and_role(word).1 == Role::Call))
        }
    };

    match name {
        Some(name) => Hit::on_name(source, name),
        None => {
            let start = offset.unwrap_or(code.start);
            Hit {
                meaning: Some(source.surroundings(start).into()),
                ..Hit::bare(source, line, Span { start, end: start }, None)
            }
        }
    }
}
