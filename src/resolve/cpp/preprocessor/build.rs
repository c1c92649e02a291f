//! What is known of the build, and what is only likely: its options, architecture and system.

use std::hash::BuildHasher;
use std::sync::Arc;

use bstr::{BString, ByteSlice};

use super::includes::Architecture;
use super::locating::borrowed_flags;
use crate::build::{Configuration, Dialect, Flags, Options, SearchPath};
use crate::lang::Conventions;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::evaluate::{self, Value};
use crate::lang::words::wildcard_match;
use crate::resolve::Resolver;
use crate::search::ranking::is_preferred;
use crate::source::Source;

/// Whether there is an option named after an architecture's folder: `CONFIG_X86` for `x86`.
fn selects(options: &Options, conventions: &Conventions, folder: &[u8]) -> bool {
    let option = || conventions.options.prefix.clone() + &folder.to_str_lossy().to_uppercase();
    !options.is_empty() && options.get(&option()).is_some()
}

/// Whether a compiler may define a macro of itself.
fn is_reserved(name: &str) -> bool {
    matches!(name.as_bytes(), [b'_', b'_' | b'A'..=b'Z', ..])
        || matches!(name, "linux" | "unix" | "i386")
}

/// What a macro is before any text defines it.
#[derive(Clone, Copy)]
pub(super) struct Predefined {
    pub is_defined: Truth,
    pub value: Value,
}

impl Predefined {
    pub fn known(value: Option<i64>) -> Predefined {
        Predefined {
            is_defined: Truth::known(value.is_some()),
            value: Value::exact(value.unwrap_or(0)),
        }
    }

    fn likely(value: Option<i64>) -> Predefined {
        Predefined {
            is_defined: Truth::likely(value.is_some()),
            value: Value::likely(value.unwrap_or(0)),
        }
    }
}

pub(super) struct Build {
    configuration: Arc<Configuration>,
    /// What the database says that the file is compiled with.
    pub flags: Option<Arc<Flags>>,
    /// Those are the flags of a file that includes it, which may define more before it does.
    has_borrowed_flags: bool,
    pub search_path: Arc<SearchPath>,
    /// What the folder of the architecture may be called.
    architecture: Vec<BString>,
    /// The same names.
    architecture_ids: Vec<Architecture>,
    /// The asking file, the user or the options name the architecture, so it is not just the
    /// host's.
    is_chosen: bool,
    /// The options name it, so no other can be meant.
    is_configured: bool,
    /// The asking file's system, if that is not the host's.
    system: Option<String>,
    is_cpp: Truth,
}

impl Build {
    /// `root` is the file that a compiler would be given.
    pub fn new(resolver: &Resolver, origin: &Source, root: &Source) -> Build {
        let conventions = resolver.conventions();
        let configuration = &resolver.corpus.configuration;
        let options = configuration.options();

        let own_flags = configuration.flags_of(&root.path);
        let has_borrowed_flags = own_flags.is_none();
        let flags = own_flags.or_else(|| borrowed_flags(resolver, resolver.row_of(root.file)?));

        let is_header = root.language.is_header();
        let by_name = if origin.is_cpp() {
            Dialect::Cpp
        } else {
            Dialect::C
        };
        let by_flags = flags.as_ref().and_then(|flags| {
            let by_standard = flags
                .standard
                .map(|(dialect, _)| dialect)
                .filter(|_| is_header);
            flags.dialect.or(by_standard)
        });
        let is_disputed = flags
            .as_ref()
            .is_some_and(|flags| flags.has_disputed_dialect);
        let dialect = by_flags.unwrap_or(by_name);

        let own = conventions.architecture_of(&origin.path).map(BString::from);
        let preferred = resolver.preferred_architecture();
        let folders = conventions
            .architectures
            .values()
            .flat_map(|known| &known.folders);
        let configured = folders
            .filter(|folder| selects(options, conventions, folder.as_bytes()))
            .map(|folder| BString::from(folder.as_str()))
            .next();

        let chosen = preferred.or(own).or(configured.clone());
        let host = conventions.architectures.get(std::env::consts::ARCH);
        let host_folders = || {
            host.iter()
                .flat_map(|host| &host.folders)
                .map(|folder| folder.as_str().into())
                .collect()
        };

        let architecture: Vec<BString> = chosen
            .clone()
            .map_or_else(host_folders, |chosen| vec![chosen]);

        Build {
            configuration: configuration.clone(),
            search_path: configuration.search_path(flags.as_deref(), dialect),
            flags,
            has_borrowed_flags,
            is_chosen: chosen.is_some(),
            is_configured: chosen.is_some() && chosen == configured,
            architecture_ids: architecture
                .iter()
                .map(|own| Architecture::named(own))
                .collect(),
            architecture,
            system: conventions.other_system(&origin.path).map(str::to_owned),
            is_cpp: match (dialect, by_flags) {
                (Dialect::C, None) if origin.language.is_header() => Truth::LikelyOn,
                _ if is_disputed => Truth::likely(dialect == Dialect::Cpp),
                _ => Truth::known(dialect == Dialect::Cpp),
            },
        }
    }

