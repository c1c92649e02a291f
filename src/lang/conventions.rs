//! Habits of real code that its text does not explain. They are data: `assets/conventions.toml`,
//! and what a checkout adds to it.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use serde::Deserialize;

use super::Kind;
use super::words::wildcard_match;

const BUILT_IN: &str = include_str!("../../assets/conventions.toml");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    pub attributes: BTreeSet<String>,
    pub system_headers: BTreeSet<String>,
    pub architecture_folders: BTreeSet<String>,
    pub other_systems: BTreeMap<String, BTreeSet<String>>,
    /// The macros of the likeliest build. They only rank.
    pub defines: BTreeMap<String, i64>,
    /// The macros that the checkout's own settings define, or with `None` say are undefined.
    #[serde(skip)]
    pub configured: BTreeMap<String, Option<i64>>,
    pub architectures: BTreeMap<String, Architecture>,
    pub includes: Includes,
    pub system: System,
    pub libraries: Libraries,
    pub devicetree: Devicetree,
    pub protobuf: Protobuf,
    pub options: Options,
    pub entry_points: EntryPoints,
    pub callbacks: Callbacks,
    pub changes: Changes,
    pub macros: BTreeMap<String, DefiningMacro>,
    pub results: BTreeMap<String, String>,
    pub generated: Vec<GeneratedName>,
    /// The keys of `macros` that hold wildcards, longest first.
    #[serde(skip)]
    patterns: Vec<String>,
}

/// A kind of processor.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// What its folder can be called.
    pub folders: Vec<String>,
    pub defines: BTreeMap<String, i64>,
}

/// Where headers lie. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Includes {
    pub folders: Vec<String>,
    pub layers: Vec<String>,
    pub fragments: Vec<String>,
    pub forced: Vec<String>,
    pub generic: BTreeMap<String, String>,
    pub host_system: Vec<String>,
    pub usual_variants: Vec<String>,
    pub generated: Vec<String>,
}

/// Where machines keep their headers. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct System {
    pub cpp: Vec<String>,
    pub clang: Vec<String>,
    pub gcc: Vec<String>,
    pub c: Vec<String>,
    pub libraries: Vec<String>,
    pub requests: Names,
}

/// Where the other languages keep their libraries. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Libraries {
    pub python_modules: Names,
    pub folders: BTreeMap<String, Vec<String>>,
}

/// What has a device's name in a driver. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Devicetree {
    pub boards: String,
    pub matchers: Names,
    pub testers: Names,
}

/// What `protoc` makes. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Protobuf {
    pub files: Names,
    pub marks: Names,
    fields: Vec<String>,
    messages: Vec<String>,
    services: Vec<String>,
}

impl Protobuf {
    pub fn patterns_for(&self, kind: Kind) -> &[String] {
        match kind {
            Kind::Member | Kind::Constant => &self.fields,
            Kind::Interface => &self.services,
            Kind::Struct | Kind::Enum => &self.messages,
            _ => &self.fields[..1],
        }
    }
}

/// How builds and compilers are asked about. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Options {
    pub file: String,
    pub prefix: String,
    pub module: String,
    pub never_defined: BTreeSet<String>,
    pub tests: BTreeMap<String, Vec<String>>,
    pub compiler_tests: BTreeMap<String, i64>,
    pub probes: Vec<Probe>,
}

/// Macros that a configure step sets, with their likeliest value.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub names: Vec<String>,
    pub value: i64,
}

/// What runs without being named. `assets/conventions.toml` explains each field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EntryPoints {
    pub programs: Vec<String>,
    pub kernels: Vec<String>,
    pub starters: Vec<String>,
    pub names: Names,
    pub attributes: Vec<String>,
    pub exports: Names,
    pub emplacers: Vec<String>,
    pub factories: Names,
    pub slots: Names,
    pub slot_finders: Vec<String>,
    pub protocols: Names,
    pub visibility: Names,
    pub lists: Names,
}

