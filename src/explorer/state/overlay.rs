//! What can stand in front of the panes. It takes no keys itself.

use tui_input::Input;

use super::cursor::Cursor;
use super::{Spot, State};
use crate::engine::{Gap, Target, contains_smart_case};
use crate::explorer::keymap::{COMMANDS, Command, Job};
use crate::user::StoredPlace;

/// The width of a command's name in the palette.
const NAME_WIDTH: usize = 20;

/// `top` is the first row of text on show.
pub enum Overlay {
    /// Only the rows with each word of the filter are listed.
    Help { filter: String, top: usize },
    /// All that an answer left out.
    Gaps { gaps: Vec<Gap>, top: usize },
    /// What the macro call at a spot becomes after so many levels.
    Expansion {
        spot: Spot,
        levels: usize,
        text: String,
        /// Another level would change it.
        has_more: bool,
        /// It met a limit.
        is_cut: bool,
        top: usize,
    },
    /// A line of input, which for some purposes picks from a list.
    Input {
        purpose: Purpose,
        input: Input,
        cursor: Cursor,
    },
}

/// What a line of input is for.
#[derive(Clone)]
pub enum Purpose {
    Palette,
    History,
    Narrow,
    /// Text in the preview. It has the cursor as it was, for when the search is given up.
    Find(Cursor),
    /// A row of a tree or of the upper list, from this one on.
    Seek(usize),
    /// The function to reach from this one, which has this name.
    Reach(Target, String),
    Prefer,
    Revision,
    Note(Box<StoredPlace>),
    /// The file that Markdown is added to.
    Save,
    /// Words to look for in the help.
    Help,
}

/// One row of a list to pick from.
pub struct Pick {
    pub text: String,
    /// What stands at the right edge.
    pub detail: String,
    pub command: Option<Command>,
}

impl Purpose {
    pub fn label(&self) -> &'static str {
        match self {
            Purpose::Palette => "command or line number",
            Purpose::History => "history",
            Purpose::Narrow => "narrow (!word hides)",
            Purpose::Find(_) | Purpose::Seek(_) => "find",
            Purpose::Reach(..) => "reach which function",
            Purpose::Revision => "which revision (the disk if empty)",
            Purpose::Note(_) => "note",
            Purpose::Save => "add to which file",
            Purpose::Help => "search the keys",
            Purpose::Prefer => "prefer which folder (none if empty)",
        }
    }
}

impl State {
    /// Opens a line of input that starts out with some text.
    pub fn open_input(&mut self, purpose: Purpose, text: &str) {
        self.overlay = Some(Overlay::Input {
            purpose,
            input: text.into(),
            cursor: Cursor::default(),
        });
    }

    pub fn has_input_open(&self) -> bool {
        matches!(self.overlay, Some(Overlay::Input { .. }))
    }

    /// What the text can pick, for a purpose that has a list.
    pub fn picks(&self, purpose: &Purpose, typed: &str) -> Vec<Pick> {
        let is_line_number = typed.trim().parse::<u32>().is_ok();
        let mut picks = match purpose {
            Purpose::Palette if !is_line_number => self.command_picks(),
            Purpose::History => self.query_picks(),
            _ => return Vec::new(),
        };

        picks.retain(|pick| {
            let mut words = typed.split_whitespace();
            words.all(|word| contains_smart_case(pick.text.as_bytes(), word))
        });

        // `fold` puts the command of that name before `fold-all`, and that before any that only
        // has the word in its help.
        let whole_word = format!("{typed} ");
        picks.sort_by_key(|pick| {
            let is_named = pick.text.starts_with(&whole_word);
            let is_begun = pick.text.starts_with(typed);
            (!is_named, !is_begun)
        });
        picks
    }

    fn command_picks(&self) -> Vec<Pick> {
        COMMANDS
            .iter()
            // Nobody would pick a command that only moves by its name.
            .filter(|entry| {
                entry.job != Job::Moving
                    || matches!(entry.command, Command::Back | Command::Forward)
            })
            .map(|entry| Pick {
                text: format!("{:<NAME_WIDTH$}{}", entry.name, entry.help),
                detail: self.keymap.spelled(entry.command),
                command: Some(entry.command),
            })
            .collect()
    }

    fn query_picks(&self) -> Vec<Pick> {
        let pick = |query: &String| Pick {
            text: query.clone(),
            detail: String::new(),
            command: None,
        };
        self.memory.queries.iter().map(pick).collect()
    }
}
