//! The types and functions of an area that the most files name.
//!
//! It goes by spelling, since to resolve each use would take minutes. Two rules keep common words out:
//! a name must have no [rival](super::rivals), and in C and C++ a file counts only if it includes a
//! declaration of it.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::Surveyor;
use super::folders::{Area, Listed};
use super::includes::Includes;
use crate::evidence::Gap;
use crate::index::{Entry, Presence, Provenance, Vocabulary};
use crate::lang::{Kind, Language, Role};
use crate::search::symbols::Symbol;

/// How many names are counted, from the files that are included most.
const MOST_NAMES: usize = 30_000;
/// Of each sort, how many are listed, and how many are looked at closely.
const LISTED: usize = 5;
const MOST_CHECKED: usize = 300;
/// `u32` and `size_t` say nothing of a project.
const SHORTEST_ALIAS: usize = 7;
const SHORTEST_NAME: usize = 3;

#[derive(Clone)]
pub struct Popular {
    pub symbol: Symbol,
    /// How many files name it.
    pub files: usize,
}

#[derive(Default)]
pub(super) struct Counted {
    /// Types, and then functions.
    pub best: Vec<Popular>,
    pub gap: Option<Gap>,
}

/// A file that has a name.
#[derive(Clone, Copy)]
pub(super) struct Naming {
    pub position: usize,
    pub presence: Presence,
}

pub(super) struct Counter<'a> {
    pub surveyor: &'a Surveyor<'a>,
    pub includes: &'a Includes,
    pub area: &'a Area,
    pub language: &'static Language,
}

impl Surveyor<'_> {
    /// In the area's main language.
    pub(super) fn most_used(
        &self,
        includes: &Includes,
        area: &Area,
        main_language: Option<&'static Language>,
    ) -> Counted {
        let has_functions = |language: &&Language| language.is_c_family() || language.has_grammar();
        let Some(language) = main_language.filter(has_functions) else {
            return Counted::default();
        };
        let counter = Counter {
            surveyor: self,
            includes,
            area,
            language,
        };

        // With no includes to rank the files, those that are left unread may be the ones that matter.
        let symbols = counter.candidates();
        let gap =
            (symbols.len() >= MOST_NAMES && language.has_grammar()).then_some(Gap::UncountedNames);

        let going_on = symbols
            .into_iter()
            .take_while(|_| !self.resolver.cancel.is_cancelled());
        let mut named: Vec<Popular> = going_on
            .map(|symbol| Popular {
                files: counter.naming(&symbol).len(),
                symbol,
            })
            .collect();
        named.sort_by(|a, b| (b.files, &a.symbol.name).cmp(&(a.files, &b.symbol.name)));

        let (types, functions) = named
            .into_iter()
            .partition(|popular| popular.symbol.kind.is_type());
        Counted {
            best: [counter.best_of(types), counter.best_of(functions)].concat(),
            gap,
        }
    }
}

