//! The comment that goes with a symbol, without markers, banners and licences.

use bstr::ByteSlice;

use crate::lang::words::{condensed, starts_line};
use crate::lang::{Kind, Span, regions};
use crate::relations::Relations;
use crate::resolve::{Decl, Resolver, Symbol};

/// The most comments, and lines of comment, that are read.
const MOST_COMMENTS: usize = 40;
const MOST_COMMENT_LINES: usize = 60;

/// How many signs make a line a ruler, and how many of them must stand together. `///` is none.
const SHORTEST_RULER: usize = 8;
const SHORTEST_RUN: usize = 4;
const LICENCE_MARKS: [&str; 2] = ["Copyright", "SPDX-License-Identifier"];

/// A function's comment is more often above its declaration than above its definition, and a method's
/// above the one that it overrides.
pub fn comment<'a>(resolver: &'a Resolver<'a>, symbol: &Symbol) -> Vec<String> {
    let Some(decl) = symbol.decl() else {
        return Vec::new();
    };

    let of_declarations = || resolver.declarations_of(decl).iter().find_map(own_comment);
    let of_bases = || {
        let overridden = Relations::new(resolver).overridden(decl);
        overridden
            .iter()
            .filter_map(|base| base.symbol.decl())
            .find_map(own_comment)
    };

    let found = own_comment(decl)
        .or_else(|| (decl.kind == Kind::Function).then(of_declarations)?)
        .or_else(|| decl.kind.is_callable().then(of_bases)?);
    found.unwrap_or_default()
}

/// The string that comes straight after the `:` of a head, comments aside.
fn docstring(decl: &Decl) -> Option<Vec<String>> {
    let source = &decl.source;
    if !decl.kind.is_callable() && !decl.kind.is_class() {
        return None;
    }

    let byte_at = |offset: u32| source.text[offset as usize];
    let mut offsets = decl.at.end..decl.extent.end;

    let mut depth = 0;
    offsets
        .by_ref()
        .filter(|&offset| source.is_code(offset))
        .find(|&offset| {
            depth += i32::from(b"([{".contains(&byte_at(offset)))
                - i32::from(b")]}".contains(&byte_at(offset)));
            depth == 0 && byte_at(offset) == b':'
        })?;

    let region_at = |offset: u32| regions::region_at(source.regions(), offset);
    let is_blank = |&offset: &u32| {
        byte_at(offset).is_ascii_whitespace()
            || region_at(offset).is_some_and(|region| region.is_comment)
    };
    let literal = region_at(offsets.find(|offset| !is_blank(offset))?)?.span;

    let text = literal
        .of(&source.text)
        .trim_start_with(|letter| letter.is_ascii_alphabetic());
    let text = text.trim_with(|letter| matches!(letter, '"' | '\''));
    Some(
        text.lines()
            .take(MOST_COMMENT_LINES)
            .map(condensed)
            .collect(),
    )
}

/// The comments directly above a declaration, and after it on its line, without their markers.
fn own_comment(decl: &Decl) -> Option<Vec<String>> {
    let source = &decl.source;
    if let Some(lines) = source
        .language
        .habits()
        .docstrings
        .then(|| docstring(decl))
        .flatten()
    {
        return Some(lines);
    }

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

/// The `<` of `///<` is one, and that of `* <p>` is not.
fn without_markers(line: &[u8]) -> &[u8] {
    let is_marker = |letter: char| "/*#!;".contains(letter);
    let line = line.trim_start();
    let rest = line.trim_start_with(is_marker);
    let rest = rest
        .strip_prefix(b"<")
        .filter(|_| rest.len() < line.len())
        .unwrap_or(rest);

    rest.trim_with(|letter| is_marker(letter) || letter.is_ascii_whitespace())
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
