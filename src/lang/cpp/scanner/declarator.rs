//! Picks the declared name among the items of a head. The others are its type, or macros.

use super::Scanner;
use super::declarations::Head;
use super::items::Item;
use super::names::Name;
use super::parentheses::Contents;
use crate::lang::cpp::keywords::is_shouted;

/// How much a call looks like the function that is declared: the sum of a score for its spelling,
/// one for what its parentheses hold, and one for its position.
mod likeness {
    /// `operator==`, `~Shape`
    pub const SPECIAL_NAME: i32 = 8;
    /// `Shape::area`
    pub const QUALIFIED_NAME: i32 = 4;
    /// `area`
    pub const PLAIN_NAME: i32 = 3;
    /// `__acquires`
    pub const RESERVED_NAME: i32 = 1;
    /// `GUARDED_BY`
    pub const SHOUTED_NAME: i32 = 0;

    /// `(int a)`
    pub const PARAMETERS: i32 = 4;
    /// `(a)`
    pub const UNCLEAR_CONTENTS: i32 = 0;
    /// `(1, 2)`
    pub const VALUES: i32 = -1;

    /// It follows what can be its type.
    pub const AFTER_TYPE: i32 = 1;

    /// Below this, a call beside a variable is a macro: `int x GUARDED_BY(lock)`.
    pub const PLAUSIBLE: i32 = PLAIN_NAME;
    /// From this on, a later `(*name)` does not take its place.
    pub const LIKELY: i32 = PLAIN_NAME + AFTER_TYPE;
    /// From this on, it is a function even with more words after it: `Shape(int a) attribute`.
    pub const SURE: i32 = PLAIN_NAME + PARAMETERS;
}

/// The declared name.
pub struct Declarator {
    pub name: Name,
    /// The first token that belongs to this declarator and not to the type.
    pub start: usize,
    /// For a function, the parenthesis that opens its parameters.
    pub parameters: Option<usize>,
    /// Whether anything before it can be a type.
    pub has_type: bool,
}

/// The items of one declarator.
#[derive(Clone, Copy)]
struct Items<'a> {
    list: &'a [Item],
    /// The type has been read already, as it has for the `b` of `int a, b`.
    follow_type: bool,
}

/// An item that may be the declared name.
#[derive(Clone, Copy)]
struct Candidate {
    position: usize,
    name: Name,
    parameters: Option<usize>,
}

impl<'a> Items<'a> {
    fn before(self, position: usize) -> Items<'a> {
        Items {
            list: &self.list[..position],
            ..self
        }
    }

    /// Whether something that can be a type stands before a position.
    fn has_type_before(self, position: usize) -> bool {
        self.follow_type || position > 0
    }

    /// The names with no parentheses, from a position on.
    fn names_from(self, first: usize) -> impl DoubleEndedIterator<Item = Candidate> + 'a {
        let numbered = self.list.iter().enumerate().skip(first);
        numbered.filter_map(|(position, item)| match *item {
            Item::Name(name) => Some(Candidate {
                position,
                name,
                parameters: None,
            }),
            _ => None,
        })
    }
}

