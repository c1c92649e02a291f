//! What Git knows of a checkout, for the questions that need no index.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};
use bstr::ByteSlice;

use super::terms::{LookedUp, Lookup};
use super::{Cancel, Terms, Uncommitted};
use crate::checkout::{Blame, Blamed, Checkout, Commit, ObjectId, Skip};
use crate::checkout::{file_name, is_outside};
use crate::evidence::Gap;
use crate::history::What;
use crate::history::{
    self, Change, ChangeName, Comparison, Files, Link, Linker, Part, Revision, Vantage,
};
use crate::index::Progress;
use crate::lang::Language;
use crate::lang::diff::{Diff, Side};
use crate::search::Place;
use crate::search::query::Query;
use crate::source::{Source, lock};

/// How many changes' lists of files are kept, and how many terms.
const MOST_CHANGES: usize = 4;

/// It remembers what it has found of the disk, so each change of the index has a new one.
pub struct Past {
    /// That of the disk.
    pub(super) checkout: Arc<Checkout>,
    head: OnceLock<Option<ObjectId>>,
    files: Mutex<Vec<(Vantage, Arc<Files>)>>,
    terms: Mutex<Vec<(Lookup, LookedUp)>>,
}

impl Past {
    pub(super) fn new(checkout: Arc<Checkout>) -> Past {
        Past {
            checkout,
            head: OnceLock::new(),
            files: Mutex::default(),
            terms: Mutex::default(),
        }
    }

    pub fn revision(&self, name: &str) -> Result<Revision> {
        Revision::named(&self.checkout, name)
    }

    pub(super) fn commit(&self, id: &ObjectId) -> Result<Commit> {
        self.checkout.repository()?.commit(id)
    }

    /// A patch is applied to `within`.
    pub fn change(&self, name: &ChangeName, within: &Revision) -> Result<Change> {
        Change::named(&self.checkout, name, within)
    }

    fn files(&self, vantage: &Vantage) -> Result<Arc<Files>> {
        if let Some((_, files)) = lock(&self.files).iter().find(|(known, _)| known == vantage) {
            return Ok(files.clone());
        }

        let files = Arc::new(Files::of(&self.checkout, vantage)?);
        let mut known = lock(&self.files);
        known.insert(0, (vantage.clone(), files.clone()));
        known.truncate(MOST_CHANGES);
        Ok(files)
    }

    pub(super) fn looked_up(&self, term: &Lookup) -> Option<LookedUp> {
        lock(&self.terms)
            .iter()
            .find(|(known, _)| known == term)
            .map(|(_, found)| found.clone())
    }

    pub(super) fn remember(&self, term: Lookup, found: LookedUp) {
        let mut terms = lock(&self.terms);
        terms.retain(|(known, _)| *known != term);
        terms.insert(0, (term, found));
        terms.truncate(MOST_CHANGES);
    }

    /// Hands over a change's definitions as they are found, and last its other parts.
    pub fn parts(
        &self,
        vantage: &Vantage,
        cancel: &Cancel,
        take: &mut dyn FnMut(Vec<Part>, Progress),
    ) -> Result<Vec<Gap>> {
        let files = self.files(vantage)?;
        history::each_part(&self.checkout, vantage, &files, cancel, take);
        Ok(Vec::from_iter((files.elsewhere > 0).then_some(
            Gap::OutsideRoot {
                files: files.elsewhere,
            },
        )))
    }

    /// A checkout with no commit has none.
    pub(super) fn uncommitted_work(&self, cancel: &Cancel) -> Result<Uncommitted> {
        if self.head().is_none() {
            return Ok(Uncommitted::default());
        }

        let change = self.change(&ChangeName::Typed(".".to_owned()), &Revision::Working)?;
        let mut definitions = 0;
        let mut paths = hashbrown::HashSet::new();
        self.parts(&change.vantage, cancel, &mut |parts, _| {
            definitions += parts.iter().filter(|part| part.is_definition()).count();
            paths.extend(parts.into_iter().map(|part| part.path));
        })?;
        Ok(Uncommitted {
            definitions,
            files: paths.len(),
        })
    }

    /// As [`Self::parts`], for those that pass a filter.
    pub fn parts_passing(
        &self,
        vantage: &Vantage,
        only: &Query,
        cancel: &Cancel,
        take: &mut dyn FnMut(Vec<Part>),
    ) -> Result<Vec<Gap>> {
        let mut terms = Terms::new(self, &vantage.revision, cancel);
        let only = terms.bind(only)?;
        let passes = |part: &Part| {
            let language = Language::of(file_name(&part.path), b"");
            only.allows(|term| match &part.what {
                What::Definition { hit, .. } => term.of_hit(&part.path, language, hit),
                What::Rest { .. } => term.of_file(&part.path, language).or(Some(false)),
            })
        };
        let gaps = self.parts(vantage, cancel, &mut |parts, _| {
            take(parts.into_iter().filter(passes).collect())
        })?;
        Ok([gaps, terms.gaps].concat())
    }

