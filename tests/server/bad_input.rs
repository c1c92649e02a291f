//! Each gets an error or an empty answer, and the server goes on.

use serde_json::{Value, json};

use crate::editor::{DRIVERS, Editor, SHAPES, server};
use crate::lsp::{self, cursor};
use crate::project::Project;

const AT_POSITION: [&str; 9] = [
    "definition",
    "declaration",
    "typeDefinition",
    "implementation",
    "references",
    "hover",
    "documentHighlight",
    "prepareCallHierarchy",
    "prepareTypeHierarchy",
];
const OF_DOCUMENT: [&str; 3] = ["documentSymbol", "documentLink", "foldingRange"];

#[track_caller]
fn assert_goes_on(editor: &mut Editor) {
    assert_eq!(
        editor.follow("definition", "main.cpp", "‸total"),
        ["shape.cpp:7:4-9"]
    );
}

#[test]
fn a_message_that_cannot_be_read_costs_only_itself() {
    let mut editor = Editor::on(SHAPES);
    let deep = "[".repeat(100_000);
    let bodies: [&[u8]; 6] = [
        b"{\"id\": 1,",
        b"",
        b"[]",
        b"{\"id\": 1}",
        b"\"\xff\"",
        deep.as_bytes(),
    ];
    let broken_frames: [&[u8]; 3] = [
        b"Content-Length: x\r\n\r\n{}",
        b"Content-Type: text\r\n\r\n{}",
        b"Content-Length: 99999999999999999999\r\n\r\n{}",
    ];

    let expect_error = |editor: &mut Editor| {
        let error = editor
            .client
            .wait_for(|message| message.get("error").is_some());
        assert_eq!(
            [&error["id"], &error["error"]["code"]],
            [&Value::Null, &json!(-32700)]
        );
        assert_goes_on(editor);
    };
    for body in bodies {
        editor.client.write_framed(body);
        expect_error(&mut editor);
    }
    for frame in broken_frames {
        editor.client.write(frame);
        expect_error(&mut editor);
    }
}

#[test]
fn headers_may_come_in_any_order_and_case() {
    let mut editor = Editor::on(SHAPES);
    let body =
        r#"{"jsonrpc":"2.0","id":"mine","method":"workspace/symbol","params":{"query":"ttl"}}"#;
    let length = format!("content-length: {}\r\n", body.len());
    let kind = "Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n";

    for headers in [format!("{length}{kind}"), format!("{kind}{length}")] {
        editor
            .client
            .write(format!("{headers}\r\n{body}").as_bytes());
        let response = editor.client.wait_for(|message| message["id"] == "mine");
        assert_eq!(response["result"][0]["name"], "total");
    }
}

#[test]
fn unknown_methods_and_wrong_parameters_get_their_errors() {
    let mut editor = Editor::on(SHAPES);
    let client = &mut editor.client;

    assert_eq!(
        client.refusal("textDocument/completion", json!({}))["code"],
        -32601
    );
    assert_eq!(client.refusal("$/unknown", Value::Null)["code"], -32601);
    assert_eq!(
        client.refusal("textDocument/hover", json!({ "position": -1 }))["code"],
        -32602
    );
    client.notify("unknown/notice", json!({}));
    client.notify("textDocument/didOpen", json!([1]));
    assert_goes_on(&mut editor);
}

#[test]
fn a_position_past_the_end_has_no_answer() {
    let mut editor = Editor::on(&[("a.c", "int n;\nint m = n\n"), ("empty.c", "")]);
    let most = u32::MAX as usize;

    for (path, line, character) in [
        ("a.c", 1, 10),
        ("a.c", 2, 0),
        ("a.c", most, most),
        ("empty.c", 0, 0),
    ] {
        for method in AT_POSITION {
            let answer = editor.ask(method, cursor(&editor.uri(path), line, character));
            assert_eq!(answer, Value::Null, "{method} at {line}:{character}");
        }
    }
}

#[test]
fn a_uri_is_read_however_it_is_encoded() {
    let mut editor = Editor::on(&[("a b+é#1%.c", "int n;\nint m = n;\n")]);
    let root = editor.project.root().display().to_string();

    for uri in [
        format!("file://{root}/a%20b%2B%C3%A9%231%25.c"),
        format!("FILE://localhost{root}/a%20b+%c3%a9%231%25%2ec"),
        format!("file:{root}/./x/../a b+é#1%.c"),
    ] {
        assert_eq!(
            editor.locations("definition", cursor(&uri, 1, 8)),
            ["a b+é#1%.c:1:4-5"],
            "{uri}"
        );
    }

    // Two spellings are one document, and the one that was opened is given back.
    let opened = format!("file://{root}/a%20b+%c3%a9%231%25.c");
    editor.client.open(&opened, "\nint n;\nint m = n;\n");
    let found = editor.ask("definition", cursor(&editor.uri("a b+é#1%.c"), 2, 8));
    assert_eq!(found[0]["uri"], opened);
}

