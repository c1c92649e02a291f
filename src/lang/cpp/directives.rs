//! Reads a file's directives: macros, includes and `#if` arms. It judges no condition.

use super::lexer::{Directive, Lexed};
use super::tokens::{STRING, Tokens, WORD};
use crate::lang::{Arm, Declaration, Include, IncludeForm, Kind, Outline, Span};

/// Adds macros, includes and arms to the outline.
pub fn read(text: &[u8], lexed: &Lexed, outline: &mut Outline) {
    let tokens_of = |directive: &Directive| Tokens {
        text,
        list: &lexed.tokens[directive.tokens.clone()],
    };
    // The latest arm of each group that is open.
    let mut open: Vec<u32> = Vec::new();

    for (index, directive) in lexed.directives.iter().enumerate() {
        let tokens = tokens_of(directive);
        match tokens.word(1) {
            b"define" if tokens.tag(2) == WORD => define(tokens, directive, outline),
            b"undef" if tokens.tag(2) == WORD => outline.undefs.push(tokens.at(2)),
            b"include" | b"include_next" | b"import" if tokens.tag(2) == STRING => {
                include(tokens, outline)
            }
            b"include" if tokens.tag(2) == WORD => {
                outline
                    .includes
                    .push(Include::new(tokens.at(2), IncludeForm::Computed));
            }
            b"if" | b"ifdef" | b"ifndef" => {
                let next = lexed.directives.get(index + 1).map(tokens_of);
                let first = Arm {
                    directive: directive.span,
                    body: Span::new(directive.span.end as usize, text.len()),
                    previous: None,
                    parent: open.last().copied(),
                    group: outline.arms.len() as u32,
                    is_guard: next.is_some_and(|next| opens_as_guard(tokens, next)),
                };
                open.push(first.group);
                outline.arms.push(first);
            }
            b"elif" | b"elifdef" | b"elifndef" | b"else" => {
                let Some(last) = open.pop() else { continue };
                let next = Arm {
                    directive: directive.span,
                    body: Span::new(directive.span.end as usize, text.len()),
                    previous: Some(last),
                    is_guard: false,
                    ..outline.arms[last as usize]
                };
                end_arm(text, last, directive, outline);
                open.push(outline.arms.len() as u32);
                outline.arms.push(next);
            }
            b"endif" => {
                let Some(last) = open.pop() else { continue };
                end_arm(text, last, directive, outline);
            }
            _ => {}
        }
    }
}

fn define(tokens: Tokens, directive: &Directive, outline: &mut Outline) {
    let takes_arguments = tokens.tag(3) == b'(' && tokens.touches_next(2);
    let close = (4..tokens.len())
        .take_while(|_| takes_arguments)
        .find(|&index| tokens.tag(index) == b')');

    let name = outline.spell(tokens.word(2));
    outline.push(Declaration {
        extent: directive.span,
        parameters: close.map_or(Span::EMPTY, |close| tokens.span(3..close + 1)),
        body: tokens.span(close.unwrap_or(2) + 1..tokens.len()),
        ..Declaration::new(name, Kind::Macro, tokens.at(2))
    });
}

fn include(tokens: Tokens, outline: &mut Outline) {
    let quoted = tokens.at(2);
    let at = Span {
        start: quoted.start + 1,
        end: quoted.end - 1,
    };

    let form = if tokens.is(1, "include_next") {
        IncludeForm::Next
    } else {
        IncludeForm::opening_with(tokens.word(2).first().copied())
    };
    outline.includes.push(Include::new(at, form));
}

/// Whether two directives are `#ifndef X`, or `#if !defined(X)`, and a bare `#define X`.
fn opens_as_guard(test: Tokens, next: Tokens) -> bool {
    let asks_if_undefined = test.tag(2) == b'!' && test.is(3, "defined");
    let name = match test.len() {
        3 if test.is(1, "ifndef") => 2,
        5 if asks_if_undefined => 4,
        7 if asks_if_undefined => 5,
        _ => return false,
    };

    let is_bare = next.len() == 3 || next.len() == 4 && next.is(3, "1");
    next.is(1, "define") && next.word(2) == test.word(name) && is_bare
}

fn end_arm(text: &[u8], arm: u32, end: &Directive, outline: &mut Outline) {
    let arm = &mut outline.arms[arm as usize];
    arm.body.end = end.span.start;

    // `#ifndef FAST`, `#define FAST 1`, `#endif` is a default. A guard holds most of its file.
    let holds_most = 2 * arm.body.len() > text.len() - arm.directive.start as usize;
    let holds_more = || arm.body.of(text).trim_ascii().contains(&b'\n');
    arm.is_guard = arm.is_guard && holds_most && holds_more();
}
