//! The scopes around a place.

use std::sync::Arc;

use super::paths::Holder;
use crate::evidence::{Confidence, Doubt};
use crate::lang::cpp::operands::const_captures_before;
use crate::lang::cpp::operands::path_start;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax::{self, Path};
use crate::lang::words::may_hold;
use crate::lang::{Kind, Span, Traits, split_qualified};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::types::{Instance, Shape, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, SymbolId};
use crate::source::Source;

#[derive(Clone)]
pub enum Scope {
    /// The parameters of a template.
    Template(Arc<Source>, Vec<Span>),
    /// A function, for the classes that are defined in it, or an enum.
    Inside(Decl),
    Class(Decl),
    /// What follows is as sure as this: the `A` of `void A::f() {…}` may be another class.
    RestingOn(Confidence),
    /// The innermost namespace, by its full name. It comes last, and stands for those around it.
    Namespace(String),
}

/// `a::b`, `a`, and the global namespace.
pub fn outwards(namespace: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(namespace), |namespace| {
        (!namespace.is_empty()).then(|| split_qualified(namespace).0)
    })
}

impl Unit<'_> {
    /// The scopes around a place, innermost first.
    pub fn scopes_at(&self, point: Point) -> Arc<[Scope]> {
        let Point { source, offset } = point;
        let Some(innermost) = Decl::around(source, offset)
            .find(|decl| !matches!(decl.kind, Kind::Macro | Kind::Namespace))
        else {
            return self.outermost_scopes(point).into();
        };

        // A declaration's scopes change at its name and at its body, and nowhere else.
        let changes = [innermost.at.start, innermost.body.start]
            .into_iter()
            .filter(|&start| start <= offset);
        let start = changes.fold(innermost.extent.start, u32::max);
        self.memos.scopes.get(&SymbolId::at(source, start), || {
            self.find_scopes(point).into()
        })
    }

    fn find_scopes(&self, point: Point) -> Vec<Scope> {
        let Point { source, offset } = point;
        let mut scopes = Vec::new();
        let mut is_in_function = false;

        for decl in Decl::around(source, offset).filter(|decl| decl.kind != Kind::Macro) {
            is_in_function |= decl.kind == Kind::Function;
            match decl.kind {
                _ if !decl.body.contains(offset) => {}
                Kind::Function | Kind::Enum => scopes.push(Scope::Inside(decl.clone())),
                // In C, a struct's members are not in scope inside it.
                kind if kind.is_class() && (is_in_function || source.is_cpp()) => {
                    scopes.push(Scope::Class(decl.clone()))
                }
                _ => {}
            }

            if !decl.template.is_empty() {
                let parameters = decl.all_template_parameters();
                scopes.push(Scope::Template(
                    source.clone(),
                    parameters.iter().map(|parameter| parameter.at).collect(),
                ));
            }

            // After the name of `A::f`, the scopes are those of `A`.
            let is_past_qualifier =
                decl.is(Traits::OUT_OF_LINE) && !decl.is(Traits::FRIEND) && offset >= decl.at.start;
            if is_past_qualifier && let Some(of_owner) = self.owner_scopes(&decl) {
                scopes.extend(of_owner);
                return scopes;
            }
        }

        scopes.extend(self.outermost_scopes(point));
        scopes
    }

    /// The namespace around a place. A fragment has the scopes of its `#include` around that.
    fn outermost_scopes(&self, point: Point) -> Vec<Scope> {
        let own = self.namespace_at(point);
        let host = self
            .host()
            .filter(|_| own.is_empty() && point.source.file == self.origin().file);

        match host {
            Some(host) => self.scopes_at(host).to_vec(),
            None => vec![Scope::Namespace(own)],
        }
    }

    /// What the `A` of a definition of `A::b` means.
    fn owner(&self, decl: &Decl) -> Option<Holder> {
        // A test's fixture is named after the test's own name, so the search starts outside.
        let offset = if decl.extent.start < decl.at.start {
            decl.at.start
        } else {
            decl.extent.start
        };
        let offset = if decl.is(Traits::BY_MACRO) {
            decl.extent.start
        } else {
            offset
        };
        let site = Site::new(&decl.source, offset.saturating_sub(1));

        let qualifier = written_qualifier(decl);
        let unit = self.reading(site.point());
        unit.holder(qualifier.is_global, &qualifier.parts, site)
            .ok()
    }

    fn owner_scopes(&self, decl: &Decl) -> Option<Vec<Scope>> {
        let owner = match self.owner(decl)? {
            Holder::Namespaces(mut names) => {
                // A qualifier that nothing declares is more often a class from outside.
                return (names.len() == 1).then(|| vec![Scope::Namespace(names.remove(0))]);
            }
            Holder::Type(of) => of,
        };
        let class = self.bodies(owner.class()?).first()?.decl.clone();

        // The definition has its own names for the template's parameters.
        let scopes = self.scopes_at(Point {
            source: &class.source,
            offset: class.body.start,
        });
        let kept = scopes
            .iter()
            .filter(|scope| !matches!(scope, Scope::Template(..)));

        // Whichever build is meant, it has the class that its own method is defined for.
        let is_guessed = owner.confidence() > Confidence::Doubted(Doubt::Specialisation);
        let doubt = is_guessed.then(|| Scope::RestingOn(owner.confidence()));
        Some(doubt.into_iter().chain(kept.cloned()).collect())
    }

    /// The class that a member belongs to, wherever the member is written.
    pub fn class_of(&self, member: &Decl) -> Option<Decl> {
        if !member.is(Traits::OUT_OF_LINE) {
            return member.class();
        }

        match self.owner(member)? {
            Holder::Type(of) => Some(self.bodies(of.class()?).first()?.decl.clone()),
            Holder::Namespaces(_) => None,
        }
    }

    /// The class of `*this`, const inside a const method.
    pub fn this_object(&self, site: Site) -> Option<Type> {
        let scopes = self.reading(site.point()).scopes_at(site.point());
        let class = scopes.iter().find_map(|scope| match scope {
            Scope::Class(class) => Some(class),
            _ => None,
        })?;

        let confidence = scopes.iter().find_map(|scope| match scope {
            Scope::RestingOn(confidence) => Some(*confidence),
            _ => None,
        });

        let function = site.source.scope_at(site.offset);
        let is_const = function.is_some_and(|(_, function)| function.is(Traits::CONST))
            || function.is_some_and(|(_, function)| has_copy_of_this(function.body, site));
        Some(
            Type::from(Shape::Class(Instance::body(class, site.bindings)))
                .const_if(is_const)
                .lvalue()
                .resting_on(confidence.unwrap_or(Confidence::Proved)),
        )
    }
}

