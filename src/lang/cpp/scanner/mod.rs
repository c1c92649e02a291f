//! Finds the declarations of a C or C++ file from their shape alone. It knows no types and reads no
//! expressions, and what it cannot read costs one declaration.
//!
//! `statements` looks at how each statement starts. Most go to `declarations`, where `items` cuts
//! the head into parts and `declarator` picks the one that is the name. `functions`, `records` and
//! `rows` read what follows it.

mod by_convention;
mod declarations;
mod declarator;
mod enumerators;
mod functions;
mod items;
mod local_types;
mod modules;
mod names;
mod namespaces;
mod objective_c;
mod parentheses;
mod records;
mod rivals;
mod rows;
mod statements;
mod wrappers;

use super::forks::{self, Choice};
use super::lexer::lex;
use super::tokens::{SCOPE, Token, Tokens, WORD};
use super::{brackets, directives};
use crate::lang::{Conventions, Declaration, Kind, Outline, Region, Span, Spelling, Traits};

/// How deeply namespaces and classes may nest.
pub const DEEPEST: u32 = 128;

pub fn scan(text: &[u8], regions: &[Region], conventions: &Conventions) -> Outline {
    let lexed = lex(text, regions, Span::new(0, text.len()));
    let mut outline = Outline::default();
    directives::read(text, &lexed, &mut outline);

    // The more careful choice of arms takes longer, and few files need it.
    let mut forks = forks::find(text, &lexed, Choice::FirstArm, &mut outline);
    let mut list = forks::reading(&lexed, &forks, 0);
    if !brackets::pair_by_count(&mut list) {
        forks = forks::find(text, &lexed, Choice::Consistent, &mut outline);
        list = forks::reading(&lexed, &forks, 0);
        brackets::pair(text, &mut list);
    }

    read_tokens(text, &list, conventions, &mut outline);
    outline.has_cpp_syntax = outline.has_cpp_syntax || has_qualified_name(text, &list);
    drop(list);
    rivals::read(text, &lexed, &forks, conventions, &mut outline);
    outline
}

/// Whether the code has `a::b`, if only inside its functions. C has that in `[[gnu::pure]]` alone.
fn has_qualified_name(text: &[u8], list: &[Token]) -> bool {
    let tokens = Tokens { text, list };
    let is_qualified = |sign: usize| {
        tokens.before(sign) == WORD
            && tokens.tag(sign + 1) == WORD
            && tokens.touches_next(sign)
            && tokens
                .enclosing(sign)
                .is_none_or(|open| tokens.tag(open) != b'[')
    };

    let signs =
        memchr::memmem::find_iter(text, "::").filter_map(|offset| tokens.index_at(offset as u32));
    signs
        .filter(|&sign| tokens.tag(sign) == SCOPE)
        .any(is_qualified)
}

/// Adds the declarations of one reading of a file.
fn read_tokens(text: &[u8], list: &[Token], conventions: &Conventions, outline: &mut Outline) {
    let mut scanner = Scanner {
        tokens: Tokens { text, list },
        conventions,
        outline,
        items: Vec::new(),
    };
    scanner.block(0..list.len(), Scope::default());
}

/// Where a declaration stands.
#[derive(Clone, Copy, Default)]
struct Scope {
    parent: Option<u32>,
    container: Spelling,
    /// Directly inside a class, its name in the text. That is empty if it has none.
    class: Option<Span>,
    is_file_local: bool,
    depth: u32,
}

impl Scope {
    fn is_class(self) -> bool {
        self.class.is_some()
    }

    fn deeper(self) -> Scope {
        Scope {
            depth: self.depth + 1,
            ..self
        }
    }

    /// A declaration that stands here, not yet added to the outline.
    fn declaration(self, name: Spelling, kind: Kind, at: Span) -> Declaration {
        let mut found = Declaration::new(name, kind, at);
        found.container = self.container;
        found.parent = self.parent;
        found.traits.set(Traits::FILE_LOCAL, self.is_file_local);
        found
    }
}

/// Its methods take the index of a token, and most return the index after what they have read.
struct Scanner<'a> {
    tokens: Tokens<'a>,
    conventions: &'a Conventions,
    outline: &'a mut Outline,
    /// The items of the declarations being read. A member's follow those of the class around it, so
    /// that one allocation serves a whole file.
    items: Vec<items::Item>,
}

impl Scanner<'_> {
    /// A declaration of the word at a token, not yet added to the outline.
    fn named(&mut self, token: usize, kind: Kind, scope: Scope) -> Declaration {
        let name = self.outline.spell(self.tokens.word(token));
        scope.declaration(name, kind, self.tokens.at(token))
    }

    /// Whether the conventions list the word at a token as an attribute.
    fn is_known_attribute(&self, token: usize) -> bool {
        self.conventions.is_attribute(self.tokens.word(token))
    }
}
