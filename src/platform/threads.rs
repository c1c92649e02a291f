//! How many threads there are, and how they share the machine.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvError};

/// The niceness of a thread that works in the background.
const BACKGROUND: i32 = 10;
/// How long a thread waits for a message before it counts as idle.
const IDLE_AFTER: Duration = Duration::from_secs(1);
/// The most threads that can be asked for, so that a slip cannot exhaust the system's.
const MOST_THREADS: usize = 256;

/// How many threads share a search or the indexing: `XRTUI_THREADS`, or else one for each core.
pub fn thread_count() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        let setting = std::env::var("XRTUI_THREADS").unwrap_or_default();
        match setting.parse::<NonZeroUsize>() {
            Ok(asked) => asked.get().min(MOST_THREADS),
            Err(_) => std::thread::available_parallelism().map_or(1, usize::from),
        }
    });
    *COUNT
}

/// Whether someone is held up until a piece of work is done.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Awaited,
    Background,
}

impl Urgency {
    /// A thread that works in the background lets others go first, for the rest of its life.
    pub fn apply_to_thread(self) {
        if self == Urgency::Background && cfg!(target_os = "linux") {
            // SAFETY: the call takes no pointers. On Linux, 0 names the calling thread alone.
            unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, BACKGROUND) };
        }
    }
}

/// Waits for a message. If none comes for a while, the memory that has been freed goes back to the
/// system, which the allocator would otherwise see to only when it is next used.
pub fn rest<T>(inbox: &Receiver<T>) -> Result<T, RecvError> {
    rest_after(inbox, || ())
}

/// As [`rest`], and `tidy` is called first if it comes to that.
pub fn rest_after<T>(inbox: &Receiver<T>, tidy: impl FnOnce()) -> Result<T, RecvError> {
    if let Ok(message) = inbox.recv_timeout(IDLE_AFTER) {
        return Ok(message);
    }

    tidy();
    // SAFETY: the call takes no pointers, and any thread may make it at any time.
    unsafe { libmimalloc_sys::mi_collect(true) };
    inbox.recv()
}

/// How long the calling thread has run.
pub fn thread_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the pointer is to a live value of the type that the call fills.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
