//! `--depth`, and drawings for Graphviz and Mermaid.

use std::process::Command;

use crate::harbour::harbour;
use crate::project::{Project, is_installed, piping};

/// Each hit's depth and place.
fn tree(project: &Project, arguments: &[&str]) -> Vec<String> {
    let row = |hit: serde_json::Value| {
        format!(
            "{} {}:{}",
            hit["depth"],
            hit["path"].as_str().unwrap(),
            hit["line"]
        )
    };
    project.json(arguments).into_iter().map(row).collect()
}

/// The text of each box, as Graphviz draws it.
fn drawn_labels(dot: &str) -> Vec<String> {
    let output = piping(dot, Command::new("dot").arg("-Tsvg"));
    assert!(output.status.success(), "{dot}");

    let svg = String::from_utf8(output.stdout).unwrap();
    let entities = [
        ("&quot;", "\""),
        ("&#45;", "-"),
        ("&gt;", ">"),
        ("&lt;", "<"),
        ("&amp;", "&"),
    ];
    let as_seen = |text: &str| {
        entities
            .iter()
            .fold(text.to_owned(), |text, (entity, sign)| {
                text.replace(entity, sign)
            })
    };
    svg.lines()
        .filter_map(|line| Some(as_seen(line.strip_suffix("</text>")?.split_once('>')?.1)))
        .collect()
}

#[test]
fn calls_are_followed_to_a_depth_and_each_function_is_opened_once() {
    let project = harbour();
    assert_eq!(
        tree(&project, &["callers", "weigh", "--depth", "1"]),
        ["1 quay/moor.c:4", "1 lock/gate.c:3"]
    );
    assert_eq!(
        tree(&project, &["callers", "weigh", "--depth", "9"]),
        [
            "1 quay/moor.c:4",
            "2 lock/gate.c:3",
            "1 lock/gate.c:3",
            "2 lock/harbour.c:5"
        ]
    );
    assert_eq!(
        project.output(&[
            "callees",
            "lock/harbour.c:3:5",
            "--depth",
            "2",
            "--format",
            "text"
        ]),
        "\
Calls in lock/harbour.c:3:5: 3 lines
  open_gate  lock/harbour.c:5  return open_gate(&ship);
    moor  lock/gate.c:3  return moor(ship) + weigh(ship);
    weigh  lock/gate.c:3  return moor(ship) + weigh(ship);
"
    );
}

#[test]
fn classes_and_includes_go_a_step_at_a_time() {
    let project = Project::new(&[
        ("a.h", "#include \"b.h\"\nstruct A {};\n"),
        ("b.h", "#include \"a.h\"\nstruct B : A {};\n"),
        ("c.cpp", "#include \"b.h\"\nstruct C : B {};\n"),
    ]);
    assert_eq!(
        tree(&project, &["derived", "A", "--depth", "1"]),
        ["1 b.h:2"]
    );
    assert_eq!(
        tree(&project, &["derived", "A", "--depth", "2"]),
        ["1 b.h:2", "2 c.cpp:2"]
    );
    assert_eq!(
        tree(&project, &["bases", "C", "--depth", "2"]),
        ["1 b.h:2", "2 a.h:2"]
    );
    assert_eq!(
        tree(&project, &["includes", "c.cpp", "--depth", "99"]),
        ["1 c.cpp:1", "2 b.h:1", "3 a.h:1"]
    );
    assert_eq!(
        tree(&project, &["includers", "a.h", "--depth", "2"]),
        ["1 b.h:1", "2 a.h:1", "2 c.cpp:1"]
    );
    assert!(
        project
            .output(&["derived", "A", "--format", "mermaid"])
            .ends_with("n1 --> n0\n  n2 --> n1\n")
    );
}

#[test]
fn namesakes_get_a_box_each_and_a_doubted_call_is_dashed() {
    let project = Project::new(&[
        (
            "a.h",
            "struct Base { virtual void run(); };\nstruct Own : Base { void run() override {} };\n",
        ),
        (
            "a.cpp",
            "#include \"a.h\"\nstatic void go(Own own) { own.run(); }\n",
        ),
        (
            "b.cpp",
            "#include \"a.h\"\nstatic void go(Base *base) { base->run(); }\n",
        ),
    ]);
    assert_eq!(
        project.output(&["callers", "Own::run", "--format", "dot"]),
        r#"digraph {
  rankdir=LR;
  node [shape=box];
  n0 [label="Own::run", style=bold];
  n1 [label="go (a.cpp:2)"];
  n2 [label="go (b.cpp:2)"];
  n1 -> n0;
  n2 -> n0 [style=dashed];
}
"#
    );
}

#[test]
fn names_stay_text_in_a_drawing() {
    let name = "a\"];x->y;\\N&lt;<b>`#1;.c";
    let project = Project::new(&[("plain.h", "int x;\n"), (name, "#include \"plain.h\"\n")]);

    let mermaid = project.output(&["includers", "plain.h", "--format", "mermaid"]);
    assert!(
        mermaid.contains(
            "n1[\"a#34;#93;#59;x#45;#62;y#59;#92;N#38;lt#59;#60;b#62;#96;#35;1#59;#46;c\"]\n"
        ),
        "{mermaid}"
    );

    let dot = project.output(&["includers", "plain.h", "--format", "dot"]);
    assert!(
        dot.contains(r#"n1 [label="a\"];x->y;\\N&amp;lt;<b>`#1;.c"];"#),
        "{dot}"
    );
    if is_installed("dot") {
        assert_eq!(drawn_labels(&dot), ["plain.h", name]);
    }
}

#[test]
fn other_commands_refuse_these_flags() {
    let project = harbour();
    for arguments in [
        &["uses", "moor", "--depth", "2"][..],
        &["search", "moor", "--format", "dot"],
        &["callers", "moor", "--depth", "0"],
    ] {
        let output = project.run(arguments);
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(2), 0),
            "{arguments:?}"
        );
    }
}

#[test]
fn functions_that_share_a_line_are_not_one_node() {
    let project = Project::new(&[(
        "pair.c",
        "void base(void) {}\nvoid left(void) { base(); } void right(void) { left(); }\nvoid top(void) { right(); }\n",
    )]);
    assert_eq!(
        tree(&project, &["callers", "base", "--depth", "3"]),
        ["1 pair.c:2", "2 pair.c:2", "3 pair.c:3"]
    );
}
