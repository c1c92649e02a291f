//! What an expression means. A name is the smallest expression, and it is resolved in one way,
//! whether someone asks about it or only about something that rests on its type.

use super::lookup::{Candidate, Found, Order, Want};
use super::overloads::Call;
use super::preprocessor::{InForce, is_in_macro};
use super::types::{Shape, Type};
use super::unit::{Site, Unit};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::cpp::conditions::{self, Truth};
use crate::lang::cpp::expression::{Access, Arguments, Expression};
use crate::lang::cpp::type_syntax::{Part, Path};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Traits};
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::{Decl, Symbol, generated, memo};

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

    /// The definitions of a macro that a name can call.
    pub fn macros_for(&self, name: &str, is_called: bool, site: Site) -> Vec<InForce> {
        if !site.may_expand() || site.source.file.root() == crate::files::Root::BuiltIn {
            return Vec::new();
        }

        let mut macros = self
            .reading(site.point())
            .preprocessor()
            .macros_at(name, site.point());
        macros.retain(|definition| {
            let decl = &definition.decl;
            let is_own_body =
                decl.source.file == site.source.file && decl.extent.contains(site.offset);

            // `#define f f` only tells other headers that `f` exists.
            (is_called || decl.parameters.is_empty())
                && decl.text(decl.body) != name.as_bytes()
                && !is_own_body
        });
        macros
    }

    /// Puts the macros that may be in force before what the name means without them.
    fn with_macros(&self, meant: Meant, mut macros: Vec<InForce>) -> Meant {
        let declared = match meant {
            _ if macros.is_empty() => return meant,
            Meant::Found(meaning) => meaning,
            _ => Meaning::of(Found::default()),
        };
        if let Some(first) = declared.found.first() {
            macros.retain(|renaming| !self.only_adds_prefix(renaming, first));
        }

        let as_candidate = |definition: InForce| Candidate::new(definition.decl, definition.truth);
        let mut found = Found::of(macros.into_iter().map(as_candidate).collect());
        let is_hidden = found.presence() == Truth::On;

        // What is out of sight is no rival to a macro in sight, unless it can be linked with.
        let is_linked = declared
            .found
            .first()
            .is_some_and(|first| first.kind().is_callable());
        let is_remote = !declared.found.is_in_sight()
            && (found.presence().is_likely() || !is_linked && !declared.found.is_empty());
        if is_hidden || is_remote {
            return Meant::Found(Meaning::of(found));
        }

        found.add(declared.found);
        Meant::Found(Meaning { found, ..declared })
    }

    /// `#define open lib_open`, for a build that asks for prefixes, renames the definition as well.
    fn only_adds_prefix(&self, renaming: &InForce, declared: &Symbol) -> bool {
        let decl = &renaming.decl;
        let body = decl.source.string(decl.body);
        let is_one_word = decl.source.identifier_at(decl.body.start) == Some(decl.body);

        !renaming.truth.is_likely()
            && decl.parameters.is_empty()
            && is_one_word
            && body.contains(decl.name())
            && self.resolver.listings(&body).is_empty()
            && self
                .preprocessor()
                .presence(super::unit::point_of(declared), Site::of(decl).point())
                > Truth::Off
    }

    /// What only some builds have is doubted, where the others may get the name from elsewhere.
    ///
    /// `#ifndef HAVE_POLL`, `struct pollfd {…};` stands in for the system's, and `#ifndef LIMIT`,
    /// `#define LIMIT 9` for the build's. A member can come from nowhere else, so it is proved.
    fn with_stand_in_doubt(&self, mut meaning: Meaning) -> Meaning {
        let Some(first) = meaning.found.first() else {
            return meaning;
        };
        let Some(decl) = first.decl().filter(|decl| decl.class().is_none()) else {
            return meaning;
        };

        let is_global = || self.scope_name(decl).is_empty() || !decl.source.is_cpp();
        let may_be_outside = || is_global() && self.preprocessor().sight().has_outside_headers;
        let is_stand_in = match meaning.found.presence() {
            Truth::On => false,
            Truth::LikelyOn => is_default(decl) || may_be_outside(),
            _ => true,
        };

        meaning.found = meaning
            .found
            .resting_on(Confidence::proved_if(!is_stand_in, Doubt::Condition));
        meaning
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

        let mut found = match self.lookup_path(path, want, site) {
            Ok(found) => found,
            Err(scope) if self.is_outside(&scope) => {
                return Meant::Outside(Reason::OutsideMember(scope.to_string()));
            }
            Err(_) => return Meant::Open(self.clues(path, arguments, site)),
        };

        let object = site
            .source
            .is_cpp()
            .then(|| self.object_of_implicit_call(&found, site))
            .flatten();
        let call = arguments.map(|arguments| self.call(object.as_ref(), last, arguments, site));
        if let Some(call) = call
            .as_ref()
            .filter(|_| path.unqualified().is_some() && site.source.is_cpp())
        {
            self.add_by_arguments(&mut found, &last.name, call, site);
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

    /// In a macro's body, `count` may be a local of whoever calls it, and in C++ `size()` a member.
    fn doubted_in_macro(&self, found: Found, name: &str) -> Found {
        let Some(decl) = found.first().and_then(Symbol::decl) else {
            return found;
        };
        let is_elsewhere = |listing: &crate::resolve::catalogue::Listing| {
            listing.brief().container != decl.container() && listing.kind != Kind::Macro
        };

        let may_be_captured = decl.kind == Kind::Variable
            || self.origin().is_cpp() && self.resolver.listings(name).iter().any(is_elsewhere);
        found.resting_on(Confidence::proved_if(!may_be_captured, Doubt::InMacro))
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
                Shape::Outside(_) => true,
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
        let mut found = match (object.class(), path.unqualified()) {
            (Some(class), Some(name)) => self.member(class, &name.name, Want::Any),
            (_, None) => self.lookup_path(path, Want::Any, site).unwrap_or_default(),
            _ => Found::default(),
        };
        found
            .candidates
            .retain(|member| !member.symbol.kind().is_type());

        if found.is_empty() {
            let clues = Clues {
                position: Position::Member,
                ..self.clues(path, arguments, site)
            };
            let unfound = if self.is_outside(&object) {
                Meant::Outside(Reason::OutsideMember(object.clone().referred().to_string()))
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

        let call = arguments.map(|arguments| self.call(Some(&object), last, arguments, site));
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

        let explicit = name.arguments.as_ref().map(|written| {
            written
                .iter()
                .map(|argument| self.template_argument(argument, site))
                .collect()
        });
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

    /// A call also finds functions in the namespaces of its arguments' types, and of their bases'.
    pub fn add_by_arguments(&self, found: &mut Found, name: &str, call: &Call, site: Site) {
        let own = if found.is_in_sight() {
            &found.candidates[..]
        } else {
            &[]
        };
        if !own
            .iter()
            .all(|candidate| self.is_free_function(&candidate.symbol))
        {
            return;
        }

        // Nearly always, no other function of the name is in sight, and no argument need be typed.
        let others = self.free_functions_in_sight(name);
        let is_new = |other: &Candidate| {
            own.iter()
                .all(|known| known.symbol.id() != other.symbol.id())
        };
        if !others.iter().any(|(_, other)| is_new(other)) {
            return;
        }

        let mut associated = Vec::new();
        let mut is_whole = true;
        for argument in call.types() {
            is_whole &= self.add_associated(argument, &mut associated);
        }
        let is_in_template =
            Decl::around(site.source, site.offset).any(|around| !around.template.is_empty());
        let order = if is_in_template {
            Order::Any
        } else {
            Order::Earlier
        };

        let mut namespaces: Vec<&String> = others.iter().map(|(namespace, _)| namespace).collect();
        namespaces.sort();
        namespaces.dedup();

        let mut more = Found::default();
        for namespace in namespaces {
            let mut here = self.in_namespace(namespace, name, Want::Any, order, site);
            here.candidates
                .retain(|function| function.symbol.kind().is_callable());

            // An argument of unknown type may come from any namespace.
            if !associated.contains(namespace) {
                here.candidates.retain(|_| !is_whole);
                here.candidates.iter_mut().for_each(|function| {
                    function.presence = function.presence.min(Truth::LikelyOff)
                });
            }
            more.add(here);
        }

        if found.is_in_sight() {
            found.add(more)
        } else if !more.is_empty() {
            *found = more
        }
    }

    /// The functions of a name outside classes that are in sight, each with its namespace.
    fn free_functions_in_sight(&self, name: &str) -> std::sync::Arc<[(String, Candidate)]> {
        self.memos.free_functions.get(name, || {
            let is_class = |container: &str| {
                let listings = self
                    .resolver
                    .listings(crate::lang::split_qualified(container).1);
                listings.iter().any(|listing| listing.kind.is_class())
                    && listings
                        .iter()
                        .all(|listing| listing.kind != Kind::Namespace)
            };
            let is_wanted = |row, found: crate::resolve::catalogue::Brief| {
                found.kind.is_callable()
                    && self.includes(row).is_likely()
                    && (found.container.is_empty() || !is_class(found.container))
            };

            let rows = self.resolver.files_declaring(name, is_wanted);
            let decls = Decl::named(self.origin(), name)
                .chain(self.resolver.declarations_in(&rows, name, is_wanted));
            let free = decls.filter(|decl| {
                decl.kind.is_callable() && decl.class().is_none() && !decl.is(Traits::OUT_OF_LINE)
            });
            free.map(|decl| (self.scope_name(&decl), Candidate::new(decl, Truth::On)))
                .collect()
        })
    }

    /// Adds the namespaces that a type brings to a call. Returns whether those are surely all.
    fn add_associated(&self, of: &Type, namespaces: &mut Vec<String>) -> bool {
        let mut add = |decl: &Decl| {
            let namespace = self.namespace_at(Site::of(decl).point());
            namespaces.extend((!namespaces.contains(&namespace)).then_some(namespace));
        };

        let core = of.core();
        let class = match &core.shape {
            Shape::Class(class) => class,
            Shape::Enum(decl) => {
                add(decl);
                return core.confidence().is_proved();
            }
            _ => return core.is_known(),
        };

        add(&class.decl);
        let ancestors = self.ancestors(class);
        ancestors
            .iter()
            .filter_map(|base| base.class.class())
            .for_each(|base| add(&base.decl));

        // An argument that is not known is most often a number, as in `SmallVector<T, N>`.
        for argument in self
            .arguments_of(class)
            .iter()
            .filter(|argument| argument.is_known())
        {
            memo::step(|| self.add_associated(argument, namespaces));
        }
        core.confidence().is_proved() && self.has_known_bases(class)
    }
}

/// Whether a macro is defined under a test of its own name, and so only if the build does not.
fn is_default(decl: &Decl) -> bool {
    let requirements = conditions::requirements(decl.source.outline(), decl.at.start, None).list;
    let names_it = |requirement: &conditions::Requirement| {
        ascii_words(decl.text(requirement.directive)).any(|word| word == decl.name().as_bytes())
    };
    requirements.iter().any(names_it)
}

/// Whether the asking file defines a macro of a symbol's name between the symbol and a place.
fn is_redefined_before(symbol: &Symbol, site: Site) -> bool {
    let is_same_file = symbol.source().file == site.source.file;
    let start = if is_same_file { symbol.at().start } else { 0 };
    Decl::named(site.source, &symbol.name())
        .any(|decl| decl.kind == Kind::Macro && (start..site.offset).contains(&decl.at.start))
}
