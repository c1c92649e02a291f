//! What a word means, by where it stands. Every question about a place starts here.

use super::checker::Checker;
use super::meaning::{Entity, Meaning, Module, Want};
use super::members::is_only_assigned;
use super::node::{Binder, Node};
use super::types::Type;
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};

impl Checker<'_> {
    pub fn meaning(&self, word: &Node) -> Meaning {
        self.memos()
            .meanings
            .get(&word.key(), || self.work_out(word))
    }

    fn work_out(&self, word: &Node) -> Meaning {
        if word.owner().form() == Form::Package {
            return Meaning::module(Module::Package([].into()));
        }
        if word.import().is_some() {
            return self.in_import(word, Want::Any).unwrap_or_default();
        }
        if let Some(binder) = word.binder().filter(|_| word.label() != "shorthand") {
            return self.bound_by(&binder);
        }
        if let Some(meaning) = self.as_key(word).filter(|_| !is_also_value(word)) {
            return meaning;
        }

        if has_lost_its_object(word) {
            return Meaning::Unknown;
        }

        let want = Want::of(word);
        let found = match word.qualifier() {
            Some(qualifier) => self
                .of_named_trait(&qualifier, word, want)
                .unwrap_or_else(|| self.member(&self.type_before_dot(&qualifier), word, want)),
            None => self
                .bare(word, want)
                .resting_on(Confidence::proved_if(!word.follows_error(), Doubt::Syntax)),
        };
        let found = self.of_expected_implementer(word, &found).unwrap_or(found);
        let found = self.among_overloads(word, found);

        // In a macro's body, all but its own names mean what they do where it is called.
        let is_own = |body: &Node| {
            found
                .first_binder()
                .is_some_and(|binder| binder.word.path() == body.path() && body.holds(&binder.word))
        };
        let body = word
            .ancestors()
            .find(|node| node.form() == Form::Declares(Kind::Macro));
        match body {
            Some(body)
                if found.is_found()
                    && !is_own(&body)
                    && !word.whole().text().starts_with("$crate") =>
            {
                found.doubting(Doubt::InMacro)
            }
            _ => found,
        }
    }

    /// The member that a word names besides what it means: the field of `Box { size }`.
    pub fn also_meant(&self, word: &Node) -> Option<Meaning> {
        if word.scope().form() == Form::Bundle && word.binder().is_some() {
            return self.in_expected(word);
        }

        // Go's embedded field has the name of its type.
        if self.habits.structural
            && let [item] = self.meaning(word).items()
            && let Entity::Value(base) = &item.entity
        {
            return Some(self.meaning(&base.last_word()?));
        }

        if let Some(shape) = untyped_shape_of(word) {
            return Some(self.member(&self.matched(&shape), word, Want::Field));
        }
        self.as_key(word)
            .filter(|_| word.binder().is_some() || is_also_value(word))
    }

    pub fn type_before_dot(&self, qualifier: &Node) -> Type {
        let whole = qualifier.owner();
        let is_type = matches!(
            qualifier.form(),
            Form::TypeWord | Form::OwnType | Form::Builtin
        );

        if whole.form() == Form::Path || is_type {
            self.written(qualifier).map(|named| match named {
                Type::Object(class) => Type::Class(class.clone()),
                other => other.clone(),
            })
        } else {
            self.value(qualifier)
        }
    }

    /// What the word that binds a name means: the first of its scope, unless each is a new one.
    fn bound_by(&self, binder: &Binder) -> Meaning {
        let word = &binder.word;
        let scope = binder.scope();

        if scope.form() == Form::Bundle && word.decl().is_none() {
            let expected = self.in_expected(word).filter(Meaning::is_found);
            return expected.unwrap_or_else(|| Meaning::of(binder.clone()));
        }
        // `socket.onopen = () => …` is in the outline, and may be a member that is declared elsewhere.
        if binder.way == Way::Attached
            && let Some(object) = word.qualifier()
        {
            let member = self.member(&self.value(&object), word, Want::Value).known();
            let is_known = self.value(&object).is_known();
            let itself = Meaning::of(binder.clone())
                .resting_on(Confidence::proved_if(is_known, Doubt::GuessedType));
            return member.unwrap_or(itself);
        }
        if scope.disowns(word.name()) {
            return self.bare(word, Want::Value);
        }
        if binder.way == Way::Member
            && let Some(inherited) = self.assigned_in_base(binder)
        {
            return inherited;
        }
        if !binder.is_repeat() {
            return Meaning::of(binder.clone());
        }

        let mut earlier = scope.binders_of(word.name());
        earlier.retain(|other| other.kind().is_object());
        if self.habits.rebinds {
            let pattern = word.whole_pattern();
            earlier.retain(|other| other.word.whole_pattern() == pattern);
        }
        Meaning::of(earlier.into_iter().next().unwrap_or_else(|| binder.clone()))
    }

    /// `self.size = 1` declares nothing where `size` is declared, be it the class's or a base's.
    fn assigned_in_base(&self, binder: &Binder) -> Option<Meaning> {
        let object = binder.word.qualifier()?;
        let found = self.member(&self.value(&object), &binder.word, Want::Value);
        let is_declared = !is_only_assigned(found.first_binder()?);
        is_declared.then_some(found)
    }

    /// The member that a key of `{ size: 1 }` stands for, in the type that its place expects.
    fn in_expected(&self, key: &Node) -> Option<Meaning> {
        let expected = self.expected(&key.scope());
        let mut options = expected.options();
        options.retain(|option| !matches!(option.peeled().0, Type::Function(_)));
        Some(self.member(&Type::either(options), key, Want::Value))
    }

    /// What a word means if it labels a value or a pattern.
    fn as_key(&self, word: &Node) -> Option<Meaning> {
        let entry = word.owner();
        if !entry.parts(Part::Key).any(|key| key.is(word)) {
            return None;
        }
        if entry.form() == Form::Arm {
            return self.constant_of_switch(word);
        }
        if entry.form() != Form::Entry {
            return None;
        }

        let holder = entry.owner();
        match holder.form() {
            Form::Construct => self.field_of(&self.constructed_type(&holder), word),
            Form::Shape => Some(self.member(&self.shape_type(&holder), word, Want::Field)),
            Form::Call | Form::New => Some(self.parameter_named(&holder, word)),
            Form::Apply => {
                let class = self.written(&holder.part(Part::Object)?);
                Some(self.member(&class, word, Want::Type))
            }
            // Java's `@Retry(times = 3)`
            _ => Some(self.member(&self.written(&holder.part(Part::Type)?), word, Want::Any)),
        }
    }

    /// In Go's `T{key: value}`, the key is a field, unless `T` is a map or a slice.
    fn field_of(&self, constructed: &Type, key: &Node) -> Option<Meaning> {
        let is_container =
            self.habits.lists_values && self.protocol(constructed, "index").is_some();
        (!is_container).then(|| self.member(constructed, key, Want::Field))
    }

    /// Java's `case RED:` is a constant of the enum that is switched on.
    fn constant_of_switch(&self, word: &Node) -> Option<Meaning> {
        if !self.habits.sees_members {
            return None;
        }
        let switch = word.ancestors().find(|node| node.form() == Form::Match)?;
        let switched = self.value(&switch.part(Part::Value)?);

        match switched.peeled().0 {
            Type::Object(class) if class.node.form() != Form::Declares(Kind::Enum) => None,
            Type::Object(_) => Some(self.member(&switched, word, Want::Field)),
            // With no type to go by, a constant in scope may be meant, or an enum's.
            _ => {
                let in_scope = self.bare(word, Want::Field);
                let is_outside = matches!(switched, Type::Outside(_)) && !in_scope.is_found();
                Some(if is_outside {
                    in_scope
                } else {
                    in_scope.doubting(Doubt::GuessedType)
                })
            }
        }
    }
}

