//! A symbol's references: each line with its name is resolved, and kept if it leads back to the symbol.

use std::sync::Arc;

use super::definitions::is_same_symbol;
use super::{Groups, Take};
use crate::index::{File, Presence, Progress, RowId};
use crate::lang::{Kind, Role, Span, Traits};
use crate::navigate::includes::is_included_by_habit;
use crate::navigate::resolver::{Answer, EMPLACERS, Resolution};
use crate::navigate::{Entity, Navigator, Resolver};
use crate::search::lines::occurrences;
use crate::search::ranking::{Order, sort_files};
use crate::search::{Hit, parallel};
use crate::source::Source;

/// One reference.
pub struct Reference {
    pub at: Span,
    pub is_certain: bool,
    /// It calls a constructor, whatever it looks like.
    pub constructs: bool,
}

/// What is looked for, and by which names.
pub struct Sought<'s> {
    symbols: &'s [Entity],
    names: Vec<String>,
    has_constructor: bool,
    /// Other languages' code may know it by a generated name.
    is_generator: bool,
}

impl Reference {
    pub fn hit(&self, source: &Source) -> Hit {
        let mut hit = Hit::on_name(source, self.at);
        hit.meaning
            .iter_mut()
            .filter(|_| self.constructs)
            .for_each(|meaning| meaning.role = Role::Call);
        hit
    }
}

impl Sought<'_> {
    fn position_in(&self, answer: &Answer) -> Option<usize> {
        let is_same = |a: &Entity, b: &Entity| {
            a.key() == b.key()
                || a.decl()
                    .zip(b.decl())
                    .is_some_and(|(a, b)| is_same_symbol(a, b))
        };
        answer
            .entities
            .iter()
            .position(|found| self.symbols.iter().any(|symbol| is_same(found, symbol)))
    }

    /// Whether the answer leads to what is sought, and whether surely. Twins that are all sought leave no doubt.
    fn verdict(&self, answer: &Answer) -> Option<bool> {
        self.position_in(answer)?;
        let is_sought = |found: &Entity| {
            self.symbols
                .iter()
                .any(|symbol| symbol.key() == found.key())
        };
        Some(
            answer.is_certain
                || answer.entities.len() > 1
                    && answer
                        .entities
                        .iter()
                        .all(|found| is_sought(found) && found.source().language.is_c_family()),
        )
    }
}

