//! The commands that answer with hits.

use std::ffi::OsStr;
use std::io::{self, Write};

use anyhow::{Context, Result};

use super::arguments::{Command, Format};
use super::asker::{Asker, report_gaps};
use super::output::{Heading, Length, write_json};
use super::session::Session;
use super::{Outcome, complain, graphs, map, stream};
use crate::display::{self, LINES_PER_FILE, visible};
use crate::engine::{
    Bare, Cancel, FileHits, Gap, Order, Place, Provenance, Query, Question, Relation, Summary,
    SymbolSearch, Symbols, Target,
};
use crate::{platform, user};

pub fn answer(session: &mut Session, command: &Command) -> Result<Outcome> {
    if session.prefer.is_none() && !matches!(command, Command::Search { .. }) {
        let (settings, mistake) = user::Settings::load();
        if let Some(mistake) = mistake {
            complain(&format!("{mistake}; using the defaults"));
        }
        session.prefer = settings.prefer;
    }

    if !matches!(
        command,
        Command::Search { .. } | Command::Symbols { .. } | Command::Outline(_)
    ) {
        session.check_build()?;
    }

    if let Some((relation, arguments, listing)) = command.tree()
        && (session.depth.is_some() || session.notation.is_some())
    {
        return graphs::print(Asker::new(session, listing)?, relation, arguments);
    }

    if let Some((relation, targets)) = command.navigation() {
        let follow = |asker: &mut Asker, typed: &OsStr| {
            // A whole file has conditions too.
            let file = (relation == Relation::Conditions).then(|| asker.file(typed).ok());
            let target = match file.flatten() {
                Some(place) => Target::Place(place),
                None => asker.session.paths.target(typed)?,
            };
            asker.follow(relation, target, typed)
        };
        return Asker::new(session, &targets.listing)?.each(&targets.targets, follow);
    }

    let between_files = |relation: Relation| {
        move |asker: &mut Asker, typed: &OsStr| {
            asker.follow(relation, Target::Place(asker.file(typed)?), typed)
        }
    };
    match command {
        Command::Search {
            query,
            more,
            sort,
            listing,
        } => {
            let text = [std::slice::from_ref(query), more].concat().join(" ");
            Asker::new(session, listing)?.search(&text, *sort)
        }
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
            Asker::new(session, &files.listing)?.each(&files.files, Asker::outline)
        }
        Command::Includes(files) => Asker::new(session, &files.listing)?
            .each(&files.files, between_files(Relation::Includes)),
        Command::Includers(files) => Asker::new(session, &files.listing)?
            .each(&files.files, between_files(Relation::Includers)),
        Command::Reach { from, to, listing } => Asker::new(session, listing)?.reach(from, to),
        Command::Unused { path, listing } => Asker::new(session, listing)?.unused(path.as_deref()),
        Command::Map { path } => map::print(session, path),
        Command::Expand { target, levels } => expand(session, target, *levels),
        _ => anyhow::bail!("this command has no hits to answer with"),
    }
}

fn expand(session: &mut Session, typed: &OsStr, levels: Option<usize>) -> Result<Outcome> {
    let target = session.paths.target(typed)?;
    let Some(expansion) = session.with_engine(|_, engine| engine.expand(&target, levels))? else {
        complain(&format!(
            "no macro of that name is in force at {}",
            typed.display()
        ));
        return Ok(Outcome::Nothing);
    };

    if session.format == Format::Json {
        let record = serde_json::json!({
            "from": typed.to_string_lossy(),
            "text": expansion.text,
            "complete": !expansion.has_more,
        });
        write_json(&mut io::stdout(), &record, true)?;
    } else {
        writeln!(stream::stdout(), "{}", visible(expansion.text.as_bytes()))?;
    }

    if expansion.is_cut {
        report_gaps(&[Gap::ExpansionCut]);
    }
    Ok(Outcome::Found)
}

