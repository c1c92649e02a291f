//! Sources with their expected answers marked in place, so that a new case costs a minute.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use crate::project::Project;

/// Takes the `‹label›` and `«label»` marks out of the files. Each mark comes with its `path:line:column`.
fn unmark(files: &[(&str, &str)]) -> (Project, Vec<(char, String, String)>) {
    let (project, mut marks) = (Project::new(&[]), Vec::new());
    for (path, text) in files {
        let (mut clean, mut rest) = (String::new(), *text);
        while let Some((before, after)) = rest.split_once(['‹', '«']) {
            clean += before;
            let (label, after) = after.split_once(['›', '»']).unwrap();
            let (line, column) = (
                clean.matches('\n').count() + 1,
                clean.rsplit('\n').next().unwrap().len() + 1,
            );
            marks.push((
                rest[before.len()..].chars().next().unwrap(),
                label.to_owned(),
                format!("{path}:{line}:{column}"),
            ));
            rest = after;
        }
        project.write(path, clean + rest);
    }
    (project, marks)
}

/// Each name marked `«a»` must lead first, and for certain, to the one marked `‹a›`. With `«?a»` the answer must not be
/// certain, and with `«»` there must be no certain answer.
#[track_caller]
pub fn assert_definitions(files: &[(&str, &str)]) {
    let (project, marks) = unmark(files);
    let uses: Vec<_> = marks.iter().filter(|(sort, ..)| *sort == '«').collect();
    let mut child = project
        .command(&["def", "--format", "json", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(
            uses.iter()
                .map(|(.., place)| format!("{place}\n"))
                .collect::<String>()
                .as_bytes(),
        )
        .unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let hits: Vec<Value> = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let mut wrong = Vec::new();
    for (_, label, place) in &uses {
        let first = hits.iter().find(|hit| hit["from"] == **place);
        let got = first.map(|hit| {
            (
                format!(
                    "{}:{}:{}",
                    hit["path"].as_str().unwrap(),
                    hit["line"],
                    hit["column"]
                ),
                hit["certain"] == true,
            )
        });
        let wanted = marks
            .iter()
            .find(|(sort, own, _)| *sort == '‹' && own == label.trim_start_matches('?'));
        let wanted = wanted.map(|(.., place)| (place.clone(), !label.starts_with('?')));
        if got != wanted
            && !(label.is_empty() && got.as_ref().is_some_and(|(_, is_certain)| !is_certain))
        {
            wrong.push(format!("{place} «{label}»: wanted {wanted:?}, got {got:?}"));
        }
    }
    assert!(
        !uses.is_empty() && wrong.is_empty(),
        "\n{}",
        wrong.join("\n")
    );
}

/// A file's outline as `kind container::name`, with commas between.
pub fn outline(path: &str, text: &str) -> String {
    let entry = |hit: &Value| {
        let container = hit["container"]
            .as_str()
            .map(|container| format!("{container}::"))
            .unwrap_or_default();
        format!(
            "{} {container}{}",
            hit["kind"].as_str().unwrap(),
            hit["name"].as_str().unwrap()
        )
    };
    Project::new(&[(path, text)])
        .json(&["outline", path])
        .iter()
        .map(entry)
        .collect::<Vec<_>>()
        .join(", ")
}

/// The hits of a command as `line`, with some fields of each, with commas between.
pub fn fields(project: &Project, arguments: &[&str], names: &[&str]) -> String {
    let field = |value: &Value| {
        value.as_str().map_or_else(
            || {
                if value.is_null() {
                    "-".to_owned()
                } else {
                    value.to_string()
                }
            },
            str::to_owned,
        )
    };
    let entry = |hit: &Value| {
        names
            .iter()
            .map(|name| field(&hit[name]))
            .collect::<Vec<_>>()
            .join(" ")
    };
    project
        .json(arguments)
        .iter()
        .map(entry)
        .collect::<Vec<_>>()
        .join(", ")
}

/// The lines with a name in one file, as `line kind scope`.
pub fn references(path: &str, text: &str, name: &str) -> String {
    fields(
        &Project::new(&[(path, text)]),
        &["search", &format!("refs:{name}")],
        &["line", "kind", "scope"],
    )
}
