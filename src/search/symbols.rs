//! Finds symbols by fuzzy name, straight from the index's tables of declarations.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::fuzzy::{Fuzzy, Scorer};
use super::query::Query;
use super::ranking::{Likeness, file_prior, popularity, symbol_prior};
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
/// Files of this size are mostly tables that a program wrote. They hold most of the names and few of the wanted ones.
const BULKY: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub total: usize,
    pub is_complete: bool,
}

impl Symbol {
    pub fn new(file: File, entry: Entry) -> Symbol {
        let (name, container) = (
            entry.name.to_str_lossy().into_owned(),
            entry.container.to_str_lossy().into_owned(),
        );
        Symbol {
            name,
            container,
            kind: entry.kind,
            role: entry.role,
            path: file.path().to_owned(),
            line: entry.line,
        }
    }

    /// Whether the two differ at most in their lines.
    pub fn is_like(&self, other: &Symbol) -> bool {
        (&self.name, &self.container, self.kind, &self.path)
            == (&other.name, &other.container, other.kind, &other.path)
    }

    /// The symbol's declaration in its file as that is now, which may be on another line.
    pub fn locate(&self, source: &Source) -> Option<u32> {
        source.nearest_declaration(&self.name, &self.container, self.kind, self.line)
    }
}

#[derive(Clone)]
struct Scored {
    score: i32,
    file: RowId,
    symbol: Symbol,
}

impl Scored {
    fn key(&self) -> (Reverse<i32>, &str, &BString, u32) {
        (
            Reverse(self.score),
            &self.symbol.name,
            &self.symbol.path,
            self.symbol.line,
        )
    }
}

#[derive(Default)]
struct Found {
    best: Vec<Scored>,
    count: usize,
    /// A namespace is opened, and a class announced, in hundreds of files. One of each is listed.
    repeated: HashMap<(String, String, Kind), Scored>,
    /// The files with no name that matches, and how many of the word's letters showed that.
    ruled_out: Vec<(RowId, u8)>,
}

impl Found {
    fn keep_best(&mut self, room: usize, floor: &AtomicI32) {
        if self.best.len() > room {
            self.best
                .select_nth_unstable_by(room, |a, b| a.key().cmp(&b.key()));
            floor.fetch_max(self.best[room].score, Relaxed);
            self.best.truncate(room);
        }
    }

