//! The text index never hides a match.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use fastrand::Rng;
use regex::bytes::RegexBuilder;

use crate::checks::{cache_files, settle};
use crate::project::Project;
use crate::terminal::Terminal;

const SYLLABLES: [&str; 24] = [
    "ka", "Ri", "so", "TU", "mes", "_lo", "ck", "Zo", "ban", "é", "Ü", "жи", "Да", "7", "qu", "ix",
    "wha", "Pe", "dor", "ny", "Fl", "vek", "og", "st",
];
const BETWEEN: [&str; 8] = [" ", " ", "->", "(", "\t", "[", "{", "@"];

fn line(random: &mut Rng) -> String {
    let word = |random: &mut Rng| -> String {
        let letters = (0..random.usize(1..5)).map(|_| random.choice(SYLLABLES).unwrap());
        letters.collect()
    };
    let words = if random.u8(..200) == 0 {
        3000
    } else {
        random.usize(..8)
    };
    (0..words)
        .map(|_| word(random) + random.choice(BETWEEN).unwrap())
        .collect()
}

/// A checkout with enough text to be indexed, in files of all sizes, and its lines by file.
fn written(random: &mut Rng) -> (Project, Vec<Vec<String>>) {
    let project = Project::new(&[]);
    let mut files = Vec::new();

    for number in 0..40 {
        let count = [0, 1, 20, 100, 700][number % 5];
        let mut lines: Vec<String> = (0..count).map(|_| line(random)).collect();
        if number == 12 {
            lines.push("a \u{212a}elvin's long \u{17f}ong".to_owned());
        }

        let text = lines.join(if number % 3 == 0 { "\r\n" } else { "\n" });
        let in_utf16 = || {
            "\u{feff}"
                .encode_utf16()
                .chain(text.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect()
        };
        let bytes: Vec<u8> = if number % 7 == 0 {
            in_utf16()
        } else {
            text.clone().into()
        };
        project.write(format!("f{number}.txt"), bytes);
        files.push(lines);
    }
    settle(&project);
    assert!(!text_indexes(&project).is_empty());
    (project, files)
}

fn text_indexes(project: &Project) -> Vec<PathBuf> {
    let mut files = cache_files(project);
    files.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "text")
    });
    files
}

/// A pattern that is made from a piece of some line, and so mostly matches.
fn pattern(random: &mut Rng, files: &[Vec<String>]) -> String {
    let lines: Vec<&String> = files
        .iter()
        .flatten()
        .filter(|line| line.len() > 20)
        .collect();
    let letters: Vec<char> = random.choice(lines).unwrap().chars().collect();
    let length = random.usize(3..16).min(letters.len());
    let start = [
        0,
        letters.len() - length,
        random.usize(..=letters.len() - length),
    ][random.usize(..3)];

    let ignores_case = random.bool();
    let part = |letter: &char| {
        let own = match letter {
            '\t' => r"\t".to_owned(),
            _ if ignores_case => regex::escape(&letter.to_uppercase().to_string()),
            _ => regex::escape(&letter.to_string()),
        };
        match random.u8(..40) {
            0 => ".".to_owned(),
            1 => format!("{own}?"),
            2 => format!("{own}+"),
            3 => format!("(?:{own}|nowhere)"),
            4 => format!("[{own}x-z]"),
            5 => format!("(?:nowhere)*{own}"),
            6 => format!("(?:nowhere)?{own}"),
            7 => format!("({own}){{1,2}}"),
            8 => format!(r"(?:\b|\B){own}"),
            9 => format!("(?:else.*|{own})"),
            _ => own,
        }
    };
    let body: String = letters[start..start + length].iter().map(part).collect();
    format!("(?{}i){body}", if ignores_case { "" } else { "-" })
}

fn scanned(files: &[Vec<String>], pattern: &str) -> BTreeSet<String> {
    let regex = RegexBuilder::new(pattern).build().unwrap();
    let mut places = BTreeSet::new();
    for (number, lines) in files.iter().enumerate() {
        let matching = lines
            .iter()
            .zip(1..)
            .filter(|(line, _)| regex.is_match(line.as_bytes()));
        places.extend(matching.map(|(_, line)| format!("f{number}.txt:{line}")));
    }
    places
}

