//! Finds the string literals that can have printed a line of a log.
//!
//! A literal is cut at its holes (`%s`, `%0`, `{}`) into fixed pieces. It can have printed the line
//! if its pieces stand in the line in order, and the more of the line they explain, the likelier it
//! did. No call is followed: a literal counts whatever it is given to.

mod holes;
mod line;
mod template;

use std::cmp::Reverse;

use bstr::ByteSlice;
use hashbrown::HashMap;

use self::line::Line;
use super::query::Query;
use super::{Cancel, Compared, Corpus, FileHits, Hit, parallel};
use crate::index::{File, Needs, RowId};
use crate::lang::words::ascii_words;

const MOST_FILES: usize = 400;
const MOST_ANSWERS: usize = 20;
/// The most pairs of short words that are searched for.
const MOST_PAIRS: usize = 8;
/// A literal that explains fewer of the line's characters than this proves nothing.
const LEAST_EXPLAINED: usize = 6;
/// A literal is no answer if another explains more than so many times as much.
const OUTDONE_BY: usize = 3;
/// What a literal loses, in characters, for each step of its file's provenance's distance.
const DISTANCE_COST: i32 = 3;
/// The weight of a word that one file has. It falls by one each time that the files double.
const RAREST_WEIGHT: u32 = 20;
/// Two short words of the body outweigh the words of its prefixes.
const PAIR_WEIGHT: u32 = 4 * RAREST_WEIGHT;

/// The literals that can have printed a line, and what the search's limits left out.
pub struct Printers {
    /// One hit to a group, best first.
    pub files: Vec<FileHits>,
    /// How many files were not read that share as many words with the line as the best hit's file
    /// does, and so could have matched as well. With no hit, that is all that were not read.
    pub unread_files: usize,
    /// How many more literals were found that fit well enough to be listed.
    pub unlisted_hits: usize,
}

/// What a file's literals have in common with the line, going by the index.
#[derive(Clone, Copy, Default)]
struct Overlap {
    words: usize,
    /// A rare word counts for more than a common one.
    weight: u32,
}

impl Overlap {
    fn add(&mut self, weight: u32) {
        self.words += 1;
        self.weight += weight;
    }
}

#[derive(Clone, Copy)]
struct Candidate<'a> {
    file: File<'a>,
    overlap: Overlap,
}

/// A run of literals that fits the line.
struct Fit {
    /// How many of the line's characters it explains.
    explained: usize,
    /// How many of the line's words its file has.
    words_in_file: usize,
    hit: FileHits,
}

/// The query's other terms filter files.
pub fn search(corpus: &Corpus, message: &str, query: &Query, cancel: &Cancel) -> Printers {
    let line = Line::new(message);
    let candidates = candidates(corpus, &line, query, cancel);
    let (likeliest, unread) = candidates.split_at(candidates.len().min(MOST_FILES));

    let read = |(): &mut (), run: &[Candidate]| -> Vec<Fit> {
        run.iter()
            .flat_map(|candidate| fits_in(corpus, candidate, &line))
            .collect()
    };
    let mut fits = Vec::new();
    parallel::in_order(likeliest, cancel, || (), read, |more, _| fits.extend(more));
    keep_best(&mut fits);

    let words_of_best = fits.first().map_or(0, |best| best.words_in_file);
    let is_rival = |candidate: &&Candidate| candidate.overlap.words >= words_of_best;
    let unlisted_hits = fits.len().saturating_sub(MOST_ANSWERS);
    fits.truncate(MOST_ANSWERS);
    Printers {
        files: fits.into_iter().map(|fit| fit.hit).collect(),
        unread_files: unread.iter().filter(is_rival).count(),
        unlisted_hits,
    }
}

