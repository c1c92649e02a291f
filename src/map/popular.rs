//! The types and functions of an area that the most files name.
//!
//! It goes by spelling, since to resolve each use would take minutes. Two rules keep common words out:
//! a name must have no rival, and in C and C++ a file counts only if it includes a declaration of it.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::Surveyor;
use super::folders::{Area, Listed};
use super::includes::Includes;
use crate::files::is_in_library;
use crate::index::{Entry, Presence, Provenance, Vocabulary};
use crate::lang::words::ascii_words;
use crate::lang::{Kind, Language, Role, split_qualified};
use crate::search::symbols::Symbol;

/// How many names are counted, from the files that are included most.
const MOST_NAMES: usize = 30_000;
/// Of each sort, how many are listed, and how many are looked at closely.
const LISTED: usize = 5;
const MOST_CHECKED: usize = 300;
/// A function that more files declare is not checked for rivals, and is taken to have some.
const MOST_DECLARERS: usize = 16;
/// A type can have so many twins and private namesakes.
const MOST_DEFINERS: usize = 4;
/// It may share its name with members and variables, as `struct device` does, in one file of so many.
const FILES_PER_NAMESAKE: usize = 8;
/// How many files are read to see how they write a name.
const SAMPLED_FILES: usize = 5;
/// `u32` and `size_t` say nothing of a project.
const SHORTEST_ALIAS: usize = 7;
const SHORTEST_NAME: usize = 3;

#[derive(Clone)]
pub struct Popular {
    pub symbol: Symbol,
    /// How many files name it.
    pub files: usize,
}

/// A file that has a name: its position, and what it does with the name.
type Naming = (usize, Presence);

struct Counter<'a> {
    surveyor: &'a Surveyor<'a>,
    includes: &'a Includes,
    area: &'a Area,
    language: &'a Language,
}

impl Surveyor<'_> {
    /// Types, and then functions, in the area's main language. Says too whether some files were left
    /// unread that no include ranks.
    pub(super) fn most_used(&self, includes: &Includes, area: &Area) -> (Vec<Popular>, bool) {
        let has_functions = |language: &&Language| language.is_c_family() || language.has_imports();
        let Some(language) = self.main_language(area).filter(has_functions) else {
            return (Vec::new(), false);
        };
        let counter = Counter {
            surveyor: self,
            includes,
            area,
            language,
        };

        let (symbols, is_cut) = counter.candidates();
        let going_on = symbols
            .into_iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled());
        let mut named: Vec<Popular> = going_on
            .map(|symbol| Popular {
                files: counter.naming(&symbol).len(),
                symbol,
            })
            .collect();
        named.sort_by(|a, b| {
            b.files
                .cmp(&a.files)
                .then_with(|| a.symbol.name.cmp(&b.symbol.name))
        });

        let (types, functions) = named
            .into_iter()
            .partition(|popular| popular.symbol.kind.is_type());
        let best = [types, functions]
            .into_iter()
            .flat_map(|sort| counter.best_of(sort));
        (best.collect(), is_cut && language.has_imports())
    }
}

