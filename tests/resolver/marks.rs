//! Holds the binary's answers to the marks in the cases.

use std::collections::{BTreeMap, BTreeSet};

use crate::answers::{Answers, Hit};
use crate::cases::{self, Case};
use crate::notation::{Demand, Mark, Notes, word_at};

#[test]
fn every_mark_gets_its_answer() {
    cases::assert_no_faults(&cases::chosen(), faults_of);
}

/// A hit, in the words of the case.
struct Listed {
    /// Its label, or its place if it has none.
    label: String,
    is_certain: bool,
}

fn faults_of(case: &Case) -> Vec<String> {
    let notes = match Notes::read(case) {
        Ok(notes) => notes,
        Err(mistake) => return vec![mistake],
    };
    let mut by_command = BTreeMap::<&str, Vec<&Mark>>::new();
    for mark in &notes.marks {
        by_command.entry(&mark.command).or_default().push(mark);
    }

    let project = case.check_out();
    let mut faults = Vec::new();
    for (command, marks) in by_command {
        let targets: BTreeSet<_> = marks.iter().map(|mark| &mark.target).collect();
        match Answers::ask(project.command(&[command]), targets) {
            Ok(answers) => {
                let judge = |mark: &&Mark| fault_of(mark, answers.to(&mark.target), &notes);
                faults.extend(marks.iter().filter_map(judge));
            }
            Err(ending) => faults.push(format!("{command} ended with {ending}")),
        }
    }
    faults
}

fn fault_of(mark: &Mark, hits: &[Hit], notes: &Notes) -> Option<String> {
    let listed = name_hits(mark, hits, notes);
    let has_right_lines = if mark.command == "def" {
        starts_as_marked(mark, &listed) && !has_false_certainty(mark, &listed)
    } else {
        lists_only_the_marked(mark, &listed)
    };
    if has_right_lines && meets_each_demand(mark, &listed) {
        return None;
    }

    let wanted = mark.expected.iter().map(ToString::to_string);
    let got = listed.iter().map(|hit| {
        let suffix = if hit.is_certain { '!' } else { '~' };
        format!("{}{suffix}", hit.label)
    });
    Some(format!(
        "{} {} at {}: wanted [{}], got [{}]",
        mark.command,
        mark.word,
        mark.target,
        wanted.collect::<Vec<_>>().join(" "),
        got.collect::<Vec<_>>().join(" ")
    ))
}

/// The hits in the case's own files, each label once, in the order of its first hit.
fn name_hits(mark: &Mark, hits: &[Hit], notes: &Notes) -> Vec<Listed> {
    let mut listed: Vec<Listed> = Vec::new();
    for hit in hits.iter().filter(|hit| hit.is_in_checkout()) {
        let label = match notes.label_of(hit) {
            Some(label) if !is_beside_its_name(mark, hit) => label.to_owned(),
            _ => hit.place().to_string(),
        };

        match listed.iter_mut().find(|earlier| earlier.label == label) {
            Some(earlier) => earlier.is_certain |= hit.certain,
            None => listed.push(Listed {
                label,
                is_certain: hit.certain,
            }),
        }
    }
    listed
}

/// Whether `def` gives a line that spells the name, and a column at which it does not.
///
/// A label on `int width, height;` does not let `height` lead to `width`.
fn is_beside_its_name(mark: &Mark, hit: &Hit) -> bool {
    let code = hit.text.split('@').next().unwrap_or_default();
    // An operator's name and a module's have several words, and start with another.
    let has_one_word = hit
        .name
        .as_ref()
        .is_none_or(|name| !name.contains([' ', '"', '.', ':', ',']));
    let is_spelled =
        has_one_word && (1..=code.len()).any(|column| word_at(code, column) == mark.word);
    let is_pointed_at = word_at(&hit.text, hit.column) == mark.word;
    mark.command == "def" && !mark.word.is_empty() && is_spelled && !is_pointed_at
}

