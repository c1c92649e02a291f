//! Key to frame while a file or a folder is scrolled, beside Vim where that can do the same.

use std::fs;
use std::time::Duration;

use crate::Bench;
use crate::explorer::Explorer;
use crate::measure::{milliseconds_with_tail, percentile, run};

/// How often a key that is held down repeats.
const REPEAT: Duration = Duration::from_millis(30);

const HALF_DOWN: &str = "\x04";
const HALF_UP: &str = "\x15";

pub fn latencies(bench: &Bench, file: &str) {
    let text = fs::read(bench.tree.join(file)).expect("--file is in the tree");
    let lines = text.iter().filter(|&&byte| byte == b'\n').count();

    // Down the first lines one by one, then to the end and back by half pages.
    let halves = (lines / 25).saturating_sub(20).min(300);
    let keys = [
        vec!["j"; lines.min(400) - 1],
        vec![HALF_DOWN; halves],
        vec![HALF_UP; halves],
    ]
    .concat();

    run(&mut bench.xrtui(&["index"]));
    let mut explorer = Explorer::start(bench, &[file]);
    explorer.wait(|screen| screen.contains("fresh") && selected_row(screen).is_some());
    let ours = frames(&mut explorer, &keys, selected_line);

    let mut vim = Explorer::spawn(
        bench,
        "vim",
        &[
            "-u",
            "NONE",
            "-i",
            "NONE",
            "-nNR",
            "-c",
            "syntax on | set ruler",
            file,
        ],
    );
    vim.wait(|screen| ruler(screen).is_some());
    let peer = frames(&mut vim, &keys, ruler);

    report(&format!("scrolling {file}"), &ours);
    report("the same in Vim", &peer);
    println!(
        "ratio at the 99th percentile: {:.2}",
        percentile(&peer, 0.99) / percentile(&ours, 0.99)
    );
    extremes();
}

fn extremes() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    fs::create_dir(folder.path().join("many")).unwrap();
    (0..50_000).for_each(|number| write(&format!("many/{number}.c"), format!("int n{number};\n")));
    write(
        "long.c",
        (0..200_000)
            .map(|number| format!("int f{number}(int n)\n{{\n\treturn n + 1;\n}}\n\n"))
            .collect(),
    );
    write(
        "wide.c",
        format!(
            "int wide[] = {{{}}};\nint below;\n",
            (0..1_200_000)
                .map(|number| format!("n{number}, "))
                .collect::<String>()
        ),
    );

    let bench = Bench::on(folder.path());
    run(&mut bench.xrtui(&["index"]));
    let time = |title: &str,
                arguments: &[&str],
                first_keys: &str,
                keys: &[&str],
                position: fn(&str) -> Option<String>| {
        let mut explorer = Explorer::start(&bench, arguments);
        explorer.wait(|screen| screen.contains("fresh") && selected_row(screen).is_some());
        explorer.send(first_keys);
        explorer.look_on(Duration::from_secs(1));
        report(title, &frames(&mut explorer, keys, position));
    };

    let down = [["j"; 150], [HALF_DOWN; 150]].concat();
    time("a folder of 50,000 files", &[], "\tjl", &down, selected_row);
    time(
        "a file of a million lines",
        &["long.c:500000"],
        "",
        &down,
        selected_line,
    );
    time(
        "the same, all folded",
        &["long.c:500000"],
        "Z",
        &down,
        selected_line,
    );
    time(
        "along a line of 10 MB",
        &["wide.c"],
        "",
        &[";"; 300],
        selected_row,
    );
    time(
        "on and off that line, wrapped",
        &["wide.c"],
        "\\",
        &["j", "k"].repeat(150),
        selected_line,
    );
}

/// The seconds from each key until the screen shows another position.
fn frames(
    explorer: &mut Explorer,
    keys: &[&str],
    position: fn(&str) -> Option<String>,
) -> Vec<f64> {
    let frame = |key: &&str| {
        explorer.look_on(REPEAT);
        let before = position(&explorer.contents());
        explorer.send(key);
        explorer.wait(|screen| position(screen).is_some_and(|now| Some(now) != before))
    };
    keys.iter().map(frame).collect()
}

fn report(title: &str, frames: &[f64]) {
    let times = milliseconds_with_tail(frames, 99);
    println!("{title}, key to frame: {times} of {} keys", frames.len());
}

/// The start of the first row that has the marker.
fn selected_row(screen: &str) -> Option<String> {
    Some(screen.split_once('▸')?.1.chars().take(40).collect())
}

fn selected_line(screen: &str) -> Option<String> {
    Some(selected_row(screen)?.split_whitespace().next()?.to_owned())
}

/// The line in Vim's `12,1  Top`.
fn ruler(screen: &str) -> Option<String> {
    let position = screen.split_whitespace().rev().nth(1)?;
    Some(position.split_once(',')?.0.to_owned())
}
