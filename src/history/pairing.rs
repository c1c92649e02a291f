//! Which definition of one version of a file is which of another. It goes by their names and their
//! texts, and not by a diff, whose hunks can slide from one function into the next.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use crate::lang::regions;
use crate::lang::{Kind, Span, Traits};
use crate::resolve::Decl;
use crate::source::Source;

/// It has at least one side.
pub struct Pair {
    pub before: Option<Decl>,
    pub after: Option<Decl>,
}

/// The definitions that a change can be said to touch, in the order of the text. A prototype is a
/// part of its class, and a macro in a function is a part of that.
pub fn definitions(source: &Arc<Source>) -> Vec<Decl> {
    let is_own = |decl: &Decl| {
        let is_declaration = decl.is(Traits::DECLARATION) && !decl.is(Traits::PURE);
        let only_groups = matches!(decl.kind, Kind::Namespace | Kind::Module);
        let is_in_function = || !decl.is_scope() && source.scope_at(decl.at.start).is_some();
        decl.is_listed() && !is_declaration && !only_groups && !is_in_function()
    };
    Decl::all(source).filter(is_own).collect()
}

/// From its first line up to the one after its last.
pub fn lines_of(decl: &Decl) -> Range<u32> {
    decl.source.lines_of(extent_of(decl))
}

/// With its decorators and attributes, and with an `export` before it.
fn extent_of(decl: &Decl) -> Span {
    let source = &decl.source;
    let Some(mark) = source.language.attribute_mark else {
        return decl.extent;
    };

    let line = source.line_around(decl.extent.start);
    let lead = decl.text(Span {
        end: decl.extent.start,
        ..line
    });
    if !lead
        .iter()
        .all(|byte| byte.is_ascii_alphabetic() || byte.is_ascii_whitespace())
    {
        return decl.extent;
    }

    let first = source.line_of(line.start);
    let first = std::iter::successors(Some(first), |&line| attribute_above(source, line, mark))
        .last()
        .unwrap_or(first);
    Span {
        start: source.code_on(first).start.min(decl.extent.start),
        ..decl.extent
    }
}

/// The first line of the attribute that ends just above a line. Its arguments may take several.
fn attribute_above(source: &Source, line: u32, mark: &str) -> Option<u32> {
    const MOST_LINES: usize = 40;

    let mut unopened = 0;
    for above in (1..line).rev().take(MOST_LINES) {
        let span = source.code_on(above);
        let code =
            regions::code_spans(source.regions(), span).flat_map(|code| code.of(&source.text));
        unopened += code
            .map(|byte| i32::from(b")]".contains(byte)) - i32::from(b"([".contains(byte)))
            .sum::<i32>();

        if unopened <= 0 {
            return (unopened == 0 && span.of(&source.text).starts_with(mark.as_bytes()))
                .then_some(above);
        }
    }
    None
}

/// All of its text, whatever its line ends are.
pub fn text_of(decl: &Decl) -> Vec<u8> {
    decl.text(extent_of(decl))
        .trim_ascii_end()
        .replace("\r\n", "\n")
}

/// What its users depend on, which is all that stands before its body or its value. Blanks and
/// comments do not count.
pub fn signature_of(decl: &Decl) -> Vec<u8> {
    let end = if decl.source.language.is_c_family() {
        end_of_head(decl)
    } else {
        end_of_written_head(decl)
    };
    let head = Span {
        end,
        ..extent_of(decl)
    };

    let code = regions::code_spans(decl.source.regions(), head).flat_map(|code| decl.text(code));
    code.copied()
        .filter(|byte| !byte.is_ascii_whitespace() && !b"\\;=".contains(byte))
        .collect()
}

fn end_of_head(decl: &Decl) -> u32 {
    let is_body = |part: &Span| !part.is_empty() && part.start >= decl.at.end;
    let body = [decl.body, decl.value].into_iter().find(is_body);
    body.map_or(decl.extent.end, |body| body.start)
}

/// Where a language's reader marks no body, the head goes past the parameters, and then up to a
/// `{`, a `=` or the line's end: `def boil(self, heat) -> int:`.
fn end_of_written_head(decl: &Decl) -> u32 {
    let first_of = |signs: &str, start: u32| {
        let rest = decl.text(Span {
            start,
            end: decl.extent.end,
        });
        start + rest.find_byteset(signs).unwrap_or(rest.len()) as u32
    };

    let open = first_of("({=\n", decl.at.end);
    let parameters = decl.source.arguments_after(Span {
        start: open,
        end: open,
    });
    let is_on_head = decl.source.text.get(open as usize) == Some(&b'(');
    first_of(
        "{=\n",
        parameters
            .filter(|_| is_on_head)
            .map_or(open, |(brackets, _)| brackets.end),
    )
}

fn body_of(decl: &Decl) -> Vec<u8> {
    decl.text(decl.body).to_vec()
}

/// Namesakes are paired by their whole texts first, then by their signatures, then by their bodies,
/// and last in their order.
pub fn pairs(before: &Arc<Source>, after: &Arc<Source>) -> Vec<Pair> {
    const LIKENESSES: [fn(&Decl) -> Vec<u8>; 4] = [text_of, signature_of, body_of, |_| Vec::new()];

    let mut old: Vec<Option<Decl>> = definitions(before).into_iter().map(Some).collect();
    let mut pairs: Vec<Pair> = definitions(after)
        .into_iter()
        .map(|decl| Pair {
            before: None,
            after: Some(decl),
        })
        .collect();

    for likeness in LIKENESSES {
        let key = |decl: &Decl| (decl.qualified(), decl.kind, likeness(decl));
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, decl) in old.iter().enumerate() {
            if let Some(decl) = decl {
                waiting.entry(key(decl)).or_default().push_back(index);
            }
        }

        for pair in pairs.iter_mut().filter(|pair| pair.before.is_none()) {
            let alike = pair
                .after
                .as_ref()
                .and_then(|decl| waiting.get_mut(&key(decl))?.pop_front());
            pair.before = alike.and_then(|index| old[index].take());
        }
    }

    pairs.extend(old.into_iter().flatten().map(|decl| Pair {
        before: Some(decl),
        after: None,
    }));
    pairs
}
