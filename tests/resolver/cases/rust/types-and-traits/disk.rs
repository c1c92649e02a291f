use crate::{Cache, Source, Store};

pub struct Disk;
//         ^ bases source!

impl Store {
    pub fn load(&self) {} // @store_load
}

impl Source for Disk { // @disk_is_source
    type Item = Cache;
    fn next_item(&self) -> Cache { // @disk_next
        Cache
    }
}
