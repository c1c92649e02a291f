//! Indexing and queries, as whole processes.

use std::fs;
use std::time::Instant;

use crate::Bench;
use crate::measure::{compare, megabytes_in, run};

const C_FAMILY: [&str; 8] = ["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"];

/// The peers get a ready list of the C and C++ files. xrtui finds and reads every text file.
pub fn index(bench: &Bench, rounds: usize) {
    let (list, out) = (
        bench.scratch.path().join("files"),
        bench.scratch.path().join("peer"),
    );
    let files = bench.files().into_iter().filter(|file| {
        file.extension()
            .is_some_and(|extension| C_FAMILY.iter().any(|known| extension == *known))
    });
    fs::write(
        &list,
        files
            .map(|file| format!("{}\n", file.display()))
            .filter(|line| !line.contains(' '))
            .collect::<String>(),
    )
    .unwrap();
    let (list, folder, file) = (
        list.to_str().unwrap(),
        out.to_str().unwrap(),
        format!("{}/index", out.display()),
    );
    let peers: [(&str, &[&str]); 3] = [
        ("gtags", &["-f", list, folder]),
        ("ctags", &["-L", list, "-f", &file]),
        ("cscope", &["-b", "-q", "-k", "-i", list, "-f", &file]),
    ];
    let mut peak = 0.0f64;
    for (peer, arguments) in peers {
        let ours = || {
            run(&mut bench.xrtui(&["index", "--clear"]));
            bench.warm();
            let run = run(&mut bench.xrtui(&["index"]));
            peak = peak.max(run.peak_megabytes);
            run.seconds
        };
        let theirs = || {
            let _ = fs::remove_dir_all(&out);
            fs::create_dir(&out).unwrap();
            bench.warm();
            run(&mut bench.command(peer, arguments)).seconds
        };
        compare("cold index", peer, rounds, ours, theirs);
        println!(
            "index on disk: {:.1} MB; {peer} {:.1} MB",
            megabytes_in(&bench.scratch.path().join("cache")),
            megabytes_in(&out)
        );
    }
    println!("peak memory while indexing: {peak:.0} MB");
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
    let searches: [(String, &[&str]); 4] = [
        (format!("refs:{rare}"), &["-w", rare]),
        (format!("refs:{common}"), &["-w", common]),
        ("\"Out of memory\"".to_owned(), &["-F", "Out of memory"]),
        (r"/[A-Z]+_MAX\w*_SIZE/".to_owned(), &[r"[A-Z]+_MAX\w*_SIZE"]),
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
