//! The other names that imports give a symbol, as `use ipv4::Packet as Ipv4Packet` does.

use super::checker::Checker;
use super::meaning::{Meaning, Want};
use super::node::{Binder, Node};
use crate::index::Vocabulary;
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::resolve::memo;

/// A symbol has no more names than this that are looked for.
const MOST_NAMES: usize = 64;

impl Checker<'_> {
    /// The names that a symbol goes by anywhere in the checkout, but for its own.
    pub fn aliases(&self, symbol: &Binder) -> Vec<String> {
        let work = || {
            let mut names = vec![symbol.word.name().to_owned()];
            if is_default_export(symbol) {
                self.add_default_names(symbol, &mut names);
            }

            let mut next = 0;
            while let Some(name) = names.get(next).cloned().filter(|_| next < MOST_NAMES) {
                let rows = self
                    .resolver
                    .files_with(Vocabulary::Renamed, name.as_bytes());
                for root in rows.iter().filter_map(|&row| self.root_of_row(row)) {
                    let renames = |import: &Binder| {
                        original_of(import).is_some_and(|word| word.name() == name)
                    };
                    self.add_names_in(&root, symbol, renames, &mut names);
                }
                next += 1;
            }
            names.split_off(1)
        };
        self.memos().aliases.get(&symbol.word.key(), work)
    }

    /// Each file that imports a default export names it as it likes.
    fn add_default_names(&self, symbol: &Binder, names: &mut Vec<String>) {
        let Some(home) = self.resolver.row_of(symbol.word.source().file) else {
            return;
        };
        for root in self
            .resolver
            .importers(home)
            .into_iter()
            .filter_map(|row| self.root_of_row(row))
        {
            self.add_names_in(
                &root,
                symbol,
                |import| import.word.role() != Part::Path,
                names,
            );
        }
    }

    fn add_names_in(
        &self,
        root: &Node,
        symbol: &Binder,
        is_likely: impl Fn(&Binder) -> bool,
        names: &mut Vec<String>,
    ) {
        let means_it = |meaning: Meaning| {
            let mut binders = meaning.items().iter().filter_map(|item| item.binder());
            binders.any(|binder| binder.word == symbol.word)
        };

        for import in root
            .every_binder()
            .filter(|binder| binder.kind() == Kind::Import)
        {
            let is_new = || names.iter().all(|known| known != import.word.name());
            // Each import is a question of its own, as there may be thousands.
            if is_likely(&import)
                && is_new()
                && memo::step(|| self.follow(&import, Want::Any)).is_some_and(means_it)
            {
                names.push(import.word.name().to_owned());
            }
        }
    }
}

/// The `Packet` of `Packet as Ipv4Packet`.
fn original_of(alias: &Binder) -> Option<Node> {
    alias
        .word
        .owner_as(Part::Name, Form::Import)?
        .part(Part::Path)?
        .last_word()
}

/// `export default class Shape`, `export default Shape` and `module.exports = Shape`.
fn is_default_export(symbol: &Binder) -> bool {
    let root = symbol.word.root();
    let mut values = root.unnamed(Form::Export).filter_map(|export| {
        export
            .part(Part::Fallback)
            .or_else(|| export.part(Part::Value))
    });
    values.any(|value| value.part(Part::Name).unwrap_or(value).text() == symbol.word.text())
}
