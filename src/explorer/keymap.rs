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

/// What a command is for. Help is grouped by it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Moving,
    Searching,
    Following,
    Reading,
    Sifting,
    Keeping,
    History,
    Screen,
}

/// A row of the table.
pub struct Entry {
    pub command: Command,
    /// What the settings and the palette call it.
    pub name: &'static str,
    pub job: Job,
    pub context: Context,
    /// Its usual keys, with blanks between them.
    keys: &'static str,
    pub help: &'static str,
}

/// Makes both `Command` and `COMMANDS` from the table, so that no command can lack a row.
macro_rules! commands {
    ($($job:ident { $($context:ident $command:ident $name:literal $keys:literal $help:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command,)*)* }

        pub const COMMANDS: &[Entry] = &[
            $($(Entry {
                command: Command::$command,
                name: $name,
                job: Job::$job,
                context: Context::$context,
                keys: $keys,
                help: $help,
            },)*)*
        ];
    };
}

commands! {
    Moving {
        Everywhere Down "down" "down ctrl-n j" "move down",
        Everywhere Up "up" "up ctrl-p k" "move up",
        Everywhere PageDown "page-down" "pgdn ctrl-f" "move down a page",
        Everywhere PageUp "page-up" "pgup ctrl-b" "move up a page",
        Browsing HalfDown "half-page-down" "ctrl-d" "move down half a page",
        Browsing HalfUp "half-page-up" "ctrl-u" "move up half a page",
        Browsing First "first" "g home" "go to the start",
        Browsing Last "last" "G end" "go to the end",
        Browsing Left "left" "h left" "previous name, or close a branch or a folder",
        Browsing Right "right" "l right" "next name, or open a branch or a folder",
        Everywhere Accept "accept" "enter" "go to the matches, into the preview, or follow the name",
        Everywhere NextPane "next-pane" "tab" "next pane",
        Everywhere PreviousPane "previous-pane" "shift-tab" "previous pane",
        Everywhere Back "back" "ctrl-o backspace" "back",
        Browsing Forward "forward" "f" "forward",
        Everywhere Escape "escape" "esc" "stop a search, or step towards the prompt",
    }
    Searching {
        Browsing Symbols "symbols" "s" "find a symbol",
        Browsing Files "files" "p" "find a file",
        Browsing Text "text" "S" "search text",
        Browsing Message "message" "L" "find what printed a log line",
        Browsing Find "find" "/" "narrow the list, or find in a tree or the preview",
        Browsing SearchHere "search-here" "~ ctrl-s" "limit the next search to this folder",
        Browsing Reveal "reveal" "- ctrl-t" "show this file in the tree of folders",
        Browsing Places "places" "'" "bookmarks and recent places",
        Prompt History "history" "ctrl-r" "earlier queries",
        Browsing Prefer "prefer" "P" "rank a folder's definitions first",
    }
    Following {
        Browsing Definition "definition" "d ctrl-]" "definition",
        Browsing References "references" "r" "references, derived classes and overrides",
        Browsing Callers "callers" "c" "tree of callers",
        Browsing Callees "callees" "C" "tree of callees",
        Browsing Writes "writes" "w" "lines that change it, then those that may",
        Browsing Overrides "overrides" "o" "overrides, derived classes, or what fills a function pointer",
        Browsing ClassTree "class-tree" "t" "tree of bases and derived classes",
        Browsing Type "type" "T" "definition of the type",
        Browsing Members "members" "m" "members",
        Browsing Reach "reach" ">" "how this function gets to another",
        Browsing Outline "outline" "O" "outline of the file",
        Browsing Candidates "candidates" "D" "every definition of this name",
        Browsing SameName "same-name" "R" "all lines with this name, or its own references again",
        Browsing Family "family" "K" "every line that a rename must change",
        Browsing Includers "includers" "i" "tree of the file's includers",
        Browsing Includes "includes" "I" "the file's includes",
        Browsing Companion "companion" "A" "header to source, and back",
        Browsing Unused "unused" "U" "unreferenced definitions in the file",
        Browsing Conditions "conditions" "W" "why this line is compiled",
        Browsing Expand "expand" "M" "expand the macro call, a level at a time",
        Browsing Gaps "gaps" "!" "what an incomplete answer left out",
    }
    Reading {
        Preview NextOccurrence "next-occurrence" "*" "next place where this name means the same",
        Preview PreviousOccurrence "previous-occurrence" "#" "previous such place",
        Preview NextWrite "next-write" "=" "next place that writes it",
        Preview PreviousWrite "previous-write" "+" "previous place that writes it",
        Preview NextHit "next-hit" "n" "next hit, or next of what / or * found",
        Preview PreviousHit "previous-hit" "N" "previous one",
        Preview NextFunction "next-function" "]" "next function",
        Preview PreviousFunction "previous-function" "[" "start of this function, or the one before",
        Preview NextParagraph "next-paragraph" "}" "next paragraph",
        Preview PreviousParagraph "previous-paragraph" "{" "previous paragraph",
        Preview Partner "partner" "%" "matching bracket, or next arm of an #if",
        Browsing Fold "fold" "space" "fold or unfold a block, a file or a branch",
        Browsing FoldAll "fold-all" "Z" "fold all functions or files; in a tree, open a level",
        Browsing Wrap "wrap" "\\" "wrap long lines, or cut them",
        Preview ScrollRight "scroll-right" "; ctrl-right" "scroll sideways, to the right",
        Preview ScrollLeft "scroll-left" ", ctrl-left" "scroll sideways, to the left",
        Preview ScrollDown "scroll-down" "ctrl-e" "scroll down a line",
        Preview ScrollUp "scroll-up" "ctrl-y" "scroll up a line",
        Preview LineStart "line-start" "0 ^" "first name of the line",
        Preview LineEnd "line-end" "$" "last name of the line",
        Preview Centre "centre" "_" "put the cursor's line in the middle, as zz also does",
        Browsing Pin "pin" "|" "pin this place in a second preview, or close that",
        Browsing OtherPreview "other-preview" "ctrl-w" "go to the other preview",
    }
    Sifting {
        Lists NextFile "next-file" "]" "next file",
        Lists PreviousFile "previous-file" "[" "previous file",
        Lists NextSection "next-section" "}" "next section",
        Lists PreviousSection "previous-section" "{" "previous section",
        Lists Folders "folders" "F" "counts by folder",
        Lists Context "context" "+" "lines of context",
        Lists Sort "sort" "=" "sort by relevance, path or last change",
        Lists Drop "drop" "x" "hide this file",
        Browsing HideTests "hide-tests" "H" "hide tests",
        Browsing HideGenerated "hide-generated" "V" "hide generated files",
        Browsing ShowHidden "show-hidden" "a" "show the hidden hits",
    }
    Keeping {
        Everywhere Edit "edit" "ctrl-x e" "open in the editor",
        Browsing Quickfix "quickfix" "E" "marked hits, or all, to the editor",
        Lists Mark "mark" "v" "mark a hit",
        Browsing Bookmark "bookmark" "B" "set or remove a bookmark",
        Browsing Note "note" "\"" "bookmark this line with a note",
        Browsing Copy "copy" "y" "copy path:line",
        Browsing Link "link" "Y" "copy the line's web address",
        Browsing CopyMarkdown "copy-markdown" "Q" "copy bookmarks, marked hits or a tree as Markdown",
        Browsing SaveMarkdown "save-markdown" "&" "add that Markdown to a file",
    }
    History {
        Browsing Changes "changes" "u" "review uncommitted work, a commit or a range",
        Browsing Blame "blame" "b" "blame",
        Browsing Commit "commit" "X" "open the commit that last changed this line",
        Browsing BlameBefore "blame-before" "<" "blame the line as it was before that commit",
        Browsing Log "log" "J" "history of the definition that this line is in",
        Browsing Revision "revision" "@" "show the tree at another revision",
        Browsing NextChange "next-change" ")" "next run of changed lines",
        Browsing PreviousChange "previous-change" "(" "previous run of changed lines",
        Browsing Tick "tick" "." "tick off a part of a change, and go to the next",
    }
    Screen {
        Everywhere Help "help" "f1 ?" "help",
        Browsing Palette "palette" ":" "command palette, or a line number",
        Browsing Zoom "zoom" "z" "zoom the pane",
        Browsing Mouse "mouse" "" "turn the mouse on or off",
        Everywhere Redraw "redraw" "ctrl-l" "redraw",
        Everywhere Suspend "suspend" "ctrl-z" "suspend",
        Everywhere Interrupt "interrupt" "ctrl-c" "clear the prompt, or quit when it is empty",
        Browsing Quit "quit" "q" "quit",
    }
}

