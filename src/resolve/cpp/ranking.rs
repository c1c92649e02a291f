//! Turns what a name found into the definitions that are listed, the likeliest first.

use super::declarations::{
    exclude_each_other, is_conditional, is_repeatable, is_tentative, is_weak,
};
use super::lookup::{Candidate, Found};
use super::preprocessor::Point;
use super::unit::{Site, Unit, point_of, point_of_decl};
use crate::evidence::{Confidence, Reason};
use crate::lang::cpp::conditions::{self, Truth};
use crate::lang::cpp::keywords::{is_reserved, is_shouted};
use crate::lang::cpp::tokens::{self, Tokens};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Traits};
use crate::resolve::semantics::Prospect;
use crate::resolve::symbol::keep_distinct;
use crate::resolve::{Answer, Decl, Symbol};
use crate::search::ranking::{is_preferred, nearness};

/// A definition, with the declaration in sight that led to it.
struct Choice<'f> {
    definition: Symbol,
    declared: &'f Candidate,
    /// Whether the definition's own `#if` arms are on.
    is_compiled: Truth,
}

impl Choice<'_> {
    /// Whether a prototype under an `#if` has led to a definition elsewhere.
    fn can_have_stub(&self) -> bool {
        let declared = &self.declared.symbol;
        let Point { source, offset } = point_of(declared);
        declared.is(Traits::DECLARATION)
            && self.definition.id() != declared.id()
            && source.outline().arm_at(offset).is_some()
    }

    fn is_function_of_all_builds(&self) -> bool {
        let declared = point_of(&self.declared.symbol);

        self.definition.kind() == Kind::Function
            && self.declared.presence.is_likely()
            && self.is_compiled.is_likely()
            && conditions::arm_around(declared.source.outline(), declared.offset).is_none()
    }
}

/// What each choice is measured against.
struct Rivals<'c> {
    all: &'c [Choice<'c>],
    /// Those that can have a stub.
    with_stubs: Vec<&'c Choice<'c>>,
    /// One is a function that all builds have.
    has_constant_function: bool,
}

/// The least is the likeliest. Each field counts only where those before it are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    is_not_preferred: bool,
    /// It is for another architecture or system.
    is_foreign: bool,
    /// A stub beside a prototype, or a macro that may rename a function that is always there.
    gives_way: bool,
    is_unlikely: bool,
    /// The checkout has it for the systems whose headers do not.
    is_stand_in: bool,
    is_weak: bool,
    is_compiled_out: bool,
    is_tentative: bool,
    /// A macro that is in force comes before what it hides.
    is_no_macro: bool,
    remoteness: i32,
}

