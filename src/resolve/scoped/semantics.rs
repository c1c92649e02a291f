//! What the rest of the program asks of a file in one of these languages.

use std::sync::Arc;

use super::checker::{Checker, Libraries};
use super::hierarchy::{classes_in, classes_within, decl_of, node_of};
use super::lookup::{Sought, is_signature};
use super::meaning::{Meaning, Want};
use super::node::{Binder, Node};
use super::slots;
use super::types::{Applied, Type};
use crate::evidence::{Confidence, Doubt, Reason, Unnamed, Use};
use crate::index::RowId;
use crate::lang::grammar::{Form, Part, Way};
use crate::lang::{Include, Kind, Span};
use crate::resolve::guesses::Clues;
use crate::resolve::semantics::Resolution;
use crate::resolve::{Answer, Decl, Related, Resolver, Semantics, Symbol, memo};
use crate::source::Source;

pub struct Scoped<'r> {
    pub(super) source: Arc<Source>,
    pub(super) checker: Checker<'r>,
}

impl<'r> Scoped<'r> {
    pub fn new(resolver: &'r Resolver<'r>, source: &Arc<Source>) -> Scoped<'r> {
        let mut checker = Checker::new(resolver, source.language, Libraries::Unread);
        if checker.is_library(&source.path) {
            checker = checker.with_libraries();
        }
        Scoped {
            source: source.clone(),
            checker,
        }
    }

    /// Runs one question. If that runs out, the answer claims nothing.
    pub(super) fn ask<T: Default>(&self, question: impl FnOnce(&Checker) -> Option<T>) -> T {
        self.checker
            .resolver
            .ask(|| question(&self.checker))
            .flatten()
            .unwrap_or_default()
    }

    pub(super) fn word_at(&self, at: Span) -> Option<Node> {
        Node::around(&self.source, at)?.word_at(at.start)
    }

    fn binder_of(&self, symbol: &Symbol) -> Option<Binder> {
        let word = match symbol.decl() {
            Some(decl) => Node::naming(decl),
            None => self.word_at(symbol.at()),
        };
        word?.binder()
    }

    fn resolve_with(&self, checker: &Checker, at: Span) -> Resolution {
        // An assignment can be in the outline, and yet mean what is declared elsewhere.
        let is_assigned =
            |decl: &Decl| Node::naming(decl).is_some_and(|word| word.qualifier().is_some());
        let declared = Decl::written_at(&self.source, at.start)
            .filter(|decl| decl.kind.is_listed() && !is_assigned(decl));
        if let Some(decl) = declared {
            return Resolution::Found(self.definitions(&decl));
        }

        let resolve = || {
            let place = Node::around(&self.source, at)?.node_at(at.start);
            if let Some(made) = checker.made_at(&place, at) {
                return Some(checker.resolution(&place, &made));
            }

            match place.form() {
                Form::Word | Form::TypeWord => {
                    Some(checker.resolution(&place, &checker.meaning(&place)))
                }
                Form::Own | Form::OwnType | Form::Super => Some(self.class_at(checker, &place)),
                _ => self.in_format(checker, at),
            }
        };

        // A second look that runs out leaves the first answer as it is.
        let is_second_look = checker.libraries != self.checker.libraries;
        let resolved = if is_second_look {
            memo::short_question(resolve)
        } else {
            checker.resolver.ask(resolve)
        };
        resolved
            .flatten()
            .unwrap_or(Resolution::Open(Clues::default()))
    }

    /// `Self`, `this` and `super` lead to their classes.
    fn class_at(&self, checker: &Checker, keyword: &Node) -> Resolution {
        let class = match checker.value(keyword) {
            Type::Parameter(class) => Type::Object(Applied::bare(class)),
            other => other,
        };
        match classes_in(&class).into_iter().next() {
            Some(class) => Resolution::Found(Answer::new(
                vec![class.symbol],
                class.confidence,
                Reason::InScope(None),
            )),
            None => Resolution::Outside(Reason::Keyword),
        }
    }

    /// The functions of one name that stand side by side, with whether each only announces another.
    fn signatures_beside(&self, function: &Decl) -> Vec<(Decl, bool)> {
        let binder = Node::naming(function).and_then(|word| word.binder());
        let Some(binder) =
            binder.filter(|_| function.kind.is_callable() && !self.checker.habits.fixed_types)
        else {
            return Vec::new();
        };

        let namesakes = binder.scope().binders_of(function.name()).into_iter();
        let each = |other: Binder| {
            let node = other
                .declaration()
                .filter(|node| node.form().is_function())?;
            let is_setter = self
                .checker
                .habits
                .setters
                .iter()
                .any(|mark| node.is_marked(mark));
            Some((other.word.decl()?, is_setter || is_signature(&node)))
        };
        namesakes.filter_map(each).collect()
    }

    fn type_of_symbol(&self, checker: &Checker, symbol: &Symbol) -> Option<Type> {
        let binder = self.binder_of(symbol)?;
        let meaning = Meaning::of(binder.clone());

        Some(match binder.declaration() {
            Some(alias) if binder.kind() == Kind::Typedef => {
                checker.written_part(&alias, Part::Type)
            }
            _ if binder.kind().is_type() => checker.type_named(&meaning, Vec::new()),
            _ => match checker.type_of(&meaning) {
                Type::Function(overloads) if binder.kind().is_callable() => {
                    Type::either(overloads.iter().map(|one| checker.result(&one.node)))
                }
                other => checker.looked_up(other),
            },
        })
    }
}

