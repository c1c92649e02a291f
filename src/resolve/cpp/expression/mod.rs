//! What an expression means. A name is the smallest expression, and it is resolved in one way,
//! whether someone asks about it or only about something that rests on its type.

mod by_arguments;
mod calls;
mod macros;

pub use by_arguments::FreeFunctions;
use macros::is_redefined_before;

use super::lookup::{Candidate, Found, Want};
use super::overloads::Call;
use super::preprocessor::is_in_macro;
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Doubt, Reason};
use crate::lang::Kind;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::expression::{Access, Arguments, Expression};
use crate::lang::cpp::type_syntax::{Part, Path};
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::{Symbol, generated};

/// What a name turned out to be.
pub enum Meant {
    Found(Meaning),
    /// It is declared outside the checkout.
    Outside(Reason),
    /// Scopes and types do not tell.
    Open(Clues),
}

pub struct Meaning {
    /// The declarations that can be meant, after overloads have been ruled out.
    pub found: Found,
    /// What it is a member of, if it is one.
    pub object: Option<Type>,
    /// Other overloads were ruled out.
    pub was_chosen: bool,
}

impl Meant {
    pub fn of(found: Found) -> Meant {
        Meant::Found(Meaning::of(found))
    }
}

impl Meaning {
    fn of(found: Found) -> Meaning {
        Meaning {
            found,
            object: None,
            was_chosen: false,
        }
    }
}

