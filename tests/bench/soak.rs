//! A long sitting in the explorer while a copy of the tree changes throughout.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::Bench;
use crate::explorer::Explorer;
use crate::measure::run;

const MARK: &str = "soak_mark";
/// What is pressed after a query: moving, following, references, callers and the outline.
const KEYS: [&str; 10] = ["\r", "j", "j", "\r", "j", "l", "d", "r", "c", "j"];

/// Ten changes a second, and five hundred at once about each minute. Returns how many there were.
fn change_files(copy: &Bench, end: Instant) -> usize {
    let is_source = |file: &PathBuf| {
        file.extension()
            .is_some_and(|end| ["c", "cpp", "h"].iter().any(|known| end == *known))
    };
    let files: Vec<PathBuf> = copy
        .files()
        .into_iter()
        .filter(is_source)
        .map(|file| copy.tree.join(file))
        .collect();
    let (mut random, mut count) = (fastrand::Rng::with_seed(1), 0);
    while Instant::now() < end {
        for _ in 0..if random.usize(..600) == 0 { 500 } else { 1 } {
            count += 1;
            let file = &files[random.usize(..files.len())];
            let line = format!("int {MARK}_{count}(void) {{ return {MARK}; }}\n");
            let text = [line.as_bytes(), &fs::read(file).unwrap_or_default()].concat();
            let beside = file.with_extension(format!("{count}.c"));
            // A change fails where an earlier one has taken its file or its folder away.
            let _ = match random.usize(..200) {
                0 => fs::rename(
                    file.parent().unwrap(),
                    file.parent().unwrap().with_extension("moved"),
                )
                .and_then(|()| {
                    std::thread::sleep(Duration::from_millis(300));
                    fs::rename(
                        file.parent().unwrap().with_extension("moved"),
                        file.parent().unwrap(),
                    )
                }),
                1..10 => fs::remove_file(file),
                10..20 => fs::write(beside, line),
                20..30 => fs::rename(file, beside),
                30..100 => fs::write(&beside, text).and_then(|()| fs::rename(&beside, file)),
                _ => fs::write(file, text),
            };
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    count
}

fn browse(explorer: &mut Explorer, names: &[String], common: &str, random: &mut fastrand::Rng) {
    let name = &names[random.usize(..names.len())];
    explorer.paste(&match random.usize(..8) {
        0 => format!("refs:{common}"),
        1 => format!("refs:{MARK}"),
        2 => format!("\"{name}\""),
        _ => name.chars().take(random.usize(3..16)).collect(),
    });
    for key in KEYS {
        explorer.look_on(Duration::from_millis(300));
        explorer.send(key);
    }
    explorer.clear();
}

/// What the commands answer from an index as it stands.
fn answers(bench: &Bench, common: &str) -> Vec<Vec<u8>> {
    let searches = [
        format!("refs:{MARK}"),
        format!("defs:{MARK}_*"),
        format!("refs:{common}"),
        "path:*".to_owned(),
    ];
    let searches = searches
        .iter()
        .map(|query| vec!["search", "--sort", "path", "--format", "vimgrep", query]);
    let answer = |command: Vec<&str>| {
        bench
            .xrtui(&[&command[..], &["--no-refresh"]].concat())
            .output()
            .unwrap()
            .stdout
    };
    searches.chain([vec!["tags"]]).map(answer).collect()
}

pub fn soak(bench: &Bench, common: &str, minutes: u64) {
    let folder = tempfile::tempdir().unwrap();
    let copy = crate::scale::copy(bench, 1.0, folder.path());
    let mut names = copy.names();
    names.retain(|name| {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    });
    let mut explorer = Explorer::start(&copy, &[]);
    explorer.wait(|screen| screen.contains("fresh"));
    let started = Instant::now();
    let changes = std::thread::scope(|scope| {
        let changer =
            scope.spawn(|| change_files(&copy, started + Duration::from_secs(60 * minutes)));
        let mut random = fastrand::Rng::with_seed(2);
        for minute in 1..=minutes {
            let mut held = vec![explorer.megabytes()];
            while started.elapsed().as_secs() < 60 * minute {
                browse(&mut explorer, &names, common, &mut random);
                held.push(explorer.megabytes());
            }
            println!(
                "minute {minute}: {} MB in use, mapped files aside",
                crate::measure::spread(&held)
            );
        }
        changer.join().unwrap()
    });
    explorer.look_on(Duration::from_secs(10));
    println!(
        "after {changes} changes, at rest: {:.0} MB",
        explorer.megabytes()
    );
    let (live, fresh) = (answers(&copy, common), Bench::on(&copy.tree));
    run(&mut fresh.xrtui(&["index"]));
    let lines = |answer: &Vec<u8>| answer.iter().filter(|&&byte| byte == b'\n').count();
    assert!(
        live.iter().all(|answer| lines(answer) > 0) && live == answers(&fresh, common),
        "the answers differ"
    );
    explorer.paste(&format!("refs:{MARK}"));
    let mut files: Vec<_> = live[0]
        .split(|&byte| byte == b'\n')
        .map(|line| line.split(|&byte| byte == b':').next())
        .collect();
    files.dedup();
    let total = format!(" of {})", files.len() - 1);
    explorer.wait(|screen| screen.contains(&total) && !screen.contains("partial"));
    println!(
        "the explorer's index gives the same {} lines as a fresh one",
        live.iter().map(lines).sum::<usize>()
    );
}
