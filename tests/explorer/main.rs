//! The explorer, driven through a pseudo-terminal.

#[path = "../support/project.rs"]
pub mod project;
#[path = "../support/repository.rs"]
pub mod repository;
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
mod past;
mod pasted;
mod preview;
mod programs;
mod random_input;
mod review;
mod search;
mod settings;
mod traces;
