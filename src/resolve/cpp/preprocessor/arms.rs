//! Whether an `#if` arm is on: by the text that comes before it, the user's configuration or the
//! language, and failing those by what the likeliest build has.

use std::rc::Rc;

use super::build::Predefined;
use super::includes::{self, Included, Written};
use super::macros::{self, History};
use super::{Line, Point, Reading};
use crate::lang::IncludeForm;
use crate::lang::cpp::conditions::{self, Requirements, Truth};
use crate::lang::cpp::evaluate::{self, Macros, Replacement, Value};
use crate::lang::cpp::expand::Macro;
use crate::lang::words::ascii_words;
use crate::source::Source;

/// What it takes for a place to be compiled.
pub(super) enum Demand {
    /// The shape of the file tells.
    Settled(Truth),
    Tests(Requirements),
}

/// `given` is a place of the same file that is taken to be compiled.
pub(super) fn demand(point: Point, given: Option<u32>) -> Demand {
    let outline = point.source.outline();
    if given.is_some_and(|given| conditions::exclude_each_other(outline, point.offset, given)) {
        return Demand::Settled(Truth::Off);
    }

    let requirements = conditions::requirements(outline, point.offset, given);
    if requirements.list.is_empty() {
        Demand::Settled(Truth::On)
    } else {
        Demand::Tests(requirements)
    }
}

impl Reading<'_> {
    /// Whether the directives of a file come out as they must.
    pub(super) fn meets(&self, source: &Source, requirements: &Requirements) -> Truth {
        let row = self.resolver.row_of(source.file);
        let mut truth = if requirements.is_whole {
            Truth::On
        } else {
            Truth::LikelyOn
        };

        for requirement in &requirements.list {
            let line = Line {
                row,
                number: source.line_of(requirement.directive.start),
            };
            let outcome = self.outcome(line, requirement.directive.of(&source.text));

            truth = truth.min(if requirement.must_hold {
                outcome
            } else {
                !outcome
            });
            if truth == Truth::Off {
                break;
            }
        }
        truth
    }

    /// Whether the directive on a line holds.
    pub(super) fn outcome(&self, line: Line, directive: &[u8]) -> Truth {
        if let Some(holds) = self.context.assumptions.outcome_at(line) {
            return Truth::known(holds);
        }

        // The walk judged a line by what had been read by then. On trial it is judged again all the
        // same, to see what it rests on.
        let judged = self.sight.judged.get(&line).copied();
        let outcome = match self.trial {
            Some(trial) => judged.or(trial
                .outcomes
                .get(&line, || Some(self.evaluate(line, directive)))),
            None => judged.or_else(|| {
                self.context
                    .outcomes
                    .get(&line, || Some(self.outcome_among_units(line, directive)))
            }),
        };
        outcome.unwrap_or(Truth::LikelyOff)
    }

    /// Works out whether a directive holds.
    pub(super) fn evaluate(&self, line: Line, directive: &[u8]) -> Truth {
        let macros = MacrosAt {
            reading: *self,
            line,
        };
        let truth = evaluate::holds(directive, &macros);

        let assumed = self
            .context
            .assumptions
            .outcome_like(directive)
            .filter(|_| !truth.is_known() && macros.are_stable(directive));
        assumed.map_or(truth, Truth::known)
    }
}

/// The macros as they are on one line.
struct MacrosAt<'m> {
    reading: Reading<'m>,
    line: Line,
}

