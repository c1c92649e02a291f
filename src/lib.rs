//! xrtui, a code explorer for the terminal. `assets/docs/architecture.md` is the map of these
//! modules.
//!
//! The library exists for the `xrtui` binary. It offers no stable Rust API.

mod build;
mod checkout;
mod cli;
mod display;
mod engine;
mod evidence;
mod explorer;
mod files;
mod history;
mod index;
mod lang;
mod map;
mod platform;
mod relations;
mod resolve;
mod search;
mod server;
mod source;
mod traces;
mod user;

use std::process::ExitCode;

/// Runs the command that the process's arguments name.
#[doc(hidden)]
pub fn run() -> ExitCode {
    platform::survive_size_limit();

    // The main thread's stack is whatever the shell allows, and the resolver needs a known amount.
    let thread = std::thread::Builder::new()
        .stack_size(engine::STACK)
        .spawn(cli::run);

    thread
        .ok()
        .and_then(|thread| thread.join().ok())
        .unwrap_or(ExitCode::from(2))
}
