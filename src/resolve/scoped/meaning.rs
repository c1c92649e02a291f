//! What a lookup asks for, and what it finds.

use std::sync::Arc;

use super::made::Made;
use super::node::{Binder, Node};
use super::types::{Arguments, Outsider};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};

/// The sort of thing that a name's place calls for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Want {
    Any,
    /// Or a module.
    Type,
    Value,
    Method,
    /// A value that is no method.
    Field,
    Macro,
}

impl Want {
    pub fn of(word: &Node) -> Want {
        let habits = word.habits();
        let whole = word.whole();
        let call = whole.owner_as(Part::Callee, Form::Call);

        if call.as_ref().is_some_and(|call| call.label() == "macro") {
            return Want::Macro;
        }
        match word.label() {
            "method" => return Want::Method,
            "field" => return Want::Field,
            _ => {}
        }
        if word.form() == Form::TypeWord || whole.owner_as(Part::Object, Form::Path).is_some() {
            return Want::Type;
        }

        let select = word.owner_as(Part::Name, Form::Select);
        let may_be_member = select.is_some() || habits.sees_members;
        if !habits.methods_apart_from_fields || !may_be_member {
            Want::Value
        } else if call.is_some() || select.is_some_and(|select| select.label() == "method") {
            Want::Method
        } else {
            Want::Field
        }
    }

