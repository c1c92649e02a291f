//! The shortest of the most certain chains of calls from one function to another. Each search grows
//! from both ends, the cheaper one first, and the next takes in calls that the last left out.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use super::Relations;
use super::calls::Call;
use super::groups::Groups;
use super::sides::{Outcome, Side, Sides, chain_through};
use crate::evidence::Gap;
use crate::resolve::{Symbol, SymbolId};
use crate::search::{FileHits, Hit, parallel};

/// The request is to be cancelled after this long, which ends it within half a minute.
pub const REACH_TIME: Duration = Duration::from_secs(28);
const MOST_FUNCTIONS: usize = 20_000;

/// What steps cost, as the files that could be read for references in that time. A step back also
/// reads the files that name its function.
const FORWARD_COST: usize = 8;
const WIDE_FORWARD_COST: usize = 40;
const BACKWARD_COST: usize = 2;
const BACKWARD_COST_WITH_TRAIL: usize = 32;
/// How many of a frontier's functions are enough to tell what a step back would cost.
const MOST_WEIGHED: usize = 500;
/// How many files' worth of steps are taken at once.
const LOOKAHEAD: usize = 1000;

/// How many files' worth of steps each search may spend: on a certain chain, on one with no wide
/// call, on the shortest of any calls, and on a way round one wide call.
const CERTAIN_BUDGET: usize = 8_000;
const NARROW_BUDGET: usize = 16_000;
const SHORTEST_BUDGET: usize = 5_000;
const DETOUR_BUDGET: usize = 2_000;

pub enum Chain {
    /// One hit for each call, in order.
    Found(Vec<FileHits>),
    /// Every function that one end leads to was looked at.
    None { functions: usize },
    /// The search met a limit, and has noted the gap.
    GaveUp,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

/// How many other functions a call could run in place of the one that it is taken to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Breadth {
    /// It names the function.
    Direct,
    /// It names the function or its object as a value, or emits a signal that it is connected to.
    Narrow,
    /// It goes through a virtual method or a holder.
    Wide,
}

impl Breadth {
    const ALL: [Breadth; 3] = [Breadth::Direct, Breadth::Narrow, Breadth::Wide];
}

/// The calls from or to one function.
#[derive(Default)]
pub struct Neighbours {
    pub calls: Vec<Call>,
    /// Why there may be more.
    pub gaps: BTreeSet<Gap>,
}

impl Neighbours {
    pub fn add(&mut self, more: Neighbours) {
        self.calls.extend(more.calls);
        self.gaps.extend(more.gaps);
    }
}

/// Which calls one search takes.
struct Search<'s> {
    breadths: &'s [Breadth],
    is_allowed: &'s dyn Fn(&Call) -> bool,
    budget: usize,
}

impl Search<'_> {
    fn cost_of_step(&self, direction: Direction) -> usize {
        match direction {
            Direction::Forward if self.breadths.contains(&Breadth::Wide) => WIDE_FORWARD_COST,
            Direction::Forward => FORWARD_COST,
            Direction::Backward if self.breadths.contains(&Breadth::Narrow) => {
                BACKWARD_COST_WITH_TRAIL
            }
            Direction::Backward => BACKWARD_COST,
        }
    }
}

