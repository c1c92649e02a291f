//! The editor's text counts, and then the disk's again.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::editor::{DRIVERS, Editor, cursor_in, each, text};
use crate::lsp::cursor;

const NONE: [&str; 0] = [];

#[test]
fn it_counts_for_questions_from_other_files_until_it_is_closed() {
    let mut editor = Editor::on(&[
        ("a.h", "int old_name(void);\n"),
        (
            "b.c",
            "#include \"a.h\"\nint f(void) { return new_name() + old_name(); }\n",
        ),
    ]);

    editor.open("a.h", "int old_name(void);\n");
    editor
        .client
        .edit(&editor.uri("a.h"), 2, [(0, 0), (0, 7)], "\nlong new");
    assert_eq!(
        editor.follow("definition", "b.c", "‸new_name"),
        ["a.h:2:5-13"]
    );
    assert_eq!(editor.follow("definition", "b.c", "‸old_name"), NONE);
    assert_eq!(editor.symbols("_name"), ["new_name a.h"]);
    assert!(
        editor
            .hover("b.c", "‸new_name")
            .contains("long new_name(void)")
    );

    editor
        .client
        .notify("textDocument/didClose", editor.document("a.h"));
    assert_eq!(
        editor.follow("definition", "b.c", "‸old_name"),
        ["a.h:1:4-12"]
    );
    assert_eq!(editor.symbols("_name"), ["old_name a.h"]);
}

#[test]
fn a_file_that_was_never_saved_is_included_searched_and_outlined() {
    let mut editor = Editor::on(DRIVERS);
    let header = "#include \"../ops.h\"\nint net_read(int size);\n";
    let source = "#include \"net.h\"\nstruct ops net_ops = { .read = net_read };\n";
    editor.open("net/net.h", header);
    editor.open("net/net.c", source);

    let in_source = cursor_in(&editor.uri("net/net.c"), source, "= ‸net_read");
    assert_eq!(
        editor.locations("definition", in_source),
        ["net/net.h:2:4-12"]
    );
    assert_eq!(
        editor.follow("implementation", "ops.h", "‸read"),
        ["disk.c:3:32-41", "net/net.c:2:31-39"]
    );

    let outline = editor.ask("documentSymbol", editor.document("net/net.c"));
    assert_eq!(each(&outline, |symbol| text(&symbol["name"])), ["net_ops"]);
}

#[test]
fn it_never_reaches_the_cache_and_outranks_a_change_on_the_disk() {
    let mut editor = Editor::on(&[("a.c", "int saved;\n")]);
    editor.open("a.c", "int typed;\n");
    editor.project.write("a.c", "int pulled;\n");
    editor.project.write("b.c", "int beside;\n");

    let deadline = Instant::now() + Duration::from_secs(60);
    while editor.symbols("beside").is_empty() {
        assert!(
            Instant::now() < deadline,
            "the watcher did not hear of the file"
        );
    }
    assert_eq!(editor.symbols("ed path:a.c"), ["typed a.c"]);
    assert_eq!(
        editor.project.output(&["--no-refresh", "symbols", "typed"]),
        ""
    );
    assert_eq!(
        editor
            .project
            .places(&["--no-refresh", "symbols", "beside"]),
        ["b.c:1"]
    );
}

#[test]
fn an_ignored_copy_can_be_asked_about_and_gives_nothing_a_twin() {
    let code = "int grow(void) { return 0; }\nint n = grow();\n";
    let mut editor = Editor::on(&[
        (".ignore", "old/\n"),
        ("a.c", code),
        ("old/a.c", code),
        ("b.c", "int grow(void);\nint m = grow();\n"),
    ]);

    editor.open("old/a.c", code);
    assert_eq!(
        editor.follow("definition", "old/a.c", "= ‸grow"),
        ["old/a.c:1:4-8"]
    );
    assert_eq!(editor.follow("definition", "b.c", "= ‸grow"), ["a.c:1:4-8"]);

    // A new one is known to be ignored once it has been saved.
    editor.open("old/new.c", code);
    editor.symbols("grow");
    editor.project.write("old/new.c", code);
    editor.open("old/new.c", code);
    assert_eq!(editor.follow("definition", "b.c", "= ‸grow"), ["a.c:1:4-8"]);
}

