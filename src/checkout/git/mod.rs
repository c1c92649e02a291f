//! Asks the `git` program about a repository.
//!
//! A repository's own settings can name programs: filters, text converters, a file system monitor,
//! a pager, a checker of signatures, and for a partial clone, a transport. None may run. So those
//! that can be are turned off, only plumbing is used where there is some, and Git is never asked
//! to read a working file, which is what filters apply to. Lines are compared here, not by Git.

mod blame;
mod commits;
mod objects;
mod process;
mod remotes;
mod repository;
mod staged;
mod tracked;
mod trees;

pub use blame::{Blame, Blamed};
pub use commits::{Branches, Commit, Log};
pub use objects::ObjectId;
use process::IsCancelled;
use process::{Git, items};
pub use repository::Repository;
pub(super) use staged::Staged;
pub(super) use tracked::{Tracked, is_repository};
pub use trees::{Node, NodeKind};
