//! From a meaning to an answer: which symbols it is, and why.

use std::sync::Arc;

use super::checker::Checker;
use super::made;
use super::meaning::{Entity, Item, Meaning, Module, Want};
use super::node::{Binder, Node};
use super::types::Type;
use crate::checkout::{file_name, folder_of};
use crate::evidence::{Confidence, Doubt, Reason};
use crate::lang::grammar::{Form, Part};
use crate::lang::{Kind, Role, Span};
use crate::resolve::guesses::{Clues, Position};
use crate::resolve::semantics::Resolution;
use crate::resolve::symbol::Made;
use crate::resolve::{Answer, Symbol};

/// A longer receiver is not quoted in a reason.
const LONGEST_RECEIVER: usize = 40;
/// The names of the files that stand for their folders.
const FOLDER_FILES: [&str; 3] = ["__init__", "index", "mod"];

impl Checker<'_> {
    pub fn resolution(&self, word: &Node, meaning: &Meaning) -> Resolution {
        let (items, confidence) = match meaning {
            Meaning::Unknown => return Resolution::Open(clues_at(word)),
            Meaning::Outside(_) => return Resolution::Outside(Reason::NotInCheckout),
            Meaning::Found(items, confidence) => (items, *confidence),
        };

        let symbols: Vec<Symbol> = items
            .iter()
            .filter_map(|item| self.symbol_of(item))
            .collect();
        if !symbols.is_empty() {
            return Resolution::Found(Answer::new(
                symbols,
                confidence,
                self.reason_for(word, &items[0]),
            ));
        }

        match items[0].entity {
            Entity::Module(_) => Resolution::Outside(Reason::Package),
            _ if confidence <= Confidence::Doubted(Doubt::Overload) => {
                Resolution::Outside(Reason::StandardLibrary)
            }
            _ => Resolution::Open(clues_at(word)),
        }
    }

    pub fn symbol_of(&self, item: &Item) -> Option<Symbol> {
        let in_checkout = |node: &Node| !node.is_in_sketch();
        match &item.entity {
            Entity::Bound(binder) => {
                let binder = self
                    .associated_type(binder)
                    .unwrap_or_else(|| binder.clone());
                in_checkout(&binder.word).then(|| binder.symbol())
            }
            // An embedded type's name is also its field's.
            Entity::Value(base) if base.role() == Part::Base => Some(Symbol::Local(
                base.source().clone(),
                base.last_word()?.span(),
                Kind::Member,
            )),
            Entity::Made(made) => Some(self.made_symbol(made)),
            Entity::Value(value) => Some(module_symbol(&value.root(), value.span().start)),
            Entity::Module(Module::Scope(scope)) => match scope.part(Part::Name) {
                Some(name) => Some(name.binder()?.symbol()),
                None => in_checkout(scope).then(|| module_symbol(scope, 0)),
            },
            Entity::Module(Module::Package(package)) => {
                let name = self.dialect.package_name(self, package)?;
                Some(made_module(&name, name.span(), name.text()))
            }
        }
    }

    /// `Self::Item` names its trait's type, whatever an `impl` makes of that.
    fn associated_type(&self, alias: &Binder) -> Option<Binder> {
        let block = alias.scope();
        if alias.kind() != Kind::Typedef || block.form() != Form::Declares(Kind::Extension) {
            return None;
        }
        let declared = self.member(
            &self.written(&block.part(Part::Base)?),
            &alias.word,
            Want::Type,
        );
        declared
            .first_binder()
            .filter(|own| !own.word.is_in_sketch())
            .cloned()
    }

    fn made_symbol(&self, made: &made::Made) -> Symbol {
        let source = made.call.source();
        let name = made.name();
        let Some(at) = made.at else {
            return made.model.symbol();
        };
        let called = made
            .call
            .part(Part::Callee)
            .map(|callee| callee.text().to_owned());

        Symbol::Made(Arc::new(Made {
            source: source.clone(),
            at,
            container: self.container_of(made),
            kind: made.model.kind(),
            role: Role::Definition,
            how: Reason::Made {
                name: name.clone(),
                called: called.unwrap_or_default(),
                pasted_by: None,
            },
            name,
            expanded: None,
        }))
    }

    fn reason_for(&self, word: &Node, first: &Item) -> Reason {
        let binder = first.binder();
        if binder.is_some_and(|binder| binder.word == *word) {
            return Reason::DeclaredHere;
        }

        let receiver = word.qualifier().filter(|_| first.is_bound);
        let class = receiver
            .as_ref()
            .and_then(|receiver| self.describe(&self.type_before_dot(receiver)));
        match (receiver, class) {
            (Some(receiver), Some(of_type)) => Reason::Receiver {
                written: Some(receiver.text().to_owned())
                    .filter(|text| text.len() <= LONGEST_RECEIVER && !text.contains('\n')),
                of_type,
            },
            _ => Reason::InScope(binder.and_then(|binder| Some(binder.word.decl()?.qualified()))),
        }
    }

    /// A type as its language might write it, if it is known.
    pub fn describe(&self, of: &Type) -> Option<String> {
        let list = |types: &mut dyn Iterator<Item = &Type>, between: &str| {
            let each: Vec<String> = types
                .map(|one| self.describe(one).unwrap_or_else(|| "?".to_owned()))
                .collect();
            each.join(between)
        };
        let applied = |name: &str, arguments: Vec<&Type>| {
            let (open, close) = if self.habits.square_arguments {
                ('[', ']')
            } else {
                ('<', '>')
            };
            if arguments.iter().all(|one| !one.is_known()) {
                return name.trim_start_matches("__").to_owned();
            }
            format!(
                "{}{open}{}{close}",
                name.trim_start_matches("__"),
                list(&mut arguments.into_iter(), ", ")
            )
        };

        Some(match of {
            Type::Object(class) | Type::Class(class) => {
                let parameters = self.type_parameters(&class.node);
                let arguments = parameters
                    .iter()
                    .filter_map(|name| class.arguments.get(name.key()));
                applied(&class.name()?, arguments.collect())
            }
            Type::Outside(outsider) if !outsider.name.is_empty() => {
                applied(outsider.last_name(), outsider.arguments.iter().collect())
            }
            Type::Parameter(name) => name
                .part(Part::Name)
                .unwrap_or_else(|| name.clone())
                .text()
                .to_owned(),
            Type::Tuple(types) => format!("({})", list(&mut types.iter(), ", ")),
            Type::Either(types) => {
                let present = types.iter().filter(|one| **one != Type::Null);
                let mut names: Vec<String> = present
                    .map(|one| self.describe(one).unwrap_or_else(|| "unknown".to_owned()))
                    .collect();

                // Twins have one name.
                names.dedup();
                names.join(" | ")
            }
            Type::All(types) => list(&mut types.iter().take(1), ""),
            Type::Doubted(inner, _) | Type::Without(inner, _) => self.describe(inner)?,
            _ => return None,
        })
    }
}

