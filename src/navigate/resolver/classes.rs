//! Classes: their bases, and their members, own and inherited.

use std::rc::Rc;

use super::lookup::Want;
use super::types::{Bindings, Shape, Type, template_parameters};
use super::{Candidate, Resolver, Site};
use crate::lang::cpp::tokens::Tokens;
use crate::lang::cpp::type_syntax;
use crate::lang::{Kind, Span, Traits};
use crate::navigate::includes::Reach;
use crate::navigate::{Decl, Entity};

/// Far more than any real class has.
const MOST_ANCESTORS: usize = 256;

/// A class, with its template arguments if they are known.
#[derive(Clone)]
pub struct Instance {
    pub decl: Decl,
    pub(super) bindings: Bindings,
}

impl Instance {
    pub fn of(decl: &Decl) -> Instance {
        Instance {
            decl: decl.clone(),
            bindings: Bindings::default(),
        }
    }

    /// The first template argument, which for a container or a wrapper is nearly always what it holds.
    pub(super) fn first_argument(&self) -> Option<Type> {
        self.bindings
            .get(
                &self
                    .decl
                    .source
                    .string(template_parameters(&self.decl).first()?.name),
            )
            .cloned()
    }

    /// The data members, in order, as a list of initialisers fills them.
    pub(super) fn fields(&self) -> Vec<Decl> {
        let is_field = |child: &Decl| {
            child.kind == Kind::Member && !child.is(Traits::STATIC)
                || child.kind.is_class() && child.is(Traits::TRANSPARENT)
        };
        self.decl.children().filter(is_field).collect()
    }
}

