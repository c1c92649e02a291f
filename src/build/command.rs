//! Takes from a compiler's command line what changes the meaning of the code. It knows the flags of
//! GCC and Clang, and their spellings for `cl`.

use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use hashbrown::{HashMap, HashSet};

use super::places::Moves;
use crate::checkout::{Checkout, read_text};
use crate::platform::{Links, bytes_of};

/// How many response files one command may read. That ends one that names itself.
const MOST_RESPONSE_FILES: usize = 16;
/// Programs that stand before the compiler.
const LAUNCHERS: [&str; 5] = ["ccache", "sccache", "distcc", "icecc", "env"];
/// Each hands the next word on to the preprocessor as it is.
const PASSERS: [&str; 2] = ["-Xclang", "-Xpreprocessor"];

/// The year in `-std=`, and the values of `__STDC_VERSION__` or `__cplusplus` for it.
const C_STANDARDS: &[(&[&str], i64)] = &[
    (&["99", "9x"], 199_901),
    (&["11", "1x"], 201_112),
    (&["17", "18"], 201_710),
    (&["23", "2x"], 202_311),
];
const CPP_STANDARDS: &[(&[&str], i64)] = &[
    (&["98", "03"], 199_711),
    (&["11", "0x"], 201_103),
    (&["14", "1y"], 201_402),
    (&["17", "1z"], 201_703),
    (&["20", "2a"], 202_002),
    (&["23", "2b"], 202_302),
    (&["26", "2c", "latest"], 202_400),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    C,
    Cpp,
}

/// Each has a `stddef.h` and a few more headers of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compiler {
    #[default]
    Unknown,
    Clang,
    Gcc,
}

/// The flags that say where headers lie.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Folders {
    /// Those for `#include "name"` alone.
    pub quoted: Vec<BString>,
    pub own: Vec<BString>,
    pub system: Vec<BString>,
    /// Those that come after the compiler's own.
    pub last: Vec<BString>,
    pub compiler: Compiler,
    pub sysroot: Option<PathBuf>,
    pub is_freestanding: bool,
}

#[derive(Default)]
pub struct Flags {
    /// Each macro as it would follow its name after `#define`, or `None` after `-U`.
    pub macros: HashMap<String, Option<String>>,
    /// The macros that another command for the same file sets otherwise.
    pub disputed: HashSet<String>,
    /// Another command for the same file looks in other folders, or this one in some that are not known.
    pub has_disputed_folders: bool,
    /// Some of the command could not be read, or another reads other headers first.
    pub is_partial: bool,
    /// Another command compiles the file as the other language.
    pub has_disputed_dialect: bool,
    /// The headers that are read before the file, as an `#include` would name them.
    pub forced: Vec<BString>,
    /// If the command says, and does not leave it to the file's name.
    pub dialect: Option<Dialect>,
    /// The value of `__cplusplus`, or of `__STDC_VERSION__`. A file of the other language ignores it.
    pub standard: Option<(Dialect, i64)>,
    pub(super) folders: Folders,
}

#[derive(Clone, Copy)]
enum Flag {
    Define,
    Undefine,
    Quoted,
    Own,
    System,
    Last,
    Forced,
    Sysroot,
    Language,
    Standard,
    /// What it defines cannot be read.
    Precompiled,
    /// It adds a folder in a way that is not followed.
    UnreadFolder,
    Target,
    /// It only starts like another.
    Other,
}

/// The flags that take a value, joined or as the next word. Longer spellings come first.
const VALUED: &[(&str, Flag)] = &[
    ("-include-pch", Flag::Precompiled),
    ("--include-directory", Flag::Own),
    ("--include", Flag::Forced),
    ("-include", Flag::Forced),
    ("-imacros", Flag::Forced),
    ("-FI", Flag::Forced),
    ("-iwithprefix", Flag::UnreadFolder),
    ("--target", Flag::Target),
    ("-target", Flag::Target),
    ("-iquote", Flag::Quoted),
    ("-isystem", Flag::System),
    ("-imsvc", Flag::System),
    ("-external:I", Flag::System),
    ("-idirafter", Flag::Last),
    ("-isysroot", Flag::Sysroot),
    ("--sysroot", Flag::Sysroot),
    ("-std=", Flag::Standard),
    ("--std=", Flag::Standard),
    ("-std:", Flag::Standard),
    ("-D", Flag::Define),
    ("-U", Flag::Undefine),
    ("-I", Flag::Own),
    ("-x", Flag::Language),
    ("-o", Flag::Other),
];

/// Where one command was run.
pub struct Command<'c> {
    pub checkout: &'c Checkout,
    pub moves: &'c Moves,
    pub directory: &'c Path,
}

impl Flags {
    /// The flags of a file that is compiled twice. The first command leads, and what the other does
    /// otherwise is no longer known.
    pub(super) fn or(mut self, other: Flags) -> Flags {
        let names = self.macros.keys().chain(other.macros.keys());
        let differing = names.filter(|&name| self.macros.get(name) != other.macros.get(name));
        self.disputed.extend(differing.cloned());

        self.has_disputed_folders |= self.folders != other.folders;
        self.has_disputed_dialect |= self.dialect != other.dialect;
        self.is_partial |= other.is_partial || self.forced != other.forced;
        self.standard = self.standard.filter(|_| self.standard == other.standard);
        self
    }

