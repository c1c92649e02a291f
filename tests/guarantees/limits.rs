//! Files and queries far beyond what real work brings.

use crate::checks::*;
use crate::growth::SHAPES;
use crate::project::Project;
use crate::samples::SAMPLES;
use crate::terminal::Terminal;

fn search(project: &Project, query: &str) -> String {
    String::from_utf8(survives(&mut project.command(&["search", query]), "").stdout).unwrap()
}

#[test]
fn a_line_of_fifty_megabytes_is_read_as_words() {
    let project = Project::new(&[]);
    project.write(
        "line.c",
        format!("int first;{}\nint needle;\n", " a + 1234,".repeat(5 << 20)),
    );
    assert_eq!(search(&project, "refs:needle"), "line.c:2:5:int needle;\n");
    assert!(skip_reason(&project, "line.c").is_some());
}

#[test]
fn a_file_too_large_to_read_is_skipped() {
    let project = Project::new(&[]);
    std::fs::File::create(project.root().join("huge.c"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    assert!(
        skip_reason(&project, "huge.c")
            .unwrap()
            .contains("too large")
    );
}

#[test]
fn a_match_far_into_a_huge_line_is_shown() {
    let project = Project::new(&[(
        "line.c",
        &format!("int table[] = {{ {}needle }};\n", "1, ".repeat(300_000)),
    )]);
    assert_eq!(
        project.json(&["search", "refs:needle"])[0]["column"],
        900_017
    );
    let mut terminal = Terminal::explore(&project, &["-q", "refs:needle"]);
    terminal.wait_until("the match in both panes", |terminal| {
        terminal.text().matches("1, needle }").count() == 2
    });
}

/// Puts deep nesting into each language, and asks about the name at the bottom of it.
fn assert_survives_nesting(open: &str, close: &str) {
    const DEPTH: usize = 100_000;
    let nest = format!("{}\nneedle\n{}", open.repeat(DEPTH), close.repeat(DEPTH));
    for (path, before, after) in [
        ("top.cpp", "", ""),
        ("body.cpp", "int f() { return ", "; }"),
        ("a.rs", "fn f() { ", " }"),
        ("a.py", "x = ", ""),
        ("a.js", "x = ", ";"),
        ("a.td", "def X : Y<", ">;"),
        ("a.sh", "", ""),
        ("a.cmake", "set", ""),
    ] {
        let project = Project::new(&[(path, &format!("{before}{nest}{after}\n"))]);
        let line = 2 + DEPTH * open.matches('\n').count();
        let found = survives(
            &mut project.command(&["--format", "json", "search", "refs:needle"]),
            "",
        );

        assert!(found.status.success(), "{path}: {}", complaints(&found));
        survives(
            &mut project.command(&["def", &format!("{path}:{line}:1")]),
            "",
        );
    }
}

#[test]
fn nested_parentheses() {
    assert_survives_nesting("(", ")");
}

#[test]
fn nested_square_brackets() {
    assert_survives_nesting("[", "]");
}

#[test]
fn nested_braces() {
    assert_survives_nesting("{", "}");
}

#[test]
fn nested_angle_brackets() {
    assert_survives_nesting("a<", ">");
}

#[test]
fn deep_scopes_are_reported_and_still_searched() {
    let project = Project::new(&[(
        "a.cpp",
        &format!("{}\nint needle;\n", "namespace a {".repeat(100_000)),
    )]);
    assert_eq!(search(&project, "refs:needle"), "a.cpp:2:5:int needle;\n");
    assert!(skip_reason(&project, "a.cpp").unwrap().contains("nest"));
}

#[test]
fn deep_indentation_is_reported_and_still_searched() {
    for step in [" ", " \\\n"] {
        let blocks: String = (0..520)
            .map(|depth| format!("{}if x:\n", step.repeat(depth)))
            .collect();
        let project = Project::new(&[(
            "a.py",
            &format!("{blocks}{}needle = 'a'\n", step.repeat(520)),
        )]);
        assert!(search(&project, "refs:needle").contains("needle = 'a'"));
        assert!(
            skip_reason(&project, "a.py")
                .unwrap()
                .contains("plain words")
        );
    }
}

#[test]
fn long_chains_in_cpp_are_survived() {
    for (before, link) in [
        ("", "#if A\n"),
        ("#if ", "!("),
        ("", "template <class T> "),
        ("", "struct A { "),
        ("int ", "*"),
        ("int x = ", "a::"),
        ("int f() { return ", "a."),
        ("int f() { return ", "a()->"),
        ("int f() { return ", "a ? b : "),
        ("int f() { ", "if (a) b; else "),
        ("int f() { ", "[] { "),
    ] {
        let project = Project::new(&[(
            "a.cpp",
            &format!("{before}{}needle;\n}}\n", link.repeat(20_000)),
        )]);
        let found = survives(
            &mut project.command(&["--format", "json", "search", "refs:needle"]),
            "",
        );
        let hit: serde_json::Value = serde_json::from_slice(&found.stdout).expect(link);
        survives(
            &mut project.command(&["def", &format!("a.cpp:{}:{}", hit["line"], hit["column"])]),
            "",
        );
    }
}

#[test]
fn cycles_and_explosive_macros_come_to_an_end() {
    let doubling: String = (1..60)
        .map(|level| format!("#define M{level} M{0} M{0}\n", level - 1))
        .collect();
    let cycles =
        "#include \"a.cpp\"\nstruct A : B {}; struct B : A {};\ntypedef T U; typedef U T;\n";
    let project = Project::new(&[(
        "a.cpp",
        &format!("int f(A a, T t) {{ a.x; t.x; M59; }}\n{cycles}{doubling}M59\n"),
    )]);
    for question in [
        ["def", "a.cpp:1:21"],
        ["def", "a.cpp:1:26"],
        ["members", "A"],
        ["expand", "a.cpp:64:1"],
    ] {
        assert!(
            survives(&mut project.command(&question), "").stdout.len() < 1 << 20,
            "{question:?}"
        );
    }
}

#[test]
fn an_unclosed_comment_or_string_leaves_the_text_searchable() {
    let (project, openers) = (
        Project::new(&[]),
        ["/*", "\"", "R\"x(", "\"\"\"", "`", "<<EOF", "#[["],
    );
    for (index, opener) in openers.iter().enumerate() {
        for (name, sample) in SAMPLES {
            project.write(
                format!("{index}/{name}"),
                format!("{sample}{opener}\n{}needle\n", "word ".repeat(500)),
            );
        }
    }
    assert_eq!(
        search(&project, "\"needle\"").lines().count(),
        openers.len() * SAMPLES.len()
    );
    project.write(
        "open.c",
        format!("int before;\n{}\nint after;\n", "/* ".repeat(200_000)),
    );
    assert_eq!(
        search(&project, "refs:before OR refs:after"),
        "open.c:1:5:int before;\n"
    );
}

#[test]
fn a_million_definitions_are_all_found() {
    let text: String = (1..=1_000_000)
        .map(|number| format!("int v{number};\n"))
        .collect();
    let project = Project::new(&[("many.c", &text)]);
    assert_eq!(
        search(&project, "defs:v999999"),
        "many.c:999999:5:int v999999;\n"
    );
    assert_eq!(status(&project)["symbols"], 1_000_000);
}

#[test]
fn an_explosive_regular_expression_is_answered_or_refused() {
    let project = Project::new(&[("a.txt", &format!("{}!\n", "a".repeat(50_000)))]);
    for query in ["/(a+)+$/", "/(a|aa)*b/", "refs:a*a*a*a*a*a*a*a*a*a*a*a*b"] {
        assert_eq!(
            survives(&mut project.command(&["search", query]), "")
                .status
                .code(),
            Some(1),
            "{query}"
        );
    }
    let output = survives(
        &mut project.command(&["search", "/((a{1000}){1000}){1000}/"]),
        "",
    );
    assert!(
        output.status.code() == Some(2) && complaints(&output).contains("too large"),
        "{output:?}"
    );
}

#[test]
fn a_query_too_long_or_too_deep_is_refused_with_the_limit() {
    let project = Project::new(&[("a.c", "int a;\n")]);
    for query in [
        "a".repeat(5000),
        format!("{}a{}", "(".repeat(1000), ")".repeat(1000)),
        "NOT ".repeat(900) + "a",
    ] {
        let output = survives(&mut project.command(&["search", &query]), "");
        assert!(
            output.status.code() == Some(2) && complaints(&output).contains("the limit is"),
            "{output:?}"
        );
    }
}

#[test]
fn a_file_with_very_many_of_one_thing_gives_every_hit() {
    const SIZE: usize = 1200;
    for shape in SHAPES {
        let project = Project::new(&[(shape.path, &shape.text(SIZE))]);
        let output = survives(&mut project.command(&shape.arguments()), "");

        let text = String::from_utf8_lossy(&output.stdout);
        let is_hit = |line: &&str| {
            line.trim_start()
                .starts_with(|first: char| first.is_ascii_digit())
        };
        assert_eq!(
            text.lines().filter(is_hit).count(),
            SIZE,
            "{}, {}",
            shape.name,
            shape.question
        );
    }
}
