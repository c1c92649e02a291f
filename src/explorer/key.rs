//! A key press: as the terminal reports it, as the settings spell it, and as a line of input takes
//! it. It knows no commands.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_input::InputRequest as Edit;

const NONE: KeyModifiers = KeyModifiers::NONE;
const CONTROL: KeyModifiers = KeyModifiers::CONTROL;
const ALT: KeyModifiers = KeyModifiers::ALT;

const PREFIXES: [(&str, KeyModifiers); 2] = [("ctrl-", CONTROL), ("alt-", ALT)];

const NAMED_KEYS: [(&str, KeyCode); 15] = [
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pgup", KeyCode::PageUp),
    ("pgdn", KeyCode::PageDown),
    ("enter", KeyCode::Enter),
    ("tab", KeyCode::Tab),
    ("shift-tab", KeyCode::BackTab),
    ("esc", KeyCode::Esc),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("space", KeyCode::Char(' ')),
];

/// Shift is no modifier here: it shows in the letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Key {
        let held = event.modifiers & (CONTROL | ALT);
        let (code, modifiers) = match (event.code, held) {
            // Terminals send one byte for each of these pairs.
            (KeyCode::Char('5'), CONTROL) => (KeyCode::Char(']'), CONTROL),
            (KeyCode::Char('h'), CONTROL) => (KeyCode::Backspace, NONE),
            (KeyCode::Char('j'), CONTROL) => (KeyCode::Enter, NONE),
            other => other,
        };
        Key { code, modifiers }
    }
}

impl Key {
    /// Reads `x`, `ctrl-x`, `alt-x`, `f2` or `enter`.
    pub fn parse(text: &str) -> Option<Key> {
        let (modifiers, name) = split_modifier(text);
        let mut named = NAMED_KEYS.iter();

        let code = if let Some(&(_, code)) = named.find(|key| key.0.eq_ignore_ascii_case(name)) {
            code
        } else if let Ok(mut letter) = name.parse::<char>() {
            // A terminal cannot tell Ctrl-X from Ctrl-x.
            if modifiers == CONTROL {
                letter.make_ascii_lowercase();
            }
            KeyCode::Char(letter)
        } else {
            KeyCode::F(name.strip_prefix(['f', 'F'])?.parse().ok()?)
        };
        Some(Key { code, modifiers })
    }

    /// Whether a line of input takes it as text or as an edit, whatever it is bound to.
    pub fn is_for_typing(self) -> bool {
        use KeyCode::{Backspace, Char, Delete, End, Home, Left, Right};

        let types = matches!(self.code, Char(_) | Backspace | Delete);
        let moves = matches!(self.code, Left | Right | Home | End);
        self.modifiers.is_empty() && (types || moves)
    }

    /// What it does to a line of input. The edits are readline's.
    pub fn edit(self) -> Option<Edit> {
        let is_plain = self.modifiers.is_empty();
        match self.code {
            KeyCode::Char(letter) if self.modifiers.contains(CONTROL) => edit_with_control(letter),
            KeyCode::Char(letter) if self.modifiers == ALT => edit_with_alt(letter),
            KeyCode::Char(letter) if !letter.is_control() => Some(Edit::InsertChar(letter)),
            KeyCode::Backspace if self.modifiers == ALT => Some(Edit::DeletePrevWord),
            KeyCode::Backspace => Some(Edit::DeletePrevChar),
            KeyCode::Delete => Some(Edit::DeleteNextChar),
            KeyCode::Left if is_plain => Some(Edit::GoToPrevChar),
            KeyCode::Left => Some(Edit::GoToPrevWord),
            KeyCode::Right if is_plain => Some(Edit::GoToNextChar),
            KeyCode::Right => Some(Edit::GoToNextWord),
            KeyCode::Home => Some(Edit::GoToStart),
            KeyCode::End => Some(Edit::GoToEnd),
            _ => None,
        }
    }

    pub fn is_sideways(self) -> bool {
        matches!(self.code, KeyCode::Left | KeyCode::Right) && self.modifiers.is_empty()
    }

    pub fn is_question_mark(self) -> bool {
        self.code == KeyCode::Char('?') && self.modifiers.is_empty()
    }

    pub fn is_at_sign(self) -> bool {
        self.code == KeyCode::Char('@') && self.modifiers.is_empty()
    }
}

/// `ctrl-x` as Ctrl and `x`.
fn split_modifier(text: &str) -> (KeyModifiers, &str) {
    for (prefix, modifiers) in PREFIXES {
        if let Some((start, name)) = text.split_at_checked(prefix.len())
            && start.eq_ignore_ascii_case(prefix)
        {
            return (modifiers, name);
        }
    }
    (NONE, text)
}

fn edit_with_control(letter: char) -> Option<Edit> {
    match letter {
        'a' => Some(Edit::GoToStart),
        'e' => Some(Edit::GoToEnd),
        'f' => Some(Edit::GoToNextChar),
        'd' => Some(Edit::DeleteNextChar),
        'w' => Some(Edit::DeletePrevWord),
        'u' => Some(Edit::DeleteFromStart),
        'k' => Some(Edit::DeleteTillEnd),
        'y' => Some(Edit::Yank),
        _ => None,
    }
}

fn edit_with_alt(letter: char) -> Option<Edit> {
    match letter {
        'b' => Some(Edit::GoToPrevWord),
        'f' => Some(Edit::GoToNextWord),
        'd' => Some(Edit::DeleteNextWord),
        _ => None,
    }
}

/// As hints and help show it: `^x`, `alt-x` or `enter`.
impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.modifiers.contains(ALT) {
            formatter.write_str("alt-")?;
        }
        if self.modifiers.contains(CONTROL) {
            formatter.write_str("^")?;
        }

        match NAMED_KEYS.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => formatter.write_str(name),
            None => write!(formatter, "{}", self.code),
        }
    }
}
