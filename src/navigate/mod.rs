//! From a name to what it means, and from a symbol to all that is linked with it.
//!
//! Whatever spans files is worked out here, when it is asked for. Nothing is stored.

mod catalogue;
mod entity;
mod includes;
pub mod relations;
mod resolver;
mod target;

use std::sync::{Arc, Mutex};

use hashbrown::HashMap;

pub use catalogue::Catalogue;
pub use entity::{Decl, Entity};
pub use resolver::Resolver;
pub use target::{Subject, Target, place_of_frame};

use crate::index::RowId;
use crate::search::{Cancel, Corpus};
use crate::source::{Source, lock};
use entity::Key;

/// A request that has read this many files lets go of them.
const MOST_HELD: usize = 2500;

/// The means of one request. Its threads share it, and each makes a [`Resolver`] for the file that it reads.
pub struct Navigator<'a> {
    pub corpus: &'a Corpus,
    catalogue: &'a Catalogue,
    prefer: Option<&'a str>,
    cancel: &'a Cancel,
    /// Each file as it was when this request first read it.
    sources: Memo<RowId, Option<Arc<Source>>>,
    definitions: Memo<Key, Arc<[Decl]>>,
    made: Memo<(Key, String), Vec<Entity>>,
    /// The members that each class takes from macros, and that each such macro declares.
    mixins: Memo<Key, Arc<[Entity]>>,
}

impl<'a> Navigator<'a> {
    pub fn new(
        corpus: &'a Corpus,
        catalogue: &'a Catalogue,
        prefer: Option<&'a str>,
        cancel: &'a Cancel,
    ) -> Navigator<'a> {
        let prefer = prefer.or(corpus.checkout.prefer.as_deref());
        Navigator {
            corpus,
            catalogue,
            prefer,
            cancel,
            sources: Memo::new(MOST_HELD),
            definitions: Memo::new(MOST_HELD),
            made: Memo::new(MOST_HELD),
            mixins: Memo::new(MOST_HELD),
        }
    }

    fn source(&self, file: RowId) -> Option<Arc<Source>> {
        self.sources.get(&file, || {
            self.corpus.source(self.corpus.snapshot.file(file).path())
        })
    }
}

/// Remembers answers for several threads, and forgets them all when it has too many.
struct Memo<K, V> {
    known: Mutex<HashMap<K, V>>,
    room: usize,
}

impl<K: std::hash::Hash + Eq, V: Clone> Memo<K, V> {
    fn new(room: usize) -> Memo<K, V> {
        Memo {
            known: Mutex::default(),
            room,
        }
    }

    /// The lock is not held while `compute` runs, so it may ask again.
    fn get<Q>(&self, key: &Q, compute: impl FnOnce() -> V) -> V
    where
        Q: std::hash::Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: std::borrow::Borrow<Q>,
    {
        if let Some(known) = lock(&self.known).get(key) {
            return known.clone();
        }
        let value = compute();
        let mut known = lock(&self.known);
        if known.len() >= self.room {
            known.clear();
        }
        known.insert(key.to_owned(), value.clone());
        value
    }
}
