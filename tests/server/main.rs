//! The language server, through the real binary and its pipes.

#[path = "../support/lsp.rs"]
pub mod lsp;
#[path = "../support/project.rs"]
pub mod project;

mod bad_input;
mod editor;
mod folders;
mod hierarchies;
mod lifecycle;
mod navigation;
mod renaming;
mod structure;
mod unsaved;
