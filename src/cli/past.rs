//! The commands that ask Git: `changes`, `history` and `link`.

use std::ffi::OsStr;
use std::io;

use anyhow::{Context, Result};
use bstr::{BString, ByteSlice};

use super::arguments::{Format, Listing};
use super::asker::{filter_of, report_gaps};
use super::output::Printer;
use super::session::Session;
use super::{Outcome, complain, input};
use crate::display::{self, counted, past, visible};
use crate::engine::{Cancel, Change, FileHits, Gap, Part, Place, Step, Target, What};
use crate::{platform, user};

pub fn changes(session: &Session, typed: &OsStr, listing: &Listing) -> Result<Outcome> {
    let past = session.workspace.past();
    let change = past.change(&input::change_name(session, typed)?, &session.revision)?;
    if let Some(remark) = past::merge_remark(&change) {
        complain(&format!("{} is {remark}", change.title));
    }

    let mut list = PartList {
        printer: Printer::new(session.format, session.paths.clone()),
        session,
        change: &change,
        from: &typed.to_string_lossy(),
        printed: 0,
        unprinted: 0,
        last_path: None,
    };
    let cancel = Cancel::default();
    let mut outcome = Ok(());
    let gaps = past.parts_passing(
        &change.vantage,
        &filter_of(listing)?,
        &cancel,
        &mut |parts| {
            if let Err(error) = list.print(parts) {
                outcome = Err(error);
                cancel.cancel();
            }
        },
    )?;
    outcome?;
    report_gaps(&gaps);

    match (list.printed, list.unprinted) {
        (0, 0) if listing.only.is_some() => complain("no part of the change passes --only"),
        (0, 0) if !gaps.is_empty() => {}
        (0, 0) => complain(past::no_parts(&change.vantage)),
        (0, files) => complain(&format!(
            "the change touches no definition, and {}",
            counted(files, "other file")
        )),
        _ => return Ok(Outcome::Found),
    }
    Ok(Outcome::Nothing)
}

/// A change's parts while they are printed. Only text has those that are no definitions.
struct PartList<'a> {
    printer: Printer,
    session: &'a Session,
    change: &'a Change,
    from: &'a str,
    printed: usize,
    unprinted: usize,
    /// That of the last definition, or the empty one once the other files have begun.
    last_path: Option<BString>,
}

impl PartList<'_> {
    fn print(&mut self, parts: Vec<Part>) -> io::Result<()> {
        for part in parts {
            if matches!(&part.what, What::Rest { remark: Some(remark), .. } if remark.hides_code())
            {
                complain(&format!(
                    "{}: {}",
                    part.path,
                    past::remark(&part).unwrap_or_default()
                ));
                report_gaps(&[Gap::UnreadFile {
                    path: part.path.to_string(),
                }]);
            }

            match (&part.what, self.session.format) {
                (_, Format::Text) => self.print_text(&part)?,
                (What::Definition { hit, .. }, _) => {
                    let file = FileHits {
                        path: part.path.clone(),
                        provenance: part.provenance,
                        hits: vec![hit.clone()],
                    };
                    self.printer.print_hit(
                        &file,
                        self.from,
                        &serde_json::json!({ "change": part.how.name() }),
                    )?;
                }
                (What::Rest { .. }, _) => {
                    self.unprinted += 1;
                    continue;
                }
            }
            self.printed += 1;
        }
        self.printer.flush()
    }

    fn print_text(&mut self, part: &Part) -> io::Result<()> {
        let printer = &mut self.printer;
        if self.printed == 0 {
            let headline = past::headline(self.change).unwrap_or_default();
            printer.line(&[("", format!("{} {headline}", self.change.title).trim_end())])?;
        }

        let path = self.session.paths.shown(&part.path).to_string();
        let group = if part.is_definition() {
            part.path.clone()
        } else {
            BString::default()
        };
        if self.last_path.replace(group.clone()) != Some(group) {
            printer.line(&[])?;
            printer.line(&[(
                "4",
                if part.is_definition() {
                    &path
                } else {
                    "Other changes"
                },
            )])?;
        }

        let (start, labels) = match &part.what {
            What::Definition {
                name, kind, hit, ..
            } => (
                format!("{:>5} {:<9} {name}", hit.line, part.how.name()),
                Some(kind.name().to_owned()),
            ),
            What::Rest { .. } => (
                format!("      {:<9} {path}", part.how.name()),
                past::remark(part),
            ),
        };
        let labels = labels
            .into_iter()
            .chain([past::line_counts(part)])
            .filter(|label| !label.is_empty());
        printer.line(&[
            ("", &start),
            (
                "2",
                &labels.map(|label| format!("  {label}")).collect::<String>(),
            ),
        ])
    }
}

