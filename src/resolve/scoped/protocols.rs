//! The methods that a language calls with no name written, as a loop calls `__iter__`. Which they
//! are is in `assets/scopes.toml`.

use super::checker::Checker;
use super::lookup::Sought;
use super::meaning::Want;
use super::types::{Applied, Type};
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

impl Checker<'_> {
    /// What one of the language's protocols makes of a value, as a loop makes an element of a list.
    pub fn protocol(&self, of: &Type, name: &str) -> Option<Type> {
        let chains = self.habits.protocols.get(name)?;
        let apply = |of: &Type| match of {
            Type::Outside(outsider) if !outsider.arguments.is_empty() => {
                (name != "forward").then(|| outsider.yield_of())
            }
            Type::Tuple(items) if name == "each" || name == "index" => {
                Some(Type::either(items.iter().cloned()))
            }
            _ => chains
                .iter()
                .find_map(|chain| {
                    chain
                        .split_whitespace()
                        .try_fold(of.clone(), |object, method| {
                            self.method_result(&object, method)
                        })
                })
                .or_else(|| (name == "index").then(|| self.by_index_signature(of))?),
        };

        let applies = of
            .options()
            .iter()
            .any(|option| apply(option.peeled().0).is_some());
        applies.then(|| of.map(|option| apply(option).unwrap_or_default()))
    }

    /// What a method returns, whatever it is given.
    fn method_result(&self, of: &Type, name: &str) -> Option<Type> {
        let place = match of.peeled().0 {
            Type::Object(Applied { node, .. }) | Type::Parameter(node) => node,
            Type::Outside(outsider) if outsider.is_vague() => return Some(of.clone()),
            Type::All(types) | Type::Either(types) => {
                return types.iter().find_map(|one| self.method_result(one, name));
            }
            _ => return None,
        };

        let found = memo::step_once((place.key(), name), || {
            self.member_of(
                of,
                Sought {
                    name,
                    want: Want::Method,
                    place,
                },
            )
        });
        let (callables, confidence) = self.callables(&self.type_of(&found), place);
        let method = callables.first().filter(|_| found.is_found())?;
        Some(
            self.result(&method.node)
                .with(&method.arguments)
                .resting_on(confidence),
        )
    }

    /// TypeScript's `{ [name: string]: Row }`.
    fn by_index_signature(&self, of: &Type) -> Option<Type> {
        let Type::Object(class) = of else {
            return None;
        };
        self.lineage(class)
            .iter()
            .filter_map(|ancestor| ancestor.class())
            .find_map(|class| {
                let signature = class
                    .node
                    .unnamed(Form::Signature)
                    .find(|one| one.label() == "index")?;
                Some(
                    self.written_part(&signature, Part::Type)
                        .with(&class.arguments),
                )
            })
    }
}
