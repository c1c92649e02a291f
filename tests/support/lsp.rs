//! A client of the language server, over its pipes. Any output that is not the protocol fails it.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Value, json};

/// Only a hang lasts this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub child: Child,
    input: Option<ChildStdin>,
    output: Receiver<Result<Value, String>>,
    /// The messages that have come, and that nobody has waited for.
    pub heard: Vec<Value>,
    last_id: u64,
}

pub fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'_')
        .remove(b'-');
    format!(
        "file://{}",
        percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)
    )
}

/// A URI's path from a root, or else its whole path.
pub fn path_in(root: &Path, uri: &Value) -> String {
    let path = percent_decode_str(&uri.as_str().unwrap()["file://".len()..]).decode_utf8_lossy();
    let inside = path.strip_prefix(&format!("{}/", root.display()));
    inside.unwrap_or(&path).to_owned()
}

/// What an editor of today can do.
pub fn capabilities() -> Value {
    json!({
        "window": { "workDoneProgress": true },
        "workspace": { "workspaceEdit": { "documentChanges": true } },
        "textDocument": {
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
            "rename": { "prepareSupport": true },
        },
    })
}

fn read_message(output: &mut impl BufRead) -> Option<Result<Value, String>> {
    let mut header = String::new();
    output
        .read_line(&mut header)
        .ok()
        .filter(|&count| count > 0)?;
    output.read_line(&mut header).ok()?;

    let length = header
        .strip_prefix("Content-Length: ")
        .and_then(|rest| rest.strip_suffix("\r\n\r\n"));
    let Some(length) = length.and_then(|length| length.parse().ok()) else {
        return Some(Err(header));
    };

    let mut body = Vec::new();
    output.take(length).read_to_end(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(|error| error.to_string()))
}

impl Client {
    pub fn spawn(command: &mut Command) -> Client {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();

        let (sender, output) = channel();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            while read_message(&mut stdout).is_some_and(|message| sender.send(message).is_ok()) {}
        });

        Client {
            input: child.stdin.take(),
            child,
            output,
            heard: Vec::new(),
            last_id: 0,
        }
    }

    /// Returns the server's capabilities.
    pub fn initialise(&mut self, params: Value) -> Value {
        let result = self.ask("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].clone()
    }

    pub fn wait_until_indexed(&mut self) {
        self.wait_for(|message| message["params"]["value"]["kind"] == "end");
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn write_framed(&mut self, body: &[u8]) {
        self.write(
            &[
                format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(),
                body,
            ]
            .concat(),
        );
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.write_framed(message.to_string().as_bytes());
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let message =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.write_framed(message.to_string().as_bytes());
        self.last_id
    }

    pub fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id)
    }

    /// The result of a request that must not fail.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.response(id);
        assert!(response.get("result").is_some(), "{method}: {response}");
        response["result"].take()
    }

    /// The error of a request that must fail.
    #[track_caller]
    pub fn refusal(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_some(), "{method}: {response}");
        response["error"].take()
    }

    /// Takes the first message that passes a test.
    #[track_caller]
    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        if let Some(position) = self.heard.iter().position(&is_it) {
            return self.heard.remove(position);
        }

        loop {
            let message = self.next().expect("the server has ended");
            if is_it(&message) {
                return message;
            }
            self.heard.push(message);
        }
    }

    #[track_caller]
    fn next(&mut self) -> Option<Value> {
        match self.output.recv_timeout(PATIENCE) {
            Ok(message) => Some(message.expect("the output is not the protocol")),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("stuck after {:#?}", self.heard),
        }
    }

    /// Takes the lines that the user has been shown.
    pub fn shown(&mut self) -> Vec<String> {
        let shown = self
            .heard
            .extract_if(.., |message| message["method"] == "window/showMessage");
        shown
            .map(|message| message["params"]["message"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "c", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Replaces what lies between two pairs of a line and a character.
    pub fn edit(&mut self, uri: &str, version: usize, ends: [(usize, usize); 2], text: &str) {
        let [start, end] =
            ends.map(|(line, character)| json!({ "line": line, "character": character }));
        let params = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "range": { "start": start, "end": end }, "text": text }],
        });
        self.notify("textDocument/didChange", params);
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Reads the rest of the output, and returns how the server ended.
    pub fn ending(&mut self) -> ExitStatus {
        while let Some(message) = self.next() {
            self.heard.push(message);
        }
        self.child.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The parameters of a request about a position. Both numbers start at 0.
pub fn cursor(uri: &str, line: usize, character: usize) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } })
}
