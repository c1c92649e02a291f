//! What a name after a dot means, given the type before it.

use super::checker::Checker;
use super::lineage::Ancestor;
use super::lookup::Sought;
use super::meaning::{Entity, Item, Meaning, Want};
use super::node::{Binder, Node};
use super::types::{Applied, Arguments, Outsider, Type};
use crate::evidence::{Confidence, Doubt};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

impl Checker<'_> {
    pub fn member(&self, of: &Type, word: &Node, want: Want) -> Meaning {
        let sought = Sought {
            name: word.name(),
            want,
            place: word,
        };
        self.member_of(of, sought)
    }

    pub fn member_of(&self, of: &Type, sought: Sought) -> Meaning {
        memo::step(|| match of {
            Type::Unknown | Type::Never | Type::Null | Type::Made(..) => Meaning::Unknown,
            Type::Doubted(inner, doubt) => self.member_of(inner, sought).doubting(*doubt),
            Type::Without(_, names) if names.iter().any(|name| name == sought.name) => {
                Meaning::Unknown
            }
            Type::Without(inner, _) => self.member_of(inner, sought),
            Type::Keyed(..) => self.member_of(&self.looked_up(of.clone()), sought),
            Type::Module(module) => self.in_module(module, sought).unwrap_or_default(),
            Type::Object(class) | Type::Class(class) => self.in_class(of, class, sought),
            Type::Super(class) => {
                let own = self.own_object(class);
                self.in_lineage(&own, &self.ancestors_of(class), sought)
                    .unwrap_or_default()
            }
            Type::Outside(outsider) => self.in_outside_type(outsider, sought),
            Type::Tuple(items) => self.member_of(&self.tuple_class(items), sought),
            Type::Function(_) => self.in_root_class(of, sought).unwrap_or_default(),
            Type::Parameter(name) => memo::step_once((name.key(), sought.name), || {
                self.in_bounds(of, name, sought)
            }),
            Type::All(types) => self.in_any(types, sought).unwrap_or_default(),
            Type::Either(options) => self.in_each(options, sought),
        })
    }

    /// Code that is sound asks only for a member that the value has. So the options that are known
    /// to lack it have been ruled out, by some test that is not followed.
    fn in_each(&self, options: &[Type], sought: Sought) -> Meaning {
        let mut meanings = Vec::new();
        for option in options.iter().filter(|option| **option != Type::Null) {
            let found = self.member_of(option, sought);
            let is_described = matches!(
                option,
                Type::Object(_)
                    | Type::Class(_)
                    | Type::Function(_)
                    | Type::Tuple(_)
                    | Type::Without(..)
                    | Type::All(_)
            );
            let lacks_it = is_described && matches!(found, Meaning::Unknown);
            meanings.extend((!lacks_it).then_some(found));
        }

        // Where a value has one type, several can only be twins.
        let cause = if self.habits.fixed_types && !self.habits.overloads {
            Doubt::Condition
        } else {
            Doubt::Union
        };
        Meaning::either(meanings, cause).unwrap_or_default()
    }

    /// A member of what is several types at once. In TypeScript, all that have it declare it.
    fn in_any(&self, types: &[Type], sought: Sought) -> Option<Meaning> {
        let meanings = types
            .iter()
            .filter_map(|one| self.member_of(one, sought).known());
        let is_own = |meaning: &Meaning| meaning.items().iter().any(|item| !item.is_in_sketch());
        let (mut own, others): (Vec<Meaning>, Vec<Meaning>) = meanings.partition(is_own);

        if self.habits.fixed_types || self.habits.explicit_receiver {
            own.truncate(1);
        }
        Meaning::either(own, Doubt::Union).or_else(|| {
            let sketched = others.iter().find(|other| other.is_found());
            sketched
                .or(others.first().filter(|_| types.iter().all(Type::is_known)))
                .cloned()
        })
    }

    fn in_bounds(&self, of: &Type, name: &Node, sought: Sought) -> Meaning {
        let bounds = self.bounds(name, sought.place);
        let found = self.in_any(&bounds, sought);

        let found = match found {
            Some(Meaning::Found(items, confidence)) => {
                // `Self` in a bound's method is the parameter, and not the bound.
                let own = |item: Item| {
                    let class = item
                        .binder()
                        .map(|binder| (binder.scope().key(), of.clone()));
                    Item {
                        arguments: Arguments::from_iter(class).and(item.arguments.iter().cloned()),
                        ..item
                    }
                };
                return Meaning::Found(items.into_iter().map(own).collect(), confidence);
            }
            other => other,
        };

        let forwarded = || self.forwarded(of, sought);
        self.in_root_class(of, sought)
            .or_else(forwarded)
            .or_else(|| self.in_any_extension(sought, true))
            .or(found)
            .unwrap_or_default()
    }

    fn in_outside_type(&self, outsider: &Outsider, sought: Sought) -> Meaning {
        let of = Type::Outside(outsider.clone());
        if let Some(found) = self.in_extensions(&of, sought) {
            return found;
        }

        // Rust's `Guard<Table>` may be a pointer to a `Table`.
        let may_forward =
            self.habits.protocols.contains_key("forward") && sought.want != Want::Value;
        if outsider.is_vague() || may_forward {
            let held = outsider
                .arguments
                .iter()
                .rev()
                .map(|argument| self.member_of(argument, sought));
            let mut own =
                held.filter(|found| found.items().iter().any(|item| !item.is_in_sketch()));
            if let Some(found) = own.next() {
                return found.doubting(Doubt::GuessedType);
            }

            // What is only known to have to do with some types may be anything.
            let is_foreign = self.habits.closed_libraries && self.is_foreign(&of);
            if outsider.is_vague() && !is_foreign || !outsider.arguments.iter().all(Type::is_known)
            {
                return Meaning::Unknown;
            }
        }

        // `Address::LOCALHOST` is a value, whose type is not known.
        let name = outsider.last_name();
        let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_module =
            name.starts_with(char::is_lowercase) && sought.place.owner().form() != Form::Select;

        let extended = (!is_module)
            .then(|| self.in_any_extension(sought, is_type))
            .flatten();
        extended.unwrap_or_else(|| self.in_outsider(outsider, sought))
    }

    fn in_class(&self, of: &Type, class: &Applied, sought: Sought) -> Meaning {
        let lineage = self.lineage(class);
        let found = self
            .in_lineage(of, &lineage, sought)
            .or_else(|| self.in_extensions(of, sought))
            .or_else(|| self.in_root_class(of, sought))
            .or_else(|| self.forwarded(of, sought));
        if let Some(found) = found {
            return found;
        }

        // What is not found can only be in an ancestor that is not wholly described.
        if lineage.iter().any(|ancestor| !ancestor.of.is_known()) {
            return Meaning::Unknown;
        }
        let outside = lineage
            .iter()
            .find_map(|ancestor| self.as_outsider(ancestor));
        let extended = self.in_any_extension(sought, true);
        extended
            .or_else(|| Some(self.in_outsider(&outside?, sought)))
            .unwrap_or_default()
    }

    /// An ancestor that may have members which are not known.
    fn as_outsider(&self, ancestor: &Ancestor) -> Option<Outsider> {
        match &ancestor.of {
            Type::Outside(outsider) => Some(outsider.clone()),
            Type::Object(class) if class.node.is_in_sketch() && !is_marker(&class.node) => {
                Some(Outsider {
                    name: class.node.part(Part::Name)?.text().into(),
                    arguments: class.arguments.iter().map(|(_, one)| one.clone()).collect(),
                    is_standard: false,
                })
            }
            _ => None,
        }
    }

    /// A member of a class or its ancestors, as a bare name inside it finds one.
    pub fn inherited(&self, class: &Node, sought: Sought) -> Option<Meaning> {
        let own = self.own_object(class);
        let Type::Object(applied) = &own else {
            return None;
        };
        let root = || (sought.want == Want::Method).then(|| self.in_root_class(&own, sought))?;
        self.in_lineage(&own, &self.lineage(applied), sought)
            .or_else(root)
    }

    pub fn in_lineage(&self, of: &Type, lineage: &[Ancestor], sought: Sought) -> Option<Meaning> {
        // The depths of the ancestors so far whose members are not known.
        let mut unknown: Vec<usize> = Vec::new();
        let mut overloads: Vec<Meaning> = Vec::new();

        for (position, ancestor) in lineage.iter().enumerate() {
            let Some(class) = ancestor.class() else {
                // `{ ...shapes }` has all that the module `shapes` exports.
                if let Type::Module(module) = &ancestor.of
                    && let Some(found) = self.in_module(module, sought)
                {
                    return Some(found.resting_on(ancestor.confidence));
                }

                unknown.push(ancestor.depth);
                continue;
            };
            let own = self.own_member(of, class, sought);
            let Some(found) = own.filter(|found| self.passes_down(ancestor, found, sought.place))
            else {
                continue;
            };

            // Python takes the first base's member, and Go the one that lies the least deep.
            let may_hide = |&depth: &usize| {
                self.habits.first_base_wins || self.habits.structural && depth < ancestor.depth
            };
            let confidence =
                Confidence::proved_if(!unknown.iter().any(may_hide), Doubt::OutsideType);

            let declared = || self.annotated_in(of, &lineage[position + 1..], sought);
            let is_assigned = found.first_binder().is_some_and(is_only_assigned);
            let found = is_assigned.then(declared).flatten().unwrap_or(found);

            let found = found.resting_on(confidence.and(ancestor.confidence));
            if !self.habits.overloads || sought.want != Want::Method {
                return Some(found);
            }
            overloads.push(found);
        }

        if overloads.is_empty() {
            return None;
        }
        overloads.extend(self.in_root_class(of, sought));
        Some(self.without_overridden(&overloads))
    }

    /// Whether the members that an ancestor has are also those of what derives from it.
    fn passes_down(&self, ancestor: &Ancestor, found: &Meaning, place: &Node) -> bool {
        let is_kept = |binder: &Binder| {
            let is_private = self.habits.sees_members
                && statement_of(binder).is_some_and(|node| node.is_marked("private"));
            let is_asked_inside = binder.word.path() == place.path() && binder.scope().holds(place);
            is_private && !is_asked_inside || binder.way == Way::Attached && !ancestor.lends_methods
        };
        let mut items = found.items().iter();
        ancestor.depth == 0
            || !found.is_found()
            || !items.all(|item| item.binder().is_some_and(is_kept))
    }

    /// The `size: int` in a base, which a derived class's `self.size = 1` only sets.
    fn annotated_in(&self, of: &Type, bases: &[Ancestor], sought: Sought) -> Option<Meaning> {
        bases.iter().find_map(|base| {
            let found = self.own_member(of, base.class()?, sought)?;
            is_annotated(found.first_binder()?).then(|| found.resting_on(base.confidence))
        })
    }

    /// A member that one class declares, of an object of type `of`.
    fn own_member(&self, of: &Type, class: &Applied, sought: Sought) -> Option<Meaning> {
        let mut binders = class.node.binders_of(sought.name);
        binders.extend(self.dialect.attached(self, &class.node, sought.name));
        binders.retain(|binder| binder.way != Way::TypeParameter && sought.want.admits(binder));

        // A class and its objects can each have a member of one name.
        let is_class = matches!(of, Type::Class(_));
        let is_on_same_side = |binder: &Binder| {
            binder
                .declaration()
                .is_some_and(|node| node.is_marked("static"))
                == is_class
        };
        if !self.habits.overloads && binders.iter().any(is_on_same_side) {
            binders.retain(is_on_same_side);
        }

        let found = self
            .choose(binders, sought.want)
            .or_else(|| self.made_member(class, sought))
            .or_else(|| self.embedded_field(class, sought))
            .or_else(|| self.record_accessor(class, sought))?;
        let arguments = class.arguments.and([(class.node.key(), object_of(of))]);
        Some(reached(found, &arguments, of))
    }

    /// Go's `struct { Reader }` has a field `Reader`.
    fn embedded_field(&self, class: &Applied, sought: Sought) -> Option<Meaning> {
        if !self.habits.structural || class.node.form() == Form::Declares(Kind::Interface) {
            return None;
        }
        let base = class.node.parts(Part::Base).find(|base| {
            base.last_word()
                .is_some_and(|word| word.name() == sought.name)
        })?;
        Some(Meaning::of(Item::of(Entity::Value(base))))
    }

    /// Java's `record Point(int x)` has a method `x()`.
    fn record_accessor(&self, class: &Applied, sought: Sought) -> Option<Meaning> {
        let mut components = class
            .node
            .parts(Part::Takes)
            .filter_map(|component| component.part(Part::Name));
        Some(Meaning::of(
            components
                .find(|name| name.name() == sought.name)?
                .binder()?,
        ))
    }

    pub fn in_root_class(&self, of: &Type, sought: Sought) -> Option<Meaning> {
        self.own_member(of, &self.builtin_class(&self.habits.root_class)?, sought)
    }

    /// A member of what a Rust value dereferences to.
    fn forwarded(&self, of: &Type, sought: Sought) -> Option<Meaning> {
        let chains = self.habits.protocols.get("forward")?;
        if matches!(of, Type::Class(_))
            || sought.want == Want::Type
            || chains.iter().any(|chain| chain == sought.name)
        {
            return None;
        }

        let target = self.protocol(of, "forward").filter(|target| target != of)?;
        Some(self.member_of(&target, sought))
    }
}

