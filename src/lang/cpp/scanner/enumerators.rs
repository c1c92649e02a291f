//! Reads the inside of an enum, where enumerators and macros may be mixed.

use std::ops::Range;

use super::{Scanner, Scope};
use crate::lang::Kind;
use crate::lang::cpp::keywords::is_shouted;
use crate::lang::cpp::tokens::{Tokens, WORD};

impl Scanner<'_> {
    pub(super) fn enumerators(&mut self, inside: Range<usize>, scope: Scope) {
        for entry in self.tokens.split(inside, Tokens::after_expression_angles) {
            self.entry_of_enum(entry, scope);
        }
    }

    /// Reads what lies between two commas. Macros bring their own commas, so any number of them may
    /// stand before the enumerator.
    fn entry_of_enum(&mut self, entry: Range<usize>, scope: Scope) {
        let tokens = self.tokens;
        let mut at = entry.start;
        while at < entry.end && tokens.tag(at) == WORD {
            if tokens.tag(at + 1) == b'(' {
                self.note_row(at);
            } else if !self.stands_for_enumerators(at..entry.end) {
                let mut found = self.named(at, Kind::Enumerator, scope);
                found.extent = tokens.span(at..entry.end);
                if let Some(equals) = tokens.find(at..entry.end, b"=") {
                    found.value = tokens.span(equals + 1..entry.end);
                }
                self.outline.push(found);
                return;
            }
            at = tokens.after_call(at);
        }
    }

    /// Whether the first word is a macro, as `ALL_COLOURS` is here:
    ///
    /// ```c
    /// ALL_COLOURS
    /// COLOUR_COUNT
    /// ```
    fn stands_for_enumerators(&self, rest: Range<usize>) -> bool {
        let tokens = self.tokens;
        let next = rest.start + 1;
        next < rest.end
            && tokens.tag(next) == WORD
            && is_shouted(tokens.word(rest.start))
            && tokens.lines_before(next) > 0
            && !self.is_attribute_of_enumerator(next..rest.end)
    }

    /// On the line after `NAME`, `DEPRECATED(…)` is an attribute if a value follows it, or if it
    /// is indented and the last thing before the comma.
    fn is_attribute_of_enumerator(&self, rest: Range<usize>) -> bool {
        let tokens = self.tokens;
        let call = rest.start;
        if tokens.tag(call + 1) != b'(' {
            return false;
        }

        let after = tokens.after_call(call);
        let is_indented = tokens.column(call) > tokens.column(call - 1);
        tokens.tag(after) == b'=' || after >= rest.end && is_indented
    }
}