fn starts_as_marked(mark: &Mark, listed: &[Listed]) -> bool {
    let mut rest = listed.iter().peekable();
    mark.expected.iter().all(|expected| {
        let is_next = rest.next_if(|hit| hit.label == expected.label).is_some();
        is_next || expected.demand == Demand::Optional
    })
}

/// Whether a definition is certain that is not the mark's only one.
fn has_false_certainty(mark: &Mark, listed: &[Listed]) -> bool {
    let is_only_one =
        |hit: &Listed| matches!(&mark.expected[..], [only] if only.label == hit.label);
    listed.iter().any(|hit| hit.is_certain && !is_only_one(hit))
}

fn lists_only_the_marked(mark: &Mark, listed: &[Listed]) -> bool {
    let is_marked = |hit: &Listed| mark.expected.iter().any(|one| one.label == hit.label);
    listed.iter().all(is_marked)
}

fn meets_each_demand(mark: &Mark, listed: &[Listed]) -> bool {
    mark.expected.iter().all(|expected| {
        let hit = listed.iter().find(|hit| hit.label == expected.label);
        match expected.demand {
            Demand::Listed => hit.is_some(),
            Demand::Certain => hit.is_some_and(|hit| hit.is_certain),
            Demand::Doubted => hit.is_some_and(|hit| !hit.is_certain),
            Demand::Optional => true,
        }
    })
}

/// The runner must be able to fail.
mod runner {
    use super::*;

    const SOURCE: &str = "\
int n; // @one
int n, m; // @two
int sum = n;
";
    const CARET: &str = "//        ^";

    fn case_ending_in(comment: &str) -> Case {
        Case {
            name: String::new(),
            files: BTreeMap::from([("a.c".to_owned(), format!("{SOURCE}{comment}\n"))]),
        }
    }

    /// Judges an answer made up of `line:column`s, each with a `!` if it is certain.
    fn passes(question: &str, answer: &str) -> bool {
        let hit = |written: &str| {
            let (line, column) = written.trim_end_matches('!').split_once(':').unwrap();
            let line: usize = line.parse().unwrap();
            Hit {
                path: "a.c".to_owned(),
                line,
                column: column.parse().unwrap(),
                text: SOURCE.lines().nth(line - 1).unwrap().to_owned(),
                certain: written.ends_with('!'),
                ..Hit::default()
            }
        };

        let hits: Vec<Hit> = answer.split_whitespace().map(hit).collect();
        let notes = Notes::read(&case_ending_in(&format!("{CARET} {question}"))).unwrap();
        fault_of(&notes.marks[0], &hits, &notes).is_none()
    }

    #[test]
    fn passes_right_answers() {
        for (question, answer) in [
            ("def", "1:5"),
            ("def one", "1:5!"),
            ("def one!", "1:5!"),
            ("def one~", "1:5 2:5"),
            ("def two one", "2:5 1:5"),
            ("uses two! one", "1:5 2:5!"),
            ("uses one two?", "1:5"),
        ] {
            assert!(passes(question, answer), "{question}: {answer}");
        }
    }

    #[test]
    fn fails_wrong_answers() {
        for (question, answer) in [
            ("def", "1:5!"),
            ("def one", ""),
            ("def one", "2:5 1:5"),
            ("def one", "1:5 2:5!"),
            ("def one!", "1:5"),
            ("def one~", "1:5!"),
            ("def two", "2:8"),
            ("def one two", "1:5! 2:5"),
            ("uses one", "1:5 3:11"),
            ("uses one two", "1:5"),
        ] {
            assert!(!passes(question, answer), "{question}: {answer}");
        }
    }

    #[test]
    fn fails_a_case_that_is_badly_written() {
        for (comment, mistake) in [
            ("", "no marks"),
            ("// ^ def", "points at nothing"),
            (CARET, "no command"),
            (&format!("{CARET} def three"), "unknown label `three`"),
            (&format!("{CARET} @one"), "repeated label `one`"),
            (&format!("{CARET} define one"), "define ended with"),
        ] {
            let faults = faults_of(&case_ending_in(comment));
            assert!(faults.concat().contains(mistake), "{mistake}: {faults:?}");
        }
    }
}
