//! The language server, from writing a message to its pipe to reading the answer.

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::Bench;
use crate::lsp::{Client, capabilities, cursor, uri};
use crate::measure::{self, milliseconds, milliseconds_with_tail};
use crate::navigation::calls;

const LAUNCHES: usize = 10;
/// How many files stay open.
const OPEN_FILES: usize = 20;
/// How many edits each file gets.
const EDITS: usize = 3;
/// After so long, the server counts as at rest.
const REST: Duration = Duration::from_secs(5);

/// A call, in the protocol's terms.
struct Call {
    uri: String,
    text: String,
    line: usize,
    character: usize,
    name: String,
}

impl Call {
    fn at(bench: &Bench, place: &str) -> Option<Call> {
        let [path, line, column] = place.split(':').collect::<Vec<_>>().try_into().ok()?;
        let text = fs::read_to_string(bench.tree.join(path)).ok()?;
        let (line, character) = (
            line.parse::<usize>().ok()? - 1,
            column.parse::<usize>().ok()? - 1,
        );

        let rest = text.lines().nth(line)?.get(character..)?;
        let name = rest
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()?;
        Some(Call {
            uri: uri(&bench.tree.join(path)),
            name: name.to_owned(),
            text,
            line,
            character,
        })
    }

    /// The seconds since a moment at which its definition has come, and whether there is one.
    fn follow(&self, client: &mut Client, lines_added: usize, since: Instant) -> (f64, bool) {
        let place = cursor(&self.uri, self.line + lines_added, self.character);
        let found = client.ask("textDocument/definition", place);
        (since.elapsed().as_secs_f64(), !found[0].is_null())
    }
}

fn launch(bench: &Bench) -> Client {
    let mut client = Client::spawn(&mut bench.xrtui(&["lsp", "--stdio"]));
    let mut capabilities = capabilities();
    capabilities["general"] = json!({ "positionEncodings": ["utf-8"] });
    client.initialise(json!({ "rootUri": uri(&bench.tree), "capabilities": capabilities }));
    client
}

fn report(what: &str, samples: &[f64]) {
    let times = milliseconds_with_tail(samples, 95);
    println!("{what}: {times} of {}", samples.len());
}

fn first_answers(bench: &Bench, calls: &[Call], what: &str, prepare: impl Fn()) {
    let first_answer = |call: &Call| {
        prepare();
        let launched = Instant::now();
        let mut client = launch(bench);
        client.open(&call.uri, &call.text);
        let (seconds, is_found) = call.follow(&mut client, 0, launched);
        assert!(is_found, "{} has no definition", call.name);
        seconds
    };

    let spread = calls.iter().step_by(calls.len().div_ceil(LAUNCHES));
    let seconds: Vec<f64> = spread.map(first_answer).collect();
    println!(
        "{what} launch to first definition: {}",
        milliseconds(&seconds)
    );
}

/// Each edit declares a name, so it changes what the index says of its file.
fn definitions(client: &mut Client, calls: &[Call]) {
    let (mut after_opening, mut after_edit, mut again) = (Vec::new(), Vec::new(), Vec::new());
    let mut found = 0;

    for (index, call) in calls.iter().enumerate() {
        if let Some(oldest) = index.checked_sub(OPEN_FILES) {
            let document = json!({ "uri": calls[oldest].uri });
            client.notify("textDocument/didClose", json!({ "textDocument": document }));
        }

        let opened = Instant::now();
        client.open(&call.uri, &call.text);
        after_opening.push(call.follow(client, 0, opened).0);

        for edit in 1..=EDITS {
            let edited = Instant::now();
            client.edit(
                &call.uri,
                1 + edit,
                [(0, 0); 2],
                &format!("int added_{edit};\n"),
            );
            let (seconds, is_found) = call.follow(client, edit, edited);
            after_edit.push(seconds);
            found += usize::from(is_found);
        }
        again.push(call.follow(client, EDITS, Instant::now()).0);
    }

    report("opening a file to a definition", &after_opening);
    report("an edit to a definition", &after_edit);
    println!("  {found} of these had an answer");
    report("a definition with no edit before it", &again);
}

