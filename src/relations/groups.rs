//! Collects hits into groups by file, with each line once.

use hashbrown::HashSet;

use crate::evidence::Confidence;
use crate::index::Provenance;
use crate::resolve::Related;
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// A new group starts wherever the file changes, so that the order of the hits is kept.
#[derive(Default)]
pub struct Groups(pub Vec<FileHits>);

impl Groups {
    pub fn add(&mut self, source: &Source, hit: Hit, confidence: Confidence) {
        let hit = Hit {
            confidence: Some(confidence),
            ..hit
        };
        let Some(group) = self.0.last_mut().filter(|group| group.path == source.path) else {
            self.0.push(FileHits::new(source, vec![hit]));
            return;
        };

        match group
            .hits
            .last_mut()
            .filter(|last| last.line == hit.line && last.name == hit.name)
        {
            Some(last) => merge(last, hit),
            None => group.hits.push(hit),
        }
    }

    /// The lines of some symbols, in their order, each once.
    pub fn in_order(found: impl IntoIterator<Item = Related>) -> Vec<FileHits> {
        let mut groups = Groups::default();
        let mut seen = HashSet::new();

        for Related { symbol, confidence } in found {
            if seen.insert(symbol.id()) {
                groups.add(symbol.source(), symbol.hit(), confidence);
            }
        }
        groups.0
    }

    /// The lines of some symbols: certain ones first, and then by path and line.
    pub fn sorted(mut found: Vec<Related>) -> Vec<FileHits> {
        found.sort_by_cached_key(|Related { symbol, confidence }| {
            let path = symbol.source().file.path();
            (
                !confidence.is_proved(),
                Provenance::of(path, b"").distance(),
                path,
                symbol.at(),
            )
        });
        Groups::in_order(found)
    }
}

/// A line is listed once, and says the most that any of its matches does.
fn merge(line: &mut Hit, more: Hit) {
    let role = |hit: &Hit| hit.meaning.as_ref().map(|meaning| meaning.role);
    if role(&more) < role(line) {
        line.meaning = more.meaning;
    }

    // One match that is proved is enough to prove the line.
    if more.confidence < line.confidence {
        line.confidence = more.confidence;
        line.reason = more.reason;
    }

    for mark in more.marks {
        if let Err(position) = line.marks.binary_search(&mark) {
            line.marks.insert(position, mark);
        }
    }
}
