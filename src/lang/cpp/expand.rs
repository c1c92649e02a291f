//! Expands macro calls, one level at a time.

use std::rc::Rc;

use bstr::ByteSlice;

use super::tokens::{self, Tokens};

/// An expansion stops growing at this many tokens.
const MOST_PIECES: usize = 20_000;
/// Stands for "until nothing is left to expand".
pub const ALL_LEVELS: usize = 64;

/// A token that no longer has a place in a file.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub text: Rc<str>,
    follows_blank: bool,
    /// The macros whose expansion it came out of, which it may not call again.
    within: Option<Rc<Within>>,
    /// It was passed as an argument, so a preprocessor would have expanded it by now.
    was_argument: bool,
    /// The macro whose `##` made it.
    pub pasted_by: Option<Rc<str>>,
}

#[derive(Debug)]
struct Within {
    name: Rc<str>,
    outer: Option<Rc<Within>>,
}

#[derive(Debug)]
pub struct Macro {
    /// `None` for a macro that takes no parentheses.
    parameters: Option<Vec<Rc<str>>>,
    is_variadic: bool,
    body: Vec<Piece>,
}

pub type Macros<'a> = &'a dyn Fn(&str) -> Option<Rc<Macro>>;

pub fn pieces(text: &[u8]) -> Vec<Piece> {
    let list = tokens::read_alone(text);
    let tokens = Tokens { text, list: &list };
    let piece = |index: usize| Piece {
        text: tokens.word(index).to_str_lossy().into(),
        follows_blank: index > 0 && !tokens.touches_next(index - 1),
        ..Piece::default()
    };
    (0..list.len()).map(piece).collect()
}

pub fn render(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        let would_join =
            text.ends_with(|last: char| last.is_alphanumeric() || last == '_') && piece.is_word();
        text.extend((piece.follows_blank && !text.is_empty() || would_join).then_some(' '));
        text += &piece.text;
    }
    text
}

impl Piece {
    fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_alphanumeric() || first == '_')
    }

    fn may_expand(&self) -> bool {
        let mut within =
            std::iter::successors(self.within.as_deref(), |within| within.outer.as_deref());
        self.is_word() && !within.any(|within| within.name == self.text)
    }
}

impl Macro {
    /// `parameters` has its parentheses, or is empty.
    pub fn new(parameters: &[u8], body: &[u8]) -> Macro {
        let listed = pieces(parameters);
        let mut names: Vec<Rc<str>> = listed
            .iter()
            .filter(|piece| piece.is_word())
            .map(|piece| piece.text.clone())
            .collect();
        let dots = listed.iter().position(|piece| piece.is("."));
        if dots.is_some_and(|dots| dots > 0 && !listed[dots - 1].is_word()) {
            names.push("__VA_ARGS__".into());
        }
        Macro {
            parameters: (!listed.is_empty()).then_some(names),
            is_variadic: dots.is_some(),
            body: pieces(body),
        }
    }

    fn pastes_at(&self, index: usize) -> bool {
        matches!(self.body.get(index..index + 2), Some([first, second]) if first.is("#") && second.is("#") && !second.follows_blank)
    }