/// A server at rest has given back the pages of its index, and must fetch them again.
fn after_rests(client: &mut Client, calls: &[Call]) {
    let after_rest = |call: &Call| {
        std::thread::sleep(Duration::from_millis(1500));
        let edited = Instant::now();
        client.edit(&call.uri, 2 + EDITS, [(0, 0); 2], "int added_last;\n");
        call.follow(client, EDITS + 1, edited).0
    };
    let seconds: Vec<f64> = calls
        .iter()
        .rev()
        .take(OPEN_FILES)
        .map(after_rest)
        .collect();
    report("an edit to a definition, after a rest", &seconds);
}

/// What it costs to find such a name with no index.
fn peers(bench: &Bench, calls: &[Call]) {
    let search =
        |call: &Call| measure::run(&mut bench.command("rg", &["-nw", &call.name, "."])).seconds;
    let spread = calls.iter().step_by(calls.len().div_ceil(LAUNCHES));
    println!(
        "  rg -w for such a name: {}",
        milliseconds(&spread.map(search).collect::<Vec<_>>())
    );
}

/// A common name is followed while its references are being listed.
fn beside_slow_request(bench: &Bench, client: &mut Client, calls: &[Call], common: &str) {
    let Some(call) = calls.iter().find(|call| call.name == common) else {
        return println!("no call in the sample is of {common}; name one that is with --common");
    };

    client.open(&call.uri, &call.text);
    let mut params = cursor(&call.uri, call.line, call.character);
    params["context"] = json!({ "includeDeclaration": true });
    let asked = Instant::now();
    let slow = client.send("textDocument/references", params);

    let is_answered = |client: &Client| client.heard.iter().any(|message| message["id"] == slow);
    let mut meanwhile = Vec::new();
    while !is_answered(client) {
        meanwhile.push(call.follow(client, 0, Instant::now()).0);
        std::thread::sleep(Duration::from_millis(50));
    }

    let seconds = asked.elapsed().as_secs_f64();
    let count = client.response(slow)["result"]
        .as_array()
        .map_or(0, Vec::<Value>::len);
    let command = measure::run(&mut bench.xrtui(&["uses", common])).seconds;
    println!("{count} references of {common}: {seconds:.1} s; `xrtui uses` {command:.1} s");
    report("  a definition meanwhile", &meanwhile);
}

fn memory_at_rest(client: &Client, when: &str) {
    std::thread::sleep(REST);
    let status = fs::read_to_string(format!("/proc/{}/status", client.child.id())).unwrap();
    let megabytes = |field: &str| {
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
            * 1.024
            / 1000.0
    };
    println!(
        "at rest {when}: {:.0} MB resident, {:.0} MB of it not mapped from files",
        megabytes("VmRSS"),
        megabytes("RssAnon")
    );
}

pub fn latencies(bench: &Bench, extensions: &[String], common: &str) {
    let places = calls(bench, extensions);
    let mut calls: Vec<Call> = places
        .iter()
        .filter_map(|place| Call::at(bench, place))
        .collect();

    // Only calls that lead somewhere are timed.
    let mut client = launch(bench);
    calls.retain(|call| call.follow(&mut client, 0, Instant::now()).1);
    drop(client);
    first_answers(bench, &calls, "warm", || ());

    let mut client = launch(bench);
    client.wait_until_indexed();
    memory_at_rest(&client, "after the launch");
    definitions(&mut client, &calls);
    after_rests(&mut client, &calls);
    peers(bench, &calls);
    memory_at_rest(&client, "after those");
    beside_slow_request(bench, &mut client, &calls, common);
    memory_at_rest(&client, "after those");
    drop(client);

    let clear = || _ = measure::run(&mut bench.xrtui(&["index", "--clear"]));
    first_answers(bench, &calls, "cold", clear);

    clear();
    let mut client = launch(bench);
    client.wait_until_indexed();
    memory_at_rest(&client, "after the first index");
}
