//! Looks a name up through blocks, classes and namespaces, as the language does.

use std::rc::Rc;
use std::sync::Arc;

use super::classes::Instance;
use super::types::{Shape, Type, UNBOUND, template_parameters};
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::locals::Local;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{self, Part, Path};
use crate::lang::{Kind, Span, Traits, split_qualified};
use crate::navigate::entity::Key;
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};
use crate::source::Source;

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

pub fn path_of(text: &str) -> Path {
    let part = |name: &str| Part {
        name: name.to_owned(),
        at: Span::EMPTY,
        arguments: Vec::new(),
    };
    Path {
        is_global: text.starts_with("::"),
        parts: text
            .split("::")
            .filter(|name| !name.is_empty())
            .map(part)
            .collect(),
    }
}

/// `a::b`, `a`, and the global namespace.
pub fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |namespace| {
        (!namespace.is_empty()).then(|| split_qualified(namespace).0)
    })
}

impl Resolver<'_> {
    /// The scopes around a place, innermost first.
    pub(super) fn scopes_at(&self, source: &Arc<Source>, offset: u32) -> Rc<[Scope]> {
        let innermost = source
            .around(offset)
            .find(|(_, found)| found.kind != Kind::Macro);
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
        for (index, found) in source
            .around(offset)
            .filter(|(_, found)| found.kind != Kind::Macro)
        {
            let decl = Decl::new(source, index);
            let is_inside = found.body.contains(offset);
            is_in_function |= found.kind == Kind::Function;
            match found.kind {
                Kind::Namespace if is_inside => {
                    let inner = decl.children().next().map_or_else(
                        || decl.qualified(),
                        |child| {
                            if child.is(Traits::OUT_OF_LINE) {
                                decl.qualified()
                            } else {
                                child.container().to_owned()
                            }
                        },
                    );
                    scopes.extend(outwards(&inner).map(|name| Scope::Namespace(name.to_owned())));
                    return scopes;
                }
                Kind::Function | Kind::Enum if is_inside => {
                    scopes.push(Scope::Inside(decl.clone()))
                }
                // In C, a struct's members are not in scope inside it.
                kind if kind.is_class() && is_inside && (is_in_function || source.is_cpp()) => {
                    scopes.push(Scope::Class(Instance::of(&decl)))
                }
                _ => {}
            }
            if !found.template.is_empty() {
                scopes.push(Scope::Template(
                    source.clone(),
                    template_parameters(&decl)
                        .into_iter()
                        .map(|parameter| parameter.name)
                        .collect(),
                ));
            }
            if let Some(owner) = (found.is(Traits::OUT_OF_LINE)
                && !found.is(Traits::FRIEND)
                && offset >= found.at.start)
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
        let around = decl
            .parent()
            .map(|parent| parent.qualified())
            .unwrap_or_default();
        let written = decl
            .container()
            .strip_prefix(&around)
            .and_then(|rest| rest.strip_prefix("::"))
            .unwrap_or(decl.container());
        // A test's fixture is named after the test's own name, so the search starts outside.
        let offset = if decl.extent.start < decl.at.start {
            decl.extent.start
        } else {
            decl.extent.start.saturating_sub(1)
        };
        let (path, site) = (
            path_of(written),
            Site {
                offset,
                ..decl.site(&UNBOUND)
            },
        );
        self.scope_of(
            &self.lookup_path(&path, Want::Scope, site).ok()?,
            path.parts.last()?,
            site,
        )
        .ok()
        .map(|(scope, _)| scope)
    }

    /// The class that a member belongs to, wherever the member is written.
    pub fn class_of(&self, decl: &Decl) -> Option<Instance> {
        match decl
            .holder()
            .filter(|holder| holder.kind.is_class() && !decl.is(Traits::FRIEND))
        {
            Some(holder) => Some(Instance::of(&holder)),
            None => match decl.is(Traits::OUT_OF_LINE).then(|| self.owner(decl))?? {
                Scope::Class(instance) => Some(instance),
                _ => None,
            },
        }
    }

    fn owner_scopes(&self, decl: &Decl) -> Option<Vec<Scope>> {
        Some(match self.owner(decl)? {
            Scope::Namespace(name) => outwards(&name)
                .map(|name| Scope::Namespace(name.to_owned()))
                .collect(),
            Scope::Class(Instance { decl: class, .. }) => {
                let scopes = self.scopes_at(&class.source, class.body.start);
                scopes
                    .iter()
                    .filter(|scope| !matches!(scope, Scope::Template(..)))
                    .cloned()
                    .collect()
            }
            _ => return None,
        })
    }

    /// The innermost local of a name. If an `#if` can leave it out, also those that it would leave in sight.
    fn lookup_local(&self, name: &str, want: Want, site: Site) -> Option<Vec<Candidate>> {
        let outline = site.source.outline();
        let found = site.source.find_in_locals(site.offset, |locals| {
            let is_meant = |local: &&Local| {
                local.visible.contains(site.offset)
                    && local.at.of(&site.source.text) == name.as_bytes()
                    && want.accepts(local.kind)
            };
            let meant: Vec<&Local> = locals.iter().rev().filter(is_meant).collect();
            let is_always_there =
                |local: &&Local| outline.is_kept_with(local.at.start, site.offset);
            let count = meant
                .iter()
                .position(is_always_there)
                .map_or(meant.len(), |last| last + 1);
            (count > 0).then(|| {
                meant[..count]
                    .iter()
                    .copied()
                    .cloned()
                    .collect::<Vec<Local>>()
            })
        })?;
        let candidate = |local: Local| {
            Candidate::sure(Entity::Local(site.source.clone(), local), site.bindings)
        };
        Some(found.into_iter().map(candidate).collect())
    }

    /// Whether a function could declare the name at all. This spares the parse of most functions in headers.
    fn may_be_local(&self, name: &str, want: Want, site: Site) -> bool {
        let Some((_, found)) = site
            .source
            .around(site.offset)
            .find(|(_, found)| !found.kind.is_type())
        else {
            return false;
        };
        let before = Span {
            start: found.at.end,
            end: site.offset + 1,
        }
        .of(&site.source.text);
        let has = |word: &str| memchr::memmem::find(before, word.as_bytes()).is_some();
        found.kind != Kind::Namespace
            && (want == Want::Any || has("typedef") || has("using"))
            && (has(name) || found.parent.is_some() || found.is(Traits::BY_MACRO))
    }

    pub(super) fn lookup(&self, name: &str, want: Want, site: Site) -> Vec<Candidate> {
        self.guarded(|| {
            if let Some(locals) = self
                .may_be_local(name, want, site)
                .then(|| self.lookup_local(name, want, site))
                .flatten()
            {
                return self.through_imports(locals, want);
            }
            let scopes = self.scopes_at(site.source, site.offset);
            for scope in scopes.iter() {
                let found = match scope {
                    Scope::Class(instance) if !site.bindings.is_empty() => self.member(
                        &Instance {
                            decl: instance.decl.clone(),
                            bindings: site.bindings.clone(),
                        },
                        name,
                        want,
                    ),
                    Scope::Namespace(namespace) => {
                        self.in_namespace_or_used(namespace, name, want, site)
                    }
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
                scopes.iter().filter_map(|scope| {
                    if let Scope::Namespace(name) = scope {
                        Some(name.clone())
                    } else {
                        None
                    }
                })
            };
            let all = || {
                namespaces().flat_map(|namespace| {
                    std::iter::once(namespace.clone()).chain(self.used_in(&namespace, site))
                })
            };
            used.chain(std::iter::once_with(|| {
                self.unreached(&all().collect::<Vec<_>>(), name, want, site)
            }))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
        })
    }

    pub(super) fn lookup_in(
        &self,
        scope: &Scope,
        name: &str,
        want: Want,
        site: Site,
    ) -> Vec<Candidate> {
        match scope {
            Scope::Template(source, names) => {
                let named = names
                    .iter()
                    .filter(|at| at.of(&source.text) == name.as_bytes());
                named
                    .map(|&at| {
                        Candidate::sure(Entity::Parameter(source.clone(), at), site.bindings)
                    })
                    .collect()
            }
            Scope::Inside(decl) => self.own_members(decl, site.bindings, name, want),
            Scope::Class(instance) => self.member(instance, name, want),
            Scope::Namespace(namespace) => {
                let found = self.in_namespace_or_used(namespace, name, want, site);
                if found.is_empty() {
                    self.unreached(std::slice::from_ref(namespace), name, want, site)
                } else {
                    found
                }
            }
        }
    }

    /// Looks up a name that may be qualified. If a qualifier is no scope that can be searched, the error is its type.
    pub(super) fn lookup_path(
        &self,
        path: &Path,
        want: Want,
        site: Site,
    ) -> Result<Vec<Candidate>, Type> {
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
                    Some(Scope::Class(instance))
                        if found.is_empty() && !self.has_known_bases(&instance) =>
                    {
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
    pub(super) fn scope_of(
        &self,
        found: &[Candidate],
        part: &Part,
        site: Site,
    ) -> Result<(Scope, bool), Type> {
        match found.first().map(|first| &first.entity) {
            None => return Err(Shape::Outside(part.name.as_str().into()).into()),
            Some(Entity::Declared(decl))
                if decl.kind == Kind::Namespace && decl.value.is_empty() =>
            {
                return Ok((Scope::Namespace(decl.qualified()), false));
            }
            Some(Entity::Declared(alias)) if alias.kind == Kind::Namespace => {
                let path = path_of(&alias.source.string(alias.value));
                let site = Site {
                    offset: alias.at.start.saturating_sub(1),
                    ..alias.site(&UNBOUND)
                };
                let aliased = || {
                    self.scope_of(
                        &self.lookup_path(&path, Want::Scope, site).ok()?,
                        path.parts.last()?,
                        site,
                    )
                    .ok()
                };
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
            let site = Site {
                source,
                offset: written.start,
                bindings: &candidate.bindings,
            };
            let imported = self.guarded(|| self.lookup_path(&path, want, site).unwrap_or_default());
            resolved.extend(imported.into_iter().map(|found| Candidate {
                reach: found.reach.min(candidate.reach),
                ..found
            }));
        }
        let mut seen = hashbrown::HashSet::new();
        resolved.retain(|candidate| seen.insert(candidate.entity.key()));
        resolved
    }
}
