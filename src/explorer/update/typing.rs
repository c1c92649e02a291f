//! Edits a line of input. Text can arrive as thousands of keys, so one key costs next to nothing,
//! and what the text means is worked out once for a run of them.

use tui_input::{Input, InputRequest};

use crate::explorer::key::Key;
use crate::explorer::keymap::Context;
use crate::explorer::state::{Focus, State};

/// A line takes no more once it is this long, which is just past the longest query.
const LONGEST_INPUT: usize = 5000;

impl State {
    /// Whether a key would go into the prompt, or into an overlay's line of input.
    pub(super) fn is_typing(&self, key: Key) -> bool {
        let has_line = match self.overlay {
            Some(_) => self.has_input_open(),
            None => self.view.focus == Focus::Prompt,
        };
        has_line && self.keymap.command(key, Context::Prompt).is_none() && !key.is_sideways()
    }

    /// Acts on what has been typed since the last time.
    pub(super) fn read_typing(&mut self) {
        if !std::mem::take(&mut self.has_unread_typing) {
            return;
        }

        if self.has_input_open() {
            self.input_changed();
        } else {
            self.read_prompt();
        }
    }
}

fn is_full(input: &Input) -> bool {
    input.value().len() >= LONGEST_INPUT
}

/// Says whether the text has changed.
pub fn edit(input: &mut Input, request: InputRequest) -> bool {
    let adds_text = matches!(request, InputRequest::InsertChar(_) | InputRequest::Yank);
    if adds_text && is_full(input) {
        return false;
    }
    input.handle(request).is_some_and(|changed| changed.value)
}

pub fn as_one_line(pasted: &str) -> String {
    let letters = pasted.trim().chars().take(LONGEST_INPUT);
    letters
        .map(|letter| if letter.is_control() { ' ' } else { letter })
        .collect()
}

pub fn is_in_quotes(input: &Input) -> bool {
    let before = input.value().chars().take(input.cursor());
    before.filter(|&letter| letter == '"').count() % 2 == 1
}

/// Inserts text at the cursor all at once, since each edit of an `Input` copies the whole of it.
pub fn insert(input: &mut Input, text: &str) {
    if is_full(input) {
        return;
    }

    let mut value: String = input.value().chars().take(input.cursor()).collect();
    value.push_str(text);
    value.extend(input.value().chars().skip(input.cursor()));

    let cursor = input.cursor() + text.chars().count();
    *input = Input::new(value).with_cursor(cursor);
}