impl MacrosAt<'_> {
    fn history(&self, name: &str) -> History {
        self.reading.note_name(name);
        self.reading.likely_history(name, self.line)
    }

    /// What is assumed of a macro holds where the place stands. It says nothing of a line that
    /// comes before the macro's default, as the `#ifndef X` before `#define X 0` does.
    fn assumed<T>(history: &History, assumption: Option<T>) -> Option<T> {
        assumption.filter(|_| !history.is_settled() && !history.is_defined_later)
    }

    fn are_stable(&self, directive: &[u8]) -> bool {
        let mut words = ascii_words(directive).filter_map(|word| str::from_utf8(word).ok());
        words.all(|word| !self.history(word).is_defined_later)
    }

    fn has_include(&self, argument: &str) -> Value {
        self.reading.keep_to_itself();
        let resolver = self.reading.resolver;
        let name = argument.trim_matches(['<', '>', '"']).as_bytes();
        let written = Written {
            name,
            form: IncludeForm::opening_with(argument.bytes().next()),
        };

        let includer = self
            .line
            .row
            .map_or(&self.reading.context.origin.path[..], |row| {
                resolver.path(row)
            });
        let build = &self.reading.context.build;
        let is_on_disk = self
            .reading
            .context
            .locator(resolver)
            .find(includer, written)
            .is_some();
        if is_on_disk && build.flags.is_some() {
            return Value::exact(1);
        }

        let is_in_checkout = !matches!(
            includes::included(resolver, includer, written),
            Included::Outside
        );
        Value::of(Truth::likely(
            is_on_disk || is_in_checkout || resolver.conventions().is_system_header(name),
        ))
    }

    /// What a macro is if no text defines it. One that the checkout works out itself, under an
    /// `#if` or further down, is not a configure step's.
    fn predefined(&self, name: &str, history: &History) -> Predefined {
        let build = &self.reading.context.build;
        let conventions = self.reading.resolver.conventions();
        let is_worked_out = history.in_force.iter().any(|definition| {
            let decl = &definition.decl;
            conditions::arm_around(decl.source.outline(), decl.at.start).is_some()
                && !build.is_foreign(conventions, &decl.source.path)
        });

        let predefined = build.predefined(conventions, name);

        if predefined.is_defined.is_known() {
            predefined
        } else if build.leaves_to_text(name) && !self.reading.may_be_defined_unseen(name) {
            Predefined::known(None)
        } else if is_worked_out || history.is_defined_later {
            predefined
        } else {
            build.probed(conventions, name)
        }
    }
}

impl Macros for MacrosAt<'_> {
    fn is_defined(&self, name: &str) -> Truth {
        let context = self.reading.context;
        if context.sees_system
            && self
                .reading
                .resolver
                .conventions()
                .system
                .requests
                .has(name)
        {
            return Truth::LikelyOn;
        }

        let history = self.history(name);
        if let Some(is_defined) = Self::assumed(&history, context.assumptions.is_defined(name)) {
            return Truth::known(is_defined);
        }

        let predefined = self.predefined(name, &history);
        let by_text = history
            .in_force
            .iter()
            .map(|definition| definition.truth)
            .max();
        by_text
            .unwrap_or(Truth::Off)
            .max(history.is_untouched.min(predefined.is_defined))
    }

    fn replacement(&self, name: &str) -> Replacement {
        let context = self.reading.context;
        let history = self.history(name);
        if let Some(is_non_zero) = Self::assumed(&history, context.assumptions.is_non_zero(name)) {
            return Replacement::Value(if is_non_zero {
                Value::as_truth(true)
            } else {
                Value::exact(0)
            });
        }

        if let Some(likeliest) = history
            .in_force
            .iter()
            .find(|definition| definition.truth.is_likely())
        {
            return Replacement::Text(Rc::new(macros::parsed(&likeliest.decl)), likeliest.truth);
        }

        if let Some((definition, truth)) = context
            .build
            .given(self.reading.resolver.conventions(), name)
            && history.is_untouched.is_likely()
        {
            let (parameters, body) = definition.split_once(' ').unwrap_or_default();
            let given = Macro::new(parameters.as_bytes(), body.as_bytes());
            return Replacement::Text(Rc::new(given), truth.min(history.is_untouched));
        }

        let predefined = self.predefined(name, &history).value;
        let is_assumed =
            Self::assumed(&history, context.assumptions.is_defined(name)) == Some(true);
        Replacement::Value(match history.is_untouched {
            _ if is_assumed && predefined.number == 0 => Value::likely(1),
            Truth::On => predefined,
            Truth::LikelyOn => Value::likely(predefined.number),
            _ if history.is_settled() => Value::exact(0),
            _ => Value::likely(0),
        })
    }

    fn test(&self, name: &str, argument: &str) -> Option<Value> {
        self.reading.note_name(name);
        let options = &self.reading.resolver.conventions().options;
        if let Some(holds) = self.reading.context.assumptions.test(name, argument) {
            return Some(Value::as_truth(holds));
        }

        if let Some(patterns) = options
            .tests
            .get(name)
            .filter(|_| argument.starts_with(&options.prefix))
        {
            let each = patterns
                .iter()
                .map(|pattern| self.is_defined(&pattern.replace('*', argument)));
            return each.max().map(Value::of);
        }

        match name {
            "__has_include" | "__has_include_next" => Some(self.has_include(argument)),
            _ => options
                .compiler_tests
                .get(name)
                .map(|&answer| Value::likely(answer)),
        }
    }
}
