//! The checkouts and the stand-in editor that the tests share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::project::{BINARY, Project};
use crate::terminal::Terminal;

const SHAPE_H: &str = "\
#pragma once
struct Shape {
  virtual int area() const;
  int sideCount;
};
struct Square : Shape {
  int area() const override;
};
struct Tile : Square {};
/// Doubles a length exactly.
int scaleLength(int length);
";

const SHAPE_CPP: &str = "\
#include \"shape.h\"
int Shape::area() const { return 0; }
int Square::area() const {
  return scaleLength(sideCount);
}
int scaleLength(int length) {
  return length * 2;
}
";

const MAIN_CPP: &str = "\
#include \"shape.h\"
#define TWICE(x) ADD(x, x)
#define ADD(a, b) ((a) + (b))
int pong(int n);
int ping(int n) {
  return pong(n) + scaleLength(n);
}
int pong(int n) {
  return ping(n - 1);
}
int main() {
  Square square;
  square.sideCount = TWICE(21);
  printf(\"cannot open %s: error %d\\n\", \"x\", 2);
  return ping(3);
}
";

pub fn shapes() -> Project {
    Project::new(&[
        ("lib/shape.h", SHAPE_H),
        ("lib/shape.cpp", SHAPE_CPP),
        ("app/main.cpp", MAIN_CPP),
    ])
}

/// Three files that use `tally`: one defines it, one uses it often, and one is a test.
pub fn tallies() -> Project {
    let often: String = (1..=14)
        .map(|step| format!("  tally += {};\n", 100 + step))
        .collect();
    Project::new(&[
        (
            "core/tally.c",
            "// the line above\nint tally;\n// the line below\n",
        ),
        ("app/often.c", &format!("void often(void) {{\n{often}}}\n")),
        ("tests/check.c", "int check(void) {\n  return tally;\n}\n"),
    ])
}

pub fn configure(project: &Project, settings: &str) {
    let folder = project.home().join(".config/xrtui");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("config.toml"), settings).unwrap();
}

/// Writes a shell script into the home folder.
pub fn script(project: &Project, name: &str, body: &str) -> PathBuf {
    let path = project.home().join(name);
    fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// Runs a line of shell in the checkout, with the program as `$0`.
pub fn shell(project: &Project, line: &str) -> Command {
    project.program("sh", &["-c", line, BINARY])
}

/// An editor that records its arguments.
pub fn fake_editor(project: &Project, name: &str) -> PathBuf {
    script(
        project,
        name,
        r#"printf '%s\n' "$@" > "$HOME/partial" && mv "$HOME/partial" "$HOME/arguments""#,
    )
}

pub fn explore_with_editor(project: &Project, name: &str, arguments: &[&str]) -> Terminal {
    Terminal::start(
        project
            .command(arguments)
            .env("EDITOR", fake_editor(project, name)),
    )
}

/// Waits for the fake editor to run, and returns its arguments with the checkout's path as `ROOT`.
#[track_caller]
pub fn editor_arguments(project: &Project, terminal: &mut Terminal) -> Vec<String> {
    let record = project.home().join("arguments");
    terminal.wait_until("the editor", |_| record.exists());
    let arguments = fs::read_to_string(&record)
        .unwrap()
        .replace(project.root().to_str().unwrap(), "ROOT");
    fs::remove_file(record).unwrap();
    terminal.wait_until("the explorer's return", |terminal| {
        terminal.screen().bracketed_paste()
    });
    arguments.lines().map(String::from).collect()
}
