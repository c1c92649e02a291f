//! A checkout with a server on it, asked in the words of its text.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::lsp::{self, Client};
use crate::project::Project;

pub const SHAPES: &[(&str, &str)] = &[
    (
        "shape.h",
        "\
struct Shape {
  // How much it covers.
  // It is never negative.
  virtual int area() const = 0;
  int sides;
};
struct Square : Shape {
  Square(int side);
  ~Square();
  int area() const override;
  int side;
};
struct Tile : Square {};
int total(const Shape &shape);
",
    ),
    (
        "shape.cpp",
        "\
#include \"shape.h\"
Square::Square(int length) : side(length) {}
Square::~Square() {}
int Square::area() const {
  return side * side;
}
int total(const Shape &shape) {
  return shape.area() + shape.sides;
}
",
    ),
    (
        "main.cpp",
        "\
#include \"shape.h\"
int main() {
  Square square(2);
  square.sides = 4;
  return total(square) + total(square);
}
",
    ),
];

pub const DRIVERS: &[(&str, &str)] = &[
    (
        "ops.h",
        "struct ops {\n  int (*read)(int size);\n};\nint fetch(struct ops *ops);\n",
    ),
    (
        "disk.c",
        "\
#include \"ops.h\"
static int disk_read(int size) { return size; }
struct ops disk_ops = { .read = disk_read };
int probe(void) { return disk_read(0); }
",
    ),
    (
        "core.c",
        "#include \"ops.h\"\nint fetch(struct ops *ops) {\n  return ops->read(1);\n}\n",
    ),
];

pub struct Editor {
    pub client: Client,
    pub project: Project,
    pub capabilities: Value,
}

pub fn server(project: &Project) -> Command {
    project.command(&["lsp", "--stdio"])
}

/// A request about where `‸` stands in a piece of a text. Characters count as in UTF-16.
pub fn cursor_in(uri: &str, text: &str, piece: &str) -> Value {
    let start = text
        .find(&piece.replace('‸', ""))
        .expect("the piece is in the text");
    let before = &text[..start + piece.find('‸').expect("the piece has a cursor")];

    let in_line = before.rsplit('\n').next().unwrap();
    lsp::cursor(
        uri,
        before.matches('\n').count(),
        in_line.encode_utf16().count(),
    )
}

/// `line:character-character`, the line from 1.
pub fn brief(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    let line = start["line"].as_u64().unwrap() + 1;
    format!("{line}:{}-{}", start["character"], end["character"])
}

pub fn each(list: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array()
        .into_iter()
        .flatten()
        .map(describe)
        .collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Editor {
    pub fn on(files: &[(&str, &str)]) -> Editor {
        Editor::with(Project::new(files), lsp::capabilities())
    }

    pub fn with(project: Project, capabilities: Value) -> Editor {
        let mut editor = Editor::running(&mut server(&project), project, capabilities);
        editor.client.wait_until_indexed();
        editor
    }

    /// Its index may not be there yet.
    pub fn running(command: &mut Command, project: Project, mut capabilities: Value) -> Editor {
        capabilities["window"] = json!({ "workDoneProgress": true });
        let params = json!({ "rootUri": lsp::uri(&project.root()), "capabilities": capabilities });

        let mut client = Client::spawn(command);
        Editor {
            capabilities: client.initialise(params),
            client,
            project,
        }
    }

    pub fn uri(&self, path: &str) -> String {
        lsp::uri(&self.project.root().join(path))
    }

    pub fn document(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) } })
    }

    pub fn saved(&self, path: &str) -> String {
        fs::read_to_string(self.project.root().join(path)).unwrap()
    }

    pub fn open(&mut self, path: &str, text: &str) {
        self.client.open(&self.uri(path), text);
    }

    /// A request about a piece of a saved file.
    pub fn at(&self, path: &str, piece: &str) -> Value {
        cursor_in(&self.uri(path), &self.saved(path), piece)
    }

    /// `method` is without its `textDocument/`.
    pub fn ask(&mut self, method: &str, mut params: Value) -> Value {
        if method == "references" && params["context"].is_null() {
            params["context"] = json!({ "includeDeclaration": false });
        }
        self.client.ask(&format!("textDocument/{method}"), params)
    }

    pub fn path(&self, uri: &Value) -> String {
        lsp::path_in(&self.project.root(), uri)
    }

    /// Each as `path:line:character-character`.
    pub fn locations(&mut self, method: &str, params: Value) -> Vec<String> {
        let found = self.ask(method, params);
        each(&found, |at| {
            format!("{}:{}", self.path(&at["uri"]), brief(&at["range"]))
        })
    }

    pub fn follow(&mut self, method: &str, path: &str, piece: &str) -> Vec<String> {
        self.locations(method, self.at(path, piece))
    }

    pub fn hover(&mut self, path: &str, piece: &str) -> String {
        text(&self.ask("hover", self.at(path, piece))["contents"]["value"])
    }

    pub fn symbols(&mut self, query: &str) -> Vec<String> {
        let found = self
            .client
            .ask("workspace/symbol", json!({ "query": query }));
        each(&found, |symbol| {
            format!(
                "{} {}",
                text(&symbol["name"]),
                self.path(&symbol["location"]["uri"])
            )
        })
    }
}
