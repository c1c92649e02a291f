//! Keeps the files that were read lately, for as long as they have not changed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::Source;
use crate::checkout::{Checkout, Skip};

/// The bytes of text in each of the two generations. What is worked out from a text takes a few times as much again.
const GENERATION: usize = 12 << 20;

/// Locks a mutex whose value stays sound even if a thread panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub struct Sources(Mutex<Generations>);

#[derive(Default)]
struct Generations {
    young: HashMap<BString, Arc<Source>>,
    old: HashMap<BString, Arc<Source>>,
    young_bytes: usize,
}

impl Sources {
    /// The file as it is now.
    pub fn get(&self, checkout: &Checkout, path: &[u8]) -> Result<Arc<Source>, Skip> {
        let (stamp, size) = checkout.stamp(path)?;
        let known = {
            let cache = lock(&self.0);
            cache
                .young
                .get(path.as_bstr())
                .or_else(|| cache.old.get(path.as_bstr()))
                .cloned()
        };
        let source = match known.filter(|known| {
            known.stamp.matches(stamp) && Arc::ptr_eq(&known.conventions, &checkout.conventions)
        }) {
            Some(known) => known,
            None => Arc::new(Source::load(checkout, path, stamp, size)?),
        };
        let mut cache = lock(&self.0);
        if cache
            .young
            .get(path.as_bstr())
            .is_none_or(|young| !Arc::ptr_eq(young, &source))
        {
            if cache.young_bytes > GENERATION {
                (cache.old, cache.young_bytes) = (std::mem::take(&mut cache.young), 0);
            }
            cache.young_bytes += source.text.len() + 1024;
            cache.young.insert(path.into(), source.clone());
        }
        Ok(source)
    }
}
