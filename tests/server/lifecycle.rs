//! From `initialize` to `exit`: what is offered, the first index, slow requests, and the ways to end.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::editor::{Editor, SHAPES, cursor_in, server};
use crate::lsp::{self, Client};
use crate::project::Project;

#[test]
fn only_navigation_is_offered() {
    let editor = Editor::on(&[]);
    let mut offered: Vec<&String> = editor.capabilities.as_object().unwrap().keys().collect();
    offered.sort();

    let expected = "callHierarchyProvider declarationProvider definitionProvider \
        documentHighlightProvider documentLinkProvider documentSymbolProvider foldingRangeProvider \
        hoverProvider implementationProvider positionEncoding referencesProvider renameProvider \
        textDocumentSync typeDefinitionProvider typeHierarchyProvider workspace workspaceSymbolProvider";
    assert_eq!(offered, expected.split(' ').collect::<Vec<_>>());
}

/// A named pipe. Whoever reads it waits until this is dropped.
struct Gate {
    path: PathBuf,
    _open: fs::File,
}

impl Gate {
    fn at(path: PathBuf) -> Gate {
        assert!(
            Command::new("mkfifo")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        let _open = fs::File::options()
            .read(true)
            .write(true)
            .open(&path)
            .unwrap();
        Gate { path, _open }
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// A server whose first index cannot start, since its `git` waits at a gate.
fn held_up() -> (Editor, Gate) {
    let project = Project::new(SHAPES);
    project.write(".git/HEAD", "ref: refs/heads/main\n");
    project.write(".git/index", "");

    let gate = Gate::at(project.home().join("gate"));
    let git = project.home().join("git");
    project.write(&git, "#!/bin/sh\nread line < ~/gate\nexit 0\n");
    fs::set_permissions(git, fs::Permissions::from_mode(0o755)).unwrap();

    let mut command = server(&project);
    command.env("PATH", project.home());
    (
        Editor::running(&mut command, project, lsp::capabilities()),
        gate,
    )
}

fn references(editor: &mut Editor) -> u64 {
    let mut params = editor.at("shape.h", "‸total");
    params["context"] = json!({ "includeDeclaration": false });
    editor.client.send("textDocument/references", params)
}

#[test]
fn it_answers_before_the_first_index_and_a_slow_request_holds_up_no_quick_one() {
    let (mut editor, gate) = held_up();
    let slow: Vec<u64> = (0..40).map(|_| references(&mut editor)).collect();

    editor.open("main.cpp", &editor.saved("main.cpp"));
    assert_eq!(
        editor.follow("definition", "main.cpp", "‸square.sides"),
        ["main.cpp:3:9-15"]
    );
    let hover = editor.hover("main.cpp", "‸square.sides");
    assert!(hover.contains("the index is not up to date yet"), "{hover}");
    assert!(
        editor
            .client
            .heard
            .iter()
            .all(|message| !message["id"].is_number())
    );

    // The lists have waited for the whole index.
    drop(gate);
    for id in slow {
        assert_eq!(
            editor.client.response(id)["result"]
                .as_array()
                .unwrap()
                .len(),
            2
        );
    }
}

#[test]
fn a_jump_with_nowhere_to_go_yet_waits_for_the_index() {
    let (mut editor, gate) = held_up();
    let jump = editor
        .client
        .send("textDocument/definition", editor.at("main.cpp", "‸total"));

    // A prototype in the same file is better than a long wait, and comes with the gap.
    let text = "int total();\nint n = total();\n";
    editor.open("other.cpp", text);
    let early = editor.locations(
        "definition",
        cursor_in(&editor.uri("other.cpp"), text, "= ‸total"),
    );
    assert_eq!(early, ["other.cpp:1:4-9"]);
    assert_eq!(
        editor.client.shown(),
        ["incomplete: the index is not up to date yet"]
    );

    drop(gate);
    assert_eq!(
        editor.client.response(jump)["result"][0]["uri"],
        editor.uri("shape.cpp")
    );
}

#[test]
fn a_cancelled_request_is_answered_at_once_and_only_once() {
    let (mut editor, gate) = held_up();
    let ids: Vec<u64> = (0..20).map(|_| references(&mut editor)).collect();

    // The first is running, and the last waits for its turn.
    for id in [ids[0], ids[19], ids[0], 999] {
        editor.client.notify("$/cancelRequest", json!({ "id": id }));
    }
    for id in [ids[0], ids[19]] {
        assert_eq!(editor.client.response(id)["error"]["code"], -32800);
    }

    drop(gate);
    for &id in &ids[1..19] {
        assert!(editor.client.response(id)["result"].is_array());
    }
    editor.client.ask("shutdown", Value::Null);
    editor.client.notify("exit", Value::Null);
    editor.client.ending();
    assert!(
        editor
            .client
            .heard
            .iter()
            .all(|message| !message["id"].is_number())
    );
}

#[test]
fn progress_is_reported_to_a_client_that_shows_it() {
    let project = Project::new(&[]);
    for number in 0..40 {
        project.write(format!("{number}.c"), "int n;\n".repeat(10_000));
    }
    let mut editor = Editor::with(project, json!({}));

    let heard = std::mem::take(&mut editor.client.heard);
    assert_eq!(heard[0]["method"], "window/workDoneProgress/create");
    assert_eq!(heard[1]["params"]["value"]["title"], "Indexing project");
    assert!(
        heard[2]["params"]["value"]["message"]
            .as_str()
            .unwrap()
            .ends_with(" of 40 files")
    );
    assert!(
        heard
            .iter()
            .all(|message| message["params"]["token"] == heard[0]["params"]["token"])
    );

    let mut client = Client::spawn(&mut server(&editor.project));
    client.initialise(json!({ "capabilities": {} }));
    client.ask("workspace/symbol", json!({ "query": "absent" }));
    assert_eq!(client.heard, [Value::Null; 0]);
}

#[test]
fn a_damaged_cache_is_repaired_on_the_way_to_an_answer() {
    let project = Project::new(SHAPES);
    project.output(&["index"]);

    let entries = ignore::WalkBuilder::new(project.home())
        .standard_filters(false)
        .build();
    let files = entries.flatten().map(|entry| entry.into_path());
    let segments: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|end| end == "segment"))
        .collect();
    assert!(!segments.is_empty());
    for segment in segments {
        let mut bytes = fs::read(&segment).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 0xff;
        fs::remove_file(&segment).unwrap();
        fs::write(segment, bytes).unwrap();
    }

    let mut command = project.command(&["lsp", "--stdio", "--no-refresh"]);
    let mut editor = Editor::running(&mut command, project, json!({}));
    assert_eq!(
        editor.follow("definition", "main.cpp", "‸total"),
        ["shape.cpp:7:4-9"]
    );
}

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let project = Project::new(&[]);
    let mut client = Client::spawn(&mut server(&project));
    let query = json!({ "query": "" });

