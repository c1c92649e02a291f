//! Copies through the tmux that the explorer runs in. The text is never an argument.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};

use bstr::ByteSlice;

pub fn is_around() -> bool {
    std::env::var_os("TMUX").is_some_and(|server| !server.is_empty())
}

/// Sets tmux's own buffer, and the clipboard of the terminal outside it. The error is for the user.
pub fn copy(text: &[u8]) -> Result<(), String> {
    let output = load_buffer(text).map_err(|error| format!("cannot run tmux: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let complaint = output.stderr.lines().next().unwrap_or_default();
    Err(format!("tmux says {}", complaint.as_bstr()))
}

fn load_buffer(text: &[u8]) -> io::Result<Output> {
    let mut tmux = Command::new("tmux")
        .args(["load-buffer", "-w", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()?;

    // If tmux has given up already, its own words say more than a broken pipe does.
    if let Some(mut input) = tmux.stdin.take() {
        let _ = input.write_all(text);
    }
    tmux.wait_with_output()
}
