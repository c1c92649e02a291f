//! How long each language takes to index, for each megabyte and beside C.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Bench;
use crate::measure::{percentile, run, spread};

/// Each language's files are repeated up to this many bytes, so that starting up does not count.
const BYTES: u64 = 48 << 20;

/// C comes first.
const LANGUAGES: [(&str, &[&str]); 6] = [
    ("C", &["c", "h"]),
    ("Rust", &["rs"]),
    ("Go", &["go"]),
    ("Python", &["py"]),
    ("Java", &["java"]),
    ("TypeScript", &["ts", "tsx"]),
];

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension()
        .is_some_and(|own| extensions.iter().any(|known| own == *known))
}

/// Fills a folder with copies of some files, and returns how many megabytes that made.
fn fill(bench: &Bench, files: &[PathBuf], folder: &Path) -> f64 {
    let mut bytes = 0;
    for copy in 0..BYTES {
        for file in files {
            let path = folder.join(copy.to_string()).join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            bytes += fs::copy(bench.tree.join(file), path).unwrap().max(1);
        }
        if bytes >= BYTES {
            break;
        }
    }
    bytes as f64 / f64::from(1 << 20)
}

pub fn index(bench: &Bench, rounds: usize) {
    let mut trees = Vec::new();
    for (name, extensions) in LANGUAGES {
        let mut files = bench.files();
        files.retain(|file| has_extension(file, extensions));
        assert!(
            name != "C" || !files.is_empty(),
            "the tree has no C to compare with"
        );

        if !files.is_empty() {
            let folder = bench.scratch.path().join(name);
            let megabytes = fill(bench, &files, &folder);
            trees.push((name, Bench::on(&folder), megabytes));
        }
    }

    let seconds_for_each_megabyte = |(_, tree, megabytes): &(&str, Bench, f64)| {
        run(&mut tree.xrtui(&["index", "--clear"]));
        tree.warm();
        run(&mut tree.xrtui(&["index"])).seconds / megabytes
    };
    for tree in &trees[1..] {
        let pair = |_| {
            (
                seconds_for_each_megabyte(tree),
                seconds_for_each_megabyte(&trees[0]),
            )
        };
        let (own, of_c): (Vec<f64>, Vec<f64>) = (0..rounds).map(pair).unzip();
        let ratios: Vec<f64> = own
            .iter()
            .zip(&of_c)
            .map(|(own, of_c)| own / of_c)
            .collect();

        println!(
            "{}: {:.0} MB a second; C {:.0}; times as slow {}",
            tree.0,
            1.0 / percentile(&own, 0.5),
            1.0 / percentile(&of_c, 0.5),
            spread(&ratios)
        );
    }
}
