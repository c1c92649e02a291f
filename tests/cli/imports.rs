//! The languages with imports: links between files, libraries on this machine, and broken manifests.

use crate::project::Project;

/// Writes a file under the home folder, and returns its path.
fn install(project: &Project, name: &str, text: &str) -> String {
    let path = project.home().join(name);
    project.write(&path, text);
    path.to_str().unwrap().to_owned()
}

fn reasons(project: &Project, arguments: &[&str]) -> Vec<String> {
    let hits = project.json(arguments);
    let describe =
        |hit: &serde_json::Value| format!("{} {}", hit["line"], hit["reason"].as_str().unwrap());
    hits.iter().map(describe).collect()
}

fn complaints(project: &Project, arguments: &[&str]) -> String {
    String::from_utf8(project.run(arguments).stderr).unwrap()
}

#[test]
fn includes_and_includers_list_imports() {
    let project = Project::new(&[
        (
            "src/lib.rs",
            "mod wire;\nuse crate::wire::{frame::Frame, Port, Speed};\nuse std::io;\n",
        ),
        (
            "src/wire/mod.rs",
            "pub mod frame;\nmod tests { use super::*; }\n",
        ),
        ("src/wire/frame.rs", "use super::Port;\n"),
        ("shop/__init__.py", ""),
        (
            "shop/till.py",
            "from . import stock\nfrom .stock import Shelf, Item\nimport os\n",
        ),
        ("shop/stock.py", ""),
        ("go.mod", "module example.org/shop\n"),
        (
            "main.go",
            "package main\n\nimport \"example.org/shop/store\"\n",
        ),
        ("store/open.go", "package store\n"),
        ("store/store.go", "package store\n"),
        (
            "app/main.ts",
            "import { a, b } from './row.js';\nconst c = require('./row');\n",
        ),
        ("app/row.ts", ""),
        (
            "java/shop/Till.java",
            "package shop;\nimport static shop.stock.Shelf.LIMIT;\n",
        ),
        (
            "java/shop/stock/Shelf.java",
            "package shop.stock;\nclass Shelf {}\n",
        ),
    ]);

    let targets = |file: &str| {
        let hits = reasons(&project, &["includes", file]);
        hits.iter()
            .map(|hit| hit.replace("includes ", ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        targets("src/lib.rs"),
        [
            "1 src/wire/mod.rs",
            "2 src/wire/frame.rs",
            "2 src/wire/mod.rs",
            "3 not in this checkout"
        ]
    );
    assert_eq!(targets("src/wire/mod.rs"), ["1 src/wire/frame.rs"]);
    assert_eq!(
        targets("shop/till.py"),
        [
            "1 shop/stock.py",
            "2 shop/stock.py",
            "3 not in this checkout"
        ]
    );
    assert_eq!(targets("main.go"), ["3 store/store.go"]);

    for (file, lines) in [
        (
            "src/wire/frame.rs",
            &["src/wire/mod.rs:1", "src/lib.rs:2"][..],
        ),
        ("store/open.go", &["main.go:3"]),
        ("app/row.ts", &["app/main.ts:1", "app/main.ts:2"]),
        ("java/shop/stock/Shelf.java", &["java/shop/Till.java:2"]),
    ] {
        assert_eq!(project.places(&["includers", file]), lines);
    }

    // A specifier leads to its file, and so does `mod`.
    assert_eq!(
        project.places(&["def", "app/main.ts:1:25", "src/lib.rs:1:5"]),
        ["app/row.ts:1", "src/wire/mod.rs:1"]
    );
}

#[test]
fn a_module_has_uses_under_any_name() {
    let project = Project::new(&[
        ("stock.py", "def count(): pass\n"),
        ("till.py", "import stock\nstock.count()\n"),
        ("shop.py", "import stock as shelves\nshelves.count()\n"),
    ]);
    let mut uses = project.places(&["uses", "till.py:2:1"]);
    uses.sort();
    uses.dedup();
    assert_eq!(uses, ["shop.py:1", "shop.py:2", "till.py:1", "till.py:2"]);
}

#[test]
fn a_name_leads_into_a_downloaded_crate_of_the_locked_version() {
    let project = Project::new(&[
        (
            "Cargo.toml",
            "[package]\nname = \"app\"\n[dependencies]\nring-buffer = \"1\"\n",
        ),
        (
            "Cargo.lock",
            "[[package]]\nname = \"ring-buffer\"\nversion = \"1.0.0\"\n",
        ),
        (
            "src/lib.rs",
            "use ring_buffer::Ring;\nstruct Own;\nimpl Own { fn push(&self) {} }\nfn f() { Ring::new().push() }\n",
        ),
    ]);
    let uses = || project.places(&["uses", "Own::push"]);
    assert_eq!(uses(), ["src/lib.rs:4"], "with no source, it may be meant");

    let text = "pub struct Ring;\nimpl Ring {\n  pub fn new() -> Self { Ring }\n  pub fn push(&self) {}\n}\n";
    let locked = install(
        &project,
        ".cargo/registry/src/index/ring-buffer-1.0.0/src/lib.rs",
        text,
    );
    install(
        &project,
        ".cargo/registry/src/index/ring-buffer-2.0.0/src/lib.rs",
        text,
    );

    let hits = project.json(&["def", "src/lib.rs:4:10", "src/lib.rs:4:22"]);
    assert!(hits.iter().all(|hit| hit["certain"] == true), "{hits:?}");
    assert_eq!(
        project.places(&["def", "src/lib.rs:4:10", "src/lib.rs:4:22"]),
        [format!("{locked}:1"), format!("{locked}:4")]
    );
    assert!(uses().is_empty());
    assert_eq!(
        project.places(&["uses", &format!("{locked}:4:10")]),
        ["src/lib.rs:4"]
    );
}

#[test]
fn names_lead_into_the_libraries_of_go_python_and_node() {
    let project = Project::new(&[
        (".ignore", ".venv\nnode_modules\n"),
        (
            "go.mod",
            "module app\n\nrequire (\n\texample.org/Tools v1.2.0\n)\n",
        ),
        (
            "a.go",
            "package app\nimport (\"bytes\"; \"example.org/Tools/text\")\nvar _, _ = bytes.Clone, text.Wrap\n",
        ),
        ("a.py", "import json, yaml\njson.loads(yaml.dump())\n"),
        (
            ".venv/lib/python3.12/site-packages/yaml/__init__.py",
            "def dump(): pass\n",
        ),
        ("a.ts", "import { pad } from 'left';\npad();\n"),
        (
            "node_modules/left/package.json",
            "{ \"types\": \"dist/left.d.ts\" }",
        ),
        (
            "node_modules/left/dist/left.d.ts",
            "export declare function pad(): void;\n",
        ),
    ]);
    let bytes = install(
        &project,
        "system/usr/local/go/src/bytes/bytes.go",
        "package bytes\nfunc Clone() {}\n",
    );
    let text = install(
        &project,
        "go/pkg/mod/example.org/!tools@v1.2.0/text/wrap.go",
        "package text\nfunc Wrap() {}\n",
    );
    let json = install(
        &project,
        "system/usr/lib/python3.12/json/__init__.py",
        "def loads(): pass\n",
    );

    assert_eq!(
        project.places(&[
            "def",
            "a.go:3:18",
            "a.go:3:30",
            "a.py:2:6",
            "a.py:2:17",
            "a.ts:2:1"
        ]),
        [
            format!("{bytes}:2"),
            format!("{text}:2"),
            format!("{json}:1"),
            ".venv/lib/python3.12/site-packages/yaml/__init__.py:1".to_owned(),
            "node_modules/left/dist/left.d.ts:1".to_owned(),
        ]
    );
}

#[test]
fn an_import_leads_no_further_than_the_libraries() {
    let project = Project::new(&[]);
    let private = install(&project, "notes/secret.ts", "export const key = 1;\n");
    let climb = "../".repeat(project.root().components().count());
    project.write(
        "a.ts",
        format!("import {{ key }} from './{climb}{private}';\nvoid key;\n"),
    );

    assert_eq!(project.run(&["def", "a.ts:2:6"]).stdout, b"");
}

#[test]
fn a_driver_leads_back_to_its_nodes() {
    let project = Project::new(&[
        ("a.dts", "/ { uart { compatible = \"acme,uart\"; }; };\n"),
        (
            "a.c",
            "struct id ids[] = { { .compatible = \"acme,uart\" } };\n",
        ),
    ]);
    assert_eq!(project.places(&["def", "a.c:1:39"]), ["a.dts:1"]);
    assert_eq!(project.places(&["def", "acme,uart"]), ["a.c:1"]);
}

#[test]
fn a_broken_manifest_gets_one_warning_and_names_still_resolve() {
    let project = Project::new(&[
        ("Cargo.toml", "[package\n"),
        ("src/lib.rs", "mod a;\nfn f() { crate::a::g(); a::g(); }\n"),
        ("src/a.rs", "pub fn g() {}\n"),
        ("tsconfig.json", "{ \"compilerOptions\": "),
        (
            "a.ts",
            "import { g } from './b';\nimport { h } from 'outside';\ng(h);\n",
        ),
        ("b.ts", "export function g() {}\n"),
    ]);
    let places = [
        "def",
        "src/lib.rs:2:20",
        "src/lib.rs:2:28",
        "a.ts:3:1",
        "a.ts:3:3",
    ];

    let said = complaints(&project, &places);
    assert_eq!(said.matches("Cargo.toml is broken").count(), 1, "{said}");
    assert_eq!(said.matches("tsconfig.json is broken").count(), 1, "{said}");
    assert_eq!(
        project.places(&places[..4]),
        ["src/a.rs:1", "src/a.rs:1", "b.ts:1"]
    );
}

#[test]
fn calls_cross_interfaces_and_constructors() {
    let project = Project::new(&[
        (
            "a.go",
            "package a\ntype Saver interface{ Save() }\ntype Disk struct{}\nfunc (d Disk) Save() { sync() }\n\
             func sync() {}\nfunc run(s Saver) { s.Save() }\n",
        ),
        (
            "a.py",
            "class Base:\n    def __init__(self): pass\nclass Heir(Base): pass\ndef make():\n    return Heir()\n",
        ),
    ]);
    assert_eq!(reasons(&project, &["callers", "Disk::Save"]).len(), 1);
    assert_eq!(
        project.places(&["reach", "run", "sync"]),
        ["a.go:6", "a.go:4"]
    );
    assert_eq!(
        project.places(&["family", "Disk::Save"]),
        ["a.go:2", "a.go:4", "a.go:6"]
    );
    assert_eq!(project.places(&["callers", "Base::__init__"]), ["a.py:5"]);
    assert_eq!(project.places(&["callees", "make"]), ["a.py:5"]);
}

#[test]
fn a_type_has_the_members_that_are_written_apart_from_it() {
    let project = Project::new(&[
        (
            "lib.rs",
            "mod more;\npub struct Ring { size: u8 }\nfn f(rings: Vec<Ring>) { let all = rings; }\n",
        ),
        (
            "more.rs",
            "impl crate::Ring {\n  fn push(&self) {}\n}\nstruct Ring;\nimpl Ring { fn other() {} }\n",
        ),
    ]);
    assert_eq!(
        project.places(&["members", "lib.rs:2:12"]),
        ["lib.rs:2", "more.rs:2"]
    );
    assert_eq!(project.places(&["type", "lib.rs:3:30"]), ["lib.rs:2"]);
}

#[test]
fn what_is_public_is_not_surely_unused() {
    let project = Project::new(&[(
        "lib.rs",
        "pub fn offered() {}
fn forgotten() {}
#[test]
fn checks() {}
struct S;
impl Drop for S { fn drop(&mut self) {} }
",
    )]);
    let hits = project.json(&["unused", "lib.rs"]);
    let listed: Vec<_> = hits
        .iter()
        .map(|hit| (hit["name"].as_str().unwrap(), hit["certain"] == true))
        .collect();
    assert_eq!(listed, [("offered", false), ("forgotten", true)]);
}

#[test]
fn an_interface_that_anything_can_fit_says_so() {
    let project = Project::new(&[(
        "a.ts",
        "interface Shape {}\nclass Round implements Shape {}\n",
    )]);
    assert_eq!(project.places(&["derived", "Shape"]), ["a.ts:2"]);
    assert!(complaints(&project, &["derived", "Shape"]).contains("without naming it"));
}

#[test]
fn what_a_macro_makes_can_be_asked_for_by_name() {
    let project = Project::new(&[(
        "lib.rs",
        "macro_rules! flags { ($name:ident) => { struct $name; }; }\nflags!(Access);\nfn f(_: Access) {}\n",
    )]);
    assert_eq!(project.places(&["uses", "Access"]), ["lib.rs:3"]);
}

/// A large file is read a function at a time, and then whole. The answers must not tell.
#[test]
fn a_large_file_gives_the_answers_of_a_small_one() {
    let function = |number: usize| {
        format!("func f{number}(r row) int {{\n\tsize := r.size\n\treturn size\n}}\n")
    };
    let text = format!(
        "package a\ntype row struct{{ size int }}\n{}",
        (0..400).map(function).collect::<String>()
    );
    let project = Project::new(&[("a.go", &text)]);

    assert_eq!(
        project.places(&["def", "a.go:801:9", "a.go:800:12"]),
        ["a.go:800", "a.go:2"]
    );
    assert_eq!(project.places(&["uses", "row::size"]).len(), 400);
}

#[test]
fn a_file_that_an_attribute_names_has_its_includer() {
    let project = Project::new(&[
        ("lib.rs", "#[path = \"posix.rs\"]\nmod system;\n"),
        ("posix.rs", ""),
    ]);
    assert_eq!(project.places(&["includers", "posix.rs"]), ["lib.rs:2"]);
}

#[test]
fn a_special_method_says_that_the_language_may_call_it() {
    let project = Project::new(&[(
        "a.py",
        "class Door:\n    def __enter__(self): pass\nwith Door():\n    pass\n",
    )]);
    assert!(complaints(&project, &["callers", "Door.__enter__"]).contains("calls by operators"));
}

#[test]
fn an_import_cannot_climb_out_of_a_library() {
    let project = Project::new(&[(
        "main.go",
        "package main\nimport far \"../../private\"\nfunc main() { far.Open() }\n",
    )]);
    install(&project, "go/src/fmt/print.go", "package fmt\n");
    install(
        &project,
        "private/open.go",
        "package private\nfunc Open() {}\n",
    );

    let mut command = project.command(&["def", "main.go:3:19"]);
    let output = command
        .env("GOROOT", project.home().join("go"))
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(1), &b""[..])
    );
}

