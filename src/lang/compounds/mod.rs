//! The statements that hold others: loops, branches and cases. They are found from brackets or from
//! indentation, and nothing is parsed.

mod braces;
mod indents;

pub use braces::by_braces;
pub use indents::by_indents;

/// Three offsets in a text.
#[derive(Clone, Copy)]
pub struct Compound {
    /// Where its head starts: the `if` of `if (a) {`.
    pub start: u32,
    /// The last byte of that head.
    pub opening: u32,
    /// The last byte of all of it.
    pub last: u32,
}
