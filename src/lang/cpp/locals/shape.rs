//! Tells a declaration from an expression, and finds the name that it declares. With no types to go
//! by, `a * b;` declares `b`, since as an expression it would do nothing.
//!
//! Nothing here adds a local.

use std::ops::Range;

use super::Reader;
use super::head::{Head, LONGEST_HEAD};
use crate::lang::Span;
use crate::lang::cpp::keywords::{Keyword, looks_like_macro};
use crate::lang::cpp::tokens::{SCOPE, WORD};

/// Where a declaration may stand, which decides how much it takes to be sure of one.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Statement,
    /// In `if (a * b)` nothing is declared: a condition that declares has a value.
    Condition,
    /// Only a declaration can stand here, but it need not have a name.
    Parameter,
    /// An argument of a macro, which is more often an expression.
    Macro,
}

/// What the declarators of one declaration share.
pub struct Specifiers {
    pub span: Span,
    pub is_typedef: bool,
    pub is_extern: bool,
}

pub struct Declarator {
    pub declared: Declared,
    /// `*name[3]`, with no value.
    pub span: Span,
    /// The token after it and its attributes.
    pub end: usize,
    /// Its name is in parentheses, as in `(*name)(int)`.
    pub is_nested: bool,
}

#[derive(Clone, Copy)]
pub enum Declared {
    Name(usize),
    /// The names inside the square bracket at this token.
    Binding(usize),
}

