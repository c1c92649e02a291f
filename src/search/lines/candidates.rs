//! Which files may answer a query, and in what order. It asks the index, and reads no file.

use std::cmp::Reverse;

use crate::index::{File, Presence, RowId, Vocabulary};
use crate::search::query::{Query, Term};
use crate::search::ranking::{Order, sort_files};
use crate::search::{Compared, Corpus};

/// The files to read. `near` is the file whose neighbours rank higher, if it is not empty.
pub fn in_order<'a>(
    corpus: &'a Corpus,
    query: &Query,
    order: Order,
    near: &[u8],
    compared: Compared,
) -> Vec<File<'a>> {
    let snapshot = &corpus.snapshot;
    let clues = Clues::new(corpus, query, compared);
    let mut files = Vec::new();
    for id in clues
        .ids_with_a_clue()
        .unwrap_or_else(|| snapshot.file_ids().collect())
    {
        let file = snapshot.file(id);
        if file.has_text() && clues.allow(file) {
            files.push((file, clues.presence_in(id)));
        }
    }

    // With no file in view, the neighbours of the best definition come first.
    let near = if near.is_empty() {
        home(&files).unwrap_or_default()
    } else {
        near
    };
    sort_files(&mut files, order, near);
    files.into_iter().map(|(file, _)| file).collect()
}

/// The path of the file with the best definition.
fn home<'a>(files: &[(File<'a>, Presence)]) -> Option<&'a [u8]> {
    let (file, _) = files
        .iter()
        .filter(|(_, presence)| *presence >= Presence::Defines)
        .min_by_key(|(file, presence)| {
            let distance = file.provenance().distance();
            (distance, Reverse(*presence), file.path())
        })?;
    Some(file.path())
}

/// What the index knows of the names and texts in a query.
struct Clues<'a> {
    query: &'a Query,
    /// For each term, the only files that can match it, in order. `None` means any file.
    possible: Vec<Option<Vec<RowId>>>,
    /// For each name whose lines are listed, what each file does with it.
    presences: Vec<Vec<(RowId, Presence)>>,
}

impl<'a> Clues<'a> {
    fn new(corpus: &Corpus, query: &'a Query, compared: Compared) -> Clues<'a> {
        let snapshot = &corpus.snapshot;
        let possible = |term: &Term| match term {
            Term::Function(inner) => {
                let clues = Clues::new(corpus, inner, compared);
                let mut ids = clues.ids_with_a_clue()?;
                ids.retain(|&id| clues.allow(snapshot.file(id)));
                Some(ids)
            }
            Term::Text(pattern) => corpus.files_that_may_hold(&pattern.needs, compared),
            _ => snapshot.files_naming(term.exact_name()?.as_bytes()),
        };
        let presences = query
            .listing_terms()
            .filter_map(|(_, term)| term.exact_name())
            .map(|name| snapshot.postings(Vocabulary::Code, name.as_bytes()))
            .collect();
        Clues {
            query,
            possible: query.terms.iter().map(possible).collect(),
            presences,
        }
    }

    /// `refs:a OR refs:b` needs only the files with either name. `refs:a OR /./` needs them all,
    /// which is `None`.
    fn ids_with_a_clue(&self) -> Option<Vec<RowId>> {
        let mut with_no_clue = |term: usize| self.possible[term].is_some().then_some(false);
        let needs_a_clue = self.query.root.holds(&mut with_no_clue) == Some(false);
        if !needs_a_clue {
            return None;
        }

        let mut ids: Vec<RowId> = self.possible.iter().flatten().flatten().copied().collect();
        ids.sort();
        ids.dedup();
        Some(ids)
    }

    /// Whether the query can hold in a file. The index can show that a term is missing, but never
    /// that it is there.
    fn allow(&self, file: File) -> bool {
        let mut judge = |term: usize| match &self.possible[term] {
            Some(files) => files.binary_search(&file.id).is_err().then_some(false),
            None => self.query.terms[term].of_file(file.path(), file.language()),
        };
        self.query.root.holds(&mut judge) != Some(false)
    }

    /// The most that a file does with any of the listed names.
    fn presence_in(&self, id: RowId) -> Presence {
        let mut most = Presence::Mentions;
        for files in &self.presences {
            if let Ok(at) = files.binary_search_by_key(&id, |&(file, _)| file) {
                let (_, presence) = files[at];
                most = most.max(presence);
            }
        }
        most
    }
}
