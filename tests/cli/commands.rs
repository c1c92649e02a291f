//! Formats, exit codes, and the commands about the index.

use std::process::Stdio;

use serde_json::json;

use crate::project::{Project, piping};

fn counter() -> Project {
    let long = format!(
        "  call({}count{});\n",
        "first, ".repeat(20),
        ", last".repeat(20)
    );
    Project::new(&[
        (
            "a.cpp",
            &format!(
                "struct Tally {{\n  int count;\n  void add(int by) {{\n{long}{}  }}\n}};\n",
                "    count += by;\n".repeat(10)
            ),
        ),
        ("b.bin", "\0"),
    ])
}

#[test]
fn text_caps_and_cuts() {
    let text = counter().output(&["search", "--format", "text", "refs:count"]);
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(
        lines[..4],
        [
            "Searched refs:count (Results 1 – 1 of 1) sorted by relevance",
            "",
            "a.cpp",
            "    2 int count;  member"
        ]
    );
    assert!(
        lines[4].starts_with("    4 …")
            && lines[4].contains("first, count, last")
            && lines[4].ends_with("…  in add()"),
        "{}",
        lines[4]
    );
    assert_eq!(
        lines[12..],
        ["   12 count += by;  in add()", "      [all 12 …]"]
    );
    assert_eq!(
        counter()
            .output(&["search", "--format", "text", "--all", "refs:count"])
            .lines()
            .count(),
        15
    );
}

#[test]
fn json_has_every_field() {
    let wanted = json!({"path": "a.cpp", "line": 5, "column": 5, "text": "    count += by;", "name": "count", "scope": "add", "container": "Tally::add", "kind": null, "role": "write"});
    assert_eq!(counter().json(&["search", "refs:count"])[2], wanted);
}

#[test]
fn exit_codes() {
    let project = counter();
    let code = |arguments: &[&str]| project.run(arguments).status.code().unwrap();
    assert_eq!(
        [
            code(&["search", "refs:count"]),
            code(&["search", "refs:none"]),
            code(&["def", "none"])
        ],
        [0, 1, 1]
    );
    assert_eq!(
        [
            code(&["-C", "nowhere", "status"]),
            code(&["outline", "none.c"]),
            code(&["def", "a.cpp:99:1"]),
            code(&[])
        ],
        [2; 4]
    );
}

#[test]
fn a_bad_target_does_not_end_a_batch() {
    let project = counter();
    let targets = "a.cpp:99:1\na.cpp:2:1\r\nnone.c:1:1\na.cpp:5:7\n";
    let output = piping(targets, &mut project.command(&["def", "-"]));
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(0), &b"a.cpp:2:7:  int count;\n"[..])
    );
    let complaints = String::from_utf8(output.stderr).unwrap();
    assert!(
        [
            "has no line 99",
            "no identifier at a.cpp:2:1",
            "no file none.c"
        ]
        .iter()
        .all(|cause| complaints.contains(cause)),
        "{complaints}"
    );
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = Project::new(&[("a.txt", &"word\n".repeat(100_000))]);
    let mut child = project
        .command(&["search", "word"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn status_refresh_and_clear() {
    let project = counter();
    let status = project.json(&["status"]).remove(0);
    assert_eq!(
        (&status["files"], &status["symbols"], &status["skipped"]),
        (
            &json!(1),
            &json!(3),
            &json!([{"path": "b.bin", "reason": "binary file"}])
        )
    );
    project.write("new.c", "int fresh;\n");
    assert_eq!(
        project.places(&["search", "--no-refresh", "refs:fresh"]),
        [""; 0]
    );
    assert_eq!(project.places(&["search", "refs:fresh"]), ["new.c:1"]);
    project.output(&["index", "--clear"]);
    assert!(
        status["cache_bytes"].as_u64() > Some(0)
            && !std::path::Path::new(status["cache"].as_str().unwrap()).exists()
    );
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 3);
}

#[test]
fn tags_are_sorted_with_definitions_first() {
    let project = Project::new(&[
        ("a.h", "int run(void);\nstruct Zed { int a; };\n"),
        ("b.c", "static int run(void) {}\n"),
    ]);
    let tags = project.output(&["tags"]);
    assert_eq!(
        tags.lines().skip(3).collect::<Vec<_>>(),
        [
            "Zed\ta.h\t2;\"\tkind:struct",
            "a\ta.h\t2;\"\tkind:member\tscope:struct:Zed",
            "run\tb.c\t1;\"\tkind:function\tfile:",
            "run\ta.h\t1;\"\tkind:prototype"
        ]
    );
}

#[test]
fn a_tag_has_its_scopes_kind_and_only_a_source_files_static_is_file_local() {
    let project = Project::new(&[
        (
            "a.hpp",
            "static int shared;\nnamespace n { union U { int f(); }; }\n",
        ),
        ("a.cpp", "int n::U::f() {}\n"),
    ]);
    let tags = project.output(&["tags"]);
    for line in [
        "shared\ta.hpp\t1;\"\tkind:variable\n",
        "U\ta.hpp\t2;\"\tkind:union\tscope:namespace:n\n",
        "f\ta.cpp\t1;\"\tkind:function\tscope:union:n::U\n",
    ] {
        assert!(tags.contains(line), "{tags}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_indexes_at_the_priority_that_it_was_given() {
    let text: String = (0..20_000)
        .map(|number| format!("int v{number};\n"))
        .collect();
    let project = Project::new(&[("a.c", &text)]);
    let mut child = project.command(&["index"]).spawn().unwrap();

    // In a thread's `stat`, the niceness is the seventeenth field after its name.
    let niceness = |thread: std::io::Result<std::fs::DirEntry>| {
        let stat = std::fs::read_to_string(thread.ok()?.path().join("stat")).ok()?;
        Some(stat.rsplit_once(") ")?.1.split(' ').nth(16)?.to_owned())
    };
    let mut seen = std::collections::BTreeSet::new();
    while child.try_wait().unwrap().is_none() {
        let threads = std::fs::read_dir(format!("/proc/{}/task", child.id()));
        seen.extend(threads.into_iter().flatten().filter_map(niceness));
    }
    assert_eq!(seen.len(), 1, "{seen:?}");
}

#[test]
fn completions_offer_symbols_and_the_man_page_has_every_command() {
    let project = counter();
    project.output(&["index"]);
    assert_eq!(project.output(&["names", "Tally::c"]), "Tally::count\n");
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            project
                .output(&["completions", shell])
                .contains("xrtui names --"),
            "{shell}"
        );
    }
    let page = project.output(&["man"]);
    assert!(page.contains("[\\-C <DIR>]"));
    assert!(
        page.contains(".TH xrtui") && page.contains("xrtui includers") && page.contains("refs:")
    );
}
