//! The query language, and the ranking of symbols.

use crate::marked::fields;
use crate::project::Project;

fn pantry() -> Project {
    Project::new(&[
        (
            "app/use.c",
            "int eat(void) {\n  jam = 1; // Jam today\n  return spread(jam);\n}\n",
        ),
        (
            "lib/jar.c",
            "int jam;\nint spread(int jam) {\n  return jam + jammed;\n}\n",
        ),
        ("test/t.c", "int jam;\n"),
        ("tea.py", "tea = 'no jam, (sorry)'\n"),
    ])
}

#[test]
fn a_regular_expression_sees_one_line_at_a_time() {
    let project = Project::new(&[(
        "a.txt",
        "one MAX_A_SIZE\r\n\r\ntwo\rthree\nMAX_\nB_SIZE two",
    )]);
    for (query, wanted) in [
        (r"/[A-Z]+_\w*_SIZE$/", "a.txt:1"),
        (r"/MAX_\s*B/", ""),
        (r"/two\sthree/", "a.txt:3"),
        (r"/\A[a-z]/", "a.txt:1 a.txt:3 a.txt:4 a.txt:5"),
        (r"/SIZE\z/", "a.txt:1"),
        (r"/MAX_\nB/", ""),
        ("/^$/", "a.txt:2"),
    ] {
        assert_eq!(
            project.places(&["search", query]).join(" "),
            wanted,
            "{query}"
        );
    }
}

#[test]
fn each_term() {
    let project = pantry();
    for (query, wanted) in [
        (
            "refs:jam",
            "lib/jar.c:1 lib/jar.c:2 lib/jar.c:3 test/t.c:1 app/use.c:2 app/use.c:3",
        ),
        ("defs:jam", "lib/jar.c:1 lib/jar.c:2 test/t.c:1"),
        ("refs:jam?e*", "lib/jar.c:3"),
        ("Jam", "app/use.c:2"),
        ("full:TODAY", ""),
        ("\"jam, (sorry)\"", "tea.py:1"),
        (r"/^int \w+;$/ -path:test", "lib/jar.c:1"),
        ("jam type:python", "tea.py:1"),
        ("refs:jam path:*/u*.c", "app/use.c:2 app/use.c:3"),
        ("refs:jam kind:argument", "lib/jar.c:2"),
        ("refs:jam role:write", "app/use.c:2"),
        ("refs:jam in:spread -role:definition", "lib/jar.c:3"),
        ("kind:function path:lib", "lib/jar.c:2"),
        ("refs:eat refs:spread", "app/use.c:1 app/use.c:3"),
        ("refs:spread AND NOT refs:eat", "lib/jar.c:2"),
        ("(refs:jam path:test) OR refs:tea", "tea.py:1 test/t.c:1"),
    ] {
        assert_eq!(
            project.places(&["search", query]).join(" "),
            wanted,
            "{query}"
        );
    }
}

#[test]
fn a_malformed_query_gets_one_clear_line() {
    let project = pantry();
    for (query, cause) in [
        ("(refs:a", "not closed"),
        ("\"open", "closing"),
        ("/(/", "regular expression"),
        ("/jam/i", "(?i)"),
        ("refs:", "needs a value"),
        ("kind:blob", "no kind"),
        ("colour:red", "no field"),
        ("a OR", "missing"),
    ] {
        let output = project.run(&["search", query]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (
                output.status.code(),
                message.lines().count(),
                message.contains(cause)
            ),
            (Some(2), 1, true),
            "{query}: {message}"
        );
    }
}

#[test]
fn files_can_be_sorted_by_path_or_last_change() {
    let project = pantry();
    let file = std::fs::File::options()
        .write(true)
        .open(project.root().join("test/t.c"))
        .unwrap();
    file.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(60))
        .unwrap();
    assert_eq!(
        project.places(&["search", "refs:jam", "--sort", "path"])[0],
        "app/use.c:2"
    );
    assert_eq!(
        project.places(&["search", "refs:jam", "--sort", "modified"])[0],
        "test/t.c:1"
    );
}