/// The `A<T>::B` of a definition of `A<T>::B::f`.
fn written_qualifier(decl: &Decl) -> Path {
    if decl.is(Traits::BY_MACRO) {
        return Path::of(split_qualified(decl.container()).1);
    }

    let passage = decl.source.passage(Span {
        start: decl.extent.start,
        end: decl.at.start + 1,
    });
    let tokens = passage.tokens(&decl.source);
    let name = tokens.len().saturating_sub(1);

    let (mut path, _) = type_syntax::path(tokens, path_start(tokens, name), Tokens::after_angles);
    path.parts.retain(|part| part.at.start < decl.at.start);

    // In `Result ::ns::f()`, the result's name was taken for a qualifier.
    let parts = decl.container().split("::").count();
    path.parts.drain(..path.parts.len().saturating_sub(parts));
    path
}

/// Whether a place in a function's body lies in a lambda that captures `*this`, and is not `mutable`.
fn has_copy_of_this(body: Span, site: Site) -> bool {
    let before = Span {
        end: site.offset,
        ..body
    }
    .of(&site.source.text);
    let Some((passage, index)) = may_hold(before, "*this")
        .then(|| site.source.passage_at(site.offset))
        .flatten()
    else {
        return false;
    };

    let tokens = passage.tokens(site.source);
    tokens
        .brackets_around(index)
        .filter(|&open| tokens.tag(open) == b'{')
        .any(|open| {
            const_captures_before(tokens, open).is_some_and(|captures| {
                let is_copied = |own: usize| {
                    tokens.is(own, "this")
                        && tokens.before(own) == b'*'
                        && tokens.before(own - 1) != b'='
                };
                tokens.inside(captures).any(is_copied)
            })
        })
}