impl Scanner<'_> {
    pub(super) fn choose_declarator(&self, head: &Head) -> Option<Declarator> {
        let items = Items {
            list: self.items_of(head),
            follow_type: head.specifiers.is_some(),
        };
        let chosen = self
            .choose_function(items)
            .or_else(|| self.choose_variable(items))?;

        let earlier = &items.list[..chosen.position];
        let first_pointer = earlier.iter().find_map(|item| match item {
            Item::Pointer(at) => Some(*at),
            _ => None,
        });
        let own_start = match items.list[chosen.position] {
            Item::Nested { open, .. } => open,
            _ => chosen.name.start,
        };
        Some(Declarator {
            name: chosen.name,
            start: first_pointer.unwrap_or(own_start),
            parameters: chosen.parameters,
            has_type: items.has_type_before(chosen.position),
        })
    }

    /// `static __printf(1, 2) int log(const char *format, ...) __acquires(lock)` has three calls,
    /// and one function. A declarator in parentheses is chosen here too, whatever it declares.
    fn choose_function(&self, items: Items) -> Option<Candidate> {
        let mut best: Option<Candidate> = None;
        let mut best_score = i32::MIN;

        for (position, item) in items.list.iter().enumerate() {
            match *item {
                Item::Nested {
                    name, parameters, ..
                } if best_score < likeness::LIKELY => {
                    return Some(Candidate {
                        position,
                        name,
                        parameters,
                    });
                }
                Item::Call(name) => {
                    // Of two that are alike the first wins, unless it has no type: then it is one.
                    let score = self.likeness_to_function(name, items.before(position));
                    let wins_tie = best.is_some_and(|best| !items.has_type_before(best.position));
                    if score > best_score || score == best_score && wins_tie {
                        best_score = score;
                        best = Some(Candidate {
                            position,
                            name,
                            parameters: Some(name.end),
                        });
                    }
                }
                _ => {}
            }
        }

        best.filter(|&call| {
            !self.is_macro_after_variable(call, best_score, items)
                && !self.is_macro_before_variable(call, best_score, items)
        })
    }

    fn likeness_to_function(&self, name: Name, before: Items) -> i32 {
        let word = self.tokens.word(name.last);
        let spelling = if name.is_special {
            likeness::SPECIAL_NAME
        } else if name.is_qualified() {
            likeness::QUALIFIED_NAME
        } else if is_shouted(word) {
            likeness::SHOUTED_NAME
        } else if word.starts_with(b"__") {
            likeness::RESERVED_NAME
        } else {
            likeness::PLAIN_NAME
        };

        let contents = match self.contents(name.end) {
            Contents::Parameters => likeness::PARAMETERS,
            Contents::Unclear => likeness::UNCLEAR_CONTENTS,
            Contents::Values => likeness::VALUES,
        };

        let position = match before.list.last() {
            Some(Item::Call(_)) => 0,
            None if !before.follow_type => 0,
            _ => likeness::AFTER_TYPE,
        };
        spelling + contents + position
    }

    /// `int count GUARDED_BY(lock);`
    fn is_macro_after_variable(&self, call: Candidate, score: i32, items: Items) -> bool {
        if score >= likeness::PLAUSIBLE || !self.is_macro_name(call.name) {
            return false;
        }
        let variable = self.choose_variable(items.before(call.position));
        variable.is_some_and(|variable| !self.is_macro_name(variable.name))
    }

    /// `__aligned(8) int count;` and `array_of(void *) items;`
    fn is_macro_before_variable(&self, call: Candidate, score: i32, items: Items) -> bool {
        let has_more_after = match items.list.get(call.position + 1) {
            Some(&Item::Name(next)) => !self.is_macro_name(next) && !self.is_trailing_word(next),
            next => next.is_some_and(Item::is_of_type),
        };
        if !has_more_after {
            return false;
        }

        if score >= likeness::SURE && !self.is_whole_type(call, items) {
            return false;
        }
        let may_be_type = !items.has_type_before(call.position) && !call.name.is_special;
        may_be_type || score < likeness::PLAUSIBLE
    }

    /// In `array_of(void *) items;` the call is the type, however much it looks like a function.
    fn is_whole_type(&self, call: Candidate, items: Items) -> bool {
        let tokens = self.tokens;
        let [_, Item::Name(variable)] = items.list else {
            return false;
        };
        call.name.is_one_word()
            && tokens.lines_before(variable.start) == 0
            && tokens.tag(variable.end) == b';'
    }

    /// A word that may follow a function's parameters.
    fn is_trailing_word(&self, name: Name) -> bool {
        matches!(
            self.tokens.word(name.last),
            b"override" | b"final" | b"try" | b"sealed"
        )
    }

    /// Of the names after the type, prefers the last that is no macro's: `u32 ticks __hot_data`.
    /// Then the last that is not reserved: `int LIMIT __unused`.
    fn choose_variable(&self, items: Items) -> Option<Candidate> {
        let first = self.position_after_type(items)?;
        let names = || items.names_from(first);

        let is_plain = |found: &Candidate| !self.is_macro_name(found.name);
        let is_unreserved = |found: &Candidate| !self.starts_with(found.name, b"_");
        names()
            .rfind(is_plain)
            .or_else(|| names().rfind(is_unreserved))
            .or_else(|| names().next())
    }

    fn position_after_type(&self, items: Items) -> Option<usize> {
        if let Some(position) = items.list.iter().rposition(Item::is_of_type) {
            return Some(position + 1);
        }
        if items.follow_type {
            return Some(0);
        }

        // With no keyword to go by, the type is the first name that is no macro's: `API Type NAME`.
        let last = items.names_from(0).next_back()?.position;
        let is_plain = |found: &Candidate| found.position < last && !self.is_macro_name(found.name);
        let Some(plain) = items.names_from(0).find(is_plain) else {
            return Some(1);
        };

        // In `DWORD ticks __hot_data`, that is the declared name.
        let mut later = items.names_from(plain.position + 1);
        let is_declared =
            plain.position > 0 && later.all(|next| self.starts_with(next.name, b"__"));
        Some(if is_declared { 1 } else { plain.position + 1 })
    }

    fn starts_with(&self, name: Name, prefix: &[u8]) -> bool {
        self.tokens.word(name.last).starts_with(prefix)
    }
}
