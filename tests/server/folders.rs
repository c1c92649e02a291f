//! Roots, several folders, and settings.

use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::{Value, json};

use crate::editor::{Editor, cursor_in, each, server};
use crate::lsp::{self, Client, uri};
use crate::project::Project;

const CALL: &str = "int grow(void);\nint n = grow();\n";
const DEFINITION: &str = "int grow(void) { return 0; }\n";

fn folder(path: &Path) -> Value {
    json!({ "uri": uri(path), "name": "" })
}

fn two_parts() -> Project {
    Project::new(&[
        ("one/call.c", CALL),
        ("one/grow.c", DEFINITION),
        ("two/call.c", CALL),
        ("two/other.c", DEFINITION),
    ])
}

/// The files that the call in a folder leads to, by their paths from a root.
fn definitions(client: &mut Client, root: &Path, part: &str) -> Vec<String> {
    let cursor = cursor_in(&uri(&root.join(part).join("call.c")), CALL, "= ‸grow");
    let found = client.ask("textDocument/definition", cursor);
    each(&found, |location| lsp::path_in(root, &location["uri"]))
}

#[test]
fn each_folder_answers_for_its_own_files_and_folders_come_and_go() {
    let project = two_parts();
    let (root, mut client) = (project.root(), Client::spawn(&mut server(&project)));
    let [one, two] = ["one", "two"].map(|name| folder(&root.join(name)));
    let change = |client: &mut Client, event: Value| {
        client.notify(
            "workspace/didChangeWorkspaceFolders",
            json!({ "event": event }),
        )
    };

    client.initialise(json!({ "workspaceFolders": [one], "capabilities": {} }));
    assert_eq!(definitions(&mut client, &root, "one"), ["one/grow.c"]);
    assert!(definitions(&mut client, &root, "two").is_empty());

    // A file that was opened before its folder came counts too.
    client.open(&uri(&root.join("two/other.c")), "");
    client.open(&uri(&root.join("two/new.c")), DEFINITION);
    change(&mut client, json!({ "added": [two], "removed": [] }));
    assert_eq!(definitions(&mut client, &root, "two"), ["two/new.c"]);
    assert_eq!(definitions(&mut client, &root, "one"), ["one/grow.c"]);

    let symbols = client.ask("workspace/symbol", json!({ "query": "grow" }));
    let paths = each(&symbols, |symbol| {
        lsp::path_in(&root, &symbol["location"]["uri"])
    });
    assert_eq!(paths[..2], ["one/grow.c", "two/new.c"]);

    change(&mut client, json!({ "added": [], "removed": [one] }));
    assert!(definitions(&mut client, &root, "one").is_empty());
}

#[test]
fn of_nested_folders_the_outermost_answers_unless_it_ignores_the_file() {
    let project = two_parts();
    project.write(".ignore", "two/\n");
    project.write("outer.c", DEFINITION);
    let (root, mut client) = (project.root(), Client::spawn(&mut server(&project)));

    let folders = ["one", "", "two"].map(|name| folder(&root.join(name)));
    client.initialise(json!({ "workspaceFolders": folders, "capabilities": {} }));
    assert_eq!(
        definitions(&mut client, &root, "one"),
        ["one/grow.c", "outer.c"]
    );
    assert_eq!(definitions(&mut client, &root, "two"), ["two/other.c"]);
}

#[test]
fn a_database_opens_only_the_files_that_its_includes_lead_to() {
    let project = Project::new(&[("a.c", "#include <kit.h>\nkit k;\n")]);
    project.write("../kit/kit.h", "typedef int kit;\n");
    project.write("../kit/other.h", "int other;\n");
    let command =
        json!([{ "directory": project.root(), "file": "a.c", "command": "cc -I../kit a.c" }]);
    project.write("compile_commands.json", command.to_string());
    let mut editor = Editor::with(project, json!({}));

    assert_eq!(editor.follow("definition", "a.c", "\n‸kit").len(), 1);
    assert_eq!(editor.follow("definition", "../kit/kit.h", "‸kit").len(), 1);
    assert!(
        editor
            .follow("definition", "../kit/other.h", "‸other")
            .is_empty()
    );
}

