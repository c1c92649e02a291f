//! Expressions, as far as their shape decides their type.

use std::ops::Range;

use super::keywords::Keyword;
use super::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, Tokens, WORD};
use super::type_syntax::{self, Base, Builtin, Layer, Path, TypeSyntax};

/// Bounds both nesting and the length of a chain such as `a.b.c`, so that no walk of an expression can overflow the
/// stack.
const DEEPEST: u32 = 96;

#[derive(Clone, Debug)]
pub enum Expression {
    Unknown,
    Name(Path),
    Builtin(Builtin),
    /// The number 0, which is also a null pointer.
    Zero,
    Member {
        receiver: Box<Expression>,
        through_pointer: bool,
        name: Path,
    },
    /// The arguments stay tokens until someone needs them.
    Call {
        callee: Box<Expression>,
        arguments: Vec<Range<usize>>,
    },
    Index(Box<Expression>),
    Dereference(Box<Expression>),
    Address(Box<Expression>),
    /// A cast, a `new` or a string: the type is written down.
    Typed(TypeSyntax),
    Binary {
        operator: String,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    Either(Box<Expression>, Box<Expression>),
    /// A lambda, with its result if that is written.
    Lambda(Option<TypeSyntax>),
}

/// Reads the expression in a range of tokens.
pub fn parse(tokens: Tokens, range: Range<usize>) -> Expression {
    Reader {
        tokens,
        at: range.start,
        end: range.end,
        depth: 0,
    }
    .expression(0)
}

/// The first token of the operand that ends just before `end`: for `a.f(x)[0]`, the `a`.
pub fn operand_start(tokens: Tokens, end: usize) -> Option<usize> {
    let mut at = end;
    for _ in 0..4 * DEEPEST {
        let last = at.checked_sub(1)?;
        at = match tokens.tag(last) {
            b')' | b']' | b'}' => tokens.partner(last)?,
            b'>' => tokens.angles_start(last)?,
            WORD | STRING => last,
            b'+' | b'-' if tokens.before(last) == tokens.tag(last) => {
                at = last - 1;
                continue;
            }
            _ => return None,
        };
        let previous = at.wrapping_sub(1);
        if !matches!(tokens.tag(at), WORD | STRING) {
            if !ends_operand(tokens, previous) {
                return Some(at);
            }
            continue;
        }
        at -= usize::from(
            tokens.is(previous, "template")
                && matches!(tokens.before(previous), b'.' | ARROW | SCOPE),
        );
        match tokens.before(at) {
            SCOPE if !ends_scope(tokens, at.wrapping_sub(2)) => return Some(at - 1),
            b'.' | ARROW | SCOPE => at -= 1,
            _ => return Some(at),
        }
    }
    None
}

/// The first token of the qualified name whose last part is at `name`.
pub fn path_start(tokens: Tokens, mut name: usize) -> usize {
    for _ in 0..DEEPEST {
        name -= usize::from(
            tokens.is(name.wrapping_sub(1), "template") && tokens.before(name - 1) == SCOPE,
        );
        if tokens.before(name) != SCOPE {
            break;
        }
        let last = name.wrapping_sub(2);
        name = match tokens.tag(last) {
            _ if !ends_scope(tokens, last) => return name - 1,
            b'>' => tokens.angles_start(last).map_or(last, |open| open - 1),
            _ => last,
        };
    }
    name
}

fn ends_scope(tokens: Tokens, index: usize) -> bool {
    tokens.is_name(index)
        && !matches!(
            tokens.word(index),
            b"new" | b"throw" | b"typename" | b"using" | b"public"
        )
        || tokens.tag(index) == b'>' && tokens.angles_start(index).is_some()
}

/// Whether a bracket after this token is a call or an index, and not the start of something new.
fn ends_operand(tokens: Tokens, index: usize) -> bool {
    match tokens.tag(index) {
        WORD => match tokens.keyword(index) {
            Some(keyword) => {
                keyword == Keyword::Expression && tokens.word(index).ends_with(b"_cast")
            }
            None => !matches!(tokens.word(index), b"throw" | b"delete"),
        },
        b'>' => tokens.angles_start(index).is_some(),
        b']' => true,
        // Not the condition of `if (a) (*b).c`, nor the cast of `(int)(a)->b`.
        b')' => tokens.partner(index).is_some_and(|open| {
            tokens.keyword(open.wrapping_sub(1)) != Some(Keyword::Statement)
                && (tokens.is_name(open.wrapping_sub(1))
                    || tokens.before(open) == b'>'
                    || !is_cast(tokens, open))
        }),
        _ => false,
    }
}

/// Whether the parentheses at `open` hold a type and have an operand after them.
fn is_cast(tokens: Tokens, open: usize) -> bool {
    let (inside, after) = (tokens.inside(open), tokens.skip(open));
    let mut at = inside.start;
    let mut is_surely_type = false;
    while at < inside.end && matches!(tokens.tag(at), WORD | SCOPE) {
        is_surely_type |= tokens
            .keyword(at)
            .is_some_and(|keyword| keyword != Keyword::Expression);
        at = if tokens.keyword(at) == Some(Keyword::TypeOf) {
            tokens.skip(at + 1)
        } else {
            tokens.after_angles(at + 1).unwrap_or(at + 1)
        };
    }
    let is_suffix = |index: usize| {
        matches!(tokens.tag(index), b'*' | b'&' | b'[')
            || tokens.keyword(index) == Some(Keyword::Qualifier)
    };
    if at == inside.start || !is_surely_type && !tokens.outer(at..inside.end).all(is_suffix) {
        return false;
    }
    match tokens.tag(after) {
        WORD | NUMBER | STRING | CHARACTER | b'(' | b'{' | b'~' => true,
        b'*' | b'&' | b'-' | b'!' | SCOPE => {
            is_surely_type || matches!(tokens.before(inside.end), b'*' | b'&')
        }
        _ => false,
    }
}

/// Longer spellings come first. A higher number binds tighter.
const BINARY: &[(&str, u8)] = &[
    ("<<=", 2),
    (">>=", 2),
    ("<=>", 9),
    ("||", 3),
    ("&&", 4),
    ("==", 8),
    ("!=", 8),
    ("<=", 9),
    (">=", 9),
    ("<<", 10),
    (">>", 10),
    ("+=", 2),
    ("-=", 2),
    ("*=", 2),
    ("/=", 2),
    ("%=", 2),
    ("|=", 2),
    ("&=", 2),
    ("^=", 2),
    ("=", 2),
    ("?", 2),
    (",", 1),
    ("|", 5),
    ("^", 6),
    ("&", 7),
    ("<", 9),
    (">", 9),
    ("+", 11),
    ("-", 11),
    ("*", 12),
    ("/", 12),
    ("%", 12),
];

/// The binary operator that starts at a token, with how tightly it binds.
fn binary_at(tokens: Tokens, index: usize) -> Option<(&'static str, u8)> {
    let rest = tokens.text.get(tokens.list.get(index)?.start as usize..)?;
    BINARY
        .iter()
        .copied()
        .find(|(spelling, _)| rest.starts_with(spelling.as_bytes()))
        .filter(|_| tokens.tag(index) != ARROW)
}

/// Whether `=`, `+=` or the like starts at a token.
pub fn is_assignment(tokens: Tokens, index: usize) -> bool {
    binary_at(tokens, index).is_some_and(|(spelling, binding)| binding == 2 && spelling != "?")
}

struct Reader<'a> {
    tokens: Tokens<'a>,
    at: usize,
    end: usize,
    depth: u32,
}

