//! Expressions, as far as their shape decides what they mean. One that is not understood to its
//! end is [`Expression::Unknown`], and never a part taken for the whole.

use std::ops::Range;

use bstr::ByteSlice;

use super::builtin::Builtin;
use super::keywords::{Keyword, is_cpp_builtin};
use super::operands::{ASSIGNMENT, binary_at, is_cast};
use super::tokens::{self, ARROW, CHARACTER, NUMBER, SCOPE, STRING, Tokens, WORD};
use super::type_syntax::{self, Base, Layer, Path, TypeSyntax};

/// Bounds both nesting and the length of a chain such as `a.b.c`, so that no walk of an expression
/// can overflow the stack.
const DEEPEST: u32 = 96;

#[derive(Clone, Debug)]
pub enum Expression {
    Unknown,
    Name(Path),
    /// A literal, or what always has one type, as `sizeof` does.
    Builtin(Builtin),
    /// `0` or `NULL`, which is a number and a null pointer.
    Zero,
    /// A string literal, of these characters.
    Text(Builtin),
    Member {
        receiver: Box<Expression>,
        access: Access,
        name: Path,
    },
    Call(Box<Expression>, Arguments),
    Index(Box<Expression>, Box<Expression>),
    /// `*a`, `&a`, `-a`, `!a`, `++a` or `co_await a`, with the sign as it follows `operator`.
    Prefix(&'static str, Box<Expression>),
    /// `a++` or `a--`.
    Postfix(Box<Expression>),
    /// A cast or a `new`: the type is written down.
    Typed(TypeSyntax),
    Binary(&'static str, Box<Expression>, Box<Expression>),
    /// The two results of `?:`.
    Either(Box<Expression>, Box<Expression>),
    /// A lambda, with its result if that is written.
    Lambda(Option<TypeSyntax>),
    /// `{a, b}`.
    List(Vec<Expression>),
    /// `a...`, which stands for any number of arguments.
    Pack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Dot,
    Arrow,
}

#[derive(Clone, Debug, Default)]
pub struct Arguments {
    pub list: Vec<Expression>,
    /// With their brackets. A macro takes them as text.
    pub written: String,
}

impl Access {
    pub fn of(tag: u8) -> Option<Access> {
        match tag {
            b'.' => Some(Access::Dot),
            ARROW => Some(Access::Arrow),
            _ => None,
        }
    }
}

impl Arguments {
    pub fn is_braced(&self) -> bool {
        self.written.starts_with('{')
    }

    pub fn has_pack(&self) -> bool {
        self.list
            .iter()
            .any(|argument| matches!(argument, Expression::Pack))
    }
}

/// Reads the expression in a range of tokens.
pub fn parse(tokens: Tokens, range: Range<usize>) -> Expression {
    parse_within(tokens, range, 0)
}

/// Reads the operand that starts at a token, up to a sign that binds no tighter than some other.
pub fn operand_from(tokens: Tokens, start: usize, tighter_than: u8) -> Expression {
    let mut reader = Reader {
        tokens,
        at: start,
        end: tokens.len(),
        depth: 0,
    };
    let operand = reader.expression(tighter_than);

    let is_whole = matches!(reader.tag(), 0 | b')' | b']' | b'}' | b';' | b':')
        || binary_at(tokens, reader.at).is_some();
    if is_whole && reader.depth <= DEEPEST {
        operand
    } else {
        Expression::Unknown
    }
}

/// `12_km` is a call of `operator""_km`.
fn literal_call(suffix: &str, list: Vec<Expression>) -> Expression {
    let name = Expression::Name(Path::of(&format!("operator\"\"{suffix}")));
    Expression::Call(
        name.into(),
        Arguments {
            list,
            written: "()".to_owned(),
        },
    )
}

/// Reads an expression that stands in no file.
pub fn parse_text(text: &[u8]) -> Expression {
    let list = tokens::read_alone(text);
    parse(Tokens { text, list: &list }, 0..list.len())
}

/// Reads the arguments in the brackets that open at a token.
pub fn arguments(tokens: Tokens, open: usize) -> Arguments {
    arguments_within(tokens, open, 0)
}

fn parse_within(tokens: Tokens, range: Range<usize>, depth: u32) -> Expression {
    let mut reader = Reader {
        tokens,
        at: range.start,
        end: range.end,
        depth,
    };
    let expression = reader.expression(0);

    if reader.depth <= DEEPEST && reader.at >= reader.end {
        return expression;
    }

    // `PREFIX "text"` is a string, whatever the macro holds.
    let starts_with_macro = matches!(expression, Expression::Name(_));
    if starts_with_macro && reader.tag() == STRING {
        return Expression::Text(Builtin::Char);
    }
    Expression::Unknown
}

fn arguments_within(tokens: Tokens, open: usize, depth: u32) -> Arguments {
    let written = tokens.span(open..tokens.skip(open)).of(tokens.text);
    Arguments {
        list: items(tokens, open, depth),
        written: written.to_str_lossy().into_owned(),
    }
}

/// The expressions between the commas inside some brackets.
fn items(tokens: Tokens, open: usize, depth: u32) -> Vec<Expression> {
    let item = |range: Range<usize>| {
        let is_pack = range.len() > 3 && tokens.is_pair(range.end - 2, b"..");
        let is_rest_of_macro =
            range.len() <= 3 && tokens.is(range.end.wrapping_sub(1), "__VA_ARGS__");
        if is_pack || is_rest_of_macro {
            Expression::Pack
        } else {
            parse_within(tokens, range, depth)
        }
    };

    let mut ranges = tokens.split(tokens.inside(open), Tokens::after_expression_angles);
    // A list may end with a comma.
    ranges.pop_if(|last| last.end <= last.start && tokens.tag(open) == b'{');
    ranges.into_iter().map(item).collect()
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
            && let Some(binary) = binary_at(self.tokens, self.at)
            && binary.binding > tighter_than
            && self.deepen()
        {
            self.at += binary.sign.len();
            left = match binary.sign {
                "?" => self.either(left),
                "," => self.expression(binary.binding),
                _ if binary.binding == ASSIGNMENT => {
                    self.expression(ASSIGNMENT - 1);
                    left
                }
                sign => {
                    Expression::Binary(sign, left.into(), self.expression(binary.binding).into())
                }
            };
        }
        left
    }

    /// Reads the rest of `a ? b : c`, or of GCC's `a ?: c`.
    fn either(&mut self, condition: Expression) -> Expression {
        let first = if self.tag() == b':' {
            condition
        } else {
            self.expression(0)
        };
        self.at += 1;
        Expression::Either(first.into(), self.expression(ASSIGNMENT - 1).into())
    }

    fn unary(&mut self) -> Expression {
        let tokens = self.tokens;
        let start = self.at;
        if !self.deepen() {
            return Expression::Unknown;
        }

        if let Some(sign) = self.prefix_sign() {
            self.at += sign.len();
            return Expression::Prefix(sign, self.unary().into());
        }

        match (self.tag(), tokens.word(start)) {
            (b'(', _) if is_cast(tokens, start) => self.cast(),
            (WORD, b"new") if matches!(tokens.tag(start + 1), WORD | SCOPE | b'(') => {
                self.allocation()
            }
            (WORD, b"sizeof" | b"alignof") => self.size(),
            (WORD, b"co_await") => {
                self.at += 1;
                Expression::Prefix(" co_await", self.unary().into())
            }
            (WORD, b"typename" | b"__extension__") => {
                self.at += 1;
                self.unary()
            }
            _ => {
                let operand = self.primary();
                self.postfix(operand)
            }
        }
    }

    fn prefix_sign(&self) -> Option<&'static str> {
        Some(match self.tag() {
            b'+' if self.tokens.is_pair(self.at, b"++") => "++",
            b'-' if self.tokens.is_pair(self.at, b"--") => "--",
            b'*' => "*",
            b'&' => "&",
            b'!' => "!",
            b'-' => "-",
            b'+' => "+",
            b'~' => "~",
            _ => return None,
        })
    }

