//! Callers and callees, across virtual methods and function-pointer members.

use std::sync::Arc;

use super::uses::Reference;
use super::{Groups, Take};
use crate::lang::words::identifiers;
use crate::lang::{Kind, Role, Span};
use crate::navigate::resolver::Resolution;
use crate::navigate::{Decl, Entity, Navigator, Resolver};
use crate::search::{FileHits, Hit};
use crate::source::Source;

/// One call, from the function or macro that it is written in to one thing that it can run.
#[derive(Clone)]
pub struct Call {
    pub caller: Decl,
    pub at: Span,
    pub callee: Entity,
    pub is_certain: bool,
    /// How it gets there, if not directly.
    pub through: Option<Arc<str>>,
}

impl Call {
    pub fn hit(&self) -> Hit {
        let mut hit = Hit::on_name(&self.caller.source, self.at);
        hit.meaning
            .iter_mut()
            .for_each(|meaning| (meaning.role, meaning.kind) = (Role::Call, None));
        (hit.reason, hit.leads_to) = (self.through.clone(), self.callee.lead());
        if self.through.is_some() {
            hit.name = Some(self.callee.name().into());
        }
        hit
    }
}

/// The function or macro that an offset lies in.
pub fn caller_at(source: &Arc<Source>, offset: u32) -> Option<Decl> {
    source
        .around(offset)
        .find(|(_, found)| found.is_scope() || found.kind == Kind::Macro)
        .map(|(index, _)| Decl::new(source, index))
}

fn is_call(source: &Source, reference: &Reference) -> bool {
    reference.constructs
        || source.kind_and_role(reference.at).1 == Role::Call
        || !has_call_syntax(source)
}

/// In a shell script or in assembly, any mention of a function is a call.
fn has_call_syntax(source: &Source) -> bool {
    !matches!(source.language.name(), "shell" | "asm" | "make")
}

