//! Evaluates an `#if` line, when only some of its macros are known.
//!
//! First each name is replaced by what it stands for, and then the numbers are worked out. Each
//! number remembers how well it is known, so `defined(KNOWN) || UNKNOWN` can still be settled.

use std::rc::Rc;

use super::conditions::Truth;
use super::expand::{self, Macro, Piece};

/// How deeply parentheses, and macros within macros, may nest.
const DEEPEST: u32 = 64;
/// The most numbers and signs that a line may become.
const MOST_TERMS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Knowledge {
    /// It is what the likeliest build has.
    Likely,
    /// Only whether it is zero is known, as for `X` under `#if X`.
    AsTruth,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Value {
    pub number: i64,
    knowledge: Knowledge,
    is_unsigned: bool,
}

impl Value {
    pub fn exact(number: i64) -> Value {
        Value {
            number,
            knowledge: Knowledge::Exact,
            is_unsigned: false,
        }
    }

    pub fn likely(number: i64) -> Value {
        Value::exact(number).unsure()
    }

    /// A value of which only its truth is known.
    pub fn as_truth(holds: bool) -> Value {
        Value {
            knowledge: Knowledge::AsTruth,
            ..Value::exact(holds.into())
        }
    }

    fn unsure(self) -> Value {
        Value {
            knowledge: Knowledge::Likely,
            ..self
        }
    }

    fn unsigned_if(self, is_unsigned: bool) -> Value {
        Value {
            is_unsigned,
            ..self
        }
    }

    pub fn of(truth: Truth) -> Value {
        let number = i64::from(truth.is_likely());
        if truth.is_known() {
            Value::exact(number)
        } else {
            Value::likely(number)
        }
    }

    pub fn truth(self) -> Truth {
        match self.knowledge {
            Knowledge::Likely => Truth::likely(self.number != 0),
            _ => Truth::known(self.number != 0),
        }
    }

    /// A number that is worked out from this one and another.
    fn with(self, other: Value, number: i64) -> Value {
        match self.knowledge.min(other.knowledge) {
            Knowledge::Exact => Value::exact(number),
            _ => Value::likely(number),
        }
    }
}

/// What a name stands for in a condition.
pub enum Replacement {
    Value(Value),
    /// The likeliest definition in the text, and whether it is the one in force.
    Text(Rc<Macro>, Truth),
}

/// The macros in force at a directive.
pub trait Macros {
    fn is_defined(&self, name: &str) -> Truth;

    fn replacement(&self, name: &str) -> Replacement;

    /// The value of a call that is no matter of expansion: `__has_include(<a.h>)`, `IS_ENABLED(X)`.
    fn test(&self, name: &str, argument: &str) -> Option<Value>;
}

/// Whether one `#if`, `#ifdef`, `#elif` or `#else` line holds.
pub fn holds(directive: &[u8], macros: &dyn Macros) -> Truth {
    let pieces = expand::pieces(directive);
    let word = |index: usize| pieces.get(index).map_or("", |piece| &*piece.text);

    match word(1) {
        "else" => Truth::On,
        "ifdef" | "elifdef" => macros.is_defined(word(2)),
        "ifndef" | "elifndef" => !macros.is_defined(word(2)),
        _ => value(pieces.get(2..).unwrap_or_default(), macros).truth(),
    }
}

/// The value of arithmetic that has no names in it.
pub fn constant(text: &[u8]) -> Option<i64> {
    let value = value(&expand::pieces(text), &NoMacros);
    (value.knowledge == Knowledge::Exact).then_some(value.number)
}

struct NoMacros;

impl Macros for NoMacros {
    fn is_defined(&self, _name: &str) -> Truth {
        Truth::LikelyOff
    }

    fn replacement(&self, _name: &str) -> Replacement {
        Replacement::Value(Value::likely(0))
    }

    fn test(&self, _name: &str, _argument: &str) -> Option<Value> {
        None
    }
}

fn value(pieces: &[Piece], macros: &dyn Macros) -> Value {
    let mut replacer = Replacer {
        macros,
        terms: Vec::new(),
        is_whole: true,
    };
    replacer.replace(pieces, Truth::On, 0);

    let mut reader = Reader {
        terms: &replacer.terms,
        at: 0,
        depth: 0,
        is_sound: true,
    };
    let value = reader.choice();

    let is_understood = replacer.is_whole && reader.is_sound && reader.at == reader.terms.len();
    if is_understood {
        value
    } else {
        Value::likely(value.number)
    }
}

/// An integer as C writes it: `10`, `010`, `0x1F`, `0b11`, `1'000UL`.
pub fn number(word: &str) -> Option<i64> {
    let word = word.to_ascii_lowercase().replace('\'', "");
    let digits = word.trim_end_matches(['u', 'l', 'z']);

    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', _, ..] => (&digits[1..], 8),
        _ => (digits, 10),
    };

    // What does not fit is kept above all else, so that it still compares as large.
    let number = i128::from_str_radix(digits, radix).ok()?;
    Some(i64::try_from(number).unwrap_or(i64::MAX))
}

