//! The commands and their flags. These names are a contract. The doc comments here are the text of
//! `--help`, and nothing here acts on a command.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

use super::manual;
use crate::display::drawing::Notation;
use crate::engine::{Order, Relation};

const EXAMPLES: &str = "\
Examples:
  xrtui                                    explore the checkout around this folder
  xrtui src/parser.c:120                   start at a place
  xrtui search 'refs:LLVMTy -path:test'    lines with a name, outside comments and strings
  xrtui symbols EVT::getRaw                definitions by fuzzy name
  xrtui def lib/IR/Value.cpp:88:14         what the name at a place means
  xrtui uses EVT::LLVMTy --only role:write who writes a member
  xrtui reach sys_read ext4_file_read_iter how one function gets to another
  xrtui map .                              the parts of a checkout, and how they hang together
  xrtui callers parse --depth 2            a tree; --format dot or mermaid draws it
  xrtui --changes main...topic             review a branch
  dmesg | xrtui --trace -                  walk a backtrace
  vim \"$(xrtui --print)\"                   choose a file, and print its path

Exit status: 0 if something was found, 1 if nothing was, 2 on an error.";

/// A code explorer for the terminal: symbols, references and definitions in any checkout, with no
/// build
#[derive(Parser)]
#[command(name = "xrtui", version, after_help = EXAMPLES)]
#[command(disable_help_subcommand = true, max_term_width = 100)]
pub struct Arguments {
    /// A folder to explore, a file[:line[:column]] to show, or a first query
    #[arg(value_hint = ValueHint::AnyPath)]
    pub what: Option<OsString>,
    /// Start with this query
    #[arg(short, long, allow_hyphen_values = true)]
    pub query: Option<String>,
    /// Print the choice and exit, where the editor would open
    #[arg(long)]
    pub print: bool,
    /// Start where the last explorer of this checkout left off
    #[arg(long)]
    pub resume: bool,
    /// Start on a commit, a range or a patch [default: uncommitted work]
    #[arg(long, value_name = "CHANGE", num_args = 0..=1, default_missing_value = ".")]
    #[arg(conflicts_with_all = ["query", "resume"])]
    pub changes: Option<OsString>,
    /// Start on the frames of a backtrace or a list of errors; - is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["query", "resume", "changes"])]
    pub trace: Option<OsString>,
    /// Take clicks and the wheel
    #[arg(long)]
    pub mouse: bool,
    #[command(flatten)]
    pub shared: Shared,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Shared {
    /// Work in DIR, and take it as the root
    #[arg(short = 'C', global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,
    /// How to print hits [default: text on a terminal, vimgrep in a pipe]
    #[arg(long, global = true)]
    pub format: Option<AskedFormat>,
    /// Follow callers, callees, bases, derived, includes or includers for N steps, as a tree
    #[arg(long, global = true, value_name = "N")]
    pub depth: Option<NonZeroUsize>,
    /// Also take these files, even if they are ignored
    #[arg(long, global = true, value_name = "GLOB")]
    pub include: Vec<String>,
    /// Leave these files out
    #[arg(long, global = true, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Pay no heed to ignore files
    #[arg(long, global = true)]
    pub no_ignore: bool,
    /// Follow symbolic links
    #[arg(long, global = true)]
    pub follow: bool,
    /// Take compile_commands.json, .config and generated files from DIR [default: the root, then build]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub build: Option<PathBuf>,
    /// Also read this folder, such as an SDK or a sibling checkout
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub with: Vec<PathBuf>,
    /// Answer as of a Git revision, with no checkout
    #[arg(long, global = true, value_name = "REV")]
    pub rev: Option<String>,
    /// Answer from the cache as it is
    #[arg(long, global = true)]
    pub no_refresh: bool,
    /// Rank the definitions in this folder first
    #[arg(long, global = true, value_name = "PATH", value_hint = ValueHint::DirPath)]
    pub prefer: Option<String>,
    /// Index a home folder or / without asking
    #[arg(long, global = true)]
    pub yes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum AskedFormat {
    Text,
    Vimgrep,
    Json,
    Dot,
    Mermaid,
}

/// How hits are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Vimgrep,
    Json,
}

impl AskedFormat {
    pub fn of_hits(self) -> Format {
        match self {
            AskedFormat::Vimgrep => Format::Vimgrep,
            AskedFormat::Json => Format::Json,
            AskedFormat::Text | AskedFormat::Dot | AskedFormat::Mermaid => Format::Text,
        }
    }