impl Navigator<'_> {
    /// What else a call can be written as and still run these functions, each with the reason.
    fn stand_ins(&self, functions: &[Entity]) -> Vec<(Entity, Arc<str>)> {
        let callable: Vec<Entity> = functions
            .iter()
            .filter(|function| function.kind().is_callable())
            .cloned()
            .collect();
        let bases = callable
            .iter()
            .filter_map(Entity::decl)
            .flat_map(|method| self.overridden(method))
            .flat_map(|(base, _)| self.definitions(&base).to_vec());
        let bases: Vec<_> = bases
            .map(|base| (format!("through the virtual {}", base.qualified()), base))
            .collect();
        let slots = self
            .slots_of(&callable)
            .into_iter()
            .map(|slot| (format!("through the pointer {}", slot.qualified()), slot));
        bases
            .into_iter()
            .chain(slots)
            .map(|(reason, decl)| (Entity::Declared(decl), reason.into()))
            .collect()
    }

    pub(super) fn callers(&self, symbols: &[Entity], take: Take) {
        // The callers of a field are the functions that use it.
        let is_called = symbols.iter().any(|symbol| {
            symbol.kind().is_callable()
                || symbol.decl().is_some_and(|decl| {
                    self.is_slot(decl) || decl.kind == Kind::Macro && !decl.parameters.is_empty()
                })
        });
        let is_call = |hit: &Hit| {
            hit.meaning
                .as_ref()
                .is_some_and(|meaning| meaning.role == Role::Call)
        };
        let is_any_use_a_call = !is_called
            || symbols.iter().all(|symbol| {
                !has_call_syntax(symbol.source()) && symbol.source().language.name() != "asm"
            });
        self.listed_uses(symbols, |hit| is_any_use_a_call || is_call(hit), take);
        for (stand_in, reason) in self.stand_ins(symbols) {
            self.listed_uses(&[stand_in], is_call, &mut |mut files, progress| {
                files
                    .iter_mut()
                    .flat_map(|file| &mut file.hits)
                    .for_each(|hit| {
                        (hit.certain, hit.reason) = (Some(false), Some(reason.clone()))
                    });
                take(files, progress);
            });
        }
    }

    /// The calls that can run a function.
    pub(super) fn calls_to(&self, callee: &Entity) -> Vec<Call> {
        let direct = (callee.clone(), None);
        let mut calls = Vec::new();
        for (called, through) in std::iter::once(direct).chain(
            self.stand_ins(std::slice::from_ref(callee))
                .into_iter()
                .map(|(stand_in, reason)| (stand_in, Some(reason))),
        ) {
            let digest = |_: &Resolver, source: &Arc<Source>, references: Vec<Reference>| {
                let call = |reference: &Reference| {
                    Some(Call {
                        caller: caller_at(source, reference.at.start)?,
                        at: reference.at,
                        callee: callee.clone(),
                        is_certain: reference.is_certain && through.is_none(),
                        through: through.clone(),
                    })
                };
                references
                    .iter()
                    .filter(|reference| {
                        is_call(source, reference)
                            && (reference.is_certain
                                || through.is_none()
                                    && callee.decl().is_none_or(|decl| decl.container().is_empty()))
                    })
                    .filter_map(call)
                    .collect::<Vec<_>>()
            };
            self.each_referrer(&[called], digest, |found, _| {
                calls.extend(found.into_iter().flatten())
            });
        }
        calls
    }

    /// The calls written in a function or macro, each to the likeliest thing that it names.
    pub(super) fn calls_in(&self, caller: &Decl) -> Vec<Call> {
        let (source, resolver) = (&caller.source, Resolver::new(self, &caller.source));
        let body = Span {
            start: if caller.parameters.is_empty() {
                caller.at.end
            } else {
                caller.parameters.end
            },
            end: caller.extent.end,
        };
        let call = |at: Span| {
            let is_called = source.kind_and_role(at).1 == Role::Call || !has_call_syntax(source);
            let answer = match resolver.constructed_at(at) {
                Some(constructor) => constructor,
                None if !is_called => return None,
                None if matches!(resolver.resolve(at), Resolution::Open(_))
                    && !has_call_syntax(source) =>
                {
                    return None;
                }
                None => resolver.definitions_at(at),
            };
            let callee = answer
                .entities
                .into_iter()
                .next()
                .filter(|callee| !callee.kind().is_type() || !source.language.is_c_family())?;
            (has_call_syntax(source) || callee.decl().is_some_and(|decl| decl.is_scope())).then(
                || Call {
                    caller: caller.clone(),
                    at,
                    callee,
                    is_certain: answer.is_certain,
                    through: None,
                },
            )
        };
        let words = identifiers(&source.text, body, source.language.joiners)
            .filter(|at| source.is_code(at.start));
        words
            .take_while(|_| !self.cancel.is_cancelled())
            .filter_map(call)
            .collect()
    }

    /// The functions that a call through a slot or of a virtual method can end up in.
    pub(super) fn dispatched(&self, call: &Call) -> Vec<Call> {
        let Some(called) = call.callee.decl().filter(|_| call.is_certain) else {
            return Vec::new();
        };
        let (how, functions) = if called.kind == Kind::Member {
            ("pointer", true)
        } else {
            (
                "virtual",
                called.kind.is_callable() && !called.container().is_empty(),
            )
        };
        let targets = self
            .made
            .get(&(called.key(), how.to_owned()), || match called.kind {
                Kind::Member => self
                    .fillings(called)
                    .into_iter()
                    .map(|filling| filling.function)
                    .collect(),
                _ if functions => self
                    .overriding(called)
                    .iter()
                    .flat_map(|(method, _)| self.definitions(method).to_vec())
                    .map(Entity::Declared)
                    .collect(),
                _ => Vec::new(),
            });
        let through: Arc<str> = format!("through the {how} {}", called.qualified()).into();
        targets
            .into_iter()
            .map(|callee| Call {
                callee,
                is_certain: false,
                through: Some(through.clone()),
                ..call.clone()
            })
            .collect()
    }

    /// Each call in the functions' bodies, and then, not certain, each function that one through a slot can run.
    pub(super) fn callees(&self, symbols: &[Entity]) -> Vec<FileHits> {
        let callers = symbols
            .iter()
            .filter_map(Entity::decl)
            .filter(|decl| decl.is_scope() || decl.kind == Kind::Macro);
        let calls: Vec<Call> = callers.flat_map(|caller| self.calls_in(caller)).collect();
        let mut groups = Groups::default();
        calls
            .iter()
            .for_each(|call| groups.add(&call.caller.source, call.hit(), call.is_certain));
        let mut seen = hashbrown::HashSet::new();
        for call in calls
            .iter()
            .filter(|call| call.callee.kind() == Kind::Member)
            .flat_map(|call| self.dispatched(call))
            .filter(|call| seen.insert(call.callee.key()))
        {
            groups.add(
                call.callee.source(),
                Hit {
                    reason: call.through.clone(),
                    ..call.callee.hit()
                },
                false,
            );
        }
        groups.0
    }
}