    fn add_repeated(&mut self, scored: Scored) {
        let key = (
            scored.symbol.container.clone(),
            scored.symbol.name.clone(),
            scored.symbol.kind,
        );
        if self
            .repeated
            .get(&key)
            .is_none_or(|known| scored.key() < known.key())
        {
            self.repeated.insert(key, scored);
        }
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
    let words: Vec<&str> = search.query.fuzzy_words().collect();
    let room = search.limit.max(SHORTLIST);
    let (floor, mut due) = (AtomicI32::new(i32::MIN), Instant::now() + FIRST_REPORT);
    let name = split_qualified(words.last().unwrap_or(&"")).1;
    narrowing.turn_to(Fuzzy::new(name).letters());
    let files = files_in_order(corpus, search, name, narrowing);
    let mut all = Found::default();
    let scan = |matcher: &mut Matcher, files: &[RowId]| {
        let mut found = Found::default();
        for &file in files.iter().take_while(|_| !cancel.is_cancelled()) {
            matcher.scan(corpus.snapshot.file(file), room, &mut found);
        }
        found
    };
    parallel::in_order(
        &files,
        cancel,
        || Matcher::new(&words, search, &floor),
        scan,
        |found, done| {
            found
                .ruled_out
                .into_iter()
                .for_each(|(file, letters)| narrowing.rule_out(file, letters));
            all.count += found.count;
            all.best.extend(found.best);
            found
                .repeated
                .into_values()
                .for_each(|scored| all.add_repeated(scored));
            all.keep_best(room, &floor);
            if Instant::now() > due && done < files.len() && !all.best.is_empty() {
                report(finish(corpus, &all, search.limit.min(SCREENFUL), false));
                due = Instant::now() + REPORT_INTERVAL;
            }
        },
    );
    if !cancel.is_cancelled() {
        report(finish(corpus, &all, search.limit, true));
    }
}

/// The likeliest files come first, so that the first report is near the last: those that declare the very name, those
/// with a name that starts like it, and the rest, with the bulky ones last.
fn files_in_order(
    corpus: &Corpus,
    search: &SymbolSearch,
    name: &str,
    narrowing: &Narrowing,
) -> Vec<RowId> {
    let (snapshot, name) = (&corpus.snapshot, name.as_bytes());
    let declaring = snapshot.postings(Vocabulary::Code, name).into_iter();
    let declaring =
        declaring.filter_map(|(file, presence)| (presence > Presence::Mentions).then_some(file));
    let (mut exact, mut alike) = (
        declaring.peekable(),
        snapshot.files_starting(name).into_iter().peekable(),
    );
    let is_unfiltered =
        search.hidden.is_empty() && search.query.terms.len() == search.query.fuzzy_words().count();
    let is_wanted = |file: &File| {
        !file.provenance().intersects(search.hidden)
            && search
                .query
                .allows(|term| term.of_file(file.path(), file.language()))
    };
    let mut groups: [Vec<RowId>; 5] = Default::default();
    for id in snapshot.file_ids() {
        let (is_exact, is_alike) = (
            exact.next_if_eq(&id).is_some(),
            alike.next_if_eq(&id).is_some(),
        );
        let file = narrowing.may_match(id).then(|| snapshot.file(id));
        if let Some(file) = file.filter(|file| is_unfiltered || is_wanted(file)) {
            let group = if is_exact {
                0
            } else {
                1 + 2 * usize::from(!is_alike) + usize::from(file.size() > BULKY)
            };
            groups[group].push(id);
        }
    }
    groups.concat()
}

fn finish(corpus: &Corpus, found: &Found, limit: usize, is_complete: bool) -> Symbols {
    let mut best: Vec<&Scored> = found.best.iter().chain(found.repeated.values()).collect();
    best.sort_by_key(|scored| scored.key());
    best.truncate(limit.max(SHORTLIST));
    let mut uses: HashMap<&str, i32> = HashMap::new();
    let shortlist = best.len().min(SHORTLIST);
    for name in best[..shortlist]
        .iter()
        .map(|scored| &scored.symbol.name)
        .filter(|_| is_complete)
    {
        uses.entry(name).or_insert_with(|| {
            popularity(
                corpus
                    .snapshot
                    .postings(Vocabulary::Code, name.as_bytes())
                    .len(),
            )
        });
    }
    best[..shortlist]
        .sort_by_key(|scored| Reverse(scored.score + uses.get(&*scored.symbol.name).unwrap_or(&0)));
    let best = best
        .into_iter()
        .take(limit)
        .filter_map(|scored| as_it_is_now(corpus, scored))
        .collect();
    Symbols {
        best,
        total: found.count + found.repeated.len(),
        is_complete,
    }
}

/// A file that has changed since it was indexed is read, so that no old line number is shown.
fn as_it_is_now(corpus: &Corpus, Scored { file, symbol, .. }: &Scored) -> Option<Symbol> {
    if corpus.is_as_indexed(corpus.snapshot.file(*file)) {
        return Some(symbol.clone());
    }
    let source = corpus.source(&symbol.path)?;
    Some(Symbol {
        line: source.line_of(source.declaration(symbol.locate(&source)?).at.start),
        ..symbol.clone()
    })
}

/// One thread's means of scoring declarations.
struct Matcher<'a> {
    search: &'a SymbolSearch<'a>,
    /// No symbol that scores less can be among the best.
    floor: &'a AtomicI32,
    name: &'a str,
    fuzzy: Fuzzy,
    /// The most that the fuzzy score of a name can be.
    ceiling: i32,
    /// The `A` of `A::b`.
    container: Option<(&'a str, Fuzzy)>,
    /// The words before the last, which may match the name or its container.
    others: Vec<Fuzzy>,
    filters_symbols: bool,
    scorer: Scorer,
}

impl<'a> Matcher<'a> {
    fn new(words: &[&'a str], search: &'a SymbolSearch<'a>, floor: &'a AtomicI32) -> Matcher<'a> {
        let (last, others) = words.split_last().unwrap_or((&"", &[]));
        let (container, name) = split_qualified(last);
        let (fuzzy, mut scorer) = (Fuzzy::new(name), Scorer::for_names());
        // Each letter scores 16 and at most 10 more for where it stands, the first twice that.
        let ceiling = scorer
            .score(&fuzzy, name.as_bytes())
            .unwrap_or(0)
            .max(26 * name.len() as i32 + 10);
        let container = (!container.is_empty()).then(|| (container, Fuzzy::new(container)));
        let (others, filters_symbols) = (
            others.iter().map(|word| Fuzzy::new(word)).collect(),
            search.query.terms.iter().any(|term| term.filters_lines()),
        );
        Matcher {
            search,
            floor,
            name,
            fuzzy,
            ceiling,
            container,
            others,
            filters_symbols,
            scorer,
        }
    }

