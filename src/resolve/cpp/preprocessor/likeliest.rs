//! The one file that an `#include` most likely means, with no unit read. It is for counting all the
//! includes of a checkout, so it keeps nothing.

use super::includes::{Architecture, Included, Written, included};
use crate::index::{Provenance, RowId};
use crate::lang::IncludeForm;
use crate::resolve::{Likeliest, Resolver};

impl Resolver<'_> {
    /// A test's stand-in for `<string.h>` is meant only by the tests near it, so it counts only where it is certain.
    pub(in crate::resolve) fn likeliest_header(
        &self,
        includer: &[u8],
        name: &[u8],
        form: IncludeForm,
    ) -> Option<Likeliest> {
        let written = Written { name, form };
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
            Included::Several(rows) => rows.iter().copied().min_by_key(rank)?,
            Included::ByArchitecture(ports) => {
                let conventions = self.conventions();
                let asking = conventions
                    .architecture_of(includer)
                    .map(Architecture::named);
                let fits = |name: Architecture, row: RowId| match asking {
                    Some(asking) => asking == name,
                    None => !conventions.is_for_other_host(self.path(row)),
                };

                let fitting = ports.own.iter().filter(|&&(name, row)| fits(name, row));
                fitting
                    .map(|&(_, row)| row)
                    .min_by_key(rank)
                    .or(ports.generic)?
            }
        };
        Some(Likeliest {
            file,
            is_certain: false,
        })
    }
}
