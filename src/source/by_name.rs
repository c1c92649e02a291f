//! Things in a file, to be found by their names. It compares hashes, and names only at the end.

use std::hash::BuildHasher;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameHash(u32);

impl NameHash {
    pub fn of(name: &[u8]) -> NameHash {
        NameHash(foldhash::fast::FixedState::default().hash_one(name) as u32)
    }
}

pub struct ByName<T> {
    /// In order.
    hashes: Vec<NameHash>,
    /// One for each hash. Namesakes stand together, in the order in which they were given.
    items: Vec<T>,
}

impl<T: Copy> ByName<T> {
    pub fn new<'n>(items: impl Iterator<Item = T>, name_of: impl Fn(T) -> &'n [u8]) -> ByName<T> {
        let mut all: Vec<_> = items
            .map(|item| (NameHash::of(name_of(item)), item))
            .collect();
        all.sort_by_key(|&(hash, _)| hash);

        for alike in all.chunk_by_mut(|one, other| one.0 == other.0) {
            alike.sort_by_key(|&(_, item)| name_of(item));
        }
        let (hashes, items) = all.into_iter().unzip();
        ByName { hashes, items }
    }

    pub fn may_have(&self, name: NameHash) -> bool {
        self.hashes.binary_search(&name).is_ok()
    }

    pub fn get<'n>(&self, name: &str, name_of: impl Fn(T) -> &'n [u8]) -> &[T] {
        let name = name.as_bytes();
        let hash = NameHash::of(name);
        let start = self.hashes.partition_point(|&own| own < hash);
        if self.hashes.get(start) != Some(&hash) {
            return &[];
        }
        let count = self.hashes[start..].partition_point(|&own| own == hash);
        let alike = &self.items[start..start + count];

        // Two names seldom have one hash.
        let rest = &alike[alike.partition_point(|&item| name_of(item) < name)..];
        &rest[..rest.partition_point(|&item| name_of(item) == name)]
    }
}