/// The code of a character literal: `'A'`, `'\n'`, `'\x41'`, `L'\0'`.
fn character(literal: &str) -> Option<i64> {
    let inside = literal.split_once('\'')?.1.strip_suffix('\'')?;

    let code = match inside.as_bytes() {
        [letter] => *letter,
        [b'\\', b'x', ..] => return i64::from_str_radix(&inside[2..], 16).ok(),
        [b'\\', b'0'..=b'7', ..] => return i64::from_str_radix(&inside[1..], 8).ok(),
        br"\a" => 7,
        br"\b" => 8,
        br"\t" => b'\t',
        br"\n" => b'\n',
        br"\v" => 11,
        br"\f" => 12,
        br"\r" => b'\r',
        [b'\\', escaped] => *escaped,
        _ => return None,
    };
    Some(code.into())
}

#[derive(Clone, Copy)]
enum Term {
    Number(Value),
    Sign(&'static str),
}

/// Each way to write a sign, the longer first, with the sign that it is.
#[rustfmt::skip]
const SIGNS: &[(&str, &str)] = &[
    ("||", "||"), ("&&", "&&"), ("==", "=="), ("!=", "!="), ("<=", "<="), (">=", ">="),
    ("<<", "<<"), (">>", ">>"), ("|", "|"), ("^", "^"), ("&", "&"), ("<", "<"), (">", ">"),
    ("+", "+"), ("-", "-"), ("*", "*"), ("/", "/"), ("%", "%"), ("!", "!"), ("~", "~"),
    ("(", "("), (")", ")"), ("?", "?"), (":", ":"), ("or", "||"), ("and", "&&"), ("not", "!"),
    ("not_eq", "!="), ("bitor", "|"), ("xor", "^"), ("bitand", "&"), ("compl", "~"),
];

/// The sign that some pieces start with, and how many of them it takes.
fn sign_at(pieces: &[Piece]) -> Option<(&'static str, usize)> {
    let spelled = |&(written, sign): &(&str, &'static str)| match pieces {
        [first, ..] if first.is(written) => Some((sign, 1)),
        [first, second, ..] if written.strip_prefix(&*first.text) == Some(&*second.text) => {
            (!first.is_word()).then_some((sign, 2))
        }
        _ => None,
    };
    SIGNS.iter().find_map(spelled)
}

/// Turns a line into numbers and signs.
struct Replacer<'a> {
    macros: &'a dyn Macros,
    terms: Vec<Term>,
    /// Nothing was left out, for its size or for not being understood.
    is_whole: bool,
}