#[test]
fn a_type_that_grows_tenfold_on_each_line_ends() {
    let line = |level: usize| format!("x{} = ({})\n", level + 1, format!("x{level}, ").repeat(10));
    let lines: String = (0..14).map(line).collect();
    let text = format!("class A:\n    def run(self): pass\nx0 = A()\n{lines}x14.run()\n");

    let hits = Project::new(&[("a.py", &text)]).json(&["def", "a.py:18:5"]);
    assert!(hits.iter().all(|hit| hit["certain"] == false));
}

#[test]
fn a_name_of_the_standard_library_is_not_among_the_most_used() {
    let project = Project::new(&[
        ("own.rs", "pub struct Vec;\npub struct Shelf;\n"),
        ("a.rs", "fn a(rows: Vec<u8>, shelf: Shelf) {}\n"),
        ("b.rs", "fn b(rows: Vec<u8>, shelf: Shelf) {}\n"),
    ]);
    let facts = project.json(&["map", "."]);
    let used = facts.iter().filter(|fact| fact["fact"] == "most-used");
    let names: Vec<&serde_json::Value> = used.map(|fact| &fact["name"]).collect();
    assert_eq!(names, ["Shelf"]);
}

#[test]
fn a_name_can_be_qualified_by_its_package() {
    let project = Project::new(&[
        ("pkg/api/api.go", "package api\nfunc Build() {}\n"),
        ("pkg/cli/cli.go", "package cli\nfunc Build() {}\n"),
        (
            "src/socket/tcp.rs",
            "struct Socket;\nimpl Socket { fn poll() {} }\n",
        ),
        (
            "src/socket/udp.rs",
            "struct Socket;\nimpl Socket { fn poll() {} }\n",
        ),
    ]);

    assert_eq!(project.places(&["def", "api.Build"]), ["pkg/api/api.go:2"]);
    assert_eq!(
        project.places(&["def", "net::socket::udp::Socket::poll"]),
        ["src/socket/udp.rs:2"]
    );
}