impl Reader<'_> {
    fn tag(&self) -> u8 {
        if self.at < self.end {
            self.tokens.tag(self.at)
        } else {
            0
        }
    }

    /// Counts one more level, and gives up on the rest once there are too many.
    fn deepen(&mut self) -> bool {
        self.depth += 1;
        if self.depth > DEEPEST {
            self.at = self.end;
        }
        self.depth <= DEEPEST
    }

    fn expression(&mut self, tighter_than: u8) -> Expression {
        let mut left = self.unary();
        while self.at < self.end
            && let Some((operator, binding)) =
                binary_at(self.tokens, self.at).filter(|&(_, binding)| binding > tighter_than)
            && self.deepen()
        {
            self.at += operator.len();
            let right = self.expression(if binding == 2 { 1 } else { binding });
            left = match operator {
                "?" => {
                    self.at += 1;
                    Expression::Either(right.into(), self.expression(1).into())
                }
                "," => right,
                _ if binding == 2 => left,
                _ => Expression::Binary {
                    operator: operator.to_owned(),
                    left: left.into(),
                    right: right.into(),
                },
            };
        }
        left
    }

    fn unary(&mut self) -> Expression {
        let (tokens, start, tag) = (self.tokens, self.at, self.tag());
        if !self.deepen() {
            return Expression::Unknown;
        }
        match tag {
            b'*' | b'&' | b'!' | b'-' | b'+' | b'~' => {
                self.at += 1;
                let operand = self.unary();
                match tag {
                    b'*' => Expression::Dereference(operand.into()),
                    b'&' => Expression::Address(operand.into()),
                    b'!' => Expression::Builtin(Builtin::Bool),
                    _ => operand,
                }
            }
            b'(' if is_cast(tokens, start) => {
                self.at = tokens.skip(start);
                self.unary();
                Expression::Typed(type_syntax::type_id(tokens, tokens.inside(start)))
            }
            WORD if tokens.is(start, "new")
                && matches!(tokens.tag(start + 1), WORD | SCOPE | b'(') =>
            {
                self.allocation()
            }
            WORD if tokens.is(start, "sizeof") || tokens.is(start, "alignof") => {
                self.at = tokens.skip(start + 1);
                Expression::Builtin(Builtin::UnsignedLong)
            }
            _ => {
                let operand = self.primary();
                self.postfix(operand)
            }
        }
    }

    fn allocation(&mut self) -> Expression {
        let tokens = self.tokens;
        let start = if tokens.tag(self.at + 1) == b'(' {
            tokens.skip(self.at + 1)
        } else {
            self.at + 1
        };
        self.at = start;
        while matches!(self.tag(), WORD | SCOPE | b'*') {
            self.at = tokens.after_angles(self.at + 1).unwrap_or(self.at + 1);
        }
        let mut written = type_syntax::type_id(tokens, start..self.at);
        written.layers.push(Layer::Pointer);
        while matches!(self.tag(), b'(' | b'{' | b'[') {
            self.at = tokens.skip(self.at);
        }
        Expression::Typed(written)
    }

    fn primary(&mut self) -> Expression {
        let (tokens, start, tag) = (self.tokens, self.at, self.tag());
        self.at = tokens.skip(start);
        match (tag, tokens.word(start)) {
            (NUMBER, word) => self.number(word),
            (CHARACTER, _) => Expression::Builtin(Builtin::Char),
            (STRING, _) => {
                while matches!(self.tag(), STRING | WORD) {
                    self.at += 1;
                }
                Expression::Typed(TypeSyntax {
                    base: Base::Builtin(Builtin::Char),
                    is_const: true,
                    layers: vec![Layer::Pointer],
                    references: 0,
                })
            }
            (b'(', _) => {
                let inside = tokens.inside(start);
                Reader {
                    tokens,
                    at: inside.start,
                    end: inside.end,
                    depth: self.depth,
                }
                .expression(0)
            }
            (b'[', _) => self.lambda(),
            (WORD, b"true" | b"false") => Expression::Builtin(Builtin::Bool),
            (WORD, b"nullptr" | b"NULL") => Expression::Builtin(Builtin::Null),
            (WORD, word)
                if tokens.keyword(start) == Some(Keyword::Builtin)
                    || word.ends_with(b"_cast") && tokens.keyword(start).is_some() =>
            {
                let angles = tokens.after_angles(start + 1);
                self.at = tokens.skip(angles.unwrap_or(start + 1));
                Expression::Typed(type_syntax::type_id(
                    tokens,
                    angles.map_or(start..start + 1, |after| start + 2..after - 1),
                ))
            }
            (WORD | SCOPE, _) => Expression::Name(self.path(start)),
            _ => Expression::Unknown,
        }
    }

    fn number(&mut self, word: &[u8]) -> Expression {
        if self.tag() == b'.' {
            self.at += 1 + usize::from(matches!(self.tokens.tag(self.at + 1), NUMBER | WORD));
            let is_float = self.tokens.word(self.at - 1).ends_with(b"f");
            return Expression::Builtin(if is_float {
                Builtin::Float
            } else {
                Builtin::Double
            });
        }
        let has = |letter: u8| word.iter().any(|byte| byte.eq_ignore_ascii_case(&letter));
        Expression::Builtin(match (has(b'u'), has(b'l')) {
            _ if word == b"0" => return Expression::Zero,
            (true, true) => Builtin::UnsignedLong,
            (true, false) => Builtin::Unsigned,
            (false, true) => Builtin::Long,
            (false, false) => Builtin::Int,
        })
    }

    fn lambda(&mut self) -> Expression {
        let tokens = self.tokens;
        let body = tokens
            .outer(self.at..self.end)
            .find(|&index| tokens.tag(index) == b'{')
            .unwrap_or(self.end);
        let arrow = tokens
            .outer(self.at..body)
            .find(|&index| tokens.tag(index) == ARROW);
        self.at = tokens.skip(body);
        Expression::Lambda(arrow.map(|arrow| type_syntax::type_id(tokens, arrow + 1..body)))
    }

    fn path(&mut self, start: usize) -> Path {
        let (path, after) = type_syntax::path(self.tokens, start, Tokens::after_expression_angles);
        self.at = after;
        path
    }

    fn postfix(&mut self, mut operand: Expression) -> Expression {
        let tokens = self.tokens;
        while self.deepen() {
            let (start, tag) = (self.at, self.tag());
            operand = match tag {
                b'(' | b'{' if tag == b'(' || matches!(operand, Expression::Name(_)) => {
                    self.at = tokens.skip(start);
                    Expression::Call {
                        callee: operand.into(),
                        arguments: tokens
                            .split(tokens.inside(start), Tokens::after_expression_angles),
                    }
                }
                b'[' => {
                    self.at = tokens.skip(start);
                    Expression::Index(operand.into())
                }
                b'.' | ARROW if tokens.tag(start + 1) == WORD => Expression::Member {
                    receiver: operand.into(),
                    through_pointer: tag == ARROW,
                    name: self.path(start + 1),
                },
                b'+' | b'-' if tokens.is_pair(start, &[tag, tag]) => {
                    self.at += 2;
                    operand
                }
                _ => {
                    self.depth -= 1;
                    break;
                }
            };
        }
        operand
    }
}
