//! An index that has followed changes answers as a new one does.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::checks::{settle, sorted, survives};
use crate::project::Project;
use crate::terminal::Terminal;

/// All of one length, so that one can replace another without changing a file's size.
const NAMES: [&str; 4] = ["alpha", "bravo", "delta", "gamma"];
const FOLDERS: [&str; 5] = ["", "lib", "lib/deep", "app", "out"];
const IGNORE_RULES: [&str; 5] = ["", "out/\n", "*.h\n", "deep\nf1.*\n", "*.c\n!f2.c\n"];

fn source(random: &mut Rng) -> String {
    let line = |random: &mut Rng| {
        let [a, b] = [(); 2].map(|()| random.choice(NAMES).unwrap());
        match random.u8(..8) {
            0 => format!("int {a}(void) {{ return {b}(); }}\n"),
            1 => format!("int {a}(void);\n"),
            2 => format!("struct {a}_box {{ int {b}; }};\n"),
            3 => format!("// {a} in a comment\n"),
            4 => format!("char *{a}s = \"{b}\";\n"),
            5 => format!("#include \"f{}.h\"\n", random.u8(..4)),
            6 => format!("#define CALL_{a} {b}() /* {a} */\n"),
            _ => "\n".to_owned(),
        }
    };
    (0..random.usize(1..8)).map(|_| line(random)).collect()
}

fn any_path(random: &mut Rng) -> PathBuf {
    Path::new(random.choice(FOLDERS).unwrap()).join(format!(
        "f{}.{}",
        random.u8(..4),
        random.choice(["c", "h"]).unwrap()
    ))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| {
            if path.is_dir() {
                sources(&path)
            } else {
                vec![path]
            }
        })
        .collect();
    files.retain(|path| path.extension().is_some());
    files.sort();
    files
}

fn generated(random: &mut Rng, files: usize) -> Project {
    let project = Project::new(&[]);
    (0..files).for_each(|_| project.write(any_path(random), source(random)));
    project
}

fn change(project: &Project, random: &mut Rng) {
    let root = project.root();
    let Some(file) = random.choice(sources(&root)) else {
        return project.write(any_path(random), source(random));
    };
    let folder = root.join(random.choice(&FOLDERS[1..]).unwrap());
    // A move onto itself, into itself or onto a full folder fails, and is then no change.
    match random.u8(..10) {
        0 => project.write(file, source(random)),
        1 => drop(fs::rename(file, root.join(any_path(random)))),
        2 => fs::remove_file(file).unwrap(),
        3 => drop(fs::rename(
            folder,
            root.join(random.choice(["app", "out", "moved", "lib/deep"]).unwrap()),
        )),
        4 => {
            project.write(file.with_extension("tmp"), source(random));
            fs::rename(file.with_extension("tmp"), file).unwrap();
        }
        5 => project.write(
            random.choice([root, folder]).unwrap().join(".ignore"),
            random.choice(IGNORE_RULES).unwrap(),
        ),
        6 => {
            let (text, time) = (
                fs::read_to_string(&file).unwrap(),
                file.metadata().unwrap().modified().unwrap(),
            );
            let (old, new) = (random.choice(NAMES).unwrap(), random.choice(NAMES).unwrap());
            project.write(&file, text.replace(old, new));
            fs::File::options()
                .write(true)
                .open(file)
                .unwrap()
                .set_modified(time)
                .unwrap();
        }
        7 if random.bool() => drop(fs::remove_dir_all(folder)),
        _ => project.write(any_path(random), source(random)),
    }
}

/// The output of a command with the cache in a folder of this name.
fn answer(project: &Project, cache: &str, arguments: &[&str]) -> String {
    let mut command = project.command(arguments);
    String::from_utf8(
        survives(
            command.env("XRTUI_CACHE_DIR", project.home().join(cache)),
            "",
        )
        .stdout,
    )
    .unwrap()
}

