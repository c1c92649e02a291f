//! Files in memory that may be truncated meanwhile.
//!
//! Reading past the new end of such a file raises SIGBUS. Its handler puts zeros in place of the
//! whole file, and the read goes on. It is for the reader to notice the zeros.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use memmap2::Mmap;

const MOST_MAPPINGS: usize = 16 << 10;

/// Where each mapping lies. A signal's handler may take no lock, so this is a table of fixed size.
static SLOTS: [Slot; MOST_MAPPINGS] = [const { Slot::free() }; MOST_MAPPINGS];

struct Slot {
    /// 0 while the slot is free.
    start: AtomicUsize,
    length: AtomicUsize,
}

impl Slot {
    const fn free() -> Slot {
        Slot {
            start: AtomicUsize::new(0),
            length: AtomicUsize::new(0),
        }
    }
}

pub struct Mapping {
    map: Mmap,
    slot: &'static Slot,
}

impl Mapping {
    pub fn of(file: &File) -> io::Result<Mapping> {
        super::faults::install_handler();

        // SAFETY: the files are private to their owner, and are only ever replaced by rename or
        // removed, neither of which touches a mapping. If another program truncates one, its
        // pages stay readable, but turn to zeros under whoever reads them. So no unsafe code may rely
        // on what it has read there, and none does.
        let map = unsafe { Mmap::map(file) }?;

        let start = map.as_ptr().addr();
        let claim = |slot: &&Slot| {
            slot.start
                .compare_exchange(0, start, SeqCst, SeqCst)
                .is_ok()
        };
        let Some(slot) = SLOTS.iter().find(claim) else {
            return Err(io::Error::other("too many files are mapped"));
        };
        slot.length.store(map.len(), SeqCst);
        Ok(Mapping { map, slot })
    }

    /// Takes its pages out of the process. They stay in the system's cache until that needs the room.
    pub fn release_pages(&self) {
        // SAFETY: nothing is ever written through the mapping, so the next read of a page finds the same
        // bytes again, or the same zeros.
        let _ = unsafe {
            self.map
                .unchecked_advise(memmap2::UncheckedAdvice::DontNeed)
        };
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.slot.length.store(0, SeqCst);
        self.slot.start.store(0, SeqCst);
    }
}

/// Puts zeros in place of the mapping that holds an address, and says whether it could.
pub(super) fn blank_mapping_at(address: usize) -> bool {
    let extent_if_hit = |slot: &Slot| {
        let start = slot.start.load(SeqCst);
        let length = slot.length.load(SeqCst);

        // Another thread may have given the slot to a new mapping between the two reads.
        let is_consistent = start != 0 && start == slot.start.load(SeqCst);
        (is_consistent && (start..start + length).contains(&address)).then_some((start, length))
    };
    let Some((start, length)) = SLOTS.iter().find_map(extent_if_hit) else {
        return false;
    };

    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
    // SAFETY: the range is exactly that of a `Mapping`, which lives while this thread reads it. It
    // stays readable throughout, and is unmapped as before.
    let placed = unsafe { libc::mmap(start as *mut _, length, libc::PROT_READ, flags, -1, 0) };
    placed != libc::MAP_FAILED
}