    assert_eq!(
        client.refusal("workspace/symbol", query.clone())["code"],
        -32002
    );
    client.initialise(json!({ "capabilities": {} }));
    assert_eq!(client.refusal("initialize", json!({}))["code"], -32600);

    // One that came before it is still answered.
    let earlier = client.send("workspace/symbol", query.clone());
    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    assert!(client.heard.iter().any(|message| message["id"] == earlier));
    assert_eq!(client.refusal("workspace/symbol", query)["code"], -32600);

    client.notify("exit", Value::Null);
    assert_eq!(client.ending().code(), Some(0));
}

#[test]
fn it_ends_with_1_if_it_was_not_shut_down() {
    let mut editor = Editor::on(&[]);
    editor.client.notify("exit", Value::Null);
    assert_eq!(editor.client.ending().code(), Some(1));

    let (mut editor, gate) = held_up();
    references(&mut editor);
    editor.client.close_input();
    assert_eq!(editor.client.ending().code(), Some(1));
    drop(gate);
}

#[test]
fn it_ends_when_its_client_dies_with_the_pipes_still_open() {
    let project = Project::new(&[]);
    let mut parent = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let mut client = Client::spawn(&mut server(&project));
    client.initialise(json!({ "processId": parent.id(), "capabilities": {} }));

    parent.kill().unwrap();
    parent.wait().unwrap();
    assert_eq!(client.ending().code(), Some(1));
}

#[test]
fn the_word_alone_is_still_a_query() {
    let output = Project::new(&[]).run(&["lsp"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("the explorer needs a terminal"));
}
