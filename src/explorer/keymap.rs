//! The one table of commands. Dispatch, hints, help, the palette and the settings all read it. It
//! does not know what a command does.

use super::key::Key;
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

/// A row of the table.
pub struct Entry {
    pub command: Command,
    /// What the settings and the palette call it.
    pub name: &'static str,
    pub context: Context,
    /// Its usual keys, with blanks between them.
    keys: &'static str,
    pub help: &'static str,
}

/// Makes both `Command` and `COMMANDS` from the table, so that no command can lack a row.
macro_rules! commands {
    ($($context:ident { $($command:ident $name:literal $keys:literal $help:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        pub const COMMANDS: &[Entry] = &[
            $($(Entry {
                command: Command::$command,
                name: $name,
                context: Context::$context,
                keys: $keys,
                help: $help,
            },)*)*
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
        Writes "writes" "w" "lines that change it, then those that may",
        Family "family" "K" "every line that a rename must change",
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
        Conditions "conditions" "W" "why this line is compiled",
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
        Gaps "gaps" "!" "what an incomplete answer left out",
        HideTests "hide-tests" "H" "hide tests",
        HideGenerated "hide-generated" "V" "hide generated files",
        Prefer "prefer" "P" "rank a folder's definitions first",
        Bookmark "bookmark" "B" "set or remove a bookmark",
        Places "places" "'" "bookmarks and recent places",
        Copy "copy" "y" "copy path:line",
        Quickfix "quickfix" "E" "marked hits, or all, to the editor",
        Blame "blame" "b" "blame",
        Commit "commit" "X" "open the commit that last changed this line",
        BlameBefore "blame-before" "<" "blame the line as it was before that commit",
        Log "log" "J" "history of the definition that this line is in",
        Link "link" "Y" "copy the line's web address",
        Revision "revision" "@" "show the tree at another revision",
        Changes "changes" "u" "review uncommitted work, a commit or a range",
        NextChange "next-change" ")" "next run of changed lines",
        PreviousChange "previous-change" "(" "previous run of changed lines",
        Tick "tick" "." "tick off a part of a change, and go to the next",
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

struct Binding {
    key: Key,
    entry: &'static Entry,
}

/// The table's keys, as the settings change them.
pub struct Keymap {
    /// The user's own come first.
    bindings: Vec<Binding>,
}

impl Keymap {
    /// What is wrong in the settings is added to `mistakes`, and left out.
    pub fn new(settings: &Settings, mistakes: &mut Vec<String>) -> Keymap {
        let mut bindings = Vec::new();
        let mut rebound = Vec::new();
        for (name, keys) in &settings.keys {
            match read_setting(name.get_ref(), keys.get_ref().all()) {
                Ok((entry, keys)) => {
                    rebound.push(entry.command);
                    bindings.extend(keys.into_iter().map(|key| Binding { key, entry }));
                }
                Err(why) => mistakes.push(settings.mistake(name.span().start, &why)),
            }
        }

        // A command that the user has rebound loses its usual keys, and a key its usual command.
        let taken: Vec<Key> = bindings.iter().map(|binding| binding.key).collect();
        for entry in COMMANDS {
            if rebound.contains(&entry.command) {
                continue;
            }
            for key in entry.keys.split_whitespace().filter_map(Key::parse) {
                if !taken.contains(&key) {
                    bindings.push(Binding { key, entry });
                }
            }
        }
        Keymap { bindings }
    }

    /// The command of a key in the prompt, in a list or in the preview.
    pub fn command(&self, key: Key, here: Context) -> Option<Command> {
        let is_in_prompt = here == Context::Prompt;
        if is_in_prompt && key.is_for_typing() {
            return None;
        }

        let applies = |entry: &Entry| match entry.context {
            Context::Everywhere => true,
            // `ctrl-]` works from the prompt too, since the prompt has no use for it.
            Context::Browsing => !is_in_prompt || key.edit().is_none(),
            own => own == here,
        };
        self.bindings
            .iter()
            .find(|binding| binding.key == key && applies(binding.entry))
            .map(|binding| binding.entry.command)
    }

    /// All of a command's keys, as they are shown.
    pub fn spelled(&self, command: Command) -> String {
        let keys: Vec<String> = self.keys(command).map(|key| key.to_string()).collect();
        keys.join(" ")
    }

    /// The key to show in a hint: the shortest that works here.
    pub fn hint(&self, command: Command, here: Context) -> Option<String> {
        self.keys(command)
            .filter(|&key| self.command(key, here) == Some(command))
            .map(|key| key.to_string())
            .min_by_key(String::len)
    }

    fn keys(&self, command: Command) -> impl Iterator<Item = Key> {
        self.bindings
            .iter()
            .filter(move |binding| binding.entry.command == command)
            .map(|binding| binding.key)
    }
}

/// The command and the keys that a line of the settings names. The error is for the user.
fn read_setting(name: &str, spelled: &[String]) -> Result<(&'static Entry, Vec<Key>), String> {
    let Some(entry) = COMMANDS.iter().find(|entry| entry.name == name) else {
        return Err(format!("there is no command `{name}`"));
    };

    let mut keys = Vec::new();
    for text in spelled {
        let Some(key) = Key::parse(text) else {
            return Err(format!(
                "`{text}` is no key; write it as x, ctrl-x, alt-x, f2 or enter"
            ));
        };
        keys.push(key);
    }
    Ok((entry, keys))
}
