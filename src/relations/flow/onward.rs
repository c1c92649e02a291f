//! From the places where a function is handed over to the calls that can then run it.

use std::collections::VecDeque;
use std::sync::Arc;

use hashbrown::HashSet;

use super::{Allowance, Holder, HolderId};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::{Kind, Span};
use crate::relations::Relations;
use crate::resolve::{Carrier, Decl, Flow, Holding, Mention, Sighted, Sighting, Step, Symbol};
use crate::source::Source;

/// The most parameters and locals that one hand-over is followed through.
const MOST_LOCALS: usize = 200;

/// One line of a function's trail.
#[derive(Clone)]
pub struct Link {
    pub source: Arc<Source>,
    pub at: Span,
    pub reason: Reason,
    pub confidence: Confidence,
    pub linking: Linking,
}

/// What a line does with the function.
#[derive(Clone)]
pub enum Linking {
    /// It calls the function itself, though not in the usual form.
    Calls,
    /// It hands over the function, or an object that holds it, to what runs it.
    Causes,
    /// It only hands the function over.
    HandsOver,
    /// It calls what a holder holds, which may be other functions too.
    Through(Symbol),
}

/// What becomes of a function within the parameters and locals that it gets into from one.
#[derive(Default)]
pub(super) struct Near {
    calls: Vec<Link>,
    /// The members, variables and signals that it gets into.
    shared: Vec<Holder>,
    is_lost: bool,
}

/// What all mentions of one holder do with it.
#[derive(Default)]
pub(super) struct Onward {
    calls: Vec<Link>,
    /// The holders that get their functions from it.
    copies: Vec<Holder>,
    is_lost: bool,
}

/// A function's trail, as far as parameters and locals take it.
#[derive(Default)]
pub struct Trail {
    pub links: Vec<Link>,
    /// Each shared holder that it is put into, with the place that does so.
    pub(super) stores: Vec<(Holder, Link)>,
    pub is_lost: bool,
}

impl Trail {
    pub fn shared_holders(&self) -> impl Iterator<Item = &Symbol> {
        self.stores.iter().map(|(holder, _)| &holder.symbol)
    }

    pub fn is_stored_only_in(&self, is_wanted: impl Fn(&Symbol) -> bool) -> bool {
        self.stores
            .iter()
            .all(|(holder, _)| is_wanted(&holder.symbol))
    }
}

/// Which holders a trail goes on into. A `void *` member holds all sorts of things, so only what
/// is known to be a function is followed into one.
#[derive(Clone, Copy, PartialEq)]
enum Cargo {
    Function,
    Contents,
}

fn steps_of(carrier: Carrier) -> impl Fn(&dyn Flow, Mention) -> Sighted<Step> + Sync {
    move |flow, mention| flow.steps(mention, carrier)
}

impl Link {
    pub(super) fn at<T>(sighting: &Sighting<T>, reason: Reason, linking: Linking) -> Link {
        Link {
            source: sighting.source.clone(),
            at: sighting.at,
            reason: reason.by(sighting.by.as_deref()),
            confidence: sighting.confidence.doubting(Doubt::Indirect),
            linking,
        }
    }
}

/// How a call through a holder is told.
fn through(holder: &Holder) -> Reason {
    let symbol = &holder.symbol;
    let function =
        Decl::around(symbol.source(), symbol.at().start).find(|around| around.is_scope());

    match (holder.carrier, symbol.kind(), function) {
        (Carrier::Result, ..) => Reason::ThroughResult(symbol.qualified()),
        (_, kind, _) if kind.is_callable() => Reason::ThroughSignal(symbol.qualified()),
        (_, Kind::Argument, Some(function)) => Reason::ThroughParameter {
            name: symbol.name(),
            function: function.name().to_owned(),
        },
        _ => Reason::ThroughPointer(symbol.qualified()),
    }
}

