//! Argument-dependent lookup: the functions that a call finds through the types of its arguments.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Traits, split_qualified};
use crate::resolve::catalogue::Brief;
use crate::resolve::cpp::lookup::{Found, Order, Want};
use crate::resolve::cpp::overloads::Call;
use crate::resolve::cpp::types::{Shape, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, SymbolId, memo};

/// The functions of one name that are in sight, outside classes.
#[derive(Default)]
pub struct FreeFunctions {
    ids: Vec<SymbolId>,
    /// Each once, in order.
    namespaces: Vec<String>,
}

impl Unit<'_> {
    /// A call also finds functions in the namespaces of its arguments' types, and of their bases'.
    pub fn add_by_arguments(&self, found: &mut Found, name: &str, call: &Call, site: Site) {
        let own = if found.is_in_sight() {
            &found.candidates[..]
        } else {
            &[]
        };
        if !own
            .iter()
            .all(|candidate| self.is_free_function(&candidate.symbol))
        {
            return;
        }

        // Nearly always, no other function of the name is in sight, and no argument need be typed.
        let others = self.free_functions_in_sight(name);
        let known: HashSet<SymbolId> = own.iter().map(|function| function.symbol.id()).collect();
        if others.ids.iter().all(|id| known.contains(id)) {
            return;
        }

        let mut associated = Vec::new();
        let mut is_whole = true;
        for argument in call.types() {
            is_whole &= self.add_associated(argument, &mut associated);
        }
        let is_in_template =
            Decl::around(site.source, site.offset).any(|around| !around.template.is_empty());
        let order = if is_in_template {
            Order::Any
        } else {
            Order::Earlier
        };

        // An argument of unknown type may come from any namespace.
        associated.retain(|namespace| others.namespaces.binary_search(namespace).is_ok());
        associated.sort();
        let searched = if is_whole {
            &associated
        } else {
            &others.namespaces
        };

        let functions_in = |namespace: &String| {
            let mut here = self.in_namespace(namespace, name, Want::Any, order, site);
            here.candidates
                .retain(|function| function.symbol.kind().is_callable());

            if !associated.contains(namespace) {
                here.candidates.iter_mut().for_each(|function| {
                    function.presence = function.presence.min(Truth::LikelyOff)
                });
            }
            here
        };
        let mut more = Found::default();
        more.add_all(searched.iter().map(functions_in));

        if found.is_in_sight() {
            found.add(more)
        } else if !more.is_empty() {
            *found = more
        }
    }

    fn free_functions_in_sight(&self, name: &str) -> Arc<FreeFunctions> {
        self.memos.free_functions.get(name, || {
            let is_class = |container: &str| {
                let listings = self.resolver.listings(split_qualified(container).1);
                listings.iter().any(|listing| listing.kind.is_class())
                    && listings
                        .iter()
                        .all(|listing| listing.kind != Kind::Namespace)
            };
            let is_wanted = |row, found: Brief| {
                found.kind.is_callable()
                    && self.likely_includes(row)
                    && (found.container.is_empty() || !is_class(found.container))
            };

            let rows = self.files_declaring(name, is_wanted);
            let decls = Decl::named(self.origin(), name)
                .chain(self.resolver.declarations_in(&rows, name, is_wanted));
            let free = decls.filter(|decl| {
                decl.kind.is_callable() && decl.class().is_none() && !decl.is(Traits::OUT_OF_LINE)
            });

            let (ids, mut namespaces): (Vec<_>, Vec<_>) =
                free.map(|decl| (decl.id(), self.scope_name(&decl))).unzip();
            namespaces.sort();
            namespaces.dedup();
            Arc::new(FreeFunctions { ids, namespaces })
        })
    }

    /// Adds the namespaces that a type brings to a call. Returns whether those are surely all.
    fn add_associated(&self, of: &Type, namespaces: &mut Vec<String>) -> bool {
        let mut add = |decl: &Decl| {
            let namespace = self.namespace_at(Site::of(decl).point());
            namespaces.extend((!namespaces.contains(&namespace)).then_some(namespace));
        };

        let core = of.core();
        let class = match &core.shape {
            Shape::Class(class) => class,
            Shape::Enum(decl) => {
                add(decl);
                return core.confidence().is_proved();
            }
            _ => return core.is_known(),
        };

        add(&class.decl);
        let ancestors = self.ancestors(class);
        ancestors
            .iter()
            .filter_map(|base| base.class.class())
            .for_each(|base| add(&base.decl));

        // An argument that is not known is most often a number, as in `SmallVector<T, N>`.
        for argument in self
            .arguments_of(class)
            .iter()
            .filter(|argument| argument.is_known())
        {
            memo::step(|| self.add_associated(argument, namespaces));
        }
        core.confidence().is_proved() && self.has_known_bases(class)
    }
}
