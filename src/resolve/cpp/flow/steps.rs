//! Where the function goes that an operand is or holds.

use std::ops::Range;

use super::callee::{Callee, is_generic, receiver_of};
use super::scene::{Findings, Scene, Target, is_variable};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::Kind;
use crate::lang::cpp::destination::{self, Destination, name_before, named_operand, opens_list};
use crate::lang::cpp::expression::Access;
use crate::lang::cpp::lambda::Lambda;
use crate::lang::cpp::operands::operand_start;
use crate::lang::cpp::tokens::{SCOPE, Tokens, WORD};
use crate::lang::split_qualified;
use crate::lang::words::condensed;
use crate::resolve::cpp::types::{Shape, Type};
use crate::resolve::{Carrier, Decl, Related, Step, Symbol, memo};

type Steps = Findings<Step>;

fn lost(why: Reason) -> Steps {
    Steps::sure(Step::Lost(why)).open()
}

fn each(meant: Vec<Related>, step: impl Fn(Symbol) -> Step) -> Steps {
    let steps = meant
        .into_iter()
        .map(|one| Steps::of(step(one.symbol), one.confidence));
    steps.collect()
}

/// From the start of a callee to the end of its arguments.
fn whole_call(tokens: Tokens, open: usize) -> Range<usize> {
    operand_start(tokens, open).unwrap_or(open)..tokens.skip(open)
}

/// The last name of a class, or of a type from outside.
fn name_of(of: &Type) -> Option<&str> {
    let name = match &of.shape {
        Shape::Class(class) => class.decl.name(),
        other => split_qualified(other.outside_name()?).1,
    };
    Some(name.trim_end_matches("<>"))
}

/// `Sorter<less>`, which the signs alone make a comparison.
fn is_template_argument(tokens: Tokens, operand: &Range<usize>) -> bool {
    matches!(
        (tokens.before(operand.start), tokens.tag(operand.end)),
        (b'<' | b',', b'>') | (b'<', b',')
    )
}

