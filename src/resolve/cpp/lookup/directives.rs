//! `using namespace` and `using enum`: the namespaces whose names a place can use unqualified.

use std::sync::Arc;

use super::paths::Holder;
use super::scopes::outwards;
use super::{Found, Want};
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::type_syntax::Path;
use crate::lang::words::may_hold;
use crate::lang::{Kind, Span, Traits, qualify, split_qualified};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::types::{Bindings, Shape};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, memo};
use crate::source::Source;

/// A directive outside functions and classes.
pub struct Directive {
    source: Arc<Source>,
    offset: u32,
    /// The full names of the namespace that it stands in, and of the one that it names.
    container: String,
    target: String,
}

/// A namespace that directives bring in.
pub struct Used {
    pub namespace: String,
    /// The namespace that its names seem to be declared in.
    pub appears_in: String,
}

/// The innermost namespace that holds both.
fn common_namespace(one: &str, other: &str) -> String {
    let common = outwards(one).find(|outer| outwards(other).any(|own| own == *outer));
    common.unwrap_or_default().to_owned()
}

impl Unit<'_> {
    /// The namespaces that are in use at a place, whose own is `innermost`.
    pub(super) fn used_from(&self, innermost: &str, site: Site) -> Vec<Used> {
        let mut used = Vec::new();
        let mut add = |user: &str, namespace: String| {
            used.push(Used {
                appears_in: common_namespace(user, &namespace),
                namespace,
            });
        };

        for holder in self.used_in_function(site) {
            let Holder::Namespaces(names) = holder else {
                continue;
            };
            for name in names {
                self.used_by(&name, site)
                    .into_iter()
                    .for_each(|further| add(innermost, further));
                add(innermost, name);
            }
        }
        for user in outwards(innermost) {
            self.used_by(user, site)
                .into_iter()
                .for_each(|name| add(user, name));
        }
        used
    }

    /// The namespaces that the directives in one bring in, and those that theirs do.
    pub(super) fn used_by(&self, namespace: &str, site: Site) -> Vec<String> {
        if !self.origin().is_cpp() {
            return Vec::new();
        }

        let directives = self.directives();
        let applies = |directive: &&Directive| {
            let point = Point {
                source: &directive.source,
                offset: directive.offset,
            };
            let is_own_file = directive.source.file == self.origin().file
                || directive.source.file == site.source.file;
            !is_own_file || !self.preprocessor().comes_after(point, site.point())
        };

        let mut used = vec![namespace.to_owned()];
        let mut next = 0;
        while let Some(user) = used.get(next).cloned() {
            for directive in directives
                .iter()
                .filter(|directive| directive.container == user)
                .filter(applies)
            {
                if !used.contains(&directive.target) {
                    used.push(directive.target.clone());
                }
            }
            next += 1;
        }
        used.split_off(1)
    }

    fn directives(&self) -> Arc<[Directive]> {
        self.memos.directives.get(&(), || {
            let sight = self.preprocessor().sight();
            let headers = sight
                .with_usings
                .iter()
                .filter_map(|&row| self.resolver.source(row));
            let own = self
                .host()
                .map(|host| host.source)
                .into_iter()
                .chain([self.origin()]);

            let mut directives = Vec::new();
            for source in headers.chain(own.cloned()) {
                self.add_directives(&source, &mut directives);
            }
            directives.into()
        })
    }

    fn add_directives(&self, source: &Arc<Source>, directives: &mut Vec<Directive>) {
        for using in &source.outline().usings {
            let point = Point {
                source,
                offset: using.target.start,
            };
            let is_in_class =
                Decl::around(source, point.offset).any(|around| around.kind.is_class());
            if is_in_class
                || self
                    .preprocessor()
                    .keeps(point, Point { source, offset: 0 })
                    == Truth::Off
            {
                continue;
            }

            let container = self.namespace_at(point);
            for target in
                self.namespaces_meant(&source.string(using.target), &container, directives)
            {
                directives.push(Directive {
                    source: source.clone(),
                    offset: point.offset,
                    container: container.clone(),
                    target,
                });
            }
        }
    }

    /// The full name that `using namespace target` means. If nothing declares it, a macro may open
    /// it, and these are all that it could be.
    fn namespaces_meant(
        &self,
        target: &str,
        container: &str,
        earlier: &[Directive],
    ) -> Vec<String> {
        let path = Path::of(target);
        let parts: Vec<String> = path
            .parts
            .iter()
            .map(|part| self.spelled_out(&part.name))
            .collect();
        let Some(written_name) = path.parts.last().map(|part| &part.name) else {
            return Vec::new();
        };

        let around = outwards(if path.is_global { "" } else { container });
        let own_count = around.clone().count();
        let homes = around.chain(earlier.iter().map(|directive| directive.target.as_str()));
        let mut names: Vec<String> = homes.map(|home| qualify(home, &parts.join("::"))).collect();

        let declared = names.iter().find_map(|name| {
            let declared = self.declared_in(split_qualified(name).0, written_name);
            Some((name.clone(), declared.scope()?.clone()))
        });
        match declared {
            Some((_, alias)) if alias.kind == Kind::Namespace && !alias.value.is_empty() => {
                let aliased = alias.source.string(alias.value);
                memo::step(|| self.namespaces_meant(&aliased, &self.scope_name(&alias), &[]))
            }
            // An unscoped enum's enumerators go by the namespace around it already.
            Some((name, inline)) if inline.is(Traits::TRANSPARENT) => {
                vec![split_qualified(&name).0.to_owned(), name]
            }
            Some((name, _)) => vec![name],
            None => {
                names.truncate(own_count);
                names
            }
        }
    }

    /// What the directives in the function around a place name.
    fn used_in_function(&self, site: Site) -> Vec<Holder> {
        let Some((_, function)) = site.source.scope_at(site.offset) else {
            return Vec::new();
        };
        let before = Span {
            start: function.body.start,
            end: site.offset,
        }
        .of(&site.source.text);
        if !site.source.is_cpp() || !may_hold(before, "using ") {
            return Vec::new();
        }

        let mut targets = Vec::new();
        site.source.find_in_locals(site.offset, |locals| {
            let directives = locals
                .named(b"", &site.source.text)
                .filter(|local| local.visible.contains(site.offset));
            targets.extend(
                directives
                    .map(|local| local.specifiers)
                    .filter(|target| target.end <= site.offset),
            );
            None::<()>
        });

        let holder =
            |target: Span| self.holder_written(target, site.at(target.start.saturating_sub(1)));
        targets.into_iter().filter_map(holder).collect()
    }

    fn holder_written(&self, target: Span, site: Site) -> Option<Holder> {
        let path = Path::of(&site.source.string(target));
        self.holder(path.is_global, &path.parts, site).ok()
    }

    /// The enumerators that a function's `using enum` brings in.
    pub(super) fn enumerators_in_use(&self, name: &str, want: Want, site: Site) -> Found {
        let holders = if want == Want::Any {
            self.used_in_function(site)
        } else {
            Vec::new()
        };
        self.enumerators_of(holders, name)
    }

    /// The enumerators that a class's `using enum` brings in.
    pub(super) fn enumerators_used_by(
        &self,
        class: &Decl,
        bindings: &Bindings,
        name: &str,
    ) -> Found {
        let usings = class
            .source
            .outline()
            .usings
            .iter()
            .filter(|using| class.body.contains(using.target.start));
        let site = |offset: u32| Site::new(&class.source, offset).with(bindings);

        let holders =
            usings.filter_map(|using| self.holder_written(using.target, site(using.target.start)));
        self.enumerators_of(holders.collect(), name)
    }

    fn enumerators_of(&self, holders: Vec<Holder>, name: &str) -> Found {
        let mut found = Found::default();
        for holder in holders {
            if let Holder::Type(of) = holder
                && let Shape::Enum(decl) = &of.shape
            {
                found.add(
                    self.own_members(decl, &Bindings::default(), name, Want::Any)
                        .resting_on(of.confidence()),
                );
            }
        }
        found
    }
}
