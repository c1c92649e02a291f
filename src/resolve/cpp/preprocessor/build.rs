//! What is known of the build, and what is only likely: its options, architecture and system.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use hashbrown::HashMap;

use crate::files::{self, FileId};
use crate::lang::Conventions;
use crate::lang::cpp::conditions::Truth;
use crate::lang::cpp::evaluate::{self, Value};
use crate::lang::words::wildcard_match;
use crate::resolve::Resolver;
use crate::search::ranking::is_preferred;
use crate::source::Source;

/// The options that a file at the root sets, as a kernel's `.config` does.
#[derive(Default)]
pub struct Options {
    values: HashMap<String, i64>,
}

impl Options {
    fn read(resolver: &Resolver) -> Options {
        let habit = &resolver.conventions().options;
        let file = FileId::in_checkout(habit.file.as_bytes());
        let text = files::text(&resolver.corpus.checkout, file, 0).unwrap_or_default();

        let mut values = HashMap::new();
        for line in text
            .to_str_lossy()
            .lines()
            .filter(|line| line.starts_with(&habit.prefix))
        {
            match line.trim_end().split_once('=') {
                None | Some((_, "n")) => None,
                Some((name, "m")) => values.insert(habit.module.replace('*', name), 1),
                Some((name, value)) => {
                    values.insert(name.to_owned(), evaluate::number(value).unwrap_or(1))
                }
            };
        }
        Options { values }
    }

    pub fn of(resolver: &Resolver) -> Arc<Options> {
        resolver
            .cpp
            .options
            .read(&(), || Arc::new(Options::read(resolver)))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Whether there is an option named after an architecture's folder: `CONFIG_X86` for `x86`.
    fn selects(&self, conventions: &Conventions, folder: &[u8]) -> bool {
        let option = || conventions.options.prefix.clone() + &folder.to_str_lossy().to_uppercase();
        !self.is_empty() && self.values.contains_key(&option())
    }
}

/// What a macro is before any text defines it.
#[derive(Clone, Copy)]
pub(super) struct Predefined {
    pub is_defined: Truth,
    pub value: Value,
}

impl Predefined {
    fn known(value: Option<i64>) -> Predefined {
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
    options: Arc<Options>,
    /// What the folder of the architecture may be called.
    architecture: Vec<BString>,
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
    pub fn new(resolver: &Resolver, origin: &Source) -> Build {
        let conventions = resolver.conventions();
        let options = Options::of(resolver);

        let own = conventions.architecture_of(&origin.path).map(BString::from);
        let preferred = resolver.prefer.and_then(|folder| {
            let inside = format!("{}/", folder.trim_end_matches('/'));
            conventions
                .architecture_of(inside.as_bytes())
                .map(BString::from)
        });
        let folders = conventions
            .architectures
            .values()
            .flat_map(|known| &known.folders);
        let configured = folders
            .map(|folder| BString::from(folder.as_str()))
            .find(|folder| options.selects(conventions, folder));

        let chosen = preferred.or(own).or(configured.clone());
        let host = conventions.architectures.get(std::env::consts::ARCH);
        let host_folders = || {
            host.iter()
                .flat_map(|host| &host.folders)
                .map(|folder| folder.as_str().into())
                .collect()
        };

        Build {
            options,
            is_chosen: chosen.is_some(),
            is_configured: chosen.is_some() && chosen == configured,
            architecture: chosen.map_or_else(host_folders, |chosen| vec![chosen]),
            system: conventions.other_system(&origin.path).map(str::to_owned),
            is_cpp: match (origin.is_cpp(), origin.language.is_header()) {
                (false, true) => Truth::LikelyOn,
                (is_cpp, _) => Truth::known(is_cpp),
            },
        }
    }

    /// Whether an architecture's header is the one that is read.
    pub fn reads_architecture(&self, folder: &[u8]) -> Truth {
        let is_own = self.architecture.iter().any(|own| own == folder);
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
        let architecture = conventions.architecture_of(path);
        let system = conventions.other_system(path);

        architecture.is_some_and(|folder| !self.reads_architecture(folder).is_likely())
            || system.is_some() && system != self.system.as_deref()
    }

    pub fn rules_out(&self, conventions: &Conventions, path: &[u8]) -> bool {
        let architecture = conventions.architecture_of(path);
        architecture.is_some_and(|folder| self.reads_architecture(folder) == Truth::Off)
    }

    /// How well a file suits the build, of several that an `#include` may equally mean.
    pub fn liking(&self, resolver: &Resolver, path: &[u8]) -> impl Ord + use<> {
        let conventions = resolver.conventions();
        let is_for_system = match &self.system {
            Some(system) => conventions.other_system(path) == Some(system),
            None => conventions.is_for_host_system(path),
        };
        (is_for_system, !self.is_foreign(conventions, path))
    }

    pub fn prefers(resolver: &Resolver, path: &[u8]) -> bool {
        is_preferred(path, resolver.prefer)
    }

    pub fn predefined(&self, conventions: &Conventions, name: &str) -> Predefined {
        if let Some(&value) = conventions.configured.get(name) {
            return Predefined::known(value);
        }
        if !self.options.is_empty() && name.starts_with(&conventions.options.prefix) {
            return Predefined::known(self.options.values.get(name).copied());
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
