//! Looks up what a query's `changed:` and `hist:` stand for, so that search needs no Git.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use bstr::BString;
use hashbrown::{HashMap, HashSet};

use super::{Cancel, Past};
use crate::checkout::ObjectId;
use crate::evidence::Gap;
use crate::history::{ChangeName, How, Revision, Vantage, What, definitions, lines_of};
use crate::lang::Kind;
use crate::search::query::{Passing, Query, Term};

/// All that a term's lines depend on, besides the disk.
#[derive(PartialEq, Eq)]
pub enum Lookup {
    /// A change, and the revision that is searched.
    Changed(Vantage, Revision),
    /// A text, and the commit that the history starts from.
    History(String, ObjectId),
}

/// What one term stands for, and what that leaves out.
pub type LookedUp = (Arc<Passing>, Option<Gap>);

/// The terms of one request, in one revision.
pub struct Terms<'a> {
    pub past: &'a Past,
    pub revision: &'a Revision,
    pub cancel: &'a Cancel,
    pub gaps: Vec<Gap>,
}

impl<'a> Terms<'a> {
    pub fn new(past: &'a Past, revision: &'a Revision, cancel: &'a Cancel) -> Terms<'a> {
        Terms {
            past,
            revision,
            cancel,
            gaps: Vec::new(),
        }
    }

    /// The query, ready to be run.
    pub fn bind<'q>(&mut self, query: &'q Query) -> Result<Cow<'q, Query>> {
        if !query.has(&|term| matches!(term, Term::Changed(_) | Term::History(_))) {
            return Ok(Cow::Borrowed(query));
        }

        let mut bound = query.clone();
        for term in &mut bound.terms {
            match term {
                Term::Changed(own) => {
                    let change = self
                        .past
                        .change(&ChangeName::Typed(own.value.clone()), self.revision)?;
                    own.passing =
                        self.look_up(Lookup::Changed(change.vantage, self.revision.clone()))?;
                }
                Term::History(own) => {
                    let start = self.revision.commit(&*self.past.checkout.repository()?)?;
                    own.passing = self.look_up(Lookup::History(own.value.clone(), start))?;
                }
                Term::Function(inner) => **inner = self.bind(inner)?.into_owned(),
                _ => {}
            }
        }
        Ok(Cow::Owned(bound))
    }

    /// A query is run again for each letter that is typed after the term.
    fn look_up(&mut self, term: Lookup) -> Result<Arc<Passing>> {
        let (passing, gap) = match (self.past.looked_up(&term), &term) {
            (Some(known), _) => known,
            (None, Lookup::Changed(vantage, _)) => self.changed(vantage)?,
            (None, Lookup::History(text, start)) => self.history(text, start)?,
        };

        if !self.cancel.is_cancelled() {
            self.past.remember(term, (passing.clone(), gap.clone()));
        }
        self.gaps.extend(gap);
        Ok(passing)
    }

    fn history(&self, text: &str, start: &ObjectId) -> Result<LookedUp> {
        let repository = self.past.checkout.repository()?;
        let files =
            repository.files_of_commits_saying(text, start, &|| self.cancel.is_cancelled())?;

        let passing = files.into_iter().map(|path| (path, Vec::new())).collect();
        Ok((
            Arc::new(passing),
            repository.is_shallow().then_some(Gap::ShallowHistory),
        ))
    }

    /// In a revision other than the change's own, its definitions are found again by their names.
    fn changed(&self, vantage: &Vantage) -> Result<LookedUp> {
        let mut passing = Passing::new();
        let mut sought: HashMap<BString, HashSet<(String, Kind)>> = HashMap::new();
        let mut removed = HashSet::new();

        self.past.parts(vantage, self.cancel, &mut |parts, _| {
            for part in parts {
                let is_own_revision = vantage.side(part.side()) == self.revision;
                match part.what {
                    What::Definition { lines, .. } if is_own_revision => {
                        passing.entry(part.path).or_default().push(lines)
                    }
                    What::Definition { name, kind, .. } => {
                        removed.extend((part.how == How::Removed).then(|| name.clone()));
                        sought.entry(part.path).or_default().insert((name, kind));
                    }
                    What::Rest { .. } => {}
                }
            }
        })?;

        let mut count = 0;
        for (path, mut names) in sought {
            let found = self
                .past
                .source(self.revision, &path)
                .map(|source| definitions(&source))
                .unwrap_or_default();
            let found: Vec<_> = found
                .into_iter()
                .filter(|decl| names.contains(&(decl.qualified(), decl.kind)))
                .collect();
            for decl in &found {
                names.remove(&(decl.qualified(), decl.kind));
                passing
                    .entry(path.clone())
                    .or_default()
                    .push(lines_of(decl));
            }
            count += names
                .iter()
                .filter(|(name, _)| !removed.contains(name))
                .count();
        }
        Ok((
            Arc::new(passing),
            (count > 0).then_some(Gap::LostDefinitions { count }),
        ))
    }
}