impl Replacer<'_> {
    /// `in_force` says how sure it is that these pieces are the ones that a compiler would read.
    fn replace(&mut self, mut rest: &[Piece], in_force: Truth, depth: u32) {
        while let Some(first) = rest.first() {
            if depth > DEEPEST || self.terms.len() > MOST_TERMS {
                self.is_whole = false;
                return;
            }

            let taken = if let Some((sign, length)) = sign_at(rest) {
                self.terms.push(Term::Sign(sign));
                length
            } else if let Some(number) = number(&first.text).or_else(|| character(&first.text)) {
                // A number too large to hold is not known exactly.
                let is_exact = number < i64::MAX;
                let is_unsigned = !first.text.ends_with('\'') && first.text.contains(['u', 'U']);
                let value = Value::exact(number).unsigned_if(is_unsigned);
                self.push(value, in_force.min(Truth::known(is_exact)));
                1
            } else if first.is("defined") {
                self.defined(rest, in_force)
            } else if first.is_word() {
                self.name(rest, in_force, depth)
            } else {
                self.is_whole = false;
                1
            };
            rest = rest.get(taken..).unwrap_or_default();
        }
    }

    fn push(&mut self, value: Value, in_force: Truth) {
        let value = if in_force == Truth::On {
            value
        } else {
            value.unsure()
        };
        self.terms.push(Term::Number(value));
    }

    /// Reads `defined X` or `defined(X)`, and returns how many pieces that is.
    fn defined(&mut self, pieces: &[Piece], in_force: Truth) -> usize {
        let has_parentheses = pieces.get(1).is_some_and(|piece| piece.is("("));
        let name = pieces.get(if has_parentheses { 2 } else { 1 });

        let truth = name.map_or(Truth::LikelyOff, |name| self.macros.is_defined(&name.text));
        self.push(Value::of(truth), in_force);
        if has_parentheses { 4 } else { 2 }
    }

    /// Reads a name, with its arguments if it is called, and returns how many pieces that is.
    fn name(&mut self, pieces: &[Piece], in_force: Truth, depth: u32) -> usize {
        let name = &pieces[0];
        let is_called = pieces.get(1).is_some_and(|piece| piece.is("("));
        let length = if is_called {
            expand::closing_parenthesis(pieces) + 1
        } else {
            1
        };
        let call = &pieces[..length.min(pieces.len())];
        let arguments = call.get(2..length - 1).unwrap_or_default();

        if is_called && let Some(value) = self.macros.test(&name.text, &expand::render(arguments)) {
            self.push(value, in_force);
            return length;
        }

        match self.macros.replacement(&name.text) {
            Replacement::Value(value) if is_called => self.push(value, Truth::LikelyOn),
            Replacement::Value(value) => self.push(value, in_force),
            Replacement::Text(called, truth) if name.may_expand() => {
                let in_force = in_force.min(truth);
                if is_called && !called.takes_arguments() {
                    self.alias(call, in_force, depth);
                } else {
                    self.expand(call, arguments, in_force, depth);
                }
            }
            // `#define EAGAIN EAGAIN` stands for an enumerator, which counts as 0.
            Replacement::Text(_, truth) => self.push(Value::exact(0), in_force.min(truth)),
        }
        length
    }

    /// `HAS(x)` under `#define HAS __has_builtin`: the name is replaced, and the call read again.
    fn alias(&mut self, call: &[Piece], in_force: Truth, depth: u32) {
        let mut pieces = self.expanded_once(&call[..1]);
        pieces.extend_from_slice(&call[1..]);
        self.replace(&pieces, in_force, depth + 1);
    }

    fn expand(&mut self, call: &[Piece], arguments: &[Piece], in_force: Truth, depth: u32) {
        let expansion = self.expanded_once(call);

        // In `#define ON(x) ON_##x`, an unknown `x` is pasted away, and its doubt must not be.
        let is_pasted = expansion.iter().any(|piece| piece.pasted_by.is_some());
        let is_unknown = |piece: &Piece| {
            piece.is_word()
                && (piece.was_argument() && !self.macros.is_defined(&piece.text).is_known())
        };
        let hides_doubt = is_pasted && arguments.iter().any(is_unknown);

        let in_force = if hides_doubt {
            in_force.unsure()
        } else {
            in_force
        };
        self.replace(&expansion, in_force, depth + 1);
    }

    fn expanded_once(&self, call: &[Piece]) -> Vec<Piece> {
        let definition = |name: &str| match self.macros.replacement(name) {
            Replacement::Text(definition, _) => Some(definition),
            Replacement::Value(value) if value.number != 0 => Some(Rc::new(Macro::new(
                b"",
                value.number.to_string().as_bytes(),
            ))),
            Replacement::Value(_) => None,
        };
        expand::expand(call.to_vec(), &definition, 1).pieces
    }
}