#[test]
fn an_updated_index_answers_as_a_rebuilt_one() {
    let everything = NAMES.map(|name| format!("refs:{name}")).join(" OR ");
    for seed in 0..3 {
        let mut random = Rng::with_seed(seed);
        let project = generated(&mut random, 12);
        for round in 0..20 {
            (0..random.usize(1..4)).for_each(|_| change(&project, &mut random));
            let name = random.choice(NAMES).unwrap();
            for question in [
                &["search", &everything][..],
                &["search", "\"a comment\""],
                &["symbols", "a", "--limit", "1000"],
                &["def", name],
                &["callers", name],
                &["tags"],
            ] {
                let question = [&["--format", "json"], question].concat();
                let rebuilt = answer(&project, &format!("rebuilt-{round}"), &question);
                assert_eq!(
                    answer(&project, "updated", &question),
                    rebuilt,
                    "seed {seed}, round {round}: {question:?}"
                );
            }
        }
    }
}

/// The rows of a zoomed list that head a file, as `path count`.
fn listed_files(terminal: &Terminal) -> Vec<String> {
    let text = terminal.text();
    let rows = text
        .lines()
        .map(|row| row.trim_matches(['│', '▸', ' ']).replace(" …", ""));
    rows.filter(|row| {
        row.split(' ')
            .next()
            .is_some_and(|word| word.ends_with(".c") || word.ends_with(".h"))
    })
    .collect()
}

#[test]
fn a_running_explorer_comes_to_show_what_a_rebuilt_index_finds() {
    let mut random = Rng::with_seed(7);
    let project = generated(&mut random, 12);
    let mut terminal = Terminal::spawn(&project.command(&["-q", "refs:alpha"]), 140, 200);
    terminal.wait_for("· fresh").send("\rz");
    for round in 0..40 {
        (0..random.usize(1..6)).for_each(|_| change(&project, &mut random));
        let mut counts = std::collections::BTreeMap::<String, usize>::new();
        for hit in answer(
            &project,
            &format!("rebuilt-{round}"),
            &["search", "refs:alpha"],
        )
        .lines()
        {
            *counts
                .entry(hit.split(':').next().unwrap().to_owned())
                .or_default() += 1;
        }
        let expected = sorted(
            counts
                .iter()
                .map(|(path, count)| format!("{path} {count}"))
                .collect(),
        );
        terminal.wait_until(&format!("{expected:?} in round {round}"), |shown| {
            sorted(listed_files(shown)) == expected
        });
    }
}

#[test]
fn refs_finds_what_a_plain_scan_finds() {
    let project = generated(&mut Rng::with_seed(11), 100);
    for name in NAMES {
        let mut scanned = Vec::new();
        for file in sources(&project.root()) {
            for (index, line) in fs::read_to_string(&file).unwrap().lines().enumerate() {
                // In these sources, a comment or a string is always the last thing on its line.
                let code = line.split(['/', '"']).next().unwrap();
                if code
                    .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .any(|word| word == name)
                {
                    scanned.push(format!(
                        "{}:{}",
                        file.strip_prefix(project.root()).unwrap().display(),
                        index + 1
                    ));
                }
            }
        }
        assert!(!scanned.is_empty());
        assert_eq!(
            sorted(project.places(&["search", &format!("refs:{name}")])),
            sorted(scanned)
        );
    }
}

#[test]
fn without_a_refresh_a_changed_file_never_shows_its_old_line_numbers() {
    let source = "int target(void) { return 1; }\nint caller(void) { return target(); }\n";
    let project = Project::new(&[
        ("a.c", source),
        ("gone.c", "int other(void) { return target(); }\n"),
    ]);
    settle(&project);
    project.write("a.c", format!("// one\n// two\n{source}"));
    fs::remove_file(project.root().join("gone.c")).unwrap();
    for (question, expected) in [
        (["search", "refs:target"], &["a.c:3", "a.c:4"][..]),
        (["search", "defs:target"], &["a.c:3"]),
        (["symbols", "target"], &["a.c:3"]),
        (["def", "target"], &["a.c:3"]),
        (["callers", "target"], &["a.c:4"]),
        (["outline", "a.c"], &["a.c:3", "a.c:4"]),
    ] {
        assert_eq!(
            project.places(&[&["--no-refresh"], &question[..]].concat()),
            expected,
            "{question:?}"
        );
    }
    let tags = project.output(&["--no-refresh", "tags"]);
    assert!(!tags.contains("target\ta.c\t1;"), "{tags}");
    let mut terminal =
        Terminal::spawn(&project.command(&["--no-refresh", "-q", "target"]), 160, 30);
    terminal
        .wait_for("Symbols 1 of 1")
        .send("\t")
        .assert_selected("a.c:3");
}
