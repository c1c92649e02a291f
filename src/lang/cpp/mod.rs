//! C, C++ and their dialects. The scanner reads a whole file; everything else reads one span, when
//! asked.

pub mod brackets;
pub mod builtin;
pub mod colours;
pub mod conditions;
pub mod demands;
pub mod destination;
mod directives;
pub mod evaluate;
pub mod expand;
pub mod expression;
pub mod forks;
pub mod keywords;
pub mod lambda;
pub mod lexer;
pub mod literals;
pub mod locals;
pub mod lvalue;
pub mod macro_bases;
pub mod macro_functions;
mod odd_names;
pub mod operands;
pub mod operations;
pub mod scanner;
pub mod signature;
pub mod tokens;
pub mod type_syntax;
