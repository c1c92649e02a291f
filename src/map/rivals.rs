//! Whether many of the files that have a symbol's name may mean something else by it. Such a name cannot
//! be counted by its spelling.

use super::popular::{Counter, Naming};
use crate::files::is_in_library;
use crate::index::Presence;
use crate::lang::words::ascii_words;
use crate::lang::{Kind, split_qualified};
use crate::search::symbols::Symbol;

/// A function that more files declare is not looked at closely, and is taken to have rivals.
const MOST_DECLARERS: usize = 16;
/// A type can have so many twins and private namesakes.
const MOST_DEFINERS: usize = 4;
/// It may share its name with members and variables, as `struct device` does, in one file of so many.
const FILES_PER_NAMESAKE: usize = 8;
/// A function that is called by itself may share its name with a method, as `dyn_cast` does, in one file
/// of so many.
const FILES_PER_METHOD: usize = 100;
/// How many files are read to see how they write a name.
const SAMPLED_FILES: usize = 5;

impl Counter<'_> {
    pub fn has_rival(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        if !self.language.is_c_family() {
            let is_defined_again = self.own_files(naming, Presence::Defines).count() > 1;
            return is_defined_again
                || self
                    .surveyor
                    .resolver
                    .is_standard(self.language, &symbol.name)
                || symbol.kind.is_callable() && self.is_mostly_after_dot(symbol, naming);
        }
        if symbol.kind.is_type() {
            // A driver's own `uint32_t` is not the one that the others mean.
            let is_standard = symbol.kind == Kind::Typedef && is_in_library(&symbol.name);
            return is_standard
                || self.has_commoner_type(symbol, naming)
                || self.is_common_word(naming);
        }
        is_in_library(&symbol.name)
            || self.is_stand_in(naming)
            || self.has_other_owners(symbol, naming)
    }

    /// The project's own files that do at least so much with the name.
    fn own_files(&self, naming: &[Naming], least: Presence) -> impl Iterator<Item = Naming> {
        naming
            .iter()
            .copied()
            .filter(move |file| file.presence >= least && self.is_own(file.position))
    }

    /// Of two classes with one name, most of the files mean that of the header which is included more.
    fn has_commoner_type(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        let is_home = |file: &Naming| self.file(file.position).path == symbol.path;
        let definers = naming
            .iter()
            .filter(|file| file.presence == Presence::DefinesType);

        let commonest = definers
            .max_by_key(|file| (self.includes.includers(file.position).len(), is_home(file)));
        commonest.is_some_and(|file| !is_home(file))
    }

    /// `struct value`, where many files have a type, a member or a variable of that name.
    fn is_common_word(&self, naming: &[Naming]) -> bool {
        let most_namesakes = MOST_DEFINERS + naming.len() / FILES_PER_NAMESAKE;
        self.own_files(naming, Presence::DefinesType).count() > MOST_DEFINERS
            || self.own_files(naming, Presence::Defines).count() > most_namesakes
    }

    /// Early boot code has a `kfree` of its own, which is not the one that all the drivers call.
    fn is_stand_in(&self, naming: &[Naming]) -> bool {
        let definers = || {
            self.own_files(naming, Presence::Defines)
                .map(|file| self.file(file.position))
        };
        let here = definers().filter(|file| self.area.has(&file.path)).count();
        let elsewhere = definers()
            .filter(|file| !self.area.has(&file.path) && file.provenance.is_empty())
            .count();
        here > 0 && elsewhere >= here
    }

    /// `getName`, which many classes have.
    fn has_other_owners(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        let declarers: Vec<Naming> = self.own_files(naming, Presence::Declares).collect();
        if declarers.len() > MOST_DECLARERS {
            return true;
        }

        // A definition away from its class may leave out the namespace.
        let is_other = |other: &Symbol| {
            let is_function = other.kind.is_callable() || other.kind == Kind::Macro;
            !is_function
                || split_qualified(&other.container).1 != split_qualified(&symbol.container).1
        };
        let declares_other =
            |file: &&Naming| self.namesakes_in(**file, &symbol.name).iter().any(is_other);

        let others = declarers.iter().filter(declares_other).count();
        others > 0
            && (others * FILES_PER_METHOD > naming.len()
                || self.is_mostly_after_dot(symbol, naming))
    }

    /// Whether a few of the files mostly write it as a method: `out.write_all(…)` or `p->write_all(…)`, and
    /// not `store.write_all(…)` for a function in `store.py`.
    fn is_mostly_after_dot(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        let is_method_call = |file: &Naming| {
            let source = self
                .surveyor
                .resolver
                .source(self.file(file.position).row)?;
            let before = &source.text[..source.occurrences(&symbol.name).last()?.start as usize];
            let Some(before_dot) = before.strip_suffix(b".") else {
                return Some(before.ends_with(b"->"));
            };

            let receiver = source
                .identifier_at(before_dot.len().saturating_sub(1) as u32)
                .unwrap_or_default();
            Some(!ascii_words(&symbol.path).any(|word| word == receiver.of(&source.text)))
        };

        let sample = naming
            .iter()
            .step_by(naming.len().div_ceil(SAMPLED_FILES).max(1));
        let verdicts: Vec<bool> = sample.filter_map(is_method_call).collect();
        2 * verdicts.iter().filter(|&&is_method| is_method).count() >= verdicts.len()
    }
}
