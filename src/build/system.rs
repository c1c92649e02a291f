//! The folders that a compiler on this machine would search. They are found by their usual names,
//! which `assets/conventions.toml` lists, and no compiler is asked.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use super::command::{Compiler, Dialect, Flags, Folders};
use crate::checkout::Checkout;
use crate::lang::words::wildcard_match;
use crate::platform::bytes_of;

/// Names the folder that stands for `/`, unless a command does.
const SYSROOT: &str = "XRTUI_SYSROOT";

/// Where an `#include` is looked for, in order.
#[derive(Default)]
pub struct SearchPath {
    pub folders: Vec<BString>,
    /// How many of the first are for `#include "name"` alone.
    pub quoted: usize,
}

/// What decides a search path: the folders that a command names, if there is one, and the language.
type Search = (Option<Folders>, Dialect);

/// Thousands of commands have a few search paths among them, so each is made once.
#[derive(Default)]
pub struct SystemFolders {
    paths: Mutex<HashMap<Search, Arc<SearchPath>>>,
    matches: Mutex<HashMap<PathBuf, Vec<PathBuf>>>,
    libraries: Mutex<HashMap<String, Arc<[BString]>>>,
}

/// The numbers in a path, by which `14` comes after `9`.
fn version_of(path: &Path) -> Vec<u64> {
    let runs = bytes_of(path).split(|byte| !byte.is_ascii_digit());
    runs.filter_map(|run| run.to_str().ok()?.parse().ok())
        .collect()
}

/// The folders that fit a pattern with wildcards, the latest version first.
fn folders_like(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern {
        let inside = |folder: &PathBuf| -> Vec<PathBuf> {
            if !bytes_of(part).contains(&b'*') {
                return vec![folder.join(part)];
            }
            let entries = folder.read_dir().into_iter().flatten().flatten();
            entries
                .filter(|entry| wildcard_match(bytes_of(part), bytes_of(&entry.file_name())))
                .map(|entry| entry.path())
                .collect()
        };
        found = found.iter().flat_map(inside).collect();
    }

    found.retain(|folder| folder.is_dir());
    found.sort_by_cached_key(|folder| (std::cmp::Reverse(version_of(folder)), folder.clone()));
    found
}

/// The folders that `CPATH` and its kin name.
fn from_environment(dialect: Dialect) -> Vec<PathBuf> {
    let of_dialect = match dialect {
        Dialect::C => "C_INCLUDE_PATH",
        Dialect::Cpp => "CPLUS_INCLUDE_PATH",
    };
    let lists = ["CPATH", of_dialect].into_iter().filter_map(env::var_os);
    lists
        .flat_map(|list| env::split_paths(&list).collect::<Vec<_>>())
        .filter(|folder| folder.is_absolute())
        .collect()
}

impl SystemFolders {
    pub fn search_path(
        &self,
        checkout: &Checkout,
        flags: Option<&Flags>,
        dialect: Dialect,
    ) -> Arc<SearchPath> {
        let named = flags.map(|flags| &flags.folders);
        let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
        let known = paths.entry((named.cloned(), dialect));
        known
            .or_insert_with(|| Arc::new(self.work_out(checkout, named, dialect)))
            .clone()
    }

    /// The folders that fit one of the conventions' lists for another language.
    pub fn library_folders(&self, checkout: &Checkout, list: &str) -> Arc<[BString]> {
        let find = || {
            let patterns = checkout
                .conventions
                .libraries
                .folders
                .get(list)
                .into_iter()
                .flatten();
            let folders = patterns.flat_map(|pattern| self.library_like(checkout, pattern));
            folders.map(|folder| checkout.path_for(&folder)).collect()
        };

        let mut known = self
            .libraries
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        known.entry_ref(list).or_insert_with(find).clone()
    }

    /// A pattern starts in the folder of a `$VARIABLE`, in the checkout's `.`, or at the system's root.
    fn library_like(&self, checkout: &Checkout, pattern: &str) -> Vec<PathBuf> {
        let (first, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
        let start = match first.strip_prefix('$') {
            Some(variable) => env::var_os(variable)
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute()),
            None if first == "." => Some(checkout.root.clone()),
            None => return self.like(pattern, &Folders::default()),
        };
        start
            .map(|start| folders_like(&start.join(rest)))
            .unwrap_or_default()
    }

    fn work_out(
        &self,
        checkout: &Checkout,
        flags: Option<&Folders>,
        dialect: Dialect,
    ) -> SearchPath {
        let none = Folders::default();
        let named = flags.unwrap_or(&none);

        let mut implied = from_environment(dialect);
        if !named.is_freestanding {
            implied.extend(self.of_compiler(checkout, named, dialect));
        }
        if flags.is_none() {
            let libraries = checkout.conventions.system.libraries.iter();
            implied.extend(libraries.flat_map(|pattern| self.like(pattern, named)));
        }
        let implied: Vec<BString> = implied
            .iter()
            .map(|folder| checkout.path_for(folder))
            .collect();

        // A compiler keeps a folder among the system's, though `-I` names it too.
        let mut own = named.own.clone();
        own.retain(|folder| !named.system.contains(folder) && !implied.contains(folder));

        let mut folders = named.quoted.clone();
        for folder in [&own, &named.system, &implied, &named.last]
            .into_iter()
            .flatten()
        {
            if !folders[named.quoted.len()..].contains(folder) {
                folders.push(folder.clone());
            }
        }
        SearchPath {
            folders,
            quoted: named.quoted.len(),
        }
    }

    fn of_compiler(&self, checkout: &Checkout, named: &Folders, dialect: Dialect) -> Vec<PathBuf> {
        let usual = &checkout.conventions.system;
        let latest = |patterns: &[String]| -> Vec<PathBuf> {
            let each = patterns.iter().map(|pattern| self.like(pattern, named));
            each.filter_map(|found| found.into_iter().next()).collect()
        };

        // Where nothing says which compiler is meant, Clang's headers are the plainer to read.
        let mut own = [latest(&usual.clang), latest(&usual.gcc)];
        if named.compiler == Compiler::Gcc {
            own.reverse();
        }
        let own = own.into_iter().flatten().take(1);

        let of_cpp = latest(&usual.cpp)
            .into_iter()
            .filter(|_| dialect == Dialect::Cpp);
        of_cpp.chain(own).chain(latest(&usual.c)).collect()
    }

    fn like(&self, pattern: &str, named: &Folders) -> Vec<PathBuf> {
        let root = named
            .sysroot
            .clone()
            .or_else(|| env::var_os(SYSROOT).map(PathBuf::from));
        let root = root
            .filter(|root| root.is_absolute())
            .unwrap_or_else(|| "/".into());
        let pattern = root.join(pattern.replace("$ARCH", env::consts::ARCH));

        let mut matches = self.matches.lock().unwrap_or_else(PoisonError::into_inner);
        matches
            .entry(pattern)
            .or_insert_with_key(|pattern| folders_like(pattern))
            .clone()
    }
}