impl Asker<'_> {
    pub fn file(&self, typed: &OsStr) -> Result<Place> {
        let path = self.session.paths.in_checkout(platform::bytes_of(typed))?;
        Ok(Place::start_of(&path))
    }

    fn follow(&mut self, relation: Relation, target: Target, typed: &OsStr) -> Result<Outcome> {
        let typed = typed.to_string_lossy();
        let title = format!("{} {typed}", relation.title());

        // These are all in one file, which would otherwise be cut short.
        let is_of_one_file = matches!(
            relation,
            Relation::Members | Relation::Includes | Relation::Callees | Relation::Family
        );
        let length = if is_of_one_file {
            Length::Whole
        } else {
            self.length
        };
        let heading = Heading {
            from: Some(&typed),
            ..Heading::new(&title, length)
        };
        let (outcome, summary) = self.ask(&Question::Follow { relation, target }, heading)?;

        self.say_if_none(outcome, summary, &title, &typed);
        Ok(outcome)
    }

    /// Says why a relation gave nothing.
    pub fn say_if_none(&self, outcome: Outcome, summary: Summary, title: &str, typed: &str) {
        if summary.is_unknown {
            let why = summary
                .note
                .map(|note| format!(": {}", display::note(&note)));
            complain(&format!(
                "found no definition for {typed}{}",
                why.unwrap_or_default()
            ));
        } else if outcome == Outcome::Nothing && self.session.format == Format::Text {
            let verdict = if summary.gaps.is_empty() {
                "none"
            } else {
                "none found"
            };
            complain(&format!("{title}: {verdict}"));
        }
    }

    fn outline(&mut self, typed: &OsStr) -> Result<Outcome> {
        let title = format!("Outline of {}", typed.display());
        let question = Question::Outline(self.file(typed)?.path);
        Ok(self.ask(&question, Heading::new(&title, Length::Whole))?.0)
    }

    fn reach(&mut self, from: &OsStr, to: &OsStr) -> Result<Outcome> {
        let paths = &self.session.paths;
        let question = Question::Reach {
            from: paths.target(from)?,
            to: paths.target(to)?,
        };

        let title = format!("From {} to {}", from.display(), to.display());
        let from = from.to_string_lossy();
        let (outcome, summary) = self.ask(
            &question,
            Heading {
                from: Some(&from),
                ..Heading::new(&title, Length::Whole)
            },
        )?;

        if let Some(note) = &summary.note {
            complain(&display::note(note));
        }
        Ok(outcome)
    }

    fn unused(&mut self, path: Option<&OsStr>) -> Result<Outcome> {
        let within = path
            .map(|path| self.file(path))
            .transpose()?
            .unwrap_or_default()
            .path;
        let title = "Unreferenced definitions";

        let heading = Heading::new(title, self.length);
        let (outcome, _) = self.ask(&Question::Unused(within), heading)?;
        if outcome == Outcome::Nothing && self.session.format == Format::Text {
            complain(&format!("{title}: none"));
        }
        Ok(outcome)
    }

    fn search(&mut self, text: &str, order: Order) -> Result<Outcome> {
        let query = Query::parse(text, Bare::Text).context("bad query")?;

        // Meanings cost time, so only the hits that show theirs, or are filtered by it, get one.
        let explained = match self.session.format {
            _ if self.has_filter() => usize::MAX,
            Format::Vimgrep => 0,
            Format::Text if self.length == Length::Capped => LINES_PER_FILE,
            _ => usize::MAX,
        };
        let question = Question::Search {
            query: query.clone(),
            order,
            near: Default::default(),
            explained: (usize::MAX, explained),
        };

        let title = format!("Searched {text}");
        let (outcome, _) = self.ask(
            &question,
            Heading {
                order: Some(order.name()),
                ..Heading::new(&title, self.length)
            },
        )?;
        let outcome = self.say_if_nothing(outcome, text, &query)?;

        // The answer is out, and the next will be quicker.
        if self.session.refresh && query.has_fixed_text() {
            self.session.index_text();
        }
        Ok(outcome)
    }

    fn symbols(&mut self, pattern: &str, only: Option<&str>, limit: usize) -> Result<Outcome> {
        let text = only.map_or_else(|| pattern.to_owned(), |only| format!("({only}) {pattern}"));
        let query = Query::parse(&text, Bare::Symbol).context("bad pattern")?;

        let mut found = Symbols::default();
        let mut gaps = Vec::new();
        let files: Vec<FileHits> = self.session.with_engine(|session, engine| {
            let search = SymbolSearch {
                query: &query,
                limit,
                prefer: session.prefer.as_deref(),
                hidden: Provenance::empty(),
            };
            gaps = engine.symbols(&search, &Cancel::default(), &mut |symbols| found = symbols)?;
            Ok(engine.hits_of(&found.best))
        })?;

        let outcome = if files.is_empty() {
            Outcome::Nothing
        } else {
            Outcome::Found
        };
        let title = format!("Symbols like {pattern}");
        self.print_whole(files, Heading::new(&title, Length::Whole))?;

        report_gaps(&gaps);
        if found.total > found.best.len() {
            report_gaps(&[Gap::UnlistedSymbols {
                listed: found.best.len(),
                of: found.total,
            }]);
        }
        self.say_if_nothing(outcome, pattern, &query)
    }

    fn say_if_nothing(&mut self, outcome: Outcome, text: &str, query: &Query) -> Result<Outcome> {
        if outcome != Outcome::Nothing {
            return Ok(outcome);
        }
        if let Some(advice) = query.advice {
            complain(&format!("nothing matches {text}: {advice}"));
            return Ok(outcome);
        }
        if self.session.format != Format::Text {
            return Ok(outcome);
        }

        let nearest = self
            .session
            .with_engine(|_, engine| Ok(engine.nearest_names(query, &Cancel::default())))?;
        if nearest.is_empty() {
            complain(&format!("nothing matches {text}"));
        } else {
            complain(&format!(
                "nothing matches {text}; the nearest names are {}",
                nearest.join(", ")
            ));
        }
        Ok(outcome)
    }
}
