//! Finds symbols by fuzzy name, straight from the index's tables of declarations. A file is read
//! only if a symbol of it is to be shown and it has changed since.

mod matcher;
mod nearest;
mod tally;

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;
use matcher::Matcher;
pub use nearest::nearest_names;
use tally::{Cutoff, Scored, Tally};

use super::fuzzy::Fuzzy;
use super::query::Query;
use super::ranking::{
    FALLBACK_COST, GENERIC_COST, OTHER_BUILD_COST, main_language, popularity, program_cost,
};
use super::{Cancel, Corpus, Narrowing, parallel};
use crate::index::{Entry, File, Presence, Provenance, RowId, Vocabulary};
use crate::lang::{Kind, Role, split_qualified};
use crate::source::Source;

/// When the best so far are first shown, and how often after that.
const FIRST_REPORT: Duration = Duration::from_millis(3);
const REPORT_INTERVAL: Duration = Duration::from_millis(150);
/// A list that is not final is only glanced at.
const SCREENFUL: usize = 60;
/// However few are wanted, this many are ranked again by how widely they are used.
const SHORTLIST: usize = 200;
/// Files of this size are mostly tables that a program wrote. They hold most of the names and few
/// of the wanted ones.
const BULKY: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub name: String,
    pub container: String,
    pub kind: Kind,
    pub role: Role,
    pub path: BString,
    pub line: u32,
}

#[derive(Clone, Copy)]
pub struct SymbolSearch<'a> {
    /// Fuzzy words, and terms that filter.
    pub query: &'a Query,
    pub limit: usize,
    pub prefer: Option<&'a str>,
    pub hidden: Provenance,
}

#[derive(Clone, Debug, Default)]
pub struct Symbols {
    pub best: Vec<Symbol>,
    /// How many match, listed or not.
    pub total: usize,
    pub is_complete: bool,
}

impl Symbol {
    pub fn new(file: File, entry: Entry) -> Symbol {
        Symbol {
            name: entry.name.to_str_lossy().into_owned(),
            container: entry.container.to_str_lossy().into_owned(),
            kind: entry.kind,
            role: entry.role,
            path: file.path().to_owned(),
            line: entry.line,
        }
    }

    /// Whether the two differ at most in their lines.
    pub fn is_like(&self, other: &Symbol) -> bool {
        self.name == other.name
            && self.container == other.container
            && self.kind == other.kind
            && self.path == other.path
    }

    /// Whether another function has its name and its scope. One in another file counts only in a class
    /// or a namespace, since two `static` functions are not told apart by their parameters.
    pub fn is_overloaded_by(&self, other: &Symbol) -> bool {
        let is_namesake = self.name == other.name && self.container == other.container;
        let is_beside = self.path == other.path || !self.container.is_empty();
        self.kind.is_callable()
            && self.kind == other.kind
            && is_namesake
            && is_beside
            && self != other
    }

    /// The symbol's declaration in its file as that is now, which may be on another line.
    pub fn locate(&self, source: &Source) -> Option<u32> {
        source.nearest_declaration(&self.name, &self.container, self.kind, self.line)
    }
}

/// Reports the best so far from time to time, and last the final list.
pub fn find(
    corpus: &Corpus,
    search: &SymbolSearch,
    narrowing: &mut Narrowing,
    cancel: &Cancel,
    report: &mut dyn FnMut(Symbols),
) {
    let mut due = Instant::now() + FIRST_REPORT;
    let words: Vec<&str> = search.query.fuzzy_words().collect();
    let (_, name) = split_qualified(words.last().unwrap_or(&""));
    narrowing.turn_to(Fuzzy::new(name).letters());
    let files = files_in_order(corpus, search, name, narrowing);

    let cutoff = Cutoff::new(search.limit.max(SHORTLIST));
    let matcher = || Matcher::new(&words, search, &cutoff);
    let scan = |matcher: &mut Matcher, files: &[RowId]| {
        let mut tally = Tally::default();
        for &file in files.iter().take_while(|_| !cancel.is_cancelled()) {
            matcher.scan(corpus.snapshot.file(file), &mut tally);
        }
        tally
    };

    let mut all = Tally::default();
    parallel::in_order(&files, cancel, matcher, scan, |tally, done| {
        for ruled_out in &tally.ruled_out {
            narrowing.rule_out(ruled_out.file, ruled_out.by_letters);
        }
        all.absorb(tally, &cutoff);

        let is_last = done == files.len();
        if Instant::now() > due && !is_last && all.has_best() {
            report(best_so_far(corpus, &all, search.limit));
            due = Instant::now() + REPORT_INTERVAL;
        }
    });

    if !cancel.is_cancelled() {
        report(final_list(corpus, &all, search.limit));
    }
}

/// How likely a file is to have the wanted symbol. The likeliest comes first.
#[derive(Clone, Copy)]
enum Promise {
    DeclaresTheName,
    /// It declares a name that starts like the wanted one.
    Alike,
    AlikeButBulky,
    Other,
    OtherAndBulky,
}

impl Promise {
    const COUNT: usize = Promise::OtherAndBulky as usize + 1;
}