    fn define(&mut self, written: &str) {
        let (head, body) = written.split_once('=').unwrap_or((written, "1"));
        let (name, parameters) = head.split_at(head.find('(').unwrap_or(head.len()));
        self.macros.insert(
            name.to_owned(),
            Some(format!("{} {body}", parameters.replace(' ', ""))),
        );
    }

    fn set_standard(&mut self, written: &str) {
        let (dialect, years) = if written.contains("++") {
            (Dialect::Cpp, CPP_STANDARDS)
        } else {
            (Dialect::C, C_STANDARDS)
        };
        let is_meant =
            |(names, _): &&(&[&str], i64)| names.iter().any(|year| written.ends_with(year));
        self.standard = years
            .iter()
            .find(is_meant)
            .map(|&(_, value)| (dialect, value));
    }

    fn set_compiler(&mut self, name: &str) {
        if name.contains("clang") {
            self.folders.compiler = Compiler::Clang;
        } else if name.contains("gcc") || name.contains("g++") {
            self.folders.compiler = Compiler::Gcc;
        }
        self.is_partial = name.contains("mingw");
        self.dialect = name.contains("++").then_some(Dialect::Cpp);
    }
}

/// `g++` for `ccache /usr/bin/g++ -c a.cc`.
fn compiler_in(words: &[String]) -> &str {
    let programs = words.iter().filter(|word| !word.contains('='));
    let mut names = programs.filter_map(|word| word.rsplit(['/', '\\']).next());
    names
        .find(|name| !LAUNCHERS.contains(name))
        .unwrap_or_default()
}

impl Command<'_> {
    pub fn flags(&self, words: Vec<String>) -> Flags {
        let mut flags = Flags::default();
        let compiler = compiler_in(&words);
        flags.set_compiler(compiler);
        flags.has_disputed_folders = words
            .iter()
            .any(|word| !word.starts_with('-') && word.contains("PATH="));
        let is_cl = matches!(
            compiler.to_ascii_lowercase().trim_end_matches(".exe"),
            "cl" | "clang-cl"
        );
        let takes_slashes = is_cl || words.iter().any(|word| word == "--driver-mode=cl");

        let mut words = self.spelled_out(words, &mut flags).into_iter();
        while let Some(mut word) = words.next() {
            if takes_slashes && word.starts_with('/') {
                word.replace_range(..1, "-");
            }
            flags.folders.is_freestanding |= word == "-nostdinc";
            flags.standard = flags.standard.filter(|_| word != "-ansi");

            let valued = |&(spelling, flag)| Some((flag, word.strip_prefix(spelling)?));
            let Some((flag, joined)) = VALUED.iter().find_map(valued) else {
                continue;
            };
            let value = match joined.trim_start_matches('=') {
                "" => words.next().unwrap_or_default(),
                joined => joined.to_owned(),
            };
            self.apply(flag, &value, &mut flags);
        }
        flags
    }

    /// The words, with each response file and each `-Wp,` replaced by what it holds.
    fn spelled_out(&self, words: Vec<String>, flags: &mut Flags) -> Vec<String> {
        let mut waiting: Vec<String> = words.into_iter().skip(1).rev().collect();
        let mut files_read = 0;

        let mut plain = Vec::new();
        while let Some(word) = waiting.pop() {
            if let Some(name) = word.strip_prefix('@') {
                let held = (files_read < MOST_RESPONSE_FILES)
                    .then(|| self.words_in(name))
                    .flatten();
                files_read += 1;
                flags.is_partial |= held.is_none();
                waiting.extend(held.into_iter().flatten().rev());
            } else if let Some(list) = word.strip_prefix("-Wp,") {
                plain.extend(list.split(',').map(str::to_owned));
            } else if !PASSERS.contains(&word.as_str()) {
                plain.push(word);
            }
        }
        plain
    }

    fn words_in(&self, response_file: &str) -> Option<Vec<String>> {
        let text = read_text(&self.on_disk(response_file), 0, Links::Followed).ok()?;
        shell_words::split(&text.to_str_lossy()).ok()
    }

    fn on_disk(&self, written: &str) -> PathBuf {
        self.moves.applied_to(&self.directory.join(written))
    }

    fn apply(&self, flag: Flag, value: &str, flags: &mut Flags) {
        let path = || self.checkout.path_for(&self.on_disk(value));
        let folders = &mut flags.folders;

        match flag {
            Flag::Define => flags.define(value),
            Flag::Undefine => drop(flags.macros.insert(value.to_owned(), None)),
            Flag::Quoted => folders.quoted.push(path()),
            Flag::Own => folders.own.push(path()),
            Flag::System => folders.system.push(path()),
            Flag::Last => folders.last.push(path()),
            Flag::Sysroot => folders.sysroot = Some(self.on_disk(value)),
            Flag::Forced if self.on_disk(value).is_file() => {
                flags.forced.push(bytes_of(&self.on_disk(value)).to_owned());
            }
            Flag::Forced => flags.forced.push(value.into()),
            Flag::Language if value.contains("++") => flags.dialect = Some(Dialect::Cpp),
            Flag::Language if value == "c" => flags.dialect = Some(Dialect::C),
            Flag::UnreadFolder => flags.has_disputed_folders = true,
            // Other systems' compilers define names that are not reserved, such as `WIN32`.
            Flag::Target => flags.is_partial |= !value.contains("linux"),
            Flag::Precompiled => flags.is_partial = true,
            Flag::Standard => flags.set_standard(value),
            Flag::Language | Flag::Other => {}
        }
    }
}