    fn cast(&mut self) -> Expression {
        let typed = Expression::Typed(type_syntax::type_id(
            self.tokens,
            self.tokens.inside(self.at),
        ));
        self.at = self.tokens.skip(self.at);

        // `(struct point){1, 2}.x` is a literal, and a member of that.
        if self.tag() == b'{' {
            self.at = self.tokens.skip(self.at);
            return self.postfix(typed);
        }
        self.unary();
        typed
    }

    /// `sizeof(T)`, `sizeof x` and `sizeof...(T)`.
    fn size(&mut self) -> Expression {
        self.at += 1;
        while self.tag() == b'.' {
            self.at += 1;
        }

        if self.tag() == b'(' {
            self.at = self.tokens.skip(self.at);
        } else {
            self.unary();
        }
        Expression::Builtin(Builtin::UnsignedLong)
    }

    /// `new (place) Box<int>[3]{…}`.
    fn allocation(&mut self) -> Expression {
        let tokens = self.tokens;
        self.at += 1;
        if self.tag() == b'(' {
            self.at = tokens.skip(self.at);
        }

        let start = self.at;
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
        let tokens = self.tokens;
        let start = self.at;
        let tag = self.tag();
        self.at = tokens.skip(start);

        match (tag, tokens.word(start)) {
            (NUMBER, b"0") if self.tag() != b'.' => Expression::Zero,
            (NUMBER | b'.', _) => self.number(start),
            (CHARACTER, literal) => Expression::Builtin(Builtin::of_characters(literal)),
            (STRING, _) => self.text(start),
            (b'(', _) if tokens.tag(start + 1) == b'{' => self.block_value(start + 1),
            (b'(', _) => parse_within(tokens, tokens.inside(start), self.depth),
            (b'{', _) => Expression::List(items(tokens, start, self.depth)),
            (b'[', _) => self.lambda(),
            (WORD, b"true" | b"false") => Expression::Builtin(Builtin::Bool),
            (WORD, b"nullptr") => Expression::Builtin(Builtin::Null),
            (WORD, b"NULL") => Expression::Zero,
            (WORD, word) if self.names_its_type(start, word) => self.named_cast(start),
            (WORD | SCOPE, _) => Expression::Name(self.path(start)),
            _ => Expression::Unknown,
        }
    }

