//! xrtui, a code explorer for the terminal. `assets/docs/architecture.md` is the map of these modules.

mod checkout;
mod cli;
mod display;
mod engine;
mod explorer;
mod index;
mod lang;
mod navigate;
mod platform;
mod search;
mod source;
mod user;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The main thread's stack is whatever the shell allows, and the resolver needs a known amount.
    let thread = std::thread::Builder::new().stack_size(engine::STACK).spawn(cli::run);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::from(2))
}
