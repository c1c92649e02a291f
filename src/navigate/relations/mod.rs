//! The questions that can be asked of a symbol, each answered as lines.

mod calls;
mod definitions;
mod files;
mod hierarchy;
mod reach;
mod slots;
mod unused;
mod uses;

use anyhow::Result;

pub use reach::Chain;

use super::{Entity, Navigator, Subject, Target};
use crate::index::Progress;
use crate::search::{FileHits, Hit};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Definitions,
    Declarations,
    Uses,
    Callers,
    Callees,
    Bases,
    Derived,
    Overrides,
    Members,
    Type,
    Includes,
    Includers,
    /// One step of `Bases` or `Derived`, for a tree that opens on demand.
    DirectBases,
    DirectDerived,
}

impl Relation {
    /// What its answers are called.
    pub fn title(self) -> &'static str {
        match self {
            Relation::Definitions => "Definitions of",
            Relation::Declarations => "Declarations of",
            Relation::Uses => "Uses of",
            Relation::Callers => "Callers of",
            Relation::Callees => "Calls in",
            Relation::Bases | Relation::DirectBases => "Bases of",
            Relation::Derived | Relation::DirectDerived => "Classes derived from",
            Relation::Overrides => "Overrides of",
            Relation::Members => "Members of",
            Relation::Type => "Type of",
            Relation::Includes => "Includes of",
            Relation::Includers => "Includers of",
        }
    }
}

/// Takes answers as they are found.
pub type Take<'t> = &'t mut dyn FnMut(Vec<FileHits>, Progress);

impl Navigator<'_> {
    /// Answers, the best first. `subject` is the target's, unless the relation is one between files.
    pub fn relate(&self, relation: Relation, subject: &Subject, take: Take) {
        let symbols = subject.symbols();
        let all = match relation {
            Relation::Uses => return self.uses(&symbols, take),
            Relation::Callers => return self.callers(&symbols, take),
            Relation::Definitions => self.definition_hits(subject),
            Relation::Declarations => self.declarations(&symbols),
            Relation::Type => self.types(&symbols),
            Relation::Members => self.members(&symbols),
            Relation::Callees => self.callees(&symbols),
            Relation::Bases | Relation::DirectBases => {
                self.bases(&symbols, relation == Relation::Bases)
            }
            Relation::Derived | Relation::DirectDerived => {
                self.derived_hits(&symbols, relation == Relation::Derived)
            }
            Relation::Overrides => self.overrides(&symbols),
            Relation::Includes | Relation::Includers => Vec::new(),
        };
        take(all, Progress::default());
    }

    /// Follows a relation from a target, and returns what the target stood for. The error is a target that names
    /// nothing.
    pub fn follow(
        &self,
        relation: Relation,
        target: &Target,
        take: Take,
    ) -> Result<Option<Subject>> {
        match (relation, target) {
            (Relation::Includes, Target::Place(place)) => take(
                self.includes_of(&self.read(&place.path)?),
                Progress::default(),
            ),
            (Relation::Includers, Target::Place(place)) => take(
                self.includers_of(&*self.read(&place.path)?),
                Progress::default(),
            ),
            (Relation::Definitions, Target::Place(place))
                if let Some(files) = self.included_at(place) =>
            {
                take(files, Progress::default())
            }
            (_, Target::Remembered(place, text)) => {
                return self.follow(relation, &Target::Place(self.moved(place, text)), take);
            }
            _ => {
                let subject = self.subject(target)?;
                self.relate(relation, &subject, take);
                return Ok(Some(subject));
            }
        }
        Ok(None)
    }
}

/// Collects hits into groups, a new one wherever the file changes, so that their order is kept.
#[derive(Default)]
struct Groups(Vec<FileHits>);

impl Groups {
    fn add(&mut self, source: &Source, hit: Hit, is_certain: bool) {
        let hit = Hit {
            certain: Some(is_certain),
            ..hit
        };
        match self.0.last_mut().filter(|group| group.path == source.path) {
            Some(group) => match group
                .hits
                .last_mut()
                .filter(|last| last.line == hit.line && last.name == hit.name)
            {
                Some(last) => merge(last, hit),
                None => group.hits.push(hit),
            },
            None => self.0.push(FileHits::new(source, vec![hit])),
        }
    }

    fn add_entity(&mut self, entity: &Entity, is_certain: bool) {
        self.add(entity.source(), entity.hit(), is_certain);
    }

    /// Entities in a stable order: certain ones first, and then by path and line.
    fn of_sorted(mut entities: Vec<(Entity, bool)>) -> Vec<FileHits> {
        entities.sort_by_cached_key(|(entity, is_certain)| {
            (
                !is_certain,
                crate::index::Provenance::of(&entity.source().path, b"").distance(),
                entity.source().path.clone(),
                entity.at(),
            )
        });
        let mut seen = hashbrown::HashSet::new();
        let mut groups = Groups::default();
        entities
            .iter()
            .filter(|(entity, _)| seen.insert(entity.key()))
            .for_each(|(entity, is_certain)| groups.add_entity(entity, *is_certain));
        groups.0
    }
}

/// A line is listed once, and says the most that any of its matches does.
fn merge(line: &mut Hit, more: Hit) {
    let role = |hit: &Hit| hit.meaning.as_ref().map(|meaning| meaning.role);
    if role(&more) < role(line) {
        line.meaning = more.meaning;
    }
    if more.certain > line.certain {
        (line.certain, line.reason) = (more.certain, more.reason);
    }
    line.marks.extend(more.marks);
    line.marks.sort();
    line.marks.dedup();
}
