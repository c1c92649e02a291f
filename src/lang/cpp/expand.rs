//! Expands macro calls, one level at a time. Which macros are in force is the caller's to say.

use std::ops::Range;
use std::rc::Rc;

use bstr::ByteSlice;

use super::tokens::{self, Tokens};
use crate::lang::words::ascii_words;
use crate::lang::{Alphabet, Declaration, Kind, Span};

/// An expansion stops growing at this many tokens.
const MOST_PIECES: usize = 20_000;
/// Stands for "until nothing is left to expand".
pub const ALL_LEVELS: usize = 64;
/// How deeply arguments are expanded before they are pasted, and for how many levels each time.
const DEEPEST_ARGUMENT: usize = 3;
const ARGUMENT_LEVELS: usize = 16;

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
    /// Where it stands in the text that is being expanded, or what it is pasted from does. A piece
    /// of a macro's body has none.
    pub origin: Option<Span>,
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

pub struct Expansion {
    pub pieces: Vec<Piece>,
    /// It met a limit before the levels that were asked for were done.
    pub is_cut: bool,
}

pub fn pieces(text: &[u8]) -> Vec<Piece> {
    let list = tokens::read_alone(text);
    let tokens = Tokens { text, list: &list };
    (0..list.len())
        .map(|index| Piece::of(tokens, index))
        .collect()
}

/// Some tokens of a file, as pieces that keep their places.
pub fn placed_pieces(tokens: Tokens, range: Range<usize>) -> Vec<Piece> {
    let placed = |index: usize| Piece {
        origin: Some(tokens.at(index)),
        ..Piece::of(tokens, index)
    };
    range.map(placed).collect()
}

pub fn render(pieces: &[Piece]) -> String {
    render_with(pieces, |_| {})
}

/// Also tells `placed` at which offset each piece starts.
pub fn render_with(pieces: &[Piece], mut placed: impl FnMut(usize)) -> String {
    let mut text = String::new();
    for piece in pieces {
        let would_join = text.ends_with(is_letter) && piece.is_word();
        if would_join || piece.follows_blank && !text.is_empty() {
            text.push(' ');
        }
        placed(text.len());
        text += &piece.text;
    }
    text
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The index of the parenthesis that closes the first one, or the length if none does.
pub fn closing_parenthesis(pieces: &[Piece]) -> usize {
    let mut depth = 0;
    let closes = |piece: &Piece| {
        depth += piece.nesting();
        piece.is(")") && depth <= 0
    };
    pieces.iter().position(closes).unwrap_or(pieces.len())
}

impl Piece {
    fn of(tokens: Tokens, index: usize) -> Piece {
        Piece {
            text: tokens.word(index).to_str_lossy().into(),
            follows_blank: index > 0 && !tokens.touches_next(index - 1),
            ..Piece::default()
        }
    }

    /// Whether it is the word at a span, or is pasted from it.
    pub fn comes_from(&self, word: Span) -> bool {
        self.origin
            .is_some_and(|origin| origin.contains(word.start))
    }

    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_letter)
    }

    pub fn was_argument(&self) -> bool {
        self.was_argument
    }

    /// A macro's name is not expanded again inside its own expansion.
    pub fn may_expand(&self) -> bool {
        let mut within =
            std::iter::successors(self.within.as_deref(), |within| within.outer.as_deref());
        self.is_word() && !within.any(|within| within.name == self.text)
    }

    fn nesting(&self) -> i32 {
        i32::from(self.is("(")) - i32::from(self.is(")"))
    }
}

/// The arguments of one call.
struct Arguments<'p> {
    list: Vec<&'p [Piece]>,
    /// How many pieces they take up, with their parentheses.
    length: usize,
}

impl Macro {
    /// `parameters` has its parentheses, or is empty.
    pub fn new(parameters: &[u8], body: &[u8]) -> Macro {
        let listed = pieces(parameters);
        let words = listed.iter().filter(|piece| piece.is_word());
        let mut names: Vec<Rc<str>> = words.map(|piece| piece.text.clone()).collect();

        // `(a, ...)` has a last parameter with no name, where GCC's `(a, rest...)` names it.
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

    /// How many of its parameters its body leaves out, as a stub does.
    pub fn dropped_parameters(&self) -> usize {
        let is_dropped = |name: &&Rc<str>| self.body.iter().all(|piece| piece.text != **name);
        self.parameters.iter().flatten().filter(is_dropped).count()
    }

    pub fn takes_arguments(&self) -> bool {
        self.parameters.is_some()
    }

    fn pastes_at(&self, index: usize) -> bool {
        match self.body.get(index..index + 2) {
            Some([first, second]) => first.is("#") && second.is("#") && !second.follows_blank,
            _ => false,
        }
    }

    /// Splits a call's arguments off the pieces after its name. Fails if it needs some and has
    /// none.
    fn arguments<'p>(&self, rest: &'p [Piece]) -> Option<Arguments<'p>> {
        let mut list = Vec::new();
        let Some(parameters) = &self.parameters else {
            return Some(Arguments { list, length: 0 });
        };