#[test]
fn a_file_that_is_open_by_two_names_stays_open_when_one_is_closed() {
    let mut editor = Editor::on(&[("a.c", "int saved;\n")]);
    symlink("a.c", editor.project.root().join("link.c")).unwrap();

    editor.open("a.c", "int typed;\n");
    editor.open("link.c", "int linked;\n");
    editor
        .client
        .notify("textDocument/didClose", editor.document("link.c"));
    editor.client.edit(&editor.uri("a.c"), 2, [(0, 4); 2], "re");
    assert_eq!(editor.symbols("ed"), ["retyped a.c"]);
}

#[test]
fn with_no_folder_it_serves_the_checkout_around_it_and_a_flag_widens_the_root() {
    let project = two_parts();
    let root = project.root();

    let mut client = Client::spawn(server(&project).current_dir(root.join("one")));
    client.initialise(json!({ "rootUri": null, "capabilities": {} }));
    assert_eq!(definitions(&mut client, &root, "one"), ["one/grow.c"]);

    let mut client = Client::spawn(server(&project).args(["-C", "."]));
    client.initialise(json!({ "rootUri": uri(&root.join("one")), "capabilities": {} }));
    assert_eq!(
        definitions(&mut client, &root, "one"),
        ["one/grow.c", "two/other.c"]
    );
}

#[test]
fn a_root_behind_a_link_keeps_the_spelling_of_the_client() {
    let project = two_parts();
    let link = project.home().join("link");
    symlink(project.root().join("one"), &link).unwrap();

    let mut client = Client::spawn(&mut server(&project));
    client.initialise(json!({ "rootUri": uri(&link), "capabilities": {} }));
    client.open(&uri(&link.join("grow.c")), "");
    client.open(&uri(&link.join("new/grow.c")), DEFINITION);
    assert_eq!(definitions(&mut client, &link, ""), ["new/grow.c"]);

    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": uri(&link.join("grow.c")) } }),
    );
    assert_eq!(
        definitions(&mut client, &link, ""),
        ["grow.c", "new/grow.c"]
    );
}

#[test]
fn the_settings_are_those_of_the_explorer() {
    let project = Project::new(&[
        ("call.c", CALL),
        ("arch/alpha/grow.c", DEFINITION),
        ("arch/mips/grow.c", DEFINITION),
        ("attic/grow.c", DEFINITION),
        (".xrtui.toml", "exclude = ['attic']"),
    ]);
    project.write(
        project.home().join(".config/xrtui/config.toml"),
        "prefer = 'arch/mips'",
    );

    let mut editor = Editor::with(project, json!({}));
    let found = definitions(&mut editor.client, &editor.project.root(), "");
    assert_eq!(found, ["arch/mips/grow.c", "arch/alpha/grow.c"]);
}

#[test]
fn a_mistake_in_the_settings_is_told_and_can_be_mended() {
    let project = Project::new(&[("call.c", CALL), (".xrtui.toml", "exclude = 3")]);
    project.write(
        project.home().join(".config/xrtui/config.toml"),
        "colour = 1",
    );
    let mut editor = Editor::running(&mut server(&project), project, json!({}));

    let cursor = editor.at("call.c", "= ‸grow");
    let error = editor
        .client
        .refusal("textDocument/definition", cursor.clone());
    assert!(
        error["message"].as_str().unwrap().contains(".xrtui.toml"),
        "{error}"
    );

    let shown = editor.client.shown();
    assert!(
        shown[0].starts_with("config.toml:1") && shown[1].contains(".xrtui.toml"),
        "{shown:?}"
    );

    editor.project.write(".xrtui.toml", "");
    assert_eq!(editor.locations("definition", cursor), ["call.c:1:4-8"]);
}

#[test]
fn a_home_folder_is_not_indexed() {
    let project = Project::new(&[]);
    let mut client = Client::spawn(&mut server(&project));
    client.initialise(json!({ "rootUri": uri(&project.home()), "capabilities": {} }));

    let shown = client.wait_for(|message| message["method"] == "window/showMessage");
    assert!(
        shown["params"]["message"]
            .as_str()
            .unwrap()
            .contains("home folder")
    );
    assert!(!project.home().join(".cache").exists());
}
