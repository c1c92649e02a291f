//! The explorer, driven through a pseudo-terminal.

#[path = "../support/harbour.rs"]
pub mod harbour;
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
mod lists;
mod live;
mod memory;
mod navigation;
mod past;
mod pasted;
mod preview;
mod programs;
mod random_input;
mod reading;
mod resuming;
mod review;
mod search;
mod settings;
mod sizes;
mod start;
mod traces;
mod trail;
