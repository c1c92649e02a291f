//! A rename is whole and certain, or it is refused with the reason.

use serde_json::{Value, json};

use crate::editor::{Editor, SHAPES, brief, cursor_in, each, text};
use crate::lsp;
use crate::project::Project;

type Files<'a> = &'a [(&'a str, &'a str)];

fn named(mut cursor: Value, name: &str) -> Value {
    cursor["newName"] = name.into();
    cursor
}

/// Each file, with its version and the places in it.
fn edits(editor: &mut Editor, cursor: Value) -> Vec<String> {
    let edit = editor.ask("rename", named(cursor, "fresh"));
    each(&edit["documentChanges"], |file| {
        let places = each(&file["edits"], |edit| {
            assert_eq!(edit["newText"], "fresh");
            brief(&edit["range"])
        });
        let document = &file["textDocument"];
        format!(
            "{} {} {}",
            editor.path(&document["uri"]),
            document["version"],
            places.join(" ")
        )
    })
}

fn refusal(editor: &mut Editor, cursor: Value, name: &str) -> String {
    let error = editor
        .client
        .refusal("textDocument/rename", named(cursor, name));
    assert_eq!(error["code"], -32803);
    text(&error["message"]).replace("cannot rename: ", "")
}

/// Why the name at the cursor in the first file is not renamed. It is said before a name is typed too.
fn refusal_in(files: &[(&str, &str)]) -> String {
    let (path, marked) = files[0];
    let project = Project::new(files);
    project.write(path, marked.replace('‸', ""));

    let mut editor = Editor::with(project, lsp::capabilities());
    let cursor = editor.at(path, marked);
    let early = editor
        .client
        .refusal("textDocument/prepareRename", cursor.clone());

    let reason = refusal(&mut editor, cursor, "fresh");
    assert_eq!(early["message"], format!("cannot rename: {reason}"));
    reason
}

#[test]
fn a_method_brings_its_overrides_and_nothing_is_written() {
    let mut editor = Editor::on(SHAPES);
    let cursor = editor.at("shape.cpp", "Square::ar‸ea");

    let prepared = editor.ask("prepareRename", cursor.clone());
    assert_eq!(
        [text(&prepared["placeholder"]), brief(&prepared["range"])],
        ["area", "4:12-16"]
    );
    assert_eq!(
        edits(&mut editor, cursor),
        [
            "shape.cpp null 4:12-16 8:15-19",
            "shape.h null 4:14-18 10:6-10"
        ]
    );
    assert_eq!(editor.saved("shape.h"), SHAPES[0].1);
}

#[test]
fn a_class_brings_its_constructors_and_keeps_the_tilde() {
    let mut editor = Editor::on(SHAPES);
    let expected = [
        "main.cpp null 3:2-8",
        "shape.cpp null 2:0-6 2:8-14 3:0-6 3:9-15 4:4-10",
        "shape.h null 7:7-13 8:2-8 9:3-9 13:14-20",
    ];

    for piece in ["struct ‸Square", "~‸Square", "‸Square(int"] {
        let cursor = editor.at("shape.h", piece);
        assert_eq!(edits(&mut editor, cursor), expected, "{piece}");
    }
}

#[test]
fn it_goes_by_unsaved_text_and_by_files_that_no_watcher_has_told_of() {
    let project = Project::new(&[("a.h", "int grow(void);\n")]);
    project.output(&["index"]);
    let mut command = project.command(&["lsp", "--stdio", "--no-refresh"]);
    let mut editor = Editor::running(&mut command, project, lsp::capabilities());

    editor
        .project
        .write("late.c", "#include \"a.h\"\nint n = grow();\n");
    let unsaved = "#include \"a.h\"\nint grow(void) { return 0; }\n";
    editor.open("new.c", unsaved);

    let cursor = cursor_in(&editor.uri("new.c"), unsaved, "‸grow");
    assert_eq!(
        edits(&mut editor, cursor),
        ["a.h null 1:4-8", "late.c null 2:8-12", "new.c 1 2:4-8"]
    );
}

