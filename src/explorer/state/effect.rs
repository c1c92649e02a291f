//! What the state asks the world to do. Only the explorer's loop does it.

use bstr::BString;

use crate::engine::{FileHits, Request, Slot, Ticket};
use crate::user::Change;

pub enum Effect {
    Ask(Ticket, Request),
    Cancel(Slot),
    /// Open the editor at a file's first hit.
    Edit(FileHits),
    /// Hand a list of hits to the editor.
    EditAll(Vec<FileHits>),
    Copy(BString),
    Remember(Change),
    /// Make the terminal report the mouse or not, as the state now says.
    SwitchMouse,
    Redraw,
    Suspend,
    Quit,
}
