//! Seeded fuzzing of the readers and the query parser. `XRTUI_FUZZ_SEED` tries other inputs than the usual ones.

use fastrand::Rng;

use crate::checks::{complaints, survives};
use crate::project::Project;
use crate::samples::SAMPLES;

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "(", ")", "{", "}", "[", "]", "<", ">", "\"", "'", "/*", "*/", "//", "\\", "\\\n", "\n", "\r", "\t", "#", "##", "::",
    ";", ",", ":", "=", ".", "->", "$", "@", "%", "~", "é", "日", "\u{feff}", "operator", "template", "struct ", "R\"",
    "\n#if ", "\n#else\n", "\n#endif\n", "\n#define ", "99999999999999999999", "<<", "...", "typedef ", "using ",
];

fn seeded() -> Rng {
    Rng::with_seed(std::env::var("XRTUI_FUZZ_SEED").map_or(0, |seed| seed.parse().unwrap()))
}

fn mutated(sample: &str, random: &mut Rng) -> Vec<u8> {
    let mut text = sample.as_bytes().to_vec();
    for _ in 0..random.usize(1..8) {
        let start = random.usize(..=text.len());
        let end = text.len().min(start + random.usize(..24));
        match random.u8(..10) {
            0 => text.truncate(start),
            1 => text.insert(start, random.u8(1..)),
            2..5 => drop(text.drain(start..end)),
            5 | 6 => {
                let (piece, at) = (text[start..end].to_vec(), random.usize(..=text.len()));
                text.splice(at..at, piece);
            }
            _ => drop(text.splice(start..start, random.choice(SPLINTERS).unwrap().bytes())),
        }
    }
    text
}

/// Up to `count` of the places where a word starts, and one anywhere, a line each.
fn positions(path: &str, text: &[u8], count: usize, random: &mut Rng) -> String {
    let mut starts = vec![(random.usize(1..30), random.usize(1..200))];
    for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
        let is_start = |&at: &usize| {
            line[at].is_ascii_alphabetic() && (at == 0 || !line[at - 1].is_ascii_alphabetic())
        };
        starts.extend(
            (0..line.len())
                .filter(is_start)
                .map(|at| (index + 1, at + 1)),
        );
    }
    random.shuffle(&mut starts);
    starts
        .iter()
        .take(count)
        .map(|(line, column)| format!("{path}:{line}:{column}\n"))
        .collect()
}

fn fuzz(samples: &[(&str, &str)], rounds: usize, copies: usize) {
    let mut random = seeded();
    for _ in 0..rounds {
        let (project, mut files, mut many, mut few) = (
            Project::new(&[]),
            String::new(),
            String::new(),
            String::new(),
        );
        for (copy, (name, sample)) in
            (0..copies).flat_map(|copy| samples.iter().map(move |sample| (copy, sample)))
        {
            let (path, text) = (format!("{copy}/{name}"), mutated(sample, &mut random));
            files += &format!("{path}\n");
            many += &positions(&path, &text, 20, &mut random);
            few += &positions(&path, &text, 1, &mut random);
            project.write(path, text);
        }
        let ask = |question: &[&str], input: &str| {
            survives(project.command(&["--format", "json"]).args(question), input).stdout
        };
        assert!(!ask(&["search", "refs:*a* OR /./"], "").is_empty());
        assert!(!ask(&["outline", "-"], &files).is_empty());
        ask(&["includes", "-"], &files);
        ask(&["search", "message:\"raw a b text 12\""], "");
        ask(&["def", "-"], &many);
        for relation in [
            "uses",
            "callers",
            "callees",
            "type",
            "members",
            "bases",
            "overrides",
        ] {
            ask(&[relation, "-"], &few);
        }
    }
}

#[test]
fn mutated_c_and_cpp_cause_no_panic() {
    fuzz(&SAMPLES[..3], 8, 8);
}

#[test]
fn mutated_files_in_the_small_languages_cause_no_panic() {
    fuzz(&SAMPLES[3..11], 4, 15);
}

#[test]
fn mutated_files_in_the_other_languages_cause_no_panic() {
    fuzz(&SAMPLES[11..], 1, 10);
}

#[test]
fn a_file_can_end_anywhere() {
    let project = Project::new(&[]);
    for (name, sample) in &SAMPLES[..11] {
        (1..sample.len())
            .for_each(|end| project.write(format!("{end}/{name}"), &sample.as_bytes()[..end]));
    }
    assert!(
        survives(&mut project.command(&["tags"]), "")
            .status
            .success()
    );
}

#[test]
fn any_query_is_answered_or_refused_with_a_reason() {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "refs:", "defs:", "full:", "message:", "path:", "type:", "kind:", "role:", "in:", "Box", "count", "c", "call",
        "function", " ", " ", " OR ", " AND ", "NOT ", "-", "(", ")", "\"", "/", "*", "?", "\\", "::", "[", "{", "^", "$",
        "|", ".", "é", "日", "İ", "%d", "\n",
    ];
    let (project, mut random) = (Project::new(&SAMPLES[..3]), seeded());
    for _ in 0..400 {
        let query: String = (0..random.usize(1..8))
            .map(|_| *random.choice(PIECES).unwrap())
            .collect();
        let command = random
            .choice(["search", "search", "symbols", "def"])
            .unwrap();
        let output = survives(
            &mut project.command(&["--format", "text", command, "--", &query]),
            "",
        );
        // A lone `-` reads targets from standard input, where there are none to complain of.
        let is_explained = query == "-" || !complaints(&output).is_empty();
        assert!(
            output.status.success() || is_explained,
            "{command} {query:?}: {output:?}"
        );
    }
}