impl Unit<'_> {
    /// What a name means, with the arguments that it is called with if it is.
    pub fn name(
        &self,
        path: &Path,
        arguments: Option<&Arguments>,
        want: Want,
        site: Site,
    ) -> Meant {
        let Some(last) = path.parts.last() else {
            return Meant::Open(Clues::default());
        };
        let is_called = arguments.is_some_and(|arguments| !arguments.is_braced());

        // A macro that is surely in force and is called leaves nothing else to find.
        let mut macros = if is_called {
            Some(self.macros_for(&last.name, is_called, site))
        } else {
            None
        };
        if let Some([only]) = macros.as_deref()
            && only.truth == Truth::On
            && !only.decl.parameters.is_empty()
        {
            return Meant::Found(Meaning::of(Found::of(vec![Candidate::new(
                only.decl.clone(),
                Truth::On,
            )])));
        }

        let meant = self.declared_name(path, arguments, want, site);

        // An earlier macro of a local's or a member's name would have renamed its declaration too.
        let is_inner = |meaning: &Meaning| {
            meaning.found.first().is_some_and(|first| {
                (first.is_local() || first.kind() == Kind::Member)
                    && !is_redefined_before(first, site)
            })
        };
        if matches!(&meant, Meant::Found(meaning) if is_inner(meaning) && !is_called) {
            return meant;
        }

        let macros = macros
            .take()
            .unwrap_or_else(|| self.macros_for(&last.name, is_called, site));
        match self.with_macros(meant, macros) {
            Meant::Found(meaning) => Meant::Found(self.with_stand_in_doubt(meaning)),
            other => other,
        }
    }

    /// What a name means, macros apart.
    fn declared_name(
        &self,
        path: &Path,
        arguments: Option<&Arguments>,
        want: Want,
        site: Site,
    ) -> Meant {
        let [.., last] = &path.parts[..] else {
            return Meant::Open(Clues::default());
        };
        let qualifier = path
            .parts
            .len()
            .checked_sub(2)
            .map(|position| path.parts[position].name.as_str());

        let is_unqualified = path.unqualified().is_some() && site.source.is_cpp();
        let this = self.object_for_sieve(last, arguments, site);
        let call = arguments.map(|arguments| self.call(this.as_ref(), last, arguments, site));

        let unit = match call.as_ref().filter(|_| site.source.is_cpp()) {
            Some(call) => self.sieved_for(&last.name, call, |sieved| {
                let mut found = sieved.lookup_path(path, want, site).unwrap_or_default();
                if is_unqualified {
                    sieved.add_by_arguments(&mut found, &last.name, call, site);
                }
                found
            }),
            None => self.unsieved(),
        };

        let mut found = match unit.lookup_path(path, want, site) {
            Ok(found) => found,
            Err(scope) if self.is_outside(&scope) => {
                return Meant::Outside(Reason::OutsideMember(self.outside_owner(&scope)));
            }
            Err(_) => return Meant::Open(self.clues(path, arguments, site)),
        };

        let object = site
            .source
            .is_cpp()
            .then(|| self.object_of_implicit_call(&found, site))
            .flatten();
        let call = call.map(|call| call.with_object(object.as_ref()));
        if let Some(call) = call.as_ref().filter(|_| is_unqualified) {
            unit.add_by_arguments(&mut found, &last.name, call, site);
        }

        let is_standard = path.parts[0].name == "std";
        if !found.is_in_sight() && !is_standard && want != Want::Scope {
            found = self
                .unwritten_name(&last.name, qualifier, want, site)
                .unwrap_or(found);
        }
        if found.is_empty() {
            return if is_standard {
                Meant::Outside(Reason::StandardLibrary)
            } else {
                Meant::Open(self.clues(path, arguments, site))
            };
        }

        if path.unqualified().is_some() && is_in_macro(site.point()) {
            found = self.doubted_in_macro(found, &last.name);
        }
        let meaning = self.chosen(found, call.as_ref(), site);
        drop(call);
        Meant::Found(Meaning { object, ..meaning })
    }

    /// A sieve is made before it is known whether the name is a method's, so it allows for `*this`.
    fn object_for_sieve(
        &self,
        name: &Part,
        arguments: Option<&Arguments>,
        site: Site,
    ) -> Option<Type> {
        let has_sieve = arguments.is_some()
            && site.source.is_cpp()
            && self.resolver.census(&name.name).is_crowded;
        has_sieve.then(|| self.this_object(site)).flatten()
    }

    /// What a build step or a macro call in sight makes of a name.
    fn unwritten_name(
        &self,
        name: &str,
        qualifier: Option<&str>,
        want: Want,
        site: Site,
    ) -> Option<Found> {
        let generated = (want == Want::Any)
            .then(|| generated::definitions(self.resolver, self.origin(), name, qualifier));
        if let Some(answer) = generated.flatten() {
            let confidence = answer.confidence();
            let candidates = answer
                .symbols
                .into_iter()
                .map(|symbol| Candidate::new(symbol, Truth::On));
            return Some(Found::of(candidates.collect()).resting_on(confidence));
        }

        let mut made = self.reading(site.point()).made_in_sight(name);
        made.candidates
            .retain(|candidate| want.accepts(candidate.symbol.kind()));
        (!made.is_empty()).then_some(made)
    }

    /// `*this`, if a name without a receiver is a member.
    fn object_of_implicit_call(&self, found: &Found, site: Site) -> Option<Type> {
        let first = found.first()?;
        let is_member = first.kind() == Kind::Member
            || first.written()?.parent.is_some()
                && first.kind().is_callable()
                && !self.is_free_function(first);
        self.this_object(site).filter(|_| is_member)
    }

    fn is_free_function(&self, symbol: &Symbol) -> bool {
        symbol
            .decl()
            .is_some_and(|decl| decl.kind.is_callable() && decl.class().is_none())
    }

    fn is_outside(&self, scope: &Type) -> bool {
        scope.confidence().is_proved()
            && match &scope.shape {
                Shape::Outside(_) | Shape::Opaque(_) => true,
                Shape::Class(class) => self.has_outside_part(class) && self.has_known_bases(class),
                _ => false,
            }
    }

    fn clues(&self, path: &Path, arguments: Option<&Arguments>, site: Site) -> Clues {
        let is_c = !site.source.is_cpp();
        Clues {
            position: if arguments.is_some() && is_c {
                Position::FreeCall
            } else {
                Position::Anywhere
            },
            qualifier: path
                .parts
                .len()
                .checked_sub(2)
                .map(|position| path.parts[position].name.clone()),
            arguments: arguments
                .filter(|arguments| !arguments.has_pack() && !is_c)
                .map(|arguments| arguments.list.len()),
        }
    }

    /// What `object.name` means.
    pub fn member_of(
        &self,
        object: Type,
        path: &Path,
        arguments: Option<&Arguments>,
        site: Site,
    ) -> Meant {
        let Some(last) = path.parts.last() else {
            return Meant::Open(Clues::default());
        };
        let look = |unit: &Unit| match path.unqualified() {
            Some(name) => unit.member_of_any(&object, &name.name, Want::Any),
            None => unit.lookup_path(path, Want::Any, site).unwrap_or_default(),
        };
        let call = arguments.map(|arguments| self.call(Some(&object), last, arguments, site));
        let mut found = match call.as_ref().filter(|_| site.source.is_cpp()) {
            Some(call) => look(&self.sieved_for(&last.name, call, look)),
            None => look(&self.unsieved()),
        };
        found
            .candidates
            .retain(|member| !member.symbol.kind().is_type());

        if found.is_empty() {
            drop(call);
            let clues = Clues {
                position: Position::Member,
                ..self.clues(path, arguments, site)
            };
            let unfound = if self.is_outside(&object) {
                Meant::Outside(Reason::OutsideMember(self.outside_owner(&object)))
            } else {
                Meant::Open(clues)
            };

            // `#define sk_prot __sk_common.skc_prot` makes a member of a member.
            let mut macros = self.macros_for(&last.name, arguments.is_some(), site);
            macros.retain(|definition| {
                definition.truth.is_likely() || definition.decl.parameters.is_empty()
            });
            return match self.with_macros(unfound, macros) {
                Meant::Found(meaning) => Meant::Found(Meaning {
                    object: Some(object),
                    ..self.with_stand_in_doubt(meaning)
                }),
                unfound => unfound,
            };
        }

        let meaning = self.chosen(found.resting_on(object.confidence()), call.as_ref(), site);
        drop(call);
        Meant::Found(Meaning {
            object: Some(object),
            ..meaning
        })
    }

    /// The object whose member `.` or `->` reaches.
    pub fn object_reached(&self, receiver: &Expression, access: Access, site: Site) -> Type {
        let receiver = self.type_of(receiver, site);
        match access {
            Access::Dot => receiver,
            Access::Arrow => self.through_arrow(receiver),
        }
    }

    pub fn call<'c>(
        &'c self,
        object: Option<&'c Type>,
        name: &Part,
        arguments: &'c Arguments,
        site: Site<'c>,
    ) -> Call<'c> {
        let is_pack = |argument: &&Expression| matches!(argument, Expression::Pack);
        let count = arguments
            .list
            .iter()
            .take_while(|argument| !is_pack(argument))
            .count();
        let types = move || {
            arguments.list[..count]
                .iter()
                .map(|argument| self.type_of(argument, site))
                .collect()
        };

        let explicit = name
            .arguments
            .as_ref()
            .map(|written| self.template_arguments(written, site));

        Call::new(object, count, types)
            .with_pack(arguments.has_pack())
            .with_explicit(explicit)
    }

    fn chosen(&self, mut found: Found, call: Option<&Call>, site: Site) -> Meaning {
        let count = found.candidates.len();
        let is_cpp =
            site.source.is_cpp() || found.first().is_some_and(|first| first.source().is_cpp());
        let is_function = |candidate: &Candidate| candidate.symbol.kind().is_callable();

        match call {
            Some(call) if is_cpp && site.source.is_cpp() => {
                found = self.choose_overload(found, call)
            }
            // `&Class::method` is whichever overload its use wants.
            None if is_cpp && found.candidates.iter().all(is_function) => {
                found.candidates = self.distinct_functions(found.candidates);
                found.ambiguity = found.ambiguity.max(Doubt::Overload);
            }
            _ => {}
        }
        Meaning {
            was_chosen: found.candidates.len() < count,
            ..Meaning::of(found)
        }
    }
}
