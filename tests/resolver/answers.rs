//! Puts many questions to the binary in one run, and sorts its hits by question. It judges nothing.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Seek, Write};
use std::process::Command;

use serde::Deserialize;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub path: String,
    pub number: usize,
}

/// A byte of a file. Lines and columns start at 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub line: Line,
    pub column: usize,
}

/// One line of `--format json`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Hit {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub text: String,
    pub name: Option<String>,
    pub container: Option<String>,
    pub kind: Option<String>,
    pub role: String,
    pub reason: Option<String>,
    #[serde(default)]
    pub from: String,
    #[serde(default)]
    pub certain: bool,
}

/// The hits for each target, in the order printed.
pub struct Answers(BTreeMap<String, Vec<Hit>>);

impl Answers {
    /// Runs a command, such as `xrtui def`, on each target. The error says how the run ended.
    pub fn ask(
        mut command: Command,
        targets: impl IntoIterator<Item = impl fmt::Display>,
    ) -> Result<Answers, String> {
        // A pipe would fill up while nobody reads the answers.
        let mut input = tempfile::tempfile().unwrap();
        for target in targets {
            writeln!(input, "{target}").unwrap();
        }
        input.rewind().unwrap();

        command.args(["--format", "json", "-"]).stdin(input);
        let output = command.output().unwrap();
        if !matches!(output.status.code(), Some(0 | 1)) {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(format!("{}: {}", output.status, complaint.trim()));
        }

        let mut answers = BTreeMap::<String, Vec<Hit>>::new();
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let hit: Hit = serde_json::from_str(line).unwrap();
            answers.entry(hit.from.clone()).or_default().push(hit);
        }
        Ok(Answers(answers))
    }

    pub fn all(&self) -> impl Iterator<Item = &Hit> {
        self.0.values().flatten()
    }

    pub fn to(&self, target: &Place) -> &[Hit] {
        self.0.get(&target.to_string()).map_or(&[], Vec::as_slice)
    }
}

impl Hit {
    pub fn place(&self) -> Place {
        let line = Line {
            path: self.path.clone(),
            number: self.line,
        };
        Place {
            line,
            column: self.column,
        }
    }

    pub fn is_in_checkout(&self) -> bool {
        !self.path.starts_with('/') && !self.path.starts_with("../")
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.path, self.number)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.line, self.column)
    }
}
