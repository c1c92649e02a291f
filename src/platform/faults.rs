//! The signals after which a thread cannot go on. Their handler may neither allocate nor lock.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::{Once, OnceLock};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, c_int, c_void, siginfo_t};

use super::TerminalModes;

const FAULTS: [(c_int, &str); 5] = [
    (SIGABRT, "xrtui: aborted, perhaps for lack of memory\n"),
    (SIGBUS, "xrtui: crashed: a mapped file cannot be read\n"),
    (SIGFPE, "xrtui: crashed: an arithmetic fault\n"),
    (SIGILL, "xrtui: crashed: an illegal instruction\n"),
    (SIGSEGV, "xrtui: crashed: a bad address or a full stack\n"),
];

static RESCUE: OnceLock<Rescue> = OnceLock::new();

/// How to leave the terminal as it was found.
struct Rescue {
    terminal: File,
    modes: TerminalModes,
    escapes: &'static [u8],
}

/// Has a crash write `escapes` to the terminal, and give it back the modes that it has now.
pub fn restore_on_crash(terminal: File, escapes: &'static [u8]) {
    install_handler();
    if let Some(modes) = TerminalModes::of(&terminal) {
        let _ = RESCUE.set(Rescue {
            terminal,
            modes,
            escapes,
        });
    }
}

pub(super) fn install_handler() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the form that `SA_SIGINFO`
        // asks for. It calls only what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            for (number, _) in FAULTS {
                libc::sigaction(number, &action, std::ptr::null_mut());
            }
        }
    });
}

extern "C" fn handle(number: c_int, details: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes a valid `siginfo_t`, which for SIGBUS has an address.
    let address = || unsafe { (*details).si_addr() }.addr();
    if number == SIGBUS && super::mapping::blank_mapping_at(address()) {
        return;
    }

    if let Some(rescue) = RESCUE.get() {
        write(rescue.terminal.as_raw_fd(), rescue.escapes);
        rescue.modes.apply(&rescue.terminal);
    }
    if let Some((_, cause)) = FAULTS.iter().find(|(known, _)| *known == number) {
        write(libc::STDERR_FILENO, cause.as_bytes());
    }

    // SAFETY: neither call takes a pointer. The signal ends the process once this returns.
    unsafe {
        libc::signal(number, libc::SIG_DFL);
        libc::raise(number);
    }
}

fn write(descriptor: c_int, bytes: &[u8]) {
    // SAFETY: the pointer and the length describe one live slice.
    unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
}
