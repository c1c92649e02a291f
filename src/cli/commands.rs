//! The commands that answer with hits.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, Write};

use anyhow::{Context, Result};

use super::arguments::{Command, Format, Listing};
use super::output::{Heading, Printer, write_json};
use super::session::Session;
use super::{Outcome, complain, is_closed_pipe};
use crate::display::{LINES_PER_FILE, visible};
use crate::engine::{
    Bare, Cancel, FileHits, Order, Place, Provenance, Query, Question, Relation, Summary,
    SymbolSearch, Target,
};
use crate::{platform, user};

struct Asker<'a> {
    session: &'a mut Session,
    printer: Printer,
    only: Query,
    shows_all: bool,
}

pub fn answer(session: &mut Session, command: &Command) -> Result<Outcome> {
    if session.prefer.is_none() && !matches!(command, Command::Search { .. }) {
        let (settings, mistake) = user::Settings::load();
        mistake.inspect(|mistake| complain(&format!("{mistake}; using the defaults")));
        session.prefer = settings.prefer;
    }
    if let Some((relation, targets)) = command.navigation() {
        return Asker::new(session, &targets.listing)?.each(&targets.targets, |asker, typed| {
            asker.follow(relation, asker.session.paths.target(typed)?, typed)
        });
    }
    match command {
        Command::Search {
            query,
            more,
            sort,
            listing,
        } => Asker::new(session, listing)?.search(
            &[std::slice::from_ref(query), more].concat().join(" "),
            *sort,
        ),
        Command::Symbols {
            pattern,
            limit,
            listing,
        } => Asker::new(session, listing)?.symbols(
            &pattern.join(" "),
            listing.only.as_deref(),
            *limit,
        ),
        Command::Outline(files) => {
            Asker::new(session, &files.listing)?.each(&files.files, |asker, typed| {
                let heading = Heading {
                    title: &format!("Outline of {}", typed.display()),
                    order: None,
                    from: None,
                    shows_all: true,
                };
                Ok(asker
                    .ask(&Question::Outline(asker.file(typed)?.path), heading)?
                    .0)
            })
        }
        Command::Includes(files) | Command::Includers(files) => {
            let relation = if matches!(command, Command::Includes(_)) {
                Relation::Includes
            } else {
                Relation::Includers
            };
            Asker::new(session, &files.listing)?.each(&files.files, |asker, typed| {
                asker.follow(relation, Target::Place(asker.file(typed)?), typed)
            })
        }
        Command::Reach { from, to, listing } => {
            let question = Question::Reach {
                from: session.paths.target(from)?,
                to: session.paths.target(to)?,
            };
            let heading = Heading {
                title: &format!("From {} to {}", from.display(), to.display()),
                order: None,
                from: Some(&from.to_string_lossy()),
                shows_all: true,
            };
            let (outcome, summary) = Asker::new(session, listing)?.ask(&question, heading)?;
            summary.note.inspect(|note| complain(note));
            Ok(outcome)
        }
        Command::Unused { path, listing } => {
            let within = path
                .as_ref()
                .map(|path| session.paths.in_checkout(platform::bytes_of(path)))
                .transpose()?
                .unwrap_or_default();
            let heading = Heading {
                title: "Unreferenced definitions",
                order: None,
                from: None,
                shows_all: listing.all,
            };
            Ok(Asker::new(session, listing)?
                .ask(&Question::Unused(within), heading)?
                .0)
        }
        Command::Expand { target, levels } => expand(session, target, *levels),
        _ => anyhow::bail!("this command has no hits to answer with"),
    }
}

fn expand(session: &mut Session, typed: &OsStr, levels: Option<usize>) -> Result<Outcome> {
    let target = session.paths.target(typed)?;
    let Some((text, has_more)) = session.with_engine(|_, engine| engine.expand(&target, levels))?
    else {
        complain(&format!(
            "no macro of that name is in force at {}",
            typed.display()
        ));
        return Ok(Outcome::Nothing);
    };
    match session.format {
        Format::Json => write_json(
            &mut io::stdout(),
            &serde_json::json!({ "from": typed.to_string_lossy(), "text": text, "complete": !has_more }),
            true,
        )?,
        _ => writeln!(io::stdout(), "{}", visible(text.as_bytes()))?,
    }
    Ok(Outcome::Found)
}