    /// Stands for all that a build with no flags is. Those with the same have the same macros before
    /// any text defines one.
    pub fn sort(&self) -> u64 {
        let architecture = (&self.architecture, self.is_chosen, self.is_configured);
        foldhash::quality::FixedState::default().hash_one((architecture, &self.system, self.is_cpp))
    }

    /// What a command gives a macro, as it would follow the name after `#define`, and whether that
    /// is in force. The user's settings come first.
    pub fn given(&self, conventions: &Conventions, name: &str) -> Option<(&str, Truth)> {
        let flags = self
            .flags
            .as_ref()
            .filter(|_| !conventions.configured.contains_key(name))?;
        let definition = flags.macros.get(name)?.as_deref()?;
        Some((definition, self.agreement_on(name)))
    }

    fn agreement_on(&self, name: &str) -> Truth {
        let is_disputed = self
            .flags
            .as_ref()
            .is_some_and(|flags| flags.disputed.contains(name));
        if is_disputed {
            Truth::LikelyOn
        } else {
            Truth::On
        }
    }

    /// Whether only some text could define a macro, since neither the command nor the compiler does.
    pub fn leaves_to_text(&self, name: &str) -> bool {
        self.flags.as_ref().is_some_and(|flags| !flags.is_partial)
            && !self.has_borrowed_flags
            && !is_reserved(name)
            && self.agreement_on(name) == Truth::On
    }

    fn flagged(&self, name: &str) -> Option<Predefined> {
        let flags = self.flags.as_ref()?;
        let standard = match (flags.standard, self.is_cpp) {
            (Some((Dialect::C, value)), Truth::Off) if name == "__STDC_VERSION__" => Some(value),
            (Some((Dialect::Cpp, value)), Truth::On) if name == "__cplusplus" => Some(value),
            _ => None,
        };
        if standard.is_some() {
            return Some(Predefined::known(standard));
        }

        let number = |definition: &str| evaluate::number(definition.trim()).unwrap_or(1);
        let value = flags.macros.get(name)?.as_deref().map(number);
        Some(match self.agreement_on(name) {
            Truth::On => Predefined::known(value),
            _ => Predefined::likely(value),
        })
    }

    /// Where a build that writes among the sources has its headers.
    pub fn generated_folders(&self, conventions: &Conventions) -> Vec<String> {
        if self
            .configuration
            .folder()
            .is_none_or(|folder| !folder.is_empty())
        {
            return Vec::new();
        }

        let architecture = self
            .architecture
            .first()
            .map(|own| own.to_str_lossy())
            .unwrap_or_default();
        let patterns = conventions.includes.generated.iter();
        patterns
            .map(|pattern| pattern.replace('*', &architecture))
            .collect()
    }

    /// Whether an architecture's header is the one that is read.
    #[inline]
    pub fn reads_architecture(&self, architecture: Architecture) -> Truth {
        let is_own = self.architecture_ids.contains(&architecture);
        let is_known = if is_own {
            self.is_chosen
        } else {
            self.is_configured
        };
        if is_known {
            Truth::known(is_own)
        } else {
            Truth::likely(is_own)
        }
    }

