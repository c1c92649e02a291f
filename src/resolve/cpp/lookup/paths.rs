//! Qualified names: what each part before a `::` means, and what the last part finds there.

use super::scopes::{Scope, outwards};
use super::{Found, Want};
use crate::evidence::Doubt;
use crate::lang::cpp::type_syntax::{Part, Path};
use crate::lang::{Kind, Traits, qualify};
use crate::resolve::cpp::types::{Shape, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol, memo};

/// What a qualifier names.
pub enum Holder {
    /// One namespace by its full name. A namespace that only a macro opens is declared nowhere, so
    /// for such a qualifier these are all that it could be, and the first that has the name is it.
    Namespaces(Vec<String>),
    /// A class or an enum.
    Type(Type),
}

impl Unit<'_> {
    /// Looks up a name that may be qualified. If a qualifier is no scope that can be searched, the
    /// error is its type.
    pub fn lookup_path(&self, path: &Path, want: Want, site: Site) -> Result<Found, Type> {
        let Some((last, qualifiers)) = path.parts.split_last() else {
            return Ok(Found::default());
        };
        if path.unqualified().is_some() {
            return Ok(self.lookup(&last.name, want, site));
        }

        let unit = self.reading(site.point());
        let holder = unit.holder(path.is_global, qualifiers, site)?;
        let found = unit.lookup_in(&holder, &last.name, want, site);

        match holder {
            Holder::Type(of) if found.is_empty() => Err(of),
            _ => Ok(found),
        }
    }

    /// What some qualifiers name.
    pub(super) fn holder(
        &self,
        is_global: bool,
        qualifiers: &[Part],
        site: Site,
    ) -> Result<Holder, Type> {
        let mut holder = is_global.then(|| Holder::Namespaces(vec![String::new()]));

        for part in qualifiers {
            let found = match &holder {
                Some(holder) => self.lookup_in(holder, &part.name, Want::Scope, site),
                None => self.lookup(&part.name, Want::Scope, site),
            };

            holder = Some(match holder {
                Some(Holder::Type(of)) if found.is_empty() => {
                    let is_outside = of.class().is_some_and(|class| self.has_outside_part(class));
                    return Err(if is_outside {
                        Type::outside(&part.name)
                    } else {
                        Type::default()
                    });
                }
                outer if found.is_empty() => self.undeclared_namespace(outer, part, site)?,
                _ => self.holder_found(&found, part, site)?,
            });
        }
        holder.ok_or_else(Type::default)
    }

    fn undeclared_namespace(
        &self,
        outer: Option<Holder>,
        part: &Part,
        site: Site,
    ) -> Result<Holder, Type> {
        if part.arguments.is_some() {
            return Err(Type::outside(&part.name));
        }

        let homes = match outer {
            Some(Holder::Namespaces(names)) => names,
            _ => self.searched_namespaces(&self.innermost_namespace(site), site),
        };
        let name = self.spelled_out(&part.name);
        let mut names: Vec<String> = homes.iter().map(|home| qualify(home, &name)).collect();

        // A second name, even the same, marks it as one that nothing declares.
        names.extend(names.last().cloned());
        Ok(Holder::Namespaces(names))
    }

    fn holder_found(&self, found: &Found, part: &Part, site: Site) -> Result<Holder, Type> {
        match found.first() {
            Some(Symbol::Declared(namespace)) if namespace.kind == Kind::Namespace => {
                self.namespace_named_by(namespace)
            }
            Some(Symbol::Local(source, at, Kind::Namespace)) => {
                let alias = source
                    .local_declared_at(at.start)
                    .ok_or_else(Type::default)?;
                self.aliased(
                    &source.string(alias.specifiers),
                    site.at(at.start.saturating_sub(1)),
                )
            }
            _ => {
                let named = self.named_type(found, part, site);
                let named = self.default_of_parameter(found, &named).unwrap_or(named);

                // What stands before `::` is not deduced, so it tells nothing while placeholders
                // are open.
                match named.shape {
                    _ if named.has_placeholders() => Err(Type::default()),
                    Shape::Class(_) | Shape::Enum(_) => Ok(Holder::Type(named)),
                    _ => Err(named),
                }
            }
        }
    }

    fn namespace_named_by(&self, namespace: &Decl) -> Result<Holder, Type> {
        if !namespace.value.is_empty() {
            let site = Site::new(&namespace.source, namespace.at.start.saturating_sub(1));
            return self.aliased(&namespace.source.string(namespace.value), site);
        }

        // What an inline namespace holds is known by the name of the namespace around it.
        let around = self.scope_name(namespace);
        let is_inline = namespace.is(Traits::TRANSPARENT);
        let name = if is_inline {
            around
        } else {
            qualify(&around, &self.spelled_out(namespace.name()))
        };
        Ok(Holder::Namespaces(vec![name]))
    }

    /// What `namespace fs = std::filesystem;` names.
    fn aliased(&self, written: &str, site: Site) -> Result<Holder, Type> {
        let path = Path::of(written);
        let holder = memo::step(|| self.holder(path.is_global, &path.parts, site).ok());
        holder.ok_or_else(Type::default)
    }

    /// In `template <class Policy = Codec> … Policy::decode`, the default is the best guess.
    fn default_of_parameter(&self, found: &Found, named: &Type) -> Option<Type> {
        let (Some(Symbol::Parameter(source, at)), Shape::Parameter(_)) =
            (found.first(), &named.shape)
        else {
            return None;
        };

        let template = Decl::around(source, at.start).next()?;
        let parameter = template
            .all_template_parameters()
            .into_iter()
            .find(|parameter| parameter.at == *at)?;
        let default = self.resolve_type(&parameter.default?, Site::new(source, at.start));
        Some(default.doubting(Doubt::GuessedType))
    }

    fn lookup_in(&self, holder: &Holder, name: &str, want: Want, site: Site) -> Found {
        memo::step(|| match holder {
            Holder::Type(of) => {
                let members = match &of.shape {
                    Shape::Class(_) => self.member_of_any(of, name, want),
                    Shape::Enum(decl) => self.own_members(decl, site.bindings, name, want),
                    _ => Found::default(),
                };
                members.resting_on(of.confidence())
            }
            Holder::Namespaces(names) => {
                let mut each = names
                    .iter()
                    .map(|namespace| self.lookup_qualified(namespace, name, want, site));
                each.find(|found| !found.is_empty())
                    .unwrap_or_else(|| self.unreached(names, name, want, site))
            }
        })
    }

    /// The namespace that a name is looked up from: for `void a::f() {…}`, that is `a`.
    pub fn innermost_namespace(&self, site: Site) -> String {
        match self.scopes_at(site.point()).last() {
            Some(Scope::Namespace(name)) => name.clone(),
            _ => String::new(),
        }
    }

    /// Every namespace that a name without a qualifier is looked for in.
    pub(super) fn searched_namespaces(&self, innermost: &str, site: Site) -> Vec<String> {
        let own = outwards(innermost).map(str::to_owned);
        let used = self
            .used_from(innermost, site)
            .into_iter()
            .map(|used| used.namespace);
        own.chain(used).collect()
    }
}
