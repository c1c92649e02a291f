//! Times xrtui beside its peers on any tree: `cargo bench -- TREE`. `assets/docs/performance.md` has the method.

mod commands;
mod explorer;
#[path = "../support/growth.rs"]
mod growth;
mod languages;
#[path = "../support/lsp.rs"]
pub mod lsp;
mod measure;
mod navigation;
mod past;
mod peers;
mod questions;
mod scale;
mod scrolling;
mod server;
mod shapes;
mod soak;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};

/// Each peer's program, and the Debian package that has it.
const PEERS: [(&str, &str); 7] = [
    ("cindex", "codesearch"),
    ("gtags", "global"),
    ("ctags", "universal-ctags"),
    ("cscope", "cscope"),
    ("rg", "ripgrep"),
    ("fzf", "fzf"),
    ("vim", "vim"),
];

/// In the order that they run. A pseudo-terminal's child is forked, which takes longer once this process has held
/// millions of names, so the explorer's launches come before the queries. A child's peak memory then counts this
/// process's too, so the questions come before both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Part {
    Index,
    Languages,
    Questions,
    Explorer,
    Scrolling,
    Queries,
    Navigation,
    Server,
    Edits,
    Past,
    Scale,
    Soak,
}

#[derive(Parser)]
pub struct Options {
    /// The tree to measure on. Nothing is written into it
    tree: PathBuf,
    /// What to measure
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "index,explorer,queries,navigation,edits"
    )]
    parts: Vec<Part>,
    /// How many times each peer indexes the tree
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// For `index`, the peers
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "gtags,cindex,ctags,cscope"
    )]
    indexers: Vec<peers::Indexer>,
    /// A name that is in a great many files
    #[arg(long, default_value = "size")]
    common: String,
    /// For `questions`, a command to time, such as `callers kfree`. The default is a list for Linux
    #[arg(long = "question")]
    questions: Vec<String>,
    /// For `navigation` and `server`, the files whose calls are followed
    #[arg(long, value_delimiter = ',', default_value = "c,cc,cpp")]
    extensions: Vec<String>,
    /// For `past`, a function of C with a long history
    #[arg(long, default_value = "diff_flush")]
    function: String,
    /// For `scrolling`, a long file of the tree
    #[arg(long, default_value = "mm/vmscan.c")]
    file: String,
    /// For `scale`, the sizes to measure, as multiples of the tree
    #[arg(long, value_delimiter = ',', default_value = "0.1,1")]
    sizes: Vec<f64>,
    /// How long `soak` lasts
    #[arg(long, default_value_t = 30)]
    minutes: u64,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A tree, and a scratch folder for all that is made of it.
pub struct Bench {
    tree: PathBuf,
    scratch: tempfile::TempDir,
}

impl Bench {
    fn on(tree: &Path) -> Bench {
        Bench {
            tree: tree.canonicalize().expect("the tree exists"),
            scratch: tempfile::tempdir().unwrap(),
        }
    }

    fn environment(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("XRTUI_CACHE_DIR", "cache"),
            ("XDG_STATE_HOME", "state"),
            ("XRTUI_CONFIG", "none.toml"),
        ]
        .map(|(name, path)| (name, self.scratch.path().join(path)))
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.tree)
            .envs(self.environment())
            .args(arguments);
        command
    }

    fn xrtui(&self, arguments: &[&str]) -> Command {
        self.command(
            env!("CARGO_BIN_EXE_xrtui"),
            &[&["-C", "."], arguments].concat(),
        )
    }

    fn files(&self) -> Vec<PathBuf> {
        let entries = ignore::WalkBuilder::new(&self.tree)
            .hidden(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        let mut files: Vec<PathBuf> = files
            .map(|entry| entry.path().strip_prefix(&self.tree).unwrap().to_owned())
            .collect();
        files.sort();
        files
    }

    /// Brings every file into the page cache, and leaves no earlier run's output to be written during the next.
    fn warm(&self) {
        measure::run(&mut Command::new("sync"));
        self.files()
            .iter()
            .for_each(|file| drop(std::fs::read(self.tree.join(file))));
    }

    /// The distinct names of the tree's symbols.
    fn names(&self) -> Vec<String> {
        let tags = self.xrtui(&["tags"]).output().unwrap().stdout;
        let mut names: Vec<String> = String::from_utf8_lossy(&tags)
            .lines()
            .skip(3)
            .filter_map(|line| Some(line.split_once('\t')?.0.to_owned()))
            .collect();
        names.dedup();
        names
    }
}

fn find_peers() {
    let version = |program: &str| Command::new(program).arg("--version").output().ok();
    let missing: Vec<&str> = PEERS
        .iter()
        .filter(|(program, _)| version(program).is_none())
        .map(|&(_, package)| package)
        .collect();
    if !missing.is_empty() {
        let apt = |arguments: &[&str]| {
            Command::new("apt-get")
                .args(arguments)
                .status()
                .is_ok_and(|status| status.success())
        };
        assert!(
            apt(&["update"]) && apt(&[&["install", "-y"], &missing[..]].concat()),
            "install these first: {}",
            missing.join(" ")
        );
    }
    for (program, output) in PEERS
        .iter()
        .filter_map(|(program, _)| Some((program, version(program)?)))
        // `cindex` has no way to say its version.
        .filter(|(program, _)| **program != "cindex")
    {
        println!(
            "{program}: {}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                .lines()
                .next()
                .unwrap_or_default()
        );
    }
}

fn main() {
    let mut options = Options::parse();
    options.parts.sort();
    find_peers();
    let bench = Bench::on(&options.tree);
    println!(
        "{} on {} cores; each figure is a median, with its least and greatest",
        bench.tree.display(),
        std::thread::available_parallelism().unwrap()
    );
    for part in &options.parts {
        bench.warm();
        measure::run(&mut bench.xrtui(&["index"]));
        match part {
            Part::Index => commands::index(&bench, &options.indexers, options.rounds),
            Part::Languages => languages::index(&bench, options.rounds),
            Part::Explorer => explorer::latencies(&bench, &options.common),
            Part::Scrolling => scrolling::latencies(&bench, &options.file),
            Part::Queries => commands::queries(&bench, &options.common),
            Part::Questions => questions::times(&bench, &options.questions),
            Part::Navigation => navigation::latencies(&bench, &options.extensions),
            Part::Server => server::latencies(&bench, &options.extensions, &options.common),
            Part::Edits => scale::edits(&bench),
            Part::Past => past::times(&bench, &options.function),
            Part::Scale => {
                scale::growth(&bench, &options.sizes);
                shapes::growth();
            }
            Part::Soak => soak::soak(&bench, &options.common, options.minutes),
        }
    }
}
