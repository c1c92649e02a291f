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
    /// In the call's file. `None` if the body itself names it.
    pub at: Option<Span>,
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
            let declared = models.filter(|model| is_model(model, sought));
            declared
                .take(1)
                .map(|model| item_of(model, call, Some(*at)))
        });
        made.collect()
    }

    /// What the macros that are called in a scope make under a name.
    pub fn made_in(&self, scope: &Node, sought: Sought) -> Option<Meaning> {
        let is_in_some_body =
            || !self.resolver.listings(sought.name).is_empty() || self.reads_libraries();
        let mut items = Vec::new();

        for call in scope
            .unnamed(Form::Call)
            .filter(|_| sought.want != Want::Macro)
        {
            let has_name = call
                .part(Part::Value)
                .is_some_and(|arguments| arguments.text().contains(sought.name));
            let is_its_path = call.part(Part::Callee).is_some_and(|callee| {
                callee.path() == sought.place.path() && callee.holds(sought.place)
            });

            let may_make_it = !is_its_path && (has_name || is_in_some_body());
            if let Some(matched) = may_make_it.then(|| self.matched_rule(&call)).flatten() {
                items.extend(self.made_by(&call, &matched, &matched.rule, sought));

                let fixed = matched
                    .rule
                    .binders_of(sought.name)
                    .into_iter()
                    .filter(|model| is_model(model, sought));
                items.extend(fixed.map(|model| item_of(model, &call, None)));
            }
        }
        Meaning::among(items, Doubt::Condition)
    }

    /// A member of a class that a macro makes.
    pub fn made_member(&self, class: &Applied, sought: Sought) -> Option<Meaning> {
        let (call, _) = call_in(&class.arguments)?;
        let items = self.made_by(&call, &*self.matched_rule(&call)?, &class.node, sought);
        Meaning::among(items, Doubt::Condition)
    }

    /// The name of what holds a made declaration: the class that is made with it, or the call's place.
    pub fn container_of(&self, made: &Made) -> String {
        let source = made.call.source();
        let in_body = || {
            let holder = Some(made.model.scope()).filter(|holder| holder.form().has_members())?;
            let variable = holder
                .part(Part::Name)
                .or_else(|| holder.part(Part::Type))?;
            let matched = self.matched_rule(&made.call)?;
            let (_, at) = matched.words.iter().rfind(|(own, at)| {
                own == variable.text() && made.at.is_none_or(|own| at.start < own.start)
            })?;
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
        Some(Meaning::of(item_of(model, &call, Some(at))))
    }
}

fn is_model(binder: &Binder, sought: Sought) -> bool {
    matches!(binder.way, Way::Declared(_)) && sought.want.admits(binder)
}

impl Made {
    pub fn name(&self) -> String {
        self.at.map_or_else(
            || self.model.word.name().to_owned(),
            |at| self.call.source().string(at).into_owned(),
        )
    }
}

fn item_of(model: Binder, call: &Node, at: Option<Span>) -> Item {
    Item::of(Entity::Made(Made {
        model,
        call: call.clone(),
        at,
    }))
}

/// A made class carries its call and its name among its arguments, and so does a made variant's enum.
pub fn with_call(checker: &Checker, made: &Made, of: Type) -> Type {
    let kind = made.model.kind();
    let with = |class: &Applied| {
        let is_itself = made
            .model
            .declaration()
            .is_some_and(|own| own == class.node);
        let name = if is_itself {
            made.name()
        } else {
            checker.container_of(made)
        };
        Applied {
            node: class.node.clone(),
            arguments: class
                .arguments
                .and([(made.call.key(), Type::Made(made.call.clone(), name.into()))]),
        }
    };

    match &of {
        _ if !kind.is_class() && !matches!(kind, Kind::Enum | Kind::Enumerator) => of,
        Type::Object(class) => Type::Object(with(class)),
        Type::Class(class) => Type::Class(with(class)),
        _ => of,
    }
}

/// The call that made a class, and the name that it gave.
pub fn call_in(arguments: &Arguments) -> Option<(Node, Arc<str>)> {
    arguments.iter().find_map(|(_, argument)| match argument {
        Type::Made(call, name) => Some((call.clone(), name.clone())),
        _ => None,
    })
}