        let mut start = 1;
        let mut depth = 0;
        for (index, piece) in rest.iter().enumerate() {
            depth += piece.nesting();
            let takes_the_rest = self.is_variadic && list.len() + 1 >= parameters.len();
            let is_separator = depth == 1 && piece.is(",") && !takes_the_rest;

            if depth <= 0 || is_separator {
                list.push(rest.get(start..index)?);
                start = index + 1;
            }
            if depth <= 0 {
                return Some(Arguments {
                    list,
                    length: index + 1,
                });
            }
        }
        None
    }
}

/// One call while its macro's body is being copied.
struct Substitution<'a> {
    called: &'a Macro,
    name: &'a Piece,
    arguments: &'a [&'a [Piece]],
    macros: Macros<'a>,
    depth: usize,
    within: Rc<Within>,
    out: Vec<Piece>,
}

/// What stands to the left of a `##`.
#[derive(Clone, Copy, PartialEq)]
enum Paste {
    No,
    /// An empty argument, so the right side stays as it is.
    ToNothing,
    ToLast,
}

impl<'a> Substitution<'a> {
    fn run(mut self) -> Vec<Piece> {
        let body = &self.called.body;
        let mut index = 0;
        let mut paste = Paste::No;
        let mut left_is_empty = false;
        let mut optional_end = None;

        while index < body.len() && self.out.len() < MOST_PIECES {
            if self.called.pastes_at(index) {
                paste = if left_is_empty {
                    Paste::ToNothing
                } else {
                    Paste::ToLast
                };
                index += 2;
            } else if body[index].is("__VA_OPT__") {
                // `__VA_OPT__(x)` is `x` if there are further arguments. Its parentheses go.
                let close = index + closing_parenthesis(&body[index..]);
                optional_end = Some(close);
                index = if self.has_further_arguments() {
                    index + 2
                } else {
                    close
                };
            } else if optional_end == Some(index) {
                index += 1;
            } else {
                let (next, after) = self.replacement(index, paste);
                left_is_empty = next.is_empty() && paste != Paste::ToLast;
                self.append(next, paste, body[index].follows_blank);
                paste = Paste::No;
                index = after;
            }
        }

        if let Some(first) = self.out.first_mut() {
            first.follows_blank = self.name.follows_blank;
        }
        self.out
    }

    fn argument(&self, parameter: &Piece) -> Option<&'a [Piece]> {
        let names = self.called.parameters.as_ref()?;
        let position = names.iter().position(|name| *name == parameter.text)?;
        Some(self.arguments.get(position).copied().unwrap_or_default())
    }

    fn has_further_arguments(&self) -> bool {
        let last = self
            .called
            .parameters
            .as_ref()
            .and_then(|names| names.len().checked_sub(1));
        let rest = last.and_then(|last| self.arguments.get(last));
        rest.is_some_and(|rest| !rest.is_empty())
    }

    /// What the body's piece at an index becomes, and the index after it.
    fn replacement(&self, index: usize, paste: Paste) -> (Vec<Piece>, usize) {
        let body = &self.called.body;
        let piece = &body[index];

        let quoted = body.get(index + 1).filter(|_| piece.is("#"));
        if let Some(argument) = quoted.and_then(|parameter| self.argument(parameter)) {
            let text = format!("{:?}", render(&self.ripened(argument))).into();
            return (
                vec![Piece {
                    text,
                    ..Piece::default()
                }],
                index + 2,
            );
        }

        let is_pasted = paste != Paste::No || self.called.pastes_at(index + 1);
        let passed = |piece: &Piece| Piece {
            was_argument: true,
            ..piece.clone()
        };
        let pieces = match self.argument(piece) {
            Some(argument) if is_pasted => self.ripened(argument),
            Some(argument) => argument.iter().map(passed).collect(),
            None => vec![Piece {
                within: Some(self.within.clone()),
                ..piece.clone()
            }],
        };
        (pieces, index + 1)
    }

    /// An argument that came through another macro has been expanded on the way: with
    /// `#define CAT(a, b) JOIN(a, b)`, `CAT(v, N)` pastes the value of `N`.
    fn ripened(&self, argument: &[Piece]) -> Vec<Piece> {
        let came_through_macro = argument.iter().any(|piece| piece.was_argument);
        if !came_through_macro || self.depth >= DEEPEST_ARGUMENT {
            return argument.to_vec();
        }
        expand_within(
            argument.to_vec(),
            self.macros,
            ARGUMENT_LEVELS,
            self.depth + 1,
        )
    }

    fn append(&mut self, mut next: Vec<Piece>, paste: Paste, follows_blank: bool) {
        let left = self.out.last_mut().filter(|_| paste == Paste::ToLast);

        match (left, next.first_mut()) {
            (Some(left), Some(right)) if left.is_word() && right.is_word() => {
                left.text = [&*left.text, &*right.text].concat().into();
                left.pasted_by = Some(self.name.text.clone());
                left.was_argument = false;
                left.origin = covering(left.origin, right.origin);
                next.remove(0);
            }
            // GCC's `, ## __VA_ARGS__` drops the comma when nothing follows.
            (Some(left), None) if left.is(",") => drop(self.out.pop()),
            (_, Some(first)) => first.follows_blank = follows_blank,
            _ => {}
        }
        self.out.append(&mut next);
    }
}

