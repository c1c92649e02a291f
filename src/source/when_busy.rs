//! A table that pays only where one thing is searched many times.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Such a table takes about as long to make as this many searches do without it.
const SEARCHES_FIRST: u32 = 128;

pub struct WhenBusy<T> {
    searches: AtomicU32,
    table: OnceLock<T>,
}

impl<T> Default for WhenBusy<T> {
    fn default() -> WhenBusy<T> {
        WhenBusy {
            searches: AtomicU32::new(0),
            table: OnceLock::new(),
        }
    }
}

impl<T> WhenBusy<T> {
    /// Counts a search. `None` says to make it without the table, which must give the same result.
    pub fn table(&self, make: impl FnOnce() -> T) -> Option<&T> {
        let is_busy =
            self.table.get().is_some() || self.searches.fetch_add(1, Relaxed) >= SEARCHES_FIRST;
        is_busy.then(|| self.table.get_or_init(make))
    }
}
