//! Which files can call a function without naming it. Only one that can see it can.

use hashbrown::{HashMap, HashSet};

use crate::evidence::{Gap, Unnamed};
use crate::index::{RowId, Vocabulary};
use crate::lang::cpp::conditions::Truth;
use crate::lang::split_qualified;
use crate::resolve::cpp::lookup::Candidate;
use crate::resolve::cpp::overloads::is_explicit;
use crate::resolve::cpp::preprocessor::graph::with_includers;
use crate::resolve::cpp::unit::Unit;
use crate::resolve::cpp::unnamed::runs_unnamed;
use crate::resolve::semantics::Closeness;
use crate::resolve::{Decl, Resolver};

/// To look at every value of a file costs as much as resolving every name in it. It is done only for
/// a class that no more files name than this.
const MOST_READ_CLOSELY: usize = 200;

/// The files to look in, each with how closely.
pub fn files_to_search<'r>(
    resolver: &'r Resolver<'r>,
    function: &Decl,
) -> HashMap<RowId, Closeness> {
    let declarations = resolver.declarations_of(function);
    let all = || declarations.iter().chain([function]);
    let seeing = || {
        let homes = all().filter_map(|decl| resolver.row_of(decl.source.file));
        with_includers(resolver, homes, usize::MAX).unwrap_or_default()
    };

    let class = split_qualified(function.container()).1;
    let naming_class = || {
        let rows = resolver.files_with(Vocabulary::Code, class.as_bytes());
        let is_too_many = rows.len() > MOST_READ_CLOSELY;
        if is_too_many {
            resolver.note(Gap::UnreadConversions {
                class: class.to_owned(),
            });
        }
        rows.iter()
            .filter(|_| !is_too_many)
            .map(|&row| (row, Closeness::EveryValue))
            .collect::<Vec<_>>()
    };
    let for_signs = |rows: HashSet<RowId>| rows.into_iter().map(|row| (row, Closeness::Signs));

    match runs_unnamed(function) {
        Some(Unnamed::Operator) => for_signs(seeing()).collect(),
        Some(Unnamed::Destructor) => {
            let mut rows = seeing();
            let deleting = resolver.files_with(Vocabulary::Code, b"delete");
            rows.retain(|row| deleting.binary_search(row).is_ok());
            for_signs(rows).collect()
        }
        Some(Unnamed::Conversion) => for_signs(seeing()).chain(naming_class()).collect(),
        Some(Unnamed::Constructor) => {
            let unit = Unit::of_nowhere(resolver);
            let takes_one = all().any(|decl| unit.signature(decl).takes(1));
            let is_implicit =
                !all().any(|decl| is_explicit(&Candidate::new(decl.clone(), Truth::On)));
            if takes_one && is_implicit {
                naming_class().into_iter().collect()
            } else {
                HashMap::new()
            }
        }
        Some(Unnamed::RangeFor | Unnamed::SpecialMethod) | None => HashMap::new(),
    }
}