/// What libraries do with a function that they are given. `assets/conventions.toml` explains each
/// field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Callbacks {
    pub runners: Names,
    pub wrappers: Names,
    pub pairers: Names,
    pub keepers: Names,
    pub accessors: Names,
    pub data_members: Names,
    pub connectors: Names,
    pub disconnectors: Names,
    pub quoters: Names,
    pub stoppers: Names,
    pub non_keepers: Names,
}

/// What libraries do with an object that they are given. `assets/conventions.toml` explains each
/// field.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    pub readers: Names,
    pub copiers: Names,
    pub changers: Names,
    pub streams: Names,
    pub numbers: Names,
    pub element_methods: Names,
    pub iterator_methods: Names,
    pub const_methods: Names,
}

/// Names, in which `*` and `?` are wildcards.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Names(Vec<String>);

impl Names {
    pub fn has(&self, name: impl AsRef<[u8]>) -> bool {
        let mut patterns = self.0.iter();
        patterns.any(|pattern| wildcard_match(pattern.as_bytes(), name.as_ref()))
    }
}

#[derive(Clone, Debug, Deserialize, Hash)]
#[serde(deny_unknown_fields)]
pub struct DefiningMacro {
    #[serde(deserialize_with = "kind")]
    pub kind: Kind,
    pub name: String,
    #[serde(rename = "type")]
    pub type_text: Option<String>,
    #[serde(default)]
    pub paired: bool,
    #[serde(default)]
    pub declaration: bool,
    #[serde(default)]
    pub title: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GeneratedName {
    pub scope: Option<String>,
    pub name: String,
    pub record: String,
    pub language: Option<String>,
    #[serde(default)]
    pub macros: Vec<String>,
}

fn kind<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Kind, D::Error> {
    let name = String::deserialize(deserializer)?;
    Kind::named(&name)
        .filter(|kind| kind.is_listed())
        .ok_or_else(|| serde::de::Error::custom(format!("no kind is called `{name}`")))
}

impl Conventions {
    /// The built-in conventions, with a checkout's own on top.
    pub fn with(own: Conventions) -> Conventions {
        let mut all: Conventions =
            toml::from_str(BUILT_IN).expect("the built-in conventions are valid");
        all.attributes.extend(own.attributes);
        all.system_headers.extend(own.system_headers);
        all.architecture_folders.extend(own.architecture_folders);
        all.other_systems.extend(own.other_systems);
        all.configured = own.configured;
        all.macros.extend(own.macros);
        all.results.extend(own.results);
        all.generated.splice(0..0, own.generated);
        all.patterns = all
            .macros
            .keys()
            .filter(|key| key.contains(['*', '?']))
            .cloned()
            .collect();
        all.patterns
            .sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
        all
    }

    /// What reading a file depends on. An index built under other values is of no use.
    pub fn reading_inputs(&self) -> impl std::hash::Hash + '_ {
        (&self.attributes, &self.macros)
    }

    pub fn is_attribute(&self, word: &[u8]) -> bool {
        word.to_str()
            .is_ok_and(|word| self.attributes.contains(word))
    }

    /// Those of C++ have no extension.
    pub fn is_system_header(&self, name: &[u8]) -> bool {
        let stem = name.strip_suffix(b".h").and_then(|stem| stem.to_str().ok());
        !name.contains(&b'/')
            && (!name.contains(&b'.')
                || stem.is_some_and(|stem| self.system_headers.contains(stem)))
    }

    pub fn holds_architectures(&self, folder_name: &[u8]) -> bool {
        folder_name
            .to_str()
            .is_ok_and(|name| self.architecture_folders.contains(name))
    }

    /// The system other than Linux that a file is for, going by its path.
    pub fn other_system(&self, path: &[u8]) -> Option<&str> {
        last_words(path).find_map(|word| {
            let mut systems = self.other_systems.iter();
            let (system, _) = systems.find(|(_, words)| words.contains(&word))?;
            Some(system.as_str())
        })
    }

