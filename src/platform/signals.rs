//! The signals that can wait for a thread to handle them. One that was ignored when the program
//! started stays ignored.

use std::io::{self, IsTerminal};
use std::mem::MaybeUninit;
use std::sync::Arc;

use signal_hook::consts::{
    SIGALRM, SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2, SIGWINCH,
    SIGXCPU, SIGXFSZ,
};

/// Each would end or stop the process with the terminal still in our modes.
const FORWARDED: [i32; 9] = [
    SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGTSTP,
];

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
    let heeded = FORWARDED.into_iter().filter(|&number| !is_ignored(number));
    let mut signals = signal_hook::iterator::Signals::new(heeded.chain([SIGCONT]))?;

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

fn is_ignored(number: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills the old one, for which zeros are valid too.
    unsafe {
        libc::sigaction(number, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Whether whoever started the job would notice a stop, and could resume it.
///
/// In `vim "$(xrtui --print)"` the shell would not. Bash and fish say so by ignoring the signal
/// there. Zsh does not, but keeps the command in its own job, and takes its output.
pub fn can_suspend() -> bool {
    // SAFETY: neither call takes a pointer.
    let leads_job = unsafe { libc::getpid() == libc::getpgrp() };
    let is_substituted = !leads_job && !io::stdout().is_terminal();
    !is_ignored(SIGTSTP) && !is_substituted
}

/// Signals the whole job as Ctrl-Z would, with the other processes of a pipeline or a script.
pub fn suspend_job() {
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(0, SIGTSTP) };
}

/// Stops the process, and returns when it is resumed.
pub fn stop() {
    // SAFETY: the call takes no pointers.
    unsafe { libc::raise(libc::SIGSTOP) };
}

/// Makes a write past the limit on file size an error, which would otherwise end the process.
pub fn survive_size_limit() {
    // Unlike ignoring the signal, a handler is not handed down to an editor.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// Writes a byte to `pipe` whenever the terminal changes size.
pub fn notify_of_resizes(pipe: io::PipeWriter) -> io::Result<()> {
    signal_hook::low_level::pipe::register(SIGWINCH, pipe).map(drop)
}

/// Whether there is a process with this id, whoever owns it.
pub fn is_running(id: i32) -> bool {
    // SAFETY: the call takes no pointers, and the signal 0 is not sent.
    let is_reached = || unsafe { libc::kill(id, 0) } == 0;
    id > 0 && (is_reached() || io::Error::last_os_error().raw_os_error() == Some(libc::EPERM))
}