    /// The two versions of the file that has a path on one side, if the change touches it.
    pub(super) fn comparison(
        &self,
        vantage: &Vantage,
        side: Side,
        path: &[u8],
    ) -> Result<Option<Comparison>> {
        let files = self.files(vantage)?;
        let Some(file) = files.get(side, path) else {
            return Ok(None);
        };

        if let Some(remark) = file.remark {
            return Err(anyhow!("{}: {}", path.as_bstr(), remark.reason()));
        }
        Comparison::of(&self.checkout, vantage, file)
            .map(Some)
            .map_err(|skip| cannot_read(path, skip))
    }

    pub fn text(&self, revision: &Revision, path: &[u8]) -> Result<Vec<u8>> {
        revision
            .text(&self.checkout, path)
            .map_err(|skip| cannot_read(path, skip))
    }

    pub(super) fn source(&self, revision: &Revision, path: &[u8]) -> Result<Arc<Source>> {
        revision
            .source(&self.checkout, path)
            .map_err(|skip| cannot_read(path, skip))
    }

    /// The commit that was checked out when it was first asked for.
    pub(super) fn head(&self) -> Option<&ObjectId> {
        self.head.get_or_init(|| self.head_now()).as_ref()
    }

    fn head_now(&self) -> Option<ObjectId> {
        self.checkout
            .may_have_repository()
            .then(|| self.checkout.repository().ok()?.head())?
    }

    /// Whether another commit is checked out now. Git is asked only if anything rests on that.
    pub(super) fn has_head_moved(&self) -> bool {
        self.head
            .get()
            .is_some_and(|known| *known != self.head_now())
    }

    /// How a file of the disk differs from its committed version. `None` if it has none.
    pub(super) fn uncommitted(&self, source: &Source) -> Option<Diff> {
        let committed = if self.checkout.other_repository(&source.path).is_some() {
            let (repository, path) = self.checkout.repository_of(&source.path).ok()?;
            repository.text_in(&repository.head()?, &path).ok()?
        } else {
            Revision::Commit(self.head()?.clone())
                .text(&self.checkout, &source.path)
                .ok()?
        };
        Some(Diff::of(&committed, &source.text))
    }

    pub(super) fn blame(&self, revision: &Revision, source: &Source) -> Result<Blame> {
        history::blame(&self.checkout, revision, source)
    }

    /// `known` is the line's blame, if that has been worked out.
    pub(super) fn blamed_line(
        &self,
        revision: &Revision,
        place: &Place,
        known: Option<Blamed>,
    ) -> Result<Option<Blamed>> {
        history::blamed_line(&self.checkout, revision, place, known)
    }

    pub(super) fn line_before(
        &self,
        revision: &Revision,
        place: &Place,
        known: Option<Blamed>,
    ) -> Result<(Revision, Place)> {
        let blamed = self.blamed_line(revision, place, known)?;
        history::line_before(&self.checkout, revision, place, blamed)
    }

    /// Line 0 stands for the whole file.
    pub fn link(
        &self,
        revision: &Revision,
        place: &Place,
        templates: &BTreeMap<String, String>,
    ) -> Result<Link> {
        Linker::new(&self.checkout, revision, templates).link(place)
    }

    /// One for each place, where it is committed and there is a remote.
    pub(super) fn links(
        &self,
        revision: &Revision,
        places: &[Place],
        templates: &BTreeMap<String, String>,
        cancel: &Cancel,
    ) -> Vec<Option<Link>> {
        let mut linker = Linker::new(&self.checkout, revision, templates);
        let mut has_no_remote = !self.checkout.may_have_repository();

        let link = |place: &Place| {
            if has_no_remote || cancel.is_cancelled() || is_outside(&place.path) {
                return None;
            }
            let link = linker.link(place).ok();
            has_no_remote = !linker.has_home(&place.path)
                && self.checkout.other_repository(&place.path).is_none();
            link.filter(|link| link.is_committed)
        };
        places.iter().map(link).collect()
    }
}

fn cannot_read(path: &[u8], skip: Skip) -> anyhow::Error {
    match skip {
        Skip::Vanished => anyhow!("there is no file {} in this revision", path.as_bstr()),
        skip => anyhow!("cannot read {}: {}", path.as_bstr(), skip.reason()),
    }
}