/// Whether a key is its own value: Rust's `Box { size }`.
fn is_also_value(key: &Node) -> bool {
    key.role() == Part::Value
}

/// The pattern that a word takes a piece of, in `const { size } = box` and `const { size = 1 } = box`.
fn untyped_shape_of(word: &Node) -> Option<Node> {
    let piece = word
        .owner_as(Part::Pattern, Form::Default)
        .unwrap_or_else(|| word.clone());
    piece
        .owner_as(Part::Item, Form::Shape)
        .filter(|shape| !shape.has(Part::Type))
}

/// Whether a word is a member's name and a variable's, in an object or in a pattern.
pub fn is_shorthand(word: &Node) -> bool {
    let entry = word.owner();
    let is_key = entry.form() == Form::Entry && entry.parts(Part::Key).any(|key| key.is(word));

    word.label() == "shorthand"
        || untyped_shape_of(word).is_some()
        || is_key && (is_also_value(word) || word.binder().is_some())
}

/// Whether a word follows a dot that could not be parsed, as among a macro's arguments.
fn has_lost_its_object(word: &Node) -> bool {
    let before = &word.source().text[..word.span().start as usize];
    before.ends_with(b".")
        && !before.ends_with(b"..")
        && word.qualifier().is_none()
        && word.owner().form() != Form::Dotted
}
