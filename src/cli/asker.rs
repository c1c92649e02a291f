//! Asks the engine on a command's behalf, prints the hits as they come, and says what was left out.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead};

use anyhow::{Context, Result};
use hashbrown::HashSet;

use super::arguments::Listing;
use super::output::{Heading, Length, Printer};
use super::session::Session;
use super::{Outcome, complain, is_closed_pipe};
use crate::engine::{Bare, Cancel, FileHits, Gap, Query, Question, Summary};
use crate::{display, platform};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub struct Asker<'a> {
    pub session: &'a mut Session,
    pub length: Length,
    pub printer: Printer,
    pub only: Query,
}

pub fn report_gaps(gaps: &[Gap]) {
    // One run can ask of many targets, and a broken manifest is the same for all.
    static TOLD: Mutex<BTreeSet<Gap>> = Mutex::new(BTreeSet::new());
    let is_new = |gap: &&Gap| {
        let mut told = TOLD.lock().unwrap_or_else(PoisonError::into_inner);
        !matches!(gap, Gap::BrokenManifest { .. }) || told.insert((*gap).clone())
    };

    for gap in gaps.iter().filter(is_new) {
        complain(&format!("incomplete: {}", display::gap(gap)));
    }
}

/// The query of `--only`.
pub fn filter_of(listing: &Listing) -> Result<Query> {
    let only = listing
        .only
        .as_deref()
        .map(|terms| Query::parse(terms, Bare::Text));
    Ok(only.transpose().context("bad --only")?.unwrap_or_default())
}

impl<'a> Asker<'a> {
    pub fn new(session: &'a mut Session, listing: &Listing) -> Result<Asker<'a>> {
        let only = filter_of(listing)?;
        Ok(Asker {
            printer: Printer::new(session.format, session.paths.clone()),
            session,
            length: if listing.all {
                Length::Whole
            } else {
                Length::Capped
            },
            only,
        })
    }

    pub fn has_filter(&self) -> bool {
        !self.only.terms.is_empty()
    }

    /// Answers for each argument, and for each line of standard input where one is `-`. A bad one
    /// is reported, and the rest go on.
    pub fn each(
        &mut self,
        arguments: &[OsString],
        mut answer: impl FnMut(&mut Self, &OsStr) -> Result<Outcome>,
    ) -> Result<Outcome> {
        // A checkout that cannot be indexed is one error, and not one for each argument.
        self.session.with_engine(|_, _| Ok(()))?;

        let mut answer_one = |typed: &OsStr, if_bad: Outcome| match answer(self, typed) {
            Err(error) if !is_closed_pipe(&error) && !error.is::<io::Error>() => {
                complain(&format!("{error:#}"));
                Ok(if_bad)
            }
            result => result,
        };

        let mut outcome = Outcome::Nothing;
        for argument in arguments {
            if argument != "-" {
                outcome = outcome.max(answer_one(argument, Outcome::Failed)?);
                continue;
            }

            for line in io::stdin().lock().split(b'\n') {
                let line = line?;
                let typed = line
                    .strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(&line)
                    .trim_ascii();
                if !typed.is_empty() {
                    outcome = outcome.max(answer_one(
                        platform::path_of(typed).as_os_str(),
                        Outcome::Nothing,
                    )?);
                }
            }
        }
        Ok(outcome)
    }

    pub fn ask(&mut self, question: &Question, heading: Heading) -> Result<(Outcome, Summary)> {
        let key = |file: &FileHits| (file.path.clone(), file.hits.first().map(|hit| hit.line));
        let mut printed = HashSet::new();
        let mut failure = None;

        let summary = self.session.with_engine(|session, engine| {
            // If damage to the index came to light, this is a second try, which repeats nothing.
            let printed_before = printed.clone();
            let cancel = Cancel::default();

            engine.ask(
                question,
                &self.only,
                session.prefer.as_deref(),
                &cancel,
                &mut |mut batch| {
                    batch.files.retain(|file| {
                        printed_before.is_empty() || !printed_before.contains(&key(file))
                    });
                    printed.extend(batch.files.iter().map(key));

                    if let Err(error) = self.printer.print(batch.files, heading) {
                        failure = Some(error);
                        cancel.cancel();
                    }
                },
            )
        })?;

        failure.map_or_else(|| self.printer.finish(heading), Err)?;
        report_gaps(&summary.gaps);
        Ok((
            if printed.is_empty() {
                Outcome::Nothing
            } else {
                Outcome::Found
            },
            summary,
        ))
    }

    /// Prints an answer that is all there.
    pub fn print_whole(&mut self, files: Vec<FileHits>, heading: Heading) -> io::Result<()> {
        self.printer.print(files, heading)?;
        self.printer.finish(heading)
    }
}
