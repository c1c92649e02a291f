//! What is taken for granted because the place that asks is compiled.
//!
//! Inside `#ifdef TRACE`, a call of `trace()` means the function that a header declares under the
//! same condition, and not the stub in its `#else`.

use std::sync::Arc;

use super::{Line, Point};
use crate::lang::Arm;
use crate::lang::cpp::conditions;
use crate::lang::cpp::evaluate::{self, Fact};
use crate::lang::words::{ascii_words, condensed};
use crate::resolve::Resolver;
use crate::source::{NameHash, Source};

struct Outcome {
    line: Line,
    /// The condition, without its `#if` or `#elif`.
    condition: String,
    holds: bool,
}

#[derive(Default)]
pub(super) struct Assumptions {
    outcomes: Vec<Outcome>,
    facts: Vec<Fact>,
    /// The words of the directives that those come from.
    words: Vec<NameHash>,
}

fn condition_of(directive: &[u8]) -> String {
    let line = condensed(directive.get(1..).unwrap_or_default());
    line.strip_prefix("el").unwrap_or(&line).to_owned()
}

/// The outermost `#if`s that start with an `#error`.
fn refusals_in(source: &Source) -> Arc<[Arm]> {
    let arms = &source.outline().arms;
    let is_refusal = |arm: &&Arm| {
        let first_line = arm
            .body
            .of(&source.text)
            .trim_ascii_start()
            .strip_prefix(b"#");
        let is_error = first_line.is_some_and(|line| line.trim_ascii_start().starts_with(b"error"));
        let is_outermost = arm
            .parent
            .is_none_or(|parent| arms[parent as usize].is_guard);
        is_error && is_outermost && arm.previous.is_none()
    };
    arms.iter().filter(is_refusal).copied().collect()
}

impl Assumptions {
    /// Assumes whatever it takes for a place to be compiled.
    pub fn keep(&mut self, resolver: &Resolver, point: Point) {
        let source = point.source;
        let row = resolver.row_of(source.file);

        for requirement in conditions::requirements(source.outline(), point.offset, None).list {
            let directive = requirement.directive.of(&source.text);
            self.facts
                .extend(evaluate::facts(directive, requirement.must_hold));
            self.words.extend(ascii_words(directive).map(NameHash::of));
            self.outcomes.push(Outcome {
                line: Line {
                    row,
                    number: source.line_of(requirement.directive.start),
                },
                condition: condition_of(directive),
                holds: requirement.must_hold,
            });
        }
    }

    /// Assumes the macros that a file cannot be compiled without: `#ifndef LIB_BUILD`, `#error …`.
    pub fn avoid_errors(&mut self, resolver: &Resolver, source: &Source, offset: Option<u32>) {
        let refusals = resolver
            .cpp
            .refusals
            .read(&source.file, || refusals_in(source));
        let is_elsewhere = |arm: &&Arm| offset.is_none_or(|offset| !arm.body.contains(offset));

        // That a macro must not be set yet says nothing of the lines that follow.
        let is_needed =
            |fact: &Fact| matches!(fact, Fact::Defined(_, true) | Fact::NonZero(_, true));
        for arm in refusals.iter().filter(is_elsewhere) {
            let directive = arm.directive.of(&source.text);
            let facts = evaluate::facts(directive, false);
            self.words.extend(ascii_words(directive).map(NameHash::of));
            self.facts.extend(facts.into_iter().filter(is_needed));
        }
    }

    /// Whether anything may be assumed of a name.
    pub fn may_bear_on(&self, name: NameHash) -> bool {
        self.words.contains(&name)
    }

    /// The outcome of one of the very directives that the place stands under.
    pub fn outcome_at(&self, line: Line) -> Option<bool> {
        let outcome = self.outcomes.iter().find(|outcome| outcome.line == line)?;
        Some(outcome.holds)
    }

    /// The outcome of a directive that is written as one of those, such as `#if LEVEL > 2`.
    pub fn outcome_like(&self, directive: &[u8]) -> Option<bool> {
        if self.outcomes.is_empty() {
            return None;
        }

        let condition = condition_of(directive);
        let outcome = self
            .outcomes
            .iter()
            .find(|outcome| outcome.condition == condition)?;
        Some(outcome.holds)
    }

    pub fn is_defined(&self, name: &str) -> Option<bool> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::Defined(own, is_defined) if own == name => Some(*is_defined),
            Fact::NonZero(own, true) if own == name => Some(true),
            _ => None,
        })
    }

    pub fn is_non_zero(&self, name: &str) -> Option<bool> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::NonZero(own, is_non_zero) if own == name => Some(*is_non_zero),
            Fact::Defined(own, false) if own == name => Some(false),
            _ => None,
        })
    }

    pub fn test(&self, name: &str, argument: &str) -> Option<bool> {
        self.facts.iter().find_map(|fact| match fact {
            Fact::Test(own, tested, holds) if own == name && tested == argument => Some(*holds),
            _ => None,
        })
    }
}
