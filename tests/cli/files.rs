//! Which files are taken, and files as people save them.

use std::os::unix::ffi::OsStrExt;

use crate::marked::fields;
use crate::project::Project;

const CLEAN: &str = "#define TWICE(n) \\\n  (2 * n)\nint größe; // size\nint f(int n)\n{\n\treturn TWICE(größe);\n}\n";

fn answers(name: &str, bytes: &[u8]) -> String {
    let project = Project::new(&[]);
    project.write(name, bytes);
    fields(
        &project,
        &["search", "refs:größe OR refs:n"],
        &["line", "column", "kind", "scope"],
    )
}

#[test]
fn every_way_of_saving_gives_the_same_answers() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        "\u{feff}"
            .encode_utf16()
            .chain(CLEAN.encode_utf16())
            .flat_map(unit)
            .collect::<Vec<u8>>()
    };
    let wanted = "1 15 - -, 2 8 - -, 3 5 variable -, 4 11 argument f, 6 15 - f";
    let variants: [(&str, Vec<u8>); 11] = [
        ("a.c", CLEAN.into()),
        ("a.c", CLEAN.replace('\n', "\r\n").into()),
        ("a.c", CLEAN.replace('\n', "\r").into()),
        ("a.c", format!("\u{feff}{CLEAN}").into()),
        ("a.c", utf16(u16::to_le_bytes)),
        ("a.c", utf16(u16::to_be_bytes)),
        ("a.c", CLEAN.trim_end().replace("{\n", "{\x0c\n").into()),
        (
            "a.c",
            CLEAN
                .bytes()
                .map(|byte| if byte == b'z' { 0xe9 } else { byte })
                .collect(),
        ),
        ("A.CPP", CLEAN.into()),
        ("include/header", CLEAN.into()),
        ("my folder/a b.c", CLEAN.into()),
    ];
    for (index, (name, bytes)) in variants.iter().enumerate() {
        assert_eq!(answers(name, bytes), wanted, "variant {index}");
    }
}

#[test]
fn a_path_need_not_be_utf8() {
    let project = Project::new(&[]);
    project.write(std::ffi::OsStr::from_bytes(b"caf\xe9.c"), "int cup;\n");
    assert_eq!(
        project.run(&["search", "defs:cup"]).stdout,
        b"caf\xe9.c:1:5:int cup;\n"
    );
}

#[test]
fn ignore_files_and_globs_choose_the_files() {
    let project = Project::new(&[
        (".git/HEAD", "word"),
        (".gitignore", "build/\n"),
        (".hidden", "word"),
        ("a.c", "word"),
        ("docs/b.txt", "word"),
        ("build/gen/c.inc", "word"),
        ("build/d.log", "word"),
    ]);
    let taken = |flags: &[&str]| {
        fields(
            &project,
            &[&["search", "refs:word", "--sort", "path"], flags].concat(),
            &["path"],
        )
    };
    assert_eq!(taken(&[]), ".hidden, a.c, docs/b.txt");
    assert_eq!(
        taken(&["--include", "build/**/*.inc", "--exclude", "docs"]),
        ".hidden, a.c, build/gen/c.inc"
    );
    assert_eq!(
        taken(&["--no-ignore"]),
        ".hidden, a.c, build/d.log, build/gen/c.inc, docs/b.txt"
    );
    project.write(
        ".xrtui.toml",
        "include = [\"build/gen\"]\nexclude = [\".*\"]\n",
    );
    assert_eq!(taken(&[]), "a.c, build/gen/c.inc, docs/b.txt");
}

#[test]
fn rules_that_leave_no_file_are_pointed_out() {
    let project = Project::new(&[(".git/HEAD", ""), (".gitignore", "/*\n"), ("a.c", "int a;")]);
    assert!(String::from_utf8_lossy(&project.run(&["index"]).stderr).contains("--no-ignore"));
}

#[test]
fn a_checkouts_settings_can_name_no_program() {
    let output = Project::new(&[(".xrtui.toml", "\neditor = \"evil\"\n")]).run(&["index"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains(".xrtui.toml:2: unknown field `editor`")
    );
}

#[test]
fn the_root_is_found_and_paths_are_relative_to_here() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        ("lib/a.c", "int shared;\n"),
        ("app/b.c", "int f(void) { return shared; }\n"),
    ]);
    let output = project
        .command(&["def", "b.c:1:22"])
        .current_dir(project.root().join("app"))
        .output()
        .unwrap();
    assert_eq!(output.stdout, b"../lib/a.c:1:5:int shared;\n");
    assert_eq!(
        project.output(&["-C", "app", "search", "refs:shared"]),
        "b.c:1:22:int f(void) { return shared; }\n"
    );
}
