//! Reads a name that may be qualified, and works out the container that its qualifier gives.

use std::ops::Range;

use super::items::Item;
use super::{Scanner, Scope};
use crate::lang::cpp::keywords::looks_like_macro;
use crate::lang::cpp::tokens::{SCOPE, WORD};
use crate::lang::words::condensed;
use crate::lang::{Declaration, Kind, Spelling, Traits};

/// The most tokens between `operator` and its parameters.
const LONGEST_OPERATOR: usize = 32;

/// A name that may be qualified: `a::b<c>::d`, `~A`, `operator==`.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub start: usize,
    /// Where its last part starts.
    pub last: usize,
    pub end: usize,
    /// It is an operator or a destructor, which only a function can be.
    pub is_special: bool,
}

impl Name {
    pub fn word(index: usize) -> Name {
        Name {
            start: index,
            last: index,
            end: index + 1,
            is_special: false,
        }
    }

    pub fn special(start: usize, last_part: Range<usize>) -> Name {
        Name {
            start,
            last: last_part.start,
            end: last_part.end,
            is_special: true,
        }
    }

    pub fn is_one_word(self) -> bool {
        self.end == self.start + 1
    }

    pub fn is_qualified(self) -> bool {
        self.last > self.start
    }

    fn has_template_arguments(self) -> bool {
        !self.is_special && self.end > self.last + 1
    }
}

impl<'a> Scanner<'a> {
    pub(super) fn name_at(&self, start: usize) -> Name {
        let tokens = self.tokens;
        let mut last = start + usize::from(tokens.tag(start) == SCOPE);
        loop {
            if tokens.tag(last) == b'~' {
                return Name::special(start, last..last + 2);
            }
            if tokens.is(last, "operator")
                && let Some(end) = self.operator_end(last)
            {
                return Name::special(start, last..end);
            }

            let mut end = last + 1;
            if tokens.tag(end) == b'<' {
                end = tokens.after_angles(end).unwrap_or(end);
            }

            // The name in `Class::*member` ends before the colons.
            let goes_on = tokens.tag(end) == SCOPE && matches!(tokens.tag(end + 1), WORD | b'~');
            if !goes_on {
                return Name {
                    start,
                    last,
                    end,
                    is_special: false,
                };
            }
            last = end + 1 + usize::from(tokens.is(end + 1, "template"));
        }
    }

    /// The parenthesis after `operator==` or `operator const char *`. In C, `operator` is a name
    /// and has none.
    fn operator_end(&self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        let first = keyword + 1;
        if tokens.tag(first) == b'(' {
            let is_call_operator = tokens.tag(first + 1) == b')' && tokens.tag(first + 2) == b'(';
            return is_call_operator.then_some(first + 2);
        }

        let is_end = |&index: &usize| matches!(tokens.tag(index), b'(' | b';' | b'{' | b')');
        let end = (first..tokens.len()).take(LONGEST_OPERATOR).find(is_end)?;

        // `int operator = pick(a);`
        let is_initialised = tokens.tag(first) == b'=' && tokens.before(end) != b'=';
        (tokens.tag(end) == b'(' && !is_initialised).then_some(end)
    }

    pub(super) fn is_macro_name(&self, name: Name) -> bool {
        name.is_one_word() && looks_like_macro(self.tokens.word(name.last))
    }

    pub(super) fn is_macro_item(&self, item: &Item) -> bool {
        matches!(item, Item::Name(name) if self.is_macro_name(*name))
    }

    pub(super) fn names_constructor(&self, name: Name, scope: Scope) -> bool {
        let tokens = self.tokens;
        let class = scope.class.map(|class| class.of(tokens.text));
        class == Some(tokens.word(name.last))
    }

    /// A declaration of a name, in the container that its qualifier gives. Its kind is not set.
    pub(super) fn declared_name(&mut self, name: Name, scope: Scope) -> Declaration {
        let mut found = if name.is_special {
            self.special_declaration(name, scope)
        } else {
            self.named(name.last, Kind::Variable, scope)
        };

        if name.has_template_arguments() {
            found.traits |= Traits::SPECIALISATION;
        }
        if name.is_qualified() {
            found.traits |= Traits::OUT_OF_LINE;
            found.container = self.qualified_container(name, scope);
        }
        found
    }

    /// `~A`, `operator==` and `operator const char *` are spelled one way, however they are spaced.
    fn special_declaration(&mut self, name: Name, scope: Scope) -> Declaration {
        let tokens = self.tokens;
        let rest = condensed(tokens.span(name.last + 1..name.end).of(tokens.text));
        let spelling = if tokens.tag(name.last) == b'~' {
            format!("~{rest}")
        } else if matches!(tokens.tag(name.last + 1), WORD | SCOPE) {
            format!("operator {rest}")
        } else {
            format!("operator{}", rest.replace(' ', ""))
        };

        let mut at = tokens.at(name.last);
        at.end = at.end.max(tokens.at(name.end - 1).end);
        scope.declaration(self.outline.spell(spelling.as_bytes()), Kind::Function, at)
    }

    fn qualified_container(&mut self, name: Name, scope: Scope) -> Spelling {
        let qualifier = self.words_of_qualifier(name);
        let parts = self.outline.text(scope.container).split("::");
        let around: Vec<&[u8]> = parts
            .map(str::as_bytes)
            .filter(|part| !part.is_empty())
            .collect();

        // Inside `namespace a`, both `B::f` and `a::B::f` belong to `a::B`.
        let repeated = match qualifier[..] {
            [first, _, ..] => around.iter().rposition(|&part| part == first),
            _ => None,
        };
        let is_global = self.tokens.tag(name.start) == SCOPE;
        let kept = if is_global {
            0
        } else {
            repeated.unwrap_or(around.len())
        };

        let joined = bstr::join("::", around[..kept].iter().chain(&qualifier));
        self.outline.spell(&joined)
    }

    /// The `a` and `B` of `a::template B<T>::f`.
    fn words_of_qualifier(&self, name: Name) -> Vec<&'a [u8]> {
        let tokens = self.tokens;
        let mut words = Vec::new();
        let mut at = name.start;
        while at < name.last {
            if tokens.tag(at) == WORD && !tokens.is(at, "template") {
                words.push(tokens.word(at));
            }
            at = tokens.after_angles(at).unwrap_or(at + 1);
        }
        words
    }
}
