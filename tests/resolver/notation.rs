//! Reads the labels and marks in a case's comments. It runs nothing.
//!
//! ```c
//! int count; // @global
//!
//! int next(int count) {
//!     //       ^ @argument
//!     return count + 1;
//!     //     ^ def argument!
//! }
//! ```
//!
//! `@label` in a comment names that line. Under a caret, it names one column of the line above.
//! A caret with a command is a mark: it asks the command at that column of the nearest line above
//! that has no caret, and lists the labels of the answer. `#` and `--` serve for `//`, and in a macro's
//! continued lines a label can stand in `/* */`.
//!
//! | command | the answer must |
//! | --- | --- |
//! | `def` | start with the labels, in order. Only the one label of a mark may be certain |
//! | any other | be the labels, in any order |
//!
//! So `def` with no label says that nothing is certain. Hits outside the case are not looked at.
//!
//! | suffix | the label |
//! | --- | --- |
//! | none | must be listed |
//! | `!` | must be listed, and be certain |
//! | `~` | must be listed, and not be certain |
//! | `?` | may be listed |

use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::answers::{Hit, Line, Place};
use crate::cases::Case;

static CARET: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^( *(?://|#|--) *)\^(.*)$").unwrap());
static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?://|/\*|#|-- ).*?@(\w+)").unwrap());

/// All that a case's comments say.
#[derive(Default)]
pub struct Notes {
    labels: BTreeMap<String, Labelled>,
    pub marks: Vec<Mark>,
}

/// What a label names.
#[derive(PartialEq)]
enum Labelled {
    Line(Line),
    Column(Place),
}

/// A question, and its expected answer.
pub struct Mark {
    pub command: String,
    pub target: Place,
    /// The identifier under the caret, or nothing if that is on punctuation.
    pub word: String,
    pub expected: Vec<Expected>,
}

pub struct Expected {
    pub label: String,
    pub demand: Demand,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    Listed,
    Certain,
    Doubted,
    Optional,
}

const SUFFIXES: [(char, Demand); 3] = [
    ('!', Demand::Certain),
    ('~', Demand::Doubted),
    ('?', Demand::Optional),
];

impl Notes {
    /// The error says what is wrong with the case itself.
    pub fn read(case: &Case) -> Result<Notes, String> {
        let mut notes = Notes::default();
        for (path, text) in &case.files {
            notes.read_file(path, text)?;
        }

        if notes.marks.is_empty() {
            return Err("the case has no marks".to_owned());
        }
        for mark in &notes.marks {
            let is_unknown = |expected: &&Expected| !notes.labels.contains_key(&expected.label);
            if let Some(Expected { label, .. }) = mark.expected.iter().find(is_unknown) {
                return Err(format!("{}: unknown label `{label}`", mark.target));
            }
        }
        Ok(notes)
    }

    /// The label of a hit's column, or else of its line.
    pub fn label_of(&self, hit: &Hit) -> Option<&str> {
        let place = hit.place();
        self.label_on(&Labelled::Column(place.clone()))
            .or_else(|| self.label_on(&Labelled::Line(place.line)))
    }

    fn label_on(&self, wanted: &Labelled) -> Option<&str> {
        let (label, _) = self.labels.iter().find(|(_, named)| *named == wanted)?;
        Some(label)
    }

    fn read_file(&mut self, path: &str, text: &str) -> Result<(), String> {
        let line_at = |number| Line {
            path: path.to_owned(),
            number,
        };
        let mut code = "";
        let mut code_line = line_at(0);

        for (number, line) in (1..).zip(text.lines()) {
            if let Some(caret) = CARET.captures(line) {
                let place = Place {
                    line: code_line.clone(),
                    column: caret[1].len() + 1,
                };
                self.read_caret(place, code, &caret[2])
                    .map_err(|mistake| format!("{path}:{number}: {mistake}"))?;
                continue;
            }

            code = line;
            code_line = line_at(number);
            if let Some(label) = LABEL.captures(line) {
                self.add_label(&label[1], Labelled::Line(line_at(number)))
                    .map_err(|mistake| format!("{path}:{number}: {mistake}"))?;
            }
        }
        Ok(())
    }

    /// Reads what follows a caret that points at a place in a line of code.
    fn read_caret(&mut self, place: Place, code: &str, rest: &str) -> Result<(), String> {
        // Such a mark would have no answer, and so could pass for ever.
        let pointed_at = code.as_bytes().get(place.column - 1);
        if pointed_at.is_none_or(u8::is_ascii_whitespace) {
            return Err("the caret points at nothing".to_owned());
        }

        let words: Vec<&str> = rest.split_whitespace().collect();
        let Some((command, labels)) = words.split_first() else {
            return Err("the caret has no command".to_owned());
        };
        if let Some(label) = command.strip_prefix('@') {
            return self.add_label(label, Labelled::Column(place));
        }

        self.marks.push(Mark {
            command: (*command).to_owned(),
            word: word_at(code, place.column).to_owned(),
            target: place,
            expected: labels.iter().copied().map(Expected::parse).collect(),
        });
        Ok(())
    }

    fn add_label(&mut self, label: &str, labelled: Labelled) -> Result<(), String> {
        if self.labels.insert(label.to_owned(), labelled).is_some() {
            return Err(format!("repeated label `{label}`"));
        }
        Ok(())
    }
}

impl Expected {
    fn parse(written: &str) -> Expected {
        let (label, demand) = SUFFIXES
            .iter()
            .find_map(|&(suffix, demand)| Some((written.strip_suffix(suffix)?, demand)))
            .unwrap_or((written, Demand::Listed));
        Expected {
            label: label.to_owned(),
            demand,
        }
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match SUFFIXES.iter().find(|(_, demand)| *demand == self.demand) {
            Some((suffix, _)) => write!(out, "{}{suffix}", self.label),
            None => write!(out, "{}", self.label),
        }
    }
}

/// The identifier that covers a column, or nothing.
pub fn word_at(line: &str, column: usize) -> &str {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());
    WORD.find_iter(line)
        .find(|word| word.range().contains(&(column - 1)))
        .map_or("", |word| word.as_str())
}
