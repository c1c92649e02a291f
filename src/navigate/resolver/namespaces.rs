//! Looks a name up in namespaces, and in those that `using namespace` brings in. This is where the index is asked.

use std::sync::Arc;

use super::lookup::{Scope, Want, outwards, path_of};
use super::types::UNBOUND;
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::type_syntax::Path;
use crate::lang::{Kind, Role, Traits, qualify, split_qualified};
use crate::navigate::catalogue::Listing;
use crate::navigate::entity::Key;
use crate::navigate::includes::{Reach, is_included_by_habit};
use crate::navigate::{Decl, Entity};
use crate::search::ranking::nearness;
use crate::source::Source;

/// The most declarations that are read for a name that the asking file does not reach.
const MOST_UNREACHED: usize = 24;

impl Resolver<'_> {
    /// What a namespace declares, with what its `using namespace` directives bring in.
    pub(super) fn in_namespace_or_used(
        &self,
        namespace: &str,
        name: &str,
        want: Want,
        site: Site,
    ) -> Vec<Candidate> {
        let key = (Key::new(site.source, 0), qualify(namespace, name), want);
        if let Some(known) = self.in_namespaces.borrow().get(&key) {
            return known.clone();
        }
        // An empty entry stops a `using` that leads back here.
        self.in_namespaces
            .borrow_mut()
            .insert(key.clone(), Vec::new());
        let namespaces: Vec<String> = std::iter::once(namespace.to_owned())
            .chain(self.used_in(namespace, site))
            .collect();
        let mut found: Vec<Candidate> = namespaces
            .iter()
            .flat_map(|namespace| self.in_namespace(namespace, name, want, site))
            .collect();
        if found.is_empty() && want == Want::Any {
            found.extend(
                namespaces
                    .iter()
                    .flat_map(|namespace| self.made_in_namespace(namespace, name)),
            );
        }
        let mut found = self.through_imports(found, want);
        // A function, a variable or a typedef hides a struct of its name.
        if matches!(want, Want::Any | Want::Type)
            && found.iter().any(|candidate| {
                !Want::Tag.accepts(candidate.entity.kind()) && candidate.reach > Reach::Possible
            })
        {
            found.retain(|candidate| !Want::Tag.accepts(candidate.entity.kind()));
        }
        found.sort_by_key(|candidate| std::cmp::Reverse(candidate.reach));
        self.in_namespaces.borrow_mut().insert(key, found.clone());
        found
    }

    /// Whether a declaration in `container` is a member of the namespace. C puts every tag and enumerator in one.
    fn belongs(container: &str, kind: Kind, namespace: &str, want: Want, site: Site) -> bool {
        let is_tag = kind.is_class() || kind == Kind::Enum;
        let is_c = || !site.source.is_cpp();
        want.accepts(kind)
            && kind != Kind::Member
            && (container == namespace
                || namespace.is_empty() && (is_tag || kind == Kind::Enumerator) && is_c())
            && (want == Want::Tag || !is_tag || site.source.language.name() != "c")
    }

    fn in_namespace(&self, namespace: &str, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        let from = |source: &Arc<Source>| {
            let decls = source
                .named(name)
                .iter()
                .map(|&index| Decl::new(source, index));
            let is_in_function = |decl: &Decl| {
                decl.holder()
                    .is_some_and(|holder| holder.kind == Kind::Function)
            };
            let members = decls.filter(|decl| {
                Self::belongs(decl.container(), decl.kind, namespace, want, site)
                    && !is_in_function(decl)
            });
            members
                .map(|decl| Candidate::sure(Entity::Declared(decl), &UNBOUND))
                .collect::<Vec<_>>()
        };
        let mut found = from(site.source);
        let listings = self.navigator.listings(name);
        let sees_origin = || is_included_by_habit(&self.origin);
        let is_wanted = |listing: &&Listing| {
            Self::belongs(&listing.container, listing.kind, namespace, want, site)
                && self.may_reach(listing.file)
                && (Some(listing.file) != self.origin_id || !listing.is_file_local || sees_origin())
                && self.navigator.path(listing.file) != site.source.path
        };
        let mut wanted: Vec<&Listing> = listings.iter().filter(is_wanted).collect();
        wanted.sort_by_key(|listing| (listing.role, std::cmp::Reverse(self.reach(listing.file))));
        for listing in wanted {
            // One of a namespace's many openings is enough, and so is one announcement of a class.
            let is_repeat = listing.kind == Kind::Namespace
                || listing.kind.is_type() && listing.role == Role::Declaration;
            let reach = self.reach(listing.file);
            if !(is_repeat
                && found.iter().any(|known| {
                    known.reach >= reach
                        && (known.entity.kind().is_type() || known.entity.kind() == Kind::Namespace)
                }))
            {
                found.extend(
                    self.navigator
                        .open(name, listing)
                        .map(|decl| Candidate::seen(decl, reach)),
                );
            }
        }
        if namespace == "std"
            && found.iter().all(|known| {
                known.reach < Reach::Sure
                    || known
                        .entity
                        .decl()
                        .is_some_and(|decl| decl.is(Traits::DECLARATION | Traits::SPECIALISATION))
            })
            || namespace.is_empty() && name == "std" && found.is_empty()
        {
            return from(self.navigator.library());
        }
        found
    }

    /// Declarations in files that the asking file is not known to include. A header can rely on its includer, so
    /// there a lone answer stands.
    pub(super) fn unreached(
        &self,
        namespaces: &[String],
        name: &str,
        want: Want,
        site: Site,
    ) -> Vec<Candidate> {
        let (navigator, listings) = (self.navigator, self.navigator.listings(name));
        let is_wanted = |listing: &&Listing| {
            let file = navigator.corpus.snapshot.file(listing.file);
            namespaces.iter().any(|namespace| {
                Self::belongs(&listing.container, listing.kind, namespace, want, site)
            }) && file.language().links_with(site.source.language)
                && (!listing.is_file_local || file.language().name() == "header")
                && (listing.kind.is_callable()
                    || matches!(listing.kind, Kind::Variable | Kind::Label)
                    || want == Want::Tag
                    || !matches!(file.language().name(), "c" | "cxx")
                    || file.path().ends_with(b"pp") && !file.path().ends_with(b".cpp"))
                && (file.provenance().distance() == 0
                    || nearness(&site.source.path, file.path()) > 0
                    || site.source.path.starts_with(b"/")
                    || self.origin_distance() > 0)
        };
        let mut wanted: Vec<&Listing> = listings.iter().filter(is_wanted).collect();
        wanted.sort_by_cached_key(|listing| {
            (
                listing.role,
                navigator.twin_rank(listing.file, &site.source.path),
            )
        });
        let is_alone = wanted
            .iter()
            .filter(|listing| listing.role == Role::Definition)
            .count()
            == 1;
        let reach = if is_alone
            && is_included_by_habit(&self.origin)
            && site.source.path == self.origin.path
        {
            Reach::Sure
        } else {
            Reach::None
        };
        let most = if wanted
            .first()
            .is_some_and(|first| first.kind == Kind::Namespace)
        {
            1
        } else {
            MOST_UNREACHED
        };
        let decls = wanted
            .into_iter()
            .take(most)
            .filter_map(|listing| navigator.open(name, listing));
        self.through_imports(
            decls.map(|decl| Candidate::seen(decl, reach)).collect(),
            want,
        )
    }

    fn origin_distance(&self) -> i32 {
        self.origin_id.map_or(0, |file| {
            self.navigator
                .corpus
                .snapshot
                .file(file)
                .provenance()
                .distance()
        })
    }

    /// The namespaces that directives in a namespace bring in, and those that theirs do.
    pub(super) fn used_in(&self, namespace: &str, site: Site) -> Vec<String> {
        if !site.source.is_cpp() {
            return Vec::new();
        }
        let own = |source: &Arc<Source>| {
            let outline = source.outline();
            outline
                .usings
                .iter()
                .map(|using| {
                    (
                        outline.text(using.container).to_owned(),
                        source.string(using.target).into_owned(),
                    )
                })
                .collect::<Vec<_>>()
        };
        let own = own(site.source);
        let seen = if site.source.path == self.origin.path || is_included_by_habit(site.source) {
            &self.sight().usings[..]
        } else {
            &[]
        };
        let mut used = vec![namespace.to_owned()];
        let mut next = 0;
        while let Some(holder) = used.get(next).filter(|_| next < 32).cloned() {
            for (_, target) in own
                .iter()
                .chain(seen)
                .filter(|(container, _)| *container == holder)
            {
                let target = self.namespace_meant(target, &holder, &used);
                if !used.contains(&target) {
                    used.push(target);
                }
            }
            next += 1;
        }
        used.split_off(1)
    }

    /// The full name of the namespace that `using namespace target` means inside `holder`.
    fn namespace_meant(&self, target: &str, holder: &str, used: &[String]) -> String {
        if let Some(global) = target.strip_prefix("::") {
            return global.to_owned();
        }
        let (qualifier, name) = split_qualified(target);
        let listings = self.navigator.listings(name);
        let mut homes = outwards(holder)
            .chain(used.iter().map(String::as_str))
            .map(|around| qualify(around, qualifier));
        let exists = |home: &String| {
            listings.iter().any(|listing| {
                *listing.container == **home
                    && listing.kind == Kind::Namespace
                    && self.may_reach(listing.file)
            })
        };
        homes
            .find(exists)
            .map_or_else(|| target.to_owned(), |home| qualify(&home, name))
    }

    pub(super) fn used_in_function(&self, site: Site) -> Vec<String> {
        let mut targets = Vec::new();
        let has_directive = site
            .source
            .scope_at(site.offset)
            .is_some_and(|(_, function)| {
                memchr::memmem::find(function.body.of(&site.source.text), b"using namespace")
                    .is_some()
            });
        if has_directive {
            site.source.find_in_locals(site.offset, |locals| {
                let directives = locals
                    .iter()
                    .filter(|local| local.at.is_empty() && local.visible.contains(site.offset));
                targets
                    .extend(directives.map(|local| path_of(&site.source.string(local.specifiers))));
                None::<()>
            });
        }
        let namespace = |path: Path| {
            let outside = Site {
                offset: site.source.scope_at(site.offset)?.1.at.start,
                ..site
            };
            match self
                .scope_of(
                    &self.lookup_path(&path, Want::Scope, outside).ok()?,
                    path.parts.last()?,
                    outside,
                )
                .ok()?
            {
                (Scope::Namespace(name), _) => Some(name),
                _ => None,
            }
        };
        targets.into_iter().filter_map(namespace).collect()
    }
}