#[test]
fn a_uri_of_no_file_in_the_root_has_no_answer() {
    let mut editor = Editor::on(SHAPES);
    editor.project.write("../home/secret.c", "int secret;\n");
    editor.project.write("blob.c", b"int n;\0");
    let root = editor.uri("");

    for uri in [
        lsp::uri(&editor.project.home().join("secret.c")),
        format!("{root}%2e%2e/home/secret.c"),
        format!("{root}absent.c"),
        format!("{root}blob.c"),
        format!("{root}a%00.c"),
        format!("{root}%ff%"),
        root.replace("file://", "file://elsewhere") + "main.cpp",
        root,
        "untitled:one".to_owned(),
        "file:".to_owned(),
        String::new(),
    ] {
        for method in AT_POSITION.into_iter().chain(OF_DOCUMENT) {
            assert_eq!(
                editor.ask(method, cursor(&uri, 0, 4)),
                Value::Null,
                "{method} of {uri}"
            );
        }
    }

    editor.client.open("untitled:one", "int n;");
    editor.client.open(
        &lsp::uri(&editor.project.home().join("secret.c")),
        "int secret;",
    );
    assert_eq!(editor.symbols("secret"), [""; 0]);
    assert_goes_on(&mut editor);
}

#[test]
fn a_file_that_is_not_utf8_counts_as_an_editor_would_open_it() {
    let project = Project::new(&[]);
    project.write("latin.c", b"/* \xe9\xe8 */ int n; int m = n;\n");
    let wide = "\u{feff}/* éè */ int n; int m = n;\n".encode_utf16();
    project.write(
        "wide.c",
        wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let mut editor = Editor::with(project, lsp::capabilities());

    for path in ["latin.c", "wide.c"] {
        let found = editor.locations("definition", cursor(&editor.uri(path), 0, 24));
        assert_eq!(found, [format!("{path}:1:13-14")]);
    }
}

#[test]
fn a_change_to_a_document_that_was_never_opened_is_ignored() {
    let mut editor = Editor::on(SHAPES);
    editor
        .client
        .edit(&editor.uri("shape.cpp"), 2, [(0, 0), (99, 0)], "");
    editor
        .client
        .notify("textDocument/didClose", editor.document("shape.h"));

    assert_goes_on(&mut editor);
    let logged = editor
        .client
        .wait_for(|message| message["method"] == "window/logMessage");
    assert!(
        logged["params"]["message"]
            .as_str()
            .unwrap()
            .contains("is not open")
    );
}

#[test]
#[cfg_attr(
    not(debug_assertions),
    ignore = "only a debug build can be made to panic"
)]
fn a_panic_costs_one_request() {
    let project = Project::new(SHAPES);
    let mut command = server(&project);
    command
        .env("XRTUI_PANIC", "textDocument/hover")
        .stderr(std::process::Stdio::null());
    let mut editor = Editor::running(&mut command, project, json!({}));

    // More of them than can run at once.
    for _ in 0..20 {
        let error = editor
            .client
            .refusal("textDocument/hover", editor.at("main.cpp", "‸total"));
        assert_eq!(error["code"], -32603);
    }
    assert_goes_on(&mut editor);
}

/// `ask` fails on an error, which is what a panic gives.
#[test]
fn no_request_fails_in_text_that_is_half_typed() {
    let mut editor = Editor::on(&[SHAPES, DRIVERS].concat());
    let mut random = fastrand::Rng::with_seed(3);
    let mut answers = 0;

    for _ in 0..60 {
        let (path, text) = random.choice([SHAPES, DRIVERS].concat()).unwrap();
        let cut = random.usize(..text.len());
        let rest = &text[text.len().min(cut + random.usize(..20))..];
        editor.open(
            path,
            &format!(
                "{}{}{rest}",
                &text[..cut],
                random.choice(["", "{", "/*", "\"", "é("]).unwrap()
            ),
        );

        let params = cursor(&editor.uri(path), random.usize(..5), random.usize(..16));
        for method in AT_POSITION.into_iter().chain(OF_DOCUMENT) {
            answers += usize::from(!editor.ask(method, params.clone()).is_null());
        }
    }
    assert!(answers > 200, "{answers}");
}
