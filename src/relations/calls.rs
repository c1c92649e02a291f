//! Callers and callees, across virtual methods and function-pointer members.

use std::sync::Arc;

use hashbrown::HashSet;

use super::groups::Groups;
use super::uses::{self, Doubted, Reference};
use super::{Relations, Take};
use crate::evidence::{Confidence, Doubt, Gap, Reason};
use crate::lang::{Kind, Role, Span};
use crate::resolve::{Answer, Decl, Related, Semantics, Symbol};
use crate::search::{FileHits, Hit};

/// One call, from the function or macro that it is written in to one thing that it can run.
#[derive(Clone)]
pub struct Call {
    pub caller: Decl,
    pub at: Span,
    pub callee: Symbol,
    pub confidence: Confidence,
    /// How it gets there, if not directly.
    pub through: Option<Arc<Reason>>,
}

impl Call {
    pub fn hit(&self) -> Hit {
        let mut hit = Hit::on_name(&self.caller.source, self.at);
        if let Some(meaning) = &mut hit.meaning {
            meaning.role = Role::Call;
            meaning.kind = None;
        }

        hit.reason = self.through.clone();
        hit.leads_to = Some(self.callee.lead());
        if self.through.is_some() {
            hit.name = Some(self.callee.name().into());
        }
        hit
    }

    /// Whether the callee is called through, and is no function itself.
    pub fn is_through_variable(&self) -> bool {
        matches!(
            self.callee.kind(),
            Kind::Variable | Kind::Local | Kind::Argument
        )
    }
}

/// What else a call can be written as and still run a function.
struct StandIn {
    symbol: Symbol,
    reason: Arc<Reason>,
}

/// What the references to some functions in one file come to.
#[derive(Default)]
struct Referrals {
    /// The members that the functions are put into.
    slots: Vec<Decl>,
    /// One is used as a value.
    is_address_taken: bool,
}

impl Referrals {
    fn of(semantics: &dyn Semantics, references: &[Reference]) -> Referrals {
        let is_value = |reference: &&Reference| {
            !is_call(semantics, reference) && reference.confidence.doubt() != Some(Doubt::ByName)
        };
        let mut referrals = Referrals::default();

        for reference in references.iter().filter(is_value) {
            let slot = semantics.slot_filled_at(reference.at);
            referrals
                .slots
                .extend(slot.and_then(|slot| slot.symbol.decl().cloned()));
            referrals.is_address_taken |= semantics.takes_address(reference.at);
        }
        referrals
    }

    fn add(&mut self, more: Referrals) {
        self.is_address_taken |= more.is_address_taken;
        for slot in more.slots {
            if !self.slots.contains(&slot) {
                self.slots.push(slot);
            }
        }
    }
}

/// The calls that can run a function.
#[derive(Default)]
pub struct Incoming {
    pub calls: Vec<Call>,
    /// Why there may be more.
    pub gaps: Vec<Gap>,
}

fn is_call(semantics: &dyn Semantics, reference: &Reference) -> bool {
    let (_, role) = semantics.source().kind_and_role(reference.at);
    reference.constructs || role == Role::Call || !semantics.has_call_syntax()
}

/// The function or macro that an offset lies in.
fn caller_at(semantics: &dyn Semantics, offset: u32) -> Option<Decl> {
    Decl::around(semantics.source(), offset).find(can_call)
}

fn is_in_member(semantics: &dyn Semantics, offset: u32) -> bool {
    Decl::around(semantics.source(), offset).any(|decl| decl.kind == Kind::Member)
}

pub fn can_call(decl: &Decl) -> bool {
    decl.is_scope() || decl.kind == Kind::Macro
}

/// Whether a chain of calls may go through a link. One that rests on a method's name alone would
/// join everything to everything.
pub fn is_worth_following(callee: &Symbol, confidence: Confidence) -> bool {
    confidence.doubt() != Some(Doubt::ByName)
        || callee.decl().is_none_or(|decl| decl.container().is_empty())
}

