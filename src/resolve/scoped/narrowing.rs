//! What the tests around an expression say of its type, as `isinstance(shape, Circle)` does.

use super::checker::Checker;
use super::meaning::{Meaning, Want};
use super::node::Node;
use super::reaching::is_loop;
use super::types::Type;
use crate::evidence::Doubt;
use crate::lang::grammar::{Form, Part};
use crate::lang::{Kind, Span};
use crate::resolve::memo;

/// So many statements before a place are looked at in each block.
const MOST_STATEMENTS: usize = 64;

/// A condition, and whether it holds at some place.
#[derive(Clone)]
struct Fact {
    condition: Node,
    holds: bool,
}

impl Checker<'_> {
    pub fn narrowed(&self, expression: &Node, declared: Type) -> Type {
        let may_narrow = !matches!(
            declared,
            Type::Module(_) | Type::Class(_) | Type::Function(_)
        );
        if self.habits.fixed_types || !may_narrow {
            return declared;
        }

        let mut facts = facts_at(expression);
        facts.retain(|fact| self.still_holds(fact, expression));
        facts.iter().rev().fold(declared, |known, fact| {
            self.assuming(fact, expression, known)
        })
    }

    /// Whether an expression has the value that it had when a fact was found.
    fn still_holds(&self, fact: &Fact, expression: &Node) -> bool {
        let test = tested_in(fact);
        if !test.text().contains(expression.text()) {
            return false;
        }

        // In `[row.size for row in rows]`, `row` is not the one that was tested before.
        let first =
            std::iter::successors(Some(expression.clone()), |node| node.part(Part::Object)).last();
        let meaning = first
            .filter(|first| first.form().is_word())
            .map(|word| self.meaning(&word));
        let is_same_variable = meaning
            .as_ref()
            .and_then(Meaning::first_binder)
            .filter(|binder| binder.word.source().file == test.source().file)
            .is_none_or(|binder| binder.scope().holds(&test));

        is_same_variable && !is_assigned_since(fact, expression)
    }

    fn assuming(&self, fact: &Fact, expression: &Node, known: Type) -> Type {
        let Fact { condition, holds } = fact;
        let inner = |condition: Node, holds: bool, known: Type| {
            memo::step(|| self.assuming(&Fact { condition, holds }, expression, known))
        };
        let is_tested =
            |node: Option<Node>| node.is_some_and(|node| node.text() == expression.text());

        match (condition.form(), *holds) {
            (Form::Same | Form::Not, _) => match condition.part(Part::Value) {
                Some(value) => inner(value, *holds == (condition.form() == Form::Same), known),
                None => known,
            },
            (Form::And, true) | (Form::Or, false) => condition
                .parts(Part::Item)
                .fold(known, |known, item| inner(item, *holds, known)),
            (Form::Or, true) => Type::either(
                condition
                    .parts(Part::Item)
                    .map(|item| inner(item, true, known.clone())),
            ),
            (Form::Is, _) if is_tested(condition.part(Part::Value)) => {
                let class = self.value_of_part(condition, Part::Type).instance();
                self.restricted(&known, &class, *holds, expression)
            }
            (Form::Call, _) if is_tested(condition.part(Part::Given)) => {
                match self.guarded_type(condition) {
                    Some(guarded) => self.restricted(&known, &guarded, *holds, expression),
                    None => known,
                }
            }
            (Form::Operator | Form::Arm, _) => self.by_tag(fact, expression, known),
            _ => known,
        }
    }

    /// The `Circle` of a function that returns `shape is Circle`.
    fn guarded_type(&self, call: &Node) -> Option<Type> {
        let (callables, _) = self.callables(&self.value_of_part(call, Part::Callee), call);
        let guard = callables
            .first()?
            .node
            .part(Part::Type)
            .filter(|result| result.form() == Form::Is)?;
        Some(self.written_part(&guard, Part::Type))
    }

    /// What is left of a type where a value is, or is not, of some class.
    fn restricted(&self, known: &Type, class: &Type, is_one: bool, place: &Node) -> Type {
        let classes = class.options();
        let derives = |option: &Type| {
            classes
                .iter()
                .any(|class| match (class.peeled().0, option.peeled().0) {
                    (Type::Object(class), _) => {
                        self.as_ancestor(option, &class.node, place).is_some()
                    }
                    (Type::Outside(class), Type::Outside(option)) => class.name == option.name,
                    (Type::Function(_), Type::Function(_)) => true,
                    _ => false,
                })
        };

        let kept: Vec<Type> = known
            .options()
            .into_iter()
            .filter(|option| derives(option) == is_one)
            .collect();
        match (kept.is_empty(), is_one) {
            (false, _) => Type::either(kept),
            (true, true) if class.is_known() => {
                class.clone().map(|class| self.both(class, known, place))
            }
            (true, true) => known.clone().doubting(Doubt::GuessedType),
            (true, false) => known.clone(),
        }
    }

    /// A value that is found to be of a class keeps its known type too, unless the class has that.
    fn both(&self, class: &Type, known: &Type, place: &Node) -> Type {
        match known {
            Type::Object(base) if self.as_ancestor(class, &base.node, place).is_none() => {
                Type::all([class.clone(), known.clone()])
            }
            _ => class.clone(),
        }
    }

    /// `shape.kind === "circle"` and `case "circle":` leave the options whose `kind` is written so.
    fn by_tag(&self, fact: &Fact, expression: &Node, known: Type) -> Type {
        let Some((tag, literal, is_equal)) = comparison(fact).filter(|_| known.options().len() > 1)
        else {
            return known;
        };
        let (Some(object), Some(name)) = (tag.part(Part::Object), tag.part(Part::Name)) else {
            return known;
        };
        if object.text() != expression.text() {
            return known;
        }

        let may_be_left = |option: &Type| {
            let member = self.member(option, &name, Want::Value);
            let written = member
                .first_binder()
                .and_then(|binder| binder.declaration()?.part(Part::Type)?.part(Part::Value));
            let Some(written) = written else {
                return !is_equal || member.is_found();
            };

            let mut tags = written
                .text()
                .split('|')
                .map(str::trim)
                .filter(|tag| !tag.is_empty());
            let is_it = |tag: &str| bare_tag(tag) == bare_tag(literal.text());
            if is_equal {
                tags.any(|tag| is_it(tag) || !is_one_value(tag))
            } else {
                !tags.all(is_it)
            }
        };
        let kept: Vec<Type> = known.options().into_iter().filter(may_be_left).collect();
        if kept.is_empty() {
            known
        } else {
            Type::either(kept)
        }
    }
}

