//! Cuts the head of a declaration into items, and picks the one that is the declared name. The others are its type, or
//! macros.

use std::ops::Range;

use super::Scanner;
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin, is_shouted, looks_like_macro};
use crate::lang::cpp::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, WORD};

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

#[derive(Clone, Copy, Debug)]
pub enum Item {
    /// A type that is known to be one: `int`, `struct a`, `decltype(b)`.
    Type,
    /// `*`, `&` or `^`, at this token.
    Pointer(usize),
    Name(Name),
    /// A name with parentheses after it.
    Call(Name),
    /// A declarator in parentheses, as in `(*name)(int)`. `call` says that the name is a function's all the same.
    Nested {
        open: usize,
        name: Name,
        call: Option<usize>,
    },
}

/// The declared name.
pub struct Declarator {
    pub name: Name,
    /// The first token that belongs to this declarator and not to the type.
    pub start: usize,
    /// For a function, the parenthesis that opens its parameters.
    pub parameters: Option<usize>,
    /// Whether anything before it can be a type.
    pub has_type: bool,
}

#[derive(PartialEq)]
pub enum Parentheses {
    /// `()`, `(void)`, `(T *a)`.
    Parameters,
    /// `(1, "a")`.
    Values,
    /// `(a, b)`.
    Unclear,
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
}