impl Relations<'_> {
    fn stand_ins(&self, functions: &[Symbol], slots: Vec<Decl>) -> Vec<StandIn> {
        let methods = functions
            .iter()
            .filter_map(Symbol::decl)
            .filter(|decl| decl.kind.is_callable());
        let bases = methods.flat_map(|method| self.overridden(method));

        let mut stand_ins = Vec::new();
        for base in bases.flat_map(|base| self.definitions_of(&base)) {
            let reason = Arc::new(Reason::ThroughVirtual(base.symbol.qualified()));
            stand_ins.push(StandIn {
                symbol: base.symbol,
                reason,
            });
        }
        for slot in slots {
            let reason = Arc::new(Reason::ThroughPointer(slot.qualified()));
            stand_ins.push(StandIn {
                symbol: slot.into(),
                reason,
            });
        }

        let mut seen: HashSet<_> = functions.iter().map(Symbol::id).collect();
        stand_ins.retain(|stand_in| seen.insert(stand_in.symbol.id()));
        stand_ins
    }

    fn definitions_of(&self, declared: &Related) -> Vec<Related> {
        let Some(decl) = declared.symbol.decl() else {
            return Vec::new();
        };
        let definitions = self.of_decl(decl).definitions(decl).related();
        definitions
            .map(|definition| definition.resting_on(declared.confidence))
            .collect()
    }

    /// Whether a symbol is something that is called. The callers of any other are its users.
    fn is_called(&self, symbol: &Symbol) -> bool {
        let is_called = |decl: &Decl| {
            let takes_arguments = decl.kind == Kind::Macro && !decl.parameters.is_empty();
            takes_arguments
                || decl.kind == Kind::Label && decl.is_scope()
                || self.of_decl(decl).is_slot(decl)
        };
        symbol.kind().is_callable() || symbol.decl().is_some_and(is_called)
    }

    pub(super) fn callers(&self, symbols: &[Symbol], take: Take) {
        if !symbols.iter().any(|symbol| self.is_called(symbol)) {
            return self.uses(symbols, take);
        }

        let functions: Vec<Symbol> = symbols
            .iter()
            .filter(|symbol| symbol.kind().is_callable())
            .cloned()
            .collect();
        let referrals = self.list_calls(symbols, None, take);

        if let Some(function) = functions.first() {
            for StandIn { symbol, reason } in self.stand_ins(&functions, referrals.slots) {
                self.list_calls(&[symbol], Some(&reason), take);
            }
            if referrals.is_address_taken {
                self.resolver.note(Gap::AddressTaken {
                    function: function.qualified(),
                });
            }
        }
        self.note_unseen_uses(symbols);
    }

    /// Hands over the calls of some symbols, the certain ones first.
    fn list_calls(
        &self,
        symbols: &[Symbol],
        through: Option<&Arc<Reason>>,
        take: Take,
    ) -> Referrals {
        let digest = |semantics: &dyn Semantics, mut references: Vec<Reference>| {
            let referrals = if through.is_none() {
                Referrals::of(semantics, &references)
            } else {
                Referrals::default()
            };
            references.retain(|reference| is_call(semantics, reference));
            (uses::lines(semantics.source(), &references), referrals)
        };
        let mut give = |mut files: Vec<FileHits>, progress| {
            for hit in files
                .iter_mut()
                .flat_map(|file| &mut file.hits)
                .filter(|_| through.is_some())
            {
                hit.confidence = hit
                    .confidence
                    .map(|confidence| confidence.doubting(Doubt::Indirect));
                hit.reason = through.cloned();
            }
            take(files, progress);
        };

        let mut all = Referrals::default();
        let mut doubted = Doubted::default();
        self.each_referrer(symbols, digest, |results, progress| {
            let (files, referrals): (Vec<_>, Vec<_>) = results.into_iter().unzip();
            referrals.into_iter().for_each(|more| all.add(more));
            give(doubted.hold_back(files.into_iter().flatten()), progress);
        });

        doubted.hand_over(&mut give);
        all
    }

    pub(super) fn calls_to(&self, callee: &Symbol) -> Incoming {
        let mut incoming = Incoming::default();
        let referrals = self.add_calls_of(callee, callee, None, &mut incoming);
        if referrals.is_address_taken && callee.kind().is_callable() {
            incoming.gaps.push(Gap::PointerCalls);
        }

        for StandIn { symbol, reason } in
            self.stand_ins(std::slice::from_ref(callee), referrals.slots)
        {
            self.add_calls_of(&symbol, callee, Some(reason), &mut incoming);
        }
        incoming
    }

    /// Adds the calls that are written as `called`, as calls of `callee`.
    fn add_calls_of(
        &self,
        called: &Symbol,
        callee: &Symbol,
        through: Option<Arc<Reason>>,
        incoming: &mut Incoming,
    ) -> Referrals {
        let directness = Confidence::proved_if(through.is_none(), Doubt::Indirect);
        let digest = |semantics: &dyn Semantics, references: Vec<Reference>| {
            let mut found = Incoming::default();
            for reference in references.iter().filter(|found| is_call(semantics, found)) {
                let offset = reference.at.start;
                if !is_worth_following(called, reference.confidence) {
                    found.gaps.push(Gap::UntypedCalls);
                } else if let Some(caller) = caller_at(semantics, offset) {
                    found.calls.push(Call {
                        caller,
                        at: reference.at,
                        callee: callee.clone(),
                        confidence: reference.confidence.and(directness),
                        through: through.clone(),
                    });
                } else if is_in_member(semantics, offset) {
                    found.gaps.push(Gap::InitialiserCalls);
                }
            }

            let referrals = through
                .is_none()
                .then(|| Referrals::of(semantics, &references));
            (found, referrals.unwrap_or_default())
        };

        let mut all = Referrals::default();
        self.each_referrer(std::slice::from_ref(called), digest, |results, _| {
            for (found, referrals) in results {
                incoming.calls.extend(found.calls);
                incoming.gaps.extend(found.gaps);
                all.add(referrals);
            }
        });
        all
    }

    /// The places in a function or macro where something is called, each with what that can be.
    fn call_sites(&self, caller: &Decl) -> Vec<(Span, Answer)> {
        let source = &caller.source;
        let semantics = self.of_decl(caller);
        let body = Span {
            start: caller.parameters.end.max(caller.at.end),
            end: caller.extent.end,
        };

        let called_at = |at: Span| {
            if !semantics.has_call_syntax() {
                return semantics.found_at(at).filter(|answer| {
                    answer
                        .symbols
                        .first()
                        .and_then(Symbol::decl)
                        .is_some_and(|decl| decl.is_scope())
                });
            }

            let (_, role) = source.kind_and_role(at);
            let constructor = semantics.constructed_at(at);
            let answer = constructor
                .or_else(|| (role == Role::Call).then(|| semantics.definitions_at(at)))?;

            // With no constructor, `Point(1, 2)` runs nothing in C++. In Python it is a call.
            let is_cast =
                answer.symbols.first()?.kind().is_type() && semantics.is_written_as_call(at);
            (!is_cast).then_some(answer)
        };

        let words = source
            .identifiers(body)
            .filter(|at| source.is_code(at.start));
        let words = words.take_while(|_| !self.resolver.cancel.is_cancelled());
        words.filter_map(|at| Some((at, called_at(at)?))).collect()
    }

    /// The calls in a function, to each thing that they can mean.
    pub(super) fn calls_in(&self, caller: &Decl) -> Vec<Call> {
        let mut calls = Vec::new();
        for (at, answer) in self.call_sites(caller) {
            calls.extend(
                answer
                    .related()
                    .map(|callee| direct_call(caller, at, callee)),
            );
        }
        calls
    }

    /// The functions that a call through a member or of a virtual method can end up in.
    pub(super) fn dispatched(&self, call: &Call) -> Vec<Call> {
        let Some(called) = call
            .callee
            .decl()
            .filter(|_| call.confidence.doubt() != Some(Doubt::ByName))
        else {
            return Vec::new();
        };
        let reason = match called.kind {
            Kind::Member => Reason::ThroughPointer(called.qualified()),
            kind if kind.is_callable() && !called.container().is_empty() => {
                Reason::ThroughVirtual(called.qualified())
            }
            _ => return Vec::new(),
        };

        // These are searches of their own, and no steps of a question.
        let targets = self.dispatch.read(called, || match called.kind {
            Kind::Member => self
                .fillings(called)
                .found
                .into_iter()
                .map(|filling| filling.function)
                .collect(),
            _ => self
                .overriding(called)
                .iter()
                .flat_map(|method| self.definitions_of(method))
                .collect(),
        });

        let through = Some(Arc::new(reason));
        let confidence = call.confidence.doubting(Doubt::Indirect);
        let call_of = |target: Related| Call {
            callee: target.symbol,
            confidence,
            through: through.clone(),
            ..call.clone()
        };
        targets.into_iter().map(call_of).collect()
    }

    /// Each call in the functions' bodies, and then each function that one through a member can
    /// run.
    pub(super) fn callees(&self, symbols: &[Symbol]) -> Vec<FileHits> {
        let mut calls = Vec::new();
        for caller in symbols
            .iter()
            .filter_map(Symbol::decl)
            .filter(|decl| can_call(decl))
        {
            let likeliest = |(at, answer): (Span, Answer)| {
                Some(direct_call(caller, at, answer.related().next()?))
            };
            calls.extend(self.call_sites(caller).into_iter().filter_map(likeliest));

            if self.of_decl(caller).may_call_unnamed(caller) {
                self.resolver.note(Gap::UnnamedCalls);
            }
        }
        if calls.iter().any(Call::is_through_variable) {
            self.resolver.note(Gap::PointerCalls);
        }

        let mut groups = Groups::default();
        for call in &calls {
            groups.add(&call.caller.source, call.hit(), call.confidence);
        }

        let mut seen = HashSet::new();
        let through_members = calls
            .iter()
            .filter(|call| call.callee.kind() == Kind::Member);
        for call in through_members
            .flat_map(|call| self.dispatched(call))
            .filter(|call| seen.insert(call.callee.id()))
        {
            groups.add(
                call.callee.source(),
                Hit {
                    reason: call.through.clone(),
                    ..call.callee.hit()
                },
                call.confidence,
            );
        }
        groups.0
    }
}

fn direct_call(caller: &Decl, at: Span, callee: Related) -> Call {
    Call {
        caller: caller.clone(),
        at,
        callee: callee.symbol,
        confidence: callee.confidence,
        through: None,
    }
}
