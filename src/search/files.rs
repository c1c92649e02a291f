//! Finds files by fuzzy path.

use std::cmp::Reverse;

use bstr::BString;

use super::fuzzy::{Fuzzy, Scorer};
use super::{Cancel, Corpus};
use crate::checkout::file_name;

/// The best paths, and how many match. Every word must match, and a match in the file's own name counts double.
pub fn find(
    corpus: &Corpus,
    pattern: &str,
    limit: usize,
    cancel: &Cancel,
) -> (Vec<BString>, usize) {
    let mut words: Vec<Fuzzy> = pattern.split_whitespace().map(Fuzzy::new).collect();
    let mut scorer = Scorer::for_paths();
    let mut found = Vec::new();
    for file in corpus
        .snapshot
        .files()
        .take_while(|_| !cancel.is_cancelled())
    {
        let path = file.path();
        let score = |word: &mut Fuzzy| {
            let whole = word.admits(path, 0).then(|| scorer.score(word, path))??;
            Some(whole + scorer.score(word, file_name(path)).unwrap_or(0))
        };
        let score: Option<i32> = words.iter_mut().map(score).sum();
        found.extend(score.map(|score| {
            (
                Reverse(score - 8 * file.provenance().distance()),
                file_name(path).len(),
                path,
            )
        }));
    }
    let total = found.len();
    if limit < total {
        found.select_nth_unstable(limit);
        found.truncate(limit);
    }
    found.sort_unstable();
    (
        found
            .into_iter()
            .map(|(.., path)| path.to_owned())
            .collect(),
        total,
    )
}