    /// Whether a file's path says that it is for Linux or its kin, as `ports/unix/config.h` does.
    pub fn is_for_host_system(&self, path: &[u8]) -> bool {
        last_words(path).any(|word| self.includes.host_system.contains(&word))
    }

    /// Whether a file's path says that it is for the usual build, as `variants/default/config.h` does.
    pub fn is_for_usual_variant(&self, path: &[u8]) -> bool {
        last_words(path).any(|word| self.includes.usual_variants.contains(&word))
    }

    /// Whether a file is for another architecture or system than this machine's.
    pub fn is_for_other_host(&self, path: &[u8]) -> bool {
        let host = self.architectures.get(std::env::consts::ARCH);
        let is_hosts = |folder: &[u8]| {
            host.is_some_and(|host| host.folders.iter().any(|own| own.as_bytes() == folder))
        };
        self.architecture_of(path)
            .is_some_and(|folder| !is_hosts(folder))
            || self.other_system(path).is_some()
    }

    /// Whether a header serves the architectures that have none of their own.
    pub fn is_generic(&self, path: &[u8]) -> bool {
        let mut folders = self.includes.generic.values();
        folders.any(|folder| path.contains_str(folder))
    }

    /// The architecture that a file is for: the `x86` of `arch/x86/mm/init.c`.
    pub fn architecture_of<'p>(&self, path: &'p [u8]) -> Option<&'p [u8]> {
        let folders = &path[..path.rfind_byte(b'/')?];
        let mut folders = folders.split(|&byte| byte == b'/');
        folders.find(|folder| self.holds_architectures(folder))?;
        folders.next()
    }

    pub fn defining_macro(&self, name: &[u8]) -> Option<&DefiningMacro> {
        let by_pattern = || {
            self.patterns
                .iter()
                .find(|pattern| wildcard_match(pattern.as_bytes(), name))
        };
        self.macros
            .get(name.to_str().ok()?)
            .or_else(|| self.macros.get(by_pattern()?))
    }
}

/// The last word of each part of a path, in lower case: `os/poll_win.c` has `os` and `win`.
fn last_words(path: &[u8]) -> impl Iterator<Item = String> {
    path.split(|&byte| byte == b'/').filter_map(|part| {
        let stem = part.split(|&byte| byte == b'.').next()?;
        let word = stem.rsplit(|byte| b"_-".contains(byte)).next()?;
        Some(word.to_str().ok()?.to_ascii_lowercase()).filter(|word| !word.is_empty())
    })
}

/// The number of the last argument that a template such as `sys_$1` uses, from 0.
pub fn last_argument(template: &str) -> Option<usize> {
    let digit = template.rsplit_once('$')?.1.chars().next()?.to_digit(10)?;
    (digit as usize).checked_sub(1)
}

/// Fills in a template such as `sys_$1`. Fails if it names an argument that is not there.
pub fn fill(template: &str, argument: impl Fn(usize) -> Option<String>) -> Option<String> {
    let mut pieces = template.split('$');
    let mut filled = pieces.next()?.to_owned();
    for piece in pieces {
        filled += &argument((piece.chars().next()?.to_digit(10)? as usize).checked_sub(1)?)?;
        filled += &piece[1..];
    }
    Some(filled)
}

impl GeneratedName {
    /// The record's name, if `name` is spelled as this convention says.
    pub fn record_of(&self, name: &str) -> Option<String> {
        translate(name, &self.name, &self.record)
    }

    pub fn name_of(&self, record: &str) -> Option<String> {
        translate(record, &self.record, &self.name)
    }
}

fn translate(text: &str, from: &str, to: &str) -> Option<String> {
    let (prefix, suffix) = from.split_once('*')?;
    let middle = text.strip_prefix(prefix)?.strip_suffix(suffix)?;
    (!middle.is_empty()).then(|| to.replacen('*', middle, 1))
}
