//! Where a list's answer stands, from the question to the last hit. It knows nothing of rows or of
//! the selection.
//!
//! | from | when | to |
//! | --- | --- | --- |
//! | `Unasked` | the question is sent | `Streaming` |
//! | `Superseded` | the question is sent | `Replacing` |
//! | `Replacing` | the first hit comes | `Streaming` |
//! | `Streaming`, `Replacing`, `Refreshing` | the answer ends | `Whole` |
//! | `Whole` | the index changes | `Refreshing`, or `Streaming` if it had no hits |
//! | `Refreshing` | the view is left and shown again | `Lapsed` |
//! | `Lapsed` | the question is sent | `Refreshing` |
//! | any that is unfinished | the user stops it | `Stopped` |
//! | any | the question changes | `Superseded` |
//! | any | the hits are let go | `Unasked` |

use super::matches::Group;
use crate::engine::{Progress, Ticket};

/// One asking of a list's question.
#[derive(Clone, Copy)]
pub struct Asking {
    pub ticket: Ticket,
    /// The index's generation at the time.
    pub generation: u64,
}

#[derive(Clone)]
pub enum Stage {
    /// There are no hits, and the question has yet to be sent.
    Unasked,
    /// The hits answer an earlier question, and this one has yet to be sent.
    Superseded,
    /// The hits answer an earlier question, and stay only until this one gives something.
    Replacing(Asking, Progress),
    /// The hits are the start of the answer.
    Streaming(Asking, Progress),
    /// The hits are the start of the answer, and the user wants no more.
    Stopped,
    /// The hits are all of the answer.
    Whole(Asking),
    /// The hits are all of an older index's answer. The new one gathers here and replaces them
    /// once it is whole, so that nothing moves on the way.
    Refreshing(Asking, Vec<Group>),
    /// The hits are all of an older index's answer, and the search for a new one was cancelled.
    Lapsed,
}

impl Stage {
    /// The request whose replies are taken in. A whole answer still takes the nearest names.
    pub fn ticket(&self) -> Option<Ticket> {
        match self {
            Stage::Replacing(asking, _)
            | Stage::Streaming(asking, _)
            | Stage::Whole(asking)
            | Stage::Refreshing(asking, _) => Some(asking.ticket),
            Stage::Unasked | Stage::Superseded | Stage::Stopped | Stage::Lapsed => None,
        }
    }

    /// Whether the question has to be sent, now that the index is at this generation.
    pub fn needs_asking(&self, generation: u64) -> bool {
        match self {
            Stage::Unasked | Stage::Superseded | Stage::Lapsed => true,
            Stage::Whole(asking) => asking.generation < generation,
            // A search that runs is left to end, or files that keep changing would starve it.
            Stage::Replacing(..) | Stage::Streaming(..) | Stage::Refreshing(..) => false,
            Stage::Stopped => false,
        }
    }

    /// Whether the hits answer an earlier question.
    pub fn is_outdated(&self) -> bool {
        matches!(self, Stage::Superseded | Stage::Replacing(..))
    }

    /// Whether the user is still waiting for a first whole answer.
    pub fn is_unfinished(&self) -> bool {
        matches!(
            self,
            Stage::Unasked | Stage::Superseded | Stage::Replacing(..) | Stage::Streaming(..)
        )
    }

    /// Whether the hits are all of an answer to this question, if only an older index's.
    pub fn has_whole_answer(&self) -> bool {
        matches!(
            self,
            Stage::Whole(_) | Stage::Refreshing(..) | Stage::Lapsed
        )
    }

    /// Whether no search is running or due.
    pub fn is_at_rest(&self) -> bool {
        matches!(self, Stage::Whole(_) | Stage::Stopped)
    }
}
