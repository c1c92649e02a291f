//! What comes first. Files are ranked from what the index knows, so nothing here reads one.

use std::cmp::Reverse;

use bstr::{BStr, ByteSlice};

use crate::checkout::{file_name, folder_of, is_within};
use crate::index::{File, Presence, Provenance, Snapshot};
use crate::lang::{Kind, LANGUAGES, Language, Role};

// What brings one path near to another.
const SHARED_FOLDER: i32 = 2;
const SAME_STEM: i32 = 1;
const SAME_FILE: i32 = 4;

// What a symbol gains or loses, on the scale of `kind_prior`.
const FORWARD_DECLARATION_COST: i32 = 250;
const DECLARATION_COST: i32 = 115;
/// A stub or a weak definition comes after the real one, and before a macro.
pub const FALLBACK_COST: i32 = 10;
/// A generic header's function comes after the host's macro, and before another architecture's.
pub const GENERIC_COST: i32 = 48;
/// Another architecture's function comes after the host's macro, and before a test's function.
pub const OTHER_BUILD_COST: i32 = 50;
const PREFERRED_FOLDER_GAIN: i32 = 150;
/// For each step of its file's provenance's distance.
const DISTANCE_COST: i32 = 55;
/// Each time that the number of files with its name doubles.
const POPULARITY_GAIN: i32 = 4;
const SCRIPT_COST: i32 = 3 * DISTANCE_COST;
const HELPER_COST: i32 = DISTANCE_COST + 10;
/// A `tools` folder may hold a project's real programs, and these do not.
const HELPER_FOLDERS: [&[u8]; 6] = [
    b"util",
    b"utils",
    b"scripts",
    b"examples",
    b"samples",
    b"benchmarks",
];
const NAMED_MAIN_GAIN: i32 = 10;
/// The most files that a project's language is judged by.
const SAMPLED_FILES: usize = 8192;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
)]
#[serde(rename_all = "kebab-case")]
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

/// How near two paths are, mostly by how many leading folders they share.
///
/// From `net/tcp/send.c` the nearest is itself, then `net/tcp/send.h`, `net/tcp/recv.c` and
/// `net/udp/recv.c`.
pub fn nearness(from: &[u8], to: &[u8]) -> i32 {
    let folders = |path| folder_of(path).split(|&byte| byte == b'/');

    let pairs = folders(from).zip(folders(to));
    let shared = pairs.take_while(|(a, b)| a == b).count();

    let mut nearness = SHARED_FOLDER * shared as i32;
    if !from.is_empty() && have_same_stem(from, to) {
        nearness += SAME_STEM;
    }
    if from == to {
        nearness += SAME_FILE;
    }
    nearness
}

/// Whether two files are named alike, as `send.c` and `send.h` are.
pub fn have_same_stem(one: &[u8], other: &[u8]) -> bool {
    let stem = |path| file_name(path).split(|&byte| byte == b'.').next();
    stem(one) == stem(other)
}

/// Whether a path lies in the folder that `--prefer` names, at the root or further down: `mips`
/// names `arch/mips` too.
pub fn is_preferred(path: &[u8], prefer: Option<&str>) -> bool {
    let folder = prefer.unwrap_or_default();
    let folder = folder.trim_start_matches("./").trim_matches('/').as_bytes();
    if folder.is_empty() {
        return false;
    }

    let mut tails = path.find_iter("/").map(|slash| &path[slash + 1..]);
    is_within(path, folder) || tails.any(|tail| is_within(tail, folder))
}

/// Sorts files for a search. `near` is the file whose neighbours rank higher, if it is not empty.
pub fn sort_files(files: &mut [(File, Presence)], order: Order, near: &[u8]) {
    match order {
        Order::Path => files.sort_by_cached_key(|(file, _)| file.path()),
        Order::Modified => {
            files.sort_by_cached_key(|(file, _)| (Reverse(file.modified()), file.path()));
        }
        Order::Relevance => {
            files.sort_by_cached_key(|&(file, presence)| Relevance::of(file, presence, near));
        }
    }
}

/// A file's rank in a search. The least comes first, and each field settles ties in those above.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Relevance<'a> {
    lacks_definition: bool,
    /// How far it is from being the project's own code. Plain text is one step further.
    distance: i32,
    presence: Reverse<Presence>,
    nearness: Reverse<i32>,
    path: &'a BStr,
}

impl<'a> Relevance<'a> {
    fn of(file: File<'a>, presence: Presence, near: &[u8]) -> Relevance<'a> {
        let path = file.path();
        let nearness = if near.is_empty() {
            0
        } else {
            nearness(near, path)
        };
        Relevance {
            lacks_definition: presence < Presence::Defines,
            distance: file.provenance().distance() + i32::from(file.language().is_plain()),
            presence: Reverse(presence),
            nearness: Reverse(nearness),
            path,
        }
    }
}

/// How a name answers a pattern, and what that adds to its fuzzy score. The last two outweigh all
/// else. The examples are for the pattern `push`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// `put_hash`
    Loose = 0,
    /// `push_front`
    Prefix = 60,
    /// `Push`
    SameLetters = 8_000,
    Exact = 16_000,
}

