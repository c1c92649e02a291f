//! C and C++ behind [`Flow`].
//!
//! A `scene` is some tokens in which names can be looked up: the file's own, or the `unfolding` of
//! one statement. `steps` and `touches` read a scene around one name, and `mentions` chooses the
//! scene. `values` is the way back, from a holder to what is put into it.

mod assigners;
mod callee;
mod captures;
mod mentions;
mod objects;
mod pastes;
mod scene;
mod steps;
mod touches;
mod unfolding;
mod values;

use std::sync::Arc;

use hashbrown::HashSet;

use assigners::Argument;
use mentions::{Inquiry, fate, macro_of};
pub use pastes::Pastes;
use scene::{Findings, Scene};
use values::Filling;

use super::fragments::units_reading;
use super::initialisers::{declared_at, listed_items};
use super::macro_arguments::Fate;
use super::preprocessor::graph::files_knowing;
use super::preprocessor::includes::{Host, is_fragment};
use super::semantics::Cpp;
use super::unit::Unit;
use crate::evidence::{Gap, Reason};
use crate::index::RowId;
use crate::lang::cpp::conditions;
use crate::lang::cpp::destination::{self, Destination};
use crate::lang::cpp::lambda::Lambda;
use crate::lang::cpp::tokens::Tokens;
use crate::lang::{Kind, Span, Traits};
use crate::resolve::{
    Accepts, Carrier, Decl, Flow, Holding, Indirection, Mention, Related, Semantics, Sighted,
    Sighting, Step, Symbol, Touch, Value,
};
use crate::source::Source;

impl Inquiry for Carrier {
    type Found = Step;

    fn is_ruled_out(&self, scene: &Scene, index: usize) -> bool {
        scene.goes_nowhere(index, *self)
    }

    fn findings(&self, scene: &Scene, index: usize) -> Findings<Step> {
        scene.steps_at(index, *self)
    }

    fn guesses(&self, scene: &Scene, index: usize) -> Findings<Step> {
        let tokens = scene.tokens;
        let operand = scene
            .operand_at(index, *self)
            .map(|operand| destination::widest(tokens, operand));
        let is_called =
            operand.is_some_and(|operand| destination::of(tokens, &operand) == Destination::Called);
        if is_called {
            Findings::sure(Step::Called)
        } else {
            Findings::default()
        }
    }

    fn goes_by_place(&self) -> bool {
        false
    }
}

impl Inquiry for Indirection {
    type Found = Touch;

    fn is_ruled_out(&self, scene: &Scene, index: usize) -> bool {
        scene.is_only_read(index, *self)
    }

    fn findings(&self, scene: &Scene, index: usize) -> Findings<Touch> {
        scene.touches_at(index, *self)
    }

    fn goes_by_place(&self) -> bool {
        true
    }

    fn is_decisive(&self, touch: &Touch) -> bool {
        touch.is_assignment()
    }
}

impl Cpp<'_> {
    /// Calls `visit` with the tokens around a place and its index there, once for each unit that
    /// reads it.
    fn in_scenes(&self, at: Span, mut visit: impl FnMut(&Scene, usize)) {
        let Some((passage, index)) = self.source.passage_at(at.start) else {
            return;
        };

        let units = units_reading(self.resolver, &self.source, at.start);
        for unit in units
            .iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled())
        {
            let scene = Scene::written(unit, passage.tokens(&self.source));
            self.resolver.ask(|| visit(&scene, index));
        }
    }

    fn collect<T>(&self, at: Span, read: impl Fn(&Scene, usize) -> Vec<T>) -> Vec<T> {
        let mut found = Vec::new();
        self.in_scenes(at, |scene, index| found.extend(read(scene, index)));
        found
    }

    /// Where the class of a slot has Qt connect its slots by their names.
    fn set_ups_of_form(&self, slot: &Decl) -> Vec<Span> {
        let names = &self.resolver.conventions().entry_points.slot_finders;
        let is_in_class = |at: &Span| {
            Decl::around(&self.source, at.start)
                .any(|around| around.container() == slot.container())
        };

        let places = names.iter().flat_map(|name| self.source.occurrences(name));
        places.filter(is_in_class).collect()
    }

    /// Whether a mention may put something into its holder, and is worth reading.
    fn may_fill(&self, scene: &Scene, index: usize, mention: Mention) -> bool {
        if !mention
            .names
            .iter()
            .any(|name| scene.tokens.is(index, name))
        {
            return true;
        }

        let is_signal = || {
            mention
                .wanted
                .symbols
                .iter()
                .any(|symbol| symbol.kind().is_callable())
        };
        let is_meant = || {
            (self as &dyn Semantics)
                .refers(mention.at, mention.wanted)
                .is_some()
        };
        match scene.filling_at(index) {
            Filling::No => false,
            Filling::Perhaps if fate(scene, index) == Fate::Member => true,
            Filling::Perhaps => (is_signal() || macro_of(scene, index).is_some()) && is_meant(),
            Filling::Yes => is_meant(),
        }
    }
}