    fn scan(&mut self, file: File, room: usize, found: &mut Found) {
        let mut of_file = None;
        file.each_entry(|entry| {
            if !self.fuzzy.admits(entry.name, entry.shared) || !entry.kind.is_listed() {
                return;
            }
            let Some(context) = self.context_score(file, entry) else {
                return;
            };
            let is_constructor = entry.kind.is_callable() && entry.container.ends_with(entry.name);
            let prior = *of_file.get_or_insert_with(|| file_prior(file, self.search.prefer))
                + symbol_prior(entry.kind, entry.role, is_constructor);
            let depth = entry.container.iter().filter(|&&byte| byte == b':').count() as i32;
            let partial = context + prior - depth + self.likeness(entry.name) as i32
                - 2 * entry.name.len().min(200) as i32;
            let is_repeated = entry.kind == Kind::Namespace
                || entry.kind.is_type() && entry.role == Role::Declaration;
            if !is_repeated
                && self.name.is_ascii()
                && partial + 2 * self.ceiling < self.floor.load(Relaxed)
            {
                found.count += 1;
                return;
            }
            let Some(score) = self
                .scorer
                .score(&self.fuzzy, entry.name)
                .map(|fuzzy| partial + 2 * fuzzy)
            else {
                return;
            };
            let scored = || Scored {
                score,
                file: file.id,
                symbol: Symbol::new(file, entry),
            };
            if is_repeated {
                return found.add_repeated(scored());
            }
            found.count += 1;
            found
                .best
                .extend((score >= self.floor.load(Relaxed)).then(scored));
            if found.best.len() > room.saturating_mul(2) {
                found.keep_best(room, self.floor);
            }
        });
        found.ruled_out.extend(
            self.fuzzy
                .letters_that_ruled_out()
                .map(|letters| (file.id, letters)),
        );
    }

    #[inline]
    fn likeness(&self, name: &[u8]) -> Likeness {
        let wanted = self.name.as_bytes();
        match name
            .get(..wanted.len())
            .filter(|start| start.eq_ignore_ascii_case(wanted))
        {
            None => Likeness::Loose,
            Some(_) if name == wanted => Likeness::Exact,
            Some(_) if name.len() == wanted.len() => Likeness::SameLetters,
            Some(_) => Likeness::Prefix,
        }
    }

    /// What the container and the other words add. `None` if they, or a filter, rule the symbol out.
    #[inline]
    fn context_score(&mut self, file: File, entry: Entry) -> Option<i32> {
        let judge = |term: &super::query::Term| {
            term.of_file(file.path(), file.language()).or_else(|| {
                term.of_symbol(
                    Some(entry.kind),
                    entry.role,
                    &entry.container.to_str_lossy(),
                )
            })
        };
        if self.filters_symbols && !self.search.query.allows(judge) {
            return None;
        }
        let mut total = 0;
        if let Some((written, fuzzy)) = &mut self.container {
            let score = fuzzy
                .admits(entry.container, 0)
                .then(|| self.scorer.score(fuzzy, entry.container))??;
            let before = entry.container.strip_suffix(written.as_bytes());
            total += score
                + 400
                    * i32::from(
                        before.is_some_and(|before| before.is_empty() || before.ends_with(b"::")),
                    )
                - entry.container.len().min(100) as i32 / 4;
        }
        for word in &self.others {
            total += self
                .scorer
                .score(word, entry.name)
                .max(self.scorer.score(word, entry.container))?;
        }
        Some(total)
    }
}

/// Names that a slip of the fingers could have turned into this one, the nearest first.
pub fn nearest_names(corpus: &Corpus, name: &str, cancel: &Cancel) -> Vec<String> {
    let (wanted, files) = (
        name.to_ascii_lowercase(),
        corpus.snapshot.file_ids().collect::<Vec<_>>(),
    );
    let slack = 1 + usize::from(name.len() > 5);
    let letters = |name: &[u8]| {
        name.iter()
            .fold(0u32, |set, letter| set | 1 << (letter % 32))
    };
    let wanted_letters = letters(name.as_bytes());
    let scan = |(): &mut (), files: &[RowId]| {
        let mut near = Vec::new();
        for &file in files {
            corpus.snapshot.file(file).each_entry(|entry| {
                if entry.name.len().abs_diff(name.len()) <= slack
                    && (letters(entry.name) ^ wanted_letters).count_ones() as usize <= 2 * slack
                {
                    let found = entry.name.to_str_lossy();
                    let distance = strsim::osa_distance(&found.to_ascii_lowercase(), &wanted);
                    near.extend(
                        (distance <= slack && found != name)
                            .then(|| (distance, found.into_owned())),
                    );
                }
            });
        }
        near
    };
    let mut near = std::collections::BTreeSet::new();
    parallel::in_order(&files, cancel, || (), scan, |found, _| near.extend(found));
    near.into_iter().take(5).map(|(_, name)| name).collect()
}