impl Navigator<'_> {
    pub(super) fn sought<'s>(&self, symbols: &'s [Entity]) -> Sought<'s> {
        let generated: Vec<String> = symbols
            .iter()
            .flat_map(|symbol| Resolver::new(self, symbol.source()).generated_names(symbol))
            .collect();
        let constructors: Vec<_> = symbols
            .iter()
            .filter_map(Entity::decl)
            .filter(|decl| decl.is_constructor())
            .collect();
        let mut names: Vec<String> = symbols
            .iter()
            .map(Entity::name)
            .chain(generated.iter().cloned())
            .collect();
        if let Some(constructor) = constructors.first() {
            names.extend(
                EMPLACERS
                    .map(String::from)
                    .into_iter()
                    .chain(self.members_of_type(constructor.name())),
            );
        }
        names.sort();
        names.dedup();
        Sought {
            symbols,
            names,
            has_constructor: !constructors.is_empty(),
            is_generator: !generated.is_empty(),
        }
    }

    /// The names of the members whose type is written with this name, since an initialiser list constructs them.
    fn members_of_type(&self, class: &str) -> Vec<String> {
        let files = self
            .corpus
            .snapshot
            .files_naming(class.as_bytes())
            .unwrap_or_default();
        let members = |source: Source| {
            let is_of_type = |found: &&crate::lang::Declaration| {
                found.kind == Kind::Member
                    && found
                        .specifiers
                        .of(&source.text)
                        .ends_with(class.as_bytes())
                    && found.declarator.start == found.at.start
            };
            source
                .outline()
                .declarations
                .iter()
                .filter(is_of_type)
                .map(|found| source.name_of(found).to_owned())
                .collect::<Vec<_>>()
        };
        files
            .into_iter()
            .take(500)
            .filter_map(|file| self.corpus.glance(self.corpus.snapshot.file(file)))
            .flat_map(members)
            .take(50)
            .collect()
    }

    /// The files that may refer to what is sought, its own first.
    pub(super) fn files_to_read(&self, sought: &Sought) -> Vec<RowId> {
        let (snapshot, Some(first)) = (&self.corpus.snapshot, sought.symbols.first()) else {
            return Vec::new();
        };
        let is_confined = |symbol: &Entity| {
            let is_private = symbol
                .decl()
                .is_some_and(|decl| decl.is(Traits::FILE_LOCAL) || decl.kind == Kind::Macro)
                && !is_included_by_habit(symbol.source());
            symbol.is_local()
                || is_private
                    && self
                        .file_at(&symbol.source().path)
                        .is_none_or(|file| self.includers(file).is_empty())
        };
        let homes: Vec<RowId> = sought
            .symbols
            .iter()
            .filter_map(|symbol| self.file_at(&symbol.source().path))
            .collect();
        let mut files = match sought.symbols.iter().all(is_confined) {
            true => homes.clone(),
            false => sought
                .names
                .iter()
                .flat_map(|name| snapshot.files_naming(name.as_bytes()).unwrap_or_default())
                .collect(),
        };
        files.sort_unstable();
        files.dedup();
        let can_refer = |file: &File| {
            !file.language().is_plain()
                && (sought.is_generator
                    || sought
                        .symbols
                        .iter()
                        .any(|symbol| file.language().links_with(symbol.source().language)))
        };
        let presence = |file: File<'_>| {
            if homes.contains(&file.id) {
                Presence::Defines
            } else {
                Presence::Mentions
            }
        };
        let mut files: Vec<_> = files
            .into_iter()
            .map(|file| snapshot.file(file))
            .filter(can_refer)
            .map(|file| (file, presence(file)))
            .collect();
        sort_files(&mut files, Order::Relevance, &first.source().path);
        files.into_iter().map(|(file, _)| file.id).collect()
    }

    /// The references in one file, in order.
    pub(super) fn references_in(
        &self,
        resolver: &Resolver,
        source: &Arc<Source>,
        sought: &Sought,
    ) -> Vec<Reference> {
        let mut places: Vec<Span> = sought
            .names
            .iter()
            .flat_map(|name| occurrences(source, name))
            .collect();
        places.sort();
        let is_macro = sought
            .symbols
            .iter()
            .any(|symbol| symbol.kind() == Kind::Macro);
        let is_own_name = |found: &crate::lang::Declaration| {
            found.kind.is_listed()
                && !(is_macro && (found.kind == Kind::Namespace || found.is(Traits::BY_MACRO)))
        };
        let is_declaration = |at: &Span| {
            source
                .declared_at(at.start)
                .is_some_and(|index| is_own_name(source.declaration(index)))
                || sought
                    .symbols
                    .iter()
                    .any(|symbol| symbol.at() == *at && symbol.source().path == source.path)
        };
        // A name that nothing in sight declares can mean a symbol only if its header can be seen, or may be by an includer.
        let is_within_reach = |symbol: &Entity| {
            let is_linked = symbol.decl().is_some_and(|decl| {
                !decl.is(Traits::FILE_LOCAL)
                    && decl.container().is_empty()
                    && decl.kind.is_callable()
            });
            let sees = |decl: &crate::navigate::Decl| {
                self.declarations_near(decl)
                    .iter()
                    .any(|header| resolver.can_see(header))
            };
            !source.language.is_c_family()
                || is_linked
                || resolver.can_see(symbol.source())
                || is_included_by_habit(source) && is_included_by_habit(symbol.source())
                || symbol.decl().is_some_and(sees)
        };
        let reachable = std::cell::LazyCell::new(|| {
            sought
                .symbols
                .iter()
                .filter(|symbol| {
                    symbol.source().language.links_with(source.language) && is_within_reach(symbol)
                })
                .collect::<Vec<_>>()
        });
        let is_argument = |answer: &Answer, at: Span| {
            answer.entities.iter().all(|entity| matches!(entity, Entity::Made(made) if made.at == at && made.name.as_bytes() != at.of(&source.text)))
        };
        let reference = |at: Span| {
            if let Some(is_certain) = sought
                .has_constructor
                .then(|| resolver.constructed_at(at))
                .flatten()
                .and_then(|answer| sought.verdict(&answer))
            {
                return Some(Reference {
                    at,
                    is_certain,
                    constructs: true,
                });
            }
            let is_certain = match resolver.resolve(at) {
                // What a macro does with its argument is not followed, so that may be a use as well.
                Resolution::Found(answer)
                    if is_argument(&answer, at) && sought.position_in(&answer).is_none() =>
                {
                    reachable
                        .iter()
                        .any(|symbol| {
                            symbol.name().as_bytes() == at.of(&source.text) && !symbol.is_local()
                        })
                        .then_some(false)?
                }
                Resolution::Found(answer) => sought.verdict(&answer)?,
                Resolution::Open(clues)
                    if !sought.has_constructor
                        && reachable.iter().any(|symbol| {
                            clues.fit(symbol) && symbol.name().as_bytes() == at.of(&source.text)
                        }) =>
                {
                    false
                }
                _ => return None,
            };
            Some(Reference {
                at,
                is_certain,
                constructs: false,
            })
        };
        places
            .into_iter()
            .filter(|at| !is_declaration(at))
            .take_while(|_| !self.cancel.is_cancelled())
            .filter_map(reference)
            .collect()
    }

    /// The file that declares a method which is defined away from its class.
    fn declarations_near(&self, decl: &crate::navigate::Decl) -> Vec<Arc<Source>> {
        let class = decl.is(Traits::OUT_OF_LINE).then(|| {
            self.made.get(&(decl.key(), String::new()), || {
                self.declarations_of(decl)
                    .into_iter()
                    .map(Entity::Declared)
                    .collect()
            })
        });
        class
            .unwrap_or_default()
            .iter()
            .map(|declaration| declaration.source().clone())
            .collect()
    }

    /// Reads, on every core, the files that may refer to some symbols. `digest` turns each file's references into a
    /// result, and `take` gets the results in order.
    pub(super) fn each_referrer<R: Send>(
        &self,
        symbols: &[Entity],
        digest: impl Fn(&Resolver, &Arc<Source>, Vec<Reference>) -> R + Sync,
        mut take: impl FnMut(Vec<R>, Progress),
    ) {
        let sought = self.sought(symbols);
        let files = self.files_to_read(&sought);
        take(
            Vec::new(),
            Progress {
                done: 0,
                total: files.len(),
            },
        );
        let read = |&file: &RowId| {
            let source = self.source_for_one_look(file, files.len())?;
            let resolver = Resolver::new(self, &source);
            let references = self.references_in(&resolver, &source, &sought);
            (!references.is_empty()).then(|| digest(&resolver, &source, references))
        };
        let work = |(): &mut (), files: &[RowId]| files.iter().filter_map(read).collect();
        parallel::in_order(
            &files,
            self.cancel,
            || (),
            work,
            |results, done| {
                take(
                    results,
                    Progress {
                        done,
                        total: files.len(),
                    },
                )
            },
        );
    }

    /// A file that is one of many to be read, and that no other is likely to need, is not kept.
    pub(super) fn source_for_one_look(&self, file: RowId, of: usize) -> Option<Arc<Source>> {
        let indexed = self.corpus.snapshot.file(file);
        if of < 32 || indexed.language().name() == "header" {
            self.source(file)
        } else {
            self.corpus.glance(indexed).map(Arc::new)
        }
    }

    pub(super) fn uses(&self, symbols: &[Entity], take: Take) {
        self.listed_uses(symbols, |_| true, take);
    }

    /// Hands over the certain references as they are found, and the candidates last.
    pub(super) fn listed_uses(
        &self,
        symbols: &[Entity],
        keep: impl Fn(&Hit) -> bool + Sync,
        take: Take,
    ) {
        let digest = |_: &Resolver, source: &Arc<Source>, references: Vec<Reference>| {
            let mut groups = Groups::default();
            let hits = references
                .iter()
                .map(|reference| (reference.hit(source), reference.is_certain));
            hits.filter(|(hit, _)| keep(hit))
                .for_each(|(hit, is_certain)| groups.add(source, hit, is_certain));
            groups.0
        };
        let mut candidates = Vec::new();
        self.each_referrer(symbols, digest, |files, progress| {
            let mut certain = Vec::new();
            for mut file in files.into_iter().flatten() {
                let doubtful: Vec<Hit> = file
                    .hits
                    .extract_if(.., |hit| hit.certain != Some(true))
                    .collect();
                candidates.extend((!doubtful.is_empty()).then(|| file.with(doubtful)));
                certain.extend((!file.hits.is_empty()).then_some(file));
            }
            take(certain, progress);
        });
        take(candidates, Progress::default());
    }
}
