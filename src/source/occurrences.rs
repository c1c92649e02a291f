//! Where a name is written in a file's code. It goes by spelling alone.

use super::Source;
use super::by_name::ByName;
use crate::lang::Span;
use crate::lang::regions::code_spans;
use crate::lang::words::ascii_words;

/// A smaller file is searched sooner than a table of it is.
const SMALLEST_TABULATED: usize = 32 << 10;

impl Source {
    /// Where a name stands as a whole identifier in code, in order.
    pub fn occurrences(&self, name: &str) -> Vec<Span> {
        let wanted = name.as_bytes();
        let is_plain = ascii_words(wanted).next() == Some(wanted);

        if is_plain
            && self.text.len() >= SMALLEST_TABULATED
            && let Some(table) = self.by_spelling.table(|| self.identifiers_by_spelling())
        {
            return table.get(name, |at| at.of(&self.text)).to_vec();
        }
        self.search_for(name)
    }

    fn identifiers_by_spelling(&self) -> ByName<Span> {
        let code = code_spans(self.regions(), self.all());
        let alphabet = self.language.alphabet;
        let all = code.flat_map(|code| alphabet.identifiers_and_numbers(&self.text, code));
        ByName::new(all, |at| at.of(&self.text))
    }

    fn search_for(&self, name: &str) -> Vec<Span> {
        let alphabet = self.language.alphabet;
        let is_letter = |letter: char| alphabet.is_letter(letter);
        let starts_with_letter = name.starts_with(is_letter);
        let ends_with_letter = name.ends_with(is_letter);

        let is_whole = |at: Span| {
            if starts_with_letter && ends_with_letter {
                return alphabet.is_whole_identifier(&self.text, at);
            }

            // `operator==` and `~A` have an end that is no letter, and anything may stand beside that.
            if starts_with_letter {
                let word = self.identifier_at(at.start);
                word.is_some_and(|word| word.start == at.start)
            } else if ends_with_letter {
                let word = self.identifier_at(at.end - 1);
                word.is_some_and(|word| word.end == at.end)
            } else {
                true
            }
        };

        memchr::memmem::find_iter(&self.text, name)
            .map(|start| Span::new(start, start + name.len()))
            .filter(|&at| !at.is_empty() && is_whole(at) && self.is_code(at.start))
            .collect()
    }
}
