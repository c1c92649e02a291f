//! What comes first. Files are ranked before they are read, from what the index knows.

use std::cmp::Reverse;

use bstr::ByteSlice;

use crate::checkout::{file_name, folder_of, is_within};
use crate::index::{File, Presence};
use crate::lang::{Kind, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    #[default]
    Relevance,
    Path,
    /// The file that changed last comes first.
    #[value(alias = "changed", alias = "time")]
    Modified,
}

impl Order {
    pub fn name(self) -> &'static str {
        match self {
            Order::Relevance => "relevance",
            Order::Path => "path",
            Order::Modified => "last change",
        }
    }
}

/// How many leading folders two paths share. The file itself counts as two more, and its header or source as one.
pub fn nearness(from: &[u8], to: &[u8]) -> i32 {
    let stem = |path| file_name(path).split_str(".").next();
    let shared = folder_of(from)
        .split_str("/")
        .zip(folder_of(to).split_str("/"))
        .take_while(|(a, b)| a == b)
        .count() as i32;
    2 * shared + i32::from(!from.is_empty() && stem(from) == stem(to)) + 4 * i32::from(from == to)
}

/// Whether a path lies in the folder that `--prefer` names, at the root or further down.
pub fn is_preferred(path: &[u8], prefer: Option<&str>) -> bool {
    let Some(folder) = prefer
        .map(|folder| folder.trim_start_matches("./").trim_matches('/'))
        .filter(|folder| !folder.is_empty())
    else {
        return false;
    };
    is_within(path, folder.as_bytes())
        || path
            .find_iter("/")
            .any(|slash| is_within(&path[slash + 1..], folder.as_bytes()))
}

/// Sorts files for a search. By relevance, those with definitions come first, unless they are tests or the like.
pub fn sort_files(files: &mut [(File, Presence)], order: Order, near: &[u8]) {
    match order {
        Order::Path => files.sort_by_cached_key(|(file, _)| file.path()),
        Order::Modified => {
            files.sort_by_cached_key(|(file, _)| (Reverse(file.modified()), file.path()))
        }
        Order::Relevance => files.sort_by_cached_key(|&(file, presence)| {
            let (path, distance) = (
                file.path(),
                file.provenance().distance() + i32::from(file.language().is_plain()),
            );
            let nearness = if near.is_empty() {
                0
            } else {
                nearness(near, path)
            };
            (
                presence < Presence::Defines,
                distance,
                Reverse(presence),
                Reverse(nearness),
                path,
            )
        }),
    }
}

/// How a name answers a pattern, apart from its fuzzy score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Loose = 0,
    Prefix = 60,
    SameLetters = 8_000,
    Exact = 16_000,
}

/// What a symbol is worth before its name is looked at.
#[inline]
pub fn symbol_prior(kind: Kind, role: Role, is_constructor: bool) -> i32 {
    let of_kind = match kind {
        Kind::Class | Kind::Struct | Kind::Interface | Kind::Trait => 90,
        Kind::Union | Kind::Enum | Kind::Concept => 80,
        Kind::Function | Kind::Prototype if is_constructor => 30,
        Kind::Function | Kind::Prototype | Kind::Typedef => 65,
        Kind::Namespace | Kind::Module | Kind::Config | Kind::Multiclass => 55,
        Kind::Variable | Kind::Constant | Kind::Def | Kind::Defm | Kind::Member => 40,
        Kind::Enumerator => 35,
        Kind::Macro => 20,
        _ => 10,
    };
    match role {
        Role::Declaration if kind.is_type() => of_kind - 250,
        Role::Declaration => of_kind - 115,
        _ => of_kind,
    }
}

/// What a symbol's file adds to its worth.
pub fn file_prior(file: File, prefer: Option<&str>) -> i32 {
    let is_preferred = prefer.is_some() && is_preferred(file.path(), prefer);
    150 * i32::from(is_preferred) - 55 * file.provenance().distance()
}

/// What a name gains from being used in many files.
pub fn popularity(files: usize) -> i32 {
    4 * files.max(1).ilog2() as i32
}
