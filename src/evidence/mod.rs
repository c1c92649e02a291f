//! What an answer says of itself: how sure it is, why, and what it left out.
//!
//! All of it is data. The front ends put it into words, through `display`.

mod confidence;
mod gap;
mod reason;

pub use confidence::{Confidence, Doubt};
pub use gap::{Gap, Gaps, Unnamed};
pub use reason::{Loan, Reason, Use};
