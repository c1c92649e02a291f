//! Reads a file's directives: macros, includes and `#if` arms.

use std::ops::Range;

use super::conditions;
use super::lexer::{Directive, Lexed};
use super::tokens::{STRING, Tokens, WORD};
use crate::lang::{Arm, Conventions, Declaration, Include, Kind, Outline, Span};

/// Groups nested deeper than this are read straight through.
const DEEPEST: usize = 64;

/// An `#if` group whose arms cannot be read one after the other:
///
/// ```c
/// #ifdef WIDE
/// long f(long x) {
/// #else
/// int f(int x) {
/// #endif
/// ```
pub struct Fork {
    /// The runs of tokens in each arm, the likeliest arm first.
    pub arms: Vec<Range<usize>>,
}

struct Group {
    /// For each arm so far: its index in the outline, and its first run.
    arms: Vec<(u32, usize)>,
    starts_off: bool,
}

/// Adds macros, includes and arms to the outline, and returns the forks.
pub fn read(
    text: &[u8],
    lexed: &Lexed,
    conventions: &Conventions,
    outline: &mut Outline,
) -> Vec<Fork> {
    let mut open: Vec<Group> = Vec::new();
    let mut forks = Forks {
        lexed,
        found: Vec::new(),
        is_rival: vec![false; lexed.directives.len() + 1],
    };
    for (index, directive) in lexed.directives.iter().enumerate() {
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
                let parent = open
                    .last()
                    .and_then(|group| group.arms.last())
                    .map(|&(arm, _)| arm);
                let arm = start_arm(outline, directive, text, None, parent);
                open.push(Group {
                    arms: vec![(arm, index + 1)],
                    starts_off: tokens.is(2, "0"),
                });
            }
            word @ (b"elif" | b"elifdef" | b"elifndef" | b"else" | b"endif") => {
                let Some(mut group) = open.pop() else {
                    continue;
                };
                let (last, _) = group.arms[group.arms.len() - 1];
                outline.arms[last as usize].body.end = directive.span.start;
                if word != b"endif" {
                    let parent = outline.arms[last as usize].parent;
                    group.arms.push((
                        start_arm(outline, directive, text, Some(last), parent),
                        index + 1,
                    ));
                    open.push(group);
                } else if open.len() < DEEPEST {
                    forks.consider(&group, index + 1, outline);
                }
            }
            _ => {}
        }
    }
    mark_conditional_includes(text, conventions, outline);
    forks.found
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

struct Forks<'a> {
    lexed: &'a Lexed,
    found: Vec<Fork>,
    /// For each run, whether it lies in an arm that the first reading leaves out.
    is_rival: Vec<bool>,
}

impl Forks<'_> {
    fn consider(&mut self, group: &Group, end: usize, outline: &mut Outline) {
        if group.arms.len() == 1 && !group.starts_off {
            return;
        }
        let ends = group.arms.iter().skip(1).map(|&(_, run)| run).chain([end]);
        let mut arms: Vec<_> = group
            .arms
            .iter()
            .zip(ends)
            .map(|(&(arm, start), end)| (Some(arm), start..end))
            .collect();
        if arms.iter().all(|(_, runs)| self.stands_alone(runs.clone())) {
            return;
        }
        if group.starts_off {
            arms.extend((arms.len() == 1).then_some((None, end..end)));
            arms.rotate_left(1);
        }
        for (arm, runs) in &arms[1..] {
            self.is_rival[runs.clone()].fill(true);
            outline
                .rival_arms
                .extend(arm.map(|arm| outline.arms[arm as usize].body));
        }
        self.found.push(Fork {
            arms: arms.into_iter().map(|(_, runs)| runs).collect(),
        });
    }

    /// Whether an arm closes the brackets that it opens, and ends where a declaration or list item ends.
    fn stands_alone(&self, runs: Range<usize>) -> bool {
        let (mut depth, mut last) = (0, b';');
        for token in runs
            .filter(|&run| !self.is_rival[run])
            .flat_map(|run| self.lexed.run(run))
        {
            depth += i32::from(matches!(token.tag, b'{' | b'('))
                - i32::from(matches!(token.tag, b'}' | b')'));
            last = token.tag;
            if depth < 0 {
                return false;
            }
        }
        depth == 0 && matches!(last, b';' | b'}' | b',')
    }
}
