//! Scores the declarations of a file against a pattern, from the index alone.
//!
//! Every name in the index passes through here, so the steps go from the cheapest to the dearest:
//! the quick test of letters, then all of the score but its fuzzy part, then nucleo, and last the
//! allocations that a [`Symbol`] takes.

use bstr::ByteSlice;

use super::tally::{Cutoff, RuledOut, Scored, Tally};
use super::{Symbol, SymbolSearch};
use crate::index::{Entry, File};
use crate::lang::{Kind, Role, split_qualified};
use crate::search::fuzzy::{Fuzzy, Scorer};
use crate::search::query::Term;
use crate::search::ranking::{Likeness, file_prior, symbol_prior};

/// How many times the name's own fuzzy score counts.
const NAME_WEIGHT: i32 = 2;
/// What a name loses for each of its bytes, up to [`LONGEST_NAME`].
const NAME_BYTE_COST: i32 = 2;
const LONGEST_NAME: usize = 200;
/// What a container gains if it ends in the very parts that were typed.
const EXACT_CONTAINER_GAIN: i32 = 400;
/// A container loses a point for so many of its bytes, up to [`LONGEST_CONTAINER`].
const CONTAINER_BYTES_PER_POINT: i32 = 4;
const LONGEST_CONTAINER: usize = 100;

/// One thread's means of scoring declarations.
pub struct Matcher<'a> {
    search: &'a SymbolSearch<'a>,
    cutoff: &'a Cutoff,
    /// The `b` of `x A::b`.
    name: Word<'a>,
    /// The most that the fuzzy score of a name can be.
    ceiling: i32,
    /// The `A` of `x A::b`.
    container: Option<Word<'a>>,
    /// The words before the last, which may match the name or its container.
    others: Vec<Fuzzy>,
    filters_symbols: bool,
    scorer: Scorer,
}

/// A part of the pattern.
struct Word<'a> {
    typed: &'a str,
    fuzzy: Fuzzy,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str) -> Word<'a> {
        Word {
            typed,
            fuzzy: Fuzzy::new(typed),
        }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(words: &[&'a str], search: &'a SymbolSearch<'a>, cutoff: &'a Cutoff) -> Matcher<'a> {
        let (last, others) = words.split_last().unwrap_or((&"", &[]));
        let (container, name) = split_qualified(last);
        let mut scorer = Scorer::for_names();
        Matcher {
            search,
            cutoff,
            name: Word::new(name),
            ceiling: scorer.ceiling(name),
            container: (!container.is_empty()).then(|| Word::new(container)),
            others: others.iter().map(|word| Fuzzy::new(word)).collect(),
            filters_symbols: search.query.terms.iter().any(Term::filters_lines),
            scorer,
        }
    }

    /// Adds a file's matches to the tally.
    pub fn scan(&mut self, file: File, tally: &mut Tally) {
        // Most files have no match, so what the file is worth is worked out at the first.
        let mut of_file = None;
        file.each_entry(|entry| {
            // The quick test must see every name, since it goes on from the one before.
            if self.name.fuzzy.admits(entry.name, entry.shared) && entry.kind.is_listed() {
                let of_file = *of_file.get_or_insert_with(|| file_prior(file, self.search.prefer));
                self.consider(file, of_file, entry, tally);
            }
        });

        if let Some(by_letters) = self.name.fuzzy.letters_that_ruled_out() {
            let file = file.id;
            tally.ruled_out.push(RuledOut { file, by_letters });
        }
    }

    /// Scores an entry that has passed the quick test, but no further than it takes to drop it.
    #[inline(always)]
    fn consider(&mut self, file: File, of_file: i32, entry: Entry, tally: &mut Tally) {
        let Some(of_context) = self.context_score(file, entry) else {
            return;
        };
        let partial = of_file + of_context + self.entry_score(entry);

        // For an ASCII word the quick test is exact, so this is a match whatever nucleo would say.
        // A repeated symbol cannot just be counted, as it may have been counted before.
        let is_repeated = is_repeated(entry);
        let can_be_counted = !is_repeated && self.name.typed.is_ascii();
        if can_be_counted && !self.cutoff.admits(partial + NAME_WEIGHT * self.ceiling) {
            tally.count_only();
            return;
        }

        let Some(fuzzy) = self.scorer.score(&self.name.fuzzy, entry.name) else {
            return;
        };
        let score = partial + NAME_WEIGHT * fuzzy;
        let scored = || Scored {
            score,
            file: file.id,
            symbol: Symbol::new(file, entry),
        };
        if is_repeated {
            tally.add_repeated(scored());
        } else if self.cutoff.admits(score) {
            tally.add(scored(), self.cutoff);
        } else {
            tally.count_only();
        }
    }

    /// What an entry is worth for its kind, and for the plain likeness of its name. Of two that
    /// are otherwise equal, the shorter and the less deeply nested comes first.
    #[inline(always)]
    fn entry_score(&self, entry: Entry) -> i32 {
        let is_constructor = entry.kind.is_callable() && entry.container.ends_with(entry.name);
        let prior = symbol_prior(entry.kind, entry.role, is_constructor);
        let likeness = Likeness::of(entry.name, self.name.typed.as_bytes()) as i32;

        let depth = entry.container.iter().filter(|&&byte| byte == b':').count() as i32;
        let length = entry.name.len().min(LONGEST_NAME) as i32;
        prior + likeness - depth - NAME_BYTE_COST * length
    }

    /// What the container and the other words add. `None` if they, or a filter, rule the entry out.
    #[inline]
    fn context_score(&mut self, file: File, entry: Entry) -> Option<i32> {
        if self.filters_symbols && !self.passes_filters(file, entry) {
            return None;
        }

        let mut total = self.container_score(entry.container)?;
        for word in &self.others {
            let in_name = self.scorer.score(word, entry.name);
            let in_container = self.scorer.score(word, entry.container);
            total += in_name.max(in_container)?;
        }
        Some(total)
    }

    fn passes_filters(&self, file: File, entry: Entry) -> bool {
        self.search.query.allows(|term| {
            let by_place = term
                .of_file(file.path(), file.language())
                .or_else(|| term.of_place(file.path(), entry.line));
            by_place.or_else(|| {
                let container = entry.container.to_str_lossy();
                term.of_symbol(Some(entry.kind), entry.role, &container)
            })
        })
    }

    /// `Map::get` finds `util::Map::get` well before `HashMap::get`, and never `List::get`.
    #[inline]
    fn container_score(&mut self, container: &[u8]) -> Option<i32> {
        let Some(wanted) = &mut self.container else {
            return Some(0);
        };
        if !wanted.fuzzy.admits(container, 0) {
            return None;
        }
        let mut score = self.scorer.score(&wanted.fuzzy, container)?;

        let before = container.strip_suffix(wanted.typed.as_bytes());
        if before.is_some_and(|before| before.is_empty() || before.ends_with(b"::")) {
            score += EXACT_CONTAINER_GAIN;
        }
        let length = container.len().min(LONGEST_CONTAINER) as i32;
        Some(score - length / CONTAINER_BYTES_PER_POINT)
    }
}

/// Whether many files are likely to have the same entry, as with `namespace io {` or `class File;`.
#[inline(always)]
fn is_repeated(entry: Entry) -> bool {
    let is_forward_declaration = entry.kind.is_type() && entry.role == Role::Declaration;
    entry.kind == Kind::Namespace || is_forward_declaration
}
