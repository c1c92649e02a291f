//! What the tokens around a name do to the object that it names: assign to it, or hand on a way to.
//! No name is looked up.

use std::ops::Range;

use super::destination::{self, Destination, cast_of, follows_operand, parenthesised};
use super::operands::{is_assignment, is_cast};
use super::tokens::{ARROW, SCOPE, STRING, Tokens, WORD};

/// An operand that is an object, a part of it, or the address of one of those.
#[derive(Clone)]
pub struct Lvalue {
    pub operand: Range<usize>,
    /// How many more times its address is taken than it is dereferenced.
    pub addresses: usize,
    /// The operands on the way that an element was taken of. If one is a pointer, the element is
    /// no part of the object.
    pub indexed: Vec<Range<usize>>,
    /// The operands on the way that were used as pointers, in `*a` or `a + 1`. Only an array's
    /// elements are reached in that way.
    pub decayed: Vec<Range<usize>>,
    /// A member was taken on the way.
    pub is_nested: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    /// `a = 1`, `a += 1`, `a++`, or an output of `asm`.
    Assigned,
    /// `a.name(…)`, with the name.
    Method {
        name: usize,
    },
    /// `stream >> a`, with the first sign.
    Extracted {
        sign: usize,
    },
    Handed(Destination),
}

impl Lvalue {
    pub fn named_at(tokens: Tokens, name: usize) -> Lvalue {
        Lvalue::of(destination::named_operand(tokens, name), 0)
    }

    /// What the pointer that is named at a token points to.
    pub fn pointed_to_by(tokens: Tokens, name: usize) -> Lvalue {
        Lvalue::of(destination::named_operand(tokens, name), 1)
    }

    pub fn of(operand: Range<usize>, addresses: usize) -> Lvalue {
        Lvalue {
            operand,
            addresses,
            indexed: Vec::new(),
            decayed: Vec::new(),
            is_nested: false,
        }
    }

    /// Goes outwards for as long as the operand is still the object, a part of it or its address.
    /// All of `*(volatile int *)&(a.b)` is a part of `a`.
    #[must_use]
    pub fn widest(mut self, tokens: Tokens) -> Lvalue {
        while self.take_suffix(tokens) || self.take_prefix(tokens) || self.take_offset(tokens) {}
        self
    }

    fn take_suffix(&mut self, tokens: Tokens) -> bool {
        let end = self.operand.end;
        let is_data_member = tokens.tag(end + 1) == WORD && !is_called(tokens, end + 1);

        match (tokens.tag(end), self.addresses) {
            (b'[', _) if tokens.opens_attribute(end) => return false,
            (b'[', 0) => self.indexed.push(self.operand.clone()),
            (b'[', _) => self.addresses -= 1,
            (b'.', 0) | (ARROW, 1) if is_data_member => {
                self.addresses = 0;
                self.is_nested = true;
                self.operand.end = end + 2;
                return true;
            }
            _ => return false,
        }
        self.operand.end = tokens.skip(end);
        true
    }

    fn take_prefix(&mut self, tokens: Tokens) -> bool {
        let Range { start, end } = self.operand;
        let previous = start.wrapping_sub(1);
        if matches!(tokens.tag(end), b'.' | ARROW | b'(' | b'[') || is_step(tokens, end) {
            return false;
        }

        self.operand = match tokens.tag(previous) {
            b'&' if is_unary(tokens, previous) => {
                self.addresses += 1;
                previous..end
            }
            b'*' if self.addresses > 0 && is_unary(tokens, previous) => {
                self.addresses -= 1;
                previous..end
            }
            b'*' if is_unary(tokens, previous) && is_assignment(tokens, end) => {
                self.decayed.push(start..end);
                previous..end
            }
            _ => match parenthesised(tokens, &self.operand).or_else(|| self.cast(tokens)) {
                Some(wider) => wider,
                None => return false,
            },
        };
        true
    }