    /// Splits off the call's arguments. Returns them with how many pieces they take up.
    fn arguments<'p>(&self, rest: &'p [Piece]) -> Option<(Vec<&'p [Piece]>, usize)> {
        let Some(parameters) = &self.parameters else {
            return Some((Vec::new(), 0));
        };
        let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
        for (index, piece) in rest.iter().enumerate() {
            depth += i32::from(piece.is("(")) - i32::from(piece.is(")"));
            let is_last = self.is_variadic && arguments.len() + 1 >= parameters.len();
            if depth <= 0 || depth == 1 && piece.is(",") && !is_last {
                arguments.push(rest.get(start..index)?);
                start = index + 1;
            }
            if depth <= 0 {
                return Some((arguments, index + 1));
            }
        }
        None
    }

    fn substitute(
        &self,
        call: &Piece,
        arguments: &[&[Piece]],
        macros: Macros,
        depth: usize,
    ) -> Vec<Piece> {
        let within = Some(Rc::new(Within {
            name: call.text.clone(),
            outer: call.within.clone(),
        }));
        let argument = |piece: &Piece| {
            let position = self
                .parameters
                .as_ref()?
                .iter()
                .position(|name| *name == piece.text)?;
            Some(arguments.get(position).copied().unwrap_or_default())
        };
        let ripe = |argument: &[Piece]| match argument.iter().any(|piece| piece.was_argument) {
            true => expand_within(argument.to_vec(), macros, ALL_LEVELS / 4, depth + 1),
            false => argument.to_vec(),
        };
        let (mut out, mut index, mut joins): (Vec<Piece>, usize, bool) = (Vec::new(), 0, false);
        let (mut left_is_empty, mut optional_end) = (false, None);
        while let Some(piece) = self.body.get(index).filter(|_| out.len() < MOST_PIECES) {
            if self.pastes_at(index) {
                (index, joins) = (index + 2, true);
                continue;
            }
            // `__VA_OPT__(x)` is `x` if there are further arguments. Its parentheses go either way.
            if piece.is("__VA_OPT__") {
                let close = index + closing_parenthesis(&self.body[index..]);
                let has_more = self
                    .parameters
                    .as_ref()
                    .and_then(|names| arguments.get(names.len().checked_sub(1)?))
                    .is_some_and(|rest| !rest.is_empty());
                (index, optional_end) = if has_more {
                    (index + 2, Some(close))
                } else {
                    (close + 1, None)
                };
                continue;
            }
            index += 1;
            if optional_end == Some(index - 1) {
                continue;
            }
            let quoted = self
                .body
                .get(index)
                .filter(|_| piece.is("#"))
                .and_then(argument);
            let mut next = match (quoted, argument(piece)) {
                (Some(quoted), _) => {
                    vec![Piece {
                        text: format!("{:?}", render(&ripe(quoted))).into(),
                        ..Piece::default()
                    }]
                }
                (_, Some(argument)) if joins || self.pastes_at(index) => ripe(argument),
                (_, Some(argument)) => argument
                    .iter()
                    .map(|piece| Piece {
                        was_argument: true,
                        ..piece.clone()
                    })
                    .collect(),
                _ => vec![Piece {
                    within: within.clone(),
                    ..piece.clone()
                }],
            };
            index += usize::from(quoted.is_some());
            let is_empty = next.is_empty();
            match (
                out.last_mut().filter(|_| joins && !left_is_empty),
                next.first_mut(),
            ) {
                (Some(left), Some(right)) if left.is_word() && right.is_word() => {
                    left.text = [&*left.text, &*right.text].concat().into();
                    (left.pasted_by, left.was_argument) = (Some(call.text.clone()), false);
                    next.remove(0);
                }
                // GCC's `, ## __VA_ARGS__` drops the comma when nothing follows.
                (Some(left), None) if left.is(",") => drop(out.pop()),
                (_, Some(first)) => first.follows_blank = piece.follows_blank,
                _ => {}
            }
            (left_is_empty, joins) = (is_empty && (!joins || left_is_empty), false);
            out.append(&mut next);
        }
        if let Some(first) = out.first_mut() {
            first.follows_blank = call.follows_blank;
        }
        out
    }
}

fn closing_parenthesis(pieces: &[Piece]) -> usize {
    let mut depth = 0;
    let closes = |piece: &Piece| {
        depth += i32::from(piece.is("(")) - i32::from(piece.is(")"));
        piece.is(")") && depth <= 0
    };
    pieces.iter().position(closes).unwrap_or(pieces.len())
}

/// Replaces the macro calls among some pieces, and then the calls in what they become, `levels` times over.
pub fn expand(pieces: Vec<Piece>, macros: Macros, levels: usize) -> Vec<Piece> {
    expand_within(pieces, macros, levels, 0)
}

fn expand_within(
    mut pieces: Vec<Piece>,
    macros: Macros,
    levels: usize,
    depth: usize,
) -> Vec<Piece> {
    for _ in 0..if depth > 3 { 0 } else { levels.min(ALL_LEVELS) } {
        let (mut out, mut index, mut changed) = (Vec::new(), 0, false);
        while let Some(piece) = pieces.get(index) {
            index += 1;
            let called = (out.len() < MOST_PIECES && piece.may_expand())
                .then(|| macros(&piece.text))
                .flatten();
            match called
                .as_ref()
                .and_then(|called| Some((called, called.arguments(&pieces[index..])?)))
            {
                Some((called, (arguments, length))) => {
                    out.extend(called.substitute(piece, &arguments, macros, depth));
                    (index, changed) = (index + length, true);
                }
                None => out.push(piece.clone()),
            }
        }
        pieces = out;
        if !changed || pieces.len() >= MOST_PIECES {
            break;
        }
    }
    pieces
}
