//! The members of a class, own and inherited.

use std::sync::Arc;

use hashbrown::HashSet;

use super::{Candidate, Found, Want};
use crate::evidence::Doubt;
use crate::lang::cpp::conditions::Truth;
use crate::lang::{Kind, Traits};
use crate::resolve::cpp::preprocessor::Point;
use crate::resolve::cpp::types::{Bindings, Instance, Type};
use crate::resolve::cpp::unit::{Site, Unit};
use crate::resolve::{Decl, Symbol, memo};

/// What a name without a qualifier finds in the class around it.
pub(super) struct UnqualifiedMember {
    pub found: Found,
    /// In `template <class T> struct A : B<T>`, what `B<T>` has.
    pub from_dependent_bases: Found,
}

/// One search for a member. It enters each class once, however the bases are tangled.
struct Search<'s> {
    unit: &'s Unit<'s>,
    name: &'s str,
    want: Want,
    entered: HashSet<Arc<Instance>>,
}

impl Search<'_> {
    fn in_instance(&mut self, instance: &Arc<Instance>) -> Found {
        if !instance.decl.is_sketch() || !self.unit.sees_system() {
            return self.in_bodies(instance);
        }

        // The sketch shows only some members, and is never itself shown.
        let sketched = self.in_bodies(instance);
        let real = (sketched.is_empty() || self.unit.shows(self.name))
            .then(|| self.unit.real_class(instance));
        let real = real.flatten().map(|real| self.in_bodies(&real));
        real.filter(|real| !real.is_empty()).unwrap_or(sketched)
    }

    fn in_bodies(&mut self, instance: &Arc<Instance>) -> Found {
        let bodies = self.unit.bodies(instance);
        let mut found = Found::default();
        found.add_all(bodies.iter().map(|body| memo::step(|| self.in_body(body))));

        if bodies.len() > 1 {
            found.ambiguity = Doubt::Specialisation;
        }
        found
    }

    fn in_body(&mut self, body: &Arc<Instance>) -> Found {
        if !self.entered.insert(body.clone()) {
            return Found::default();
        }

        let mut found = self.own(body);
        if !found.is_final() {
            let inherited = self.in_bases(self.unit.bases_of_body(body).iter());
            found.add_hidden(inherited);
        }
        found
    }

    fn own(&self, body: &Instance) -> Found {
        // A class's own name, inside it, means the class and not its constructors.
        if self.name == body.decl.name() && body.decl.source.is_cpp() {
            return Found::of(vec![
                Candidate::new(body.decl.clone(), Truth::On).with(&body.bindings),
            ]);
        }
        self.unit
            .own_members(&body.decl, &body.bindings, self.name, self.want)
    }

    /// A program that compiles has the name in one base at most, so an unknown base is no rival.
    fn in_bases<'t>(&mut self, bases: impl Iterator<Item = &'t Type>) -> Found {
        let mut found = Found::default();
        for base in bases {
            if let Some(class) = base.class() {
                found.add(self.in_instance(class).resting_on(base.confidence()));
            }
        }
        found
    }
}

