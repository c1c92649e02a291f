//! The other indexers, and the commands that ask their indexes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use clap::ValueEnum;

use crate::Bench;
use crate::measure::run;

const C_FAMILY: [&str; 8] = ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Indexer {
    Gtags,
    Cindex,
    Ctags,
    Cscope,
}

impl Indexer {
    pub fn name(self) -> &'static str {
        match self {
            Indexer::Gtags => "gtags",
            Indexer::Cindex => "cindex",
            Indexer::Ctags => "ctags",
            Indexer::Cscope => "cscope",
        }
    }

    /// Where its index lies.
    pub fn folder(self, bench: &Bench) -> PathBuf {
        bench.scratch.path().join(self.name())
    }

    fn file(self, bench: &Bench) -> String {
        format!("{}/index", self.folder(bench).display())
    }

    /// Indexes the tree afresh, and returns the seconds that took. `cindex` walks the tree. The others
    /// get a ready list of the C and C++ files.
    pub fn index(self, bench: &Bench) -> f64 {
        let folder = self.folder(bench);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();

        let list = list_of_sources(bench);
        let file = self.file(bench);
        let arguments: &[&str] = match self {
            Indexer::Gtags => &["-f", &list, folder.to_str().unwrap()],
            Indexer::Cindex => &["."],
            Indexer::Ctags => &["-L", &list, "-f", &file],
            Indexer::Cscope => &["-b", "-q", "-k", "-i", &list, "-f", &file],
        };
        bench.warm();
        run(bench
            .command(self.name(), arguments)
            .env("CSEARCHINDEX", &file))
        .seconds
    }

    /// The program that reads its index, which is made if it is not there.
    pub fn reader(self, bench: &Bench, arguments: &[&str]) -> Command {
        if !self.folder(bench).exists() {
            self.index(bench);
        }

        let file = self.file(bench);
        let mut command = match self {
            Indexer::Gtags => bench.command("global", &[]),
            Indexer::Cindex => bench.command("csearch", &[]),
            Indexer::Ctags => bench.command("readtags", &["-t", &file]),
            Indexer::Cscope => bench.command("cscope", &["-d", "-q", "-f", &file]),
        };
        command
            .env("GTAGSROOT", &bench.tree)
            .env("GTAGSDBPATH", self.folder(bench))
            .env("CSEARCHINDEX", &file)
            .args(arguments);
        command
    }
}

fn list_of_sources(bench: &Bench) -> String {
    let is_source = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        C_FAMILY.iter().any(|known| extension == *known)
    };
    let lines = bench
        .files()
        .into_iter()
        .filter(is_source)
        .map(|file| format!("{}\n", file.display()));

    let list = bench.scratch.path().join("files");
    fs::write(
        &list,
        lines.filter(|line| !line.contains(' ')).collect::<String>(),
    )
    .unwrap();
    list.display().to_string()
}