impl Likeness {
    #[inline]
    pub fn of(name: &[u8], pattern: &[u8]) -> Likeness {
        let start = name.get(..pattern.len());
        if !start.is_some_and(|start| start.eq_ignore_ascii_case(pattern)) {
            Likeness::Loose
        } else if name == pattern {
            Likeness::Exact
        } else if name.len() == pattern.len() {
            Likeness::SameLetters
        } else {
            Likeness::Prefix
        }
    }
}

/// What a symbol is worth before its name is looked at.
#[inline]
pub fn symbol_prior(kind: Kind, role: Role, is_constructor: bool) -> i32 {
    let of_kind = kind_prior(kind, is_constructor);
    match role {
        Role::Declaration if kind.is_type() => of_kind - FORWARD_DECLARATION_COST,
        Role::Declaration => of_kind - DECLARATION_COST,
        _ => of_kind,
    }
}

/// The table of how likely each kind is to be what somebody looks for.
#[inline]
fn kind_prior(kind: Kind, is_constructor: bool) -> i32 {
    match kind {
        Kind::Class | Kind::Struct | Kind::Interface | Kind::Trait => 90,
        Kind::Union | Kind::Enum | Kind::Concept => 80,
        // It has the name of its class, which is more often what is wanted.
        Kind::Function | Kind::Prototype if is_constructor => 30,
        Kind::Function | Kind::Prototype | Kind::Typedef => 65,
        Kind::Namespace | Kind::Module | Kind::Config | Kind::Multiclass => 55,
        Kind::Variable | Kind::Constant | Kind::Def | Kind::Defm | Kind::Member => 40,
        Kind::Enumerator => 35,
        Kind::Macro => 20,
        _ => 10,
    }
}

/// What a symbol's file adds to its worth.
pub fn file_prior(file: File, prefer: Option<&str>) -> i32 {
    let mut prior = -DISTANCE_COST * file.provenance().distance();

    // With no preference, the path need not be read from the index.
    if prefer.is_some() && is_preferred(file.path(), prefer) {
        prior += PREFERRED_FOLDER_GAIN;
    }
    prior
}

/// How much a file says of what its project is. Each step away from the project's own code leaves a
/// quarter of its size.
pub fn weight(language: &Language, provenance: Provenance, size: u64) -> u64 {
    if language.is_plain() {
        0
    } else {
        (size + 1) >> (2 * provenance.distance())
    }
}

/// Of some files' languages and weights, the language that weighs the most with its kin.
pub fn heaviest_language(
    files: impl Iterator<Item = (&'static Language, u64)>,
) -> Option<&'static Language> {
    let mut weights = vec![0; LANGUAGES.len()];
    for (language, weight) in files {
        weights[usize::from(language.id())] += weight;
    }

    let present = || {
        LANGUAGES
            .iter()
            .zip(&weights)
            .filter(|&(_, &weight)| weight > 0)
    };
    let with_kin = |language: &Language| -> u64 {
        present()
            .filter(|(other, _)| other.links_with(language))
            .map(|(_, weight)| weight)
            .sum()
    };
    present()
        .max_by_key(|&(language, own)| (with_kin(language), own))
        .map(|(language, _)| language)
}

/// The language of a project, by a sample of its files.
pub fn main_language(snapshot: &Snapshot) -> Option<&'static Language> {
    let stride = 1 + snapshot.row_limit() / SAMPLED_FILES;
    let sample = snapshot
        .file_ids()
        .step_by(stride)
        .map(|id| snapshot.file(id));
    heaviest_language(sample.map(|file| {
        (
            file.language(),
            weight(file.language(), file.provenance(), file.size()),
        )
    }))
}

/// What the `main` of a file loses to the project's own. A script in another language comes after a
/// tool in the project's. Of the rest, a large `main.c` or `llc/llc.cpp` near the root is the likeliest.
pub fn program_cost(file: File, main_language: Option<&Language>) -> i32 {
    let path = file.path();
    let name = file_name(path);

    let is_script = main_language.is_some_and(|language| !language.links_with(file.language()));
    let is_helper = name.contains_str("test")
        || path
            .split_str("/")
            .any(|folder| HELPER_FOLDERS.contains(&folder));
    let is_named_for_it = name.contains_str("main.") || have_same_stem(path, folder_of(path));

    let depth = path.find_iter("/").count() as i32;
    let size = file.size().max(1).ilog2() as i32;
    SCRIPT_COST * i32::from(is_script) + HELPER_COST * i32::from(is_helper)
        - NAMED_MAIN_GAIN * i32::from(is_named_for_it)
        + depth
        - size
}

/// What a name gains from being used in many files.
pub fn popularity(files: usize) -> i32 {
    POPULARITY_GAIN * files.max(1).ilog2() as i32
}
