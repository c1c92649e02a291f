//! Builds the command that opens a place in the user's editor. No shell is involved, and a file is
//! always an argument of its own, with an absolute path, so no name can be taken for an option or a
//! command.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use bstr::ByteSlice;
use tempfile::NamedTempFile;

use crate::display::glyphs;
use crate::engine::FileHits;
use crate::platform;

/// How far apart the editors that count screen columns put their tab stops.
const TAB_WIDTH: usize = 8;

/// What an editor's columns count.
#[derive(Clone, Copy)]
enum Unit {
    Bytes,
    Characters,
    CharactersFromZero,
    ScreenColumns,
}

/// How a family of editors is told of a place.
struct Dialect {
    programs: &'static [&'static str],
    arguments: &'static [&'static str],
    unit: Unit,
}

const VIM: Dialect = Dialect {
    programs: &["vim", "nvim", "gvim", "mvim", "view", "vimx"],
    arguments: &["+call cursor({line},{column})", "{file}"],
    unit: Unit::Bytes,
};

const DIALECTS: &[Dialect] = &[
    VIM,
    Dialect {
        programs: &["emacs", "emacsclient", "emacs-nox", "emacs-gtk"],
        arguments: &["+{line}:{column}", "{file}"],
        unit: Unit::ScreenColumns,
    },
    Dialect {
        programs: &["kak"],
        arguments: &["+{line}:{column}", "{file}"],
        unit: Unit::Bytes,
    },
    Dialect {
        programs: &["nano", "rnano"],
        arguments: &["+{line},{column}", "{file}"],
        unit: Unit::ScreenColumns,
    },
    Dialect {
        programs: &["micro"],
        arguments: &["{file}", "+{line}:{column}"],
        unit: Unit::Characters,
    },
    Dialect {
        programs: &["hx", "helix", "subl", "sublime_text", "zed", "zeditor"],
        arguments: &["{file}:{line}:{column}"],
        unit: Unit::Characters,
    },
    Dialect {
        programs: &["code", "code-insiders", "codium", "code-oss", "cursor"],
        arguments: &["--goto", "{file}:{line}:{column}"],
        unit: Unit::Characters,
    },
    Dialect {
        programs: &[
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
        arguments: &["--line", "{line}", "--column", "{column}", "{file}"],
        unit: Unit::CharactersFromZero,
    },
];

/// What nearly every other editor understands.
const ANY_OTHER: Dialect = Dialect {
    programs: &[],
    arguments: &["+{line}", "{file}"],
    unit: Unit::Bytes,
};

/// The user's command says itself where the file goes.
const AS_WRITTEN: Dialect = Dialect {
    programs: &[],
    arguments: &[],
    unit: Unit::Bytes,
};

pub struct Editor {
    program: String,
    /// Those that the user wrote.
    arguments: Vec<String>,
}

impl Editor {
    /// The editor of the settings, else of `$VISUAL`, else of `$EDITOR`, else vi.
    pub fn choose(setting: Option<&str>) -> Result<Editor, String> {
        let candidates = [
            setting.map(str::to_owned),
            std::env::var("VISUAL").ok(),
            std::env::var("EDITOR").ok(),
        ];
        let written = candidates
            .into_iter()
            .flatten()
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
        let file_name = self.program.rsplit('/').next().unwrap_or_default();
        file_name.split('.').next().unwrap_or_default()
    }

    fn dialect(&self) -> &'static Dialect {
        if self.arguments.iter().any(|word| word.contains("{file}")) {
            return &AS_WRITTEN;
        }
        DIALECTS
            .iter()
            .find(|dialect| dialect.programs.contains(&self.name()))
            .unwrap_or(&ANY_OTHER)
    }

    /// `column` counts the bytes of `text`, from 1.
    pub fn open(&self, file: &Path, line: u32, column: u32, text: &[u8]) -> Command {
        let dialect = self.dialect();
        let column = dialect.unit.convert(column, text);

        let mut command = Command::new(&self.program);
        let written = self.arguments.iter().map(String::as_str);
        for argument in written.chain(dialect.arguments.iter().copied()) {
            command.arg(fill_in(argument, file, line, column));
        }
        command
    }

    /// Writes hits to a temporary file, as `path:line:column:text` lines.
    pub fn write_list(&self, root: &Path, files: &[FileHits]) -> io::Result<NamedTempFile> {
        let list = tempfile::Builder::new()
            .prefix("xrtui-hits-")
            .suffix(".txt")
            .tempfile()?;
        let mut out = BufWriter::new(list);

        // This makes it a list that Emacs can jump from.
        if self.name().starts_with("emacs") {
            out.write_all(b"-*- mode: grep -*-\n")?;
        }

        // A line of the list cannot hold a name with a line end in it.
        for file in files.iter().filter(|file| !file.path.contains(&b'\n')) {
            let path = root.join(platform::path_of(&file.path));
            for hit in &file.hits {
                out.write_all(platform::bytes_of(&path))?;
                write!(out, ":{}:{}:", hit.line, hit.column())?;
                out.write_all(&hit.text)?;
                out.write_all(b"\n")?;
            }
        }
        Ok(out.into_inner()?)
    }

    /// Opens a list of hits: as the quickfix list where the editor has one.
    pub fn open_list(&self, list: &Path) -> Command {
        if !VIM.programs.contains(&self.name()) {
            return self.open(list, 1, 1, b"");
        }

        // A list has no one place to fill in.
        let options = self.arguments.iter().filter(|word| !word.contains('{'));
        let mut command = Command::new(&self.program);
        command.args(options).arg("-q").arg(list);
        command
    }

    /// Runs a command that this editor made. The error is for the user.
    pub fn run(&self, mut command: Command) -> Result<(), String> {
        // The explorer can run in a pipeline, and an editor cannot.
        let terminal = || platform::open_terminal().map_or_else(|_| Stdio::inherit(), Stdio::from);
        if !io::stdin().is_terminal() {
            command.stdin(terminal());
        }
        if !io::stdout().is_terminal() {
            command.stdout(terminal());
        }

        let program = &self.program;
        match command.status() {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(format!("the editor {program} failed: {status}")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(format!("the editor {program} was not found; set $EDITOR"))
            }
            Err(error) => Err(format!("cannot run the editor {program}: {error}")),
        }
    }
}

impl Unit {
    /// A column that counts the bytes of `text` from 1, in this unit.
    fn convert(self, column: u32, text: &[u8]) -> usize {
        let offset = column.saturating_sub(1) as usize;
        let before = &text[..offset.min(text.len())];
        match self {
            Unit::Bytes => offset + 1,
            Unit::Characters => before.chars().count() + 1,
            Unit::CharactersFromZero => before.chars().count(),
            Unit::ScreenColumns => {
                let widths = glyphs(before, TAB_WIDTH).map(|(_, _, width)| width);
                widths.sum::<usize>() + 1
            }
        }
    }
}

fn fill_in(argument: &str, file: &Path, line: u32, column: usize) -> OsString {
    let numbered = argument
        .replace("{line}", &line.to_string())
        .replace("{column}", &column.to_string());

    // The file goes in last, so that braces in its name stay as they are.
    let around: Vec<OsString> = numbered.split("{file}").map(OsString::from).collect();
    around.join(file.as_os_str())
}
