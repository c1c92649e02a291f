//! Small checkouts written in a test, and their answers as short text that is easy to compare.

use serde_json::Value;

use crate::project::Project;

/// A checkout of files whose text is indented with the test's code.
pub fn checkout(files: &[(&str, &str)]) -> Project {
    let project = Project::new(&[]);
    for (path, text) in files {
        project.write(path, unindent(text));
    }
    project
}

/// Takes away the line break that opens a text, and the margin of the line after it from all lines.
pub fn unindent(text: &str) -> String {
    let Some(text) = text.strip_prefix('\n') else {
        return text.to_owned();
    };
    let margin = &text[..text.len() - text.trim_start_matches(' ').len()];
    text.trim_end()
        .lines()
        .map(|line| format!("{}\n", line.strip_prefix(margin).unwrap_or(line)))
        .collect()
}

/// A file's outline as `kind container::name`, with commas between.
pub fn outline(path: &str, text: &str) -> String {
    let entry = |hit: &Value| {
        let kind = field(hit, "kind");
        let name = field(hit, "name");
        match hit["container"].as_str() {
            Some(container) => format!("{kind} {container}::{name}"),
            None => format!("{kind} {name}"),
        }
    };

    let hits = Project::new(&[(path, text)]).json(&["outline", path]);
    hits.iter().map(entry).collect::<Vec<_>>().join(", ")
}

/// Some fields of each of a command's hits, with commas between the hits.
pub fn fields(project: &Project, arguments: &[&str], names: &[&str]) -> String {
    let entry = |hit: &Value| {
        let values: Vec<String> = names.iter().map(|name| field(hit, name)).collect();
        values.join(" ")
    };

    let hits = project.json(arguments);
    hits.iter().map(entry).collect::<Vec<_>>().join(", ")
}

/// The lines with a name in one file, as `line kind scope`.
pub fn references(path: &str, text: &str, name: &str) -> String {
    fields(
        &Project::new(&[(path, text)]),
        &["search", &format!("refs:{name}")],
        &["line", "kind", "scope"],
    )
}

/// A hit's field as text, with `-` for none.
fn field(hit: &Value, name: &str) -> String {
    match &hit[name] {
        Value::String(text) => text.clone(),
        Value::Null => "-".to_owned(),
        other => other.to_string(),
    }
}
