//! Evaluates `#if` conditions.

use bstr::ByteSlice;

use super::tokens::{self, NUMBER, Tokens, WORD};
use crate::lang::words::condensed;
use crate::lang::{Arm, Outline};

const DEEPEST: u32 = 64;

/// Gives a macro's value, or `None` if it is undefined.
pub type Macros<'a> = &'a dyn Fn(&str) -> Option<i64>;

/// The arms around an offset, innermost first.
fn arms_around(outline: &Outline, offset: u32) -> impl Iterator<Item = &Arm> {
    let outwards = |arm: &&Arm| arm.parent.map(|parent| &outline.arms[parent as usize]);
    std::iter::successors(outline.arm_at(offset), outwards).take(DEEPEST as usize)
}

fn earlier_arms<'a>(outline: &'a Outline, arm: &'a Arm) -> impl Iterator<Item = &'a Arm> {
    let before = |arm: &Arm| {
        arm.previous
            .map(|previous| &outline.arms[previous as usize])
    };
    std::iter::successors(before(arm), move |arm| before(arm)).take(DEEPEST as usize)
}

/// Whether two offsets lie in different arms of one `#if`, so that no build has both.
pub fn exclude_each_other(outline: &Outline, first: u32, second: u32) -> bool {
    let group = |arm: &Arm| {
        earlier_arms(outline, arm)
            .last()
            .map_or(arm.directive, |first| first.directive)
    };
    let mut apart = arms_around(outline, first).take_while(|arm| !arm.body.contains(second));
    apart.any(|arm| arms_around(outline, second).any(|other| group(other) == group(arm)))
}

/// Whether an arm is the one of its group that the preprocessor takes. `holds` judges one directive.
pub fn is_taken(outline: &Outline, arm: &Arm, holds: &dyn Fn(&Arm) -> bool) -> bool {
    holds(arm) && !earlier_arms(outline, arm).any(holds)
}

/// Whether the preprocessor keeps the text at an offset.
pub fn is_on(outline: &Outline, offset: u32, holds: &dyn Fn(&Arm) -> bool) -> bool {
    arms_around(outline, offset).all(|arm| is_taken(outline, arm, holds))
}

/// The directive that an offset lies under, as users would say it. Include guards do not count.
pub fn describe(text: &[u8], outline: &Outline, offset: u32) -> Option<String> {
    let arm = arms_around(outline, offset).find(|arm| !is_include_guard(text, arm))?;
    let said = |arm: &Arm| {
        let line = arm.directive.of(text);
        let line = [&b"//"[..], b"/*"].iter().fold(line, |line, opener| {
            &line[..line.find(opener).unwrap_or(line.len())]
        });
        format!("#{}", condensed(&line[1..]))
    };
    Some(match earlier_arms(outline, arm).last() {
        Some(first) if said(arm) == "#else" => format!("#else of {}", said(first)),
        _ => said(arm),
    })
}

pub fn is_include_guard(text: &[u8], arm: &Arm) -> bool {
    let name = arm
        .directive
        .of(text)
        .fields()
        .nth(1)
        .filter(|_| arm.directive.of(text).starts_with(b"#ifndef"));
    let mut next = arm
        .body
        .of(text)
        .trim_ascii_start()
        .lines()
        .next()
        .unwrap_or_default()
        .fields();
    let defines_it = next.next() == Some(b"#define") && next.next() == name;
    defines_it
        && arm.parent.is_none()
        && arm.body.len() * 2 > text.len() - arm.directive.start as usize
}

/// Whether one `#if`, `#ifdef`, `#elif` or `#else` line holds.
pub fn holds(directive: &[u8], macros: Macros) -> bool {
    let list = tokens::read_alone(directive);
    let mut reader = Reader {
        tokens: Tokens {
            text: directive,
            list: &list,
        },
        at: 2,
        macros,
        depth: 0,
    };
    match reader.tokens.word(1) {
        b"else" => true,
        b"ifdef" | b"elifdef" => reader.value_of(2).is_some(),
        b"ifndef" | b"elifndef" => reader.value_of(2).is_none(),
        _ => reader.expression(0) != 0,
    }
}

/// The value of a macro's body, as an `#if` would work it out.
pub fn value(body: &[u8], macros: Macros) -> i64 {
    let list = tokens::read_alone(body);
    Reader {
        tokens: Tokens {
            text: body,
            list: &list,
        },
        at: 0,
        macros,
        depth: 0,
    }
    .expression(0)
}