/// The files to scan. The likeliest come first, so that the first report is near the last.
fn files_in_order(
    corpus: &Corpus,
    search: &SymbolSearch,
    name: &str,
    narrowing: &Narrowing,
) -> Vec<RowId> {
    let snapshot = &corpus.snapshot;
    let query = search.query;

    // Both lists are in the order of the ids, so each is walked once, in step with all the files.
    let mut declaring = snapshot
        .postings(Vocabulary::Code, name.as_bytes())
        .into_iter()
        .filter_map(|(file, presence)| (presence > Presence::Mentions).then_some(file))
        .peekable();
    let starting_alike = snapshot.files_starting(name.as_bytes());
    let mut starting_alike = starting_alike.into_iter().peekable();

    let has_filters = !search.hidden.is_empty() || query.fuzzy_words().count() < query.terms.len();
    let passes_filters = |file: File| {
        !file.provenance().intersects(search.hidden)
            && query.allows(|term| term.of_file(file.path(), file.language()))
    };

    let mut groups: [Vec<RowId>; Promise::COUNT] = Default::default();
    for id in snapshot.file_ids() {
        let declares_name = declaring.next_if_eq(&id).is_some();
        let is_alike = starting_alike.next_if_eq(&id).is_some();
        if !narrowing.may_match(id) {
            continue;
        }
        let file = snapshot.file(id);
        if has_filters && !passes_filters(file) {
            continue;
        }

        let is_bulky = file.size() > BULKY;
        let promise = match (is_alike, is_bulky) {
            _ if declares_name => Promise::DeclaresTheName,
            (true, false) => Promise::Alike,
            (true, true) => Promise::AlikeButBulky,
            (false, false) => Promise::Other,
            (false, true) => Promise::OtherAndBulky,
        };
        groups[promise as usize].push(id);
    }
    groups.concat()
}

fn best_so_far(corpus: &Corpus, tally: &Tally, limit: usize) -> Symbols {
    Symbols {
        best: as_they_are_now(corpus, &tally.in_order(), limit.min(SCREENFUL)),
        total: tally.total(),
        is_complete: false,
    }
}

fn final_list(corpus: &Corpus, tally: &Tally, limit: usize) -> Symbols {
    let mut best = tally.in_order();
    let shortlisted = best.len().min(SHORTLIST);
    rank_again(corpus, &mut best[..shortlisted]);

    Symbols {
        best: as_they_are_now(corpus, &best, limit),
        total: tally.total(),
        is_complete: true,
    }
}

/// Lets a name that many files use pass one that scores a little more, and a definition pass its
/// unlikelier twins. It takes a look-up in every segment for each name, which is why only a
/// shortlist gets it.
fn rank_again(corpus: &Corpus, shortlist: &mut [&Scored]) {
    let all = shortlist.to_vec();
    let mut gains: HashMap<&str, i32> = HashMap::new();
    let own_language = LazyCell::new(|| main_language(&corpus.snapshot));

    shortlist.sort_by_cached_key(|&scored| {
        let name = scored.symbol.name.as_str();
        let gain = gains.entry(name).or_insert_with(|| {
            let files = corpus.snapshot.postings(Vocabulary::Code, name.as_bytes());
            popularity(files.len())
        });
        let is_program = corpus
            .checkout
            .conventions
            .entry_points
            .programs
            .contains(&scored.symbol.name);
        let as_program = if is_program {
            program_cost(corpus.snapshot.file(scored.file), *own_language)
        } else {
            0
        };
        Reverse(scored.score + *gain - as_program - cost_among_twins(corpus, &scored.symbol, &all))
    });
}

/// What a symbol loses to others of its name. A function with a prototype in its own file may
/// be the stub under that prototype's `#else`.
fn cost_among_twins(corpus: &Corpus, symbol: &Symbol, all: &[&Scored]) -> i32 {
    let namesakes = || {
        let symbols = all.iter().map(|scored| &scored.symbol);
        symbols.filter(|other| other.name == symbol.name && other.container == symbol.container)
    };
    if namesakes().all(|other| other.path == symbol.path) {
        return 0;
    }

    let is_own_prototype =
        |other: &Symbol| other.kind == Kind::Prototype && other.path == symbol.path;
    let conventions = &corpus.checkout.conventions;
    if conventions.is_for_other_host(&symbol.path) {
        OTHER_BUILD_COST
    } else if conventions.is_generic(&symbol.path) {
        GENERIC_COST
    } else if symbol.kind == Kind::Function && namesakes().any(is_own_prototype) {
        FALLBACK_COST
    } else {
        0
    }
}

/// The first `limit` symbols, without those that have gone from their files.
fn as_they_are_now(corpus: &Corpus, best: &[&Scored], limit: usize) -> Vec<Symbol> {
    best.iter()
        .take(limit)
        .filter_map(|scored| as_it_is_now(corpus, scored))
        .collect()
}

/// A file that has changed since it was indexed is read, so that no old line number is shown.
fn as_it_is_now(corpus: &Corpus, scored: &Scored) -> Option<Symbol> {
    let mut symbol = scored.symbol.clone();
    if !corpus.is_as_indexed(corpus.snapshot.file(scored.file)) {
        let source = corpus.source(&symbol.path)?;
        let declaration = source.declaration(symbol.locate(&source)?);
        symbol.line = source.line_of(declaration.at.start);
    }
    Some(symbol)
}
