//! The functions that a macro's body defines under a name of its own, whatever it is given.

use bstr::ByteSlice;

use super::tokens::{self, Tokens, WORD};
use crate::lang::{Declaration, Kind};

/// `unwrap` for `#define WRAPPER(T, R) inline T *unwrap(R p) { … }`.
pub fn functions_in_macro<'t>(text: &'t [u8], found: &Declaration) -> Vec<&'t [u8]> {
    let body = found.body.of(text);
    let may_define =
        found.kind == Kind::Macro && !found.parameters.is_empty() && body.contains(&b'{');

    // Most macros with a brace are statements, and start as no declaration does.
    if !may_define
        || body.starts_with_str("do")
        || body.starts_with_str("(")
        || body.starts_with_str("{")
    {
        return Vec::new();
    }

    let list = tokens::read_alone(body);
    let tokens = Tokens {
        text: body,
        list: &list,
    };
    let is_defined = |&name: &usize| {
        let has_type = matches!(tokens.before(name), WORD | b'*' | b'&' | b'>');
        let has_body = || {
            tokens
                .outer(tokens.skip(name + 1)..tokens.len())
                .find(|&index| tokens.tag(index) != WORD)
                .is_some_and(|next| tokens.tag(next) == b'{')
        };
        tokens.is_name(name) && tokens.tag(name + 1) == b'(' && has_type && has_body()
    };
    tokens
        .outer(0..tokens.len())
        .filter(is_defined)
        .map(|name| tokens.at(name).of(body))
        .collect()
}
