//! Sorts a file's crowd of one name by scope and by signature, where to try each declaration
//! against each would take too long.

use std::sync::Arc;

use bstr::ByteSlice;
use hashbrown::HashMap;

use super::unit::Unit;
use crate::lang::{Role, Span, Traits, split_qualified};
use crate::resolve::{CROWD, Decl, SymbolId};
use crate::source::Source;

/// The functions of one name in a file.
#[derive(Default)]
pub struct BySignature {
    /// By the [`holder_of`] each, and the spelling of its parameters.
    alike: HashMap<(String, String), Vec<Decl>>,
    /// With whatever else the file defines by that name.
    definitions: Vec<Decl>,
}

/// Declarations, by the definitions that they announce.
pub type ByDefinition = HashMap<SymbolId, Vec<Decl>>;

/// The declarations of one name in a file, by the names of their scopes.
pub type ByScope = HashMap<String, Vec<Decl>>;

fn is_crowded(source: &Source, name: &str) -> bool {
    source.named(name).len() > CROWD
}

/// The last name of what holds a function. That of a specialisation has its arguments: `Traits<4>`.
fn holder_of(function: &Decl) -> String {
    if let Some(class) = function.class() {
        return class_as_written(&class);
    }

    let (_, holder) = split_qualified(function.container());
    let head = function.text(Span {
        end: function.at.start,
        ..function.extent
    });
    match head.rfind(format!("{holder}<")) {
        Some(start) if function.is(Traits::OUT_OF_LINE) => with_arguments(&head[start..]),
        _ => holder.to_owned(),
    }
}

fn class_as_written(class: &Decl) -> String {
    if !class.is(Traits::SPECIALISATION) {
        return split_qualified(&class.qualified()).1.to_owned();
    }
    with_arguments(class.text(Span {
        start: class.at.start,
        end: class.body.start,
    }))
}

/// `Traits<4>` for `Traits< 4 >::`.
fn with_arguments(text: &[u8]) -> String {
    let end = text.rfind_byte(b'>').map_or(text.len(), |last| last + 1);
    text[..end]
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .collect()
}

impl Unit<'_> {
    /// A file's declarations of a name that have one [`Self::scope_name`].
    pub(super) fn named_in_scope(
        &self,
        source: &Arc<Source>,
        scope: &str,
        name: &str,
    ) -> Vec<Decl> {
        let sort = || {
            let mut table = ByScope::new();
            for decl in Decl::named(source, name) {
                table.entry(self.scope_name(&decl)).or_default().push(decl);
            }
            Some(Arc::new(table))
        };
        let table = is_crowded(source, name).then(|| {
            self.memos
                .by_scope
                .get(&(source.file, name.to_owned()), sort)
        });

        match table.flatten() {
            Some(table) => table.get(scope).cloned().unwrap_or_default(),
            None => Decl::named(source, name)
                .filter(|decl| self.scope_name(decl) == scope)
                .collect(),
        }
    }

    /// The definitions of a declaration's name in a file that are wanted. Of a crowd, only those
    /// that are written like the declaration, if there are any.
    pub(super) fn definitions_in(
        &self,
        source: &Arc<Source>,
        decl: &Decl,
        is_wanted: impl Fn(&Decl) -> bool,
    ) -> Vec<Decl> {
        let name = decl.name();
        if !is_crowded(source, name) || !decl.kind.is_callable() || !decl.source.is_cpp() {
            return Decl::named(source, name).filter(is_wanted).collect();
        }

        let wanted = |all: &[Decl]| -> Vec<Decl> {
            all.iter()
                .filter(|other| is_wanted(other))
                .cloned()
                .collect()
        };
        let table = self.by_signature(source, name);
        let alike = table
            .alike
            .get(&self.signature_key(decl))
            .map(|alike| wanted(alike));
        alike
            .filter(|alike| !alike.is_empty())
            .unwrap_or_else(|| wanted(&table.definitions))
    }

    /// The functions of a crowd in a class that are written like another class's method.
    pub(super) fn written_like(&self, class: &Decl, method: &Decl) -> Vec<Decl> {
        if class.source.named_within(method.name(), class.extent).len() <= CROWD {
            return Vec::new();
        }

        let key = (class_as_written(class), self.signature(method).spelling());
        let table = self.by_signature(&class.source, method.name());
        let alike = table.alike.get(&key).into_iter().flatten();
        alike
            .filter(|own| own.parent == Some(class.index))
            .cloned()
            .collect()
    }

    fn by_signature(&self, source: &Arc<Source>, name: &str) -> Arc<BySignature> {
        let key = (source.file, name.to_owned());
        self.resolver.cpp.signature_tables.read(&key, || {
            let mut table = BySignature::default();
            for decl in Decl::named(source, name) {
                if decl.role() == Role::Definition {
                    table.definitions.push(decl.clone());
                }
                if decl.kind.is_callable() {
                    table
                        .alike
                        .entry(self.signature_key(&decl))
                        .or_default()
                        .push(decl);
                }
            }
            Arc::new(table)
        })
    }

    fn signature_key(&self, function: &Decl) -> (String, String) {
        (holder_of(function), self.signature(function).spelling())
    }

    /// A file's declarations that may announce a definition.
    pub(super) fn may_announce(&self, source: &Arc<Source>, definition: &Decl) -> Vec<Decl> {
        let name = definition.name();
        if !is_crowded(source, name)
            || definition.role() != Role::Definition
            || !definition.kind.is_callable()
        {
            return Decl::named(source, name).collect();
        }

        let key = (source.file, name.to_owned());
        let table = self.resolver.cpp.announced.get(&key, || {
            let mut table = ByDefinition::new();
            for decl in Decl::named(source, name).filter(|decl| decl.role() == Role::Declaration) {
                for defined in self.definitions(&decl.clone().into()).symbols {
                    table.entry(defined.id()).or_default().push(decl.clone());
                }
            }
            Arc::new(table)
        });
        table.get(&definition.id()).cloned().unwrap_or_default()
    }
}
