//! Holds the language server's answers to the command line's, at each mark of the cases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use crate::answers::{Answers, Hit, Line, Place};
use crate::cases::{self, Case};
use crate::lsp::{self, Client};
use crate::notation::{Notes, word_at};
use crate::project::Project;

/// Each command that the protocol has a request for.
const SERVED: [&str; 9] = [
    "def",
    "decls",
    "type",
    "uses",
    "overrides",
    "derived",
    "callers",
    "callees",
    "family",
];

/// What may refuse a rename whose lines are all certain.
const OBSTACLES: [&str; 3] = ["is incomplete", "write the two out", "names its file"];

#[test]
fn the_server_answers_as_the_command_line_does() {
    cases::assert_no_faults(&cases::chosen(), |case| {
        let project = case.check_out();
        let mut client = start(&project);
        let code: Vec<_> = case
            .files
            .iter()
            .filter(|(path, _)| is_code(path))
            .collect();

        // The questions are asked first with a half of the files emptied in the editor, so that whatever
        // the server keeps of those answers is wrong.
        let uris = code
            .iter()
            .step_by(2)
            .map(|(path, _)| lsp::uri(&project.root().join(path)));
        uris.clone().for_each(|uri| client.open(&uri, ""));
        disagreements(case, &project, &mut client);
        uris.for_each(|uri| {
            client.notify(
                "textDocument/didClose",
                json!({ "textDocument": { "uri": uri } }),
            )
        });
        let mut faults = disagreements(case, &project, &mut client);

        // The same again, where the editor has all the text and the disk has none.
        let emptied = case.check_out();
        code.iter().for_each(|(path, _)| emptied.write(path, ""));
        let mut client = start(&emptied);

        let uri = |path: &str| lsp::uri(&emptied.root().join(path));
        for (path, text) in code.iter().rev().step_by(2) {
            client.open(&uri(path), text);
        }
        Served {
            client: &mut client,
            root: &emptied.root(),
        }
        .faults(case, &project);
        for (path, text) in code {
            client.open(&uri(path), text);
        }

        let mut unsaved = Served {
            client: &mut client,
            root: &emptied.root(),
        };
        faults.extend(
            unsaved
                .faults(case, &project)
                .into_iter()
                .map(|fault| format!("unsaved: {fault}")),
        );
        faults
    });
}

/// Settings, ignore rules and a build's files count once they are saved.
fn is_code(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap();
    !name.starts_with('.') && name != "compile_commands.json"
}

fn start(project: &Project) -> Client {
    let mut client = Client::spawn(&mut project.command(&["lsp", "--stdio"]));
    let mut capabilities = lsp::capabilities();
    capabilities["general"] = json!({ "positionEncodings": ["utf-8"] });

    client
        .initialise(json!({ "rootUri": lsp::uri(&project.root()), "capabilities": capabilities }));
    client.wait_until_indexed();
    client
}

fn disagreements(case: &Case, project: &Project, client: &mut Client) -> Vec<String> {
    Served {
        client,
        root: &project.root(),
    }
    .faults(case, project)
}

struct Served<'a> {
    client: &'a mut Client,
    root: &'a Path,
}

/// The last letter of a word that ends just before a place.
fn word_before(case: &Case, place: &Place) -> Option<Place> {
    let line = case.files[&place.line.path]
        .lines()
        .nth(place.line.number - 1)?;
    let column = Some(place.column - 1).filter(|&column| column > 0)?;

    let ends_word = word_at(line, place.column).is_empty() && !word_at(line, column).is_empty();
    ends_word.then(|| Place {
        line: place.line.clone(),
        column,
    })
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn lines<'p>(places: impl IntoIterator<Item = &'p Place>) -> BTreeSet<&'p Line> {
    places.into_iter().map(|place| &place.line).collect()
}

