//! What a search for a chain has reached from each of its ends. It is given the calls, and finds none.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::calls::Call;
use super::reach::Direction;
use crate::evidence::Gap;
use crate::resolve::{Symbol, SymbolId};

pub enum Outcome {
    Found(Vec<Call>),
    /// This side has no more functions, and the other has reached so many.
    Exhausted(Box<Side>, usize),
    Stopped(Box<Sides>),
}

impl Outcome {
    pub fn exhausted(forward: Side, backward: Side) -> Outcome {
        let (exhausted, other) = if forward.frontier.is_empty() {
            (forward, backward)
        } else {
            (backward, forward)
        };
        Outcome::Exhausted(Box::new(exhausted), other.reached.len())
    }
}

/// The calls from one end to a function that both sides have reached, and on to the other.
pub fn chain_through(meeting: SymbolId, forward: &Side, backward: &Side) -> Vec<Call> {
    let before = forward.chain_to(meeting).into_iter().rev();
    before.chain(backward.chain_to(meeting)).collect()
}

pub struct Sides {
    pub forward: Side,
    pub backward: Side,
}

impl Sides {
    pub fn new(from: &[Symbol], to: &[Symbol]) -> Sides {
        Sides {
            forward: Side::new(Direction::Forward, from),
            backward: Side::new(Direction::Backward, to),
        }
    }

    /// Keeps all that was reached, and goes over it again from the ends outwards.
    pub fn reopened(mut self) -> Sides {
        for side in [&mut self.forward, &mut self.backward] {
            let searched = std::mem::take(&mut side.searched);
            side.frontier.splice(..0, searched);
        }
        self
    }
}

/// What has been reached from one end.
pub struct Side {
    pub direction: Direction,
    /// Each function, with the call that links it to one a step nearer this end.
    pub reached: HashMap<SymbolId, Option<Call>>,
    pub frontier: Vec<Symbol>,
    /// The functions whose neighbours have been added.
    pub searched: Vec<Symbol>,
    /// The calls that the search has passed and cannot follow.
    pub gaps: BTreeSet<Gap>,
}

impl Side {
    pub fn new(direction: Direction, functions: &[Symbol]) -> Side {
        Side {
            direction,
            reached: functions
                .iter()
                .map(|function| (function.id(), None))
                .collect(),
            frontier: functions.to_vec(),
            searched: Vec::new(),
            gaps: BTreeSet::new(),
        }
    }

    /// Takes some calls a step further. Returns a function that the other side has reached too.
    pub fn advance(&mut self, mut calls: Vec<Call>, other: &Side) -> Option<SymbolId> {
        // Of two calls that lead to one function, the surer is kept.
        calls.sort_by_key(|call| call.confidence);
        let mut meetings = Vec::new();

        for call in calls {
            let next = match self.direction {
                Direction::Forward => call.callee.clone(),
                Direction::Backward => call.caller.clone(),
            };

            let id = next.id();
            if self.reached.try_insert(id, Some(call)).is_ok() {
                self.frontier.push(next);
            }
            if other.reached.contains_key(&id) {
                meetings.push(id);
            }
        }
        meetings
            .into_iter()
            .min_by_key(|&id| other.chain_to(id).len())
    }

    /// The calls from a function back to this side's end.
    fn chain_to(&self, from: SymbolId) -> Vec<Call> {
        let link = |id: SymbolId| self.reached.get(&id).cloned().flatten();
        let nearer = |call: &Call| match self.direction {
            Direction::Forward => link(call.caller.id()),
            Direction::Backward => link(call.callee.id()),
        };
        std::iter::successors(link(from), nearer).collect()
    }
}
