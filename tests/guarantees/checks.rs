//! Ways to run the program that several topics share.

use std::fs;
use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::project::Project;

/// How long a command may take before it counts as a hang.
const PATIENCE: Duration = Duration::from_secs(120);
/// The most memory that a command may hold, in the unit of `ru_maxrss`: 1 GB.
const MEMORY: libc::c_long = if cfg!(target_os = "macos") {
    1 << 30
} else {
    1 << 20
};

/// The address space of a command, so that one which runs away fails before the machine does. Most
/// of what a sound run takes is threads' stacks that it never touches.
const ADDRESS_SPACE: libc::rlim_t = 4 << 30;

fn cap_memory(command: &mut Command) {
    if command.get_envs().all(|(name, _)| name != "XRTUI_THREADS") {
        command.env("XRTUI_THREADS", "4");
    }

    let cap = libc::rlimit {
        rlim_cur: ADDRESS_SPACE,
        rlim_max: ADDRESS_SPACE,
    };
    // SAFETY: the call only reads its argument, and is one that a forked child may make.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_AS, &cap);
            Ok(())
        })
    };
}

/// The most memory that any child has held, of those that have ended.
fn peak_of_children() -> libc::c_long {
    // SAFETY: all zeros are a valid `rusage`, and the pointer is to one that lives through the call.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage.ru_maxrss
    }
}

/// Runs a command that may fail, but may not panic, crash, hang or pass the cap on memory.
#[track_caller]
pub fn survives(command: &mut Command, input: &str) -> Output {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::NamedTempFile::new().unwrap());
    stdin
        .write_all(input.as_bytes())
        .and_then(|()| stdin.rewind())
        .unwrap();
    command
        .stdin(stdin.reopen().unwrap())
        .stdout(stdout.reopen().unwrap())
        .stderr(stderr.reopen().unwrap());
    cap_memory(command);
    let (mut child, deadline) = (command.spawn().unwrap(), Instant::now() + PATIENCE);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    let output = Output {
        status,
        stdout: fs::read(stdout).unwrap(),
        stderr: fs::read(stderr).unwrap(),
    };
    let complaints = complaints(&output);
    let last = complaints
        .find("panicked")
        .map(|start| &complaints[start..])
        .or(complaints.lines().last());
    assert!(
        matches!(status.code(), Some(0..=2)) && !complaints.contains("panicked"),
        "{:.300} ended with {status}: {:.600}",
        format!("{:?}", command.get_args().collect::<Vec<_>>()),
        last.unwrap_or_default()
    );
    assert!(
        peak_of_children() < MEMORY,
        "{command:?}, or one beside it, held {}",
        peak_of_children()
    );
    output
}

pub fn complaints(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

pub fn status(project: &Project) -> Value {
    project.json(&["status"]).remove(0)
}

/// Why `status` lists a file as skipped.
pub fn skip_reason(project: &Project, path: &str) -> Option<String> {
    let status = status(project);
    let skipped = status["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .find(|skipped| skipped["path"] == path)?;
    skipped["reason"].as_str().map(String::from)
}

pub fn cache_folder(project: &Project) -> PathBuf {
    status(project)["cache"].as_str().unwrap().into()
}

pub fn cache_files(project: &Project) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(cache_folder(project))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    files.sort();
    files
}

/// Waits until the files' times are old enough for the index to trust them, which shows in a cache that a refresh no
/// longer changes. Until then every command reads the files again, and never meets what a test did to the cache.
pub fn settle(project: &Project) {
    let manifest = cache_folder(project).join("manifest");
    let written = || {
        project.output(&["index"]);
        fs::read(&manifest).unwrap()
    };
    assert!(
        (0..1000).any(|_| written() == written()),
        "the cache of an unchanged checkout keeps changing"
    );
}

pub fn sorted(mut places: Vec<String>) -> Vec<String> {
    places.sort();
    places
}
