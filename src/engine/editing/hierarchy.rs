//! One step of a tree of calls or of types, with a row for each definition.

use std::sync::Arc;

use anyhow::Result;
use hashbrown::HashMap;

use super::{Item, Navigator, Stretch};
use crate::evidence::Gap;
use crate::lang::Span;
use crate::relations::Relation;
use crate::resolve::{Decl, Subject, Symbol, SymbolId, Target};
use crate::search::{FileHits, Hit, Place, parallel};
use crate::source::Source;

/// A caller or a callee, and where the calls between the two stand in the caller.
pub struct Calls {
    pub item: Item,
    pub at: Vec<Stretch>,
}

/// Calls, gathered by their other end. `None` stands for the lines of a file that are in no definition.
#[derive(Default)]
struct Gathered {
    rows: Vec<Calls>,
    positions: HashMap<(bstr::BString, Option<SymbolId>), usize>,
}

impl Gathered {
    /// A row is as sure as the surest of its calls.
    fn add(&mut self, id: Option<SymbolId>, calls: Calls) {
        let key = (calls.item.path.clone(), id);
        let Some(&position) = self.positions.get(&key) else {
            self.positions.insert(key, self.rows.len());
            return self.rows.push(calls);
        };

        let row = &mut self.rows[position];
        row.at.extend(calls.at);
        row.item.doubt.take_if(|_| calls.item.doubt.is_none());
    }

    fn certain_first(mut self) -> Vec<Calls> {
        self.rows.sort_by_key(|row| row.item.doubt.is_some());
        self.rows
    }
}

impl Navigator<'_> {
    /// What a tree of calls starts from. The callers of a variable or a type are its users.
    pub fn call_roots(&self, place: Place) -> Result<Vec<Item>> {
        let mut subject = self.resolver.subject_or_name(&Target::Place(place))?;
        subject.prefer_constructor(self.resolver);
        Ok(self.roots(&subject, |_| true))
    }

    /// What a tree of types starts from.
    pub fn type_roots(&self, place: Place) -> Result<Vec<Item>> {
        let subject = self.resolver.subject_or_name(&Target::Place(place))?;
        let may_be_type = |symbol: &Symbol| symbol.kind().is_type() || symbol.is_undeclared();
        Ok(self.roots(&subject, may_be_type))
    }

    fn roots(&self, subject: &Subject, is_fit: impl Fn(&Symbol) -> bool) -> Vec<Item> {
        let answer = &subject.answer;
        let item = |symbol: &Symbol| {
            let reason = symbol.condition().filter(|_| answer.symbols.len() > 1);
            Item::of(symbol).trusted_as(answer.confidence(), reason.or(answer.explanation()))
        };

        let followed = self.resolver.followed(subject);
        followed
            .iter()
            .filter(|symbol| is_fit(symbol))
            .map(item)
            .collect()
    }

    /// The definitions that can run a function, directly or through a callback.
    pub fn callers(&self, function: &Target) -> Result<Vec<Calls>> {
        let (files, _) = self.follow(Relation::Callers, function)?;

        let caller = |source: &Arc<Source>, hit: &Hit, at: Span| {
            let around = Decl::around(source, at.start).find(|decl| decl.is_listed());
            let item = match &around {
                Some(decl) => Item::of(&decl.clone().into()),
                None => Item::of_file(source),
            };
            let calls = Calls {
                item: item.doubted_as(hit),
                at: vec![Stretch::of(source, at)],
            };
            (around.as_ref().map(Decl::id), calls)
        };

        let mut gathered = Gathered::default();
        self.each_match(&files, caller, |(id, calls)| gathered.add(id, calls));
        Ok(gathered.certain_first())
    }

    /// What a function can run. `path` is the file that the editor takes it to be in.
    pub fn callees(&self, function: &Target, path: &[u8]) -> Result<Vec<Calls>> {
        let subject = self.resolver.subject(function)?;
        let (written, dispatched) = self.relations.calls_in(&self.resolver.followed(&subject));

        let mut gathered = Gathered::default();
        for call in written.into_iter().chain(dispatched) {
            let source = call.caller.source();
            let reason = call.how.as_deref().cloned();

            let calls = Calls {
                item: Item::of(&call.callee).trusted_as(call.confidence, reason),
                at: Vec::from_iter((source.path == path).then(|| Stretch::of(source, call.at))),
            };
            gathered.add(Some(call.callee.id()), calls);
        }
        Ok(gathered.certain_first())
    }

    /// The bases or the heirs of a type.
    pub fn related_types(&self, relation: Relation, class: &Target) -> Result<Vec<Item>> {
        let (files, _) = self.follow(relation, class)?;

        let mut items = self.items_of(&files);
        items.sort_by_key(|item| item.doubt.is_some());
        Ok(items)
    }

    /// What some hits on definitions are on.
    pub(super) fn items_of(&self, files: &[FileHits]) -> Vec<Item> {
        let mut items = Vec::new();
        self.each_match(files, Item::of_hit, |item| items.push(item));
        items
    }

    /// Hands over, in order, what `look` makes of each match in its file. The files are read again
    /// one by one, since thousands would not fit in memory.
    fn each_match<R: Send>(
        &self,
        files: &[FileHits],
        look: impl Fn(&Arc<Source>, &Hit, Span) -> R + Sync,
        mut take: impl FnMut(R),
    ) {
        let resolver = self.resolver;
        let in_file = |file: &FileHits| {
            let source = resolver.read_among(&file.path, files.len())?;
            let mut found = Vec::new();
            for hit in &file.hits {
                let spans = hit.spans_in(&source)?;
                found.extend(spans.into_iter().map(|at| look(&source, hit, at)));
            }
            Some(found)
        };

        // It has changed since it was first read.
        let or_gap = |file: &FileHits| {
            in_file(file).unwrap_or_else(|| {
                let path = file.path.to_string();
                resolver.note(Gap::UnreadFile { path });
                Vec::new()
            })
        };
        let work = |(): &mut (), run: &[FileHits]| run.iter().flat_map(or_gap).collect::<Vec<R>>();
        let take = |found: Vec<R>, _| found.into_iter().for_each(&mut take);
        parallel::in_order(files, resolver.cancel, || (), work, take);
    }
}
