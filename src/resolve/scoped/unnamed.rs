//! Why a definition that no line names may be used all the same.

use super::hierarchy::node_of;
use super::node::Node;
use super::semantics::Scoped;
use crate::evidence::Use;
use crate::lang::Kind;
use crate::lang::grammar::Part;
use crate::lang::words::ascii_words;
use crate::resolve::{Decl, Semantics};

impl Scoped<'_> {
    /// Whether the language or a test runner calls it.
    pub(super) fn is_run_by_others(&self, definition: &Decl) -> bool {
        let name = definition.name();
        let is_entry_point = self.resolver().conventions().entry_points.names.has(name);

        // What implements a trait is needed for that, whoever calls it.
        let implements = definition
            .parent()
            .is_some_and(|block| block.kind == Kind::Extension && !block.value.is_empty());
        let is_test =
            node_of(definition).is_some_and(|node| node.parts(Part::Mark).any(marks_test));

        // Python's second `size = 1` is judged at the first.
        let is_repeat = Node::naming(definition)
            .and_then(|word| word.binder())
            .is_some_and(|binder| binder.is_repeat());

        is_entry_point
            || is_repeat
            || implements
            || is_test
            || definition.is_constructor()
            || self.checker.habits.called_unnamed.has(name)
    }

    pub(super) fn is_special_method(&self, function: &Decl) -> bool {
        function.kind.is_callable()
            && !function.is_constructor()
            && self.checker.habits.special_methods.has(function.name())
    }

    pub(super) fn hidden_use(&self, definition: &Decl) -> Option<Use> {
        let binder = Node::naming(definition)?.binder()?;

        let holder = self
            .class_of(definition)
            .filter(|_| definition.kind.is_callable());
        if holder.is_some_and(|class| !self.outside_bases(&class).is_empty()) {
            return Some(Use::OutsideBase);
        }

        let is_handed_on = |node: Node| node.parts(Part::Mark).any(|mark| self.hands_on(&mark));

        // `#[derive(Deserialize)]` makes a type's variants and fills its fields.
        let is_data = matches!(definition.kind, Kind::Member | Kind::Enumerator);
        let holders = binder
            .word
            .scopes()
            .filter(|scope| is_data && scope.form().has_members());
        if binder
            .declaration()
            .into_iter()
            .chain(holders)
            .any(is_handed_on)
        {
            return Some(Use::Marked);
        }

        self.checker
            .dialect
            .is_public(&binder)
            .then_some(Use::Public)
    }

    /// `@app.route("/")` gives its function to a framework, and `#[inline]` does not.
    fn hands_on(&self, mark: &Node) -> bool {
        let Some(attribute) = mark.text().strip_prefix(['@', '#']) else {
            return false;
        };

        let name = attribute.trim_start_matches('[');
        let habits = self.checker.habits;

        let is_plain = habits
            .plain_marks
            .iter()
            .any(|plain| name.starts_with(plain.as_str()));
        let is_plain_derive =
            || ascii_words(name.as_bytes()).all(|word| habits.plain_derives.has(word));
        !is_plain && !is_plain_derive()
    }
}

/// `#[test]`, `#[tokio::test]` and `@ParameterizedTest`.
fn marks_test(mark: Node) -> bool {
    let text = mark.text().to_ascii_lowercase();
    text.trim_end_matches(']').ends_with("test")
}
