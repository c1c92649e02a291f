//! A checkout made for one test, with a home folder and a cache of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_xrtui");

/// Whether a program is on the `PATH`. A test that needs a missing one is skipped, and says so.
pub fn is_installed(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_there = std::env::split_paths(&folders).any(|folder| folder.join(program).is_file());
    if !is_there {
        eprintln!("skipped: {program} is not installed");
    }
    is_there
}

pub struct Project {
    folder: tempfile::TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project {
            folder: tempfile::tempdir().unwrap(),
        };
        fs::create_dir(project.root()).unwrap();
        fs::create_dir(project.home()).unwrap();
        files
            .iter()
            .for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join("project")
    }

    pub fn home(&self) -> PathBuf {
        self.root().with_file_name("home")
    }

    pub fn write(&self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The whole environment that the program runs in.
    fn environment(&self) -> Vec<(&'static str, PathBuf)> {
        let path = std::env::var_os("PATH").unwrap_or_default().into();
        vec![
            ("HOME", self.home()),
            // No answer may depend on the headers of the machine that runs the tests.
            ("XRTUI_SYSROOT", self.home().join("system")),
            ("PATH", path),
            ("TERM", "xterm-256color".into()),
            ("LANG", "C.UTF-8".into()),
        ]
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(BINARY, arguments)
    }

    /// Any program, run in the checkout.
    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.root())
            .env_clear()
            .envs(self.environment())
            .args(arguments);
        command
    }

    /// Runs Git in the checkout, where it must succeed.
    pub fn git(&self, arguments: &[&str]) -> String {
        let author = [
            "-c",
            "user.name=Ada",
            "-c",
            "user.email=ada@example.invalid",
        ];
        let output = self
            .program("git", &author)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// A run that reads a text.
    pub fn run_on(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Output {
        let file = self.home().join("input");
        fs::write(&file, input).unwrap();
        self.command(arguments)
            .stdin(fs::File::open(file).unwrap())
            .output()
            .unwrap()
    }

    /// The standard output of a run that must not fail.
    pub fn output(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{arguments:?}: {output:?}"
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn json(&self, arguments: &[&str]) -> Vec<Value> {
        let output = self.output(&[&["--format", "json"], arguments].concat());
        output
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Each hit as `path:line`.
    pub fn places(&self, arguments: &[&str]) -> Vec<String> {
        self.json(arguments)
            .iter()
            .map(|hit| format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]))
            .collect()
    }
}

/// Runs a command with a text in its pipe.
pub fn piping(input: &str, command: &mut Command) -> Output {
    let piped = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = piped.spawn().unwrap();

    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    child.wait_with_output().unwrap()
}
