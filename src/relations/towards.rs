//! Which of a function's calls leads to another that a backtrace shows next to it. Between the two
//! there can be a pointer, functions that were inlined, and ones that left by a tail call.

use hashbrown::{HashMap, HashSet};

use super::Relations;
use super::calls::Call;
use super::flow::Linking;
use super::reach::{Breadth, Direction};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::{Kind, Role, Span, Traits};
use crate::resolve::{Carrier, Symbol, SymbolId};
use crate::source::Source;

/// How deep inlined functions and macros are followed, and how many in all.
const MOST_LEVELS: usize = 4;
const MOST_FUNCTIONS: usize = 300;

/// How many tail calls in a row are looked for, and among how many callers.
const MOST_TAIL_CALLS: usize = 2;
const MOST_TAIL_CALLERS: usize = 8;

/// A function that more files name than this is not followed backwards.
const MOST_FILES: usize = 60;

pub struct Towards {
    pub caller: Symbol,
    /// The call in it.
    pub at: Span,
    /// The function that it leads to. Where only a name speaks for the call, the caller again.
    pub callee: Symbol,
    pub confidence: Confidence,
    pub reason: Reason,
}

/// Something whose call can lead to a callee.
#[derive(Clone)]
struct Goal {
    callee: Symbol,
    /// The functions that lie between, the outermost first.
    through: Vec<String>,
}

impl Goal {
    fn itself(callee: &Symbol) -> Goal {
        Goal {
            callee: callee.clone(),
            through: Vec::new(),
        }
    }
}

/// One way from a caller's call to a callee.
struct Way {
    first: Call,
    goal: Goal,
}

impl Relations<'_> {
    /// A call that names one of the callees.
    pub fn direct_call(&self, callers: &[Symbol], callees: &[Symbol]) -> Option<Towards> {
        let way = |call: Call| {
            let callee = callees
                .iter()
                .find(|callee| callee.id() == call.callee.id())?;
            Some(Way {
                first: call,
                goal: Goal::itself(callee),
            })
        };

        let callers = callers.iter().filter(|_| !callees.is_empty());
        best_of(
            callers
                .flat_map(|caller| self.direct_calls(caller))
                .filter_map(way)
                .collect(),
            Confidence::Proved,
        )
    }

    /// A call that is written with a name, whatever that means there, and that has as many
    /// arguments as one of the callees takes, if there are any.
    pub fn call_by_name(
        &self,
        callers: &[Symbol],
        name: &str,
        roles: &[Role],
        callees: &[Symbol],
    ) -> Option<Towards> {
        callers.iter().find_map(|caller| {
            let (source, body) = (caller.source(), caller.decl()?.extent);
            let mut calls = source.occurrences(name);
            calls.retain(|at| {
                body.contains(at.start) && roles.contains(&source.kind_and_role(*at).1)
            });
            let takes = |at: &Span| {
                let count = |source: &Source, name: Span| {
                    source.arguments_after(name).map(|(_, count)| count)
                };
                callees
                    .iter()
                    .any(|callee| count(callee.source(), callee.at()) == count(source, *at))
            };
            if calls.iter().any(takes) {
                calls.retain(takes);
            }
            calls.dedup_by_key(|at| source.line_of(at.start));

            Some(Towards {
                at: *calls.first()?,
                caller: caller.clone(),
                callee: caller.clone(),
                confidence: Confidence::Doubted(Doubt::ByName),
                reason: Reason::CallsFrame {
                    callee: name.to_owned(),
                    through: Vec::new(),
                    rivals: calls.len() - 1,
                },
            })
        })
    }

    /// The call with the shortest way to one of the callees.
    pub fn call_towards(&self, callers: &[Symbol], callees: &[Symbol]) -> Option<Towards> {
        if let direct @ Some(_) = self.direct_call(callers, callees) {
            return direct;
        }

        // Most often a function was inlined. What can call a callee is dearer to find.
        let own = callees
            .iter()
            .map(|callee| (callee.id(), Goal::itself(callee)))
            .collect();
        self.shortest_way(callers, &own, 1)
            .or_else(|| self.shortest_way(callers, &self.goals(callees), MOST_LEVELS))
    }

    fn shortest_way(
        &self,
        callers: &[Symbol],
        goals: &HashMap<SymbolId, Goal>,
        levels: usize,
    ) -> Option<Towards> {
        // Each call, after the caller's own that leads to it, and with the functions between them.
        let mut layer: Vec<(Call, Call, Vec<String>)> = Vec::new();
        for call in callers
            .iter()
            .filter(|_| !goals.is_empty())
            .flat_map(|caller| self.direct_calls(caller))
        {
            layer.push((call.clone(), call, Vec::new()));
        }

        let mut ways = Vec::new();
        let mut entered = HashSet::new();
        for level in 0..=levels {
            let mut next = Vec::new();
            for (first, call, through) in layer {
                let through = [through, vec![call.callee.name()]].concat();
                if let Some(goal) = goals.get(&call.callee.id()) {
                    let before = &through[..through.len() - 1];
                    let goal = Goal {
                        through: [before, &goal.through].concat(),
                        callee: goal.callee.clone(),
                    };
                    ways.push(Way { first, goal });
                } else if ways.is_empty()
                    && level < levels
                    && (level == 0 || can_be_inlined(&call))
                    && entered.len() < MOST_FUNCTIONS
                    && entered.insert(call.callee.id())
                {
                    next.extend(
                        self.direct_calls(&call.callee)
                            .into_iter()
                            .map(|inner| (first.clone(), inner, through.clone())),
                    );
                }
            }
            layer = next;
        }

        let shortest = ways.iter().map(|way| way.goal.through.len()).min();
        ways.retain(|way| Some(way.goal.through.len()) == shortest);
        best_of(ways, Confidence::Doubted(Doubt::Indirect))
    }

    fn direct_calls(&self, caller: &Symbol) -> Vec<Call> {
        self.neighbours(caller, Direction::Forward, Breadth::Direct)
            .calls
            .clone()
    }

    /// The callees, the functions that can have left by a tail call of one, and whatever any of
    /// those can be called through.
    fn goals(&self, callees: &[Symbol]) -> HashMap<SymbolId, Goal> {
        let mut goals = HashMap::new();
        let own = |callee: &Symbol| (callee.clone(), Goal::itself(callee));
        let mut layer: Vec<(Symbol, Goal)> =
            callees.iter().take(MOST_TAIL_CALLERS).map(own).collect();

        for _ in 0..=MOST_TAIL_CALLS {
            let mut next = Vec::new();
            for (function, goal) in layer {
                let is_new = goals.try_insert(function.id(), goal.clone()).is_ok();
                let symbols = std::slice::from_ref(&function);
                if !is_new || self.files_to_read(&self.sought(symbols)).len() > MOST_FILES {
                    continue;
                }

                let through = |name: String| Goal {
                    through: [vec![name], goal.through.clone()].concat(),
                    ..goal.clone()
                };
                for stand_in in self
                    .virtual_stand_ins(symbols)
                    .into_iter()
                    .chain(self.holders_of(symbols))
                {
                    // A base's method goes by the same name, which is not worth saying twice.
                    let way = if stand_in.name() == function.name() {
                        goal.clone()
                    } else {
                        through(stand_in.name())
                    };
                    goals.entry(stand_in.id()).or_insert(way);
                }

                let callers = self.neighbours(&function, Direction::Backward, Breadth::Direct);
                let tail_calls = callers.calls.iter().filter(|call| may_be_tail_call(call));
                next.extend(
                    tail_calls.map(|call| (call.caller.clone(), through(call.caller.name()))),
                );
            }
            next.truncate(MOST_TAIL_CALLERS);
            layer = next;
        }
        goals
    }

    /// The members, variables and parameters that a function is put into.
    fn holders_of(&self, function: &[Symbol]) -> Vec<Symbol> {
        let steps = self.sightings(function, &|flow, mention| {
            flow.steps(mention, Carrier::Name)
        });
        let trail = self.trail(&steps);

        let called = trail.links.iter().filter_map(|link| match &link.linking {
            Linking::Through(holder) => Some(holder.clone()),
            _ => None,
        });
        called.chain(trail.shared_holders().cloned()).collect()
    }
}

