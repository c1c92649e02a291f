//! What a bare name means: the nearest scope that binds it, then what its language adds.

use super::checker::Checker;
use super::lineage::Ancestor;
use super::meaning::{Item, Meaning, Module, Want};
use super::node::{Binder, Node};
use crate::evidence::{Confidence, Doubt};
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::{Kind, Span};

/// A name, and where it is asked for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub name: &'a str,
    pub want: Want,
    pub place: &'a Node,
}

/// What a lookup has passed on its way out.
#[derive(Default)]
struct Passed {
    /// The body of a function.
    body: bool,
    /// That of one which sees no locals around it, as Rust's `fn` does not.
    item: bool,
    /// A class with a base whose members are not known, or a lambda with a `this` that is not.
    unknown_base: bool,
}

impl Checker<'_> {
    pub fn bare(&self, word: &Node, want: Want) -> Meaning {
        self.lookup(Sought {
            name: word.name(),
            want,
            place: word,
        })
    }

    pub fn lookup(&self, sought: Sought) -> Meaning {
        // A constant can stand where a type does, as in `Buffer<SIZE>`, and a type in `typeof`.
        let in_other_namespace = || {
            let is_apart =
                self.habits.type_names_apart && matches!(sought.want, Want::Type | Want::Value);
            let is_whole_name = sought.place.owner().form() != Form::Path;
            (is_apart && is_whole_name).then(|| {
                self.in_scopes(Sought {
                    want: Want::Any,
                    ..sought
                })
            })?
        };

        let found = self
            .dialect
            .before(self, sought)
            .or_else(|| self.in_scopes(sought));
        found.unwrap_or_else(|| match self.dialect.beyond(self, sought) {
            found @ Meaning::Found(..) => found,
            other => in_other_namespace().unwrap_or(other),
        })
    }

    fn in_scopes(&self, sought: Sought) -> Option<Meaning> {
        let mut passed = Passed::default();

        for scope in sought.place.scopes() {
            if let Some(found) = self.in_scope(&scope, sought, &passed) {
                // In `new Thread() { … run() … }`, the base may have what the outer class has.
                let may_be_hidden =
                    passed.unknown_base && scope.form().has_members() && is_method_or_field(&found);
                return Some(
                    found.resting_on(Confidence::proved_if(!may_be_hidden, Doubt::OutsideType)),
                );
            }
            if scope.form().is_module() && self.habits.closed_modules && sought.want != Want::Macro
            {
                return None;
            }

            let is_in_body = scope
                .part(Part::Body)
                .is_some_and(|body| body.holds(sought.place));
            passed.body |= scope.form().is_function() && is_in_body;
            passed.unknown_base |= self.habits.sees_members
                && sought.want != Want::Type
                && scope.form().has_members()
                && self.has_unknown_base(&scope);
            passed.unknown_base |= scope.label() == "receiver";
            passed.item |=
                self.habits.closed_functions && scope.form() == Form::Declares(Kind::Function);
        }
        None
    }

    fn has_unknown_base(&self, class: &Node) -> bool {
        let is_unknown = |ancestor: &Ancestor| match ancestor.class() {
            Some(base) => {
                base.node.is_in_sketch() && base.node.form() != Form::Declares(Kind::Interface)
            }
            None => true,
        };
        let is_enum = matches!(class.form(), Form::Declares(Kind::Enum | Kind::Enumerator));
        !is_enum && self.ancestors_of(class).iter().any(is_unknown)
    }

    fn in_scope(&self, scope: &Node, sought: Sought, passed: &Passed) -> Option<Meaning> {
        if scope.disowns(sought.name) {
            let outer = scope.unnamed(Form::Outer).find(|outer| {
                outer
                    .parts(Part::Item)
                    .any(|word| word.name() == sought.name)
            });
            let is_global = outer.is_some_and(|outer| outer.label() == "global");
            return is_global.then(|| self.in_scope(&scope.root(), sought, passed))?;
        }

        let is_in_head = scope.parts(Part::Base).any(|base| base.holds(sought.place));
        let has_members = scope.form().has_members();
        let sees_own = !has_members
            || !is_in_head && !passed.body && self.habits.class_body_sees_members
            || !is_in_head && scope.form() == Form::Declares(Kind::Enum) && self.habits.hoists;

        let mut binders = scope.binders_of(sought.name);
        binders.retain(|binder| {
            let is_local = matches!(binder.way, Way::Variable | Way::Parameter);
            // In Java, a field can have the name of a type parameter.
            let yields_to_field =
                self.habits.sees_members && matches!(sought.want, Want::Value | Want::Field);
            let is_type_parameter = binder.way == Way::TypeParameter && !yields_to_field;

            (sees_own || is_type_parameter)
                && !(is_local && passed.item)
                && sought.want.admits(binder)
                && is_visible(binder, scope, sought.place)
        });

        self.choose(binders, sought.want)
            .or_else(|| self.receivers_parameter(scope, sought.name))
            .or_else(|| (!has_members).then(|| self.made_in(scope, sought))?)
            .or_else(|| {
                let sees_members = has_members && self.habits.sees_members && !is_in_head;
                sees_members.then(|| self.inherited(scope, sought))?
            })
            .or_else(|| scope.is_root().then(|| self.dialect.beside(self, sought))?)
            .or_else(|| {
                self.through_wildcards(scope, sought, &mut vec![Module::Scope(scope.clone())])
            })
    }

    /// In Go's `func (s Stack[T]) Top() T`, `T` is the first parameter of `Stack`.
    fn receivers_parameter(&self, method: &Node, name: &str) -> Option<Meaning> {
        let container = method.part(Part::Container)?;
        let unwrapped =
            std::iter::successors(Some(container), |node| node.part(Part::Value)).last()?;
        let position = unwrapped
            .parts(Part::Item)
            .position(|item| item.text() == name)?;

        let class = self
            .meaning(&unwrapped.last_word()?)
            .first_binder()?
            .declaration()?;
        Some(Meaning::of(
            self.type_parameters(&class).get(position)?.binder()?,
        ))
    }

    /// What a name means that one scope binds in all these ways.
    pub fn choose(&self, mut binders: Vec<Binder>, want: Want) -> Option<Meaning> {
        let is_variable = |binder: &Binder| {
            binder.kind().is_object() && binder.way != Way::Declared(Kind::Variable)
        };
        let is_twin =
            |binder: &Binder| matches!(binder.way, Way::Declared(_)) && self.habits.fixed_types;

        if binders.len() > 1 && binders.iter().any(is_variable) && !binders.iter().all(is_twin) {
            // `size = 1` in a class outranks `self.size = 2` in its methods.
            binders.sort_by_key(|binder| binder.way == Way::Member);

            if self.habits.rebinds {
                binders.retain(is_variable);
                return self.latest(&binders);
            }
            let first = binders.iter().position(is_variable)?;
            let mut position = 0..;
            binders.retain(|binder| position.next() == Some(first) || !is_variable(binder));

            // An assignment beside a `def` or an import is a fallback, or sets a property.
            let is_declared = binders
                .iter()
                .any(|binder| matches!(binder.way, Way::Declared(_)));
            binders.retain(|binder| binder.way != Way::Member || !is_declared);
            binders.sort_by_key(|binder| binder.way == Way::Variable);
        }

        self.drop_announcements(&mut binders);
        binders.sort_by_cached_key(|binder| self.dialect.unlikelihood(self, &binder.word));

        let (imports, own): (Vec<Binder>, Vec<Binder>) = binders
            .into_iter()
            .partition(|binder| binder.kind() == Kind::Import);
        let is_fallback = own.iter().all(|binder| binder.way == Way::Variable);
        let cause = if self.habits.overloads {
            Doubt::Overload
        } else {
            Doubt::Condition
        };
        let declared = Meaning::among(own.into_iter().map(Item::from).collect(), cause);

        let mut meanings: Vec<Meaning> = imports
            .iter()
            .filter_map(|import| self.follow(import, want))
            .collect();
        if declared.is_some() && self.habits.type_names_apart {
            // What comes from outside may be in any namespace, and so is in another.
            meanings.retain(Meaning::is_found);
        }
        if let Some(declared) = declared {
            meanings.insert(if is_fallback { meanings.len() } else { 0 }, declared);
        }
        Meaning::either(meanings, cause)
    }

    /// The last of some variables that hide each other. One under a `#[cfg]` may not be there.
    fn latest(&self, variables: &[Binder]) -> Option<Meaning> {
        let is_conditional = |variable: &Binder| {
            let site = variable.word.whole_pattern().map(|pattern| pattern.owner());
            site.is_some_and(|site| {
                site.parts(Part::Mark)
                    .any(|mark| mark.text().starts_with("#[cfg("))
            })
        };
        let first = variables
            .iter()
            .rposition(|variable| !is_conditional(variable))
            .unwrap_or(0);

        let mut rivals: Vec<&Binder> = variables[first..].iter().rev().collect();
        rivals.sort_by_cached_key(|variable| self.dialect.unlikelihood(self, &variable.word));
        Meaning::either(
            rivals
                .iter()
                .map(|variable| self.meaning(&variable.word))
                .collect(),
            Doubt::Condition,
        )
    }

    /// Drops the signatures of a function that has a body, and the setter of a property.
    fn drop_announcements(&self, binders: &mut Vec<Binder>) {
        if binders.len() < 2 || self.habits.overloads {
            return;
        }
        let is_announcement = |binder: &Binder| {
            let is_setter =
                |node: &Node| self.habits.setters.iter().any(|mark| node.is_marked(mark));
            binder
                .declaration()
                .is_some_and(|node| is_signature(&node) || is_setter(&node))
        };

        if binders.iter().all(is_announcement) {
            binders.truncate(1);
        } else {
            binders.retain(|binder| !is_announcement(binder));
        }
    }
}