impl Relations<'_> {
    /// The start of a trail, from the steps that a function takes where it is named.
    pub(in crate::relations) fn trail(&self, steps: &[Sighting<Step>]) -> Trail {
        let mut trail = Trail::default();
        let mut followed = HashSet::new();
        let mut calls = Vec::new();

        for step in steps
            .iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled())
        {
            if step.confidence.is_guess() && !matches!(step.what, Step::Called) {
                continue;
            }

            let holders = self.holders_after(&step.what, Cargo::Function);
            let (locals, mut shared): (Vec<Holder>, Vec<Holder>) =
                holders.into_iter().partition(Holder::is_local);
            let goes_on = matches!(step.what, Step::Called | Step::Run(_))
                || !locals.is_empty()
                || !shared.is_empty();
            trail.is_lost |= !goes_on;

            let mut is_run = false;
            for local in locals {
                let near = self.near(&local, Cargo::Function);
                is_run |= !near.calls.is_empty();
                trail.is_lost |= near.is_lost;
                shared.extend(near.shared.iter().cloned());
                if followed.insert(local.id()) {
                    calls.extend(near.calls.iter().cloned());
                }
            }

            let link = hand_over(step, shared.first(), is_run);
            trail
                .stores
                .extend(shared.into_iter().map(|holder| (holder, link.clone())));
            trail.links.push(link);
        }

        trail.links.extend(calls);
        trail
    }

    /// Hands over the calls through each shared holder that a trail gets into, the nearest first.
    /// Returns whether it is lost on the way.
    pub(in crate::relations) fn follow_stores(
        &self,
        trail: &Trail,
        is_wanted: impl Fn(&Symbol) -> bool,
        take: &mut dyn FnMut(Vec<Link>),
    ) -> bool {
        let mut seen: HashSet<HolderId> = HashSet::new();
        let first = trail
            .stores
            .iter()
            .filter(|(holder, _)| is_wanted(&holder.symbol));
        let mut queue: VecDeque<(Holder, Option<Symbol>)> =
            first.map(|(holder, _)| (holder.clone(), None)).collect();
        let mut allowance = Allowance::default();
        let mut is_lost = false;

        while let Some((holder, origin)) = queue.pop_front() {
            if !seen.insert(holder.id()) || !self.allows(&mut allowance, &holder) {
                continue;
            }

            let onward = self.onward(&holder);
            is_lost |= onward.is_lost
                || onward.calls.is_empty() && onward.copies.is_empty() && origin.is_none();

            let mut calls = onward.calls.clone();
            match &origin {
                Some(origin) => calls.iter_mut().for_each(|call| set_from(call, origin)),
                None => self.narrow_by_objects(&mut calls, &holder.symbol, trail),
            }
            take(calls);

            let origin = origin.unwrap_or(holder.symbol);
            let copies = onward.copies.iter().filter(|copy| is_wanted(&copy.symbol));
            queue.extend(copies.map(|copy| (copy.clone(), Some(origin.clone()))));
        }
        is_lost
    }

    fn holders_after(&self, step: &Step, cargo: Cargo) -> Vec<Holder> {
        let mut holders = match step {
            Step::Connected(signal) => return vec![Holder::named(signal.clone())],
            Step::Stored(symbol) => vec![Holder::named(symbol.clone())],
            Step::Returned(function) => vec![Holder {
                symbol: function.clone(),
                carrier: Carrier::Result,
            }],
            Step::Passed { callee, position } => self
                .parameters_taking(callee, *position)
                .into_iter()
                .map(Holder::named)
                .collect(),
            Step::Called | Step::Run(_) | Step::Lost(_) => Vec::new(),
        };

        let loosest = match cargo {
            Cargo::Function => Holding::Address,
            Cargo::Contents => Holding::Perhaps,
        };
        holders.retain(|holder| self.holding(&holder.symbol, holder.carrier) <= loosest);
        holders
    }

    fn near(&self, first: &Holder, cargo: Cargo) -> Arc<Near> {
        self.flow
            .near
            .read(&(first.symbol.id(), cargo == Cargo::Function), || {
                let mut near = Near::default();
                let mut seen: HashSet<_> = HashSet::from([first.id()]);
                let mut queue = VecDeque::from([first.clone()]);

                while let Some(local) = queue.pop_front() {
                    let onward = self.read_mentions(&local, cargo);
                    near.calls.extend(onward.calls);
                    near.is_lost |= onward.is_lost;

                    for copy in onward
                        .copies
                        .into_iter()
                        .filter(|copy| seen.insert(copy.id()))
                    {
                        if copy.is_local() {
                            queue.push_back(copy);
                        } else {
                            near.shared.push(copy);
                        }
                    }
                    if seen.len() > MOST_LOCALS {
                        near.is_lost = true;
                        break;
                    }
                }
                Arc::new(near)
            })
    }

    /// What becomes of a shared holder's functions, up to the next shared ones.
    fn onward(&self, holder: &Holder) -> Arc<Onward> {
        self.flow.shared.read(&holder.id(), || {
            let mut onward = self.read_mentions(holder, Cargo::Contents);
            let locals: Vec<Holder> = onward
                .copies
                .extract_if(.., |copy| copy.is_local())
                .collect();

            for local in &locals {
                let near = self.near(local, Cargo::Contents);
                onward.is_lost |= near.is_lost;
                onward.copies.extend(near.shared.iter().cloned());
                for mut call in near.calls.iter().cloned() {
                    set_from(&mut call, &holder.symbol);
                    onward.calls.push(call);
                }
            }
            Arc::new(onward)
        })
    }

    fn read_mentions(&self, holder: &Holder, cargo: Cargo) -> Onward {
        let mut onward = Onward::default();
        let reason = through(holder);
        let linking = || Linking::Through(holder.symbol.clone());
        let is_surely_function = cargo == Cargo::Function
            || self.holding(&holder.symbol, holder.carrier) == Holding::Function;

        let sought = self.sought_in_sight(&holder.symbol);
        for step in self.sightings_of(&sought, &steps_of(holder.carrier)) {
            match &step.what {
                Step::Called => onward
                    .calls
                    .push(Link::at(&step, reason.clone(), linking())),
                _ if step.confidence.is_guess() => {}
                Step::Run(how) => onward.calls.push(Link::at(&step, how.clone(), linking())),
                Step::Lost(_) => onward.is_lost = true,
                other => {
                    let holders = self.holders_after(other, cargo);
                    onward.is_lost |= holders.is_empty() && is_surely_function;
                    onward.copies.extend(holders);
                }
            }
        }
        onward
    }
}