/// `circle` of `"circle"`, and `Kind.Circle` of `typeof Kind.Circle`.
fn bare_tag(tag: &str) -> &str {
    tag.trim_start_matches("typeof ").trim_matches(['"', '\''])
}

/// `"circle"`, `1`, `true` and `Kind.Circle`, but not `string`.
fn is_one_value(tag: &str) -> bool {
    tag.starts_with(|first: char| "\"'-".contains(first) || first.is_ascii_digit())
        || tag.contains('.')
        || matches!(tag, "true" | "false" | "null" | "undefined")
}

/// The condition of a fact, or for a `case` what is switched on.
fn tested_in(fact: &Fact) -> Node {
    let switched = comparison(fact).filter(|_| fact.condition.form() == Form::Arm);
    switched.map_or(fact.condition.clone(), |(tag, ..)| tag)
}

/// Whether an expression may be given another value between a fact and its place.
fn is_assigned_since(fact: &Fact, expression: &Node) -> bool {
    let condition = &fact.condition;
    let is_arm = condition.form() == Form::Arm;
    let start = if is_arm {
        condition.span().start
    } else {
        condition.span().end
    };

    // In a loop, what comes later comes round again.
    let loops = expression
        .ancestors()
        .take_while(|node| !node.holds(condition));
    let outermost = loops.filter(is_loop).last();
    let end = outermost
        .as_ref()
        .map_or(expression.span().start, |around| around.span().end);

    let not_taken = condition.owner().part(Part::Then).filter(|_| !fact.holds);
    let is_assigned = |offset: usize| {
        let word = expression
            .root()
            .word_at(start + (offset + expression.text().len()) as u32 - 1)?;
        let site = word.whole().whole_pattern()?.owner();
        let comes_after =
            site.parts(Part::Value).any(|value| value.holds(expression)) && outermost.is_none();

        let is_on_way =
            !comes_after && not_taken.as_ref().is_none_or(|branch| !branch.holds(&word));
        (word.whole().text() == expression.text() && site.label() != "again" && is_on_way)
            .then_some(())
    };

    let between = expression.source().text.get(start as usize..end as usize);
    memchr::memmem::find_iter(between.unwrap_or_default(), expression.text())
        .any(|offset| is_assigned(offset).is_some())
}