    /// `(a + n)` and the argument `a + n` are the address of an element.
    fn take_offset(&mut self, tokens: Tokens) -> bool {
        let Range { start, end } = self.operand;
        let is_sum =
            tokens.tag(end) == b'+' && !is_step(tokens, end) && !is_assignment(tokens, end);
        if !is_sum || !matches!(tokens.before(start), b'(' | b',') {
            return false;
        }

        let mut rest = tokens.outer(end..tokens.len());
        let stop = rest.find(|&at| b",);?<>=!|".contains(&tokens.tag(at)));
        let Some(stop) = stop.filter(|&stop| matches!(tokens.tag(stop), b',' | b')')) else {
            return false;
        };

        if self.addresses == 0 {
            self.decayed.push(start..end);
            self.addresses = 1;
        }
        self.operand.end = stop;
        true
    }

    /// A cast of a value is a copy, and nothing is changed through `(const T *)&a`.
    fn cast(&self, tokens: Tokens) -> Option<Range<usize>> {
        let (whole, to) = cast_of(tokens, &self.operand)?;
        let is_reference = tokens.before(to.end) == b'&';
        let mut pointee = tokens.outer(to).take_while(|&at| tokens.tag(at) != b'*');

        let is_const = pointee.any(|at| tokens.is(at, "const"));
        ((self.addresses > 0 || is_reference) && !is_const).then_some(whole)
    }

    pub fn treatment(&self, tokens: Tokens) -> Treatment {
        let Range { start, end } = self.operand;
        let reaches_member = matches!((tokens.tag(end), self.addresses), (b'.', 0) | (ARROW, 1));
        let sign = start.wrapping_sub(2);

        if self.addresses == 0 && is_assigned(tokens, &self.operand) {
            Treatment::Assigned
        } else if reaches_member && tokens.tag(end + 1) == WORD {
            Treatment::Method { name: end + 1 }
        } else if tokens.is_pair(sign, b">>") && matches!(tokens.tag(end), b';' | b')' | b'>') {
            Treatment::Extracted { sign }
        } else {
            Treatment::Handed(destination::of(tokens, &self.operand))
        }
    }
}

fn is_called(tokens: Tokens, name: usize) -> bool {
    tokens.tag(tokens.after_expression_angles(name + 1).unwrap_or(name + 1)) == b'('
}

fn is_step(tokens: Tokens, at: usize) -> bool {
    tokens.is_pair(at, b"++") || tokens.is_pair(at, b"--")
}

/// The `&` of `(char *)&a` and `(uintptr_t)&a`, and not that of `(mask) & a`.
fn is_unary(tokens: Tokens, sign: usize) -> bool {
    let close = sign.wrapping_sub(1);
    if tokens.tag(close) != b')' {
        return !follows_operand(tokens, sign);
    }

    tokens.partner(close).is_some_and(|open| {
        let is_typedef = open + 2 == close && tokens.word(open + 1).ends_with(b"_t");
        let is_head = matches!(tokens.word(open.wrapping_sub(1)), b"if" | b"while" | b"for");
        is_cast(tokens, open) || is_typedef || is_head
    })
}

/// Whether an operand is the target of `=`, `+=`, `++` or the like, or an output of `asm`.
pub fn is_assigned(tokens: Tokens, operand: &Range<usize>) -> bool {
    let &Range { start, end } = operand;

    // `*p = 0` writes what `p` points to.
    let precedes_assignment = is_assignment(tokens, end) && !tokens.is_pair(end, b"=>");
    if precedes_assignment && tokens.before(start) != b'*' || is_step(tokens, end) {
        return true;
    }

    // `++p->a` does not write `p`.
    let goes_on = matches!(tokens.tag(end), b'.' | ARROW | SCOPE | b'(');
    let constraint = tokens.word(start.wrapping_sub(1));
    let is_output = tokens.before(start) == STRING && matches!(constraint, [b'"', b'=' | b'+', ..]);
    !goes_on && is_step(tokens, start.wrapping_sub(2)) || is_output && tokens.tag(start) == b'('
}
