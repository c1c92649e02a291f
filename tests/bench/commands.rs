//! Indexing and queries, as whole processes.

use std::time::Instant;

use crate::Bench;
use crate::measure::{Run, compare, cost, megabytes_in, run};
use crate::peers::Indexer;

/// xrtui finds and reads every text file. Beside `cindex` it makes its text index too. Beside the others
/// it is timed to its first answer about a name.
pub fn index(bench: &Bench, peers: &[Indexer], rounds: usize) {
    for &peer in peers {
        let (what, arguments): (&str, &[&str]) = match peer {
            Indexer::Cindex => ("symbols and text", &["index"]),
            _ => ("symbols", &["search", "defs:main path:nowhere"]),
        };

        let mut runs: Vec<Run> = Vec::new();
        let ours = || {
            run(&mut bench.xrtui(&["index", "--clear"]));
            bench.warm();
            runs.push(run(&mut bench.xrtui(arguments)));
            runs[runs.len() - 1].seconds
        };
        compare(&format!("cold {what}"), peer.name(), rounds, ours, || {
            peer.index(bench)
        });

        println!("  {}", cost(&runs));
        println!(
            "  on disk: {:.1} MB; {} {:.1} MB",
            megabytes_in(&bench.scratch.path().join("cache")),
            peer.name(),
            megabytes_in(&peer.folder(bench))
        );
    }
}

fn walk_and_stat(bench: &Bench) -> f64 {
    let started = Instant::now();
    ignore::WalkBuilder::new(&bench.tree)
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build_parallel()
        .run(|| {
            Box::new(|entry| {
                std::hint::black_box(entry.and_then(|entry| entry.metadata()).is_ok());
                ignore::WalkState::Continue
            })
        });
    started.elapsed().as_secs_f64()
}

pub fn queries(bench: &Bench, common: &str) {
    let names = bench.names();
    let rare = names[names.len() / 2..]
        .iter()
        .find(|name| {
            name.len() > 12
                && name
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        })
        .unwrap();
    bench.warm();
    compare(
        "index with nothing changed",
        "bare walk and stat",
        11,
        || run(&mut bench.xrtui(&["index"])).seconds,
        || walk_and_stat(bench),
    );
    let searches: [(String, &[&str]); 5] = [
        (format!("refs:{rare}"), &["-w", rare]),
        (format!("refs:{common}"), &["-w", common]),
        ("\"Out of memory\"".to_owned(), &["-F", "Out of memory"]),
        (r"/[A-Z]+_MAX\w*_SIZE/".to_owned(), &[r"[A-Z]+_MAX\w*_SIZE"]),
        // This has no fixed text, so the text index cannot help.
        (r"/[A-Z]{30}[0-9]/".to_owned(), &["[A-Z]{30}[0-9]"]),
    ];
    for (query, arguments) in searches {
        let ours = || {
            run(&mut bench.xrtui(&["search", "--no-refresh", "--format", "vimgrep", &query]))
                .seconds
        };
        compare(&query, "rg", 7, ours, || {
            run(&mut bench.command("rg", &[&["-n", "--column"], arguments, &["."]].concat()))
                .seconds
        });
    }
}