impl Flow for Cpp<'_> {
    fn steps(&self, mention: Mention, carrier: Carrier) -> Sighted<Step> {
        self.sight(mention, &carrier)
    }

    fn never_runs(&self, at: Span) -> bool {
        let source = &self.source;
        let is_measured = || {
            let place = source.passage_at(at.start);
            place.is_some_and(|(passage, index)| {
                destination::is_unevaluated(passage.tokens(source), index)
            })
        };
        conditions::is_commented_out(&source.text, source.outline(), at.start) || is_measured()
    }

    fn may_hand_on(&self, at: Span) -> bool {
        self.source
            .passage_at(at.start)
            .is_some_and(|(passage, index)| {
                let tokens = passage.tokens(&self.source);
                let operand =
                    destination::widest(tokens, destination::named_operand(tokens, index));
                let goes_to = destination::of(tokens, &operand);
                tokens.is_name(index)
                    && matches!(
                        goes_to,
                        Destination::Called
                            | Destination::Argument { .. }
                            | Destination::Assigned { .. }
                    )
            })
    }

    fn touches(&self, mention: Mention, indirection: Indirection) -> Sighted<Touch> {
        self.sight(mention, &indirection)
    }

    fn fillings(&self, mention: Mention, accepts: Accepts) -> Sighted<Value> {
        let member = match mention.wanted.symbols {
            [Symbol::Declared(only)] if only.kind == Kind::Member => Some(only.name()),
            _ => None,
        };

        let mut sighted = Sighted::default();
        self.in_scenes(mention.at, |scene, index| {
            if !self.may_fill(scene, index, mention) {
                return;
            }

            let scene = scene.seeking(member);
            let values = scene.values_around(index, accepts);
            sighted.open_in = scene.macro_around(index);

            let is_assigned = mention.names.contains(&scene.text(index))
                && scene.filling_at(index) == Filling::Yes;
            if let Some(holder) = mention.wanted.symbols.first()
                && is_assigned
                && values.is_empty()
                && sighted.open_in.is_none()
            {
                self.resolver.note(Gap::FilledIndirectly {
                    member: holder.qualified(),
                });
            } else {
                scene.note_unknown_values(index, accepts);
            }
            sighted.found.extend(values);
        });
        sighted
    }

    fn values_beside(&self, mention: Mention, accepts: Accepts) -> Sighted<Value> {
        let mut sighted = Sighted::default();
        self.in_scenes(mention.at, |scene, index| {
            sighted.found.extend(scene.values_around(index, accepts));
            scene.note_unknown_values(index, accepts);
            sighted.open_in = scene.macro_around(index);
        });
        sighted
    }

    fn values_at(&self, at: Span, accepts: Accepts) -> Vec<Sighting<Value>> {
        self.collect(at, |scene, index| scene.values_around(index, accepts))
    }

    fn capturer(&self, confined: &Symbol) -> Option<String> {
        self.capturer_of(confined)
    }

    fn is_assigned_by_macro(&self, at: Span) -> bool {
        let Some((passage, index)) = self.source.passage_at(at.start) else {
            return false;
        };
        let tokens = passage.tokens(&self.source);
        let Some(argument) = Argument::around(tokens, index) else {
            return false;
        };

        // Most callees are no macro in any file, and that is known without a unit.
        let callee = String::from_utf8_lossy(tokens.word(argument.callee));
        self.resolver.has_macro(&callee)
            && self.ask(at.start, |unit| {
                Scene::written(unit, tokens).is_assigned_by_macro(index, &argument)
            })
    }

    fn hidden_calls(&self, at: Span) -> Vec<Sighting<Symbol>> {
        self.collect(at, |scene, index| {
            let tokens = scene.tokens;
            let arguments = tokens.macro_arguments(index + 1);
            let mut words = arguments
                .iter()
                .filter(|argument| argument.len() == 1)
                .map(|argument| argument.start);

            let may_hide = scene.macro_around(index).is_none()
                && words.any(|word| tokens.is_name(word) && fate(scene, word) != Fate::Expression);
            if may_hide {
                scene.hidden_calls(index)
            } else {
                Vec::new()
            }
        })
    }

    fn included_calls(&self, function: &Decl) -> Vec<Sighting<Symbol>> {
        let resolver = self.resolver;
        let includes = self.source.outline().includes.iter();
        let mut found = Vec::new();

        for include in includes.filter(|include| function.body.contains(include.at.start)) {
            let fragment = self
                .imports(include)
                .0
                .first()
                .and_then(|&row| resolver.source(row));
            let Some(fragment) =
                fragment.filter(|fragment| is_fragment(resolver.conventions(), &fragment.path))
            else {
                continue;
            };
            let host = Host {
                source: self.source.clone(),
                offset: include.at.start,
            };

            for row in fragment
                .outline()
                .rows
                .iter()
                .take_while(|_| !resolver.cancel.is_cancelled())
            {
                let unit = Unit::hosted(resolver, &fragment, row.name.start, &host);
                let read = || {
                    let (passage, index) = fragment.passage_at(row.name.start)?;
                    Some(Scene::written(&unit, passage.tokens(&fragment)).hidden_calls(index))
                };
                found.extend(resolver.ask(read).flatten().unwrap_or_default());
            }
        }
        found
    }

    fn pasted_from(&self, definition: &Decl) -> Vec<(Arc<Source>, Span)> {
        self.words_pasted_into(definition)
    }

    fn dispatchers(&self, method: &Decl) -> Vec<(Arc<Source>, Span, Reason)> {
        let pastes = self.pasted_dispatch(method).into_iter();
        let mut found: Vec<_> = pastes
            .map(|(source, at)| (source, at, Reason::Dispatched))
            .collect();

        if self.ask(method.at.start, |unit| unit.is_connected_by_name(method)) {
            let set_ups = self.set_ups_of_form(method).into_iter();
            found.extend(set_ups.map(|at| (self.source.clone(), at, Reason::ConnectedByName)));
        }
        found
    }

    fn objects_beside(&self, at: Span) -> Vec<Related> {
        self.collect(at, |scene, index| scene.objects_beside(index))
    }

    fn slots_in(&self, object: &Symbol) -> Vec<Decl> {
        self.ask(object.at().start, |unit| unit.slots_in(object))
    }

    fn files_knowing(&self) -> Option<HashSet<RowId>> {
        files_knowing(self.resolver, self.resolver.row_of(self.source.file)?)
    }

    fn holding(&self, symbol: &Symbol, carrier: Carrier) -> Holding {
        self.ask(symbol.at().start, |unit| unit.holding(symbol, carrier))
    }

    fn parameters(&self, function: &Decl) -> Vec<Option<Symbol>> {
        let source = &self.source;
        let passage = source.passage(function.parameters);
        let tokens = passage.tokens(source);

        // K&R declares them again after the list, and a macro may pair each with its type.
        let old_style = |word: usize| {
            let later = source
                .occurrences(&source.string(tokens.at(word)))
                .into_iter();
            let mut later = later
                .filter(|at| (function.parameters.end..function.body.start).contains(&at.start));
            later
                .find_map(|at| declared_at(source, at.start))
                .filter(|_| function.is(Traits::OLD_STYLE))
        };
        let declared = |word: usize| {
            let found = declared_at(source, tokens.at(word).start).or_else(|| old_style(word));
            found.filter(|found| found.kind() == Kind::Argument)
        };

        let each = tokens
            .split(tokens.inside(0), Tokens::after_angles)
            .into_iter();
        each.map(|range| {
            range
                .filter(|&word| tokens.is_name(word))
                .find_map(declared)
        })
        .collect()
    }

    fn lambdas_in(&self, span: Span) -> Vec<Symbol> {
        if !self.source.is_cpp() {
            return Vec::new();
        }
        let starts =
            memchr::memchr_iter(b'[', span.of(&self.source.text)).map(|at| span.start + at as u32);
        starts
            .filter_map(|start| lambda_starting(&self.source, start))
            .collect()
    }

    fn lambda_around(&self, offset: u32) -> Option<Symbol> {
        let (passage, index) = self
            .source
            .passage_at(offset)
            .filter(|_| self.source.is_cpp())?;
        let tokens = passage.tokens(&self.source);
        let lambda = Lambda::around(tokens, index).next()?;
        Some(Symbol::Lambda(
            self.source.clone(),
            tokens.span(lambda.range(tokens)),
        ))
    }

    fn listed_items(&self, class: &str) -> Vec<Span> {
        listed_items(&self.source, class)
    }
}

fn lambda_starting(source: &Arc<Source>, offset: u32) -> Option<Symbol> {
    let (passage, index) = source
        .passage_at(offset)
        .filter(|_| source.is_code(offset))?;
    let tokens = passage.tokens(source);
    let lambda = Lambda::at(tokens, index)?;
    Some(Symbol::Lambda(
        source.clone(),
        tokens.span(lambda.range(tokens)),
    ))
}
