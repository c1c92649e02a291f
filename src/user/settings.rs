//! The user's `config.toml`. It is only ever read. The names of keys, commands and styles in it are
//! checked by those who use them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;

const DEFAULT_TAB_WIDTH: u8 = 8;

/// A value with its place in the file, so that whoever finds it wrong can say where it is.
pub type Located<T> = toml::Spanned<T>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Side by side where there is room.
    #[default]
    Auto,
    Wide,
    Stacked,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A command, with `{file}`, `{line}` and `{column}` where they are not added the usual way.
    pub editor: Option<String>,
    pub theme: Option<Located<String>>,
    /// Styles that replace the theme's.
    pub styles: BTreeMap<Located<String>, Located<String>>,
    pub layout: Layout,
    pub mouse: bool,
    pub tab_width: u8,
    pub prefer: Option<String>,
    /// Follow symbolic links in every checkout.
    pub follow: bool,
    /// Folders that every checkout reads beside its own.
    with: Vec<PathBuf>,
    /// For a remote's host, the kind of its forge or a template for its links.
    pub links: BTreeMap<String, String>,
    /// For a command's name, the keys that replace its usual ones.
    pub keys: BTreeMap<Located<String>, Located<Keys>>,

    // The file that they came from, to say where a mistake is.
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    text: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a key, or a list of keys")]
pub enum Keys {
    One(String),
    Several(Vec<String>),
}

impl Keys {
    pub fn all(&self) -> &[String] {
        match self {
            Keys::One(key) => std::slice::from_ref(key),
            Keys::Several(keys) => keys,
        }
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            editor: None,
            theme: None,
            styles: BTreeMap::new(),
            layout: Layout::default(),
            mouse: false,
            tab_width: DEFAULT_TAB_WIDTH,
            prefer: None,
            follow: false,
            with: Vec::new(),
            links: BTreeMap::new(),
            keys: BTreeMap::new(),
            path: PathBuf::new(),
            text: String::new(),
        }
    }
}

impl Settings {
    /// The settings, or the defaults and what is wrong with the file.
    pub fn load() -> (Settings, Option<String>) {
        match Settings::read(super::settings_file()) {
            Ok(settings) => (settings, None),
            Err(mistake) => (Settings::default(), Some(mistake)),
        }
    }

    fn read(path: PathBuf) -> Result<Settings, String> {
        let text = match read_text(&path) {
            Ok(text) => text,
            Err(error) if is_absent(&error) => return Ok(Settings::default()),
            Err(error) => return Err(format!("cannot read {}: {error}", path.display())),
        };

        match toml::from_str::<Settings>(&text) {
            Ok(settings) => Ok(Settings {
                path,
                text,
                ..settings
            }),
            Err(error) => {
                let offset = error.span().map_or(0, |span| span.start);
                Err(mistake_in(&path, &text, offset, error.message()))
            }
        }
    }

    /// Those of the added roots that are there. One settings file may serve several machines.
    pub fn added_roots(&self) -> impl Iterator<Item = PathBuf> {
        let on_disk = |written: &PathBuf| {
            let folder = match written.strip_prefix("~") {
                Ok(rest) => std::env::home_dir()?.join(rest),
                Err(_) => self.path.parent()?.join(written),
            };
            folder.canonicalize().ok().filter(|folder| folder.is_dir())
        };
        self.with.iter().filter_map(on_disk)
    }

    /// Says what is wrong at an offset in the file.
    pub fn mistake(&self, offset: usize, message: &str) -> String {
        mistake_in(&self.path, &self.text, offset, message)
    }
}

/// Some editors start a file with a byte order mark, or save it as UTF-16.
fn read_text(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .build(File::open(path)?)
        .read_to_string(&mut text)?;
    Ok(text)
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// `config.toml:3: …`.
fn mistake_in(path: &Path, text: &str, offset: usize, message: &str) -> String {
    let before = text.bytes().take(offset);
    let line = 1 + before.filter(|&byte| byte == b'\n').count();
    let name = path.file_name().unwrap_or_default().display();
    format!("{name}:{line}: {message}")
}
