//! A class as a person sees it: where it is defined, all of its members, and which of them is like
//! another class's.

use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Traits;
use crate::lang::cpp::conditions::Truth;
use crate::resolve::{Decl, Related};

/// A class's members, with those of its anonymous unions and unscoped enums.
fn written_members(holder: &Decl) -> Vec<Decl> {
    let mut members = Vec::new();

    for child in holder.children().filter(|child| !child.is(Traits::FRIEND)) {
        let inner = if child.is(Traits::TRANSPARENT) {
            written_members(&child)
        } else {
            Vec::new()
        };
        members.extend(child.is_listed().then_some(child));
        members.extend(inner);
    }
    members
}

impl Unit<'_> {
    /// The definition of a class or an enum, unless it is only sketched.
    pub fn declaration_of(&self, of: &Type) -> Option<Related> {
        let (decl, confidence) = match &of.shape {
            Shape::Enum(decl) => (decl.clone(), Confidence::Proved),
            Shape::Class(class) => {
                let bodies = self.bodies(class);
                let is_alone = Confidence::proved_if(bodies.len() == 1, Doubt::Specialisation);
                (bodies.first()?.decl.clone(), is_alone)
            }
            _ => return None,
        };
        (!decl.is_sketch()).then(|| Related::new(decl, confidence.and(of.confidence())))
    }

    /// Its own members: those that are written, and then those that macros make.
    pub fn all_members(&self, class: &Decl) -> Vec<Related> {
        let inside = Site::new(&class.source, class.body.start).point();
        let sure_if =
            |presence: Truth| Confidence::proved_if(presence == Truth::On, Doubt::Condition);

        let members = written_members(class);
        let written = members.iter().cloned().map(|member| {
            let is_kept = self.preprocessor().keeps(Site::of(&member).point(), inside);
            Related::new(member, sure_if(is_kept))
        });
        let mixed_in = self.mixed_in(class).candidates.into_iter();
        let mixed_in = mixed_in.map(|member| Related::new(member.symbol, sure_if(member.presence)));

        let holders = members.iter().filter(|inner| inner.is(Traits::TRANSPARENT));
        let made = [class]
            .into_iter()
            .chain(holders)
            .flat_map(|holder| self.all_made_within(holder));
        let made = made.map(|member| Related::new(member, Confidence::Doubted(Doubt::Made)));

        written.chain(mixed_in).chain(made).collect()
    }

    /// The method of a class that has another's name and parameters.
    pub fn counterpart(&self, class: &Decl, method: &Decl) -> Option<Related> {
        if let Some(alike) = self.written_like(class, method).into_iter().next() {
            return Some(Related::new(alike, Confidence::Proved));
        }

        let name = if method.name().starts_with('~') {
            format!("~{}", class.name())
        } else {
            method.name().to_owned()
        };
        let is_method =
            |inner: &Decl| inner.kind.is_callable() && inner.parent == Some(class.index);
        let likeness = |child: &Decl| {
            if self
                .signature(child)
                .is_written_like(&self.signature(method))
            {
                return Truth::On;
            }
            self.have_same_parameters(&method.clone().into(), &child.clone().into())
        };

        let judged = class
            .named_inside(&name)
            .filter(is_method)
            .map(|child| (likeness(&child), child));
        let (is_same, best) = judged
            .filter(|(is_same, _)| *is_same > Truth::Off)
            .min_by_key(|(is_same, _)| !*is_same)?;
        Some(Related::new(
            best,
            Confidence::proved_if(is_same == Truth::On, Doubt::Overload),
        ))
    }
}
