//! What the state asks the world to do. Only the explorer's loop does it.

use bstr::BString;

use crate::engine::{FileHits, Request, Revision, Slot, Ticket, Vantage};
use crate::user::Change;

pub enum Effect {
    Ask(Ticket, Request, Vantage),
    Cancel(Slot),
    /// Open the editor at a file's first hit.
    Edit(FileHits, Revision),
    /// Hand a list of hits to the editor.
    EditAll(Vec<FileHits>, Revision),
    Copy(BString),
    /// Add text to a file that the user has named.
    Save {
        path: String,
        text: String,
    },
    Remember(Change),
    /// Make the terminal report the mouse or not, as the state now says.
    SwitchMouse,
    Redraw,
    Suspend,
    Quit,
}
