//! Keeps the files that were read lately, for as long as they have not changed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::Source;
use crate::checkout::{Checkout, Skip};
use crate::files::{self, FileId};

/// The bytes of text in each of the two generations. What is worked out from a text takes a few
/// times as much again.
const GENERATION: usize = 12 << 20;
/// What even an empty file counts as.
const OVERHEAD: usize = 1024;

/// Locks a mutex whose value stays sound even if a thread panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Sources(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<FileId, Arc<Source>>,
    old: HashMap<FileId, Arc<Source>>,
    young_bytes: usize,
}

impl Sources {
    /// The file as it is now.
    pub fn get(&self, checkout: &Checkout, file: FileId) -> Result<Arc<Source>, Skip> {
        let version = files::version(checkout, file)?;
        let is_current = |known: &Arc<Source>| {
            known.stamp.matches(version.stamp)
                && Arc::ptr_eq(&known.conventions, &checkout.conventions)
        };

        let known = lock(&self.0).find(file);
        let source = match known.filter(is_current) {
            Some(known) => known,
            None => Arc::new(Source::load(checkout, file, version)?),
        };

        lock(&self.0).keep(&source);
        Ok(source)
    }
}

impl Generations {
    fn find(&self, file: FileId) -> Option<Arc<Source>> {
        self.young
            .get(&file)
            .or_else(|| self.old.get(&file))
            .cloned()
    }

    /// Puts a source among the young. When they are too many, they become the old, and the old go.
    fn keep(&mut self, source: &Arc<Source>) {
        let known = self.young.get(&source.file);
        if known.is_some_and(|young| Arc::ptr_eq(young, source)) {
            return;
        }

        if self.young_bytes > GENERATION {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += source.text.len() + OVERHEAD;
        self.young.insert(source.file, source.clone());
    }
}
