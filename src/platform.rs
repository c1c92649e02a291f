//! All that depends on the operating system. It is written for Unix, and uses no other module.

use std::ffi::OsStr;
use std::fs::{DirBuilder, File, Metadata, OpenOptions};
use std::io;
use std::num::NonZeroUsize;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use bstr::{BStr, ByteSlice};
use crossbeam_channel::{Receiver, RecvError};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

/// Linux watches one folder at a time. Elsewhere one watch covers the tree.
pub const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub const NANOSECONDS_IN_SECOND: i64 = 1_000_000_000;

/// The modes of a folder and of a file that only their owner may use.
const PRIVATE_FOLDER: u32 = 0o700;
const PRIVATE_FILE: u32 = 0o600;

/// The niceness of a thread that works in the background.
const BACKGROUND: i32 = 10;
/// How long a thread waits for a message before it counts as idle.
const IDLE_AFTER: Duration = Duration::from_secs(1);
/// The most threads that can be asked for, so that a slip cannot exhaust the system's.
const MOST_THREADS: usize = 256;

pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn bytes_of(path: &(impl AsRef<OsStr> + ?Sized)) -> &BStr {
    path.as_ref().as_bytes().as_bstr()
}

/// The values that change when a file does. Times are in nanoseconds since 1970.
pub struct FileIdentity {
    pub size: i64,
    pub inode: i64,
    pub written: i64,
    /// The last change of any kind. Unlike `written`, no program can set it back.
    pub changed: i64,
}

impl FileIdentity {
    pub fn of(metadata: &Metadata) -> FileIdentity {
        let nanoseconds = |seconds: i64, fraction: i64| {
            let whole = seconds.wrapping_mul(NANOSECONDS_IN_SECOND);
            whole.wrapping_add(fraction)
        };
        FileIdentity {
            size: metadata.size() as i64,
            inode: metadata.ino() as i64,
            written: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

/// Tells a folder from another that later has its path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FolderIdentity {
    device: u64,
    inode: u64,
}

impl FolderIdentity {
    pub fn of(path: &Path) -> Option<FolderIdentity> {
        let metadata = path.metadata().ok()?;
        Some(FolderIdentity {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }
}

/// Opens what was a regular file a moment ago. If it is now a link or a FIFO, this neither follows
/// it nor waits.
pub fn open_regular(path: &Path) -> io::Result<File> {
    OpenOptions::new()
        .read(true)
        .custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW)
        .open(path)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new()
        .recursive(true)
        .mode(PRIVATE_FOLDER)
        .create(path)
}

/// Opens a file for writing, and makes it, for its owner alone, if it is not there.
pub fn open_private(path: &Path) -> io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .mode(PRIVATE_FILE)
        .open(path)
}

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

/// Lets the threads that answer the user go first.
pub fn lower_thread_priority() {
    if cfg!(target_os = "linux") {
        // SAFETY: the call takes no pointers. On Linux, 0 names the calling thread alone.
        unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, BACKGROUND) };
    }
}

/// Waits for a message. If none comes for a while, the memory that has been freed goes back to the
/// system, which the allocator would otherwise see to only when it is next used.
pub fn rest<T>(inbox: &Receiver<T>) -> Result<T, RecvError> {
    if let Ok(message) = inbox.recv_timeout(IDLE_AFTER) {
        return Ok(message);
    }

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

/// The controlling terminal, whatever standard input and output are.
pub fn open_terminal() -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open("/dev/tty")
}

/// A terminal's settings at one moment.
pub struct TerminalModes(libc::termios);

impl TerminalModes {
    pub fn of(terminal: &File) -> Option<TerminalModes> {
        let mut modes = std::mem::MaybeUninit::uninit();
        // SAFETY: the descriptor is open, and the pointer is to room for what the call fills.
        let status = unsafe { libc::tcgetattr(terminal.as_raw_fd(), modes.as_mut_ptr()) };
        if status != 0 {
            return None;
        }
        // SAFETY: the call has said that it filled them.
        Some(TerminalModes(unsafe { modes.assume_init() }))
    }

    /// The same, but a read that finds no input returns at once.
    pub fn without_waiting(mut self) -> TerminalModes {
        self.0.c_cc[libc::VMIN] = 0;
        self.0.c_cc[libc::VTIME] = 0;
        self
    }

    pub fn apply(&self, terminal: &File) {
        // SAFETY: the descriptor is open, and the pointer is to settings that `tcgetattr` gave.
        unsafe { libc::tcsetattr(terminal.as_raw_fd(), libc::TCSANOW, &self.0) };
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Signal {
    /// Ctrl-C or Ctrl-\, which reach us only while an editor has the terminal, or from `kill`.
    Interrupt(i32),
    End(i32),
    Suspend,
    Resumed,
}

/// Calls `handle` with each signal that concerns the terminal, on a thread of its own.
pub fn forward_signals(handle: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT])?;
    let forward = move || {
        for number in signals.forever() {
            handle(match number {
                SIGINT | SIGQUIT => Signal::Interrupt(number),
                SIGTSTP => Signal::Suspend,
                SIGCONT => Signal::Resumed,
                _ => Signal::End(number),
            });
        }
    };
    std::thread::Builder::new().spawn(forward).map(drop)
}

/// Stops as Ctrl-Z would, and returns when the shell resumes the job. `whole_job` takes along the
/// other processes of a pipeline or a wrapper script.
pub fn suspend(whole_job: bool) {
    // SAFETY: neither call takes a pointer.
    unsafe {
        if whole_job {
            libc::kill(0, SIGTSTP)
        } else {
            libc::raise(libc::SIGSTOP)
        }
    };
}

pub enum Readiness {
    Input,
    Woken,
    HungUp,
}

/// Sleeps until the terminal has input or is gone, or until `waker` has something to read.
pub fn wait_for_input(terminal: &impl AsFd, waker: &impl AsFd) -> Readiness {
    let mut watched = [terminal.as_fd(), waker.as_fd()].map(|fd| libc::pollfd {
        fd: fd.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    });
    let no_timeout = -1;
    // SAFETY: the pointer and the length describe one live array, and both descriptors are borrowed
    // for the call.
    unsafe {
        libc::poll(
            watched.as_mut_ptr(),
            watched.len() as libc::nfds_t,
            no_timeout,
        )
    };

    let [of_terminal, of_waker] = watched.map(|fd| fd.revents);
    if of_terminal & (libc::POLLHUP | libc::POLLERR) != 0 {
        Readiness::HungUp
    } else if of_waker != 0 {
        Readiness::Woken
    } else {
        Readiness::Input
    }
}

/// Writes a byte to `pipe` whenever the terminal changes size.
pub fn notify_of_resizes(pipe: io::PipeWriter) -> io::Result<()> {
    signal_hook::low_level::pipe::register(signal_hook::consts::SIGWINCH, pipe).map(drop)
}