impl Relations<'_> {
    /// A chain from any of some functions to any of some others.
    pub fn reach(&self, from: &[Symbol], to: &[Symbol]) -> Chain {
        let earlier_gaps = self.resolver.take_gaps();
        let is_recursion = from
            .iter()
            .any(|start| to.iter().any(|end| end.id() == start.id()));
        let outcome = if is_recursion {
            self.round_trip(from, to)
        } else {
            self.best_search(from, to)
        };

        // What the search passed on its way matters only if it says that there is no chain.
        if !matches!(outcome, Outcome::Exhausted(..)) {
            self.resolver.take_gaps();
        }
        earlier_gaps
            .into_iter()
            .for_each(|gap| self.resolver.note(gap));

        match outcome {
            Outcome::Found(calls) => Chain::Found(lines_of(&calls)),
            Outcome::Stopped(sides) => {
                let functions = sides.forward.reached.len() + sides.backward.reached.len();
                self.resolver.note(Gap::GaveUp { functions });
                Chain::GaveUp
            }
            Outcome::Exhausted(side, others) => {
                side.gaps
                    .iter()
                    .for_each(|gap| self.resolver.note(gap.clone()));
                self.note_unnamed_links(&side);
                self.note_unnamed_uses(to);
                Chain::None {
                    functions: side.reached.len() + others,
                }
            }
        }
    }

    /// Where the ends are the same, the chain has at least one call: the search starts after that.
    fn round_trip(&self, from: &[Symbol], to: &[Symbol]) -> Outcome {
        let mut first_calls = Vec::new();
        for breadth in Breadth::ALL {
            for function in from {
                let neighbours = self.neighbours(function, Direction::Forward, breadth);
                first_calls.extend(
                    neighbours
                        .calls
                        .iter()
                        .filter(|call| self.can_run(call))
                        .cloned(),
                );
            }
        }

        let call_of = |callee: &Symbol| {
            first_calls
                .iter()
                .find(|call| call.callee.id() == callee.id())
                .cloned()
        };
        if let Some(only) = to.iter().find_map(call_of) {
            return Outcome::Found(vec![only]);
        }

        let callees: Vec<Symbol> = first_calls.iter().map(|call| call.callee.clone()).collect();
        match self.best_search(&callees, to) {
            Outcome::Found(rest) => {
                let first = rest.first().and_then(|second| call_of(&second.caller));
                Outcome::Found(first.into_iter().chain(rest).collect())
            }
            other => other,
        }
    }

    fn best_search(&self, from: &[Symbol], to: &[Symbol]) -> Outcome {
        use Breadth::{Direct, Narrow};

        let is_certain = |call: &Call| call.confidence.is_proved();
        let search = |sides, breadths, is_allowed, budget| {
            let search = Search {
                breadths,
                is_allowed,
                budget,
            };
            self.search(sides, &search)
        };
        let ends = || Sides::new(from, to);

        if let found @ Outcome::Found(_) = search(ends(), &[Direct], &is_certain, CERTAIN_BUDGET) {
            return found;
        }
        let so_far = match search(ends(), &[Direct, Narrow], &|_| true, NARROW_BUDGET) {
            found @ Outcome::Found(_) => return found,
            Outcome::Stopped(sides) => sides.reopened(),
            Outcome::Exhausted(..) => ends(),
        };

        let all = &Breadth::ALL;
        let outcome = match search(ends(), all, &|_| true, SHORTEST_BUDGET) {
            Outcome::Stopped(_) => self.search_by_turns(so_far),
            ended => ended,
        };
        match outcome {
            Outcome::Found(calls) => Outcome::Found(self.narrowed(calls, from, to)),
            other => other,
        }
    }

    /// Tries a way round each wide call of a chain, and keeps the chain whose widest call can run
    /// the fewest functions.
    fn narrowed(&self, mut best: Vec<Call>, from: &[Symbol], to: &[Symbol]) -> Vec<Call> {
        let width = |chain: &[Call]| {
            let wide = chain.iter().filter_map(|call| call.through.as_ref());
            wide.map(|through| self.dispatch_targets(through).len())
                .max()
        };

        let wide: Vec<SymbolId> = best
            .iter()
            .filter_map(|call| Some(call.through.as_ref()?.id()))
            .collect();
        for avoided in wide {
            let search = Search {
                breadths: &Breadth::ALL,
                is_allowed: &|call| {
                    call.through
                        .as_ref()
                        .is_none_or(|through| through.id() != avoided)
                },
                budget: DETOUR_BUDGET,
            };
            if let Outcome::Found(detour) = self.search(Sides::new(from, to), &search)
                && width(&detour) < width(&best)
                && !self.resolver.cancel.is_cancelled()
            {
                best = detour;
            }
        }
        best
    }

    fn search(&self, sides: Sides, search: &Search) -> Outcome {
        let Sides {
            mut forward,
            mut backward,
        } = sides;
        let files_read = || self.work.files();
        let read_before = files_read();
        let mut foreseen = 0;

        while !forward.frontier.is_empty() && !backward.frontier.is_empty() {
            let (side, other) = if self.is_forward_cheaper(&forward, &backward, search) {
                (&mut forward, &backward)
            } else {
                (&mut backward, &forward)
            };

            let mut layer = std::mem::take(&mut side.frontier).into_iter();
            let mut costs = VecDeque::new();
            let mut read_ahead = 0;
            loop {
                // What is read for steps that are yet to be taken counts once they all have been.
                if costs.is_empty() {
                    let before = files_read();
                    costs = self.look_ahead(layer.as_slice(), side.direction, search);
                    read_ahead = files_read() - before;
                }
                let Some((function, cost)) = layer.next().zip(costs.pop_front()) else {
                    break;
                };

                foreseen += cost;
                let spent = foreseen.max(files_read() - read_before - read_ahead);
                let is_over = spent > search.budget || side.reached.len() > MOST_FUNCTIONS;

                if !is_over && let Some(meeting) = self.step(&function, side, other, search) {
                    return Outcome::Found(chain_through(meeting, &forward, &backward));
                }
                // A step that was cut short may have left the frontier empty.
                if is_over || self.resolver.cancel.is_cancelled() {
                    side.frontier
                        .splice(..0, std::iter::once(function).chain(layer));
                    return Outcome::Stopped(Box::new(Sides { forward, backward }));
                }
            }
        }

        Outcome::exhausted(forward, backward)
    }

    /// The last search takes any call, and has no budget. Each side goes on from its end outwards, and
    /// the one that has spent less has the next step. A layer at a time, one side would take all the
    /// time where the other needs only a few steps.
    fn search_by_turns(&self, sides: Sides) -> Outcome {
        let search = Search {
            breadths: &Breadth::ALL,
            is_allowed: &|_| true,
            budget: usize::MAX,
        };
        let Sides {
            mut forward,
            mut backward,
        } = sides;
        let files_read = || self.work.files();
        let mut forward_lead: isize = 0;

        while !forward.frontier.is_empty() && !backward.frontier.is_empty() {
            let (side, other, sign) = if forward_lead <= 0 {
                (&mut forward, &backward, 1)
            } else {
                (&mut backward, &forward, -1)
            };
            let function = side.frontier.remove(0);
            let read_before = files_read();

            if let Some(meeting) = self.step(&function, side, other, &search) {
                return Outcome::Found(chain_through(meeting, &forward, &backward));
            }
            if side.reached.len() > MOST_FUNCTIONS || self.resolver.cancel.is_cancelled() {
                return Outcome::Stopped(Box::new(Sides { forward, backward }));
            }

            let spent = search.cost_of_step(side.direction) + files_read() - read_before;
            forward_lead += sign * spent as isize;
        }
        Outcome::exhausted(forward, backward)
    }

    /// What steps from the next few of some functions cost. Unless they are wide, which may take long,
    /// their calls are found now, on every core.
    fn look_ahead(
        &self,
        functions: &[Symbol],
        direction: Direction,
        search: &Search,
    ) -> VecDeque<usize> {
        let mut costs = VecDeque::new();
        let mut cheap = Vec::new();
        let mut total = 0;

        for function in functions {
            let cost = self.cost(function, direction, search);
            costs.push_back(cost);
            total += cost;
            if total > LOOKAHEAD {
                break;
            }
            cheap.push(function);
        }

        let breadths = || {
            search
                .breadths
                .iter()
                .filter(|&&breadth| breadth != Breadth::Wide)
        };
        let is_known = |function: &Symbol, breadth: Breadth| {
            self.neighbours
                .find(&(function.id(), direction, breadth))
                .is_some()
        };
        cheap.retain(|function| !breadths().all(|&breadth| is_known(function, breadth)));

        parallel::map(&cheap, self.resolver.cancel, |function| {
            breadths().for_each(|&breadth| drop(self.neighbours(function, direction, breadth)));
        });
        costs
    }

    /// A side that found no more functions may have passed an operator or a destructor.
    fn note_unnamed_links(&self, side: &Side) {
        if side.direction == Direction::Backward {
            return self.note_unnamed_uses(&side.searched);
        }

        let mut functions = side.searched.iter().filter_map(Symbol::decl);
        if functions.any(|function| self.of_decl(function).may_call_unnamed(function)) {
            self.resolver.note(Gap::UnnamedCalls);
        }
    }

    /// What a step from a function costs, in files.
    fn cost(&self, function: &Symbol, direction: Direction, search: &Search) -> usize {
        let files = match direction {
            Direction::Forward => 0,
            Direction::Backward => self
                .files_to_read(&self.sought(std::slice::from_ref(function)))
                .len(),
        };
        search.cost_of_step(direction) + files
    }

    fn is_forward_cheaper(&self, forward: &Side, backward: &Side, search: &Search) -> bool {
        let weighed = backward.frontier.iter().take(MOST_WEIGHED);
        let weighed = weighed.take_while(|_| !self.resolver.cancel.is_cancelled());
        let back: usize = weighed
            .map(|function| self.cost(function, Direction::Backward, search))
            .sum();
        search.cost_of_step(Direction::Forward) * forward.frontier.len() < back
    }

    /// Adds a function's neighbours to its side. Returns one that the other side has reached too.
    fn step(
        &self,
        function: &Symbol,
        side: &mut Side,
        other: &Side,
        search: &Search,
    ) -> Option<SymbolId> {
        side.searched.push(function.clone());

        search.breadths.iter().find_map(|&breadth| {
            let neighbours = self.neighbours(function, side.direction, breadth);
            side.gaps.extend(neighbours.gaps.iter().cloned());

            let allowed = neighbours
                .calls
                .iter()
                .filter(|call| (search.is_allowed)(call) && self.can_run(call));
            side.advance(allowed.cloned().collect(), other)
        })
    }

    fn can_run(&self, call: &Call) -> bool {
        let semantics = self.of(&call.caller);
        semantics
            .flow()
            .is_none_or(|flow| !flow.never_runs(call.at))
    }

    pub(super) fn neighbours(
        &self,
        function: &Symbol,
        direction: Direction,
        breadth: Breadth,
    ) -> Arc<Neighbours> {
        self.neighbours
            .read(&(function.id(), direction, breadth), || {
                Arc::new(match direction {
                    Direction::Forward => self.calls_from(function, breadth),
                    Direction::Backward => self.calls_to(function, breadth),
                })
            })
    }
}

fn lines_of(chain: &[Call]) -> Vec<FileHits> {
    let mut groups = Groups::default();
    for call in chain {
        groups.add(
            call.caller.source(),
            Hit {
                leads_to: None,
                ..call.hit()
            },
            call.confidence,
        );
    }
    groups.0
}