/// What the words around a name say of it, where its scopes and types say nothing.
fn clues_at(word: &Node) -> Clues {
    let qualifier = word.qualifier();
    let is_member =
        word.owner().form() != Form::Path && (qualifier.is_some() || word.role() == Part::Key);
    let is_counted = |call: &Node| {
        word.habits().fixed_types
            && call
                .parts(Part::Given)
                .all(|given| given.form() != Form::Rest)
    };
    let call = word
        .call()
        .filter(|call| is_member && call.form() == Form::Call && is_counted(call));

    Clues {
        position: if is_member {
            Position::Member
        } else {
            Position::Anywhere
        },
        qualifier: qualifier.and_then(|before| Some(before.last_word()?.text().to_owned())),
        arguments: call.map(|call| call.parts(Part::Given).count()),
    }
}

/// A file as a symbol. It goes by its name, or by its folder's.
fn module_symbol(root: &Node, offset: u32) -> Symbol {
    let path = root.path();
    let own = file_name(path)
        .split(|&byte| byte == b'.')
        .next()
        .unwrap_or_default();
    let is_for_folder = FOLDER_FILES.iter().any(|name| name.as_bytes() == own);
    let name = if is_for_folder {
        file_name(folder_of(path))
    } else {
        own
    };

    let at = Span {
        start: offset,
        end: offset,
    };
    made_module(root, at, &String::from_utf8_lossy(name))
}

fn made_module(place: &Node, at: Span, name: &str) -> Symbol {
    Symbol::Made(Arc::new(Made {
        source: place.source().clone(),
        at,
        name: name.to_owned(),
        container: String::new(),
        kind: Kind::Module,
        role: Role::Definition,
        how: Reason::Module,
        expanded: None,
    }))
}
