//! What the state asks the world to do.

use bstr::BString;

use crate::engine::{FileHits, Request, Slot, Ticket};
use crate::user::Change;

pub enum Effect {
    Ask(Ticket, Request),
    Cancel(Slot),
    Edit(FileHits),
    EditAll(Vec<FileHits>),
    Copy(BString),
    Remember(Change),
    Mouse(bool),
    Redraw,
    Suspend,
    Quit,
}
