//! The other names that imports give a symbol, as `use ipv4::Packet as Ipv4Packet` does.

use bstr::ByteSlice;

use super::checker::Checker;
use super::meaning::{Entity, Meaning, Want};
use super::node::{Binder, Node};
use super::types::Outsider;
use crate::checkout::folder_of;
use crate::index::{RowId, Vocabulary};
use crate::lang::Kind;
use crate::lang::grammar::{Form, Part};
use crate::source::Source;

/// A symbol has no more names than this that are looked for.
const MOST_NAMES: usize = 1000;

impl Checker<'_> {
    /// The names that a symbol goes by anywhere in the checkout, but for its own.
    pub fn aliases(&self, symbol: &Binder) -> Vec<String> {
        let is_it = |meaning: &Meaning| {
            let mut binders = meaning.items().iter().filter_map(|item| item.binder());
            binders.any(|binder| binder.word == symbol.word)
        };

        self.memos().aliases.get(&symbol.word.key(), || {
            let mut names = vec![symbol.word.name().to_owned()];

            // Each file that imports a default export names it as it likes.
            let home = self
                .resolver
                .row_of(symbol.word.source().file)
                .filter(|_| is_default_export(symbol));
            for row in home
                .map(|home| self.resolver.importers(home))
                .unwrap_or_default()
            {
                self.add_names_in(
                    row,
                    |import| import.word.role() != Part::Path,
                    &is_it,
                    &mut names,
                );
            }
            self.renamings(names, &is_it)
        })
    }

    /// The names that imports give a file, or the package that it is in.
    pub fn names_of_file(&self, source: &Source) -> Vec<String> {
        let is_it = |meaning: &Meaning| {
            let mut modules = meaning
                .items()
                .iter()
                .filter(|item| matches!(item.entity, Entity::Module(_)));
            modules.any(|module| {
                self.symbol_of(module)
                    .is_some_and(|symbol| symbol.source().file == source.file)
            })
        };

        // A crate goes by the name of its folder.
        let folders = folder_of(&source.path)
            .rsplit_str("/")
            .take(2)
            .filter(|_| self.habits.closed_modules);
        let mut names: Vec<String> = folders
            .map(|folder| folder.to_str_lossy().replace('-', "_"))
            .collect();

        let importers = self
            .resolver
            .row_of(source.file)
            .map(|home| self.resolver.importers(home));
        for row in importers.unwrap_or_default() {
            self.add_names_in(
                row,
                |import| import.word.role() != Part::Path,
                &is_it,
                &mut names,
            );
        }
        names
    }

    pub fn aliases_of_outsider(&self, outsider: &Outsider) -> Vec<String> {
        let is_it = |meaning: &Meaning| matches!(meaning, Meaning::Outside(other) if other.name == outsider.name);
        let find = || self.renamings(vec![outsider.last_name().to_owned()], &is_it);
        self.memos().outside_aliases.get(&outsider.name, find)
    }

    /// All that some names are renamed to, and those in turn, but for the first.
    fn renamings(&self, mut names: Vec<String>, is_it: &dyn Fn(&Meaning) -> bool) -> Vec<String> {
        let mut next = 0;
        while let Some(name) = names.get(next).cloned().filter(|_| next < MOST_NAMES) {
            let renames =
                |import: &Binder| original_of(import).is_some_and(|word| word.name() == name);
            for &row in self
                .resolver
                .files_with(Vocabulary::Renamed, name.as_bytes())
                .iter()
            {
                self.add_names_in(row, renames, is_it, &mut names);
            }
            next += 1;
        }
        self.resolver.note_limit(&names[0], MOST_NAMES, names.len());
        names.split_off(1)
    }

    fn add_names_in(
        &self,
        file: RowId,
        is_likely: impl Fn(&Binder) -> bool,
        is_it: &dyn Fn(&Meaning) -> bool,
        names: &mut Vec<String>,
    ) {
        let Some(root) = self.root_of_row(file) else {
            return;
        };
        for import in root
            .every_binder()
            .filter(|binder| binder.kind() == Kind::Import && is_likely(binder))
        {
            let name = import.word.name();
            if names.iter().all(|known| known != name)
                && self
                    .follow(&import, Want::Any)
                    .is_some_and(|meaning| is_it(&meaning))
            {
                names.push(name.to_owned());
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
