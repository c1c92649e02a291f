//! The command `map`.

use crate::harbour::harbour;
use crate::project::Project;

#[test]
fn text_has_the_folder_and_then_each_part() {
    let project = harbour();
    let text = project.output(&["map", ".", "--format", "text"]);
    let blocks: Vec<&str> = text.split("\n\n").collect();

    assert!(blocks[0].starts_with("./  9 files"), "{text}");
    assert!(
        blocks[0].contains("starts at    main lock/harbour.c:3 · main build.py:1"),
        "{text}"
    );
    assert!(blocks[0].contains("most used    Ship 6"), "{text}");
    assert!(blocks[1].starts_with("quay/  4 files"), "{text}");
    assert!(
        blocks[1].ends_with("depends on   include/ 2\n  used by      lock/ 2"),
        "{text}"
    );
    assert_eq!(blocks.len(), 5, "{text}");
}

#[test]
fn json_is_hits_on_the_lines_behind_each_fact() {
    let project = harbour();
    let facts = project.json(&["map", "quay"]);
    let fact = |name: &str| {
        facts
            .iter()
            .find(|fact| fact["part"] == "quay/" && fact["fact"] == name)
            .unwrap()
    };

    assert_eq!(
        (&fact("size")["files"], &fact("size")["path"]),
        (&4.into(), &"quay/README".into())
    );
    assert_eq!(fact("most-used")["name"], "weigh");
    assert_eq!(fact("depends-on")["other"], "include/");
    assert_eq!(fact("depends-on")["includes"], 2);
    assert_eq!(fact("used-by")["text"], "#include \"../quay/moor.h\"");
    assert!(
        facts
            .iter()
            .any(|fact| fact["part"] == "quay/crane/" && fact["other"] == "quay/*")
    );
}

#[test]
fn a_common_word_is_not_taken_for_a_popular_symbol() {
    let project = Project::new(&[
        (
            "lib/rare.h",
            "struct value { int x; };\nstruct Anchor { int y; };\n",
        ),
        (
            "lib/rare.c",
            "#include \"rare.h\"\nstruct value one;\nstruct Anchor two;\n",
        ),
        (
            "app/a.c",
            "#include \"../lib/rare.h\"\nstruct Anchor three;\n",
        ),
        ("app/b.c", "void b(int value) {}\n"),
        ("app/c.c", "void c(int value) {}\n"),
        ("app/d.c", "void d(int value) {}\n"),
    ]);
    assert!(
        project
            .output(&["map", "lib", "--format", "text"])
            .contains("most used    Anchor 3 · value 2")
    );
}

#[test]
fn a_copy_of_a_standard_type_and_a_macro_for_a_type_are_not_popular() {
    let user = "#include \"port.h\"\nuint32_t tide(socket_t from) { return read_tide(from); }\n";
    let project = Project::new(&[
        (
            "port.h",
            "typedef unsigned uint32_t;\n#define socket_t int\n#define read_tide(from) (from)\n",
        ),
        ("a.c", user),
    ]);
    let text = project.output(&["map", ".", "--format", "text"]);
    assert!(
        text.ends_with("most called  read_tide 2\n") && !text.contains("most used"),
        "{text}"
    );
}

#[test]
fn what_is_no_folder_is_an_error_and_the_word_alone_is_a_query() {
    let project = harbour();
    for path in ["nowhere", "lock/gate.c"] {
        let output = project.run(&["map", path]);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(path));
    }
    assert!(
        String::from_utf8_lossy(&project.run(&["map"]).stderr)
            .contains("the explorer needs a terminal")
    );
}

#[test]
fn the_parts_can_be_drawn() {
    let drawing = harbour().output(&["map", ".", "--format", "mermaid"]);
    assert!(
        drawing.contains("n0[\"quay/\"]\n  n1[\"lock/\"]"),
        "{drawing}"
    );
    assert!(drawing.contains("n1 -->|2| n0"), "{drawing}");
}

#[test]
fn a_librarys_method_is_not_counted_for_a_function_of_its_name() {
    let caller = "import store\ndef run(out):\n    out.write_all()\n    store.load_all()\n";
    let project = Project::new(&[
        (
            "store.py",
            "def write_all():\n    pass\ndef load_all():\n    pass\n",
        ),
        ("a.py", caller),
        ("b.py", caller),
    ]);
    assert!(
        project
            .output(&["map", ".", "--format", "text"])
            .ends_with("most called  load_all 3\n")
    );
}

#[test]
fn a_dependency_that_is_only_a_guess_says_so_and_follows_the_preferred_folder() {
    let project = Project::new(&[
        ("app/run.c", "#include <board.h>\n"),
        ("arm/board.h", "int pins;\n"),
        ("x86/board.h", "int pins;\n"),
    ]);
    let map = |arguments: &[&str]| {
        project.output(&[&["map", "app", "--format", "text"], arguments].concat())
    };

    assert!(map(&[]).contains("/? 1"), "{}", map(&[]));
    for folder in ["arm", "x86"] {
        assert!(map(&["--prefer", folder]).contains(&format!("depends on   {folder}/")));
    }
    assert!(
        project
            .output(&["map", ".", "--format", "dot"])
            .contains("dashed")
    );
}

#[test]
fn a_flat_folder_is_told_by_its_largest_files() {
    let project = Project::new(&[("docs/guide.txt", "Read on.\n")]);
    for size in 1..=12 {
        project.write(format!("part{size}.c"), "int filler;\n".repeat(size));
    }

    let text = project.output(&["map", ".", "--format", "text"]);
    assert!(
        text.contains("main files   part12.c 144 B · part11.c 132 B"),
        "{text}"
    );
    assert!(
        project
            .json(&["map", "."])
            .iter()
            .any(|fact| fact["fact"] == "main-file" && fact["bytes"] == 144)
    );
}

#[test]
fn a_readme_is_told_by_its_first_prose() {
    let readmes = [
        (
            "# Tide\n\n```\nmake all and then install it\n```\n\n`tide` tells the height of the sea.\n",
            "tells the height of the sea.",
        ),
        (
            "Tide\n====\n\n## Overview\n\nIt tells the height of the sea.\n",
            "It tells the height of the sea.",
        ),
        (
            "# Tide\n\n## Building\n\nRun make and wait for a while.\n",
            "README.md",
        ),
    ];
    for (readme, said) in readmes {
        let text = Project::new(&[("README.md", readme)]).output(&["map", ".", "--format", "text"]);
        assert!(text.contains(said) && !text.contains("make"), "{text}");
    }
}

#[test]
fn a_struct_is_counted_where_only_its_typedef_is_seen() {
    let user = "#include \"api.h\"\nint use(harbour_log *log);\n";
    let project = Project::new(&[
        ("api.h", "typedef struct harbour_log harbour_log;\n"),
        (
            "inner.h",
            "#include \"api.h\"\nstruct harbour_log { int lines; };\n",
        ),
        ("a.c", user),
        ("b.c", user),
    ]);
    assert!(
        project
            .output(&["map", ".", "--format", "text"])
            .contains("most used    harbour_log 4")
    );
}
