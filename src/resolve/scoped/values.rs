//! The type of an expression.

use super::checker::Checker;
use super::lookup::{Sought, is_signature};
use super::made::with_call;
use super::meaning::{Entity, Item, Meaning, Want};
use super::node::{Binder, Node};
use super::types::{Applied, Arguments, Callable, Outsider, Type};
use crate::evidence::Doubt;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part, Way};
use crate::resolve::memo;

/// So many items of a list are looked at for its type.
const SAMPLED_ITEMS: usize = 8;

impl Checker<'_> {
    pub fn value(&self, node: &Node) -> Type {
        match node.form() {
            Form::Same | Form::Embedded | Form::Rest | Form::Assign => {
                self.value_of_part(&node.opened(), Part::Value)
            }
            _ => self.memos().values.get(&node.key(), || {
                self.looked_up(self.work_out_value(&node.opened()).bounded())
            }),
        }
    }

    /// A type with each `T["size"]` among its options worked out, by what is known of `T` by now.
    pub fn looked_up(&self, of: Type) -> Type {
        match &of {
            Type::Keyed(object, key) => memo::step(|| {
                let object = self.looked_up(Type::clone(object));
                self.looked_up(self.by_literal_key(&object, key).unwrap_or_default())
            }),
            Type::Doubted(inner, doubt) => self.looked_up(Type::clone(inner)).doubting(*doubt),
            Type::Either(options) => {
                Type::either(options.iter().map(|one| self.looked_up(one.clone())))
            }
            _ => of,
        }
    }

    pub fn value_of_part(&self, node: &Node, part: Part) -> Type {
        node.part(part)
            .map_or(Type::Unknown, |value| memo::step(|| self.value(&value)))
    }

    fn work_out_value(&self, node: &Node) -> Type {
        if let Some(special) = self.dialect.special_value(self, node) {
            return special;
        }
        let items = || node.parts(Part::Item).map(|item| self.value(&item));

        match node.form() {
            Form::Word | Form::TypeWord | Form::Select | Form::Path | Form::Dotted => {
                self.named_value(node)
            }
            Form::Own => self.own_value(node),
            Form::OwnType => self.own_type(node).class(),
            Form::Super => self.super_value(node),
            Form::Literal => self.literal(node),
            Form::Builtin => self.builtin_written(node),
            Form::Null => Type::Null,
            Form::Return | Form::Leave => Type::Never,
            Form::Apply => self.instantiated(node),
            Form::Call | Form::New => self.called(node),
            Form::Construct => self
                .constructed_type(node)
                .map(|constructed| match constructed {
                    Type::Object(variant)
                        if variant.node.form() == Form::Declares(Kind::Enumerator) =>
                    {
                        self.any_of_enum(&variant.node, &variant.arguments)
                    }
                    other => other.clone(),
                }),
            Form::Cast => self.written_part(node, Part::Type),
            Form::Index => self.indexed(node),
            Form::Protocol => {
                let operand = self.value_of_part(node, Part::Value);
                self.protocol(&operand, node.label()).unwrap_or_default()
            }
            Form::Tuple => Type::Tuple(items().collect()),
            Form::Bundle => Type::Object(Applied::bare(node.clone())),
            Form::Record | Form::Declares(Kind::Class) => self.own_object(node).class(),
            Form::Lambda | Form::Declares(Kind::Function) => Type::function(node.clone()),
            Form::Operator => self.operated(node),
            Form::Or => Type::either(items()),
            Form::And => node
                .parts(Part::Item)
                .next_back()
                .map_or(Type::Unknown, |last| self.value(&last)),
            Form::If => self.one_of(node.parts(Part::Then).chain(node.parts(Part::Else))),
            Form::Match => self.one_of(
                node.parts(Part::Item)
                    .filter_map(|arm| arm.part(Part::Value)),
            ),
            Form::Var => self.value_of_part(node, Part::Value),
            Form::Import => self.required(node),
            _ => Type::Unknown,
        }
    }

    /// The type of any one of some branches.
    pub fn one_of(&self, branches: impl Iterator<Item = Node>) -> Type {
        let types = branches.map(|branch| self.value(&branch));
        if !self.habits.fixed_types || self.habits.overloads {
            return Type::either(types);
        }

        // All have one type, so the branch that says the most counts: `Some(row)`, and not `None`.
        let mut best = Type::Unknown;
        for one in types.filter(|one| one.is_known() && *one != Type::Never) {
            if !has_unknown_argument(&one) {
                return one;
            }
            best = best.or_else(|| one);
        }
        best
    }

    fn named_value(&self, node: &Node) -> Type {
        let Some(word) = node.last_word() else {
            return Type::Unknown;
        };
        let meaning = self.meaning(&word);

        let declared = match meaning.first_binder() {
            Some(binder)
                if binder.kind().is_object()
                    && word.qualifier().is_none()
                    && meaning.items().len() == 1
                    && !binder.scope().form().has_members() =>
            {
                self.variable_at(binder, node)
                    .resting_on(meaning.coverage())
            }
            _ => self.type_of(&meaning),
        };
        self.narrowed(node, declared)
    }

    /// The type of what a name means.
    pub fn type_of(&self, meaning: &Meaning) -> Type {
        match meaning {
            Meaning::Unknown => Type::Unknown,
            Meaning::Outside(outsider) if outsider.arguments.is_empty() => {
                Type::Outside(outsider.clone())
            }
            Meaning::Outside(outsider) => outsider.yield_of(),
            Meaning::Found(items, _) => {
                Type::either(items.iter().map(|item| self.type_of_item(item)))
                    .resting_on(meaning.coverage())
            }
        }
    }

    pub fn type_of_item(&self, item: &Item) -> Type {
        let binder = match &item.entity {
            Entity::Bound(binder) => binder,
            Entity::Module(module) => return Type::Module(module.clone()),
            Entity::Value(node) if node.role() == Part::Base => {
                return self.written(node).with(&item.arguments);
            }
            Entity::Value(node) => return self.value(node),
            Entity::Made(made) => {
                return with_call(self, made, self.type_of_item(&item.as_model(made)));
            }
        };

        let kind = binder.kind();
        let declaration = binder.declaration();
        if let Some(function) = declaration
            .as_ref()
            .filter(|node| kind.is_callable() && !node.has(Part::Value))
        {
            return self.function_or_property(binder, function, item);
        }

        if let Some(variant) = declaration.filter(|_| kind == Kind::Enumerator) {
            return self.variant(&variant, item);
        }
        if kind == Kind::Enumerator {
            return self.own_object(&binder.scope());
        }
        if kind.is_type()
            || matches!(kind, Kind::Module | Kind::Namespace)
            || binder.way == Way::TypeParameter
        {
            let named = self.type_named(&Meaning::of(item.clone()), Vec::new());
            return if matches!(named, Type::Module(_)) {
                named
            } else {
                named.class().or_else(|| named)
            };
        }
        self.bound_type(binder).with(&item.arguments)
    }

    /// Rust's `Some` makes an `Option`, and `None` is one.
    fn variant(&self, variant: &Node, item: &Item) -> Type {
        if variant.has(Part::Item) {
            return Type::function(variant.clone()).with(&without_unknown(item));
        }
        self.any_of_enum(variant, &item.arguments)
    }

    fn any_of_enum(&self, variant: &Node, arguments: &Arguments) -> Type {
        let owner = variant.scope();
        self.own_object(&owner)
            .with(arguments)
            .with(&self.arguments_for(&owner, &[]))
    }

    /// The class or the variant whose fields a `Box { size: 1 }` gives.
    pub fn constructed_type(&self, construct: &Node) -> Type {
        if construct.has(Part::Type) {
            self.written_part(construct, Part::Type)
        } else {
            self.expected(construct)
        }
    }

    fn function_or_property(&self, binder: &Binder, function: &Node, item: &Item) -> Type {
        if self
            .habits
            .getters
            .iter()
            .any(|mark| function.is_marked(mark))
        {
            return self.result(function).with(&item.arguments);
        }

        // A function that has signatures is called by those alone.
        let namesakes = binder.scope().binders_of(binder.word.name()).into_iter();
        let signatures = namesakes
            .filter_map(|other| other.declaration())
            .filter(is_signature);
        let mut nodes: Vec<Node> = signatures.filter(|_| !self.habits.fixed_types).collect();
        if nodes.is_empty() {
            nodes.push(function.clone());
        }

        let callable = |node: Node| Callable {
            node,
            arguments: without_unknown(item),
            is_bound: item.is_bound,
        };
        Type::Function(nodes.into_iter().map(callable).collect())
    }

    /// `this`, and Java's `Outer.this`.
    fn own_value(&self, node: &Node) -> Type {
        if node.has(Part::Value) {
            return self.value_of_part(node, Part::Value).instance();
        }

        // A JavaScript `function` has a `this` of its own, and an arrow has not.
        let has_own = |scope: &Node| match scope.form() {
            Form::Declares(kind) if kind.is_callable() => {
                !scope.has(Part::Value) && !self.habits.fixed_types
            }
            Form::Lambda => scope.label() == "own",
            form => form.has_members() && form != Form::Bundle,
        };
        match node.scopes().find(has_own) {
            Some(function) if function.form().is_function() => self.receiver_of(&function),
            Some(class) if class.form() == Form::Declares(Kind::Trait) => Type::Parameter(class),
            Some(class) => {
                let member = node.ancestors().find(|member| {
                    member.scope().is(&class) && matches!(member.form(), Form::Declares(_))
                });
                self.own_or_class(&class, member.as_ref())
            }
            None => Type::Unknown,
        }
    }

    /// What `this` is in a function: as it is written, as its place expects, or its holder.
    fn receiver_of(&self, function: &Node) -> Type {
        if let Some(receiver) = function.part(Part::Receiver) {
            return self.written_part(&receiver, Part::Type);
        }

        let member = if function.role() == Part::Value {
            function.owner()
        } else {
            function.clone()
        };
        let holder = member.scope();
        if holder.form() != Form::Bundle
            && holder.form().has_members()
            && matches!(member.form(), Form::Declares(_))
        {
            return self.own_or_class(&holder, Some(&member));
        }

        let (wanted, confidence) = self.callables(&self.expected(function), function);
        let written = wanted.iter().find_map(|own| {
            Some(
                self.written(&own.node.part(Part::Receiver)?)
                    .with(&own.arguments),
            )
        });
        match written {
            Some(written) => written.resting_on(confidence),
            // Its caller chooses, and seldom chooses another.
            None if holder.form() == Form::Bundle => {
                Type::Object(Applied::bare(holder)).doubting(Doubt::GuessedType)
            }
            None => Type::Unknown,
        }
    }

    fn own_or_class(&self, class: &Node, member: Option<&Node>) -> Type {
        let own = self.own_object(class);
        if !self.habits.fixed_types && member.is_some_and(|member| member.is_marked("static")) {
            own.class()
        } else {
            own
        }
    }

    fn super_value(&self, node: &Node) -> Type {
        let Some(class) = node.scopes().find(|scope| scope.form().has_members()) else {
            return Type::Unknown;
        };
        let mut bases = self.direct_bases(&class);

        // Java's and TypeScript's other bases are interfaces.
        if !self.habits.explicit_receiver {
            let is_interface = |base: &Type| match base {
                Type::Object(base) => base.node.form() == Form::Declares(Kind::Interface),
                _ => false,
            };
            bases.retain(|base| !is_interface(base));
            bases.truncate(1);
        }
        if bases.len() <= 1 {
            return bases
                .pop()
                .unwrap_or_else(|| self.builtin(&self.habits.root_class, Vec::new()));
        }
        Type::Super(class)
    }

    fn literal(&self, node: &Node) -> Type {
        let sample = |part: Part| {
            let items = node.parts(part).take(SAMPLED_ITEMS);
            let one = self.one_of(items.filter(|item| item.form() != Form::Rest));
            let is_all = node.parts(part).nth(SAMPLED_ITEMS).is_none()
                && node.parts(part).all(|item| item.form() != Form::Rest);

            match one {
                Type::Never => Type::Unknown,
                one if is_all || self.habits.fixed_types => one,
                one => one.doubting(Doubt::GuessedType),
            }
        };

        let parts = [Part::Key, Part::Item]
            .into_iter()
            .filter(|&part| node.has(part));
        self.builtin(node.label(), parts.map(sample).collect())
    }

    /// `parse::<u8>` and `Vec::<u8>`
    fn instantiated(&self, node: &Node) -> Type {
        let given = self.written_items(node);
        self.value_of_part(node, Part::Object)
            .map(|generic| self.with_type_arguments(generic, &given))
    }

    pub fn with_type_arguments(&self, generic: &Type, given: &[Type]) -> Type {
        match generic {
            Type::Class(class) => Type::Class(Applied {
                node: class.node.clone(),
                arguments: self.arguments_for(&class.node, given),
            }),
            Type::Function(overloads) => {
                let each = |own: &Callable| {
                    let names = self
                        .type_parameters(&own.node)
                        .into_iter()
                        .map(|name| name.key());
                    let known = names
                        .zip(given.iter().cloned())
                        .filter(|(_, one)| one.is_known());
                    Callable {
                        arguments: own.arguments.and(known),
                        ..own.clone()
                    }
                };
                Type::Function(overloads.iter().map(each).collect())
            }
            Type::Outside(outsider) => Type::Outside(Outsider {
                arguments: given.into(),
                ..outsider.clone()
            }),
            other => other.clone(),
        }
    }

    fn indexed(&self, node: &Node) -> Type {
        let index = node.part(Part::Item);
        let position = index
            .as_ref()
            .and_then(|index| index.text().parse::<usize>().ok());

        self.value_of_part(node, Part::Object)
            .map(|object| match (object, position) {
                (Type::Tuple(_), Some(position)) => self.nth(object, position),
                (_, Some(position)) if node.label() == "field" => self.nth(object, position),
                // Python's `List[int]`, and Go's `Map[K]`.
                (Type::Class(_) | Type::Function(_), _) if !self.habits.type_names_apart => {
                    self.with_type_arguments(object, &self.written_items(node))
                }
                _ if index.as_ref().is_some_and(|index| index.label() == "Range") => object.clone(),
                _ => index
                    .as_ref()
                    .and_then(|index| self.by_literal_key(object, index))
                    .or_else(|| self.protocol(object, "index"))
                    .unwrap_or_default(),
            })
    }

    /// TypeScript's `options["size"]`.
    pub fn by_literal_key(&self, object: &Type, key: &Node) -> Option<Type> {
        let is_string = key.text().starts_with(['"', '\''])
            && self.habits.hoists
            && self.habits.type_names_apart;
        let sought = Sought {
            name: key.specified(),
            want: Want::Value,
            place: key,
        };
        let found = is_string.then(|| self.member_of(object, sought))?;
        found
            .items()
            .iter()
            .any(|item| !item.is_in_sketch())
            .then(|| self.type_of(&found))
    }

    /// An operator is taken to give the type of its first operand that is no literal. A class can
    /// make it give another.
    fn operated(&self, node: &Node) -> Type {
        let mut operands: Vec<Node> = node.parts(Part::Item).collect();
        operands.sort_by_key(|operand| operand.form() == Form::Literal);
        let first = operands
            .first()
            .map_or(Type::Unknown, |first| self.value(first));

        let is_built_in = matches!(&first, Type::Object(class) if class.node.is_in_sketch());
        if is_built_in || self.habits.structural {
            first
        } else {
            first.doubting(Doubt::GuessedType)
        }
    }

    /// `require("./shapes")`, and `import("./shapes")`.
    fn required(&self, node: &Node) -> Type {
        let module = node
            .part(Part::From)
            .and_then(|from| self.whole_module(&from, Want::Value));
        let module = self.type_of(&module.unwrap_or_default());
        if node.label() == "promise" {
            self.builtin("Promise", vec![module])
        } else {
            module
        }
    }
}

fn has_unknown_argument(of: &Type) -> bool {
    match of {
        Type::Object(class) => class
            .arguments
            .iter()
            .next()
            .is_some_and(|(_, first)| !first.is_known()),
        Type::Tuple(items) => items
            .iter()
            .any(|item| !item.is_known() || has_unknown_argument(item)),
        _ => matches!(of, Type::Doubted(..) | Type::Null),
    }
}

/// In `Box::new(shape)`, what `Box` leaves open is for the call to settle.
fn without_unknown(item: &Item) -> Arguments {
    let known = item
        .arguments
        .iter()
        .filter(|(_, argument)| argument.is_known() || item.is_bound);
    known.cloned().collect()
}
