//! The explorer, driven through a pseudo-terminal.

#[path = "../support/project.rs"]
pub mod project;
#[path = "../support/terminal.rs"]
pub mod terminal;

mod blame;
mod comfort;
mod compiler;
mod fixtures;
mod flow;
mod gaps;
mod handing_over;
mod lifecycle;
mod live;
mod memory;
mod navigation;
mod pasted;
mod preview;
mod programs;
mod random_input;
mod search;
mod settings;