fn is_method_or_field(found: &Meaning) -> bool {
    let is_one = |binder: &Binder| binder.kind().is_callable() || binder.kind().is_object();
    found.first_binder().is_some_and(is_one)
}

/// Whether a function is only one of the ways to call another of its name.
pub fn is_signature(function: &Node) -> bool {
    function.form() == Form::Declares(Kind::Prototype) || function.is_marked("overload")
}

/// Whether a bare name at a place can mean a binder of a scope around it.
fn is_visible(binder: &Binder, scope: &Node, place: &Node) -> bool {
    let holds_place = |part: Option<Node>| part.is_some_and(|part| part.holds(place));

    match binder.way {
        Way::Member | Way::Exported | Way::Attached => false,
        _ if binder.from > place.span().start => false,
        // `use log::log;`
        Way::Imported => {
            !holds_place(binder.word.import())
                || binder
                    .word
                    .import()
                    .is_some_and(|own| own.label() == "export")
        }
        // `class Base(Base):` derives from an earlier one.
        Way::Declared(Kind::Class) if !scope.habits().type_names_apart => !binder
            .word
            .owner()
            .parts(Part::Base)
            .any(|base| base.holds(place)),
        Way::Variable if is_out_of_its_test(binder, scope, place) => false,
        Way::Variable if !scope.form().is_function() && !scope.is_root() => {
            // `[row for row in row]`, and the `else` of `if let`.
            let site = binder.word.whole_pattern().map(|pattern| pattern.owner());
            let iterated = site
                .filter(|site| site.form() == Form::Each)
                .and_then(|each| each.part(Part::Value));
            !holds_place(iterated) && !holds_place(scope.part(Part::Else))
        }
        _ => true,
    }
}

/// The `row` of Java's `if (any instanceof Row row)` outlasts its statement only if a `!` turns the
/// test round.
fn is_out_of_its_test(variable: &Binder, scope: &Node, place: &Node) -> bool {
    let test = variable.word.owner();
    if test.label() != "test" {
        return false;
    }

    let is_block = |node: &Node| node.is(scope) || node.role() == Part::Body;
    let Some(statement) = test.ancestors().take_while(|node| !is_block(node)).last() else {
        return false;
    };
    let before_test = Span {
        end: test.span().start,
        ..statement.span()
    };
    !statement.holds(place) && !before_test.of(&place.source().text).contains(&b'!')
}
