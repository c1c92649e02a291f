//! Looks a name up through blocks, classes and namespaces, as the language does.

use std::rc::Rc;
use std::sync::Arc;

use super::classes::Instance;
use super::types::{Shape, Type, UNBOUND, template_parameters};
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{self, Part, Path};
use crate::lang::{Kind, Role, Span, Traits, qualify, split_qualified};
use crate::navigate::catalogue::Listing;
use crate::navigate::entity::Key;
use crate::navigate::includes::{Reach, is_included_by_habit};
use crate::navigate::{Decl, Entity};
use crate::search::ranking::nearness;
use crate::source::Source;

/// The most declarations that are read for a name that the asking file does not reach.
const MOST_UNREACHED: usize = 24;

/// What the grammar allows a name to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Want {
    Any,
    Type,
    /// What `::` can follow.
    Scope,
    /// What `struct` can precede.
    Tag,
}

impl Want {
    pub fn accepts(self, kind: Kind) -> bool {
        match self {
            _ if matches!(kind, Kind::Macro | Kind::Label) => false,
            Want::Any => true,
            Want::Type => kind.is_type() || kind == Kind::Import,
            Want::Scope => kind.is_type() || matches!(kind, Kind::Namespace | Kind::Import),
            Want::Tag => kind.is_class() || matches!(kind, Kind::Enum | Kind::Import),
        }
    }
}

#[derive(Clone)]
pub enum Scope {
    /// The parameters of a template.
    Template(Arc<Source>, Vec<Span>),
    /// A function, for the classes defined in it, or an enum.
    Inside(Decl),
    Class(Instance),
    Namespace(String),
}

fn path_of(text: &str) -> Path {
    let part = |name: &str| Part { name: name.to_owned(), at: Span::EMPTY, arguments: Vec::new() };
    Path {
        is_global: text.starts_with("::"),
        parts: text.split("::").filter(|name| !name.is_empty()).map(part).collect(),
    }
}

/// `a::b`, `a`, and the global namespace.
fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |namespace| (!namespace.is_empty()).then(|| split_qualified(namespace).0))
}