    /// Whether a generic header is read, given that the architecture has none of its own.
    pub fn reads_generic(&self) -> Truth {
        if self.is_chosen {
            Truth::On
        } else {
            Truth::LikelyOn
        }
    }

    pub fn is_foreign(&self, conventions: &Conventions, path: &[u8]) -> bool {
        let architecture = conventions.architecture_of(path).map(Architecture::named);
        let system = conventions.other_system(path);

        architecture.is_some_and(|own| !self.reads_architecture(own).is_likely())
            || system.is_some() && system != self.system.as_deref()
    }

    pub fn rules_out(&self, conventions: &Conventions, path: &[u8]) -> bool {
        let architecture = conventions.architecture_of(path).map(Architecture::named);
        architecture.is_some_and(|own| self.reads_architecture(own) == Truth::Off)
    }

    /// How well a file suits the build, of several that an `#include` may equally mean.
    pub fn liking(&self, resolver: &Resolver, path: &[u8]) -> impl Ord + use<> {
        let conventions = resolver.conventions();
        let is_for_system = match &self.system {
            Some(system) => conventions.other_system(path) == Some(system),
            None => conventions.is_for_host_system(path),
        };
        (
            is_for_system,
            !self.is_foreign(conventions, path),
            conventions.is_for_usual_variant(path),
        )
    }

    pub fn prefers(resolver: &Resolver, path: &[u8]) -> bool {
        is_preferred(path, resolver.prefer)
    }

    pub fn predefined(&self, conventions: &Conventions, name: &str) -> Predefined {
        if let Some(&value) = conventions.configured.get(name) {
            return Predefined::known(value);
        }
        if let Some(flagged) = self.flagged(name) {
            return flagged;
        }
        let options = self.configuration.options();
        if !options.is_empty() && name.starts_with(&conventions.options.prefix) {
            return Predefined::known(options.get(name));
        }
        if conventions.options.never_defined.contains(name) {
            return Predefined::known(None);
        }

        let likely = Predefined::likely(self.likely_value(conventions, name));
        match (name, self.is_cpp) {
            ("__cplusplus", Truth::Off) => Predefined::known(None),
            ("__cplusplus", is_cpp) => Predefined {
                is_defined: is_cpp,
                ..likely
            },
            ("true", Truth::On) => Predefined {
                value: Value::exact(1),
                ..likely
            },
            ("false", Truth::On) => Predefined {
                value: Value::exact(0),
                ..likely
            },
            ("true", _) => Predefined {
                value: Value::likely(1),
                ..likely
            },
            _ => likely,
        }
    }

    /// As [`Self::predefined`], for a macro that the checkout leaves to a configure step, as it
    /// does `HAVE_UNISTD_H`.
    pub fn probed(&self, conventions: &Conventions, name: &str) -> Predefined {
        let predefined = self.predefined(conventions, name);
        if predefined.is_defined != Truth::LikelyOff || self.system.is_some() {
            return predefined;
        }

        let fits = |pattern: &String| wildcard_match(pattern.as_bytes(), name.as_bytes());
        let mut probes = conventions.options.probes.iter();
        match probes.find(|probe| probe.names.iter().any(fits)) {
            Some(probe) => Predefined::likely((probe.value != 0).then_some(probe.value)),
            None => predefined,
        }
    }

    fn likely_value(&self, conventions: &Conventions, name: &str) -> Option<i64> {
        // A C compiler defines none of C++'s feature macros, nor the other way round.
        let is_other_language = match self.is_cpp {
            Truth::Off => name.starts_with("__cpp_"),
            Truth::On => name == "__STDC_VERSION__",
            _ => false,
        };
        if is_other_language {
            return None;
        }

        let is_own = |folder: &String| self.architecture.iter().any(|own| own == folder);
        let architecture = conventions
            .architectures
            .values()
            .find(|known| known.folders.iter().any(is_own));

        let of_architecture = architecture.and_then(|own| own.defines.get(name));
        let of_compiler = || {
            conventions
                .defines
                .get(name)
                .or(conventions.options.compiler_tests.get(name))
        };
        of_architecture.or_else(of_compiler).copied()
    }
}