    /// A number is several tokens if it has a point or a signed exponent: `1.5e-3f`.
    fn number(&mut self, start: usize) -> Expression {
        let tokens = self.tokens;
        let goes_on = |at: usize| match tokens.tag(at) {
            b'.' | b'\'' | NUMBER | WORD => true,
            b'+' | b'-' => {
                matches!(tokens.word(at - 1), [digit, .., b'e' | b'E'] if *digit != b'0')
            }
            _ => false,
        };
        while self.at < self.end && tokens.touches_next(self.at - 1) && goes_on(self.at) {
            self.at += 1;
        }

        let written = tokens.span(start..self.at).of(tokens.text).to_str_lossy();
        if let Some(suffix) = written.find('_') {
            let is_whole =
                Builtin::of_number(&written[..suffix]).is_none_or(|number| number < Builtin::Float);
            let passed = if is_whole {
                Builtin::UnsignedLongLong
            } else {
                Builtin::LongDouble
            };
            return literal_call(&written[suffix..], vec![Expression::Builtin(passed)]);
        }
        Builtin::of_number(&written).map_or(Expression::Unknown, Expression::Builtin)
    }

    /// Adjacent strings, with macros between them. `"a"_sv` is a call of the program's own.
    fn text(&mut self, start: usize) -> Expression {
        let tokens = self.tokens;
        let mut has_suffix = false;
        while matches!(self.tag(), STRING | WORD) {
            let is_lower_case = !tokens.word(self.at).iter().any(u8::is_ascii_uppercase);
            has_suffix = self.tag() == WORD && tokens.touches_next(self.at - 1) && is_lower_case;
            self.at += 1;
        }

        let text = Expression::Text(Builtin::of_characters(tokens.word(start)));
        if has_suffix {
            let suffix = tokens.word(self.at - 1).to_str_lossy();
            return literal_call(
                &suffix,
                vec![text, Expression::Builtin(Builtin::UnsignedLong)],
            );
        }
        text
    }