impl Unit<'_> {
    /// A member of an object's class, and then those of the classes that it may be in its place.
    pub fn member_of_any(&self, object: &Type, name: &str, want: Want) -> Found {
        let own = object.class().map(|class| self.member(class, name, want));
        let mut found = own.unwrap_or_default();

        for rival in object.rivals() {
            let mut members = self.member(rival, name, want);
            for member in &mut members.candidates {
                member.presence = member.presence.min(Truth::LikelyOff);
            }
            found.add(members);
        }
        found
    }

    fn search<'s>(&'s self, name: &'s str, want: Want) -> Search<'s> {
        Search {
            unit: self,
            name,
            want,
            entered: HashSet::new(),
        }
    }

    /// The members of this name that hide all others.
    pub fn member(&self, instance: &Arc<Instance>, name: &str, want: Want) -> Found {
        self.search(name, want).in_instance(instance)
    }

    pub(super) fn unqualified_member(
        &self,
        body: &Arc<Instance>,
        name: &str,
        want: Want,
    ) -> UnqualifiedMember {
        let mut search = self.search(name, want);
        let mut found = search.own(body);
        let mut from_dependent_bases = Found::default();

        if !found.is_final() {
            // Whether a base is dependent goes by how it is written, whatever the arguments are.
            let bases = self.bases_of_body(body);
            let as_written = self.bases_of_body(&Instance::body(&body.decl, &Bindings::default()));
            let is_dependent = |base: &&Type| {
                let position = bases.iter().position(|own| own == *base);
                match position.filter(|_| bases.len() == as_written.len()) {
                    Some(position) => {
                        as_written[position].is_dependent() || as_written[position].is_rest()
                    }
                    None => !as_written.contains(base),
                }
            };

            found.add_hidden(search.in_bases(bases.iter().filter(|base| !is_dependent(base))));
            from_dependent_bases = search.in_bases(bases.iter().filter(is_dependent));
        }
        UnqualifiedMember {
            found,
            from_dependent_bases,
        }
    }

    /// What a class, an enum or a function declares itself: in its own text, in a fragment that it
    /// includes, or by a macro.
    pub fn own_members(&self, holder: &Decl, bindings: &Bindings, name: &str, want: Want) -> Found {
        let inside = Point {
            source: &holder.source,
            offset: holder.body.start,
        };
        let unit = if holder.source.outline().arms.is_empty() {
            self.clone()
        } else {
            self.reading(inside)
        };
        let is_member = |decl: &Decl| {
            let is_held =
                decl.parent == Some(holder.index) || decl.holder().as_ref() == Some(holder);
            is_held && !decl.is(Traits::FRIEND) && !decl.imports_constructors()
        };

        let count = holder.source.named_within(name, holder.extent).len();
        let first = holder.named_inside(name).next();
        let members = first.map(|first| {
            self.sift(&first, count, || {
                holder.named_inside(name).filter(is_member).collect()
            })
        });

        let mut candidates = Vec::new();
        for member in members
            .into_iter()
            .flatten()
            .filter(|member| want.accepts(member.kind))
        {
            let presence = unit.preprocessor().keeps(Site::of(&member).point(), inside);
            if presence > Truth::Off {
                candidates.push(Candidate::new(member, presence));
            }
        }

        let mut found = Found::of(candidates);
        if holder.kind != Kind::Function && !holder.is_sketch() {
            self.add_unwritten_members(&mut found, holder, bindings, name, want);
        }

        let candidates = found
            .candidates
            .into_iter()
            .map(|candidate| candidate.with(bindings));
        self.through_imports(candidates.collect(), want)
            .resting_on(found.confidence)
    }

    fn add_unwritten_members(
        &self,
        found: &mut Found,
        holder: &Decl,
        bindings: &Bindings,
        name: &str,
        want: Want,
    ) {
        // A macro can add an overload to those that are written.
        let may_have_more = found.first().is_none_or(|first| first.kind().is_callable());
        if !may_have_more {
            return;
        }

        found.add(self.included_members(holder, name));
        if want == Want::Any || found.is_empty() && holder.kind.is_class() {
            let made = self
                .made_within(holder, name)
                .into_iter()
                .filter(|made| want.accepts(made.kind()));
            let inside = Point {
                source: &holder.source,
                offset: holder.body.start,
            };
            let candidate = |made: Symbol| {
                let call = Site::within(&made, made.at().start).point();
                Candidate::new(made.clone(), self.preprocessor().keeps(call, inside))
            };
            found.add(Found::of(
                made.map(candidate)
                    .filter(|made| made.presence > Truth::Off)
                    .collect(),
            ));
        }

        if found.is_empty() && want == Want::Any && holder.kind.is_class() {
            let mut mixed_in = self.mixed_in(holder);
            mixed_in
                .candidates
                .retain(|member| member.symbol.name() == name);
            found.add(mixed_in);
            found.add(self.enumerators_used_by(holder, bindings, name));
        }
        found
            .candidates
            .retain(|candidate| want.accepts(candidate.symbol.kind()));
    }

    /// What the fragments that a body includes declare, as in `enum Kind { #include "kinds.inc" }`.
    fn included_members(&self, holder: &Decl, name: &str) -> Found {
        let is_member = |decl: &Decl| {
            decl.holder().is_none() && !decl.is(Traits::OUT_OF_LINE) && decl.kind != Kind::Macro
        };

        let mut candidates = Vec::new();
        for fragment in self.fragments_in(holder) {
            let at = |offset: u32| Point {
                source: &holder.source,
                offset,
            };
            let is_kept = self
                .preprocessor()
                .keeps(at(fragment.offset), at(holder.body.start));
            let presence = is_kept.min(fragment.is_meant);

            candidates.extend(
                Decl::named(&fragment.source, name)
                    .filter(|decl| presence > Truth::Off && is_member(decl))
                    .map(|decl| Candidate::new(decl, presence)),
            );
        }
        Found::of(candidates)
    }

    /// A class's constructors, with those that it takes from its bases.
    pub fn constructors(&self, instance: &Arc<Instance>) -> Found {
        let mut found = Found::default();
        for body in self.bodies(instance).iter() {
            found.add(self.own_members(&body.decl, &body.bindings, body.decl.name(), Want::Any));

            // `using Base::Base;` brings the base's.
            let bases = self.bases_of_body(body);
            let inherits = !bases.is_empty()
                && body
                    .decl
                    .children()
                    .any(|child| child.imports_constructors());
            for base in bases.iter().filter(|_| inherits) {
                match base.class() {
                    Some(class) => found.add(memo::step(|| self.constructors(class))),
                    None => found.confidence = found.confidence.doubting(Doubt::OutsideType),
                }
            }
        }

        found
            .candidates
            .retain(|candidate| candidate.symbol.kind().is_callable());
        found
    }
}