impl Served<'_> {
    fn faults(&mut self, case: &Case, saved: &Project) -> Vec<String> {
        let mut by_command = BTreeMap::<&str, BTreeSet<&Place>>::new();
        let notes = Notes::read(case).unwrap();
        for mark in notes
            .marks
            .iter()
            .filter(|mark| SERVED.contains(&&*mark.command))
        {
            by_command
                .entry(&mark.command)
                .or_default()
                .insert(&mark.target);
        }

        let mut faults = Vec::new();
        for (command, targets) in by_command {
            let before: Vec<Place> = targets
                .iter()
                .filter_map(|target| word_before(case, target))
                .collect();
            let all = targets
                .iter()
                .copied()
                .chain(&before)
                .collect::<BTreeSet<_>>();
            let answers = Answers::ask(saved.command(&[command]), all).unwrap();

            for target in targets {
                // A cursor stands between two characters, and so also at the end of a word.
                let meant = word_before(case, target).filter(|_| answers.to(target).is_empty());
                let printed = answers
                    .to(meant.as_ref().unwrap_or(target))
                    .iter()
                    .filter(|hit| hit.is_in_checkout());
                let fault = self.fault(command, target, &printed.collect::<Vec<_>>());
                faults.extend(fault.map(|fault| format!("{command} at {target}: {fault}")));
            }
        }
        faults
    }

    fn fault(&mut self, command: &str, target: &Place, hits: &[&Hit]) -> Option<String> {
        let printed: Vec<Place> = hits.iter().map(|hit| hit.place()).collect();
        let mut served = match command {
            "def" => self.locations("definition", target),
            "decls" if printed.is_empty() => return None,
            "decls" => self.locations("declaration", target),
            "type" => self.locations("typeDefinition", target),
            "uses" => self.locations("references", target),
            "overrides" | "derived" => self.locations("implementation", target),
            "callers" => self.calls("incomingCalls", target),
            "callees" => self.calls("outgoingCalls", target),
            _ => match (self.renamed(target), hits.iter().all(|hit| hit.certain)) {
                (Ok(places), true) => places,
                (Ok(_), false) => return Some("renamed, though a line is doubted".to_owned()),
                (Err(why), true) if !OBSTACLES.iter().any(|known| why.contains(known)) => {
                    return Some(why);
                }
                (Err(_), _) => return None,
            },
        };
        served.retain(|place| !place.line.path.starts_with('/'));

        let agrees = match command {
            // The command also lists the definitions that a pointer leads to.
            "callees" => {
                let calls = hits
                    .iter()
                    .zip(&printed)
                    .filter(|(hit, _)| hit.role == "call");
                lines(&served) == lines(calls.map(|(_, place)| place))
            }
            // A line is printed once, and has a location for each of its names.
            "def" => served.first() == printed.first() && lines(&served) == lines(&printed),
            _ => lines(&served) == lines(&printed),
        };

        let is_certain =
            |place: &&Place| hits.iter().any(|hit| hit.certain && hit.place() == **place);
        let is_doubted = |place: &&Place| !is_certain(place) && printed.contains(place);
        let is_ordered = matches!(command, "callers" | "callees" | "family")
            || !served
                .iter()
                .skip_while(|place| !is_doubted(place))
                .any(|place| is_certain(&place));

        let words = |places: &[Place]| {
            places
                .iter()
                .map(Place::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        (!agrees || !is_ordered)
            .then(|| format!("printed [{}], served [{}]", words(&printed), words(&served)))
    }

    fn cursor(&self, target: &Place) -> Value {
        let uri = lsp::uri(&self.root.join(&target.line.path));
        let mut params = lsp::cursor(&uri, target.line.number - 1, target.column - 1);
        params["context"] = json!({ "includeDeclaration": false });
        params["newName"] = "renamed".into();
        params
    }

    fn place(&self, uri: &Value, range: &Value) -> Place {
        let from_one = |field: &str| range["start"][field].as_u64().unwrap() as usize + 1;
        let line = Line {
            path: lsp::path_in(self.root, uri),
            number: from_one("line"),
        };
        Place {
            line,
            column: from_one("character"),
        }
    }

    fn locations(&mut self, method: &str, target: &Place) -> Vec<Place> {
        let found = self
            .client
            .ask(&format!("textDocument/{method}"), self.cursor(target));
        list(&found)
            .map(|at| self.place(&at["uri"], &at["range"]))
            .collect()
    }

    fn calls(&mut self, method: &str, target: &Place) -> Vec<Place> {
        let roots = self
            .client
            .ask("textDocument/prepareCallHierarchy", self.cursor(target));

        let mut places = Vec::new();
        for root in list(&roots) {
            let calls = self
                .client
                .ask(&format!("callHierarchy/{method}"), json!({ "item": root }));
            for call in list(&calls) {
                let caller = call.get("from").unwrap_or(root);
                places.extend(
                    list(&call["fromRanges"]).map(|range| self.place(&caller["uri"], range)),
                );
            }
        }
        places
    }

    fn renamed(&mut self, target: &Place) -> Result<Vec<Place>, String> {
        let id = self.client.send("textDocument/rename", self.cursor(target));
        let response = self.client.response(id);

        if let Some(error) = response.get("error") {
            return Err(error["message"].to_string());
        }

        let mut places = Vec::new();
        for file in list(&response["result"]["documentChanges"]) {
            let uri = &file["textDocument"]["uri"];
            places.extend(list(&file["edits"]).map(|edit| self.place(uri, &edit["range"])));
        }
        Ok(places)
    }
}
