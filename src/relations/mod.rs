//! The questions that can be asked of a symbol, each answered as lines.
//!
//! All of it is written against [`Semantics`], and none of it asks which language it has.

mod callees;
mod callers;
mod calls;
mod conditions;
mod definitions;
mod family;
mod files;
mod flow;
mod groups;
mod hierarchy;
mod occurrences;
mod reach;
mod sides;
mod sightings;
mod tested;
mod towards;
mod unlisted;
mod unused;
mod uses;
mod work;
mod writes;

use std::sync::Arc;

use anyhow::Result;
pub use family::Naming;
use hashbrown::HashSet;
use hierarchy::Steps;
use reach::{Breadth, Direction, Neighbours};
pub use reach::{Chain, REACH_TIME};
pub use towards::Towards;
use work::Work;

use crate::evidence::Doubt;
use crate::files::FileId;
use crate::index::{Progress, RowId};
use crate::resolve::{Decl, Memo, Related, Resolver, Semantics, Subject, Symbol, SymbolId, Target};
use crate::search::FileHits;

/// The names are stored with the view that an explorer resumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Relation {
    Definitions,
    Declarations,
    Uses,
    Writes,
    Family,
    Callers,
    Callees,
    Bases,
    Derived,
    Overrides,
    Members,
    Type,
    Includes,
    Includers,
    Conditions,
    /// One step of `Bases` or `Derived`, for a tree that opens on demand.
    DirectBases,
    DirectDerived,
}

impl Relation {
    /// The same, for a tree, in which each row is one step from the one above it.
    #[must_use]
    pub fn one_step(self) -> Relation {
        match self {
            Relation::Bases => Relation::DirectBases,
            Relation::Derived => Relation::DirectDerived,
            other => other,
        }
    }

    /// What its answers are called.
    pub fn title(self) -> &'static str {
        match self {
            Relation::Definitions => "Definitions of",
            Relation::Declarations => "Declarations of",
            Relation::Uses => "Uses of",
            Relation::Writes => "Writes of",
            Relation::Family => "Family of",
            Relation::Callers => "Callers of",
            Relation::Callees => "Calls in",
            Relation::Bases | Relation::DirectBases => "Bases of",
            Relation::Derived | Relation::DirectDerived => "Classes derived from",
            Relation::Overrides => "Overrides of",
            Relation::Members => "Members of",
            Relation::Type => "Type of",
            Relation::Includes => "Includes of",
            Relation::Includers => "Includers of",
            Relation::Conditions => "Conditions of",
        }
    }
}

/// An answer that reads so many files is worth showing before all of it is there.
pub const LONG_ANSWER: usize = 400;

/// Takes answers as they are found.
pub type Take<'t> = &'t mut dyn FnMut(Vec<FileHits>, Progress);

/// The relations of one request.
pub struct Relations<'a> {
    resolver: &'a Resolver<'a>,
    /// Someone sees the hits as they come. Those of a long answer then come as they are found, and
    /// not all in their best order.
    is_watched: bool,
    /// What a call of each virtual method can run.
    dispatch: Memo<Decl, Vec<Symbol>>,
    flow: flow::Memos,
    /// By function.
    trails: Memo<SymbolId, Arc<flow::Trail>>,
    neighbours: Memo<(SymbolId, Direction, Breadth), Arc<Neighbours>>,
    /// All that is derived from each class.
    heirs: Memo<Decl, Arc<[Related]>>,
    /// By file and names, and whether a constructor is sought.
    places: Memo<(RowId, Vec<String>, bool), Arc<unused::Places>>,
    /// The files that can know each file's classes, unless they are many.
    knowing: Memo<FileId, Option<Arc<HashSet<RowId>>>>,
    work: Work,
}

