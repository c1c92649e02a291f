//! What sets one language's scopes and types apart from another's. It is data: `assets/scopes.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::conventions::Names;

/// `assets/scopes.toml` explains each field.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    pub sees_members: bool,
    pub class_body_sees_members: bool,
    pub rebinds: bool,
    pub hoists: bool,
    pub ordered_declarations: bool,
    pub ordered_globals: bool,
    pub head_sees_parameters: bool,
    pub capitals_are_constants: bool,
    pub underscore_is_name: bool,
    pub closed_modules: bool,
    pub closed_functions: bool,
    pub type_names_apart: bool,
    pub types_are_values: bool,
    pub methods_apart_from_fields: bool,
    pub first_base_wins: bool,
    pub format_strings: bool,
    pub quoted_types: bool,
    pub separator: String,

    pub fixed_types: bool,
    pub overloads: bool,
    pub lists_values: bool,
    pub explicit_receiver: bool,
    pub named_arguments: bool,
    pub structural: bool,
    pub impl_blocks: bool,
    pub functional_interfaces: bool,
    pub separate_assignments: bool,
    pub typed_defaults: bool,
    pub square_arguments: bool,
    pub closed_libraries: bool,
    pub constructor: String,
    pub root_class: String,
    pub getters: Vec<String>,
    pub setters: Vec<String>,
    pub protocols: BTreeMap<String, Vec<String>>,
    pub special_methods: Names,
    pub called_unnamed: Names,
    pub standard_methods: Names,
    pub export_list: String,
    pub types_name_files: bool,
    pub keywords: String,
    pub docstrings: bool,
    pub plain_marks: Vec<String>,
    pub plain_derives: Names,

    pub bare_calls: bool,
    pub shared: bool,
    pub follows_includes: bool,
    pub generated: bool,
    pub name_signs: String,
    pub computed_variables: bool,

    like: Option<String>,
}

static HABITS: LazyLock<BTreeMap<String, Habits>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/scopes.toml")).expect("the built-in habits are valid")
});

impl Habits {
    pub(super) fn of(language: &str) -> &'static Habits {
        static NONE: LazyLock<Habits> = LazyLock::new(Habits::default);
        let own = HABITS.get(language).unwrap_or(&NONE);
        own.like.as_deref().map_or(own, Habits::of)
    }
}