/// The declaration of a method, or the statement that declares a field.
fn statement_of(member: &Binder) -> Option<Node> {
    member
        .declaration()
        .or_else(|| Some(member.word.whole_pattern()?.owner()))
}

/// `self.size = 1`, and not `self.size: int = 1`.
pub fn is_only_assigned(binder: &Binder) -> bool {
    binder.way == Way::Member && !is_annotated(binder)
}

fn is_annotated(binder: &Binder) -> bool {
    binder.word.whole().owner().has(Part::Type)
}

/// Whether a class of the sketch stands for one that has no members, such as Python's `Generic`.
fn is_marker(class: &Node) -> bool {
    class.is_marked("marker")
}

pub fn object_of(of: &Type) -> Type {
    match of {
        Type::Class(class) => Type::Object(class.clone()),
        other => other.clone(),
    }
}

/// A meaning as it is reached through a value of some type.
pub fn reached(found: Meaning, arguments: &Arguments, of: &Type) -> Meaning {
    let Meaning::Found(items, confidence) = found else {
        return found;
    };
    let each = |item: Item| Item {
        arguments: arguments.clone(),
        is_bound: !matches!(of, Type::Class(_)),
        ..item
    };
    Meaning::Found(items.into_iter().map(each).collect(), confidence)
}