fn can_be_inlined(call: &Call) -> bool {
    call.callee.decl().is_some_and(|decl| {
        let is_in_sight =
            decl.source.language.is_header() || decl.source.file == call.caller.source().file;
        decl.kind == Kind::Macro || decl.is(Traits::FILE_LOCAL) || is_in_sight
    })
}

/// `return f(a);`, or a call that only closing braces follow.
fn may_be_tail_call(call: &Call) -> bool {
    let source = call.caller.source();
    let line = source.line_around(call.at.start);
    let end = call.caller.decl().map_or(0, |caller| caller.extent.end);

    let statements_after = Span {
        start: call.at.end,
        end,
    }
    .of(&source.text)
    .iter()
    .filter(|&&byte| byte == b';')
    .count();
    line.of(&source.text)
        .trim_ascii_start()
        .starts_with(b"return")
        || statements_after <= 1
}

/// The first of some ways. It is certain only if no other line has one.
fn best_of(mut ways: Vec<Way>, confidence: Confidence) -> Option<Towards> {
    let line_of = |way: &Way| {
        (
            way.first.caller.id(),
            way.first.caller.source().line_of(way.first.at.start),
        )
    };
    let rivals = ways
        .iter()
        .map(line_of)
        .collect::<HashSet<_>>()
        .len()
        .checked_sub(1)?;

    let Way { first, goal } = ways.swap_remove(0);
    Some(Towards {
        confidence: confidence
            .and(first.confidence)
            .and(Confidence::proved_if(rivals == 0, Doubt::ByName)),
        reason: Reason::CallsFrame {
            callee: goal.callee.name(),
            through: goal.through,
            rivals,
        },
        caller: first.caller,
        at: first.at,
        callee: goal.callee,
    })
}