impl Resolver<'_> {
    /// The scopes around a place, innermost first.
    pub(super) fn scopes_at(&self, source: &Arc<Source>, offset: u32) -> Rc<[Scope]> {
        let innermost = source.around(offset).find(|(_, found)| found.kind != Kind::Macro);
        // A declaration's scopes change at its name and at its body, and nowhere else.
        let zone = innermost.map_or(u32::MAX, |(_, found)| {
            [found.extent.start, found.at.start, found.body.start]
                .into_iter()
                .filter(|&start| start <= offset && (start > 0 || found.extent.start == 0))
                .max()
                .unwrap_or(0)
        });
        let key = Key::new(source, zone);
        if let Some(known) = self.scopes.borrow().get(&key) {
            return known.clone();
        }
        let scopes: Rc<[Scope]> = self.guarded(|| self.find_scopes(source, offset)).into();
        if !scopes.is_empty() {
            self.scopes.borrow_mut().insert(key, scopes.clone());
        }
        scopes
    }

    fn find_scopes(&self, source: &Arc<Source>, offset: u32) -> Vec<Scope> {
        let mut scopes = Vec::new();
        let mut is_in_function = false;
        for (index, found) in source.around(offset).filter(|(_, found)| found.kind != Kind::Macro) {
            let decl = Decl::new(source, index);
            let is_inside = found.body.contains(offset);
            is_in_function |= found.kind == Kind::Function;
            match found.kind {
                Kind::Namespace if is_inside => {
                    let inner = decl.children().next().map_or_else(
                        || decl.qualified(),
                        |child| {
                            if child.is(Traits::OUT_OF_LINE) { decl.qualified() } else { child.container().to_owned() }
                        },
                    );
                    scopes.extend(outwards(&inner).map(|name| Scope::Namespace(name.to_owned())));
                    return scopes;
                }
                Kind::Function | Kind::Enum if is_inside => scopes.push(Scope::Inside(decl.clone())),
                // In C, a struct's members are not in scope inside it.
                kind if kind.is_class() && is_inside && (is_in_function || source.is_cpp()) => {
                    scopes.push(Scope::Class(Instance::of(&decl)))
                }
                _ => {}
            }
            if !found.template.is_empty() {
                scopes.push(Scope::Template(
                    source.clone(),
                    template_parameters(&decl).into_iter().map(|parameter| parameter.name).collect(),
                ));
            }
            if let Some(owner) =
                (found.is(Traits::OUT_OF_LINE) && !found.is(Traits::FRIEND) && offset >= found.at.start)
                    .then(|| self.owner_scopes(&decl))
                    .flatten()
            {
                scopes.extend(owner);
                return scopes;
            }
        }
        match self.host().filter(|_| source.path == self.origin.path) {
            Some((host, include)) => scopes.extend(self.scopes_at(host, *include).iter().cloned()),
            None => scopes.push(Scope::Namespace(String::new())),
        }
        scopes
    }

    /// What the `A` of a definition of `A::b` means.
    fn owner(&self, decl: &Decl) -> Option<Scope> {
        let around = decl.parent().map(|parent| parent.qualified()).unwrap_or_default();
        let written =
            decl.container().strip_prefix(&around).and_then(|rest| rest.strip_prefix("::")).unwrap_or(decl.container());
        // A test's fixture is named after the test's own name, so the search starts outside.
        let offset =
            if decl.extent.start < decl.at.start { decl.extent.start } else { decl.extent.start.saturating_sub(1) };
        let (path, site) = (path_of(written), Site { offset, ..decl.site(&UNBOUND) });
        self.scope_of(&self.lookup_path(&path, Want::Scope, site).ok()?, path.parts.last()?, site)
            .ok()
            .map(|(scope, _)| scope)
    }

    /// The class that a member belongs to, wherever the member is written.
    pub fn class_of(&self, decl: &Decl) -> Option<Instance> {
        match decl.holder().filter(|holder| holder.kind.is_class() && !decl.is(Traits::FRIEND)) {
            Some(holder) => Some(Instance::of(&holder)),
            None => match decl.is(Traits::OUT_OF_LINE).then(|| self.owner(decl))?? {
                Scope::Class(instance) => Some(instance),
                _ => None,
            },
        }
    }

    fn owner_scopes(&self, decl: &Decl) -> Option<Vec<Scope>> {
        Some(match self.owner(decl)? {
            Scope::Namespace(name) => outwards(&name).map(|name| Scope::Namespace(name.to_owned())).collect(),
            Scope::Class(Instance { decl: class, .. }) => {
                let scopes = self.scopes_at(&class.source, class.body.start);
                scopes.iter().filter(|scope| !matches!(scope, Scope::Template(..))).cloned().collect()
            }
            _ => return None,
        })
    }

    pub(super) fn lookup_local(&self, name: &str, want: Want, site: Site) -> Option<Candidate> {
        let local = site.source.find_in_locals(site.offset, |locals| {
            let is_meant = |local: &&crate::lang::cpp::locals::Local| {
                local.visible.contains(site.offset)
                    && local.at.of(&site.source.text) == name.as_bytes()
                    && want.accepts(local.kind)
            };
            locals.iter().rfind(is_meant).cloned()
        })?;
        Some(Candidate::sure(Entity::Local(site.source.clone(), local), site.bindings))
    }

    /// Whether a function could declare the name at all. This spares the parse of most functions in headers.
    fn may_be_local(&self, name: &str, want: Want, site: Site) -> bool {
        let Some((_, found)) = site.source.around(site.offset).find(|(_, found)| !found.kind.is_type()) else {
            return false;
        };
        let before = Span { start: found.at.end, end: site.offset + 1 }.of(&site.source.text);
        let has = |word: &str| memchr::memmem::find(before, word.as_bytes()).is_some();
        found.kind != Kind::Namespace
            && (want == Want::Any || has("typedef") || has("using"))
            && (has(name) || found.parent.is_some() || found.is(Traits::BY_MACRO))
    }

    pub(super) fn lookup(&self, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        self.guarded(|| {
            if let Some(local) =
                self.may_be_local(name, want, site).then(|| self.lookup_local(name, want, site)).flatten()
            {
                return self.through_imports(vec![local], want);
            }
            let scopes = self.scopes_at(site.source, site.offset);
            for scope in scopes.iter() {
                let found = match scope {
                    Scope::Class(instance) if !site.bindings.is_empty() => self.member(
                        &Instance { decl: instance.decl.clone(), bindings: site.bindings.clone() },
                        name,
                        want,
                    ),
                    Scope::Namespace(namespace) => self.in_namespace_or_used(namespace, name, want, site),
                    scope => self.lookup_in(scope, name, want, site),
                };
                if !found.is_empty() {
                    return found;
                }
            }
            let used = self
                .used_in_function(site)
                .into_iter()
                .map(|namespace| self.in_namespace_or_used(&namespace, name, want, site));
            let namespaces = || {
                scopes
                    .iter()
                    .filter_map(|scope| if let Scope::Namespace(name) = scope { Some(name.clone()) } else { None })
            };
            let all = || {
                namespaces()
                    .flat_map(|namespace| std::iter::once(namespace.clone()).chain(self.used_in(&namespace, site)))
            };
            used.chain(std::iter::once_with(|| self.unreached(&all().collect::<Vec<_>>(), name, want, site)))
                .find(|found| !found.is_empty())
                .unwrap_or_default()
        })
    }

    pub(super) fn lookup_in(&self, scope: &Scope, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        match scope {
            Scope::Template(source, names) => {
                let named = names.iter().filter(|at| at.of(&source.text) == name.as_bytes());
                named.map(|&at| Candidate::sure(Entity::Parameter(source.clone(), at), site.bindings)).collect()
            }
            Scope::Inside(decl) => self.own_members(decl, site.bindings, name, want),
            Scope::Class(instance) => self.member(instance, name, want),
            Scope::Namespace(namespace) => {
                let found = self.in_namespace_or_used(namespace, name, want, site);
                if found.is_empty() { self.unreached(std::slice::from_ref(namespace), name, want, site) } else { found }
            }
        }
    }

    /// Looks up a name that may be qualified. If a qualifier is no scope that can be searched, the error is its type.
    pub(super) fn lookup_path(&self, path: &Path, want: Want, site: Site) -> Result<Vec<Candidate>, Type> {
        let mut scope = path.is_global.then(|| Scope::Namespace(String::new()));
        let mut is_doubtful = false;
        for (position, part) in path.parts.iter().enumerate() {
            let is_last = position + 1 == path.parts.len();
            let want = if is_last { want } else { Want::Scope };
            let mut found = match &scope {
                Some(scope) => self.guarded(|| self.lookup_in(scope, &part.name, want, site)),
                None => self.lookup(&part.name, want, site),
            };
            if is_last {
                found
                    .iter_mut()
                    .filter(|_| is_doubtful)
                    .for_each(|candidate| candidate.reach = candidate.reach.min(Reach::Likely));
                return match scope {
                    Some(Scope::Class(instance)) if found.is_empty() && !self.has_known_bases(&instance) => {
                        Err(Type::default())
                    }
                    _ => Ok(found),
                };
            }
            let (next, is_guess) = self.scope_of(&found, part, site)?;
            (scope, is_doubtful) = (Some(next), is_doubtful || is_guess);
        }
        Ok(Vec::new())
    }

    /// The scope that a qualifier names, and whether that is a guess.
    fn scope_of(&self, found: &[Candidate], part: &Part, site: Site) -> Result<(Scope, bool), Type> {
        match found.first().map(|first| &first.entity) {
            None => return Err(Shape::Outside(part.name.as_str().into()).into()),
            Some(Entity::Declared(decl)) if decl.kind == Kind::Namespace && decl.value.is_empty() => {
                return Ok((Scope::Namespace(decl.qualified()), false));
            }
            Some(Entity::Declared(alias)) if alias.kind == Kind::Namespace => {
                let path = path_of(&alias.source.string(alias.value));
                let site = Site { offset: alias.at.start.saturating_sub(1), ..alias.site(&UNBOUND) };
                let aliased =
                    || self.scope_of(&self.lookup_path(&path, Want::Scope, site).ok()?, path.parts.last()?, site).ok();
                return self.guarded(aliased).ok_or_else(Type::default);
            }
            Some(_) => {}
        }
        let named = self.named_type(found, part, site);
        match &named.shape {
            Shape::Class(instance) => Ok((Scope::Class(instance.clone()), named.is_doubtful)),
            Shape::Enum(decl) => Ok((Scope::Inside(decl.clone()), named.is_doubtful)),
            _ => Err(named),
        }
    }

    /// Replaces each `using a::b` by what it names.
    pub(super) fn through_imports(&self, found: Vec<Candidate>, want: Want) -> Vec<Candidate> {
        let mut resolved: Vec<Candidate> = Vec::with_capacity(found.len());
        for candidate in found {
            let written = match &candidate.entity {
                Entity::Declared(decl) if decl.kind == Kind::Import => decl.specifiers,
                Entity::Local(_, local) if local.kind == Kind::Import => local.specifiers,
                _ => {
                    resolved.push(candidate);
                    continue;
                }
            };
            let source = candidate.entity.source();
            let passage = source.passage(written);
            let start = usize::from(passage.tokens(source).is(0, "typename"));
            let (path, _) = type_syntax::path(passage.tokens(source), start, Tokens::after_angles);
            let site = Site { source, offset: written.start, bindings: &candidate.bindings };
            let imported = self.guarded(|| self.lookup_path(&path, want, site).unwrap_or_default());
            resolved.extend(
                imported.into_iter().map(|found| Candidate { reach: found.reach.min(candidate.reach), ..found }),
            );
        }
        let mut seen = hashbrown::HashSet::new();
        resolved.retain(|candidate| seen.insert(candidate.entity.key()));
        resolved
    }

    /// What a namespace declares, with what its `using namespace` directives bring in.
    fn in_namespace_or_used(&self, namespace: &str, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        let key = (Key::new(site.source, 0), qualify(namespace, name), want);
        if let Some(known) = self.in_namespaces.borrow().get(&key) {
            return known.clone();
        }
        // An empty entry stops a `using` that leads back here.
        self.in_namespaces.borrow_mut().insert(key.clone(), Vec::new());
        let namespaces: Vec<String> =
            std::iter::once(namespace.to_owned()).chain(self.used_in(namespace, site)).collect();
        let mut found: Vec<Candidate> =
            namespaces.iter().flat_map(|namespace| self.in_namespace(namespace, name, want, site)).collect();
        if found.is_empty() && want == Want::Any {
            found.extend(namespaces.iter().flat_map(|namespace| self.made_in_namespace(namespace, name)));
        }
        let mut found = self.through_imports(found, want);
        // A function or a variable hides a struct of its name.
        if want == Want::Any
            && found
                .iter()
                .any(|candidate| !Want::Tag.accepts(candidate.entity.kind()) && candidate.reach > Reach::Possible)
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
            && (container == namespace || namespace.is_empty() && (is_tag || kind == Kind::Enumerator) && is_c())
            && (want == Want::Tag || !is_tag || site.source.language.name() != "c")
    }

    fn in_namespace(&self, namespace: &str, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        let from = |source: &Arc<Source>| {
            let decls = source.named(name).iter().map(|&index| Decl::new(source, index));
            let is_in_function = |decl: &Decl| decl.holder().is_some_and(|holder| holder.kind == Kind::Function);
            let members = decls.filter(|decl| {
                Self::belongs(decl.container(), decl.kind, namespace, want, site) && !is_in_function(decl)
            });
            members.map(|decl| Candidate::sure(Entity::Declared(decl), &UNBOUND)).collect::<Vec<_>>()
        };
        let mut found = from(site.source);
        let listings = self.navigator.listings(name);
        let sees_origin = || is_included_by_habit(&self.origin);
        let is_wanted = |listing: &&Listing| {
            Self::belongs(&listing.container, listing.kind, namespace, want, site)
                && self.reach(listing.file) > Reach::None
                && (Some(listing.file) != self.origin_id || !listing.is_file_local || sees_origin())
                && self.navigator.path(listing.file) != site.source.path
        };
        let mut wanted: Vec<&Listing> = listings.iter().filter(is_wanted).collect();
        wanted.sort_by_key(|listing| (listing.role, std::cmp::Reverse(self.reach(listing.file))));
        for listing in wanted {
            // One of a namespace's many openings is enough, and so is one announcement of a class.
            let is_repeat =
                listing.kind == Kind::Namespace || listing.kind.is_type() && listing.role == Role::Declaration;
            let reach = self.reach(listing.file);
            if !(is_repeat
                && found.iter().any(|known| {
                    known.reach >= reach && (known.entity.kind().is_type() || known.entity.kind() == Kind::Namespace)
                }))
            {
                found.extend(self.navigator.open(name, listing).map(|decl| Candidate {
                    entity: Entity::Declared(decl),
                    bindings: UNBOUND.clone(),
                    reach,
                }));
            }
        }
        if namespace == "std"
            && found.iter().all(|known| {
                known.reach < Reach::Sure
                    || known.entity.decl().is_some_and(|decl| decl.is(Traits::DECLARATION | Traits::SPECIALISATION))
            })
            || namespace.is_empty() && name == "std" && found.is_empty()
        {
            return from(self.navigator.library());
        }
        found
    }

    /// Declarations in files that the asking file is not known to include. A header can rely on its includer, so
    /// there a lone answer stands.
    fn unreached(&self, namespaces: &[String], name: &str, want: Want, site: Site) -> Vec<Candidate> {
        let (navigator, listings) = (self.navigator, self.navigator.listings(name));
        let is_wanted = |listing: &&Listing| {
            let file = navigator.corpus.snapshot.file(listing.file);
            namespaces.iter().any(|namespace| Self::belongs(&listing.container, listing.kind, namespace, want, site))
                && file.language().links_with(site.source.language)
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
        wanted.sort_by_cached_key(|listing| (listing.role, navigator.twin_rank(listing.file, &site.source.path)));
        let is_alone = wanted.iter().filter(|listing| listing.role == Role::Definition).count() == 1;
        let reach = if is_alone && is_included_by_habit(&self.origin) && site.source.path == self.origin.path {
            Reach::Sure
        } else {
            Reach::None
        };
        let most = if wanted.first().is_some_and(|first| first.kind == Kind::Namespace) { 1 } else { MOST_UNREACHED };
        let decls = wanted.into_iter().take(most).filter_map(|listing| navigator.open(name, listing));
        self.through_imports(
            decls.map(|decl| Candidate { entity: Entity::Declared(decl), bindings: UNBOUND.clone(), reach }).collect(),
            want,
        )
    }

    fn origin_distance(&self) -> i32 {
        self.origin_id.map_or(0, |file| self.navigator.corpus.snapshot.file(file).provenance().distance())
    }

    /// The namespaces that directives in a namespace bring in, and those that theirs do.
    fn used_in(&self, namespace: &str, site: Site) -> Vec<String> {
        if !site.source.is_cpp() {
            return Vec::new();
        }
        let own = |source: &Arc<Source>| {
            let outline = source.outline();
            outline
                .usings
                .iter()
                .map(|using| (outline.text(using.container).to_owned(), source.string(using.target).into_owned()))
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
            for (_, target) in own.iter().chain(seen).filter(|(container, _)| *container == holder) {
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
        let mut homes =
            outwards(holder).chain(used.iter().map(String::as_str)).map(|around| qualify(around, qualifier));
        let exists = |home: &String| {
            listings.iter().any(|listing| {
                *listing.container == **home
                    && listing.kind == Kind::Namespace
                    && self.reach(listing.file) > Reach::None
            })
        };
        homes.find(exists).map_or_else(|| target.to_owned(), |home| qualify(&home, name))
    }

    fn used_in_function(&self, site: Site) -> Vec<String> {
        let mut targets = Vec::new();
        let has_directive = site.source.scope_at(site.offset).is_some_and(|(_, function)| {
            memchr::memmem::find(function.body.of(&site.source.text), b"using namespace").is_some()
        });
        if has_directive {
            site.source.find_in_locals(site.offset, |locals| {
                let directives =
                    locals.iter().filter(|local| local.at.is_empty() && local.visible.contains(site.offset));
                targets.extend(directives.map(|local| path_of(&site.source.string(local.specifiers))));
                None::<()>
            });
        }
        let namespace = |path: Path| {
            let outside = Site { offset: site.source.scope_at(site.offset)?.1.at.start, ..site };
            match self
                .scope_of(&self.lookup_path(&path, Want::Scope, outside).ok()?, path.parts.last()?, outside)
                .ok()?
            {
                (Scope::Namespace(name), _) => Some(name),
                _ => None,
            }
        };
        targets.into_iter().filter_map(namespace).collect()
    }
}