/// How tightly a sign between two operands binds.
fn binding(sign: &str) -> Option<u8> {
    Some(match sign {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

fn apply(sign: &str, left: Value, right: Value) -> Value {
    // One unsigned operand makes both so, and then `-1 < 0u` is false.
    let is_shift = matches!(sign, "<<" | ">>");
    let is_unsigned = left.is_unsigned || right.is_unsigned && !is_shift;
    let widened = |operand: Value| {
        if is_unsigned {
            i128::from(operand.number.cast_unsigned())
        } else {
            i128::from(operand.number)
        }
    };
    let (a, b) = (widened(left), widened(right));

    let compared = |holds: bool| left.with(right, holds.into());
    let number = match sign {
        "||" => return Value::of(left.truth().max(right.truth())),
        "&&" => return Value::of(left.truth().min(right.truth())),
        "==" => return compared(a == b),
        "!=" => return compared(a != b),
        "<" => return compared(a < b),
        ">" => return compared(a > b),
        "<=" => return compared(a <= b),
        ">=" => return compared(a >= b),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "<<" => a.wrapping_shl(b as u32),
        ">>" => a.wrapping_shr(b as u32),
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b).unwrap_or(0),
        _ => a.checked_rem(b).unwrap_or(0),
    };
    left.with(right, number as i64).unsigned_if(is_unsigned)
}

/// Works out numbers and signs.
struct Reader<'a> {
    terms: &'a [Term],
    at: usize,
    depth: u32,
    /// The terms so far make an expression.
    is_sound: bool,
}

impl Reader<'_> {
    fn take(&mut self, wanted: &str) -> bool {
        let is_there = matches!(self.terms.get(self.at), Some(Term::Sign(sign)) if *sign == wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn nested(&mut self, read: fn(&mut Self) -> Value) -> Value {
        if self.depth >= DEEPEST {
            self.is_sound = false;
            self.at = self.terms.len();
            return Value::likely(0);
        }

        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// `a ? b : c`, or just `a`.
    fn choice(&mut self) -> Value {
        let condition = self.binary(0);
        if !self.take("?") {
            return condition;
        }

        let first = self.nested(Self::choice);
        self.is_sound &= self.take(":");
        let second = self.nested(Self::choice);

        let chosen = if condition.number != 0 { first } else { second };
        let chosen = chosen.unsigned_if(first.is_unsigned || second.is_unsigned);
        if condition.truth().is_known() {
            chosen
        } else {
            chosen.unsure()
        }
    }

    fn binary(&mut self, tighter_than: u8) -> Value {
        let mut value = self.operand();
        while let Some(&Term::Sign(sign)) = self.terms.get(self.at)
            && let Some(binding) = binding(sign).filter(|&binding| binding > tighter_than)
        {
            self.at += 1;
            value = apply(sign, value, self.binary(binding));
        }
        value
    }

    fn operand(&mut self) -> Value {
        let term = self.terms.get(self.at).copied();
        self.at += 1;

        match term {
            Some(Term::Number(value)) => value,
            Some(Term::Sign("!")) => Value::of(!self.nested(Self::operand).truth()),
            Some(Term::Sign("+")) => self.nested(Self::operand),
            Some(Term::Sign("-")) => apply("-", Value::exact(0), self.nested(Self::operand)),
            Some(Term::Sign("~")) => apply("^", Value::exact(-1), self.nested(Self::operand)),
            Some(Term::Sign("(")) => {
                let value = self.nested(Self::choice);
                self.is_sound &= self.take(")");
                value
            }
            _ => {
                self.is_sound = false;
                Value::likely(0)
            }
        }
    }
}

/// What the outcome of a condition says of one macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Defined(String, bool),
    NonZero(String, bool),
    /// A call such as `IS_ENABLED(X)`, by name and argument, is true or false.
    Test(String, String, bool),
}

/// What follows from a directive's outcome: `#if defined(A) && !B` holds only if `A` is defined
/// and `B` is zero.
pub fn facts(directive: &[u8], outcome: bool) -> Vec<Fact> {
    let pieces = expand::pieces(directive);
    let word = |index: usize| pieces.get(index).map_or("", |piece| &*piece.text);

    let mut facts = Vec::new();
    match word(1) {
        "else" => {}
        "ifdef" | "elifdef" => facts.push(Fact::Defined(word(2).into(), outcome)),
        "ifndef" | "elifndef" => facts.push(Fact::Defined(word(2).into(), !outcome)),
        _ => add_facts(pieces.get(2..).unwrap_or_default(), outcome, 0, &mut facts),
    }
    facts
}

fn add_facts(pieces: &[Piece], outcome: bool, depth: u32, facts: &mut Vec<Fact>) {
    if depth > DEEPEST || split_outside_parentheses(pieces, "?").len() > 1 {
        return;
    }

    // All sides of a failed `||` fail, and all sides of a true `&&` are true.
    for (sign, telling_outcome) in [("||", false), ("&&", true)] {
        let sides = split_outside_parentheses(pieces, sign);
        if sides.len() > 1 {
            for side in sides.into_iter().filter(|_| outcome == telling_outcome) {
                add_facts(side, outcome, depth + 1, facts);
            }
            return;
        }
    }

    let words: Vec<&str> = pieces.iter().map(|piece| &*piece.text).collect();
    match words[..] {
        ["!", ..] => add_facts(&pieces[1..], !outcome, depth + 1, facts),
        ["(", .., ")"] if expand::closing_parenthesis(pieces) + 1 == pieces.len() => {
            add_facts(&pieces[1..pieces.len() - 1], outcome, depth + 1, facts);
        }
        ["defined", name] | ["defined", "(", name, ")"] => {
            facts.push(Fact::Defined(name.into(), outcome));
        }
        [name, "(", argument, ")"] => facts.push(Fact::Test(name.into(), argument.into(), outcome)),
        [name] if number(name).is_none() => facts.push(Fact::NonZero(name.into(), outcome)),
        _ => {}
    }
}

fn split_outside_parentheses<'p>(pieces: &'p [Piece], wanted: &str) -> Vec<&'p [Piece]> {
    let mut sides = Vec::new();
    let mut start = 0;
    let mut at = 0;

    while at < pieces.len() {
        match sign_at(&pieces[at..]) {
            Some(("(", _)) => at += expand::closing_parenthesis(&pieces[at..]) + 1,
            Some((sign, length)) if sign == wanted => {
                sides.push(&pieces[start..at]);
                at += length;
                start = at;
            }
            _ => at += 1,
        }
    }

    sides.push(&pieces[start..]);
    sides
}
