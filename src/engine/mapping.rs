//! Answers the questions about folders. What the whole checkout must be read for is kept for as long
//! as its index is.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::Engine;
use crate::map::{Area, Folders, Includes, Survey, Surveyor};
use crate::relations::Take;
use crate::resolve::Resolver;
use crate::search::{Cancel, FileHits, Hit, parallel};
use crate::source::lock;

#[derive(Default)]
pub(super) struct Atlas {
    folders: OnceLock<Arc<Folders>>,
    /// With the preferred folder that they were counted for.
    includes: Mutex<Option<(Option<String>, Arc<Includes>)>>,
}

/// How far a survey goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thoroughness {
    /// While the index is being built, the rest would be wrong, and would slow that down.
    OwnFiles,
    Whole,
}

impl Engine {
    pub fn folders(&self) -> &Arc<Folders> {
        self.atlas
            .folders
            .get_or_init(|| Folders::of(&self.corpus.snapshot).into())
    }

    /// No lock is held while they are counted, since that may be done at a low priority.
    fn includes(&self, resolver: &Resolver) -> Result<Arc<Includes>> {
        let prefer = resolver.prefer.map(str::to_owned);
        if let Some((_, known)) = lock(&self.atlas.includes)
            .clone()
            .filter(|(counted_for, _)| *counted_for == prefer)
        {
            return Ok(known);
        }
        let includes = Arc::new(Includes::of(resolver, self.folders()).context("stopped")?);
        *lock(&self.atlas.includes) = Some((prefer, includes.clone()));
        Ok(includes)
    }

    fn surveyor<'a>(&'a self, resolver: &'a Resolver<'a>) -> Surveyor<'a> {
        Surveyor {
            resolver,
            folders: self.folders(),
        }
    }

    /// Reports a folder's survey each time that it has grown.
    pub(super) fn survey(
        &self,
        area: &Area,
        thoroughness: Thoroughness,
        prefer: Option<&str>,
        cancel: &Cancel,
        report: &mut dyn FnMut(&Survey),
    ) -> Result<()> {
        let resolver = self.resolver(prefer, cancel);
        let surveyor = self.surveyor(&resolver);
        let mut survey = surveyor.begin(area);
        report(&survey);
        if thoroughness == Thoroughness::OwnFiles {
            return Ok(());
        }

        let includes = self.includes(&resolver)?;
        surveyor.add_neighbours(&includes, &mut survey);
        report(&survey);

        surveyor.finish(&includes, &mut survey);
        report(&survey);
        Ok(())
    }

    /// The survey of a folder, and then that of each of its parts.
    pub fn map(&self, folder: &[u8], prefer: Option<&str>) -> Result<Vec<Survey>> {
        ensure!(
            folder.is_empty() || self.folders().count(folder) > 0,
            "{} is no folder that has an indexed file",
            folder.as_bstr()
        );

        let cancel = Cancel::default();
        let whole = |area: &Area| {
            let mut last = Survey::default();
            self.survey(area, Thoroughness::Whole, prefer, &cancel, &mut |survey| {
                last = survey.clone()
            })?;
            Ok(last)
        };
        let own: Survey = whole(&Area::whole(folder))?;

        let parts: Vec<Area> = own.parts.iter().map(|part| part.area.clone()).collect();
        let mut surveys: Vec<Result<Survey>> = vec![Ok(own)];
        surveys.extend(parallel::map(&parts, &cancel, whole));
        self.checked(surveys.into_iter().collect())?
    }

    pub(super) fn dependency(
        &self,
        resolver: &Resolver,
        from: &Area,
        to: &Area,
        take: Take,
    ) -> Result<()> {
        self.surveyor(resolver)
            .lines_between(&*self.includes(resolver)?, from, to, take);
        Ok(())
    }

    /// The first line that makes one area depend on another.
    pub fn line_between(&self, from: &Area, to: &Area, prefer: Option<&str>) -> Option<FileHits> {
        let cancel = Cancel::default();
        let resolver = self.resolver(prefer, &cancel);
        self.surveyor(&resolver)
            .line_between(&*self.includes(&resolver).ok()?, from, to)
    }

    /// The line that stands for an area: what its README says first, or else the start of a file.
    pub fn line_of(&self, survey: &Survey) -> Option<FileHits> {
        let (path, line) = match &survey.readme {
            Some(readme) => (readme.path.as_bstr(), readme.line),
            None => (self.folders().first_file(&survey.area)?, 1),
        };
        self.line_in(path, line)
    }

    pub fn line_in(&self, path: &[u8], line: u32) -> Option<FileHits> {
        let source = self.corpus.source(path)?;
        let start = source.line(line)?.start as usize;
        let hit = Hit::bare(&source, line, (start..start).into(), None);
        Some(FileHits::new(&source, vec![hit]))
    }
}