impl Counter<'_> {
    pub fn file(&self, position: usize) -> &Listed {
        &self.surveyor.folders.files[position]
    }

    /// Tests and borrowed code count only in a folder of nothing else.
    pub fn is_own(&self, position: usize) -> bool {
        let aside = Provenance::TEST | Provenance::VENDORED | Provenance::GENERATED;
        !self.file(position).provenance.intersects(aside)
    }

    /// What a file declares by a name.
    pub fn namesakes_in(&self, file: Naming, name: &str) -> Vec<Symbol> {
        let indexed = self.surveyor.resolver.indexed(self.file(file.position).row);
        let mut found = Vec::new();
        if file.presence >= Presence::Declares {
            indexed.each_entry(|entry| {
                if entry.name == name.as_bytes() && entry.kind.is_listed() {
                    found.push(Symbol::new(indexed, entry));
                }
            });
        }
        found
    }

    /// One symbol for each name: a class before a function, the outer before the inner, and a definition
    /// before its prototype.
    fn candidates(&self) -> Vec<Symbol> {
        let mut positions: Vec<usize> = self.surveyor.folders.positions(self.area).collect();
        positions.retain(|&position| self.file(position).language.links_with(self.language));
        if positions.iter().any(|&position| self.is_own(position)) {
            positions.retain(|&position| self.is_own(position));
        }
        positions.sort_by_cached_key(|&position| Reverse(self.includes.includers(position).len()));

        let rank = |symbol: &Symbol| {
            let depth = symbol.container.matches("::").count();
            (
                symbol.kind.is_class(),
                symbol.kind.is_type(),
                Reverse(depth),
                symbol.kind != Kind::Macro,
                symbol.role == Role::Definition,
            )
        };
        let mut best: HashMap<String, Symbol> = HashMap::new();

        for position in positions {
            for symbol in self.candidates_in(self.file(position)) {
                if best
                    .get(&symbol.name)
                    .is_none_or(|known| rank(&symbol) > rank(known))
                {
                    best.insert(symbol.name.clone(), symbol);
                }
            }
            if best.len() >= MOST_NAMES {
                break;
            }
        }
        best.into_values().collect()
    }

    fn candidates_in(&self, listed: &Listed) -> Vec<Symbol> {
        let file = self.surveyor.resolver.indexed(listed.row);
        let is_source =
            listed.language.is_c_family() && !listed.language.is_included_by_habit(&listed.path);

        let mut found = Vec::new();
        file.each_entry(|entry| {
            let is_private = is_source && (entry.is_file_local || !entry.kind.is_callable());
            if !is_private && self.can_be_popular(entry) {
                found.push(Symbol::new(file, entry));
            }
        });
        found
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
            // `dev_err` is written as a function is, and `EINVAL`, `__init` and `socket_t` are not.
            Kind::Macro => name[0].is_ascii_lowercase() && !is_one_word && !name.ends_with(b"_t"),
            kind if kind.is_type() => entry.role == Role::Definition,
            kind if !kind.is_callable() => false,
            _ if entry.container.is_empty() => is_c || !is_one_word,
            // A constructor has its class's name.
            _ => is_c && !is_one_word && !entry.container.ends_with(name),
        }
    }

    fn naming(&self, symbol: &Symbol) -> Vec<Naming> {
        let snapshot = &self.surveyor.resolver.corpus.snapshot;
        let placed = |(row, presence)| {
            Some(Naming {
                position: self.includes.position_of(row)?,
                presence,
            })
        };
        snapshot
            .postings(Vocabulary::Code, symbol.name.as_bytes())
            .into_iter()
            .filter_map(placed)
            .collect()
    }

    /// `named` has the most first. A closer look only lowers a count, so it stops where the rest cannot win.
    fn best_of(&self, named: Vec<Popular>) -> Vec<Popular> {
        let mut best: Vec<Popular> = Vec::new();
        for Popular { symbol, files } in named.into_iter().take(MOST_CHECKED) {
            let to_beat = best.get(LISTED - 1).map_or(1, |last| last.files);
            if files <= to_beat || self.surveyor.resolver.cancel.is_cancelled() {
                break;
            }

            let mut naming = self.naming(&symbol);
            naming.retain(|file| self.file(file.position).language.links_with(self.language));
            if self.has_rival(&symbol, &naming) {
                continue;
            }

            let popular = self.in_sight(symbol, &naming);
            if popular.files > 1 {
                best.insert(
                    best.partition_point(|other| other.files >= popular.files),
                    popular,
                );
            }
        }

        best.truncate(LISTED);
        best
    }

    /// Counts the files that name a symbol and can see it. With no includes, any can.
    ///
    /// C's `typedef struct repo repo;` is what most files see and name, so it stands for its struct.
    fn in_sight(&self, mut symbol: Symbol, naming: &[Naming]) -> Popular {
        if !self.language.is_c_family() {
            return Popular {
                symbol,
                files: naming.len(),
            };
        }

        let mut homes = Vec::new();
        let mut alias = None;
        for &file in naming {
            let is_home = self.file(file.position).path == symbol.path;
            let mut alike = if self.is_own(file.position) || is_home {
                self.namesakes_in(file, &symbol.name)
            } else {
                Vec::new()
            };
            alike.retain(|other| {
                other.kind.is_type() == symbol.kind.is_type() && !other.kind.is_object()
            });

            homes.extend((!alike.is_empty()).then_some(file.position));
            alias = alias.or(alike
                .into_iter()
                .find(|other| other.kind == Kind::Typedef && other.container == symbol.container));
        }

        if let Some(alias) = alias.filter(|_| symbol.kind.is_class()) {
            symbol = alias;
        }
        let sees = self.includes.seeing(homes);
        Popular {
            symbol,
            files: naming.iter().filter(|file| sees[file.position]).count(),
        }
    }
}