struct Binding {
    key: Key,
    entry: &'static Entry,
    /// The user's settings ask for it.
    is_own: bool,
}

impl Job {
    pub fn title(self) -> &'static str {
        match self {
            Job::Moving => "Moving",
            Job::Searching => "Finding things",
            Job::Following => "Following a name",
            Job::Reading => "Reading",
            Job::Sifting => "Sifting a list",
            Job::Keeping => "Keeping and editing",
            Job::History => "Changes and history",
            Job::Screen => "The screen",
        }
    }
}

impl Context {
    /// Where a command of this context works, as help and notices say it.
    pub fn place(self) -> &'static str {
        match self {
            Context::Everywhere => "everywhere",
            Context::Prompt => "in the prompt",
            Context::Browsing => "in the lists and the preview",
            Context::Lists => "in the lists",
            Context::Preview => "in the preview",
        }
    }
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
                    bindings.extend(keys.into_iter().map(|key| Binding {
                        key,
                        entry,
                        is_own: true,
                    }));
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
                    bindings.push(Binding {
                        key,
                        entry,
                        is_own: false,
                    });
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

        // `ctrl-]` works from the prompt too, since the prompt has no use for it. `ctrl-f` does not.
        let is_free = !is_in_prompt || key.edit().is_none();
        let applies = |binding: &Binding| match binding.entry.context {
            Context::Everywhere => is_free || binding.is_own,
            Context::Browsing => is_free,
            own => own == here,
        };
        self.bindings
            .iter()
            .find(|binding| binding.key == key && applies(binding))
            .map(|binding| binding.entry.command)
    }

    /// What a key stands for in any pane.
    pub fn entry_of(&self, key: Key) -> Option<&'static Entry> {
        let binding = self.bindings.iter().find(|binding| binding.key == key)?;
        Some(binding.entry)
    }

    /// All of a command's keys, as they are shown.
    pub fn spelled(&self, command: Command) -> String {
        let keys: Vec<String> = self.keys(command).map(|key| key.to_string()).collect();
        keys.join(" ")
    }

    /// Those of them that work in a pane.
    pub fn spelled_in(&self, command: Command, here: Context) -> String {
        self.keys_in(command, here).collect::<Vec<_>>().join(" ")
    }

    /// Outside the prompt, a command with no key is a few letters away in the palette.
    pub fn works_in(&self, entry: &Entry, here: Context) -> bool {
        let is_keyless = self.keys(entry.command).next().is_none();
        let is_for_here = matches!(entry.context, Context::Everywhere | Context::Browsing)
            || entry.context == here;
        self.hint(entry.command, here).is_some()
            || is_keyless && is_for_here && here != Context::Prompt
    }

    fn keys_in(&self, command: Command, here: Context) -> impl Iterator<Item = String> {
        let working = self
            .keys(command)
            .filter(move |&key| self.command(key, here) == Some(command));
        working.map(|key| key.to_string())
    }

    /// The key to show in a hint: the shortest that works here.
    pub fn hint(&self, command: Command, here: Context) -> Option<String> {
        self.keys_in(command, here).min_by_key(String::len)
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