/// A file stands for all of itself, which is its line 0.
fn target_or_file(session: &Session, typed: &OsStr) -> Result<Target> {
    if session.paths.on_disk(typed).is_dir() {
        complain(&format!(
            "{} is a folder, so it is read as a symbol's name",
            typed.display()
        ));
    }

    let path = session.paths.in_checkout(platform::bytes_of(typed)).ok();
    match path.filter(|path| {
        session
            .workspace
            .past()
            .text(&session.revision, path)
            .is_ok()
    }) {
        Some(path) => Ok(Target::Place(Place {
            path,
            line: 0,
            column: 0,
        })),
        None => session.paths.target(typed),
    }
}

pub fn history(session: &mut Session, typed: &OsStr) -> Result<Outcome> {
    let target = target_or_file(session, typed)?;
    let mut printer = Printer::new(session.format, session.paths.clone());
    let mut printed = Ok(0);

    let summary = session.with_engine(|session, engine| {
        let cancel = Cancel::default();
        engine.history(&target, session.prefer.as_deref(), &cancel, &mut |step| {
            let Ok(count) = printed else { return };
            printed = print_step(&mut printer, session, &step, count == 0).map(|()| count + 1);
            if printed.is_err() {
                cancel.cancel();
            }
        })
    })?;

    report_gaps(&summary.gaps);
    if let Some(note) = &summary.note {
        complain(&format!("{} for {}", display::note(note), typed.display()));
    }
    Ok(if printed? > 0 {
        Outcome::Found
    } else {
        Outcome::Nothing
    })
}

fn print_step(
    printer: &mut Printer,
    session: &Session,
    step: &Step,
    is_first: bool,
) -> io::Result<()> {
    let commit = &step.commit;
    let path = session.paths.shown(&step.path);

    match session.format {
        Format::Json => printer.record(&serde_json::json!({
            "commit": commit.id.as_str(),
            "author": commit.author,
            "date": past::date(commit.time),
            "subject": commit.summary,
            "change": step.how.name(),
            "name": step.name,
            "path": path.to_str_lossy(),
            "line": step.line,
            "hunk": bstr::join("\n", &step.hunks).to_str_lossy(),
        }))?,
        Format::Vimgrep => printer.line(&[(
            "",
            &format!("{path}:{}:1:{}", step.line, past::commit(commit)),
        )])?,
        Format::Text => {
            if !is_first {
                printer.line(&[])?;
            }
            printer.line(&[("1", &past::commit(commit))])?;
            printer.line(&[
                ("4", &format!("{path}:{}", step.line)),
                ("2", &format!("  {}", past::step(step))),
            ])?;
            for line in &step.hunks {
                let style = match line.first() {
                    Some(b'+') => "32",
                    Some(b'-') => "31",
                    Some(b'@') => "2",
                    _ => "",
                };
                let glyphs = display::glyphs(line.get(1..).unwrap_or_default(), 8)
                    .map(|(_, shown, _)| shown);
                printer.line(&[(style, &(visible(&line[..1]) + &glyphs.collect::<String>()))])?;
            }
        }
    }
    printer.flush()
}

pub fn link(session: &mut Session, typed: &OsStr) -> Result<Outcome> {
    let place = match target_or_file(session, typed)? {
        Target::Place(place) => place,
        name => {
            let place = session
                .with_engine(|session, engine| engine.place_of(&name, session.prefer.as_deref()))?;
            place.with_context(|| format!("there is no file or definition {}", typed.display()))?
        }
    };

    let (settings, mistake) = user::Settings::load();
    mistake.inspect(|mistake| complain(&format!("{mistake}; using the defaults")));
    let link = session
        .workspace
        .past()
        .link(&session.revision, &place, &settings.links)?;
    past::link_warnings(&link)
        .iter()
        .for_each(|warning| complain(warning));

    let mut printer = Printer::new(session.format, session.paths.clone());
    if session.format == Format::Json {
        printer.record(&serde_json::json!({
            "from": typed.to_string_lossy(),
            "url": link.address,
            "commit": link.commit.as_str(),
            "pushed": link.is_pushed,
            "committed": link.is_committed,
        }))?;
    } else {
        printer.line(&[("", &link.address)])?;
    }
    printer.flush()?;
    Ok(Outcome::Found)
}