fn covering(one: Option<Span>, other: Option<Span>) -> Option<Span> {
    let both = one.into_iter().chain(other);
    both.reduce(|one, other| Span {
        start: one.start.min(other.start),
        end: one.end.max(other.end),
    })
}

/// Expands only the calls that have one word among their arguments, for as long as any does.
pub fn expand_around(mut pieces: Vec<Piece>, macros: Macros, word: Span) -> Expansion {
    for _ in 0..ALL_LEVELS {
        let holds_word = |after_name: &[Piece]| arguments_hold(after_name, word);
        match expand_once(&pieces, macros, 0, &holds_word) {
            Some(next) => pieces = next,
            None => break,
        }
    }

    let is_cut = pieces.len() >= MOST_PIECES;
    Expansion { pieces, is_cut }
}

/// Whether a word is in the parentheses that some pieces start with. Both pairs count in
/// `PICK(2)(word)`, where the first call gives the name of the second.
fn arguments_hold(mut pieces: &[Piece], word: Span) -> bool {
    while pieces.first().is_some_and(|first| first.is("(")) {
        let length = (closing_parenthesis(pieces) + 1).min(pieces.len());
        let (group, rest) = pieces.split_at(length);
        if group.iter().any(|piece| piece.comes_from(word)) {
            return true;
        }
        pieces = rest;
    }
    false
}

/// Replaces the macro calls among some pieces, then those in what they become, `levels` times over.
pub fn expand(pieces: Vec<Piece>, macros: Macros, levels: usize) -> Expansion {
    let pieces = expand_within(pieces, macros, levels.min(ALL_LEVELS), 0);

    let is_too_long = pieces.len() >= MOST_PIECES;
    let is_too_deep = levels >= ALL_LEVELS && expand_once(&pieces, macros, 0, &|_| true).is_some();
    Expansion {
        pieces,
        is_cut: is_too_long || is_too_deep,
    }
}

fn expand_within(
    mut pieces: Vec<Piece>,
    macros: Macros,
    levels: usize,
    depth: usize,
) -> Vec<Piece> {
    for _ in 0..levels {
        match expand_once(&pieces, macros, depth, &|_| true) {
            Some(next) => pieces = next,
            None => break,
        }
    }
    pieces
}

/// One level of expansion. `None` if there is nothing to expand, or no room. `is_wanted` is given
/// what follows a name.
fn expand_once(
    pieces: &[Piece],
    macros: Macros,
    depth: usize,
    is_wanted: &dyn Fn(&[Piece]) -> bool,
) -> Option<Vec<Piece>> {
    if pieces.len() >= MOST_PIECES {
        return None;
    }

    let mut out = Vec::new();
    let mut index = 0;
    let mut has_changed = false;

    while let Some(name) = pieces.get(index) {
        index += 1;
        let may_expand =
            out.len() < MOST_PIECES && name.may_expand() && is_wanted(&pieces[index..]);
        let called = if may_expand { macros(&name.text) } else { None };
        let arguments = called
            .as_ref()
            .and_then(|called| called.arguments(&pieces[index..]));

        let (Some(called), Some(arguments)) = (&called, arguments) else {
            out.push(name.clone());
            continue;
        };

        let within = Rc::new(Within {
            name: name.text.clone(),
            outer: name.within.clone(),
        });
        let substitution = Substitution {
            called,
            name,
            arguments: &arguments.list,
            macros,
            depth,
            within,
            out: Vec::new(),
        };
        out.extend(substitution.run());
        index += arguments.length;
        has_changed = true;
    }

    has_changed.then_some(out)
}

/// The fixed words that a macro pastes: `handle_`, in `#define CALL(name) handle_##name()`.
pub fn pasted_words<'t>(text: &'t [u8], found: &Declaration) -> Vec<&'t [u8]> {
    let body = found.body.of(text);
    if found.kind != Kind::Macro
        || found.parameters.is_empty()
        || !body.contains(&b'#')
        || !body.contains_str("##")
    {
        return Vec::new();
    }

    let is_blank = |letter: char| letter.is_whitespace() || letter == '\\';
    let is_pasted = |word: &Span| {
        let before = &text[..word.start as usize];
        let after = &text[word.end as usize..];
        before.trim_end_with(is_blank).ends_with(b"##")
            || after.trim_start_with(is_blank).starts_with(b"##")
    };
    let is_fixed =
        |word: &&[u8]| ascii_words(found.parameters.of(text)).all(|parameter| parameter != *word);

    let pasted = Alphabet::C.identifiers(text, found.body).filter(is_pasted);
    pasted.map(|word| word.of(text)).filter(is_fixed).collect()
}
