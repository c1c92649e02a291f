//! What the name under the cursor is: its signature, and the comment that goes with it.

use std::sync::Arc;

use super::Engine;
use super::comments::comment;
use crate::evidence::Reason;
use crate::lang::words::condensed;
use crate::lang::{Kind, Span};
use crate::resolve::{Decl, Resolver, Symbol};
use crate::search::{Cancel, Place};
use crate::source::Source;

/// The most bytes of a signature that are read.
const LONGEST_SIGNATURE: u32 = 400;
/// A definition that is shorter than this is shown whole.
const SHORT_DEFINITION: usize = 80;
/// How many lines of a comment are run together into one.
const MOST_LINES_IN_BRIEF: usize = 12;
const MOST_MEANINGS: usize = 5;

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
        // A grammar's head can run over several lines, and has no brace of its own.
        Some(decl)
            if source.language.has_grammar()
                && (decl.kind.is_callable() || decl.kind.is_class()) =>
        {
            source.head_at(decl.at).signature
        }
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