/// The line where a function is named. `stored_in` is the first shared holder that it gets into.
fn hand_over(step: &Sighting<Step>, stored_in: Option<&Holder>, is_run: bool) -> Link {
    let is_named = |holder: &&Holder| holder.symbol.kind().is_object() && !is_run;
    let reason = match &step.what {
        Step::Called => return Link::at(step, Reason::Called, Linking::Calls),
        Step::Run(how) => return Link::at(step, how.clone(), Linking::Causes),
        Step::Lost(why) => why.clone(),
        Step::Stored(holder) => Reason::Stored(holder.qualified()),
        Step::Returned(_) => Reason::Returned,
        Step::Connected(signal) => Reason::Connected(signal.qualified()),
        Step::Passed { callee, .. } => Reason::Passed {
            to: callee.name(),
            stored_in: stored_in
                .filter(is_named)
                .map(|holder| holder.symbol.qualified()),
        },
    };
    Link::at(
        step,
        reason,
        if is_run {
            Linking::Causes
        } else {
            Linking::HandsOver
        },
    )
}

/// Says of a call through a copy where that got its function.
fn set_from(call: &mut Link, origin: &Symbol) {
    let copy = match (&call.reason, &call.linking) {
        (Reason::ThroughCopy { holder, .. }, _) => holder.clone(),
        (Reason::RunBy(_), _) => return,
        (_, Linking::Through(copy)) => copy.qualified(),
        _ => return,
    };
    if origin.kind().is_object() {
        call.reason = Reason::ThroughCopy {
            holder: copy,
            of: origin.qualified(),
        };
        call.linking = Linking::Through(origin.clone());
    }
}
