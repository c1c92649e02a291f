mod disk;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub struct Store {
    rows: HashMap<String, Vec<Row>>,
    load: u8, // @field
}

pub struct Row;
pub struct Cache;

impl Row {
    pub fn load(&self) {} // @row_load
}

impl Cache {
    pub fn load(&self) -> Option<Row> { // @cache_load
        None
    }
}

pub trait Source { // @source
//        ^ derived disk_is_source!
    type Item;
    fn next_item(&self) -> Self::Item; // @next_item
    // ^ overrides disk_next!
    fn skip(&self) {} // @skip
}

struct Guard(Cache);

impl std::ops::Deref for Guard {
    type Target = Cache;
    fn deref(&self) -> &Cache {
        &self.0
    }
}

fn chains(store: Arc<Mutex<Store>>, guard: Guard) -> Option<()> {
    let store = store.lock().unwrap();
    store.load();
    //    ^ def store_load!
    drop(store.load);
    //         ^ def field!
    store.rows["a"][0].load();
    //                 ^ def row_load!
    store.rows.values().flatten().for_each(|row| row.load());
    //                                               ^ def row_load!

    for (_, rows) in &store.rows {
        rows.first()?.load();
        //            ^ def row_load!
    }
    guard.load()?.load();
    //    ^ def cache_load!
    //            ^ def row_load!
    std::sync::atomic::AtomicU8::new(0).load();
    //                                  ^ def
    None
}

fn bounds<S>(one: S, other: &dyn Source<Item = Row>, disk: disk::Disk)
where
    S: Source,
{
    one.next_item();
    //  ^ def next_item!
    other.next_item().load();
    //                ^ def row_load!
    disk.next_item().load();
    //   ^ def disk_next!
    //               ^ def cache_load!
    disk.skip();
    //   ^ def skip!
}
