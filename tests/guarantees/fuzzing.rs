//! Seeded fuzzing of the readers, and of queries, traces and patches. `XRTUI_FUZZ_SEED` tries other
//! inputs than the usual ones.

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

const TRACES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/traces");

#[test]
fn mutated_traces_and_mangled_names_cause_no_panic() {
    let (project, mut random) = (Project::new(&[]), seeded());
    let mut traces = Vec::new();
    for entry in ignore::WalkBuilder::new(TRACES)
        .sort_by_file_name(Ord::cmp)
        .build()
        .flatten()
    {
        let Ok(text) = std::fs::read_to_string(entry.path()) else {
            continue;
        };
        match entry.path().strip_prefix(format!("{TRACES}/project")) {
            Ok(path) => project.write(path, text),
            Err(_) => traces.push(text),
        }
    }

    for trace in &traces {
        let lines = (0..12).flat_map(|_| trace.split_inclusive('\n'));
        let text: Vec<u8> = lines
            .flat_map(|line| {
                if random.bool() {
                    mutated(line, &mut random)
                } else {
                    line.into()
                }
            })
            .collect();
        let output = survives(
            &mut project.command(&["trace", "-"]),
            &String::from_utf8_lossy(&text),
        );
        assert!(output.status.success(), "{output:?}");
    }

    let all = traces.concat();
    let names: Vec<&str> = all
        .split(['(', '+'])
        .filter(|word| word.starts_with("_Z"))
        .collect();
    let mutants = (0..2000).map(|_| mutated(random.choice(&names).unwrap(), &mut random));
    survives(
        &mut project.command(&["def", "-"]),
        &String::from_utf8_lossy(&bstr::join("\n", mutants)),
    );
}

#[test]
fn any_patch_is_read_or_refused_with_a_reason() {
    const PATCH: &str = "\
Subject: Count

diff --git a/a.c b/b.c
rename from a.c
rename to b.c
--- a/a.c
+++ b/b.c
@@ -1,3 +1,3 @@
 int one(void) {
-  return 1;
+  return 2;
 }
diff --git a/c.py b/c.py
new file mode 100644
--- /dev/null
+++ b/c.py
@@ -0,0 +1 @@
+count = 3
\\ No newline at end of file
";

    let (project, mut random) = (
        Project::new(&[("a.c", "int one(void) {\n  return 1;\n}\n")]),
        seeded(),
    );
    assert!(
        survives(&mut project.command(&["changes", "-"]), PATCH)
            .status
            .success()
    );
    for _ in 0..300 {
        let patch = String::from_utf8_lossy(&mutated(PATCH, &mut random)).into_owned();
        let output = survives(
            &mut project.command(&["changes", "-", "--format", "text"]),
            &patch,
        );
        assert!(
            output.status.success() || !complaints(&output).is_empty(),
            "{patch}: {output:?}"
        );
    }
}

#[test]
fn any_edit_of_a_file_and_any_remote_cause_no_panic() {
    if !crate::project::is_installed("git") {
        return;
    }

    let (project, mut random) = (Project::new(SAMPLES), seeded());
    project.git(&["init"]);
    for _ in 0..12 {
        project.git(&["add", "."]);
        project.git(&["commit", "-m", "Mutate"]);
        SAMPLES
            .iter()
            .for_each(|(name, sample)| project.write(name, mutated(sample, &mut random)));
        assert!(
            survives(
                &mut project.command(&["changes", ".", "--format", "text"]),
                ""
            )
            .status
            .success()
        );

        let (name, _) = random.choice(SAMPLES).unwrap();
        let remote = mutated(
            "https://ada:secret@github.example:8443/a/b.git",
            &mut random,
        );
        project.git(&[
            "config",
            "remote.origin.url",
            &String::from_utf8_lossy(&remote),
        ]);
        for command in ["link", "history"] {
            survives(
                &mut project.command(&[command, &format!("{name}:{}", random.usize(1..12))]),
                "",
            );
        }
    }
}