/// An integer as C writes it.
pub fn number(word: &[u8]) -> Option<i64> {
    let digits = word.to_str().ok()?.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits
        .strip_prefix("0x")
        .or_else(|| digits.strip_prefix("0X"))
    {
        Some(hex) => i64::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    }
}

type Operator = (&'static str, u8, fn(i64, i64) -> i64);

/// Longer spellings come first.
const OPERATORS: &[Operator] = &[
    ("||", 1, |a, b| i64::from(a != 0 || b != 0)),
    ("&&", 2, |a, b| i64::from(a != 0 && b != 0)),
    ("==", 6, |a, b| i64::from(a == b)),
    ("!=", 6, |a, b| i64::from(a != b)),
    ("<=", 7, |a, b| i64::from(a <= b)),
    (">=", 7, |a, b| i64::from(a >= b)),
    ("<<", 8, |a, b| a.wrapping_shl(b as u32)),
    (">>", 8, |a, b| a.wrapping_shr(b as u32)),
    ("|", 3, |a, b| a | b),
    ("^", 4, |a, b| a ^ b),
    ("&", 5, |a, b| a & b),
    ("<", 7, |a, b| i64::from(a < b)),
    (">", 7, |a, b| i64::from(a > b)),
    ("+", 9, i64::wrapping_add),
    ("-", 9, i64::wrapping_sub),
    ("*", 10, i64::wrapping_mul),
    ("/", 10, |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", 10, |a, b| a.checked_rem(b).unwrap_or(0)),
];

struct Reader<'a> {
    tokens: Tokens<'a>,
    at: usize,
    macros: Macros<'a>,
    depth: u32,
}

impl Reader<'_> {
    fn value_of(&self, index: usize) -> Option<i64> {
        (self.macros)(&self.tokens.word(index).to_str_lossy())
    }

    fn expression(&mut self, tighter_than: u8) -> i64 {
        let mut value = self.operand();
        while self.at < self.tokens.len() {
            let rest = &self.tokens.text[self.tokens.at(self.at).start as usize..];
            match OPERATORS
                .iter()
                .find(|(spelling, ..)| rest.starts_with(spelling.as_bytes()))
            {
                Some(&(spelling, binding, apply)) if binding > tighter_than => {
                    self.at += spelling.len();
                    value = apply(value, self.expression(binding));
                }
                _ => break,
            }
        }
        value
    }

    fn operand(&mut self) -> i64 {
        if self.depth >= DEEPEST {
            self.at = self.tokens.len();
            return 0;
        }
        self.depth += 1;
        let (tokens, index) = (self.tokens, self.at);
        self.at += 1;
        let value = match tokens.tag(index) {
            b'!' => i64::from(self.operand() == 0),
            b'-' => self.operand().wrapping_neg(),
            b'~' => !self.operand(),
            b'(' => {
                let value = self.expression(0);
                self.at = tokens.skip(index);
                value
            }
            NUMBER => number(tokens.word(index)).unwrap_or(0),
            WORD if tokens.is(index, "defined") => {
                self.at = tokens.skip(index + 1);
                i64::from(
                    self.value_of(index + 1 + usize::from(tokens.tag(index + 1) == b'('))
                        .is_some(),
                )
            }
            WORD if tokens.tag(index + 1) == b'(' => {
                self.at = tokens.skip(index + 1);
                self.call(index)
            }
            WORD => self.value_of(index).unwrap_or(0),
            _ => 0,
        };
        self.depth -= 1;
        value
    }

    /// A test of one macro (`IS_ENABLED(X)`) is as true as that macro. A test of the compiler (`__has_builtin(x)`,
    /// `GNUC_PREREQ(4, 8)`) is true if its own name has a value.
    fn call(&self, name: usize) -> i64 {
        let argument = (self.tokens.inside(name + 1).len() == 1)
            .then(|| self.value_of(name + 2))
            .flatten();
        let is_compiler_test =
            self.tokens.word(name).starts_with(b"__") || self.tokens.tag(name + 2) == NUMBER;
        argument
            .or_else(|| self.value_of(name).filter(|_| is_compiler_test))
            .unwrap_or(0)
    }
}