/// The cursor is in the first file.
#[test]
fn all_that_must_keep_one_name_is_renamed_together() {
    let rust = "trait T { type Out; const N: u8; }\nstruct A;\nimpl T for A { type Out = u8; const N: u8 = 1; }\n";
    let go = |tag: &str| format!("//go:build {tag}\npackage a\nfunc (A) run() {{}}\n");
    let (unix, other) = (go("unix"), go("!unix"));

    let cases: [(Files, &str, &[&str]); 5] = [
        (
            &[
                ("a.cpp", "namespace n {}\nnamespace n {}\n"),
                ("b.cpp", "namespace n {}\nnamespace o { namespace n {} }\n"),
            ],
            "‸n {",
            &["a.cpp null 1:10-11 2:10-11", "b.cpp null 1:10-11"],
        ),
        (
            &[("lib.rs", rust)],
            "‸Out;",
            &["lib.rs null 1:15-18 3:20-23"],
        ),
        (
            &[("lib.rs", rust)],
            "‸Out =",
            &["lib.rs null 1:15-18 3:20-23"],
        ),
        (
            &[("lib.rs", rust)],
            "‸N: u8 =",
            &["lib.rs null 1:26-27 3:36-37"],
        ),
        (
            &[
                ("a.go", &unix),
                ("b.go", &other),
                ("c.go", "package a\ntype A int\n"),
            ],
            "‸run",
            &["a.go null 3:9-12", "b.go null 3:9-12"],
        ),
    ];

    for (files, piece, expected) in cases {
        let mut editor = Editor::on(files);
        let cursor = editor.at(files[0].0, piece);
        assert_eq!(edits(&mut editor, cursor), expected);
    }
}

#[test]
fn an_older_client_gets_plain_changes() {
    let project = Project::new(&[("a.c", "int f(int n) { return n; }\n")]);
    let mut editor = Editor::with(project, json!({}));
    assert_eq!(editor.capabilities["renameProvider"], true);

    let edit = editor.ask("rename", named(editor.at("a.c", "‸n)"), "count"));
    let places = each(&edit["changes"][editor.uri("a.c")], |edit| {
        brief(&edit["range"])
    });
    assert_eq!(places, ["1:10-11", "1:22-23"]);
}

#[test]
fn one_doubted_place_refuses_it_even_beside_a_certain_one() {
    let code = "struct Box { int ‸lid; };\ntemplate <class T> int f(Box b, T t) { return b.lid + t.lid; }\n";
    assert_eq!(
        refusal_in(&[("a.cpp", code)]),
        "a.cpp:2 is not certain (by name alone); `xrtui family` lists them"
    );
}

#[test]
fn a_gap_refuses_it() {
    let code = "class Box:\n    def ‸size(self):\n        pass\ngetattr(Box(), 'size')\n";
    assert_eq!(
        refusal_in(&[("a.py", code)]),
        "the list is incomplete: a string has this name and may mean the member; strings are not listed"
    );
}

#[test]
fn what_is_more_than_replacing_a_word_refuses_it() {
    let shorthand = "{} has one word for a member and a variable; write the two out";
    let no_word = "no definition spells this name: a macro, a sign or a file gives it";
    let cases = [
        (
            "a.rs",
            "struct B { ‸n: u8 }\nfn f(n: u8) -> B { B { n } }\n",
            shorthand,
        ),
        (
            "a.rs",
            "struct B { n: u8 }\nfn f(‸n: u8) -> B { B { n } }\n",
            shorthand,
        ),
        (
            "a.rs",
            "struct B { ‸n: u8 }\nfn f(b: B) { let B { n } = b; }\n",
            shorthand,
        ),
        (
            "a.c",
            "#define SET(p, n) ((p)->n = n)\nstruct b { int n; }; void f(struct b *p, int n) { SET(p, ‸n); }\n",
            shorthand,
        ),
        (
            "a.c",
            "\n/* \r */ int ‸n;\n",
            "{} follows a lone CR, which editors count differently",
        ),
        ("a.js", "const ‸n = 1;\nconst box = { n };\n", shorthand),
        ("a.js", "let box;\nconst { n } = box; f(‸n);\n", shorthand),
        ("a.cpp", "struct V {};\nV ‸operator+(V, V);\n", no_word),
        (
            "a.c",
            "#define MAKE(x) int get_##x(void);\nMAKE(a)\nint n = ‸get_a();\n",
            no_word,
        ),
        ("a.c", "int n = ‸missing();\n", "found no definition"),
    ];

    for (path, code, reason) in cases {
        let expected = reason.replace("{}", &format!("{path}:2"));
        assert_eq!(refusal_in(&[(path, code)]), expected, "{code}");
    }
}

