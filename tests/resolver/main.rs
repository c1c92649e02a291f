//! What names mean, through the real binary.
//!
//! A case is a small checkout in `cases/TOPIC/CASE/`, with the expected answers marked in its
//! comments. `notation.rs` describes the marks. To run only the cases with a word in their name:
//!
//! ```sh
//! XRTUI_CASE=overloads/specialisations cargo test --test resolver
//! ```

#[path = "../support/lsp.rs"]
pub mod lsp;
#[path = "../support/project.rs"]
pub mod project;

mod agreement;
mod answers;
mod cases;
mod generator;
mod marks;
mod names;
mod notation;
mod served;