fn searched(project: &Project, pattern: &str) -> BTreeSet<String> {
    let output = project.output(&["search", &format!("/{pattern}/")]);
    let place = |line: &str| line.splitn(3, ':').take(2).collect::<Vec<_>>().join(":");
    output.lines().map(place).collect()
}

#[test]
fn a_search_finds_what_a_full_scan_does() {
    let mut random = Rng::with_seed(20);
    let (project, files) = written(&mut random);

    let mut patterns: Vec<String> = (0..80).map(|_| pattern(&mut random, &files)).collect();
    patterns.extend(
        [
            "(?i)kelvin's long song",
            "\u{212a}elvin",
            r"(?-u)\xC3\xA9kaRi",
        ]
        .map(String::from),
    );
    for pattern in patterns {
        let expected = scanned(&files, &pattern);
        assert!(!expected.is_empty(), "{pattern}");
        assert_eq!(searched(&project, &pattern), expected, "{pattern}");
    }
}

#[test]
fn a_changed_file_bypasses_it() {
    let (project, _) = written(&mut Rng::with_seed(21));
    project.write("f3.txt", "a quite new phrase\n");

    let query = "\"quite new phrase\"";
    assert_eq!(
        project.places(&["--no-refresh", "search", query]),
        ["f3.txt:1"]
    );
    assert_eq!(project.places(&["search", query]), ["f3.txt:1"]);
}

#[test]
fn a_damaged_one_hides_nothing_and_is_made_again() {
    let mut random = Rng::with_seed(22);
    let (project, files) = written(&mut random);
    let path = text_indexes(&project).remove(0);
    let sound = fs::read(&path).unwrap();

    let zeroed = vec![0; sound.len()];
    let shifted = [&sound[1000..], &sound[..1000]].concat();
    for damaged in [&zeroed[..], &shifted, &sound[..sound.len() / 2], &[]] {
        fs::write(&path, damaged).unwrap();
        let pattern = pattern(&mut random, &files);
        assert_eq!(
            searched(&project, &pattern),
            scanned(&files, &pattern),
            "{pattern}"
        );

        fs::write(&path, damaged).unwrap();
        project.output(&["index"]);
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn symbols_do_not_wait_for_it_and_a_search_or_an_explorer_makes_it() {
    let (project, _) = written(&mut Rng::with_seed(23));
    let has_none_after_clearing = || {
        project.output(&["index", "--clear"]);
        project.output(&["search", "refs:ka"]);
        assert!(text_indexes(&project).is_empty());
    };

    has_none_after_clearing();
    project.output(&["search", "\"kaRi so\""]);
    assert!(!text_indexes(&project).is_empty());

    has_none_after_clearing();
    let mut terminal = Terminal::explore(&project, &[]);
    terminal.wait_until("the text index", |_| !text_indexes(&project).is_empty());
}

/// The one way to see that a file is not read.
#[test]
fn without_a_refresh_a_large_checkout_trusts_it_for_its_older_files_unless_nothing_is_found() {
    let project = Project::new(&[("d0/a_old.txt", "as it was\n")]);
    for number in 0..5001 {
        project.write(
            format!("d{}/f{number}.txt", number % 9),
            format!("filler {number} ").repeat(60),
        );
    }
    let old = fs::File::open(project.root().join("d0/a_old.txt")).unwrap();
    old.set_modified(UNIX_EPOCH).unwrap();
    project.write("a_new.txt", "as it was\n");
    let new = fs::File::open(project.root().join("a_new.txt")).unwrap();
    new.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(60))
        .unwrap();
    settle(&project);

    // Files that had to be read again lie in a segment too small to have a text index.
    project.output(&["index", "--rebuild"]);

    project.write("d0/a_old.txt", "a quite new phrase, and only here\n");
    assert_eq!(
        project.places(&["--no-refresh", "search", "\"only here\""]),
        ["d0/a_old.txt:1"]
    );

    project.write("a_new.txt", "a quite new phrase\n");
    let query = "\"quite new phrase\"";
    assert_eq!(
        project.places(&["--no-refresh", "search", query]),
        ["a_new.txt:1"]
    );
    assert_eq!(
        project.places(&["search", query]),
        ["a_new.txt:1", "d0/a_old.txt:1"]
    );
}