impl<'a> Relations<'a> {
    pub fn new(resolver: &'a Resolver<'a>) -> Relations<'a> {
        Relations {
            resolver,
            is_watched: false,
            dispatch: Memo::default(),
            flow: flow::Memos::default(),
            trails: Memo::default(),
            neighbours: Memo::default(),
            heirs: Memo::default(),
            places: Memo::default(),
            knowing: Memo::default(),
            work: Work::default(),
        }
    }

    #[must_use]
    pub fn watched(self, is_watched: bool) -> Relations<'a> {
        Relations { is_watched, ..self }
    }

    /// The semantics of the file that a symbol stands in.
    fn of(&self, symbol: &Symbol) -> Box<dyn Semantics + 'a> {
        self.resolver.semantics(symbol.source())
    }

    fn of_decl(&self, decl: &Decl) -> Box<dyn Semantics + 'a> {
        self.resolver.semantics(&decl.source)
    }

    /// Answers for some symbols, the best first.
    pub fn relate(&self, relation: Relation, symbols: &[Symbol], take: Take) {
        let all = match relation {
            Relation::Uses => return self.uses(symbols, take),
            Relation::Writes => return self.writes(symbols, take),
            Relation::Family => return self.family(symbols, take),
            Relation::Callers => return self.callers(symbols, take),
            Relation::Declarations => self.declarations(symbols),
            Relation::Type => self.types(symbols),
            Relation::Members => self.members(symbols),
            Relation::Callees => self.callees(symbols),
            Relation::Bases => self.bases(symbols, Steps::All),
            Relation::DirectBases => self.bases(symbols, Steps::One),
            Relation::Derived => self.derived_hits(symbols, Steps::All),
            Relation::DirectDerived => self.derived_hits(symbols, Steps::One),
            Relation::Overrides => return self.overrides(symbols, take),
            // These are answered from a place or a file, and not from symbols.
            Relation::Definitions
            | Relation::Includes
            | Relation::Includers
            | Relation::Conditions => Vec::new(),
        };
        take(all, Progress::default());
    }

    /// Follows a relation from a target, and returns what the target stood for. The error is a
    /// target that names nothing.
    pub fn follow(
        &self,
        relation: Relation,
        target: &Target,
        take: Take,
    ) -> Result<Option<Subject>> {
        let resolver = self.resolver;
        let between_files = match (relation, target) {
            (_, Target::Remembered(place, text)) => {
                return self.follow(relation, &Target::Place(resolver.moved(place, text)), take);
            }
            (Relation::Includes, Target::Place(place)) => {
                Some(self.includes_of(&resolver.read(&place.path)?))
            }
            (Relation::Includers, Target::Place(place)) => {
                Some(self.includers_of(&resolver.read(&place.path)?))
            }
            (Relation::Conditions, _) => Some(self.conditions(target)?),
            (Relation::Definitions, Target::Place(place)) => self.included_at(place),
            _ => None,
        };
        if let Some(files) = between_files {
            take(files, Progress::default());
            return Ok(None);
        }

        let mut subject = match relation {
            Relation::Uses
            | Relation::Callers
            | Relation::Writes
            | Relation::Derived
            | Relation::DirectDerived
            | Relation::Overrides => resolver.subject_or_name(target)?,
            _ => resolver.subject(target)?,
        };
        if matches!(
            relation,
            Relation::Definitions | Relation::Callers | Relation::Callees
        ) {
            subject.prefer_constructor(resolver);
        }

        // A line in a lambda is also run by whatever runs that.
        if let (Relation::Callers, Target::Around(place, text)) = (relation, target) {
            subject
                .answer
                .symbols
                .extend(resolver.lambda_around(&resolver.moved(place, text)));
        }

        match relation {
            // From a driver's own line, the way leads back to its nodes.
            Relation::Definitions if let Some(device) = subject.driver_at_origin() => {
                take(self.compatible_uses(device), Progress::default())
            }
            Relation::Definitions => take(definitions::hits(&subject.answer), Progress::default()),
            Relation::Type if subject.is_construction(resolver) => {
                take(definitions::hits(&subject.answer), Progress::default())
            }
            _ => self.relate_subject(relation, &subject, take),
        }
        Ok(Some(subject))
    }

    fn relate_subject(&self, relation: Relation, subject: &Subject, take: Take) {
        if matches!(
            relation,
            Relation::Uses | Relation::Writes | Relation::Family | Relation::Callers
        ) {
            self.note_ignored_origin(subject);
        }

        let symbols = self.resolver.followed(subject);
        let Some(doubt) = inherited_doubt(subject) else {
            return self.relate(relation, &symbols, take);
        };

        self.relate(relation, &symbols, &mut |mut files, progress| {
            for hit in files.iter_mut().flat_map(|file| &mut file.hits) {
                hit.confidence = hit.confidence.map(|own| own.doubting(doubt));
            }
            take(files, progress);
        });
    }

    /// The lines of those of an answer's definitions that are among some symbols.
    pub fn definitions_among(&self, subject: &Subject, symbols: &[Symbol]) -> Vec<FileHits> {
        let mut answer = subject.answer.clone();
        let kept: HashSet<_> = symbols.iter().map(Symbol::id).collect();
        answer.symbols.retain(|symbol| kept.contains(&symbol.id()));
        definitions::hits(&answer)
    }
}

/// No answer is surer than what the target means. Twins are one thing, so their doubt is none.
fn inherited_doubt(subject: &Subject) -> Option<Doubt> {
    let doubt = subject.answer.confidence().doubt()?;
    let is_of_place = subject.origin.is_some() && subject.undeclared.is_none();
    (is_of_place && doubt > Doubt::Made).then_some(doubt)
}
