//! What a function can run: what it calls, what those calls dispatch to, and what it starts.

use std::sync::Arc;

use hashbrown::HashSet;

use super::Relations;
use super::calls::{Call, can_call, is_worth_following, may_be_signal};
use super::flow::Linking;
use super::groups::Groups;
use super::reach::{Breadth, Direction, Neighbours};
use crate::evidence::{Doubt, Gap, Reason};
use crate::lang::{Kind, Role, Span};
use crate::resolve::Closeness;
use crate::resolve::{Answer, Carrier, Related, Semantics, Sighting, Symbol};
use crate::search::{FileHits, Hit};

/// The text in which a function, a lambda or a macro makes its calls.
fn body_of(caller: &Symbol) -> Option<Span> {
    if let Symbol::Lambda(_, extent) = caller {
        return Some(Span {
            start: extent.start + 1,
            ..*extent
        });
    }

    let decl = caller.decl().filter(|decl| can_call(decl))?;
    Some(Span {
        start: decl.parameters.end.max(decl.at.end),
        end: decl.extent.end,
    })
}

fn called_at(semantics: &dyn Semantics, at: Span) -> Option<Answer> {
    if !semantics.has_call_syntax() {
        let is_function = |answer: &Answer| {
            answer
                .symbols
                .first()
                .and_then(Symbol::decl)
                .is_some_and(|decl| decl.is_scope())
        };
        return semantics.found_at(at).filter(is_function);
    }

    let (_, role) = semantics.source().kind_and_role(at);
    let constructor = semantics.constructed_at(at);
    let answer =
        constructor.or_else(|| (role == Role::Call).then(|| semantics.own_definitions_at(at)))?;

    // With no constructor, `Point(1, 2)` runs nothing in C++. In Python it is a call.
    let is_cast = answer.symbols.first()?.kind().is_type() && semantics.is_written_as_call(at);
    (!is_cast).then_some(answer)
}

fn hidden_call(caller: &Symbol, hidden: Sighting<Symbol>) -> Option<Call> {
    let callee = Related::new(hidden.what, hidden.confidence.doubting(Doubt::Made));
    let call = Call {
        how: Some(Arc::new(Reason::Called.by(hidden.by.as_deref()))),
        ..Call::direct(caller, hidden.at, callee)
    };
    (hidden.source.file == caller.source().file).then_some(call)
}