#[test]
fn symbols_are_found_in_any_script() {
    let project = Project::new(&[("a.c", "int x_µs_y, x_λόγος_y, cafe\u{301}_x;\n")]);
    for (typed, name) in [
        ("xµy", "x_µs_y"),
        ("xλόγοςy", "x_λόγος_y"),
        ("cafe\u{301}_x", "cafe\u{301}_x"),
    ] {
        assert_eq!(fields(&project, &["symbols", typed], &["name"]), name);
    }
}

#[test]
fn the_ranking_of_symbols() {
    let project = Project::new(&[
        (
            "a/early.h",
            "class Queue;\n#define QUEUE_MAX 1\nint drainQueue();\n",
        ),
        (
            "src/queue.h",
            "class Queue {\n  Queue() {}\n  void pushBack() {}\n};\nclass QueueView {\n  void pushBack() {}\n};\n",
        ),
        ("gen/tables.h", "class Queue {};\n"),
        ("tests/fake.h", "class Queue {};\n"),
    ]);
    let ranked = |pattern: &[&str]| {
        fields(
            &project,
            &[&["symbols"], pattern].concat(),
            &["path", "line"],
        )
    };
    assert_eq!(
        ranked(&["Queue", "--limit", "6"]),
        "src/queue.h 1, src/queue.h 2, tests/fake.h 1, gen/tables.h 1, a/early.h 1, src/queue.h 5"
    );
    assert_eq!(ranked(&["QView::pshb"]), "src/queue.h 6");
    assert_eq!(ranked(&["Queue::pushBack"]), "src/queue.h 3, src/queue.h 6");
    assert_eq!(ranked(&["queue path:early kind:macro"]), "a/early.h 2");
    assert_eq!(ranked(&["Queue", "--only", "path:tests"]), "tests/fake.h 1");
}

#[test]
fn a_field_of_names_takes_a_regular_expression_for_the_whole_name() {
    let project = Project::new(&[(
        "a.c",
        "int get_a;\nint get_ab;\n// get_c\nint f(void) { return get_a; }\n",
    )]);
    assert_eq!(
        project.places(&["search", "refs:/get_./"]),
        ["a.c:1", "a.c:4"]
    );
    assert_eq!(
        project.places(&["search", "defs:/^get_(a|ab)$/"]),
        ["a.c:1", "a.c:2"]
    );
    assert_eq!(
        project.places(&["search", "refs:get_a in:/[ef]/"]),
        ["a.c:4"]
    );
    assert_eq!(
        project.run(&["search", "refs:/GET_./"]).status.code(),
        Some(1)
    );
    assert_eq!(
        project.run(&["search", "refs:/a)(b/"]).status.code(),
        Some(2)
    );
}

#[test]
fn only_a_capital_that_stands_for_itself_turns_case_on() {
    let project = Project::new(&[("a.txt", "xNeedle\n")]);
    let finds = |query: &str| project.run(&["search", query]).status.success();

    assert!(
        [
            r"/\p{L}needle/",
            r"/\pLneedle/",
            r"/\x78needle/",
            r"/(?P<A>x)needle/"
        ]
        .map(finds)
            == [true; 4]
    );
    assert!([r"/\p{L}NEEDLE/", r"/[A-Z]needle/"].map(finds) == [false; 2]);
}

#[test]
fn another_tools_operators_are_text_and_ours_are_named_when_that_finds_nothing() {
    let project = Project::new(&[("a.c", "int a, b;\n"), ("b.c", "int c = !d && e;\n")]);
    assert_eq!(project.places(&["search", "!d && e"]), ["b.c:1"]);

    for (query, ours) in [
        ("refs:a && refs:b", "a AND b"),
        ("refs:a || refs:b", "a OR b"),
        ("+refs:a", "side by side"),
        ("refs:a !refs:c", "-term"),
    ] {
        let output = project.run(&["search", query]);
        assert_eq!(output.status.code(), Some(1));
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(ours),
            "{output:?}"
        );
    }
}
