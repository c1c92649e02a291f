//! Languages simple enough for a scanner of a page or two. None of them is parsed, so an error on
//! one line does not touch the next.

pub mod assembly;
mod builder;
pub mod cmake;
pub mod devicetree;
pub mod ir;
pub mod kconfig;
mod line;
pub mod make;
pub mod rules;

pub mod shell;
pub mod tablegen;

use builder::Builder;
use line::Line;

use super::{Alphabet, Colour, Conventions, Depth, Outline, Reading, Region, Span};

/// The scanner of one language.
pub struct Small {
    pub regions: fn(&[u8]) -> Vec<Region>,
    pub outline: fn(&File) -> Outline,
    /// The words to colour, with a blank between each two.
    pub keywords: &'static str,
}

/// What a scanner makes an outline from.
pub struct File<'a> {
    pub text: &'a [u8],
    pub regions: &'a [Region],
    pub conventions: &'a Conventions,
    pub depth: Depth,
}

impl File<'_> {
    fn wants_locals(&self) -> bool {
        self.depth == Depth::Locals
    }
}

impl Small {
    /// The coloured identifiers in a span.
    pub fn colours(
        &self,
        text: &[u8],
        reading: &Reading,
        span: Span,
        alphabet: Alphabet,
    ) -> Vec<(Span, Colour)> {
        let declarations = reading.outline.declarations.iter();
        let scope_names: Vec<Span> = declarations
            .filter(|found| found.is_scope() && span.contains(found.at.start))
            .map(|found| found.at)
            .collect();

        let mut colours = Vec::new();
        for at in alphabet.identifiers(text, span) {
            if scope_names.contains(&at) {
                colours.push((at, Colour::Function));
            } else if let Some(colour) = self.colour_of(text, at) {
                colours.push((at, colour));
            }
        }
        colours
    }

    /// The sign before a name says more than its spelling: IR's `%add` is a value, and no keyword.
    fn colour_of(&self, text: &[u8], at: Span) -> Option<Colour> {
        match text[..at.start as usize] {
            [.., b'@'] => Some(Colour::Function),
            [.., b'%'] => None,
            [.., b'$' | b'!'] | [.., b'$', b'(' | b'{'] => Some(Colour::Macro),
            _ if self.is_keyword(at.of(text)) => Some(Colour::Keyword),
            _ => None,
        }
    }

    fn is_keyword(&self, word: &[u8]) -> bool {
        let mut keywords = self.keywords.split(' ');
        keywords.any(|keyword| keyword.as_bytes() == word)
    }
}