impl<'a> Asker<'a> {
    fn new(session: &'a mut Session, listing: &Listing) -> Result<Asker<'a>> {
        let only = listing
            .only
            .as_deref()
            .map(|terms| Query::parse(terms, Bare::Text))
            .transpose()
            .context("bad --only")?
            .unwrap_or_default();
        Ok(Asker {
            printer: Printer::new(session.format, session.paths.clone()),
            session,
            only,
            shows_all: listing.all,
        })
    }

    fn file(&self, typed: &OsStr) -> Result<Place> {
        Ok(Place {
            path: self.session.paths.in_checkout(platform::bytes_of(typed))?,
            line: 1,
            column: 1,
        })
    }

    /// Answers for each argument, and for each line of standard input where one is `-`. A bad one is reported, and the
    /// rest go on.
    fn each(
        &mut self,
        arguments: &[OsString],
        mut answer: impl FnMut(&mut Self, &OsStr) -> Result<Outcome>,
    ) -> Result<Outcome> {
        self.session.with_engine(|_, _| Ok(()))?;
        let mut one = |typed: &OsStr, if_bad: Outcome| match answer(self, typed) {
            Err(error) if !is_closed_pipe(&error) && !error.is::<io::Error>() => {
                complain(&format!("{error:#}"));
                Ok(if_bad)
            }
            result => result,
        };
        let mut outcome = Outcome::Nothing;
        for argument in arguments {
            if argument != "-" {
                outcome = outcome.max(one(argument, Outcome::Failed)?);
                continue;
            }
            for line in io::stdin().lock().split(b'\n') {
                let line = line?;
                let typed = line
                    .strip_prefix("\u{feff}".as_bytes())
                    .unwrap_or(&line)
                    .trim_ascii();
                if !typed.is_empty() {
                    outcome =
                        outcome.max(one(platform::path_of(typed).as_os_str(), Outcome::Nothing)?);
                }
            }
        }
        Ok(outcome)
    }

    fn ask(&mut self, question: &Question, heading: Heading) -> Result<(Outcome, Summary)> {
        // What was printed before damage to the index came to light is not printed again.
        let (mut printed, mut failure) = (hashbrown::HashSet::new(), None);
        let mut is_second_try = false;
        let summary = self.session.with_engine(|session, engine| {
            let (cancel, earlier) = (
                Cancel::default(),
                if std::mem::replace(&mut is_second_try, true) {
                    printed.clone()
                } else {
                    Default::default()
                },
            );
            let key = |file: &FileHits| (file.path.clone(), file.hits.first().map(|hit| hit.line));
            engine.ask(
                question,
                &self.only,
                session.prefer.as_deref(),
                &cancel,
                &mut |mut batch| {
                    batch
                        .files
                        .retain(|file| earlier.is_empty() || !earlier.contains(&key(file)));
                    printed.extend(batch.files.iter().map(key));
                    if let Err(error) = self.printer.print(batch.files, heading) {
                        failure = Some(error);
                        cancel.cancel();
                    }
                },
            )
        })?;
        failure.map_or_else(|| self.printer.finish(heading), Err)?;
        Ok((
            if printed.is_empty() {
                Outcome::Nothing
            } else {
                Outcome::Found
            },
            summary,
        ))
    }

    fn follow(&mut self, relation: Relation, target: Target, typed: &OsStr) -> Result<Outcome> {
        let typed = typed.to_string_lossy();
        let shows_all = self.shows_all
            || matches!(
                relation,
                Relation::Members | Relation::Includes | Relation::Callees
            );
        let heading = Heading {
            title: &format!("{} {typed}", relation.title()),
            order: None,
            from: Some(&typed),
            shows_all,
        };
        let (outcome, summary) = self.ask(&Question::Follow { relation, target }, heading)?;
        if summary.is_unknown {
            complain(&format!(
                "found no definition for {typed}{}",
                summary
                    .note
                    .map(|note| format!(": {note}"))
                    .unwrap_or_default()
            ));
        } else if outcome == Outcome::Nothing && self.session.format == Format::Text {
            complain(&format!("{}: none", heading.title));
        }
        Ok(outcome)
    }

    fn search(&mut self, text: &str, order: Order) -> Result<Outcome> {
        let query = Query::parse(text, Bare::Text).context("bad query")?;
        let explained = match self.session.format {
            _ if !self.only.terms.is_empty() => usize::MAX,
            Format::Vimgrep => 0,
            Format::Text if !self.shows_all => LINES_PER_FILE,
            _ => usize::MAX,
        };
        let heading = Heading {
            title: &format!("Searched {text}"),
            order: Some(order.name()),
            from: None,
            shows_all: self.shows_all,
        };
        let (outcome, _) = self.ask(
            &Question::Search {
                query: query.clone(),
                order,
                near: Default::default(),
                explained: (usize::MAX, explained),
            },
            heading,
        )?;
        self.say_if_nothing(outcome, text, &query)
    }

    fn symbols(&mut self, pattern: &str, only: Option<&str>, limit: usize) -> Result<Outcome> {
        let text = only.map_or_else(|| pattern.to_owned(), |only| format!("({only}) {pattern}"));
        let query = Query::parse(&text, Bare::Symbol).context("bad pattern")?;
        let files: Vec<FileHits> = self.session.with_engine(|session, engine| {
            let (search, mut best) = (
                SymbolSearch {
                    query: &query,
                    limit,
                    prefer: session.prefer.as_deref(),
                    hidden: Provenance::empty(),
                },
                Vec::new(),
            );
            engine.symbols(&search, &Cancel::default(), &mut |symbols| {
                best = symbols.best
            })?;
            Ok(engine.hits_of(&best))
        })?;
        let (heading, outcome) = (
            Heading {
                title: &format!("Symbols like {pattern}"),
                order: None,
                from: None,
                shows_all: true,
            },
            if files.is_empty() {
                Outcome::Nothing
            } else {
                Outcome::Found
            },
        );
        self.printer.print(files, heading)?;
        self.printer.finish(heading)?;
        self.say_if_nothing(outcome, pattern, &query)
    }

    fn say_if_nothing(&mut self, outcome: Outcome, text: &str, query: &Query) -> Result<Outcome> {
        if outcome == Outcome::Nothing && self.session.format == Format::Text {
            let nearest = self
                .session
                .with_engine(|_, engine| Ok(engine.nearest_names(query, &Cancel::default())))?;
            complain(&format!(
                "nothing matches {text}{}",
                if nearest.is_empty() {
                    String::new()
                } else {
                    format!("; the nearest names are {}", nearest.join(", "))
                }
            ));
        }
        Ok(outcome)
    }
}
