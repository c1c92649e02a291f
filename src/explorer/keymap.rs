//! The one table of commands. Dispatch, hints, help, the palette and the settings all read it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::user::Settings;

/// Where a command applies. In the prompt, a key that prints is always text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Everywhere,
    Prompt,
    /// The lists and the preview.
    Browsing,
    Lists,
    Preview,
}

pub struct Entry {
    pub command: Command,
    /// What the settings and the palette call it.
    pub name: &'static str,
    pub context: Context,
    keys: &'static str,
    pub help: &'static str,
}

macro_rules! commands {
    ($($context:ident { $($command:ident $name:literal $keys:literal $help:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        pub const COMMANDS: &[Entry] = &[
            $($(Entry { command: Command::$command, name: $name, context: Context::$context, keys: $keys, help: $help },)*)*
        ];
    };
}

commands! {
    Everywhere {
        Down "down" "down ctrl-n j" "move down",
        Up "up" "up ctrl-p k" "move up",
        PageDown "page-down" "pgdn" "move down a page",
        PageUp "page-up" "pgup" "move up a page",
        Accept "accept" "enter" "go to the matches, into the preview, or follow the name",
        NextPane "next-pane" "tab" "next pane",
        PreviousPane "previous-pane" "shift-tab" "previous pane",
        Edit "edit" "ctrl-x e" "open in the editor",
        Back "back" "ctrl-o backspace" "back",
        Escape "escape" "esc" "stop a search, or step towards the prompt",
        Redraw "redraw" "ctrl-l" "redraw",
        Suspend "suspend" "ctrl-z" "suspend",
        Interrupt "interrupt" "ctrl-c" "clear the prompt, or quit when it is empty",
        Help "help" "f1 ?" "help",
    }
    Prompt {
        History "history" "ctrl-r" "earlier queries",
    }
    Browsing {
        Definition "definition" "d ctrl-]" "definition",
        Candidates "candidates" "D" "every definition of this name",
        References "references" "r" "references, derived classes and overrides",
        SameName "same-name" "R" "all lines with this name, or its own references again",
        Writes "writes" "w" "writes",
        Callers "callers" "c" "tree of callers",
        Callees "callees" "C" "tree of callees",
        Reach "reach" ">" "how this function gets to another",
        Overrides "overrides" "o" "overrides, derived classes, or what fills a function pointer",
        ClassTree "class-tree" "t" "tree of bases and derived classes",
        Type "type" "T" "definition of the type",
        Members "members" "m" "members",
        Includers "includers" "i" "tree of the file's includers",
        Includes "includes" "I" "the file's includes",
        Outline "outline" "O" "outline of the file",
        Companion "companion" "A" "header to source, and back",
        Unused "unused" "U" "unreferenced definitions in the file",
        Expand "expand" "M" "expand the macro call, a level at a time",
        Symbols "symbols" "s" "find a symbol",
        Files "files" "p" "find a file",
        Text "text" "S" "search text",
        Message "message" "L" "find what printed a log line",
        Find "find" "/" "narrow the list, or find in a tree or the preview",
        Forward "forward" "f" "forward",
        First "first" "g home" "go to the start",
        Last "last" "G end" "go to the end",
        Left "left" "h left" "previous name, or close a branch",
        Right "right" "l right" "next name, or open a branch",
        ShowHidden "show-hidden" "a" "show the hidden hits",
        HideTests "hide-tests" "H" "hide tests",
        HideGenerated "hide-generated" "V" "hide generated files",
        Prefer "prefer" "P" "rank a folder's definitions first",
        Bookmark "bookmark" "B" "set or remove a bookmark",
        Places "places" "'" "bookmarks and recent places",
        Copy "copy" "y" "copy path:line",
        Quickfix "quickfix" "E" "marked hits, or all, to the editor",
        Blame "blame" "b" "blame",
        Zoom "zoom" "z" "zoom the pane",
        Mouse "mouse" "" "turn the mouse on or off",
        Palette "palette" ":" "command palette, or a line number",
        Quit "quit" "q" "quit",
    }
    Lists {
        NextFile "next-file" "]" "next file",
        PreviousFile "previous-file" "[" "previous file",
        NextSection "next-section" "}" "next section",
        PreviousSection "previous-section" "{" "previous section",
        Fold "fold" "space" "fold a file, a section or a branch",
        FoldAll "fold-all" "Z" "fold all files, or open all branches a level",
        Drop "drop" "x" "hide this file",
        Mark "mark" "v" "mark a hit",
        Sort "sort" "=" "sort by relevance, path or last change",
        Folders "folders" "F" "counts by folder",
        Context "context" "+" "lines of context",
    }
    Preview {
        NextHit "next-hit" "n" "next hit",
        PreviousHit "previous-hit" "N" "previous hit",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    code: KeyCode,
    modifiers: KeyModifiers,
}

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

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Key {
        let modifiers = event.modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
        match (event.code, modifiers) {
            // Terminals send one byte for each of these pairs.
            (KeyCode::Char('5'), KeyModifiers::CONTROL) => Key {
                code: KeyCode::Char(']'),
                modifiers,
            },
            (KeyCode::Char('h'), KeyModifiers::CONTROL) => Key {
                code: KeyCode::Backspace,
                modifiers: KeyModifiers::NONE,
            },
            (KeyCode::Char('j'), KeyModifiers::CONTROL) => Key {
                code: KeyCode::Enter,
                modifiers: KeyModifiers::NONE,
            },
            (code, _) => Key { code, modifiers },
        }
    }
}

impl Key {
    fn parse(text: &str) -> Option<Key> {
        let held = [
            ("ctrl-", KeyModifiers::CONTROL),
            ("alt-", KeyModifiers::ALT),
        ]
        .into_iter()
        .find(|(prefix, _)| text.to_lowercase().starts_with(prefix));
        let (name, modifiers) = held.map_or((text, KeyModifiers::NONE), |(prefix, modifiers)| {
            (text.get(prefix.len()..).unwrap_or_default(), modifiers)
        });
        let named = NAMED_KEYS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(_, code)| code);
        let letter = name.parse::<char>().ok().map(|letter| {
            KeyCode::Char(if modifiers == KeyModifiers::CONTROL {
                letter.to_ascii_lowercase()
            } else {
                letter
            })
        });
        let function = || Some(KeyCode::F(name.strip_prefix(['f', 'F'])?.parse().ok()?));
        Some(Key {
            code: named.or(letter).or_else(function)?,
            modifiers,
        })
    }

    /// Whether a line of input takes it as text or as an edit.
    fn is_for_typing(self) -> bool {
        self.modifiers.is_empty()
            && matches!(
                self.code,
                KeyCode::Char(_)
                    | KeyCode::Backspace
                    | KeyCode::Left
                    | KeyCode::Right
                    | KeyCode::Home
                    | KeyCode::End
                    | KeyCode::Delete
            )
    }

    /// As a line of input sees it.
    pub fn edit(self) -> Option<tui_input::InputRequest> {
        use tui_input::InputRequest as Edit;
        let (control, alt) = (
            self.modifiers.contains(KeyModifiers::CONTROL),
            self.modifiers.contains(KeyModifiers::ALT),
        );
        Some(match (self.code, control, alt) {
            (KeyCode::Char(letter), false, false) if !letter.is_control() => {
                Edit::InsertChar(letter)
            }
            (KeyCode::Backspace, false, true) | (KeyCode::Char('w'), true, _) => {
                Edit::DeletePrevWord
            }
            (KeyCode::Backspace, ..) => Edit::DeletePrevChar,
            (KeyCode::Delete, ..) | (KeyCode::Char('d'), true, _) => Edit::DeleteNextChar,
            (KeyCode::Left, false, false) => Edit::GoToPrevChar,
            (KeyCode::Right, false, false) | (KeyCode::Char('f'), true, _) => Edit::GoToNextChar,
            (KeyCode::Left, ..) | (KeyCode::Char('b'), false, true) => Edit::GoToPrevWord,
            (KeyCode::Right, ..) | (KeyCode::Char('f'), false, true) => Edit::GoToNextWord,
            (KeyCode::Home, ..) | (KeyCode::Char('a'), true, _) => Edit::GoToStart,
            (KeyCode::End, ..) | (KeyCode::Char('e'), true, _) => Edit::GoToEnd,
            (KeyCode::Char('d'), false, true) => Edit::DeleteNextWord,
            (KeyCode::Char('u'), true, _) => Edit::DeleteFromStart,
            (KeyCode::Char('k'), true, _) => Edit::DeleteTillEnd,
            (KeyCode::Char('y'), true, _) => Edit::Yank,
            _ => return None,
        })
    }

    pub fn is_question_mark(self) -> bool {
        self.code == KeyCode::Char('?') && self.modifiers.is_empty()
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(if self.modifiers.contains(KeyModifiers::ALT) {
            "alt-"
        } else {
            ""
        })?;
        formatter.write_str(if self.modifiers.contains(KeyModifiers::CONTROL) {
            "^"
        } else {
            ""
        })?;
        match NAMED_KEYS.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => formatter.write_str(name),
            None => write!(formatter, "{}", self.code),
        }
    }
}

/// The user's own bindings come first.
pub struct Keymap(Vec<(Key, &'static Entry)>);

impl Keymap {
    /// What is wrong in the settings is added to `mistakes`, and left out.
    pub fn new(settings: &Settings, mistakes: &mut Vec<String>) -> Keymap {
        let (mut bindings, mut replaced) = (Vec::new(), Vec::new());
        for (name, keys) in &settings.keys {
            let entry = COMMANDS
                .iter()
                .find(|entry| entry.name == name.get_ref())
                .ok_or_else(|| format!("there is no command `{}`", name.get_ref()));
            let keys: Result<Vec<Key>, String> = keys
                .get_ref()
                .all()
                .iter()
                .map(|key| {
                    Key::parse(key).ok_or_else(|| {
                        format!("`{key}` is no key; write it as x, ctrl-x, alt-x, f2 or enter")
                    })
                })
                .collect();
            match entry.and_then(|entry| Ok((entry, keys?))) {
                Ok((entry, keys)) => {
                    replaced.push(entry.command);
                    bindings.extend(keys.into_iter().map(|key| (key, entry)));
                }
                Err(why) => mistakes.push(settings.mistake(name.span().start, &why)),
            }
        }
        let usual = COMMANDS
            .iter()
            .filter(|entry| !replaced.contains(&entry.command));
        let usual = usual.flat_map(|entry| {
            entry
                .keys
                .split_whitespace()
                .filter_map(Key::parse)
                .map(move |key| (key, entry))
        });
        let usual: Vec<_> = usual
            .filter(|(key, _)| bindings.iter().all(|(own, _)| own != key))
            .collect();
        Keymap([bindings, usual].concat())
    }

    /// The command of a key in the prompt, in a list or in the preview.
    pub fn command(&self, key: Key, here: Context) -> Option<Command> {
        let applies = |entry: &Entry| match entry.context {
            _ if here == Context::Prompt && key.is_for_typing() => false,
            Context::Everywhere => true,
            Context::Browsing => here != Context::Prompt || key.edit().is_none(),
            own => own == here,
        };
        self.0
            .iter()
            .find(|(bound, entry)| *bound == key && applies(entry))
            .map(|(_, entry)| entry.command)
    }

    /// All of a command's keys, as they are shown.
    pub fn spelled(&self, command: Command) -> String {
        self.keys(command)
            .map(|key| key.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn keys(&self, command: Command) -> impl Iterator<Item = Key> {
        self.0
            .iter()
            .filter(move |(_, entry)| entry.command == command)
            .map(|&(key, _)| key)
    }

    /// The key to show in a hint: the shortest that works here.
    pub fn hint(&self, command: Command, here: Context) -> Option<String> {
        self.keys(command)
            .filter(|&key| self.command(key, here) == Some(command))
            .map(|key| key.to_string())
            .min_by_key(String::len)
    }
}
