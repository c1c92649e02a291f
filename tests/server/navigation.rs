//! Jumps, references, highlights and the hover.

use serde_json::json;

use crate::editor::{DRIVERS, Editor, SHAPES, brief, each};
use crate::lsp;
use crate::project::Project;

const NONE: [&str; 0] = [];

#[test]
fn a_name_leads_to_its_definition_its_declaration_and_its_type() {
    let mut editor = Editor::on(SHAPES);

    assert_eq!(
        editor.follow("definition", "main.cpp", "to‸tal"),
        ["shape.cpp:7:4-9"]
    );
    assert_eq!(
        editor.follow("declaration", "main.cpp", "to‸tal"),
        ["shape.h:14:4-9"]
    );
    assert_eq!(
        editor.follow("typeDefinition", "main.cpp", "‸square.sides"),
        ["shape.h:7:7-13"]
    );
    assert_eq!(
        editor.follow("definition", "main.cpp", "\"sh‸ape.h"),
        ["shape.h:1:0-0"]
    );

    // Nothing announces a member.
    assert_eq!(
        editor.follow("declaration", "main.cpp", ".‸sides"),
        ["shape.h:5:6-11"]
    );
}

#[test]
fn a_cursor_just_behind_a_name_is_on_it_unless_an_operator_is_there() {
    let code = "struct V {};\nV operator+(V, V);\nV f(V a, int n) {\n  n‸+1;\n  return a+a;\n}\nint g = f\n";
    let mut editor = Editor::on(&[("a.cpp", &code.replace('‸', ""))]);

    assert_eq!(
        editor.follow("definition", "a.cpp", "n‸+1"),
        ["a.cpp:3:13-14"]
    );
    assert_eq!(
        editor.follow("definition", "a.cpp", "a‸+a"),
        ["a.cpp:2:2-11"]
    );
    assert_eq!(
        editor.follow("definition", "a.cpp", "= f‸\n"),
        ["a.cpp:3:2-3"]
    );
    assert_eq!(editor.follow("definition", "a.cpp", "‸  return"), NONE);
}

#[test]
fn references_have_each_name_of_a_line_and_declarations_on_request() {
    let mut editor = Editor::on(SHAPES);
    let uses = ["main.cpp:5:9-14", "main.cpp:5:25-30"];
    assert_eq!(editor.follow("references", "shape.h", "‸total"), uses);

    let mut params = editor.at("main.cpp", "‸total");
    params["context"] = json!({ "includeDeclaration": true });
    assert_eq!(
        editor.locations("references", params),
        ["shape.cpp:7:4-9", "shape.h:14:4-9", uses[0], uses[1]]
    );
}

#[test]
fn candidates_come_after_certain_answers_and_a_guess_is_told() {
    let mut editor = Editor::on(&[
        ("box.h", "struct Box { int lid; };\n"),
        (
            "a.cpp",
            "#include \"box.h\"\ntemplate <class T> int f(T t) { return t.lid; }\n",
        ),
        (
            "z.cpp",
            "#include \"box.h\"\nint g(Box box) { return box.lid; }\n",
        ),
    ]);

    assert_eq!(
        editor.follow("references", "box.h", "‸lid"),
        ["z.cpp:2:28-31", "a.cpp:2:41-44"]
    );
    assert_eq!(editor.client.shown(), NONE);

    assert_eq!(
        editor.follow("definition", "a.cpp", "t.‸lid"),
        ["box.h:1:17-20"]
    );
    assert_eq!(editor.client.shown(), ["not certain: by name alone"]);
}

#[test]
fn what_a_list_left_out_is_told() {
    let mut editor = Editor::on(SHAPES);
    editor.follow("references", "shape.h", "~‸Square");

    let shown = editor.client.shown();
    assert_eq!(
        shown,
        ["incomplete: the ends of scopes and smart pointers are not looked for"]
    );
}

#[test]
fn implementations_are_overrides_heirs_and_what_fills_a_pointer() {
    let mut editor = Editor::on(SHAPES);
    assert_eq!(
        editor.follow("implementation", "shape.cpp", "shape.‸area"),
        ["shape.h:10:6-10"]
    );
    assert_eq!(
        editor.follow("implementation", "shape.h", "‸Shape"),
        ["shape.h:7:7-13", "shape.h:13:7-11"]
    );

    let mut editor = Editor::on(DRIVERS);
    assert_eq!(
        editor.follow("implementation", "core.c", "->‸read"),
        ["disk.c:3:32-41"]
    );
}

#[test]
fn highlights_tell_reads_from_writes_and_keep_to_one_symbol() {
    let code = "int f(int n) {\n  n += 1;\n  { int n = 0; }\n  return n; // n\n}\n";
    let mut editor = Editor::on(&[("a.c", code)]);
    let mut highlights = |piece: &str| {
        let found = editor.ask("documentHighlight", editor.at("a.c", piece));
        each(&found, |one| {
            format!("{} {}", brief(&one["range"]), one["kind"])
        })
    };

    assert_eq!(
        highlights("return ‸n"),
        ["1:10-11 1", "2:2-3 3", "4:9-10 2"]
    );
    assert_eq!(highlights("‸int f"), NONE);
    assert_eq!(highlights("// ‸n"), NONE);
}

