//! What sets one language's scopes apart from another's. It is data: `assets/scopes.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::lang::Language;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Shared {
    /// Another file needs an import, and imports are not followed.
    #[default]
    Nobody,
    Folder,
    All,
}

/// `assets/scopes.toml` explains each field.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    pub label: Option<char>,
    pub sees_members: bool,
    pub rebinds: bool,
    pub has_members: bool,
    pub methods_apart: bool,
    pub bare_calls: bool,
    pub shared: Shared,
    pub generated: bool,
    pub closed_modules: bool,
    pub name_signs: String,
    pub computed_variables: bool,
}

static HABITS: LazyLock<BTreeMap<String, Habits>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../assets/scopes.toml"))
        .expect("the built-in habits are valid")
});

impl Habits {
    pub fn of(language: &Language) -> &'static Habits {
        static NONE: LazyLock<Habits> = LazyLock::new(Habits::default);
        HABITS.get(language.name()).unwrap_or(&NONE)
    }
}