impl Semantics for Scoped<'_> {
    fn resolver(&self) -> &Resolver<'_> {
        self.checker.resolver
    }

    fn source(&self) -> &Arc<Source> {
        &self.source
    }

    fn resolve(&self, at: Span) -> Resolution {
        self.resolve_with(&self.checker, at)
    }

    fn resolve_outside(&self, at: Span, own: &Resolution) -> Option<Answer> {
        let is_open = match own {
            Resolution::Found(answer) => matches!(
                answer.confidence().doubt(),
                Some(Doubt::OutsideType | Doubt::GuessedType)
            ),
            Resolution::Outside(reason) => !matches!(reason, Reason::Keyword | Reason::Package),
            Resolution::Open(_) => true,
        };
        if !is_open || self.checker.reads_libraries() || !self.source.is_code(at.start) {
            return None;
        }

        match (self.resolve_with(&self.checker.with_libraries(), at), own) {
            (Resolution::Found(answer), Resolution::Found(own)) => {
                Some(answer).filter(|answer| answer.confidence() < own.confidence())
            }
            (Resolution::Found(answer), _) => Some(answer),
            (Resolution::Outside(reason), Resolution::Open(_)) => {
                Some(Answer::nothing(Some(reason)))
            }
            _ => None,
        }
    }

    fn also_means(&self, at: Span) -> Option<Resolution> {
        self.checker.resolver.ask(|| {
            let word = self.word_at(at)?;
            Some(
                self.checker
                    .resolution(&word, &self.checker.also_meant(&word)?),
            )
        })?
    }

    fn may_override_outside(&self, member: &Decl) -> bool {
        self.may_have_unlisted_base(member)
    }

    fn is_named_after_file(&self, definition: &Decl) -> bool {
        self.has_name_of_file(definition)
    }

    fn is_naming_string(&self, literal: Span) -> bool {
        self.takes_as_name(literal)
    }

    fn is_shorthand(&self, at: Span) -> bool {
        self.word_at(at)
            .is_some_and(|word| super::words::is_shorthand(&word))
    }

    fn takes(&self, function: &Decl, count: usize) -> bool {
        node_of(function).is_none_or(|node| slots::take(&slots::written_by(&node), count))
    }

    fn definitions(&self, decl: &Decl) -> Answer {
        let all = self.signatures_beside(decl);
        let is_announcement = all.iter().any(|(own, announces)| own == decl && *announces);

        // With no body anywhere, the first signature stands for them all.
        let meant = all
            .iter()
            .find(|(_, announces)| !announces)
            .or(all.first())
            .filter(|_| is_announcement);
        Answer::proved(
            meant.map_or(decl, |(own, _)| own).clone().into(),
            Reason::DeclaredHere,
        )
    }

    fn declarations(&self, definition: &Decl) -> Vec<Decl> {
        let all = self.signatures_beside(definition).into_iter();
        all.filter(|(own, announces)| *announces && own != definition)
            .map(|(own, _)| own)
            .collect()
    }

    fn twins(&self, definition: &Decl) -> Vec<Decl> {
        self.ask(|checker| {
            let binder = Node::naming(definition)?
                .binder()
                .filter(|_| !checker.habits.overloads)?;
            let word = &binder.word;
            let beside = binder.scope().is_root().then(|| {
                checker.dialect.beside(
                    checker,
                    Sought {
                        name: word.name(),
                        want: Want::Any,
                        place: word,
                    },
                )
            });

            let mut all = binder.scope().binders_of(word.name());
            all.extend(
                beside
                    .flatten()
                    .iter()
                    .flat_map(Meaning::items)
                    .filter_map(|item| item.binder().cloned()),
            );
            all.retain(|other| other.way == binder.way && other.way != Way::Attached);

            // Go's method can be written once in a file for each system.
            let class = checker
                .habits
                .structural
                .then(|| checker.holder_of(definition));
            if let Some(class) = class.flatten().as_ref().and_then(node_of) {
                all.extend(checker.dialect.attached(checker, &class, word.name()));
            }

            all.retain(|other| other.word != *word);
            Some(all.iter().filter_map(|other| other.word.decl()).collect())
        })
    }

    fn is_confined(&self, symbol: &Symbol) -> bool {
        let is_nameable_argument = || {
            let function = self.binder_of(symbol).map(|binder| binder.scope());
            self.checker.habits.named_arguments
                && function.is_some_and(|function| function.has(Part::Name))
                && !matches!(&*symbol.name(), "self" | "cls")
        };
        match symbol.kind() {
            Kind::Member | Kind::Variable => false,
            Kind::Argument => !is_nameable_argument(),
            _ => symbol.is_local(),
        }
    }

    fn is_declaration(&self, at: Span) -> bool {
        let Some(word) = self.word_at(at) else {
            return Decl::written_at(&self.source, at.start).is_some();
        };

        let is_own = |binder: Binder| {
            let is_use_too = binder.scope().form() == Form::Bundle
                || word.whole_pattern().is_some()
                    && word
                        .ancestors()
                        .take(2)
                        .any(|node| node.form() == Form::Shape);
            binder.kind() != Kind::Import
                && word.qualifier().is_none()
                && !binder.is_repeat()
                && !is_use_too
        };
        word.binder().is_some_and(is_own)
    }

    fn types(&self, symbol: &Symbol) -> Vec<Related> {
        let with = |checker: Checker| {
            self.ask(|_| Some(classes_within(&self.type_of_symbol(&checker, symbol)?)))
        };
        let own = with(self.checker);
        if own.is_empty() {
            with(self.checker.with_libraries())
        } else {
            own
        }
    }

    fn describe_local(&self, symbol: &Symbol) -> Option<String> {
        let described = self.checker.resolver.ask(|| {
            self.checker
                .describe(&self.type_of_symbol(&self.checker, symbol)?)
        })??;
        Some(format!("{}: {described}", symbol.name())).filter(|_| symbol.is_local())
    }

    fn class_meant(&self, symbol: &Symbol) -> Option<Related> {
        let is_class = |decl: &&Decl| {
            node_of(decl).is_some_and(|node| {
                node.form().has_members() && decl.kind != Kind::Enumerator
                    || node.form().is_module()
                    || node.label() == "distinct"
            }) || decl.kind.is_type() && decl.children().next().is_some()
        };
        match symbol.decl().filter(is_class) {
            Some(class) => Some(Related::new(class.clone(), Confidence::Proved)),
            None => self.types(symbol).into_iter().next(),
        }
    }

    fn class_of(&self, method: &Decl) -> Option<Decl> {
        if method.kind == Kind::Member {
            return method.parent().filter(|holder| holder.kind.is_type());
        }
        self.checker
            .resolver
            .ask(|| self.checker.holder_of(method))?
    }

    fn members(&self, class: &Decl) -> Vec<Related> {
        let members = self
            .ask(|checker| Some(checker.members_of(class)))
            .into_iter();
        members
            .map(|member| Related::new(member, Confidence::Proved))
            .collect()
    }

    fn member(&self, class: &Decl, name: &str) -> Option<Answer> {
        let found = self.checker.resolver.ask(|| {
            let place = Node::naming(class)?;
            let holder = self
                .checker
                .type_named(&Meaning::of(place.binder()?), Vec::new());
            let meaning = self.checker.member_of(
                &holder,
                Sought {
                    name,
                    want: Want::Any,
                    place: &place,
                },
            );
            Some(self.checker.resolution(&place, &meaning))
        });

        match found?? {
            Resolution::Found(answer) => Some(Answer::new(
                answer.symbols.clone(),
                answer.confidence(),
                Reason::MemberOf(class.qualified()),
            )),
            _ => None,
        }
    }

    fn bases(&self, class: &Decl) -> Vec<Related> {
        self.ask(|checker| {
            Some(
                checker
                    .direct_bases(&node_of(class)?)
                    .iter()
                    .flat_map(classes_in)
                    .collect(),
            )
        })
    }

    fn ancestors(&self, class: &Decl) -> Vec<Related> {
        self.ask(|checker| Some(checker.related_ancestors(&node_of(class)?)))
    }

    fn outside_bases(&self, class: &Decl) -> Vec<String> {
        self.ask(|checker| {
            let ancestors = checker.ancestors_of(&node_of(class)?);
            let is_outside = |of: &&Type| {
                classes_in(of)
                    .iter()
                    .all(|base| checker.is_library(&base.symbol.source().path))
            };
            let outside = ancestors
                .iter()
                .map(|ancestor| &ancestor.of)
                .filter(is_outside);

            let name = |of: &Type| Some(checker.describe(of)?.split(['<', '[']).next()?.to_owned());
            Some(outside.filter_map(name).collect())
        })
    }

    fn implemented(&self, class: &Decl) -> Vec<Related> {
        self.ask(|checker| Some(checker.implemented(class)))
    }

    fn implementers(&self, interface: &Decl) -> Vec<Related> {
        // A constant of Java's enum can have a body, which derives from the enum.
        if interface.kind == Kind::Enum && self.checker.habits.sees_members {
            let has_body = |constant: &Decl| {
                constant.kind == Kind::Enumerator && constant.children().next().is_some()
            };
            let constants = interface.children().filter(has_body);
            return constants
                .map(|constant| Related::new(constant, Confidence::Proved))
                .collect();
        }

        // It tries many types, each of which is a question of its own.
        self.checker.implementers(interface)
    }

    fn has_unnamed_heirs(&self, class: &Decl) -> bool {
        let is_protocol = || {
            class
                .source
                .identifiers(class.value)
                .any(|word| class.text(word) == b"Protocol")
        };
        let fits_lambdas = || {
            class
                .children()
                .filter(|method| method.kind == Kind::Prototype)
                .count()
                == 1
        };

        let habits = self.checker.habits;
        let is_interface = class.kind == Kind::Interface;
        !habits.fixed_types && (is_interface || is_protocol())
            || habits.functional_interfaces && is_interface && fits_lambdas()
    }

    fn is_virtual(&self, method: &Decl) -> bool {
        let habits = self.checker.habits;
        if method.kind == Kind::Member {
            return self.has_open_members();
        }
        if method.is_associated() {
            return true;
        }
        let Some(node) = node_of(method).filter(|_| !method.is_constructor()) else {
            return false;
        };

        if habits.fixed_types && !habits.overloads {
            return matches!(
                node.scope().form(),
                Form::Declares(Kind::Trait | Kind::Interface)
            );
        }
        let is_hidden_not_overridden = habits.overloads && node.is_marked("static");
        !node.is_marked("private") && !is_hidden_not_overridden
    }

    fn has_open_members(&self) -> bool {
        !self.checker.habits.fixed_types
    }

    fn is_import(&self, at: Span) -> bool {
        self.word_at(at).is_some_and(|word| word.import().is_some())
    }

    fn declares_override(&self, method: &Decl) -> bool {
        node_of(method).is_some_and(|node| node.is_marked("Override") || node.is_marked("override"))
    }

    fn counterpart(&self, class: &Decl, method: &Decl) -> Option<Related> {
        if !method.kind.is_callable() {
            let own = class.named_inside(method.name()).next()?;
            return Some(Related::new(own, Confidence::Proved));
        }

        let found: Vec<Node> =
            self.ask(|checker| Some(checker.counterparts(&node_of(class)?, &node_of(method)?)));
        let confidence = Confidence::proved_if(found.len() == 1, Doubt::Overload);
        Some(Related::new(decl_of(found.first()?)?, confidence))
    }

    fn imports(&self, include: &Include) -> (Vec<RowId>, Confidence) {
        let source = &self.source;
        let spelled = include.name(&source.text, source.outline());

        // A `mod name;` can have an attribute that says where its file is.
        if let Some(module) =
            Decl::written_at(source, include.at.start).and_then(|decl| node_of(&decl))
        {
            let file = self.checker.dialect.module_file(&self.checker, &module);
            let rows = file.items().iter().filter_map(|item| {
                self.checker
                    .row_for(&self.checker.symbol_of(item)?.source().path)
            });
            let confidence = Confidence::proved_if(file.items().len() <= 1, Doubt::Condition);
            return (rows.collect(), confidence);
        }

        let own = self.checker.imported_files(&source.path, spelled);
        if own.0.is_empty() {
            self.checker
                .with_libraries()
                .imported_files(&source.path, spelled)
        } else {
            own
        }
    }

    fn aliases(&self, decl: &Decl) -> Vec<String> {
        let binder = Node::naming(decl).and_then(|word| word.binder());
        binder
            .filter(|binder| !binder.scope().form().has_members() || decl.kind == Kind::Enumerator)
            .map(|binder| self.checker.aliases(&binder))
            .unwrap_or_default()
    }

    fn names_of_module(&self) -> Vec<String> {
        self.checker.names_of_file(&self.source)
    }

    fn is_needed_unnamed(&self, definition: &Decl) -> bool {
        self.is_run_by_others(definition)
    }

    fn runs_unnamed(&self, function: &Decl) -> Option<Unnamed> {
        self.is_special_method(function)
            .then_some(Unnamed::SpecialMethod)
    }

    fn unseen_use(&self, definition: &Decl) -> Option<Use> {
        self.hidden_use(definition)
    }

    fn places_of(&self, name: &str) -> Vec<Span> {
        let mut places = self.source.occurrences(name);
        places.extend(self.places_in_strings(name));
        places
    }

    fn constructor_aliases(&self, constructor: &Decl) -> Vec<String> {
        self.names_constructing(constructor)
    }

    fn constructed_at(&self, at: Span) -> Option<Answer> {
        self.constructor_called_at(at)
    }

    /// Only a constructor that has its class's name is what that name means.
    fn is_written_as_call(&self, at: Span) -> bool {
        let is_made_by_name = self.checker.habits.constructor.is_empty();
        is_made_by_name && self.word_at(at).is_some_and(|word| word.call().is_some())
    }
}
