//! Pairs declarations with definitions in a file that has a crowd of one name, where to try each
//! against each would take too long.

use std::sync::Arc;

use hashbrown::HashMap;

use super::unit::Unit;
use crate::lang::{Role, split_qualified};
use crate::resolve::{CROWD, Decl, SymbolId};
use crate::source::Source;

/// Functions, by their classes' names and the spelling of their parameters.
pub type BySignature = HashMap<(String, String), Vec<Decl>>;
/// Declarations, by the definitions that they announce.
pub type ByDefinition = HashMap<SymbolId, Vec<Decl>>;

fn is_crowded(source: &Source, name: &str) -> bool {
    source.named(name).len() > CROWD
}

impl Unit<'_> {
    /// A file's namesakes of a declaration. Of a crowd, only those that are written like it, if one
    /// of them is wanted.
    pub(super) fn namesakes_in(
        &self,
        source: &Arc<Source>,
        decl: &Decl,
        is_wanted: impl Fn(&Decl) -> bool,
    ) -> Vec<Decl> {
        let name = decl.name();
        if is_crowded(source, name) && decl.kind.is_callable() && decl.source.is_cpp() {
            let table = self.by_signature(source, name);
            let alike = table.get(&self.signature_key(decl)).into_iter().flatten();

            let alike: Vec<Decl> = alike.filter(|other| is_wanted(other)).cloned().collect();
            if !alike.is_empty() {
                return alike;
            }
        }
        Decl::named(source, name).filter(is_wanted).collect()
    }

    /// The functions of a crowd in a class that are written like another class's method.
    pub(super) fn written_like(&self, class: &Decl, method: &Decl) -> Vec<Decl> {
        if class.source.named_within(method.name(), class.extent).len() <= CROWD {
            return Vec::new();
        }

        let key = (class.name().to_owned(), self.signature(method).spelling());
        let table = self.by_signature(&class.source, method.name());
        let alike = table.get(&key).into_iter().flatten();
        alike
            .filter(|own| own.parent == Some(class.index))
            .cloned()
            .collect()
    }

    fn by_signature(&self, source: &Arc<Source>, name: &str) -> Arc<BySignature> {
        let key = (source.file, name.to_owned());
        self.resolver.cpp.signature_tables.read(&key, || {
            let mut table = BySignature::new();
            for function in Decl::named(source, name).filter(|decl| decl.kind.is_callable()) {
                table
                    .entry(self.signature_key(&function))
                    .or_default()
                    .push(function);
            }
            Arc::new(table)
        })
    }

    fn signature_key(&self, function: &Decl) -> (String, String) {
        let (_, holder) = split_qualified(function.container());
        (holder.to_owned(), self.signature(function).spelling())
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
