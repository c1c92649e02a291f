//! A checkout's own settings. They choose files and describe macros, and none of them can name a
//! program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

use super::read::{Skip, read_text};
use crate::lang::Conventions;
use crate::lang::conventions::{DefiningMacro, GeneratedName};
use crate::lang::cpp::evaluate;
use crate::lang::words::LineCounter;
use crate::platform::Links;

pub const SETTINGS_FILE: &str = ".xrtui.toml";

/// What the command line says about which files to take.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub no_ignore: bool,
    pub follow: bool,
    /// The build's folder, if one is named. It has no links in it, and nor have the added roots.
    pub build: Option<PathBuf>,
    pub added_roots: Vec<PathBuf>,
    /// Our own folders, in case they lie inside the checkout.
    pub own_folders: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    include: Vec<String>,
    exclude: Vec<String>,
    follow: bool,
    prefer: Option<String>,
    attributes: BTreeSet<String>,
    system_headers: BTreeSet<String>,
    architecture_folders: BTreeSet<String>,
    other_systems: BTreeMap<String, BTreeSet<String>>,
    defines: Defines,
    macros: BTreeMap<String, DefiningMacro>,
    results: BTreeMap<String, String>,
    generated: Vec<GeneratedName>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a table of numbers, or a list such as [\"DEBUG\", \"LEVEL=2\"]"
)]
enum Defines {
    Table(BTreeMap<String, Value>),
    List(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Value {
    Number(i64),
    Switch(bool),
    Text(String),
}

impl Default for Defines {
    fn default() -> Defines {
        Defines::List(Vec::new())
    }
}

pub struct Settings {
    /// The file as it was read.
    pub text: String,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub follow: bool,
    pub prefer: Option<String>,
    pub conventions: Conventions,
}

pub fn load(root: &Path) -> Result<Settings> {
    let path = root.join(SETTINGS_FILE);
    let text = read(&path)?;

    let written: Written = toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start as u32);
        let line = LineCounter::new(text.as_bytes()).line_at(offset);
        anyhow!("{}:{line}: {}", path.display(), error.message())
    })?;

    let mut conventions = Conventions::default();
    conventions.attributes = written.attributes;
    conventions.macros = written.macros;
    conventions.results = written.results;
    conventions.generated = written.generated;
    conventions.system_headers = written.system_headers;
    conventions.other_systems = written.other_systems;
    conventions.architecture_folders = written.architecture_folders;
    conventions.configured = written.defines.values();

    Ok(Settings {
        text,
        include: written.include,
        exclude: written.exclude,
        follow: written.follow,
        prefer: written.prefer,
        conventions,
    })
}

/// The text of the settings, which is empty if there are none.
fn read(path: &Path) -> Result<String> {
    match read_text(path, 0, Links::Followed) {
        Ok(text) => Ok(text.to_str_lossy().into_owned()),
        Err(Skip::Vanished) => Ok(String::new()),
        Err(skip) => bail!("cannot read {}: {}", path.display(), skip.reason()),
    }
}

impl Defines {
    /// Each macro's value. `None` is for one that is set to `false`, and so undefined.
    fn values(self) -> BTreeMap<String, Option<i64>> {
        let number = |text: &str| Some(evaluate::number(text).unwrap_or(1));

        let listed = |define: String| match define.split_once('=') {
            Some((name, value)) => (name.to_owned(), number(value)),
            None => (define, Some(1)),
        };
        let valued = |(name, value): (String, Value)| match value {
            Value::Number(value) => (name, Some(value)),
            Value::Switch(is_on) => (name, is_on.then_some(1)),
            Value::Text(text) => (name, number(&text)),
        };

        match self {
            Defines::Table(table) => table.into_iter().map(valued).collect(),
            Defines::List(list) => list.into_iter().map(listed).collect(),
        }
    }
}

/// A matcher of paths relative to the root, for globs written as in `.gitignore`.
pub fn globs(patterns: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let anchored = pattern
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern))?;
    }
    builder.build().context("bad glob")
}
