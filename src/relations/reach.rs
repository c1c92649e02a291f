//! The shortest chain of calls from one function to another. The search grows from both ends, the
//! cheaper one first.

use std::collections::BTreeSet;
use std::time::Duration;

use hashbrown::HashMap;

use super::Relations;
use super::calls::{Call, can_call, is_worth_following};
use super::groups::Groups;
use crate::evidence::Gap;
use crate::resolve::{Symbol, SymbolId};
use crate::search::{FileHits, Hit};

/// The request is to be cancelled after this long, which ends it within half a minute.
pub const REACH_TIME: Duration = Duration::from_secs(28);
const MOST_FUNCTIONS: usize = 20_000;

/// A step forward reads one file and follows its pointers, which costs about as much as reading
/// this many files for a step back.
const FORWARD_COST: usize = 40;
/// How many of a frontier's functions are enough to tell what a step back would cost.
const MOST_WEIGHED: usize = 500;

pub enum Chain {
    /// One hit for each call, in order.
    Found(Vec<FileHits>),
    /// Every function that one end leads to was looked at.
    None { functions: usize },
    /// The search met a limit, and has noted the gap.
    GaveUp,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forward,
    Backward,
}

/// What has been reached from one end.
struct Side {
    direction: Direction,
    /// Each function, with the call that links it to one a step nearer this end.
    reached: HashMap<SymbolId, Option<Call>>,
    frontier: Vec<Symbol>,
    /// The functions whose neighbours have been added.
    searched: Vec<Symbol>,
    /// The calls that the search has passed and cannot follow.
    gaps: BTreeSet<Gap>,
}

impl Side {
    fn new(direction: Direction, functions: &[Symbol]) -> Side {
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
    fn advance(&mut self, mut calls: Vec<Call>, other: &Side) -> Option<SymbolId> {
        // Of two calls that lead to one function, the surer is kept.
        calls.sort_by_key(|call| call.confidence);

        for call in calls {
            let next = match self.direction {
                Direction::Forward => call.callee.clone(),
                Direction::Backward => call.caller.clone().into(),
            };

            let id = next.id();
            if self.reached.try_insert(id, Some(call)).is_ok() {
                self.frontier.push(next);
            }
            if other.reached.contains_key(&id) {
                return Some(id);
            }
        }
        None
    }

    /// The calls from a function back to this side's end.
    fn trail(&self, from: SymbolId) -> Vec<Call> {
        let link = |id: SymbolId| self.reached.get(&id).cloned().flatten();
        let nearer = |call: &Call| match self.direction {
            Direction::Forward => link(call.caller.id()),
            Direction::Backward => link(call.callee.id()),
        };
        std::iter::successors(link(from), nearer).collect()
    }
}

impl Relations<'_> {
    /// A chain from any of some functions to any of some others.
    pub fn reach(&self, from: &[Symbol], to: &[Symbol]) -> Chain {
        let mut forward = Side::new(Direction::Forward, from);
        let mut backward = Side::new(Direction::Backward, to);

        while !forward.frontier.is_empty() && !backward.frontier.is_empty() {
            let (side, other) = if self.is_forward_cheaper(&forward, &backward) {
                (&mut forward, &backward)
            } else {
                (&mut backward, &forward)
            };

            for function in std::mem::take(&mut side.frontier) {
                if let Some(meeting) = self.step(&function, side, other) {
                    return Chain::Found(chain_through(meeting, &forward, &backward));
                }

                // A step that was cut short may have left the frontier empty.
                if side.reached.len() > MOST_FUNCTIONS || self.resolver.cancel.is_cancelled() {
                    self.resolver.note(Gap::GaveUp {
                        functions: side.reached.len() + other.reached.len(),
                    });
                    return Chain::GaveUp;
                }
            }
        }

        let exhausted = if forward.frontier.is_empty() {
            &forward
        } else {
            &backward
        };
        for gap in &exhausted.gaps {
            self.resolver.note(gap.clone());
        }
        self.note_unnamed_links(exhausted);
        self.note_unseen_uses(to);
        Chain::None {
            functions: forward.reached.len() + backward.reached.len(),
        }
    }

    /// A side that found no more functions may have passed an operator or a destructor.
    fn note_unnamed_links(&self, side: &Side) {
        if side.direction == Direction::Backward {
            return self.note_unseen_uses(&side.searched);
        }

        let mut functions = side.searched.iter().filter_map(Symbol::decl);
        if functions.any(|function| self.of_decl(function).may_call_unnamed(function)) {
            self.resolver.note(Gap::UnnamedCalls);
        }
    }

    fn is_forward_cheaper(&self, forward: &Side, backward: &Side) -> bool {
        let files_to_read = |function: &Symbol| {
            self.files_to_read(&self.sought(std::slice::from_ref(function)))
                .len()
        };
        FORWARD_COST * forward.frontier.len()
            < backward
                .frontier
                .iter()
                .take(MOST_WEIGHED)
                .take_while(|_| !self.resolver.cancel.is_cancelled())
                .map(files_to_read)
                .sum()
    }

    /// Adds a function's neighbours to its side. Returns one that the other side has reached too.
    fn step(&self, function: &Symbol, side: &mut Side, other: &Side) -> Option<SymbolId> {
        side.searched.push(function.clone());
        if side.direction == Direction::Backward {
            let incoming = self.calls_to(function);
            side.gaps.extend(incoming.gaps);
            return side.advance(incoming.calls, other);
        }

        let calls = self.calls_in(function.decl().filter(|decl| can_call(decl))?);
        let (direct, guessed): (Vec<Call>, Vec<Call>) = calls
            .into_iter()
            .partition(|call| is_worth_following(&call.callee, call.confidence));
        if !guessed.is_empty() {
            side.gaps.insert(Gap::UntypedCalls);
        }
        if direct.iter().any(Call::is_through_variable) {
            side.gaps.insert(Gap::PointerCalls);
        }

        let meeting = side.advance(direct.clone(), other);
        meeting.or_else(|| {
            direct
                .iter()
                .find_map(|call| side.advance(self.dispatched(call), other))
        })
    }
}

fn chain_through(meeting: SymbolId, forward: &Side, backward: &Side) -> Vec<FileHits> {
    let mut groups = Groups::default();
    for call in forward
        .trail(meeting)
        .into_iter()
        .rev()
        .chain(backward.trail(meeting))
    {
        groups.add(
            &call.caller.source,
            Hit {
                leads_to: None,
                ..call.hit()
            },
            call.confidence,
        );
    }
    groups.0
}
