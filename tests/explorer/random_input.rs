//! Thousands of random keys, clicks and resizes, while the files change.

use std::fs;

use crate::fixtures::{configure, shapes};
use crate::project::Project;
use crate::terminal::*;

/// The command letters, but for those that quit or hand the terminal over.
const LETTERS: &str = "jkjkhldDrRwcC>otTmiIOAUMspSL/fgGaHVPB'ybz][}{ ZxvF=+nN?\"*(-日é";
#[rustfmt::skip]
const KEYS: &[&str] = &[
    ENTER, ENTER, ENTER, TAB, TAB, BACKSPACE, CTRL_N, CTRL_O, CTRL_R, CTRL_U,
    "\x1b[Z", "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~", "\x1b[6~", "\x1b[H", "\x1b[F",
    "\x1b[3~", "\x1b[27u", "\x01", "\x17", "\x19", "\x1d",
];
const PASTES: &[&str] = &[
    "refs:int",
    "area",
    "ping",
    "main.cpp:13:22",
    "/./",
    "cannot open x: error 2",
    "Square",
    "refs:s*",
    "\"e\" OR",
];

fn change_a_file(project: &Project, sources: &[(&str, String)], random: &mut fastrand::Rng) {
    let (path, text) = random.choice(sources).unwrap();
    match random.u8(..5) {
        0 => drop(fs::remove_file(project.root().join(path))),
        1 => project.write(path, &text[..random.usize(..text.len())]),
        2 => project.write(
            path,
            format!("{}{text}", "// 日本\t\n".repeat(random.usize(..60))),
        ),
        _ => project.write(path, text),
    }
}

fn run(seed: u64) {
    let (project, mut random) = (shapes(), fastrand::Rng::with_seed(seed));
    let sources = ["lib/shape.h", "lib/shape.cpp", "app/main.cpp"]
        .map(|path| (path, fs::read_to_string(project.root().join(path)).unwrap()));
    configure(&project, "mouse = true\n");
    let mut terminal = Terminal::explore(&project, &[]);
    let letters: Vec<char> = LETTERS.chars().collect();
    for step in 0..2000 {
        let (columns, rows) = terminal.size();
        match random.u8(..100) {
            0 => _ = terminal.resize(random.u16(2..200), random.u16(2..50)),
            1..4 => change_a_file(&project, &sources, &mut random),
            4..9 => {
                _ = terminal
                    .send(CTRL_U)
                    .paste(random.choice(PASTES).unwrap())
                    .send(ENTER)
            }
            9..19 => {
                terminal.click(
                    random.choice([0, 0, 2, 64, 65]).unwrap(),
                    (random.u16(..columns), random.u16(..rows)),
                );
            }
            19..45 => _ = terminal.send(random.choice(KEYS).unwrap()),
            _ => _ = terminal.send(&random.choice(&letters).unwrap().to_string()),
        }
        if step % 4 == 0 {
            terminal.wait_until("an explorer that still runs", |terminal| {
                terminal.screen().alternate_screen()
            });
        }
    }
    project.write("last.c", "int still_alive;\n");
    terminal
        .resize(180, 40)
        .send("\x1b[27u")
        .send("\x1b[27u")
        .wait_until("an answer", |terminal| {
            let has_answered = terminal.shows("refs:still_alive · ");
            if !terminal.shows("> refs:still_alive ") {
                terminal
                    .send("\x1b[27u")
                    .send("\x05")
                    .send(CTRL_U)
                    .paste("refs:still_alive");
            }
            has_answered
        });
    assert_eq!(
        terminal.signal(libc::SIGTERM).wait_for_exit(),
        128 + libc::SIGTERM as u32
    );
    assert!(terminal.is_restored());
}

#[test]
fn random_input_causes_no_panic_and_no_hang() {
    (1..=3).for_each(run);
}