#[test]
fn a_method_that_may_override_one_from_outside_refuses_it() {
    let cases = [
        (
            "a.cpp",
            "struct A : QWidget { void ‸paint(); };\n",
            "A::paint",
        ),
        (
            "a.cpp",
            "struct A : QWidget { virtual void f(); };\nstruct B : A { void ‸f(); };\n",
            "A::f",
        ),
        (
            "a.rs",
            "struct A;\nimpl std::fmt::Display for A { fn ‸fmt(&self) {} }\n",
            "A::fmt",
        ),
        (
            "a.java",
            "class B { public String ‸toString() { return null; } }\n",
            "B::toString",
        ),
        (
            "a.py",
            "import threading\nclass A(threading.Thread):\n    def ‸run(self): pass\n",
            "A::run",
        ),
        (
            "a.go",
            "package a\ntype A int\nfunc (A) ‸String() string { return `` }\n",
            "A::String",
        ),
        (
            "a.ts",
            "interface T { go(): void }\nconst t: T = { ‸go() {} };\n",
            "go",
        ),
        ("a.js", "fetch({ ‸method: 1 });\n", "method"),
    ];

    for (path, code, method) in cases {
        let expected =
            format!("the list is incomplete: {method} may override a member that is not listed");
        assert_eq!(refusal_in(&[(path, code)]), expected);
    }
}

#[test]
fn a_name_that_a_macro_or_a_fragment_has_too_refuses_it() {
    let header =
        "#define BUMP() (count++)\n#define OUTER() BUMP()\n#define CHECK(x) if (!(x)) goto out\n";
    let cases = [
        (
            "void f(void) { int ‸count; OUTER(); }",
            "OUTER may name count",
        ),
        ("void f(int ‸count) { BUMP(); }", "BUMP may name count"),
        (
            "static int ‸count;\nvoid f(void) { BUMP(); }",
            "BUMP may name count",
        ),
        (
            "void f(void) { CHECK(0); ‸out: return; }",
            "CHECK may name out",
        ),
        (
            "#define OWN (n + 1)\nint f(int ‸n) { return OWN; }",
            "OWN may name n",
        ),
        (
            "void f(int ‸step) {\n#include \"rows.inc\"\n}",
            "rows.inc may name step",
        ),
    ];

    for (code, gap) in cases {
        let code = format!("#include \"a.h\"\n{code}\n");
        let reason = refusal_in(&[("a.c", &code), ("a.h", header), ("rows.inc", "step++;\n")]);
        assert_eq!(
            reason,
            format!("the list is incomplete: {gap} too, and that is not listed")
        );
    }
}

/// Each has something like what refuses a rename, and is not that.
#[test]
fn what_only_shares_the_name_does_not_refuse_it() {
    let header = "struct n { int n; };\n#define GET(p) (((struct n *)p)->n)\n#define TWICE(x) ({ int n = 2; n; })\n";
    let cases = [
        (
            "a.c",
            "#include \"a.h\"\nint f(int ‸n, void *p) { return GET(p) + TWICE(1) + n; }\n",
            2,
        ),
        (
            "a.c",
            "int ‸halt(void); // halt\nchar *s = \"halt\";\nint n = halt();\n",
            2,
        ),
        (
            "a.rs",
            "struct A;\nimpl Drop for A { fn drop(&mut self) { self.end() } }\nimpl A { fn ‸end(&self) {} }\n",
            2,
        ),
        (
            "a.rs",
            "trait T { fn go(&self); }\nstruct A;\nimpl T for A { fn ‸go(&self) {} }\n",
            2,
        ),
        (
            "a.rs",
            "mod ‸inner { pub fn f() {} }\nfn g() { inner::f() }\n",
            2,
        ),
        ("A.java", "class A { class ‸B {} B b; }\n", 2),
        (
            "B.java",
            "class A implements Runnable { @Override public void run() { go(); } void ‸go() {} }\n",
            2,
        ),
        (
            "B.java",
            "class A extends Thread { static void ‸go() {} }\n",
            1,
        ),
    ];

    for (path, code, places) in cases {
        let mut editor = Editor::on(&[(path, &code.replace('‸', "")), ("a.h", header)]);
        let edit = editor.ask("rename", named(editor.at(path, code), "fresh"));
        assert_eq!(
            edit["documentChanges"][0]["edits"]
                .as_array()
                .unwrap()
                .len(),
            places,
            "{code}"
        );
    }
}

