//! The command `map`.

use std::ffi::OsStr;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::Format;
use super::asker::report_gaps;
use super::output::Printer;
use super::session::Session;
use super::{Outcome, stream};
use crate::display::drawing::{Arrow, Drawing, Shape};
use crate::display::{cut_end, fit, grouped, map, visible};
use crate::engine::{Area, Engine, FileHits, Neighbour, Survey, Symbol};
use crate::platform;

/// How many of a part's neighbours text names, on each side.
const NEIGHBOURS_IN_TEXT: usize = 6;
const TITLE_WIDTH: usize = 15;
const LONGEST_SUMMARY: usize = 120;

pub fn print(session: &mut Session, typed: &OsStr) -> Result<Outcome> {
    let folder = session.paths.in_checkout(platform::bytes_of(typed))?;
    let surveys =
        session.with_engine(|session, engine| engine.map(&folder, session.prefer.as_deref()))?;
    let whole = &surveys[0];

    let mut printer = Printer::new(session.format, session.paths.clone());
    if let Some(notation) = session.notation {
        stream::stdout().write_all(drawing(whole).in_notation(notation).as_bytes())?;
    } else if session.format == Format::Text {
        for (index, survey) in surveys.iter().enumerate() {
            if index > 0 {
                printer.line(&[])?;
            }
            print_text(&mut printer, survey)?;
        }
    } else {
        for survey in &surveys {
            let facts = session.with_engine(|session, engine| {
                Ok(facts(engine, survey, session.prefer.as_deref()))
            })?;
            for (line, fact) in facts {
                printer.print_hit(&line, &typed.to_string_lossy(), &fact)?;
            }
        }
    }

    printer.flush()?;
    report_gaps(&whole.gaps);
    Ok(if whole.files > 0 {
        Outcome::Found
    } else {
        Outcome::Nothing
    })
}

fn print_text(printer: &mut Printer, survey: &Survey) -> io::Result<()> {
    let languages: Vec<String> = map::languages(survey)
        .map(|(_, words)| format!(", {words}"))
        .collect();
    let size = format!(
        "  {}{}",
        map::extent(survey.files, survey.bytes),
        languages.concat()
    );
    printer.line(&[("1", &map::area(&survey.area)), ("", &size)])?;

    let readme = survey
        .readme
        .iter()
        .map(|readme| match readme.summary.as_str() {
            "" => readme.path.to_string(),
            summary => cut_end(&visible(summary.as_bytes()), LONGEST_SUMMARY),
        });
    let mut entries: Vec<String> = survey
        .entries
        .iter()
        .map(|entry| format!("{} {}:{}", entry.name, entry.path, entry.line))
        .collect();
    entries.extend(more(survey.entry_files, entries.len()).filter(|_| !survey.entries.is_empty()));

    let most_used = |is_type: bool| {
        let sort = survey
            .most_used
            .iter()
            .filter(|popular| popular.symbol.kind.is_type() == is_type);
        sort.map(|popular| format!("{} {}", popular.symbol.name, grouped(popular.files)))
            .collect()
    };
    let rows: [(&str, Vec<String>); 7] = [
        ("README", readme.collect()),
        ("starts at", entries),
        (
            "main files",
            survey
                .main_files
                .iter()
                .map(|file| format!("{} {}", file.path, map::size(file.bytes)))
                .collect(),
        ),
        ("most used", most_used(true)),
        ("most called", most_used(false)),
        ("depends on", neighbours(&survey.depends_on)),
        ("used by", neighbours(&survey.used_by)),
    ];

    for (title, items) in rows.into_iter().filter(|(_, items)| !items.is_empty()) {
        printer.line(&[
            ("2", &fit(&format!("  {title}"), TITLE_WIDTH)),
            ("", &items.join(" · ")),
        ])?;
    }
    Ok(())
}

fn neighbours(all: &[Neighbour]) -> Vec<String> {
    let first = all.iter().take(NEIGHBOURS_IN_TEXT);
    let named = first.map(|other| {
        format!(
            "{}{} {}",
            map::area(&other.area),
            map::doubt(other),
            grouped(other.lines)
        )
    });
    named.chain(more(all.len(), NEIGHBOURS_IN_TEXT)).collect()
}

fn more(all: usize, listed: usize) -> Option<String> {
    (all > listed).then(|| format!("{} more", grouped(all - listed)))
}

/// Each fact on a line that bears it out, with the fields that it adds to that hit.
fn facts(engine: &Engine, survey: &Survey, prefer: Option<&str>) -> Vec<(FileHits, Value)> {
    let own = &survey.area;
    let line_of = |symbol: &Symbol| engine.hits_of(std::slice::from_ref(symbol)).pop();
    let between = |from: &Area, to: &Area| engine.line_between(from, to, prefer);

    let mut facts = Vec::new();
    let mut add = |fact: &str, line: Option<FileHits>, mut fields: Value| {
        fields["part"] = map::area(own).into();
        fields["fact"] = fact.into();
        facts.extend(line.map(|line| (line, fields)));
    };

    add("size", engine.line_of(survey), size_fields(survey));
    for entry in &survey.entries {
        add("entry", line_of(entry), json!({}));
    }
    for file in &survey.main_files {
        let fields = json!({ "bytes": file.bytes });
        add("main-file", engine.line_in(&file.path, 1), fields);
    }
    for popular in &survey.most_used {
        let fields = json!({ "files": popular.files });
        add("most-used", line_of(&popular.symbol), fields);
    }

    for other in &survey.depends_on {
        add(
            "depends-on",
            between(own, &other.area),
            neighbour_fields(other),
        );
    }
    for other in &survey.used_by {
        add(
            "used-by",
            between(&other.area, own),
            neighbour_fields(other),
        );
    }
    facts
}

fn size_fields(survey: &Survey) -> Value {
    let languages: serde_json::Map<String, Value> = survey
        .languages
        .iter()
        .map(|share| (share.language.to_owned(), share.bytes.into()))
        .collect();
    json!({ "files": survey.files, "bytes": survey.bytes, "languages": languages })
}

fn neighbour_fields(other: &Neighbour) -> Value {
    json!({ "other": map::area(&other.area), "includes": other.lines })
}

/// The parts, and how many includes lead from each to another.
fn drawing(whole: &Survey) -> Drawing {
    let mut drawing = Drawing::default();
    let label = |area: &Area| Shape {
        label: map::area(area),
        is_bold: false,
    };
    drawing
        .boxes
        .extend(whole.parts.iter().map(|part| label(&part.area)));
    if whole.parts.is_empty() {
        drawing.boxes.push(label(&whole.area));
    }

    for (from, part) in whole.parts.iter().enumerate() {
        for other in &part.depends_on {
            if let Some(to) = whole
                .parts
                .iter()
                .position(|sibling| sibling.area == other.area)
            {
                drawing.arrows.insert(
                    (from, to),
                    Arrow {
                        is_certain: other.is_certain,
                        count: Some(other.lines),
                    },
                );
            }
        }
    }
    drawing
}