impl Scene<'_> {
    /// The operand that a name or a lambda at a token gives.
    pub fn operand_at(&self, index: usize, carrier: Carrier) -> Option<Range<usize>> {
        let tokens = self.tokens;
        if let Some(lambda) = Lambda::at(tokens, index) {
            return Some(lambda.range(tokens));
        }
        if self.source.is_quoted_method(tokens, index) {
            return Some(whole_call(tokens, index - 1));
        }

        let operand = named_operand(tokens, index);
        match carrier {
            Carrier::Name => Some(operand),
            Carrier::Result => {
                (tokens.tag(operand.end) == b'(').then(|| operand.start..tokens.skip(operand.end))
            }
        }
    }

    /// Whether the tokens alone show that a name hands nothing on.
    pub fn goes_nowhere(&self, index: usize, carrier: Carrier) -> bool {
        let tokens = self.tokens;
        let Some(operand) = self.operand_at(index, carrier) else {
            return true;
        };

        let operand = destination::widest(tokens, operand);
        let is_imported = tokens.follows(operand.start, "using");
        match destination::of(tokens, &operand) {
            Destination::Nowhere => !is_template_argument(tokens, &operand),
            Destination::Member { name } => !self.gives_contents(name),
            _ => is_imported,
        }
    }

    fn gives_contents(&self, member: usize) -> bool {
        self.source.is_cpp()
            && self
                .conventions()
                .callbacks
                .accessors
                .has(self.tokens.word(member))
    }

    /// `pair.second()` calls what the pair holds, and Qt's `list.first()` only gives it.
    fn is_data_member(&self, member: usize) -> bool {
        match self.meanings(member).first() {
            Some(meant) => is_variable(&meant.symbol),
            None => self
                .conventions()
                .callbacks
                .data_members
                .has(self.tokens.word(member)),
        }
    }

    pub fn steps_at(&self, index: usize, carrier: Carrier) -> Steps {
        let operand = self.operand_at(index, carrier);
        operand
            .map(|operand| self.steps(operand))
            .unwrap_or_default()
    }

    fn steps(&self, operand: Range<usize>) -> Steps {
        let tokens = self.tokens;
        let operand = destination::widest(tokens, operand);

        memo::step(|| match destination::of(tokens, &operand) {
            Destination::Called => Steps::sure(Step::Called),
            Destination::Argument { open, position } => self.steps_of_argument(open, position),
            Destination::Assigned { sign } => self.steps_of_assigned(sign),
            Destination::Elements { colon } => self.steps_of_assigned(colon),
            Destination::Item { open } => self.steps_of_item(open, operand.start),
            Destination::Returned => self.steps_of_returned(operand.start),
            Destination::Member { name }
                if self.gives_contents(name) && self.is_data_member(name) =>
            {
                self.steps(operand.start..name + 1)
            }
            Destination::Member { name } if self.gives_contents(name) => {
                self.steps(operand.start..tokens.after_call(name))
            }
            Destination::Nowhere if is_template_argument(tokens, &operand) => {
                lost(Reason::UsedAsValue)
            }
            Destination::Member { .. } | Destination::Nowhere => Steps::default(),
            Destination::Unknown => lost(Reason::UsedAsValue),
        })
    }

    fn steps_of_returned(&self, index: usize) -> Steps {
        let site = self.site(index);
        let function = Decl::around(site.source, site.offset).next();
        let is_in_lambda = Lambda::around(self.tokens, index).next().is_some();

        match function.filter(|function| function.kind == Kind::Function && !is_in_lambda) {
            Some(function) => Steps::sure(Step::Returned(function.into())),
            None => lost(Reason::Returned),
        }
    }

    fn steps_of_assigned(&self, sign: usize) -> Steps {
        let tokens = self.tokens;

        // `{ [3] = f }`
        let start = operand_start(tokens, sign).unwrap_or(sign);
        if tokens.tag(start) == b'['
            && let Some(open) = tokens
                .enclosing(sign)
                .filter(|&open| tokens.tag(open) == b'{')
        {
            return self.steps_of_list(open);
        }

        let named = name_before(tokens, sign).filter(|&name| !self.is_macro(name));
        let target = named.map(|name| self.target_named(name));
        match target {
            Some(Target::Symbols(meant))
                if is_result_parameter(tokens, start, &meant[0].symbol) =>
            {
                lost(stored_in(meant[0].symbol.name()))
            }
            Some(Target::Unknown) | None => match self.declared_before(sign) {
                Some(name) => self.stored_in(name),
                None => named.map_or(lost(Reason::UsedAsValue), |name| self.stored_by_name(name)),
            },
            Some(target) => self.steps_into(target),
        }
    }

    /// The object's type is not known, as in a list that a macro has opened. If the checkout has
    /// one member of that name, it is taken to be that.
    fn stored_by_name(&self, name: usize) -> Steps {
        let is_member = Access::of(self.tokens.before(name)).is_some();
        let semantics = self.unit.resolver.semantics(self.source);
        let written = self.origin(name).filter(|_| is_member);

        match written
            .map(|at| semantics.definitions_at(at).symbols)
            .as_deref()
        {
            Some([only]) if only.kind() == Kind::Member => Steps::of(
                Step::Stored(only.clone()),
                Confidence::Doubted(Doubt::GuessedType),
            )
            .open(),
            _ => lost(stored_in(self.text(name))),
        }
    }

    fn stored_in(&self, name: usize) -> Steps {
        match self.target_named(name) {
            Target::Unknown => lost(stored_in(self.text(name))),
            target => self.steps_into(target),
        }
    }

    fn steps_into(&self, target: Target) -> Steps {
        let temporary = match target {
            Target::Symbols(meant) => return each(meant, Step::Stored),
            Target::Temporary(temporary) => temporary,
            Target::Unknown => return lost(Reason::UsedAsValue),
        };

        let onwards = || {
            let uses = self.uses_of(temporary).into_iter();
            uses.map(|index| self.steps_at(index, Carrier::Name))
                .collect()
        };
        memo::step_once((self.tokens.text.as_ptr().addr(), temporary.at), onwards)
    }

    fn steps_of_item(&self, open: usize, item: usize) -> Steps {
        let tokens = self.tokens;
        let position = || destination::position_in(tokens, open, item);
        if !opens_list(tokens, open) {
            return lost(Reason::UsedAsValue);
        }

        let site = self.site(item);
        let whole = self.unit.type_of_braces(open, tokens, site);
        if let Some(Callee::Known(constructors)) = self.constructors_of(&whole, open) {
            let position = position();
            return each(constructors, |callee| Step::Passed { callee, position });
        }
        if let Some(runner) = self.runner(&whole) {
            return runner;
        }

        let has_fields = whole
            .class()
            .is_some_and(|class| !class.decl.is_sketch() && !whole.has_function());
        if !has_fields {
            return self.steps_of_list(open);
        }
        match self.unit.field_filled_at(item, tokens, site) {
            Some(field) => each(vec![field], Step::Stored),
            None => lost(stored_in(whole.referred().without_const().to_string())),
        }
    }

    /// A table or a container holds what its list does.
    fn steps_of_list(&self, open: usize) -> Steps {
        let tokens = self.tokens;
        match name_before(tokens, open).filter(|&name| tokens.is_name(name)) {
            Some(name) if matches!(self.target_named(name), Target::Unknown) => {
                self.steps(whole_call(tokens, open))
            }
            Some(name) => self.stored_in(name),
            None => self.steps(open..tokens.skip(open)),
        }
    }

    /// The variable or member that the list at a token initialises.
    pub fn holder_of_list(&self, open: usize) -> Option<Symbol> {
        let mut steps = self.steps_of_list(open).found.into_iter();
        steps.find_map(|(step, _)| match step {
            Step::Stored(holder) => Some(holder),
            _ => None,
        })
    }

    /// `std::thread` runs what it is made with.
    fn runner(&self, of: &Type) -> Option<Steps> {
        let name = name_of(of).filter(|name| self.conventions().callbacks.runners.has(name))?;
        Some(Steps::sure(Step::Run(Reason::RunBy(name.to_owned()))))
    }

    fn steps_of_argument(&self, open: usize, position: usize) -> Steps {
        let Some(name) = name_before(self.tokens, open) else {
            return lost(Reason::UsedAsValue);
        };
        if let Some(steps) = self.steps_by_form(name, open, position) {
            return steps;
        }

        let by_convention = || self.steps_by_convention(name, open, position);
        let unfollowed = || lost(Reason::HandedTo(self.text(name)));
        match self.callee(name, open) {
            Callee::Macro => unfollowed(),
            Callee::Other => by_convention().unwrap_or_else(unfollowed),
            Callee::Initialised { name, of } => {
                self.runner(&of).unwrap_or_else(|| self.stored_in(name))
            }
            Callee::Converted(of) => self
                .runner(&of)
                .unwrap_or_else(|| self.steps(whole_call(self.tokens, open))),
            Callee::Known(meant) => {
                let first = &meant[0].symbol;
                let is_library = is_generic(first) || first.kind() == Kind::Prototype;
                let is_followed = |steps: &Steps| {
                    first.kind() == Kind::Prototype
                        || !matches!(steps.found[..], [(Step::Run(_), _)])
                };
                let conventional = is_library.then(by_convention).flatten().filter(is_followed);
                conventional
                    .unwrap_or_else(|| each(meant, |callee| Step::Passed { callee, position }))
            }
        }
    }

    /// The calls whose form says what they do, whoever defines them.
    fn steps_by_form(&self, name: usize, open: usize, position: usize) -> Option<Steps> {
        let tokens = self.tokens;
        let conventions = self.conventions();
        let word = tokens.word(name);

        if matches!(word, b"cleanup" | b"__cleanup__") && is_in_attribute(tokens, name) {
            return Some(Steps::sure(Step::Run(Reason::Cleanup)).open());
        }
        if conventions.entry_points.exports.has(word) {
            return Some(Steps::default());
        }
        if let Some(rule) = conventions.results.get(&self.text(name)) {
            let is_given_back = rule == "=1" && position == 0;
            if is_given_back {
                return Some(self.steps(whole_call(tokens, open)));
            }
        }

        let is_connection = conventions.callbacks.connectors.has(word);
        if !is_connection && !conventions.callbacks.disconnectors.has(word) {
            return None;
        }
        let signal = self.signal_of(open)?;
        if !is_connection || position < 2 {
            return Some(Steps::default());
        }

        let meant = self.meanings(signal);
        if meant.is_empty() {
            let written = condensed(tokens.span(named_operand(tokens, signal)).of(tokens.text));
            return Some(Steps::sure(Step::Run(Reason::Connected(written))));
        }
        Some(each(meant, Step::Connected))
    }

    /// The name of the signal in `connect(sender, &Sender::changed, …)` or
    /// `connect(sender, SIGNAL(changed(int)), …)`.
    fn signal_of(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let arguments = tokens.split(tokens.inside(open), Tokens::after_expression_angles);
        let is_signal = |&index: &usize| {
            let ends_path =
                tokens.before(index) == SCOPE && matches!(tokens.tag(index + 1), b',' | b')');
            tokens.tag(index) == WORD && ends_path || self.source.is_quoted_method(tokens, index)
        };

        let mut second = arguments.get(1).filter(|_| arguments.len() > 2)?.clone();
        let quoted = second
            .clone()
            .find(|&index| self.source.is_quoted_method(tokens, index));
        quoted.or_else(|| second.rfind(is_signal))
    }

    /// What a library is known to do with its argument.
    fn steps_by_convention(&self, name: usize, open: usize, position: usize) -> Option<Steps> {
        let tokens = self.tokens;
        let callbacks = &self.conventions().callbacks;
        let word = tokens.word(name);

        if callbacks.keepers.has(word)
            && let Some(container) = receiver_of(tokens, name)
        {
            let element = self
                .unit
                .element_of(&self.type_of(named_operand(tokens, container)));
            let is_emplaced = self
                .conventions()
                .entry_points
                .emplacers
                .contains(&self.text(name));
            if is_emplaced
                && let Some(Callee::Known(constructors)) = self.constructors_of(&element, open)
            {
                return Some(each(constructors, |callee| Step::Passed {
                    callee,
                    position,
                }));
            }
            return Some(
                self.runner(&element)
                    .unwrap_or_else(|| self.stored_in(container)),
            );
        }
        if callbacks.wrappers.has(word) && position == 0 || callbacks.pairers.has(word) {
            return Some(self.steps(whole_call(tokens, open)));
        }
        let is_run = callbacks.runners.has(word);
        is_run.then(|| Steps::sure(Step::Run(Reason::RunBy(self.text(name)))))
    }
}

fn stored_in(holder: String) -> Reason {
    Reason::Stored(holder)
}

/// In `*result = f`, the function goes to whoever passed `result`.
fn is_result_parameter(tokens: Tokens, start: usize, target: &Symbol) -> bool {
    target.kind() == Kind::Argument
        && tokens.before(start) == b'*'
        && tokens.before(start - 1) != WORD
}

/// `__attribute__((name(…)))` and `[[gnu::name(…)]]`
fn is_in_attribute(tokens: Tokens, name: usize) -> bool {
    tokens.enclosing(name).is_some_and(|open| {
        let outer = open.wrapping_sub(1);
        tokens
            .word(outer.wrapping_sub(1))
            .starts_with(b"__attribute")
            || tokens.opens_attribute(outer)
    })
}
