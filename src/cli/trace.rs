//! The command `trace`.

use std::ffi::OsStr;
use std::io;

use anyhow::Result;

use super::arguments::Format;
use super::asker::report_gaps;
use super::output::Printer;
use super::session::Session;
use super::{Outcome, complain, input};
use crate::engine::{Cancel, Gap, Located};

pub fn print(session: &mut Session, typed: &OsStr) -> Result<Outcome> {
    let (frames, _) = input::frames(session, typed)?;
    if frames.is_empty() {
        complain(&format!(
            "found no frame and no error in {}",
            input::name_of(typed)
        ));
        return Ok(Outcome::Nothing);
    }

    let mut all = Vec::new();
    let summary = session.with_engine(|session, engine| {
        all.clear();
        engine.locate(
            &frames,
            session.prefer.as_deref(),
            &Cancel::default(),
            &mut |located| all.push(located),
        )
    })?;

    let mut printer = Printer::new(session.format, session.paths.clone());
    for located in &all {
        match (&located.file, session.format) {
            (_, Format::Text) => print_text(&mut printer, session, located)?,
            (Some(file), _) => printer.print_hit(file, &located.frame.text, &())?,
            (None, _) => {}
        }
    }
    printer.flush()?;

    let count = all.iter().filter(|located| located.file.is_none()).count();
    report_gaps(&summary.gaps);
    if count > 0 && session.format != Format::Text {
        report_gaps(&[Gap::OutsideFrames { count }]);
    }
    Ok(if count < all.len() {
        Outcome::Found
    } else {
        Outcome::Nothing
    })
}

fn print_text(printer: &mut Printer, session: &Session, located: &Located) -> io::Result<()> {
    if let Some(heading) = &located.frame.heading {
        printer.line(&[])?;
        printer.line(&[("1", heading)])?;
    }

    let label = located.frame.label();
    let Some(file) = &located.file else {
        return printer.line(&[("2", &format!("{label}  (outside)"))]);
    };

    printer.line(&[
        ("", label),
        ("", "  "),
        ("4", &session.paths.shown(&file.path).to_string()),
    ])?;
    file.hits.iter().try_for_each(|hit| printer.print_row(hit))
}
