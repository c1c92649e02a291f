//! Holds the manual, and the architecture that it describes, to the code.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::project::Project;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

fn files_in(folder: &str) -> Vec<String> {
    let entries = ignore::Walk::new(Path::new(REPOSITORY).join(folder))
        .flatten()
        .filter(|entry| entry.path().is_file());
    entries
        .map(|entry| {
            entry
                .path()
                .strip_prefix(REPOSITORY)
                .unwrap()
                .display()
                .to_string()
        })
        .collect()
}

fn captures(pattern: &str, text: &str) -> Vec<Vec<String>> {
    let groups = |found: regex::Captures| {
        found
            .iter()
            .skip(1)
            .flatten()
            .map(|group| group.as_str().to_owned())
            .collect()
    };
    regex::Regex::new(pattern)
        .unwrap()
        .captures_iter(text)
        .map(groups)
        .collect()
}

/// Each `$ xrtui …` in a `console` block is run on the tour's project, and must print the lines that follow it.
#[test]
fn the_examples_print_what_the_manual_shows() {
    let project = Project::new(&[]);
    files_in("tests/fixtures/tour").iter().for_each(|path| {
        project.write(
            path.strip_prefix("tests/fixtures/tour/").unwrap(),
            read(path),
        )
    });
    let pages: String = files_in("assets/docs")
        .iter()
        .filter(|path| path.ends_with(".md"))
        .map(|path| read(path))
        .collect();
    let blocks = captures(r"(?s)```console\n(.*?)```", &pages);
    let examples: Vec<&str> = blocks
        .iter()
        .flat_map(|block| block[0].split("$ xrtui ").skip(1))
        .collect();
    assert!(examples.len() > 10);
    for (command, shown) in examples
        .iter()
        .filter_map(|example| example.split_once('\n'))
    {
        let arguments = shell_words::split(command).unwrap();
        assert_eq!(
            project.output(&arguments.iter().map(String::as_str).collect::<Vec<_>>()),
            shown,
            "xrtui {command}"
        );
    }
}

#[test]
fn the_table_of_keys_is_the_keymap() {
    let plain = |mut rows: Vec<Vec<String>>| {
        rows.iter_mut()
            .flatten()
            .for_each(|cell| *cell = cell.replace(['`', '\\'], ""));
        rows
    };
    let in_code = plain(captures(
        r#"(?m)^ +(\w+) \w+ "([a-z-]+)" "(.*)" "(.*)",$"#,
        &read("src/explorer/keymap.rs"),
    ));
    let in_manual = plain(captures(
        r"(?m)^\| `([a-z-]+)` \| (.*) \| (\w*) \| (.*) \|$",
        &read("assets/docs/keys.md"),
    ));

    let as_in_manual = |row: &Vec<String>| {
        let place = if row[0] == "Browsing" {
            "both".to_owned()
        } else {
            row[0].to_lowercase()
        };
        vec![row[1].clone(), row[2].clone(), place, row[3].clone()]
    };
    assert!(in_code.len() > 50);
    assert_eq!(
        in_manual,
        in_code.iter().map(as_in_manual).collect::<Vec<_>>()
    );
}

/// A file with an unknown setting is answered with the list of the known ones.
#[test]
fn the_tables_of_settings_have_every_setting() {
    let project = Project::new(&[("config.toml", "unknown = 1")]);
    let of_user = project
        .command(&["def", "x"])
        .env("XRTUI_CONFIG", project.root().join("config.toml"))
        .output()
        .unwrap()
        .stderr;
    project.write(".xrtui.toml", "unknown = 1");
    let complaints = String::from_utf8([of_user, project.run(&["index"]).stderr].concat())
        .unwrap()
        .replace("`unknown`", "");
    let known: BTreeSet<_> = captures(r"`(\w+)`", &complaints).into_iter().collect();
    let listed: BTreeSet<_> = captures(
        r"(?m)^\| `\[*(\w+)\]*` \|",
        &read("assets/docs/settings.md"),
    )
    .into_iter()
    .collect();
    assert_eq!(listed, known);
}

#[test]
fn every_command_and_page_is_listed() {
    let (help, commands, readme) = (
        Project::new(&[]).output(&["--help"]),
        read("assets/docs/commands.md"),
        read("README.md"),
    );
    for command in captures(r"(?m)^  ([a-z]+)  +[A-Z]", &help) {
        assert!(
            commands.contains(&format!("`{}", command[0])),
            "{command:?}"
        );
    }
    files_in("assets/docs")
        .iter()
        .for_each(|page| assert!(readme.contains(page), "{page}"));
}

/// A module may name only those that come after it.
#[test]
fn modules_depend_on_each_other_in_one_direction() {
    const ORDER: [&str; 20] = [
        "cli",
        "explorer",
        "server",
        "display",
        "user",
        "engine",
        "traces",
        "history",
        "map",
        "relations",
        "resolve",
        "search",
        "evidence",
        "index",
        "source",
        "files",
        "build",
        "checkout",
        "lang",
        "platform",
    ];
    let rank = |module: &str| {
        ORDER
            .iter()
            .position(|known| *known == module)
            .unwrap_or_else(|| panic!("{module} has no place"))
    };
    for path in files_in("src")
        .iter()
        .filter(|path| !["src/main.rs", "src/lib.rs"].contains(&path.as_str()))
    {
        let (own, text) = (rank(path.split(['/', '.']).nth(1).unwrap()), read(path));
        let named = captures(r"crate::(?:\{([\w, ]+)\}|(\w+))", &text).concat();
        for other in named.iter().flat_map(|names| names.split(", ")).map(rank) {
            assert!(other >= own, "{path} depends on {}", ORDER[other]);
            assert!(
                own >= rank("engine") || other <= rank("engine") || other == rank("platform"),
                "{path} goes around the engine"
            );
            assert!(
                own == other || own <= rank("explorer") || other != rank("user"),
                "{path} reads what is the user's"
            );
            assert!(
                own != rank("explorer") || other != rank("server"),
                "{path} uses another front end"
            );
        }
        assert!(
            own <= rank("explorer") || !text.contains("ratatui") && !text.contains("crossterm"),
            "{path} knows a terminal"
        );
        assert!(
            own == rank("platform") || !text.contains("libc::") && !text.contains("std::os::"),
            "{path} depends on the platform"
        );
    }
}
