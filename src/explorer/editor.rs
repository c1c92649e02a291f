//! Builds the command that opens a place in the user's editor. No shell is involved, and a file is always an argument
//! of its own, with an absolute path, so no name can be taken for an option or a command.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use bstr::ByteSlice;

use crate::display::glyphs;

/// What an editor's columns count.
#[derive(Clone, Copy)]
enum Unit {
    Bytes,
    Characters,
    CharactersFromZero,
    ScreenColumns,
}

/// The programs' names, their arguments, and what they count.
const EDITORS: &[(&[&str], &[&str], Unit)] = &[
    (
        VIMS,
        &["+call cursor({line},{column})", "{file}"],
        Unit::Bytes,
    ),
    (
        &["emacs", "emacsclient", "emacs-nox", "emacs-gtk"],
        &["+{line}:{column}", "{file}"],
        Unit::ScreenColumns,
    ),
    (&["kak"], &["+{line}:{column}", "{file}"], Unit::Bytes),
    (
        &["nano", "rnano"],
        &["+{line},{column}", "{file}"],
        Unit::ScreenColumns,
    ),
    (
        &["micro"],
        &["{file}", "+{line}:{column}"],
        Unit::Characters,
    ),
    (
        &["hx", "helix", "subl", "sublime_text", "zed", "zeditor"],
        &["{file}:{line}:{column}"],
        Unit::Characters,
    ),
    (
        &["code", "code-insiders", "codium", "code-oss", "cursor"],
        &["--goto", "{file}:{line}:{column}"],
        Unit::Characters,
    ),
    (
        &[
            "idea",
            "clion",
            "pycharm",
            "goland",
            "webstorm",
            "rustrover",
            "rider",
            "phpstorm",
            "rubymine",
            "studio",
        ],
        &["--line", "{line}", "--column", "{column}", "{file}"],
        Unit::CharactersFromZero,
    ),
];
const VIMS: &[&str] = &["vim", "nvim", "gvim", "mvim", "view", "vimx"];
const ANY_OTHER: &[&str] = &["+{line}", "{file}"];

pub struct Editor {
    program: String,
    arguments: Vec<String>,
}

impl Editor {
    /// The editor of the settings, else of `$VISUAL`, else of `$EDITOR`, else vi.
    pub fn choose(setting: Option<&str>) -> Result<Editor, String> {
        let variables = ["VISUAL", "EDITOR"]
            .into_iter()
            .filter_map(|name| std::env::var(name).ok());
        let written = setting
            .map(str::to_owned)
            .into_iter()
            .chain(variables)
            .find(|written| !written.trim().is_empty())
            .unwrap_or_else(|| "vi".to_owned());
        let mut words = shell_words::split(&written)
            .map_err(|error| format!("cannot read the editor's command `{written}`: {error}"))?
            .into_iter();
        Ok(Editor {
            program: words.next().unwrap_or_default(),
            arguments: words.collect(),
        })
    }

    /// `vim` for `/usr/bin/vim.basic`.
    fn name(&self) -> &str {
        self.program
            .rsplit('/')
            .next()
            .and_then(|name| name.split('.').next())
            .unwrap_or_default()
    }

    /// `column` counts the bytes of `text`, from 1.
    pub fn open(&self, file: &Path, line: u32, column: u32, text: &[u8]) -> Command {
        let (usual, unit) = match EDITORS
            .iter()
            .find(|(names, ..)| names.contains(&self.name()))
        {
            _ if self
                .arguments
                .iter()
                .any(|argument| argument.contains("{file}")) =>
            {
                (&[][..], Unit::Bytes)
            }
            Some(&(_, arguments, unit)) => (arguments, unit),
            None => (ANY_OTHER, Unit::Bytes),
        };
        let before = &text[..text.len().min(column.saturating_sub(1) as usize)];
        let column = match unit {
            Unit::Bytes => column.max(1) as usize,
            Unit::Characters => before.chars().count() + 1,
            Unit::CharactersFromZero => before.chars().count(),
            Unit::ScreenColumns => glyphs(before, 8).map(|(.., width)| width).sum::<usize>() + 1,
        };
        // The file goes in last, so that braces in its name stay as they are.
        let fill = |argument: &str| {
            let argument = argument
                .replace("{line}", &line.to_string())
                .replace("{column}", &column.to_string());
            argument
                .split("{file}")
                .map(OsString::from)
                .collect::<Vec<_>>()
                .join(file.as_os_str())
        };
        let mut command = Command::new(&self.program);
        command.args(
            self.arguments
                .iter()
                .map(String::as_str)
                .chain(usual.iter().copied())
                .map(fill),
        );
        command
    }

    /// Opens a file of `path:line:column:text` lines: as the quickfix list where the editor has one.
    pub fn open_list(&self, list: &Path) -> Command {
        if !VIMS.contains(&self.name()) {
            return self.open(list, 1, 1, b"");
        }
        let mut command = Command::new(&self.program);
        command
            .args(
                self.arguments
                    .iter()
                    .filter(|argument| !argument.contains('{')),
            )
            .arg("-q")
            .arg(list);
        command
    }

    /// The line that makes a list of hits one that the editor can jump from.
    pub fn list_heading(&self) -> &'static str {
        if self.name().starts_with("emacs") {
            "-*- mode: grep -*-\n"
        } else {
            ""
        }
    }

    /// Runs a command that this editor made. The error is for the user.
    pub fn run(&self, mut command: Command) -> Result<(), String> {
        let terminal = || {
            crate::platform::open_terminal()
                .map_or_else(|_| std::process::Stdio::inherit(), Into::into)
        };
        if !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            command.stdin(terminal());
        }
        if !std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            command.stdout(terminal());
        }
        match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("the editor {} failed: {status}", self.program)),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(format!(
                "the editor {} was not found; set $EDITOR",
                self.program
            )),
            Err(error) => Err(format!("cannot run the editor {}: {error}", self.program)),
        }
    }
}
