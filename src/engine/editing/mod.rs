//! The engine behind an editor. Its answers count unsaved text, and are stretches of text where a
//! command's are lines. It knows no protocol.

mod desk;
mod edited;
mod hierarchy;
mod item;
mod navigator;
mod renaming;
mod stretch;
mod structure;

pub use desk::{Answered, Desk, Wait};
pub use edited::Texts;
pub use hierarchy::Calls;
pub use item::Item;
pub use navigator::{Jump, Navigator};
pub use renaming::{Obstacle, Refusal, Renaming};
pub use stretch::{Caret, Spot, Stretch};
pub use structure::{Branch, Fold, Folded, IncludeLink};