impl Resolver<'_> {
    /// The direct bases, in order. One that cannot be found is there too, as unknown or outside.
    pub fn bases(&self, instance: &Instance) -> Rc<[Type]> {
        let (decl, is_plain) = (&instance.decl, instance.bindings.is_empty());
        if decl.value.is_empty() {
            return Rc::default();
        }
        if let Some(known) = self.bases.borrow().get(&decl.key()).filter(|_| is_plain) {
            return known.clone();
        }
        let bases: Rc<[Type]> = self.guarded(|| {
            if !decl.source.language.is_c_family() {
                return self.bases_by_name(decl);
            }
            let passage = decl.source.passage(decl.value);
            let tokens = passage.tokens(&decl.source);
            let site = Site {
                offset: decl.value.start,
                ..decl.site(&instance.bindings)
            };
            let base = |range| self.resolve_type(&type_syntax::type_id(tokens, range), site);
            let is_itself = |base: &Type| base.class().is_some_and(|base| base.decl == *decl);
            tokens
                .split(0..tokens.len(), Tokens::after_angles)
                .into_iter()
                .map(base)
                .map(|base| {
                    if is_itself(&base) {
                        Type::default()
                    } else {
                        base
                    }
                })
                .collect()
        });
        if is_plain && !bases.is_empty() {
            self.bases.borrow_mut().insert(decl.key(), bases.clone());
        }
        bases
    }

    /// Every base, the nearest first, each with whether the way to it rests on a guess.
    pub fn ancestors(&self, instance: &Instance) -> Vec<(Instance, bool)> {
        let (mut found, mut next) = (vec![(instance.clone(), false)], 0);
        while let Some((class, is_doubtful)) =
            found.get(next).filter(|_| next < MOST_ANCESTORS).cloned()
        {
            for base in self.bases(&class).iter() {
                let new = base
                    .class()
                    .filter(|base| found.iter().all(|(known, _)| known.decl != base.decl));
                found.extend(new.map(|class| (class.clone(), is_doubtful || base.is_doubtful)));
            }
            next += 1;
        }
        found.split_off(1)
    }

    /// Whether a member that is not found is surely not there.
    pub(super) fn has_known_bases(&self, instance: &Instance) -> bool {
        let is_known = |class: &Instance| self.bases(class).iter().all(Type::is_known);
        is_known(instance)
            && self
                .ancestors(instance)
                .iter()
                .all(|(base, _)| is_known(base))
    }

    /// The members of this name that hide all others.
    pub(super) fn member(&self, instance: &Instance, name: &str, want: Want) -> Vec<Candidate> {
        self.guarded(|| {
            let decl = &instance.decl;
            if name == decl.name() && decl.source.is_cpp() {
                return vec![Candidate::sure(
                    Entity::Declared(decl.clone()),
                    &instance.bindings,
                )];
            }
            let mut own = self.own_members(decl, &instance.bindings, name, want);
            if !own.is_empty() {
                let is_specialised = self.is_specialised_for(decl, name);
                own.iter_mut()
                    .filter(|_| is_specialised)
                    .for_each(|member| member.reach = Reach::Likely);
                return own;
            }
            for base in self.bases(instance).iter() {
                let mut found = base
                    .class()
                    .map(|class| self.member(class, name, want))
                    .unwrap_or_default();
                found
                    .iter_mut()
                    .filter(|_| base.is_doubtful)
                    .for_each(|member| member.reach = member.reach.min(Reach::Likely));
                if !found.is_empty() {
                    return found;
                }
            }
            Vec::new()
        })
    }

    /// Whether a specialisation of the class has such a member too. Which one applies is not worked out.
    fn is_specialised_for(&self, class: &Decl, member: &str) -> bool {
        let source = &class.source;
        let is_twin = |decl: Decl| {
            decl != *class
                && decl.kind.is_class()
                && decl.name() == class.name()
                && decl.container == class.container
        };
        !class.template.is_empty()
            && !class.is(Traits::SPECIALISATION)
            && source
                .named(member)
                .iter()
                .any(|&index| Decl::new(source, index).holder().is_some_and(is_twin))
    }

    /// What a class, an enum or a function declares itself: in its own text, in a fragment that it includes, or by a
    /// macro.
    pub(super) fn own_members(
        &self,
        holder: &Decl,
        bindings: &Bindings,
        name: &str,
        want: Want,
    ) -> Vec<Candidate> {
        let source = &holder.source;
        let is_member = |decl: &Decl| {
            want.accepts(decl.kind)
                && !decl.is(Traits::FRIEND)
                && (decl.parent == Some(holder.index)
                    || decl
                        .holder()
                        .is_some_and(|found| found.index == holder.index))
        };
        let mut found: Vec<Entity> = source
            .named(name)
            .iter()
            .map(|&index| Decl::new(source, index))
            .filter(is_member)
            .map(Entity::Declared)
            .collect();
        if found.is_empty() && holder.kind != Kind::Function {
            found = self.included_members(holder.source.clone(), holder.body, name);
            if found.is_empty() && want == Want::Any {
                found = self.made_within(holder, name);
            }
            if found.is_empty() && want == Want::Any && holder.kind.is_class() {
                found.extend(
                    self.mixed_in(holder)
                        .iter()
                        .filter(|member| member.name() == name)
                        .cloned(),
                );
            }
            found.retain(|entity| want.accepts(entity.kind()));
        }
        let candidate = |entity: Entity| {
            let is_doubtful = matches!(&entity, Entity::Made(made) if !made.is_sure);
            Candidate {
                entity,
                bindings: bindings.clone(),
                reach: if is_doubtful {
                    Reach::Likely
                } else {
                    Reach::Sure
                },
            }
        };
        self.through_imports(found.into_iter().map(candidate).collect(), want)
    }

    fn included_members(
        &self,
        source: std::sync::Arc<crate::source::Source>,
        body: Span,
        name: &str,
    ) -> Vec<Entity> {
        let declared = |fragment: std::sync::Arc<crate::source::Source>| {
            let decls = fragment
                .named(name)
                .iter()
                .map(|&index| Decl::new(&fragment, index));
            decls
                .filter(|decl| {
                    decl.holder().is_none()
                        && !decl.is(Traits::OUT_OF_LINE)
                        && decl.kind != Kind::Macro
                })
                .map(Entity::Declared)
                .collect::<Vec<_>>()
        };
        self.fragments_in(&source, body)
            .into_iter()
            .flat_map(|(fragment, _)| declared(fragment))
            .collect()
    }

    /// The type of a class's data member number `index`.
    pub(super) fn type_of_field(&self, of: &Type, index: usize) -> Type {
        let Shape::Class(instance) = &of.shape else {
            return of.pointee().unwrap_or_default();
        };
        let field = instance
            .fields()
            .into_iter()
            .nth(index)
            .map(|field| Candidate::sure(Entity::Declared(field), &instance.bindings));
        field
            .map_or_else(Type::default, |field| self.type_of_candidate(&field))
            .doubted_if(of.is_doubtful)
    }
}

impl Resolver<'_> {
    /// What `Class::name` means where the class inherits the member, a macro makes it, or `Class` is a typedef.
    pub fn member_by_name(&self, class: &str, name: &str) -> Option<super::Answer> {
        self.navigator
            .declared_as(class)
            .iter()
            .filter(|decl| !decl.is(Traits::DECLARATION))
            .take(8)
            .find_map(|holder| {
                let resolver = Resolver::new(self.navigator, &holder.source);
                let found = match holder.kind {
                    Kind::Namespace => resolver.made_in_namespace(&holder.qualified(), name),
                    kind if kind.is_class() => {
                        resolver.member(&Instance::of(holder), name, Want::Any)
                    }
                    Kind::Typedef => {
                        let aliased = resolver.type_of_entity(&Entity::Declared(holder.clone()));
                        resolver.member(aliased.core().class()?, name, Want::Any)
                    }
                    _ => resolver.own_members(holder, &Bindings::default(), name, Want::Any),
                };
                let (settled, is_certain) = resolver.settle(&found);
                let entities: Vec<Entity> = settled
                    .into_iter()
                    .map(|candidate| candidate.entity)
                    .collect();
                (!entities.is_empty()).then(|| super::Answer {
                    entities,
                    is_certain,
                    reason: format!("a member of {class}"),
                })
            })
    }
}