impl Relations<'_> {
    fn words_in(&self, caller: &Symbol) -> Vec<Span> {
        let source = caller.source();
        let words = source.identifiers(body_of(caller).unwrap_or(Span::EMPTY));
        words.filter(|at| source.is_code(at.start)).collect()
    }

    /// The places where something is called, by its name or by a sign, each with what that can be.
    fn call_sites(&self, caller: &Symbol, closeness: Closeness) -> Vec<(Span, Answer)> {
        let semantics = self.of(caller);
        let words = self
            .words_in(caller)
            .into_iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled());
        let named = words.filter_map(|at| Some((at, called_at(&*semantics, at)?)));

        let unnamed =
            semantics.unnamed_calls(body_of(caller).unwrap_or(Span::EMPTY), &[], closeness);
        named
            .chain(unnamed.into_iter().map(|call| (call.at, call.answer)))
            .collect()
    }

    /// The calls that the macros among some calls make, and that no body of theirs spells.
    fn hidden_calls(&self, caller: &Symbol, written: &[Call]) -> Vec<Call> {
        let semantics = self.of(caller);
        let Some(flow) = semantics.flow() else {
            return Vec::new();
        };

        let mut macros: Vec<Span> = written
            .iter()
            .filter(|call| call.callee.kind() == Kind::Macro)
            .map(|call| call.at)
            .collect();
        macros.dedup();
        let mut hidden: Vec<_> = macros
            .into_iter()
            .flat_map(|at| flow.hidden_calls(at))
            .collect();
        hidden.extend(
            caller
                .decl()
                .map(|function| flow.included_calls(function))
                .unwrap_or_default(),
        );

        let calls: Vec<Call> = hidden
            .into_iter()
            .filter_map(|hidden| hidden_call(caller, hidden))
            .collect();
        let visited: Vec<Call> = calls.iter().flat_map(|call| self.visited(call)).collect();
        [calls, visited].concat()
    }

    /// A visitor's pasted call runs the method of that name in whichever class derives from it.
    fn visited(&self, call: &Call) -> Vec<Call> {
        let is_visit =
            call.callee.kind().is_callable() && call.confidence.doubt() == Some(Doubt::Indirect);
        let methods = is_visit.then(|| self.namesakes_in_heirs(&call.caller, &call.callee.name()));
        methods
            .unwrap_or_default()
            .into_iter()
            .map(|callee| Call {
                callee,
                ..call.clone()
            })
            .collect()
    }

    /// The calls that are not written as calls of a name: of a table's element, of a function that
    /// is handed to what runs it, and of one whose object is.
    fn caused_calls(&self, caller: &Symbol) -> Vec<Call> {
        let semantics = self.of(caller);
        let (Some(flow), Some(body)) = (semantics.flow(), body_of(caller)) else {
            return Vec::new();
        };
        let source = caller.source();

        let is_value =
            |at: &Span| source.kind_and_role(*at) == (None, Role::Use) && flow.may_hand_on(*at);
        let words = self.words_in(caller).into_iter().filter(is_value);
        let named =
            words.filter_map(|at| Some((at, semantics.found_at(at)?.symbols.into_iter().next()?)));
        let lambdas = flow
            .lambdas_in(body)
            .into_iter()
            .map(|lambda| (lambda.at(), lambda));

        let mut calls = Vec::new();
        for (at, symbol) in named
            .chain(lambdas)
            .take_while(|_| !self.resolver.cancel.is_cancelled())
        {
            let is_holder = self.holds_function(&symbol);
            if !is_holder && symbol.kind().is_object() {
                let started = self.started_at(source, at, &symbol).into_iter();
                calls.extend(
                    started.map(|(link, function)| Call::along(&link, caller.clone(), &function)),
                );
            } else if is_holder || symbol.kind().is_callable() {
                let symbols = [symbol];
                let steps = flow
                    .steps(self.sought(&symbols).mention(at), Carrier::Name)
                    .found;
                let mut links = self.trail(&steps).links;

                // A parameter that is only passed on is run for whoever gave it.
                let is_passed_on = symbols[0].kind() == Kind::Argument;
                links.retain(|link| {
                    matches!(link.linking, Linking::Calls)
                        || matches!(link.linking, Linking::Causes) && !is_passed_on
                });
                calls.extend(
                    links
                        .first()
                        .map(|link| Call::along(link, caller.clone(), &symbols[0])),
                );
            }
        }
        calls
    }

    /// The calls of one breadth that a function makes.
    pub(super) fn calls_from(&self, caller: &Symbol, breadth: Breadth) -> Neighbours {
        let mut found = Neighbours::default();
        let earlier = |breadth: Breadth| self.neighbours(caller, Direction::Forward, breadth);

        match breadth {
            Breadth::Direct => {
                for (at, answer) in self.call_sites(caller, Closeness::Signs) {
                    found.calls.extend(
                        answer
                            .related()
                            .map(|callee| Call::direct(caller, at, callee)),
                    );
                }
                let guesses = found.calls.extract_if(.., |call| {
                    !is_worth_following(&call.callee, call.confidence)
                });
                found
                    .gaps
                    .extend((guesses.count() > 0).then_some(Gap::UntypedCalls));
            }
            Breadth::Narrow => {
                let direct = earlier(Breadth::Direct);
                let emissions = direct
                    .calls
                    .iter()
                    .filter(|call| may_be_signal(&call.callee));
                found
                    .calls
                    .extend(emissions.flat_map(|call| self.dispatched(call)));
                found.calls.extend(self.hidden_calls(caller, &direct.calls));
                found.calls.extend(self.caused_calls(caller));
            }
            Breadth::Wide => {
                let (direct, narrow) = (earlier(Breadth::Direct), earlier(Breadth::Narrow));
                for call in direct.calls.iter().chain(&narrow.calls) {
                    let dispatched = self.dispatched(call);
                    found.gaps.extend(
                        (dispatched.is_empty() && call.callee.kind().is_object())
                            .then_some(Gap::PointerCalls),
                    );
                    found.calls.extend(dispatched);
                }
            }
        }
        found
    }

    /// Each call in the functions' bodies, and then each function that one through a holder or a
    /// signal can run.
    pub(super) fn callees(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let (written, dispatched) = self.calls_in(symbols);

        let mut groups = Groups::default();
        for call in &written {
            groups.add(call.caller.source(), call.hit(), call.confidence);
        }

        let mut seen = HashSet::new();
        for call in dispatched
            .iter()
            .filter(|call| seen.insert(call.callee.id()))
        {
            let hit = Hit {
                reason: call.how.clone(),
                ..call.callee.hit()
            };
            groups.add(call.callee.source(), hit, call.confidence);
        }
        groups.0
    }

    /// The calls in some functions' bodies, and those that these come to through a holder or a signal.
    pub fn calls_in(&self, symbols: &[Symbol]) -> (Vec<Call>, Vec<Call>) {
        let written: Vec<Call> = symbols
            .iter()
            .flat_map(|caller| self.calls_to_list(caller))
            .collect();

        let mut all_dispatched = Vec::new();
        for call in written
            .iter()
            .filter(|call| call.callee.kind().is_object() || may_be_signal(&call.callee))
        {
            let dispatched = self.dispatched(call);
            if dispatched.is_empty() && call.callee.kind().is_object() {
                self.resolver.note(Gap::PointerCalls);
            }
            all_dispatched.extend(dispatched);
        }
        (written, all_dispatched)
    }

    /// A function's calls in the order of its text, each to the likeliest thing that it can mean.
    fn calls_to_list(&self, caller: &Symbol) -> Vec<Call> {
        let likeliest =
            |(at, answer): (Span, Answer)| Some(Call::direct(caller, at, answer.related().next()?));
        let mut calls: Vec<Call> = self
            .call_sites(caller, Closeness::EveryValue)
            .into_iter()
            .filter_map(likeliest)
            .collect();

        calls.extend(self.hidden_calls(caller, &calls));
        // What a lambda calls is listed already, as its function's.
        calls.extend(
            self.caused_calls(caller)
                .into_iter()
                .filter(|call| !call.callee.is_lambda()),
        );
        calls.sort_by_key(|call| call.at.start);

        for call in calls
            .iter_mut()
            .filter(|call| caller.source().string(call.at) != call.callee.name())
        {
            let runs = |how: Arc<Reason>| Reason::Runs {
                function: call.callee.qualified(),
                how: Box::new(Reason::clone(&how)),
            };
            call.how = call.how.take().map(runs).map(Arc::new);
        }

        if caller
            .decl()
            .is_some_and(|decl| can_call(decl) && self.of_decl(decl).may_call_unnamed(decl))
        {
            self.resolver.note(Gap::UnnamedCalls);
        }
        calls
    }
}
