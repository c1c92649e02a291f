//! What one request has asked of a snapshot, and whether a later snapshot would say the same.

use std::sync::Mutex;

use hashbrown::{HashMap, HashSet};

use super::cache::lasting_hash;
use super::links::Link;
use super::{File, RowId, Snapshot, Term, Vocabulary};
use crate::checkout::{Stamp, file_name};
use crate::lang::Kind;
use crate::source::lock;

const SHARDS: usize = 32;
/// To compare more changed files takes about as long as to ask again.
const MOST_CHANGED: usize = 16;
/// Nothing follows a name into these.
const PROSE: [&str; 2] = [".md", ".rst"];

#[derive(Default)]
pub struct Inquiries {
    terms: [Mutex<HashSet<Term>>; SHARDS],
    /// The hashes of the paths of the files that were read.
    paths: Mutex<HashSet<u64>>,
}

impl Snapshot {
    /// Says that an answer rests on which files have a term.
    pub fn note_term(&self, term: Term) {
        if let Some(inquiries) = &self.inquiries {
            lock(&inquiries.terms[term.0 as usize % SHARDS]).insert(term);
        }
    }

    /// Says that an answer rests on a file's text.
    pub fn note_read(&self, path: &[u8]) {
        if let Some(inquiries) = &self.inquiries {
            lock(&inquiries.paths).insert(lasting_hash(path));
        }
    }

    /// The files that another snapshot does not have in the same version.
    fn files_not_in(&self, other: &Snapshot) -> HashMap<&[u8], File<'_>> {
        let mut files = HashMap::new();
        for (index, part) in self.parts.iter().enumerate() {
            let same = other
                .parts
                .iter()
                .find(|same| same.segment.name == part.segment.name);
            if same.is_some_and(|same| same.dead == part.dead) {
                continue;
            }

            let rows = part
                .live_rows()
                .filter(|&row| same.is_none_or(|same| !same.is_live(row)));
            let own = rows.map(|row| self.file(RowId::new(index, row)));
            files.extend(own.map(|file| (&**file.path(), file)));
        }
        files
    }
}

impl Inquiries {
    /// Whether an answer from one snapshot holds for another. It does if each file that differs is one
    /// that was not read, that no other can see, and of which the index says the same.
    pub fn are_unmoved(&self, old: &Snapshot, new: &Snapshot) -> bool {
        let (before, after) = (old.files_not_in(new), new.files_not_in(old));
        let pairs = before
            .iter()
            .map(|(path, &file)| Some((file, *after.get(path)?)));
        let Some(mut pairs) = pairs
            .collect::<Option<Vec<_>>>()
            .filter(|_| before.len() == after.len())
        else {
            return false;
        };

        // A merge moves files that have not changed.
        pairs.retain(|(before, after)| !Stamp::matches(before.stamp(), after.stamp()));
        pairs.len() <= MOST_CHANGED
            && pairs.into_iter().all(|(before, after)| {
                is_unseen(old, before)
                    && !lock(&self.paths).contains(&lasting_hash(before.path()))
                    && are_alike(before, after)
                    && self.have_same_terms(before, after)
            })
    }

    fn have_same_terms(&self, before: File, after: File) -> bool {
        self.terms.iter().all(|shard| {
            let terms = lock(shard);
            terms
                .iter()
                .all(|&term| before.presence_of(term) == after.presence_of(term))
        })
    }
}

/// Whether no other file takes anything from a file's text.
fn is_unseen(snapshot: &Snapshot, file: File) -> bool {
    let path = file.path();
    let mut is_module = false;
    file.each_entry(|entry| is_module |= entry.kind == Kind::Module);

    let is_source =
        file.language().is_c_family() && !file.language().is_included_by_habit(path) && !is_module;
    let is_prose =
        file.language().is_plain() && PROSE.iter().any(|end| path.ends_with(end.as_bytes()));
    (is_source || is_prose)
        && snapshot
            .files_with(Vocabulary::Included, file_name(path))
            .is_empty()
}

/// Whether two versions of a file declare and include the same, on whichever lines.
fn are_alike(before: File, after: File) -> bool {
    let entries = |file: File| {
        let mut all = Vec::new();
        file.each_entry(|entry| {
            let sort = (entry.kind, entry.role, entry.is_file_local);
            all.push((entry.name.to_vec(), entry.container.to_vec(), sort));
        });
        all
    };
    let includes = |file: File| {
        let mut all = Vec::new();
        file.each_link(|link| {
            all.push(match link {
                Link::Include { name, form, .. } => (name.to_vec(), Some(form)),
                Link::Requirement { directive, .. } => (directive.to_vec(), None),
                _ => (Vec::new(), None),
            });
        });
        all
    };

    let sort = |file: File| (file.language().id(), file.provenance(), file.trouble());
    sort(before) == sort(after)
        && entries(before) == entries(after)
        && includes(before) == includes(after)
}
