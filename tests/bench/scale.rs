//! What needs a tree of its own: edits, and other sizes.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::Bench;
use crate::explorer::Explorer;
use crate::measure::{megabytes_in, milliseconds, percentile, run};

/// Makes a copy's names its own: each word with a capital and a small letter, or a long one with an underscore, gets a suffix.
fn renamed(text: &[u8], copy: usize) -> Vec<u8> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut out = Vec::with_capacity(text.len() * 11 / 10);
    for word in text.chunk_by(|a, b| is_letter(a) == is_letter(b)) {
        let is_name = word.iter().any(u8::is_ascii_uppercase)
            && word.iter().any(u8::is_ascii_lowercase)
            || word.len() > 16 && word.contains(&b'_');
        out.extend_from_slice(word);
        out.extend((is_name && copy > 0).then_some(b'a' + (copy % 26) as u8));
    }
    out
}

/// A tree of `size` times the files: every nth of them, or so many copies.
pub fn copy(bench: &Bench, size: f64, to: &Path) -> Bench {
    for file in bench
        .files()
        .into_iter()
        .step_by((1.0 / size).round().max(1.0) as usize)
    {
        let text = fs::read(bench.tree.join(&file)).unwrap();
        for copy in 0..size.ceil() as usize {
            let path = to.join(copy.to_string()).join(&file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(
                path,
                if copy == 0 {
                    text.clone()
                } else {
                    renamed(&text, copy)
                },
            )
            .unwrap();
        }
    }
    let copy = Bench::on(to);
    copy.warm();
    copy
}

pub fn growth(bench: &Bench, sizes: &[f64]) {
    for &size in sizes {
        let folder = tempfile::tempdir().unwrap();
        let copy = copy(bench, size, folder.path());
        // A system may drop idle files from its page cache sooner than a large tree can be warmed.
        let runs = (0..3).map(|_| run(&mut copy.xrtui(&["index", "--rebuild"])));
        let cold = runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap();
        let (text, index) = (
            megabytes_in(&copy.tree),
            megabytes_in(&copy.scratch.path().join("cache")),
        );
        println!(
            "{size} times the tree, {text:.0} MB: {:.2} s at best of 3, {:.0} MB read from disk, {:.0} MB of memory, {index:.1} MB of index",
            cold.seconds, cold.megabytes_from_disk, cold.peak_megabytes
        );
    }
}

pub fn edits(bench: &Bench) {
    let folder = tempfile::tempdir().unwrap();
    let copy = copy(bench, 1.0, folder.path());
    let index =
        |arguments: &[&str]| run(&mut copy.xrtui(&[&["index"], arguments].concat())).seconds;
    let state = || {
        let queries: Vec<f64> = (0..15)
            .map(|_| {
                run(&mut copy.xrtui(&["search", "--no-refresh", "refs:edit_number_7"])).seconds
            })
            .collect();
        format!(
            "a query takes {}, the cache {:.1} MB",
            milliseconds(&queries),
            megabytes_in(&copy.scratch.path().join("cache"))
        )
    };
    let (cold, files) = (index(&[]), copy.files());
    let sources: Vec<_> = files
        .iter()
        .filter(|file| {
            file.extension().is_some_and(|extension| {
                ["c", "cc", "cpp", "h"]
                    .iter()
                    .any(|known| extension == *known)
            })
        })
        .collect();
    let append = |number: usize| {
        let mut file = fs::OpenOptions::new()
            .append(true)
            .open(
                copy.tree
                    .join(sources[number % 1000 * sources.len() / 1000]),
            )
            .unwrap();
        writeln!(file, "\nint edit_number_{number};").unwrap();
    };
    let sweep = percentile(&[index(&[]), index(&[]), index(&[])], 0.5);
    (0..1000).for_each(append);
    std::thread::sleep(Duration::from_millis(100));
    let beyond = index(&[]) - sweep;
    println!(
        "1,000 files changed: {:.0} ms beyond the sweep, {:.1}% of a cold index",
        1000.0 * beyond,
        100.0 * beyond / cold
    );
    let mut explorer = Explorer::start(&copy, &["-q", "refs:saved_name"]);
    explorer.wait(|screen| screen.contains("fresh") && screen.contains("Nothing found"));
    std::thread::sleep(Duration::from_secs(2));
    let save = |number: usize| {
        append(1000 + number);
        explorer.restart_clock();
        fs::write(
            copy.tree.join("0/saved.c"),
            format!("int saved_name = {number};\n"),
        )
        .unwrap();
        explorer.wait(|screen| screen.contains(&format!("saved_name = {number};")))
    };
    println!(
        "saved file to updated results: {}",
        milliseconds(&(0..1000).map(save).collect::<Vec<_>>())
    );
    drop(explorer);
    index(&[]);
    println!("after those 1,000 edits {}", state());
    index(&["--rebuild"]);
    println!("after a rebuild {}", state());
}
