//! The shortest chain of calls from one function to another. The search grows from both ends, the cheaper one first.

use std::time::{Duration, Instant};

use hashbrown::HashMap;

use super::Groups;
use super::calls::Call;
use crate::navigate::entity::Key;
use crate::navigate::{Entity, Navigator};
use crate::search::FileHits;

const MOST_TIME: Duration = Duration::from_secs(30);
const MOST_FUNCTIONS: usize = 20_000;

pub enum Chain {
    /// One hit for each call, in order.
    Found(Vec<FileHits>),
    /// Every function that one end leads to was looked at.
    None {
        functions: usize,
    },
    GaveUp {
        functions: usize,
    },
}

/// What has been reached from one end.
struct Side {
    /// Each function, with the call that links it to one a step nearer this end.
    reached: HashMap<Key, Option<Call>>,
    frontier: Vec<Entity>,
}

impl Side {
    fn new(functions: &[Entity]) -> Side {
        Side {
            reached: functions
                .iter()
                .map(|function| (function.key(), None))
                .collect(),
            frontier: functions.to_vec(),
        }
    }

    /// The calls from a function back to this side's end.
    fn trail(&self, from: Key, next: fn(&Call) -> Key) -> Vec<Call> {
        let link = |key: Key| self.reached.get(&key).cloned().flatten();
        std::iter::successors(link(from), |call| link(next(call))).collect()
    }
}

impl Navigator<'_> {
    pub fn reach(&self, from: &Entity, to: &[Entity]) -> Chain {
        let deadline = Instant::now() + MOST_TIME;
        let (mut forward, mut backward) = (Side::new(std::slice::from_ref(from)), Side::new(to));
        loop {
            let functions = forward.reached.len() + backward.reached.len();
            if forward.frontier.is_empty() || backward.frontier.is_empty() {
                return Chain::None { functions };
            }
            // A step back reads every file that names the function. A step forward reads one, and follows its pointers.
            let files_to_read = |function: &Entity| {
                self.files_to_read(&self.sought(std::slice::from_ref(function)))
                    .len()
            };
            let is_forward = 40 * forward.frontier.len()
                < backward.frontier.iter().take(500).map(files_to_read).sum();
            let (side, other) = if is_forward {
                (&mut forward, &backward)
            } else {
                (&mut backward, &forward)
            };
            let mut meeting = None;
            for function in std::mem::take(&mut side.frontier) {
                if Instant::now() > deadline
                    || side.reached.len() > MOST_FUNCTIONS
                    || self.cancel.is_cancelled()
                {
                    return Chain::GaveUp {
                        functions: side.reached.len() + other.reached.len(),
                    };
                }
                meeting = self.step(&function, is_forward, side, other);
                if meeting.is_some() {
                    break;
                }
            }
            if let Some(meeting) = meeting {
                let mut groups = Groups::default();
                let calls = forward
                    .trail(meeting, |call| call.caller.key())
                    .into_iter()
                    .rev()
                    .chain(backward.trail(meeting, |call| call.callee.key()));
                calls.for_each(|call| {
                    groups.add(
                        &call.caller.source,
                        crate::search::Hit {
                            leads_to: None,
                            ..call.hit()
                        },
                        call.is_certain,
                    )
                });
                return Chain::Found(groups.0);
            }
        }
    }

    /// Adds a function's neighbours to its side. Returns one that the other side has reached too.
    fn step(
        &self,
        function: &Entity,
        is_forward: bool,
        side: &mut Side,
        other: &Side,
    ) -> Option<Key> {
        let mut meets = |calls: Vec<Call>| {
            calls.into_iter().find_map(|call| {
                let next = if is_forward {
                    call.callee.clone()
                } else {
                    Entity::Declared(call.caller.clone())
                };
                let key = next.key();
                if side.reached.try_insert(key, Some(call)).is_ok() {
                    side.frontier.push(next);
                }
                other.reached.contains_key(&key).then_some(key)
            })
        };
        if !is_forward {
            return meets(self.calls_to(function));
        }
        let mut direct = function
            .decl()
            .map(|decl| self.calls_in(decl))
            .unwrap_or_default();
        direct.retain(|call| {
            call.is_certain
                || call
                    .callee
                    .decl()
                    .is_none_or(|decl| decl.container().is_empty())
        });
        meets(direct.clone())
            .or_else(|| direct.iter().find_map(|call| meets(self.dispatched(call))))
    }
}