impl Counter<'_> {
    fn file(&self, position: usize) -> &Listed {
        &self.surveyor.folders.files[position]
    }

    /// Tests and borrowed code count only in a folder of nothing else.
    fn is_own(&self, position: usize) -> bool {
        let aside = Provenance::TEST | Provenance::VENDORED | Provenance::GENERATED;
        !self.file(position).provenance.intersects(aside)
    }

    /// One symbol for each name, and whether there are more. A definition stands for its prototype.
    fn candidates(&self) -> (Vec<Symbol>, bool) {
        let mut positions: Vec<usize> = self.surveyor.folders.positions(self.area).collect();
        positions.retain(|&position| self.file(position).language.links_with(self.language));
        if positions.iter().any(|&position| self.is_own(position)) {
            positions.retain(|&position| self.is_own(position));
        }
        positions.sort_by_cached_key(|&position| {
            Reverse(self.includes.to_files(position..position + 1).len())
        });

        let rank =
            |kind: Kind, role: Role| (kind.is_class(), kind.is_type(), role == Role::Definition);
        let mut best: HashMap<Vec<u8>, Symbol> = HashMap::new();
        let mut unread = positions.into_iter().map(|position| self.file(position));

        while best.len() < MOST_NAMES
            && let Some(listed) = unread.next()
        {
            let file = self.surveyor.resolver.indexed(listed.row);
            let is_source = listed.language.is_c_family()
                && !listed.language.is_included_by_habit(&listed.path);
            file.each_entry(|entry| {
                let is_private = is_source && (entry.is_file_local || entry.kind.is_type());
                let is_better =
                    |known: &Symbol| rank(entry.kind, entry.role) > rank(known.kind, known.role);
                if self.can_be_popular(entry)
                    && !is_private
                    && best.get(entry.name).is_none_or(is_better)
                {
                    best.insert(entry.name.to_vec(), Symbol::new(file, entry));
                }
            });
        }
        (best.into_values().collect(), unread.next().is_some())
    }

    fn can_be_popular(&self, entry: Entry) -> bool {
        let name = entry.name;
        let is_word = name
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii());
        let programs = &self.surveyor.resolver.conventions().entry_points.programs;
        if !is_word
            || name.len() < SHORTEST_NAME
            || programs.iter().any(|program| program.as_bytes() == name)
        {
            return false;
        }

        // `next` and `join` are also variables, and methods of the language's own library.
        let is_one_word = name.iter().all(u8::is_ascii_lowercase);
        let is_c = self.language.is_c_family();
        match entry.kind {
            Kind::Typedef => entry.container.is_empty() && name.len() >= SHORTEST_ALIAS,
            kind if kind.is_type() => entry.role == Role::Definition,
            kind if !kind.is_callable() => false,
            _ if entry.container.is_empty() => is_c || !is_one_word,
            // A constructor has its class's name.
            _ => is_c && !is_one_word && !entry.container.ends_with(name),
        }
    }

    fn naming(&self, symbol: &Symbol) -> Vec<Naming> {
        let postings = self
            .surveyor
            .resolver
            .corpus
            .snapshot
            .postings(Vocabulary::Code, symbol.name.as_bytes());
        let placed = postings
            .into_iter()
            .filter_map(|(row, presence)| Some((self.includes.position_of(row)?, presence)));
        placed.collect()
    }

    /// `named` has the most first. A closer look only lowers a count, so it stops where the rest cannot win.
    fn best_of(&self, named: Vec<Popular>) -> Vec<Popular> {
        let mut best: Vec<Popular> = Vec::new();
        for Popular { symbol, files } in named.into_iter().take(MOST_CHECKED) {
            if files <= best.get(LISTED - 1).map_or(1, |last| last.files)
                || self.surveyor.resolver.cancel.is_cancelled()
            {
                break;
            }

            let mut naming = self.naming(&symbol);
            naming.retain(|&(position, _)| self.file(position).language.links_with(self.language));
            if self.has_rival(&symbol, &naming) {
                continue;
            }

            let files = self.in_sight(&symbol, &naming);
            if files > 1 {
                best.insert(
                    best.partition_point(|other| other.files >= files),
                    Popular { symbol, files },
                );
            }
        }

        best.truncate(LISTED);
        best
    }

    /// Whether many of the files that have its name may mean something else by it.
    fn has_rival(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        let declaring = |least: Presence| {
            let files = naming
                .iter()
                .filter(move |&&(position, presence)| presence >= least && self.is_own(position));
            files.map(|&(position, _)| self.file(position))
        };
        if !self.language.is_c_family() {
            return declaring(Presence::Defines).count() > 1
                || symbol.kind.is_callable() && self.is_also_a_method(symbol, naming);
        }
        if symbol.kind.is_type() {
            let most_namesakes = MOST_DEFINERS + naming.len() / FILES_PER_NAMESAKE;

            // Of two classes with one name, most of the files mean that of the commoner header.
            let includers =
                |&(position, _): &Naming| self.includes.to_files(position..position + 1).len();
            let definers = naming
                .iter()
                .filter(|&&(_, presence)| presence == Presence::DefinesType);
            let commonest = definers
                .max_by_key(|naming| (includers(naming), self.file(naming.0).path == symbol.path));
            return commonest.is_some_and(|&(position, _)| self.file(position).path != symbol.path)
                || declaring(Presence::DefinesType).count() > MOST_DEFINERS
                || declaring(Presence::Defines).count() > most_namesakes;
        }

        // Early boot code has a `kfree` of its own, which is not the one that all the drivers call.
        let (here, elsewhere): (Vec<&Listed>, Vec<&Listed>) =
            declaring(Presence::Defines).partition(|file| self.area.has(&file.path));
        let is_stand_in = !here.is_empty()
            && elsewhere
                .iter()
                .filter(|file| file.provenance.is_empty())
                .count()
                >= here.len();
        if is_stand_in || is_in_library(&symbol.name) {
            return true;
        }

        // A definition away from its class may leave out the namespace.
        let owner = |container: &[u8]| {
            split_qualified(&String::from_utf8_lossy(container))
                .1
                .to_owned()
        };
        let declares_another = |file: &Listed| {
            let mut is_found = false;
            self.surveyor
                .resolver
                .indexed(file.row)
                .each_entry(|entry| {
                    let is_other = || {
                        !entry.kind.is_callable() && entry.kind != Kind::Macro
                            || owner(entry.container) != owner(symbol.container.as_bytes())
                    };
                    is_found |= entry.name == symbol.name.as_bytes()
                        && entry.kind.is_listed()
                        && is_other();
                });
            is_found
        };
        declaring(Presence::Declares).count() > MOST_DECLARERS
            || declaring(Presence::Declares).any(declares_another)
    }

    /// Whether a few of the files that name a function mostly write it after a dot and some other word than
    /// its module's name: `out.write_all(…)`, and not `store.write_all(…)` for one in `store.py`.
    fn is_also_a_method(&self, symbol: &Symbol, naming: &[Naming]) -> bool {
        let is_foreign_call = |&(position, _): &Naming| {
            let source = self.surveyor.resolver.source(self.file(position).row)?;
            let at = *source.occurrences(&symbol.name).last()?;
            let Some(before) = source.text[..at.start as usize].strip_suffix(b".") else {
                return Some(false);
            };

            let receiver = source
                .identifier_at(before.len().saturating_sub(1) as u32)
                .unwrap_or_default();
            Some(!ascii_words(&symbol.path).any(|word| word == receiver.of(&source.text)))
        };

        let sample = naming
            .iter()
            .step_by(naming.len().div_ceil(SAMPLED_FILES).max(1));
        let verdicts: Vec<bool> = sample.filter_map(is_foreign_call).collect();
        2 * verdicts.iter().filter(|&&is_foreign| is_foreign).count() >= verdicts.len()
    }

    /// How many of the files that name a symbol can see it. With no includes, any can.
    fn in_sight(&self, symbol: &Symbol, naming: &[Naming]) -> usize {
        if !self.language.is_c_family() {
            return naming.len();
        }

        let declares = |&&(position, presence): &&Naming| {
            self.file(position).path == symbol.path
                || symbol.kind.is_callable() && presence >= Presence::Declares
        };
        let sees = self.includes.seeing(
            naming
                .iter()
                .filter(declares)
                .map(|&(position, _)| position)
                .collect(),
        );
        naming
            .iter()
            .filter(|&&(position, _)| sees[position])
            .count()
    }
}
