//! Finds files by fuzzy path. It reads the index's list of paths, and never a file.

use std::cmp::Reverse;

use bstr::{BStr, BString};

use super::fuzzy::{Fuzzy, Scorer};
use super::{Cancel, Corpus};
use crate::checkout::{file_name, is_within};
use crate::index::File;

/// What a path loses for each step of its provenance's distance.
const DISTANCE_COST: i32 = 8;

/// A path that matches. The best sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ranked<'a> {
    score: Reverse<i32>,
    name_length: usize,
    path: &'a BStr,
}

/// The best paths, and how many match. Every word of the pattern must match, but `type:c` is for
/// the language.
pub fn find(
    corpus: &Corpus,
    pattern: &str,
    folder: &[u8],
    limit: usize,
    cancel: &Cancel,
) -> (Vec<BString>, usize) {
    let language = pattern
        .split_whitespace()
        .find_map(|word| word.strip_prefix("type:"));
    let is_wanted = |file: &File| {
        is_within(file.path(), folder)
            && language.is_none_or(|name| file.language().names.contains(&name))
    };

    let words = pattern
        .split_whitespace()
        .filter(|word| !word.starts_with("type:"));
    let mut words: Vec<Fuzzy> = words.map(Fuzzy::new).collect();
    let mut scorer = Scorer::for_paths();

    let mut found = Vec::new();
    for file in corpus.snapshot.files().filter(is_wanted) {
        if cancel.is_cancelled() {
            break;
        }
        let path = file.path();
        if let Some(score) = score_path(path, &mut words, &mut scorer) {
            found.push(Ranked {
                score: Reverse(score - DISTANCE_COST * file.provenance().distance()),
                name_length: file_name(path).len(),
                path,
            });
        }
    }

    // Only those that are kept need to be in order.
    let total = found.len();
    if limit < total {
        found.select_nth_unstable(limit);
        found.truncate(limit);
    }
    found.sort_unstable();

    let paths = found.iter().map(|ranked| ranked.path.to_owned()).collect();
    (paths, total)
}

/// A match in the file's own name counts double: `lex` finds `src/lexer.c` before `lex/token.c`.
fn score_path(path: &[u8], words: &mut [Fuzzy], scorer: &mut Scorer) -> Option<i32> {
    let mut total = 0;
    for word in words {
        if !word.admits(path, 0) {
            return None;
        }
        total += scorer.score(word, path)?;
        total += scorer.score(word, file_name(path)).unwrap_or(0);
    }
    Some(total)
}
