//! Builds the command that opens a place in the user's editor. No shell is involved, and a file is
//! always an argument of its own, with an absolute path, so no name can be taken for an option or a
//! command.

mod dialect;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use dialect::{ANY_OTHER, AS_WRITTEN, Dialect, fill_in};
use tempfile::NamedTempFile;

use crate::engine::FileHits;
use crate::platform;

/// Has Vim read the list of hits by the list's own format. The user's `errorformat` may know no
/// such lines, and the default one takes `puts("a") 1: b` for a place in the file `a`.
///
/// The list is read first after the user's settings, which may undo the first command. So the last
/// reads it again.
const QUICKFIX_COMMANDS: [&str; 4] = [
    "--cmd",
    "setlocal errorformat=%f:%l:%c:%m",
    "-c",
    "setlocal errorformat=%f:%l:%c:%m | silent cgetfile | setlocal errorformat= \
     | silent cfirst | redraw",
];

pub struct Editor {
    program: String,
    /// Those that the user wrote.
    arguments: Vec<String>,
    /// Where the user can choose another.
    chosen_by: &'static str,
    /// That of the program, whatever the arguments say.
    family: &'static Dialect,
}

impl Editor {
    /// The editor of the settings, else of `$VISUAL`, else of `$EDITOR`, else vi.
    pub fn choose(setting: Option<&str>) -> Result<Editor, String> {
        let candidates = [
            ("`editor` in config.toml", setting.map(str::to_owned)),
            ("$VISUAL", std::env::var("VISUAL").ok()),
            ("$EDITOR", std::env::var("EDITOR").ok()),
        ];
        let (chosen_by, written) = candidates
            .into_iter()
            .filter_map(|(source, written)| Some((source, written?)))
            .find(|(_, written)| !written.trim().is_empty())
            .unwrap_or_else(|| ("$EDITOR", "vi".to_owned()));

        let mut words = shell_words::split(&written)
            .map_err(|error| format!("cannot read the editor's command `{written}`: {error}"))?
            .into_iter()
            .map(with_home_folder);
        let program = words.next().unwrap_or_default();
        Ok(Editor {
            family: family_of(Path::new(&program)),
            program,
            arguments: words.collect(),
            chosen_by,
        })
    }

    fn dialect(&self) -> &'static Dialect {
        let is_template = self.arguments.iter().any(|word| word.contains("{file}"));
        if is_template {
            &AS_WRITTEN
        } else {
            self.family
        }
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
        if self.family.is_emacs() {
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
        if !self.family.is_vim() {
            return self.open(list, 1, 1, b"");
        }

        // A list has no one place to fill in.
        let options = self.arguments.iter().filter(|word| !word.contains('{'));
        let mut command = Command::new(&self.program);
        command
            .args(options)
            .arg("-q")
            .arg(list)
            .args(QUICKFIX_COMMANDS);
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
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(format!(
                "the editor {program} was not found; set {}",
                self.chosen_by
            )),
            Err(error) => Err(format!("cannot run the editor {program}: {error}")),
        }
    }
}

/// `~/bin/edit`, as a shell would read it.
fn with_home_folder(word: String) -> String {
    match (word.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        _ => word,
    }
}

/// `vi` and `editor` are often links, and what they lead to says more than they do.
fn family_of(program: &Path) -> &'static Dialect {
    let by_name = |path: &Path| Dialect::of(path.file_name()?.to_str()?);
    let real = platform::real_program(program).and_then(|real| by_name(&real));
    real.or_else(|| by_name(program)).unwrap_or(&ANY_OTHER)
}
