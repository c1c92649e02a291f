//! Gives the compiler's answer to "what does this name mean here?", from the source alone, and says when it cannot.

mod arms;
mod classes;
mod constructors;
mod generated;
mod guesses;
mod initialisers;
mod lookup;
mod macros;
mod made;
mod mixins;
mod names;
mod namespaces;
mod other_languages;
mod overloads;
mod twins;
mod types;
mod typing;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use hashbrown::HashMap;

pub use classes::Instance;
pub use constructors::EMPLACERS;
pub use names::{Answer, Resolution};
pub use overloads::difference;
pub use types::Shape;

use super::entity::Key;
use super::includes::{Reach, Sight, is_fragment};
use super::{Decl, Entity, Navigator};
use crate::index::RowId;
use crate::source::Source;
use types::{Bindings, Type};

/// How deeply one question may lead to others, and to how many. Cyclic bases and typedefs end here.
const DEEPEST: u32 = 60;
const FUEL: u32 = 20_000;

/// Resolves names for one file, with what that file can see.
pub struct Resolver<'a> {
    navigator: &'a Navigator<'a>,
    origin: Arc<Source>,
    origin_id: Option<RowId>,
    /// The `#include` that a fragment is read through.
    host: OnceCell<Option<(Arc<Source>, u32)>>,
    sight: OnceCell<Arc<Sight>>,
    depth: Cell<u32>,
    fuel: Cell<u32>,
    scopes: RefCell<HashMap<Key, Rc<[lookup::Scope]>>>,
    in_namespaces: RefCell<HashMap<(Key, String, lookup::Want), Vec<Candidate>>>,
    bases: RefCell<HashMap<Key, Rc<[Type]>>>,
    types: RefCell<HashMap<Key, Type>>,
    macros: RefCell<HashMap<String, Vec<Candidate>>>,
    switched_in: RefCell<HashMap<RowId, arms::Switch>>,
}

/// A place where a name is written.
#[derive(Clone, Copy)]
struct Site<'s> {
    source: &'s Arc<Source>,
    offset: u32,
    /// What the template parameters in force there stand for.
    bindings: &'s Bindings,
}

impl Site<'_> {
    /// Whether something stands in the same file, and no `#if` can leave it out and keep this place.
    fn shares_arm(&self, entity: &Entity) -> bool {
        entity.source().path == self.source.path
            && self
                .source
                .outline()
                .is_kept_with(entity.at().start, self.offset)
    }
}

/// One thing that a lookup found.
#[derive(Clone)]
struct Candidate {
    entity: Entity,
    bindings: Bindings,
    reach: Reach,
}

impl Candidate {
    fn sure(entity: Entity, bindings: &Bindings) -> Candidate {
        Candidate {
            entity,
            bindings: bindings.clone(),
            reach: Reach::Sure,
        }
    }

    fn seen(decl: Decl, reach: Reach) -> Candidate {
        Candidate {
            entity: Entity::Declared(decl),
            bindings: types::UNBOUND.clone(),
            reach,
        }
    }
}

impl Decl {
    fn site<'s>(&'s self, bindings: &'s Bindings) -> Site<'s> {
        Site {
            source: &self.source,
            offset: self.at.start,
            bindings,
        }
    }
}

impl<'a> Resolver<'a> {
    pub fn new(navigator: &'a Navigator<'a>, origin: &Arc<Source>) -> Resolver<'a> {
        let (host, sight, depth, fuel, scopes, in_namespaces, bases, types, macros, switched_in) =
            Default::default();
        let origin_id = navigator.file_at(&origin.path);
        Resolver {
            navigator,
            origin: origin.clone(),
            origin_id,
            host,
            sight,
            depth,
            fuel,
            scopes,
            in_namespaces,
            bases,
            types,
            macros,
            switched_in,
        }
    }

    /// Runs a step that may lead back here, or gives `T`'s default if there have been too many.
    fn guarded<T: Default>(&self, step: impl FnOnce() -> T) -> T {
        let depth = self.depth.get();
        if depth == 0 {
            self.fuel.set(FUEL);
        }
        if depth >= DEEPEST || self.fuel.get() == 0 {
            return T::default();
        }
        self.fuel.set(self.fuel.get() - 1);
        self.depth.set(depth + 1);
        let result = step();
        self.depth.set(depth);
        result
    }

    /// Whether the question in hand has run out of steps, so that what it finds now is not worth keeping.
    fn is_spent(&self) -> bool {
        self.depth.get() > 0 && self.fuel.get() == 0
    }

    /// Where the file is included, if it is a fragment. Of several places, the nearest.
    fn host(&self) -> Option<&(Arc<Source>, u32)> {
        let find = || {
            let origin = self.origin_id.filter(|_| is_fragment(&self.origin))?;
            self.navigator.inclusions(origin, 1).into_iter().next()
        };
        self.host.get_or_init(find).as_ref()
    }

    fn sight(&self) -> &Sight {
        self.sight.get_or_init(|| {
            let host = self
                .host()
                .and_then(|(host, _)| self.navigator.file_at(&host.path));
            host.or(self.origin_id)
                .map(|file| self.navigator.sight(file))
                .unwrap_or_default()
        })
    }

    fn reach(&self, file: RowId) -> Reach {
        match self.sight().reach(file) {
            _ if Some(file) == self.origin_id => Reach::Sure,
            Reach::Possible if self.is_switched_in(file) => Reach::Sure,
            reach => reach,
        }
    }

    /// Whether the file that asks can see another at all.
    pub fn can_see(&self, source: &Source) -> bool {
        self.navigator
            .file_at(&source.path)
            .is_some_and(|file| self.may_reach(file))
    }

    /// Less work than [`Self::reach`], where any will do.
    fn may_reach(&self, file: RowId) -> bool {
        Some(file) == self.origin_id || self.sight().reach(file) > Reach::None
    }
}

impl Navigator<'_> {
    /// The places where a file is included, from the `most` files nearest to it.
    fn inclusions(&self, file: RowId, most: usize) -> Vec<(Arc<Source>, u32)> {
        let mut includers = self.includers(file);
        includers.sort_by_key(|&includer| {
            (
                -crate::search::ranking::nearness(self.path(file), self.path(includer)),
                self.path(includer),
            )
        });
        let places = |host: Arc<Source>| {
            let meant = |include: &&crate::lang::Include| {
                self.included(&host.path, include.at.of(&host.text), include.angled)
                    .0
                    .contains(&file)
            };
            host.outline()
                .includes
                .iter()
                .filter(meant)
                .map(|include| (host.clone(), include.at.start))
                .collect::<Vec<_>>()
        };
        includers
            .into_iter()
            .take(most)
            .filter_map(|includer| self.source(includer))
            .flat_map(places)
            .collect()
    }
}
