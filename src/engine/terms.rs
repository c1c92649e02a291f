//! Looks up what a query's `changed:` and `hist:` stand for, so that search needs no Git.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use bstr::BString;
use hashbrown::{HashMap, HashSet};

use super::{Cancel, Past};
use crate::evidence::Gap;
use crate::history::{ChangeName, How, Revision, What, definitions, lines_of};
use crate::lang::Kind;
use crate::search::query::{Passing, Query, Term};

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
                    own.passing = self.remembered("changed", &own.value, Terms::changed)?
                }
                Term::History(own) => {
                    own.passing = self.remembered("hist", &own.value, Terms::history)?
                }
                Term::Function(inner) => **inner = self.bind(inner)?.into_owned(),
                _ => {}
            }
        }
        Ok(Cow::Owned(bound))
    }

    /// A query is run again for each letter that is typed after the term.
    fn remembered(
        &mut self,
        field: &str,
        value: &str,
        look_up: fn(&Self, &str) -> Result<LookedUp>,
    ) -> Result<Arc<Passing>> {
        let term = format!("{field}:{value}");
        let (passing, gap) = match self.past.looked_up(&term) {
            Some(known) => known,
            None => look_up(self, value)?,
        };

        if !self.cancel.is_cancelled() {
            self.past.remember(term, (passing.clone(), gap.clone()));
        }
        self.gaps.extend(gap);
        Ok(passing)
    }

    fn history(&self, text: &str) -> Result<LookedUp> {
        let repository = self.past.checkout.repository()?;
        let start = self.revision.commit(&repository)?;
        let files =
            repository.files_of_commits_saying(text, &start, &|| self.cancel.is_cancelled())?;

        let passing = files.into_iter().map(|path| (path, Vec::new())).collect();
        Ok((
            Arc::new(passing),
            repository.is_shallow().then_some(Gap::ShallowHistory),
        ))
    }

    /// In a revision other than the change's own, its definitions are found again by their names.
    fn changed(&self, name: &str) -> Result<LookedUp> {
        let vantage = self
            .past
            .change(&ChangeName::Typed(name.to_owned()), self.revision)?
            .vantage;
        let mut passing = Passing::new();
        let mut sought: HashMap<BString, HashSet<(String, Kind)>> = HashMap::new();
        let mut removed = HashSet::new();

        self.past.parts(&vantage, self.cancel, &mut |parts, _| {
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