#[test]
fn the_hover_has_the_signature_the_place_and_the_comment() {
    let mut editor = Editor::on(SHAPES);
    assert_eq!(
        editor.hover("shape.cpp", "shape.‸area"),
        "```cpp\nvirtual int area() const = 0;\n```\n\n`shape.h:4`\n\n\
         ```text\nHow much it covers.\nIt is never negative.\n```"
    );
    assert_eq!(editor.hover("main.cpp", "‸return"), "");
}

#[test]
fn the_hover_finds_a_comment_in_a_docstring_or_in_a_base() {
    let python = "class Box:\n    def fill(\n        self,\n    ):\n        \"\"\"Fills it.\n\n        <b>Fully.\n        \"\"\"\n";
    let java = "class A {\n  /**\n   * <p>Runs.\n   */\n  void run() {\n  }\n}\n";
    let files = [SHAPES, &[("a.py", python), ("A.java", java)]].concat();
    let mut editor = Editor::with(Project::new(&files), json!({}));

    assert_eq!(
        editor.hover("a.py", "‸fill"),
        "def fill(self)\n\na.py:2\n\nFills it.\n\n<b>Fully."
    );
    assert_eq!(editor.hover("a.py", "‸Box"), "class Box\n\na.py:1");
    assert_eq!(
        editor.hover("A.java", "‸run"),
        "void run()\n\nA.java:5\n\n<p>Runs."
    );
    assert!(
        editor
            .hover("shape.cpp", "::‸area")
            .ends_with("It is never negative.")
    );
}

#[test]
fn the_references_of_an_override_say_that_its_base_has_more() {
    let mut editor = Editor::on(SHAPES);
    assert_eq!(editor.follow("references", "shape.cpp", "::‸area"), NONE);
    assert_eq!(
        editor.client.shown(),
        ["incomplete: calls through Shape::area are among its callers only"]
    );
}

#[test]
fn the_hover_says_when_and_why_it_doubts() {
    let code =
        "#ifdef WIDE\nlong size;\n#else\nint size;\n#endif\nint f() { return size + missing(); }\n";
    let mut editor = Editor::with(Project::new(&[("a.c", code)]), json!({}));

    assert_eq!(
        editor.hover("a.c", "return ‸size"),
        "int size;\n\na.c:4, #else of #ifdef WIDE\n\nNot certain: depends on the build\n\n\
         It may also be:\n- a.c:2, #ifdef WIDE"
    );
    assert_eq!(
        editor.hover("a.c", "‸missing"),
        "No definition: none was found"
    );
}

#[test]
fn a_comment_cannot_leave_its_block_or_reach_the_terminal() {
    let code = "// ``` ![x](y) \x1b[2J\nint f(void);\n";
    let hover = Editor::on(&[("a.c", code)]).hover("a.c", "‸f(");
    assert!(
        hover.ends_with("````text\n``` ![x](y) ␛[2J\n````"),
        "{hover}"
    );
}

#[test]
fn characters_count_as_the_client_asks() {
    let code = "/* é𝄞 */ int tune; /* é𝄞 */ int *p = &tune;\n";
    let offers = [
        (json!(null), "utf-16", 40, "a.c:1:14-18"),
        (
            json!(["utf-7", "utf-8", "utf-16"]),
            "utf-8",
            46,
            "a.c:1:17-21",
        ),
        (json!(["utf-32"]), "utf-32", 38, "a.c:1:13-17"),
    ];

    for (offer, agreed, character, definition) in offers {
        let capabilities = json!({ "general": { "positionEncodings": offer } });
        let mut editor = Editor::with(Project::new(&[("a.c", code)]), capabilities);
        assert_eq!(editor.capabilities["positionEncoding"], agreed);

        let uri = editor.uri("a.c");
        let at = |character| lsp::cursor(&uri, 0, character);
        assert_eq!(editor.locations("definition", at(character)), [definition]);
        assert_eq!(
            editor.locations("definition", at(character - 1)),
            NONE,
            "{agreed}"
        );
    }
}

#[test]
fn every_language_is_served_at_once() {
    let mut editor = Editor::on(&[
        ("lib.py", "def grow():\n    pass\n"),
        ("use.py", "from lib import grow\ngrow()\n"),
        (
            "main.go",
            "package main\nfunc grow() {}\nfunc main() { grow() }\n",
        ),
        ("Makefile", "FLAGS = -O2\nall:\n\tcc $(FLAGS)\n"),
    ]);

    assert_eq!(
        editor.follow("definition", "use.py", "\n‸grow()"),
        ["lib.py:1:4-8"]
    );
    assert_eq!(
        editor.follow("definition", "main.go", "{ ‸grow"),
        ["main.go:2:5-9"]
    );
    assert_eq!(
        editor.follow("definition", "Makefile", "(‸FLAGS"),
        ["Makefile:1:0-5"]
    );
}

#[test]
fn a_header_of_the_system_can_be_jumped_to_and_asked_about() {
    let project = Project::new(&[(
        "a.c",
        "#include <clock.h>\nint f(void) { return tick(); }\n",
    )]);
    let header = project.home().join("system/usr/include/clock.h");
    project.write(&header, "typedef int ticks;\nticks tick(void);\n");
    let header = header.display().to_string();
    let mut editor = Editor::with(project, lsp::capabilities());

    assert_eq!(
        editor.follow("definition", "a.c", "‸tick"),
        [format!("{header}:2:6-10")]
    );
    assert_eq!(
        editor.follow("definition", &header, "\n‸ticks"),
        [format!("{header}:1:12-17")]
    );
}
