//! Files that no snapshot has, and that are indexed one at a time as an `#include` leads to them:
//! this machine's headers, and what a build makes among the ignored files.
//!
//! It only grows, and what it holds depends on who has asked. So no answer may rest on all of it:
//! a reader keeps to the rows that its own includes have led to.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use bstr::{BStr, BString};
use hashbrown::HashMap;

use super::builder::Builder;
use super::segment::{Bytes, Segment};
use super::terms::{Vocabulary, hash};
use super::{File, RowId};
use crate::checkout::{Checkout, Listed};
use crate::lang::Conventions;
use crate::source::lock;

/// A header that comes after so many is taken to be missing.
pub const MOST_ANNEXED: usize = 1 << 15;

#[derive(Default)]
pub struct Annex {
    segments: OnceLock<Vec<OnceLock<Box<Segment>>>>,
    /// The latest version of each file.
    rows: Mutex<Rows>,
    /// The rows that declare a name, or undefine it, by its hash.
    declaring: RwLock<HashMap<u32, Vec<RowId>>>,
}

#[derive(Default)]
struct Rows {
    latest: HashMap<BString, RowId>,
    /// Those were read by these.
    conventions: Option<Arc<Conventions>>,
    count: usize,
    builder: Builder,
}

impl Annex {
    fn segments(&self) -> &[OnceLock<Box<Segment>>] {
        self.segments
            .get_or_init(|| (0..MOST_ANNEXED).map(|_| OnceLock::new()).collect())
    }

    /// The row of a file as it is now, if it has any text.
    pub fn add(&self, checkout: &Checkout, path: &[u8]) -> Option<RowId> {
        let listed = checkout.listed(path)?;
        let mut rows = lock(&self.rows);

        let former = rows.conventions.replace(checkout.conventions.clone());
        if former.is_some_and(|former| !Arc::ptr_eq(&former, &checkout.conventions)) {
            rows.latest.clear();
        }

        let is_current = |&row: &RowId| self.file(row).stamp().matches(listed.stamp);
        let known = rows.latest.get(BStr::new(path)).copied().filter(is_current);
        let row = known.or_else(|| self.index(&mut rows, checkout, &listed))?;
        self.file(row).has_text().then_some(row)
    }

    fn index(&self, rows: &mut Rows, checkout: &Checkout, listed: &Listed) -> Option<RowId> {
        let slot = self.segments().get(rows.count)?;
        let undefined = rows.builder.add_alone(checkout, listed);
        let segment = Segment::open(Bytes::Owned(rows.builder.finish()))?;

        let row = RowId::annexed(rows.count);
        slot.get_or_init(|| Box::new(segment));
        rows.count += 1;
        rows.latest.insert(listed.path.clone(), row);

        let mut declaring = self
            .declaring
            .write()
            .unwrap_or_else(PoisonError::into_inner);
        let mut post = |hash: u32| {
            let known = declaring.entry(hash).or_default();
            known.extend((known.last() != Some(&row)).then_some(row));
        };
        self.file(row)
            .each_entry(|entry| post(hash(Vocabulary::Code, entry.name)));
        undefined.into_iter().for_each(post);
        Some(row)
    }

    pub fn has(&self, path: &[u8]) -> bool {
        lock(&self.rows).latest.contains_key(BStr::new(path))
    }

    /// A row that [`Self::add`] has given.
    pub fn file(&self, row: RowId) -> File<'_> {
        File::alone(row, self.segments()[row.index()].wait())
    }

    /// For [`Vocabulary::Code`] the rows that may declare a name, and for
    /// [`Vocabulary::Undefined`] those that may undefine it.
    pub fn rows_with(&self, vocabulary: Vocabulary, name: &str) -> Vec<RowId> {
        let declaring = self
            .declaring
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let rows = declaring.get(&hash(vocabulary, name.as_bytes()));
        rows.cloned().unwrap_or_default()
    }
}