#[test]
fn an_import_is_no_use_as_a_value() {
    let project = Project::new(&[
        ("a.ts", "export function open() {}\n"),
        ("b.ts", "import { open } from './a';\nopen();\n"),
    ]);
    assert_eq!(complaints(&project, &["callers", "open"]), "");
}

#[test]
fn a_rename_says_when_a_string_may_name_the_member() {
    let project = Project::new(&[(
        "a.ts",
        "class Options { retries = 1; delay = 2 }\ntype Count = Options['retries'];\n",
    )]);

    assert!(
        complaints(&project, &["family", "Options.retries"]).contains("a string has this name")
    );
    assert_eq!(complaints(&project, &["family", "Options.delay"]), "");
}

#[test]
fn what_a_derive_may_make_is_not_surely_unused() {
    let project = Project::new(&[(
        "lib.rs",
        "#[derive(Debug, Deserialize)]
enum Mode { Fast }
#[derive(Debug)]
enum Size { Large }
fn main(_: Mode, _: Size) {}
",
    )]);
    let hits = project.json(&["unused", "lib.rs"]);
    let certainties: Vec<_> = hits.iter().map(|hit| hit["certain"].as_bool()).collect();

    assert_eq!(project.places(&["unused", "lib.rs"]).len(), 2);
    assert!(certainties.contains(&Some(true)) && certainties.contains(&Some(false)));
}

