//! Reads a file's directives: macros, includes and `#if` arms.

use super::conditions;
use super::lexer::{Directive, Lexed};
use super::tokens::{STRING, Tokens, WORD};
use crate::lang::{Arm, Conventions, Declaration, Include, Kind, Outline, Span};

/// Adds macros, includes and arms to the outline.
pub fn read(text: &[u8], lexed: &Lexed, conventions: &Conventions, outline: &mut Outline) {
    // The latest arm of each group that is open.
    let mut open: Vec<u32> = Vec::new();
    for directive in &lexed.directives {
        let tokens = Tokens {
            text,
            list: &lexed.tokens[directive.tokens.clone()],
        };
        match tokens.word(1) {
            b"define" if tokens.tag(2) == WORD => define(tokens, directive, outline),
            b"include" | b"include_next" | b"import" if tokens.tag(2) == STRING => {
                let Span { start, end } = tokens.at(2);
                let (at, angled) = (
                    Span {
                        start: start + 1,
                        end: end - 1,
                    },
                    text[start as usize] == b'<',
                );
                outline.includes.push(Include {
                    at,
                    angled,
                    conditional: false,
                });
            }
            b"if" | b"ifdef" | b"ifndef" => {
                let parent = open.last().copied();
                open.push(start_arm(outline, directive, text, None, parent));
            }
            word @ (b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif") => {
                let Some(last) = open.pop() else {
                    continue;
                };
                outline.arms[last as usize].body.end = directive.span.start;
                if word != b"endif" {
                    let parent = outline.arms[last as usize].parent;
                    open.push(start_arm(outline, directive, text, Some(last), parent));
                }
            }
            _ => {}
        }
    }
    mark_conditional_includes(text, conventions, outline);
}

fn start_arm(
    outline: &mut Outline,
    directive: &Directive,
    text: &[u8],
    previous: Option<u32>,
    parent: Option<u32>,
) -> u32 {
    let body = Span::new(directive.span.end as usize, text.len());
    outline.arms.push(Arm {
        directive: directive.span,
        body,
        previous,
        parent,
    });
    outline.arms.len() as u32 - 1
}

fn define(tokens: Tokens, directive: &Directive, outline: &mut Outline) {
    let takes_arguments = tokens.tag(3) == b'(' && tokens.touches_next(2);
    let close = takes_arguments
        .then(|| (4..tokens.len()).find(|&index| tokens.tag(index) == b')'))
        .flatten();
    let name = outline.spell(tokens.word(2));
    outline.push(Declaration {
        extent: directive.span,
        parameters: close.map_or(Span::EMPTY, |close| tokens.span(3..close + 1)),
        body: tokens.span(close.unwrap_or(2) + 1..tokens.len()),
        ..Declaration::new(name, Kind::Macro, tokens.at(2))
    });
}

fn mark_conditional_includes(text: &[u8], conventions: &Conventions, outline: &mut Outline) {
    let verdicts = vec![std::cell::OnceCell::new(); outline.arms.len()];
    for include in 0..outline.includes.len() {
        let holds = |arm: &Arm| {
            let index = outline
                .arms
                .partition_point(|other| other.directive.start < arm.directive.start);
            *verdicts[index].get_or_init(|| {
                conditions::holds(arm.directive.of(text), &|name| conventions.predefined(name))
            })
        };
        outline.includes[include].conditional =
            !conditions::is_on(outline, outline.includes[include].at.start, &holds);
    }
}
