//! From an import to what it takes, and from a module to what it has.

use super::checker::Checker;
use super::dialects::FOR_OTHER_SYSTEM;
use super::lookup::Sought;
use super::meaning::{Entity, Item, Meaning, Module, Want};
use super::node::{Binder, Node};
use super::types::{Outsider, Type};
use crate::evidence::Doubt;
use crate::lang::Span;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

/// The name that a module's one unnamed export goes by.
const DEFAULT: &str = "default";

impl Checker<'_> {
    /// What an imported name is. `None` if its module has no such thing of that sort.
    pub fn follow(&self, binder: &Binder, want: Want) -> Option<Meaning> {
        self.in_import(&binder.word, want)
    }

    /// What a word in an import means.
    pub fn in_import(&self, word: &Node, want: Want) -> Option<Meaning> {
        let work = || self.work_out_imported(word, want);
        self.memos().imports.get(&(word.key(), want), work)
    }

    fn work_out_imported(&self, word: &Node, want: Want) -> Option<Meaning> {
        if let Some(specifier) = word
            .ancestors()
            .take(2)
            .find(|node| node.form() == Form::Specifier)
        {
            // The `b` of `a.b.c` is the module `a.b`.
            let start = specifier.span().start;
            let spelled = word.source().string(Span {
                start,
                ..word.span()
            });
            return Some(self.dialect.module(self, word, &spelled));
        }

        let owner = word.owner();
        let sought = Sought {
            name: word.name(),
            want,
            place: word,
        };
        match (word.role(), owner.form()) {
            (Part::Name, Form::Import) => match owner.part(Part::Path) {
                Some(path) => self.imported_path(&path, want),
                None => self.whole_module(&owner.part(Part::From)?, want),
            },
            (Part::Fallback, _) => {
                let module = self.imported_path(&owner.part(Part::From)?, Want::Any)?;
                let default = Sought {
                    name: DEFAULT,
                    ..sought
                };
                self.imported_from(&module, default)
                    .or_else(|| self.whole_module(&owner.part(Part::From)?, want))
            }
            _ => {
                // All but the last word of a path are modules or types.
                let is_last = word.whole().role() == Part::Path || word.binder().is_some();
                let sought = if is_last {
                    sought
                } else {
                    Sought {
                        want: Want::Type,
                        ..sought
                    }
                };

                match word.qualifier().or_else(|| prefix_of(word)) {
                    Some(prefix) if word.text() == "self" => self.imported_path(&prefix, want),
                    Some(prefix) => {
                        self.imported_from(&self.imported_path(&prefix, Want::Type)?, sought)
                    }
                    None => self.dialect.first_of_path(self, sought),
                }
            }
        }
    }

    pub fn imported_path(&self, path: &Node, want: Want) -> Option<Meaning> {
        match path.form() {
            Form::Specifier => Some(self.dialect.module(self, path, path.specified())),
            _ => self.in_import(&path.last_word()?, want),
        }
    }

    /// What `require` gives: the module, unless that has put a value in its place.
    pub fn whole_module(&self, from: &Node, want: Want) -> Option<Meaning> {
        let module = self.imported_path(from, want)?;
        let replaced = match module.items().first().map(|item| &item.entity) {
            Some(Entity::Module(Module::Scope(scope))) => replacement_of(scope),
            _ => None,
        };
        let named = replaced.filter(|value| value.form().is_word() || value.form().is_function());
        Some(named.map_or(module, |value| self.exported_value(&value, want)))
    }

    fn imported_from(&self, module: &Meaning, sought: Sought) -> Option<Meaning> {
        let holder = self.type_named(module, Vec::new());
        match holder.peeled() {
            (Type::Module(module), confidence) => {
                Some(self.in_module(module, sought)?.resting_on(confidence))
            }
            _ => Some(self.member_of(&holder, sought)),
        }
    }

    /// A member of something from outside. The sketch describes the best known of them.
    pub fn in_outsider(&self, outsider: &Outsider, sought: Sought) -> Meaning {
        let is_module =
            outsider.is_standard && !outsider.last_name().starts_with(char::is_uppercase);
        let sketched = is_module
            .then(|| self.in_sketch(sought.name, sought.want))
            .flatten();

        sketched.unwrap_or_else(|| {
            let separator = if self.habits.separator.is_empty() {
                "."
            } else {
                &self.habits.separator
            };
            let name = if outsider.name.is_empty() {
                String::new()
            } else {
                format!("{}{separator}{}", outsider.name, sought.name)
            };
            Meaning::Outside(Outsider {
                name: name.into(),
                ..outsider.clone()
            })
        })
    }

    pub fn in_module(&self, module: &Module, sought: Sought) -> Option<Meaning> {
        self.in_unseen_module(module, sought, &mut Vec::new())
    }

    fn in_unseen_module(
        &self,
        module: &Module,
        sought: Sought,
        seen: &mut Vec<Module>,
    ) -> Option<Meaning> {
        if seen.contains(module) {
            return None;
        }
        seen.push(module.clone());

        let Module::Scope(scope) = module else {
            return self.dialect.inside(self, module, sought);
        };
        memo::step(|| {
            self.exported_by(scope, sought)
                .or_else(|| self.made_in(scope, sought))
                .or_else(|| self.dialect.inside(self, module, sought))
                .or_else(|| self.through_wildcards(scope, sought, seen))
                .or_else(|| {
                    self.member_of(&self.value(&replacement_of(scope)?), sought)
                        .known()
                        .map(|found| self.past_shorthand(found))
                })
        })
    }

    /// `module.exports = { area }` exports the function, and not a member that holds it.
    fn past_shorthand(&self, found: Meaning) -> Meaning {
        let shorthand = found
            .first_binder()
            .filter(|binder| binder.word.label() == "shorthand");
        shorthand.map_or(found.clone(), |binder| self.meaning(&binder.word))
    }

    fn exported_by(&self, scope: &Node, sought: Sought) -> Option<Meaning> {
        if sought.name == DEFAULT
            && let Some(value) = scope
                .unnamed(Form::Export)
                .filter_map(|export| export.part(Part::Fallback))
                .last()
        {
            return Some(self.exported_value(&value, sought.want));
        }

        let mut binders = scope.binders_of(sought.name);
        binders.retain(|binder| {
            binder.way != Way::Attached
                && sought.want.admits(binder)
                && self.dialect.is_exported(binder, sought.place)
        });
        self.choose(binders, sought.want)
    }

    fn exported_value(&self, value: &Node, want: Want) -> Meaning {
        if value.form().is_word() {
            return memo::step_once(value.key(), || self.bare(value, want));
        }
        match value.part(Part::Name).and_then(|name| name.binder()) {
            Some(binder) => Meaning::of(binder),
            None => Meaning::of(Item::of(Entity::Value(value.clone()))),
        }
    }

    /// What the wildcards of a scope make of a name. Those from outside are not known to have it.
    pub fn through_wildcards(
        &self,
        scope: &Node,
        sought: Sought,
        seen: &mut Vec<Module>,
    ) -> Option<Meaning> {
        let is_asked_inside =
            scope.source().file == sought.place.source().file && scope.holds(sought.place);
        let own_import = sought.place.import().filter(|_| is_asked_inside);

        let mut meanings = Vec::new();
        for wildcard in scope.unnamed(Form::Wildcard) {
            // `use a::*; use b::*;` can take `b` from `a`. The other way too would go round in circles.
            if own_import.as_ref().is_some_and(|own| own.holds(&wildcard)) {
                break;
            }
            let is_passed_on = if is_asked_inside {
                wildcard.label() != "export"
            } else {
                sought.name != DEFAULT && self.dialect.passes_on(&wildcard, sought.place)
            };
            // A library such as `libc` has hundreds of modules for other systems.
            let is_elsewhere = || {
                self.is_library(wildcard.path())
                    && self.dialect.unlikelihood(self, &wildcard) >= FOR_OTHER_SYSTEM
            };

            if is_passed_on && !is_elsewhere() {
                meanings.extend(self.through_wildcard(&wildcard, sought, seen));
            }
        }

        // `use std::io::*` does not make a name that `use super::*` brings any less its own.
        if meanings
            .iter()
            .any(|meaning| meaning.items().iter().any(|item| !item.is_in_sketch()))
        {
            meanings.retain(|meaning| meaning.items().iter().any(|item| !item.is_in_sketch()));
        }
        let cause = if self.habits.overloads {
            Doubt::Overload
        } else {
            Doubt::Condition
        };
        Meaning::either(meanings, cause)
    }

    fn through_wildcard(
        &self,
        wildcard: &Node,
        sought: Sought,
        seen: &mut Vec<Module>,
    ) -> Option<Meaning> {
        let holder = self.type_named(&self.source_of(wildcard)?, Vec::new());

        // What the wildcard takes is what its own file may see.
        let taken = Sought {
            place: wildcard,
            ..sought
        };
        let meanings = holder.options().into_iter().filter_map(|option| {
            let (option, confidence) = option.peeled();
            let found = match option {
                Type::Module(module) if self.dialect.wildcard_takes(module, sought.name) => {
                    self.in_unseen_module(module, taken, seen)
                }
                Type::Object(class) if !class.node.is_in_sketch() => {
                    self.inherited(&class.node, taken)
                }
                Type::Outside(outsider) => {
                    Some(self.in_outsider(outsider, sought)).filter(Meaning::is_found)
                }
                _ => None,
            };
            found.map(|found| found.resting_on(confidence))
        });
        Meaning::either(meanings.collect(), Doubt::Condition)
    }

    /// What a wildcard takes all from.
    pub fn source_of(&self, wildcard: &Node) -> Option<Meaning> {
        let from = wildcard.part(Part::From).or_else(|| prefix_of(wildcard))?;
        self.for_wildcard()?.imported_path(&from, Want::Type)
    }

    /// Whether a wildcard around a place takes names from a module that is not known.
    pub fn has_unknown_wildcard(&self, place: &Node) -> bool {
        let is_unknown = |wildcard: Node| {
            !wildcard.holds(place) && self.source_of(&wildcard).and_then(Meaning::known).is_none()
        };
        place
            .scopes()
            .any(|scope| scope.unnamed(Form::Wildcard).any(is_unknown))
    }
}

/// What an enclosing import takes a word from: the `a` of `from a import b` and of `use a::{b}`.
fn prefix_of(word: &Node) -> Option<Node> {
    let imports = word.ancestors().filter(|node| node.form().is_import());
    imports
        .filter_map(|import| import.part(Part::From))
        .find(|from| !from.holds(word))
}

/// The value of `module.exports = value`.
fn replacement_of(scope: &Node) -> Option<Node> {
    scope
        .unnamed(Form::Export)
        .filter_map(|export| export.part(Part::Value))
        .last()
}
