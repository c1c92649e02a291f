//! Reads the calls of macros that the conventions describe, such as `DEFINE_MUTEX(lock);` and
//! `TEST(Clock, Ticks) { … }`, as the declarations that they make.

use std::ops::Range;

use super::declarations::Head;
use super::{Scanner, Scope};
use crate::lang::conventions::{DefiningMacro, fill, last_argument};
use crate::lang::cpp::tokens::STRING;
use crate::lang::words::condensed;
use crate::lang::{Declaration, Kind, Traits, split_qualified};

impl Scanner<'_> {
    /// If a convention fits the call at `name`, adds what it defines. Returns the index after that.
    pub(super) fn defined_by_convention(
        &mut self,
        name: usize,
        head: &Head,
        scope: Scope,
    ) -> Option<usize> {
        let tokens = self.tokens;
        let convention = self.conventions.defining_macro(tokens.word(name))?;
        let after = tokens.after_call(name);
        let is_function = convention.kind == Kind::Function;
        if is_function && tokens.tag(after) != b'{' {
            return None;
        }

        let mut found = self.made_name(name, convention, scope)?;
        found.traits |= traits_by_convention(convention, head);
        found.extent = tokens.span(head.start..after);
        found.declarator = tokens.span(name..after);
        if is_function {
            if convention.paired {
                found.parameters = tokens.span(name + 1..after);
            }
            return Some(self.function_body(found, after, scope));
        }

        if convention.kind == Kind::Variable && scope.is_class() {
            found.kind = Kind::Member;
        }
        let mut end = after;
        if tokens.tag(after) == b'=' {
            end = self.statement_end(after);
            found.value = tokens.span(after + 1..end - 1);
        }
        self.outline.push(found);
        Some(end)
    }

    /// A declaration of the name that a convention makes of a call's arguments.
    fn made_name(
        &mut self,
        name: usize,
        convention: &DefiningMacro,
        scope: Scope,
    ) -> Option<Declaration> {
        let arguments = self.tokens.macro_arguments(name + 1);
        let part = |index: usize| self.part_of_name(arguments.get(index)?, convention.kind);
        let filled = fill(&convention.name, part)?;

        // The colons in a test's title qualify nothing.
        let (qualifier, own) = if convention.name.contains("::") {
            split_qualified(&filled)
        } else {
            ("", filled.as_str())
        };
        let own = self.outline.spell(own.as_bytes());
        let qualifier = self.outline.spell(qualifier.as_bytes());

        let last_used = last_argument(&convention.name).and_then(|index| arguments.get(index));
        let written = last_used.map_or(name, |argument| argument.start);

        let mut found = scope.declaration(own, convention.kind, self.tokens.at(written));
        found.container = self.outline.nest(scope.container, qualifier);
        found.traits.set(Traits::OUT_OF_LINE, !qualifier.is_empty());
        Some(found)
    }

    /// An argument gives a name if it is a word, an array such as `slots[4]`, or a test's title.
    fn part_of_name(&self, argument: &Range<usize>, kind: Kind) -> Option<String> {
        let tokens = self.tokens;
        let first = argument.start;
        let is_title = tokens.tag(first) == STRING && kind == Kind::Function;
        let is_word = argument.len() == 1 || tokens.tag(first + 1) == b'[';
        (is_title || is_word).then(|| condensed(tokens.word(first)).trim_matches('"').to_owned())
    }
}

fn traits_by_convention(convention: &DefiningMacro, head: &Head) -> Traits {
    let mut traits = Traits::BY_MACRO;
    traits.set(Traits::FILE_LOCAL, head.is_static());
    traits.set(
        Traits::DECLARATION,
        convention.declaration || head.is_extern,
    );
    traits.set(Traits::PAIRED_PARAMETERS, convention.paired);
    traits.set(Traits::TITLE, convention.title);
    traits
}
