//! The one file that an `#include` most likely means, with no unit read. It is for counting all the
//! includes of a checkout, so it keeps nothing.

use super::includes::{Included, Written, included};
use crate::index::{Link, Provenance, RowId};
use crate::lang::{Include, IncludeForm};
use crate::resolve::Resolver;
use crate::source::Source;

pub struct Likeliest {
    pub file: RowId,
    pub is_certain: bool,
}

impl Resolver<'_> {
    /// For each include that the index has for a file, unless it leads outside.
    pub fn likeliest_includes(&self, row: RowId) -> Vec<Likeliest> {
        let file = self.indexed(row);
        let mut found = Vec::new();
        file.each_link(|link| {
            if let Link::Include { name, form, .. } = link {
                found.extend(self.likeliest(file.path(), Written { name, form }));
            }
        });
        found
    }

    pub fn likeliest_include(&self, source: &Source, include: &Include) -> Option<Likeliest> {
        self.likeliest(&source.path, Written::of(source, include))
    }

    /// A test's stand-in for `<string.h>` is meant only by the tests near it, so it counts only where it is certain.
    fn likeliest(&self, includer: &[u8], written: Written) -> Option<Likeliest> {
        let is_stand_in = |found: &Likeliest| {
            written.form == IncludeForm::Angled
                && self
                    .indexed(found.file)
                    .provenance()
                    .contains(Provenance::TEST)
                && !(found.is_certain && Provenance::of(includer, b"").contains(Provenance::TEST))
        };
        self.best_match(includer, written)
            .filter(|found| !is_stand_in(found))
    }

    fn best_match(&self, includer: &[u8], written: Written) -> Option<Likeliest> {
        let rank = |&row: &RowId| self.rank(row, includer);
        let file = match included(self, includer, written) {
            Included::One(file) => {
                return Some(Likeliest {
                    file,
                    is_certain: true,
                });
            }
            Included::Outside | Included::Unbuilt | Included::Namesake(_) => return None,
            Included::Bundled(file) => file,
            Included::Several(rows) => rows.into_iter().min_by_key(rank)?,
            Included::ByArchitecture { own, generic } => {
                let conventions = self.conventions();
                let asking = conventions.architecture_of(includer);
                let fits = |name: &[u8], row: RowId| match asking {
                    Some(asking) => asking == name,
                    None => !conventions.is_for_other_host(self.path(row)),
                };

                let fitting = own.iter().filter(|(name, row)| fits(name, *row));
                fitting.map(|&(_, row)| row).min_by_key(rank).or(generic)?
            }
        };
        Some(Likeliest {
            file,
            is_certain: false,
        })
    }
}