/// The files that the query allows, those whose literals share the most with the line first.
fn candidates<'a>(
    corpus: &'a Corpus,
    line: &Line,
    query: &Query,
    cancel: &Cancel,
) -> Vec<Candidate<'a>> {
    let snapshot = &corpus.snapshot;
    let is_allowed = |file: &File| {
        let has_literals = !file.language().is_plain();
        has_literals && query.allows(|term| term.of_file(file.path(), file.language()))
    };
    let mut overlaps = overlaps(corpus, line.without_timestamp());

    // The index lacks short words and numbers, so `bad fd 3` can come from anywhere.
    if overlaps.is_empty() {
        overlaps.extend(snapshot.files().map(|file| (file.id, Overlap::default())));
    }
    for row in files_with_short_words(corpus, line.last_body(), &is_allowed, cancel) {
        overlaps.entry(row).or_default().add(PAIR_WEIGHT);
    }

    let candidate = |(row, overlap)| Candidate {
        file: snapshot.file(row),
        overlap,
    };
    let mut found: Vec<Candidate> = overlaps.into_iter().map(candidate).collect();
    found.retain(|candidate| is_allowed(&candidate.file));
    found.sort_by_cached_key(|Candidate { file, overlap }| {
        let distance = file.provenance().distance();
        (Reverse(overlap.weight), distance, file.path())
    });
    found
}

/// Each file whose literals have a word of the message.
fn overlaps(corpus: &Corpus, message: &str) -> HashMap<RowId, Overlap> {
    let mut words: Vec<&[u8]> = ascii_words(message.as_bytes()).collect();
    words.sort_unstable();
    words.dedup();

    let mut overlaps: HashMap<RowId, Overlap> = HashMap::new();
    for word in words {
        let files = corpus.snapshot.files_quoting(word).unwrap_or_default();
        let weight = RAREST_WEIGHT.saturating_sub(files.len().max(1).ilog2());
        for file in files {
            overlaps.entry(file).or_default().add(weight);
        }
    }
    overlaps
}

/// For a body with no word that is indexed, the files that have two of its words side by side, as
/// `bad fd`.
fn files_with_short_words(
    corpus: &Corpus,
    body: &str,
    is_allowed: &(dyn Fn(&File) -> bool + Sync),
    cancel: &Cancel,
) -> Vec<RowId> {
    let snapshot = &corpus.snapshot;
    if ascii_words(body.as_bytes()).any(|word| {
        snapshot
            .files_quoting(word)
            .is_some_and(|files| !files.is_empty())
    }) {
        return Vec::new();
    }

    let words: Vec<&str> = body.split(' ').collect();
    let is_fixed = |word: &&str| !word.contains(|letter: char| letter.is_ascii_digit());
    let pairs = words.windows(2).filter(|pair| pair.iter().all(is_fixed));
    let pairs: Vec<String> = pairs.take(MOST_PAIRS).map(|pair| pair.join(" ")).collect();
    if pairs.is_empty() {
        return Vec::new();
    }

    let needs = Needs::any(pairs.iter().map(|pair| Needs::text(pair.as_bytes())));
    let has_pair = |&row: &RowId| {
        let source = Some(snapshot.file(row))
            .filter(is_allowed)
            .and_then(|file| corpus.glance(file));
        source.is_some_and(|source| pairs.iter().any(|pair| source.text.contains_str(pair)))
    };

    let rows = corpus.files_that_may_hold(&needs, Compared::All);
    let rows = rows.unwrap_or_else(|| snapshot.file_ids().collect());
    let found = parallel::map(&rows, cancel, |row| has_pair(row).then_some(*row));
    found.into_iter().flatten().collect()
}

fn fits_in(corpus: &Corpus, candidate: &Candidate, line: &Line) -> Vec<Fit> {
    let Some(source) = corpus.glance(candidate.file) else {
        return Vec::new();
    };
    let least = LEAST_EXPLAINED.min(line.text.len());

    let mut fits = Vec::new();
    for template in template::all_in(&source.text, source.regions()) {
        let Some(explained) = template.explains(line).filter(|&count| count >= least) else {
            continue;
        };
        let at = template.at;
        let mut hit = Hit::bare(&source, source.line_of(at.start), at, None);
        hit.meaning = Some(source.surroundings(at.start).into());
        fits.push(Fit {
            explained,
            words_in_file: candidate.overlap.words,
            hit: FileHits::new(&source, vec![hit]),
        });
    }
    fits
}

/// Drops those that are far worse than the best, and puts the rest in order.
fn keep_best(fits: &mut Vec<Fit>) {
    let most_explained = fits.iter().map(|fit| fit.explained).max().unwrap_or(0);
    fits.retain(|fit| OUTDONE_BY * fit.explained >= most_explained);

    fits.sort_by_cached_key(|Fit { explained, hit, .. }| {
        let score = *explained as i32 - DISTANCE_COST * hit.provenance.distance();
        (Reverse(score), hit.path.clone())
    });
}
