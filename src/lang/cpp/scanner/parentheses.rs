//! Guesses what a pair of parentheses in a declaration holds: parameters, values or a declarator.

use super::Scanner;
use super::items::Item;
use super::names::Name;
use crate::lang::cpp::keywords::{Keyword, is_cpp_builtin};
use crate::lang::cpp::tokens::{ARROW, CHARACTER, NUMBER, SCOPE, STRING, WORD};

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// `()`, `(void)`, `(T *a)`.
    Parameters,
    /// `(1, "a")`.
    Values,
    /// `(a, b)`.
    Unclear,
}

impl Scanner<'_> {
    /// The first token that only a parameter or only a value can have decides.
    pub(super) fn contents(&self, open: usize) -> Contents {
        let tokens = self.tokens;
        let inside = tokens.inside(open);
        if inside.is_empty() {
            return Contents::Parameters;
        }

        let mut so_far = Contents::Unclear;
        let mut at = inside.start;
        while at < inside.end {
            let next = tokens.tag(at + 1);
            match tokens.tag(at) {
                WORD if self.is_value_word(at) => return Contents::Values,
                WORD if self.is_parameter_word(at) => return Contents::Parameters,
                // `(&lock)` and `((int)size)`
                b'*' | b'&' | b'(' if self.starts_argument(at) => return Contents::Values,
                // `(T *a)`, unless it turns out to be `(a * 2)`.
                b'*' | b'&' => so_far = Contents::Parameters,
                b'.' if next == b'.' => return Contents::Parameters,
                // A parameter's default is a value, and says nothing.
                b'=' => return so_far,
                // `(name("a"))`
                b'(' if matches!(next, STRING | NUMBER) => return Contents::Values,
                STRING | NUMBER | CHARACTER => return Contents::Values,
                ARROW | b'.' | b'-' | b'+' | b'|' | b'!' | b'{' => return Contents::Values,
                b'<' => at = tokens.after_angles(at).map_or(at, |after| after - 1),
                _ => {}
            }
            at = tokens.skip(at);
        }
        so_far
    }

    fn starts_argument(&self, at: usize) -> bool {
        matches!(self.tokens.before(at), b'(' | b',')
    }

    /// `sizeof` and `true`, but not the `this` of `(this Self &self)`.
    fn is_value_word(&self, at: usize) -> bool {
        let tokens = self.tokens;
        if matches!(
            tokens.word(at),
            b"true" | b"false" | b"NULL" | b"new" | b"this"
        ) {
            return self.starts_argument(at) && tokens.tag(at + 1) != WORD;
        }
        tokens.keyword(at) == Some(Keyword::Expression)
    }

    /// A keyword, or the name in `Size size` or `List<T> list`.
    fn is_parameter_word(&self, at: usize) -> bool {
        let tokens = self.tokens;
        matches!(tokens.before(at), WORD | b'>')
            || tokens.keyword(at).is_some()
            || is_cpp_builtin(tokens.word(at))
    }

    /// Reads `(*name)`, `(API *name)`, `(Class::*name)`, `(*name(int))` or `(name)`, where a
    /// declarator can go on after it.
    pub(super) fn nested_declarator(&self, open: usize) -> Option<Item> {
        let tokens = self.tokens;
        let after = tokens.skip(open);
        if !self.can_go_on_as_declarator(open, after) {
            return None;
        }

        let mut name: Option<Name> = None;
        let mut parameters = None;
        let mut is_pointer = false;
        let mut close = after - 1;
        let mut at = open + 1;
        while at < close {
            let mut next = tokens.skip(at);
            match tokens.tag(at) {
                // Whatever came before it was a macro or a class.
                b'*' | b'&' | b'^' => {
                    is_pointer = true;
                    name = None;
                    parameters = None;
                }
                WORD if tokens.is_name(at) && parameters.is_none() => {
                    let found = self.name_at(at);
                    if name.is_none() || !self.is_known_attribute(at) {
                        name = Some(found);
                    }
                    next = found.end;
                }
                WORD if matches!(tokens.keyword(at), Some(Keyword::Builtin | Keyword::Tag)) => {
                    return None;
                }
                b'(' if name.is_some() => parameters = parameters.or(Some(at)),
                // In `(*(*name)(int))`, only the innermost parentheses matter.
                b'(' if tokens.before(at) != WORD => {
                    close = next - 1;
                    next = at + 1;
                }
                WORD | SCOPE | b'[' | b'(' => {}
                _ => return None,
            }
            at = next;
        }

        // `int (name)(int)` keeps a macro of that name from expanding.
        let is_shielded_function = !is_pointer && tokens.tag(after) == b'(';
        Some(Item::Nested {
            open,
            name: name?,
            parameters: parameters.or(is_shielded_function.then_some(after)),
        })
    }

    /// `(a)(int)`, `(a)[2]` and `(*a);` can be declarators. `(a);` is far more often a call.
    fn can_go_on_as_declarator(&self, open: usize, after: usize) -> bool {
        let tokens = self.tokens;
        match tokens.tag(after) {
            b'(' => true,
            b'[' => !tokens.opens_attribute(after),
            b';' | b'=' | b',' => matches!(tokens.tag(open + 1), b'*' | b'^'),
            _ => false,
        }
    }
}