    /// GCC's `({ …; value; })`. If the value is a variable of the block, its declaration tells.
    fn block_value(&self, open: usize) -> Expression {
        let tokens = self.tokens;
        let mut statements = Vec::new();
        let mut start = open + 1;
        for index in tokens.outer(tokens.inside(open)) {
            let ends_block = tokens.tag(index) == b'{' && tokens.tag(tokens.skip(index)) != b';';
            if tokens.tag(index) == b';' || ends_block {
                statements.push(start..index);
                start = tokens.skip(index);
            }
        }

        let Some(last) = statements.pop() else {
            return Expression::Unknown;
        };
        let declaration = |statement: &Range<usize>| {
            let equals = tokens
                .outer(statement.clone())
                .find(|&at| tokens.tag(at) == b'=');
            let (written, name) =
                type_syntax::named_type(tokens, statement.start..equals.unwrap_or(statement.end));
            let is_named =
                !name.is_empty() && tokens.keyword(statement.start) != Some(Keyword::Statement);
            let is_used = last
                .clone()
                .any(|at| tokens.word(at) == name.of(tokens.text));
            (is_named && is_used).then(|| (written, equals.map(|equals| equals + 1..statement.end)))
        };

        match statements.iter().find_map(declaration) {
            Some((
                TypeSyntax {
                    base: Base::Auto, ..
                },
                Some(value),
            )) if last.len() == 1 => parse_within(tokens, value, self.depth),
            Some((written, _)) if last.len() == 1 => Expression::Typed(written),
            // The block's own variables mean nothing outside it, though a cast of one does.
            Some(_) => match parse_within(tokens, last, self.depth) {
                typed @ Expression::Typed(_) => typed,
                _ => Expression::Unknown,
            },
            None => parse_within(tokens, last, self.depth),
        }
    }

    /// `int(x)` and `static_cast<T>(x)`.
    fn names_its_type(&self, at: usize, word: &[u8]) -> bool {
        match self.tokens.keyword(at) {
            Some(keyword) => keyword == Keyword::Builtin || word.ends_with(b"_cast"),
            None => is_cpp_builtin(word) && matches!(self.tag(), b'(' | b'{'),
        }
    }

    fn named_cast(&mut self, start: usize) -> Expression {
        let tokens = self.tokens;
        let angles = tokens.after_angles(start + 1);
        self.at = tokens.skip(angles.unwrap_or(start + 1));

        let written = angles.map_or(start..start + 1, |after| start + 2..after - 1);
        Expression::Typed(type_syntax::type_id(tokens, written))
    }

    fn lambda(&mut self) -> Expression {
        let tokens = self.tokens;
        let find =
            |tag: u8, end: usize| tokens.outer(self.at..end).find(|&at| tokens.tag(at) == tag);
        let body = find(b'{', self.end).unwrap_or(self.end);
        let arrow = find(ARROW, body);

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
        loop {
            let start = self.at;
            let tag = self.tag();
            let is_call = tag == b'(' || tag == b'{' && matches!(operand, Expression::Name(_));
            let is_step = matches!(tag, b'+' | b'-') && tokens.is_pair(start, &[tag, tag]);
            let access = Access::of(tag).filter(|_| tokens.tag(start + 1) == WORD);

            let goes_on = is_call || is_step || tag == b'[' || access.is_some();
            if !goes_on || !self.deepen() {
                return operand;
            }

            let inner = Box::new(operand);
            self.at = tokens.skip(start);
            operand = if let Some(access) = access {
                Expression::Member {
                    receiver: inner,
                    access,
                    name: self.path(start + 1),
                }
            } else if is_call {
                Expression::Call(inner, arguments_within(tokens, start, self.depth))
            } else if is_step {
                self.at += 1;
                Expression::Postfix(inner)
            } else {
                Expression::Index(
                    inner,
                    parse_within(tokens, tokens.inside(start), self.depth).into(),
                )
            };
        }
    }
}
