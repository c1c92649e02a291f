//! What the tests around an expression say of its type, as `isinstance(shape, Circle)` does.

use super::checker::Checker;
use super::meaning::Want;
use super::node::Node;
use super::types::Type;
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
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

        let facts = facts_at(expression);
        facts.iter().rev().fold(declared, |known, fact| {
            self.assuming(fact, expression, known)
        })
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

        let is_tagged = |option: &Type| {
            let member = self.member(option, &name, Want::Value);
            let written = member
                .first_binder()
                .and_then(|binder| binder.declaration()?.part(Part::Type)?.part(Part::Value));
            written.is_some_and(|written| written.specified() == literal.specified())
        };
        let kept: Vec<Type> = known
            .options()
            .into_iter()
            .filter(|option| is_tagged(option) == is_equal)
            .collect();
        if kept.is_empty() {
            known
        } else {
            Type::either(kept)
        }
    }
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
            node.earlier_siblings()
                .next()
                .is_some_and(|earlier| earlier.form() == Form::Arm && earlier.text().ends_with(':'))
        };
        if node.form() == Form::Arm && !is_fallen_into() {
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
