//! The terminal device: its modes, its input, and what it can show.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::sync::LazyLock;

use filedescriptor::{POLLERR, POLLHUP, POLLIN, pollfd};

/// The controlling terminal, whatever standard input and output are.
pub fn open_terminal() -> io::Result<File> {
    OpenOptions::new().read(true).write(true).open("/dev/tty")
}

/// A terminal's settings at one moment.
#[derive(Clone, Copy)]
pub struct TerminalModes(libc::termios);

impl TerminalModes {
    pub fn of(terminal: &impl AsFd) -> Option<TerminalModes> {
        let mut modes = std::mem::MaybeUninit::uninit();
        // SAFETY: the descriptor is open, and the pointer is to room for what the call fills.
        let status = unsafe { libc::tcgetattr(terminal.as_fd().as_raw_fd(), modes.as_mut_ptr()) };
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

    pub fn apply(&self, terminal: &impl AsFd) {
        // SAFETY: the descriptor is open, and the pointer is to settings that `tcgetattr` gave.
        unsafe { libc::tcsetattr(terminal.as_fd().as_raw_fd(), libc::TCSANOW, &self.0) };
    }
}

pub enum Readiness {
    Input,
    Woken,
    HungUp,
}

/// Sleeps until the terminal has input or is gone, or until `waker` has something to read.
pub fn wait_for_input(terminal: &impl AsFd, waker: &impl AsFd) -> Readiness {
    let mut watched = [terminal.as_fd(), waker.as_fd()].map(|fd| pollfd {
        fd: fd.as_raw_fd(),
        events: POLLIN,
        revents: 0,
    });

    // macOS cannot `poll` a terminal device, so there the crate uses `select`.
    let _ = filedescriptor::poll(&mut watched, None);
    let [of_terminal, of_waker] = watched.map(|fd| fd.revents);

    // To `select`, a terminal that is gone looks like one with input. It has no modes, though.
    let is_gone = of_terminal & (POLLHUP | POLLERR) != 0 || TerminalModes::of(terminal).is_none();
    if is_gone {
        Readiness::HungUp
    } else if of_waker != 0 {
        Readiness::Woken
    } else {
        Readiness::Input
    }
}

/// Whether the terminal is said to have no styles, and no way to move its cursor.
pub fn is_terminal_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Whether the user has chosen a locale that is not UTF-8.
///
/// With none chosen, as in a bare container, the terminal is far likelier to read UTF-8 than not.
pub fn is_terminal_ascii() -> bool {
    static IS_ASCII: LazyLock<bool> = LazyLock::new(|| {
        let values = ["LC_ALL", "LC_CTYPE", "LANG"].map(std::env::var);
        let locale = values.into_iter().flatten().find(|name| !name.is_empty());

        // `en_GB.UTF-8` and `en_GB.utf8` are one locale.
        locale.is_some_and(|name| !name.to_lowercase().replace('-', "").contains("utf8"))
    });
    *IS_ASCII
}