/// The two sides of a comparison, and whether they are equal.
fn comparison(fact: &Fact) -> Option<(Node, Node, bool)> {
    let condition = &fact.condition;
    if condition.form() == Form::Arm {
        let switch = condition
            .ancestors()
            .find(|node| node.form() == Form::Match)?;
        let tag = switch.part(Part::Value)?.part(Part::Value)?;
        return Some((tag, condition.part(Part::Key)?, true));
    }

    let is_equal = match condition.label() {
        "equal" => fact.holds,
        "unequal" => !fact.holds,
        _ => return None,
    };
    let mut sides = condition.parts(Part::Item);
    Some((sides.next()?, sides.next()?, is_equal))
}

/// What must have been found on the way to an expression, the latest first. It stops at an
/// assignment to that expression.
fn facts_at(expression: &Node) -> Vec<Fact> {
    let mut facts = Vec::new();
    let mut add = |condition: Option<Node>, holds: bool| {
        facts.extend(condition.map(|condition| Fact { condition, holds }))
    };

    let way = std::iter::once(expression.clone()).chain(expression.ancestors());
    let runs_later = |node: &Node| match node.form() {
        Form::Declares(Kind::Member) => node.scope().form() != Form::Bundle,
        form => matches!(form, Form::Declares(_)),
    };

    for node in way.take_while(|node| !runs_later(node)) {
        let owner = node.owner();
        match (owner.form(), node.role()) {
            (Form::If, Part::Then) => add(owner.part(Part::Condition), true),
            (Form::If, Part::Else) => {
                let earlier = owner.parts(Part::Else).take(node.position());
                earlier.for_each(|other| add(other.part(Part::Condition), false));
                add(owner.part(Part::Condition), false);
            }
            (Form::And | Form::Or, Part::Item) if node.position() > 0 => {
                add(owner.part(Part::Item), owner.form() == Form::And)
            }
            _ => {}
        }

        // A case that the one before it falls into is not known to hold.
        let is_fallen_into = || {
            let earlier = node
                .earlier_siblings()
                .next()
                .filter(|earlier| earlier.role() == node.role());
            earlier.is_some_and(|earlier| !ends_by_leaving(&earlier))
        };
        if node.form() == Form::Arm && node.has(Part::Key) && !is_fallen_into() {
            add(Some(node.clone()), true);
        }
        if node.role() != Part::None && node.role() != Part::Value {
            continue;
        }

        for statement in node.earlier_siblings().take(MOST_STATEMENTS) {
            if assigns(&statement, expression) {
                return facts;
            }
            match statement.form() {
                Form::Assert => add(statement.part(Part::Condition), true),
                Form::If if statement.part(Part::Then).is_some_and(|then| leaves(&then)) => {
                    add(statement.part(Part::Condition), false)
                }
                _ => {}
            }
        }
    }
    facts
}

fn assigns(statement: &Node, expression: &Node) -> bool {
    let assignment = statement
        .descendants()
        .next()
        .filter(|first| matches!(first.form(), Form::Var | Form::Assign));
    assignment
        .and_then(|site| site.part(Part::Pattern))
        .is_some_and(|target| target.text() == expression.text())
}

/// Whether a block ends in `return`, `raise` or their like.
fn leaves(block: &Node) -> bool {
    let last = block
        .part(Part::Value)
        .filter(|_| block.form() == Form::Plain)
        .unwrap_or_else(|| block.clone());
    matches!(last.form(), Form::Return | Form::Leave)
}

/// Whether the last statement of a `case`, under no condition, is a `break` or its like.
fn ends_by_leaving(case: &Node) -> bool {
    let exits = case
        .descendants()
        .filter(|node| matches!(node.form(), Form::Return | Form::Leave));
    exits
        .max_by_key(|exit| exit.span().end)
        .is_some_and(|exit| {
            let after = Span {
                start: exit.span().end,
                ..case.span()
            };
            let mut around = exit.ancestors().take_while(|node| !node.is(case));

            after
                .of(&case.source().text)
                .iter()
                .all(|byte| b"};".contains(byte) || byte.is_ascii_whitespace())
                && around.all(|node| node.form() == Form::Plain && !is_loop(&node))
        })
}