impl Scanner<'_> {
    pub(super) fn name_at(&self, start: usize) -> Name {
        let tokens = self.tokens;
        let mut last = start + usize::from(tokens.tag(start) == SCOPE);
        loop {
            if tokens.tag(last) == b'~' {
                return Name {
                    start,
                    last,
                    end: last + 2,
                    is_special: true,
                };
            }
            if let Some(end) = tokens
                .is(last, "operator")
                .then(|| self.operator_end(last))
                .flatten()
            {
                return Name {
                    start,
                    last,
                    end,
                    is_special: true,
                };
            }
            let angles = (tokens.tag(last + 1) == b'<')
                .then(|| tokens.after_angles(last + 1))
                .flatten();
            let end = angles.unwrap_or(last + 1);
            // `Type ::name` with a blank before the colons only is rare, and `Type (Class::*name)` ends here.
            if tokens.tag(end) != SCOPE || !matches!(tokens.tag(end + 1), WORD | b'~') {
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

    /// The parenthesis that ends `operator==` or `operator const char *`. In C, `operator` is a name and has none.
    fn operator_end(&self, keyword: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.tag(keyword + 1) == b'(' {
            return (tokens.tag(keyword + 2) == b')' && tokens.tag(keyword + 3) == b'(')
                .then_some(keyword + 3);
        }
        let is_end = |&index: &usize| matches!(tokens.tag(index), b'(' | b';' | b'{' | b')');
        let end = (keyword + 1..tokens.len()).take(32).find(is_end)?;
        (tokens.tag(end) == b'('
            && (tokens.tag(keyword + 1) != b'=' || tokens.tag(end - 1) == b'='))
            .then_some(end)
    }

    /// Reads `(*name)`, `(API *name)`, `(Class::*name)`, `(*name(int))` or `(name)`, where a declarator can go on
    /// after it.
    pub(super) fn nested_declarator(&self, open: usize) -> Option<Item> {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        let starts_with_pointer = matches!(tokens.tag(open + 1), b'*' | b'^');
        let can_go_on = matches!(tokens.tag(after), b'(' | b'[')
            || starts_with_pointer && matches!(tokens.tag(after), b';' | b'=' | b',');
        if !can_go_on || tokens.tag(after) == b'[' && tokens.tag(after + 1) == b'[' {
            return None;
        }
        let (mut at, mut close) = (open + 1, after - 1);
        let (mut name, mut call, mut is_pointer) = (None, None, false);
        while at < close {
            match tokens.tag(at) {
                b'*' | b'&' | b'^' => (is_pointer, name, call) = (true, None, None),
                WORD if tokens.is_name(at) && call.is_none() => {
                    let found = self.name_at(at);
                    name = name
                        .filter(|_| self.conventions.is_attribute(tokens.word(at)))
                        .or(Some(found));
                    at = found.end;
                    continue;
                }
                WORD if matches!(tokens.keyword(at), Some(Keyword::Builtin | Keyword::Tag)) => {
                    return None;
                }
                b'(' if name.is_some() => call = call.or(Some(at)),
                b'(' if tokens.before(at) != WORD => {
                    close = tokens.skip(at) - 1;
                    at += 1;
                    continue;
                }
                WORD | SCOPE | b'[' | b'(' => {}
                _ => return None,
            }
            at = tokens.skip(at);
        }
        let call = call.or((!is_pointer && tokens.tag(after) == b'(').then_some(after));
        Some(Item::Nested {
            open,
            name: name?,
            call,
        })
    }

    pub(super) fn parentheses(&self, open: usize) -> Parentheses {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        let mut verdict = if inside.is_empty() {
            Parentheses::Parameters
        } else {
            Parentheses::Unclear
        };
        let mut at = inside.start;
        while at < inside.end {
            let (before, next) = (tokens.before(at), tokens.tag(at + 1));
            let is_first = at == inside.start || before == b',';
            match tokens.tag(at) {
                WORD if tokens.keyword(at) == Some(Keyword::Expression) => {
                    return Parentheses::Values;
                }
                WORD if is_first
                    && matches!(
                        tokens.word(at),
                        b"true" | b"false" | b"NULL" | b"new" | b"this"
                    )
                    && next != WORD =>
                {
                    return Parentheses::Values;
                }
                WORD if matches!(before, WORD | b'>') || tokens.keyword(at).is_some() => {
                    return Parentheses::Parameters;
                }
                WORD if is_cpp_builtin(tokens.word(at)) => return Parentheses::Parameters,
                b'*' | b'&' if is_first => return Parentheses::Values,
                b'*' | b'&' => verdict = Parentheses::Parameters,
                b'.' if next == b'.' => return Parentheses::Parameters,
                b'=' => return verdict,
                b'(' if is_first => return Parentheses::Values,
                b'(' if matches!(next, STRING | NUMBER) => return Parentheses::Values,
                STRING | NUMBER | CHARACTER | ARROW | b'.' | b'-' | b'+' | b'|' | b'!' | b'{' => {
                    return Parentheses::Values;
                }
                b'<' => at = tokens.after_angles(at).map_or(at, |after| after - 1),
                _ => {}
            }
            at = tokens.skip(at);
        }
        verdict
    }

    /// Picks the declared name among `self.items[items]`. `typed` says that the type has been read already, as it has
    /// for the `b` of `int a, b`.
    pub(super) fn choose(&self, items: Range<usize>, typed: bool) -> Option<Declarator> {
        let items = &self.items[items];
        let (position, name, parameters) = self
            .choose_function(items, typed)
            .or_else(|| self.choose_variable(items, typed))?;
        let pointers = items[..position].iter().find_map(|item| match item {
            Item::Pointer(at) => Some(*at),
            _ => None,
        });
        let own = match items[position] {
            Item::Nested { open, .. } => open,
            _ => name.start,
        };
        Some(Declarator {
            name,
            start: pointers.unwrap_or(own),
            parameters,
            has_type: typed || position > 0,
        })
    }

    fn choose_function(&self, items: &[Item], typed: bool) -> Option<(usize, Name, Option<usize>)> {
        let mut best: Option<(i32, usize, Name)> = None;
        for (position, item) in items.iter().enumerate() {
            match *item {
                Item::Nested { name, call, .. } if best.is_none_or(|(score, ..)| score < 4) => {
                    return Some((position, name, call));
                }
                Item::Call(name) => {
                    let score = self.likeness_to_function(name, &items[..position], typed);
                    // Of two that are alike, the first is the name, unless it starts the declaration.
                    if best.is_none_or(|(best, at, _)| {
                        score > best || score == best && at == 0 && !typed
                    }) {
                        best = Some((score, position, name));
                    }
                }
                _ => {}
            }
        }
        let (score, position, name) = best?;
        // In `__aligned(8) int x` and `int x GUARDED_BY(lock)` the call is a macro, and a variable is declared.
        let followed_by_more = matches!(
            items.get(position + 1),
            Some(Item::Type | Item::Pointer(_))
        ) || matches!(items[position + 1..], [Item::Name(next), ..] if !self.is_macro_name(next) && !self.is_trailing_word(next));
        let follows_variable = score < 3
            && self.is_macro_name(name)
            && self
                .choose_variable(&items[..position], typed)
                .is_some_and(|(_, name, _)| !self.is_macro_name(name));
        // In `array_of(void *) items;` it is the type, however much it looks like a function.
        let is_type = name.end == name.start + 1
            && matches!(items, [_, Item::Name(next)] if self.tokens.lines_before(next.start) == 0 && self.tokens.tag(next.end) == b';');
        let is_macro_before_type = followed_by_more
            && (position == 0 && !typed && !name.is_special || score < 3)
            && (score < 7 || is_type);
        (!follows_variable && !is_macro_before_type).then_some((position, name, Some(name.end)))
    }

    /// `static __printf(1, 2) int log(const char *format, ...) __acquires(lock)` has three calls, and one function.
    fn likeness_to_function(&self, name: Name, before: &[Item], typed: bool) -> i32 {
        let word = self.tokens.word(name.last);
        let spelling = match () {
            () if name.is_special => 8,
            () if name.last > name.start => 4,
            () if is_shouted(word) => 0,
            () if word.starts_with(b"__") => 1,
            () => 3,
        };
        let contents = match self.parentheses(name.end) {
            Parentheses::Parameters => 4,
            Parentheses::Unclear => 0,
            Parentheses::Values => -1,
        };
        let follows_call = matches!(before.last(), Some(Item::Call(_)));
        spelling + contents + i32::from((typed || !before.is_empty()) && !follows_call)
    }

    pub(super) fn is_macro_name(&self, name: Name) -> bool {
        name.end == name.start + 1 && looks_like_macro(self.tokens.word(name.last))
    }

    fn is_trailing_word(&self, name: Name) -> bool {
        matches!(
            self.tokens.word(name.last),
            b"override" | b"final" | b"try" | b"sealed"
        )
    }

    fn choose_variable(&self, items: &[Item], typed: bool) -> Option<(usize, Name, Option<usize>)> {
        let names = |from: usize| {
            items
                .iter()
                .enumerate()
                .skip(from)
                .filter_map(|(position, item)| match *item {
                    Item::Name(name) => Some((position, name, None)),
                    _ => None,
                })
        };
        let after_type = match items
            .iter()
            .rposition(|item| matches!(item, Item::Type | Item::Pointer(_)))
        {
            Some(position) => position + 1,
            None if typed => 0,
            // With no keyword to go by, the type is the first name that is not a macro: `API Type NAME`.
            None => {
                let last = names(0).next_back()?.0;
                let plain = names(0)
                    .find(|&(position, name, _)| position < last && !self.is_macro_name(name));
                let is_name_itself = |position: usize| {
                    position > 0
                        && names(position + 1)
                            .all(|(_, name, _)| self.tokens.word(name.last).starts_with(b"__"))
                };
                plain
                    .filter(|&(position, ..)| !is_name_itself(position))
                    .map_or(1, |(position, ..)| position + 1)
            }
        };
        names(after_type)
            .rfind(|&(_, name, _)| !self.is_macro_name(name))
            .or_else(|| {
                names(after_type)
                    .rfind(|&(_, name, _)| !self.tokens.word(name.last).starts_with(b"_"))
            })
            .or_else(|| names(after_type).next())
    }
}
