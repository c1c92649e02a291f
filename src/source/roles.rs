//! Whether a use of a name calls it or writes it, from the tokens around it. The rules serve every
//! language whose expressions look like C's.

use crate::lang::Role;
use crate::lang::cpp::lvalue::{Lvalue, Treatment, is_assigned};
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::Tokens;

pub fn of_use(tokens: Tokens, name: usize) -> Role {
    let next = tokens.after_expression_angles(name + 1).unwrap_or(name + 1);
    let is_called = opens_arguments(tokens, next)
        || is_called_through_pointer(tokens, next)
        || is_rust_macro_call(tokens, name, next)
        || is_kernel_launch(tokens, name);

    if is_called {
        Role::Call
    } else if is_written(tokens, name, next) {
        Role::Write
    } else {
        Role::Use
    }
}

/// The parenthesis of `f(x)`, but not the first of `Result (*f)(int)`.
fn opens_arguments(tokens: Tokens, open: usize) -> bool {
    let opens_declarator = tokens.tag(open + 1) == b'*' && tokens.tag(tokens.skip(open)) == b'(';
    tokens.tag(open) == b'(' && !opens_declarator
}

/// `(*f)(x)` and `(*ops->f)(x)`
fn is_called_through_pointer(tokens: Tokens, close: usize) -> bool {
    let starts_with_star = |open: usize| tokens.tag(open + 1) == b'*';
    tokens.tag(close) == b')'
        && tokens.tag(close + 1) == b'('
        && tokens.partner(close).is_some_and(starts_with_star)
}

/// `vec![1]`
fn is_rust_macro_call(tokens: Tokens, name: usize, next: usize) -> bool {
    tokens.tag(next) == b'!'
        && matches!(tokens.tag(next + 1), b'(' | b'[' | b'{')
        && tokens.touches_next(name)
}

/// CUDA's `add<<<blocks, threads>>>(x)` and `add<int><<<blocks, threads>>>(x)`.
fn is_kernel_launch(tokens: Tokens, name: usize) -> bool {
    let mut at = name + 1;
    if !tokens.is_pair(at, b"<<") {
        at = tokens.after_angles(at).unwrap_or(at);
    }
    tokens.is_pair(at, b"<<") && tokens.is_pair(at + 1, b"<<")
}

/// `a = 1`, `a[i] += 1`, `a++` and `++p->a`.
fn is_written(tokens: Tokens, name: usize, next: usize) -> bool {
    let mut rest = tokens.outer(next..tokens.len());
    let after_subscripts = rest.find(|&at| tokens.tag(at) != b'[');
    let start = operand_start(tokens, name + 1).unwrap_or(name);
    is_assigned(tokens, &(start..after_subscripts.unwrap_or(tokens.len())))
}

/// `(a) = 1` and `a.b = 1`, where a member is a part of its object as in C. `a[i].b = 1` is left
/// out, since `a` may be a pointer.
pub fn is_written_in_part(tokens: Tokens, name: usize) -> bool {
    let part = Lvalue::named_at(tokens, name).widest(tokens);
    part.indexed.is_empty() && part.treatment(tokens) == Treatment::Assigned
}