    /// For a drawing, which has no hits.
    pub fn notation(self) -> Option<Notation> {
        match self {
            AskedFormat::Dot => Some(Notation::Dot),
            AskedFormat::Mermaid => Some(Notation::Mermaid),
            _ => None,
        }
    }
}

#[derive(Args)]
pub struct Listing {
    /// Keep only the hits that pass these query terms, such as 'path:lib role:write'
    #[arg(long, value_name = "TERMS", allow_hyphen_values = true)]
    pub only: Option<String>,
    /// In text, show every line of a file, not the first ten
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Targets {
    /// path:line:column, or a name, qualified or not; - reads one a line from standard input
    #[arg(required = true, value_name = "TARGET")]
    pub targets: Vec<OsString>,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Args)]
pub struct Files {
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<OsString>,
    #[command(flatten)]
    pub listing: Listing,
}

#[derive(Subcommand)]
pub enum Command {
    /// Bring the index up to date
    Index {
        /// Start from nothing
        #[arg(long, conflicts_with = "clear")]
        rebuild: bool,
        /// Delete the index
        #[arg(long)]
        clear: bool,
    },
    /// Show the root, the cache, counts, and each skipped file with its reason
    Status,
    /// Print the lines that match a query, grouped by file
    #[command(after_help = manual::query_help())]
    Search {
        #[arg(allow_hyphen_values = true)]
        query: String,
        #[arg(hide = true)]
        more: Vec<String>,
        /// The order of the files
        #[arg(long, default_value = "relevance")]
        sort: Order,
        #[command(flatten)]
        listing: Listing,
    },
    /// Print definitions by fuzzy name, best first
    Symbols {
        /// Letters of a name; in A::b, A is matched against the container
        #[arg(required = true, value_name = "PATTERN")]
        pattern: Vec<String>,
        /// The most symbols to print
        #[arg(long, default_value_t = 100, value_name = "N")]
        limit: usize,
        #[command(flatten)]
        listing: Listing,
    },
    /// Print what each file defines and declares, in order
    Outline(Files),
    /// Find the definition
    Def(Targets),
    /// Find the declarations
    Decls(Targets),
    /// Find the references that resolve to a symbol
    Uses(Targets),
    /// Print the lines that change a variable or a member, then those that may
    Writes(Targets),
    /// Print every line that a rename must change
    Family(Targets),
    /// Find the calls of a function, indirect ones too
    Callers(Targets),
    /// List the calls that a function makes
    Callees(Targets),
    /// List a class's bases, or what a method overrides
    Bases(Targets),
    /// List the classes derived from a class
    Derived(Targets),
    /// List a method's overrides, or the functions put into a function-pointer member
    Overrides(Targets),
    /// List a class's members, inherited ones too
    Members(Targets),
    /// Find the type of a variable or member, or of a function's result
    Type(Targets),
    /// Say why a line is compiled: its #if lines, the Make or CMake lines for its file, and their options
    Conditions(Targets),
    /// Print the text that a macro call becomes
    Expand {
        /// path:line:column of the macro's name
        #[arg(value_name = "TARGET")]
        target: OsString,
        /// Stop after this many levels [default: all]
        #[arg(long, value_name = "N")]
        levels: Option<usize>,
    },
    /// List a file's includes or imports, and the file that each means
    Includes(Files),
    /// List the includes or imports that mean this very file
    Includers(Files),
    /// Find a shortest chain of calls from one function to another
    Reach {
        #[arg(value_name = "FROM")]
        from: OsString,
        #[arg(value_name = "TO")]
        to: OsString,
        #[command(flatten)]
        listing: Listing,
    },
    /// List the definitions that nothing refers to
    Unused {
        /// A file or folder [default: the whole checkout]
        #[arg(value_hint = ValueHint::AnyPath)]
        path: Option<OsString>,
        #[command(flatten)]
        listing: Listing,
    },
    /// List the definitions that a change touches
    Changes {
        /// A commit, A..B, A...B, . for uncommitted work, a patch's file, or - for one on standard input
        #[arg(value_name = "CHANGE")]
        change: OsString,
        #[command(flatten)]
        listing: Listing,
    },
    /// List the commits that changed a definition or a file, newest first
    History {
        /// path:line:column, a name, or a file
        #[arg(value_name = "TARGET")]
        target: OsString,
    },
    /// Print the web address of a line
    Link {
        /// path:line, a file, or a name
        #[arg(value_name = "PLACE", value_hint = ValueHint::FilePath)]
        place: OsString,
    },
    /// Find the line of each frame of a backtrace, or of each error of a build
    Trace {
        /// - is standard input
        #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
        file: OsString,
    },
    /// Print a folder's parts: size, languages, most used symbols, and what each depends on
    Map {
        /// A folder; . is this one
        #[arg(value_name = "PATH", value_hint = ValueHint::DirPath)]
        path: OsString,
    },
    /// Serve an editor or an agent by the Language Server Protocol
    Lsp {
        /// Speak on standard input and output
        #[arg(long, required = true)]
        stdio: bool,
        /// Exit when this process has
        #[arg(long = "clientProcessId", value_name = "ID", hide = true)]
        client_process: Option<i32>,
    },
    /// Print a ctags file
    Tags,
    /// Print completions for a shell
    Completions { shell: Shell },
    /// Print the man page
    Man,
    /// Print the names that start with a prefix, for completions
    #[command(hide = true)]
    Names {
        #[arg(default_value = "")]
        prefix: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

/// The commands that came after the first release, when each of these words alone was a query or a
/// folder. It still is.
const LATER_COMMANDS: [&str; 9] = [
    "map",
    "writes",
    "family",
    "conditions",
    "changes",
    "history",
    "link",
    "trace",
    "lsp",
];

impl Arguments {
    /// Those of the process. What is wrong with them is reported, and ends it.
    pub fn read() -> Arguments {
        let error = match Arguments::try_parse() {
            Ok(arguments) => return arguments,
            Err(error) => error,
        };

        let words: Vec<OsString> = std::env::args_os().collect();
        let as_lone_word = |position: usize| {
            let mut others = words.clone();
            let word = others.remove(position);
            Arguments::try_parse_from(others.into_iter().chain(["--".into(), word])).ok()
        };
        let mut commands = (1..words.len())
            .filter(|&position| LATER_COMMANDS.iter().any(|name| words[position] == *name));

        let is_mistake = error.use_stderr();
        commands
            .find_map(as_lone_word)
            .filter(|_| is_mistake)
            .unwrap_or_else(|| error.exit())
    }
}

impl Command {
    /// For a command that can be a tree: its relation, its arguments and its filter.
    pub fn tree(&self) -> Option<(Relation, &[OsString], &Listing)> {
        match self {
            Command::Includes(files) => Some((Relation::Includes, &files.files, &files.listing)),
            Command::Includers(files) => Some((Relation::Includers, &files.files, &files.listing)),
            Command::Callers(_) | Command::Callees(_) | Command::Bases(_) | Command::Derived(_) => {
                let (relation, targets) = self.navigation()?;
                Some((relation, &targets.targets, &targets.listing))
            }
            _ => None,
        }
    }

    /// For a command that follows a relation from targets, the relation and the targets.
    pub fn navigation(&self) -> Option<(Relation, &Targets)> {
        Some(match self {
            Command::Def(targets) => (Relation::Definitions, targets),
            Command::Decls(targets) => (Relation::Declarations, targets),
            Command::Uses(targets) => (Relation::Uses, targets),
            Command::Writes(targets) => (Relation::Writes, targets),
            Command::Family(targets) => (Relation::Family, targets),
            Command::Callers(targets) => (Relation::Callers, targets),
            Command::Callees(targets) => (Relation::Callees, targets),
            Command::Bases(targets) => (Relation::Bases, targets),
            Command::Derived(targets) => (Relation::Derived, targets),
            Command::Overrides(targets) => (Relation::Overrides, targets),
            Command::Members(targets) => (Relation::Members, targets),
            Command::Conditions(targets) => (Relation::Conditions, targets),
            Command::Type(targets) => (Relation::Type, targets),
            _ => return None,
        })
    }
}