#[test]
fn a_board_includes_the_files_of_another_architecture() {
    let project = Project::new(&[
        ("arch/arm/boot/dts/soc.dtsi", "/ { uart0: serial@0 {}; };\n"),
        (
            "arch/arm64/boot/dts/acme/board.dts",
            "#include <arm/soc.dtsi>\n&uart0 {};\n",
        ),
    ]);
    let hits = project.json(&["def", "arch/arm64/boot/dts/acme/board.dts:2:2"]);
    assert_eq!((hits.len(), &hits[0]["certain"]), (1, &true.into()));
}

#[test]
fn a_name_with_no_letter_has_uses() {
    let project = Project::new(&[("a.js", "function $(selector) {}\n$('a');\n")]);
    assert_eq!(project.places(&["uses", "a.js:1:10"]), ["a.js:2"]);
}

#[test]
fn a_function_that_only_its_own_body_can_name_is_judged() {
    let project = Project::new(&[("a.js", "run(function again() {});\n")]);
    assert_eq!(project.places(&["unused", "a.js"]), ["a.js:1"]);
}

#[test]
fn a_variable_that_is_set_twice_is_used_if_it_is_read() {
    let project = Project::new(&[("a.py", "_size = 1\n_size = 2\n_other = 3\nprint(_size)\n")]);
    assert_eq!(project.places(&["unused", "a.py"]), ["a.py:3"]);
}
