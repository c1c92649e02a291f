//! Outlines, symbols, links and folds.

use serde_json::{Value, json};

use crate::editor::{Editor, SHAPES, brief, each, text};
use crate::project::Project;

/// `name:kind(children)`
fn tree(symbols: &Value) -> String {
    let branch = |symbol: &Value| {
        let children = symbol
            .get("children")
            .map(|children| format!("({})", tree(children)));
        format!(
            "{}:{}{}",
            text(&symbol["name"]),
            symbol["kind"],
            children.unwrap_or_default()
        )
    };
    each(symbols, branch).join(" ")
}

#[test]
fn an_outline_is_nested_and_has_kinds() {
    let mut editor = Editor::on(SHAPES);
    let outline = editor.ask("documentSymbol", editor.document("shape.h"));

    assert_eq!(
        tree(&outline),
        "Shape:23(area:6 sides:8) Square:23(Square:9 ~Square:6 area:6 side:8) Tile:23 total:12"
    );
    assert_eq!(outline[3]["detail"], "int total(const Shape &shape)");
    assert_eq!(brief(&outline[3]["selectionRange"]), "14:4-9");
}

#[test]
fn an_impl_holds_its_methods_and_locals_are_left_out() {
    let code = "struct Store;\nimpl Store {\n    fn open(path: u8) { let file = path; }\n}\n";
    let mut editor = Editor::on(&[("lib.rs", code)]);

    let outline = editor.ask("documentSymbol", editor.document("lib.rs"));
    assert_eq!(tree(&outline), "Store:23 impl Store:19(open:6)");

    editor.open(
        "a.go",
        "package a\ntype T int\nfunc (T) Run() {}\nfunc free() {}\n",
    );
    let outline = editor.ask("documentSymbol", editor.document("a.go"));
    assert!(tree(&outline).ends_with("Run:6 free:12"), "{outline}");
}

#[test]
fn a_client_without_nesting_gets_a_flat_outline() {
    let mut editor = Editor::with(Project::new(SHAPES), json!({}));
    let outline = editor.ask("documentSymbol", editor.document("shape.h"));

    assert_eq!(outline.as_array().unwrap().len(), 10);
    assert_eq!(
        [&outline[1]["name"], &outline[1]["containerName"]],
        ["area", "Shape"]
    );
    assert_eq!(editor.path(&outline[1]["location"]["uri"]), "shape.h");
}

#[test]
fn symbols_are_found_by_fuzzy_name_with_the_terms_of_a_query() {
    let mut editor = Editor::on(SHAPES);

    assert_eq!(editor.symbols("ttl")[0], "total shape.cpp");
    assert_eq!(editor.symbols("Sq::area")[0], "area shape.cpp");
    assert_eq!(editor.symbols("main path:shape"), [""; 0]);
    assert_eq!(editor.symbols("a)"), [""; 0]);
    assert!(!editor.symbols("").is_empty());
}

#[test]
fn includes_and_imports_are_links() {
    let mut editor = Editor::on(&[
        ("a.c", "#include <absent.h>\n#include \"lib/b.h\"\n"),
        ("lib/b.h", ""),
        ("a.ts", "import { b } from './lib/b';\n"),
        ("lib/b.ts", "export const b = 1;\n"),
    ]);
    let mut links = |path: &str| {
        let found = editor.ask("documentLink", editor.document(path));
        each(&found, |link| {
            format!("{} {}", brief(&link["range"]), editor.path(&link["target"]))
        })
    };

    assert_eq!(links("a.c"), ["2:10-17 lib/b.h"]);
    assert_eq!(links("a.ts"), ["1:18-27 lib/b.ts"]);
}

#[test]
fn comments_includes_functions_and_branches_fold() {
    let code = "/*\n * Why.\n */\nint f(int n) {\n  if (n) {\n    n++;\n  } else {\n    n--;\n  }\n}\n#include <a>\n#include <b>\n";
    let mut editor = Editor::on(&[("a.c", code)]);

    let folds = each(
        &editor.ask("foldingRange", editor.document("a.c")),
        |fold| {
            format!(
                "{}-{}{}",
                fold["startLine"],
                fold["endLine"],
                text(&fold["kind"])
            )
        },
    );
    assert_eq!(folds, ["0-2comment", "3-9", "4-5", "6-8", "10-11imports"]);
}
