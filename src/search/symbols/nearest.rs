//! Suggests declared names for one that was misspelt, from the index alone.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::index::RowId;
use crate::search::{Cancel, Corpus, parallel};

const MOST_SUGGESTIONS: usize = 5;
/// A name that is longer than this may have two slips in it, and any other one.
const SHORT_NAME: usize = 5;

/// Names that a slip of the fingers could have turned into this one, the nearest first.
pub fn nearest_names(corpus: &Corpus, name: &str, cancel: &Cancel) -> Vec<String> {
    let typed = Typed::new(name);
    let scan = |(): &mut (), files: &[RowId]| {
        let mut near = Vec::new();
        for &file in files {
            let file = corpus.snapshot.file(file);
            file.each_entry(|entry| {
                if typed.may_be_near(entry.name) {
                    near.extend(typed.suggestion(entry.name));
                }
            });
        }
        near
    };

    let files: Vec<RowId> = corpus.snapshot.file_ids().collect();
    let mut near = BTreeSet::new();
    parallel::in_order(&files, cancel, || (), scan, |found, _| near.extend(found));

    let nearest = near.into_iter().take(MOST_SUGGESTIONS);
    nearest.map(|suggestion| suggestion.name).collect()
}

/// The nearest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Suggestion {
    slips: usize,
    name: String,
}

/// The name that was typed. A slip adds, drops or changes a letter of it, or swaps two.
struct Typed<'a> {
    name: &'a str,
    in_lower_case: String,
    letters: u32,
    most_slips: usize,
}

impl<'a> Typed<'a> {
    fn new(name: &'a str) -> Typed<'a> {
        Typed {
            name,
            in_lower_case: name.to_ascii_lowercase(),
            letters: letter_set(name.as_bytes()),
            most_slips: if name.len() > SHORT_NAME { 2 } else { 1 },
        }
    }

    /// A quick test: a slip changes the length by at most one, and the set of letters by two.
    #[inline(always)]
    fn may_be_near(&self, name: &[u8]) -> bool {
        if name.len().abs_diff(self.name.len()) > self.most_slips {
            return false;
        }
        let unshared_letters = (letter_set(name) ^ self.letters).count_ones() as usize;
        unshared_letters <= 2 * self.most_slips
    }

    fn suggestion(&self, name: &[u8]) -> Option<Suggestion> {
        let name = name.to_str_lossy();
        let slips = strsim::osa_distance(&name.to_ascii_lowercase(), &self.in_lower_case);
        if slips > self.most_slips || name == self.name {
            return None;
        }
        let name = name.into_owned();
        Some(Suggestion { slips, name })
    }
}

/// A bit for each letter in a name, whatever its case. Other bytes share the letters' bits.
#[inline(always)]
fn letter_set(name: &[u8]) -> u32 {
    name.iter().fold(0, |set, letter| set | 1 << (letter % 32))
}
