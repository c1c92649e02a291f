//! The places that run a constructor, though they name its class.

use super::hierarchy::decl_of;
use super::semantics::Scoped;
use super::types::Type;
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::Span;
use crate::lang::grammar::{Form, Part};
use crate::resolve::{Answer, Decl, Semantics, Symbol};

/// So many classes that inherit a constructor are looked for.
const MOST_HEIRS: usize = 500;

impl Scoped<'_> {
    /// The names that a call of a constructor can be written with.
    pub(super) fn names_constructing(&self, constructor: &Decl) -> Vec<String> {
        let Some(class) = self.class_of(constructor) else {
            return Vec::new();
        };
        let mut names = vec![class.name().to_owned()];
        names.extend(self.aliases(&class));

        // A derived class with no constructor of its own runs this one.
        let mut next = 0;
        while let Some(name) = names
            .get(next)
            .cloned()
            .filter(|_| next < MOST_HEIRS && !self.checker.habits.overloads)
        {
            let heirs = self.checker.naming_as_base(&name);
            let new: Vec<String> = heirs
                .iter()
                .map(|heir| heir.name().to_owned())
                .filter(|heir| !names.contains(heir))
                .collect();
            names.extend(new);
            next += 1;
        }
        self.resolver()
            .note_limit(class.name(), MOST_HEIRS, names.len());
        names.extend(["super", "this", "cls"].map(str::to_owned));
        names
    }

    pub(super) fn constructor_called_at(&self, at: Span) -> Option<Answer> {
        let checker = &self.checker;
        checker.resolver.ask(|| {
            let word = self.word_at(at)?;
            let call = word.call();

            // Java's `Shape::new` may mean any of the constructors.
            let reference = word.whole().owner_as(Part::Object, Form::Select);
            let callee = match (&call, reference) {
                (Some(call), _) => checker.callee(call),
                (None, Some(select)) if select.label() == "method" && !select.has(Part::Name) => {
                    checker.value(&word)
                }
                _ => return None,
            };
            let (Type::Class(class), confidence) = callee.peeled() else {
                return None;
            };

            let all = checker.constructors(class);
            let sureness = Confidence::proved_if(all.len() == 1, Doubt::Overload);
            let (chosen, sureness) = match &call {
                Some(call) => checker.fitting(all, call),
                None => (all, sureness),
            };
            let declared = chosen
                .iter()
                .filter(|one| one.node.form().is_function())
                .filter_map(|one| decl_of(&one.node));
            let mut symbols: Vec<Symbol> = declared
                .flat_map(|decl| self.definitions(&decl).symbols)
                .collect();
            symbols.dedup_by_key(|symbol| symbol.id());

            let reason = Reason::Constructs(class.node.part(Part::Name)?.text().to_owned());
            (!symbols.is_empty()).then(|| Answer::new(symbols, confidence.and(sureness), reason))
        })?
    }
}
