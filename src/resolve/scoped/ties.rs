//! What a definition's name is tied to besides its uses: a base from outside, a file or a string.

use bstr::ByteSlice;

use super::layout::stem_of;
use super::semantics::Scoped;
use crate::lang::grammar::Form;
use crate::lang::{Kind, Span};
use crate::resolve::{Decl, Semantics};

impl Scoped<'_> {
    pub(super) fn may_have_unlisted_base(&self, member: &Decl) -> bool {
        let habits = self.checker.habits;

        // Only what stands in the `impl` of a trait can be that trait's.
        if habits.impl_blocks {
            let block = member
                .parent()
                .filter(|outer| outer.kind == Kind::Extension);
            return block.is_some_and(|block| !block.value.is_empty());
        }

        // `{ next() { … } }` has its names from whatever it is given to.
        let binder = self.word_at(member.at).and_then(|word| word.binder());
        if binder.is_some_and(|binder| binder.scope().form() == Form::Bundle) {
            return true;
        }

        let can_override =
            member.kind.is_callable() && (habits.structural || self.is_virtual(member));
        let Some(class) = self.class_of(member).filter(|_| can_override) else {
            return false;
        };

        // A file that has `@Override` is taken to have it on each method that overrides.
        let marks_overrides = self.source.text.contains_str("@Override");
        let may_be_unmarked = !habits.structural && !marks_overrides;
        habits.standard_methods.has(member.name())
            || may_be_unmarked && !self.outside_bases(&class).is_empty()
    }

    pub(super) fn has_name_of_file(&self, definition: &Decl) -> bool {
        let is_chief_type = self.checker.habits.types_name_files
            && definition.kind.is_type()
            && stem_of(&self.source.path) == definition.name().as_bytes();

        // `mod store;` has no body.
        is_chief_type
            || definition.kind == Kind::Module
                && !definition.text(definition.extent).contains(&b'{')
    }

    pub(super) fn takes_as_name(&self, literal: Span) -> bool {
        let list = &self.checker.habits.export_list;
        if list.is_empty() {
            return false;
        }

        // `T = TypeVar("T")` repeats its own name.
        let line = self.source.line_around(literal.start);
        let assigned = self
            .source
            .identifiers(line)
            .next()
            .map(|first| self.source.string(first));
        let is_repeated =
            |name: &str| self.source.string(literal).trim_matches(['"', '\'']) == name;

        assigned.is_some_and(|name| {
            name == *list || is_repeated(&name) && self.source.declared_at(line.start).is_some()
        }) || Decl::around(&self.source, literal.start).any(|decl| decl.name() == list)
    }
}