impl Unit<'_> {
    /// The definitions of what was found.
    pub fn settle(&self, found: &Found, reason: Reason, site: Site) -> Answer {
        let (choices, confidence) = self.ranked_choices(found, site);
        let symbols: Vec<Symbol> = choices
            .into_iter()
            .map(|choice| choice.definition)
            .collect();

        let is_alone = Confidence::proved_if(symbols.len() == 1, found.ambiguity);
        Answer::new(
            symbols,
            found.confidence.and(confidence).and(is_alone),
            reason,
        )
    }

    /// The definitions of one declaration, in the order that suits a place.
    pub fn definitions_seen_from(&self, decl: &Decl, site: Site) -> Answer {
        let found = Found::of(vec![Candidate::new(decl.clone(), Truth::On)]);
        self.settle(&found, Reason::DeclaredHere, site)
    }

    /// How a declaration of the asking file stands among its namesakes.
    pub fn prospect(&self, decl: &Decl) -> Prospect {
        let nowhere = Unit::of_nowhere(self.resolver);
        if nowhere.preprocessor().is_foreign(&decl.source.path) {
            return Prospect::OtherBuild;
        }

        if self.resolver.conventions().is_generic(&decl.source.path) {
            return Prospect::Generic;
        }

        if is_conditional(decl) && self.preprocessor().is_configured() {
            let start = Site::new(&decl.source, 0).point();
            match self.preprocessor().keeps(point_of_decl(decl), start) {
                Truth::On => return Prospect::Chosen,
                Truth::Off => return Prospect::OtherBuild,
                _ => {}
            }
        }

        let is_prototype_of_another = |other: Decl| {
            other.kind == Kind::Prototype && exclude_each_other(&other.into(), &decl.clone().into())
        };
        let is_stub = decl.kind == Kind::Function
            && is_conditional(decl)
            && Decl::named(&decl.source, decl.name()).any(is_prototype_of_another);

        if is_stub || is_weak(decl) {
            Prospect::Fallback
        } else {
            Prospect::Usual
        }
    }

    /// The candidate whose definition is listed first.
    pub fn likeliest_candidate<'f>(&self, found: &'f Found, site: Site) -> Option<&'f Candidate> {
        Some(self.ranked_choices(found, site).0.first()?.declared)
    }

    fn ranked_choices<'f>(&self, found: &'f Found, site: Site) -> (Vec<Choice<'f>>, Confidence) {
        let mut confidence = Confidence::Proved;
        let mut choices = Vec::new();

        for declared in found
            .candidates
            .iter()
            .filter(|candidate| !self.is_superseded(candidate, found))
        {
            let definitions = self.definitions(&declared.symbol);
            if definitions.symbols.iter().any(Symbol::is_made) {
                confidence = confidence.and(definitions.confidence());
            }

            let choice = |definition: Symbol| Choice {
                definition,
                declared,
                is_compiled: Truth::On,
            };
            choices.extend(definitions.symbols.into_iter().map(choice));
        }

        keep_distinct(&mut choices, |choice| &choice.definition);
        self.drop_repeated_declarations(&mut choices);
        if choices.len() > 1 {
            self.drop_compiled_out(&mut choices);

            let rivals = Rivals {
                all: &choices,
                with_stubs: choices
                    .iter()
                    .filter(|choice| choice.can_have_stub())
                    .collect(),
                has_constant_function: choices.iter().any(Choice::is_function_of_all_builds),
            };
            let standings: Vec<Standing> = choices
                .iter()
                .map(|choice| self.standing(choice, &rivals, site))
                .collect();

            let mut ranked: Vec<(Standing, Choice)> = standings.into_iter().zip(choices).collect();
            ranked.sort_by(|(one, _), (other, _)| one.cmp(other));
            choices = ranked.into_iter().map(|(_, choice)| choice).collect();
        }
        (choices, confidence)
    }

    /// Whether a candidate adds nothing: it announces a definition that is in sight too, or it
    /// specialises a template that is.
    fn is_superseded(&self, candidate: &Candidate, found: &Found) -> bool {
        let symbol = &candidate.symbol;
        let others = || {
            found
                .candidates
                .iter()
                .filter(|other| other.symbol.id() != symbol.id())
        };

        if symbol.is(Traits::SPECIALISATION) && !symbol.kind().is_callable() {
            return others().any(|other| !other.symbol.is(Traits::SPECIALISATION));
        }

        let defines_it = |other: &Candidate| {
            let is_same_sort = other.symbol.kind().is_type() == symbol.kind().is_type()
                && other.symbol.kind() != Kind::Macro;
            let is_overload = symbol.kind().is_callable() && symbol.source().is_cpp();
            let is_definition = !other
                .symbol
                .is(Traits::DECLARATION | Traits::SPECIALISATION);
            let is_there = other.presence == Truth::On
                || symbol.kind().is_type() && other.presence.is_likely();
            is_same_sort
                && !is_overload
                && is_definition
                && is_there
                && !exclude_each_other(symbol, &other.symbol)
        };
        symbol.is(Traits::DECLARATION) && others().any(defines_it)
    }

    /// Of declarations of one thing that the checkout does not define, one is enough. A namespace's
    /// openings are such, and so is a typedef that is repeated word for word.
    fn drop_repeated_declarations(&self, choices: &mut Vec<Choice>) {
        let mut kept: Vec<Decl> = Vec::new();
        choices.retain(|choice| {
            let Some(decl) = choice.definition.decl().filter(|decl| is_repeatable(decl)) else {
                return true;
            };
            let is_new = kept.iter().all(|known| !self.is_same_symbol(known, decl));
            kept.extend(is_new.then(|| decl.clone()));
            is_new
        });
    }

    /// Judges each definition in another file by that file's own macros, and drops those that the
    /// configuration rules out.
    fn drop_compiled_out(&self, choices: &mut Vec<Choice>) {
        for choice in choices
            .iter_mut()
            .filter(|choice| choice.definition.id() != choice.declared.symbol.id())
        {
            let point = point_of(&choice.definition);
            if self.preprocessor().is_ruled_out(&point.source.path) {
                choice.is_compiled = Truth::Off;
            } else if conditions::arm_around(point.source.outline(), point.offset).is_some() {
                let is_in_sight = self.preprocessor().likely_reads(point.source);
                let unit = if is_in_sight {
                    self.clone()
                } else {
                    Unit::of(self.resolver, point.source)
                };
                choice.is_compiled = unit
                    .preprocessor()
                    .keeps(point, Site::new(point.source, 0).point());
            }
        }

        if choices.iter().any(|choice| choice.is_compiled > Truth::Off) {
            choices.retain(|choice| choice.is_compiled > Truth::Off);
        }
    }

    fn standing(&self, choice: &Choice, rivals: &Rivals, site: Site) -> Standing {
        let definition = &choice.definition;
        let path = &definition.source().path;
        let decl = definition.decl();

        // A function's real body is as likely as the stub that stands in for it.
        let is_stood_in_for = choice.can_have_stub()
            && rivals.all.iter().any(|other| {
                other.declared.presence.is_likely() && self.is_stub_for(other, choice)
            });
        let is_macro = definition.kind() == Kind::Macro;
        let gives_way = rivals
            .with_stubs
            .iter()
            .any(|other| self.is_stub_for(choice, other))
            || rivals.has_constant_function && decl.is_some_and(may_rename);

        // The order of overloads is that of their fit, wherever they stand.
        let is_overload = definition.kind().is_callable() && definition.source().is_cpp();
        let distance = self
            .resolver
            .row_of(definition.source().file)
            .map_or(0, |row| self.resolver.indexed(row).provenance().distance());

        Standing {
            is_not_preferred: !is_preferred(path, self.resolver.prefer),
            is_foreign: self.preprocessor().is_foreign(path)
                && definition.source().file != site.source.file,
            gives_way,
            is_unlikely: !choice.declared.presence.is_likely() && !is_stood_in_for,
            is_stand_in: self.sees_system()
                && !is_macro
                && !is_overload
                && !self.resolver.is_system_file(definition.source().file),
            is_weak: decl.is_some_and(is_weak),
            is_compiled_out: !choice.is_compiled.is_likely() && !is_stood_in_for,
            is_tentative: decl.is_some_and(|decl| {
                is_tentative(decl) || decl.is(Traits::DECLARATION) && !is_overload
            }),
            is_no_macro: !is_macro,
            remoteness: if is_overload
                || !definition.source().language.is_c_family()
                    && choice.declared.symbol.id() == definition.id()
            {
                0
            } else {
                2 * distance - nearness(&site.source.path, path) / 4
            },
        }
    }

    /// Whether one choice is the stub in the other arm of the prototype that leads to another.
    ///
    /// ```c
    /// #ifdef CONFIG_AUDIT
    /// int audit_open(int id);
    /// #else
    /// static inline int audit_open(int id) { return 0; }
    /// #endif
    /// ```
    fn is_stub_for(&self, stub: &Choice, real: &Choice) -> bool {
        let prototype = &real.declared.symbol;

        let is_stub = |decl: &Decl| {
            decl.kind == Kind::Function || decl.kind == Kind::Macro && does_nothing(decl)
        };

        real.can_have_stub()
            && exclude_each_other(prototype, &stub.definition)
            && stub.definition.decl().is_some_and(is_stub)
            && !self
                .preprocessor()
                .is_foreign(&real.definition.source().path)
    }
}

/// Whether a declaration is a macro that only some builds have, and that would rename a function.
fn may_rename(decl: &Decl) -> bool {
    // `#define fail(...) (fail(__VA_ARGS__), -1)` wraps the function, and renames nothing.
    let wraps = || ascii_words(decl.text(decl.body)).any(|word| word == decl.name().as_bytes());
    decl.kind == Kind::Macro && is_conditional(decl) && !wraps()
}

/// Whether a macro calls nothing, as `do {} while (0)` and `(-ENODEV)` do not.
fn does_nothing(decl: &Decl) -> bool {
    let text = decl.text(decl.body);
    let list = tokens::read_alone(text);
    let tokens = Tokens { text, list: &list };

    let is_function_name = |index: usize| {
        tokens.is_name(index)
            && !is_reserved(tokens.word(index), true)
            && !is_shouted(tokens.word(index))
    };
    let is_alias = decl.parameters.is_empty() && tokens.len() == 1 && is_function_name(0);
    !is_alias
        && !(0..tokens.len()).any(|index| is_function_name(index) && tokens.tag(index + 1) == b'(')
}
