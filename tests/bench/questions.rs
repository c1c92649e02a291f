//! The heavy questions, in *passes*: the time that `rg -w` takes to read the tree.

use std::process::Command;
use std::time::Duration;

use crate::Bench;
use crate::explorer::Explorer;
use crate::measure::{Run, cost, milliseconds, run, spread};
use crate::peers::Indexer;

const ROUNDS: usize = 5;
const OF_LINUX: [&str; 8] = [
    "callers kfree",
    "uses sk_buff::len",
    "uses request::state",
    "overrides file_operations.read",
    "reach vfs_write submit_bio",
    "unused fs/ext4",
    "search \"Detected Hardware Unit Hang\"",
    r"search /spin_lock_irq\w*\(&\w+->tx_lock/",
];

pub fn times(bench: &Bench, asked: &[String]) {
    let of_linux = OF_LINUX.map(String::from);
    for question in if asked.is_empty() { &of_linux } else { asked } {
        let (command, target) = question.split_once(' ').expect("a command and its target");
        println!("{question}");
        as_commands(bench, command, target);
        in_explorer(bench, command, target);
    }
}

/// The peers that can answer a question, if only by the name's spelling.
fn peers_for(bench: &Bench, command: &str, target: &str) -> Vec<(&'static str, Command)> {
    let name = target.rsplit([':', '.']).next().unwrap_or(target);
    let cscope = |field: &str| {
        (
            "cscope -L",
            Indexer::Cscope.reader(bench, &["-L", field, name]),
        )
    };
    let global = |table: &str| ("global", Indexer::Gtags.reader(bench, &["-x", table, name]));

    match command {
        "callers" => vec![cscope("-3"), global("-r")],
        // Global files a name that it has no definition of apart.
        "uses" => vec![cscope("-0"), global("-rs")],
        "search" => {
            let phrase = || regex::escape(target.trim_matches('"'));
            let pattern = target
                .strip_prefix('/')
                .and_then(|rest| rest.strip_suffix('/'));
            let pattern = pattern.map_or_else(phrase, String::from);
            vec![("csearch", Indexer::Cindex.reader(bench, &["-n", &pattern]))]
        }
        _ => Vec::new(),
    }
}

/// No peer looks for changed files, so xrtui is timed both with that sweep and without.
fn as_commands(bench: &Bench, command: &str, target: &str) {
    let mut arguments = vec![command];
    arguments.extend(target.splitn(if command == "reach" { 2 } else { 1 }, ' '));

    let mut contestants = vec![
        ("rg -w", bench.command("rg", &["-w", "kfree", "."])),
        ("xrtui", bench.xrtui(&arguments)),
        (
            "xrtui --no-refresh",
            bench.xrtui(&[&["--no-refresh"], &arguments[..]].concat()),
        ),
    ];
    contestants.extend(peers_for(bench, command, target));

    bench.warm();
    let mut runs: Vec<Vec<Run>> = contestants.iter().map(|_| Vec::new()).collect();
    for round in 0..=ROUNDS {
        for ((_, command), runs) in contestants.iter_mut().zip(&mut runs) {
            // The first round brings each index into the page cache.
            runs.extend(Some(run(command)).filter(|_| round > 0));
        }
    }

    for ((name, _), own) in contestants.iter().zip(&runs) {
        let seconds: Vec<f64> = own.iter().map(|run| run.seconds).collect();
        let passes = seconds
            .iter()
            .zip(&runs[0])
            .map(|(own, pass)| 100.0 * own / pass.seconds);
        println!(
            "  {name}: {}; {}% of a pass",
            milliseconds(&seconds),
            spread(&passes.collect::<Vec<_>>())
        );
    }
    println!("  xrtui's {}", cost(&runs[1]));
}

/// From the key to the first hits and to the whole answer, and then to that again.
fn in_explorer(bench: &Bench, command: &str, target: &str) {
    let (key, has_hits): (&str, fn(&str) -> bool) = match command {
        "callers" => ("c", |screen| {
            screen.lines().nth(3).is_some_and(|row| row.contains(" + "))
        }),
        "uses" => ("r", |screen| screen.contains("References")),
        "overrides" => ("o", |screen| title(screen).contains(" lines in ")),
        _ => return,
    };
    let definitions = bench
        .xrtui(&["def", "--format", "vimgrep", target])
        .output()
        .unwrap()
        .stdout;
    let definitions = String::from_utf8_lossy(&definitions);
    let place = definitions.split(':').take(3).collect::<Vec<_>>().join(":");

    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        let mut explorer = Explorer::start(bench, &[]);
        explorer.wait(|screen| screen.contains("fresh") && screen.contains("Most "));

        let mut ask = || {
            explorer.paste(&place);
            explorer.wait(|screen| screen.contains("Place") && screen.contains("enter open"));
            explorer.send("\r");
            explorer.wait(|screen| screen.contains("enter follow") && screen.contains("│▸"));
            explorer.look_on(Duration::from_millis(500));

            explorer.send(key);
            let first = explorer.wait(has_hits);
            let whole =
                explorer.wait(|screen| has_hits(screen) && !title(screen).contains("partial"));
            explorer.clear();
            (first, whole)
        };
        let (first, whole) = ask();
        let (_, again) = ask();
        for (times, time) in times.iter_mut().zip([first, whole, again]) {
            times.push(time);
        }
    }

    let [first, whole, again] = times.map(|times| milliseconds(&times));
    println!("  explorer: first hits {first}; all {whole}; asked again {again}");
}

fn title(screen: &str) -> &str {
    screen.lines().nth(1).unwrap_or_default()
}
