//! What can stand in front of the panes.

use tui_input::Input;

use super::cursor::Cursor;
use super::{Spot, State};
use crate::engine::{Target, contains_smart_case};
use crate::explorer::keymap::{COMMANDS, Command};

pub enum Overlay {
    Help {
        top: usize,
    },
    Expansion {
        spot: Spot,
        levels: usize,
        text: String,
        has_more: bool,
        top: usize,
    },
    /// A line of input, which for some purposes picks from a list.
    Input {
        purpose: Purpose,
        input: Input,
        cursor: Cursor,
    },
}

#[derive(Clone)]
pub enum Purpose {
    Palette,
    History,
    Narrow,
    /// With the cursor as it was, for when the search is given up.
    Find(Cursor),
    /// A row of a tree, from this one on.
    Seek(usize),
    /// From this function, which has this name.
    Reach(Target, String),
    Prefer,
}

/// One row of a list to pick from.
pub struct Pick {
    pub text: String,
    pub detail: String,
    pub command: Option<Command>,
}

impl Overlay {
    pub fn input(purpose: Purpose, text: &str) -> Overlay {
        Overlay::Input {
            purpose,
            input: text.into(),
            cursor: Cursor::default(),
        }
    }
}

impl Purpose {
    pub fn label(&self) -> &'static str {
        match self {
            Purpose::Palette => "command or line number",
            Purpose::History => "history",
            Purpose::Narrow => "narrow (!word hides)",
            Purpose::Find(_) | Purpose::Seek(_) => "find",
            Purpose::Reach(..) => "reach which function",
            Purpose::Prefer => "prefer which folder (none if empty)",
        }
    }
}

impl State {
    /// What the text can pick, for a purpose that has a list.
    pub fn picks(&self, purpose: &Purpose, typed: &str) -> Vec<Pick> {
        let command = |entry: &crate::explorer::keymap::Entry| Pick {
            text: format!("{:<17}{}", entry.name, entry.help),
            detail: self.keymap.spelled(entry.command),
            command: Some(entry.command),
        };
        let mut picks: Vec<Pick> = match purpose {
            Purpose::Palette if typed.trim().parse::<u32>().is_ok() => Vec::new(),
            Purpose::Palette => COMMANDS
                .iter()
                .skip_while(|entry| entry.command != Command::Edit)
                .map(command)
                .collect(),
            Purpose::History => self
                .memory
                .queries
                .iter()
                .map(|query| Pick {
                    text: query.clone(),
                    detail: String::new(),
                    command: None,
                })
                .collect(),
            _ => Vec::new(),
        };
        picks.retain(|pick| {
            typed
                .split_whitespace()
                .all(|word| contains_smart_case(pick.text.as_bytes(), word))
        });
        picks.sort_by_key(|pick| {
            (
                !pick.text.starts_with(&format!("{typed} ")),
                !pick.text.starts_with(typed),
            )
        });
        picks
    }
}