/// The server keeps what it has worked out about the files that are not edited.
#[test]
fn an_edit_changes_what_the_includes_and_conditions_of_other_files_come_to() {
    let mut editor = Editor::on(&[
        ("options.h", "#define WIDE 0\n"),
        (
            "pick.h",
            "#include \"options.h\"\n#if WIDE\n#include \"wide.h\"\n#else\n#include \"narrow.h\"\n#endif\n",
        ),
        ("wide.h", "typedef long size;\n"),
        ("narrow.h", "typedef int size;\n"),
        ("a.c", "#include \"pick.h\"\nsize n;\n"),
    ]);
    let close = |editor: &mut Editor, path| {
        editor
            .client
            .notify("textDocument/didClose", editor.document(path))
    };
    let meant = |editor: &mut Editor| editor.follow("definition", "a.c", "‸size");
    let (narrow, wide) = (["narrow.h:1:12-16"], ["wide.h:1:13-17"]);
    assert_eq!(meant(&mut editor), narrow);

    editor.open("options.h", "#define WIDE 1\n");
    assert_eq!(meant(&mut editor), wide);
    close(&mut editor, "options.h");
    assert_eq!(meant(&mut editor), narrow);

    editor.open("pick.h", "#include \"wide.h\"\n");
    assert_eq!(meant(&mut editor), wide);
    editor.open("pick.h", "#include \"new.h\"\n");
    meant(&mut editor);
    editor.open("new.h", "typedef char size;\n");
    assert_eq!(meant(&mut editor), ["new.h:1:13-17"]);
    close(&mut editor, "pick.h");
    assert_eq!(meant(&mut editor), narrow);

    editor.open("narrow.h", "#define size short\n");
    assert_eq!(meant(&mut editor), ["narrow.h:1:8-12"]);
    close(&mut editor, "narrow.h");
    assert_eq!(meant(&mut editor), narrow);
}

#[test]
fn a_request_sees_the_text_as_it_was_when_it_was_sent() {
    let mut editor = Editor::on(&[("a.c", "")]);
    let uri = editor.uri("a.c");
    editor.open("a.c", "int n;\nint *p = &n;\n");

    let mut ids = Vec::new();
    for added in 1..=50 {
        editor.client.edit(&uri, 1 + added, [(0, 0); 2], "\n");
        ids.push(
            editor
                .client
                .send("textDocument/definition", cursor(&uri, 1 + added, 10)),
        );
    }

    for (added, id) in (1..).zip(ids) {
        assert_eq!(
            editor.client.response(id)["result"][0]["range"]["start"]["line"],
            added
        );
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_leave_the_positions_right() {
    let mut editor = Editor::on(&[("a.c", "")]);
    let uri = editor.uri("a.c");

    for (mark, end) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        editor.open("a.c", &format!("{mark}int n;{end}int *p = &{end}"));
        editor.client.edit(&uri, 2, [(1, 99); 2], "n;");

        let start = 4 + mark.chars().count();
        let expected = format!("a.c:1:{start}-{}", start + 1);
        assert_eq!(
            editor.locations("definition", cursor(&uri, 1, 10)),
            [expected],
            "{end:?}"
        );
    }
}

/// After any run of small changes, the answers are those for the same text sent whole.
#[test]
fn small_changes_come_to_the_same_as_the_whole_text() {
    const PIECES: [&str; 7] = ["\nint a;", "\nint é𝄞b;", " ", "\n", "/* 𝄞 */", "x", ""];
    let mut editor = Editor::on(&[("a.c", ""), ("b.c", "")]);
    let uri = editor.uri("a.c");
    let mut random = fastrand::Rng::with_seed(7);

    let mut letters: Vec<char> = Vec::new();
    editor.open("a.c", "");
    editor.open("b.c", "");
    let mut symbols = 0;
    for version in 2..150 {
        let start = random.usize(..=letters.len());
        let end = letters.len().min(start + random.usize(..3));
        let position = |index: usize| {
            let before: String = letters[..index].iter().collect();
            let in_line = before.rsplit('\n').next().unwrap().encode_utf16().count();
            (before.matches('\n').count(), in_line)
        };

        let piece = random.choice(PIECES).unwrap();
        editor
            .client
            .edit(&uri, version, [position(start), position(end)], piece);
        letters.splice(start..end, piece.chars());

        let whole = json!({
            "textDocument": { "uri": editor.uri("b.c"), "version": version },
            "contentChanges": [{ "text": letters.iter().collect::<String>() }],
        });
        editor.client.notify("textDocument/didChange", whole);

        let outline = editor.ask("documentSymbol", editor.document("a.c"));
        assert_eq!(
            outline,
            editor.ask("documentSymbol", editor.document("b.c"))
        );
        symbols += outline.as_array().unwrap().len();
    }
    assert!(symbols > 100, "{symbols}");
}