    pub fn admits(self, binder: &Binder) -> bool {
        let habits = binder.word.habits();
        let kind = binder.kind();
        let is_type_parameter = binder.way == Way::TypeParameter;

        // Java's constructor has its class's name, and is not found by it.
        if binder
            .declaration()
            .is_some_and(|node| node.label() == "constructor")
        {
            return false;
        }
        if self == Want::Any || kind == Kind::Import {
            return true;
        }
        if self == Want::Macro || kind == Kind::Macro {
            return self == Want::Macro && kind == Kind::Macro;
        }

        let is_type = is_type_parameter
            || kind.is_type()
            || matches!(kind, Kind::Module | Kind::Namespace | Kind::Enumerator);
        let is_only_type = is_type_parameter
            || matches!(
                kind,
                Kind::Interface | Kind::Trait | Kind::Typedef | Kind::Module
            );
        let is_value = !habits.type_names_apart || habits.types_are_values || !is_only_type;

        match self {
            Want::Type => is_type || !habits.type_names_apart,
            Want::Method => {
                let is_apart =
                    habits.methods_apart_from_fields || habits.closed_functions && kind.is_object();
                kind.is_callable() || !is_apart
            }
            Want::Field => is_value && !(kind.is_callable() && habits.methods_apart_from_fields),
            // Rust's `Table::rows` is a method, though a field has that name.
            _ => is_value && !(kind == Kind::Member && habits.methods_apart_from_fields),
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Module {
    /// A file's root, or a module that is written in one.
    Scope(Node),
    /// A package that no one file stands for. Its language says how the text names it.
    Package(Arc<[u8]>),
}

#[derive(Clone)]
pub enum Entity {
    Bound(Binder),
    Module(Module),
    /// An expression with no name, such as a default export.
    Value(Node),
    Made(Made),
}

#[derive(Clone)]
pub struct Item {
    pub entity: Entity,
    /// What the way to it has made of the type parameters around it.
    pub arguments: Arguments,
    /// It was reached through an object.
    pub is_bound: bool,
}

impl Item {
    pub fn of(entity: Entity) -> Item {
        Item {
            entity,
            arguments: Arguments::default(),
            is_bound: false,
        }
    }

    pub fn binder(&self) -> Option<&Binder> {
        match &self.entity {
            Entity::Bound(binder) => Some(binder),
            _ => None,
        }
    }

    /// The same, as the declaration in its macro's body.
    pub fn as_model(&self, made: &Made) -> Item {
        Item {
            entity: Entity::Bound(made.model.clone()),
            ..self.clone()
        }
    }

    pub fn is_in_sketch(&self) -> bool {
        self.binder()
            .is_some_and(|binder| binder.word.is_in_sketch())
    }

    fn is_same(&self, other: &Item) -> bool {
        match (&self.entity, &other.entity) {
            (Entity::Bound(one), Entity::Bound(other)) => one.word == other.word,
            (Entity::Module(one), Entity::Module(other)) => one == other,
            (Entity::Value(one), Entity::Value(other)) => one == other,
            (Entity::Made(one), Entity::Made(other)) => {
                one.call == other.call && one.at == other.at
            }
            _ => false,
        }
    }
}

impl From<Binder> for Item {
    fn from(binder: Binder) -> Item {
        Item::of(Entity::Bound(binder))
    }
}

#[derive(Clone, Default)]
pub enum Meaning {
    /// Scopes and types do not tell.
    #[default]
    Unknown,
    Outside(Outsider),
    /// At least one, the likeliest first.
    Found(Vec<Item>, Confidence),
}

impl Meaning {
    pub fn of(item: impl Into<Item>) -> Meaning {
        Meaning::Found(vec![item.into()], Confidence::Proved)
    }

    pub fn module(module: Module) -> Meaning {
        Meaning::of(Item::of(Entity::Module(module)))
    }

    /// `None` if there are no items. Several are rivals, for the given cause.
    pub fn among(mut items: Vec<Item>, cause: Doubt) -> Option<Meaning> {
        let mut kept: Vec<Item> = Vec::new();
        for item in items.drain(..) {
            if !kept.iter().any(|known| known.is_same(&item)) {
                kept.push(item);
            }
        }

        let confidence = Confidence::proved_if(kept.len() == 1, cause);
        (!kept.is_empty()).then_some(Meaning::Found(kept, confidence))
    }

    /// What a name means if it has any one of some meanings. `None` if there are none.
    pub fn either(meanings: Vec<Meaning>, cause: Doubt) -> Option<Meaning> {
        if meanings.len() <= 1 {
            return meanings.into_iter().next();
        }

        let mut confidence = Confidence::Proved;
        let mut items = Vec::new();
        for meaning in &meanings {
            match meaning {
                Meaning::Found(found, own) => {
                    items.extend(found.iter().cloned());
                    confidence = confidence.and(*own);
                }
                Meaning::Outside(_) => confidence = confidence.doubting(Doubt::OutsideType),
                Meaning::Unknown => confidence = confidence.doubting(Doubt::GuessedType),
            }
        }

        // Several meanings from outside leave no doubt that it is from there.
        let is_outside = |meaning: &Meaning| match meaning {
            Meaning::Found(items, own) => own.is_proved() && items.iter().all(Item::is_in_sketch),
            other => matches!(other, Meaning::Outside(_)),
        };
        if meanings.iter().all(is_outside) {
            let described = meanings
                .iter()
                .find(|meaning| matches!(meaning, Meaning::Found(..)));
            return described.or(meanings.first()).cloned();
        }

        items.sort_by_key(Item::is_in_sketch);
        Some(
            Meaning::among(items, cause)
                .unwrap_or_default()
                .resting_on(confidence),
        )
    }

    /// That something is from outside is no guess, so a doubted one is not known.
    #[must_use]
    pub fn resting_on(self, confidence: Confidence) -> Meaning {
        match self {
            Meaning::Found(items, own) => Meaning::Found(items, own.and(confidence)),
            Meaning::Outside(_) if confidence <= Confidence::Doubted(Doubt::Condition) => self,
            _ => Meaning::Unknown,
        }
    }

    #[must_use]
    pub fn doubting(self, doubt: Doubt) -> Meaning {
        self.resting_on(Confidence::Doubted(doubt))
    }

    /// How sure it is that the meaning is among the items. Where those are twins, it surely is.
    pub fn coverage(&self) -> Confidence {
        match self {
            Meaning::Found(items, Confidence::Doubted(Doubt::Condition)) if items.len() > 1 => {
                Confidence::Proved
            }
            Meaning::Found(_, confidence) => *confidence,
            _ => Confidence::Proved,
        }
    }

    pub fn items(&self) -> &[Item] {
        match self {
            Meaning::Found(items, _) => items,
            _ => &[],
        }
    }

    pub fn first_binder(&self) -> Option<&Binder> {
        self.items().first()?.binder()
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Meaning::Found(..))
    }

    pub fn known(self) -> Option<Meaning> {
        (!matches!(self, Meaning::Unknown)).then_some(self)
    }
}