impl Reader<'_> {
    /// Reads a type and the declarator after it, if the tokens start with them.
    pub(super) fn first_declarator(
        &self,
        rest: Range<usize>,
        place: Place,
    ) -> Option<(Specifiers, Declarator)> {
        let tokens = self.tokens;
        let head = self.head(rest.clone(), Head::default(), place)?;
        let declarator = self.declarator(&head, rest.end, place)?;
        if !self.is_declaration(&head, &declarator, rest.end, place) {
            return None;
        }

        let own_start = tokens.range_of(declarator.span).start;
        let specifiers = Specifiers {
            span: tokens.span(rest.start..own_start),
            is_typedef: head.is_typedef,
            is_extern: head.is_extern,
        };
        Some((specifiers, declarator))
    }

    /// Reads the `*b` of `int a, *b`.
    pub(super) fn next_declarator(&self, rest: Range<usize>) -> Option<Declarator> {
        let typed = Head {
            is_past_type: true,
            has_keyword: true,
            ..Head::default()
        };
        let head = self.head(rest.clone(), typed, Place::Statement)?;
        let declarator = self.declarator(&head, rest.end, Place::Statement)?;
        self.is_declaration(&head, &declarator, rest.end, Place::Statement)
            .then_some(declarator)
    }

    fn declarator(&self, head: &Head, end: usize, place: Place) -> Option<Declarator> {
        let tokens = self.tokens;
        let open = head.end;
        let name = self.declared_name(head);
        let spanning = |declared, own: Range<usize>| Declarator {
            declared,
            span: tokens.span(head.first_pointer.unwrap_or(own.start)..own.end),
            end: self.after_attributes(own.end.max(head.end)..end),
            is_nested: tokens.tag(own.start) == b'(',
        };

        if head.has_keyword && tokens.opens_binding(open) {
            return Some(spanning(Declared::Binding(open), open..tokens.skip(open)));
        }
        // `Result API (*call)(int)` has a macro where `Reader reader(*file)` has its name.
        let is_name_sure = name.is_some() && !matches!(tokens.tag(tokens.skip(open)), b'(' | b'[');
        if !is_name_sure
            && open < end
            && let Some(inner) = self.nested_name(open)
        {
            let own = open..self.after_suffixes(tokens.skip(open)..end, b"([");
            return head
                .may_have_type()
                .then(|| spanning(Declared::Name(inner), own));
        }

        let Some(name) = name else {
            let wrapped = self
                .wrapped_name(head)
                .filter(|_| place == Place::Parameter)?;
            return Some(spanning(Declared::Name(wrapped), wrapped..wrapped + 1));
        };
        // Elsewhere, parentheses after a name hold its value.
        let is_never_valued = place == Place::Parameter || head.is_typedef;
        let brackets: &[u8] = if is_never_valued { b"([" } else { b"[" };
        let own = name..self.after_suffixes(name + 1..end, brackets);
        Some(spanning(Declared::Name(name), own))
    }

    /// The name in `int IGNORED(flags)`.
    fn wrapped_name(&self, head: &Head) -> Option<usize> {
        let tokens = self.tokens;
        let call = head.macro_call?;
        let follows_type = head.is_past_type || !head.names.is_empty();
        let is_one_name = tokens.is_name(call + 2) && tokens.tag(call + 3) == b')';
        (follows_type && is_one_name && call + 4 == head.end).then_some(call + 2)
    }

    /// The name in `(*name)`, `(&name)`, `(API *name[2])` or `(Class::*name)`.
    pub(super) fn nested_name(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.tag(open) != b'(' {
            return None;
        }

        let mut has_pointer = false;
        let mut name = None;
        let mut at = open + 1;
        for _ in 0..LONGEST_HEAD {
            let mut next = at + 1;
            match tokens.tag(at) {
                b')' => return name.filter(|_| has_pointer),
                b'[' => next = tokens.skip(at),
                // `(*(*name)(int))(char)`
                b'(' if name.is_none() => {}
                b'*' | b'&' | b'^' => {
                    let follows_operand =
                        name.is_some_and(|name| !looks_like_macro(tokens.word(name)));
                    if follows_operand {
                        return None;
                    }
                    has_pointer = true;
                    name = None;
                }
                WORD if tokens.keyword(at) == Some(Keyword::Qualifier) => {}
                WORD | SCOPE if tokens.keyword(at).is_none() => {
                    next = self.after_path(at);
                    name = (next == at + 1).then_some(at);
                    if tokens.is_member_pointer_sign(next) {
                        name = None;
                        next += 1;
                    }
                }
                _ => return None,
            }
            at = next;
        }
        None
    }

    /// Skips the groups that open with one of `brackets`, as `[2][3]` does.
    fn after_suffixes(&self, rest: Range<usize>, brackets: &[u8]) -> usize {
        let tokens = self.tokens;
        let is_other = |&index: &usize| !brackets.contains(&tokens.tag(index));
        tokens
            .outer(rest.clone())
            .find(is_other)
            .unwrap_or(rest.end)
    }

    /// Skips what may follow a declarator: `ALIGNED(8)`, `asm("r0")`, the `const` of a method.
    fn after_attributes(&self, rest: Range<usize>) -> usize {
        let tokens = self.tokens;
        let mut at = rest.start;
        while at < rest.end {
            let is_keyword = matches!(
                tokens.keyword(at),
                Some(Keyword::Annotation | Keyword::Qualifier)
            );
            if !is_keyword && !looks_like_macro(tokens.word(at)) {
                break;
            }
            at = tokens.after_call(at);
        }
        at
    }

    /// Whether what has the shape of a declaration is more likely one than an expression.
    fn is_declaration(&self, head: &Head, found: &Declarator, end: usize, place: Place) -> bool {
        let tokens = self.tokens;
        let is_at_end = found.end >= end;
        let next = tokens.tag(found.end);
        let is_assigned = !is_at_end && tokens.is_lone_equals(found.end);

        let ends_well = match place {
            Place::Parameter => return true,
            Place::Statement => is_at_end || is_assigned || b";,({:".contains(&next),
            Place::Condition => is_assigned || !is_at_end && b"{:".contains(&next),
            Place::Macro => is_at_end || is_assigned,
        };
        if !ends_well || next == b'(' && found.is_nested {
            return false;
        }

        if found.is_nested {
            return self.is_nested_declarator(head, is_assigned);
        }
        match head.first_pointer {
            Some(pointer) if !head.has_keyword => {
                let has_value = is_assigned || next == b':';
                self.is_pointer_sign(pointer, place, has_value)
            }
            _ => true,
        }
    }

    /// `Result (*call)(int);` declares, and `convert(*call)(1);` and `release(*p);` do not.
    fn is_nested_declarator(&self, head: &Head, is_assigned: bool) -> bool {
        let tokens = self.tokens;
        let open = head.end;
        let suffix = tokens.tag(tokens.skip(open));
        if head.has_keyword {
            return true;
        }
        if !matches!(suffix, b'(' | b'[') {
            return false;
        }

        // The value of a call is rarely assigned to.
        !tokens.touches_next(open - 1) || suffix == b'(' && is_assigned
    }

    /// Whether the `*` or `&` between two names belongs to a declarator, and is no operator.
    fn is_pointer_sign(&self, sign: usize, place: Place, has_value: bool) -> bool {
        let tokens = self.tokens;
        if has_value {
            return true;
        }
        // `ready && start(job);`
        if tokens.is_pair(sign, b"&&") {
            return false;
        }

        // People write `Error &e` or `Error& e`, and `a & b` or `a&b`.
        let is_lopsided = tokens.touches_next(sign - 1) != tokens.touches_next(sign);
        place == Place::Statement || is_lopsided
    }
}
