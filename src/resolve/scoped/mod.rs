//! One engine for the languages that a grammar reads. It sees their [forms and
//! parts](crate::lang::grammar::Form), their habits in `assets/scopes.toml`, and their dialects. It
//! never asks which language it has, and never sees a grammar's own nodes.
//!
//! | file | answers |
//! | --- | --- |
//! | `words` | what a word means, by where it stands |
//! | `lookup`, `imports`, `aliases`, `made` | what a bare name finds, and what a module has |
//! | `members`, `lineage`, `extensions`, `structural` | what a type has |
//! | `written` | what a written type means |
//! | `values`, `variables`, `patterns`, `reaching`, `narrowing` | an expression's type |
//! | `calls`, `slots`, `overloads`, `inference`, `expected`, `protocols` | what a call runs, gives and expects |
//! | `dialects`, `layout`, `manifests` | which file a module is |
//! | `constructions`, `strings`, `unnamed`, `ties` | where something is used with no word of its name |
//! | `answers`, `hierarchy`, `importers`, `semantics` | the same, in the terms of the rest |

mod aliases;
mod answers;
mod calls;
mod checker;
mod constructions;
mod dialects;
mod expected;
mod extensions;
mod hierarchy;
mod importers;
mod imports;
mod inference;
mod layout;
mod lineage;
mod lookup;
mod made;
mod manifests;
mod meaning;
mod members;
mod narrowing;
mod node;
mod overloads;
mod patterns;
mod protocols;
mod reaching;
mod semantics;
mod slots;
mod strings;
mod structural;
mod ties;
mod types;
mod unnamed;
mod values;
mod variables;
mod words;
mod written;

pub use checker::{Lasting, Passing};
pub use semantics::Scoped;