#[test]
fn a_string_or_a_file_that_has_the_name_refuses_it() {
    let string = "the list is incomplete: a string stands for this name; strings are not listed";
    let alias = "int ‸halt(void) { return 0; }\nint stop(void) __attribute__((alias(\"halt\")));\n";
    assert_eq!(refusal_in(&[("a.c", alias)]), string);
    assert_eq!(
        refusal_in(&[("a.py", "__all__ = [\n    'halt',\n]\ndef ‸halt(): pass\n")]),
        string
    );

    assert_eq!(refusal_in(&[("a.py", "‸Item = TypeVar('Item')\n")]), string);

    let file = ":1 names its file, which would have to be renamed too";
    assert_eq!(
        refusal_in(&[("Box.java", "public class ‸Box {}\n")]),
        format!("Box.java{file}")
    );
    assert_eq!(
        refusal_in(&[("lib.rs", "mod ‸store;\n"), ("store.rs", "")]),
        format!("lib.rs{file}")
    );
}

#[test]
fn an_ignored_file_or_a_lost_change_refuses_it() {
    let files = [
        ("old.c", "int f(int ‸n) { return n; }\n"),
        (".ignore", "old.c\n"),
    ];
    let gap = "the list is incomplete: old.c is not indexed, so its own lines are not listed";
    assert_eq!(refusal_in(&files), gap);

    let mut editor = Editor::on(&[("a.c", "int n;\n")]);
    let cursor = editor.at("a.c", "‸n;");
    editor.open("a.c", "int n;\n");
    editor
        .client
        .write_framed(br#"{"method":"textDocument/didChange","params":"\ud800"}"#);
    assert!(
        refusal(&mut editor, cursor.clone(), "x").starts_with("a change to a.c may have been lost")
    );

    editor.open("a.c", "int n;\n");
    assert_eq!(edits(&mut editor, cursor), ["a.c 1 1:4-5"]);
}

#[test]
fn an_alias_keeps_its_name_and_does_not_stand_for_the_original() {
    let library = ("lib.py", "def grow():\n    pass\n");
    let user = "from lib import grow as g\n‸g()\n";
    assert_eq!(
        refusal_in(&[("a.py", user), library]),
        "this is another name for grow"
    );

    let mut editor = Editor::on(&[("a.py", &user.replace('‸', "")), library]);
    let cursor = editor.at("lib.py", "‸grow");
    assert_eq!(
        edits(&mut editor, cursor),
        ["a.py null 1:16-20", "lib.py null 1:4-8"]
    );
}

#[test]
fn a_place_outside_the_checkout_or_behind_unknown_bytes_refuses_it() {
    let project = Project::new(&[("a.c", "#include <clock.h>\nint n = tick();\nint tock;\n")]);
    project.write(
        project.home().join("system/usr/include/clock.h"),
        "int tick(void);\n",
    );
    project.write("old.c", b"/* \xe9 */ extern int tock;\n");
    let mut editor = Editor::with(project, lsp::capabilities());

    let (outside, latin) = (editor.at("a.c", "‸tick"), editor.at("a.c", "‸tock"));
    assert!(refusal(&mut editor, outside, "x").ends_with("clock.h:1 is outside the checkout"));
    assert_eq!(
        refusal(&mut editor, latin, "x"),
        "old.c:1 is not UTF-8; open that file first"
    );
}

#[test]
fn the_new_name_must_be_one() {
    let mut editor = Editor::on(SHAPES);
    for name in ["", "2x", "a b", "a-b", "class"] {
        let cursor = editor.at("main.cpp", "‸total");
        let reason = refusal(&mut editor, cursor, name);
        assert_eq!(reason, format!("`{name}` is not a name in this language"));
    }

    let mut editor = Editor::on(&[("a.py", "size = 1\n")]);
    let cursor = editor.at("a.py", "‸size");
    assert_eq!(
        refusal(&mut editor, cursor, "lambda"),
        "`lambda` is not a name in this language"
    );
}
