//! What a macro declares where it is called. Its body is read once, as it is written, and a call
//! only says which word each of its variables stands for: `getter!(size)` makes the `fn $name` of
//! its body into `size`.

use std::sync::Arc;

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::{Entity, Item, Meaning, Want};
use super::node::{Binder, Node};
use super::types::{Applied, Arguments, Type};
use crate::evidence::Doubt;
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::{Kind, Span};

/// The rule that a call fits, and the words that its variables are given.
pub struct Matched {
    pub rule: Node,
    pub words: Vec<(String, Span)>,
}

/// A declaration in a macro's body, under the name that one call gives it.
#[derive(Clone)]
pub struct Made {
    pub model: Binder,
    pub call: Node,
    /// In the call's file.
    pub at: Span,
}

impl Checker<'_> {
    fn matched_rule(&self, call: &Node) -> Option<Arc<Matched>> {
        self.memos().macro_calls.get(&call.key(), || {
            let definition = self
                .meaning(&call.part(Part::Callee)?.last_word()?)
                .first_binder()?
                .declaration()?;
            self.dialect
                .matched(&definition.opened(), call)
                .map(Arc::new)
        })
    }

    /// What a call makes under a name of the declarations in one scope of its macro's body.
    fn made_by(&self, call: &Node, matched: &Matched, scope: &Node, sought: Sought) -> Vec<Item> {
        let named = matched
            .words
            .iter()
            .filter(|(_, at)| call.source().string(*at) == sought.name);
        let made = named.flat_map(|(variable, at)| {
            let models = scope.binders_of(variable).into_iter();
            let declared = models
                .filter(|model| matches!(model.way, Way::Declared(_)) && sought.want.admits(model));
            declared.take(1).map(|model| item_of(model, call, *at))
        });
        made.collect()
    }

    /// What the macros that are called in a scope make under a name.
    pub fn made_in(&self, scope: &Node, sought: Sought) -> Option<Meaning> {
        let mut items = Vec::new();
        for call in scope
            .unnamed(Form::Call)
            .filter(|_| sought.want != Want::Macro)
        {
            let has_name = call
                .part(Part::Value)
                .is_some_and(|arguments| arguments.text().contains(sought.name));
            if let Some(matched) = has_name.then(|| self.matched_rule(&call)).flatten() {
                items.extend(self.made_by(&call, &matched, &matched.rule, sought));
            }
        }
        Meaning::among(items, Doubt::Condition)
    }

    /// A member of a class that a macro makes.
    pub fn made_member(&self, class: &Applied, sought: Sought) -> Option<Meaning> {
        let call = call_in(&class.arguments)?;
        let items = self.made_by(&call, &*self.matched_rule(&call)?, &class.node, sought);
        Meaning::among(items, Doubt::Condition)
    }

    /// The name of what holds a made declaration: the class that is made with it, or the call's place.
    pub fn container_of(&self, made: &Made) -> String {
        let source = made.call.source();
        let in_body = || {
            let holder = made.model.scope();
            let variable = holder
                .part(Part::Name)
                .or_else(|| holder.part(Part::Type))?;
            let matched = self.matched_rule(&made.call)?;
            let (_, at) = matched
                .words
                .iter()
                .rfind(|(own, at)| own == variable.text() && at.start < made.at.start)?;
            Some(source.string(*at).into_owned())
        };
        in_body().unwrap_or_else(|| source.container_at(made.call.span().start))
    }

    /// What is named after the word at a span, if that is among a macro's arguments.
    pub fn made_at(&self, place: &Node, at: Span) -> Option<Meaning> {
        let is_among_items = |call: &Node| {
            call.label() == "macro" && call.scope().unnamed(Form::Call).any(|own| own == *call)
        };
        let call = std::iter::once(place.clone())
            .chain(place.ancestors())
            .find(is_among_items)?;
        if !call.part(Part::Value)?.span().contains(at.start) {
            return None;
        }

        let matched = self.matched_rule(&call)?;
        let (variable, _) = matched.words.iter().find(|(_, own)| *own == at)?;
        let mut models = matched
            .rule
            .every_binder()
            .filter(|model| matched.rule.holds(&model.word));
        let model = models
            .find(|model| model.word.text() == variable && matches!(model.way, Way::Declared(_)))?;
        Some(Meaning::of(item_of(model, &call, at)))
    }
}

fn item_of(model: Binder, call: &Node, at: Span) -> Item {
    Item::of(Entity::Made(Made {
        model,
        call: call.clone(),
        at,
    }))
}

/// A made class carries its call among its arguments.
pub fn with_call(made: &Made, of: Type) -> Type {
    let call = [(made.call.key(), Type::Made(made.call.clone()))];
    let with = |class: &Applied| Applied {
        node: class.node.clone(),
        arguments: class.arguments.and(call.clone()),
    };

    match &of {
        Type::Object(class)
            if made.model.kind() != Kind::Typedef && !made.model.kind().is_object() =>
        {
            Type::Object(with(class))
        }
        Type::Class(class) => Type::Class(with(class)),
        _ => of,
    }
}

fn call_in(arguments: &Arguments) -> Option<Node> {
    arguments.iter().find_map(|(_, argument)| match argument {
        Type::Made(call) => Some(call.clone()),
        _ => None,
    })
}
