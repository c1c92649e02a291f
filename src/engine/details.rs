//! What a list of symbols shows beside those on the screen. It takes a look-up or a file for each, so
//! the search itself does not wait for it.

use super::Engine;
use crate::index::{Presence, Vocabulary};
use crate::lang::Span;
use crate::search::symbols::Symbol;

pub struct Undetailed {
    pub symbol: Symbol,
    /// Only its parameters tell it from another of its list.
    pub is_overloaded: bool,
}

#[derive(Clone)]
pub struct Detail {
    /// For an overload, what follows its name: `(int size) const`.
    pub parameters: Option<String>,
    /// How many files have its name in their code.
    pub files: usize,
    /// Other things have that name too, so the count is only the most that it can be.
    pub has_namesakes: bool,
}

impl Engine {
    pub(super) fn detail(&self, symbol: &Symbol, is_overloaded: bool) -> Detail {
        let snapshot = &self.corpus.snapshot;
        let name = symbol.name.as_bytes();
        let postings = snapshot.postings(Vocabulary::Code, name);

        // A class's constructors are defined by its name, and are no other thing.
        let rival = if symbol.kind.is_class() {
            Presence::DefinesType
        } else {
            Presence::Defines
        };
        let definers = postings
            .iter()
            .filter(|&&(_, presence)| presence >= rival)
            .count();

        let is_confined = self.is_confined(symbol);
        Detail {
            parameters: is_overloaded.then(|| self.parameters(symbol)).flatten(),
            files: if is_confined {
                1
            } else {
                postings.len().max(1)
            },
            has_namesakes: !is_confined && (definers > 1 || is_overloaded),
        }
    }

    /// Whether it is `static` in a file that no other includes.
    fn is_confined(&self, symbol: &Symbol) -> bool {
        let Some(file) = self.corpus.snapshot.file_at(&symbol.path) else {
            return false;
        };
        if file.language().is_included_by_habit(file.path()) {
            return false;
        }

        let mut is_confined = false;
        file.each_entry(|entry| {
            is_confined |= entry.is_file_local && entry.name == symbol.name.as_bytes()
        });
        is_confined
    }

    fn parameters(&self, symbol: &Symbol) -> Option<String> {
        let source = self.corpus.source(&symbol.path)?;
        let head = source.head_at(source.declaration(symbol.locate(&source)?).at);
        let rest = Span::new(head.name.end as usize, head.signature.len());
        Some(head.signature.get(rest.range())?.to_owned())
    }
}
